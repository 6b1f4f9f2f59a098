//! Weapons and hazards, made of blocks.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec3};
use waystone_game::content::{Creature, ItemLook};

use super::mesh::{Blocks, Paint};

const STEEL: Paint = Paint::hex(0xc9ced6);
const WOOD: Paint = Paint::hex(0x7a5534);
const CORD: Paint = Paint::hex(0xd9cfb4);
const BASALT: Paint = Paint::hex(0x2e2a2b);

/// From and to along a weapon of length 1, how far off its axis, how wide, and its paint.
type Part = (f32, f32, f32, f32, Paint);

/// `fist` has its y along the weapon. A model that we lack leaves the hand empty.
pub(super) fn weapon(blocks: &mut Blocks, fist: Affine3A, look: &ItemLook) {
    let parts: &[Part] = match look.model.as_str() {
        "sword" => &[
            (0.0, 0.25, 0.0, 0.04, WOOD),
            (0.25, 0.29, 0.0, 0.24, WOOD),
            (0.29, 1.0, 0.0, 0.08, STEEL),
        ],
        "spear" => &[(0.0, 0.86, 0.0, 0.02, WOOD), (0.86, 1.0, 0.0, 0.045, STEEL)],
        "club" => &[(0.0, 0.55, 0.0, 0.08, CORD), (0.55, 1.0, 0.0, 0.2, CORD)],
        "staff" => {
            &[(0.0, 0.9, 0.0, 0.03, WOOD), (0.9, 1.0, 0.0, 0.09, Paint::hex(0xff8a24).glowing(1.0))]
        }
        "bow" => &[
            (0.25, 0.75, 0.0, 0.04, WOOD),
            (0.0, 0.28, -0.05, 0.04, WOOD),
            (0.72, 1.0, -0.05, 0.04, WOOD),
            (0.0, 1.0, -0.1, 0.008, CORD),
        ],
        "sling" => &[(0.0, 0.8, 0.0, 0.03, CORD), (0.8, 1.0, 0.0, 0.18, WOOD)],
        "dart" => &[(0.0, 0.7, 0.0, 0.06, WOOD), (0.7, 1.0, 0.0, 0.04, Paint::hex(0x8fe04a))],
        "boomerang" => &[(0.0, 1.0, 0.0, 0.14, WOOD), (0.86, 1.0, 0.3, 0.7, WOOD)],
        _ => &[],
    };
    let along = fist * Affine3A::from_scale(Vec3::splat(look.length));
    for &(from, to, off, width, paint) in parts {
        blocks.add(
            along,
            [0.0, (from + to) / 2.0 - look.grip, off],
            [width.min(0.035 + width / 4.0), to - from, width],
            paint,
        );
    }
}

/// One that shoots is a cannon. Any other is a vent, whose plume rises as a warning.
pub(super) fn hazard(blocks: &mut Blocks, root: Affine3A, hazard: &Creature, swing: f32) {
    let paint = Paint::from(hazard.colour);
    if hazard.weapon.projectile.is_some() {
        let barrel =
            root * Affine3A::from_translation(Vec3::Y * 0.9) * Affine3A::from_rotation_x(-0.35);
        blocks.add(root, [0.0, 0.3, 0.0], [0.9, 0.7, 1.2], WOOD);
        return blocks.add(barrel, [0.0, 0.0, 0.3], [0.45, 0.45, 1.7], paint);
    }
    for stone in 0..7 {
        let rim = root
            * Affine3A::from_rotation_y(TAU * stone as f32 / 7.0)
            * Affine3A::from_rotation_x(-0.3);
        blocks.add(rim, [0.0, -0.1, 0.75], [0.7, 0.6, 0.35], BASALT);
    }
    let hit = hazard.weapon.hit_at_ms as f32 / hazard.weapon.swing_ms as f32;
    let plume = 0.35 + if swing < hit { 1.2 * swing / hit } else { 0.0 };
    blocks.add(root, [0.0, plume / 2.0 - 0.1, 0.0], [0.8, plume, 0.8], paint.glowing(1.0));
}
