//! What the vertex shaders read.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};

/// Which of the look's colours a vertex is multiplied by. Those up to `Snow` also take their
/// instance's tint.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Dye {
    Plain,
    Tint,
    Leaves,
    Grass,
    Rock,
    Sand,
    Snow,
    /// These four are a figure's own.
    Skin,
    Hair,
    Tunic,
    Cloak,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Vertex {
    pub(crate) position: Vec3,
    /// The fourth component is the [`Dye`].
    pub(crate) normal: [i8; 4],
    /// RGB as the square roots of linear light, which gives dark colours more precision, and then
    /// the glow.
    pub(crate) paint: [u8; 4],
    pub(crate) joints: [u8; 4],
    pub(crate) weights: [u8; 4],
    pub(crate) uv: Vec2,
}

impl Vertex {
    pub(super) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Snorm8x4, 2 => Unorm8x4, 3 => Uint8x4, 4 => Unorm8x4,
            10 => Float32x2
        ],
    };

    pub(crate) fn new(position: Vec3, colour: Vec3, glow: f32, dye: Dye) -> Self {
        let paint = colour.map(f32::sqrt).extend(glow).to_array().map(|x| (x * 255.0 + 0.5) as u8);
        let normal = [0, 127, 0, dye as i8];
        Self { position, normal, paint, joints: [0; 4], weights: [255, 0, 0, 0], uv: Vec2::ZERO }
    }

    pub(crate) fn normal(&self) -> Vec3 {
        Vec3::from([0, 1, 2].map(|axis| f32::from(self.normal[axis]) / 127.0))
    }

    /// In linear light, before any dye.
    pub(crate) fn colour(&self) -> Vec3 {
        Vec3::from([0, 1, 2].map(|channel| f32::from(self.paint[channel]) / 255.0)).powf(2.0)
    }

    pub(crate) fn glows(&self) -> bool {
        self.paint[3] > 127
    }

    pub(crate) fn has_dye(&self, dye: Dye) -> bool {
        self.normal[3] == dye as i8
    }

    pub(crate) fn facing(self, normal: Vec3) -> Self {
        let [x, y, z] = (normal.normalize_or(Vec3::Y) * 127.0).to_array().map(|axis| axis as i8);
        Self { normal: [x, y, z, self.normal[3]], ..self }
    }

    pub(crate) fn flat(corners: [Self; 3]) -> [Self; 3] {
        let [a, b, c] = corners.map(|corner| corner.position);
        corners.map(|corner| corner.facing((b - a).cross(c - a)))
    }
}

/// One copy of a model.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Instance {
    pub(crate) rows: [Vec4; 3],
    pub(crate) tint: Vec3,
    pub(crate) opacity: f32,
    /// How red it is from a blow or, below 0, how dull.
    pub(crate) flash: f32,
    pub(crate) first_joint: f32,
    /// It shrinks away as it gets this far from the eye.
    pub(crate) gone_at_m: f32,
    /// How far the wind moves a point 1 m up.
    pub(crate) sway_m: f32,
}

impl Instance {
    pub(super) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Float32x4
        ],
    };

    pub(crate) fn new(placement: Affine3A) -> Self {
        Self {
            rows: rows(placement),
            tint: Vec3::ONE,
            opacity: 1.0,
            gone_at_m: 1e6,
            ..Self::zeroed()
        }
    }

    pub(crate) fn standing(foot: Vec3, yaw: f32, scale: Vec3) -> Self {
        let turn = glam::Quat::from_rotation_y(yaw);
        Self::new(Affine3A::from_scale_rotation_translation(scale, turn, foot))
    }

    pub(crate) fn tinted(self, tint: Vec3) -> Self {
        Self { tint, ..self }
    }

    pub(crate) fn faded(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }

    /// It clears where it would hide the player. The shader does that for whatever sways a little,
    /// as a tree does.
    pub(crate) fn seen_through(self) -> Self {
        Self { sway_m: 1e-6, ..self }
    }

    pub(crate) fn placement(&self) -> Affine3A {
        let [x, y, z] = self.rows;
        Affine3A::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose())
    }

    pub(crate) fn moved(self, to: Affine3A) -> Self {
        Self { rows: rows(to), ..self }
    }

    pub(crate) fn foot(&self) -> Vec3 {
        Vec3::from(self.rows.map(|row| row.w))
    }
}

pub(super) fn rows(placement: Affine3A) -> [Vec4; 3] {
    let turned = Mat4::from(placement).transpose();
    [turned.x_axis, turned.y_axis, turned.z_axis]
}

/// The first five shapes are billboards. sprites.wgsl has the same numbers.
#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Glow,
    Shard,
    Puff,
    Bubble,
    Cross,
    /// Rises along its axis.
    Beam,
    /// These lie flat, with their axis as their normal.
    Ring,
    Pool,
    Blot,
}

/// A shape that is drawn unlit, over the solid world.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Sprite {
    middle: Vec3,
    radius_m: f32,
    axis: Vec3,
    shape: f32,
    /// Premultiplied, so with no alpha it only adds light.
    colour: Vec4,
}

impl Sprite {
    pub(super) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4],
    };

    pub(crate) fn light(shape: Shape, middle: Vec3, radius_m: f32, colour: Vec3) -> Self {
        Self {
            middle,
            radius_m,
            axis: Vec3::ZERO,
            shape: shape as u8 as f32,
            colour: colour.extend(0.0),
        }
    }

    pub(crate) fn covering(self, opacity: f32) -> Self {
        Self { colour: self.colour.with_w(1.0) * opacity, ..self }
    }

    /// A billboard is stretched along `axis`.
    pub(crate) fn along(self, axis: Vec3) -> Self {
        Self { axis, ..self }
    }
}
