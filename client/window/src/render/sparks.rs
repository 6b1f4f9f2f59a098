//! What is small, bright and brief: projectiles, bursts, and the signs of status effects.

use std::{f32::consts::TAU, time::Instant};

use glam::{Affine3A, Quat, Vec2, Vec3};
use waystone_proto::snapshot::Afflictions;
use waystone_session::{Flash, Scene};

use super::{
    mesh::{Blocks, Paint},
    scenery::scatter,
};

const BURST_S: f32 = 0.6;

pub(super) fn shots_and_bursts(blocks: &mut Blocks, scene: &Scene, now: Instant) {
    let content = &scene.land.content;
    for shot in scene.shots(now) {
        if let Some(projectile) = content.items.weapon_or_starting(shot.item).projectile {
            let along = Affine3A::from_rotation_translation(
                Quat::from_rotation_arc(Vec3::Z, shot.direction),
                shot.position,
            );
            let width = 2.0 * projectile.radius;
            let size = if projectile.returns {
                [width, 0.05, 0.15]
            } else {
                [width, width, width.max(projectile.speed / 40.0)]
            };
            blocks.add(along, [0.0; 3], size, Paint::from(projectile.colour).glowing(0.7));
        }
    }
    for (age, flash) in scene.flashes(now).filter(|(age, _)| *age < BURST_S) {
        let &Flash::Effect(id, at) = flash else { continue };
        let Some(effect) = content.effect(id) else { continue };
        let part = age / BURST_S;
        for number in 0..effect.sparks {
            let roll =
                |axis: f32| scatter(Vec2::new(at.x + number as f32, at.z + axis)) * 2.0 - 1.0;
            let flown = Vec3::new(roll(1.0), roll(2.0) + 0.4, roll(3.0)).normalize_or_zero()
                * effect.spread
                * part.sqrt();
            mote(
                blocks,
                at + flown - Vec3::Y * part * part * 0.5,
                0.12 * (1.0 - part),
                effect.colour.into(),
            );
        }
    }
}

pub(super) fn afflictions(blocks: &mut Blocks, feet: Vec3, afflictions: Afflictions, clock_s: f32) {
    // Each sign's colour, its height, and how far its motes rise.
    for (affliction, colour, height, rise) in [
        (Afflictions::POISONED, 0x8fe04a, 0.9, 0.9),
        (Afflictions::BURNING, 0xff8a24, 0.3, 1.5),
        (Afflictions::SLOWED, 0x7fc8ff, 0.12, 0.0),
        (Afflictions::STUNNED, 0xffe860, 1.95, 0.0),
    ] {
        for part in (0..6)
            .map(|number| (clock_s + number as f32 / 6.0).fract())
            .filter(|_| afflictions.has(affliction))
        {
            let turns = if rise > 0.0 { 2.3 } else { 1.0 };
            mote(
                blocks,
                feet + around(part * turns, 0.35) + Vec3::Y * (height + rise * part),
                0.09,
                Paint::hex(colour),
            );
        }
    }
}

pub(super) fn target_ring(blocks: &mut Blocks, feet: Vec3, clock_s: f32) {
    for number in 0..16 {
        mote(
            blocks,
            feet + around(number as f32 / 16.0 + clock_s * 0.1, 0.7) + Vec3::Y * 0.08,
            0.08,
            Paint::hex(0xff4a3a),
        );
    }
}

fn around(turns: f32, radius: f32) -> Vec3 {
    Quat::from_rotation_y(TAU * turns) * Vec3::Z * radius
}

fn mote(blocks: &mut Blocks, at: Vec3, size: f32, paint: Paint) {
    blocks.add(Affine3A::from_translation(at), [0.0; 3], [size; 3], paint.glowing(1.0));
}
