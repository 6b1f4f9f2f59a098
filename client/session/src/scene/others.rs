//! Other units, interpolated slightly in the past along the courses that the zone sent.

use std::time::Duration;

use waystone_game::{Appearance, Vec2};
use waystone_proto::{
    ItemId, UnitId,
    limits::{STANDING_HOLD, TICK},
    snapshot::{HealthScale, Motion, PackedUnit, UnitState},
    v1::{Sighting, UnitKind},
};
use web_time::Instant;

use super::Pose;
use crate::printable;

/// Enough to ride out one lost snapshot.
pub(super) const DELAY_TICKS: f64 = 2.5;
/// When snapshots stop, units are extrapolated for this long and then stand still.
const MAX_GUESS_TICKS: f64 = 4.0;
/// A change of course is eased in over this many ticks before it. The delay leaves time for that.
const EASE_TICKS: f64 = 2.0;
const HISTORY: usize = 5;
/// A unit that is further than this from its course is moved at once, and not interpolated.
const JUMP_M: f32 = 3.0;

/// Maps the zone's ticks to local time.
pub(super) struct ZoneClock {
    newest: u32,
    heard_at: Instant,
    /// How many ticks a steady clock was ahead of `newest` when that snapshot arrived.
    lead: f64,
    /// The ticks since then in which no snapshot was needed, and how many more there may be.
    quiet: (u32, u32),
    /// The field of the same name in `Inputs`.
    pub(super) understood: u32,
}

impl ZoneClock {
    pub(super) fn new(tick: u32, now: Instant) -> Self {
        Self { newest: tick, heard_at: now, lead: 0.0, quiet: (0, 0), understood: 0 }
    }

    /// The time since the last tick was heard, or `None` if `tick` is not newer.
    pub(super) fn advance(&mut self, tick: u32, now: Instant) -> Option<Duration> {
        let ticks = tick.checked_sub(self.newest).filter(|ticks| *ticks > 0)?;
        let gap = now - self.heard_at;
        let lead = self.lead + gap.div_duration_f64(TICK) - f64::from(ticks);
        // The clock follows snapshot arrivals slowly, so that their jitter does not show.
        let lead = (lead * 0.95).clamp(-4.0, 4.0);
        *self = Self {
            newest: tick,
            heard_at: now,
            lead,
            quiet: (0, self.quiet.1),
            understood: self.understood.unbounded_shl(ticks),
        };
        Some(gap)
    }

    pub(super) fn newest_tick(&self) -> u32 {
        self.newest
    }

    /// Each tick. While the zone `holds` an input, its silence means that courses hold too.
    pub(super) fn allow_silence(&mut self, holds: u32) {
        let (ticks, may_go_on) = self.quiet;
        self.quiet = ((ticks + may_go_on.min(1)).min(STANDING_HOLD), holds);
    }

    /// The newest tick for which the courses that have been sent are good.
    pub(super) fn known_tick(&self) -> u32 {
        self.newest.saturating_add(self.quiet.0)
    }

    pub(super) fn shown_tick(&self, now: Instant) -> f64 {
        f64::from(self.newest) + self.lead + (now - self.heard_at).div_duration_f64(TICK)
            - DELAY_TICKS
    }

    /// Like [`Self::shown_tick`], but never far past the last snapshot.
    pub(super) fn trusted_tick(&self, now: Instant) -> f64 {
        self.shown_tick(now).min(f64::from(self.known_tick()) + MAX_GUESS_TICKS)
    }
}

pub struct Other {
    pub kind: UnitKind,
    pub name: String,
    /// Of a player's guild, or empty.
    pub tag: Box<str>,
    pub max_health: u32,
    pub level: u32,
    pub weapon: ItemId,
    /// What it wears.
    pub gear: Box<[ItemId]>,
    /// Packed.
    looks: u64,
    pub target: Option<UnitId>,
    /// From 1. Only a boss has one.
    pub phase: Option<u32>,
    /// It has given up, and cannot be harmed until it is home.
    pub is_returning: bool,
    /// By a wall of a dungeon.
    pub is_hidden: bool,
    /// Oldest first, each with its tick.
    history: [(u32, PackedUnit); HISTORY],
}

impl Other {
    pub(super) fn new(sighting: &Sighting, tick: u32, entry: &PackedUnit) -> Self {
        Self {
            kind: sighting.kind(),
            name: printable(&sighting.name),
            tag: printable(&sighting.tag).into(),
            max_health: sighting.health_scale().0,
            level: sighting.level,
            looks: sighting.looks,
            weapon: ItemId(sighting.weapon),
            gear: sighting.gear.iter().take(5).copied().map(ItemId).collect(),
            target: (sighting.target != 0).then_some(UnitId(sighting.target)),
            phase: Some(sighting.phase).filter(|phase| *phase > 0),
            is_returning: sighting.returning,
            is_hidden: false,
            history: [(tick, *entry); HISTORY],
        }
    }

    /// Takes over the movement history of `before`.
    pub(super) fn inherit_history(&mut self, before: &Self) {
        let (tick, entry) = std::mem::replace(&mut self.history, before.history)[HISTORY - 1];
        self.record(tick, &entry);
    }

    pub(super) fn rename(&mut self, id: UnitId) {
        for (_, entry) in
            self.history.iter_mut().filter(|(_, entry)| UnitState::unpack(entry).id != id)
        {
            *entry = UnitState { id, ..UnitState::unpack(entry) }.pack();
        }
    }

    pub fn health(&self) -> u32 {
        HealthScale(self.max_health).health(self.state().health_steps)
    }

