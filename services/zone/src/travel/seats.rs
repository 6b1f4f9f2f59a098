//! Getting in: a seat is reserved, and then its ticket is shown.

use std::time::Instant;

use waystone_proto::{
    CharacterId, CloseReason, Digest, Ticket,
    limits::{MAX_PARTY, TICKET_LIFE},
    v1::Seating,
};

use super::Travel;
use crate::{ConnectionId, Trace, context::Context, signal::Signal};

/// It knows its ticket, so a forged one is refused without troubling SQL or anybody's writes.
pub(super) struct Seat {
    ticket_hash: Digest,
    expires: Instant,
    trace: Trace,
    shown_by: Option<ConnectionId>,
}

impl Seat {
    /// A connection that has shown the ticket has a deadline of its own.
    pub(super) fn has_expired(&self, now: Instant) -> bool {
        now >= self.expires && self.shown_by.is_none()
    }
}

/// Above the zone's capacity, for those whose party is here already.
fn room_for_parties(capacity: usize) -> usize {
    MAX_PARTY - 1 + capacity / 10
}

impl Travel {
    /// A character has one seat here, for its newest ticket.
    pub(crate) fn reserve(
        &mut self,
        character: CharacterId,
        ticket_hash: Digest,
        companions: &[CharacterId],
        trace: Trace,
        is_strained: bool,
        cx: &mut Context,
    ) -> Seating {
        let has_body = self.travellers.contains_key(&character);
        // A draining zone still has the live body of someone who rejoins.
        if self.is_stopping() || !self.is_serving() && !has_body {
            return Seating::Closing;
        }
        let taken = self.players() + self.seats_for_newcomers();
        let is_here = |it| self.travellers.contains_key(it) || self.seats.contains_key(it);
        let capacity = cx.config.capacity as usize;
        let is_full = match companions.iter().take(MAX_PARTY).any(is_here) {
            true => taken >= capacity + room_for_parties(capacity),
            false => taken >= capacity || is_strained,
        };
        if is_full && !has_body && !self.seats.contains_key(&character) {
            return Seating::Full;
        }
        let seat = Seat { ticket_hash, expires: cx.now + TICKET_LIFE, trace, shown_by: None };
        if let Some(overtaken) = self.seats.insert(character, seat).and_then(|old| old.shown_by) {
            cx.signal(Signal::Close(overtaken, CloseReason::BadTicket));
        }
        Seating::Reserved
    }

    pub(crate) fn on_ticket_shown(&mut self, id: ConnectionId, ticket: Ticket, cx: &mut Context) {
        match self.seats.get_mut(&ticket.character()) {
            Some(seat) if seat.ticket_hash == ticket.hash() && seat.shown_by.is_none() => {
                seat.shown_by = Some(id);
                cx.wake(ticket.character());
            }
            _ => cx.signal(Signal::Close(id, CloseReason::BadTicket)),
        }
    }

    pub(crate) fn on_ticket_withdrawn(&mut self, id: ConnectionId, character: CharacterId) {
        if let Some(seat) = self.seats.get_mut(&character) {
            seat.shown_by.take_if(|by| *by == id);
        }
    }

    /// The ticket that the character is waiting to be claimed with.
    pub(crate) fn shown_ticket(&self, character: CharacterId) -> Option<(Digest, &Trace)> {
        let seat = self.seats.get(&character).filter(|seat| seat.shown_by.is_some())?;
        Some((seat.ticket_hash, &seat.trace))
    }

    /// SQL has answered for this ticket. Gives the connection that is waiting to hear, if any is.
    pub(crate) fn use_seat(
        &mut self,
        character: CharacterId,
        ticket_hash: Digest,
    ) -> Option<ConnectionId> {
        self.seats.get(&character).filter(|seat| seat.ticket_hash == ticket_hash)?;
        self.seats.remove(&character)?.shown_by
    }

    pub(crate) fn seats_for_newcomers(&self) -> usize {
        self.seats.keys().filter(|character| !self.travellers.contains_key(*character)).count()
    }
}
