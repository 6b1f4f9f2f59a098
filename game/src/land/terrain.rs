//! The island's heights. The sea is at 0.

use std::sync::Arc;

use glam::Vec2;

use super::noise::{Noise, ease, lerp};
use crate::content::{FortPlan, LandPlan};

pub const CELLS: usize = 256;
pub const CELL_M: f32 = 2.0;
/// The island's square reaches this far from its middle.
pub const HALF_M: f32 = CELLS as f32 * CELL_M / 2.0;
const CORNERS: usize = CELLS + 1;

const CLEARING_HEIGHT_M: f32 = 2.2;
const SEA_BED_M: f32 = -6.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Ground {
    Sand,
    Grass,
    Rock,
    Snow,
}

impl Ground {
    /// `slope` is rise over run.
    pub fn at(height: f32, slope: f32) -> Self {
        if height > 24.0 && slope < 1.1 {
            Self::Snow
        } else if height > 18.0 || slope > 0.65 {
            Self::Rock
        } else if height < 0.8 {
            Self::Sand
        } else {
            Self::Grass
        }
    }
}

/// Each cell is two flat triangles, split from its north-east corner to its south-west one.
#[derive(Clone)]
pub struct Terrain {
    heights: Arc<[f32]>,
}

impl Terrain {
    pub(super) fn grow(seed: u64, plan: &LandPlan) -> Self {
        let shape = |i| tame(Self::corner_position(i % CORNERS, i / CORNERS), seed, plan);
        Self { heights: (0..CORNERS * CORNERS).map(shape).collect() }
    }

    pub(super) fn level() -> Self {
        Self { heights: vec![CLEARING_HEIGHT_M; CORNERS * CORNERS].into() }
    }

    pub fn corner_position(column: usize, row: usize) -> Vec2 {
        Vec2::new(column as f32, row as f32) * CELL_M - HALF_M
    }

    pub fn corner_height(&self, column: usize, row: usize) -> f32 {
        self.heights[row * CORNERS + column]
    }

    /// The column and row of the cell at `position`, or of the nearest one.
    pub fn cell_of(position: Vec2) -> (usize, usize) {
        let index = |metres: f32| (((metres + HALF_M) / CELL_M) as usize).min(CELLS - 1);
        (index(position.x), index(position.y))
    }

    pub fn height(&self, position: Vec2) -> f32 {
        self.surface(position).0
    }

    /// Points uphill; its length is the slope.
    pub fn gradient(&self, position: Vec2) -> Vec2 {
        self.surface(position).1
    }

    pub fn ground(&self, position: Vec2) -> Ground {
        let (height, gradient) = self.surface(position);
        Ground::at(height, gradient.length())
    }

    fn surface(&self, position: Vec2) -> (f32, Vec2) {
        let (column, row) = Self::cell_of(position);
        let corner = |east, south| self.corner_height(column + east, row + south);
        let within =
            ((position - Self::corner_position(column, row)) / CELL_M).clamp(Vec2::ZERO, Vec2::ONE);
        let (base, rise, offset) = if within.x + within.y <= 1.0 {
            (corner(0, 0), Vec2::new(corner(1, 0), corner(0, 1)) - corner(0, 0), within)
        } else {
            (corner(1, 1), corner(1, 1) - Vec2::new(corner(0, 1), corner(1, 0)), within - 1.0)
        };
        (base + rise.dot(offset), rise / CELL_M)
    }
}

/// Lowlands with lakes, ranges of peaks away from the middle, and a ragged coast.
fn wild(at: Vec2, seed: u64, plan: &LandPlan) -> f32 {
    let noise = |purpose, size, octaves| Noise::new(seed, purpose).rolling(at, size, octaves);
    let lowland = 2.6 + 8.5 * noise(1, 64.0, 4);
    let lowland = lerp(lowland, 0.1 + 3.0 * noise(5, 30.0, 3), plan.marsh);
    let ridge = 1.0 - noise(2, 70.0, 4).abs() * 1.6;
    let range = ease(-0.05, 0.45, noise(3, 120.0, 2)) * ease(45.0, 105.0, at.length());
    let inland = lowland + plan.peak_height * range * ridge * ridge;
    lerp(inland, SEA_BED_M, ease(175.0, 232.0, at.length() + 22.0 * noise(4, 60.0, 3)))
}

/// The wild height, with a clearing at the middle, and level ground and a dry way for each gate
/// and the fort.
fn tame(at: Vec2, seed: u64, plan: &LandPlan) -> f32 {
    let cleared =
        |at: Vec2| lerp(CLEARING_HEIGHT_M, wild(at, seed, plan), ease(17.0, 42.0, at.length()));
    let mut height = cleared(at);
    for gate in &plan.gates {
        height = lerp(height.max(1.0), height, ease(3.0, 9.0, distance_to_way(at, gate.at)));
        if at.distance(gate.at) < 16.0 {
            height = lerp(cleared(gate.at).max(1.5), height, ease(7.0, 16.0, at.distance(gate.at)));
        }
    }
    if let Some(FortPlan { at: fort, .. }) = plan.furnishings.fort {
        height = lerp(height.max(0.6), height, ease(2.0, 6.0, distance_to_way(at, fort)));
        height = lerp(
            CLEARING_HEIGHT_M,
            height,
            ease(0.0, 14.0, at.distance(fort) - FortPlan::RADIUS_M),
        );
    }
    height
}

/// How far `at` is from the straight way between the middle and a gate.
pub(super) fn distance_to_way(at: Vec2, gate: Vec2) -> f32 {
    at.distance(gate * (at.dot(gate) / gate.length_squared()).clamp(0.0, 1.0))
}
