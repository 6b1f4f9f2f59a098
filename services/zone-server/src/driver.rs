//! The zone's one loop: feed the machine, and carry out what it asks.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use rustc_hash::FxHashMap;
use tokio::{sync::mpsc, time::sleep_until};
use waystone_directory::{Registration, ZoneState};
use waystone_proto::{
    limits::TICK,
    same_name,
    v1::{Denial, Seating, WakeResponse},
};

use crate::{
    Metrics, Shutdown, Tasks, Transport, ZoneError,
    content_watch::ContentWatch,
    rpc::{Call, Reply},
};
use waystone_zone::{Action, Event, OrderId, Zone};

/// A zone that is further behind than this skips the ticks, and does not race to make them up.
const MAX_LATENESS: Duration = Duration::from_millis(250);
/// Waking up is most of what an empty zone costs, so it runs this many ticks each time.
const DESERTED_TICKS_AT_ONCE: u32 = 4;
const STOP_DEADLINE: Duration = Duration::from_secs(10);

pub(crate) struct Driver<'a> {
    pub(crate) zone: Zone,
    pub(crate) transport: &'a mut Transport,
    pub(crate) tasks: Tasks,
    pub(crate) registration: Registration,
    pub(crate) calls: &'a mut mpsc::Receiver<Call>,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) shutdown: &'a Shutdown,
    pub(crate) orders: Orders,
    pub(crate) content_watch: ContentWatch,
}

/// Operators who are waiting to hear.
#[derive(Default)]
pub(crate) struct Orders {
    waiting: FxHashMap<OrderId, Reply<Result<(), Denial>>>,
    given: u64,
}

