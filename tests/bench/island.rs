//! A zone's machine and its clients' sessions in one process, with no sockets, in virtual time.

use std::{
    hint::black_box,
    sync::Arc,
    time::{Duration, Instant},
};

use prost::bytes::Bytes;
use rand::{RngExt, SeedableRng, rngs::SmallRng};
use waystone_game::{Body, Content, Land, Vec2, heading};
use waystone_proto::{CharacterId, PROTOCOL, Ticket, Yaw, limits::TICK, snapshot, v1::*};
use waystone_records::{Claimed, MapPart, Saved};
use waystone_session::{
    Notice, Session,
    machine::{self as client, LinkId},
};
use waystone_zone::{Action, Config, ConnectionId, Event, Zone};

const SEED: u64 = 1101;
/// As for `wander` bots.
const RADIUS_M: f32 = 170.0;
const LINK: LinkId = LinkId(1);

pub(crate) struct Island {
    pub(crate) zone: Zone,
    pub(crate) players: Vec<Wanderer>,
    /// Of datagrams, each way.
    pub(crate) loss: f64,
    /// Of snapshots and messages, before QUIC adds its own.
    pub(crate) bytes_sent: usize,
    actions: Vec<Action>,
    now: Instant,
    rng: SmallRng,
}

pub(crate) struct Wanderer {
    pub(crate) session: Session,
    /// Any other is shown nobody, as 10,000 scenes would not fit in memory. The zone cannot tell.
    pub(crate) watches: bool,
    /// No snapshot has been lost since the last that came.
    pub(crate) has_newest_snapshot: bool,
    /// Its messages wait, as they do behind a lost packet, while its snapshots go on.
    pub(crate) is_stream_stalled: bool,
    stream: Vec<to_client::Message>,
    is_running: bool,
}

impl Wanderer {
    fn read_stream(&mut self, now: Instant) {
        if !self.is_stream_stalled {
            for message in self.stream.drain(..) {
                self.session.handle(client::Event::Message(LINK, message), now);
            }
        }
    }
}

impl Island {
    pub(crate) fn new(players: usize, watchers: usize) -> Self {
        let land = Arc::new(Land::build(Content::built_in(), "Meadows", SEED).unwrap());
        let config = Config {
            id: "island".into(),
            world: "Ember".into(),
            world_seed: SEED,
            capacity: players as u32,
            drain_deadline: Duration::ZERO,
            idle_limit: None,
            unix_time: Duration::ZERO,
        };
        let (now, rng) = (Instant::now(), SmallRng::seed_from_u64(SEED));
        let zone =
            Zone::new(config, land, MapPart::default(), SeedableRng::seed_from_u64(SEED), now);
        let mut island = Self {
            zone,
            players: Vec::new(),
            loss: 0.0,
            bytes_sent: 0,
            actions: Vec::new(),
            now,
            rng,
        };
        (0..players).for_each(|number| island.admit(number < watchers));
        island
    }

    /// Returns the time that the zone took: inputs in, the tick, and everything out as bytes.
    pub(crate) fn tick(&mut self) -> Duration {
        self.now += TICK;
        let said = self.play();

        let started = Instant::now();
        said.into_iter().for_each(|event| self.zone.handle(event, self.now));
        self.zone.tick(self.now, Duration::ZERO);
        let mut actions = std::mem::take(&mut self.actions);
        while let Some(action) = self.zone.poll_action() {
            actions.push(match action {
                Action::Send(to, message) => {
                    let to_client = ToClient { message: Some(message) };
                    self.bytes_sent += black_box(waystone_net::quic::frame(&to_client)).len();
                    Action::Send(to, to_client.message.unwrap())
                }
                other => other,
            });
        }
        let took = started.elapsed();

        actions.drain(..).for_each(|action| self.carry_out(action));
        self.actions = actions;
        took
    }

