//! Pieces of body and clothing that several figures share. Each is white until it is painted.

use super::rig::{ARM_X, Bone::*, LEG_X};
use crate::{
    mesh::{Mesh, join},
    shapes::*,
};

pub(super) const SKIN: u32 = 0xf0bd94;
pub(super) const TANNED: u32 = 0xc98d64;
pub(super) const WHITE_HAIR: u32 = 0xeeeae2;
pub(super) const LINEN: u32 = 0xe9dfc6;
pub(super) const LEATHER: u32 = 0x7a4e2d;
pub(super) const DARK_LEATHER: u32 = 0x4a3022;
pub(super) const STEEL: u32 = 0xb9c2cc;
pub(super) const BRASS: u32 = 0xe0b04a;
pub(super) const SHADOW: u32 = 0x1c1618;

#[rustfmt::skip]
pub(super) fn head() -> Mesh {
    let ovals = [
        [1.43, 0.08, 0.08, 0.04], [1.49, 0.145, 0.14, 0.02], [1.6, 0.165, 0.16, 0.01],
        [1.7, 0.155, 0.155, 0.0], [1.77, 0.09, 0.09, 0.0],
    ];
    join([loft(8, &ovals), lathe(6, &[(1.36, 0.07), (1.48, 0.065)])]).on(Head)
}

pub(super) fn eyes(wide: f32, tall: f32) -> Mesh {
    block(wide, tall, 0.03).turned(0.2).at(0.062, 1.595, 0.146).on(Head).paired()
}

pub(super) fn nose_and_ears() -> Mesh {
    let nose = loft(4, &[[1.53, 0.03, 0.035, 0.165], [1.6, 0.012, 0.01, 0.155]]);
    join([nose, gem(0.035, 0.09).at(0.158, 1.58, 0.0).paired()]).on(Head)
}

pub(super) fn eyebrows() -> Mesh {
    block(0.062, 0.016, 0.03).rolled(0.1).turned(0.2).at(0.065, 1.645, 0.146).paired().on(Head)
}

pub(super) fn face(skin: u32, brows: u32) -> Mesh {
    let flesh = join([head(), nose_and_ears()]).paint(skin);
    join([flesh, eyes(0.03, 0.05).paint(SHADOW), eyebrows().paint(brows)])
}

/// From the cheeks down to `tip`.
pub(super) fn beard(tip: f32) -> Mesh {
    loft(6, &[[tip, 0.0, 0.0, 0.21], [1.38, 0.11, 0.06, 0.16], [1.53, 0.15, 0.11, 0.07]]).on(Head)
}

pub(super) fn moustache() -> Mesh {
    let half = [[0.0, 1.525, 0.18, 0.03], [0.09, 1.5, 0.16, 0.03], [0.13, 1.4, 0.15, 0.0]];
    tube(4, &half).paired().on(Head)
}

pub(super) fn eye_patch() -> Mesh {
    let strap = lathe(8, &[(1.635, 0.172), (1.655, 0.17)]).at(0.0, 0.0, 0.008);
    join([block(0.07, 0.07, 0.03).at(0.062, 1.6, 0.155), strap]).paint(SHADOW).on(Head)
}

/// A brim of this radius, under a crown of heights and radii.
pub(super) fn hat(brim: f32, crown: &[(f32, f32)]) -> Mesh {
    lathe(9, &[&[(1.69, brim), (1.73, 0.185)], crown].concat()).rough(0.008).on(Head)
}

/// Open at the front.
#[rustfmt::skip]
pub(super) fn hood() -> Mesh {
    let ovals = [
        [1.4, 0.15, 0.15, 0.0], [1.5, 0.2, 0.2, 0.0], [1.69, 0.2, 0.215, 0.01],
        [1.8, 0.12, 0.16, -0.01], [1.85, 0.0, 0.0, -0.17],
    ];
    let is_cloth = |at: glam::Vec3| at.z < 0.12 || at.y > 1.69 || at.y < 1.49;
    loft(10, &ovals).keeping(is_cloth).two_sided().on(Head)
}

#[rustfmt::skip]
pub(super) fn torso() -> Mesh {
    let ovals = [
        [0.88, 0.185, 0.135, 0.0], [1.02, 0.17, 0.125, 0.0], [1.22, 0.225, 0.16, 0.01],
        [1.35, 0.235, 0.135, 0.0], [1.41, 0.1, 0.08, 0.0],
    ];
    loft(8, &ovals).across(Spine, Hips)
}

