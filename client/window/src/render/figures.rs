//! Players and monsters, made of blocks and posed in code.

use std::{
    collections::HashMap,
    f32::consts::{FRAC_PI_2, TAU},
    time::Instant,
};

use glam::{Affine3A, Vec2, Vec3};
use waystone_game::Land;
use waystone_proto::{
    ItemId, UnitId, Yaw,
    snapshot::{Afflictions, Motion},
    v1::UnitKind,
};
use waystone_session::{Pose, Scene};

use super::{
    mesh::{Blocks, Paint},
    props, sparks,
};
use crate::camera::on_ground;

/// Ground covered by two steps. The legs go by distance, so the feet keep pace.
const STRIDE_M: f32 = 1.7;
const TUNICS: [u32; 6] = [0x3f6fb5, 0xb5483f, 0xd0a23c, 0x7b55a8, 0x2f9488, 0xc9743a];

struct Likeness {
    skin: Paint,
    tunic: Paint,
    legs: Paint,
    hair: Paint,
    eyes: Paint,
    size: f32,
    /// Of the limbs and trunk, as a share of a player's.
    girth: f32,
}

impl Likeness {
    /// The same for one name on every screen and in every land.
    fn of(kind: UnitKind, name: &str, land: &Land) -> Self {
        if let Some(monster) =
            land.content.bestiary.named(name).filter(|_| kind == UnitKind::Monster)
        {
            let (hide, size) = (Paint::from(monster.colour), monster.size);
            let eyes = Paint::hex(0xff3018).glowing(1.0);
            return Self {
                skin: hide,
                tunic: hide.shaded(0.85),
                legs: hide,
                hair: hide,
                eyes,
                size,
                girth: 0.55 * size * size,
            };
        }
        let tunic = Paint::hex(TUNICS[name.bytes().map(usize::from).sum::<usize>() % TUNICS.len()]);
        let [skin, legs, hair, eyes] = [0xe3b48f, 0x4a4038, 0x53392a, 0x1c1a19].map(Paint::hex);
        Self { skin, tunic, legs, hair, eyes, size: 1.0, girth: 1.0 }
    }
}

struct Actor<'a> {
    id: UnitId,
    kind: UnitKind,
    name: &'a str,
    pose: Pose,
    weapon: ItemId,
    afflictions: Afflictions,
}

/// What carries over from frame to frame.
#[derive(Clone, Copy)]
struct Bearing {
    position: Vec2,
    yaw: Yaw,
    phase: f32,
    stride: f32,
    /// From 0, upright, to 1, lying down.
    fallen: f32,
}

impl Bearing {
    fn towards(last: Option<&Self>, pose: Pose, elapsed_s: f32) -> Self {
        let fallen = f32::from(pose.motion == Motion::Dead);
        let fresh =
            Self { position: pose.position, yaw: pose.yaw, phase: 0.0, stride: 0.0, fallen };
        // The dead do not get up: they return as a fresh figure.
        let last = last.filter(|last| last.fallen <= fallen).unwrap_or(&fresh);
        let ease = 1.0 - (-14.0 * elapsed_s).exp();
        let stride = match pose.motion {
            Motion::Walk => 0.55,
            Motion::Run => 0.9,
            _ => 0.0,
        };
        Self {
            position: pose.position,
            yaw: last.yaw.lerp(pose.yaw, ease),
            phase: (last.phase + TAU * last.position.distance(pose.position) / STRIDE_M) % TAU,
            stride: last.stride + (stride - last.stride) * ease,
            fallen: (last.fallen + elapsed_s * 2.5).min(fallen),
        }
    }
}

#[derive(Default)]
pub(crate) struct Figures {
    bearings: HashMap<UnitId, Bearing>,
    clock_s: f32,
}

