use glam::{Vec3, Vec3A, Vec3Swizzles};
use waystone_game::Content;
use waystone_proto::Yaw;

use super::*;
use crate::{assets::Models, stage::costume::in_fist};

const FRAME_S: f32 = 1.0 / 120.0;

/// A figure that faces +z, and is moved along it.
struct Rehearsal<'a> {
    rig: &'a Rig,
    scale: f32,
    pose: Pose,
    figure: Figure,
    bones: Bones,
}

impl<'a> Rehearsal<'a> {
    fn new(models: &'a Models, name: &str, weapon: &str, scale: f32, motion: Motion) -> Self {
        let rig = models[models.like(name).unwrap()].rig.as_ref().unwrap();
        let pose = Pose { position: Vec2::ZERO, yaw: Yaw(0), motion, swing: 0.0 };
        let mut figure = Figure::new(&pose, 0.0);
        figure.choose_clips(rig, weapon);
        Self { rig, scale, pose, figure, bones: Bones::default() }
    }

    fn step(&mut self, speed: f32) {
        self.pose.position.y += speed * FRAME_S;
        self.pose.swing = (self.pose.swing + FRAME_S / 2.0).fract();
        self.figure.advance(&self.pose, 0.45, self.rig, self.scale, FRAME_S);
        self.figure.follow(&self.pose, FRAME_S);
        self.figure.pose(self.rig, self.figure.swing, None, &mut self.bones);
    }

    fn bone(&self, name: &str) -> Vec3A {
        self.bones.placed[self.rig.bone_ending(&[name]).unwrap()].translation
    }
}

#[test]
fn a_planted_foot_stays_put_at_any_speed_and_size() {
    let models = Models::load(None);
    for (name, scale, motion, speed) in [
        ("player", 1.0, Motion::Walk, 1.8),
        ("player", 1.0, Motion::Walk, 1.0),
        ("player", 1.0, Motion::Run, 3.1),
        ("brute", 1.5, Motion::Run, 3.1),
    ] {
        let mut rehearsal = Rehearsal::new(&models, name, "", scale, motion);
        let mut foot = || {
            rehearsal.step(speed);
            rehearsal.bone("rightfoot") * scale + Vec3A::Z * rehearsal.pose.position.y
        };
        let path: Vec<_> = (0..600).map(|_| foot()).collect();
        let ground = path.iter().map(|foot| foot.y).fold(f32::MAX, f32::min) + 0.01 * scale;
        let planted: Vec<_> =
            path.windows(2).filter(|step| step[0].y.max(step[1].y) < ground).collect();
        let slid: f32 = planted.iter().map(|step| step[0].xz().distance(step[1].xz())).sum();
        let slip = slid / (planted.len() as f32 * FRAME_S * speed);
        assert!(
            planted.len() > 120 && slip < 0.12,
            "{name} {motion:?}: {slip} over {}",
            planted.len()
        );
    }
}

#[test]
fn the_dead_fall_smoothly_and_stay_down() {
    let models = Models::load(None);
    let mut rehearsal = Rehearsal::new(&models, "skeleton", "", 1.0, Motion::Idle);
    rehearsal.pose.motion = Motion::Dead;
    let mut head = || {
        rehearsal.step(0.0);
        rehearsal.bone("head").y
    };
    let heights: Vec<_> = (0..1200).map(|_| head()).collect();
    assert!(heights[0] > 1.2 && heights[200..].iter().all(|height| *height < 0.25));
    assert!(heights.windows(2).all(|step| (step[0] - step[1]).abs() < 0.12));

    let mut found_dead = Rehearsal::new(&models, "skeleton", "", 1.0, Motion::Dead);
    found_dead.step(0.0);
    assert!(found_dead.bone("head").y < 0.25);
}

#[test]
fn every_weapon_is_in_the_right_fist_at_its_length_and_grip_and_clear_of_the_legs() {
    const LEG_RADIUS_M: f32 = 0.1;
    let (models, content) = (Models::load(None), Content::built_in());
    let players =
        content.items.all().filter(|(_, it)| it.weapon.is_some()).map(|(id, _)| ("player", id));
    let monsters = content
        .bestiary
        .monsters
        .iter()
        .map(|monster| (monster.name.as_str(), monster.weapon.item));
    for (name, item) in players.chain(monsters) {
        let Some(look) = &content.items.get(item).unwrap().look else { continue };
        let model = &models[models.find(&look.model).unwrap()];
        for (motion, speed) in
            [(Motion::Idle, 0.0), (Motion::Walk, 1.8), (Motion::Run, 3.1), (Motion::Attack, 0.0)]
        {
            let mut rehearsal = Rehearsal::new(&models, name, &look.model, 1.0, motion);
            for frame in 0..240 {
                rehearsal.step(speed);
                let held =
                    rehearsal.rig.fist(&rehearsal.bones.placed).unwrap() * in_fist(model, look);
                let [butt, tip] = [model.least.y, model.most.y]
                    .map(|y| held.transform_point3a((Vec3::Y * y).into()));
                assert!((butt.distance(tip) - look.length).abs() < 0.01);
                assert!(butt.lerp(tip, look.grip).distance(rehearsal.bone("righthand")) < 0.08);

                let along = |from: Vec3A, to: Vec3A| {
                    (0..=20).map(move |step| from.lerp(to, step as f32 / 20.0))
                };
                let legs = ["left", "right"].into_iter().flat_map(|side| {
                    let [hip, knee, ankle] = ["upleg", "leg", "foot"]
                        .map(|bone| rehearsal.bone(&format!("{side}{bone}")));
                    along(hip, knee).chain(along(knee, ankle))
                });
                let gap = legs
                    .flat_map(|leg| along(butt, tip).map(move |point| point.distance(leg)))
                    .fold(f32::MAX, f32::min);
                assert!(
                    gap > LEG_RADIUS_M,
                    "{name}'s {} is {gap} m from a leg at {motion:?} {frame}",
                    look.model
                );
            }
        }
    }
}
