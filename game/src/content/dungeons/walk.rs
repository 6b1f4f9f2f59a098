//! A walk through a whole dungeon from its entrance, opening each door as soon as that can be done.

use std::collections::VecDeque;

use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;

use super::{Door, Drawing};
use crate::content::{Floor, Tile, check::At, floor::SIDES};

/// How far back along the walk a pack looks.
const LOOK_BACK: usize = 5;

/// The tiles that must have been reached before a door opens.
#[derive(Clone, Copy)]
pub(super) struct Lock {
    pub(super) lever: IVec2,
    pub(super) guardian: IVec2,
}

/// For each tile that is reached, in how many steps, and from which.
pub(super) struct Walk(FxHashMap<IVec2, (u32, IVec2)>);

impl Walk {
    pub(super) fn through(floor: &Floor, locks: &[Lock]) -> Self {
        let mut reached = FxHashMap::default();
        reached.insert(IVec2::ZERO, (0, IVec2::ZERO));
        let mut queue = VecDeque::from([IVec2::ZERO]);
        // Each with the tile that it was seen from.
        let mut shut = Vec::new();
        while let Some(here) = queue.pop_front() {
            let steps = reached[&here].0 + 1;
            let beside = SIDES.map(|side| (here + side, here));
            for (next, from) in beside.into_iter().chain(std::mem::take(&mut shut)) {
                let opens = |Lock { lever, guardian }: Lock| {
                    reached.contains_key(&lever) && reached.contains_key(&guardian)
                };
                match floor.at(next) {
                    _ if reached.contains_key(&next) => {}
                    Tile::Rock | Tile::Pillar => {}
                    Tile::Door(door) if !opens(locks[usize::from(door)]) => shut.push((next, from)),
                    Tile::Door(_) | Tile::Floor => {
                        reached.insert(next, (steps, from));
                        queue.push_back(next);
                    }
                }
            }
        }
        Self(reached)
    }

    /// Refuses a door that never opens, or else the first tile that is never reached.
    pub(super) fn check(
        &self,
        floor: &Floor,
        doors: &[(Door, Lock)],
        drawing: &Drawing<'_>,
        at: &At<'_>,
    ) {
        let is_lost = |place: IVec2| !self.0.contains_key(&place);
        for (number, (Door { name, .. }, lock)) in doors.iter().enumerate() {
            let parts = [("lever", lock.lever), ("guardian", lock.guardian)];
            if let Some((part, _)) = parts.into_iter().find(|(_, place)| is_lost(*place)) {
                let cause = format!(
                    "the door {name:?} never opens: its {part} is behind a shut door, or walled in"
                );
                return at.inside("door", number).flaw(part, cause);
            }
        }
        let tiles = floor.tiles().filter(|(_, tile)| *tile != Tile::Pillar);
        if let Some(place) = tiles.map(|(at, _)| Floor::place_of(at)).find(|it| is_lost(*it)) {
            drawing.refuse(place, "there is a hall with no way to it from '@'");
        }
    }

    pub(super) fn steps_to(&self, place: IVec2) -> u32 {
        self.0.get(&place).map_or(u32::MAX, |(steps, _)| *steps)
    }

    /// Roughly the way that one comes from.
    pub(super) fn way_back(&self, place: IVec2) -> Vec2 {
        let back =
            (0..LOOK_BACK).fold(place, |at, _| self.0.get(&at).map_or(at, |(_, from)| *from));
        (back - place).as_vec2().normalize_or(Vec2::Y)
    }

    /// The same, but square to the walls.
    pub(super) fn side_back(&self, place: IVec2) -> Vec2 {
        let nearest = SIDES.into_iter().min_by_key(|side| self.steps_to(place + side));
        nearest.unwrap_or(IVec2::Y).as_vec2()
    }
}
