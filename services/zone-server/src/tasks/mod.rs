//! Whatever the machine asks for that has to wait: SQL, the live store, other zones and stories.
//!
//! Each task has a deadline and ends in an event for each that it was asked for. The machine's own rules bound their
//! number: one of a kind for each character, or one of a kind for the zone.

mod chat;
mod groups;
mod map;
mod moves;
mod people;
mod trips;
mod writes;

use std::{collections::BTreeMap, sync::Arc};

use futures_util::FutureExt;
use prost::Message;
use rustc_hash::FxHashMap;
use tokio::task::JoinSet;
use tracing::{Instrument, Span};
use waystone_directory::{Fleet, Listing};
use waystone_game::Land;
use waystone_proto::{CharacterId, ZoneId};
use waystone_store::{Database, LiveStore, MapId, Post};
use waystone_telemetry::Outage;

use crate::{Metrics, Storyteller};
use waystone_zone::{Event, MoveId, Note};

static SQL: Outage = Outage::new("save to the database");
static LIVE: Outage = Outage::new("use the live store");

pub(crate) struct Tasks {
    backends: Arc<Backends>,
    running: JoinSet<Vec<Event>>,
    trips: FxHashMap<CharacterId, Span>,
    /// Each with its members.
    moves: BTreeMap<MoveId, (Span, Vec<CharacterId>)>,
}

/// All that a task may need.
pub(crate) struct Backends {
    pub(crate) world: String,
    pub(crate) zone: ZoneId,
    pub(crate) listing: Listing,
    pub(crate) land: Arc<Land>,
    pub(crate) map: MapId,
    pub(crate) database: Database,
    pub(crate) live: Arc<dyn LiveStore>,
    pub(crate) fleet: Arc<Fleet>,
    pub(crate) storyteller: Option<Arc<Storyteller>>,
    pub(crate) metrics: Arc<Metrics>,
}

impl Tasks {
    pub(crate) fn new(backends: Backends) -> Self {
        Self {
            backends: Arc::new(backends),
            running: JoinSet::new(),
            trips: FxHashMap::default(),
            moves: BTreeMap::new(),
        }
    }

    /// A task that panics takes the zone with it: its character would otherwise wait for ever.
    pub(crate) async fn next(&mut self) -> Vec<Event> {
        match self.running.join_next().await {
            Some(finished) => finished.expect("a task panicked"),
            None => std::future::pending().await,
        }
    }

    pub(crate) fn waiting(&mut self) -> impl Iterator<Item = Event> {
        std::iter::from_fn(|| Some(self.running.try_join_next()?.expect("a task panicked")))
            .flatten()
    }

    pub(crate) fn note(&mut self, note: Note) {
        match note {
            Note::TripEnded { character, outcome, took } => {
                let outcome = self.backends.metrics.trip_ended(outcome, took);
                if let Some(span) = self.trips.remove(&character) {
                    span.record("outcome", outcome);
                    span.in_scope(|| tracing::debug!(outcome, "a trip ended"));
                }
            }
            Note::MoveEnded(id, outcome) => {
                let outcome = self.backends.metrics.move_ended(outcome);
                self.moves.remove(&id).inspect(|(span, _)| _ = span.record("outcome", outcome));
            }
            Note::GroupArrived { pause, is_fighting } => {
                self.backends.metrics.group_arrived(pause, is_fighting)
            }
            Note::FightLost => {
                self.backends.metrics.fight_lost();
                tracing::warn!("a group has changed layer without its fight");
            }
            Note::Draining { players } => {
                tracing::info!("draining; moving {players} players to other layers")
            }
            Note::Strained { players } => tracing::warn!(
                "ticks are overrunning with {players} players; refusing newcomers and thinning far updates"
            ),
            Note::Relieved => tracing::info!("ticks are on time again"),
            Note::StoodEmpty => {
                tracing::info!("{} has stood empty; giving it up", self.backends.land.name())
            }
            Note::Fenced(character) => {
                self.backends.metrics.fenced();
                tracing::warn!(character = character.0, "dropped a body whose epoch has moved on");
            }
        }
    }

    fn spawn<F>(&mut self, task: impl FnOnce(Arc<Backends>) -> F)
    where
        F: Future<Output = Event> + Send + 'static,
    {
        self.spawn_many(|backends| task(backends).map(|event| vec![event]));
    }

    fn spawn_many<F>(&mut self, task: impl FnOnce(Arc<Backends>) -> F)
    where
        F: Future<Output = Vec<Event>> + Send + 'static,
    {
        self.running.spawn(task(self.backends.clone()).in_current_span());
    }

    /// For what the zone does again anyway, and so need not hear the end of.
    fn spawn_unanswered<F>(&mut self, task: impl FnOnce(Arc<Backends>) -> F)
    where
        F: Future<Output = ()> + Send + 'static,
    {
        self.running.spawn(task(self.backends.clone()).map(|()| Vec::new()));
    }
}

impl Backends {
    fn is_gone(&self, zone: &ZoneId) -> bool {
        *zone != self.zone && self.fleet.zone(zone).is_none()
    }
}

/// Each post with its number. One that cannot be read is left out.
fn decoded<M: Message + Default>(posts: Vec<Post>) -> impl Iterator<Item = (u64, M)> {
    posts.into_iter().filter_map(|post| Some((post.number, M::decode(&post.body[..]).ok()?)))
}
