//! The witness of what fighting pays and what skills cost.
//!
//! A kill is seen in the zone, as the experience that it gives. From then on the zone owes that
//! character its pay, and for a boss the day's reward. Only two things cancel a debt: the character
//! is claimed away from a zone that never released it, or the kill came after its release was sent.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    time::Duration,
};

use waystone_game::{Realm, sheet};
use waystone_proto::{CharacterId, UnitId, ZoneId, v1::LedgerEntry};

use crate::{
    content::{
        BOSS, BOSS_EXPERIENCE, BOSS_GOLD, CONTENT, DAILY_GOLD, DUNGEON_BOSS, SCARECROW_GOLD,
        character_named,
    },
    market::Effect,
    model::Row,
    run::Sim,
};

#[derive(Default)]
pub(crate) struct Rewards {
    accounts: BTreeMap<CharacterId, Account>,
    /// Bodies that zones kept after their characters had gone elsewhere, by epoch. They earn nothing.
    stale_bodies: BTreeSet<(ZoneId, CharacterId, i64)>,
    /// Loot on the ground, by object, with its owner and when it fell.
    loot: BTreeMap<i64, (CharacterId, Duration)>,
}

#[derive(Default)]
struct Account {
    /// Its owner's debts, the oldest first.
    unpaid: VecDeque<Kill>,
    /// The last kill of the boss that was paid, until the day's reward follows or is had already.
    daily_due: Option<Kill>,
    rewarded_days: BTreeSet<u64>,
    /// The zone of the last kill of the boss that was paid.
    last_layer: Option<ZoneId>,
    skills: BTreeSet<String>,
    earned: i64,
    paid: i64,
}

#[derive(Debug, Clone, Copy)]
struct Kill {
    is_boss: bool,
    at: Duration,
    day: u64,
}

/// Each player's.
pub(crate) fn experience_in(realm: &Realm) -> BTreeMap<UnitId, u64> {
    let players = realm.units().filter(|unit| character_named(&unit.name).is_some());
    players.map(|unit| (unit.id, unit.experience)).collect()
}

impl Sim {
    /// After a zone's tick.
    pub(crate) fn witness_kills(
        &self,
        zone: &ZoneId,
        realm: &Realm,
        before: &BTreeMap<UnitId, u64>,
    ) {
        let (rewards, mut bosses) = (&mut *self.rewards.borrow_mut(), 0);
        let (at, day) = (self.clock.now(), self.unix_time().as_secs() / sheet::DAY_S);
        for (unit, before) in before.iter().filter_map(|(id, it)| Some((realm.unit(*id)?, it))) {
            let gain = unit.experience - before;
            let Some(character) = character_named(&unit.name).filter(|_| gain > 0) else {
                continue;
            };
            if self.is_owner(zone, character)
                && !self
                    .body_in(zone, character)
                    .is_some_and(|body| rewards.stale_bodies.contains(&body))
            {
                let unpaid = &mut rewards.accounts.entry(character).or_default().unpaid;
                for (is_boss, kills) in
                    [(false, gain % BOSS_EXPERIENCE), (true, gain / BOSS_EXPERIENCE)]
                {
                    unpaid.extend((0..kills).map(|_| Kill { is_boss, at, day }));
                }
                bosses += gain / BOSS_EXPERIENCE;
            }
        }
        if bosses > 1 {
            self.count("shared boss kills");
        }
    }

    /// `zone` has claimed a character that it did not own.
    pub(crate) fn witness_new_owner(&self, zone: &ZoneId, character: CharacterId) {
        let rewards = &mut *self.rewards.borrow_mut();
        let account = rewards.accounts.entry(character).or_default();
        account.daily_due = None;
        account.unpaid.drain(..).for_each(|_| self.count("kills lost with their zone"));
        rewards.stale_bodies.extend(self.body_in(zone, character));
    }

    fn body_in(&self, zone: &ZoneId, character: CharacterId) -> Option<(ZoneId, CharacterId, i64)> {
        let players = self.zone(zone.as_str())?.machine.borrow().players();
        players
            .iter()
            .find(|it| it.character == character.0)
            .map(|it| (zone.clone(), character, it.epoch))
    }

    /// The zone owes nothing for a kill from before `time`.
    pub(crate) fn witness_paid_up(&self, character: CharacterId, time: Duration) {
        let account = &mut *self.rewards.borrow_mut();
        let account = account.accounts.entry(character).or_default();
        let unpaid = account.unpaid.drain(..).find(|kill| kill.at < time);
        self.require(unpaid.is_none(), || format!("{character:?} was never paid for {unpaid:?}"));
        self.witness_daily_had(character, account);
    }

