//! The zone's instruments. docs/monitoring.md lists them by their Prometheus names.

use std::time::Duration;

use opentelemetry::{
    KeyValue, global,
    metrics::{Counter, Gauge, Histogram},
};
use waystone_directory::Listing;
use waystone_net::quic::Traffic;
use waystone_proto::v1::{ShutReason, StatusResponse};

use waystone_zone::TripOutcome;

use crate::game_metrics::GameMetrics;

const TICK_BUCKETS_S: [f64; 10] =
    [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.02, 0.035, 0.05, 0.1, 0.25];
const HANDOFF_BUCKETS_S: [f64; 9] = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 2.5, 5.0];

const PAUSE_BUCKETS_S: [f64; 10] = [0.01, 0.025, 0.05, 0.1, 0.15, 0.25, 0.4, 0.6, 1.0, 2.5];

pub(crate) struct Metrics {
    pub(crate) game: GameMetrics,
    labels: [KeyValue; 3],
    players: Gauge<u64>,
    capacity: Gauge<u64>,
    copies: Gauge<u64>,
    busy_copies: Gauge<u64>,
    content_mismatches: Gauge<u64>,
    ticks: Histogram<f64>,
    bytes: Counter<u64>,
    drops: Counter<u64>,
    handoffs: Histogram<f64>,
    trips: Counter<u64>,
    moves: Counter<u64>,
    pauses: Histogram<f64>,
    fights_lost: Counter<u64>,
    save_lag: Gauge<f64>,
    writes: Counter<u64>,
    fenced: Counter<u64>,
    stories: Counter<u64>,
}

impl Metrics {
    pub(crate) fn new(listing: &Listing) -> Self {
        let meter = global::meter("waystone");
        let gauge = |name, help| meter.u64_gauge(name).with_description(help).build();
        let counter = |name, help| meter.u64_counter(name).with_description(help).build();
        let seconds = |name, help, buckets: &[f64]| {
            let histogram = meter.f64_histogram(name).with_description(help).with_unit("s");
            histogram.with_boundaries(buckets.to_vec()).build()
        };
        let metrics = Self {
            game: GameMetrics::new(labels_of(listing)),
            labels: labels_of(listing),
            players: gauge("waystone.players", "Characters that this zone holds"),
            capacity: gauge("waystone.capacity", "The most characters that this zone takes"),
            copies: gauge("waystone.copies", "Copies of a dungeon that this zone keeps"),
            busy_copies: gauge("waystone.busy.copies", "Copies of a dungeon that have players"),
            content_mismatches: gauge(
                "waystone.content.mismatches",
                "Zones of this world whose content differs from this one's",
            ),
            ticks: seconds("waystone.tick.duration", "Time to run one tick", &TICK_BUCKETS_S),
            bytes: counter("waystone.network.bytes", "UDP payload, by direction"),
            drops: counter(
                "waystone.drops",
                "Packets and snapshots dropped at this end, by reason",
            ),
            handoffs: seconds(
                "waystone.handoff.duration",
                "Time from the start of a trip to the ticket or the refusal, by outcome",
                &HANDOFF_BUCKETS_S,
            ),
            trips: counter("waystone.handoffs", "Trips that have ended, by outcome"),
            moves: counter("waystone.moves", "Groups that have tried to change layer, by outcome"),
            pauses: seconds(
                "waystone.move.pause",
                "Time from a group's halt in one layer until it goes on in this one",
                &PAUSE_BUCKETS_S,
            ),
            fights_lost: counter(
                "waystone.fights.lost",
                "Fights that did not arrive with their players",
            ),
            save_lag: meter
                .f64_gauge("waystone.save.lag")
                .with_description("How long the oldest write has gone without an answer from SQL")
                .with_unit("s")
                .build(),
            writes: counter("waystone.writes", "Tries at a write, by kind and outcome"),
            fenced: counter("waystone.fenced", "Bodies dropped because their epoch had moved on"),
            stories: counter("waystone.stories", "Stories asked for, by outcome"),
        };
        metrics.start_from_zero();
        metrics
    }

    /// An alert on an increase needs the series to exist before the first one.
    fn start_from_zero(&self) {
        self.fenced.add(0, &self.labels);
        self.fights_lost.add(0, &self.labels);
        for outcome in ["departed", "interrupted", "land_full", "cannot_save", "land_down"] {
            self.trips.add(0, &self.labels_and(&[("outcome", outcome)]));
            self.moves.add(0, &self.labels_and(&[("outcome", outcome)]));
        }
        for outcome in ["told", "failed", "busy", "no_endpoint"] {
            self.stories.add(0, &self.labels_and(&[("outcome", outcome)]));
        }
        for kind in ["claim", "save", "exchange", "release", "checkpoint"] {
            for outcome in ["ok", "failed"] {
                self.writes.add(0, &self.labels_and(&[("kind", kind), ("outcome", outcome)]));
            }
        }
    }