impl Figures {
    /// All that moves in a scene.
    pub(crate) fn stage(
        &mut self,
        scene: &Scene,
        own_name: &str,
        now: Instant,
        elapsed_s: f32,
    ) -> Blocks {
        let (condition, land) = (scene.condition, &scene.land);
        let own = Actor {
            id: scene.unit,
            kind: UnitKind::Player,
            name: own_name,
            pose: scene.own_pose(now),
            weapon: condition.weapon,
            afflictions: condition.afflictions,
        };
        let others = scene.others().map(|other| Actor {
            id: other.state().id,
            kind: other.kind,
            name: &other.name,
            pose: scene.pose_of(other, now),
            weapon: other.weapon,
            afflictions: other.state().afflictions,
        });

        self.clock_s = (self.clock_s + elapsed_s) % 3600.0;
        let (mut blocks, last_frame) = (Blocks::default(), std::mem::take(&mut self.bearings));
        for actor in std::iter::once(own).chain(others) {
            let bearing = Bearing::towards(last_frame.get(&actor.id), actor.pose, elapsed_s);
            self.bearings.insert(actor.id, bearing);
            let feet = on_ground(land, bearing.position);
            let root =
                Affine3A::from_translation(feet) * Affine3A::from_rotation_y(bearing.yaw.radians());
            match land.content.bestiary.named(actor.name).filter(|_| actor.kind == UnitKind::Hazard)
            {
                Some(hazard) => props::hazard(&mut blocks, root, hazard, actor.pose.swing),
                None => figure(&mut blocks, root, &actor, bearing, land),
            }
            sparks::afflictions(&mut blocks, feet, actor.afflictions, self.clock_s);
            if scene.target == Some(actor.id) && actor.pose.motion != Motion::Dead {
                sparks::target_ring(&mut blocks, feet, self.clock_s);
            }
        }
        sparks::shots_and_bursts(&mut blocks, scene, now);
        blocks
    }
}

/// A figure faces +z, so its right hand is at -x.
fn figure(blocks: &mut Blocks, root: Affine3A, actor: &Actor<'_>, bearing: Bearing, land: &Land) {
    let Likeness { skin, tunic, legs, hair, eyes, size, girth } =
        Likeness::of(actor.kind, actor.name, land);
    let stride = bearing.phase.sin() * bearing.stride;
    let root =
        root * Affine3A::from_translation(
            Vec3::Y * (0.15 * bearing.fallen - 0.4 * (1.0 - stride.cos())),
        ) * Affine3A::from_rotation_x(-FRAC_PI_2 * bearing.fallen * bearing.fallen)
            * Affine3A::from_scale(Vec3::splat(size));
    let joint = |x, y, angle| {
        root * Affine3A::from_translation(Vec3::new(x, y, 0.0)) * Affine3A::from_rotation_x(angle)
    };
    let chest = 0.26 + 0.2 * girth;

    blocks.add(root, [0.0, 1.1, 0.0], [chest, 0.62, 0.26 * girth], tunic);
    blocks.add(root, [0.0, 0.92, 0.0], [chest + 0.02, 0.07, 0.26 * girth + 0.02], hair);
    blocks.add(root, [0.0, 1.58, 0.01], [0.28, 0.3, 0.28], skin);
    blocks.add(root, [0.0, 1.66, -0.03], [0.31, 0.2, 0.28], hair);
    for side in [-1.0, 1.0] {
        blocks.add(root, [side * 0.06, 1.59, 0.15], [0.05, 0.05, 0.02], eyes);
        blocks.add(
            joint(side * 0.12, 0.82, side * stride),
            [0.0, -0.41, 0.0],
            [0.18 * girth, 0.82, 0.2 * girth],
            legs,
        );

        let (is_armed, weapon) = (side < 0.0, land.content.items.weapon_or_starting(actor.weapon));
        let attacks = is_armed && actor.pose.motion == Motion::Attack;
        let angle = if attacks {
            arm_angle(actor.pose.swing, weapon.hit_at_ms as f32 / weapon.swing_ms as f32)
        } else {
            -side * stride * 0.7
        };
        let shoulder = joint(side * (chest / 2.0 + 0.07), 1.36, angle);
        blocks.add(shoulder, [0.0, -0.2, 0.0], [0.13 * girth, 0.46, 0.15 * girth], tunic);
        blocks.add(shoulder, [0.0, -0.5, 0.0], [0.11, 0.16, 0.12], skin);
        if let Some(look) = land
            .content
            .items
            .get(actor.weapon)
            .and_then(|item| item.look.as_ref())
            .filter(|_| is_armed)
        {
            let fist = shoulder
                * Affine3A::from_translation(Vec3::Y * -0.52)
                * Affine3A::from_rotation_x(1.25);
            props::weapon(blocks, fist * Affine3A::from_scale(Vec3::splat(1.0 / size)), look);
        }
    }
}

/// Slowly up, quickly down to land at `hit`, and then back to the side.
fn arm_angle(swing: f32, hit: f32) -> f32 {
    let keys = [(0.0, 0.0), (hit * 0.75, -2.5), (hit, -0.5), (1.0001, 0.0)];
    let between = |&[(from, low), (to, high)]: &[(f32, f32); 2]| {
        (swing < to).then(|| low + (high - low) * (swing - from) / (to - from))
    };
    keys.array_windows().find_map(between).unwrap_or(0.0)
}
