//! Groups and their fights, by character and by copy. The realm has the rules.

use std::collections::BTreeMap;

use waystone_proto::{CharacterId, CopyId, UnitId, v1::Fight};

use super::{LandCopy, Realms};

/// Players who must change layer together.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Group {
    pub(crate) copy: CopyId,
    pub(crate) members: Vec<CharacterId>,
    pub(crate) is_fighting: bool,
}

/// They stand still until they are resumed or taken out.
pub(crate) struct HaltedMonsters {
    pub(crate) copy: CopyId,
    units: Vec<UnitId>,
}

impl Realms {
    /// `bonds` are pairs who must stay together for a reason that the realm does not know.
    pub(crate) fn groups(&self, bonds: &[[CharacterId; 2]]) -> impl Iterator<Item = Group> {
        self.busy.iter().flat_map(|(id, copy)| {
            self.groups_in(*id, bonds).into_iter().map(|it| copy.group(*id, &it))
        })
    }

    /// The same, by crowds of neighbours.
    pub(crate) fn crowds(&self, bonds: &[[CharacterId; 2]]) -> impl Iterator<Item = Vec<Group>> {
        self.busy.iter().flat_map(|(id, copy)| {
            let crowds = copy.realm.crowds(self.groups_in(*id, bonds)).into_iter();
            crowds.map(|crowd| crowd.iter().map(|it| copy.group(*id, it)).collect())
        })
    }

    /// The members are in one copy, and there is at least one.
    pub(crate) fn halt_monsters_of(&mut self, members: &[CharacterId]) -> HaltedMonsters {
        let (copy, players) = (self.copy_of(members[0]), self.units_of(members));
        let realm = &mut self.busy[&copy].realm;
        let units = realm.monsters_of(&players);
        units.iter().for_each(|unit| realm.halt(*unit));
        HaltedMonsters { copy, units }
    }

    pub(crate) fn resume(&mut self, monsters: &HaltedMonsters) {
        self.with(monsters.copy, |copy| {
            monsters.units.iter().for_each(|unit| copy.realm.resume(*unit))
        });
    }

    pub(crate) fn take_out(
        &mut self,
        members: &[CharacterId],
        monsters: &HaltedMonsters,
        with_the_dead: bool,
    ) -> Fight {
        let players = self.units_of(members);
        self.busy[&monsters.copy].realm.take_out(&players, &monsters.units, with_the_dead)
    }

    /// Each member is in that copy, and comes with the id that it had. Gives the ids that have changed.
    pub(crate) fn put_in(
        &mut self,
        copy: CopyId,
        fight: &Fight,
        members: &[(CharacterId, UnitId)],
    ) -> BTreeMap<u32, u32> {
        let players =
            members.iter().map(|(character, old)| (*old, self.avatars[character].unit)).collect();
        self.busy[&copy]
            .realm
            .put_in(fight, players)
            .into_iter()
            .map(|(old, new)| (old.0, new.0))
            .collect()
    }

    fn groups_in(&self, copy: CopyId, bonds: &[[CharacterId; 2]]) -> Vec<waystone_game::Group> {
        let unit =
            |character| self.avatars.get(character).filter(|it| it.copy == copy).map(|it| it.unit);
        let bonds: Vec<_> = bonds.iter().filter_map(|[a, b]| Some([unit(a)?, unit(b)?])).collect();
        self.busy[&copy].realm.groups(&bonds)
    }

    fn units_of(&self, members: &[CharacterId]) -> Vec<UnitId> {
        members.iter().map(|member| self.avatars[member].unit).collect()
    }
}

impl LandCopy {
    fn group(&self, copy: CopyId, group: &waystone_game::Group) -> Group {
        let members = group.players.iter().map(|unit| self.characters[unit]).collect();
        Group { copy, members, is_fighting: group.is_fighting }
    }
}
