//! Flat-shaded triangles, and the few solids that everything is made of.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3, Vec4};
use waystone_game::content::Colour;
use wgpu::util::DeviceExt;

/// An sRGB colour, and how much of its own light it gives off.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Paint([u8; 4]);

impl Paint {
    pub(crate) const WHITE: Self = Self::hex(0xffffff);

    pub(crate) const fn hex(rgb: u32) -> Self {
        Self((rgb << 8).to_be_bytes())
    }

    pub(crate) fn glowing(mut self, glow: f32) -> Self {
        self.0[3] = (glow * 255.0) as u8;
        self
    }

    pub(crate) fn shaded(self, factor: f32) -> Self {
        let [red, green, blue, _] = self.0.map(|channel| (f32::from(channel) * factor) as u8);
        Self([red, green, blue, self.0[3]])
    }
}

impl From<Colour> for Paint {
    fn from(Colour([red, green, blue, _]): Colour) -> Self {
        Self([red, green, blue, 0])
    }
}

pub(super) fn linear(Colour([red, green, blue, alpha]): Colour) -> Vec4 {
    let [red, green, blue] = [red, green, blue].map(egui::ecolor::linear_f32_from_gamma_u8);
    Vec4::new(red, green, blue, f32::from(alpha) / 255.0)
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Vertex {
    position: Vec3,
    normal: [i8; 4],
    paint: Paint,
}

impl Vertex {
    pub(super) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Snorm8x4, 2 => Unorm8x4],
    };
}

/// One instance of the unit cube. All that moves is made of these, and drawn in one call.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Block {
    rows: [[f32; 4]; 3],
    paint: Paint,
}

impl Block {
    pub(super) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![3 => Float32x4, 4 => Float32x4, 5 => Float32x4, 6 => Unorm8x4],
    };

    pub(crate) fn new(transform: Affine3A, paint: Paint) -> Self {
        Self { rows: [0, 1, 2].map(|row| Mat4::from(transform).row(row).to_array()), paint }
    }
}

#[derive(Default)]
pub(crate) struct Blocks(pub(super) Vec<Block>);

impl Blocks {
    pub(super) fn add(&mut self, frame: Affine3A, middle: [f32; 3], size: [f32; 3], paint: Paint) {
        let shape = Affine3A::from_translation(middle.into()) * Affine3A::from_scale(size.into());
        self.0.push(Block::new(frame * shape, paint));
    }
}

#[derive(Default)]
pub(super) struct Mesh(Vec<Vertex>);

impl Mesh {
    pub(super) const CUBOID_VERTICES: u32 = 36;

    pub(super) fn len(&self) -> u32 {
        self.0.len() as u32
    }

    /// Anticlockwise as seen from outside.
    pub(super) fn triangle(&mut self, corners @ [a, b, c]: [Vec3; 3], paint: Paint) {
        let normal = ((b - a).cross(c - a).normalize_or_zero() * 127.0)
            .extend(0.0)
            .to_array()
            .map(|n| n as i8);
        self.0.extend(corners.map(|position| Vertex { position, normal, paint }));
    }

    pub(super) fn quad(&mut self, [a, b, c, d]: [Vec3; 4], paint: Paint) {
        self.triangle([a, b, c], paint);
        self.triangle([a, c, d], paint);
    }

    /// The unit cube about the origin, transformed.
    pub(super) fn cuboid(&mut self, transform: Affine3A, paint: Paint) {
        for (out, along) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)] {
            for out in [out, -out] {
                let across = out.cross(along);
                let corners = [-along - across, along - across, along + across, across - along];
                self.quad(
                    corners.map(|corner| transform.transform_point3((out + corner) / 2.0)),
                    paint,
                );
            }
        }
    }

    /// Turned about a vertical axis at `foot`. The profile is (radius, height), from the bottom up.
    pub(super) fn lathe(
        &mut self,
        foot: Vec3,
        twist: f32,
        sides: u8,
        profile: &[(f32, f32)],
        paint: Paint,
    ) {
        let point = |side: u8, (radius, height): (f32, f32)| {
            let (x, z) = (twist + TAU * f32::from(side) / f32::from(sides)).sin_cos();
            foot + Vec3::new(x * radius, height, z * radius)
        };
        for (&[low, high], side) in
            profile.array_windows().flat_map(|band| (0..sides).map(move |side| (band, side)))
        {
            if low.0 > 0.0 {
                self.triangle(
                    [point(side, low), point(side + 1, low), point(side + 1, high)],
                    paint,
                );
            }
            if high.0 > 0.0 {
                self.triangle([point(side, low), point(side + 1, high), point(side, high)], paint);
            }
        }
    }

    pub(super) fn upload(&self, device: &wgpu::Device) -> wgpu::Buffer {
        let contents = bytemuck::cast_slice(&self.0);
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage: wgpu::BufferUsages::VERTEX,
        })
    }
}
