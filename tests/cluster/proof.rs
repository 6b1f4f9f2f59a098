//! Deploys, crashes and bad links under load. Each prints its figures, and asserts all that is not
//! a time. `tests/prove` runs them at full size.

use rustix::process::Signal;
use serde_json::Value;

use crate::{
    bots::{Load, bots},
    chaos::{content_that_makes_only_wood, expect_every_item},
    support::*,
};

fn count() -> usize {
    setting("PROOF_BOTS", 60) as usize
}

/// Over a ramp, so that they spread over the island as players would, and do not all stand on one spot.
fn load(cluster: &Cluster, flags: &str) -> Load {
    Load::start(cluster, &format!("--count {} --ramp {}ms {flags}", count(), count() * 130))
}

fn show(what: &str, report: &Value, fields: &[&str]) {
    println!("{what}, with {} bots:", report["bots"]["peak"]);
    fields.iter().for_each(|field| println!("  {field} {}", report[field]));
}

fn until_all_play(cluster: &Cluster) {
    until("all are in play", || {
        cluster.admin("players").iter().filter(|player| player["state"] == "playing").count()
            >= count()
    });
}

#[test]
fn replacing_every_zone_disconnects_nobody_and_loses_nothing() {
    let _machine = take_the_machine();
    let Some(stack) = Stack::durable() else { return };
    let cluster = Cluster::start(stack, &["--layers", "Meadows=2,Ashlands=2,Barrow=0"]);
    let load = load(&cluster, "--behaviour mixed");
    let first = eventually("every zone has players", || {
        Some(cluster.zones()).filter(|zones| zones.iter().all(|zone| zone["players"] != 0))
    });
    for zone in &first {
        let players =
            &cluster.zones().into_iter().find(|now| now["id"] == zone["id"]).unwrap()["players"];
        println!("replacing {}, which has {players}", zone["id"]);
        cluster.signal_zone(zone, Signal::TERM);
        until("`local` has replaced it", || {
            // Each look is a process and a handshake with every zone, which would add to the load.
            std::thread::sleep(std::time::Duration::from_secs(1));
            let zones = cluster.zones();
            zones.len() == 4 && zones.iter().all(|other| other["id"] != zone["id"])
        });
    }
    let report = load.finish();
    show("Replacing every zone", &report, &["disconnects", "handoff", "progress_lost_ms"]);
    let lost = &report["progress_lost_ms"];
    assert!(
        report["disconnects"] == 0
            && report["handoff"]["failed"] == 0
            && lost["max"] == 0.0
            && lost["samples"] != 0,
        "{report}"
    );
}

#[test]
fn after_kill_9_all_rejoin_another_layer_and_no_item_is_lost_or_doubled() {
    let _machine = take_the_machine();
    let (Some(stack), content) = (Stack::durable(), content_that_makes_only_wood()) else { return };
    let cluster =
        Cluster::start(stack, &["--no-restart", "--content", content.path().to_str().unwrap()]);
    let (doomed, before) = (cluster.zone_of("Meadows"), cluster.operate("audit"));
    let load = load(&cluster, "--behaviour everything --land Meadows");
    let mut witness = cluster.player("Witness");
    until("things are lying about", || witness.objects("look").len() > 15 + count() / 10);
    witness.ok("logout");
    let _other = cluster.add_zone("Ember", "Meadows", &[]);

    cluster.signal_zone(&doomed, Signal::KILL);
    until_all_play(&cluster);
    let report = load.finish();
    show("kill -9", &report, &["rejoin_ms", "progress_lost_ms", "items"]);
    assert!(report["rejoin_ms"]["samples"] == count() && report["bots"]["lost"] == 0, "{report}");
    expect_every_item(&cluster, &before, &report);
}

#[test]
fn at_100_ms_and_5_percent_loss_corrections_are_small_and_every_trip_completes() {
    let _machine = take_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &["--layers", "Meadows=0,Ashlands=0"]);
    let _zones = ["Meadows", "Ashlands"].map(|land| cluster.add_zone_behind_proxy(land, 100, 0.05));
    let (ran, report) = bots(
        &cluster,
        &format!(
            "--count {} --duration {} --behaviour gates --threshold correction_m.p99<0.1",
            count() / 10,
            setting("PROOF_SECONDS", 15)
        ),
    );
    show(
        "100 ms and 5% loss",
        &report,
        &["correction_m", "handoff", "disconnects", "input_ack_ms"],
    );
    ran.succeeded();
    assert!(
        report["handoff"]["failed"] == 0
            && report["handoff"]["count"] != 0
            && report["disconnects"] == 0,
        "{report}"
    );
}
