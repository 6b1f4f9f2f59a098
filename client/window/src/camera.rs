//! A camera that orbits a point on the ground.

use glam::{
    Mat4, Vec2, Vec3, Vec3Swizzles,
    camera::rh::{proj::directx::perspective, view::look_at_mat4},
};
use waystone_game::Land;

const FIELD_OF_VIEW: f32 = 0.9;
const FOCUS_HEIGHT_M: f32 = 1.5;
const CLEARANCE_M: f32 = 0.6;

#[derive(Clone, Copy)]
pub(crate) struct Orbit {
    /// The way that it faces, in radians, as a body's yaw is.
    pub(crate) yaw: f32,
    pub(crate) pitch: f32,
    pub(crate) distance: f32,
}

/// One frame's view.
#[derive(Clone, Copy)]
pub(crate) struct Camera {
    pub(crate) eye: Vec3,
    pub(crate) forward: Vec3,
    pub(crate) view_projection: Mat4,
}

impl Orbit {
    pub(crate) fn behind(yaw: f32) -> Self {
        Self { yaw, pitch: 0.28, distance: 7.0 }
    }

    pub(crate) fn turn(&mut self, pixels: Vec2) {
        self.yaw -= pixels.x * 0.006;
        self.pitch = (self.pitch + pixels.y * 0.005).clamp(-0.2, 1.3);
    }

    pub(crate) fn zoom(&mut self, notches: f32) {
        self.distance = (self.distance * 0.88f32.powf(notches)).clamp(2.5, 24.0);
    }

    pub(crate) fn camera(&self, land: &Land, at: Vec2, aspect: f32) -> Camera {
        let focus = on_ground(land, at) + Vec3::Y * FOCUS_HEIGHT_M;
        let level = Vec2::from(self.yaw.sin_cos()) * self.pitch.cos();
        let mut eye = focus - Vec3::new(level.x, -self.pitch.sin(), level.y) * self.distance;
        eye.y = eye.y.max(land.terrain.height(eye.xz()).max(0.0) + CLEARANCE_M);

        let projection = perspective(FIELD_OF_VIEW, aspect, 0.2, land.plan.look.fog_far.max(1.0));
        let view_projection = projection * look_at_mat4(eye, focus, Vec3::Y);
        Camera { eye, forward: (focus - eye).normalize_or_zero(), view_projection }
    }
}

impl Camera {
    /// Where a point shows, from (0, 0) at the top left to (1, 1). `None` if it is behind us.
    pub(crate) fn project(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.view_projection * point.extend(1.0);
        (clip.w > 0.2).then(|| Vec2::new(clip.x, -clip.y) / clip.w * 0.5 + 0.5)
    }
}

pub(crate) fn on_ground(land: &Land, at: Vec2) -> Vec3 {
    Vec3::new(at.x, land.terrain.height(at), at.y)
}
