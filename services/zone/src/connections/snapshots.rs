//! What each client is told of a tick. Clients share nothing in this, so a crowd is done on every core.

use std::time::Duration;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use waystone_proto::{
    CharacterId, CopyId,
    v1::{Bar, Happenings, OwnState, Sheet, Sightings, SnapshotHead, to_client::Message},
};

use super::{
    Connections, Player,
    happenings::HappeningIndex,
    interest::{Interest, Scratch},
};
use crate::{Action, ConnectionId, context::Context, realms::Realms};

/// One core does fewer than this well within a tick, and waking others would only add to the cost.
pub(crate) const PLAYERS_WORTH_SHARING: usize = 1500;
const PLAYERS_PER_WORKER: usize = 256;

#[derive(Default)]
pub(super) struct Snapshots {
    /// For the copies that tick.
    indexes: FxHashMap<CopyId, Indexes>,
    workers: Vec<Worker>,
}

/// One copy's units and happenings, as all who are in it are told of them.
#[derive(Default)]
struct Indexes {
    interest: Interest,
    happenings: HappeningIndex,
    tick: u32,
}

/// One thread's working space, kept from tick to tick.
#[derive(Default)]
struct Worker {
    scratch: Scratch,
    updates: Vec<Update>,
}

struct Update {
    to: ConnectionId,
    sightings: Option<Sightings>,
    happenings: Option<Happenings>,
    bar: Option<Bar>,
    journal: Option<Sheet>,
    snapshot: Vec<u8>,
}

/// What every update is drawn from.
struct Frame<'a> {
    realms: &'a Realms,
    indexes: &'a FxHashMap<CopyId, Indexes>,
    tick: u32,
    tick_cost_us: u32,
}

impl Connections {
    /// Even the frozen get one, so that a client can take silence to mean that the zone is gone.
    pub(crate) fn send_snapshots(
        &mut self,
        realms: &Realms,
        is_strained: bool,
        last_cost: Duration,
        cx: &mut Context,
    ) {
        let Snapshots { indexes, workers } = &mut self.snapshots;
        for (copy, realm, players) in realms.running() {
            let Indexes { interest, happenings, tick } = indexes.entry(copy).or_default();
            interest.begin(realm, cx.tick, players, is_strained);
            happenings.refill(realm);
            *tick = cx.tick;
        }
        indexes.retain(|_, indexes| indexes.tick == cx.tick);
        let tick_cost_us = last_cost.as_micros().try_into().unwrap_or(u32::MAX);
        let frame = Frame { realms, indexes, tick: cx.tick, tick_cost_us };
        let work = |(players, worker): (&mut [(&CharacterId, &mut Player)], &mut Worker)| {
            for (character, player) in players {
                worker.updates.extend(frame.update(**character, player, &mut worker.scratch));
            }
        };

        let mut players: Vec<_> = self.players.iter_mut().collect();
        workers.resize_with(players.len().div_ceil(PLAYERS_PER_WORKER), Worker::default);
        if players.len() >= PLAYERS_WORTH_SHARING {
            players.par_chunks_mut(PLAYERS_PER_WORKER).zip(&mut *workers).for_each(work);
        } else {
            players.chunks_mut(PLAYERS_PER_WORKER).zip(&mut *workers).for_each(work);
        }

        let updates = workers.iter_mut().flat_map(|worker| worker.updates.drain(..));
        for Update { to, sightings, happenings, bar, journal, snapshot } in updates {
            if let Some(journal) = journal {
                cx.act(Action::Send(to, Message::Journal(journal)));
            }
            if let Some(bar) = bar {
                cx.act(Action::Send(to, Message::Bar(bar)));
            }
            if let Some(sightings) = sightings {
                cx.act(Action::Send(to, Message::Sightings(sightings)));
            }
            if let Some(happenings) = happenings {
                cx.act(Action::Send(to, Message::Happenings(happenings.into())));
            }
            cx.act(Action::Snapshot(to, snapshot));
        }
    }
}

impl Frame<'_> {
    fn update(
        &self,
        character: CharacterId,
        player: &mut Player,
        scratch: &mut Scratch,
    ) -> Option<Update> {
        let client = player.client.as_mut()?;
        let (realm, unit) = (self.realms.realm_of(character), &self.realms[character]);
        let Indexes { interest, happenings, .. } = &self.indexes[&self.realms.copy_of(character)];
        let head = SnapshotHead {
            tick: self.tick,
            input_ack: player.inputs.acknowledged(),
            tick_cost_us: self.tick_cost_us,
            own: Some(OwnState { frozen: self.realms.is_frozen(character), ..unit.own_state() }),
        };
        let (snapshot, sightings) = interest.look(scratch, realm, unit, &mut client.view, &head);
        let happenings = happenings.near(realm, unit, &mut client.underway, self.tick);
        Some(Update {
            to: client.connection,
            sightings,
            happenings,
            bar: client.new_bar(unit),
            journal: client.new_journal(unit),
            snapshot,
        })
    }
}
