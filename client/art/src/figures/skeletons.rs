//! The restless dead of the Meadows.

use super::{Bone::*, parts::*};
use crate::{
    mesh::{Dye, Mesh, join, roll},
    shapes::*,
};

const RUST: u32 = 0x8a6f5c;

pub(super) fn skull() -> Mesh {
    let dome = [
        [1.52, 0.11, 0.11, 0.04],
        [1.57, 0.16, 0.16, 0.01],
        [1.71, 0.165, 0.165, 0.0],
        [1.79, 0.09, 0.1, 0.0],
    ];
    let jaw = loft(6, &[[1.42, 0.07, 0.07, 0.07], [1.475, 0.11, 0.1, 0.05]]);
    let teeth =
        join([0.02, 0.06].map(|x| block(0.028, 0.04, 0.02).at(x, 1.505, 0.145 - x * 0.3).paired()));
    let socket = pebble(0.05).scaled(1.0, 1.05, 0.4).turned(0.3).at(0.066, 1.625, 0.146).paired();
    let hollows = join([
        socket,
        gem(0.022, 0.05).at(0.0, 1.565, 0.155),
        block(0.13, 0.06, 0.12).at(0.0, 1.49, 0.06),
    ]);
    join([
        join([loft(8, &dome), jaw, teeth]).dyed(Dye::Tint),
        hollows.paint(SHADOW),
        gem(0.018, 0.036).at(0.068, 1.622, 0.165).paired().paint(0x6fe3ff).glowing(),
    ])
    .on(Head)
}

pub(super) fn bones() -> Mesh {
    let rib = |(y, wide): (f32, f32)| {
        let path = [
            [0.0, y, -0.09, 0.02],
            [wide, y, -0.05, 0.023],
            [wide, y - 0.02, 0.07, 0.023],
            [0.02, y - 0.04, 0.13, 0.018],
        ];
        tube(4, &path).paired()
    };
    let chest = join([
        join([(1.3, 0.17), (1.22, 0.17), (1.14, 0.14)].map(rib)),
        block(0.045, 0.22, 0.03).at(0.0, 1.21, 0.13),
        tube(4, &[[0.0, 1.36, 0.0, 0.028], [0.27, 1.35, 0.0, 0.034]]).paired(),
    ]);
    let spine = tube(
        5,
        &[
            [0.0, 0.9, -0.02, 0.04],
            [0.0, 1.05, -0.04, 0.034],
            [0.0, 1.25, -0.08, 0.04],
            [0.0, 1.54, 0.0, 0.032],
        ],
    );
    let long_bone = |low: f32, high: f32, knob: f32| {
        [
            (low, knob),
            (low + 0.06, knob * 0.55),
            (high - 0.07, knob * 0.6),
            (high - 0.02, knob),
            (high + 0.02, knob * 0.5),
        ]
    };
    join([
        chest.on(Spine),
        spine.across(Spine, Hips),
        loft(6, &[[0.82, 0.09, 0.06, 0.0], [0.95, 0.17, 0.1, 0.0]]).on(Hips),
        join([arms(&long_bone(1.08, 1.36, 0.052)), arms(&long_bone(0.83, 1.06, 0.045))]),
        join([legs(&long_bone(0.49, 0.87, 0.062)), legs(&long_bone(0.1, 0.47, 0.056))]),
        fists(0.85),
        feet(0.75),
    ])
    .dyed(Dye::Tint)
}

fn rags(colour: u32) -> Mesh {
    join([skirt(0.68, 0.02).rough(0.03).paint(colour).mottled(0.25), belt()])
}

pub(super) fn bare() -> Mesh {
    join([skull(), bones(), rags(0x5d5468)])
}

pub(super) fn spearman() -> Mesh {
    let helmet = lathe(8, &[(1.67, 0.235), (1.7, 0.185), (1.79, 0.15), (1.86, 0.04), (1.95, 0.0)]);
    let boss = lathe(6, &[(0.02, 0.08), (0.08, 0.0)]).paint(STEEL);
    let shield = join([lathe(8, &[(0.0, 0.25), (0.04, 0.23)]).paint(0x7d3530).mottled(0.2), boss]);
    join([
        join([skull(), bones(), rags(0x7d3530)]),
        join([helmet.on(Head), pauldrons(0.115)]).paint(RUST).mottled(0.25),
        shield.rolled(-1.57).at(0.32, 0.95, 0.0).on(LeftForeArm),
    ])
}

pub(super) fn archer() -> Mesh {
    let fletching = radial(3, |_| gem(0.025, 0.14).at(0.0, 0.33, 0.035)).paint(0xe9dfc6);
    let quiver = join([lathe(6, &[(-0.25, 0.05), (0.25, 0.07)]).paint(LEATHER), fletching]);
    join([
        join([skull(), bones(), rags(0x3d5238)]),
        join([hood(), mantle()]).paint(0x47623f).mottled(0.2),
        quiver.rolled(0.4).at(0.0, 1.2, -0.22).on(Spine),
    ])
}

pub(super) fn king() -> Mesh {
    const PURPLE: u32 = 0x6a2a78;
    let points = radial(7, |_| lathe(3, &[(1.76, 0.06), (2.0, 0.0)]).at(0.0, 0.0, 0.15));
    let crown = join([lathe(8, &[(1.7, 0.18), (1.8, 0.19)]), points]);
    let ermine = hoop(8, 0.2, 0.085).rough(0.015).at(0.0, 1.39, -0.02).on(Spine);
    join([
        join([skull(), bones(), belt()]),
        join([crown.on(Head), pauldrons(0.15), arms(&[(0.85, 0.055), (1.0, 0.066)])]).paint(BRASS),
        gem(0.04, 0.09).at(0.0, 1.755, 0.18).on(Head).paint(0xff3048).glowing(),
        join([cape(0.12).scaled(1.3, 1.0, 1.1), skirt(0.42, 0.07).rough(0.025)])
            .paint(PURPLE)
            .mottled(0.25),
        ermine.paint(WHITE_HAIR),
    ])
}

/// A shroud with no legs under it.
pub(super) fn wight() -> Mesh {
    let tatters = radial(9, |number| {
        let hem = 0.25 + 0.14 * roll(number);
        lathe(3, &[(hem, 0.0), (0.7, 0.11), (0.98, 0.06)]).at(0.0, 0.0, 0.14)
    });
    let cuffs = arms(&[(0.8, 0.12), (1.0, 0.07)]).rough(0.025);
    let shroud = join([hood(), mantle(), torso(), sleeves(), cuffs, cape(0.4), tatters.on(Hips)]);
    let finger = |z: f32| tube(3, &[[0.27, 0.82, z * 0.5, 0.022], [0.25, 0.52, z, 0.0]]);
    let fingers = join([-0.07, 0.0, 0.07].map(finger)).on(LeftHand).paired();
    let chill = join([eyes(0.055, 0.045), fingers, gem(0.05, 0.15).at(0.0, 1.2, 0.17).on(Spine)]);
    join([
        shroud.graded((0.2, 0x607888), (1.4, 0xffffff)).mottled(0.2).dyed(Dye::Tint),
        head().paint(SHADOW),
        chill.paint(0x6fffe0).glowing(),
    ])
}
