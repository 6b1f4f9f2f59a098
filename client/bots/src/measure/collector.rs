//! Turns one bot's samples, and its silences, into entries in the tally.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    time::{Duration, Instant},
};

use tokio_util::sync::CancellationToken;
use waystone_proto::{ZoneId, limits::TICK, v1::Way};
use waystone_session::Sample;

use super::{
    Tally,
    attendance::{Attendance, LONGEST_SILENCE},
    headcount::Headcounts,
    trail::{Setback, Trail},
};

/// Twice what the crash of a zone should cost.
const LOGGED_LOSS: Duration = Duration::from_secs(2);

pub(crate) struct Collector {
    headcounts: Arc<Headcounts>,
    life: Life,
    /// From its first zone until it leaves.
    attendance: Option<Attendance>,
    trail: Trail,
    /// `None` until the first snapshot on a connection.
    last_tick: Option<u32>,
    last_ack_at: Option<Instant>,
    /// The starts of the waits that have yet to be recorded.
    join_began: Option<Instant>,
    rejoin_began: Option<Instant>,
    /// Bytes received between zones. They are counted towards the next zone.
    stray_bytes: u64,
}

enum Life {
    Active,
    /// It could not rejoin, and stays out of play until this token dismisses it.
    Lost(CancellationToken),
    Left,
}

impl Collector {
    pub(super) fn new(headcounts: Arc<Headcounts>) -> Self {
        Self {
            headcounts,
            life: Life::Active,
            attendance: None,
            trail: Trail::default(),
            last_tick: None,
            last_ack_at: None,
            join_began: None,
            rejoin_began: None,
            stray_bytes: 0,
        }
    }

    pub(crate) fn begin_join(&mut self, at: Instant) {
        self.join_began = Some(at);
    }

    /// The bot is in its first zone.
    pub(crate) fn end_join(&mut self, now: Instant, tally: &mut Tally) {
        self.join_began.take().inspect(|began| tally.outcomes.joins.record(now - *began));
    }

    /// The bot is in the land that it was meant for, and counts as playing from here on.
    pub(crate) fn play(&mut self, zone: &ZoneId, land: &str, now: Instant) {
        let new = || Attendance::new(self.headcounts.clone(), zone, land, now);
        self.attendance.get_or_insert_with(new).join(now);
    }

    pub(crate) fn lose(&mut self, dismissed: CancellationToken, now: Instant, tally: &mut Tally) {
        self.drop_out(now, tally);
        self.life = Life::Lost(dismissed);
    }

    /// A lost bot's logout changes nothing: its place is still empty.
    pub(crate) fn leave(&mut self, now: Instant, tally: &mut Tally) {
        if let Life::Active = self.life {
            self.attendance.iter_mut().for_each(|attendance| attendance.review(now, tally));
            self.end(now, tally);
        }
    }

    /// Counts what the bot has missed so far. False once there is nothing more to count.
    pub(super) fn review(&mut self, now: Instant, tally: &mut Tally) -> bool {
        if matches!(&self.life, Life::Lost(dismissed) if dismissed.is_cancelled()) {
            self.end(now, tally);
        }
        if let Some(attendance) = &mut self.attendance {
            attendance.review(now, tally);
            tally.out_of_play_at_end += u32::from(attendance.is_out_of_play());
        }
        !matches!(self.life, Life::Left)
    }

    /// Records a long wait to join or rejoin at its length so far. Otherwise the worst waits of a
    /// run, those that never end, would be the ones left out.
    pub(super) fn cut_waits_short(&mut self, now: Instant, tally: &mut Tally) {
        let waits = [
            (&mut self.join_began, &mut tally.outcomes.joins),
            (&mut self.rejoin_began, &mut tally.rejoins),
        ];
        for (began, samples) in waits {
            let long = began.take_if(|began| now - *began > LONGEST_SILENCE);
            long.inspect(|began| samples.record(now - *began));
        }
    }

