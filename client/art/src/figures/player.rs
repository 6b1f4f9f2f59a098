//! The player, and the hair and beards that they choose from. The window gives each its colour.

use super::{Bone::*, parts::*, people};
use crate::{
    mesh::{Dye, Mesh, join, roll},
    shapes::*,
};

const WHITE: u32 = 0xffffff;

pub(super) fn body() -> Mesh {
    let strap = loft(8, &[[-0.025, 0.265, 0.17, 0.0], [0.025, 0.265, 0.17, 0.0]]).rolled(0.75);
    let cowl = [[1.14, 0.0, 0.0, -0.24], [1.31, 0.15, 0.06, -0.19], [1.43, 0.16, 0.07, -0.12]];
    let pouch = block(0.09, 0.12, 0.12).at(0.21, 0.9, 0.03).on(Hips);
    let tunic = join([torso(), skirt(0.72, 0.045), sleeves()]);
    let cloak = join([cape(0.7), mantle().scaled(0.9, 1.0, 0.95), loft(6, &cowl).on(Spine)]);
    join([
        join([head(), nose_and_ears(), fists(1.0)]).dyed(Dye::Skin),
        // The whites let the eyes show on any skin.
        eyes(0.052, 0.046).paint(0xf4f0e8),
        eyes(0.028, 0.048).at(0.0, 0.0, 0.004).paint(SHADOW),
        block(0.06, 0.011, 0.03).at(0.0, 1.5, 0.14).on(Head).paint(0xa87470).dyed(Dye::Skin),
        eyebrows().paint(0xc0c0c0).dyed(Dye::Hair),
        tunic.graded((0.7, 0xb4b4bc), (1.3, WHITE)).dyed(Dye::Tunic),
        cloak.graded((0.6, 0xb8b8b8), (1.4, WHITE)).mottled(0.22).dyed(Dye::Cloak),
        join([arms(&[(0.84, 0.056), (1.0, 0.072)]), strap.at(0.0, 1.17, 0.005).on(Spine), pouch])
            .paint(LEATHER),
        pauldrons(0.11).paint(STEEL),
        gem(0.035, 0.07).at(0.0, 1.34, 0.165).on(Spine).paint(BRASS),
        belt(),
        trousers().paint(0x4c4a55),
        boots(),
    ])
}

