//! Whatever the machine asks for that has to wait: SQL, the live store and other zones.
//!
//! Each errand is a task with a deadline that ends in one event. The machine's own rules bound
//! their number: a write, a seat and a scout for each character, and one checkpoint.

use std::{sync::Arc, time::Duration};

use rustc_hash::FxHashMap;
use tokio::{task::JoinSet, time::timeout};
use tracing::{Instrument, Span, field::Empty, info_span};
use waystone_directory::{Fleet, Listing, NoSeat, Wishes};
use waystone_proto::{CharacterId, Ticket, ZoneId, v1::ShutReason};
use waystone_store::{Checkpoint, Claim, Database, LiveStore, Release, Save, StoreError};
use waystone_telemetry::{Outage, propagation::TraceParent};

use super::Metrics;
use crate::machine::{Event, Note, Unknown};

const SEAT_DEADLINE: Duration = Duration::from_millis(2500);
/// A claim goes on without the checkpoint after this, at the price of a few seconds' progress.
const CHECKPOINT_READ_DEADLINE: Duration = Duration::from_millis(500);

pub(super) struct Errands {
    shared: Arc<Shared>,
    running: JoinSet<Event>,
    trips: FxHashMap<CharacterId, Span>,
}

struct Shared {
    world: String,
    /// Never a destination, whatever the directory still says of it.
    own_id: [ZoneId; 1],
    database: Database,
    live: Arc<dyn LiveStore>,
    fleet: Arc<Fleet>,
    metrics: Arc<Metrics>,
    sql_outage: Outage,
    live_outage: Outage,
}

impl Shared {
    fn written<T>(&self, write: &'static str, result: Result<T, StoreError>) -> Result<T, Unknown> {
        self.metrics.wrote(write, result.is_ok());
        self.sql_outage.observe(result).ok_or(Unknown)
    }
}

impl Errands {
    pub(super) fn new(
        own: &Listing,
        database: Database,
        live: Arc<dyn LiveStore>,
        fleet: Arc<Fleet>,
        metrics: Arc<Metrics>,
    ) -> Self {
        let sql_outage = Outage::new("save to the database");
        let live_outage = Outage::new("use the live store");
        let (world, own_id) = (own.world.clone(), [own.id.clone()]);
        let shared =
            Shared { world, own_id, database, live, fleet, metrics, sql_outage, live_outage };
        Self { shared: Arc::new(shared), running: JoinSet::new(), trips: FxHashMap::default() }
    }

    /// An errand that panics takes the zone with it: its character would otherwise wait for ever.
    pub(super) async fn next(&mut self) -> Event {
        match self.running.join_next().await {
            Some(finished) => finished.expect("an errand panicked"),
            None => std::future::pending().await,
        }
    }

    pub(super) fn waiting(&mut self) -> impl Iterator<Item = Event> {
        std::iter::from_fn(|| Some(self.running.try_join_next()?.expect("an errand panicked")))
    }

    pub(super) fn scout(&mut self, character: CharacterId, land: String) {
        let shared = self.shared.clone();
        self.running.spawn(async move {
            let layers = shared.fleet.layers(&shared.world, &land, &shared.own_id).await;
            Event::Scouted(character, layers.first().map(|layer| layer.listing.zone_address()))
        });
    }

    pub(super) fn seat(&mut self, ticket: Ticket, land: String, dialled: Option<ZoneId>) {
        let (shared, character) = (self.shared.clone(), ticket.character());
        let span =
            info_span!(parent: None, "trip", character = character.0, to = land, outcome = Empty);
        self.trips.insert(character, span.clone());
        let errand = async move {
            let wishes = Wishes { first: dialled.as_ref(), avoid: &shared.own_id };
            let seat =
                timeout(SEAT_DEADLINE, shared.fleet.seat(&shared.world, &land, ticket, wishes));
            let seat = match seat.await {
                Ok(Ok(layer)) => Ok(layer.listing.zone_address()),
                Ok(Err(NoSeat::Full)) => Err(ShutReason::LandFull),
                Ok(Err(NoSeat::Down)) | Err(_) => Err(ShutReason::LandDown),
            };
            Event::Seated(ticket, seat)
        };
        self.running.spawn(errand.instrument(span));
    }

    pub(super) fn claim(&mut self, claim: Claim, trace: &TraceParent) {
        let (shared, character) = (self.shared.clone(), claim.character);
        let span = trace.adopt(info_span!("arrive", character = character.0, zone = %claim.zone));
        let errand = async move {
            let read = timeout(CHECKPOINT_READ_DEADLINE, shared.live.checkpoint(character)).await;
            let read = read.unwrap_or(Err(StoreError::TimedOut(CHECKPOINT_READ_DEADLINE)));
            let checkpoint = shared.live_outage.observe(read).flatten();
            let claimed = shared.database.claim(&claim, checkpoint.as_ref()).await;
            Event::Claimed(character, shared.written("claim", claimed))
        };
        self.running.spawn(errand.instrument(span));
    }

    pub(super) fn save(&mut self, batch: Vec<Save>) {
        let shared = self.shared.clone();
        self.running.spawn(async move {
            let fenced = shared.written("save", shared.database.save(&batch).await);
            Event::Saved(batch.iter().map(|save| save.character).collect(), fenced)
        });
    }

    pub(super) fn release(&mut self, release: Release) {
        let shared = self.shared.clone();
        let trip = self.trips.get(&release.character).cloned().unwrap_or_else(Span::none);
        let errand = async move {
            let released = shared.database.release(&release).await;
            Event::Released(release.character, shared.written("release", released))
        };
        self.running.spawn(errand.instrument(trip));
    }

    pub(super) fn checkpoint(&mut self, batch: Vec<(CharacterId, Checkpoint)>) {
        let shared = self.shared.clone();
        self.running.spawn(async move {
            let result = shared.live.put_checkpoints(&batch).await;
            shared.metrics.wrote("checkpoint", result.is_ok());
            Event::Checkpointed(shared.live_outage.observe(result).ok_or(Unknown))
        });
    }

    pub(super) fn note(&mut self, note: Note) {
        match note {
            Note::TripEnded { character, outcome, took } => {
                let outcome = self.shared.metrics.trip_ended(outcome, took);
                if let Some(span) = self.trips.remove(&character) {
                    span.record("outcome", outcome);
                }
            }
            Note::Draining { players } => {
                tracing::info!("draining; moving {players} players to other layers")
            }
            Note::Fenced(character) => {
                self.shared.metrics.fenced();
                tracing::warn!(character = character.0, "dropped a body whose epoch has moved on");
            }
        }
    }
}
