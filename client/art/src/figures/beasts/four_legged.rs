//! The boar, the wolf and the crypt hound, which share their legs and their gaits.

use super::{IVORY, attack, death, trunk, wave};
use crate::{
    figures::{Armature, Bone::*, Clip, Figure, clips::cycle, parts::SHADOW, pose::Pose},
    mesh::{Dye, Mesh, join, roll},
    shapes::*,
};

const LEG_X: f32 = 0.2;
const FRONT_Z: f32 = 0.42;
const HIND_Z: f32 = -0.5;
const KNEE_Y: f32 = 0.38;

fn armature() -> Armature {
    Armature::beast(&[
        (Hips, [0.0, 0.85, 0.0]),
        (Head, [0.0, 0.95, 0.55]),
        (Jaw, [0.0, 1.05, 0.9]),
        (Tail, [0.0, 0.95, -0.7]),
        (LeftArm, [LEG_X, 0.78, FRONT_Z]),
        (LeftForeArm, [LEG_X, KNEE_Y, FRONT_Z]),
        (LeftUpLeg, [LEG_X, 0.78, HIND_Z]),
        (LeftLeg, [LEG_X, KNEE_Y, HIND_Z]),
        (LeftFoot, [LEG_X, 0.0, HIND_Z]),
    ])
}

fn legs(thick: f32, feet: u32) -> Mesh {
    let leg = |(z, knee_back, upper, lower): (f32, f32, _, _)| {
        let thigh = [
            [KNEE_Y - 0.05, 0.06, 0.07, -knee_back],
            [0.7, 0.11, 0.17, 0.0],
            [0.92, 0.05, 0.1, 0.0],
        ];
        let shin = [[0.06, 0.05, 0.05, 0.0], [KNEE_Y + 0.04, 0.06, 0.07, -knee_back]];
        let foot = loft(6, &[[0.0, 0.075, 0.1, 0.03], [0.1, 0.055, 0.06, 0.0]]).paint(feet);
        let hide = join([loft(6, &thigh).on(upper), loft(6, &shin).on(lower)]).paint(0xd0d0d0);
        join([hide.dyed(Dye::Tint), foot.on(lower)]).scaled(thick, 1.0, thick).at(LEG_X, 0.0, z)
    };
    join([(FRONT_Z, 0.0, LeftArm, LeftForeArm), (HIND_Z, 0.08, LeftUpLeg, LeftLeg)].map(leg))
        .paired()
}

/// `offsets` are the phases of the left front, right front, left hind and right hind legs.
fn stepping(phase: f32, swing: f32, offsets: [f32; 4]) -> Pose {
    let legs = [
        (LeftArm, LeftForeArm),
        (RightArm, RightForeArm),
        (LeftUpLeg, LeftLeg),
        (RightUpLeg, RightLeg),
    ];
    legs.into_iter().zip(offsets).fold(Pose::REST, |pose, ((upper, lower), offset)| {
        let lifted = wave(phase + offset - 0.25).max(0.0);
        pose.pitched(upper, swing * wave(phase + offset)).pitched(lower, 1.8 * swing * lifted)
    })
}

fn clips(attack: Clip, half_width: f32) -> Vec<Clip> {
    let sniffing = |phase: f32| {
        Pose::REST
            .shifted(Hips, [0.0, 0.008 * wave(2.0 * phase), 0.0])
            .turned(Head, [0.1 + 0.12 * wave(phase), 0.2 * wave(phase + 0.25), 0.0])
            .turned(Tail, [0.0, 0.35 * wave(2.0 * phase), 0.0])
    };
    let trotting = |phase: f32| {
        stepping(phase, 0.42, [0.0, 0.5, 0.5, 0.0])
            .shifted(Hips, [0.0, 0.02 * wave(2.0 * phase + 0.25) - 0.03, 0.0])
            .pitched(Head, 0.1 + 0.05 * wave(2.0 * phase))
            .turned(Tail, [0.1, 0.2 * wave(phase), 0.0])
    };
    let galloping = |phase: f32| {
        stepping(phase, 0.7, [0.0, 0.1, 0.5, 0.6])
            .shifted(Hips, [0.0, 0.05 * wave(phase + 0.5) - 0.03, 0.0])
            .pitched(Hips, 0.1 * wave(phase + 0.15))
            .pitched(Head, 0.2 - 0.1 * wave(phase + 0.15))
            .pitched(Tail, 0.5)
    };
    let reeling = Pose::REST.turned(Hips, [-0.25, 0.0, 0.3]).pitched(Head, -0.5).pitched(Jaw, 0.5);
    let down = stepping(0.2, 0.4, [0.0, 0.5, 0.1, 0.6])
        .shifted(Hips, [-0.2, half_width - 0.85, 0.0])
        .turned(Hips, [0.0, 0.0, 1.5])
        .turned(Head, [0.2, -0.2, 0.0])
        .pitched(Jaw, 0.35);
    vec![
        cycle("idle", 3.2, 16, sniffing),
        cycle("walk", 0.8, 16, trotting),
        cycle("run", 0.5, 16, galloping),
        attack,
        death(reeling, down),
    ]
}

