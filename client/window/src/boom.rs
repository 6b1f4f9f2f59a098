//! The camera indoors. It comes in along its arm to stay clear of walls and shut doors, and rises
//! as it does, so that it looks down on a player who has their back to one.

use glam::{Vec2, Vec3};
use waystone_game::{
    Land,
    content::{Floor, Tile},
};

use crate::{
    camera::{Camera, FIELD_OF_VIEW, FOCUS_HEIGHT_M, Orbit, on_ground},
    easing::ease,
    scenery::ceiling,
};

/// The corners of the near plane are this far from the eye. A body keeps further from a wall.
const CLEARANCE_M: f32 = 0.35;
/// Straight overhead, the camera would face no way.
const SHORTEST_M: f32 = 0.12;
/// With less room than this, it rises.
const CRAMPED_M: f32 = 4.2;
const EXTENDS_HALF_LIFE_S: f32 = 0.22;

/// How far behind the player the camera was, on the level. It comes in at once and goes out slowly.
#[derive(Default)]
pub(crate) struct Boom(Option<f32>);

impl Boom {
    pub(crate) fn camera(
        &mut self,
        orbit: Orbit,
        land: &Land,
        spot: Vec2,
        aspect: f32,
        elapsed_s: f32,
    ) -> Camera {
        let Some((dungeon, ceiling)) = land.plan.dungeon.as_ref().zip(ceiling(land)) else {
            self.0 = None;
            return orbit.camera(land, spot, aspect);
        };
        let focus = on_ground(land, spot) + Vec3::Y * FOCUS_HEIGHT_M;
        let (back, headroom_m) = (-Vec2::from(orbit.yaw.sin_cos()), ceiling - 1.0 - focus.y);
        let (up, level) = orbit.pitch.sin_cos();
        let length_m = orbit.distance_m.min(headroom_m / up.max(1e-3));
        let wanted_m = length_m * level;

        let room_m = room(|metres| is_clear(land, &dungeon.floor, spot + back * metres), wanted_m);
        let left = 0.5f32.powf(elapsed_s / EXTENDS_HALF_LIFE_S);
        let reach_m = self.0.map_or(room_m, |was| room_m - (room_m - was).max(0.0) * left);
        self.0 = Some(reach_m);

        let cramped = ease(wanted_m.min(CRAMPED_M), 0.0, reach_m);
        let rise_m = (length_m * up).max(0.6 - FOCUS_HEIGHT_M);
        let rise_m = rise_m + (length_m.min(3.4) - rise_m).max(0.0) * cramped.sqrt();
        let behind = back * reach_m.max(SHORTEST_M);
        Camera::new(focus + Vec3::new(behind.x, rise_m, behind.y), focus, FIELD_OF_VIEW, aspect)
    }
}

/// It passes pillars, which turn see-through.
fn is_clear(land: &Land, floor: &Floor, spot: Vec2) -> bool {
    let corners = [Vec2::ONE, Vec2::ONE.perp(), -Vec2::ONE, -Vec2::ONE.perp()];
    corners.into_iter().all(|corner| match floor.tile(spot + corner * CLEARANCE_M) {
        Tile::Floor | Tile::Pillar => true,
        Tile::Door(door) => land.is_open(door.into()),
        Tile::Rock => false,
    })
}

/// How much of `wanted_m` is clear without a break.
fn room(is_clear: impl Fn(f32) -> bool, wanted_m: f32) -> f32 {
    const STEP_M: f32 = 0.2;
    let mut steps =
        (1..=(wanted_m / STEP_M).ceil() as u32).map(|it| (it as f32 * STEP_M).min(wanted_m));
    let Some(blocked) = steps.find(|metres| !is_clear(*metres)) else { return wanted_m };
    let halve = |(near, far): (f32, f32), _| match near.midpoint(far) {
        middle if is_clear(middle) => (middle, far),
        middle => (near, middle),
    };
    (0..8).fold(((blocked - STEP_M).max(0.0), blocked), halve).0
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::Vec3Swizzles;
    use waystone_game::Content;

    use super::*;
    use crate::random::Random;

    #[test]
    fn anywhere_in_the_barrow_no_wall_is_between_the_camera_and_the_player() {
        let shut = Arc::new(Land::build(Content::built_in(), "Barrow", 1).unwrap());
        let mut random = Random::new(1);
        for land in [shut.after(|_| true), shut] {
            let floor = &land.plan.dungeon.as_ref().unwrap().floor;
            for (middle, _) in floor.tiles().flat_map(|tile| [tile; 12]) {
                let spot = middle + random.in_cube().xz();
                let (pitch, distance_m) = (random.between(-0.35, 1.35), random.between(2.5, 26.0));
                let orbit = Orbit { yaw: random.angle(), pitch, distance_m };
                if !land.is_walkable(spot) {
                    continue;
                }
                let camera = Boom::default().camera(orbit, &land, spot, 16.0 / 9.0, 0.0);
                let (eye, case) = (camera.eye, format!("at {spot}, from {}", camera.eye));
                for point in (0..=50).map(|step| spot.lerp(eye.xz(), step as f32 / 50.0)) {
                    let is_shut = |door: u8| !land.is_open(door.into());
                    let tile = floor.tile(point);
                    let is_solid =
                        tile == Tile::Rock || matches!(tile, Tile::Door(it) if is_shut(it));
                    assert!(!is_solid, "{case}");
                }
                let foot = on_ground(&land, spot);
                assert!((foot.y + 0.5..ceiling(&land).unwrap()).contains(&eye.y), "{case}");
                assert!(eye.distance(camera.focus) > 1.2, "{case}");
                assert!(camera.sees(foot + Vec3::Y * 1.3, 0.0), "{case}");
            }
        }
    }
}
