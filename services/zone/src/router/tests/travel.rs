use super::*;

#[test]
fn nearing_a_gate_names_a_zone_to_dial_and_the_seat_is_sought_there_first() {
    let mut rig = Rig::with_alice_at(0.0, 0.0);
    rig.wait(TICK);
    assert!(taken!(rig, Action::Scout { .. } => ()).is_empty());
    rig.run_north(30);
    assert_eq!(taken!(rig, Action::Scout { land, .. } => land), ["Ashlands"]);

    rig.handle(Event::Scouted(ALICE, Some(ashlands())));
    assert_eq!(
        taken!(rig, Action::Send(_, ToClient::GateAhead(ahead)) => ahead.to),
        [Some(ashlands())]
    );
    rig.run_north(30);
    assert_eq!(taken!(rig, Action::Seat { dialled, .. } => dialled), [Some("there".into())]);
}

#[test]
fn the_ticket_goes_out_only_after_the_release_and_the_body_is_frozen_until_then() {
    let (mut rig, release) = Rig::with_alice_frozen();
    let (trip, arrival) = (release.trip.unwrap(), release.state.place.unwrap());
    assert!((arrival.z + 13.0).abs() < 1e-4 && (trip.origin.unwrap().z + 7.0).abs() < 1e-4);

    let frozen_at = rig.alice_z();
    rig.run_north(10);
    assert_eq!(rig.alice_z(), frozen_at);
    assert!(taken!(rig, Action::Send(_, ToClient::Depart(_)) => ()).is_empty());

    rig.handle(Event::Released(ALICE, Ok(Released::Done)));
    let passage = only(taken!(rig, Action::Send(FIRST, ToClient::Depart(passage)) => passage));
    assert_eq!(Ticket::from_bytes(&passage.ticket).unwrap().hash(), trip.ticket_hash);
    assert!(rig.alice().is_none() && rig.closed().is_empty());
}

#[test]
fn with_no_seat_the_gate_is_shut_once_and_the_player_walks_on() {
    let (mut rig, ticket) = Rig::with_alice_in_the_gate();
    rig.handle(Event::Seated(ticket, Err(ShutReason::LandFull.into())));
    rig.run_north(30);
    assert_eq!(rig.shut_gates(), [ShutReason::LandFull]);
    assert!(rig.alice_z() < -13.0 && rig.releases().is_empty());
    assert!(taken!(rig, Action::Seat { .. } => ()).is_empty());
}

#[test]
fn a_second_login_interrupts_a_trip_that_has_no_seat_yet() {
    let (mut rig, ticket) = Rig::with_alice_in_the_gate();
    rig.enter(ALICE, SECOND, 2, Vec2::ZERO);
    rig.handle(Event::Seated(ticket, Ok(ashlands())));
    assert!(rig.releases().is_empty());
}

/// SQL answers nothing until the gate is shut. Gives the save that must settle the release.
fn outlast_the_release() -> (Rig, Save) {
    let (mut rig, release) = Rig::with_alice_frozen();
    rig.handle(Event::Released(ALICE, Err(Unknown)));
    rig.wait(seconds(3));
    assert_eq!(only(rig.releases()), release);
    assert!(rig.shut_gates().is_empty(), "a try is still under way");

    rig.handle(Event::Released(ALICE, Err(Unknown)));
    rig.run_north(20);
    assert_eq!(rig.shut_gates(), [ShutReason::CannotSave]);
    assert!(rig.alice_z() < -11.0 && rig.releases().is_empty());
    let save = only(rig.saves());
    assert!(save.stamp > release.stamp && save.state.is_some());
    (rig, save)
}

#[test]
fn a_release_that_never_committed_is_cancelled_by_a_newer_save() {
    let (mut rig, _) = outlast_the_release();
    rig.handle(Event::Saved(vec![ALICE], Ok(Saved::default())));
    assert_eq!(rig.alice().unwrap().state, "playing");
}

#[test]
fn a_release_that_did_commit_sends_the_client_to_the_gateway() {
    let (mut rig, _) = outlast_the_release();
    rig.handle(Event::Saved(vec![ALICE], Ok(Saved { fenced: vec![ALICE], ..Saved::default() })));
    assert_eq!(rig.closed(), [(FIRST, CloseReason::Moved)]);
}

#[test]
fn a_fight_that_begins_while_the_client_dials_calls_off_a_change_of_layer_that_was_only_wished_for()
{
    let home = MEADOWS.spawns()[0].home;
    let mut rig = Rig::with_alice_at(home.x, home.y + 1.0);
    let to = ZoneAddress { land: "Meadows".into(), ..ashlands() };
    rig.handle(Event::LayerFound(ALICE, Some(to)));
    rig.wait(TICK);
    assert_eq!(taken!(rig, Action::Send(_, ToClient::GateAhead(_)) => ()).len(), 1);

    let (realm, unit) = rig.zone.realms.locate(ALICE);
    for _ in 0..30 {
        realm.begin_tick();
        realm.step(unit, Input::ATTACK);
        realm.finish_tick();
    }
    rig.wait(seconds(1));
    assert!(taken!(rig, Action::SeatGroup { .. } => ()).is_empty());
}

#[test]
fn an_ended_session_logs_its_player_out_unless_a_newer_login_has_come_since() {
    let mut rig = Rig::with_alice_at(0.0, 0.0);
    rig.wait(seconds(4));
    assert_eq!(taken!(rig, Action::CheckSessions(characters) => characters), [[ALICE]]);
    rig.enter(ALICE, SECOND, 2, Vec2::ZERO);
    rig.closed();
    rig.handle(Event::SessionsChecked(vec![(ALICE, 1)]));
    assert!(rig.releases().is_empty());

    rig.handle(Event::SessionsChecked(vec![(ALICE, 2)]));
    only(rig.releases());
    rig.handle(Event::Released(ALICE, Ok(Released::Done)));
    assert_eq!(rig.closed(), [(SECOND, CloseReason::SessionEnded)]);
}