/// Its weight is back on its haunches.
fn crouched() -> Pose {
    Pose::REST
        .shifted(Hips, [0.0, -0.1, -0.28])
        .pitched(Hips, 0.12)
        .both(LeftArm, [-0.6, 0.0, 0.0])
        .both(LeftUpLeg, [-0.7, 0.0, 0.0])
        .both(LeftLeg, [0.6, 0.0, 0.0])
}

fn springing() -> Pose {
    Pose::REST
        .shifted(Hips, [0.0, 0.08, 0.35])
        .pitched(Hips, -0.25)
        .both(LeftArm, [-0.7, 0.0, 0.0])
        .both(LeftForeArm, [0.7, 0.0, 0.0])
        .both(LeftUpLeg, [0.75, 0.0, 0.0])
}

pub(super) fn boar() -> Figure {
    let body = trunk(
        8,
        &[
            [-0.82, 0.14, 0.16, 0.82],
            [-0.55, 0.36, 0.36, 0.8],
            [0.0, 0.42, 0.44, 0.82],
            [0.4, 0.43, 0.5, 0.88],
            [0.68, 0.3, 0.36, 0.86],
        ],
    );
    let head =
        trunk(6, &[[0.5, 0.36, 0.38, 0.88], [0.85, 0.3, 0.3, 0.8], [1.25, 0.14, 0.13, 0.64]]);
    let ear = gem(0.12, 0.36).scaled(1.0, 1.0, 0.4).rolled(-0.6).at(0.28, 1.18, 0.74).paired();
    let snout = trunk(6, &[[1.24, 0.16, 0.14, 0.64], [1.31, 0.16, 0.14, 0.63]]).paint(0xd89888);
    let tusk =
        tube(5, &[[0.12, 0.58, 1.08, 0.055], [0.27, 0.66, 1.2, 0.05], [0.29, 0.98, 1.24, 0.0]]);
    let face = join([
        tusk.paint(IVORY),
        gem(0.035, 0.07).at(0.06, 0.64, 1.3).paint(SHADOW),
        gem(0.045, 0.06).at(0.19, 0.92, 0.96).paint(0xff5030).glowing(),
    ]);
    let bristles = (0..7).map(|number| {
        let back = number as f32;
        let tuft = gem(0.13, 0.5 + 0.08 * roll(number)).scaled(0.6, 1.0, 1.2).pitched(-0.5);
        tuft.at(0.0, 1.36 - 0.04 * back, 0.5 - 0.17 * back)
    });
    let tail =
        tube(4, &[[0.0, 0.92, -0.76, 0.04], [0.0, 1.02, -0.95, 0.03], [0.0, 0.76, -1.02, 0.02]]);
    let hide = join([body, join([head, ear]).on(Head), tail.on(Tail)]);
    let mesh = join([
        hide.graded((0.4, 0xc0c0c0), (1.0, 0xffffff)).mottled(0.2).dyed(Dye::Tint),
        join([snout, face.paired()]).on(Head),
        join(bristles).paint(0x3a2a22),
        legs(1.35, SHADOW),
    ]);
    let toss = springing().turned(Head, [-0.7, 0.0, 0.3]);
    let goring = attack(crouched().pitched(Head, 0.45), springing().pitched(Head, 0.1), toss);
    Figure { mesh, armature: armature(), clips: clips(goring, 0.4) }
}

