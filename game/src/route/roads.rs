//! Which cell corners a body can walk between, and the shortest way along them.

use glam::{IVec2, Vec2};
use pathfinding::prelude::{astar, bfs_reach};

use crate::{
    Land,
    content::Floor,
    land::{CELL_M, CELLS, Terrain},
};

/// A cell corner: column and row.
type Corner = (i32, i32);

const NEIGHBOURS: [(i32, i32); 8] =
    [(1, 0), (0, 1), (1, 1), (1, -1), (-1, 0), (0, -1), (-1, -1), (-1, 1)];
const SAMPLE_M: f32 = 0.25;
/// A route keeps this far outside the gates that it does not mean to enter.
const GATE_MARGIN_M: f32 = 0.4;

pub(crate) struct Roads {
    /// For each corner that can be reached from the middle, a bit for each open neighbour.
    open: Vec<u8>,
}

impl Roads {
    pub(crate) fn survey(land: &Land) -> Self {
        let mut open = vec![0; (CELLS + 1) * (CELLS + 1)];
        let explore = |&from: &Corner| {
            let clear = |bit: &usize| is_a_road(land, from, step(from, *bit));
            let bits = (0..NEIGHBOURS.len()).filter(clear).fold(0, |bits, bit| bits | 1 << bit);
            open[index(from)] = bits;
            onward(from, bits)
        };
        bfs_reach(nearest(Vec2::ZERO), explore).for_each(drop);
        Self { open }
    }

    /// Whether the corner nearest to this spot can be walked to from the middle.
    pub(crate) fn lead_to(&self, spot: Vec2) -> bool {
        self.open.get(index(nearest(spot))).is_some_and(|bits| *bits != 0)
    }

    /// Corners from near `from` to near `to`.
    pub(super) fn between(&self, land: &Land, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let is_on_a_road = |corner| self.open.get(index(corner)).is_some_and(|bits| *bits != 0);
        let (start, goal) =
            (entrance(land, from, is_on_a_road)?, entrance(land, to, is_on_a_road)?);
        let next =
            |&at: &Corner| onward(at, self.open[index(at)]).map(move |to| (to, cost(at, to)));
        // Overestimating trades a slightly longer way for a far shorter search.
        let (corners, _) = astar(&start, next, |at| cost(*at, goal) * 3 / 2, |at| *at == goal)?;
        Some(corners.into_iter().map(position).collect())
    }
}

/// Corners from near `from` until `to` is in reach or a straight step away, all within the leash.
pub(super) fn search_near(
    land: &Land,
    from: Vec2,
    (to, reach): (Vec2, f32),
    (home, leash): (Vec2, f32),
) -> Option<Vec<Vec2>> {
    let is_allowed = |corner| position(corner).distance(home) <= leash;
    let away = |corner: &Corner| position(*corner).distance(to);
    let next = |&at: &Corner| {
        let is_open = move |to: &Corner| is_allowed(*to) && is_a_road(land, at, *to);
        onward(at, u8::MAX).filter(is_open).map(move |to| (to, cost(at, to)))
    };
    let is_there = |at: &Corner| {
        away(at) <= reach && land.can_see(position(*at), to)
            || away(at) <= 1.5 * CELL_M && is_clear(land, position(*at), to)
    };
    let start = entrance(land, from, is_allowed)?;
    let (corners, _) = astar(&start, next, |at| (away(at) * 150.0) as u32, is_there)?;
    Some(corners.into_iter().map(position).collect())
}

/// Between two corners that are neighbours. In a dungeon they are the middles of tiles.
fn is_a_road(land: &Land, from: Corner, to: Corner) -> bool {
    let (from, to) = (position(from), position(to));
    let Some(dungeon) = &land.plan.dungeon else { return is_clear(land, from, to) };
    let (a, b) = (Floor::place_of(from), Floor::place_of(to));
    let passed = [b, IVec2::new(a.x, b.y), IVec2::new(b.x, a.y)];
    land.gate_at(to).is_none() && passed.iter().all(|place| !land.is_solid(&dungeon.floor, *place))
}

/// The closest corner that `at` has a clear line to.
fn entrance(land: &Land, at: Vec2, counts: impl Fn(Corner) -> bool) -> Option<Corner> {
    let (column, row) = nearest(at);
    let away = |corner: &Corner| position(*corner).distance_squared(at);
    (-2..=2)
        .flat_map(|east| (-2..=2).map(move |south| (column + east, row + south)))
        .filter(|corner| counts(*corner) && is_clear(land, at, position(*corner)))
        .min_by(|a, b| away(a).total_cmp(&away(b)))
}

fn cost(from: Corner, to: Corner) -> u32 {
    (position(from).distance(position(to)) * 100.0) as u32
}

/// Whether a straight walk stays on walkable ground and enters no gate. It may leave one.
pub(super) fn is_clear(land: &Land, from: Vec2, to: Vec2) -> bool {
    let keep_out = land.content.rules.gate_radius + GATE_MARGIN_M;
    let leaving = land.gate_within(from, keep_out);
    let samples = (from.distance(to) / SAMPLE_M).ceil().max(1.0);
    (1..=samples as u32).map(|i| from.lerp(to, i as f32 / samples)).all(|at| {
        let gate = land.gate_within(at, keep_out);
        land.is_walkable(at)
            && (at.distance(to) < 0.01 || is_clear_of_the_shore(land, at))
            && gate.is_none_or(|gate| leaving.is_some_and(|l| l.at == gate.at))
    })
}

/// By enough that no sliver of sea can lie between this sample and the next.
fn is_clear_of_the_shore(land: &Land, at: Vec2) -> bool {
    land.terrain.height(at) + land.plan.wading_depth
        >= land.terrain.gradient(at).length() * SAMPLE_M * 0.6
}

fn onward(from: Corner, bits: u8) -> impl Iterator<Item = Corner> {
    (0..NEIGHBOURS.len()).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| step(from, bit))
}

fn step((column, row): Corner, bit: usize) -> Corner {
    (column + NEIGHBOURS[bit].0, row + NEIGHBOURS[bit].1)
}

fn nearest(at: Vec2) -> Corner {
    let (column, row) = Terrain::cell_of(at + CELL_M / 2.0);
    (column as i32, row as i32)
}

fn position((column, row): Corner) -> Vec2 {
    Terrain::corner_position(column.max(0) as usize, row.max(0) as usize)
}

fn index((column, row): Corner) -> usize {
    row.max(0) as usize * (CELLS + 1) + column.max(0) as usize
}
