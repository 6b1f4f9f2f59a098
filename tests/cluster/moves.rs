//! A zone is replaced under its players, and what they were doing goes on in the next.

use rustix::process::Signal;
use serde_json::Value;

use crate::{
    bots::Load,
    content::{edit, exported},
    support::*,
};

on_both_stacks!(a_raid_kills_its_boss_once_while_the_ashlands_are_replaced_twice);

/// Gives the successor.
fn replace(
    cluster: &Cluster,
    (mut old, listing): (Process, Value),
    flags: &[&str],
) -> (Process, Value) {
    let new = cluster.add_zone("Ember", listing["land"].as_str().unwrap(), flags);
    cluster.signal_zone(&listing, Signal::TERM);
    assert!(old.wait().success());
    assert!(!old.log().contains("without its fight"), "{}", old.log());
    new
}

fn a_raid_kills_its_boss_once_while_the_ashlands_are_replaced_twice(stack: Stack) {
    let _machine = share_the_machine();
    let content = exported();
    edit(content.path(), "monsters.txtpb", "health: 18000", "health: 4000");
    edit(content.path(), "monsters.txtpb", "health_per_player: 4200", "health_per_player: 0");
    let flags = ["--content", content.path().to_str().unwrap()];
    let cluster = Cluster::start(stack, &[&flags[..], &["--layers", "Ashlands=0"]].concat());
    let mut zone = cluster.add_zone("Ember", "Ashlands", &flags);
    let mut watcher = cluster.player("Watcher");
    let load = Load::start(&cluster, "--behaviour raid --count 5");
    let raider = cluster.admin("players").into_iter().find(|it| it["land"] == "Ashlands").unwrap();
    cluster.operate(&format!("teleport Watcher Ashlands {} {}", raider["x"], raider["z"]));

    let mut boss = || {
        let look = watcher.ok("look");
        let mut bosses =
            look["units"].as_array().unwrap().iter().filter(|unit| unit["boss"] == true);
        bosses
            .next()
            .map(|boss| (boss["id"].clone(), boss["health"].as_u64().unwrap(), bosses.count()))
    };
    let (id, mut health, _) = eventually("the boss is hurt", || boss().filter(|it| it.1 < 4000));
    for _ in 0..2 {
        zone = replace(&cluster, zone, &flags);
        // The watcher may come a moment before the fight does, and see the twin.
        let (same, left, twins) =
            eventually("the fight is here", || boss().filter(|it| it.1 < 4000));
        assert!(
            same == id && twins == 0 && (1..=health).contains(&left),
            "{same} has {left} of {health}"
        );
        health = left;
    }
    until("the boss is dead", || load.log().contains("bosses_killed"));
    let paid = || {
        let history =
            cluster.admin("players").into_iter().filter(|it| it["name"] != "Watcher").map(|it| {
                let lines = cluster.operate(&format!("history {}", it["name"].as_str().unwrap()));
                lines
                    .as_array()
                    .unwrap()
                    .iter()
                    .filter(|line| line["why"] == "daily reward")
                    .count()
            });
        history.collect::<Vec<_>>()
    };
    until("all five are paid", || paid() == [1; 5]);

    let report = load.finish();
    assert!(report["bosses"]["killed"] == 1 && report["bosses"]["reset"] == 0, "{report}");
    assert!(report["disconnects"] == 0 && report["handoff"]["count"] == 10, "{report}");
}

#[test]
fn a_duel_and_an_open_trade_go_on_and_no_id_changes() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &["--layers", "Meadows=0"]);
    let zone = cluster.add_zone("Ember", "Meadows", &[]);
    let [mut alice, mut bob, mut carol, mut dave] =
        ["Alice", "Bob", "Carol", "Dave"].map(|name| cluster.player(name));
    let potion = cluster.give("Carol", 2);
    carol.ok("trade Dave");
    dave.ok("trade Carol");
    carol.ok(&format!("offer {potion}"));
    carol.ok("agree");
    alice.ok("duel Bob");
    bob.ok("duel Alice");
    while alice.event("duel")["state"] != "fighting" {}
    alice.ok("attack 1");
    let ids = |player: &mut Console| {
        let look = player.ok("look");
        let players =
            look["units"].as_array().unwrap().iter().filter(|unit| unit["kind"] == "player");
        players
            .map(|unit| (unit["name"].to_string(), unit["id"].to_string()))
            .collect::<std::collections::BTreeSet<_>>()
    };
    let before = ids(&mut alice);

    let (_new, successor) = replace(&cluster, zone, &[]);
    for player in [&mut alice, &mut bob, &mut carol, &mut dave] {
        assert_eq!(player.event("arrived")["zone"], successor["id"]);
    }
    assert_eq!(ids(&mut alice), before);
    assert!(bob.ok("status")["health"].as_u64() < Some(100));
    bob.ok("yield");
    assert_eq!(alice.event("duel")["state"], "won");
    assert_eq!(dave.ok("agree")["state"], "done");
}
