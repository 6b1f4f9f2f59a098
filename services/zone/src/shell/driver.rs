//! The zone's one loop: feed the machine, and carry out what it asks.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::{sync::mpsc, time::sleep_until};
use waystone_directory::{Registration, ZoneState};
use waystone_proto::limits::TICK;

use super::{Endings, Errands, Metrics, Transport, ZoneError, rpc::Call};
use crate::machine::{Action, Event, Zone};

/// A zone that is further behind than this skips the ticks, and does not race to make them up.
const MAX_LATENESS: Duration = Duration::from_millis(250);
const STOP_DEADLINE: Duration = Duration::from_secs(10);

pub(super) struct Driver {
    pub(super) zone: Zone,
    pub(super) transport: Transport,
    pub(super) errands: Errands,
    pub(super) registration: Registration,
    pub(super) calls: mpsc::Receiver<Call>,
    pub(super) metrics: Arc<Metrics>,
}

impl Driver {
    pub(super) async fn run(mut self, Endings { drain, stop }: Endings) -> Result<(), ZoneError> {
        let mut next_tick = Instant::now();
        let mut last_cost = Duration::ZERO;
        let mut give_up_at = None;
        while !self.zone.is_finished() && give_up_at.is_none_or(|at| Instant::now() < at) {
            tokio::select! {
                biased;
                () = stop.cancelled(), if !self.zone.is_stopping() => self.zone.handle(Event::Stop, Instant::now()),
                () = drain.cancelled(), if self.zone.is_serving() => self.zone.handle(Event::Drain, Instant::now()),
                () = sleep_until(next_tick.into()) => {
                    last_cost = self.tick(last_cost);
                    next_tick = (next_tick + TICK).max(Instant::now() - MAX_LATENESS);
                }
                event = self.errands.next() => self.zone.handle(event, Instant::now()),
                Some(call) = self.calls.recv() => call(&mut self.zone),
                event = self.transport.next() => self.zone.handle(event, Instant::now()),
            }
            self.carry_out();
            if self.zone.is_stopping() && give_up_at.is_none() {
                give_up_at = Some(Instant::now() + STOP_DEADLINE);
                tracing::info!("stopping; saving {} players", self.zone.status().players);
                self.beat();
            }
        }

        tokio::join!(self.registration.end(), self.transport.shut_down());
        match self.zone.status().players {
            0 => Ok(()),
            held => Err(ZoneError::Unreleased(held)),
        }
    }

    fn tick(&mut self, last_cost: Duration) -> Duration {
        let started = Instant::now();
        // All that is waiting goes first, so that even a zone that is always late still listens.
        for event in self.errands.waiting().chain(self.transport.waiting()) {
            self.zone.handle(event, started);
        }
        for _ in 0..self.calls.len() {
            self.calls.try_recv().map(|call| call(&mut self.zone)).ok();
        }
        self.zone.tick(started, last_cost);
        self.carry_out();
        let cost = started.elapsed();
        self.metrics.ticked(cost, &self.zone.status());
        cost
    }

    fn carry_out(&mut self) {
        while let Some(action) = self.zone.poll_action() {
            match action {
                Action::Send(to, message) => self.transport.send(to, message),
                Action::Snapshot(to, datagram) => self.transport.send_datagram(to, datagram),
                Action::Close(connection, reason) => self.transport.close(connection, reason),
                Action::Scout { character, land } => self.errands.scout(character, land),
                Action::Seat { ticket, land, dialled } => self.errands.seat(ticket, land, dialled),
                Action::Claim(claim, trace) => self.errands.claim(claim, &trace),
                Action::Save(batch) => self.errands.save(batch),
                Action::Release(release) => self.errands.release(release),
                Action::Checkpoint(batch) => self.errands.checkpoint(batch),
                Action::Heartbeat => self.beat(),
                Action::Note(note) => self.errands.note(note),
            }
        }
    }

    fn beat(&self) {
        let serving = self.zone.is_serving();
        self.registration.beat(if serving { ZoneState::Serving } else { ZoneState::Draining });
    }
}
