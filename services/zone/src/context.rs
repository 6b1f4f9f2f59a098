//! What every owner is lent: the time, randomness, and somewhere to put what it has to say.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use rand::{RngExt, rngs::StdRng};
use waystone_proto::{
    CharacterId, ObjectId, ZoneId,
    limits::TICK,
    v1::{Denial, to_client},
};

use crate::{Action, Note, Requester, signal::Signal};

pub struct Config {
    pub id: ZoneId,
    pub world: String,
    pub world_seed: u64,
    pub capacity: u32,
    /// How long a drain waits for other layers to take everyone.
    pub drain_deadline: Duration,
    /// A standby gives its land up after it has stood empty for this long.
    pub idle_limit: Option<Duration>,
    /// The time of day as the zone starts, since 1970 began in UTC. Daily rewards go by it.
    pub unix_time: Duration,
}

/// A zone with nobody in it only keeps its place in the live store's logs.
const IDLE_POLL_EVERY: Duration = Duration::from_secs(3);

pub(crate) struct Context {
    pub(crate) config: Config,
    pub(crate) now: Instant,
    began: Instant,
    pub(crate) tick: u32,
    /// Tickets come from here, so outside tests it must be seeded by the system.
    pub(crate) rng: StdRng,
    /// For the world outside.
    pub(crate) actions: VecDeque<Action>,
    /// For the other owners.
    pub(crate) signals: Vec<Signal>,
    pub(crate) woken: VecDeque<CharacterId>,
}

impl Context {
    pub(crate) fn new(config: Config, rng: StdRng, now: Instant) -> Self {
        let (actions, signals, woken) = Default::default();
        Self { config, now, began: now, tick: 0, rng, actions, signals, woken }
    }

    pub(crate) fn act(&mut self, action: Action) {
        self.actions.push_back(action);
    }

    pub(crate) fn note(&mut self, note: Note) {
        self.act(Action::Note(note));
    }

    pub(crate) fn signal(&mut self, signal: Signal) {
        self.signals.push(signal);
    }

    pub(crate) fn tell(&mut self, character: CharacterId, message: to_client::Message) {
        self.signal(Signal::Tell(character, message));
    }

    pub(crate) fn answer(&mut self, requester: Requester, result: Result<(), Denial>) {
        if requester != Requester::Nobody {
            self.signal(Signal::Answer(requester, result.map(|()| None)));
        }
    }

    /// The character may now be able to start a write or a request. A needless wake is harmless.
    pub(crate) fn wake(&mut self, character: CharacterId) {
        self.woken.push_back(character);
    }

    pub(crate) fn unix_seconds(&self) -> u64 {
        (self.config.unix_time + (self.now - self.began)).as_secs()
    }

    pub(crate) fn new_object_id(&mut self) -> ObjectId {
        ObjectId::from_random(self.rng.random())
    }

    pub(crate) fn every(&self, period: Duration) -> bool {
        self.every_but_early(period, 0)
    }

    /// Whether to read a log of the live store in this tick.
    pub(crate) fn polls(&self, period: Duration, is_idle: bool) -> bool {
        self.every(if is_idle { IDLE_POLL_EVERY } else { period })
    }

    /// Jobs that touch every player are staggered, so that no one tick has them all.
    pub(crate) fn every_but_early(&self, period: Duration, ticks: u32) -> bool {
        self.tick.wrapping_add(ticks).is_multiple_of(ticks_in(period))
    }
}

pub(crate) fn ticks_in(period: Duration) -> u32 {
    (period.as_millis() / TICK.as_millis()) as u32
}
