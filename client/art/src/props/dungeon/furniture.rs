//! What a dungeon's plan can place. Each is made for a tile of 2 m, with any wall 1 m behind it.

use std::f32::consts::FRAC_PI_2;

use super::{OLD_GOLD, VERDIGRIS};
use crate::{
    mesh::{Dye, Mesh, join, roll},
    props::{BONE, CANDLELIGHT, DARK_WOOD, GHOSTLIGHT, IRON, remains::*, stonework::coals},
    shapes::*,
};

pub(super) fn all() -> Vec<(&'static str, Mesh)> {
    vec![
        ("wall_torch", torch()),
        ("wall_torch_fire", coals(0.13).at(0.0, 2.72, -0.62)),
        ("grave_fire", fire_bowl()),
        ("grave_fire_fire", coals(0.36).paint(GHOSTLIGHT).at(0.0, 1.12, 0.0)),
        ("candles", candles()),
        ("sarcophagus", sarcophagus()),
        ("urns", urns()),
        ("bone_pile", bone_pile()),
        ("barrow_throne", throne()),
    ]
}

fn torch() -> Mesh {
    let stave = tube(5, &[[0.0, 1.95, -0.86, 0.03], [0.0, 2.66, -0.64, 0.055]]).paint(DARK_WOOD);
    let cage = radial(5, |_| beam([0.0, -0.16, 0.04], [0.0, 0.14, 0.15], 0.018));
    let iron = join([
        gem(0.17, 0.6).scaled(1.0, 1.0, 0.3).at(0.0, 2.2, -0.96),
        beam([0.0, 2.3, -0.98], [0.0, 2.36, -0.72], 0.035),
        cage.at(0.0, 2.68, -0.62),
    ]);
    join([stave, iron.paint(IRON)])
}

fn fire_bowl() -> Mesh {
    let foot = lathe(8, &[(0.0, 0.58), (0.16, 0.56), (0.22, 0.32), (0.75, 0.24)]);
    let bowl = lathe(8, &[(0.72, 0.2), (0.95, 0.52), (1.16, 0.6), (1.06, 0.45)]);
    let horns = radial(4, |_| {
        tube(4, &[[0.0, 0.95, 0.5, 0.07], [0.0, 1.3, 0.72, 0.05], [0.0, 1.65, 0.56, 0.0]])
    });
    join([
        foot.mottled(0.2).dyed(Dye::Rock),
        bowl.paint(VERDIGRIS).mottled(0.3),
        horns.turned(FRAC_PI_2 / 2.0).paint(BONE),
        radial(4, |_| skull().sized(0.8).at(0.0, 0.16, 0.38)),
    ])
}

fn candles() -> Mesh {
    let candle = |number: u32| {
        let tall = 0.36 + 0.22 * roll(number);
        let wax = lathe(5, &[(0.0, 0.11), (0.04, 0.055), (tall, 0.05)]).paint(0xeee2c0);
        join([wax, gem(0.036, 0.14).at(0.0, tall + 0.07, 0.0).paint(CANDLELIGHT).glowing()])
    };
    join([strewn(9, 0.1..0.62, candle), skull().turned(0.4).at(0.3, 0.0, -0.45)])
}

/// A warrior lies on its lid, with their feet towards +z.
fn sarcophagus() -> Mesh {
    let chest = join([
        slab(1.3, 0.18, 2.0),
        slab(1.05, 0.85, 1.8).paint(0xd0d0d0),
        slab(1.24, 0.16, 1.96).at(0.0, 0.82, 0.0).turned(0.04),
    ]);
    let posts = row(4, 0.52, |_| slab(0.12, 0.7, 1.13).at(0.0, 0.15, 0.0)).turned(FRAC_PI_2);
    let body = [
        [0.0, 1.04, -0.46, 0.12],
        [0.0, 1.05, -0.34, 0.3],
        [0.0, 1.0, 0.2, 0.24],
        [0.0, 1.0, 0.72, 0.15],
    ];
    let effigy = join([
        tube(6, &body),
        pebble(0.17).at(0.0, 1.16, -0.62),
        slab(0.6, 0.1, 0.34).at(0.0, 0.98, -0.66),
        gem(0.09, 0.36).at(0.09, 1.12, 0.76).paired(),
    ]);
    let sword = join([block(0.07, 0.04, 0.95).at(0.0, 0.0, 0.3), block(0.32, 0.05, 0.06)]);
    join([
        join([chest, posts, effigy]).mottled(0.18).dyed(Dye::Rock),
        sword.pitched(0.17).at(0.0, 1.31, -0.15).paint(OLD_GOLD),
    ])
}

