//! A camera that orbits a point on the ground.

use std::ops::RangeInclusive;

use glam::{
    Mat4, Vec2, Vec3, Vec3Swizzles, Vec4,
    camera::rh::{proj::directx::perspective, view::look_at_mat4},
};
use waystone_game::{Land, content::Tile, land::STONE_HEIGHT_M};

pub(crate) const DISTANCES_M: RangeInclusive<f32> = 2.5..=26.0;
pub(crate) const USUAL_DISTANCE_M: f32 = 7.0;
pub(crate) const FIELD_OF_VIEW: f32 = 0.88;
const NEAR_M: f32 = 0.25;
/// Past the furthest fog that a look may have.
const FAR_M: f32 = 520.0;
pub(crate) const FOCUS_HEIGHT_M: f32 = 1.75;
const CLEARANCE_M: f32 = 0.55;
pub(crate) const ZOOM_A_NOTCH: f32 = 0.88;
const RADIANS_A_PIXEL: f32 = 0.005;

#[derive(Clone, Copy)]
pub(crate) struct Orbit {
    /// The way that it faces, in radians, as a body's yaw is.
    pub(crate) yaw: f32,
    pub(crate) pitch: f32,
    pub(crate) distance_m: f32,
}

/// One frame's view.
#[derive(Clone, Copy)]
pub(crate) struct Camera {
    pub(crate) eye: Vec3,
    pub(crate) focus: Vec3,
    pub(crate) view_projection: Mat4,
    /// The left, right, bottom and top planes of the view frustum, facing inwards.
    sides: [Vec4; 4],
}

impl Orbit {
    pub(crate) fn behind(yaw: f32) -> Self {
        Self { yaw, pitch: 0.21, distance_m: USUAL_DISTANCE_M }
    }

    pub(crate) fn turn(&mut self, pixels: Vec2) {
        self.yaw -= pixels.x * RADIANS_A_PIXEL;
        self.pitch = (self.pitch + pixels.y * RADIANS_A_PIXEL).clamp(-0.35, 1.35);
    }

    pub(crate) fn zoom(&mut self, notches: f32) {
        self.distance_m = (self.distance_m * ZOOM_A_NOTCH.powf(notches))
            .clamp(*DISTANCES_M.start(), *DISTANCES_M.end());
    }

    /// Further back and higher, by this share of what it takes to see all of a giant and the ground.
    pub(crate) fn widened(self, share: f32) -> Self {
        let room = |now: f32, enough: f32, most: f32| (enough - now).clamp(0.0, most) * share;
        let distance_m = self.distance_m + room(self.distance_m, 15.0, 7.0);
        Self { distance_m, pitch: self.pitch + room(self.pitch, 0.3, 0.09), ..self }
    }

    /// The camera rises above any ground between it and the figure at `spot`.
    pub(crate) fn camera(&self, land: &Land, spot: Vec2, aspect: f32) -> Camera {
        const SAMPLES: u32 = 24;
        let focus = on_ground(land, spot) + Vec3::Y * FOCUS_HEIGHT_M;
        let level = Vec2::from(self.yaw.sin_cos()) * self.pitch.cos();
        let mut arm = Vec3::new(-level.x, self.pitch.sin(), -level.y) * self.distance_m;
        for part in (1..=SAMPLES).map(|step| step as f32 / SAMPLES as f32) {
            let floor = land.terrain.height(spot + arm.xz() * part).max(0.0) + CLEARANCE_M;
            arm.y = arm.y.max((floor - focus.y) / part);
        }
        Camera::new(focus + arm, focus, FIELD_OF_VIEW, aspect)
    }
}

impl Camera {
    pub(crate) fn new(eye: Vec3, focus: Vec3, field_of_view: f32, aspect: f32) -> Self {
        let view_projection =
            perspective(field_of_view, aspect, NEAR_M, FAR_M) * look_at_mat4(eye, focus, Vec3::Y);
        let [x, y, w] = [0, 1, 3].map(|row| view_projection.row(row));
        let sides = [w + x, w - x, w + y, w - y].map(|side| side / side.truncate().length());
        Self { eye, focus, view_projection, sides }
    }

