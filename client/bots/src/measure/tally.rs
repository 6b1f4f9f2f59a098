//! All that was measured over a span of time.

use std::{collections::BTreeMap, ops::AddAssign, time::Duration};

use serde::{Deserialize, Serialize};
use waystone_game::QuestState;
use waystone_proto::{
    limits::TICK,
    v1::{Channel, TradeState},
};
use waystone_session::{Notice, QuestNews};

use super::{Outcomes, Samples, ratio};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub(crate) seconds: f64,
    pub(crate) bots: Presence,
    /// How many times a bot went out of play.
    #[serde(default)]
    pub(crate) outages: u64,
    #[serde(default)]
    pub(crate) out_of_play_at_end: u32,
    pub(crate) outcomes: Outcomes,
    pub(crate) handoffs: Samples,
    pub(crate) rejoins: Samples,
    pub(crate) progress_lost: Samples,
    pub(crate) corrections: Samples,
    /// From a request to its answer.
    #[serde(default)]
    pub(crate) answers: Samples,
    pub(crate) fights: Fights,
    pub(crate) chat: Chat,
    pub(crate) glimpses: u64,
    pub(crate) glimpses_moving: u64,
    pub(crate) lateness: Samples,
    /// The bots' own process.
    pub(crate) cpu_s: f64,
    pub(crate) cores: u32,
    /// By id.
    pub(crate) zones: BTreeMap<String, ZoneTally>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct ZoneTally {
    pub(crate) land: String,
    pub(crate) bots: Presence,
    pub(crate) seen: Seen,
    pub(crate) tick_costs: Samples,
    pub(crate) usage: Usage,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Presence {
    pub(crate) peak: u32,
    pub(crate) at_end: u32,
    /// The time in play, summed over all bots.
    pub(crate) seconds: f64,
}

/// What came over the connections to one zone, or to all.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Seen {
    pub(crate) snapshots: u64,
    /// Ticks for which a snapshot was due, whether or not it arrived.
    pub(crate) ticks: u64,
    /// Those of them for which the bot was out of play.
    #[serde(default)]
    pub(crate) ticks_out_of_play: u64,
    pub(crate) bytes: u64,
    /// Both ways.
    #[serde(default)]
    pub(crate) packets: u64,
    pub(crate) snapshot_gaps: Samples,
    pub(crate) input_acks: Samples,
}

