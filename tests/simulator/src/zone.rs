//! A zone process: the production machine, with a simulated shell.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
    sync::Arc,
    time::Duration,
};

use rand::{SeedableRng, rngs::StdRng};
use waystone_game::{Land, Realm};
use waystone_proto::{
    CharacterId, CloseReason, CopyId, Ticket, ZoneId,
    limits::{LISTING_LIFE, TICK},
    v1::{CharacterState, Seating, ZoneAddress, to_client::Message},
};
use waystone_session::machine::Event as Heard;
use waystone_zone::{Action, Config, ConnectionId, Event, Note, TripOutcome, Zone};

use crate::{
    clock::Life,
    guards::Guard,
    network::{Delivery, Link, Node},
    rewards::experience_in,
    run::Sim,
};

pub(crate) const CALL_DEADLINE: Duration = Duration::from_secs(1);
/// Short, so that lands are given up while others are on their way to them.
const IDLE_LIMIT: Duration = Duration::from_secs(2);

pub(crate) struct Process {
    pub(crate) id: ZoneId,
    pub(crate) node: Node,
    pub(crate) land: Arc<Land>,
    pub(crate) life: Rc<Life>,
    pub(crate) machine: RefCell<Zone>,
    pub(crate) links: RefCell<BTreeMap<ConnectionId, Rc<Link>>>,
    /// The newest state that it has written or checkpointed for each character.
    pub(crate) last_states: RefCell<BTreeMap<CharacterId, CharacterState>>,
    last_heartbeat: Cell<Option<Duration>>,
}

/// A call to a zone got no answer in time.
pub(crate) struct Silent;

impl Process {
    pub(crate) fn start(sim: &Rc<Sim>, land: Arc<Land>) -> Rc<Self> {
        let number = sim.zones.borrow().len();
        let id = ZoneId::from(format!("{}-{number}", land.name()).as_str());
        let config = Config {
            id: id.clone(),
            world: "Ember".into(),
            world_seed: 0,
            capacity: sim.capacity.get(),
            drain_deadline: Duration::from_secs(18),
            idle_limit: land.plan.on_demand.then_some(IDLE_LIMIT),
            unix_time: if sim.has(Guard::TimeOfDay) { sim.unix_time() } else { Duration::ZERO },
        };
        let map = sim.database.borrow().map(land.name());
        let rng = StdRng::from_rng(&mut sim.rng.borrow_mut());
        let machine = Zone::new(config, land.clone(), map, rng, sim.clock.instant());
        let zone = Rc::new(Self {
            id,
            node: Node::Zone(number),
            land,
            life: Rc::default(),
            machine: machine.into(),
            links: RefCell::default(),
            last_states: RefCell::default(),
            last_heartbeat: Cell::default(),
        });
        sim.zones.borrow_mut().push(zone.clone());
        sim.clock.spawn_at(
            sim.clock.now() + sim.millis(0..50),
            &zone.life,
            zone.clone().run(sim.clone()),
        );
        zone
    }

    pub(crate) fn is_running(&self, sim: &Sim) -> bool {
        !self.life.is_over.get() && self.life.paused_until.get() <= sim.clock.now()
    }

    /// Callers keep a zone that has dropped out for as long as it answers, or the directory is away.
    pub(crate) fn is_known_to(&self, sim: &Sim, caller: Node) -> bool {
        self.last_heartbeat.get().is_some_and(|at| {
            sim.clock.now() - at < LISTING_LIFE
                || !sim.reaches(caller, Node::Directory)
                || self.is_running(sim) && sim.reaches(caller, self.node)
        })
    }

    /// `None` for a dungeon, whose boss gives no experience and is witnessed by its milestone.
    pub(crate) fn open_realm<T>(&self, look: impl FnOnce(&Realm) -> T) -> Option<T> {
        self.machine
            .borrow()
            .realms()
            .find(|(copy, _)| *copy == CopyId::OPEN)
            .map(|(_, realm)| look(realm))
    }

    pub(crate) fn copy_of(&self, name: &str) -> Option<CopyId> {
        let machine = self.machine.borrow();
        machine
            .realms()
            .find(|(_, realm)| realm.units().any(|it| it.name == name))
            .map(|(copy, _)| copy)
    }

    pub(crate) fn address(&self) -> ZoneAddress {
        ZoneAddress {
            zone: self.id.to_string(),
            land: self.land.name().to_owned(),
            ..ZoneAddress::default()
        }
    }

