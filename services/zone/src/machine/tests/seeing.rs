use std::collections::BTreeSet;

use super::*;

fn sightings(rig: &mut Rig) -> Vec<Sightings> {
    taken!(rig, Action::Send(FIRST, ToClient::Sightings(sightings)) => sightings)
}

fn players_seen(rig: &mut Rig) -> Vec<String> {
    let appeared = sightings(rig).into_iter().flat_map(|sightings| sightings.appeared);
    appeared.filter(|seen| seen.kind() == UnitKind::Player).map(|seen| seen.name).collect()
}

#[test]
fn a_player_knows_of_everyone_within_64_m_and_nobody_beyond() {
    let mut rig = Rig::with_alice_at(0.0, 0.0);
    let walkable_at = |distance: f32| {
        let ring = (0..64).map(|i| waystone_game::heading(Yaw(i * 1024)) * distance);
        ring.into_iter().find(|at| MEADOWS.is_walkable(*at)).unwrap()
    };
    rig.enter(CharacterId(2), ConnectionId(2), 1, walkable_at(63.9));
    rig.enter(CharacterId(3), ConnectionId(3), 1, walkable_at(64.1));
    rig.wait(seconds(1));
    assert_eq!(players_seen(&mut rig), ["player2"]);

    rig.handle(Event::Message(ConnectionId(2), ToZone::Leave(Leave {})));
    let unit = rig.zone.players[&CharacterId(2)].unit;
    rig.handle(Event::Released(CharacterId(2), Ok(Released::Done)));
    rig.wait(TICK);
    assert!(only(sightings(&mut rig)).vanished.contains(&unit.0));
}

#[test]
fn in_a_crowd_snapshots_keep_to_the_path_and_nobody_is_starved() {
    let mut rig = Rig::new(400);
    rig.enter(ALICE, FIRST, 1, Vec2::ZERO);
    for i in 2..=300 {
        let at = Vec2::new((i % 20) as f32 - 10.0, (i / 20) as f32);
        rig.enter(CharacterId(i), ConnectionId(i as u64), 1, at);
    }
    for limit in [MAX_DATAGRAM_BYTES, 600] {
        rig.handle(Event::Inputs(FIRST, Inputs::default(), limit));
        rig.wait(seconds(1));
        let mut updated = BTreeSet::new();
        for datagram in taken!(rig, Action::Snapshot(FIRST, datagram) => datagram) {
            assert!(datagram.len() <= limit);
            updated.extend(snapshot::decode(&datagram).unwrap().1.map(|unit| unit.id));
        }
        let mut others = rig.zone.players.iter().filter(|(id, _)| **id != ALICE);
        assert!(others.all(|(_, player)| updated.contains(&player.unit)));
    }
    assert_eq!(players_seen(&mut rig).len(), 299);
}
