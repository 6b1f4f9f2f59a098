//! What marks.wgsl reads.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

/// marks.wgsl has the same numbers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Pattern {
    /// Stripes in a heavy rim, which fill from the middle.
    Warning,
    /// Cross-hatching in a rim of teeth.
    Hazard,
    /// Small crosses in a thin rim, which runs out with its time.
    Boon,
    /// A dashed line.
    Boundary,
    Ring,
}

/// A circle on the ground.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub(crate) pattern: Pattern,
    pub(crate) middle: Vec2,
    pub(crate) radius_m: f32,
    pub(crate) progress: f32,
    pub(crate) colour: Vec3,
    pub(crate) opacity: f32,
    /// It covers what stands within this share of the way from it to the eye.
    pub(crate) reach: f32,
}

/// The part of a mark that lies on one cell of the terrain.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct MarkTile {
    cell: Vec2,
    middle: Vec2,
    heights: Vec4,
    shape: Vec4,
    colour: Vec4,
    size: Vec4,
}

impl Mark {
    pub(crate) fn new(pattern: Pattern, middle: Vec2, radius_m: f32, colour: Vec3) -> Self {
        // Enough to clear pebbles and paving.
        Self { pattern, middle, radius_m, progress: 0.0, colour, opacity: 1.0, reach: 0.03 }
    }

    /// Whether nothing of it shows more than a metre inside its edge.
    pub(crate) fn is_hollow(&self) -> bool {
        matches!(self.pattern, Pattern::Boundary | Pattern::Ring)
    }

    /// `cell` is the north-west corner. `heights` are the corners', row by row.
    pub(crate) fn tile(&self, cell: Vec2, side_m: f32, heights: [f32; 4]) -> MarkTile {
        MarkTile {
            cell,
            middle: self.middle,
            heights: heights.into(),
            shape: Vec4::new(self.radius_m, self.progress, self.pattern as u8 as f32, self.reach),
            colour: self.colour.extend(self.opacity),
            size: Vec4::splat(side_m),
        }
    }
}

impl MarkTile {
    pub(super) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4
        ],
    };
}
