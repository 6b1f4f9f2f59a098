//! The household that was buried in the Barrow: old bronze, grave linen and corpse-light.

use std::f32::consts::FRAC_PI_2;

use super::{
    Bone::*,
    parts::*,
    skeletons::{bones, skull},
};
use crate::{
    mesh::{Dye, Mesh, join, roll},
    shapes::*,
};

const VERDIGRIS: u32 = 0x5a9484;
const OLD_GOLD: u32 = 0xc9a04a;
const GRAVE_LINEN: u32 = 0xcfc6ac;
const OLD_BONE: u32 = 0xddd4b8;
const MOURNING: u32 = 0x2c2638;
const CORPSE_LIGHT: u32 = 0x5affc8;

fn stare(wide: f32) -> Mesh {
    eyes(wide, 0.035).at(0.0, 0.02, 0.035).paint(CORPSE_LIGHT).glowing()
}

/// Strips that hang from the waist down to about `hem`.
fn tatters(hem: f32, out: f32) -> Mesh {
    let strip = |number| {
        let profile = [(hem + 0.1 * roll(number), 0.0), (0.72, 0.1), (0.98, 0.06)];
        lathe(3, &profile).warped(|at| at.with_z(at.z + 0.12 + out * (0.98 - at.y)))
    };
    radial(10, strip).on(Hips)
}

/// Bands of linen down the arms and legs.
fn wrappings() -> Mesh {
    let arm = |y: f32| arms(&[(y, 0.05), (y + 0.07, 0.058)]);
    let leg = |y: f32| legs(&[(y, 0.058), (y + 0.09, 0.068)]);
    join([join([0.86, 0.96, 1.18].map(arm)), join([0.14, 0.28, 0.6].map(leg))])
        .rough(0.008)
        .paint(GRAVE_LINEN)
        .mottled(0.3)
}

pub(super) fn guard() -> Mesh {
    let dome = lathe(8, &[(1.48, 0.2), (1.68, 0.2), (1.8, 0.15), (1.87, 0.0)]);
    let helm = dome.keeping(|at| at.y > 1.68 || at.z < 0.1 && at.y > 1.49).two_sided();
    let crest = gem(0.26, 0.34).turned(FRAC_PI_2 / 2.0).scaled(0.1, 1.0, 1.0);
    let nasal = block(0.035, 0.15, 0.02).at(0.0, 1.63, 0.19);
    let boards =
        loft(6, &[[-0.42, 0.14, 0.03, 0.0], [0.0, 0.27, 0.05, 0.0], [0.42, 0.14, 0.03, 0.0]]);
    let shield = join([
        boards.paint(VERDIGRIS).mottled(0.3),
        hoop(6, 0.11, 0.022).pitched(FRAC_PI_2).at(0.0, 0.0, 0.05).paint(CORPSE_LIGHT).glowing(),
    ]);
    let bronze = join([
        join([helm, nasal]).on(Head),
        torso().scaled(1.05, 1.0, 1.1),
        pauldrons(0.14),
        legs(&[(0.12, 0.06), (0.44, 0.082)]),
    ]);
    join([
        join([skull(), bones(), stare(0.05), belt().scaled(1.08, 1.0, 1.1)]),
        bronze.paint(VERDIGRIS).mottled(0.35),
        join([crest.at(0.0, 1.87, -0.03).on(Head), skirt(0.62, 0.05).rough(0.02), cape(0.5)])
            .paint(0x7a2a34)
            .mottled(0.3),
        shield.turned(0.95).at(0.37, 0.95, 0.07).on(LeftForeArm),
    ])
}

pub(super) fn archer() -> Mesh {
    let arrows = radial(4, |_| gem(0.028, 0.16).at(0.0, 0.36, 0.04)).paint(CORPSE_LIGHT).glowing();
    let quiver = join([lathe(6, &[(-0.28, 0.055), (0.27, 0.08)]).paint(VERDIGRIS), arrows]);
    let veil =
        loft(8, &[[1.36, 0.02, 0.02, 0.15], [1.47, 0.15, 0.15, 0.04], [1.57, 0.175, 0.18, 0.02]]);
    join([
        join([skull(), bones(), stare(0.05), wrappings(), belt()]),
        join([hood(), veil.on(Head), mantle(), tatters(0.5, 0.15)])
            .paint(GRAVE_LINEN)
            .mottled(0.35),
        pauldrons(0.11).paint(VERDIGRIS).mottled(0.3),
        quiver.rolled(-0.4).at(0.0, 1.22, -0.24).on(Spine),
    ])
}

