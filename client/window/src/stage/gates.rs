//! The light of a gate, which is the colour of the sky behind it.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use waystone_game::{content::GatePlan, land::STONE_HEIGHT_M};

use super::Stage;
use crate::{
    camera::on_ground,
    easing::ease,
    random::Random,
    render::{Instance, Shape, Sprite},
    scenery::gate_light,
};

const BEACON_HEIGHT_M: f32 = 60.0;

impl Stage<'_> {
    /// 0 where the camera would look through `spot` at the player, as it does after every crossing.
    pub(super) fn out_of_the_way(&self, spot: Vec2) -> f32 {
        let (eye, line) = (self.camera.eye.xz(), (self.camera.focus - self.camera.eye).xz());
        let along = (spot - eye).dot(line) / line.length_squared();
        let off_line_m = spot.distance(eye + line * along.clamp(0.0, 1.0));
        ease(1.0, 2.0, off_line_m).max(ease(0.75, 1.0, along))
    }

    pub(super) fn gate(&mut self, gate: &GatePlan) {
        if let Some(facing) = gate.doorway {
            return self.doorway(gate, facing);
        }
        let (foot, light) = (on_ground(self.land, gate.at), gate_light(self.land, gate));
        let (seconds, radius) = (self.time.seconds, self.land.content.rules.gate_radius);
        let heart = foot + Vec3::Y * (STONE_HEIGHT_M + 0.75 + 0.12 * (seconds * 1.3).sin());
        let crystal = Instance::standing(heart, seconds * 0.6, Vec3::ONE).tinted(light);
        let clear = self.out_of_the_way(gate.at);
        self.draw_list.props.add(self.models.prop("gate_crystal"), crystal.faded(clear));
        self.lamp(foot + Vec3::Y * 1.3, 7.0, light * 2.2);

        let pool = Sprite::light(Shape::Pool, foot + Vec3::Y * 0.07, radius, light * 1.3);
        self.sprite(pool.covering(1.0).along(Vec3::Y));
        self.sprite(Sprite::light(Shape::Glow, heart, 2.0, light * 0.7 * clear));
        let column = Sprite::light(Shape::Beam, foot, radius * 1.25, light * 1.5);
        self.sprite(column.covering(0.55 * clear).along(Vec3::Y * 4.2));
        // It widens with distance, so that it is never too thin to see.
        let far = ease(10.0, 70.0, foot.distance(self.camera.eye));
        let beacon =
            Sprite::light(Shape::Beam, heart - Vec3::Y, 0.35 + 1.3 * far, light * 1.5 + 0.1);
        self.sprite(beacon.covering((0.5 + 0.5 * far) * clear).along(Vec3::Y * BEACON_HEIGHT_M));

        for number in 0..28 {
            let mut random = Random::new(number);
            let risen = (seconds * random.between(0.2, 0.4) + random.roll()).fract();
            let out = Vec3::Z * radius * random.between(0.4, 1.15) * (1.0 - 0.7 * risen);
            let at = foot
                + Quat::from_rotation_y(random.angle() + risen * 3.0) * out
                + Vec3::Y * risen * 3.4;
            let size = random.between(0.04, 0.075) * (1.0 - risen * risen);
            self.sprite(Sprite::light(Shape::Shard, at, size, light * 2.5 + 0.35).covering(clear));
        }
    }
}
