//! The particles round a figure, which show what it is doing and what is being done to it.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};
use waystone_proto::snapshot::{Afflictions, Motion};

use super::{Actor, Stage, costume::Costume};
use crate::{
    camera::on_ground,
    easing::ease,
    random::Random,
    render::{Shape, Sprite},
    scenery::Climate,
};

impl Stage<'_> {
    pub(super) fn aura(&mut self, actor: &Actor<'_>, costume: &Costume, foot: Vec3) {
        let (land, size) = (self.land, costume.size);
        self.afflictions(foot, size, actor.afflictions);
        if let Some((skill, progress)) = actor.casting
            && let Some(skill) = land.content.skills.get(skill)
        {
            self.gathering(skill, foot, size, progress);
        }
        // A dungeon's boss is not left in the dark. A pale one needs less light.
        if costume.is_a_boss && land.is_dungeon() && actor.pose.motion != Motion::Dead {
            let ahead = Quat::from_rotation_y(actor.pose.yaw.radians()) * Vec3::Z;
            self.lamp(
                foot + (Vec3::Y * 1.3 + ahead) * size,
                4.5 * size,
                (1.0 - costume.tint * 0.6) * 1.1,
            );
        }
        // The boss of a burning land smoulders, and is seen from afar by its smoke.
        if costume.is_a_boss
            && Climate::of(land) == Climate::Scorched
            && actor.pose.motion != Motion::Dead
        {
            const FIRE: Vec3 = Vec3::new(1.0, 0.22, 0.02);
            let ahead = Quat::from_rotation_y(actor.pose.yaw.radians()) * Vec3::Z;
            let fury = if actor.casting.is_some() { 0.5 } else { 0.15 };
            self.plume(foot + (Vec3::Y * 2.1 - ahead * 0.25) * size, FIRE, fury, 1.0);
            self.lamp(foot + (Vec3::Y + ahead * 0.7) * size, 4.0 * size, FIRE * 3.5);
        }
    }

    /// Dust behind a figure that dashes along `way`.
    pub(super) fn wake(&mut self, spot: Vec2, way: Vec2) {
        for number in 0..9u8 {
            let (behind, mut random) = (f32::from(number) / 9.0, Random::new(number.into()));
            let at = on_ground(self.land, spot - way * (0.3 + 2.2 * behind))
                + random.in_cube() * 0.2
                + Vec3::Y * (0.2 + 0.3 * behind);
            let puff =
                Sprite::light(Shape::Puff, at, 0.12 + 0.22 * behind, Vec3::new(0.8, 0.74, 0.62));
            self.sprite(puff.covering(0.55 * (1.0 - behind)).along(random.in_cube() * 0.01));
        }
    }

    /// A bright rim round a dark heart, which shows against grass.
    pub(super) fn venom(&mut self, at: Vec3, radius_m: f32, opacity: f32, colour: Vec3) {
        let heart = Sprite::light(Shape::Puff, at, radius_m, Vec3::new(0.1, 0.01, 0.16));
        self.sprite(heart.covering(0.8 * opacity));
        self.sprite(
            Sprite::light(Shape::Bubble, at, radius_m * 1.1, colour * 2.0).covering(opacity),
        );
    }

    /// Bubbles for poison, flames for burning, frost for slowness, stars for a stun and a sphere for
    /// a shield.
    fn afflictions(&mut self, foot: Vec3, size: f32, afflictions: Afflictions) {
        const MOTES: u32 = 10;
        if afflictions.is_empty() {
            return;
        }
        if afflictions.contains(Afflictions::SHIELDED) {
            let radius_m = size * (1.12 + 0.02 * (self.time.seconds * 4.0).sin());
            let light = Vec3::new(0.55, 0.95, 1.5);
            let sphere = Sprite::light(Shape::Bubble, foot + Vec3::Y * size, radius_m, light);
            self.sprite(sphere.covering(0.7));
        }
        let round = |turns: f32, radius: f32, height: f32| {
            foot + Quat::from_rotation_y(TAU * turns) * Vec3::new(0.0, height, radius) * size
        };
        for number in 0..MOTES {
            let place = number as f32 / MOTES as f32;
            let (part, turns) = ((self.time.seconds + place).fract(), number as f32 * 0.382);
            if afflictions.contains(Afflictions::POISONED) {
                let at = round(turns, 0.36, 0.8 + 1.3 * part);
                self.venom(at, 0.06 + 0.08 * part, ease(1.0, 0.6, part), Vec3::new(0.5, 1.0, 0.06));
            }
            if afflictions.contains(Afflictions::BURNING) {
                let (at, heat) = (round(turns, 0.36 - 0.15 * part, 0.3 + 1.5 * part), 1.0 - part);
                let flame =
                    Sprite::light(Shape::Shard, at, 0.17 * heat, Vec3::new(3.0, 1.3 * heat, 0.05));
                self.sprite(flame.covering(0.85).along(Vec3::Y * 0.2 * heat));
            }
            if afflictions.contains(Afflictions::SLOWED) {
                let at = round(place + self.time.seconds * 0.08, 0.5, 0.16);
                let frost = Sprite::light(Shape::Shard, at, 0.07, Vec3::new(0.4, 1.0, 2.0));
                self.sprite(frost.covering(0.9).along(Vec3::Y * 0.12));
            }
            if afflictions.contains(Afflictions::STUNNED) && number % 2 == 0 {
                let at = round(place + self.time.seconds * 0.9, 0.33, 1.95);
                self.sprite(
                    Sprite::light(Shape::Shard, at, 0.08, Vec3::new(2.5, 1.9, 0.2)).covering(1.0),
                );
            }
        }
    }
}
