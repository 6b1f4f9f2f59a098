//! Floors, walls and vaults. A floor is 2 m square. A wall is 2 m wide, faces +z, and has the
//! rock behind z = 0.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::Vec2;

use super::OLD_GOLD;
use crate::{
    mesh::{Dye, Mesh, join, roll},
    props::{BONE, GHOSTLIGHT, remains::*},
    shapes::*,
};

/// Where the cornice is, and the vaults spring from.
const WALL_M: f32 = 4.0;
const PALE: u32 = 0xffffff;

pub(super) fn all() -> Vec<(&'static str, Mesh)> {
    vec![
        ("hall_floor", floor(&[(0.0, 0.9), (0.9, 2.0)], 1)),
        ("hall_floor_broken", broken_floor()),
        ("hall_floor_slab", grave_slab()),
        ("hall_wall", join([courses(0.0, WALL_M, 6, 3), mouldings()])),
        ("hall_wall_roots", join([courses(0.0, WALL_M, 6, 40), mouldings(), roots()])),
        ("hall_wall_niches", niches()),
        ("hall_wall_runes", join([courses(0.0, WALL_M, 6, 80), mouldings(), carving()])),
        ("hall_wall_stairs", stairs()),
        ("hall_wall_upper", courses(0.0, 2.0, 2, 120)),
        ("hall_pier", shaft(0.2, 0.27)),
        ("hall_pier_upper", lathe(6, &[(0.0, 0.17), (2.0, 0.17)]).paint(0xd0d0d0).dyed(Dye::Rock)),
        ("hall_vault", vault()),
        ("pillar", pillar()),
    ]
}

/// A dressed stone that faces +z, with a dark bevel all round it.
fn ashlar(least: Vec2, most: Vec2, seed: u32) -> Mesh {
    const BEVEL_M: f32 = 0.045;
    let ring = |inset: f32, z: f32| {
        let (low, high) = (least + inset, most - inset);
        [low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)].map(|at| at.extend(z))
    };
    let (back, mut front) = (ring(0.0, -0.05), ring(BEVEL_M, 0.0));
    (0..).zip(&mut front).for_each(|(corner, at)| at.z += 0.016 * roll(seed * 4 + corner));
    let (mut face, mut edge) = (Mesh::default(), Mesh::default());
    face.triangle([front[0], front[1], front[2]]);
    face.triangle([front[0], front[2], front[3]]);
    for (this, next) in (0..4).map(|side| (side, (side + 1) % 4)) {
        edge.triangle([back[this], back[next], front[next]]);
        edge.triangle([back[this], front[next], front[this]]);
    }
    join([face.paint(PALE), edge.paint(0x909090)]).varied(seed).varied(seed + 900)
}

/// Stones side by side from x = -1 to 1, between two heights.
fn course(low: f32, high: f32, count: u32, seed: u32) -> Mesh {
    let joint = |number: u32| match number % count {
        0 => 2.0 * (number / count) as f32 - 1.0,
        _ => 2.0 * (number as f32 + 0.3 * roll(seed + number)) / count as f32 - 1.0,
    };
    join((0..count).map(|number| {
        ashlar(Vec2::new(joint(number), low), Vec2::new(joint(number + 1), high), seed + number)
    }))
}

fn courses(low: f32, high: f32, count: u32, seed: u32) -> Mesh {
    let bed = |number: u32| low + (high - low) * number as f32 / count as f32;
    let laid = (0..count).map(|it| course(bed(it), bed(it + 1), 2 + it % 2, seed + 5 * it));
    join(laid).dyed(Dye::Rock)
}

fn mouldings() -> Mesh {
    let ledge = |y: f32, tall: f32| slab(2.0, tall, 0.24).at(0.0, y, 0.0).keeping(|at| at.z > -0.1);
    join([ledge(0.0, 0.3).paint(0xb0b0b0), ledge(WALL_M - 0.2, 0.2)]).dyed(Dye::Rock)
}

fn floor(rows: &[(f32, f32)], seed: u32) -> Mesh {
    let laid =
        (0..).zip(rows).map(|(it, (near, far))| course(near - 1.0, far - 1.0, 2, seed + 7 * it));
    join(laid).pitched(-FRAC_PI_2).dyed(Dye::Grass)
}

