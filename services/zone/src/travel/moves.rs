//! A group leaves for another layer: for a drain, an operator, a friend or its party.
//!
//! Its clients dial ahead and its seats are reserved while it plays on. Then it is halted, released
//! and handed over, and its clients get their tickets. Its monsters are given up only when the release
//! is known to have committed, and are offered once. So they can be lost, but never run in two zones.

use std::{
    collections::{BTreeMap, VecDeque},
    time::{Duration, Instant},
};

use rand::RngExt;
use waystone_game::Body;
use waystone_proto::{
    CharacterId, CloseReason, Ticket,
    limits::MAX_GROUP,
    same_name,
    v1::{
        Denial, Fight, GateAhead, GroupMember, HandOverRequest, OpenTrade, Passage, ShutReason,
        Way, ZoneAddress, to_client::Message,
    },
};
use waystone_records::{Released, Trip};

use super::{Presence, Travel, Traveller, traveller::DEPARTURE_DEADLINE, trips::Departure};
use crate::{
    Action, MoveId, Note, Requester, TripOutcome,
    context::Context,
    realms::{Group, HaltedMonsters, Realms},
    signal::Signal,
};

/// For a client to connect to its next layer, so that the move itself is one round trip.
const TIME_TO_DIAL: Duration = Duration::from_millis(400);
/// 500 players a second dial, and then as many go. All the handshakes are over before the first halt.
const TIME_FOR_EACH: Duration = Duration::from_millis(2);
/// For a member's line of chat or failing write to be settled, before the move is called off.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Moves {
    all: BTreeMap<MoveId, Move>,
    /// Whose client is to be told of its next layer, and when.
    dials: VecDeque<(Instant, CharacterId)>,
    newest: u64,
}

struct Move {
    to: ZoneAddress,
    cause: Cause,
    requester: Requester,
    members: Vec<CharacterId>,
    /// For each member, from when seats are sought.
    tickets: BTreeMap<CharacterId, Ticket>,
    stage: Stage,
    /// When seats are to be sought, or were.
    begins: Instant,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    Drain,
    Operator,
    /// A player's, or their party's. It must be no way out of a fight, and it moves no stranger.
    Wish,
}

enum Stage {
    Dialling,
    Seating,
    Seated,
    Halted { monsters: HaltedMonsters, since: Instant },
    HandingOver { is_fighting: bool },
}

impl Moves {
    pub(super) fn new_id(&mut self) -> MoveId {
        self.newest += 1;
        MoveId(self.newest)
    }
}

impl Traveller {
    pub(super) fn is_free_to_move(&self) -> bool {
        self.moving.is_none() && self.is_settled()
    }

    fn is_settled(&self) -> bool {
        !self.presence().is_frozen() && self.presence().trip().is_none()
    }
}

impl Travel {
    /// An operator moves the character's whole group. Anyone else moves only its party.
    pub(crate) fn change_layer(
        &mut self,
        character: CharacterId,
        to: ZoneAddress,
        requester: Requester,
        bonds: &[[CharacterId; 2]],
        realms: &Realms,
        cx: &mut Context,
    ) {
        let cause =
            if let Requester::Operator(_) = requester { Cause::Operator } else { Cause::Wish };
        let is_free =
            |it: &CharacterId| self.travellers.get(it).is_some_and(Traveller::is_free_to_move);
        let group = realms.groups(bonds).find(|group| group.members.contains(&character));
        let Some(mut group) = group.filter(|_| is_free(&character)) else {
            return cx.answer(requester, Err(Denial::OnTheMove));
        };
        let party = realms[character].party;
        let is_companion =
            |it: &CharacterId| *it == character || party.is_some() && realms[*it].party == party;
        group.members.retain(|it| is_free(it) && (cause == Cause::Operator || is_companion(it)));
        let denial = match () {
            () if !same_name(&to.land, realms.land().name()) => Denial::OtherLand,
            () if to.zone == cx.config.id.as_str() => Denial::SameLayer,
            () if cause == Cause::Wish && realms[character].body.is_dead() => Denial::Dead,
            () if let Err(denial) = cause.allows(&group.members, realms) => denial,
            () => return self.begin_moves(vec![(to, group)], cause, requester, Duration::MAX, cx),
        };
        cx.answer(requester, Err(denial));
    }