pub(super) fn wolf() -> Figure {
    const PALE: u32 = 0xe4e2dc;
    let body = trunk(
        8,
        &[
            [-0.74, 0.1, 0.1, 0.88],
            [-0.52, 0.22, 0.21, 0.85],
            [-0.2, 0.19, 0.17, 0.87],
            [0.25, 0.27, 0.3, 0.84],
            [0.6, 0.22, 0.26, 0.9],
        ],
    );
    let head = trunk(
        6,
        &[
            [0.45, 0.26, 0.27, 0.98],
            [0.78, 0.23, 0.21, 1.15],
            [0.98, 0.17, 0.14, 1.17],
            [1.04, 0.1, 0.075, 1.12],
            [1.3, 0.07, 0.055, 1.1],
        ],
    );
    let ear = lathe(4, &[(0.0, 0.1), (0.27, 0.0)]).rolled(-0.2).at(0.11, 1.28, 0.8).paired();
    let ruff = radial(9, |_| gem(0.13, 0.46).pitched(2.5).at(0.0, 0.0, 0.24)).pitched(1.15);
    let jaw = trunk(6, &[[0.88, 0.12, 0.06, 1.02], [1.25, 0.055, 0.03, 1.02]]).paint(PALE);
    let face = join([
        join([1.12, 1.23].map(|z| gem(0.022, 0.12).at(0.05, 1.04, z))).paint(IVORY),
        gem(0.04, 0.05).at(0.105, 1.23, 0.98).paint(0xffd23c).glowing(),
    ]);
    let tail = tube(
        5,
        &[
            [0.0, 0.93, -0.68, 0.05],
            [0.0, 0.88, -0.95, 0.12],
            [0.0, 0.7, -1.2, 0.11],
            [0.0, 0.58, -1.42, 0.0],
        ],
    );
    let coat = join([body, join([head, ear]).on(Head), tail.on(Tail)]);
    let mesh = join([
        coat.graded((0.7, 0xffffff), (1.3, 0xc0c0c8)).mottled(0.18).dyed(Dye::Tint),
        join([
            ruff.at(0.0, 0.98, 0.56).paint(PALE).mottled(0.25),
            face.paired(),
            pebble(0.05).at(0.0, 1.14, 1.3).paint(SHADOW),
        ])
        .on(Head),
        jaw.on(Jaw),
        legs(1.0, PALE),
    ]);
    Figure { mesh, armature: armature(), clips: clips(biting(), 0.26) }
}

fn biting() -> Clip {
    let snarl = crouched().pitched(Head, 0.25).pitched(Jaw, 0.35);
    let snap = springing().turned(Head, [0.5, 0.0, 0.4]);
    attack(snarl, springing().pitched(Head, 0.2).pitched(Jaw, 0.8), snap)
}

/// Bare bones, round a cold fire.
pub(super) fn crypt_hound() -> Figure {
    const CORPSE_LIGHT: u32 = 0x5affc8;
    let spine = [
        [0.0, 0.92, -0.72, 0.05],
        [0.0, 1.0, -0.2, 0.05],
        [0.0, 1.1, 0.35, 0.07],
        [0.0, 1.05, 0.7, 0.06],
    ];
    let rib = |number: u8| {
        let (z, size) = (0.45 - 0.15 * f32::from(number), 1.0 - 0.12 * f32::from(number));
        let top = 1.08 - 0.02 * f32::from(number);
        let bow = [
            [0.0, top, z, 0.035],
            [0.28 * size, top - 0.2 * size, z, 0.035],
            [0.08, top - 0.52 * size, z, 0.015],
        ];
        let spike = lathe(3, &[(0.0, 0.05), (0.28 * size, 0.0)]).pitched(-0.5).at(0.0, top, z);
        join([tube(4, &bow).paired(), spike])
    };
    let pelvis =
        trunk(6, &[[-0.68, 0.12, 0.08, 0.9], [-0.45, 0.24, 0.1, 0.9], [-0.3, 0.06, 0.05, 0.96]]);
    let skull = [
        [0.66, 0.12, 0.12, 1.12],
        [0.82, 0.2, 0.17, 1.16],
        [1.0, 0.13, 0.1, 1.15],
        [1.34, 0.07, 0.05, 1.1],
    ];
    let horn =
        tube(4, &[[0.12, 1.26, 0.82, 0.06], [0.2, 1.4, 0.66, 0.04], [0.18, 1.42, 0.44, 0.0]]);
    let fangs = join([1.08, 1.18, 1.28].map(|z| gem(0.024, 0.15).at(0.055, 1.03, z)));
    let jaw = trunk(6, &[[0.86, 0.12, 0.05, 1.0], [1.28, 0.05, 0.025, 0.98]]);
    let tail = [[0.0, 0.93, -0.7, 0.04], [0.0, 0.98, -1.0, 0.035], [0.0, 1.2, -1.25, 0.0]];
    let bones = join([
        join([tube(5, &spine), join((0..5).map(rib)), pelvis]),
        join([trunk(6, &skull), join([horn, fangs]).paired()]).on(Head),
        jaw.on(Jaw),
        tube(4, &tail).on(Tail),
    ]);
    let fire = join([
        trunk(5, &[[-0.2, 0.0, 0.0, 0.88], [0.25, 0.13, 0.15, 0.84], [0.55, 0.0, 0.0, 0.9]]),
        gem(0.055, 0.08).at(0.105, 1.2, 0.95).paired().on(Head),
    ]);
    let collar = hoop(7, 0.15, 0.045).pitched(1.4).at(0.0, 1.07, 0.6).paint(0x5a9484).on(Head);
    let mesh = join([
        bones.mottled(0.25).dyed(Dye::Tint),
        fire.paint(CORPSE_LIGHT).mottled(0.4).glowing(),
        collar,
        legs(0.7, SHADOW),
    ]);
    Figure { mesh, armature: armature(), clips: clips(biting(), 0.24) }
}
