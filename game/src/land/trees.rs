//! Trees, at most one to a cell.

use std::sync::Arc;

use glam::Vec2;
use waystone_proto::TreeId;

use super::{
    CELL_M, CELLS, Ground, Terrain,
    noise::{Noise, ease},
    terrain::distance_to_way,
};
use crate::content::{FortPlan, LandPlan};

const CLEARING_RADIUS_M: f32 = 22.0;
const GATE_CLEARING_RADIUS_M: f32 = 9.0;
/// A trunk and a body beside it both stay inside one cell, so a collision test looks at one cell
/// and the lines between cells are always clear.
const MAX_OFFSET_M: f32 = 0.35;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tree {
    pub id: TreeId,
    pub at: Vec2,
    /// From 0 to 1, for a client to vary size and shape by.
    pub variety: f32,
}

impl Tree {
    pub(super) const TRUNK_WIDTH_M: f32 = 0.5;
}

#[derive(Clone)]
pub(super) struct Woods {
    cells: Arc<[Option<Tree>]>,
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
                && plan
                    .furnishings
                    .fort
                    .as_ref()
                    .is_none_or(|fort| at.distance(fort.at) > FortPlan::RADIUS_M)
                && plan.gates.iter().all(|gate| {
                    at.distance(gate.at) > GATE_CLEARING_RADIUS_M
                        && distance_to_way(at, gate.at) > 3.0
                });
            grows.then(|| Tree { id: TreeId(cell as u32), at, variety: roll(15) })
        };
        Self { cells: (0..CELLS * CELLS).map(sprout).collect() }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Tree> {
        self.cells.iter().flatten().copied()
    }

    pub(super) fn get(&self, id: TreeId) -> Option<Tree> {
        *self.cells.get(id.0 as usize)?
    }

    pub(super) fn within(&self, middle: Vec2, radius: f32) -> impl Iterator<Item = Tree> {
        let ((west, north), (east, south)) =
            (Terrain::cell_of(middle - radius), Terrain::cell_of(middle + radius));
        let cells = (north..=south).flat_map(move |row| &self.cells[row * CELLS..][west..=east]);
        cells.flatten().copied().filter(move |tree| tree.at.distance(middle) <= radius)
    }

    pub(super) fn in_cell_of(&self, position: Vec2) -> Option<Tree> {
        let (column, row) = Terrain::cell_of(position);
        self.cells[row * CELLS + column]
    }
}
