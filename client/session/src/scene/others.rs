//! Everyone else: shown a little in the past, between the states that were sent.

use std::time::{Duration, Instant};

use waystone_game::Vec2;
use waystone_proto::{
    ItemId,
    limits::TICK,
    snapshot::{Motion, UnitState},
    v1::{Sighting, UnitKind},
};

use super::Pose;
use crate::printable;

/// Enough to ride out one lost snapshot.
const DELAY_TICKS: f64 = 2.5;
/// Far units are sent less often, so they are carried on for this long.
const MAX_GUESS_TICKS: f64 = 4.0;
const HISTORY: usize = 5;
/// Nothing walks this far in a tick. It is a fresh figure, and not a slide.
const JUMP_M_PER_TICK: f32 = 1.5;

/// The zone's ticks, in our time.
pub(super) struct ZoneClock {
    newest: u32,
    heard_at: Instant,
    /// Ticks by which a steady clock was ahead of `newest` when it came.
    lead: f64,
}

impl ZoneClock {
    pub(super) fn new(tick: u32, now: Instant) -> Self {
        Self { newest: tick, heard_at: now, lead: 0.0 }
    }

    /// The time since the last tick was heard, or `None` if `tick` is not newer.
    pub(super) fn advance(&mut self, tick: u32, now: Instant) -> Option<Duration> {
        let ticks = tick.checked_sub(self.newest).filter(|ticks| *ticks > 0)?;
        let gap = now - self.heard_at;
        let lead = self.lead + gap.div_duration_f64(TICK) - f64::from(ticks);
        // Give way to the arrivals slowly, so that their jitter does not show.
        *self = Self { newest: tick, heard_at: now, lead: (lead * 0.95).clamp(-4.0, 4.0) };
        Some(gap)
    }

    pub(super) fn newest_tick(&self) -> u32 {
        self.newest
    }

    pub(super) fn shown_tick(&self, now: Instant) -> f64 {
        f64::from(self.newest) + self.lead + (now - self.heard_at).div_duration_f64(TICK)
            - DELAY_TICKS
    }
}

pub struct Other {
    pub kind: UnitKind,
    pub name: String,
    pub max_health: u32,
    pub level: u32,
    pub weapon: ItemId,
    /// Oldest first, each with its tick.
    history: [(u32, UnitState); HISTORY],
}

impl Other {
    pub(super) fn new(sighting: &Sighting, tick: u32) -> Option<Self> {
        Some(Self {
            kind: sighting.kind(),
            name: printable(&sighting.name),
            max_health: sighting.max_health.max(1),
            level: sighting.level,
            weapon: ItemId(sighting.weapon),
            history: [(tick, UnitState::unpack(sighting.state.first_chunk()?)); HISTORY],
        })
    }

    pub fn position(&self) -> Vec2 {
        position(self.state())
    }

    /// Whether a swing could turn to it.
    pub fn is_living_monster(&self) -> bool {
        self.kind == UnitKind::Monster && self.state().motion != Motion::Dead
    }

    /// The zone's newest word.
    pub fn state(&self) -> &UnitState {
        &self.history[HISTORY - 1].1
    }

    pub(super) fn record(&mut self, tick: u32, state: UnitState) {
        let (last_tick, last) = self.history[HISTORY - 1];
        let ticks = tick.saturating_sub(last_tick).clamp(1, 4) as f32;
        let has_returned = last.motion == Motion::Dead && state.motion != Motion::Dead;
        if has_returned || position(&last).distance(position(&state)) > JUMP_M_PER_TICK * ticks {
            self.history.fill((tick, state));
        }
        self.history.rotate_left(1);
        self.history[HISTORY - 1] = (tick, state);
    }

    pub(super) fn pose(&self, tick: f64) -> Pose {
        let later = self.history.iter().position(|(at, _)| f64::from(*at) >= tick);
        let index = later.unwrap_or(HISTORY - 1).max(1);
        let [(from_tick, from), (to_tick, to)] = [self.history[index - 1], self.history[index]];

        let moving = matches!(to.motion, Motion::Walk | Motion::Run);
        let last_tick = f64::from(to_tick) + if moving { MAX_GUESS_TICKS } else { 0.0 };
        let span = f64::from(to_tick.saturating_sub(from_tick).max(1));
        let part = ((tick.min(last_tick) - f64::from(from_tick)) / span).max(0.0) as f32;
        Pose {
            position: position(&from).lerp(position(&to), part),
            yaw: from.yaw.lerp(to.yaw, part.min(1.0)),
            motion: to.motion,
            // It wraps as one swing runs into the next.
            swing: (f32::from(from.swing)
                + f32::from(to.swing.wrapping_sub(from.swing)) * part.min(1.0))
                % 256.0
                / 256.0,
        }
    }
}

fn position(state: &UnitState) -> Vec2 {
    Vec2::new(state.x, state.z)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seen(states: &[(u32, f32, Motion)]) -> Other {
        let state = |x, motion| UnitState { x, motion, ..UnitState::unpack(&Default::default()) };
        let mut other = Other::new(
            &Sighting { state: state(0.0, Motion::Idle).pack().into(), ..Sighting::default() },
            0,
        )
        .unwrap();
        states.iter().for_each(|(tick, x, motion)| other.record(*tick, state(*x, *motion)));
        other
    }

    #[test]
    fn a_figure_is_blended_across_a_lost_snapshot() {
        let other = seen(&[(1, 0.25, Motion::Run), (3, 0.75, Motion::Run), (4, 1.0, Motion::Run)]);
        assert_eq!([1.0, 2.0, 3.5].map(|tick| other.pose(tick).position.x), [0.25, 0.5, 0.875]);
    }

    #[test]
    fn a_runner_is_carried_on_briefly_and_one_who_stopped_is_not() {
        assert_eq!(seen(&[(1, 0.25, Motion::Run)]).pose(99.0).position.x, 1.25);
        assert_eq!(seen(&[(1, 0.25, Motion::Idle)]).pose(99.0).position.x, 0.25);
    }

    #[test]
    fn a_return_from_the_dead_is_a_fresh_figure_however_near() {
        assert_eq!(
            seen(&[(1, 0.1, Motion::Dead), (2, 0.5, Motion::Idle)]).pose(1.5).position.x,
            0.5
        );
    }

    #[test]
    fn a_jump_is_not_a_slide() {
        assert_eq!(
            seen(&[(1, 0.1, Motion::Run), (2, 30.0, Motion::Idle)]).pose(1.5).position.x,
            30.0
        );
    }
}