    /// A crowd too great for the usual pace goes faster, to be gone `within` that time.
    pub(super) fn begin_moves(
        &mut self,
        moves: Vec<(ZoneAddress, Group)>,
        cause: Cause,
        requester: Requester,
        within: Duration,
        cx: &mut Context,
    ) {
        let everyone = moves.iter().map(|(_, group)| group.members.len() as u32).sum::<u32>();
        let each = TIME_FOR_EACH.min(within / 2 / everyone.max(1));
        let mut at = cx.now;
        for (to, Group { members, .. }) in moves {
            let (id, begins) = (self.moves.new_id(), at + each * everyone + TIME_TO_DIAL);
            for member in &members {
                self.travellers[member].moving = Some(id);
                self.moves.dials.push_back((at, *member));
                at += each;
            }
            let (tickets, stage) = (BTreeMap::new(), Stage::Dialling);
            self.moves
                .all
                .insert(id, Move { to, cause, requester, members, tickets, stage, begins });
        }
    }

    /// After each tick's snapshots, so that a group which halts has most of a tick in which to move.
    /// A member `is_held_up` if their release could not start soon.
    pub(crate) fn advance_moves(
        &mut self,
        bonds: &[[CharacterId; 2]],
        is_held_up: impl Fn(CharacterId) -> bool,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        while let Some((_, character)) = self.moves.dials.pop_front_if(|(at, _)| *at <= cx.now) {
            if let Some(traveller) = self.travellers.get_mut(&character)
                && let Some(step) = traveller.moving.and_then(|id| self.moves.all.get(&id))
            {
                // A client dials ahead to one zone at a time.
                traveller.scouting = None;
                cx.tell(character, Message::GateAhead(GateAhead { to: Some(step.to.clone()) }));
            }
        }
        let mut groups = None;
        for id in self.moves.all.keys().copied().collect::<Vec<_>>() {
            let Move { stage, begins, members, .. } = self.review(id);
            match stage {
                Stage::Seating | Stage::HandingOver { .. } => {}
                _ if members.is_empty() => self.call_off_move(id, Denial::OnTheMove, realms, cx),
                Stage::Dialling if cx.now >= *begins => {
                    let groups =
                        groups.get_or_insert_with(|| realms.groups(bonds).collect::<Vec<_>>());
                    self.gather(id, groups);
                    self.seek_seats(id, realms, cx);
                }
                Stage::Seated if !members.iter().any(|it| is_held_up(*it)) => {
                    self.halt(id, realms, cx)
                }
                Stage::Seated if cx.now >= *begins + PATIENCE => {
                    self.call_off_move(id, Denial::CannotSave, realms, cx)
                }
                Stage::Halted { since, .. } if cx.now >= *since + DEPARTURE_DEADLINE => {
                    cx.signal(Signal::MoveOverdue(id, members[0]))
                }
                Stage::Dialling | Stage::Seated | Stage::Halted { .. } => {}
            }
        }
    }

    /// Seats that go unused are left to expire.
    pub(crate) fn on_group_seated(
        &mut self,
        id: MoveId,
        seats: Result<(), ShutReason>,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        match (self.moves.all.get_mut(&id), seats) {
            (Some(step), Ok(())) => step.stage = Stage::Seated,
            (_, Err(ShutReason::LandFull)) => self.call_off_move(id, Denial::LayerFull, realms, cx),
            (_, Err(reason)) => self.call_off_move(id, reason.into(), realms, cx),
            (None, Ok(())) => {}
        }
    }

    /// The members of the character's group, if that is waiting to be released.
    pub(crate) fn group_departure(
        &self,
        character: CharacterId,
    ) -> Option<impl Iterator<Item = CharacterId> + Clone> {
        let id = self.travellers.get(&character)?.moving?;
        let step = self.moves.all.get(&id).filter(|it| matches!(it.stage, Stage::Halted { .. }))?;
        let is_in =
            move |it: &CharacterId| self.travellers.get(it).is_some_and(|it| it.moving == Some(id));
        Some(step.members.iter().copied().filter(is_in))
    }

    /// For one of those members.
    pub(crate) fn departure_with_group(
        &self,
        character: CharacterId,
        realms: &Realms,
    ) -> Option<Departure> {
        let Move { to, tickets, .. } = &self.moves.all[&self.travellers[&character].moving?];
        let place = realms[character].saved_state().place;
        let trip = Trip {
            land: realms.land().name().to_owned(),
            zone: to.zone.as_str().into(),
            ticket_hash: tickets[&character].hash(),
            origin: Some(place.unwrap_or_else(|| Body::start().place())),
            fare: None,
        };
        Some(Departure { place, trip: Some(trip) })
    }

