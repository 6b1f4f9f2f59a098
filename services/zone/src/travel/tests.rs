use waystone_game::{Body, Vec2};
use waystone_proto::{
    Ticket,
    v1::{Denial, Seating, ShutReason},
};
use waystone_records::Released;

use super::*;
use crate::{Action, Note, fixtures::*, signal::Signal};

/// Alice is playing in the middle of the land.
fn playing() -> (Travel, Realms, Context) {
    let (mut realms, mut cx) = meadows();
    let mut travel = Travel::new(cx.now);
    realms.add(ALICE, &claimed(ALICE, Vec2::ZERO), &mut cx);
    travel.add(ALICE, &mut realms, &mut cx);
    travel.on_attached(ALICE, &mut realms, &mut cx);
    travel.on_ready(ALICE, &mut realms, &mut cx);
    (travel, realms, cx)
}

fn teleporting() -> (Travel, Realms, Context, Ticket) {
    let (mut travel, mut realms, mut cx) = playing();
    let to = Teleport { land: "Ashlands".into(), arrival: Body::start().place(), fare: None };
    travel.teleport(ALICE, to, ASKED, &mut realms, &mut cx);
    let ticket = only(take!(cx.actions, Action::Seat { ticket, .. } => ticket));
    (travel, realms, cx, ticket)
}

#[test]
fn a_trip_wants_its_release_only_once_it_has_a_seat_and_answers_before_it_departs() {
    let (mut travel, mut realms, mut cx, ticket) = teleporting();
    assert!(!travel.is_settled(ALICE) && !realms.is_frozen(ALICE));
    assert_eq!(travel.departure(ALICE, &realms), None);

    travel.on_seated(ticket, Ok(ashlands()), &mut realms, &mut cx);
    let trip = travel.departure(ALICE, &realms).unwrap().trip.unwrap();
    assert!(realms.is_frozen(ALICE) && trip.ticket_hash == ticket.hash());

    travel.on_released(ALICE, Released::Done, &mut realms, &mut cx);
    let signals = &cx.signals[..];
    assert!(matches!(
        signals,
        [Signal::Answer(ASKED, Ok(_)), Signal::Departed(..), Signal::Remove(..)]
    ));
}

#[test]
fn however_a_trip_ends_its_requester_is_answered_once() {
    type Ending = fn(&mut Travel, &mut Realms, &mut Context);
    let endings: [(Ending, _); 5] = [
        (|travel, realms, cx| travel.on_detached(ALICE, realms, cx), Denial::OnTheMove),
        (|travel, realms, cx| travel.on_attached(ALICE, realms, cx), Denial::OnTheMove),
        (|travel, realms, cx| travel.stop(realms, cx), Denial::OnTheMove),
        (|travel, _, cx| travel.remove(ALICE, cx), Denial::OnTheMove),
        (
            |travel, realms, cx| {
                travel.call_off_trip(ALICE, ShutReason::LandFull.into(), realms, cx)
            },
            Denial::LandFull,
        ),
    ];
    for (end, denial) in endings {
        let (mut travel, mut realms, mut cx, ticket) = teleporting();
        end(&mut travel, &mut realms, &mut cx);
        travel.on_seated(ticket, Ok(ashlands()), &mut realms, &mut cx);
        assert!(travel.departure(ALICE, &realms).is_none_or(|it| it.trip.is_none()));
        travel.remove(ALICE, &mut cx);
        assert_eq!(cx.take_answers(), [Some(denial)]);
    }
}

#[test]
fn a_newer_ticket_takes_the_seat_from_an_older_one_that_is_being_claimed() {
    let (mut travel, mut realms, mut cx) = playing();
    let [old, new] = [1, 2].map(|secret| Ticket::new(BOB, [secret; 24]));
    assert_eq!(travel.reserve(BOB, old.hash(), &[], None, false, &mut cx), Seating::Reserved);
    travel.on_ticket_shown(FIRST, old, &mut realms, &mut cx);
    assert_eq!(travel.reserve(BOB, new.hash(), &[], None, false, &mut cx), Seating::Reserved);
    assert_eq!(cx.signals, [Signal::Close(FIRST, CloseReason::BadTicket)]);

    travel.on_ticket_shown(SECOND, new, &mut realms, &mut cx);
    assert_eq!(
        [old, new].map(|ticket| travel.use_seat(BOB, ticket.hash(), true, &mut realms, &mut cx)),
        [None, Some(SECOND)]
    );
}

#[test]
fn a_land_made_on_demand_is_given_up_when_it_has_stood_empty_with_nobody_expected() {
    let (mut realms, mut cx) = meadows();
    let mut travel = Travel::new(cx.now);
    cx.config.idle_limit = Some(seconds(3));
    travel.reserve(BOB, [0; 32], &[], None, false, &mut cx);
    let expected_until = cx.now + waystone_proto::limits::TICKET_LIFE;
    while travel.is_serving() {
        cx.advance();
        travel.tick(&mut realms, &mut cx);
        travel.wind_down(true, &mut realms, &mut cx);
    }
    assert_eq!((cx.now - expected_until).as_secs_f32().round(), 3.0);
    assert_eq!(cx.actions, [Action::Note(Note::StoodEmpty)]);
}
