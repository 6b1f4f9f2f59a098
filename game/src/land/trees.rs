//! Trees, at most one to a cell.

use glam::Vec2;

use super::{
    CELL_M, CELLS, Ground, Terrain,
    noise::{Noise, ease},
    terrain::distance_to_way,
};
use crate::content::LandPlan;

const CLEARING_RADIUS_M: f32 = 22.0;
const GATE_CLEARING_RADIUS_M: f32 = 9.0;
/// A trunk and a body beside it both stay inside one cell, so a collision test looks at one cell
/// and the lines between cells are always clear.
const MAX_OFFSET_M: f32 = 0.35;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tree {
    pub at: Vec2,
    /// From 0 to 1, for a client to vary size and shape by.
    pub variety: f32,
}

impl Tree {
    pub const TRUNK_WIDTH_M: f32 = 0.5;
}

pub(super) struct Woods {
    cells: Vec<Option<Tree>>,
}

impl Woods {
    pub(super) fn grow(seed: u64, plan: &LandPlan, terrain: &Terrain) -> Self {
        let sprout = |cell: usize| {
            let (column, row) = (cell % CELLS, cell / CELLS);
            let roll = |purpose| Noise::new(seed, purpose).white(column as i32, row as i32);
            let offset = (Vec2::new(roll(11), roll(12)) * 2.0 - 1.0) * MAX_OFFSET_M;
            let at = Terrain::corner_position(column, row) + CELL_M / 2.0 + offset;

            let thicket = ease(-0.05, 0.4, Noise::new(seed, 13).rolling(at, 42.0, 2));
            let grows = roll(14) < plan.tree_cover * (0.015 + 0.22 * thicket)
                && terrain.ground(at) == Ground::Grass
                && at.length() > CLEARING_RADIUS_M
                && plan.gates.iter().all(|gate| {
                    at.distance(gate.at) > GATE_CLEARING_RADIUS_M
                        && distance_to_way(at, gate.at) > 3.0
                });
            grows.then(|| Tree { at, variety: roll(15) })
        };
        Self { cells: (0..CELLS * CELLS).map(sprout).collect() }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Tree> {
        self.cells.iter().flatten().copied()
    }

    pub(super) fn in_cell_of(&self, position: Vec2) -> Option<Tree> {
        let (column, row) = Terrain::cell_of(position);
        self.cells[row * CELLS + column]
    }
}
