//! Fights with bosses. Every bot that sees one reports it, so each is counted only when all reports,
//! of every shard, have been put in the order of the zone's ticks.

use std::{collections::BTreeSet, ops::AddAssign};

use serde::{Deserialize, Serialize};
use waystone_proto::{UnitId, limits::TICK};
use waystone_tactics::Milestone;

use super::Samples;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct BossLog(BTreeSet<Entry>);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    zone: String,
    unit: u32,
    tick: u32,
    /// `None` as a fight begins.
    is_killed: Option<bool>,
}

impl BossLog {
    /// In a dungeon, `zone` must also tell the copies apart.
    pub(crate) fn note(&mut self, zone: String, unit: UnitId, tick: u32, milestone: Milestone) {
        let is_killed = (milestone != Milestone::Engaged).then_some(milestone == Milestone::Killed);
        self.0.insert(Entry { zone, unit: unit.0, tick, is_killed });
    }

    pub(crate) fn has_fights(&self) -> bool {
        !self.0.is_empty()
    }

    /// The kills, the resets, and how long each kill took whose fight began in this log.
    pub(crate) fn count(&self) -> (u64, u64, Samples) {
        let (mut killed, mut reset, mut times) = (0, 0, Samples::default());
        let mut last: Option<&Entry> = None;
        for entry in &self.0 {
            let before = last.filter(|it| (&it.zone, it.unit) == (&entry.zone, entry.unit));
            if before.is_some_and(|it| it.is_killed.is_some() == entry.is_killed.is_some()) {
                continue;
            }
            killed += u64::from(entry.is_killed == Some(true));
            reset += u64::from(entry.is_killed == Some(false));
            if let Some(pull) = before.filter(|_| entry.is_killed == Some(true)) {
                times.record(TICK * (entry.tick - pull.tick));
            }
            last = Some(entry);
        }
        (killed, reset, times)
    }
}

impl AddAssign<&Self> for BossLog {
    fn add_assign(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }
}

#[cfg(test)]
mod tests {
    use Milestone::*;

    use super::*;

    #[test]
    fn a_fight_counts_once_however_many_bots_and_shards_saw_it() {
        let fights = [(100, Engaged), (500, Reset), (900, Engaged), (920, Engaged), (940, Killed)];
        let mut all = BossLog::default();
        for (zone, delay) in [("a", 0), ("a", 3), ("b", 0)] {
            let mut shard = BossLog::default();
            for (tick, milestone) in fights {
                shard.note(zone.into(), UnitId(7), tick + delay, milestone);
            }
            all += &shard;
        }
        let (killed, reset, times) = all.count();
        assert_eq!((killed, reset, times.len()), (2, 2, 2));
        assert!((times.quantile(0.0).unwrap() - 2000.0).abs() < 2.0);
    }
}
