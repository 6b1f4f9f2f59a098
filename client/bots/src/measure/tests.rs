//! One bot's troubles, in virtual time, and what the report makes of them.

use std::{
    sync::{Arc, LazyLock},
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use waystone_game::{Content, Land};
use waystone_proto::{
    limits::TICK,
    v1::{OwnState, Way},
};
use waystone_session::Sample;

use super::*;
use crate::{Recording, Report};

static LANDS: LazyLock<[Arc<Land>; 2]> = LazyLock::new(|| {
    ["Meadows", "Ashlands"].map(|name| Arc::new(Land::build(Content::built_in(), name, 1).unwrap()))
});

struct Rig {
    recorder: Arc<Recorder>,
    bot: BotRecorder,
    now: Instant,
    ticks: u32,
    zone: &'static str,
    zone_tick: u32,
    tally: Tally,
}

impl Rig {
    /// After five seconds of faultless play.
    fn new() -> Self {
        let (recorder, now) = (Arc::<Recorder>::default(), Instant::now());
        let (bot, tally) = (recorder.add_bot(), Tally::default());
        let mut rig = Self { recorder, bot, now, ticks: 0, zone: "", zone_tick: 0, tally };
        rig.arrive(0, "first");
        rig.bot.with(|bot, _| bot.play(&"first".into(), "Meadows", now));
        rig.play(100);
        rig
    }

    fn note(&self, sample: Sample) {
        self.bot.with(|bot, tally| bot.note(sample, self.now, tally));
    }

    fn arrive(&mut self, land: usize, zone: &'static str) {
        self.zone = zone;
        let (land, own) = (LANDS[land].clone(), OwnState::default());
        self.note(Sample::Arrival { land, way: Way::Unspecified, own });
    }

    /// The meter reads once a second.
    fn wait(&mut self, ticks: u32) {
        for _ in 0..ticks {
            (self.now, self.ticks) = (self.now + TICK, self.ticks + 1);
            if self.ticks.is_multiple_of(20) {
                self.tally.append(&self.recorder.take(self.now));
            }
        }
    }

    fn snapshot(&mut self, gap: Duration) {
        self.zone_tick += 1;
        self.note(Sample::Snapshot {
            zone: self.zone.into(),
            tick: self.zone_tick,
            tick_cost: Duration::ZERO,
            skipped: 0,
            gap: Some(gap),
            own: OwnState::default(),
            correction_m: 0.0,
        });
        self.note(Sample::InputAck(gap));
        self.note(Sample::Bytes(100));
    }

    fn play(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.wait(1);
            self.snapshot(TICK);
        }
    }

    fn report(mut self) -> Value {
        self.recorder.cut_waits_short(self.now);
        self.tally.append(&self.recorder.take(self.now));
        self.tally.seconds = (TICK * self.ticks).as_secs_f64();
        json!(Report::new(Recording::of_one_hold(1, self.tally)))
    }
}

#[track_caller]
fn expect(report: &Value, figures: &[(&str, f64)]) {
    for (field, expected) in figures {
        let found = report.pointer(field).unwrap().as_f64().unwrap();
        assert!((found - expected).abs() <= expected * 0.01, "{field} is {found}, not {expected}");
    }
}

#[test]
fn faultless_play_misses_nothing() {
    let report = Rig::new().report();
    assert_eq!(report["missed"], json!([]));
    expect(
        &report,
        &[("/snapshots/delivered", 1.0), ("/bots/mean", 1.0), ("/out_of_play/times", 0.0)],
    );
}

#[test]
fn a_zone_that_never_comes_back_spoils_every_figure_of_play_and_flatters_none() {
    let mut rig = Rig::new();
    rig.wait(40);
    rig.note(Sample::Disconnected("the zone stopped answering".into()));
    rig.wait(260);
    assert_eq!(rig.recorder.playing(), 0);
    let report = rig.report();
    expect(
        &report,
        &[
            ("/bots/mean", 0.25),
            ("/out_of_play/seconds", 15.0),
            ("/out_of_play/share", 0.75),
            ("/out_of_play/times", 1.0),
            ("/snapshots/delivered", 0.25),
            ("/snapshots/per_s", 5.0),
            ("/zones/0/snapshots/delivered", 0.25),
            ("/zones/0/snapshots/per_s", 5.0),
            ("/snapshot_gap_ms/p50", 5000.0),
            ("/snapshot_gap_ms/max", 15_000.0),
            ("/input_ack_ms/p50", 5000.0),
            ("/rejoin_ms/max", 15_000.0),
            ("/bytes_per_player_s", 2000.0),
        ],
    );
    let missed = [
        "1 bots were still out of play at the end",
        "the bots were out of play for 75% of stage 1",
    ];
    assert_eq!(report["missed"], json!(missed));
}

#[test]
fn a_lost_bot_is_out_of_play_until_it_is_dismissed() {
    let (mut rig, dismissed) = (Rig::new(), CancellationToken::new());
    rig.bot.with(|bot, tally| {
        bot.lose(dismissed.clone(), rig.now, tally);
        bot.leave(rig.now, tally);
    });
    rig.wait(100);
    dismissed.cancel();
    rig.wait(100);
    expect(&rig.report(), &[("/out_of_play/seconds", 5.0), ("/out_of_play/at_end", 0.0)]);
}

#[test]
fn a_trip_that_fails_and_ends_in_the_other_land_is_a_rejoin() {
    let mut rig = Rig::new();
    rig.note(Sample::HandoffFailed("the zone did not let us in".into()));
    rig.wait(10);
    rig.arrive(1, "second");
    rig.play(90);
    let report = rig.report();
    expect(&report, &[("/rejoin_ms/max", 500.0), ("/rejoin_ms/samples", 1.0), ("/bots/peak", 1.0)]);
    expect(
        &report,
        &[("/zones/0/snapshots/delivered", 0.9), ("/zones/1/snapshots/delivered", 1.0)],
    );
}

#[test]
fn a_silence_on_one_connection_counts_once_whether_or_not_the_zone_ticked() {
    for zone_ticks in [0, 29] {
        let mut rig = Rig::new();
        rig.wait(30);
        rig.zone_tick += zone_ticks;
        rig.snapshot(TICK * 30);
        rig.play(170);
        let report = rig.report();
        expect(&report, &[("/snapshots/delivered", 0.9), ("/bots/mean", 0.9)]);
        expect(&report, &[("/out_of_play/seconds", 1.5), ("/rejoin_ms/samples", 0.0)]);
    }
}

#[test]
fn every_input_that_waits_out_a_short_stall_is_counted() {
    let mut rig = Rig::new();
    rig.wait(18);
    rig.snapshot(TICK * 18);
    rig.play(82);
    expect(&rig.report(), &[("/input_ack_ms/samples", 200.0), ("/input_ack_ms/p95", 400.0)]);
}

#[test]
fn a_join_that_never_ends_counts_for_as_long_as_it_has_lasted() {
    let mut rig = Rig::new();
    rig.recorder.add_bot().with(|bot, _| bot.begin_join(rig.now));
    rig.play(100);
    expect(&rig.report(), &[("/join_ms/max", 5000.0)]);
}
