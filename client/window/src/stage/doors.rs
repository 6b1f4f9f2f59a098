//! A dungeon's doors, which sink into the floor, and the levers that work them.

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};
use waystone_game::content::Door;

use super::Stage;
use crate::{
    camera::on_ground,
    easing::ease,
    render::{Instance, Shape, Sprite},
    scenery::{WALL_M, door_tiles},
};

/// The sounds have their clank and their crash at these times.
const PULLED_S: f32 = 0.5;
const SUNK_S: f32 = 2.5;
const SEALED: Vec3 = Vec3::new(1.0, 0.25, 0.08);
const FREED: Vec3 = Vec3::new(0.1, 1.0, 0.6);

/// For each door, the seconds since it was opened.
#[derive(Default)]
pub(crate) struct Doors(Vec<Option<f32>>);

impl Doors {
    /// One that is first seen open has long been so.
    pub(crate) fn show(&mut self, stage: &mut Stage<'_>) {
        let land = stage.land;
        for (number, door) in land.doors().iter().enumerate() {
            if self.0.len() <= number {
                self.0.push(land.is_open(number).then_some(f32::MAX));
            }
            let open_s = &mut self.0[number];
            if land.is_open(number) && open_s.is_none() {
                stage.cue("lever", on_ground(land, door.lever), 0.9);
                // It is heard through the whole dungeon.
                stage.cue(
                    "stone_door",
                    on_ground(land, door.at).move_towards(stage.camera.focus, 25.0),
                    1.2,
                );
            }
            let passed = open_s.map_or(0.0, |seconds| seconds + stage.time.elapsed_s);
            *open_s = land.is_open(number).then_some(passed);
            stage.lever(door, open_s.unwrap_or(0.0));
            stage.door(door, open_s.unwrap_or(0.0));
        }
    }
}

impl Stage<'_> {
    fn lever(&mut self, door: &Door, open_s: f32) {
        let (pivot, pulled) =
            (on_ground(self.land, door.lever) + Vec3::Y, ease(0.0, PULLED_S, open_s));
        if !self.is_in_view(pivot, 3.0) {
            return;
        }
        let facing = Quat::from_rotation_y(door.lever_facing.x.atan2(door.lever_facing.y));
        let turn = facing * Quat::from_rotation_x(1.55 * pulled - 0.35);
        let (light, knob) = (SEALED.lerp(FREED, pulled), pivot + turn * Vec3::Y * 0.96);
        let handle = Instance::new(Affine3A::from_rotation_translation(turn, pivot));
        self.draw_list.props.add(self.models.prop("lever_handle"), handle.tinted(light));
        self.sprite(Sprite::light(Shape::Glow, knob, 0.9, light * 0.8));
        self.lamp(knob, 4.0, light * 1.5);
    }

    fn door(&mut self, door: &Door, open_s: f32) {
        let foot = on_ground(self.land, door.at);
        if open_s > SUNK_S + 1.0 || !self.is_in_view(foot, door.width + WALL_M) {
            return;
        }
        // Most of the way at first, as those who wait can already walk through.
        let sunk = 1.0 - (1.0 - (open_s / SUNK_S).min(1.0)).powi(2);
        let (through, light) = (door.across.perp(), SEALED.lerp(FREED, ease(0.0, 0.3, open_s)));
        let placed = |spot| {
            let foot = on_ground(self.land, spot) - Vec3::Y * (WALL_M + 0.1) * sunk;
            Instance::standing(foot, through.x.atan2(through.y), Vec3::ONE)
        };
        for middle in door_tiles(door) {
            self.draw_list.props.add(self.models.prop("hall_door"), placed(middle));
        }
        self.draw_list.props.add(self.models.prop("hall_door_seal"), placed(door.at).tinted(light));
        let towards = through * through.dot(self.camera.focus.xz() - door.at).signum() * 1.5;
        let before_it = on_ground(self.land, door.at + towards) + Vec3::Y * 2.0;
        self.lamp(before_it, 6.0, light * 1.6 * (1.0 - sunk));
        for middle in door_tiles(door).filter(|_| open_s > 0.0) {
            let dust = on_ground(self.land, middle + towards * 0.5) + Vec3::Y * 0.3;
            self.smoke(dust, 1.3, open_s / (SUNK_S + 1.0), Vec3::new(0.16, 0.17, 0.16));
        }
    }
}