pub(super) fn priest() -> Mesh {
    let tine = |from: [f32; 3], to: [f32; 3]| {
        tube(4, &[[from[0], from[1], from[2], 0.028], [to[0], to[1], to[2], 0.0]])
    };
    let antler = join([
        tube(4, &[[0.12, 1.74, 0.0, 0.04], [0.3, 1.9, -0.03, 0.032], [0.36, 2.26, 0.0, 0.0]]),
        tine([0.22, 1.82, -0.02], [0.16, 2.1, 0.06]),
        tine([0.3, 1.92, -0.03], [0.55, 2.06, 0.0]),
    ]);
    let robe =
        join([hood(), torso(), skirt(0.08, 0.15), sleeves(), arms(&[(0.82, 0.12), (1.02, 0.06)])]);
    let stole = block(0.07, 0.62, 0.02).pitched(-0.14).at(0.08, 1.02, 0.2).paired().on(Spine);
    let beads = radial(9, |_| gem(0.035, 0.09).at(0.0, 0.0, 0.22)).pitched(0.4).at(0.0, 1.33, 0.03);
    join([
        robe.graded((0.1, 0x505050), (1.3, 0xffffff)).mottled(0.2).dyed(Dye::Tint),
        join([
            skull().keeping(|at| at.z > 0.0),
            antler.paired().on(Head),
            fists(0.9),
            beads.on(Spine),
        ])
        .paint(OLD_BONE)
        .dyed(Dye::Plain),
        eyes(0.075, 0.07).at(0.0, 0.025, 0.025).paint(SHADOW),
        stare(0.04),
        join([mantle(), cape(0.2)]).paint(MOURNING).mottled(0.2),
        stole.paint(OLD_GOLD),
        gem(0.07, 0.24).at(0.0, 2.06, 0.0).on(Head).paint(CORPSE_LIGHT).glowing(),
    ])
}

pub(super) fn servant() -> Mesh {
    let candle = |x: f32, y: f32, z: f32| {
        let flame = gem(0.03, 0.11).at(0.0, 0.19, 0.0).paint(CORPSE_LIGHT).glowing();
        join([lathe(5, &[(0.0, 0.045), (0.13, 0.03)]).paint(GRAVE_LINEN), flame]).at(x, y, z)
    };
    join([
        join([skull(), bones(), stare(0.055), wrappings()]),
        tatters(0.68, 0.05).paint(GRAVE_LINEN).mottled(0.35),
        hoop(7, 0.13, 0.04).at(0.0, 1.41, 0.0).on(Spine).paint(VERDIGRIS),
        candle(0.0, 1.78, 0.0).on(Head),
        candle(0.2, 1.37, 0.0).on(Spine).paired(),
    ])
}

/// He wears a tomb's door on his back, and its keys at his belt.
pub(super) fn doorkeeper() -> Mesh {
    let helm = lathe(8, &[(1.42, 0.17), (1.5, 0.195), (1.74, 0.185), (1.82, 0.1)]);
    let slit = join([block(0.24, 0.035, 0.05), block(0.035, 0.2, 0.05).at(0.0, -0.09, 0.0)]);
    let horn = [
        [0.15, 1.7, 0.0, 0.07],
        [0.32, 1.76, -0.03, 0.06],
        [0.38, 1.6, 0.08, 0.045],
        [0.3, 1.52, 0.24, 0.0],
    ];
    let spikes = row(3, 0.09, |_| lathe(4, &[(0.0, 0.04), (0.2, 0.0)])).rolled(-0.45);
    let armour = join([
        helm.on(Head),
        torso().scaled(1.3, 1.0, 1.45),
        pauldrons(0.21),
        arms(&[(0.82, 0.095), (1.03, 0.115), (1.08, 0.07), (1.32, 0.1)]),
        legs(&[(0.08, 0.095), (0.42, 0.115), (0.5, 0.09), (0.88, 0.125)]),
        fists(1.6),
        feet(1.4),
    ]);
    let door = loft(4, &[[0.55, 0.42, 0.07, 0.0], [1.85, 0.5, 0.07, 0.0], [2.1, 0.24, 0.07, 0.0]]);
    let seal = join([hoop(8, 0.22, 0.02), hoop(3, 0.19, 0.018)]).pitched(FRAC_PI_2);
    let key = |number| {
        let bow = hoop(5, 0.04, 0.012).pitched(FRAC_PI_2);
        let bit = block(0.05, 0.05, 0.015).at(0.025, -0.22, 0.0);
        join([bow, block(0.02, 0.22, 0.015).at(0.0, -0.14, 0.0), bit]).rolled(0.25 * roll(number))
    };
    let keyhole =
        join([pebble(0.055).at(0.0, 0.05, 0.0), lathe(4, &[(-0.13, 0.06), (0.02, 0.02)])]);
    let light = join([
        slit.at(0.0, 1.64, 0.165).on(Head),
        keyhole.scaled(1.0, 1.0, 0.4).at(0.0, 1.2, 0.23).on(Spine),
        seal.at(0.0, 1.45, -0.38).on(Spine),
    ]);
    join([
        armour.graded((0.0, 0x808080), (1.4, 0xffffff)).mottled(0.35).dyed(Dye::Tint),
        join([tube(5, &horn).on(Head), spikes.at(0.33, 1.45, 0.0).on(LeftArm)])
            .paired()
            .paint(OLD_BONE),
        door.rough(0.015).at(0.0, 0.0, -0.32).on(Spine).paint(0x7c8288).mottled(0.3),
        skirt(0.45, 0.1).scaled(1.15, 1.0, 1.25).rough(0.02).paint(MOURNING).mottled(0.3),
        belt().scaled(1.3, 1.0, 1.45),
        row(3, 0.13, key).pitched(-0.3).at(0.0, 0.9, 0.27).on(Hips).paint(OLD_GOLD),
        light.paint(CORPSE_LIGHT).glowing(),
    ])
}

