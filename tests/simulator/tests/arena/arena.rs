//! A zone for each land, their clients and the network between them. SQL is the model, and answers at once.

mod moves;

use std::{
    collections::BTreeMap,
    env, fs,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use rand::{
    SeedableRng,
    rngs::{SmallRng, StdRng},
};
use waystone_game::{Body, Content, Land, Unit, Vec2, content::FILES, transaction::Belongings};
use waystone_proto::{
    CharacterId, PROTOCOL, Ticket, Yaw,
    limits::{TICK, TICKET_LIFE},
    v1::{Hello, Inputs, Passage, ZoneAddress, to_client, to_zone},
};
use waystone_records::{Issue, MapKeys};
use waystone_session::{
    Notice, Session,
    machine::{self as client, LinkId, Loss},
};
use waystone_simulator::model::Database;
use waystone_zone::{Action, Config, ConnectionId, Event, Zone};

/// Half of a round trip of 150 ms.
const ONE_WAY: Duration = Duration::from_millis(75);

pub(crate) struct Arena {
    pub(crate) clients: Vec<Client>,
    /// If not, clients are told to send every input, so that the tape has them all.
    pub(crate) holds_inputs: bool,
    zones: Vec<(Zone, Arc<Land>)>,
    /// By the number of their connection.
    links: Vec<Link>,
    database: Database,
    began: Instant,
    now: Instant,
    /// By when each is due, and then by age.
    agenda: BTreeMap<(Instant, u64), Due>,
    scheduled: u64,
    /// All that has happened to the zones, for a replay.
    tape: Vec<moves::Step>,
}

pub(crate) struct Client {
    pub(crate) session: Session,
    pub(crate) notices: Vec<Notice>,
    /// It is shown no circles on the ground.
    pub(crate) is_blind: bool,
    /// These datagrams go at its next tick, in place of the session's own.
    pub(crate) forged: Option<Vec<Inputs>>,
    /// The datagrams that it sends are lost.
    pub(crate) is_cut_off: bool,
    /// Both ways.
    pub(crate) datagrams: usize,
    pub(crate) worst_correction_m: f32,
}

#[derive(Clone, Copy)]
struct Link {
    client: usize,
    id: LinkId,
    zone: usize,
}

enum Due {
    ZoneTick,
    ClientTick(usize),
    ToZone(usize, Event),
    ToClient(usize, client::Event),
}

impl Arena {
    pub(crate) fn new(lands: &[Arc<Land>], seed: u64) -> Self {
        let now = Instant::now();
        let zone = |land: &Arc<Land>| (new_zone(land.name(), land, seed, now), land.clone());
        let mut database = Database::default();
        lands.iter().filter(|it| it.is_dungeon()).for_each(|it| database.add_dungeon(it.name()));
        Self {
            clients: Vec::new(),
            holds_inputs: true,
            zones: lands.iter().map(zone).collect(),
            links: Vec::new(),
            database,
            began: now,
            now,
            agenda: [((now, 0), Due::ZoneTick)].into(),
            scheduled: 0,
            tape: Vec::new(),
        }
    }

    /// In the first land. Its ticks come `phase` after the zones'.
    pub(crate) fn add(&mut self, at: Vec2, belongings: Belongings, phase: Duration) -> &mut Client {
        let nth = self.clients.len();
        let row = self.database.add_character(
            CharacterId(nth as i64),
            &format!("Player{nth}"),
            self.zones[0].1.name(),
        );
        (row.state.place, row.belongings) = (Some(Body::standing(at, Yaw(0)).place()), belongings);
        self.schedule(phase, Due::ClientTick(nth));
        self.clients.push_mut(Client {
            session: Session::new("Ember".to_owned(), SmallRng::seed_from_u64(0), self.now),
            notices: Vec::new(),
            is_blind: false,
            forged: None,
            is_cut_off: false,
            datagrams: 0,
            worst_correction_m: 0.0,
        })
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.now - self.began
    }

    /// A client's body, as the zone has it.
    pub(crate) fn unit(&self, nth: usize) -> Option<&Unit> {
        let scene = self.clients[nth].session.scene()?;
        self.zones[self.zone_of(scene.zone.as_str())].0.realm().unit(scene.unit)
    }

    /// Runs up to the next tick of any client, where `play` acts just before the input is made.
    pub(crate) fn step(&mut self, play: impl FnOnce(usize, &mut Client, Instant)) {
        loop {
            let ((now, _), due) = self.agenda.pop_first().expect("the zone always ticks again");
            self.now = now;
            self.record(&due);
            match due {
                Due::ZoneTick => {
                    self.tick_zones();
                    self.schedule(TICK, Due::ZoneTick);
                }
                Due::ToZone(zone, event) => self.zones[zone].0.handle(event, now),
                Due::ToClient(nth, event) => {
                    self.clients[nth].session.handle(event, now);
                    self.serve_client(nth);
                }
                Due::ClientTick(nth) => {
                    play(nth, &mut self.clients[nth], now);
                    self.clients[nth].session.tick(now);
                    self.serve_client(nth);
                    return self.schedule(TICK, Due::ClientTick(nth));
                }
            }
            self.serve_zones();
        }
    }

    fn schedule(&mut self, delay: Duration, due: Due) {
        self.scheduled += 1;
        self.agenda.insert((self.now + delay, self.scheduled), due);
    }

    /// A land's first zone has its name for an id.
    fn zone_of(&self, id: &str) -> usize {
        self.zones.iter().position(|(it, _)| it.id().as_str() == id).unwrap()
    }

    fn tick_zones(&mut self) {
        let running = self.zones.iter_mut().filter(|(zone, _)| !zone.is_finished());
        running.for_each(|(zone, _)| zone.tick(self.now, Duration::ZERO));
    }

    /// A zone calls only those that were started after it.
    fn serve_zones(&mut self) {
        (0..self.zones.len()).for_each(|zone| self.serve_zone(zone));
    }

    fn serve_client(&mut self, nth: usize) {
        while let Some(action) = self.clients[nth].session.poll_action() {
            let client = &mut self.clients[nth];
            match action {
                client::Action::Route(_) => {
                    let routed = client::Event::Routed(Ok(self.route(CharacterId(nth as i64))));
                    self.schedule(ONE_WAY, Due::ToClient(nth, routed));
                }
                client::Action::Dial(id, to) => {
                    self.links.push(Link { client: nth, id, zone: self.zone_of(&to.zone) });
                    let content_digest = self.zones[0].1.content.digest().to_vec();
                    let hello =
                        to_zone::Message::Hello(Hello { protocol: PROTOCOL, content_digest });
                    self.say(nth, id, Event::Connected);
                    self.say(nth, id, |connection| Event::Message(connection, hello));
                }
                client::Action::Send(id, message) => {
                    self.say(nth, id, |it| Event::Message(it, message))
                }
                client::Action::Inputs(..) if client.is_cut_off => {}
                client::Action::Inputs(id, own) => {
                    client.datagrams += 1;
                    for inputs in client.forged.take().unwrap_or_else(|| vec![own]) {
                        self.say(nth, id, |connection| Event::Inputs(connection, inputs));
                    }
                }
                client::Action::HangUp(id) => self.say(nth, id, Event::Disconnected),
                client::Action::Notify(notice) => {
                    assert!(
                        !matches!(notice, Notice::Reconnecting(_) | Notice::Closed(_)),
                        "{notice:?}"
                    );
                    if let Notice::Arrived { .. } = notice {
                        client.session.ready();
                    }
                    client.notices.push(notice);
                }
                client::Action::Measure(client::Sample::Snapshot { correction_m, .. }) => {
                    client.datagrams += 1;
                    client.worst_correction_m = client.worst_correction_m.max(correction_m);
                }
                client::Action::Measure(_) => {}
            }
        }
    }

    fn say(&mut self, client: usize, id: LinkId, event: impl FnOnce(ConnectionId) -> Event) {
        let number =
            self.links.iter().rposition(|link| (link.client, link.id) == (client, id)).unwrap();
        self.schedule(
            ONE_WAY,
            Due::ToZone(self.links[number].zone, event(ConnectionId(number as u64))),
        );
    }

    fn route(&mut self, character: CharacterId) -> Passage {
        let (ticket, zone) = (Ticket::new(character, [7; 24]), self.zones[0].0.id().clone());
        let to = self.seat(zone.as_str(), ticket);
        let issue = Issue {
            character,
            epoch: 0,
            login: 1,
            ticket_hash: ticket.hash(),
            zone,
            life: TICKET_LIFE,
        };
        assert!(self.database.issue(&issue));
        Passage { to: Some(to), ticket: ticket.to_bytes(), ..Passage::default() }
    }

    fn seat(&mut self, land: &str, ticket: Ticket) -> ZoneAddress {
        let zone = self.zone_of(land);
        self.zones[zone].0.reserve(ticket.character(), ticket.hash(), &[], None, self.now);
        address(land)
    }

    fn serve_zone(&mut self, nth: usize) {
        while let Some(action) = self.zones[nth].0.poll_action() {
            let ((zone, land), database) = (&self.zones[nth], &mut self.database);
            let answer = match action {
                Action::Send(to, mut message) => {
                    if let to_client::Message::Welcome(welcome) = &mut message {
                        welcome.holds_inputs &= self.holds_inputs;
                    }
                    self.send(self.links[to.0 as usize], message);
                    continue;
                }
                Action::Snapshot(to, datagram) => {
                    let Link { client, id, .. } = self.links[to.0 as usize];
                    self.schedule(
                        ONE_WAY,
                        Due::ToClient(client, client::Event::Snapshot(id, datagram)),
                    );
                    continue;
                }
                Action::Close(to, reason) => {
                    let Link { client, id, .. } = self.links[to.0 as usize];
                    self.schedule(
                        ONE_WAY,
                        Due::ToClient(client, client::Event::Lost(id, Loss::Closed(reason))),
                    );
                    continue;
                }
                Action::Scout { character, land, .. } => {
                    let is_served = self.zones.iter().any(|(_, it)| it.name() == land);
                    Event::Scouted(character, is_served.then(|| address(&land)))
                }
                Action::Seat { ticket, land, .. } => {
                    Event::Seated(ticket, Ok(self.seat(&land, ticket)))
                }
                Action::Claim(claim, _) => {
                    Event::Claimed(claim.character, Ok(database.claim(&claim, None)))
                }
                Action::ClaimGroup(claims, _) => {
                    for claim in claims {
                        let claimed = Ok(self.database.claim(&claim, None));
                        self.zones[nth]
                            .0
                            .handle(Event::Claimed(claim.character, claimed), self.now);
                    }
                    continue;
                }
                Action::Release(release) => Event::Released(
                    release.character,
                    Ok(database.release(&release, zone.id(), &land.content)),
                ),
                Action::Save(batch) => {
                    let characters = batch.iter().map(|save| save.character).collect();
                    Event::Saved(characters, Ok(database.save(&batch)))
                }
                Action::Transact(write) => {
                    let done = database.transact(&write, zone.id(), land.name(), &land.content);
                    Event::Transacted(write.lead(), Ok(done))
                }
                Action::ReadMap(copy, _) => Event::MapRead(
                    copy,
                    Ok(database.map(&waystone_simulator::model::ground_of(land.name(), copy))),
                ),
                Action::Upkeep(copy) => Event::UpkeepDone(copy, MapKeys::default()),
                Action::ReadContacts(characters) => {
                    Event::ContactsRead(Ok(database.contacts(&characters)))
                }
                Action::ChangeContacts(
                    requester,
                    actor,
                    waystone_records::ContactChange::Group(request),
                ) => Event::ContactsChanged(
                    requester,
                    database.change_party(actor, &request).map(drop),
                ),
                Action::RenewCopies(copies) => {
                    database.renew_copies(&copies, land.plan.dungeon.as_ref().unwrap().lasts);
                    continue;
                }
                action if let Some(answer) = self.serve_move(nth, &action) => answer,
                // There is no live store, which a zone plays on without.
                _ => continue,
            };
            self.zones[nth].0.handle(answer, self.now);
        }
    }

    fn send(&mut self, Link { client, id, zone }: Link, mut message: to_client::Message) {
        if self.clients[client].is_blind
            && let to_client::Message::Happenings(happenings) = &mut message
        {
            happenings.areas.clear();
        }
        let event = match message {
            to_client::Message::Greeting(_) => {
                client::Event::Linked(id, self.zones[zone].1.clone())
            }
            message => client::Event::Message(id, message),
        };
        self.schedule(ONE_WAY, Due::ToClient(client, event));
    }
}

fn new_zone(id: &str, land: &Arc<Land>, seed: u64, now: Instant) -> Zone {
    let config = Config {
        id: id.into(),
        world: "Ember".into(),
        world_seed: 0,
        capacity: 1000,
        drain_deadline: Duration::from_secs(18),
        idle_limit: None,
        unix_time: Duration::ZERO,
    };
    Zone::new(config, land.clone(), Default::default(), StdRng::seed_from_u64(seed), now)
}

fn address(land: &str) -> ZoneAddress {
    ZoneAddress { zone: land.to_owned(), land: land.to_owned(), ..ZoneAddress::default() }
}

/// The built-in content, with any files in the folder that `WAYSTONE_CONTENT` names in place of its own.
pub(crate) fn content() -> Arc<Content> {
    let folder = env::var_os("WAYSTONE_CONTENT").map(PathBuf::from);
    let read = |name: String| Some((name.clone(), fs::read(folder.as_ref()?.join(name)).ok()?));
    let files: Vec<_> = FILES.iter().filter_map(|file| read(file.name())).collect();
    Arc::new(Content::load(&files).unwrap_or_else(|problems| panic!("{problems}")))
}
