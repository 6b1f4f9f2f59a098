//! The player's duel with another.

use std::{fmt, time::Duration};

use waystone_game::Vec2;
use waystone_proto::{
    UnitId,
    limits::TICK,
    v1::{self, DuelState},
};
use web_time::Instant;

use super::{Other, Scene};
use crate::printable;

/// It prints as one sentence.
#[derive(Debug, Clone, PartialEq)]
pub struct Duel {
    pub state: DuelState,
    pub with: String,
    pub unit: UnitId,
    /// While it is only asked for: by the other player.
    pub they_asked: bool,
    /// The middle of the ring, once it is under way.
    pub ring: Vec2,
    pub radius: f32,
    countdown: Duration,
    told_at: Instant,
}

impl Duel {
    pub(crate) fn new(sent: &v1::Duel, now: Instant) -> Self {
        let ring = Vec2::new(sent.x, sent.z);
        let is_sane = ring.is_finite() && (0.0..=100.0).contains(&sent.radius);
        Self {
            state: sent.state(),
            with: printable(&sent.with),
            unit: UnitId(sent.unit),
            they_asked: sent.they_asked,
            ring: if is_sane { ring } else { Vec2::ZERO },
            radius: if is_sane { sent.radius } else { 0.0 },
            countdown: TICK * sent.countdown_ticks,
            told_at: now,
        }
    }

    pub fn is_under_way(&self) -> bool {
        matches!(self.state, DuelState::Countdown | DuelState::Fighting)
    }

    pub fn is_over(&self) -> bool {
        !self.is_under_way() && self.state != DuelState::Asked
    }

    pub fn starts_in(&self, now: Instant) -> Duration {
        self.countdown.saturating_sub(now - self.told_at)
    }

    pub fn state_name(&self) -> &'static str {
        match self.state {
            DuelState::Asked => "asked",
            DuelState::Countdown => "countdown",
            DuelState::Fighting => "fighting",
            DuelState::Won => "won",
            DuelState::Lost => "lost",
            DuelState::Cancelled | DuelState::Unspecified => "cancelled",
        }
    }
}

impl fmt::Display for Duel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { with, radius, .. } = self;
        match self.state {
            DuelState::Asked if self.they_asked => write!(f, "{with} challenges you to a duel."),
            DuelState::Asked => write!(f, "You challenge {with} to a duel."),
            DuelState::Countdown => {
                let seconds = self.countdown.as_secs_f32().ceil();
                write!(f, "Your duel with {with} begins in {seconds} s, in a ring of {radius} m.")
            }
            DuelState::Fighting => write!(f, "Fight {with}!"),
            DuelState::Won => write!(f, "You win the duel with {with}."),
            DuelState::Lost => write!(f, "You lose the duel with {with}."),
            DuelState::Cancelled | DuelState::Unspecified => {
                write!(f, "The duel with {with} is off.")
            }
        }
    }
}

impl Scene {
    /// Whether a swing could turn to it: in a duel the opponent, and otherwise a living monster.
    pub fn is_foe(&self, other: &Other) -> bool {
        self.opponent().map_or(other.is_living_monster(), |opponent| opponent == other.state().id)
    }

    pub fn opponent(&self) -> Option<UnitId> {
        self.duel.as_ref().filter(|duel| duel.is_under_way()).map(|duel| duel.unit)
    }
}
