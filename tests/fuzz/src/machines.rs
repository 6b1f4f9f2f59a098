//! The two state machines, with a player in play and a peer that may say anything.
//!
//! The bytes are a series of frames: a kind, a length, and that many bytes.

use std::{
    sync::{Arc, LazyLock},
    time::{Duration, Instant},
};

use prost::Message;
use rand::SeedableRng;
use waystone_game::{
    Body, Content, Land,
    objects::{Object, Parent},
    transaction::{Belongings, Holdings},
};
use waystone_proto::{
    CharacterId, ItemId, ObjectId, PROTOCOL, Ticket,
    limits::TICK,
    v1::{to_client::Message as Heard, to_zone::Message as Said, *},
};
use waystone_records::{Claimed, MapPart, Transacted};
use waystone_session::machine::{self as session, LinkId, Session};
use waystone_zone::{Action, Config, ConnectionId, Event, Zone};

static LAND: LazyLock<Arc<Land>> = LazyLock::new(|| {
    Arc::new(Land::build(Content::built_in(), "Meadows", 1).expect("it is built in"))
});

/// Whether each is a datagram, and its bytes.
fn frames(mut bytes: &[u8]) -> impl Iterator<Item = (bool, &[u8])> {
    std::iter::from_fn(move || {
        let ([kind, length], rest) = bytes.split_first_chunk()?;
        let frame;
        (frame, bytes) = rest.split_at(rest.len().min((*length).into()));
        Some((kind % 2 == 1, frame))
    })
}

pub fn to_zone(bytes: &[u8]) {
    let (mut now, character, connection) = (Instant::now(), CharacterId(1), ConnectionId(1));
    let config = Config {
        id: "z".into(),
        world: "Ember".into(),
        world_seed: 1,
        capacity: 1,
        drain_deadline: Duration::ZERO,
        idle_limit: None,
        unix_time: Duration::ZERO,
    };
    let mut zone =
        Zone::new(config, LAND.clone(), MapPart::default(), SeedableRng::seed_from_u64(1), now);
    let kit = [(1, 1), (2, 9), (3, 1), (3, 1), (10, 2)].into_iter().zip(1..);
    let bag = kit
        .map(|((item, count), slot)| {
            (Object::plain(ObjectId(slot.into()), ItemId(item), count), Parent::Character { slot })
        })
        .collect();

    let ticket = Ticket::new(character, [0; 24]);
    zone.reserve(character, ticket.hash(), &[], Default::default(), now);
    let belongings = Belongings { bag, ..Belongings::default() };
    let characters = [(character, belongings.clone())].into();
    let mut holdings = Holdings { characters, ..Holdings::default() };
    let claimed = Claimed { epoch: 1, name: "Alice".into(), belongings, ..Claimed::default() };
    for event in [
        Event::Connected(connection),
        Event::Message(
            connection,
            Said::Hello(Hello {
                protocol: PROTOCOL,
                content_digest: LAND.content.digest().to_vec(),
            }),
        ),
        Event::Message(
            connection,
            Said::Join(Join { ticket: ticket.to_bytes(), ..Join::default() }),
        ),
        Event::Claimed(character, Ok(Some(claimed))),
    ] {
        zone.handle(event, now);
    }
    assert_eq!(zone.status().players, 1);

    for (is_datagram, frame) in frames(bytes) {
        let event = match is_datagram {
            true => Inputs::decode(frame).ok().map(|inputs| Event::Inputs(connection, inputs)),
            false => ToZone::decode(frame)
                .ok()
                .and_then(|sent| Some(Event::Message(connection, sent.message?))),
        };
        event.into_iter().for_each(|event| zone.handle(event, now));
        now += TICK;
        zone.tick(now, Duration::ZERO);
        while let Some(action) = zone.poll_action() {
            if let Action::Transact(write) = action {
                holdings = write
                    .transaction
                    .apply(&holdings, &LAND.content)
                    .expect("the zone has tried it on the same objects");
                let transacted = Transacted { result: Ok(()), holdings: holdings.clone() };
                zone.handle(Event::Transacted(character, Ok(transacted)), now);
            }
        }
    }
}

pub fn to_client(bytes: &[u8]) {
    let (mut now, link) = (Instant::now(), LinkId(1));
    let mut client = Session::new("Ember".into(), SeedableRng::seed_from_u64(1), now);
    let welcome = Heard::Welcome(
        Welcome { own: Some(Body::start().own_state()), ..Welcome::default() }.into(),
    );
    for event in [
        session::Event::Routed(Ok(Passage::default())),
        session::Event::Linked(link, LAND.clone()),
        session::Event::Message(link, welcome),
    ] {
        client.handle(event, now);
    }
    assert!(client.is_playing());

    for (is_datagram, frame) in frames(bytes) {
        let event = match is_datagram {
            true => Some(session::Event::Snapshot(link, frame.to_vec().into())),
            false => ToClient::decode(frame)
                .ok()
                .and_then(|sent| Some(session::Event::Message(link, sent.message?))),
        };
        event.into_iter().for_each(|event| client.handle(event, now));
        now += TICK;
        client.tick(now);
        while client.poll_action().is_some() {}
        // All that a window would ask for.
        let scene = client.scene().expect("a scene outlasts its connection");
        let poses =
            scene.others().map(|other| scene.pose_of(other, now)).chain([scene.own_pose(now)]);
        std::hint::black_box((
            poses.collect::<Vec<_>>(),
            scene.shots(now).count(),
            scene.flashes(now).count(),
            scene.bag.carried(),
        ));
    }
}
