//! The numbers of a run or of one stage. Their JSON names are an interface.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::measure::{
    Chat, Fights, Items, Outcomes, Requests, Samples, Seen, Tally, Usage, ZoneTally, ratio,
};

/// Half a tick. Bots that run later than this add to every delay that they report.
const LATE_MS: f64 = 25.0;
/// Above this share of all the machine's cores, the load generator counts as overloaded.
const BUSY_SHARE: f64 = 0.85;
/// A zone's readings may end this early, or by this share of them, and still stand for the whole.
const UNREAD_S: f64 = 3.0;
const UNREAD_SHARE: f64 = 0.1;

#[derive(Debug, Serialize)]
pub(super) struct Figures {
    pub(super) bots: Bots,
    pub(super) out_of_play: OutOfPlay,
    pub(super) disconnects: u64,
    #[serde(flatten)]
    pub(super) received: Received,
    pub(super) join_ms: Spread,
    pub(super) handoff: Handoff,
    pub(super) rejoin_ms: Spread,
    pub(super) progress_lost_ms: Spread,
    pub(super) correction_m: Spread,
    pub(super) fights: Fights,
    pub(super) bosses: Bosses,
    pub(super) items: Items,
    pub(super) quests: Quests,
    pub(super) trades: Trades,
    pub(super) parties: Parties,
    pub(super) requests: Requests,
    pub(super) answer_ms: Spread,
    pub(super) chat: Chat,
    pub(super) zones: Vec<ZoneFigures>,
    pub(super) generator: Generator,
    pub(super) failures: BTreeMap<String, u64>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(super) struct Bots {
    pub(super) requested: u32,
    pub(super) peak: u32,
    pub(super) mean: f64,
    pub(super) lost: u64,
    pub(super) churned: u64,
    pub(super) moving: f64,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(super) struct OutOfPlay {
    /// Summed over all bots.
    pub(super) seconds: f64,
    pub(super) share: f64,
    pub(super) times: u64,
    pub(super) at_end: u32,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Received {
    pub(super) snapshots: Snapshots,
    pub(super) snapshot_gap_ms: Spread,
    pub(super) input_ack_ms: Spread,
    pub(super) bytes_per_player_s: f64,
    pub(super) packets_per_player_s: f64,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Snapshots {
    pub(super) delivered: f64,
    pub(super) per_s: f64,
    pub(super) samples: u64,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(super) struct Bosses {
    pub(super) killed: u64,
    pub(super) reset: u64,
    pub(super) kill_ms: Spread,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(super) struct Quests {
    pub(super) finished: u64,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(super) struct Trades {
    pub(super) done: u64,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(super) struct Parties {
    pub(super) formed: u64,
    pub(super) split: u64,
    pub(super) apart_ms: Spread,
}

#[derive(Debug, Serialize)]
pub(super) struct Handoff {
    pub(super) count: u64,
    pub(super) failed: u64,
    pub(super) gap_ms: Spread,
}

/// Figures that come from the zone's process are `None` without the cluster secret, and if its
/// readings ended early.
#[derive(Debug, Clone, Serialize)]
pub(super) struct ZoneFigures {
    pub(super) id: String,
    pub(super) land: String,
    pub(super) players: u32,
    pub(super) tick_ms: Spread,
    pub(super) ticks_per_s: Option<f64>,
    pub(super) cpu_cores: Option<f64>,
    pub(super) cpu_us_per_player_tick: Option<f64>,
    pub(super) memory_bytes: Option<u64>,
    pub(super) memory_before_bytes: Option<u64>,
    pub(super) memory_growth_bytes: Option<i64>,
    #[serde(skip)]
    pub(super) readings_ended_early: bool,
    #[serde(flatten)]
    pub(super) received: Received,
}

/// The load generator's own process. In a merged report, the busiest shard's.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Generator {
    pub(super) cpu_cores: Option<f64>,
    pub(super) cores: u32,
    pub(super) lateness_ms: Spread,
    pub(super) bottleneck: bool,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(super) struct Spread {
    pub(super) p50: f64,
    pub(super) p95: f64,
    pub(super) p99: f64,
    pub(super) max: f64,
    pub(super) samples: u64,
}

impl From<&Samples> for Spread {
    fn from(samples: &Samples) -> Self {
        let [p50, p95, p99, max] =
            [0.5, 0.95, 0.99, 1.0].map(|quantile| samples.quantile(quantile).unwrap_or(0.0));
        Self { p50, p95, p99, max, samples: samples.len() }
    }
}

impl Figures {
    /// Rates and times come from `tally`. Joins, failures and the other counts come from `outcomes`.
    pub(super) fn new(
        (requested, peak): (u32, u32),
        tally: &Tally,
        outcomes: &Outcomes,
        memory_before: &BTreeMap<String, u64>,
    ) -> Self {
        let visited = tally.zones.iter().filter(|(_, zone)| zone.has_bots());
        let moving = ratio(tally.glimpses_moving as f64, tally.glimpses as f64).unwrap_or(0.0);
        // A silence is dated back to its start, which can be a moment before this span's.
        let (seen, in_play_s) = (tally.seen(), tally.bot_seconds().max(0.0));
        let mean = ratio(tally.bots.seconds.max(0.0), tally.seconds).unwrap_or(0.0);
        let out_s = seen.out_of_play_s();
        let (killed, reset, kill_times) = outcomes.bosses.count();
        Self {
            bots: Bots {
                requested,
                peak,
                mean,
                lost: outcomes.lost,
                churned: outcomes.churned,
                moving,
            },
            out_of_play: OutOfPlay {
                seconds: super::to_the_millisecond(out_s),
                share: ratio(out_s, in_play_s + out_s).unwrap_or(0.0),
                times: tally.outages,
                at_end: tally.out_of_play_at_end,
            },
            disconnects: outcomes.disconnects,
            received: Received::new(&seen, in_play_s),
            join_ms: (&outcomes.joins).into(),
            handoff: Handoff {
                count: tally.handoffs.len(),
                failed: outcomes.failed_handoffs,
                gap_ms: (&tally.handoffs).into(),
            },
            rejoin_ms: (&tally.rejoins).into(),
            progress_lost_ms: (&tally.progress_lost).into(),
            correction_m: (&tally.corrections).into(),
            fights: tally.fights,
            bosses: Bosses { killed, reset, kill_ms: (&kill_times).into() },
            items: outcomes.items.clone(),
            quests: Quests { finished: outcomes.quests_finished },
            trades: Trades { done: outcomes.sides_of_trades.div_ceil(2) },
            parties: Parties {
                formed: outcomes.parties.formed,
                split: outcomes.parties.split,
                apart_ms: (&outcomes.parties.apart).into(),
            },
            requests: outcomes.requests.clone(),
            answer_ms: (&tally.answers).into(),
            chat: tally.chat,
            zones: visited
                .map(|(id, zone)| ZoneFigures::new(id, zone, memory_before.get(id).copied()))
                .collect(),
            generator: Generator::new(tally),
            failures: outcomes.failures.clone(),
        }
    }
}

impl Received {
    fn new(seen: &Seen, in_play_s: f64) -> Self {
        Self {
            snapshots: Snapshots {
                delivered: seen.delivered().unwrap_or(0.0),
                per_s: seen.snapshots_per_s(in_play_s).unwrap_or(0.0),
                samples: seen.snapshots,
            },
            snapshot_gap_ms: (&seen.snapshot_gaps).into(),
            input_ack_ms: (&seen.input_acks).into(),
            bytes_per_player_s: seen.bytes_per_s(in_play_s).unwrap_or(0.0),
            packets_per_player_s: ratio(seen.packets as f64, in_play_s).unwrap_or(0.0),
        }
    }
}

impl ZoneFigures {
    fn new(id: &str, zone: &ZoneTally, memory_before_bytes: Option<u64>) -> Self {
        let Usage { seconds, unread_s, memory_bytes, .. } = zone.usage;
        let readings_ended_early =
            memory_bytes.is_some() && unread_s > UNREAD_S.max(seconds * UNREAD_SHARE);
        let usage = if readings_ended_early { Usage::default() } else { zone.usage };
        Self {
            id: id.to_owned(),
            land: zone.land.clone(),
            players: zone.bots.peak,
            tick_ms: (&zone.tick_costs).into(),
            ticks_per_s: ratio(usage.ticks, usage.seconds),
            cpu_cores: ratio(usage.cpu_s, usage.seconds),
            cpu_us_per_player_tick: ratio(usage.cpu_s * 1e6, usage.player_ticks),
            memory_bytes: usage.memory_bytes,
            memory_before_bytes,
            memory_growth_bytes: (usage.seconds > 0.0).then_some(usage.memory_growth_bytes),
            readings_ended_early,
            received: Received::new(&zone.seen, zone.bots.seconds),
        }
    }
}

impl Generator {
    fn new(tally: &Tally) -> Self {
        let (cpu_cores, lateness_ms) =
            (ratio(tally.cpu_s, tally.seconds), (&tally.lateness).into());
        let mut generator = Self { cpu_cores, cores: tally.cores, lateness_ms, bottleneck: false };
        generator.bottleneck = generator.strain().is_some();
        generator
    }

    /// Describes any sign that the load generator could not keep up.
    pub(super) fn strain(&self) -> Option<String> {
        let (late_ms, used, cores) = (self.lateness_ms.p99, self.cpu_cores?, self.cores);
        if late_ms > LATE_MS {
            Some(format!("they ran {late_ms:.0} ms late at p99"))
        } else {
            (used > BUSY_SHARE * f64::from(cores))
                .then(|| format!("they used {used:.2} of their {cores} cores"))
        }
    }
}
