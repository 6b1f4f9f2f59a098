//! The people who stand about, and the figure that stands in for a missing one.

use super::{Bone::*, parts::*};
use crate::{
    mesh::{Dye, Mesh, join, roll},
    shapes::*,
};

pub(super) fn hair(colour: u32) -> Mesh {
    let cap = [
        [1.5, 0.12, 0.08, -0.08],
        [1.66, 0.185, 0.165, -0.03],
        [1.75, 0.17, 0.18, 0.0],
        [1.82, 0.07, 0.08, 0.0],
    ];
    let locks = radial(9, |number| {
        let lock = lathe(4, &[(0.0, 0.065), (0.145 + 0.02 * roll(number), 0.0)]);
        lock.pitched(2.25 + 0.12 * roll(number + 20)).at(0.0, 1.765, 0.095)
    });
    join([loft(8, &cap), locks]).paint(colour).mottled(0.15).on(Head)
}

pub(super) fn guide() -> Mesh {
    let hat = lathe(9, &[(1.7, 0.33), (1.735, 0.19), (1.9, 0.13), (1.93, 0.0)]).rough(0.012);
    let feather = gem(0.04, 0.34).scaled(0.3, 1.0, 1.0).pitched(-0.6).at(0.17, 1.88, -0.07);
    let pack = join([
        block(0.32, 0.38, 0.18).at(0.0, 1.16, -0.23).rough(0.015).paint(LEATHER),
        tube(6, &[[-0.24, 1.41, -0.24, 0.08], [0.24, 1.41, -0.24, 0.08]]).paint(0xb8573c),
    ]);
    join([
        face(0xd9a074, 0x3a2618),
        hair(0x3a2618),
        join([hat.paint(0x3f6b3a), feather.paint(0xf2c84b)]).on(Head),
        join([torso(), skirt(0.6, 0.07)]).mottled(0.1).dyed(Dye::Tint),
        mantle().paint(0xd9b45a),
        pack.on(Spine),
        sleeves().paint(LINEN),
        fists(1.0).paint(0xd9a074),
        belt(),
        trousers().paint(0x6b5a44),
        boots(),
    ])
}

pub(super) fn storyteller() -> Mesh {
    let crown = [
        [0.0, 1.72, 0.0, 0.19],
        [0.0, 1.92, -0.02, 0.11],
        [0.0, 2.05, -0.08, 0.055],
        [0.0, 2.07, -0.22, 0.0],
    ];
    let hat = join([lathe(9, &[(1.69, 0.32), (1.74, 0.17)]).rough(0.015), tube(7, &crown)]);
    let wide_sleeves = arms(&[(0.84, 0.1), (1.0, 0.08), (1.14, 0.07), (1.32, 0.08), (1.39, 0.04)]);
    join([
        face(SKIN, WHITE_HAIR),
        join([beard(1.16).paint(WHITE_HAIR), hair(WHITE_HAIR).scaled(0.95, 0.98, 0.95)]),
        join([hat.on(Head), torso(), skirt(0.1, 0.13), wide_sleeves]).mottled(0.14).dyed(Dye::Tint),
        join([mantle(), lathe(7, &[(1.74, 0.19), (1.79, 0.172)]).on(Head)]).paint(0xd9a83f),
        fists(1.0).paint(SKIN),
        belt(),
        feet(1.0).paint(DARK_LEATHER),
    ])
}

/// An old soldier, with a banner on his back so that a newcomer can find him.
pub(super) fn trainer() -> Mesh {
    const GREY: u32 = 0xc9c6c0;
    let topknot =
        tube(5, &[[0.0, 1.75, -0.03, 0.06], [0.0, 1.87, -0.08, 0.045], [0.0, 1.76, -0.24, 0.0]]);
    let sword = join([
        block(0.07, 0.75, 0.02).paint(STEEL),
        block(0.22, 0.035, 0.04).at(0.0, 0.38, 0.0).paint(BRASS),
        block(0.035, 0.2, 0.035).at(0.0, 0.49, 0.0).paint(LEATHER),
    ]);
    let flag =
        [[0.02, 2.5, 0.0], [0.52, 2.5, 0.0], [0.38, 2.3, 0.0], [0.52, 2.1, 0.0], [0.02, 2.1, 0.0]];
    let banner = join([
        lathe(5, &[(0.9, 0.018), (2.55, 0.018)]).paint(LEATHER),
        sheet(&flag).dyed(Dye::Tint),
        gem(0.08, 0.24).scaled(1.0, 1.0, 0.3).at(0.2, 2.3, 0.0).paint(BRASS),
    ]);
    join([
        face(TANNED, GREY),
        join([join([moustache(), topknot]).paint(GREY), eye_patch()]).on(Head),
        join([torso().scaled(1.12, 1.0, 1.15), pauldrons(0.15)]).paint(STEEL).mottled(0.15),
        join([skirt(0.55, 0.08), mantle().scaled(0.9, 1.0, 1.05)]).mottled(0.12).dyed(Dye::Tint),
        join([sword.rolled(0.6).paired().at(0.0, 1.2, -0.22), banner.at(0.0, 0.0, -0.26)])
            .on(Spine),
        join([sleeves(), fists(1.15)]).paint(TANNED),
        arms(&[(0.84, 0.06), (1.0, 0.076)]).paint(DARK_LEATHER),
        belt().scaled(1.12, 1.0, 1.15),
        trousers().paint(0x3f3a40),
        boots(),
    ])
}

pub(super) fn stand_in() -> Mesh {
    let body = join([head(), torso(), sleeves(), fists(1.0), trousers(), feet(1.0)]);
    join([body.dyed(Dye::Tint), eyes(0.03, 0.05).paint(SHADOW)])
}
