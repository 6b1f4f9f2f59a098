//! Walls and doors, as the session knows them.

use prost::Message as _;
use waystone_proto::{UnitId, snapshot::UnitState};

use super::*;

const GUARD: UnitId = UnitId(9);

/// South of the Barrow's first door and running at it, with a guard on its far side.
fn at_the_door(is_open: bool) -> (Rig, Body, u32) {
    let land = Arc::new(Land::build(Content::built_in(), "Barrow", 1).unwrap());
    let (door, mut rig) = (land.doors()[0].clone(), Rig::new());
    let body = Body::standing(door.at + Vec2::Y * 2.0, Yaw::NORTH);
    rig.session.hold(NORTH);
    rig.handle(Event::Routed(Ok(passage("one"))));
    rig.handle(Event::Linked(FIRST, land));
    let milestones = Vec::from_iter(is_open.then_some(door.milestone.0));
    let welcome =
        Welcome { unit: 1, own: Some(body.own_state()), milestones, ..Welcome::default() };
    rig.handle(Event::Message(FIRST, Message::Welcome(welcome.into())));
    let sighting =
        Sighting { kind: UnitKind::Monster.into(), max_health: 50, ..Sighting::default() };
    let state = UnitState {
        id: GUARD,
        x: door.at.x,
        z: door.at.y - 8.0,
        health_steps: 50,
        stride: [0.0; 2],
        ..UnitState::unpack(&Default::default())
    };
    let (appeared, states) = (sighting.encode_length_delimited_to_vec(), state.pack().to_vec());
    let sightings = Sightings { appeared, states, tick: 1, ..Sightings::default() };
    rig.handle(Event::Message(FIRST, Message::Sightings(sightings)));
    (rig, body, door.milestone.0)
}

/// How far it is predicted to get, and whether the guard can be seen and aimed at.
fn run_on(rig: &mut Rig, from: Body) -> (f32, bool, bool) {
    rig.ticks(15);
    let scene = rig.session.scene().unwrap();
    let taunt = scene.land.content.skills.named("Taunt").unwrap();
    let ran = from.position.distance(rig.position());
    (ran, scene.others().count() == 1, scene.aim(taunt, Some(GUARD)).is_some())
}

#[test]
fn a_shut_door_stops_prediction_sight_and_aim_until_the_zone_says_that_it_is_open() {
    let (mut rig, body, door) = at_the_door(false);
    assert!(matches!(run_on(&mut rig, body), (..0.6, false, false)));
    rig.handle(Event::Message(FIRST, Message::Milestones(Milestones { reached: vec![door] })));
    let opened = Action::Notify(Notice::Combat(Combat::DoorOpened("Bronze Door".to_owned())));
    assert!(rig.actions().contains(&opened));
    rig.snapshot(FIRST, 16, body);
    assert!(matches!(run_on(&mut rig, body), (2.0.., true, true)));
}

#[test]
fn a_door_that_was_opened_earlier_is_open_from_the_welcome() {
    let (mut rig, body, _) = at_the_door(true);
    assert!(matches!(run_on(&mut rig, body), (2.0.., true, true)));
}
