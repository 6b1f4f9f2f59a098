//! A dungeon's air and fires, and the light at both ends of its gate.

use glam::{Vec2, Vec3, Vec3Swizzles};
use waystone_game::content::GatePlan;

use super::Stage;
use crate::{
    camera::on_ground,
    easing::ease,
    random::Random,
    render::{Lamp, Shape, Sprite},
    scenery::gate_light,
};

const DAYLIGHT: Vec3 = Vec3::new(0.85, 1.0, 0.8);

impl Stage<'_> {
    /// Dust, and mist on the floor.
    pub(super) fn gloom(&mut self) {
        const MIST_SPACING_M: f32 = 7.0;
        let (focus, seconds) = (self.camera.focus, self.time.seconds);
        self.drifting(
            130,
            Shape::Shard,
            0.018,
            Vec3::new(0.3, 0.45, 0.42),
            Vec3::new(0.05, -0.08, 0.03),
        );
        let middle = (focus.xz() / MIST_SPACING_M).round();
        for cell in (0..25u8).map(|it| middle + Vec2::new((it % 5).into(), (it / 5).into()) - 2.0) {
            let mut random = Random::at(cell + 0.5);
            let spot =
                cell * MIST_SPACING_M + Vec2::from_angle(random.angle() + seconds * 0.07) * 2.5;
            let at = on_ground(self.land, spot) + Vec3::Y * random.between(0.15, 0.45);
            let opacity = 0.13 * ease(14.0, 9.0, spot.distance(focus.xz()));
            if opacity > 0.0 && self.is_in_view(at, 4.0) {
                let mist = Sprite::light(Shape::Blot, at, 3.6, Vec3::new(0.14, 0.27, 0.26));
                self.sprite(mist.covering(opacity).along(Vec3::Y));
            }
        }
    }

    /// Its tongues are palest at the coals, and take its colour as they rise.
    pub(super) fn flame(&mut self, &Lamp { at: coals, reach_m: radius_m, colour }: &Lamp) {
        if !self.is_in_view(coals, 2.0) {
            return;
        }
        let halo = coals.move_towards(self.camera.eye, 0.4) + Vec3::Y * radius_m;
        self.sprite(Sprite::light(Shape::Glow, halo, 1.1 + 2.5 * radius_m, colour * 0.7));
        for number in 0..9 {
            let mut random = Random::at(coals.xz()).and(number);
            let heat =
                1.0 - (self.time.seconds * 1.4 + number as f32 / 9.0 + coals.x.abs()).fract();
            let at =
                coals + (random.in_cube() * 0.65 * heat + Vec3::Y * (1.0 - heat) * 4.0) * radius_m;
            let (size_m, light) = (0.8 * radius_m * heat, colour.powf(1.9 - 1.1 * heat) * 2.6);
            let tongue = Sprite::light(Shape::Shard, at, size_m, light);
            self.sprite(tongue.covering(0.9).along(Vec3::Y * size_m));
        }
    }

    /// Outside it is a whirl of the dungeon's colour. Inside, the day falls down the stairs.
    pub(super) fn doorway(&mut self, gate: &GatePlan, facing: Vec2) {
        let (foot, out) = (on_ground(self.land, gate.at), Vec3::new(facing.x, 0.0, facing.y));
        if !self.is_in_view(foot, 8.0) {
            return;
        }
        let light = if self.land.is_dungeon() { DAYLIGHT } else { gate_light(self.land, gate) };
        self.lamp(foot + Vec3::Y * 1.5 + out * 0.6, 8.0, light * 2.4);
        let spill = Sprite::light(Shape::Blot, foot + out * 0.5 + Vec3::Y * 0.1, 2.0, light * 0.12);
        self.sprite(spill.along(self.upright(foot)));
        let middle = foot + Vec3::Y * 1.5 - out * 0.25;
        if self.land.is_dungeon() {
            for aside in [-0.5, 0.0, 0.5] {
                let top = foot + Vec3::Y * 3.0 - out * 1.2 + out.cross(Vec3::Y) * aside;
                let ray = Sprite::light(Shape::Beam, top, 0.6, light * 0.35);
                self.sprite(ray.along(out * 4.0 - Vec3::Y * 3.2));
            }
        } else {
            let whirl = Sprite::light(Shape::Pool, middle, 1.0, light * 0.9);
            let clear = self.out_of_the_way(gate.at);
            self.sprite(whirl.covering(0.9 * clear).along(out));
            self.sprite(Sprite::light(Shape::Glow, middle + out * 0.8, 2.6, light * 0.5 * clear));
        }
        if foot.distance(self.camera.eye) > 4.0 {
            self.rising_sparks(foot + out * 0.4, 2.6, light * 2.5 + 0.3);
        }
    }
}
