//! Who must change layer together, and who had better.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use waystone_proto::{UnitId, limits::MAX_GROUP, v1::UnitKind};

use crate::{Realm, Unit};

/// Players this near would notice if one of them went and the other stayed.
const NEIGHBOURS_M: f32 = 20.0;

/// Players who share a party, a fight, a duel or a copy of a dungeon.
#[derive(Debug, Clone, PartialEq)]
pub struct Group {
    /// Never empty, and at most [`MAX_GROUP`]. Any more make a group of their own.
    pub players: Vec<UnitId>,
    /// A monster or a duel would go with it.
    pub is_fighting: bool,
}

impl Realm {
    /// Every player is in one. `bonds` are further pairs who must stay together, such as two who trade.
    pub fn groups(&self, bonds: &[[UnitId; 2]]) -> Vec<Group> {
        let (mut sets, mut parties) = (Sets::of(self), BTreeMap::new());
        let mut fighters = FxHashSet::default();
        bonds.iter().for_each(|[first, second]| sets.join(*first, *second));
        for unit in self.units.values() {
            let leader = unit.party.map(|party| *parties.entry(party).or_insert(unit.id));
            let casts = [&unit.abilities.casting, &unit.abilities.charging].into_iter().flatten();
            let others = casts.map(|cast| cast.target).chain(leader).chain(unit.master);
            others.for_each(|other| sets.join(unit.id, other));
            for foe in unit.fought().chain(unit.opponent()) {
                sets.join(unit.id, foe);
                fighters.insert(foe);
            }
        }
        if self.land.is_dungeon() {
            self.players.windows(2).for_each(|pair| sets.join(pair[0], pair[1]));
        }
        let group = |players: &[UnitId]| Group {
            players: players.to_vec(),
            is_fighting: players.iter().any(|player| fighters.contains(player)),
        };
        let all = sets.sort(self.players.iter().map(|player| (*player, *player)));
        all.iter().flat_map(|players| players.chunks(MAX_GROUP)).map(group).collect()
    }

    /// The groups by crowds of neighbours, each crowd from west to east, so that groups which are
    /// near each other in the land are near each other here. But fights come first.
    pub fn crowds(&self, groups: Vec<Group>) -> Vec<Vec<Group>> {
        let (mut sets, at) = (Sets::of(self), |id: &UnitId| self.units[id].body.position);
        for Group { players, .. } in &groups {
            for player in players {
                let near = self.near_players.within(at(player), NEIGHBOURS_M).map(|(_, id)| id);
                near.chain(&players[..1]).for_each(|other| sets.join(*player, *other));
            }
        }
        let mut crowds = sets.sort(groups.into_iter().map(|group| (group.players[0], group)));
        for crowd in &mut crowds {
            crowd.sort_by(|a, b| at(&a.players[0]).x.total_cmp(&at(&b.players[0]).x));
            crowd.sort_by_key(|group| !group.is_fighting);
        }
        crowds.sort_by_key(|crowd| !crowd.iter().any(|group| group.is_fighting));
        crowds
    }

    /// Those that go with these players: each of which they are at least half the foes, and its helpers.
    pub fn monsters_of(&self, players: &[UnitId]) -> Vec<UnitId> {
        let players: FxHashSet<_> = players.iter().collect();
        let goes = |monster: &Unit| {
            let foes = monster.fought().filter(|foe| self.units.contains_key(foe));
            let (theirs, others): (Vec<_>, Vec<_>) = foes.partition(|foe| players.contains(foe));
            monster.halted_at.is_none() && !theirs.is_empty() && theirs.len() >= others.len()
        };
        let master = |unit: &Unit| self.units.get(&unit.master.unwrap_or(unit.id));
        let monsters = self.minds.iter().filter_map(|mind| self.units.get(&mind.unit));
        monsters.filter(|unit| master(unit).is_some_and(goes)).map(|unit| unit.id).collect()
    }
}

impl Unit {
    /// Those on a monster's list, or else the one whom it is chasing off.
    fn fought(&self) -> impl Iterator<Item = UnitId> {
        let is_chasing = self.kind == UnitKind::Monster && self.life().is_none();
        self.threat.players().chain(self.preferred.filter(|_| is_chasing))
    }
}

/// Disjoint sets of a realm's units.
struct Sets<'a> {
    realm: &'a Realm,
    parents: Vec<usize>,
}

impl<'a> Sets<'a> {
    fn of(realm: &'a Realm) -> Self {
        Self { realm, parents: (0..realm.units.len()).collect() }
    }

    fn join(&mut self, first: UnitId, second: UnitId) {
        if let (Some(first), Some(second)) = (self.root(first), self.root(second)) {
            self.parents[second] = first;
        }
    }

    /// Sorts things by the set of the unit that each comes with, and keeps their order.
    fn sort<T>(mut self, things: impl Iterator<Item = (UnitId, T)>) -> Vec<Vec<T>> {
        let mut sets = IndexMap::<_, Vec<T>, rustc_hash::FxBuildHasher>::default();
        things.for_each(|(unit, thing)| sets.entry(self.root(unit)).or_default().push(thing));
        sets.into_values().collect()
    }

    fn root(&mut self, id: UnitId) -> Option<usize> {
        let mut place = self.realm.units.get_index_of(&id)?;
        while self.parents[place] != place {
            self.parents[place] = self.parents[self.parents[place]];
            place = self.parents[place];
        }
        Some(place)
    }
}