fn broken_floor() -> Mesh {
    let chips = strewn(4, 0.3..0.9, |it| gem(0.1 + 0.04 * roll(it), 0.12).rolled(0.5).varied(it));
    let moss =
        strewn(3, 0.1..0.8, |it| lathe(5, &[(0.0, 0.3), (0.035, 0.17)]).rough(0.012).varied(it));
    join([
        floor(&[(0.0, 0.6), (0.6, 1.35), (1.35, 2.0)], 30),
        chips.dyed(Dye::Rock),
        moss.turned(1.0).dyed(Dye::Leaves),
    ])
}

/// A grave in the floor, with a figure inlaid in brass.
fn grave_slab() -> Mesh {
    let stones = [(-1.0, -0.55, 60), (-0.55, 0.55, 63), (0.55, 1.0, 62)];
    let laid =
        stones.map(|(from, to, seed)| ashlar(Vec2::new(from, -1.0), Vec2::new(to, 1.0), seed));
    let inlay =
        join([hoop(8, 0.24, 0.03).at(0.0, 0.0, -0.42), block(0.06, 0.05, 0.95).at(0.0, 0.0, 0.3)]);
    join([
        join(laid).pitched(-FRAC_PI_2).dyed(Dye::Grass),
        inlay.scaled(1.0, 0.9, 1.0).paint(0x8a7a4a),
    ])
}

fn roots() -> Mesh {
    let root = |number: u32| {
        let (tip, bend) = (1.3 + 1.0 * roll(number), 0.22 * roll(number + 9));
        let path = [
            [0.0, 5.6, 0.0, 0.1],
            [bend, 4.0, 0.16, 0.085],
            [-bend, (4.0 + tip) / 2.0, 0.06, 0.055],
            [bend, tip, 0.05, 0.0],
        ];
        tube(4, &path).paint(0x5a4632).varied(number)
    };
    let moss =
        row(3, 0.6, |it| pebble(0.36).scaled(1.0, 0.9 + 0.5 * roll(it), 0.3).at(0.0, 0.3, 0.06));
    join([row(4, 0.42, root), moss.mottled(0.4).dyed(Dye::Leaves)])
}

/// A hollow in the rock, seen from inside.
fn recess(wide: f32, tall: f32, deep: f32) -> Mesh {
    let mut hollow = slab(wide, tall, deep).keeping(|at| at.z < deep * 0.49);
    hollow.0.iter_mut().for_each(|face| face.corners.reverse());
    hollow.at(0.0, 0.0, -deep / 2.0).dyed(Dye::Rock)
}

fn jambs(from: f32, low: f32, high: f32, seed: u32) -> Mesh {
    ashlar(Vec2::new(from, low), Vec2::new(1.0, high), seed).paired().dyed(Dye::Rock)
}

/// Two shelves of the dead.
fn niches() -> Mesh {
    let shelf = |y: f32, contents: Mesh| {
        let hollow = recess(1.56, 0.75, 0.6).paint(0x606060).at(0.0, y, -0.03);
        join([hollow, jambs(0.76, y, y + 0.75, 7), contents.at(0.0, y, -0.25)])
    };
    let skulls = row(3, 0.46, |it| skull().sized(0.95).turned(0.4 * roll(it)).varied(it));
    let shrouded = [
        [-0.66, 0.1, 0.0, 0.09],
        [-0.1, 0.14, 0.0, 0.17],
        [0.3, 0.15, 0.0, 0.2],
        [0.42, 0.12, 0.0, 0.08],
    ];
    let body =
        join([tube(5, &shrouded), pebble(0.14).at(0.54, 0.15, 0.0)]).paint(BONE).mottled(0.4);
    join([
        courses(0.0, 0.75, 1, 50),
        shelf(0.75, body),
        courses(1.5, 1.9, 1, 55),
        shelf(1.9, skulls),
        courses(2.65, WALL_M, 2, 60),
        mouldings(),
    ])
}

