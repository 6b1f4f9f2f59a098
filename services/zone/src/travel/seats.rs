//! Getting in: a seat is reserved, and then its ticket is shown.

use std::time::Instant;

use waystone_proto::{
    CharacterId, CloseReason, Digest, Ticket,
    limits::{MAX_GROUP, MAX_PARTY, TICKET_LIFE},
    v1::{Resumed, Seating},
};

use super::Travel;
use crate::{ConnectionId, MoveId, Trace, context::Context, realms::Realms, signal::Signal};

/// It knows its ticket, so a forged one is refused without troubling SQL or anybody's writes.
pub(super) struct Seat {
    ticket_hash: Digest,
    expires: Instant,
    trace: Trace,
    shown_by: Option<ConnectionId>,
    pub(super) state: SeatState,
}

/// All but the first are for a member of a group that has been handed over.
#[derive(PartialEq)]
pub(super) enum SeatState {
    /// The character is claimed when its ticket is shown.
    Reserved,
    Claiming(MoveId),
    Halted(MoveId),
    /// The character is in play, and its client is let in when it shows the ticket.
    Open(Option<Resumed>),
}

impl Seat {
    /// A connection that has shown the ticket has a deadline of its own.
    pub(super) fn has_expired(&self, now: Instant) -> bool {
        now >= self.expires && self.shown_by.is_none()
    }

    pub(super) fn is_shown(&self) -> bool {
        self.shown_by.is_some()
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
        self.keep_seat(character, ticket_hash, trace, cx);
        Seating::Reserved
    }

    /// For all of them, or for none.
    pub(crate) fn reserve_group(
        &mut self,
        members: &[(CharacterId, Digest)],
        has_party: bool,
        trace: &Trace,
        is_strained: bool,
        cx: &mut Context,
    ) -> Seating {
        let is_new =
            |it: &CharacterId| !self.travellers.contains_key(it) && !self.seats.contains_key(it);
        let taken = self.players()
            + self.seats_for_newcomers()
            + members.iter().filter(|(it, _)| is_new(it)).count();
        let capacity = cx.config.capacity as usize;
        let is_full = if has_party {
            taken > capacity + room_for_parties(capacity)
        } else {
            taken > capacity || is_strained
        };
        if !self.is_serving() {
            return Seating::Closing;
        } else if is_full || members.len() > MAX_GROUP {
            return Seating::Full;
        }
        members
            .iter()
            .for_each(|(character, hash)| self.keep_seat(*character, *hash, trace.clone(), cx));
        Seating::Reserved
    }

    pub(crate) fn on_ticket_shown(
        &mut self,
        id: ConnectionId,
        ticket: Ticket,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        let character = ticket.character();
        let seat = self
            .seats
            .get_mut(&character)
            .filter(|it| it.ticket_hash == ticket.hash() && !it.is_shown());
        let Some(seat) = seat else { return cx.signal(Signal::Close(id, CloseReason::BadTicket)) };
        seat.shown_by = Some(id);
        match seat.state {
            SeatState::Reserved => cx.wake(character),
            SeatState::Claiming(group) | SeatState::Halted(group) => {
                self.on_news_of_arrival(group, realms, cx)
            }
            SeatState::Open(_) => self.let_in(character, cx),
        }
    }

    pub(crate) fn on_ticket_withdrawn(&mut self, id: ConnectionId, character: CharacterId) {
        if let Some(seat) = self.seats.get_mut(&character) {
            seat.shown_by.take_if(|by| *by == id);
        }
    }

    /// The ticket that the character is waiting to be claimed with.
    pub(crate) fn shown_ticket(&self, character: CharacterId) -> Option<(Digest, &Trace)> {
        let seat = self.seats.get(&character)?;
        let is_due = match seat.state {
            SeatState::Reserved => seat.is_shown(),
            SeatState::Claiming(_) => true,
            SeatState::Halted(_) | SeatState::Open(_) => false,
        };
        is_due.then_some((seat.ticket_hash, &seat.trace))
    }

    /// SQL has answered for this ticket, and if it `is_good` the character has a body. Gives the
    /// connection that is to be told now, if any is.
    pub(crate) fn use_seat(
        &mut self,
        character: CharacterId,
        ticket_hash: Digest,
        is_good: bool,
        realms: &mut Realms,
        cx: &mut Context,
    ) -> Option<ConnectionId> {
        let seat = self.seats.get_mut(&character).filter(|seat| seat.ticket_hash == ticket_hash)?;
        let SeatState::Claiming(group) = seat.state else {
            return self.seats.remove(&character)?.shown_by;
        };
        seat.state = SeatState::Halted(group);
        let mut refused = None;
        if is_good {
            self.on_member_claimed(group, character, realms, cx);
        } else {
            refused = self.seats.remove(&character)?.shown_by;
        }
        self.on_news_of_arrival(group, realms, cx);
        refused
    }

    pub(crate) fn seats_for_newcomers(&self) -> usize {
        self.seats.keys().filter(|character| !self.travellers.contains_key(*character)).count()
    }

    /// False unless the character has a seat for that ticket, which nobody has shown.
    pub(super) fn claim_ahead(
        &mut self,
        character: CharacterId,
        ticket_hash: &[u8],
        group: MoveId,
        cx: &mut Context,
    ) -> bool {
        let is_waiting = |seat: &&mut Seat| {
            seat.ticket_hash == ticket_hash && seat.state == SeatState::Reserved && !seat.is_shown()
        };
        cx.wake(character);
        self.seats
            .get_mut(&character)
            .filter(is_waiting)
            .map(|seat| seat.state = SeatState::Claiming(group))
            .is_some()
    }

    pub(super) fn open_seat(
        &mut self,
        character: CharacterId,
        resumed: Option<Resumed>,
        cx: &mut Context,
    ) {
        if let Some(seat) =
            self.seats.get_mut(&character).filter(|it| matches!(it.state, SeatState::Halted(_)))
        {
            seat.state = SeatState::Open(resumed);
            self.let_in(character, cx);
        }
    }

    /// The body that was claimed with its ticket has gone, so the ticket admits to nothing.
    pub(super) fn forget_claimed_seat(&mut self, character: CharacterId, cx: &mut Context) {
        let is_claimed =
            |seat: &Seat| matches!(seat.state, SeatState::Halted(_) | SeatState::Open(_));
        if self.seats.get(&character).is_some_and(is_claimed) {
            let link = self.seats.remove(&character).and_then(|seat| seat.shown_by);
            cx.signals.extend(link.map(|id| Signal::Close(id, CloseReason::BadTicket)));
        }
    }

    fn let_in(&mut self, character: CharacterId, cx: &mut Context) {
        if self.seats[&character].is_shown()
            && let Some(Seat { shown_by: Some(id), state: SeatState::Open(resumed), .. }) =
                self.seats.remove(&character)
        {
            cx.signal(Signal::Awaited(character, id, resumed));
        }
    }

    fn keep_seat(
        &mut self,
        character: CharacterId,
        ticket_hash: Digest,
        trace: Trace,
        cx: &mut Context,
    ) {
        let (expires, state) = (cx.now + TICKET_LIFE, SeatState::Reserved);
        let seat = Seat { ticket_hash, expires, trace, shown_by: None, state };
        if let Some(overtaken) = self.seats.insert(character, seat).and_then(|old| old.shown_by) {
            cx.signal(Signal::Close(overtaken, CloseReason::BadTicket));
        }
    }
}
