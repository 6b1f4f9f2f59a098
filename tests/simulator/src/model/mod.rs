//! SQL and the live store as plain data: each statement's conditions and effects, and no more.
//!
//! They know nothing of the simulation, so `tests/cluster/contracts` can hold them to the same
//! behaviour as SQLite, PostgreSQL and Redis.

mod characters;
mod loot;
mod parties;
mod places;
mod queue;
mod transactions;

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use waystone_game::{groups::Group, transaction::Belongings};
use waystone_proto::{
    CharacterId, CopyId, Digest, GroupId, Milestone, ObjectId, ZoneId,
    v1::{CharacterState, Place},
};
use waystone_records::{Checkpoint, LedgerLine, MapPart, PlaceOwner, Stamp};

use crate::Guard;
pub use places::ground_of;

#[derive(Default)]
pub struct Database {
    /// The database's clock, which its user moves.
    pub now: Duration,
    without: Option<Guard>,
    rows: BTreeMap<CharacterId, Row>,
    maps: BTreeMap<String, MapPart>,
    /// Each map as it was before its last change: what a read without a lock might see.
    earlier_maps: BTreeMap<String, MapPart>,
    reserved_until: BTreeMap<ObjectId, Duration>,
    queue: BTreeMap<CharacterId, queue::Waiter>,
    parties: BTreeMap<GroupId, Group>,
    /// The oldest first.
    invitations: Vec<parties::Invited>,
    dungeons: BTreeSet<String>,
    places: BTreeMap<(PlaceOwner, String), places::Place>,
    milestones: BTreeSet<(CopyId, Milestone, CharacterId)>,
    ids_given: i64,
    commits: Vec<Commit>,
}

#[derive(Default)]
pub struct Row {
    pub name: String,
    pub land: String,
    pub state: CharacterState,
    pub belongings: Belongings,
    pub ledger: Vec<LedgerLine>,
    stamp: Stamp,
    /// With the attempt that claimed it.
    holder: Option<(ZoneId, i64)>,
    login: i64,
    origin: Option<(String, Place)>,
    ticket: Option<Ticket>,
    left: Option<ZoneId>,
}

struct Ticket {
    hash: Digest,
    zone: ZoneId,
    expires: Duration,
}

/// A change to a character's row, for the witness.
pub(crate) enum Commit {
    Claimed {
        character: CharacterId,
        took_checkpoint: bool,
    },
    Stored(CharacterId, Stamp),
    /// With the reason.
    Transacted(CharacterId, Stamp, &'static str),
    Released(CharacterId, Stamp),
}

impl Database {
    pub fn new(without: Option<Guard>) -> Self {
        Self { without, ..Self::default() }
    }

    /// Gives the new row, for the caller to equip.
    pub fn add_character(&mut self, character: CharacterId, name: &str, land: &str) -> &mut Row {
        let row = Row { name: name.to_owned(), land: land.to_owned(), ..Row::default() };
        self.rows.entry(character).or_insert(row)
    }

    pub fn row(&self, character: CharacterId) -> &Row {
        &self.rows[&character]
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.rows.values()
    }

    pub fn map(&self, land: &str) -> MapPart {
        let map = self.maps.get(land).cloned().unwrap_or_default();
        let owners = map.things.lying().filter_map(|(thing, _)| thing.owner);
        MapPart { owners: owners.map(|id| (id, self.row(id).name.clone())).collect(), ..map }
    }

    pub fn maps(&self) -> impl Iterator<Item = &MapPart> {
        self.maps.values()
    }

    pub(crate) fn take_commits(&mut self) -> Vec<Commit> {
        std::mem::take(&mut self.commits)
    }

    /// Above any character's.
    fn new_id(&mut self) -> i64 {
        self.ids_given += 1;
        1_000_000 + self.ids_given
    }

    fn has(&self, guard: Guard) -> bool {
        self.without != Some(guard)
    }

    fn row_mut(&mut self, character: CharacterId) -> &mut Row {
        self.rows.get_mut(&character).expect("every character has a row from the start")
    }

    fn is_fenced(&self, character: CharacterId, stamp: Stamp, guard: Guard) -> bool {
        self.has(guard) && stamp.epoch != self.row(character).stamp.epoch
    }

    fn is_overtaken(&self, character: CharacterId, stamp: Stamp, guard: Guard) -> bool {
        let stored = self.row(character).stamp;
        self.has(guard) && stamp.epoch == stored.epoch && stamp.sequence <= stored.sequence
    }

    /// A state with no progress leaves the row's as it is.
    fn store(&mut self, character: CharacterId, stamp: Stamp, state: &CharacterState) {
        let row = self.row_mut(character);
        let progress = state.progress.clone().or(row.state.progress.take());
        (row.state, row.stamp.sequence) = (CharacterState { progress, ..*state }, stamp.sequence);
        self.commits.push(Commit::Stored(character, stamp));
    }
}

#[derive(Default)]
pub struct Checkpoints {
    without: Option<Guard>,
    newest: BTreeMap<CharacterId, Checkpoint>,
}

impl Checkpoints {
    pub fn new(without: Option<Guard>) -> Self {
        Self { without, ..Self::default() }
    }

    /// False if it is not newer than the one that is there.
    pub fn put(&mut self, character: CharacterId, mut checkpoint: Checkpoint) -> bool {
        let is_newer = self.get(character).is_none_or(|held| held.stamp < checkpoint.stamp);
        if !is_newer && self.without != Some(Guard::CheckpointStamp) {
            return false;
        }
        checkpoint.unsettled.take_if(|_| self.without == Some(Guard::UnsettledCheckpoint));
        self.newest.insert(character, checkpoint);
        true
    }

    pub fn get(&self, character: CharacterId) -> Option<&Checkpoint> {
        self.newest.get(&character)
    }
}
