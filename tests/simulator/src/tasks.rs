//! What a zone asks of the world outside, and all the ways in which a call to a store can end.

use std::{collections::BTreeMap, rc::Rc, slice, time::Duration};

use waystone_game::transaction::Holdings;
use waystone_proto::{
    CharacterId, Ticket, ZoneId,
    v1::{Channel, Denial, Line},
};
use waystone_records::{Checkpoint, Claim, MapKeys, Release, Save, Transact, Transacted};
use waystone_routing::{Cluster, LayerPreference, Router};
use waystone_zone::{Action, Event, Failed, Unknown};

use crate::{
    content::CONTENT,
    gateway::Simulated,
    guards::Guard,
    model::{Checkpoints, ground_of},
    network::Node,
    run::Sim,
    social_tasks::Post,
    witness::Writer,
    zone::Process,
};

const STORE_DEADLINE: Duration = Duration::from_millis(2500);

/// Whether a call that has timed out can still take effect.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Statement,
    /// It cannot commit unless it has its locks, and its retry waits for those.
    Transaction,
}

#[derive(Default)]
pub(crate) struct LiveStore {
    checkpoints: Checkpoints,
    /// Of each checkpoint.
    writers: BTreeMap<CharacterId, Writer>,
    pub(crate) lines: Vec<(u64, Line)>,
    pub(crate) post: Post,
    /// Each with its land.
    map_changes: Vec<(u64, String, MapKeys)>,
}

impl LiveStore {
    pub(crate) fn new(without: Option<Guard>) -> Self {
        Self { checkpoints: Checkpoints::new(without), ..Self::default() }
    }
}

impl Sim {
    pub(crate) async fn call<T>(
        self: &Rc<Self>,
        (caller, store): (Node, Node),
        shape: Shape,
        work: impl FnOnce(&Sim) -> T + 'static,
    ) -> Result<T, Failed> {
        self.hop().await;
        if !self.reaches(caller, store) {
            self.clock.sleep(STORE_DEADLINE).await;
            return Err(Failed::BeforeCommit);
        } else if !self.chance(self.unknown_share.get()) {
            let result = work(self);
            self.hop().await;
            return Ok(result);
        }
        match self.below(3) {
            0 => drop(work(self)),
            1 if shape == Shape::Statement => {
                let sim = self.clone();
                self.clock.spawn_at(
                    self.clock.now() + self.millis(0..9000),
                    &Rc::default(),
                    async move {
                        sim.count("late commits");
                        work(&sim);
                    },
                );
            }
            _ => {}
        }
        self.clock.sleep(self.millis(0..2500)).await;
        Err(Failed::Unknown)
    }
}

impl Process {
    pub(crate) fn start_task(self: &Rc<Self>, sim: &Rc<Sim>, task: Action) {
        if !matches!(
            task,
            Action::ReadChat { .. } | Action::ReadNotices { .. } | Action::SyncMap { .. }
        ) {
            sim.narrate(|| format!("{} -> {task:?}", self.id));
        }
        self.note_states(sim, &task);
        let (zone, simulation) = (self.clone(), sim.clone());
        sim.clock.spawn_at(sim.clock.now(), &self.life, async move {
            if let Some(event) = zone.run_task(&simulation, task).await {
                zone.handle(&simulation, event);
            }
        });
    }

    /// At once, as a pause may come before the task starts.
    fn note_states(&self, sim: &Sim, task: &Action) {
        let states = match task {
            Action::Save(batch) => {
                batch.iter().map(|it| (it.character, it.stamp, it.state.as_ref())).collect()
            }
            Action::Checkpoint(batch) => batch
                .iter()
                .map(|(character, it)| (*character, it.stamp, Some(&it.state)))
                .collect(),
            Action::Release(release) => vec![(release.character, release.stamp, None)],
            Action::ReleaseGroup(releases) => {
                releases.iter().map(|it| (it.character, it.stamp, None)).collect()
            }
            Action::Transact(write) => {
                write.participants.iter().map(|it| (it.character, it.stamp, None)).collect()
            }
            _ => Vec::new(),
        };
        for (character, stamp, state) in states {
            sim.writer(&self.id, character, stamp);
            self.last_states.borrow_mut().extend(state.map(|state| (character, state.clone())));
        }
    }