    /// Only a player has any.
    pub fn looks(&self) -> Option<Appearance> {
        self.is_player().then(|| Appearance::of(&self.name, self.looks))
    }

    pub fn is_player(&self) -> bool {
        self.kind == UnitKind::Player
    }

    pub fn is_living_monster(&self) -> bool {
        self.kind == UnitKind::Monster && self.state().motion != Motion::Dead
    }

    /// The last state that the zone sent, which may be seconds old. [`super::Scene::position_of`]
    /// gives the current position.
    pub fn state(&self) -> UnitState {
        UnitState::unpack(&self.history[HISTORY - 1].1)
    }

    pub(super) fn course_tick(&self) -> u32 {
        self.history[HISTORY - 1].0
    }

    /// Loads this unit into the CPU cache, without waiting for it.
    pub(super) fn prefetch(&self) {
        let [(first, _), .., (_, [.., last])] = &self.history;
        std::hint::black_box((*first, self.history[HISTORY / 2].0, *last));
    }

    pub(super) fn position_at(&self, tick: u32) -> Vec2 {
        position(self.state().after(tick.saturating_sub(self.course_tick()) as f32))
    }

    pub(super) fn record(&mut self, tick: u32, entry: &PackedUnit) {
        if tick <= self.course_tick() {
            return;
        }
        let state = UnitState::unpack(entry);
        let has_returned = self.state().motion == Motion::Dead && state.motion != Motion::Dead;
        if has_returned
            || self.position_at(tick).distance_squared(position(state)) > JUMP_M * JUMP_M
        {
            self.history.fill((tick, *entry));
        }
        self.history.copy_within(1.., 0);
        self.history[HISTORY - 1] = (tick, *entry);
    }

    pub(super) fn pose(&self, tick: f64, swing_ms: impl Fn() -> u32) -> Pose {
        let index = self.history.iter().rposition(|(at, _)| f64::from(*at) <= tick).unwrap_or(0);
        let [(from_tick, from), (to_tick, to)] =
            [index, (index + 1).min(HISTORY - 1)].map(|index| {
                (f64::from(self.history[index].0), UnitState::unpack(&self.history[index].1))
            });
        let along =
            |tick: f64| position(from.after((tick - from_tick).max(-MAX_GUESS_TICKS) as f32));
        let part_since = |start: f64| match to_tick > start {
            true => ((tick - start) / (to_tick - start)).clamp(0.0, 1.0) as f32,
            false => 0.0,
        };
        let eased = part_since(from_tick.max(to_tick - EASE_TICKS));
        let (is_attacking, began) = (from.motion == Motion::Attack, f32::from(from.swing) / 256.0);
        let swing = if (1.0..=MAX_GUESS_TICKS).contains(&(to_tick - from_tick)) {
            let part = if is_attacking { part_since(from_tick) } else { eased };
            // The value wraps when one swing runs into the next.
            (began + f32::from(to.swing.wrapping_sub(from.swing)) / 256.0 * part) % 1.0
        } else if is_attacking || from.swing > 0 {
            // An onlooker is told only when swings start and stop.
            let swing = began
                + (tick - from_tick).max(0.0) as f32 * TICK.as_millis() as f32
                    / swing_ms().max(1) as f32;
            if is_attacking || swing < 1.0 { swing % 1.0 } else { 0.0 }
        } else {
            0.0
        };
        Pose {
            position: along(tick) + (position(to) - along(to_tick)) * eased,
            yaw: from.yaw.lerp(to.yaw, eased),
            motion: if eased > 0.5 { to.motion } else { from.motion },
            swing,
        }
    }
}

fn position(state: UnitState) -> Vec2 {
    Vec2::new(state.x, state.z)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seen(states: &[(u32, f32, Motion)]) -> Other {
        let entry = |x, motion| {
            let stride = [if motion == Motion::Run { 0.25 } else { 0.0 }, 0.0];
            UnitState { x, stride, motion, ..UnitState::unpack(&Default::default()) }.pack()
        };
        let mut other = Other::new(&Sighting::default(), 0, &entry(0.0, Motion::Idle));
        states.iter().for_each(|(tick, x, motion)| other.record(*tick, &entry(*x, *motion)));
        other
    }

    #[test]
    fn a_runner_keeps_their_course_and_is_eased_on_to_the_next() {
        let other = seen(&[(1, 0.25, Motion::Run), (40, 9.5, Motion::Idle)]);
        let places =
            [1.0, 20.0, 38.0, 39.0, 40.0, 99.0].map(|tick| other.pose(tick, || 800).position.x);
        assert_eq!(places, [0.25, 5.0, 9.5, 9.5, 9.5, 9.5]);
    }

    #[test]
    fn everyone_stops_soon_after_the_snapshots_do() {
        let now = Instant::now();
        assert_eq!(ZoneClock::new(7, now).trusted_tick(now + TICK * 100), 11.0);
    }

    #[test]
    fn a_late_sighting_does_not_undo_a_newer_course() {
        let mut revised = seen(&[]);
        revised.inherit_history(&seen(&[(5, 1.0, Motion::Run)]));
        assert_eq!(revised.position_at(9).x, 2.0);
    }

    #[test]
    fn a_return_from_the_dead_is_a_fresh_figure_however_near() {
        assert_eq!(
            seen(&[(1, 0.1, Motion::Dead), (2, 0.5, Motion::Idle)]).pose(1.5, || 800).position.x,
            0.5
        );
    }

    #[test]
    fn a_jump_is_not_a_slide() {
        assert_eq!(
            seen(&[(1, 0.1, Motion::Run), (2, 30.0, Motion::Idle)]).pose(1.5, || 800).position.x,
            30.0
        );
    }
}
