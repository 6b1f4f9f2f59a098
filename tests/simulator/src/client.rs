//! One login: the production session, with a simulated shell.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
    time::Duration,
};

use rand::{SeedableRng, rngs::SmallRng};
use waystone_proto::{
    CharacterId, CloseReason, PROTOCOL,
    limits::TICK,
    v1::{Hello, ZoneAddress, to_zone::Message},
};
use waystone_records::{AccountId, Login};
use waystone_routing::Router;
use waystone_session::{
    Combat, GatewayError, Notice, Sample, Session,
    machine::{Action, Event, LinkId, Loss, Wanted},
};
use waystone_zone::{ConnectionId, Event as Said};

use crate::{
    clock::Life,
    content::CONTENT,
    gateway::Simulated,
    network::{Delivery, Link, Node},
    player::Player,
    run::Sim,
};

const HANDSHAKE_DEADLINE: Duration = Duration::from_millis(2500);

pub(crate) struct Client {
    pub(crate) character: CharacterId,
    pub(crate) login: i64,
    pub(crate) node: Node,
    /// As a client of 0.1.0, it does not know that a fight can come along.
    pub(crate) is_old: bool,
    pub(crate) life: Rc<Life>,
    pub(crate) session: RefCell<Session>,
    /// `None` while it is being dialled.
    pub(crate) links: RefCell<BTreeMap<LinkId, Option<Rc<Link>>>>,
    /// It must hear every line with a later number.
    pub(crate) first_arrival: Cell<Option<u64>>,
    pub(crate) heard: RefCell<BTreeSet<String>>,
    /// By speaker and channel. Each line is a number, greater than all before.
    newest_lines: RefCell<BTreeMap<(String, i32), Option<u64>>>,
}

impl Client {
    pub(crate) fn log_in(sim: &Rc<Sim>, character: CharacterId) {
        let (login, rng) =
            (sim.next_number().cast_signed(), SmallRng::from_rng(&mut sim.rng.borrow_mut()));
        let client = Rc::new(Self {
            character,
            login,
            node: Node::Client(login),
            is_old: login % 4 == 0,
            life: Rc::default(),
            session: Session::new("Ember".to_owned(), rng, sim.clock.instant()).into(),
            links: RefCell::default(),
            first_arrival: Cell::default(),
            heard: RefCell::default(),
            newest_lines: RefCell::default(),
        });
        sim.clients.borrow_mut().push(client.clone());
        sim.clock.spawn_at(
            sim.clock.now() + sim.millis(0..50),
            &client.life.clone(),
            client.run(sim.clone()),
        );
    }

    pub(crate) fn handle(self: &Rc<Self>, sim: &Rc<Sim>, event: Event) {
        if matches!(event, Event::Routed(_) | Event::Lost(..)) {
            sim.narrate(|| format!("login {} of {:?} <- {event:?}", self.login, self.character));
        }
        self.session.borrow_mut().handle(event, sim.clock.instant());
        self.carry_out(sim);
    }

    async fn run(self: Rc<Self>, sim: Rc<Sim>) {
        let mut player = Player::new(&sim);
        while self.session.borrow().ending().is_none() {
            player.tick(&sim, &mut self.session.borrow_mut());
            self.session.borrow_mut().tick(sim.clock.instant());
            self.carry_out(&sim);
            sim.clock.sleep(TICK).await;
        }
    }

