//! What is worn. Each piece is made round the player, on the same bones, and takes its item's colour.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;

use super::{Bone::*, parts::*};
use crate::{
    mesh::{Dye, Mesh, join},
    shapes::*,
};

pub(crate) fn all() -> [(&'static str, Mesh); 13] {
    [
        ("cap", cap()),
        ("helm", helm()),
        ("hood", cowl()),
        ("crown", crown()),
        ("jerkin", jerkin()),
        ("cuirass", cuirass()),
        ("robe", robe()),
        ("leggings", leggings()),
        ("greaves", greaves()),
        ("round_shield", round_shield()),
        ("kite_shield", kite_shield()),
        ("lantern", lantern()),
        ("amulet", amulet()),
    ]
}

fn dyed<const N: usize>(parts: [Mesh; N]) -> Mesh {
    join(parts).mottled(0.16).dyed(Dye::Tint)
}

fn cap() -> Mesh {
    let dome = lathe(8, &[(1.68, 0.235), (1.78, 0.22), (1.86, 0.14), (1.89, 0.0)]);
    let flap = block(0.03, 0.2, 0.17).rolled(0.08).at(0.205, 1.6, -0.03).paired();
    let band = lathe(8, &[(1.67, 0.245), (1.72, 0.242)]).dyed(Dye::Cloak);
    join([dyed([dome, flap]), band, pebble(0.03).at(0.0, 1.895, 0.0).paint(BRASS)]).on(Head)
}

fn helm() -> Mesh {
    let profile = [(1.46, 0.235), (1.67, 0.24), (1.79, 0.22), (1.88, 0.12), (1.91, 0.0)];
    let shell = lathe(10, &profile).keeping(|at| at.y > 1.67 || at.z < 0.12 && at.y > 1.47);
    let nasal = block(0.04, 0.16, 0.025).at(0.0, 1.61, 0.225);
    let plume = [
        [0.0, 1.88, 0.08, 0.03],
        [0.0, 2.0, -0.05, 0.07],
        [0.0, 1.92, -0.26, 0.06],
        [0.0, 1.7, -0.34, 0.0],
    ];
    join([
        dyed([shell.two_sided(), nasal]),
        lathe(10, &[(1.67, 0.25), (1.71, 0.245)]).paint(BRASS),
        tube(4, &plume).dyed(Dye::Cloak),
    ])
    .on(Head)
}

fn cowl() -> Mesh {
    let roomy = hood().warped(|at| Vec3::new(at.x * 1.22, 1.4 + (at.y - 1.4) * 1.2, at.z * 1.18));
    join([dyed([roomy]), gem(0.035, 0.09).at(0.0, 1.8, 0.235).on(Head).paint(0xffb04a).glowing()])
}

fn crown() -> Mesh {
    let points = radial(7, |number| {
        let tall = if number == 0 { 0.3 } else { 0.19 };
        lathe(4, &[(0.0, 0.05), (tall, 0.0)]).pitched(0.22).at(0.0, 1.8, 0.18)
    });
    let band = lathe(10, &[(1.74, 0.215), (1.82, 0.22)]).keeping(|at| (1.75..1.81).contains(&at.y));
    join([band.two_sided().paint(BRASS), points.dyed(Dye::Tint).glowing()]).on(Head)
}

fn coat(hem: f32, flare: f32) -> Mesh {
    join([torso().scaled(1.13, 1.0, 1.2), skirt(hem, flare).scaled(1.1, 1.0, 1.14)])
}

/// A belt, a collar and a tabard, which keep the wearer's own colours in sight.
fn livery() -> Mesh {
    let collar = [[1.29, 0.2, 0.225, 0.0], [1.39, 0.19, 0.19, 0.0], [1.46, 0.125, 0.13, 0.0]];
    let half = [[0.0, 0.95, 0.175], [0.0, 0.5, 0.31], [0.1, 0.58, 0.29], [0.085, 0.95, 0.17]];
    let tabard = sheet(&half).bound(|at| (Hips, LeftUpLeg, ((0.95 - at.y) * 3.0).min(0.75)));
    join([
        belt().scaled(1.14, 1.0, 1.2),
        loft(8, &collar).on(Spine).mottled(0.22).dyed(Dye::Cloak),
        tabard.paired().dyed(Dye::Tunic),
    ])
}

fn jerkin() -> Mesh {
    let stud = |y: f32| gem(0.022, 0.04).at(0.0, y, 0.165 + (y - 1.05) * 0.17);
    join([
        dyed([coat(0.68, 0.06), pauldrons(0.13), arms(&[(1.12, 0.078), (1.32, 0.092)])]),
        join([1.08, 1.15, 1.22].map(stud)).on(Spine).paint(BRASS),
        livery(),
    ])
}

fn cuirass() -> Mesh {
    let breast =
        loft(6, &[[1.04, 0.1, 0.06, 0.11], [1.22, 0.21, 0.12, 0.12], [1.35, 0.16, 0.08, 0.1]]);
    let bracers = arms(&[(0.84, 0.068), (1.02, 0.086)]);
    join([
        dyed([coat(0.7, 0.08), breast.on(Spine), pauldrons(0.17), bracers]),
        gem(0.05, 0.13).at(0.0, 1.23, 0.22).on(Spine).paint(BRASS),
        livery(),
    ])
}

fn robe() -> Mesh {
    let sleeves = arms(&[(0.86, 0.12), (1.0, 0.092), (1.14, 0.08), (1.32, 0.092), (1.39, 0.05)]);
    let stole = block(0.07, 0.32, 0.02).pitched(0.14).at(0.0, 1.16, 0.185).on(Spine);
    join([
        dyed([coat(0.14, 0.14), sleeves, pauldrons(0.128)]),
        join([stole, arms(&[(0.84, 0.128), (0.88, 0.122)])]).paint(BRASS),
        livery(),
    ])
}

fn hose() -> Mesh {
    let waist = loft(8, &[[0.8, 0.2, 0.125, 0.0], [0.92, 0.185, 0.13, 0.0]]).on(Hips);
    join([legs(&[(0.14, 0.08), (0.34, 0.1), (0.42, 0.11), (0.55, 0.1), (0.86, 0.115)]), waist])
}

fn leggings() -> Mesh {
    let strap = |y: f32| legs(&[(y, 0.108), (y + 0.03, 0.11)]);
    join([dyed([hose()]), join([0.26, 0.58].map(strap)).paint(DARK_LEATHER)])
}

fn greaves() -> Mesh {
    let knee = gem(0.075, 0.17).at(0.105, 0.47, 0.085).on(LeftLeg).paired();
    let shoe =
        loft(6, &[[0.0, 0.09, 0.17, 0.055], [0.07, 0.09, 0.155, 0.055], [0.16, 0.075, 0.08, 0.0]]);
    join([dyed([hose(), shoe.at(0.105, 0.0, 0.0).on(LeftFoot).paired()]), knee.paint(BRASS)])
}

/// From facing +z at the origin, to the left forearm.
fn strapped(shield: Mesh) -> Mesh {
    shield.turned(0.95).at(0.37, 0.95, 0.07).on(LeftForeArm)
}

fn round_shield() -> Mesh {
    let boards = lathe(10, &[(-0.022, 0.28), (0.035, 0.27)]);
    let iron =
        join([lathe(10, &[(-0.015, 0.31), (0.025, 0.31)]), lathe(6, &[(0.03, 0.09), (0.1, 0.04)])]);
    strapped(join([boards.mottled(0.3).dyed(Dye::Tint), iron.paint(STEEL)]).pitched(FRAC_PI_2))
}

fn kite_shield() -> Mesh {
    let plate = |grown: f32, deep: f32| {
        let ovals = [(-0.46, 0.0), (-0.1, 0.22), (0.24, 0.27), (0.34, 0.12)];
        loft(6, &ovals.map(|(y, wide)| [y * grown, wide * grown, deep, 0.0]))
    };
    let emblem = gem(0.1, 0.36).turned(FRAC_PI_2 / 2.0).scaled(1.0, 1.0, 0.4).at(0.0, 0.03, 0.045);
    strapped(join([
        dyed([plate(1.0, 0.05)]),
        plate(1.12, 0.02).paint(BRASS),
        emblem.dyed(Dye::Cloak),
    ]))
}

fn lantern() -> Mesh {
    let bars = radial(4, |_| block(0.02, 0.2, 0.02).at(0.0, 0.1, 0.095));
    let lid = lathe(6, &[(0.19, 0.12), (0.26, 0.03), (0.33, 0.012)]);
    let cage = join([bars, lid, lathe(6, &[(-0.03, 0.08), (0.01, 0.115)])]).paint(BRASS);
    let flame = lathe(6, &[(0.01, 0.08), (0.19, 0.08)]).dyed(Dye::Tint).glowing();
    join([cage, flame]).at(0.29, 0.4, 0.02).on(LeftHand)
}

fn amulet() -> Mesh {
    let chain = [
        [0.0, 1.25, 0.245, 0.009],
        [0.09, 1.33, 0.2, 0.009],
        [0.1, 1.41, 0.15, 0.009],
        [0.0, 1.45, 0.12, 0.009],
    ];
    let setting = lathe(6, &[(0.0, 0.075), (0.015, 0.075)]).pitched(FRAC_PI_2).at(0.0, 1.2, 0.235);
    let stone = pebble(0.056).scaled(1.0, 1.0, 0.6).at(0.0, 1.2, 0.255).dyed(Dye::Tint).glowing();
    join([join([tube(3, &chain).paired(), setting]).paint(BRASS), stone]).on(Spine)
}