    /// The point of no return. `trades` are those that are open between members.
    pub(crate) fn on_group_released(
        &mut self,
        released: &[(CharacterId, Released)],
        trades: Vec<OpenTrade>,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        let Some(id) = released.iter().find_map(|(it, _)| self.travellers.get(it)?.moving) else {
            return;
        };
        let gone: Vec<_> =
            released.iter().filter(|(_, it)| *it == Released::Done).map(|(it, _)| *it).collect();
        let (step, Some(_)) = (self.review(id), gone.first()) else {
            return self.call_off_move(id, Denial::CannotSave, realms, cx);
        };
        let Stage::Halted { monsters, since } = &step.stage else { return };
        let (copy, halted_for_us) = (monsters.copy.0, (cx.now - *since).as_micros() as u32);
        let fight = realms.take_out(&gone, monsters, step.cause == Cause::Drain);
        let run = realms.give_up_run(monsters.copy, cx);
        step.stage = Stage::HandingOver { is_fighting: is_a_fight(&fight) };
        cx.answer(std::mem::replace(&mut step.requester, Requester::Nobody), Ok(()));
        let (to, tickets) = (step.to.zone.as_str().into(), step.tickets.clone());
        let staying: Vec<_> = step.members.extract_if(.., |it| !gone.contains(it)).collect();
        staying.into_iter().for_each(|member| self.leave_move(member, realms, cx));

        let member = |character: &CharacterId| GroupMember {
            character: character.0,
            ticket_hash: tickets[character].hash().to_vec(),
            unit: realms[*character].id.0,
            is_connected: self.travellers[character].is_connected,
        };
        let members = gone.iter().map(member).collect();
        cx.act(Action::HandOver(
            id,
            to,
            HandOverRequest { members, fight: Some(fight), trades, copy, run, halted_for_us }
                .into(),
        ));
        // No client may hear of another member's going.
        cx.signals.extend(gone.iter().map(|it| Signal::Parted(*it)));
        cx.signals.extend(gone.iter().map(|it| Signal::Remove(*it, CloseReason::Done)));
    }

    /// Whatever came of it the clients get their tickets, which are good with or without the fight.
    pub(crate) fn on_handed_over(&mut self, id: MoveId, is_taken: bool, cx: &mut Context) {
        let Some(step) = self.moves.all.remove(&id) else { return };
        for member in &step.members {
            let (to, ticket) = (Some(step.to.clone()), step.tickets[member].to_bytes());
            cx.signal(Signal::SentOff(*member, Passage { to, ticket, way: Way::Layer.into() }));
        }
        if let (false, Stage::HandingOver { is_fighting: true }) = (is_taken, &step.stage) {
            cx.note(Note::FightLost);
        }
        step.report(id, TripOutcome::Departed, cx);
    }

    /// The fight has not been offered to anyone, so it goes on here.
    pub(crate) fn call_off_move(
        &mut self,
        id: MoveId,
        denial: Denial,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        if !self.moves.all.contains_key(&id) {
            return;
        }
        self.review(id);
        let Some(step) = self.moves.all.remove(&id) else { return };
        if let Stage::Halted { monsters, .. } = &step.stage {
            realms.resume(monsters);
        }
        for &member in &step.members {
            self.leave_move(member, realms, cx);
            // A drain will try again, and probably with the same layer.
            if step.cause != Cause::Drain {
                cx.tell(member, Message::GateAhead(GateAhead { to: None }));
            }
        }
        cx.answer(step.requester, Err(denial));
        let outcome = match denial {
            Denial::LayerFull => TripOutcome::Shut(ShutReason::LandFull),
            Denial::LandDown => TripOutcome::Shut(ShutReason::LandDown),
            Denial::CannotSave => TripOutcome::Shut(ShutReason::CannotSave),
            _ => TripOutcome::Interrupted,
        };
        step.report(id, outcome, cx);
    }

    /// A group has been released, and its clients have yet to get their tickets.
    pub(crate) fn is_handing_over(&self) -> bool {
        self.moves.all.values().any(|step| matches!(step.stage, Stage::HandingOver { .. }))
    }

