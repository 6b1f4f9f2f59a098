//! Particles. Each is computed from its age, so none has to be stored.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};
use waystone_game::content::Effect;
use waystone_session::Shot;

use super::Stage;
use crate::{
    camera::on_ground,
    colour::linear,
    easing::ease,
    random::Random,
    render::{Instance, Shape, Sprite},
};

const BURST_S: f32 = 0.8;
/// An effect that spreads this far also raises a ring.
const LARGE_BURST_M: f32 = 1.4;

impl Stage<'_> {
    pub(crate) fn burst(&mut self, effect: &Effect, at: Vec3, age_s: f32) {
        let (part, light) = (age_s / BURST_S, linear(effect.colour));
        if part >= 1.0 {
            return;
        }
        let flare = ease(0.35, 0.0, part);
        self.sprite(Sprite::light(Shape::Glow, at, 0.2 + effect.spread * 0.7, light * 1.6 * flare));
        if flare > 0.0 {
            self.lamp(at, 2.0 + 2.0 * effect.spread, light * effect.spread * flare);
        }
        let flown = |part: f32| 1.0 - (1.0 - part.max(0.0)).powi(3);
        for number in 0..effect.sparks * 2 {
            let mut random = Random::at(at.xz()).and(number);
            let way =
                (random.in_cube() + Vec3::Y * 0.45).normalize_or_zero() * random.between(0.6, 1.7);
            let place =
                |part: f32| at + way * effect.spread * flown(part) - Vec3::Y * part * part * 0.7;
            let size = random.between(0.025, 0.055) * (1.0 + 0.3 * effect.spread) * (1.0 - part);
            let spark = Sprite::light(Shape::Shard, place(part), size, light * 2.4).covering(1.0);
            self.sprite(spark.along((place(part) - place(part - 0.05)).clamp_length_max(0.2)));
        }
        if effect.spread >= LARGE_BURST_M {
            let ground = on_ground(self.land, at.xz()) + Vec3::Y * 0.15;
            let ring = Sprite::light(
                Shape::Ring,
                ground,
                effect.spread * flown(part),
                light * 2.0 * (1.0 - part),
            );
            self.sprite(ring.along(self.upright(ground)));
        }
        if effect.spread >= 1.0 {
            self.smoke(at, effect.spread * 0.5, part, light * 0.8);
        }
    }

    /// `part` is how far through its life it is.
    pub(super) fn smoke(&mut self, at: Vec3, size_m: f32, part: f32, colour: Vec3) {
        for number in 0..8 {
            let mut random = Random::at(at.xz()).and(number + 500);
            let place = at + (random.in_cube() + Vec3::Y * part) * size_m * part.sqrt();
            let puff = Sprite::light(Shape::Puff, place, size_m * (0.2 + 0.3 * part), colour);
            self.sprite(puff.covering(0.4 * (1.0 - part)).along(random.in_cube() * 0.01));
        }
    }

    /// The streak that a blade leaves as it strikes. `point_at` says where it is at any swing.
    pub(super) fn arc(&mut self, swing: f32, mut point_at: impl FnMut(f32) -> Option<Vec3>) {
        const PIECES: u32 = 12;
        let (from, to) = ((swing - 0.08).max(0.43), swing.min(0.56));
        let mut before = None;
        for part in (0..=PIECES).map(|piece| piece as f32 / PIECES as f32).filter(|_| from < to) {
            let point = point_at(from + (to - from) * part);
            if let Some((tail, head)) = std::mem::replace(&mut before, point).zip(point) {
                let streak = Sprite::light(
                    Shape::Glow,
                    tail.midpoint(head),
                    0.1 + 0.16 * part,
                    Vec3::splat(0.7 * part),
                );
                self.sprite(streak.along((head - tail) * 1.3));
            }
        }
    }

    pub(crate) fn shot(&mut self, shot: &Shot) {
        let (items, models) = (&self.land.content.items, self.models);
        let skill = shot.skill.and_then(|id| self.land.content.skills.get(id));
        let blow = skill.map_or(items.weapon_or_starting(shot.item).blow, |skill| skill.blow);
        let Some(projectile) = blow.projectile else { return };
        let look = items.get(shot.item).and_then(|item| item.look.as_ref());
        let light = linear(projectile.colour);
        let thrown = look
            .filter(|_| projectile.returns)
            .and_then(|look| Some((models.held(&look.model)?, look)));
        let (model, shape) = if let Some((model, look)) = thrown {
            let spin =
                Quat::from_rotation_y(self.time.seconds * 22.0) * Quat::from_rotation_z(FRAC_PI_2);
            (model, Affine3A::from_quat(spin) * super::costume::in_fist(&models[model], look))
        } else if let Some(model) =
            look.and_then(|look| models.find(&format!("{}_shot", look.model)))
        {
            (model, Affine3A::from_quat(Quat::from_rotation_arc(Vec3::Y, shot.direction)))
        } else {
            (models.prop("shot"), Affine3A::from_scale(Vec3::splat(projectile.radius)))
        };
        let instance = Instance::new(Affine3A::from_translation(shot.position) * shape);
        self.draw_list.props.add(model, instance.tinted(light));

        let is_magic = blow.damage.magical > 0;
        let (width, strength) = if is_magic { (projectile.radius * 3.5, 3.0) } else { (0.12, 0.5) };
        for behind in (0..6).map(|piece| piece as f32 / 6.0) {
            let at = shot.position - shot.direction * behind * 1.8;
            let trail = Sprite::light(
                Shape::Glow,
                at,
                width * (1.0 - behind * 0.7),
                light * strength * (1.0 - behind),
            );
            self.sprite(trail.along(shot.direction * 0.3));
        }
        if is_magic {
            self.lamp(shot.position, 6.0, light * 3.0);
        }
    }
}
