use rustc_hash::FxHashMap;
use waystone_proto::UnitId;

use super::Other;

/// Boxed, or the table's empty slots would be half of a load test's memory.
type Table = FxHashMap<UnitId, Box<Other>>;

/// Players are kept apart, so that looking for a monster costs no more in a crowd.
#[derive(Default)]
pub(super) struct OthersById {
    players: Table,
    creatures: Table,
}

impl OthersById {
    pub(super) fn len(&self) -> usize {
        self.players.len() + self.creatures.len()
    }

    pub(super) fn get(&self, id: UnitId) -> Option<&Other> {
        self.players.get(&id).or_else(|| self.creatures.get(&id)).map(Box::as_ref)
    }

    pub(super) fn get_mut(&mut self, id: UnitId) -> Option<&mut Other> {
        self.players.get_mut(&id).or_else(|| self.creatures.get_mut(&id)).map(Box::as_mut)
    }

    pub(super) fn insert(&mut self, id: UnitId, other: Box<Other>) {
        self.remove(id);
        if other.is_player() { &mut self.players } else { &mut self.creatures }.insert(id, other);
    }

    pub(super) fn remove(&mut self, id: UnitId) {
        self.players.remove(&id).or_else(|| self.creatures.remove(&id));
    }

    pub(super) fn players(&self) -> impl Iterator<Item = &Other> {
        self.players.values().map(Box::as_ref)
    }

    /// All that are not players.
    pub(super) fn creatures(&self) -> impl Iterator<Item = &Other> {
        self.creatures.values().map(Box::as_ref)
    }

    pub(super) fn all_mut(&mut self) -> impl Iterator<Item = &mut Other> {
        self.players.values_mut().chain(self.creatures.values_mut()).map(Box::as_mut)
    }

    pub(super) fn into_all(self) -> impl Iterator<Item = (UnitId, Box<Other>)> {
        self.players.into_iter().chain(self.creatures)
    }
}