/// What a zone reports of itself. It covers all its players, not only these bots.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub(crate) seconds: f64,
    pub(crate) cpu_s: f64,
    pub(crate) ticks: f64,
    pub(crate) player_ticks: f64,
    /// At the end.
    pub(crate) memory_bytes: Option<u64>,
    pub(crate) memory_growth_bytes: i64,
    /// For how long it has had bots since its last reading.
    #[serde(default)]
    pub(crate) unread_s: f64,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Fights {
    pub(crate) blows: u64,
    pub(crate) kills: u64,
    pub(crate) deaths: u64,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Chat {
    pub(crate) lines_heard: u64,
    pub(crate) npc_lines_heard: u64,
}

impl Tally {
    pub(crate) fn zone(&mut self, id: &str) -> &mut ZoneTally {
        // `entry` would allocate the key at every sample.
        if !self.zones.contains_key(id) {
            self.zones.insert(id.to_owned(), ZoneTally::default());
        }
        self.zones.get_mut(id).expect("it was just added")
    }

    pub(crate) fn sample_motion(&mut self, moving: bool) {
        self.glimpses += 1;
        self.glimpses_moving += u64::from(moving);
    }

    pub(crate) fn hear(&mut self, notice: &Notice) {
        match *notice {
            Notice::Hit { dealt: true, health_left, .. } => {
                self.fights.blows += 1;
                self.fights.kills += u64::from(health_left == 0);
            }
            Notice::Died => self.fights.deaths += 1,
            Notice::Quest(QuestNews { state: QuestState::Rewarded, .. }) => {
                self.outcomes.quests_finished += 1
            }
            Notice::Trade(ref trade) if trade.state == TradeState::Done => {
                self.outcomes.sides_of_trades += 1
            }
            Notice::Chat(ref line) if line.channel() == Channel::Npc => {
                self.chat.npc_lines_heard += 1
            }
            Notice::Chat(_) => self.chat.lines_heard += 1,
            Notice::Answered(_, ref result) => self.outcomes.answer(result.as_ref().err()),
            _ => {}
        }
    }

    pub(crate) fn seen(&self) -> Seen {
        let mut all = Seen::default();
        self.zones.values().for_each(|zone| all += &zone.seen);
        all
    }

    /// The time in play, including that of bots that are still on the way to their land.
    pub(crate) fn bot_seconds(&self) -> f64 {
        self.bots.seconds.max(self.zones.values().map(|zone| zone.bots.seconds).sum())
    }

    /// Adds what the same bots saw next.
    pub(crate) fn append(&mut self, next: &Self) {
        self.add_counts(next);
        self.seconds += next.seconds;
        self.cpu_s += next.cpu_s;
        self.cores = self.cores.max(next.cores);
        (self.bots.peak, self.bots.at_end) = (self.bots.peak.max(next.bots.peak), next.bots.at_end);
        self.out_of_play_at_end = next.out_of_play_at_end;
        for (id, next) in &next.zones {
            let zone = self.zone(id);
            zone.bots.peak = zone.bots.peak.max(next.bots.peak);
            zone.usage += &next.usage;
        }
    }

    /// Adds what another shard's bots saw meanwhile.
    pub(crate) fn absorb(&mut self, other: &Self) {
        self.add_counts(other);
        let strain = |of: &Self| ratio(of.cpu_s, of.seconds * f64::from(of.cores));
        let busiest = if strain(other) > strain(self) { other } else { &*self };
        let (cpu_cores, cores) = (ratio(busiest.cpu_s, busiest.seconds), busiest.cores);
        self.seconds = self.seconds.max(other.seconds);
        (self.cpu_s, self.cores) = (cpu_cores.unwrap_or(0.0) * self.seconds, cores);
        self.bots.peak += other.bots.peak;
        self.bots.at_end += other.bots.at_end;
        self.out_of_play_at_end += other.out_of_play_at_end;
        for (id, other) in &other.zones {
            let zone = self.zone(id);
            zone.bots.peak += other.bots.peak;
            // Both shards measured the same process, so its usage must not be added twice.
            if other.usage.seconds > zone.usage.seconds {
                zone.usage = other.usage;
            }
        }
    }

    fn add_counts(&mut self, other: &Self) {
        self.bots.seconds += other.bots.seconds;
        self.outages += other.outages;
        self.outcomes += &other.outcomes;
        self.handoffs += &other.handoffs;
        self.rejoins += &other.rejoins;
        self.progress_lost += &other.progress_lost;
        self.corrections += &other.corrections;
        self.answers += &other.answers;
        self.lateness += &other.lateness;
        self.fights.blows += other.fights.blows;
        self.fights.kills += other.fights.kills;
        self.fights.deaths += other.fights.deaths;
        self.chat.lines_heard += other.chat.lines_heard;
        self.chat.npc_lines_heard += other.chat.npc_lines_heard;
        self.glimpses += other.glimpses;
        self.glimpses_moving += other.glimpses_moving;
        for (id, other) in &other.zones {
            let zone = self.zone(id);
            if zone.land.is_empty() {
                zone.land.clone_from(&other.land);
            }
            zone.bots.seconds += other.bots.seconds;
            zone.seen += &other.seen;
            zone.tick_costs += &other.tick_costs;
        }
    }
}

impl ZoneTally {
    /// Whether any bot was in it, or was out of play after being in it.
    pub(crate) fn has_bots(&self) -> bool {
        self.bots.peak > 0 || self.seen.ticks_out_of_play > 0
    }
}

impl Seen {
    /// One tick out of play, `waited` after the bot's last snapshot.
    pub(super) fn miss(&mut self, waited: Duration) {
        self.ticks += 1;
        self.ticks_out_of_play += 1;
        self.snapshot_gaps.record(waited);
        self.input_acks.record(waited);
    }

    pub(crate) fn out_of_play_s(&self) -> f64 {
        self.ticks_out_of_play as f64 * TICK.as_secs_f64()
    }

    /// For each bot, in play or out of it.
    pub(crate) fn snapshots_per_s(&self, in_play_s: f64) -> Option<f64> {
        ratio(self.snapshots as f64, in_play_s + self.out_of_play_s())
    }

    /// For each bot in play, so that an outage cannot make a player look cheaper.
    pub(crate) fn bytes_per_s(&self, in_play_s: f64) -> Option<f64> {
        ratio(self.bytes as f64, in_play_s).map(f64::round)
    }

    pub(crate) fn delivered(&self) -> Option<f64> {
        ratio(self.snapshots as f64, self.ticks as f64)
    }
}

impl AddAssign<&Self> for Seen {
    fn add_assign(&mut self, other: &Self) {
        self.snapshots += other.snapshots;
        self.ticks += other.ticks;
        self.ticks_out_of_play += other.ticks_out_of_play;
        self.bytes += other.bytes;
        self.packets += other.packets;
        self.snapshot_gaps += &other.snapshot_gaps;
        self.input_acks += &other.input_acks;
    }
}

impl AddAssign<&Self> for Usage {
    fn add_assign(&mut self, next: &Self) {
        self.seconds += next.seconds;
        self.cpu_s += next.cpu_s;
        self.ticks += next.ticks;
        self.player_ticks += next.player_ticks;
        self.memory_bytes = next.memory_bytes.or(self.memory_bytes);
        self.memory_growth_bytes += next.memory_growth_bytes;
        self.unread_s = next.unread_s + next.memory_bytes.map_or(self.unread_s, |_| 0.0);
    }
}
