//! Counts over the whole run, ramps included: joins, failures, requests, items and bosses.

use std::{collections::BTreeMap, ops::AddAssign};

use serde::{Deserialize, Serialize};
use waystone_proto::{ItemId, v1::Denial};
use waystone_session::AskError;

use super::{Samples, bosses::BossLog};

/// A reason can include an address, so without a limit there could be one for each bot.
const MAX_REASONS: usize = 32;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Outcomes {
    pub(crate) joins: Samples,
    pub(crate) churned: u64,
    pub(crate) lost: u64,
    pub(crate) disconnects: u64,
    pub(crate) failed_handoffs: u64,
    pub(crate) failures: BTreeMap<String, u64>,
    pub(crate) items: Items,
    #[serde(default)]
    pub(crate) requests: Requests,
    #[serde(default)]
    pub(crate) bosses: BossLog,
    #[serde(default)]
    pub(crate) quests_finished: u64,
    /// Each side of a trade counts it.
    #[serde(default)]
    pub(crate) sides_of_trades: u64,
    #[serde(default)]
    pub(crate) parties: PartyCounts,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct PartyCounts {
    pub(crate) formed: u64,
    pub(crate) split: u64,
    /// Each spell in two layers of one land that has ended, however short.
    pub(crate) apart: Samples,
}

/// Moves of items, lines of chat, and anything else that a zone answers.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Requests {
    pub(crate) done: u64,
    pub(crate) refused: u64,
    pub(crate) reasons: BTreeMap<String, u64>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Items {
    /// By item id.
    pub(crate) given: BTreeMap<u32, u64>,
    pub(crate) moves: u64,
    /// Moves that failed because another bot took the object first.
    pub(crate) lost_races: u64,
    pub(crate) refused: u64,
    pub(crate) ledger_faults: u64,
}

impl Outcomes {
    pub(crate) fn lose(&mut self, reason: String) {
        self.lost += 1;
        self.fail(reason, 1);
    }

    pub(crate) fn disconnect(&mut self, reason: String) {
        self.disconnects += 1;
        self.fail(reason, 1);
    }

    pub(crate) fn fail_handoff(&mut self, reason: String) {
        self.failed_handoffs += 1;
        self.fail(reason, 1);
    }

    pub(crate) fn retry_join(&mut self, reason: &str) {
        self.fail(format!("tried again to join: {reason}"), 1);
    }

    pub(crate) fn commonest_failure(&self) -> Option<&str> {
        self.failures.iter().max_by_key(|(_, count)| **count).map(|(reason, _)| reason.as_str())
    }

    pub(crate) fn answer(&mut self, refusal: Option<&AskError>) {
        let Some(refusal) = refusal else { return self.requests.done += 1 };
        self.requests.refused += 1;
        count_reason(&mut self.requests.reasons, refusal.to_string(), 1);
    }

    fn fail(&mut self, reason: String, times: u64) {
        count_reason(&mut self.failures, reason, times);
    }
}

fn count_reason(counts: &mut BTreeMap<String, u64>, reason: String, times: u64) {
    let has_room = counts.len() < MAX_REASONS || counts.contains_key(&reason);
    *counts.entry(if has_room { reason } else { "others".to_owned() }).or_default() += times;
}

impl Items {
    pub(crate) fn give(&mut self, given: &[(ItemId, u32)]) {
        for (item, count) in given {
            *self.given.entry(item.0).or_default() += u64::from(*count);
        }
    }

    pub(crate) fn moved(&mut self, result: Result<(), AskError>) {
        *match result {
            Ok(()) => &mut self.moves,
            Err(AskError::Denied(Denial::Gone)) => &mut self.lost_races,
            Err(_) => &mut self.refused,
        } += 1;
    }

    pub(crate) fn checked_bag(&mut self, agrees: bool) {
        self.ledger_faults += u64::from(!agrees);
    }
}

impl AddAssign<&Self> for Outcomes {
    fn add_assign(&mut self, other: &Self) {
        self.joins += &other.joins;
        self.churned += other.churned;
        self.lost += other.lost;
        self.disconnects += other.disconnects;
        self.failed_handoffs += other.failed_handoffs;
        other.failures.iter().for_each(|(reason, times)| self.fail(reason.clone(), *times));
        self.items += &other.items;
        self.bosses += &other.bosses;
        self.quests_finished += other.quests_finished;
        self.parties.formed += other.parties.formed;
        self.parties.split += other.parties.split;
        self.parties.apart += &other.parties.apart;
        self.sides_of_trades += other.sides_of_trades;
        self.requests.done += other.requests.done;
        self.requests.refused += other.requests.refused;
        for (reason, times) in &other.requests.reasons {
            count_reason(&mut self.requests.reasons, reason.clone(), *times);
        }
    }
}

impl AddAssign<&Self> for Items {
    fn add_assign(&mut self, other: &Self) {
        for (item, count) in &other.given {
            *self.given.entry(*item).or_default() += count;
        }
        self.moves += other.moves;
        self.lost_races += other.lost_races;
        self.refused += other.refused;
        self.ledger_faults += other.ledger_faults;
    }
}