    /// Drops the members who have meanwhile logged out, gone through a gate or joined another move.
    fn review(&mut self, id: MoveId) -> &mut Move {
        let step = self.moves.all.get_mut(&id).expect("its caller has just found it");
        let is_halted = match step.stage {
            Stage::HandingOver { .. } => return step,
            ref stage => matches!(stage, Stage::Halted { .. }),
        };
        step.members.retain(|member| {
            let traveller = self.travellers.get_mut(member).filter(|it| it.moving == Some(id));
            traveller.is_some_and(|it| is_halted || it.is_settled() || it.moving.take().is_none())
        });
        step
    }

    /// Fights have changed while the clients dialled, so the move takes in its members' groups as they are now.
    fn gather(&mut self, id: MoveId, groups: &[Group]) {
        if self.moves.all[&id].cause == Cause::Wish {
            return;
        }
        let is_dialling =
            |id| self.moves.all.get(&id).is_some_and(|it| matches!(it.stage, Stage::Dialling));
        let mut members = Vec::new();
        for group in groups {
            let travellers = group.members.iter().map(|member| &self.travellers[member]);
            let free = travellers.filter(|it| it.is_settled() && it.moving.is_none_or(is_dialling));
            // A group that is bound for two layers, as when it was split for want of room, stays so.
            let is_ours = |it: &Traveller| {
                it.moving.is_none_or(|other| self.moves.all[&other].to == self.moves.all[&id].to)
            };
            let free: Vec<_> = free.filter(|it| is_ours(it)).collect();
            if free.iter().any(|it| it.moving == Some(id))
                && members.len() + free.len() <= MAX_GROUP
            {
                members.extend(free.iter().map(|it| it.character));
            }
        }
        let step = self.moves.all.get_mut(&id).expect("its caller has just found it");
        step.members.iter().for_each(|member| self.travellers[member].moving = None);
        members.iter().for_each(|member| self.travellers[member].moving = Some(id));
        step.members = members;
    }

    fn seek_seats(&mut self, id: MoveId, realms: &mut Realms, cx: &mut Context) {
        let step = self.review(id);
        if let Err(denial) = step.cause.allows(&step.members, realms) {
            return self.call_off_move(id, denial, realms, cx);
        }
        step.tickets =
            step.members.iter().map(|it| (*it, Ticket::new(*it, cx.rng.random()))).collect();
        (step.stage, step.begins) = (Stage::Seating, cx.now);
        let has_party = step.members.iter().any(|member| realms[*member].party.is_some());
        let (to, tickets) =
            (step.to.zone.as_str().into(), step.tickets.values().copied().collect());
        cx.act(Action::SeatGroup { id, to, tickets, has_party });
    }

    fn halt(&mut self, id: MoveId, realms: &mut Realms, cx: &mut Context) {
        let step = self.review(id);
        if let Err(denial) = step.cause.allows(&step.members, realms) {
            return self.call_off_move(id, denial, realms, cx);
        }
        step.stage =
            Stage::Halted { monsters: realms.halt_monsters_of(&step.members), since: cx.now };
        for member in step.members.clone() {
            self.travellers[&member].set(Presence::Halted, realms, cx);
        }
    }

    /// The member plays on here.
    pub(super) fn leave_move(
        &mut self,
        character: CharacterId,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        let is_stopping = self.is_stopping();
        let traveller = &mut self.travellers[&character];
        traveller.moving = None;
        if let Presence::Halted = traveller.presence() {
            traveller.set(traveller.at_rest(cx.now), realms, cx);
        }
        if is_stopping {
            traveller.leave(CloseReason::ZoneStopping, realms, cx);
        }
    }
}

impl Cause {
    fn allows(self, members: &[CharacterId], realms: &Realms) -> Result<(), Denial> {
        let is_refused = self == Self::Wish && members.iter().any(|it| realms[*it].is_in_a_fight());
        if is_refused { Err(Denial::InAFight) } else { Ok(()) }
    }
}

impl Move {
    /// Tells the metrics how it ended, if it got as far as seeking seats.
    fn report(&self, id: MoveId, outcome: TripOutcome, cx: &mut Context) {
        for &character in self.tickets.keys() {
            let outcome =
                if self.members.contains(&character) { outcome } else { TripOutcome::Interrupted };
            cx.note(Note::TripEnded { character, outcome, took: cx.now - self.begins });
        }
        if !self.tickets.is_empty() {
            cx.note(Note::MoveEnded(id, outcome));
        }
    }
}

pub(super) fn is_a_fight(fight: &Fight) -> bool {
    fight.monsters.iter().any(|it| it.is_given) || fight.players.iter().any(|it| it.duel.is_some())
}