    pub(crate) fn forward(&self) -> Vec3 {
        (self.focus - self.eye).normalize()
    }

    pub(crate) fn right(&self) -> Vec3 {
        self.forward().cross(Vec3::Y).normalize()
    }

    /// Whether any part of a sphere is in view.
    pub(crate) fn sees(&self, middle: Vec3, radius_m: f32) -> bool {
        self.sides.iter().all(|side| side.dot(middle.extend(1.0)) > -radius_m)
    }

    /// Where a point shows, from (0, 0) at the top left to (1, 1). `None` if it is behind us.
    pub(crate) fn project(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.view_projection * point.extend(1.0);
        (clip.w > NEAR_M).then(|| Vec2::new(clip.x, -clip.y) / clip.w * 0.5 + 0.5)
    }

    /// The ground, sea, wall or gate that shows at a point, which is given as [`Self::project`] gives it.
    pub(crate) fn pick(&self, land: &Land, shown: Vec2) -> Option<Vec2> {
        const STEP_M: f32 = 0.2;
        const STEPS: u16 = 600;
        const GATE_M: f32 = 2.0;
        let clip = (shown * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
        let way = (self.view_projection.inverse().project_point3(clip.extend(0.5)) - self.eye)
            .normalize();
        (1..STEPS).map(|step| self.eye + way * STEP_M * f32::from(step)).find_map(|point| {
            let height = point.y - land.terrain.height(point.xz()).max(0.0);
            // After an arrival, the camera looks through the gate that is behind the player.
            let is_ahead = |at: &Vec2| (*at - self.focus.xz()).dot(self.forward().xz()) > 0.0;
            let gate = land.gate_within(point.xz(), GATE_M).map(|gate| gate.at).filter(is_ahead);
            let floor = land.plan.dungeon.as_ref().map(|dungeon| &dungeon.floor);
            let is_in_a_wall = floor.is_some_and(|floor| floor.tile(point.xz()) == Tile::Rock);
            let has_landed = height <= 0.0 || is_in_a_wall;
            gate.filter(|_| height < STONE_HEIGHT_M).or(has_landed.then_some(point.xz()))
        })
    }
}

pub(crate) fn on_ground(land: &Land, spot: Vec2) -> Vec3 {
    Vec3::new(spot.x, land.terrain.height(spot), spot.y)
}

/// The ground's normal.
pub(crate) fn upright(land: &Land, spot: Vec2) -> Vec3 {
    let uphill = land.terrain.gradient(spot);
    Vec3::new(-uphill.x, 1.0, -uphill.y).normalize()
}

#[cfg(test)]
mod tests {
    use waystone_game::Content;

    use super::*;
    use crate::random::Random;

    #[test]
    fn a_click_finds_the_spot_that_is_drawn_under_it() {
        let land = Land::build(Content::built_in(), "Meadows", 1).unwrap();
        let camera = Orbit::behind(0.0).camera(&land, Vec2::ZERO, 1.8);
        let spot = Vec2::new(-2.0, 5.0);
        let picked = camera.pick(&land, camera.project(on_ground(&land, spot)).unwrap());
        assert!(picked.unwrap().distance(spot) < 0.3, "{picked:?}");
        assert_eq!(camera.pick(&land, Vec2::new(0.5, 0.0)), None);
    }

    #[test]
    fn however_it_is_turned_the_eye_is_above_the_ground_and_the_sea() {
        let land = Land::build(Content::built_in(), "Ashlands", 1).unwrap();
        let mut random = Random::new(1);
        for _ in 0..5000 {
            let mut orbit = Orbit::behind(random.angle());
            orbit.turn(random.in_cube().xz() * 400.0);
            orbit.zoom(random.between(-15.0, 15.0));
            let eye = orbit.camera(&land, random.in_cube().xz() * 200.0, 1.0).eye;
            assert!(eye.y > land.terrain.height(eye.xz()).max(0.0) + NEAR_M, "{eye}");
        }
    }
}
