//! What each client is told of a tick. Clients share nothing in this, so a crowd is done on every core.

use std::time::Duration;

use bytes::Bytes;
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

/// For an onlooker, who shows them about this late in any case.
const HAPPENINGS_WAIT_TICKS: u32 = 3;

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
    happenings: Vec<Happenings>,
    bar: Option<Bar>,
    journal: Option<Sheet>,
    snapshot: Bytes,
}

/// What every update is drawn from.
struct Frame<'a> {
    realms: &'a Realms,
    indexes: &'a FxHashMap<CopyId, Indexes>,
    tick: u32,
    tick_cost_us: u32,
}

impl Connections {
    /// Only a client that holds its input goes without. Even the frozen get one, so that a client
    /// can take silence to mean that the zone is gone.
    pub(crate) fn send_snapshots(
        &mut self,
        realms: &Realms,
        is_strained: bool,
        last_cost: Duration,
        cx: &mut Context,
    ) {
        let Snapshots { indexes, workers } = &mut self.snapshots;
        for (copy, realm, players) in realms.running().filter(|(.., players)| *players > 0) {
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
            for happenings in happenings {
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
        let (view, is_frozen) = (&mut client.view, self.realms.is_frozen(character));
        let is_holding = player.inputs.is_holding() && !is_frozen && !unit.is_in_a_fight();
        view.is_onlooker = is_holding;
        let is_going = client.cadence.is_hurried() || interest.has_news_due(unit, view);
        let sightings = interest.look_round(scratch, realm, unit, view, is_holding && is_going);
        client.untold.extend(happenings.near(realm, unit, &mut client.underway, self.tick));

        let cannot_wait = |it: &Happenings| {
            !it.areas.is_empty() || self.tick.wrapping_sub(it.tick) >= HAPPENINGS_WAIT_TICKS
        };
        let is_due =
            !is_holding || is_going || sightings.is_some() || client.untold.iter().any(cannot_wait);
        if !is_due {
            client.cadence.skip();
            return None;
        }

        let (input_ack, assumed) = player.inputs.acknowledged();
        let own = OwnState { frozen: is_frozen, ..unit.own_state() };
        let head = SnapshotHead {
            tick: self.tick,
            input_ack,
            assumed,
            skipped: client.cadence.send(),
            tick_cost_us: self.tick_cost_us,
            own: client.cadence.own(own, is_holding, self.tick),
        };
        Some(Update {
            to: client.connection,
            sightings,
            happenings: std::mem::take(&mut client.untold),
            snapshot: interest.snapshot(scratch, view, &head),
            bar: client.new_bar(unit),
            journal: client.new_journal(unit),
        })
    }
}
