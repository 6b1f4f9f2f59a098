use std::time::Duration;

use waystone_session::AskError;

use super::*;
use crate::Shard;

/// Ten seconds in which each of `bots` got every snapshot, and all acknowledgements took `ack_ms`.
fn hold(bots: u32, ack_ms: u64) -> Tally {
    let mut tally = Tally { seconds: 10.0, cpu_s: 1.0, cores: 2, ..Tally::default() };
    (tally.bots.peak, tally.bots.seconds) = (bots, f64::from(bots) * 10.0);
    let presence = tally.bots;
    let zone = tally.zone("meadows-1");
    zone.bots = presence;
    (zone.usage.seconds, zone.usage.cpu_s, zone.usage.player_ticks) = (10.0, 2.0, 20_000.0);
    for _ in 0..bots * 200 {
        (zone.seen.snapshots, zone.seen.ticks) = (zone.seen.snapshots + 1, zone.seen.ticks + 1);
        zone.seen.snapshot_gaps.record(Duration::from_millis(50));
        zone.seen.input_acks.record(Duration::from_millis(ack_ms));
    }
    tally
}

/// A shard's recording, after a round trip through its JSON file.
fn shard(number: u32, tally: Tally, began_s: u64) -> Recording {
    let mut recording = Recording::of_one_hold(tally.bots.peak, tally);
    recording.setup.stages[0].count = 100;
    recording.shards = vec![Shard { number, of: 2 }];
    recording.stages[0].began = [SystemTime::UNIX_EPOCH + Duration::from_secs(began_s); 2];
    Recording::of_shard(&json!(Report::new(recording)).to_string()).unwrap()
}

fn merged(mut first: Recording, second: Recording) -> Value {
    first.absorb(second).unwrap();
    json!(Report::merged(&first))
}

#[test]
fn shards_merge_by_their_samples_and_a_zones_cpu_counts_once() {
    let report = merged(shard(1, hold(98, 1), 0), shard(2, hold(2, 2), 1));
    assert_eq!(report["missed"], json!([]));
    assert!(report["bots"]["peak"] == 100 && report["snapshots"]["per_s"] == 20.0, "{report}");
    let ack = &report["input_ack_ms"];
    assert!(ack["p95"] == 1.0 && ack["p99"] == 2.0 && ack["samples"] == 20_000, "{ack}");
    let zone = &report["zones"][0];
    assert!(zone["players"] == 100 && zone["cpu_cores"] == 0.2, "{zone}");
    assert_eq!(zone["cpu_us_per_player_tick"], 100.0);
}

#[test]
fn shards_that_are_missing_repeated_foreign_or_not_together_never_pass() {
    let first = || shard(1, hold(50, 1), 0);
    assert_eq!(Report::merged(&first()).missed, ["shard 2 is missing"]);
    assert!(matches!(first().absorb(first()), Err(MergeError::Repeated(1))));
    let mut foreign = shard(2, hold(50, 1), 0);
    foreign.setup.seed = 9;
    assert!(matches!(first().absorb(foreign), Err(MergeError::OtherRun("seed"))));
    assert_eq!(
        merged(first(), shard(2, hold(50, 1), 60))["missed"],
        json!(["the shards began stage 1 60.0 s apart; give them --start-at"])
    );
}

#[test]
fn a_run_in_parties_fails_if_none_formed_or_one_was_split() {
    let missed = |formed, split| {
        let mut tally = hold(10, 1);
        (tally.outcomes.parties.formed, tally.outcomes.parties.split) = (formed, split);
        let mut recording = Recording::of_one_hold(10, tally);
        recording.setup.party = 5;
        Report::new(recording).missed
    };
    assert_eq!(missed(2, 0), [""; 0]);
    assert_eq!(missed(0, 0), ["no party was formed"]);
    assert_eq!(missed(2, 3), ["3 times, a party was split between layers"]);
}