    async fn run_task(&self, sim: &Rc<Sim>, task: Action) -> Option<Event> {
        let (sql, live) = ((self.node, Node::Sql), (self.node, Node::Live));
        let (own, land) = (slice::from_ref(&self.id), self.land.name().to_owned());
        let router = || Router { cluster: Simulated::new(sim.clone(), self.node) };
        Some(match task {
            Action::Scout { character, land } => {
                Event::Scouted(character, router().scout("Ember", &land, character, own).await)
            }
            Action::FindLayers => self.find_layers(sim).await,
            Action::SeatGroup { id, to, tickets, has_party } => {
                Event::GroupSeated(id, self.seat_group(sim, &to, &tickets, has_party).await)
            }
            Action::ReleaseGroup(releases) => self.release_group(sim, releases).await,
            Action::HandOver(id, to, group) => {
                Event::HandedOver(id, self.hand_over(sim, &to, *group).await)
            }
            Action::FindLayer(character, zone) => {
                Event::LayerFound(character, router().cluster.layer("Ember", &land, &zone))
            }
            Action::Seat { ticket, land, dialled } => self.seat(sim, ticket, &land, dialled).await,
            Action::Claim(claim, _) => self.claim(sim, claim).await,
            Action::Save(batch) => self.save(sim, batch).await,
            Action::Transact(write) => self.transact(sim, write).await,
            Action::Release(release) => self.release(sim, release).await,
            Action::Checkpoint(batch) => self.checkpoint(sim, batch).await,
            Action::ReadMap(copy, _) => {
                let land = ground_of(&land, copy);
                let read =
                    sim.call(sql, Shape::Transaction, move |sim| sim.database.borrow().map(&land));
                Event::MapRead(copy, read.await.map_err(|_| Unknown))
            }
            Action::SyncMap { changed, after } => {
                let sync = move |sim: &Sim| {
                    let changes = &mut sim.live.borrow_mut().map_changes;
                    changes.extend(
                        (!changed.is_empty()).then(|| (sim.next_number(), land.clone(), changed)),
                    );
                    let news =
                        changes.iter().filter(|(number, of, _)| *number > after && *of == land);
                    news.map(|(number, _, keys)| (*number, keys.clone())).collect()
                };
                Event::MapSynced(sim.call(live, Shape::Statement, sync).await.map_err(|_| Unknown))
            }
            Action::ReadChat { after } => {
                let read = move |sim: &Sim| {
                    sim.live
                        .borrow()
                        .lines
                        .iter()
                        .filter(|(number, _)| *number > after)
                        .cloned()
                        .collect()
                };
                Event::ChatRead(sim.call(live, Shape::Transaction, read).await.map_err(|_| Unknown))
            }
            Action::Post { requester, line, .. } if line.channel() == Channel::World => {
                let posted = sim.call(live, Shape::Transaction, |sim| {
                    sim.live.borrow_mut().lines.push((sim.next_number(), line))
                });
                Event::Relayed(requester, posted.await.map(|()| None).map_err(|_| Denial::ChatDown))
            }
            Action::Upkeep(copy) => {
                let land = ground_of(&land, copy);
                let upkeep = move |sim: &Sim| sim.sql(|sql| sql.upkeep(&land));
                Event::UpkeepDone(
                    copy,
                    sim.call(sql, Shape::Transaction, upkeep).await.unwrap_or_default(),
                )
            }
            Action::CheckSessions(_) => Event::SessionsChecked(Vec::new()),
            other => return self.run_social_task(sim, other).await,
        })
    }

    async fn seat(
        &self,
        sim: &Rc<Sim>,
        ticket: Ticket,
        land: &str,
        dialled: Option<ZoneId>,
    ) -> Event {
        let (first, avoid) = (dialled.as_ref(), slice::from_ref(&self.id));
        let preference = LayerPreference { first, avoid, ..LayerPreference::default() };
        let router = Router { cluster: Simulated::new(sim.clone(), self.node) };
        let seat = if land == self.land.name() {
            router.seat_within("Ember", land, ticket, preference).await
        } else {
            router.seat_traveller("Ember", land, ticket, preference).await
        };
        Event::Seated(ticket, seat)
    }

