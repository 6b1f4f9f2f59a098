//! What the session does by itself in a fight.

use prost::Message as _;
use waystone_proto::{SkillId, UnitId, snapshot::UnitState};

use super::*;

const SKELETON: UnitId = UnitId(9);
const MEND: SkillId = SkillId(2);

/// Standing in the middle, with a skeleton this far to the east, and Mend on the bar.
fn beside_a_skeleton(x: f32) -> Rig {
    beside(UnitKind::Monster, x)
}

fn beside(kind: UnitKind, x: f32) -> Rig {
    let mut rig = Rig::playing();
    rig.session.hold(Input::default());
    rig.snapshot(FIRST, 1, Body::start());
    let sighting = Sighting {
        kind: kind.into(),
        name: "Skeleton".into(),
        max_health: 50,
        ..Sighting::default()
    };
    let state = UnitState {
        id: SKELETON,
        x,
        health_steps: 50,
        stride: [0.0; 2],
        ..UnitState::unpack(&Default::default())
    };
    let (appeared, states) = (sighting.encode_length_delimited_to_vec(), state.pack().to_vec());
    let sheet = Sheet { version: 1, entries: [(waystone_game::sheet::skill(MEND), 1)].into() };
    for message in [
        Message::Sightings(Sightings { appeared, states, tick: 1, ..Sightings::default() }),
        Message::Sheet(OwnSheet { sheet: Some(sheet), unix_seconds: 0 }),
        Message::Bar(Bar { skills: vec![MEND.0], ..Bar::default() }),
    ] {
        rig.handle(Event::Message(FIRST, message));
    }
    rig
}

fn is_swinging(rig: &Rig) -> bool {
    rig.session.scene().unwrap().body().restraints.swing_ms.is_some()
}

#[test]
fn one_who_is_struck_hits_back_if_they_stand_idle_and_can_reach() {
    for (x, held, hits_back) in
        [(1.0, Input::default(), true), (5.0, Input::default(), false), (1.0, NORTH, false)]
    {
        let mut rig = beside_a_skeleton(x);
        rig.session.hold(held);
        rig.ticks(1);
        assert!(!is_swinging(&rig));
        let hits = vec![Hit { unit: 1, by: SKELETON.0, damage: 5, health: 95, ..Hit::default() }];
        let happenings = Happenings { tick: 1, hits, ..Happenings::default() };
        rig.handle(Event::Message(FIRST, Message::Happenings(happenings.into())));
        rig.ticks(1);
        assert_eq!(is_swinging(&rig), hits_back);
    }
}

#[test]
fn a_swing_at_a_target_out_of_reach_says_so_once() {
    let mut rig = beside_a_skeleton(5.0);
    rig.session.prefer_target(Some(SKELETON));
    rig.session.hold(Input::ATTACK);
    rig.ticks(10);
    let too_far = Action::Notify(Notice::Combat(Combat::TooFar("Skeleton".into())));
    assert_eq!(rig.actions().iter().filter(|action| **action == too_far).count(), 1);
}

#[test]
fn a_press_shows_before_the_zone_has_heard_of_it_and_is_taken_back_if_it_is_refused() {
    let mut rig = beside_a_skeleton(5.0);
    let casting = |rig: &Rig| rig.session.scene().unwrap().casting(UnitId(1), rig.now);
    rig.session.cast(MEND, None, rig.now);
    rig.ticks(3);
    assert!((casting(&rig).unwrap().progress - 0.1).abs() < 1e-3);

    let answer = Answer { id: 1, denial: Some(Denial::Stunned.into()), roster: None };
    rig.handle(Event::Message(FIRST, Message::Answer(answer)));
    assert!(casting(&rig).is_none() && rig.session.scene().unwrap().recovery(rig.now).is_zero());
}

#[test]
fn a_duellist_targets_their_opponent_and_hits_back_until_the_duel_is_over() {
    let mut rig = beside(UnitKind::Player, 1.0);
    let duel = |state: DuelState| {
        let duel = Duel { state: state.into(), unit: SKELETON.0, ..Duel::default() };
        Event::Message(FIRST, Message::Duel(duel))
    };
    rig.handle(duel(DuelState::Fighting));
    assert_eq!(rig.session.scene().unwrap().target, Some(SKELETON));
    let hits = vec![Hit { unit: 1, by: SKELETON.0, damage: 5, health: 95, ..Hit::default() }];
    let happenings = Happenings { tick: 1, hits, ..Happenings::default() };
    rig.handle(Event::Message(FIRST, Message::Happenings(happenings.into())));
    rig.ticks(1);
    assert!(is_swinging(&rig));
    rig.handle(duel(DuelState::Won));
    rig.ticks(1);
    assert_eq!(rig.session.scene().unwrap().engaged, None);
}
