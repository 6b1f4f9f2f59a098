//! What drifts through the air.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::Stage;
use crate::{
    easing::ease,
    random::Random,
    render::{Instance, Shape, Sprite, lamps_lit},
    scenery::Climate,
};

const CLOUDS: u32 = 26;
const CLOUD_DISTANCE_M: f32 = 400.0;
/// Motes fill a box of this size round the player, and come back in at the far side.
const MOTE_BOX_M: Vec3 = Vec3::new(36.0, 7.0, 36.0);

impl Stage<'_> {
    pub(super) fn clouds(&mut self) {
        let model = self.models.prop("cloud");
        for number in 0..CLOUDS {
            let mut random = Random::named(self.land.name()).and(number);
            let drift = self.time.seconds * random.between(0.0015, 0.004);
            let bearing = TAU * number as f32 / CLOUDS as f32 + random.between(-0.1, 0.1) + drift;
            let height = 0.09 + 0.55 * random.roll().powi(2);
            let way = Quat::from_rotation_y(bearing) * Vec3::new(0.0, height, 1.0).normalize();
            let size = random.between(11.0, 19.0) * (1.0 + height);
            if self.camera.sees(self.camera.eye + way * CLOUD_DISTANCE_M, size * 4.0) {
                let scale =
                    Vec3::new(random.between(1.0, 1.5), random.between(0.7, 1.1), 1.0) * size;
                let yaw = bearing + random.between(-0.5, 0.5) + (number % 2) as f32 * TAU / 2.0;
                self.draw_list
                    .clouds
                    .add(model, Instance::standing(way * CLOUD_DISTANCE_M, yaw, scale));
            }
        }
    }

    /// A sea that does harm bubbles, which tells it from the ground without its colour.
    pub(super) fn fumes(&mut self) {
        const SPACING_M: f32 = 1.6;
        const CELLS: i16 = 13;
        if Climate::of(self.land) != Climate::Marshy {
            return;
        }
        let middle = (self.camera.focus.xz() / SPACING_M).round();
        for (east, south) in (-CELLS..=CELLS).flat_map(|x| (-CELLS..=CELLS).map(move |z| (x, z))) {
            let cell = middle + Vec2::new(east.into(), south.into()) + 0.5;
            let mut random = Random::at(cell);
            let spot = (cell + random.in_cube().xz() * 0.5) * SPACING_M;
            let risen = (self.time.seconds * 0.4 + random.roll()).fract();
            let at = Vec3::new(spot.x, risen * risen * 0.7, spot.y);
            if self.camera.sees(at, 0.3) && self.land.terrain.height(spot) < -0.05 {
                let near = ease(20.0, 15.0, spot.distance(self.camera.focus.xz()));
                let (radius_m, opacity) = (0.05 + 0.13 * risen, near * ease(1.0, 0.85, risen));
                self.venom(at, radius_m, opacity, Vec3::new(0.6, 1.0, 0.1));
            }
        }
    }

    /// Pollen by day and fireflies by night, or embers.
    pub(super) fn motes(&mut self) {
        const FIREFLY: Vec3 = Vec3::new(2.0, 3.0, 0.5);
        const HOVERING: Vec3 = Vec3::new(0.1, 0.03, -0.1);
        let dark = lamps_lit(&self.look);
        match Climate::of(self.land) {
            Climate::Green => {
                let pollen = Vec3::new(1.0, 0.95, 0.6) * (1.0 - dark);
                self.drifting(70, Shape::Shard, 0.022, pollen, Vec3::new(0.5, 0.05, 0.2));
                self.drifting(90, Shape::Glow, 0.12, FIREFLY * dark, HOVERING);
            }
            Climate::Scorched => {
                let ember = Vec3::new(3.0, 0.7, 0.08);
                self.drifting(260, Shape::Shard, 0.035, ember, Vec3::new(0.7, 0.55, 0.3));
            }
            Climate::Marshy => self.drifting(110, Shape::Glow, 0.13, FIREFLY, HOVERING),
        }
    }

    pub(super) fn drifting(
        &mut self,
        count: u32,
        shape: Shape,
        radius_m: f32,
        colour: Vec3,
        drift: Vec3,
    ) {
        for number in (0..count).filter(|_| colour != Vec3::ZERO) {
            let mut random = Random::new(number).and(1);
            let phase = self.time.seconds * random.between(0.5, 1.2) + random.angle();
            let wander = Vec3::new(phase.sin(), (phase * 1.3).sin() * 0.5, phase.cos()) * 0.4;
            let free = random.in_cube() * MOTE_BOX_M + drift * self.time.seconds + wander;
            let part = ((free - self.camera.focus) / MOTE_BOX_M).fract_gl() - 0.5;
            let at = self.camera.focus + part * MOTE_BOX_M;
            let inside = ease(0.5, 0.35, part.abs().max_element())
                * ease(1.5, 4.0, at.distance(self.camera.eye));
            if at.y > self.land.terrain.height(at.xz()) && self.camera.sees(at, 0.0) {
                let glimmer = 0.6 + 0.4 * (phase * 2.0).sin();
                self.sprite(Sprite::light(shape, at, radius_m, colour * inside * glimmer));
            }
        }
    }
}
