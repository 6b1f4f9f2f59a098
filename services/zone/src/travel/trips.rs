//! Getting out: reserve a seat, freeze and release, hand over the ticket.
//!
//! Each step runs when the one before it is answered, and not a tick later.

use std::time::{Duration, Instant};

use rand::RngExt;
use waystone_game::{Body, transaction::Transaction};
use waystone_proto::{
    CharacterId, CloseReason, Ticket, ZoneId, same_name,
    v1::{Denial, GateShut, Passage, Place, ShutReason, Way, ZoneAddress, to_client::Message},
};
use waystone_records::{self as records, Released, Shut};

use super::{Presence, Travel, Traveller};
use crate::{
    Action, Note, Requester, TripOutcome, context::Context, realms::Realms, signal::Signal,
};

const SHUT_GATE_REST: Duration = Duration::from_secs(2);

pub(super) struct Trip {
    land: String,
    route: Route,
    ticket: Ticket,
    requester: Requester,
    began: Instant,
}

pub(super) enum Route {
    Gate { arrival: Place, doorstep: Place },
    Teleport { arrival: Place, fare: Option<Transaction> },
}

#[derive(Debug, PartialEq)]
pub(crate) struct Teleport {
    pub(crate) land: String,
    pub(crate) arrival: Place,
    /// Paid if, and only if, the character leaves.
    pub(crate) fare: Option<Transaction>,
}

/// Where a character who is to be released is going.
#[derive(Debug, PartialEq)]
pub(crate) struct Departure {
    pub(crate) place: Option<Place>,
    pub(crate) trip: Option<records::Trip>,
}

impl Travel {
    /// Within a land it is a trip like any other, from this zone to itself.
    pub(crate) fn teleport(
        &mut self,
        character: CharacterId,
        Teleport { land, arrival, fare }: Teleport,
        requester: Requester,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        let stays = self.is_serving() && same_name(&land, realms.land().name());
        let (route, dialled) =
            (Route::Teleport { arrival, fare }, stays.then(|| cx.config.id.clone()));
        match self.travellers.get_mut(&character) {
            Some(traveller) => traveller.start_trip(land, route, dialled, requester, realms, cx),
            None => cx.answer(requester, Err(Denial::OnTheMove)),
        }
    }

    /// Puts one who is in a copy that is not theirs outside. If that fails they are expelled again.
    pub(crate) fn expel(&mut self, character: CharacterId, realms: &mut Realms, cx: &mut Context) {
        let is_playing = |it: &Traveller| matches!(it.presence(), Presence::Playing);
        if self.travellers.get(&character).is_some_and(is_playing)
            && !realms[character].body.is_dead()
            && let Some((land, arrival)) = realms.land().way_out()
        {
            self.teleport(
                character,
                Teleport { land, arrival, fare: None },
                Requester::Nobody,
                realms,
                cx,
            );
        }
    }

    /// If the trip has since been interrupted, its seat is left to expire.
    pub(crate) fn on_seated(
        &mut self,
        ticket: Ticket,
        seat: Result<ZoneAddress, Shut>,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        let character = ticket.character();
        let Some(traveller) = self.travellers.get_mut(&character) else { return };
        let Presence::Seating(trip) = traveller.presence() else { return };
        let is_on_demand = realms.land().content.land(&trip.land).is_ok_and(|land| land.on_demand);
        match seat {
            _ if trip.ticket != ticket => {}
            Ok(to) => traveller.freeze_for(to, realms, cx),
            Err(Shut { reason: ShutReason::LandDown, .. }) if is_on_demand => {
                self.call_off_trip(character, ShutReason::NoStandby.into(), realms, cx)
            }
            Err(shut) => self.call_off_trip(character, shut, realms, cx),
        }
    }

    /// `None` unless the character is waiting to be released.
    pub(crate) fn departure(&self, character: CharacterId, realms: &Realms) -> Option<Departure> {
        let place = || realms[character].saved_state().place;
        match self.travellers.get(&character)?.presence() {
            Presence::Leaving(_) => Some(Departure { place: place(), trip: None }),
            Presence::Departing { trip, to, .. } => Some(trip.departure(place(), to)),
            _ => None,
        }
    }