    async fn claim(&self, sim: &Rc<Sim>, claim: Claim) -> Event {
        let (character, zone) = (claim.character, self.id.clone());
        let read = move |sim: &Sim| {
            let live = sim.live.borrow();
            live.checkpoints.get(character).cloned().zip(live.writers.get(&character).cloned())
        };
        // A zone waits only briefly for it.
        let checkpoint = match sim.reaches(self.node, Node::Live) {
            true => sim
                .call((self.node, Node::Live), Shape::Transaction, read)
                .await
                .unwrap_or_default(),
            false => None,
        };
        let (checkpoint, writer) = checkpoint.unzip();
        let swap = move |sim: &Sim| {
            let claimed =
                sim.witnessed(&zone, writer.as_ref(), |sql| sql.claim(&claim, checkpoint.as_ref()));
            claimed.inspect(|claimed| sim.witness_arrival(&zone, character, claimed))
        };
        let mut claimed =
            sim.call((self.node, Node::Sql), Shape::Statement, swap).await.map_err(|_| Unknown);
        if !sim.has(Guard::DropStaleBody)
            && let Ok(Some(claimed)) = &mut claimed
            && let Some(stale) = self.last_states.borrow().get(&character)
            && let Some(body) =
                self.machine.borrow().players().iter().find(|it| it.character == character.0)
            && body.epoch + 1 != claimed.epoch
        {
            claimed.state = stale.clone();
        }
        if let Ok(Some(claimed)) = &mut claimed {
            *claimed.contacts = self.without_lost_zones(sim, std::mem::take(&mut claimed.contacts));
        }
        Event::Claimed(character, claimed)
    }

    async fn save(&self, sim: &Rc<Sim>, mut batch: Vec<Save>) -> Event {
        let (characters, zone) =
            (batch.iter().map(|save| save.character).collect(), self.id.clone());
        batch.retain(|save| save.state.is_some() || sim.has(Guard::CheckUnchanged));
        let save = move |sim: &Sim| sim.witnessed(&zone, None, |sql| sql.save(&batch));
        let saved = sim.call((self.node, Node::Sql), Shape::Statement, save).await;
        Event::Saved(characters, saved.map_err(|_| Unknown))
    }

    async fn transact(&self, sim: &Rc<Sim>, write: Transact) -> Event {
        let (lead, zone, land) = (write.lead(), self.id.clone(), self.land.clone());
        let is_dropped = write.transaction.is_loot() && !sim.has(Guard::RewardWaits);
        let transact = move |sim: &Sim| {
            let done = sim
                .witnessed(&zone, None, |sql| sql.transact(&write, &zone, land.name(), &CONTENT));
            done.result.iter().for_each(|()| sim.witness_milestone(&write));
            done
        };
        let result = sim.call((self.node, Node::Sql), Shape::Transaction, transact).await;
        if is_dropped && result == Err(Failed::BeforeCommit) {
            let characters = [(lead, sim.database.borrow().row(lead).belongings.clone())].into();
            let holdings = Holdings { characters, ..Holdings::default() };
            return Event::Transacted(
                lead,
                Ok(Transacted { result: Err(Denial::CannotSave), holdings }),
            );
        }
        let reported =
            |failed| if sim.has(Guard::RetryUnknown) { failed } else { Failed::BeforeCommit };
        Event::Transacted(lead, result.map_err(reported))
    }

    async fn release(&self, sim: &Rc<Sim>, release: Release) -> Event {
        let (character, zone) = (release.character, self.id.clone());
        let has_fare = release.trip.as_ref().is_some_and(|trip| trip.fare.is_some());
        let shape = if has_fare { Shape::Transaction } else { Shape::Statement };
        let write = move |sim: &Sim| {
            sim.witnessed(&zone, None, |sql| sql.release(&release, &zone, &CONTENT))
        };
        let released = sim.call((self.node, Node::Sql), shape, write).await;
        Event::Released(character, released.map_err(|_| Unknown))
    }

    async fn checkpoint(&self, sim: &Rc<Sim>, batch: Vec<(CharacterId, Checkpoint)>) -> Event {
        let zone = self.id.clone();
        let put = move |sim: &Sim| {
            let mut live = sim.live.borrow_mut();
            for (character, checkpoint) in batch {
                let writer = sim.writer(&zone, character, checkpoint.stamp);
                if checkpoint.unsettled.is_some() {
                    sim.count("unsettled checkpoints");
                }
                if live.checkpoints.put(character, checkpoint) {
                    let replaced = live.writers.insert(character, writer.clone());
                    sim.witness_checkpoint(replaced.as_ref(), &writer);
                }
            }
        };
        let put = sim.call((self.node, Node::Live), Shape::Statement, put).await;
        Event::Checkpointed(put.map_err(|_| Unknown))
    }
}