impl Driver<'_> {
    pub(crate) async fn run(mut self) -> Result<(), ZoneError> {
        let Shutdown { drain, stop } = self.shutdown;
        let mut next_tick = Instant::now();
        let mut last_cost = Duration::ZERO;
        let mut give_up_at = None;
        while !self.zone.is_finished() && give_up_at.is_none_or(|at| Instant::now() < at) {
            let ticks = if self.zone.is_deserted() { DESERTED_TICKS_AT_ONCE } else { 1 };
            tokio::select! {
                biased;
                () = stop.cancelled(), if !self.zone.is_stopping() => self.zone.handle(Event::Stop, Instant::now()),
                () = drain.cancelled(), if self.zone.is_serving() => self.zone.handle(Event::Drain, Instant::now()),
                () = sleep_until((next_tick + TICK * (ticks - 1)).into()) => for _ in 0..ticks {
                    last_cost = self.tick(last_cost);
                    next_tick = (next_tick + TICK).max(Instant::now() - MAX_LATENESS);
                },
                events = self.tasks.next() => {
                    events.into_iter().for_each(|event| self.zone.handle(event, Instant::now()))
                }
                Some(call) = self.calls.recv() => self.answer(call),
                () = self.transport.ready() => self.transport.receive(),
            }
            self.listen();
            self.carry_out();
            if self.zone.is_stopping() && give_up_at.is_none() {
                give_up_at = Some(Instant::now() + STOP_DEADLINE);
                tracing::info!("stopping; saving {} players", self.zone.status().players);
                self.beat();
            }
        }

        self.registration.end().await;
        match self.zone.status().players {
            0 => Ok(()),
            held => Err(ZoneError::Unreleased(held)),
        }
    }

    fn tick(&mut self, last_cost: Duration) -> Duration {
        let started = Instant::now();
        // All that is waiting goes first, so that even a zone that is always late still listens.
        for event in self.tasks.waiting() {
            self.zone.handle(event, started);
        }
        self.transport.begin_tick();
        self.listen();
        for _ in 0..self.calls.len() {
            self.calls.try_recv().map(|call| self.answer(call)).ok();
        }
        self.zone.tick(Instant::now(), last_cost);
        self.carry_out();
        self.metrics.carried(self.transport.end_tick());
        let cost = started.elapsed();
        self.metrics.ticked(cost, &self.zone.status());
        cost
    }

    fn listen(&mut self) {
        let now = Instant::now();
        while let Some(event) = self.transport.poll_event() {
            self.zone.handle(event, now);
        }
    }

    fn carry_out(&mut self) {
        while let Some(action) = self.zone.poll_action() {
            match action {
                Action::Send(to, message) => self.transport.send(to, message),
                Action::Snapshot(to, datagram) => self.transport.send_datagram(to, datagram),
                Action::Close(connection, reason) => self.transport.close(connection, reason),
                Action::Scout { character, land } => self.tasks.scout(character, land),
                Action::FindLayers => self.tasks.find_layers(),
                Action::SeatGroup { id, to, tickets, has_party } => {
                    self.tasks.seat_group(id, to, tickets, has_party)
                }
                Action::ReleaseGroup(releases) => self.tasks.release_group(releases),
                Action::HandOver(id, to, group) => self.tasks.hand_over(id, to, *group),
                Action::Seat { ticket, land, dialled } => self.tasks.seat(ticket, land, dialled),
                Action::FindLayerWith(character, items) => {
                    self.tasks.find_layer_with(character, items)
                }
                Action::FindLayer(character, zone) => self.tasks.find_layer(character, zone),
                Action::CheckSessions(characters) => self.tasks.check_sessions(characters),
                Action::FindFriend { requester, follower, name } => {
                    self.tasks.find_friend(requester, follower, name)
                }
                Action::Claim(claim, trace) => self.tasks.claim(claim, &trace.into()),
                Action::ClaimGroup(claims, trace) => self.tasks.claim_group(claims, &trace.into()),
                Action::Save(batch) => self.tasks.save(batch),
                Action::Release(release) => self.tasks.release(release),
                Action::Checkpoint(batch) => self.tasks.checkpoint(batch),
                Action::Transact(write) => self.tasks.transact(write),
                Action::ReadMap(copy, keys) => self.tasks.read_map(copy, keys),
                Action::Upkeep(copy) => self.tasks.upkeep(copy),
                Action::RenewCopies(copies) => self.tasks.renew_copies(copies),
                Action::Sweep => self.tasks.sweep(),
                Action::SyncMap { changed, after } => self.tasks.sync_map(changed, after),
                Action::ReadChat { after } => self.tasks.read_chat(after),
                Action::PutPresence { here, gone } => self.tasks.put_presence(here, gone),
                Action::Post { requester, speaker, line, fellows } => {
                    self.tasks.post(requester, speaker, line, fellows)
                }
                Action::ReadNotices { after } => self.tasks.read_notices(after),
                Action::PostNotices(zone, notices) => self.tasks.post_notices(zone, notices),
                Action::ReadInboxes(inboxes) => self.tasks.read_inboxes(inboxes),
                Action::ReadContacts(characters) => self.tasks.read_contacts(characters),
                Action::ChangeContacts(requester, actor, change) => {
                    self.tasks.change_contacts(requester, actor, change)
                }
                Action::Who(requester) => self.tasks.who(requester),
                Action::Rank => self.tasks.rank(),
                Action::Story { requester, npc, prompt, words } => {
                    self.tasks.story(requester, npc, prompt, words)
                }
                Action::OrderAnswered(order, result) => {
                    self.orders.waiting.remove(&order).map(|reply| reply.send(result));
                }
                Action::Heartbeat => self.beat(),
                Action::Note(note) => self.tasks.note(note),
            }
        }
        self.transport.flush();
    }

    /// A reply fails only if its caller has given up.
    fn answer(&mut self, call: Call) {
        let (zone, now) = (&mut self.zone, Instant::now());
        match call {
            Call::Reserve { zone: addressee, character, ticket_hash, companions, trace, reply } => {
                // One who has given up must not be left holding a seat.
                let wanted = addressee == zone.id().as_str() && !reply.is_closed();
                reply
                    .send(if wanted {
                        zone.reserve(character, ticket_hash, &companions, trace.into(), now)
                    } else {
                        Seating::Closing
                    })
                    .ok();
            }
            Call::ReserveGroup { zone: addressee, members, has_party, trace, reply } => {
                let wanted = addressee == zone.id().as_str() && !reply.is_closed();
                let seating =
                    wanted.then(|| zone.reserve_group(&members, has_party, &trace.into(), now));
                reply.send(seating.unwrap_or(Seating::Closing)).ok();
            }
            Call::HandOver(group, reply) => drop(reply.send(zone.take_over(*group, now))),
            Call::Status(reply) => drop(reply.send(zone.status())),
            Call::Players(reply) => drop(reply.send(zone.players())),
            Call::Drain(reply) => {
                self.shutdown.drain.cancel();
                zone.handle(Event::Drain, now);
                reply.send(()).ok();
            }
            Call::Order(character, order, reply) => {
                self.orders.given += 1;
                let id = OrderId(self.orders.given);
                self.orders.waiting.insert(id, reply);
                zone.handle(Event::Order(id, character, order), now);
            }
            Call::Wake(land, reply) => {
                let woken = WakeResponse {
                    zone: zone.id().to_string(),
                    land: zone.land().name().to_owned(),
                };
                let has_it = zone.is_serving() && same_name(&land, &woken.land);
                reply.send(if has_it { woken } else { WakeResponse::default() }).ok();
            }
        }
    }

    fn beat(&mut self) {
        self.metrics.content_mismatches(self.content_watch.look());
        self.metrics.save_lag(self.zone.save_lag());
        self.metrics.game.count_players(self.zone.levels());
        match self.zone.status().players {
            // An empty zone asks nothing, and forgets what it knew.
            0 => self.zone.handle(Event::MaintenanceRead(None), Instant::now()),
            _ => self.tasks.read_maintenance(),
        }
        let serving = self.zone.is_serving();
        self.registration.beat(if serving { ZoneState::Serving } else { ZoneState::Draining });
    }
}
