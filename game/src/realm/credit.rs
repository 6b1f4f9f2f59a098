//! Who is paid for a kill. It is settled as the monster dies, from who is in which party then.

use std::collections::BTreeMap;

use waystone_proto::{GroupId, UnitId};

use super::Realm;

/// What each further member adds to the experience that a party shares. Strangers who fight
/// together get all of it each, so any less would make joining a party a bad bargain.
const PARTY_BONUS_PERCENT: u64 = 80;

/// One player's part in a kill.
pub(super) struct Credit {
    pub(super) player: UnitId,
    /// How many share with them, themselves included.
    sharers: u64,
}

impl Credit {
    pub(super) fn share_of(&self, experience: u64) -> u64 {
        let percent = 100 + PARTY_BONUS_PERCENT * (self.sharers - 1);
        (experience * percent).div_ceil(100 * self.sharers)
    }
}

impl Realm {
    /// Those who have earned it, and then the rest of their parties who are within sight of it.
    pub(super) fn credit_for(&self, monster: UnitId) -> Vec<Credit> {
        let monster = &self.units[&monster];
        let party_of = |player| self.units.get(&player)?.party;
        let mut players = monster.threat.credited(monster.is_boss(), self.tick, party_of);
        let mut parties: BTreeMap<GroupId, u64> = BTreeMap::new();
        for party in players.iter().filter_map(|player| party_of(*player)) {
            *parties.entry(party).or_default() += 1;
        }
        if !parties.is_empty() {
            let near =
                self.near_players.within(monster.body.position, self.land.content.rules.sight);
            let mut others: Vec<_> =
                near.map(|(_, id)| *id).filter(|id| !players.contains(id)).collect();
            others.sort();
            for other in others {
                if let Some(sharers) = party_of(other).and_then(|party| parties.get_mut(&party)) {
                    *sharers += 1;
                    players.push(other);
                }
            }
        }
        let sharers = |player| party_of(player).map_or(1, |party| parties[&party]);
        players.into_iter().map(|player| Credit { player, sharers: sharers(player) }).collect()
    }
}
