//! Turns what is happening in a land into a draw list and sound cues.

mod actors;
mod areas;
mod aura;
mod costume;
mod doors;
mod figure;
mod flourish;
mod footing;
mod gates;
mod gesture;
mod halls;
mod hazards;
mod lamps;
mod places;
mod sparks;
mod things;
mod weather;

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use waystone_game::{Land, content::Look};

pub(crate) use actors::{Actor, Actors, Gear, gear};
pub(crate) use doors::Doors;
pub(crate) use flourish::Flourish;
pub(crate) use things::{item_look, resting_place};

use crate::{
    assets::Models,
    camera::{Camera, upright},
    easing::ease,
    render::{DrawList, Lamp, Picture, Sprite},
    scenery::{Felled, Scenery, SceneryView, Sight},
    sound::Cue,
};

/// Things fade out over this last stretch of the player's sight range.
const EDGE_OF_SIGHT_M: f32 = 8.0;

/// More players than this, near one another, are a crowd. Less is shown of each of them.
pub(crate) const CROWD: usize = 12;

/// One frame, while it is being assembled.
pub(crate) struct Stage<'a> {
    pub(crate) land: &'a Land,
    look: Look,
    sight: Sight,
    pub(crate) models: &'a Models,
    pub(crate) camera: Camera,
    pub(crate) time: Time,
    /// Without real shadows, figures get a blot under them.
    has_shadows: bool,
    pub(crate) draw_list: DrawList,
    pub(crate) cues: Vec<Cue>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Time {
    /// Drives all that moves by itself.
    pub(crate) seconds: f32,
    /// Since the frame before.
    pub(crate) elapsed_s: f32,
}

impl<'a> Stage<'a> {
    /// Starts a frame with the land's gates, weather and safe ground already added.
    pub(crate) fn new(
        land: &'a Land,
        look: Look,
        models: &'a Models,
        camera: Camera,
        time: Time,
        has_shadows: bool,
    ) -> Self {
        let mut stage = Self::bare(land, models, camera, time);
        stage.sight = Sight::from(camera.eye.xz(), land, look.fog_far);
        (stage.look, stage.has_shadows) = (look, has_shadows && !land.is_dungeon());
        land.plan.gates.iter().for_each(|gate| stage.gate(gate));
        land.plan.furnishings.fort.iter().for_each(|fort| stage.braziers(fort.at));
        if land.is_dungeon() {
            stage.gloom();
        } else {
            stage.clouds();
            stage.motes();
            stage.fumes();
        }
        stage.safe_ground();
        stage
    }

    pub(crate) fn bare(land: &'a Land, models: &'a Models, camera: Camera, time: Time) -> Self {
        Self {
            land,
            look: land.plan.look.clone(),
            sight: Sight::default(),
            models,
            camera,
            time,
            has_shadows: true,
            draw_list: DrawList::default(),
            cues: Vec::new(),
        }
    }

    /// Adds the scenery.
    pub(crate) fn into_picture(mut self, scenery: Arc<Scenery>, felled: Felled) -> Picture {
        self.fixtures(&scenery.fixtures);
        self.lights_in_the_dark(&scenery.fixtures.lamps);
        scenery.fixtures.flames.iter().for_each(|flame| self.flame(flame));
        Picture {
            camera: self.camera,
            look: self.look,
            seconds: self.time.seconds,
            scenery: Some(Box::new(SceneryView { scenery, felled, sight: self.sight })),
            draw_list: self.draw_list,
        }
    }

    fn opacity_at(&self, away_m: f32) -> f32 {
        let sight_m = self.land.content.rules.sight;
        ease(sight_m, sight_m - EDGE_OF_SIGHT_M, away_m)
    }

    fn sprite(&mut self, sprite: Sprite) {
        self.draw_list.sprites.push(sprite);
    }

    fn lamp(&mut self, at: Vec3, reach_m: f32, colour: Vec3) {
        self.draw_list.lamps.push(Lamp { at, reach_m, colour });
    }

    pub(crate) fn cue(&mut self, sound: &str, at: Vec3, loudness: f32) {
        self.cues.push(Cue { sound: sound.to_owned(), at: Some(at), loudness });
    }

    /// The ground's normal at a point, for what lies flat on it.
    fn upright(&self, at: Vec3) -> Vec3 {
        upright(self.land, at.xz())
    }
}
