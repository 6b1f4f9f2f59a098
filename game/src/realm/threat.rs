//! Whom a monster hates, and who has earned a share of it.

use std::collections::{BTreeMap, BTreeSet};

use waystone_proto::{GroupId, UnitId, limits::TICKS_PER_SECOND};

/// A monster changes its prey only for one with this much more threat, so that equals cannot make it
/// run to and fro.
const OVERTAKES: f32 = 1.1;
const THREAT_OF_HEALING: f32 = 0.5;
const STILL_FIGHTING_TICKS: u32 = 5 * TICKS_PER_SECOND;

#[derive(Debug, Clone, Default)]
pub(super) struct ThreatTable {
    /// In the order that they joined the fight.
    pub(super) entries: Vec<Entry>,
    /// Who has healed or shielded whom.
    pub(super) help: BTreeSet<(UnitId, UnitId)>,
    /// Who has taunted it, and the tick at which that ends.
    pub(super) taunt: Option<(UnitId, u32)>,
}

#[derive(Debug, Clone)]
pub(super) struct Entry {
    pub(super) player: UnitId,
    pub(super) threat: f32,
    pub(super) dealt: u64,
    pub(super) taken: u64,
    pub(super) last_blow: u32,
    /// Until this tick, it goes for others first.
    pub(super) passed_over: u32,
}

impl ThreatTable {
    pub(super) fn players(&self) -> impl ExactSizeIterator<Item = UnitId> {
        self.entries.iter().map(|entry| entry.player)
    }

    pub(super) fn has(&self, player: UnitId) -> bool {
        self.players().any(|other| other == player)
    }

    pub(super) fn add(&mut self, player: UnitId) {
        self.entry(player);
    }

    pub(super) fn on_dealt(&mut self, player: UnitId, damage: u32, threat: f32, tick: u32) {
        let entry = self.entry(player);
        entry.threat += damage as f32 * threat;
        (entry.dealt, entry.last_blow) = (entry.dealt + u64::from(damage), tick);
    }

    pub(super) fn on_taken(&mut self, player: UnitId, damage: u32) {
        self.entry(player).taken += u64::from(damage);
    }

    pub(super) fn on_helped(&mut self, healer: UnitId, healed: UnitId, amount: u32) {
        self.entry(healer).threat += amount as f32 * THREAT_OF_HEALING;
        self.help.insert((healer, healed));
    }

    /// They also get enough threat to keep it afterwards, if they keep up.
    pub(super) fn on_taunted(&mut self, player: UnitId, until: u32) {
        let others = self.entries.iter().filter(|entry| entry.player != player);
        let most = others.map(|entry| entry.threat).fold(0.0, f32::max);
        let entry = self.entry(player);
        (entry.threat, entry.passed_over) = (entry.threat.max(most * OVERTAKES + 1.0), 0);
        self.taunt = Some((player, until));
    }

    pub(super) fn pass_over(&mut self, player: UnitId, until: u32) {
        self.entry(player).passed_over = until;
    }

    /// They keep their credit for as long as they lie there.
    pub(super) fn on_died(&mut self, player: UnitId) {
        let theirs = self.entries.iter_mut().filter(|entry| entry.player == player);
        theirs.for_each(|entry| entry.threat = 0.0);
    }

    pub(super) fn forget(&mut self, player: UnitId) {
        self.entries.retain(|entry| entry.player != player);
    }

    pub(super) fn prey(
        &self,
        current: Option<UnitId>,
        tick: u32,
        can_be_harmed: impl Fn(UnitId) -> bool,
    ) -> Option<UnitId> {
        let rank = |entry: &Entry| {
            let is_current = current == Some(entry.player);
            let taunts = self.taunt.is_some_and(|(by, until)| by == entry.player && tick < until);
            let threat = entry.threat * if is_current { OVERTAKES } else { 1.0 };
            // The bits of a positive float sort as it does.
            (entry.passed_over <= tick, taunts, threat.to_bits(), is_current)
        };
        let living = self.entries.iter().rev().filter(|entry| can_be_harmed(entry.player));
        living.max_by_key(|entry| rank(entry)).map(|entry| entry.player)
    }

    /// Those who did a tenth of the damage, and those who healed them.
    ///
    /// So that a stranger's help costs nothing, half of an even share is enough in a crowd, and
    /// whoever began the fight needs only to be still in it. Holding a boss counts as harming it.
    /// A party's damage counts as one player's.
    pub(super) fn credited(
        &self,
        is_boss: bool,
        tick: u32,
        party_of: impl Fn(UnitId) -> Option<GroupId>,
    ) -> Vec<UnitId> {
        let total = |part: fn(&Entry) -> u64| self.entries.iter().map(part).sum::<u64>();
        let (dealt, taken) = (total(|entry| entry.dealt), total(|entry| entry.taken));
        let fighters = self.entries.iter().filter(|entry| entry.dealt > 0);
        let parts = (2 * fighters.clone().count() as u64).max(10);
        let mut by_party = BTreeMap::new();
        for (party, entry) in fighters.clone().filter_map(|it| Some((party_of(it.player)?, it))) {
            *by_party.entry(party).or_default() += entry.dealt;
        }
        let earned = fighters.enumerate().filter(|(place, entry)| {
            party_of(entry.player).map_or(entry.dealt, |party| by_party[&party]) * parts >= dealt
                || *place == 0 && tick - entry.last_blow <= STILL_FIGHTING_TICKS
                || is_boss && entry.taken * 4 > taken
        });
        let earned: BTreeSet<_> = earned.map(|(_, entry)| entry.player).collect();
        let healers = self.help.iter().filter(|(_, healed)| earned.contains(healed));
        let healers: BTreeSet<_> = healers.map(|(healer, _)| *healer).collect();
        self.players().filter(|it| earned.contains(it) || healers.contains(it)).collect()
    }

    pub(super) fn entry(&mut self, player: UnitId) -> &mut Entry {
        let found = self.entries.iter().position(|entry| entry.player == player);
        let place = found.unwrap_or_else(|| {
            let (threat, dealt, taken, last_blow, passed_over) = Default::default();
            self.entries.push(Entry { player, threat, dealt, taken, last_blow, passed_over });
            self.entries.len() - 1
        });
        &mut self.entries[place]
    }
}
