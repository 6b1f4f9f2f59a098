//! Bodies, monsters and the ground, in each copy of the land: one for an open land, and in a
//! dungeon one for each party. The other owners are lent this, and find a body by its character.

mod dungeons;
mod ground;
mod land_copy;
mod map_sync;
mod moves;
#[cfg(test)]
mod tests;

use std::{ops::Index, sync::Arc};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use waystone_game::{Land, Realm, Unit, objects::ObjectTree, transaction::Transaction};
use waystone_proto::{CharacterId, CopyId, Milestone, UnitId};
use waystone_records::{Claimed, MapKeys, MapPart};

use crate::{Unknown, context::Context};
pub(crate) use ground::{Ground, Lying};
use land_copy::LandCopy;
pub(crate) use moves::{Group, HaltedMonsters};

pub(crate) struct Realms {
    land: Arc<Land>,
    /// The copies that tick.
    busy: IndexMap<CopyId, Box<LandCopy>, FxBuildHasher>,
    /// In the order that their last players left.
    empty: IndexMap<CopyId, Box<LandCopy>, FxBuildHasher>,
    avatars: FxHashMap<CharacterId, Avatar>,
}

struct Avatar {
    copy: CopyId,
    unit: UnitId,
    activity: Activity,
}

/// How far a body has got with leaving.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Activity {
    Playing,
    /// It walks on, but cannot strike, be harmed or heal.
    Leaving,
    /// It does not move either.
    Frozen,
    /// Frozen with its group, so that no time passes for it and its duel goes on.
    Halted,
}

impl Activity {
    pub(crate) fn is_frozen(self) -> bool {
        matches!(self, Self::Frozen | Self::Halted)
    }
}

impl Realms {
    /// `map` is an open land's.
    pub(crate) fn new(land: Arc<Land>, map: &MapPart, cx: &mut Context) -> Self {
        let (busy, empty, avatars) = Default::default();
        let mut realms = Self { land: land.clone(), busy, empty, avatars };
        if land.plan.dungeon.is_none() {
            let mut open = LandCopy::new(CopyId::OPEN, land, cx);
            open.copy_map(None, &MapKeys::default(), map, cx);
            realms.busy.insert(CopyId::OPEN, open.into());
        }
        realms
    }

    pub(crate) fn add(&mut self, character: CharacterId, claimed: &Claimed, cx: &mut Context) {
        let Claimed { name, state, belongings, copy: record, .. } = claimed;
        let entered = self.copy_life().map(|_| self.enter_copy(record, state, cx));
        let copy = &mut self.busy[&record.id];
        let unit = copy.realm.add_player(
            character,
            name.clone(),
            entered.as_ref().unwrap_or(state),
            belongings,
        );
        copy.characters.insert(unit, character);
        self.avatars
            .insert(character, Avatar { copy: record.id, unit, activity: Activity::Playing });
    }

    pub(crate) fn remove(&mut self, character: CharacterId, cx: &Context) {
        if let Some(Avatar { copy, unit, .. }) = self.avatars.remove(&character) {
            self.busy[&copy].characters.remove(&unit);
            self.busy[&copy].realm.remove_player(unit);
            self.leave_copy(copy, cx);
        }
    }

    pub(crate) fn set_activity(&mut self, character: CharacterId, activity: Activity) {
        if let Some(avatar) = self.avatars.get_mut(&character) {
            let realm = &mut self.busy[&avatar.copy].realm;
            avatar.activity = activity;
            if activity == Activity::Halted {
                return realm.halt(avatar.unit);
            }
            realm.resume(avatar.unit);
            realm.set_leaving(avatar.unit, activity != Activity::Playing);
        }
    }

    pub(crate) fn is_halted(&self, character: CharacterId) -> bool {
        self.avatars.get(&character).is_some_and(|avatar| avatar.activity == Activity::Halted)
    }

    pub(crate) fn is_frozen(&self, character: CharacterId) -> bool {
        self.avatars.get(&character).is_some_and(|avatar| avatar.activity.is_frozen())
    }

    /// The realm that a held character is in, and its unit there.
    pub(crate) fn locate(&mut self, character: CharacterId) -> (&mut Realm, UnitId) {
        let Avatar { copy, unit, .. } = self.avatars[&character];
        (&mut self.busy[&copy].realm, unit)
    }

