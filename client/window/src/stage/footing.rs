//! How a figure meets the ground.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec2, Vec3};
use waystone_game::Land;
use waystone_proto::snapshot::Motion;

use super::figure::Figure;
use crate::{
    assets::Model,
    camera::{on_ground, upright},
};

/// A person stands upright, a beast leans with the slope, and the dead lie along it. One with no
/// clip to fall by is simply laid down.
pub(super) fn placement(
    land: &Land,
    figure: &Figure,
    model: &Model,
    motion: Motion,
    scale: Vec3,
) -> Affine3A {
    let (spot, mut turn) = (figure.position, Quat::from_rotation_y(figure.yaw));
    if motion == Motion::Dead {
        let laid = Quat::from_rotation_x(if figure.can_fall() { 0.0 } else { -FRAC_PI_2 });
        turn = Quat::from_rotation_arc(Vec3::Y, upright(land, spot)) * turn * laid;
    } else if model.is_a_beast() {
        turn = Quat::from_rotation_arc(Vec3::Y, straddling(land, spot)) * turn;
    }
    Affine3A::from_scale_rotation_translation(scale, turn, on_ground(land, spot))
}

/// The normal of the ground under four spread feet. Unlike a facet's own, it never jumps.
fn straddling(land: &Land, spot: Vec2) -> Vec3 {
    let fall = |way: Vec2| land.terrain.height(spot - way) - land.terrain.height(spot + way);
    Vec3::new(fall(Vec2::X), 2.0, fall(Vec2::Y)).normalize()
}
