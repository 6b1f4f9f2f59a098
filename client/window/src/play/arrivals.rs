//! Going from one land to the next with no loading screen.

use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashSet;
use waystone_game::Land;
use waystone_proto::{UnitId, ZoneId, v1::Way};
use waystone_session::{Scene, Session};

use super::View;
use crate::{
    boom::Boom,
    colour::{for_interface, hex, linear, vivid},
    scenery::{Felled, Scenery},
    sound::Cue,
    stage::Doors,
    ui::{FrameContext, Weather},
};

/// The land being shown. It stays until the next land's scenery is built.
pub(super) struct ShownLand {
    pub(super) scenery: Arc<Scenery>,
    /// The scenery's land, with its doors as they now are.
    pub(super) land: Arc<Land>,
    pub(super) doors: Doors,
    pub(super) boom: Boom,
    pub(super) weather: Weather,
    pub(super) spot: Vec2,
    pub(super) felled: Felled,
    /// The numbers of the flashes that the last frame showed.
    pub(super) flashes: FxHashSet<u64>,
    body: (ZoneId, UnitId),
}

impl ShownLand {
    pub(super) fn shows(&self, scene: &Scene) -> bool {
        self.body.0 == scene.began_in
            && self.body.1 == scene.unit
            && self.scenery.land == scene.land
    }
}

impl View {
    /// A move between layers of one land is not meant to be noticed.
    pub(super) fn arrive(&mut self, way: Way, session: &Session, cx: &mut FrameContext<'_>) {
        self.owes_ready = true;
        let Some(scene) = session.scene() else { return };
        self.level = scene.condition.level;
        self.chase.take_if(|(monster, _)| way != Way::Layer || scene.target != Some(*monster));
        let (sound, light) = match way {
            Way::Gate => ("gate", vivid(scene.land.plan.look.sky)),
            Way::Teleport => ("teleport", linear(hex(0xb58cff))),
            Way::Layer | Way::Unspecified => return,
        };
        cx.cues.push(Cue::plain(sound, 0.6));
        self.banners.flash(for_interface(light * 0.7 + 0.3));

        self.run = None;
    }

    /// Starts building the scenery behind the nearest gate, and switches to the scene's land once
    /// its scenery is built.
    pub(super) fn update_land(&mut self, session: &mut Session, cx: &mut FrameContext<'_>) {
        if let Some(land) = session.land_ahead() {
            cx.graphics.scenery_cache.get(land);
        }
        let Some(scene) = session.scene() else { return };
        let Some(scenery) = cx.graphics.scenery_cache.get(&scene.land) else { return };
        if !self.here.as_ref().is_some_and(|here| here.shows(scene)) {
            self.switch_land(scene, scenery);
        }
        if std::mem::take(&mut self.owes_ready) {
            session.ready();
        }
    }

    fn switch_land(&mut self, scene: &Scene, scenery: Arc<Scenery>) {
        let left = self.here.take();
        match &left {
            Some(left) => self.actors.cross(left.body.1, scene.unit),
            None => self.controls.orbit.yaw = scene.body().yaw.radians(),
        }
        let same_land = left.filter(|left| left.scenery.land == scene.land);
        if same_land.is_none() {
            self.banners.proclaim(scene.land.name(), "");
        }
        self.here = Some(ShownLand {
            weather: same_land
                .map_or_else(|| Weather::of(&scene.land.plan.look), |left| left.weather),
            land: scene.land.clone(),
            doors: Doors::default(),
            boom: Boom::default(),
            spot: scene.body().position,
            felled: scene.stumps.iter().map(|tree| (*tree, f32::MAX)).collect(),
            flashes: FxHashSet::default(),
            body: (scene.began_in.clone(), scene.unit),
            scenery,
        });
    }
}
