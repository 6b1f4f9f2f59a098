//! Coloured triangles, and the ways of moving, painting and binding them.

use glam::{Affine3A, Quat, Vec3};

use crate::figures::Bone;

/// A material. The window colours all but `Plain` by their names; docs/window.md lists them.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Dye {
    #[default]
    Plain,
    Tint,
    Leaves,
    Grass,
    Rock,
    /// A player's own colours.
    Skin,
    Hair,
    Tunic,
    Cloak,
}

#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub(crate) at: Vec3,
    /// In linear light.
    pub(crate) colour: Vec3,
    /// Two bones, and the second one's share.
    pub(crate) bones: (Bone, Bone, f32),
}

#[derive(Clone, Copy)]
pub(crate) struct Face {
    pub(crate) corners: [Corner; 3],
    pub(crate) dye: Dye,
    pub(crate) glows: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Mesh(pub(crate) Vec<Face>);

/// From -1 to 1, and unrelated from one seed to the next.
pub(crate) fn roll(seed: u32) -> f32 {
    let bits = (seed ^ 0x9e37_79b9).wrapping_mul(0x85eb_ca6b);
    let bits = (bits ^ bits >> 15).wrapping_mul(0xc2b2_ae35);
    ((bits ^ bits >> 13) >> 8) as f32 / (1 << 23) as f32 - 1.0
}

/// A seed that is the same for corners at the same position, so that they move together.
fn seed_of(at: Vec3) -> u32 {
    let [x, y, z] = (at * 500.0).round().as_ivec3().to_array().map(i32::cast_unsigned);
    x.wrapping_mul(73_856_093) ^ y.wrapping_mul(19_349_663) ^ z.wrapping_mul(83_492_791)
}

pub(crate) fn join(parts: impl IntoIterator<Item = Mesh>) -> Mesh {
    Mesh(parts.into_iter().flat_map(|part| part.0).collect())
}

impl Mesh {
    /// Anticlockwise, seen from outside.
    pub(crate) fn triangle(&mut self, points: [Vec3; 3]) {
        if (points[1] - points[0]).cross(points[2] - points[0]).length_squared() > 1e-14 {
            let corner =
                |at| Corner { at, colour: Vec3::ONE, bones: (Bone::Hips, Bone::Hips, 0.0) };
            self.0.push(Face { corners: points.map(corner), dye: Dye::Plain, glows: false });
        }
    }

    fn each_face(mut self, change: impl FnMut(&mut Face)) -> Self {
        self.0.iter_mut().for_each(change);
        self
    }

    fn each_corner(self, mut change: impl FnMut(&mut Corner)) -> Self {
        self.each_face(|face| face.corners.iter_mut().for_each(&mut change))
    }

    pub(crate) fn warped(self, warp: impl Fn(Vec3) -> Vec3) -> Self {
        self.each_corner(|corner| corner.at = warp(corner.at))
    }

    pub(crate) fn placed(self, by: Affine3A) -> Self {
        self.warped(|at| by.transform_point3(at))
    }

    pub(crate) fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.warped(|at| at + Vec3::new(x, y, z))
    }

    pub(crate) fn scaled(self, x: f32, y: f32, z: f32) -> Self {
        self.warped(|at| at * Vec3::new(x, y, z))
    }

    pub(crate) fn sized(self, by: f32) -> Self {
        self.scaled(by, by, by)
    }

    /// Its top leans forward, towards +z.
    pub(crate) fn pitched(self, radians: f32) -> Self {
        self.warped(|at| Quat::from_rotation_x(radians) * at)
    }

    pub(crate) fn turned(self, radians: f32) -> Self {
        self.warped(|at| Quat::from_rotation_y(radians) * at)
    }

    /// Its top leans towards -x.
    pub(crate) fn rolled(self, radians: f32) -> Self {
        self.warped(|at| Quat::from_rotation_z(radians) * at)
    }

    pub(crate) fn rough(self, metres: f32) -> Self {
        self.warped(|at| {
            at + Vec3::from([1, 2, 3].map(|axis| roll(seed_of(at).wrapping_add(axis)))) * metres
        })
    }

    /// Itself and its mirror image, on the bones of the other side.
    pub(crate) fn paired(self) -> Self {
        let other = self.clone().scaled(-1.0, 1.0, 1.0).each_face(|face| face.corners.reverse());
        let swap = |(first, second, share): (Bone, Bone, f32)| {
            (first.opposite(), second.opposite(), share)
        };
        join([self, other.each_corner(|corner| corner.bones = swap(corner.bones))])
    }

    pub(crate) fn two_sided(self) -> Self {
        join([self.clone(), self.each_face(|face| face.corners.reverse())])
    }

    /// Without the faces whose middles fail the test.
    pub(crate) fn keeping(mut self, test: impl Fn(Vec3) -> bool) -> Self {
        self.0.retain(|face| test(face.corners.iter().map(|corner| corner.at).sum::<Vec3>() / 3.0));
        self
    }

    pub(crate) fn paint(self, srgb: u32) -> Self {
        self.each_corner(|corner| corner.colour = linear(srgb))
    }

    /// Fades from one colour at a height to another at another.
    pub(crate) fn graded(self, (low, below): (f32, u32), (high, above): (f32, u32)) -> Self {
        self.each_corner(|corner| {
            let part = ((corner.at.y - low) / (high - low)).clamp(0.0, 1.0);
            corner.colour = linear(below).lerp(linear(above), part);
        })
    }

    /// Darkens each face by a different share, up to `most`.
    pub(crate) fn mottled(self, most: f32) -> Self {
        self.each_face(|face| {
            let seed = seed_of(face.corners.iter().map(|corner| corner.at).sum());
            let shade = 1.0 - most * (roll(seed) * 0.5 + 0.5);
            face.corners.iter_mut().for_each(|corner| corner.colour *= shade);
        })
    }

    /// Darkens all of it by a share that the seed decides. Its corners stay shared, so it takes
    /// less room in a file than mottling does.
    pub(crate) fn varied(self, seed: u32) -> Self {
        self.each_corner(|corner| corner.colour *= 0.84 + 0.16 * roll(seed))
    }

    pub(crate) fn dyed(self, dye: Dye) -> Self {
        self.each_face(|face| face.dye = dye)
    }

    pub(crate) fn glowing(self) -> Self {
        self.each_face(|face| face.glows = true)
    }

    pub(crate) fn on(self, bone: Bone) -> Self {
        self.bound(|_| (bone, bone, 0.0))
    }

    /// Skins the mesh to `upper`, blending to `lower` across the joint between them.
    pub(crate) fn across(self, upper: Bone, lower: Bone) -> Self {
        const BLEND_M: f32 = 0.12;
        let joint = if upper == Bone::Spine { upper } else { lower }.rest().y;
        self.bound(|at| (upper, lower, (0.5 + (joint - at.y) / BLEND_M).clamp(0.0, 1.0)))
    }

    pub(crate) fn bound(self, bones: impl Fn(Vec3) -> (Bone, Bone, f32)) -> Self {
        self.each_corner(|corner| corner.bones = bones(corner.at))
    }
}

fn linear(srgb: u32) -> Vec3 {
    let [_, channels @ ..] = srgb.to_be_bytes();
    Vec3::from(channels.map(|byte| match f32::from(byte) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => libm::powf((light + 0.055) / 1.055, 2.4),
    }))
}
