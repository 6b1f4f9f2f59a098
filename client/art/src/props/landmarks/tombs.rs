//! Where the dead ought to be lying.

use std::f32::consts::FRAC_PI_2;

use crate::{
    mesh::{Mesh, join, roll},
    props::{
        BRASS, DARKNESS, GHOSTLIGHT, IRON, MOSS, SOIL, STONE, carpentry::*, remains::*,
        stonework::*,
    },
    shapes::*,
};

const SLATE: u32 = 0x8f96a0;

pub(super) fn all() -> Vec<(&'static str, Mesh)> {
    vec![
        ("graves", crypt().at(0.0, 0.0, -3.6)),
        ("graves_grounds", graveyard()),
        ("throne", throne().at(0.0, 0.0, -2.0)),
        ("throne_grounds", court()),
        ("barrow", barrow().at(0.0, 0.0, 0.7)),
        ("barrow_grounds", avenue()),
    ]
}

fn cross(tall: f32) -> Mesh {
    join([block(0.16, 1.3, 0.14).at(0.0, 0.35, 0.0), block(0.6, 0.16, 0.13).at(0.0, 0.68, 0.0)])
        .sized(tall)
}

fn crypt() -> Mesh {
    let column = lathe(6, &[(0.0, 0.26), (0.3, 0.18), (2.4, 0.16), (2.6, 0.26)]);
    let masonry = join([
        slab(3.5, FOOTING_M + 0.2, 3.4).at(0.0, -FOOTING_M, 0.0),
        slab(2.9, 2.6, 2.2).at(0.0, 0.0, -0.4),
        column.at(1.25, 0.0, 1.3).paired(),
        gable(3.2, 1.1, 3.2).turned(FRAC_PI_2).at(0.0, 2.6, 0.0),
        cross(1.2).at(0.0, 3.8, 1.4),
    ]);
    join([
        masonry.paint(STONE).mottled(0.2),
        roof(3.5, 1.25, 3.7, 0x5a6470).turned(FRAC_PI_2).at(0.0, 2.55, 0.0),
        slab(1.1, 2.0, 0.1).at(0.0, 0.2, 0.7).graded((0.2, 0x3aa898), (1.8, DARKNESS)).glowing(),
        skull().sized(1.3).at(0.0, 2.7, 1.55),
    ])
}

fn grave(seed: u32) -> Mesh {
    let rounded = [[-0.3, 0.45, 0.12, 0.0], [0.8, 0.48, 0.12, 0.0], [1.05, 0.24, 0.12, 0.0]];
    let marker = if seed.is_multiple_of(3) { cross(1.4) } else { loft(4, &rounded) };
    let leaning = marker.rolled(0.16 * roll(seed)).pitched(0.15 * roll(seed + 40));
    let mound = stone(0.5, SOIL, seed).scaled(0.9, 0.45, 1.6).at(0.0, 0.0, 0.9);
    join([leaning.paint(SLATE).varied(seed), mound])
}

fn graveyard() -> Mesh {
    let rank = |(seed, z): (u32, f32)| {
        row(2, 4.9, |side| row(2, 1.5, |it| grave(seed + side * 2 + it))).at(0.0, 0.0, z)
    };
    let railing = join([
        row(6, 0.42, |_| lathe(3, &[(-0.3, 0.035), (1.2, 0.035), (1.4, 0.0)])),
        block(2.6, 0.05, 0.05).at(0.0, 1.0, 0.0),
    ]);
    let panel = join([railing.paint(IRON), pier(0.4, 2, STONE, 1).at(1.4, -0.1, 0.0)]);
    let gatepost = join([pier(0.55, 3, STONE, 2), lantern(GHOSTLIGHT).at(0.0, 2.65, 0.0)]);
    let half = join([
        row(3, 2.8, |_| panel.clone()).turned(FRAC_PI_2).at(4.6, 0.0, 0.2),
        panel.clone().at(3.2, 0.0, 4.6),
        gatepost.at(1.6, -0.1, 4.6),
    ]);
    join([join([(0, -1.2), (4, 1.7)].map(rank)), half.paired()])
}