    fn admit(&mut self, watches: bool) {
        let (number, now, land) = (self.players.len(), self.now, self.zone.realm().land().clone());
        let (character, connection) = (CharacterId(number as i64), ConnectionId(number as u64));
        let ticket = Ticket::new(character, [0; 24]);
        let mut session = Session::new("Ember".into(), SmallRng::seed_from_u64(SEED), now);
        session.handle(client::Event::Routed(Ok(Passage::default())), now);
        session.handle(client::Event::Linked(LINK, land.clone()), now);
        while session.poll_action().is_some() {}
        self.players.push(Wanderer {
            session,
            watches,
            has_newest_snapshot: false,
            is_stream_stalled: false,
            stream: Vec::new(),
            is_running: false,
        });

        let is_fit = |at: &Vec2| land.is_walkable(*at) && land.gate_within(*at, 3.0).is_none();
        let start = std::iter::repeat_with(|| somewhere(&mut self.rng)).find(is_fit).unwrap();
        let claimed = Claimed {
            epoch: 1,
            name: format!("bot-00000000-{number}"),
            state: CharacterState {
                place: Some(Body::standing(start, Yaw(0)).place()),
                ..CharacterState::default()
            },
            ..Claimed::default()
        };
        let hello = Hello { protocol: PROTOCOL, content_digest: land.content.digest().to_vec() };
        let join = Join { ticket: ticket.to_bytes(), ..Join::default() };
        self.zone.reserve(character, ticket.hash(), &[], Default::default(), now);
        for event in [
            Event::Connected(connection),
            Event::Message(connection, to_zone::Message::Hello(hello)),
            Event::Message(connection, to_zone::Message::Join(join)),
            Event::Claimed(character, Ok(Some(claimed))),
            Event::Message(connection, to_zone::Message::Ready(Ready {})),
        ] {
            self.zone.handle(event, now);
        }
        while let Some(action) = self.zone.poll_action() {
            self.carry_out(action);
        }
    }

    fn play(&mut self) -> Vec<Event> {
        let (land, mut said) = (self.zone.land(), Vec::new());
        for (connection, player) in (0..).map(ConnectionId).zip(&mut self.players) {
            if !player.is_running {
                let to = somewhere(&mut self.rng);
                player.is_running =
                    land.gate_within(to, 3.0).is_none() && player.session.run_to(to).is_ok();
            }
            player.read_stream(self.now);
            player.session.tick(self.now);
            while let Some(action) = player.session.poll_action() {
                match action {
                    client::Action::Inputs(_, inputs) if !self.rng.random_bool(self.loss) => {
                        said.push(Event::Inputs(connection, inputs));
                    }
                    client::Action::Notify(Notice::Reached | Notice::Stuck | Notice::Died) => {
                        player.is_running = false;
                    }
                    client::Action::Notify(Notice::Reconnecting(trouble)) => panic!("{trouble:?}"),
                    _ => {}
                }
            }
        }
        said
    }

    /// The stores answer at once, and no gate leads anywhere.
    fn carry_out(&mut self, action: Action) {
        let answer = match action {
            Action::Send(to, message) => return self.deliver(to, message),
            Action::Snapshot(to, datagram) => return self.deliver_snapshot(to, datagram),
            Action::Save(batch) => Event::Saved(
                batch.iter().map(|save| save.character).collect(),
                Ok(Saved::default()),
            ),
            Action::Checkpoint(_) => Event::Checkpointed(Ok(())),
            Action::ReadChat { .. } => Event::ChatRead(Ok(Vec::new())),
            Action::SyncMap { .. } => Event::MapSynced(Ok(Vec::new())),
            Action::ReadNotices { .. } => Event::NoticesRead(Ok(Vec::new())),
            Action::ReadInboxes(inboxes) => Event::InboxesRead(vec![Ok(Vec::new()); inboxes.len()]),
            Action::ReadContacts(_) => Event::ContactsRead(Ok(Default::default())),
            Action::PutPresence { .. } => Event::PresencePut,
            Action::Seat { ticket, .. } => Event::Seated(ticket, Err(ShutReason::LandDown.into())),
            _ => return,
        };
        self.zone.handle(answer, self.now);
    }

    fn deliver(&mut self, to: ConnectionId, message: to_client::Message) {
        let player = &mut self.players[to.0 as usize];
        if player.watches || matches!(message, to_client::Message::Welcome(_)) {
            player.stream.push(message);
        }
        player.read_stream(self.now);
    }

    fn deliver_snapshot(&mut self, to: ConnectionId, mut datagram: Bytes) {
        let player = &mut self.players[to.0 as usize];
        self.bytes_sent += datagram.len();
        if !player.watches {
            let units = size_of_val(snapshot::decode(&datagram).unwrap().1);
            datagram.truncate(datagram.len() - units);
        }
        player.has_newest_snapshot = !self.rng.random_bool(self.loss);
        if player.has_newest_snapshot {
            player.session.handle(client::Event::Snapshot(LINK, datagram), self.now);
        }
    }
}

fn somewhere(rng: &mut SmallRng) -> Vec2 {
    heading(Yaw(rng.random())) * RADIUS_M * rng.random::<f32>().sqrt()
}

/// Of samples that need not be in order.
pub(crate) fn percentile(samples: &mut [f64], share: f64) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[((samples.len() - 1) as f64 * share).round() as usize]
}
