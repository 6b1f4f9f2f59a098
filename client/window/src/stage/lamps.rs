//! The glow round lanterns and windows after dark. What they light is baked with the scenery.

use glam::Vec3;

use super::Stage;
use crate::{
    camera::Camera,
    render::{Lamp, Shape, Sprite, lamps_lit},
};

impl Stage<'_> {
    pub(super) fn lights_in_the_dark(&mut self, lamps: &[Lamp]) {
        let lit = if self.land.is_dungeon() { 1.0 } else { lamps_lit(&self.look) };
        if lit > 0.0 {
            // Enough light round the player to fight by, from behind as the camera sees them.
            let Camera { eye, focus, .. } = self.camera;
            let behind = (eye - focus).with_y(0.0).clamp_length_max(1.2);
            let strength = if self.land.is_dungeon() { 1.0 } else { 0.55 * lit };
            self.lamp(focus + behind + Vec3::Y, 11.0, Vec3::new(0.5, 0.54, 0.62) * strength);
        }
        for lamp in lamps.iter().filter(|_| lit > 0.0) {
            if self.is_in_view(lamp.at, 2.0) {
                // A little nearer the eye, or its own wall would cut it in half.
                let middle = lamp.at.move_towards(self.camera.eye, 0.5);
                self.sprite(Sprite::light(Shape::Glow, middle, 1.3, lamp.colour * 0.25 * lit));
            }
        }
    }
}