fn throne() -> Mesh {
    let fan = (-3..=3).map(|number: i8| {
        let out = f32::from(number);
        long_bone(3.9 - 0.35 * out.abs()).scaled(0.7, 1.0, 0.7).rolled(0.17 * out)
    });
    let tusk = [
        [1.5, 0.0, -0.4, 0.3],
        [2.5, 2.0, -0.5, 0.26],
        [2.3, 4.0, -0.4, 0.16],
        [1.4, 5.2, -0.2, 0.0],
    ];
    let arm = join([slab(0.35, 1.5, 1.2).paint(SLATE), skull().sized(1.4).at(0.0, 1.5, 0.4)]);
    let crown = radial(6, |_| lathe(3, &[(0.0, 0.2), (0.5, 0.0)]).at(0.0, 0.0, 0.36));
    let dais = lathe(8, &[(-FOOTING_M, 2.8), (0.2, 2.7), (0.2, 2.1), (0.45, 2.05)]);
    join([
        dais.paint(0x6a6c78).mottled(0.25),
        slab(1.5, 1.05, 1.2).paint(SLATE),
        join([slab(1.3, 0.14, 1.15).at(0.0, 1.05, 0.08), slab(1.2, 1.7, 0.15).at(0.0, 1.1, -0.4)])
            .paint(0x8a2438),
        arm.at(0.9, 0.0, 0.0).paired(),
        join(fan).at(0.0, 0.6, -0.65),
        tube(6, &tusk).paired().paint(0xf0e8d0),
        skull().sized(3.0).at(0.0, 3.6, -0.4),
        crown.at(0.0, 4.6, -0.4).paint(BRASS),
        gem(0.09, 0.16).at(0.22, 4.23, 0.14).paired().paint(0x6fe3ff).glowing(),
    ])
}

fn court() -> Mesh {
    let carpet = row(8, 0.6, |number| slab(0.6, 0.1, 1.4).paint(0x8a2438).varied(number));
    let stakes = join([1.6, 4.2].map(|z| skull_on_a_stake(1.9).at(1.9, 0.0, z)));
    let stumps = pier(0.8, 3, STONE, 4).at(4.2, -0.3, 0.0);
    join([
        carpet.turned(FRAC_PI_2).at(0.0, 0.0, 2.6),
        join([stakes, stumps]).paired(),
        scattered_bones(10, 5.0),
    ])
}

fn barrow() -> Mesh {
    let profile = [(-FOOTING_M, 5.6), (0.6, 4.6), (2.6, 3.7), (4.0, 2.2), (4.6, 0.0)];
    let mound = lathe(11, &profile).rough(0.2).scaled(1.1, 1.0, 0.75).at(0.0, 0.0, -2.8);
    let jamb = slab(0.9, FOOTING_M + 3.0, 1.8).rough(0.08).at(1.45, -FOOTING_M, 0.4);
    let lintel = slab(4.5, 0.9, 2.2).rough(0.1).at(0.0, 2.95, 0.4);
    let seal = join([hoop(8, 0.62, 0.04), hoop(3, 0.55, 0.035)]).pitched(FRAC_PI_2);
    let runes = row(5, 0.65, |number| block(0.07, 0.42, 0.1).rolled(0.7 * roll(number)));
    join([
        mound.graded((0.0, 0x3f5230), (4.0, MOSS)).mottled(0.2),
        join([jamb.paired(), lintel]).paint(SLATE).mottled(0.25),
        slab(2.2, FOOTING_M + 3.0, 0.3).at(0.0, -FOOTING_M, 0.75).paint(0x2c3238),
        join([seal.at(0.0, 1.6, 0.92), runes.at(0.0, 3.4, 1.55)]).paint(GHOSTLIGHT).glowing(),
        skull().sized(2.2).at(0.0, 3.85, 1.0),
    ])
}

fn avenue() -> Mesh {
    let menhir = |(z, tall): (f32, f32)| {
        lathe(5, &[(-0.5, 0.5), (tall * 0.7, 0.42), (tall, 0.2)]).rough(0.08).at(2.9, 0.0, z)
    };
    let steps = row(4, 1.1, |number| stone(0.6, SLATE, number).scaled(0.9, 0.2, 1.4));
    join([
        join([(3.6, 2.4), (6.2, 1.8)].map(menhir)).paired().graded((0.0, MOSS), (1.2, SLATE)),
        steps.turned(FRAC_PI_2).at(0.0, 0.0, 4.2),
    ])
}
