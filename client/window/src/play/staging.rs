//! From the session's scene to a picture.

use glam::{Vec2, Vec3};
use waystone_game::explored;
use waystone_proto::{SkillId, UnitId, v1::UnitKind};
use waystone_session::{Other, Scene, Session};
use web_time::Instant;

use super::{ShownLand, View, flashes::Flashes};
use crate::{
    camera::on_ground,
    daylight,
    easing::ease,
    render::Picture,
    stage::{Actor, CROWD, Stage, gear},
    ui::{
        FrameContext,
        nameplates::may_take,
        target::{boss, target},
    },
};

const FOE_RED: Vec3 = Vec3::new(1.0, 0.1, 0.05);
const FRIEND_BLUE: Vec3 = Vec3::new(0.25, 0.7, 1.0);
const GOLD: Vec3 = Vec3::new(1.0, 0.72, 0.2);
const CROWD_WITHIN_M: f32 = 25.0;
const WIDENS_IN_S: f32 = 1.5;
/// A boss leaves loot for each of a crowd.
const MAX_OTHERS_LOOT: usize = 16;

pub(super) fn own_actor(scene: &Scene, now: Instant) -> Actor<'_> {
    Actor {
        id: scene.unit,
        kind: UnitKind::Player,
        name: &scene.name,
        weapon: scene.condition.weapon,
        gear: gear(scene.outfit.worn()),
        looks: Some(scene.looks()),
        pose: scene.own_pose(now),
        casting: casting(scene, scene.unit, now),
        afflictions: scene.condition.afflictions,
        flash: 0.0,
        is_in_a_crowd: false,
    }
}

fn other_actor<'a>(scene: &Scene, other: &'a Other, is_crowded: bool, now: Instant) -> Actor<'a> {
    let state = other.state();
    Actor {
        id: state.id,
        kind: other.kind,
        name: &other.name,
        weapon: other.weapon,
        gear: gear(other.gear.iter().copied()),
        looks: other.looks(),
        pose: scene.pose_of(other, now),
        casting: casting(scene, state.id, now),
        afflictions: state.afflictions,
        flash: 0.0,
        is_in_a_crowd: is_crowded && other.is_player() && scene.target != Some(state.id),
    }
}

fn casting(scene: &Scene, unit: UnitId, now: Instant) -> Option<(SkillId, f32)> {
    scene.casting(unit, now).map(|cast| (cast.skill.id, cast.progress))
}

impl View {
    pub(super) fn stage(
        &mut self,
        session: &Session,
        cx: &mut FrameContext<'_>,
        now: Instant,
    ) -> Option<Picture> {
        let here = self.here.as_mut()?;
        let (scenery, scene) =
            (here.scenery.clone(), session.scene().filter(|scene| here.shows(scene)));
        here.spot = scene.map_or(here.spot, |scene| scene.own_pose(now).position);
        let widens = if scene.and_then(boss).is_some() { 1.0 } else { -1.0 };
        self.widening = (self.widening + widens * cx.time.elapsed_s / WIDENS_IN_S).clamp(0.0, 1.0);
        let orbit = self.controls.orbit.widened(ease(0.0, 1.0, self.widening));
        here.land = scene.map_or(&here.land, |scene| &scene.land).clone();
        let land = here.land.clone();
        let camera = here.boom.camera(orbit, &land, here.spot, cx.aspect(), cx.time.elapsed_s);
        if let Some(scene) = scene {
            self.clock.follow(self.held_hour.unwrap_or(scene.time_of_day(now)), cx.time.elapsed_s);
        }
        here.weather.follow(daylight::look_at(&scenery.land, self.clock.now()));
        let mut stage = Stage::new(
            &land,
            here.weather.look.clone(),
            &cx.graphics.models,
            camera,
            cx.time,
            cx.graphics.has_shadows(),
        );

        here.doors.show(&mut stage);
        let spot = here.spot;
        if let Some(scene) = scene {
            here.fell_trees(&mut stage, scene);
            self.stage_the_scene(&mut stage, scene, spot, now);
        }
        cx.cues.append(&mut stage.cues);
        let felled = self.here.as_ref()?.felled.clone();
        Some(stage.into_picture(scenery.clone(), felled))
    }

    fn stage_the_scene(&mut self, stage: &mut Stage<'_>, scene: &Scene, spot: Vec2, now: Instant) {
        let Some(here) = &mut self.here else { return };
        let near = scene.others().filter(|it| it.is_player() && scene.gap_to(it) < CROWD_WITHIN_M);
        let is_crowded = near.count() > CROWD;
        self.is_crowded = is_crowded;
        // Sprites beyond the frame's limit are dropped, so what the player must see comes first.
        stage.areas(scene.areas(now), spot, is_crowded);
        if let Some(duel) = scene.duel.as_ref().filter(|duel| duel.is_under_way()) {
            stage.duel_ring(duel.ring, duel.radius);
        }
        let (actors, floaters) = (&mut self.actors, &mut self.floaters);
        let reddened =
            Flashes { scene, stage, actors, floaters, is_crowded, now }.show(&mut here.flashes);

        let others = scene.others().map(|other| other_actor(scene, other, is_crowded, now));
        let target = target(scene).map(|target| target.state().id);
        for mut actor in others.chain([own_actor(scene, now)]) {
            actor.flash = reddened.get(&actor.id).copied().unwrap_or_default();
            self.actors.show(stage, &actor);
            if target == Some(actor.id) {
                let colour = if actor.kind == UnitKind::Player && scene.opponent() != target {
                    FRIEND_BLUE
                } else {
                    FOE_RED
                };
                stage.ring(actor.pose.position, 0.8 * actor.size(&scene.land.content), colour);
            }
        }
        self.actors.remove_absent();
        let mut others_loot = 0..MAX_OTHERS_LOOT;
        for (thing, spot) in scene.ground.lying() {
            let may_be_taken = may_take(scene, thing.id);
            if may_be_taken || others_loot.next().is_some() {
                stage.thing(thing, spot, may_be_taken);
            }
        }
        stage.waystones(|it| explored::waystone(scene.progress(), &it.plan.name).is_some());
        stage.nodes(&Vec::from_iter(scene.ripe_nodes(now).map(|(number, _)| number)));
        scene.shots(now).for_each(|shot| stage.shot(&shot));
        let rings = self.run.map(|run| run.to).into_iter().chain(is_crowded.then_some(spot));
        rings.for_each(|spot| stage.ring(spot, 0.8, GOLD));
    }
}

impl ShownLand {
    fn fell_trees(&mut self, stage: &mut Stage<'_>, scene: &Scene) {
        self.felled.retain(|tree, _| scene.stumps.contains(tree));
        self.felled.values_mut().for_each(|down_s| *down_s += stage.time.elapsed_s);
        for tree in &scene.stumps {
            self.felled.entry(*tree).or_insert_with(|| {
                if let Some(tree) = scene.land.tree(*tree) {
                    stage.cue("tree_fall", on_ground(&scene.land, tree.at), 1.0);
                }
                0.0
            });
        }
    }
}