/// Each style also comes as what shows of it under a hat.
pub(super) fn hair_and_beards() -> [(&'static str, Mesh); 17] {
    let full = |tip: f32| join([beard(tip).at(0.0, -0.035, 0.005), whiskers(), sideburns()]);
    [
        ("hair_short", dyed([people::hair(WHITE)])),
        ("hair_short_covered", dyed([nape()])),
        ("hair_long", dyed([combed(), mane(1.7)])),
        ("hair_long_covered", dyed([nape(), mane(1.5)])),
        ("hair_ponytail", join([dyed([combed()]), ponytail(1.74, -0.15)])),
        ("hair_ponytail_covered", join([dyed([nape()]), ponytail(1.47, -0.13)])),
        ("hair_bun", join([dyed([combed()]), bun(1.86, -0.11)])),
        ("hair_bun_covered", join([dyed([nape()]), bun(1.46, -0.24)])),
        ("hair_braids", join([dyed([combed()]), braids()])),
        ("hair_braids_covered", join([dyed([nape()]), braids()])),
        ("hair_curls", dyed([curls(1.9)])),
        ("hair_curls_covered", dyed([curls(1.58), nape()])),
        ("hair_crest", dyed([crest()])),
        ("hair_crest_covered", dyed([sideburns()])),
        ("beard_moustache", dyed([whiskers()])),
        ("beard_short", dyed([full(1.37).warped(|at| at.with_z(at.z.min(0.185)))])),
        (
            "beard_long",
            dyed([full(1.16).warped(|at| at.with_z(at.z + (1.4 - at.y).max(0.0) * 0.3))]),
        ),
    ]
}

fn dyed<const N: usize>(parts: [Mesh; N]) -> Mesh {
    join(parts).paint(WHITE).mottled(0.22).on(Head).dyed(Dye::Hair)
}

/// Close to the head, and parted in the middle.
#[rustfmt::skip]
fn combed() -> Mesh {
    let cap = [
        [1.5, 0.12, 0.08, -0.08], [1.65, 0.185, 0.16, -0.035], [1.72, 0.18, 0.185, 0.0],
        [1.785, 0.13, 0.14, -0.005], [1.815, 0.05, 0.06, -0.01],
    ];
    let sweep = [[0.0, 1.76, 0.13, 0.04], [0.1, 1.7, 0.125, 0.045], [0.165, 1.56, 0.06, 0.0]];
    join([loft(8, &cap), tube(4, &sweep).paired()])
}

fn sideburns() -> Mesh {
    block(0.03, 0.16, 0.06).turned(-0.5).at(0.142, 1.58, 0.07).paired()
}

fn nape() -> Mesh {
    let fringe = row(4, 0.075, |_| gem(0.05, 0.09).scaled(1.0, 1.0, 0.5).at(0.0, 1.685, 0.15));
    join([loft(8, &[[1.44, 0.11, 0.07, -0.1], [1.66, 0.175, 0.15, -0.04]]), sideburns(), fringe])
}

/// It falls from `top`, over the cloak.
fn mane(top: f32) -> Mesh {
    let lock = |number: u32| {
        let way = around(0.24 + 0.52 * number as f32 / 8.0);
        let (x, z, hem) = (way.x, way.z, 1.2 - 0.12 * way.x.abs() * way.z + 0.03 * roll(number));
        let shoulder = 0.17 * x.abs().powi(4);
        tube(
            4,
            &[
                [x * 0.15, top, z * 0.14 - 0.02, 0.055],
                [x * 0.185, 1.45, z * 0.2 - 0.02, 0.065],
                [x * 0.19, hem + shoulder, z * 0.29 - 0.02, 0.01],
            ],
        )
    };
    join((0..9).map(lock))
}

fn ponytail(y: f32, z: f32) -> Mesh {
    let fall = (y - 1.1).min(0.52);
    let path = [
        [0.0, y, z, 0.04],
        [0.0, y + 0.03, z - 0.11, 0.045],
        [0.0, y - 0.08, z - 0.19, 0.085],
        [0.0, y - fall * 0.65, z - 0.19, 0.06],
        [0.02, y - fall, z - 0.17, 0.0],
    ];
    join([dyed([tube(5, &path)]), ribbon(0.058).at(0.0, y + 0.025, z - 0.09)])
}

fn bun(y: f32, z: f32) -> Mesh {
    let pin = beam([-0.15, y - 0.02, z], [0.16, y + 0.06, z], 0.012).paint(BRASS).on(Head);
    join([dyed([pebble(0.115).at(0.0, y, z)]), pin])
}

fn braids() -> Mesh {
    let place = |part: Mesh, down: f32| {
        part.at(0.175 - 0.006 * down, 1.53 - 0.075 * down, 0.07 + 0.042 * down.min(4.0)).paired()
    };
    let plaits = (0..6).map(|number| {
        let plait = gem(0.058 - 0.003 * number as f32, 0.15);
        place(plait.rolled(if number % 2 == 0 { 0.3 } else { -0.3 }), number as f32)
    });
    join([dyed([join(plaits)]), place(ribbon(0.04), 4.6)])
}

fn ribbon(radius: f32) -> Mesh {
    pebble(radius).on(Head).dyed(Dye::Cloak)
}

/// Those that are lower than `top`.
fn curls(top: f32) -> Mesh {
    let rings = [
        (1.55, 0.15, 8, -0.04),
        (1.67, 0.17, 9, 0.03),
        (1.77, 0.135, 8, 1.0),
        (1.84, 0.06, 4, 1.0),
    ];
    let rings = rings.into_iter().filter(|(y, ..)| *y < top);
    join(rings.flat_map(|(y, out, count, front): (f32, f32, u32, f32)| {
        let places = (0..count).map(move |it| (it, around((it as f32 + 0.5) / count as f32) * out));
        places.filter(move |(_, at)| at.z < front).map(move |(number, at)| {
            pebble(0.09 + 0.01 * roll(number)).turned(number as f32).at(at.x, y, at.z - 0.015)
        })
    }))
}

fn crest() -> Mesh {
    join((0..6).map(|number| {
        let tuft = lathe(4, &[(0.1, 0.085), (0.2, 0.08), (0.35 + 0.02 * roll(number), 0.0)]);
        tuft.scaled(0.75, 1.0, 1.0).pitched(0.55 - 0.42 * number as f32).at(0.0, 1.62, 0.0)
    }))
}

fn whiskers() -> Mesh {
    let half = [[0.0, 1.526, 0.175, 0.02], [0.06, 1.512, 0.165, 0.024], [0.115, 1.475, 0.14, 0.0]];
    tube(4, &half).paired()
}