    /// Each time that a transaction takes effect, even if it has done so before. It gives what a
    /// market's must do.
    pub(crate) fn witness_gains(
        &self,
        zone: &ZoneId,
        character: CharacterId,
        reason: &str,
        row: &Row,
    ) -> Option<Effect> {
        let Rewards { accounts, loot, .. } = &mut *self.rewards.borrow_mut();
        let (account, now) = (accounts.entry(character).or_default(), self.clock.now());
        let line = row.ledger.last().filter(|line| line.at_ms == now.as_millis() as i64);
        let nothing = LedgerEntry::default();
        let entry = line.filter(|line| line.reason == reason).map_or(&nothing, |line| &line.entry);
        if [sheet::kills_of, sheet::rewarded_on]
            .iter()
            .any(|key| entry.sheet.contains_key(&key(DUNGEON_BOSS)))
        {
            return Some(Effect::default());
        }
        match reason {
            "loot" => self.witness_pay(zone, character, entry, account),
            "daily reward" => {
                let kill = account.daily_due.take();
                self.require(kill.is_some_and(|it| account.rewarded_days.insert(it.day)), || {
                    format!("{character:?} had a second daily reward in one day, for {kill:?}")
                });
                account.earned += DAILY_GOLD;
                if account.rewarded_days.len() > 1 {
                    self.count("rewards on a second day");
                }
            }
            "learn" => {
                let is_it = |key: &String| entry.sheet.contains_key(key);
                let skills = CONTENT.skills.taught().map(|it| (sheet::skill(it.id), it.price));
                for (skill, price) in skills.filter(|(key, _)| is_it(key)) {
                    account.paid += i64::from(price);
                    self.require(account.skills.insert(skill.clone()), || {
                        format!("{character:?} paid twice for {skill}")
                    });
                }
            }
            _ => {}
        }

        for change in &entry.objects {
            if change.ground > 0 && matches!(reason, "loot" | "daily reward") {
                loot.insert(change.object, (character, now));
            } else if change.ground < 0
                && let Some((owner, fell)) = loot.remove(&change.object)
            {
                self.count(if owner == character {
                    "loot taken by its owner"
                } else {
                    "loot taken by another"
                });
                self.require(
                    owner == character || now >= fell + CONTENT.rules.loot_reserved,
                    || format!("{character:?} took loot that was reserved for {owner:?}"),
                );
            }
        }

        let dealing = self.witness_dealing(character, reason, entry);
        if let Some(Effect { made, spent, .. }) = dealing {
            (account.earned, account.paid) = (account.earned + made, account.paid + spent);
        }
        let sheet = &row.belongings.sheet;
        let (made, spent) =
            (sheet.get(sheet::GOLD_MADE) - self.purse(), sheet.get(sheet::GOLD_SPENT));
        let Account { earned, paid, .. } = *account;
        self.require((made, spent) == (earned, paid), || {
            format!("{character:?} made {made} gold of {earned}, and spent {spent} of {paid}")
        });
        dealing
    }

    fn witness_pay(
        &self,
        zone: &ZoneId,
        character: CharacterId,
        entry: &LedgerEntry,
        account: &mut Account,
    ) {
        let is_boss = entry.sheet.contains_key(&sheet::kills_of(BOSS));
        let owed = account.unpaid.iter().position(|kill| kill.is_boss == is_boss);
        let kill = owed.and_then(|place| account.unpaid.remove(place));
        self.require(kill.is_some(), || {
            format!("{character:?} was paid for a kill that is not owed")
        });
        // A zone pays in order, so any daily reward for the last kill has been decided.
        self.witness_daily_had(character, account);
        account.earned += if is_boss { BOSS_GOLD } else { SCARECROW_GOLD };
        if let Some(kill) = kill.filter(|_| is_boss) {
            account.daily_due = Some(kill);
            let has_moved = account.last_layer.replace(zone.clone()).is_some_and(|it| it != *zone);
            if has_moved && account.rewarded_days.contains(&kill.day) {
                self.count("bosses killed again that day in another layer");
            }
        }
    }

    fn witness_daily_had(&self, character: CharacterId, account: &mut Account) {
        let missed = account.daily_due.take().filter(|it| !account.rewarded_days.contains(&it.day));
        self.require(missed.is_none(), || {
            format!("{character:?} had no daily reward for {missed:?}")
        });
    }
}
