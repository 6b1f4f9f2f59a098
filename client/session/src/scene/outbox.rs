//! Which inputs need sending. A client promises that its input holds for some ticks, and the zone
//! assumes those. A change is sent at once, and repeated until the zone has it.

use std::collections::VecDeque;

use waystone_proto::Input;
use web_time::Instant;

/// A promise is renewed this long before it ends, so that the zone has no need to wait.
const RENEW_EARLY_TICKS: u32 = 4;

/// A renewal that is still unconfirmed after this long has been lost twice, so each tick sends.
const INSIST_AFTER_TICKS: u32 = 6;

/// More than a session makes before it gives a silent zone up.
const MAX_UNCONFIRMED: usize = 64;

#[derive(Default)]
pub(super) struct Outbox {
    held: Input,
    held_until: u32,
    /// The oldest first.
    unconfirmed: VecDeque<Unconfirmed>,
    is_hurried: bool,
}

/// An input that has been sent, or is about to be.
struct Unconfirmed {
    number: u32,
    made_at: Instant,
    /// The zone cannot have assumed it rightly.
    is_change: bool,
}

impl Outbox {
    pub(super) fn add(&mut self, number: u32, input: Input, now: Instant) {
        self.unconfirmed.drain(..self.unconfirmed.len().saturating_sub(MAX_UNCONFIRMED));
        if input != self.held || number > self.held_until {
            self.unconfirmed.push_back(Unconfirmed { number, made_at: now, is_change: true });
        }
    }

    pub(super) fn is_due(&self, newest: u32) -> bool {
        let is_overdue = |last: &Unconfirmed| newest >= last.number + RENEW_EARLY_TICKS;
        self.is_hurried
            || self.holds(newest) <= RENEW_EARLY_TICKS
            || self.has_change_up_to(newest)
            || self.unconfirmed.back().is_some_and(is_overdue)
            || self
                .unconfirmed
                .front()
                .is_some_and(|first| newest >= first.number + INSIST_AFTER_TICKS)
    }

    pub(super) fn send(&mut self, newest: u32, held: Input, holds: u32, now: Instant) {
        (self.held, self.held_until, self.is_hurried) = (held, newest + holds, false);
        if holds > 0 && self.unconfirmed.back().is_none_or(|last| last.number < newest) {
            self.unconfirmed.push_back(Unconfirmed {
                number: newest,
                made_at: now,
                is_change: false,
            });
        }
    }

    pub(super) fn hurry(&mut self) {
        self.is_hurried = true;
    }

    /// Another zone knows nothing of it.
    pub(super) fn break_promise(&mut self) {
        self.held_until = 0;
    }

    pub(super) fn holds(&self, newest: u32) -> u32 {
        self.held_until.saturating_sub(newest)
    }

    /// The zone has been sent the inputs up to `heard`. Gives when the oldest of them was made.
    pub(super) fn confirm(&mut self, heard: u32) -> Option<Instant> {
        let count = self.unconfirmed.partition_point(|it| it.number <= heard);
        self.unconfirmed.drain(..count).next().map(|oldest| oldest.made_at)
    }

    pub(super) fn has_change_up_to(&self, number: u32) -> bool {
        self.unconfirmed.iter().any(|it| it.is_change && it.number <= number)
    }
}