    pub(crate) fn on_released(
        &mut self,
        character: CharacterId,
        released: Released,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        if released != Released::Done {
            return self.call_off_trip(character, ShutReason::CannotSave.into(), realms, cx);
        }
        let Some(traveller) = self.travellers.get_mut(&character) else { return };
        let mut reason = CloseReason::Done;
        match traveller.presence() {
            Presence::Leaving(why) => {
                reason = *why;
                cx.signal(Signal::LoggedOut(character));
            }
            Presence::Departing { trip, to, .. } => {
                let (way, effect) = trip.route.appearance();
                let (realm, unit) = realms.locate(character);
                realm.play(effect, unit);
                let (to, ticket) = (Some(ZoneAddress::clone(to)), trip.ticket.to_bytes());
                traveller.end_trip(TripOutcome::Departed, realms, cx);
                cx.signal(Signal::Departed(character, Passage { to, ticket, way: way.into() }));
            }
            _ => {}
        }
        cx.signal(Signal::Remove(character, reason));
    }

    /// The trip is off, and the player walks on.
    pub(crate) fn call_off_trip(
        &mut self,
        character: CharacterId,
        Shut { reason, position }: Shut,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        let Some(traveller) = self.travellers.get_mut(&character) else { return };
        let Some(trip) = traveller.presence().trip() else { return };
        if let Route::Gate { .. } = trip.route {
            let shut = GateShut {
                land: trip.land.clone(),
                reason: reason.into(),
                queue_position: position,
            };
            cx.tell(character, Message::GateShut(shut));
            traveller.gate_rests_until = Some(cx.now + SHUT_GATE_REST);
        }
        traveller.end_trip(TripOutcome::Shut(reason), realms, cx);
        if self.is_stopping() {
            self.leave(character, CloseReason::ZoneStopping, realms, cx);
        }
    }
}

impl Traveller {
    /// The seat is sought first in the zone that the client has `dialled`.
    pub(super) fn start_trip(
        &mut self,
        land: String,
        route: Route,
        dialled: Option<ZoneId>,
        requester: Requester,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        let ticket = Ticket::new(self.character, cx.rng.random());

        cx.act(Action::Seat { ticket, land: land.clone(), dialled });
        let trip = Trip { land, route, ticket, requester, began: cx.now };
        self.set(Presence::Seating(Box::new(trip)), realms, cx);
    }
}

impl Trip {
    /// Tells the metrics and the requester how it ended.
    pub(super) fn report(&self, outcome: TripOutcome, cx: &mut Context) {
        let (character, took) = (self.ticket.character(), cx.now - self.began);
        cx.note(Note::TripEnded { character, outcome, took });
        let result = match outcome {
            TripOutcome::Departed => Ok(()),
            TripOutcome::Shut(reason) => Err(reason.into()),
            TripOutcome::Interrupted => Err(Denial::OnTheMove),
        };
        cx.answer(self.requester, result);
    }

    /// The dead have no `place`, and return in the middle of the land.
    fn departure(&self, place: Option<Place>, to: &ZoneAddress) -> Departure {
        let here = place.unwrap_or_else(|| Body::start().place());
        let (place, origin, fare) = match &self.route {
            Route::Gate { arrival, doorstep } => (Some(*arrival), Some(*doorstep), None),
            Route::Teleport { arrival, fare } => {
                (Some(*arrival), fare.is_none().then_some(here), fare.clone().map(Box::new))
            }
        };
        let (land, zone, ticket_hash) =
            (self.land.clone(), to.zone.as_str().into(), self.ticket.hash());
        Departure { place, trip: Some(records::Trip { land, zone, ticket_hash, origin, fare }) }
    }
}

impl Route {
    /// What the traveller is told, and the effect that bystanders see.
    fn appearance(&self) -> (Way, &'static str) {
        match self {
            Self::Gate { .. } => (Way::Gate, "gate"),
            Self::Teleport { .. } => (Way::Teleport, "teleport"),
        }
    }
}