    pub(super) fn note(&mut self, sample: Sample, now: Instant, tally: &mut Tally) {
        match sample {
            _ if !matches!(self.life, Life::Active) => {}
            Sample::Snapshot { zone, tick, tick_cost, skipped, gap, own, correction_m } => {
                self.trail.step(tick, &own);
                tally.corrections.record_metres(correction_m);
                self.note_snapshot(&zone, (tick, skipped), tick_cost, gap, now, tally);
            }
            Sample::Arrival { land, way, own } => {
                if way == Way::Unspecified {
                    // A trip that fails is no disconnect, and ends in a rejoin all the same.
                    self.drop_out(now, tally);
                    self.rejoin_began.take().inspect(|began| tally.rejoins.record(now - *began));
                }
                (self.last_tick, self.last_ack_at) = (None, None);
                if let Some(setback) = self.trail.arrive(&land, way, &own) {
                    tally.progress_lost.record(setback.lost);
                    self.explain(&setback, way, now);
                }
            }
            Sample::InputAck(oldest) => self.note_ack(oldest, now, tally),
            Sample::Bytes(bytes) => match self.attendance.as_ref().zip(self.last_tick) {
                Some((attendance, _)) => {
                    let seen = &mut tally.zone(attendance.zone.id.as_str()).seen;
                    seen.bytes += bytes + std::mem::take(&mut self.stray_bytes);
                }
                None => self.stray_bytes += bytes,
            },
            Sample::Packets(packets) => {
                let zone = self.attendance.as_ref().map(|it| tally.zone(it.zone.id.as_str()));
                zone.into_iter().for_each(|zone| zone.seen.packets += packets);
            }
            Sample::Answer(time) => tally.answers.record(time),
            Sample::Lateness(time) => tally.lateness.record(time),
            Sample::Handoff(gap) => tally.handoffs.record(gap),
            Sample::HandoffFailed(reason) => tally.outcomes.fail_handoff(reason),
            Sample::Disconnected(reason) => {
                self.drop_out(now, tally);
                tally.outcomes.disconnect(reason);
            }
        }
    }

    fn note_snapshot(
        &mut self,
        id: &ZoneId,
        (tick, skipped): (u32, u32),
        tick_cost: Duration,
        gap: Option<Duration>,
        now: Instant,
        tally: &mut Tally,
    ) {
        let land = self.trail.land_name();
        let new = || Attendance::new(self.headcounts.clone(), id, land, now);
        let attendance = self.attendance.get_or_insert_with(new);
        let missed = attendance.hear(id, land, now, tally);
        self.last_ack_at =
            self.last_ack_at.filter(|_| missed == 0).map(|at| now.min(at + TICK * skipped));

        let zone = tally.zone(id.as_str());
        let passed = self.last_tick.replace(tick).map_or(1, |last| tick.wrapping_sub(last));
        let due = passed.saturating_sub(missed).max(1);
        // One that the zone had no reason to send counts as delivered.
        zone.seen.snapshots += u64::from(due.min(1 + skipped));
        zone.seen.ticks += u64::from(due);
        gap.inspect(|gap| zone.seen.snapshot_gaps.record(*gap));
        // Reading first means that only one bot writes to this shared counter.
        let newest = &attendance.zone.newest_tick;
        if newest.load(Relaxed) < tick && newest.fetch_max(tick, Relaxed) < tick {
            zone.tick_costs.record(tick_cost);
        }
    }

    /// After a stall, one snapshot acknowledges an input for each tick of it, and each has waited.
    fn note_ack(&mut self, oldest: Duration, now: Instant, tally: &mut Tally) {
        let Some(attendance) = &self.attendance else { return };
        let stall = now - self.last_ack_at.replace(now).unwrap_or(now);
        let inputs = (stall.div_duration_f64(TICK) as u32).max(1);
        let acks = &mut tally.zone(attendance.zone.id.as_str()).seen.input_acks;
        (0..inputs).map_while(|nth| oldest.checked_sub(TICK * nth)).for_each(|it| acks.record(it));
    }

    /// Logs a large loss, with what is needed to find its cause in the servers' logs.
    fn explain(&self, setback: &Setback, way: Way, now: Instant) {
        let Setback { lost, is_traced, metres, experience } = *setback;
        let Some(left) = self.attendance.as_ref().filter(|_| lost > LOGGED_LOSS) else { return };
        let (by, away) =
            (if way == Way::Layer { "a move" } else { "a rejoin" }, now - left.heard_at);
        let untraced = if is_traced { "" } else { "; it resumed where it had not lately been" };
        tracing::warn!(
            "a bot lost {lost:.1?} of play, {metres:.1} m and {experience} experience by {by}, \
             {away:.1?} after it last heard from {}{untraced}",
            left.zone.id
        );
    }

    fn drop_out(&mut self, now: Instant, tally: &mut Tally) {
        if let Some(attendance) = &mut self.attendance {
            attendance.drop_out(now, tally);
            self.rejoin_began.get_or_insert(attendance.heard_at);
        }
        self.last_tick = None;
    }

    fn end(&mut self, now: Instant, tally: &mut Tally) {
        self.cut_waits_short(now, tally);
        if let Some(attendance) = self.attendance.take() {
            attendance.end(now);
        }
        self.life = Life::Left;
    }
}
