//! People, made of blocks and posed in code.

use std::{collections::HashMap, f32::consts::TAU};

use glam::{Affine3A, Vec2, Vec3};
use waystone_game::Land;
use waystone_proto::{UnitId, Yaw, snapshot::Motion};
use waystone_session::Pose;

use super::mesh::{Block, Paint};
use crate::camera::on_ground;

/// Ground covered by two steps. The legs go by distance, so the feet keep pace.
const STRIDE_M: f32 = 1.7;
const TUNICS: [u32; 6] = [0x3f6fb5, 0xb5483f, 0xd0a23c, 0x7b55a8, 0x2f9488, 0xc9743a];

#[derive(Clone, Copy)]
pub(crate) struct Likeness {
    skin: Paint,
    tunic: Paint,
    legs: Paint,
    hair: Paint,
}

impl Likeness {
    /// The same for one name on every screen and in every land.
    pub(crate) fn of_player(name: &str) -> Self {
        let tunic = TUNICS[name.bytes().map(usize::from).sum::<usize>() % TUNICS.len()];
        Self {
            skin: Paint::hex(0xe3b48f),
            tunic: Paint::hex(tunic),
            legs: Paint::hex(0x4a4038),
            hair: Paint::hex(0x53392a),
        }
    }
}

/// What carries over from frame to frame.
#[derive(Clone, Copy)]
struct Gait {
    position: Vec2,
    yaw: Yaw,
    phase: f32,
    swing: f32,
}

#[derive(Default)]
pub(crate) struct Figures {
    last_frame: HashMap<UnitId, Gait>,
    this_frame: HashMap<UnitId, Gait>,
    blocks: Vec<Block>,
}

impl Figures {
    pub(crate) fn add(
        &mut self,
        id: UnitId,
        pose: Pose,
        likeness: Likeness,
        land: &Land,
        elapsed_s: f32,
    ) {
        let fresh = Gait { position: pose.position, yaw: pose.yaw, phase: 0.0, swing: 0.0 };
        let last = self.last_frame.get(&id).copied().unwrap_or(fresh);
        let ease = 1.0 - (-14.0 * elapsed_s).exp();
        let swing = match pose.motion {
            Motion::Walk => 0.55,
            Motion::Run => 0.9,
            _ => 0.0,
        };
        let gait = Gait {
            position: pose.position,
            yaw: last.yaw.lerp(pose.yaw, ease),
            phase: (last.phase + TAU * last.position.distance(pose.position) / STRIDE_M) % TAU,
            swing: last.swing + (swing - last.swing) * ease,
        };
        self.this_frame.insert(id, gait);
        self.build(on_ground(land, pose.position), gait, likeness);
    }

    /// The frame's blocks. Anyone who was not added is forgotten.
    pub(crate) fn finish(&mut self) -> Vec<Block> {
        self.last_frame = std::mem::take(&mut self.this_frame);
        std::mem::take(&mut self.blocks)
    }

    /// A figure faces +z, so its right hand is at -x.
    fn build(&mut self, feet: Vec3, gait: Gait, likeness: Likeness) {
        let stride = gait.phase.sin() * gait.swing;
        let root = Affine3A::from_translation(feet - Vec3::Y * 0.4 * (1.0 - stride.cos()))
            * Affine3A::from_rotation_y(gait.yaw.radians());
        let joint = |x, y, angle| {
            root * Affine3A::from_translation(Vec3::new(x, y, 0.0))
                * Affine3A::from_rotation_x(angle)
        };
        let mut block = |joint: Affine3A, middle: [f32; 3], size: [f32; 3], paint| {
            let shape =
                Affine3A::from_translation(middle.into()) * Affine3A::from_scale(size.into());
            self.blocks.push(Block::new(joint * shape, paint));
        };

        block(root, [0.0, 1.1, 0.0], [0.46, 0.62, 0.26], likeness.tunic);
        block(root, [0.0, 0.92, 0.0], [0.48, 0.07, 0.28], likeness.hair);
        block(root, [0.0, 1.58, 0.01], [0.28, 0.3, 0.28], likeness.skin);
        block(root, [0.0, 1.66, -0.03], [0.31, 0.2, 0.28], likeness.hair);
        for side in [-1.0, 1.0] {
            block(root, [side * 0.06, 1.59, 0.15], [0.04, 0.05, 0.02], Paint::hex(0x1c1a19));
            block(
                joint(side * 0.12, 0.82, side * stride),
                [0.0, -0.41, 0.0],
                [0.18, 0.82, 0.2],
                likeness.legs,
            );
            let shoulder = joint(side * 0.3, 1.36, -side * stride);
            block(shoulder, [0.0, -0.2, 0.0], [0.13, 0.46, 0.15], likeness.tunic);
            block(shoulder, [0.0, -0.5, 0.0], [0.11, 0.16, 0.12], likeness.skin);
        }
    }
}
