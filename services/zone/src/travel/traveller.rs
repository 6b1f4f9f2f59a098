//! How far one player has got with coming or going.

use std::time::{Duration, Instant};

use waystone_proto::{CharacterId, CloseReason, v1::ZoneAddress};

use super::{gates::Scouting, trips::Trip};
use crate::{
    MoveId, TripOutcome,
    context::Context,
    realms::{Activity, Realms},
    signal::Signal,
};

/// How long a body outlives its connection, so that pulling the plug is no escape.
const LINGER: Duration = Duration::from_secs(5);
/// No try at a trip's release starts later than this after the freeze.
pub(super) const DEPARTURE_DEADLINE: Duration = Duration::from_secs(2);

pub(super) struct Traveller {
    pub(super) character: CharacterId,
    /// Private, so that no change can leave a trip unanswered or the body in the wrong state.
    presence: Presence,
    pub(super) is_connected: bool,
    pub(super) scouting: Option<Scouting>,
    /// The move that it is in, out of this zone or into it.
    pub(super) moving: Option<MoveId>,
    /// A gate that proved shut is left alone until then, or until they step out of it.
    pub(super) gate_rests_until: Option<Instant>,
}

pub(super) enum Presence {
    /// The client is still building the land.
    Arriving {
        deadline: Instant,
    },
    Playing,
    /// Walking on, while a seat is sought.
    Seating(Box<Trip>),
    /// Frozen, while the trip is saved.
    Departing {
        trip: Box<Trip>,
        to: Box<ZoneAddress>,
        deadline: Instant,
    },
    /// Frozen with its group: until that has been released, or until the rest of it has arrived.
    Halted,
    /// Without a connection.
    Lingering {
        until: Instant,
    },
    /// Frozen, while the character is released.
    Leaving(CloseReason),
}

impl Traveller {
    pub(super) fn new(character: CharacterId, now: Instant) -> Self {
        Self {
            character,
            presence: Presence::Lingering { until: now + LINGER },
            is_connected: false,
            scouting: None,
            moving: None,
            gate_rests_until: None,
        }
    }

    pub(super) fn presence(&self) -> &Presence {
        &self.presence
    }

    /// Their presence when nothing else is going on.
    pub(super) fn at_rest(&self, now: Instant) -> Presence {
        if self.is_connected {
            Presence::Playing
        } else {
            Presence::Lingering { until: now + LINGER }
        }
    }

    /// Interrupts any trip.
    pub(super) fn set(&mut self, presence: Presence, realms: &mut Realms, cx: &mut Context) {
        self.replace(presence, TripOutcome::Interrupted, realms, cx);
    }

    pub(super) fn end_trip(&mut self, outcome: TripOutcome, realms: &mut Realms, cx: &mut Context) {
        self.replace(self.at_rest(cx.now), outcome, realms, cx);
    }

    /// The trip has a seat, so the player is frozen until their release is answered.
    pub(super) fn freeze_for(&mut self, to: ZoneAddress, realms: &mut Realms, cx: &mut Context) {
        let presence = match std::mem::replace(&mut self.presence, Presence::Playing) {
            Presence::Seating(trip) => Presence::Departing {
                trip,
                to: Box::new(to),
                deadline: cx.now + DEPARTURE_DEADLINE,
            },
            other => other,
        };
        self.set(presence, realms, cx);
    }

    /// One who is frozen is already on their way out.
    pub(super) fn leave(&mut self, reason: CloseReason, realms: &mut Realms, cx: &mut Context) {
        if !self.presence.is_frozen() {
            self.set(Presence::Leaving(reason), realms, cx);
        }
    }

    pub(super) fn keep_deadlines(&mut self, realms: &mut Realms, cx: &mut Context) {
        match self.presence {
            Presence::Arriving { deadline } if cx.now >= deadline => {
                self.leave(CloseReason::TooSlow, realms, cx)
            }
            Presence::Lingering { until } if cx.now >= until => {
                self.leave(CloseReason::Done, realms, cx)
            }
            Presence::Departing { deadline, .. } if cx.now >= deadline => {
                cx.signal(Signal::DepartureOverdue(self.character))
            }
            _ => {}
        }
    }

    /// The body is gone. Whoever is waiting on it is told.
    pub(super) fn abandon(self, cx: &mut Context) {
        if let Some(trip) = self.presence.trip() {
            trip.report(TripOutcome::Interrupted, cx);
        }
    }

    fn replace(
        &mut self,
        presence: Presence,
        outcome: TripOutcome,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        if let Some(trip) = self.presence.trip() {
            trip.report(outcome, cx);
        }
        realms.set_activity(self.character, presence.activity());
        self.presence = presence;
        cx.wake(self.character);
    }
}

impl Presence {
    pub(super) fn is_frozen(&self) -> bool {
        self.activity().is_frozen()
    }

    pub(super) fn trip(&self) -> Option<&Trip> {
        match self {
            Self::Seating(trip) | Self::Departing { trip, .. } => Some(trip),
            _ => None,
        }
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Arriving { .. } => "arriving",
            Self::Playing => "playing",
            Self::Seating(_) | Self::Departing { .. } | Self::Halted => "travelling",
            Self::Lingering { .. } => "lingering",
            Self::Leaving(_) => "leaving",
        }
    }

    fn activity(&self) -> Activity {
        match self {
            Self::Arriving { .. } | Self::Playing | Self::Lingering { .. } => Activity::Playing,
            Self::Seating(_) => Activity::Leaving,
            Self::Halted => Activity::Halted,
            Self::Departing { .. } | Self::Leaving(_) => Activity::Frozen,
        }
    }
}
