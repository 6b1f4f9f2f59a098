//! Several zones of one land, and several worlds.

use rustix::process::Signal;

use crate::support::*;

on_both_stacks!(a_stuck_zone_drops_out_and_nothing_that_it_writes_afterwards_counts);

fn a_stuck_zone_drops_out_and_nothing_that_it_writes_afterwards_counts(stack: Stack) {
    let _machine = share_the_machine();
    let cluster = Cluster::start(stack, &["--layers", "Meadows=0"]);
    let (stuck, listing) = cluster.add_zone("Ember", "Meadows", &[]);
    let mut alice = cluster.player("Alice");
    alice.ok("goto 1 1");
    let (_other, other) = cluster.add_zone("Ember", "Meadows", &[]);

    pause_outside_sqlite(&cluster, &listing);
    assert_eq!(alice.event("arrived")["zone"], other["id"]);
    let spot = alice.ok("goto -3 3");
    alice.ok("logout");
    until("it drops out", || cluster.admin("zones").iter().all(|zone| zone["id"] != listing["id"]));

    cluster.signal_zone(&listing, Signal::CONT);
    stuck.wait_for_log("dropped a body whose epoch has moved on");
    let resumed = alice.login("Alice");
    assert_eq!([&resumed["x"], &resumed["z"]], [&spot["x"], &spot["z"]]);
}

/// A process that is paused inside a SQLite write holds up all others, which is a known limit.
fn pause_outside_sqlite(cluster: &Cluster, zone: &serde_json::Value) {
    let (database, stand_in) = waystone_local::sqlite_urls(&cluster.folder());
    block_on(async {
        let mut locks = Vec::new();
        for url in [database, stand_in].iter().filter(|_| matches!(cluster.stack, Stack::Embedded))
        {
            let pool = sqlx::SqlitePool::connect(url).await.unwrap();
            locks.push(pool.begin_with("BEGIN IMMEDIATE").await.unwrap());
        }
        cluster.signal_zone(zone, Signal::STOP);
        for lock in locks {
            lock.rollback().await.unwrap();
        }
    });
}

#[test]
fn newcomers_spread_over_the_layers() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &["--layers", "Meadows=3"]);
    // A gateway hears of a layer a moment after it is listed, so the first goes for a run.
    let mut first = cluster.player("P1");
    first.ok("goto 0 5");
    let _others = ["P2", "P3", "P4", "P5", "P6"].map(|name| cluster.player(name));
    let layers = cluster.admin("zones").into_iter().filter(|zone| zone["land"] == "Meadows");
    assert_eq!(layers.map(|zone| zone["players"].clone()).collect::<Vec<_>>(), [2, 2, 2]);
}

#[test]
fn a_land_takes_players_up_to_its_layers_capacity_and_then_makes_them_wait() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &["--layers", "Meadows=0"]);
    let (_old, old) = cluster.add_zone("Ember", "Meadows", &["--capacity", "3"]);
    let mut players = vec![cluster.player("P1"), cluster.player("P2")];
    let (_new, new) = cluster.add_zone("Ember", "Meadows", &["--capacity", "2"]);

    players.extend(["P3", "P4", "P5"].map(|name| cluster.player(name)));
    let zones: Vec<_> =
        players.iter_mut().map(|player| player.ok("status")["zone"].clone()).collect();
    let count = |zone: &serde_json::Value| zones.iter().filter(|id| **id == zone["id"]).count();
    assert_eq!((count(&old), count(&new)), (3, 2));

    let mut probe = cluster.console();
    probe.register("P6");
    assert!(
        probe.error(&format!("login P6 {PASSWORD} Ember")).starts_with("the land Meadows is full")
    );
    players[0].ok("logout");
    assert_eq!(probe.event("arrived")["zone"], old["id"]);
}

#[test]
fn each_world_has_its_own_character_and_a_new_world_takes_one_command() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &["--worlds", "ember,Frost"]);
    let mut alice = cluster.player("Alice");
    alice.ok("goto 2 0");
    let (_zone, _) = cluster.add_zone("Tide", "meadows", &["--world-seed", "5"]);

    let worlds = serde_json::json!([
        { "name": "Ember", "players": 1 }, { "name": "Frost", "players": 0 }, { "name": "Tide", "players": 0 },
    ]);
    until("all three are listed", || alice.ok("worlds")["worlds"] == worlds);
    assert_eq!(alice.ok(&format!("login Alice {PASSWORD} tide"))["x"], 0.0);
    assert!(distance(&alice.login("Alice"), 2.0, 0.0) < 0.15);
}
