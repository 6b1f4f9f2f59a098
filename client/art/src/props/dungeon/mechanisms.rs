//! A door and its lever. The window stretches a door to its doorway, and sinks it to open it.

use std::f32::consts::FRAC_PI_2;

use super::{OLD_GOLD, VERDIGRIS};
use crate::{
    mesh::{Dye, Mesh, join, roll},
    props::{IRON, remains::skull},
    shapes::*,
};

pub(super) fn all() -> Vec<(&'static str, Mesh)> {
    vec![
        ("hall_door", door()),
        ("hall_door_seal", seal()),
        ("hall_lintel", lintel()),
        ("lever", pedestal()),
        ("lever_handle", handle()),
    ]
}

/// 2 m wide and 4 m tall. Several stand side by side in a wide doorway.
fn door() -> Mesh {
    let block = |course: u32| {
        row(2, 1.0, |it| slab(0.99, 0.99, 1.2).paint(0xb4b4b4).varied(it + 2 * course)).at(
            0.0,
            course as f32,
            0.0,
        )
    };
    let band = |y: f32| {
        let studs = row(4, 0.5, |_| gem(0.08, 0.14).at(0.0, 0.12, 0.63)).paint(OLD_GOLD);
        let strap = slab(2.0, 0.24, 1.28).paint(VERDIGRIS);
        join([strap, radial(2, |_| studs.clone())]).at(0.0, y, 0.0)
    };
    let core = slab(1.98, 3.98, 1.1).paint(0x303030);
    join([join([join((0..4).map(block)), core]).dyed(Dye::Rock), band(0.4), band(3.4)])
}

/// For both faces of a door, once.
fn seal() -> Mesh {
    let rays = radial(12, |it| block(0.035, 0.04, 0.2).turned(0.5 * roll(it)).at(0.0, 0.0, 0.8));
    let sign = join([hoop(12, 0.98, 0.035), hoop(10, 0.62, 0.035), hoop(3, 0.56, 0.03), rays]);
    let face = join([sign, gem(0.13, 0.1)]).pitched(FRAC_PI_2).at(0.0, 2.0, 0.62);
    radial(2, |_| face.clone()).dyed(Dye::Tint).glowing()
}

/// It fills a tile, over a door.
fn lintel() -> Mesh {
    let beam = join([slab(2.0, 0.8, 2.2), slab(2.0, 0.2, 2.45).at(0.0, 0.8, 0.0)]);
    let skulls = radial(2, |_| row(2, 1.0, |_| skull().sized(1.5).at(0.0, 0.08, 1.05)));
    join([beam.mottled(0.2).dyed(Dye::Rock), skulls])
}

/// The handle turns about a point 1 m up.
fn pedestal() -> Mesh {
    let stone = join([
        slab(1.0, 0.25, 1.0),
        slab(0.72, 0.85, 0.72),
        slab(0.86, 0.12, 0.86).at(0.0, 0.8, 0.0),
    ]);
    let cheek = lathe(10, &[(-0.035, 0.3), (0.035, 0.3)]).rolled(FRAC_PI_2).at(0.12, 1.0, 0.0);
    let axle = beam([-0.22, 1.0, 0.0], [0.22, 1.0, 0.0], 0.06).paint(OLD_GOLD);
    let chain = (0..12u8).map(|link| {
        let ring = hoop(4, 0.1, 0.025).pitched(FRAC_PI_2).scaled(1.0, 1.7, 1.0);
        ring.turned(FRAC_PI_2 * f32::from(link)).at(0.0, 1.0 + 0.26 * f32::from(link), -0.7)
    });
    join([
        stone.mottled(0.2).dyed(Dye::Rock),
        cheek.paired().paint(VERDIGRIS),
        axle,
        join([join(chain), beam([0.0, 0.95, -0.3], [0.0, 0.9, -0.75], 0.05)]).paint(IRON),
    ])
}

fn handle() -> Mesh {
    let bar = lathe(6, &[(0.0, 0.055), (0.75, 0.04), (0.78, 0.075), (0.84, 0.05)]).paint(OLD_GOLD);
    join([bar, gem(0.12, 0.3).at(0.0, 0.96, 0.0).mottled(0.4).dyed(Dye::Tint).glowing()])
}