    pub(crate) fn copy_of(&self, character: CharacterId) -> CopyId {
        self.avatars[&character].copy
    }

    pub(crate) fn realm_of(&self, character: CharacterId) -> &Realm {
        &self.busy[&self.copy_of(character)].realm
    }

    pub(crate) fn ground_of(&self, character: CharacterId) -> &Ground {
        &self.busy[&self.copy_of(character)].ground
    }

    /// Whose that unit is, in the copy that `neighbour` is in.
    pub(crate) fn character_of(&self, unit: UnitId, neighbour: CharacterId) -> Option<CharacterId> {
        self.busy[&self.copy_of(neighbour)].characters.get(&unit).copied()
    }

    /// Everyone in the same copy, the character included.
    pub(crate) fn neighbours(&self, character: CharacterId) -> impl Iterator<Item = CharacterId> {
        self.busy[&self.copy_of(character)].characters.values().copied()
    }

    /// The copies that tick, each with its number of players.
    pub(crate) fn running(&self) -> impl Iterator<Item = (CopyId, &Realm, usize)> {
        self.busy.iter().map(|(id, copy)| (*id, &copy.realm, copy.characters.len()))
    }

    /// As it is before anyone has opened a door.
    pub(crate) fn land(&self) -> &Land {
        &self.land
    }

    /// One tick of the rules. `steer` applies the players' inputs.
    pub(crate) fn simulate(&mut self, steer: impl FnOnce(&mut Self)) {
        self.busy.values_mut().for_each(|copy| copy.realm.begin_tick());
        steer(self);
        self.busy.values_mut().for_each(|copy| copy.realm.finish_tick());
    }

    pub(crate) fn take_prizes(&mut self, cx: &mut Context) -> Vec<Transaction> {
        let mut transactions = Vec::new();
        self.busy.values_mut().for_each(|copy| copy.take_prizes(&mut transactions, cx));
        transactions
    }

    /// Each tick.
    pub(crate) fn tick(&mut self, cx: &mut Context) {
        for copy in self.busy.values_mut() {
            copy.tell_milestones(cx);
            copy.sync.tick(copy.ground.is_bare(), self.avatars.is_empty(), cx);
        }
        self.keep_copies(cx);
    }

    /// A transaction of this zone's has left the things that it `touched` as they are in `ground`.
    pub(crate) fn on_committed(
        &mut self,
        copy: CopyId,
        touched: MapKeys,
        ground: &ObjectTree,
        cx: &mut Context,
    ) {
        self.with(copy, |copy| copy.on_committed(touched, ground, cx));
    }

    /// SQL has stored it.
    pub(crate) fn reach(&mut self, copy: CopyId, milestone: Milestone, cx: &mut Context) {
        self.with(copy, |copy| {
            copy.realm.reach(milestone);
            copy.tell_milestones(cx);
        });
    }

    /// Has these read from SQL again.
    pub(crate) fn invalidate(&mut self, copy: CopyId, keys: &MapKeys) {
        self.with(copy, |copy| copy.sync.invalidate(keys));
    }

    pub(crate) fn on_map_read(
        &mut self,
        copy: CopyId,
        result: Result<MapPart, Unknown>,
        cx: &mut Context,
    ) {
        self.with(copy, |copy| copy.on_map_read(result, cx));
    }

    pub(crate) fn on_upkeep_done(&mut self, copy: CopyId, changed: &MapKeys) {
        self.with(copy, |copy| copy.sync.on_upkeep_done(changed));
    }

    pub(crate) fn on_map_synced(&mut self, result: Result<Vec<(u64, MapKeys)>, Unknown>) {
        self.with(CopyId::OPEN, |copy| copy.sync.on_synced(result));
    }

    /// An answer may come after its copy has emptied or ended.
    fn with(&mut self, id: CopyId, change: impl FnOnce(&mut LandCopy)) {
        if let Some(copy) = self.busy.get_mut(&id).or_else(|| self.empty.get_mut(&id)) {
            change(copy);
        }
    }
}

impl Index<CharacterId> for Realms {
    type Output = Unit;

    /// For a character that the zone holds.
    fn index(&self, character: CharacterId) -> &Unit {
        let Avatar { copy, unit, .. } = self.avatars[&character];
        &self.busy[&copy].realm[unit]
    }
}