/// A gown with nobody in it: a light burns in her ribs, and she does not touch the floor.
pub(super) fn queen() -> Mesh {
    const WRAITH_LIGHT: u32 = 0xc890ff;
    let points = radial(9, |number| {
        let tall = if number % 3 == 0 { 0.42 } else { 0.24 };
        lathe(3, &[(0.0, 0.05), (tall, 0.0)]).pitched(0.2).at(0.0, 1.76, 0.15)
    });
    let crown = join([lathe(9, &[(1.71, 0.175), (1.79, 0.18)]), points]);
    let ruff = (-4..=4).map(|number: i8| {
        let ray = gem(0.085, 0.8 - 0.03 * f32::from(number.abs())).scaled(1.0, 1.0, 0.2);
        ray.at(0.0, 0.36, 0.0).rolled(0.3 * f32::from(number)).pitched(-0.25).at(0.0, 1.36, -0.17)
    });
    let tress = |number: u32| {
        let way = around(0.2 + 0.1 * number as f32);
        let point = |out: f32, y, radius| [way.x * out, y, way.z * out + 0.02, radius];
        tube(3, &[point(0.13, 1.72, 0.05), point(0.19, 1.45, 0.05), point(0.2, 1.02, 0.0)])
    };
    let finger = |z: f32| tube(3, &[[0.27, 0.82, z * 0.5, 0.018], [0.25, 0.5, z, 0.0]]);
    let cuffs = arms(&[(0.8, 0.13), (1.02, 0.055), (1.36, 0.05)]).rough(0.02);
    let bodice =
        loft(8, &[[0.86, 0.19, 0.15, 0.0], [1.02, 0.11, 0.09, 0.0], [1.1, 0.15, 0.11, 0.0]]);
    let gown = join([
        tatters(0.2, 0.42),
        tatters(0.4, 0.2).turned(0.3),
        bodice.on(Hips),
        cuffs,
        cape(0.25),
    ]);
    let ribs = bones().keeping(|at| at.y > 1.05 && at.x.abs() < 0.21);
    let light = join([
        eyes(0.06, 0.055).at(0.0, 0.025, 0.03),
        gem(0.085, 0.24).at(0.0, 1.21, 0.02).on(Spine),
        gem(0.04, 0.11).at(0.0, 1.77, 0.185).on(Head),
        join([-0.06, 0.0, 0.06].map(finger)).on(LeftHand).paired(),
        radial(6, |it| gem(0.03, 0.14).at(0.0, 0.25 + 0.12 * roll(it), 0.55)).on(Hips),
    ]);
    join([
        gown.graded((0.15, 0x484060), (1.2, 0xffffff)).mottled(0.25).dyed(Dye::Tint),
        join([skull(), ribs]).varied(0).dyed(Dye::Plain),
        join((0..7).map(tress)).on(Head).paint(WHITE_HAIR).mottled(0.2),
        join(ruff).on(Spine).paint(MOURNING).mottled(0.3),
        join([crown.on(Head), pauldrons(0.11)]).paint(OLD_GOLD),
        light.paint(WRAITH_LIGHT).glowing(),
    ])
}
