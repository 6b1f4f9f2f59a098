use super::{moving::other_layer, *};

#[test]
fn a_player_dials_another_layer_runs_on_and_is_released_to_the_very_same_spot() {
    let mut rig = Rig::with_alice_at(0.0, 7.0);
    rig.handle(Event::Drain);
    assert_eq!(rig.reserve(BOB, 1).1, Seating::Closing);
    rig.run_north(1);
    rig.offer_layer(10);
    rig.run_north(10);
    assert_eq!(
        only(taken!(rig, Action::Send(_, ToClient::GateAhead(it)) => it.to)),
        Some(other_layer())
    );
    let id = only(taken!(rig, Action::SeatGroup { id, .. } => id));
    rig.handle(Event::GroupSeated(id, Ok(())));
    rig.run_north(1);
    let release = only(only(rig.group_releases()));
    assert_eq!(
        (release.state.place, release.trip.unwrap().land),
        (rig.alice().unwrap().place, "Meadows".into())
    );

    rig.handle(Event::GroupReleased(ALICE, Ok(vec![Released::Done])));
    rig.handle(Event::HandedOver(id, true));
    rig.wait(TICK);
    assert!(!rig.zone.is_finished(), "she may not have her ticket yet");
    rig.handle(Event::Disconnected(FIRST));
    rig.wait(TICK);
    assert!(rig.zone.is_finished() && rig.closed().is_empty());
}

#[test]
fn a_player_may_rejoin_their_body_in_a_drain() {
    let mut rig = Rig::with_alice_at(0.0, 7.0);
    rig.handle(Event::Drain);
    assert_eq!(rig.reserve(ALICE, 2).1, Seating::Reserved);
}

#[test]
fn five_hundred_have_all_dialled_before_the_first_goes_and_then_go_within_a_second_from_west_to_east()
 {
    let mut rig = Rig::new(500);
    for number in 1..=500 {
        let at = Vec2::new(4.0 - number as f32 / 64.0, 1.0);
        rig.enter(CharacterId(number), ConnectionId(number as u64), 1, at);
    }
    rig.handle(Event::Drain);
    rig.wait(TICK);
    rig.offer_layer(500);
    rig.wait(TICK * 26);
    assert_eq!(taken!(rig, Action::Send(_, ToClient::GateAhead(_)) => ()).len(), 500);
    assert!(taken!(rig, Action::SeatGroup { .. } => ()).is_empty());
    rig.wait(TICK * 22);
    let firsts =
        taken!(rig, Action::SeatGroup { tickets, .. } => (tickets[0].character().0, tickets.len()));
    assert_eq!(firsts, (0..20).rev().map(|nth| (nth * 25 + 1, 25)).collect::<Vec<_>>());
}

#[test]
fn with_nowhere_to_go_a_player_plays_on_unaware_until_the_deadline_and_is_then_released() {
    let mut rig = Rig::with_alice_at(0.0, 0.0);
    rig.handle(Event::Drain);
    let mut tries = 0;
    for _ in 0..399 {
        rig.wait(TICK);
        if rig.zone.cx.actions.contains(&Action::FindLayers) {
            tries += 1;
            rig.offer_layer(tries % 2);
        }
        for id in taken!(rig, Action::SeatGroup { id, .. } => id) {
            rig.handle(Event::GroupSeated(id, Err(ShutReason::LandFull)));
        }
        rig.saves()
            .iter()
            .for_each(|_| rig.handle(Event::Saved(vec![ALICE], Ok(Saved::default()))));
    }
    assert!(tries > 10 && rig.shut_gates().is_empty() && rig.releases().is_empty());
    rig.wait(TICK);
    assert_eq!(only(rig.releases()).trip, None);
}

#[test]
fn someone_who_already_has_a_seat_is_still_let_in() {
    let mut rig = Rig::new(1);
    let (ticket, _) = rig.reserve(ALICE, 1);
    rig.handle(Event::Drain);
    rig.wait(seconds(1));
    rig.present(FIRST, ticket);
    rig.grant(ALICE, 1, Vec2::ZERO);
    assert_eq!(rig.alice().unwrap().state, "arriving");
}
