//! Exporting and deleting an account, and removing a world.

use std::{fs, process::Stdio};

use rustix::process::Signal;
use serde_json::json;
use waystone_store::{Topic, open_live_store};

use crate::support::*;

on_both_stacks!(
    an_account_is_exported_and_then_deleted_while_it_plays_among_friends,
    a_world_is_removed_once_nothing_serves_it_and_the_others_play_on,
);

/// The exit status of an admin command whose question gets this answer.
fn answering(cluster: &Cluster, command: &[&str], answer: &str) -> Option<i32> {
    let typed = cluster.folder().join("answer");
    fs::write(&typed, answer).unwrap();
    let mut admin = cluster.command(&[&["admin"], command].concat());
    Process::start(admin.stdin(fs::File::open(typed).unwrap()).stdout(Stdio::null())).wait().code()
}

fn an_account_is_exported_and_then_deleted_while_it_plays_among_friends(stack: Stack) {
    let _machine = share_the_machine();
    let cluster = Cluster::start(stack, &["--no-standby"]);
    let [mut alice, mut bob] = ["Alice", "Bob"].map(|name| cluster.player(name));
    cluster.operate("grant Alice --gold 100");
    cluster.give("Alice", 1);
    alice.ok("guild create Iron Oath");
    for (hers, his) in [
        ("party invite Bob", "party accept"),
        ("guild invite Bob", "guild accept"),
        ("friend Bob", "friend Alice"),
        ("trade Bob", "trade Alice"),
        ("offer gold 30", "tell Alice for your eyes only"),
    ] {
        alice.ok(hers);
        bob.ok(his);
    }
    while bob.event("trade")["theirs"]["gold"] != 30 {}
    bob.ok("agree");
    assert_eq!(alice.ok("agree")["state"], "done");

    let export = cluster.operate("export-account alice");
    let hers = &export["characters"][0];
    assert_eq!(
        json!([
            export["name"],
            hers["gold"],
            hers["guild"],
            hers["friends"],
            hers["objects"][0]["name"],
            hers["history"][0]["with"]
        ]),
        json!(["Alice", 70, "Iron Oath", ["Bob"], "Sword", "Bob"])
    );
    assert!(!export.to_string().contains("argon2"), "{export}");

    cluster.try_admin("delete-account Alice").failed(2, "add --yes");
    assert_eq!(answering(&cluster, &["delete-account", "Alice"], "n\n"), Some(1));
    let inbox = || {
        let read = async {
            let live = open_live_store(&cluster.stores().live, None).unwrap();
            live.posts_after(&Topic::inbox("Ember", "Alice"), 0).await.unwrap().len()
        };
        block_on(read)
    };
    assert_eq!(inbox(), 1);
    let objects = cluster.operate("audit")["objects"].as_u64().unwrap();
    assert_eq!(cluster.operate("delete-account Alice --yes")["online"], true);
    alice.event("closed");
    assert_eq!(alice.error(&format!("login Alice {PASSWORD}")), "wrong name or password");

    assert_eq!(bob.ok("party")["members"], json!([]));
    assert_eq!(bob.ok("friends")["friends"], json!([]));
    assert_eq!(
        bob.ok("guild")["members"],
        json!([{ "name": "Bob", "rank": "leader", "online": true, "land": "Meadows" }])
    );
    assert_eq!(cluster.operate("history Bob")[0]["with"], "[deleted]");
    let audit = cluster.operate("audit");
    assert_eq!(audit["gold"], json!({ "held": 30, "made": 100, "spent": 70 }));
    assert_eq!((audit["objects"].as_u64(), inbox()), (Some(objects - 1), 0));
    assert_eq!(cluster.admin("log")[0]["action"], "delete-account");
    assert_eq!(cluster.player("Alice").ok("status")["gold"], 0);
}

fn a_world_is_removed_once_nothing_serves_it_and_the_others_play_on(stack: Stack) {
    let _machine = share_the_machine();
    let cluster = Cluster::start(stack, &["--no-standby"]);
    let objects = cluster.operate("audit")["objects"].clone();
    let (mut zone, _) = cluster.add_zone("Frost", "Meadows", &[]);
    let (mut in_ember, mut in_frost) = (cluster.player("Alice"), cluster.console());
    in_frost.ok(&format!("login Alice {PASSWORD} Frost"));
    for command in [
        "grant Alice --gold 9 --world Frost",
        "grant Alice --gold 5 --world Ember",
        "give Alice 1 --world Frost",
    ] {
        cluster.operate(command);
    }
    in_frost.ok("guild create Iron Oath");
    cluster.try_admin("remove-world Frost --yes").failed(1, "Frost is still served");
    cluster.try_admin("remove-world Narnia --yes").failed(1, "there is no world called");

    in_frost.ok("logout");
    assert!(zone.end_with(Signal::INT).success());
    cluster.try_admin("remove-world frost").failed(2, "add --yes");
    assert_eq!(answering(&cluster, &["remove-world", "frost"], "y\n"), Some(0));
    let audit = cluster.operate("audit");
    assert_eq!(audit["gold"], json!({ "held": 5, "made": 14, "spent": 9 }));
    assert_eq!((&audit["objects"], cluster.admin("guilds")), (&objects, Vec::new()));
    assert!(in_frost.error(&format!("login Alice {PASSWORD} Frost")).contains("no world called"));
    in_ember.ok("goto 1 1");
}
