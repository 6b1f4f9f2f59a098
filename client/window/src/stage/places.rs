//! What moves or changes at a land's places: sails, fires, waystones and gathering nodes.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use waystone_game::land::Landmark;

use super::Stage;
use crate::{
    camera::on_ground,
    easing::ease,
    random::Random,
    render::{Instance, Shape, Sprite},
    scenery::Fixtures,
};

const WAYSTONE_BLUE: Vec3 = Vec3::new(0.1, 0.75, 1.0);
const DORMANT: Vec3 = Vec3::new(0.09, 0.08, 0.2);
const GLINT: Vec3 = Vec3::new(2.4, 2.0, 0.9);
const SAILS_RADIANS_A_SECOND: f32 = 0.45;
/// Sparks are left out beyond this.
const CLOSE_M: f32 = 60.0;

impl Stage<'_> {
    pub(super) fn fixtures(&mut self, fixtures: &Fixtures) {
        let spin = Quat::from_rotation_z(self.time.seconds * SAILS_RADIANS_A_SECOND);
        for (model, still) in &fixtures.sails {
            let hub = self.models[*model].middle();
            let turn = Affine3A::from_rotation_translation(spin, hub - spin * hub);
            if self.is_in_view(still.foot(), self.models[*model].reach()) {
                self.draw_list.props.add(*model, still.moved(still.placement() * turn));
            }
        }
        for &(heart, radius_m) in &fixtures.fires {
            if self.is_in_view(heart, 6.0) {
                self.fire(heart, radius_m);
            }
        }
    }

    /// One that the player has found is alight. The rest are dim, and their hearts hang low.
    pub(crate) fn waystones(&mut self, is_found: impl Fn(&Landmark) -> bool) {
        let seconds = self.time.seconds;
        for landmark in self.land.landmarks() {
            let foot = landmark.waystone.map(|at| on_ground(self.land, at));
            let Some(foot) = foot.filter(|foot| self.is_in_view(*foot, 6.0)) else { continue };
            let (light, hover_m, yaw) = match is_found(landmark) {
                true => (WAYSTONE_BLUE, 2.15 + 0.08 * (seconds * 1.6).sin(), seconds),
                false => (DORMANT, 1.75, 0.0),
            };
            let (heart, facing) = (foot + Vec3::Y * hover_m, landmark.facing());
            let parts = [
                ("waystone_runes", foot, facing.x.atan2(facing.y)),
                ("waystone_heart", heart, yaw),
            ];
            for (name, at, yaw) in parts {
                let part = Instance::standing(at, yaw, Vec3::ONE).tinted(light).seen_through();
                self.draw_list.props.add(self.models.prop(name), part);
            }
            self.sprite(Sprite::light(Shape::Glow, heart, 1.3, light * 0.6));
            if is_found(landmark) {
                self.lamp(heart, 5.0, light * 1.5);
                self.rising_sparks(foot, 3.2, light * 2.5 + 0.4);
            }
        }
    }

    /// `ripe` numbers those that the player can gather at. The rest are shrunken and dull.
    pub(crate) fn nodes(&mut self, ripe: &[usize]) {
        for (number, node) in self.land.nodes().iter().enumerate() {
            let foot = on_ground(self.land, node.at);
            if !self.is_in_view(foot, 3.0) {
                continue;
            }
            let standing = |size| Instance::standing(foot, Random::at(node.at).angle(), size);
            let instance = if ripe.contains(&number) {
                self.glint(node.at);
                standing(Vec3::ONE)
            } else {
                Instance { flash: -1.0, ..standing(Vec3::new(0.6, 0.3, 0.6)) }
            };
            self.draw_list.props.add(self.models.scenery(&node.plan.model), instance);
        }
    }

    fn glint(&mut self, spot: Vec2) {
        let foot = on_ground(self.land, spot);
        let pool = Sprite::light(Shape::Blot, foot + Vec3::Y * 0.1, 1.5, GLINT * 0.1);
        self.sprite(pool.along(self.upright(foot)));
        self.rising_sparks(foot, 2.4, GLINT);
    }

    pub(super) fn rising_sparks(&mut self, foot: Vec3, height_m: f32, light: Vec3) {
        let away_m = foot.distance(self.camera.eye);
        // They grow with distance, so that they are never too small to see.
        let size_m = (0.05 + 0.003 * away_m) * ease(CLOSE_M, CLOSE_M - 10.0, away_m);
        for number in (0..9).filter(|_| size_m > 0.0) {
            let mut random = Random::at(foot.xz()).and(number);
            let risen = (self.time.seconds * 0.3 + number as f32 / 9.0).fract();
            let at = foot + (random.in_cube() * 0.7).with_y(0.4 + risen * height_m);
            let twinkle = 4.0 * risen * (1.0 - risen);
            self.sprite(Sprite::light(Shape::Shard, at, size_m * twinkle, light).covering(1.0));
        }
    }

    pub(super) fn is_in_view(&self, middle: Vec3, radius_m: f32) -> bool {
        self.camera.sees(middle, radius_m)
            && self.sight.holds(middle.xz())
            && middle.distance(self.camera.eye) < self.land.plan.look.fog_far + radius_m
    }
}