    pub(crate) fn handle(self: &Rc<Self>, sim: &Rc<Sim>, event: Event) {
        if !matches!(
            event,
            Event::Inputs(..) | Event::ChatRead(_) | Event::NoticesRead(_) | Event::MapSynced(_)
        ) {
            sim.narrate(|| format!("{} <- {event:?}", self.id));
        }
        self.machine.borrow_mut().handle(event, sim.clock.instant());
        self.carry_out(sim);
    }

    pub(crate) async fn reserve(
        self: &Rc<Self>,
        sim: &Rc<Sim>,
        caller: Node,
        ticket: Ticket,
        companions: &[CharacterId],
    ) -> Result<Seating, Silent> {
        sim.hop().await;
        let wait = self.life.paused_until.get().saturating_sub(sim.clock.now());
        if wait >= CALL_DEADLINE || !sim.reaches(caller, self.node) {
            sim.clock.sleep(CALL_DEADLINE).await;
            return Err(Silent);
        }
        sim.clock.sleep(wait).await;
        if !self.is_running(sim) {
            return Ok(Seating::Closing);
        }
        let seating = self.machine.borrow_mut().reserve(
            ticket.character(),
            ticket.hash(),
            companions,
            Default::default(),
            sim.clock.instant(),
        );
        self.carry_out(sim);
        sim.hop().await;
        Ok(seating)
    }

    async fn run(self: Rc<Self>, sim: Rc<Sim>) {
        while !self.machine.borrow().is_finished() {
            let before = self.open_realm(experience_in).unwrap_or_default();
            self.machine.borrow_mut().tick(sim.clock.instant(), Duration::ZERO);
            self.open_realm(|realm| sim.witness_kills(&self.id, realm, &before));
            sim.witness_monsters(&self);
            self.carry_out(&sim);
            sim.clock.sleep(TICK).await;
        }
        self.links
            .take()
            .values()
            .for_each(|link| link.close_from_zone(&sim, CloseReason::ZoneStopping));
        self.life.is_over.set(true);
    }

    pub(crate) fn carry_out(self: &Rc<Self>, sim: &Rc<Sim>) {
        let link = |id| self.links.borrow().get(&id).cloned();
        let next = || self.machine.borrow_mut().poll_action();
        while let Some(action) = next() {
            match action {
                Action::Send(to, message) => link(to).map_or((), |link| {
                    let event = match message {
                        Message::Greeting(_) => Heard::Linked(link.id, self.land.clone()),
                        Message::Welcome(mut welcome) => {
                            welcome.resumed.take_if(|_| link.client.is_old);
                            welcome.holds_inputs &= !link.client.is_old;
                            Heard::Message(link.id, Message::Welcome(welcome))
                        }
                        message => Heard::Message(link.id, message),
                    };
                    link.send_to_client(sim, Delivery::Stream, event);
                }),
                Action::Snapshot(to, datagram) => {
                    link(to).inspect(|link| {
                        link.send_to_client(
                            sim,
                            Delivery::Datagram,
                            Heard::Snapshot(link.id, datagram),
                        )
                    });
                }
                Action::Close(id, reason) => {
                    link(id).map_or((), |link| link.close_from_zone(sim, reason))
                }
                Action::Heartbeat if sim.reaches(self.node, Node::Directory) => {
                    self.last_heartbeat.set(Some(sim.clock.now()))
                }
                Action::Note(Note::Fenced(_)) => sim.count("fenced bodies"),
                Action::Note(Note::TripEnded { outcome: TripOutcome::Departed, .. }) => {
                    sim.count("trips")
                }
                Action::Note(Note::GroupArrived { is_fighting, .. }) => {
                    sim.count(if is_fighting { "fights carried" } else { "calm groups moved" })
                }
                Action::Note(Note::FightLost) => {
                    sim.count("fights lost");
                    sim.require(sim.may_lose_fights.get(), || {
                        format!("{} lost a fight needlessly", self.id)
                    });
                }
                Action::Note(Note::StoodEmpty) => sim.count("lands given up"),
                Action::Heartbeat | Action::Note(_) | Action::OrderAnswered(..) => {}
                // One by one, which has every outcome that one transaction can, and more.
                Action::ClaimGroup(claims, _) => claims
                    .into_iter()
                    .for_each(|claim| self.start_task(sim, Action::Claim(claim, None))),
                task => self.start_task(sim, task),
            }
        }
    }
}