#[test]
fn shards_may_spell_their_land_in_any_case() {
    let in_land = |number, land: &str| {
        let mut recording = shard(number, hold(50, 1), 0);
        recording.setup.land = Some(land.to_owned());
        recording
    };
    assert!(in_land(1, "Meadows").absorb(in_land(2, "meadows")).is_ok());
    assert!(in_land(1, "Meadows").absorb(in_land(2, "Mire")).is_err());
}

#[test]
fn bots_that_run_late_or_fill_their_cores_are_warned_of() {
    let warnings = |tally| Report::new(Recording::of_one_hold(1, tally)).warnings.concat();
    assert_eq!(warnings(hold(1, 1)), "");
    assert!(warnings(Tally { cpu_s: 19.0, ..hold(1, 1) }).contains("1.90 of their 2 cores"));
    let mut late = hold(1, 1);
    late.lateness.record(Duration::from_millis(40));
    assert!(warnings(late).contains("40 ms late"));
}

#[test]
fn a_hold_that_churn_has_drained_fails() {
    let mut drained = hold(6, 1);
    (drained.outcomes.churned, drained.bots.peak) = (50, 10);
    let missed = Report::new(Recording::of_one_hold(10, drained)).missed;
    assert!(missed.concat().contains("stage 1 had 6 of its 10 bots"), "{missed:?}");
}

#[test]
fn a_stage_with_no_snapshots_fails_a_run_that_has_no_thresholds() {
    let mut recording = Recording::of_one_hold(1, hold(1, 1));
    recording.stages.push(StageRecord { tally: Tally::default(), ..recording.stages[0].clone() });
    assert_eq!(Report::new(recording).missed, ["no snapshots came in stage 2"]);
}

#[test]
fn a_good_stage_does_not_hide_one_that_lacked_bots_or_moved_nothing() {
    let missed_after_a_good_stage = |tally| {
        let mut recording = Recording::of_one_hold(9, hold(9, 1));
        recording.stages[0].tally.outcomes.items.moves = 1;
        recording.stages.push(StageRecord { tally, ..recording.stages[0].clone() });
        Report::new(recording).missed
    };
    assert_eq!(missed_after_a_good_stage(hold(4, 1)), ["only 4 of 9 bots were in play in stage 2"]);
    let mut refused = hold(9, 1);
    refused.outcomes.items.refused = 5;
    assert_eq!(
        missed_after_a_good_stage(refused),
        ["every move of an item was refused in stage 2"]
    );
}

#[test]
fn shards_add_up_their_time_out_of_play_and_their_refusals() {
    let troubled = || {
        let mut tally = hold(50, 1);
        (tally.outages, tally.out_of_play_at_end) = (2, 1);
        tally.zone("meadows-1").seen.ticks_out_of_play = 100;
        tally.outcomes.answer(Some(&AskError::NotPlaying));
        tally
    };
    let report = merged(shard(1, troubled(), 0), shard(2, troubled(), 0));
    let out_of_play = json!({ "seconds": 10.0, "share": 0.0099, "times": 4, "at_end": 2 });
    assert_eq!(report["out_of_play"], out_of_play);
    assert_eq!(report["requests"]["reasons"], json!({ "you are not in play just now": 2 }));
    assert_eq!(report["missed"], json!(["2 bots were still out of play at the end"]));
}

#[test]
fn a_servers_words_stay_words_on_the_page_and_in_the_terminal() {
    let hostile = "<script>\"\u{1b}[2J";
    let mut tally = hold(1, 1);
    let zone = tally.zones.remove("meadows-1").unwrap();
    tally.zones.insert(hostile.to_owned(), zone);
    tally.outcomes.disconnect(hostile.to_owned());
    let mut recording = Recording::of_one_hold(1, tally.clone());
    recording.setup.world = hostile.to_owned();
    recording.timeline.push(&tally, "hold");

    let report = Report::new(recording);
    let page = report.html();
    assert!(page.contains("<li class=\"c0\">&lt;script&gt;&quot;") && !page.contains("<script"));
    assert!(report.to_string().contains("<script>") && !report.to_string().contains('\u{1b}'));
}