    pub(crate) fn save_lag(&self, lag: Duration) {
        self.save_lag.record(lag.as_secs_f64(), &self.labels);
    }

    pub(crate) fn content_mismatches(&self, zones: usize) {
        self.content_mismatches.record(zones as u64, &self.labels);
    }

    pub(crate) fn ticked(&self, cost: Duration, status: &StatusResponse) {
        self.ticks.record(cost.as_secs_f64(), &self.labels);
        self.players.record(status.players.into(), &self.labels);
        self.capacity.record(status.capacity.into(), &self.labels);
        self.copies.record(status.copies.into(), &self.labels);
        self.busy_copies.record(status.busy_copies.into(), &self.labels);
    }

    pub(crate) fn carried(&self, traffic: Traffic) {
        let counts = [
            (&self.bytes, ("direction", "sent"), traffic.sent_bytes),
            (&self.bytes, ("direction", "received"), traffic.received_bytes),
            (&self.drops, ("reason", "receive_buffer"), traffic.unread),
            (&self.drops, ("reason", "send_buffer"), traffic.unsent),
            (&self.drops, ("reason", "congestion"), traffic.overtaken),
        ];
        for (counter, label, count) in counts {
            counter.add(count, &self.labels_and(&[label]));
        }
    }

    /// Returns the outcome's label.
    pub(crate) fn trip_ended(&self, outcome: TripOutcome, took: Duration) -> &'static str {
        let outcome = label(outcome);
        let labels = self.labels_and(&[("outcome", outcome)]);
        self.handoffs.record(took.as_secs_f64(), &labels);
        self.trips.add(1, &labels);
        outcome
    }

    /// Returns the outcome's label.
    pub(crate) fn move_ended(&self, outcome: TripOutcome) -> &'static str {
        self.moves.add(1, &self.labels_and(&[("outcome", label(outcome))]));
        label(outcome)
    }

    pub(crate) fn group_arrived(&self, pause: Duration, is_fighting: bool) {
        let kind = if is_fighting { "fight" } else { "calm" };
        self.pauses.record(pause.as_secs_f64(), &self.labels_and(&[("kind", kind)]));
    }

    pub(crate) fn fight_lost(&self) {
        self.fights_lost.add(1, &self.labels);
    }

    pub(crate) fn wrote(&self, kind: &'static str, answered: bool) {
        let outcome = if answered { "ok" } else { "failed" };
        self.writes.add(1, &self.labels_and(&[("kind", kind), ("outcome", outcome)]));
    }

    pub(crate) fn story(&self, outcome: &'static str) {
        self.stories.add(1, &self.labels_and(&[("outcome", outcome)]));
    }

    pub(crate) fn fenced(&self) {
        self.fenced.add(1, &self.labels);
    }

    fn labels_and(&self, more: &[(&'static str, &'static str)]) -> Vec<KeyValue> {
        let more = more.iter().map(|(key, value)| KeyValue::new(*key, *value));
        self.labels.iter().cloned().chain(more).collect()
    }
}

fn labels_of(listing: &Listing) -> [KeyValue; 3] {
    [
        KeyValue::new("world", listing.world.clone()),
        KeyValue::new("land", listing.land.clone()),
        KeyValue::new("zone", listing.id.to_string()),
    ]
}

pub(crate) fn show_build(listing: &Listing) {
    let build = [
        KeyValue::new("version", listing.version.clone()),
        KeyValue::new("content", listing.content.clone()),
    ];
    let meter = global::meter("waystone");
    let gauge =
        meter.u64_gauge("waystone.build.info").with_description("1, with this server's release");
    gauge.build().record(1, &[&labels_of(listing)[..], &build].concat());
}

/// The series lasts until the process's metrics start afresh, with its next land.
pub(crate) fn stand_by(world: &str) {
    let meter = global::meter("waystone");
    let gauge =
        meter.u64_gauge("waystone.standbys").with_description("1 while it waits for a land");
    gauge.build().record(1, &[KeyValue::new("world", world.to_owned())]);
}

/// Tells a land that has lost its zones from one that is made on demand and has closed.
pub(crate) fn serve_permanently(Listing { world, land, .. }: &Listing) {
    let meter = global::meter("waystone");
    let gauge = meter.u64_gauge("waystone.permanent.layers");
    let labels = [KeyValue::new("world", world.clone()), KeyValue::new("land", land.clone())];
    gauge.with_description("1 for a zone that was started for its land").build().record(1, &labels);
}

fn label(outcome: TripOutcome) -> &'static str {
    match outcome {
        TripOutcome::Departed => "departed",
        TripOutcome::Interrupted => "interrupted",
        TripOutcome::Shut(ShutReason::LandFull) => "land_full",
        TripOutcome::Shut(ShutReason::CannotSave) => "cannot_save",
        TripOutcome::Shut(_) => "land_down",
    }
}
