//! Coming and going: seats, trips, changes of layer, logouts and drains.
//!
//! This decides when a character is to be claimed or released, and never how that is written.

mod arrivals;
mod drain;
mod gates;
mod itinerary;
mod logouts;
mod moves;
mod seats;
#[cfg(test)]
mod tests;
mod traveller;
mod trips;

use std::time::{Duration, Instant};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use waystone_proto::{CharacterId, CloseReason, v1::ZoneAddress};

use crate::{context::Context, realms::Realms};
use arrivals::Arrivals;
use drain::Drain;
use moves::Moves;
use seats::Seat;
use traveller::{Presence, Traveller};
pub(crate) use trips::Teleport;

const READY_DEADLINE: Duration = Duration::from_secs(15);

pub(crate) struct Travel {
    seats: FxHashMap<CharacterId, Seat>,
    /// Everyone who has a body here.
    travellers: IndexMap<CharacterId, Traveller, FxBuildHasher>,
    moves: Moves,
    arrivals: Arrivals,
    mode: Mode,
    last_occupied: Instant,
    is_checking_sessions: bool,
}

enum Mode {
    Serving,
    /// Moving everyone to other layers.
    Draining(Drain),
    /// Releasing everyone.
    Stopping,
}

impl Travel {
    pub(crate) fn new(now: Instant) -> Self {
        let (seats, travellers, moves, arrivals) = Default::default();
        Self {
            seats,
            travellers,
            moves,
            arrivals,
            mode: Mode::Serving,
            last_occupied: now,
            is_checking_sessions: false,
        }
    }

    pub(crate) fn add(&mut self, character: CharacterId, realms: &mut Realms, cx: &mut Context) {
        self.travellers.insert(character, Traveller::new(character, cx.now));
        if self.is_stopping() {
            self.leave(character, CloseReason::ZoneStopping, realms, cx);
        }
    }

    pub(crate) fn remove(&mut self, character: CharacterId, cx: &mut Context) {
        if let Some(traveller) = self.travellers.swap_remove(&character) {
            traveller.abandon(cx);
        }
        self.forget_claimed_seat(character, cx);
    }

    pub(crate) fn tick(&mut self, realms: &mut Realms, cx: &mut Context) {
        let is_serving = self.is_serving();
        for traveller in self.travellers.values_mut() {
            traveller.watch_gates(is_serving, realms, cx);

            traveller.keep_deadlines(realms, cx);
        }
        self.seats.retain(|_, seat| !seat.has_expired(cx.now));
        self.check_sessions_if_due(cx);
    }

    pub(crate) fn on_attached(
        &mut self,
        character: CharacterId,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        let Some(traveller) = self.travellers.get_mut(&character) else { return };
        (traveller.is_connected, traveller.scouting) = (true, None);
        if !matches!(traveller.presence(), Presence::Halted) {
            traveller.set(Presence::Arriving { deadline: cx.now + READY_DEADLINE }, realms, cx);
        }
    }

    pub(crate) fn on_detached(
        &mut self,
        character: CharacterId,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        let Some(traveller) = self.travellers.get_mut(&character) else { return };
        (traveller.is_connected, traveller.scouting) = (false, None);
        if !traveller.presence().is_frozen() {
            traveller.set(traveller.at_rest(cx.now), realms, cx);
        }
    }

    pub(crate) fn on_ready(
        &mut self,
        character: CharacterId,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        if let Some(traveller) = self.travellers.get_mut(&character)
            && let Presence::Arriving { .. } = traveller.presence()
        {
            traveller.set(Presence::Playing, realms, cx);
            let (realm, unit) = realms.locate(character);
            realm.ready(unit);
        }
    }

    pub(crate) fn on_scouted(
        &mut self,
        character: CharacterId,
        to: Option<ZoneAddress>,
        cx: &mut Context,
    ) {
        if let Some(traveller) = self.travellers.get_mut(&character) {
            traveller.on_gate_scouted(to, cx);
        }
    }

    pub(crate) fn leave(
        &mut self,
        character: CharacterId,
        reason: CloseReason,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        if let Some(traveller) = self.travellers.get_mut(&character) {
            traveller.leave(reason, realms, cx);
        }
    }

    /// The character is here, and is not on a trip or being released.
    pub(crate) fn is_settled(&self, character: CharacterId) -> bool {
        let presence = self.travellers.get(&character).map(Traveller::presence);
        presence.is_some_and(|presence| !presence.is_frozen() && presence.trip().is_none())
    }

    pub(crate) fn players(&self) -> usize {
        self.travellers.len()
    }

    /// Each player, with the word that operators see for their state.
    pub(crate) fn states(&self) -> impl Iterator<Item = (CharacterId, &'static str)> {
        self.travellers
            .iter()
            .map(|(character, traveller)| (*character, traveller.presence().name()))
    }

    pub(crate) fn is_serving(&self) -> bool {
        matches!(self.mode, Mode::Serving)
    }

    pub(crate) fn is_stopping(&self) -> bool {
        matches!(self.mode, Mode::Stopping)
    }
}