/// A short cloak over the shoulders.
pub(super) fn mantle() -> Mesh {
    loft(8, &[[1.27, 0.27, 0.195, 0.0], [1.38, 0.24, 0.17, 0.0], [1.46, 0.12, 0.12, 0.0]]).on(Spine)
}

pub(super) fn belt() -> Mesh {
    let strap = loft(8, &[[0.94, 0.198, 0.15, 0.0], [1.01, 0.19, 0.143, 0.0]]).paint(DARK_LEATHER);
    join([strap, block(0.075, 0.075, 0.02).at(0.0, 0.975, 0.14).paint(BRASS)]).on(Hips)
}

/// From the waist down to `hem`. Each side follows its own thigh.
pub(super) fn skirt(hem: f32, flare: f32) -> Mesh {
    let knee = [(hem + 0.96) / 2.0, 0.2 + flare * 0.65, 0.155 + flare * 0.65, 0.0];
    loft(10, &[[hem, 0.2 + flare, 0.155 + flare, 0.0], knee, [0.96, 0.185, 0.135, 0.0]]).bound(
        |at| {
            let thigh = if at.x > 0.0 { LeftUpLeg } else { RightUpLeg };
            (Hips, thigh, ((0.95 - at.y) * 3.0).clamp(0.0, 0.75))
        },
    )
}

pub(super) fn cape(hem: f32) -> Mesh {
    let ovals = [[hem, 0.3, 0.13, -0.15], [1.1, 0.25, 0.1, -0.125], [1.39, 0.19, 0.08, -0.09]];
    let is_behind = |at: glam::Vec3| at.z < -0.15 + (at.y - hem) * 0.06 && at.y > hem + 0.01;
    let cloth = loft(12, &ovals).keeping(is_behind).rough(0.014).two_sided();
    cloth.bound(|at| (Spine, Cape, ((1.37 - at.y) * 4.0).clamp(0.0, 1.0)))
}

/// Heights and radii down both arms.
pub(super) fn arms(profile: &[(f32, f32)]) -> Mesh {
    lathe(6, profile).at(ARM_X, 0.0, 0.0).across(LeftArm, LeftForeArm).paired()
}

pub(super) fn sleeves() -> Mesh {
    arms(&[(0.84, 0.045), (1.0, 0.058), (1.07, 0.055), (1.14, 0.064), (1.32, 0.078), (1.39, 0.04)])
}

pub(super) fn fists(size: f32) -> Mesh {
    let fist =
        loft(6, &[[-0.07, 0.035, 0.05, 0.0], [-0.02, 0.058, 0.07, 0.0], [0.07, 0.04, 0.048, 0.0]]);
    fist.sized(size).at(ARM_X, 0.77, 0.0).on(LeftHand).paired()
}

/// Heights and radii down both legs.
pub(super) fn legs(profile: &[(f32, f32)]) -> Mesh {
    lathe(6, profile).at(LEG_X, 0.0, 0.0).across(LeftUpLeg, LeftLeg).paired()
}

pub(super) fn trousers() -> Mesh {
    legs(&[(0.1, 0.055), (0.41, 0.072), (0.48, 0.074), (0.55, 0.082), (0.88, 0.105)])
}

pub(super) fn feet(size: f32) -> Mesh {
    let ovals = [[0.0, 0.078, 0.15, 0.05], [0.06, 0.078, 0.14, 0.05], [0.13, 0.062, 0.07, 0.0]];
    loft(6, &ovals).scaled(size, 1.0, size).at(LEG_X, 0.0, 0.0).on(LeftFoot).paired()
}

pub(super) fn boots() -> Mesh {
    let cuff = legs(&[(0.33, 0.088), (0.41, 0.1)]).paint(LEATHER);
    join([join([legs(&[(0.08, 0.066), (0.34, 0.082)]), feet(1.0)]).paint(DARK_LEATHER), cuff])
}

pub(super) fn pauldrons(radius: f32) -> Mesh {
    let dome = lathe(6, &[(-0.5, 1.05), (0.1, 0.9), (0.55, 0.4)]).sized(radius);
    dome.rolled(-0.45).at(ARM_X + 0.015, 1.36, 0.0).on(LeftArm).paired()
}

pub(super) fn horns(length: f32) -> Mesh {
    let path =
        [[0.0, 0.0, 0.0, 0.2], [0.5, 0.25, 0.0, 0.16], [0.65, 0.7, 0.1, 0.1], [0.5, 1.1, 0.2, 0.0]];
    tube(5, &path).sized(length).at(0.11, 1.7, 0.0).on(Head).paired()
}