/// A spiral that glows, on a slab.
fn carving() -> Mesh {
    let spiral: Vec<_> = (0..22)
        .map(|step| around(step as f32 / 8.0) * (0.04 + 0.021 * step as f32))
        .map(|at| [at.x, 2.2 + at.z, 0.1, 0.022])
        .collect();
    let marks =
        row(3, 0.26, |it| block(0.035, 0.3, 0.03).rolled(0.6 * roll(it)).at(0.0, 1.25, 0.1));
    let stone = loft(4, &[[0.3, 0.95, 0.13, 0.0], [2.8, 0.92, 0.13, 0.0], [3.2, 0.45, 0.13, 0.0]]);
    join([
        stone.paint(0xa0a0a0).dyed(Dye::Rock),
        join([tube(3, &spiral), marks]).paint(GHOSTLIGHT).varied(2).glowing(),
    ])
}

/// The way out, with the day at the top of it.
fn stairs() -> Mesh {
    const OPENING_M: f32 = 3.2;
    let steps = (0..5u8).map(|step| {
        let step = f32::from(step);
        slab(1.7, 0.22 * (step + 1.0), 0.36).at(0.0, 0.0, -0.3 - 0.34 * step)
    });
    let day = slab(1.7, OPENING_M, 0.02).graded((1.0, 0xe8f4d0), (OPENING_M, 0x8ab8a0));
    let frame = join([
        slab(0.34, OPENING_M, 0.4).at(0.97, 0.0, 0.0).paired(),
        slab(2.6, 0.55, 0.5).at(0.0, OPENING_M, 0.0),
    ]);
    join([
        recess(1.7, OPENING_M, 1.9).paint(0xc0c0c0),
        join([join(steps), frame.rough(0.03)]).mottled(0.2).dyed(Dye::Rock),
        day.at(0.0, 0.0, -1.85).glowing(),
        courses(OPENING_M, WALL_M, 1, 70),
    ])
}

/// From the floor to the cornice, in drums so that light can vary along it.
fn shaft(radius: f32, ends: f32) -> Mesh {
    let drums = [
        (0.0, ends),
        (0.4, ends),
        (0.5, radius),
        (1.5, radius),
        (2.5, radius),
        (3.55, radius),
        (3.8, ends),
        (WALL_M + 0.05, ends),
    ];
    lathe(6, &drums).mottled(0.25).dyed(Dye::Rock)
}

/// Half of a pointed arch: it springs from the origin, and its crown is 1 m out and 1 m up.
fn vault() -> Mesh {
    const STONES: u32 = 6;
    let point = |number: u32| {
        let (sine, cosine) = libm::sincosf(PI / 3.0 * number as f32 / STONES as f32);
        [0.0, sine / 0.866, 2.0 - 2.0 * cosine, 0.075]
    };
    let stones = (0..STONES).map(|it| tube(4, &[point(it), point(it + 1)]).varied(it));
    join(stones).scaled(4.0, 1.0, 1.0).dyed(Dye::Rock)
}

/// It fills its tile, and goes up into the dark.
fn pillar() -> Mesh {
    let drum = |number: u32| {
        let profile = [(0.0, 0.84), (0.05, 0.9), (0.95, 0.9), (1.0, 0.84)];
        let stone = lathe(8, &profile).keeping(|at| (0.01..0.99).contains(&at.y));
        stone.at(0.0, 0.6 + number as f32, 0.0).varied(number).mottled(0.15)
    };
    let plinth = join([slab(1.96, 0.35, 1.96), lathe(8, &[(0.35, 1.05), (0.62, 0.9)])]);
    let collar = lathe(8, &[(3.5, 0.9), (3.75, 1.06), (WALL_M, 1.06), (4.1, 0.9)]);
    let studs = radial(4, |_| skull().sized(1.1).at(0.0, 3.0, 0.84));
    join([
        join([plinth.paint(0xc0c0c0), collar, join((0..10).map(drum))]).dyed(Dye::Rock),
        lathe(8, &[(2.8, 0.925), (2.92, 0.925)]).paint(OLD_GOLD).varied(1),
        studs,
    ])
}
