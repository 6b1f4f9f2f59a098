//! A small dungeon that is nothing but a content folder. The simulator's arena has the Barrow.

use std::{fs, io::Write};

use rustix::process::Signal;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    bots::Load,
    content::{edit, exported},
    support::*,
};

const CELLAR: &str = r#"
    land { name: "Cellar" look: "Barrow" dungeon {
        entrance: "Trapdoor" lasts: LASTS
        row: '#########'
        row: '#...Q...#'
        row: '#.......#'
        row: '#.......#'
        row: '####D####'
        row: '#..L....#'
        row: '#...K...#'
        row: '#.......#'
        row: '#.......#'
        row: '#.......#'
        row: '#<..@...#'
        pack { mark: "K" monster: "Rat King" }
        pack { mark: "Q" monster: "Rat Queen" }
        door { name: "Hatch" mark: "D" lever: "L" guardian: "Rat King" }
    } }"#;

/// Each is known in the ledger by its gold.
const RATS: &str = r##"
    monster { name: "Rat King" health: 10 weapon: 101 notice: 1 territory: 2 colour: "#777777" size: 1 gold { from: 111 } boss {} }
    monster { name: "Rat Queen" QUEEN notice: 1 territory: 2 colour: "#777777" size: 1 gold { from: 222 } boss {} }"##;

fn cellar(stack: Stack, lasts_s: u32, queen: &str) -> (Cluster, TempDir) {
    let content = exported();
    let add = |file: &str, text: String| {
        let mut file = fs::OpenOptions::new().append(true).open(content.path().join(file)).unwrap();
        file.write_all(text.as_bytes()).unwrap();
    };
    add("lands.txtpb", CELLAR.replace("LASTS", &lasts_s.to_string()));
    add("monsters.txtpb", RATS.replace("QUEEN", queen));
    let trapdoor = "landmark { name: \"Trapdoor\" x: 0 z: 10 } landmark {";
    edit(content.path(), "lands.txtpb", "landmark {", trapdoor);
    edit(content.path(), "rules.txtpb", "run_speed: 3.1", "run_speed: 8");
    edit(content.path(), "rules.txtpb", "death_time: 10", "death_time: 1");
    edit(content.path(), "items.txtpb", "damage { physical: 80 }", "damage { physical: 800 }");
    let folder = content.path().to_str().unwrap();
    (Cluster::start(stack, &["--content", folder, "--layers", "Ashlands=0,Barrow=0"]), content)
}

fn times_paid(cluster: &Cluster, name: &str, gold: u64) -> usize {
    let history = cluster.operate(&format!("history {name}"));
    history.as_array().unwrap().iter().filter(|line| line["gold"] == gold).count()
}

/// The bosses that are left, and whether the door is open.
fn state(player: &mut Console) -> Value {
    let look = player.ok("look");
    let lairs: Vec<_> = look["lairs"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    json!([lairs, player.ok("map")["doors"][0]["open"]])
}

fn kill_the_king_and_open_the_door(player: &mut Console) {
    assert!(player.error("goto 0 -14").contains("no way"));
    player.ok("goto -4 -10");
    assert!(player.error("pull").contains("while its guardian lives"));
    player.ok("goto 0 -6.6");
    player.ok("attack 1");
    player.event("gold");
    player.ok("pull hatch");
    assert_eq!(player.event("door")["name"], "Hatch");
    assert!(player.error("pull hatch").contains("pulled already"));
}

#[test]
fn a_party_that_dies_and_changes_its_leader_comes_back_to_the_same_copy() {
    let _machine = share_the_machine();
    let (cluster, _content) = cellar(Stack::Embedded, 900, "health: 9999 weapon: 2205");
    let [mut alice, mut bob, mut carol] =
        ["Alice", "Bob", "Carol"].map(|name| cluster.player(name));
    alice.ok("party invite Bob");
    bob.event("invited");
    bob.ok("party accept");
    for player in [&mut alice, &mut bob, &mut carol] {
        player.ok("gate Cellar");
    }
    kill_the_king_and_open_the_door(&mut alice);
    assert_eq!(state(&mut carol), json!([["Rat King", "Rat Queen"], false]), "she has her own");
    for player in [&mut alice, &mut bob] {
        player.ok("goto 0 -16.6");
        player.ok("attack 1");
        player.event("returned");
    }
    alice.ok("party promote Bob");
    for player in [&mut alice, &mut bob] {
        assert!(distance(&player.ok("gate Meadows"), 0.0, 8.0) < 5.0);
    }
    for player in [&mut bob, &mut alice] {
        player.ok("gate Cellar");
        assert_eq!(state(player), json!([["Rat Queen"], true]));
    }
    assert_eq!(alice.sees(), ["Bob"]);
}

#[test]
fn one_who_logs_out_beside_a_boss_and_outstays_the_copy_is_at_the_entrance_of_a_new_one() {
    let _machine = share_the_machine();
    let (cluster, _content) = cellar(Stack::Embedded, 1, "health: 9999 weapon: 101");
    let mut alice = cluster.player("Alice");
    alice.ok("gate Cellar");
    kill_the_king_and_open_the_door(&mut alice);
    alice.ok("goto 0 -15");
    alice.ok("logout");
    until("the copy has ended", || cluster.zone_of("Cellar")["copies"] == 0);
    let status = alice.login("Alice");
    assert!(status["land"] == "Cellar" && distance(&status, 0.0, 0.0) == 0.0, "{status}");
    assert_eq!(state(&mut alice), json!([["Rat King", "Rat Queen"], false]));
}

#[test]
fn bots_clear_it_and_after_a_crash_half_way_the_first_boss_stays_dead_and_pays_nothing_again() {
    let _machine = share_the_machine();
    let Some(stack) = Stack::real() else { return };
    let (cluster, _content) = cellar(stack, 900, "health: 1200 weapon: 101");
    let load = Load::start(&cluster, "--behaviour dungeon --count 3 --land Cellar");
    let names = eventually("all three are listed", || {
        let names =
            cluster.admin("players").into_iter().map(|it| it["name"].as_str().unwrap().to_owned());
        Some(names.collect::<Vec<_>>()).filter(|names| names.len() == 3)
    });
    let paid = |gold| names.iter().map(|name| times_paid(&cluster, name, gold)).collect::<Vec<_>>();
    until("the King has paid", || paid(111) == [1; 3]);
    let crashed = cluster.zone_of("Cellar");
    cluster.signal_zone(&crashed, Signal::KILL);
    until("all three are back", || {
        cluster.admin("players").iter().filter(|it| it["zone"] != crashed["id"]).count() == 3
    });
    until("the Queen has paid", || paid(222) == [1; 3]);
    let report = load.finish();
    assert!(paid(111) == [1; 3] && report["bosses"]["killed"] == 2, "{report}");
}
