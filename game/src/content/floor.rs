//! A dungeon's floor plan, as tiles.

use std::sync::Arc;

use glam::{IVec2, Vec2};

use crate::land::CELL_M;

/// The middles of tiles are the corners of an island's cells, so one search finds routes in both.
pub const TILE_M: f32 = CELL_M;
pub(super) const SIDES: [IVec2; 4] = [IVec2::Y, IVec2::NEG_Y, IVec2::X, IVec2::NEG_X];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tile {
    Rock,
    Floor,
    /// A solid prop stands on it.
    Pillar,
    /// Part of the door of this number.
    Door(u8),
}

/// One tile's length of wall.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Face {
    pub at: Vec2,
    /// Into the hall.
    pub normal: Vec2,
}

/// A tile's place counts east and south from the one in the middle of the land.
#[derive(Debug, Clone)]
pub struct Floor {
    north_west: IVec2,
    size: IVec2,
    tiles: Arc<[Tile]>,
}

impl Floor {
    pub(super) fn new(north_west: IVec2, size: IVec2, tile: impl Fn(IVec2) -> Tile) -> Self {
        Self { north_west, size, tiles: places(north_west, size).map(tile).collect() }
    }

    pub fn tile(&self, position: Vec2) -> Tile {
        self.at(Self::place_of(position))
    }

    /// All but the rock, each with its middle.
    pub fn tiles(&self) -> impl Iterator<Item = (Vec2, Tile)> {
        let all = places(self.north_west, self.size).zip(self.tiles.iter());
        all.filter(|(_, tile)| **tile != Tile::Rock).map(|(at, tile)| (Self::middle_of(at), *tile))
    }

    pub fn faces(&self) -> impl Iterator<Item = Face> {
        self.tiles().flat_map(move |(middle, _)| {
            let sides = SIDES.into_iter().map(|side| side.as_vec2());
            let walled = sides.filter(move |side| self.tile(middle + side * TILE_M) == Tile::Rock);
            walled.map(move |side| Face { at: middle + side * TILE_M / 2.0, normal: -side })
        })
    }

    /// The north-west and south-east corners of the plan.
    pub fn bounds(&self) -> (Vec2, Vec2) {
        let corner = |place| Self::middle_of(place) - TILE_M / 2.0;
        (corner(self.north_west), corner(self.north_west + self.size))
    }

    pub(crate) fn at(&self, place: IVec2) -> Tile {
        let IVec2 { x, y } = place.saturating_sub(self.north_west);
        match (0..self.size.x).contains(&x) && (0..self.size.y).contains(&y) {
            true => self.tiles[(y * self.size.x + x) as usize],
            false => Tile::Rock,
        }
    }

    pub(crate) fn place_of(position: Vec2) -> IVec2 {
        (position / TILE_M + 0.5).floor().as_ivec2()
    }

    pub(crate) fn middle_of(place: IVec2) -> Vec2 {
        place.as_vec2() * TILE_M
    }

    /// If there is rock on one side of the tile and floor on the other, the way to that floor.
    pub(super) fn away_from_wall(&self, place: IVec2) -> Option<Vec2> {
        let is_away = |side: &IVec2| {
            self.at(place - side) == Tile::Rock && self.at(place + side) == Tile::Floor
        };
        SIDES.into_iter().find(is_away).map(|side| side.as_vec2())
    }
}

fn places(north_west: IVec2, size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| north_west + IVec2::new(x, y)))
}
