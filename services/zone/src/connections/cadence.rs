//! What a client that holds its input can do without: a snapshot in each tick, and its own body in each.

use waystone_proto::{
    limits::{SKIPPED_MODULUS, TICKS_PER_SECOND},
    v1::{OwnState, Place},
};

/// So that a lost snapshot, or a wrong prediction, is put right in this time.
const RESTATE_OWN_TICKS: u32 = TICKS_PER_SECOND;

#[derive(Default)]
pub(super) struct Cadence {
    is_hurried: bool,
    skipped: u32,
    /// As it was last sent but for its position, and when.
    own: (OwnState, u32),
}

impl Cadence {
    /// The next tick will have a snapshot.
    pub(super) fn hurry(&mut self) {
        self.is_hurried = true;
    }

    pub(super) fn is_hurried(&self) -> bool {
        self.is_hurried
    }

    pub(super) fn skip(&mut self) {
        self.skipped = (self.skipped + 1) % SKIPPED_MODULUS;
    }

    /// A snapshot is going. Gives the count of those that were skipped.
    pub(super) fn send(&mut self) -> u32 {
        self.is_hurried = false;
        self.skipped
    }

    /// `None` if a client that `is_holding` its input can work it out.
    pub(super) fn own(&mut self, own: OwnState, is_holding: bool, tick: u32) -> Option<OwnState> {
        let rest = OwnState { place: own.place.map(|at| Place { x: 0.0, z: 0.0, ..at }), ..own };
        let is_known = self.own.0 == rest && tick.wrapping_sub(self.own.1) < RESTATE_OWN_TICKS;
        (!is_holding || !is_known).then(|| self.own = (rest, tick)).map(|()| own)
    }
}