fn urns() -> Mesh {
    let urn = |size: f32, colour: u32| {
        let clay =
            [(0.0, 0.16), (0.45, 0.36), (0.72, 0.3), (0.84, 0.15), (0.96, 0.22), (0.88, 0.1)];
        let band = lathe(7, &[(0.5, 0.36), (0.62, 0.335)]).paint(OLD_GOLD);
        join([lathe(7, &clay).paint(colour).mottled(0.25), band]).sized(size)
    };
    let coins = strewn(9, 0.05..0.4, |it| lathe(5, &[(0.0, 0.06), (0.04, 0.06)]).varied(it));
    join([
        urn(1.25, 0xa86a48).at(-0.35, 0.0, -0.45),
        urn(0.85, VERDIGRIS).at(0.42, 0.0, -0.5),
        urn(0.7, 0x8a5a40).pitched(1.35).turned(0.6).at(-0.2, 0.2, 0.05),
        coins.at(0.35, 0.0, 0.6).paint(OLD_GOLD),
    ])
}

fn bone_pile() -> Mesh {
    let heap = pebble(0.7).rough(0.1).scaled(1.0, 0.42, 1.0).paint(0x8c8470).mottled(0.5);
    let skulls = strewn(5, 0.0..0.6, |it| {
        skull().sized(0.85).rolled(0.4 * roll(it)).at(0.0, 0.26 - 0.05 * it as f32, 0.0)
    });
    let bones =
        strewn(7, 0.25..0.7, |it| long_bone(0.6).pitched(1.3).turned(it as f32).at(0.0, 0.08, 0.0));
    join([heap, skulls, bones])
}

fn throne() -> Mesh {
    let spires = (-3..=3).map(|number: i8| {
        let (x, tall) = (0.26 * f32::from(number), 4.6 - 0.5 * f32::from(number.abs()));
        let spire = lathe(4, &[(0.0, 0.2), (tall - 0.6, 0.19), (tall, 0.0)]);
        spire
            .rolled(-0.045 * f32::from(number))
            .at(x * 0.8, 0.0, -0.65)
            .varied(number.unsigned_abs().into())
    });
    let seat = join([
        slab(2.0, 0.22, 2.0),
        slab(1.6, 0.42, 1.55).at(0.0, 0.0, -0.15),
        slab(1.2, 0.95, 0.95).at(0.0, 0.0, -0.2),
        slab(0.26, 1.45, 1.0).at(0.68, 0.0, -0.2).paired(),
    ]);
    let cloth = join([
        slab(1.05, 0.1, 0.9).at(0.0, 0.95, -0.15),
        slab(0.85, 1.6, 0.08).at(0.0, 1.0, -0.46),
    ]);
    let halo = hoop(10, 0.48, 0.04).pitched(FRAC_PI_2).at(0.0, 3.2, -0.46).paint(OLD_GOLD);
    join([
        join([seat.mottled(0.2), join(spires)]).dyed(Dye::Rock),
        cloth.paint(0x5a2a78),
        skull().sized(1.1).at(0.68, 1.45, 0.15).paired(),
        halo,
        gem(0.2, 0.6).at(0.0, 3.2, -0.46).paint(0xc890ff).mottled(0.4).glowing(),
    ])
}