    fn carry_out(self: &Rc<Self>, sim: &Rc<Sim>) {
        let link = |id| self.links.borrow().get(&id).cloned().flatten();
        let next = || self.session.borrow_mut().poll_action();
        while let Some(action) = next() {
            match action {
                Action::Route(wanted) => sim.clock.spawn_at(
                    sim.clock.now(),
                    &self.life,
                    self.clone().route(sim.clone(), wanted),
                ),
                Action::Dial(id, to) => {
                    self.links.borrow_mut().insert(id, None);
                    sim.clock.spawn_at(
                        sim.clock.now(),
                        &self.life,
                        self.clone().dial(sim.clone(), id, to),
                    );
                }
                Action::Send(id, message) => link(id).map_or((), |link| {
                    link.send_to_zone(
                        sim,
                        Delivery::Stream,
                        Said::Message(link.connection, message),
                    )
                }),
                Action::Inputs(id, inputs) => link(id).map_or((), |link| {
                    link.send_to_zone(
                        sim,
                        Delivery::Datagram,
                        Said::Inputs(link.connection, inputs),
                    )
                }),
                Action::HangUp(id) => self
                    .links
                    .borrow_mut()
                    .remove(&id)
                    .flatten()
                    .map_or((), |link| link.close_from_client(sim)),
                Action::Notify(Notice::Arrived { .. }) => {
                    self.first_arrival.set(self.first_arrival.get().or(Some(sim.next_number())));
                    self.session.borrow_mut().ready();
                }
                Action::Notify(Notice::Chat(line)) => {
                    let (number, from) = (line.text.parse::<u64>().ok(), (line.from, line.channel));
                    let before = self.newest_lines.borrow_mut().insert(from, number).flatten();
                    sim.require(before <= number || sim.may_disconnect.get(), || {
                        format!("login {} heard lines out of order", self.login)
                    });
                    sim.require(self.heard.borrow_mut().insert(line.text), || {
                        format!("login {} heard a line twice", self.login)
                    });
                }
                Action::Notify(Notice::Combat(Combat::Used(_))) => sim.count("skills used"),
                Action::Measure(Sample::Disconnected(reason)) => {
                    sim.count("rejoins");
                    // A trip whose release committed unheard is finished through the gateway.
                    let is_allowed =
                        sim.may_disconnect.get() || reason == CloseReason::Moved.to_string();
                    sim.require(is_allowed, || {
                        format!("login {} was put out of play needlessly: {reason}", self.login)
                    });
                }
                Action::Notify(_) | Action::Measure(_) => {}
            }
        }
    }

    async fn route(self: Rc<Self>, sim: Rc<Sim>, wanted: Wanted) {
        let login =
            Login { number: self.login, account: AccountId(self.character.0), name: String::new() };
        let is_up = || sim.reaches(self.node, Node::Gateway);
        sim.clock.sleep(sim.millis(5..60)).await;
        let routed = if is_up() {
            let router = Router { cluster: Simulated::new(sim.clone(), Node::Gateway) };
            Some(router.route(&login, &wanted.into_request(Vec::new())).await)
        } else {
            None
        };
        sim.clock.sleep(sim.millis(5..60)).await;
        let unreachable =
            GatewayError::Unreachable { address: String::new(), cause: String::new() };
        self.handle(
            &sim,
            Event::Routed(
                routed
                    .filter(|_| is_up())
                    .map_or(Err(unreachable), |routed| routed.map_err(GatewayError::Refused)),
            ),
        );
    }

    async fn dial(self: Rc<Self>, sim: Rc<Sim>, id: LinkId, to: ZoneAddress) {
        let link = Rc::new(Link {
            client: self.clone(),
            zone: sim.zone(&to.zone).expect("only zones give out addresses"),
            id,
            connection: ConnectionId(sim.next_number()),
            last_to_zone: Cell::default(),
            last_to_client: Cell::default(),
            is_closed: Cell::default(),
        });
        sim.clock.sleep(sim.millis(10..120)).await;
        if !link.carries(&sim) {
            sim.clock.sleep(HANDSHAKE_DEADLINE).await;
            return self.handle(&sim, Event::Lost(id, Loss::Broken("no answer".to_owned())));
        } else if self
            .links
            .borrow_mut()
            .get_mut(&id)
            .map(|slot| slot.replace(link.clone()))
            .is_none()
        {
            return;
        }
        link.zone.links.borrow_mut().insert(link.connection, link.clone());
        let hello =
            Message::Hello(Hello { protocol: PROTOCOL, content_digest: CONTENT.digest().to_vec() });
        link.send_to_zone(&sim, Delivery::Stream, Said::Connected(link.connection));
        link.send_to_zone(&sim, Delivery::Stream, Said::Message(link.connection, hello));
        link.time_out(sim).await;
    }
}
