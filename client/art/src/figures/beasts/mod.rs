//! What does not go on two legs. Each has bones and clips of its own, and is at least 1 m tall, so
//! that the window takes its size as meant.

mod crawlers;
mod four_legged;
mod toad;
mod wisp;

use std::f32::consts::{FRAC_PI_2, TAU};

use super::{Clip, Figure, clips::keyed, pose::Pose};
use crate::{mesh::Mesh, shapes::loft};

const IVORY: u32 = 0xf4ecd4;

pub(super) fn all() -> [(&'static str, Figure); 7] {
    [
        ("boar", four_legged::boar()),
        ("wolf", four_legged::wolf()),
        ("crypt_hound", four_legged::crypt_hound()),
        ("spider", crawlers::spider()),
        ("scorpion", crawlers::scorpion()),
        ("toad", toad::toad()),
        ("wisp", wisp::wisp()),
    ]
}

/// Ovals along z, the hindmost first: each a place, half a width, half a height and a height.
fn trunk(sides: usize, ovals: &[[f32; 4]]) -> Mesh {
    let upright: Vec<_> = ovals.iter().map(|&[z, wide, tall, y]| [z, wide, tall, -y]).collect();
    loft(sides, &upright).pitched(FRAC_PI_2)
}

/// From -1 to 1 and back, once as the phase goes from 0 to 1.
fn wave(phase: f32) -> f32 {
    libm::sinf(TAU * phase)
}

/// It gathers itself slowly, and strikes at the middle of the clip.
fn attack(gathered: Pose, striking: Pose, after: Pose) -> Clip {
    let keys =
        [(0.3, gathered), (0.42, gathered), (0.5, striking), (0.64, after), (1.0, Pose::REST)];
    keyed("attack", 2.0, &[&[(0.0, Pose::REST)], &keys[..]].concat())
}

fn death(reeling: Pose, down: Pose) -> Clip {
    keyed("death", 1.1, &[(0.0, Pose::REST), (0.3, reeling), (0.65, down), (1.0, down)])
}
