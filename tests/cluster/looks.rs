//! A character's looks and the time of day, as the console shows them.

use serde_json::json;

use crate::support::*;

#[test]
fn looks_are_chosen_once_are_seen_by_others_and_outlast_a_restart() {
    let mut cluster = Cluster::start(Stack::Embedded, &[]);
    let (mut alice, mut bob) = (cluster.player("Alice"), cluster.player("Bob"));
    let offered = alice.ok("looks");
    assert_eq!(offered["may_choose"], true);
    until("Bob sees her", || bob.sees().contains(&"Alice".to_owned()));
    assert_eq!(bob.ok("looks alice")["looks"], offered["looks"]);

    assert!(alice.error("looks choose hair purple").contains("short, long, ponytail"));
    assert!(alice.error("looks choose wings long").contains("build, skin, hair"));
    let mut wanted = offered["looks"].clone();
    (wanted["hair"], wanted["hair_colour"]) = (json!("crest"), json!("pink"));
    let chosen = alice.ok("looks choose hair crest hair colour Pink");
    assert_eq!((&chosen["looks"], &chosen["may_choose"]), (&wanted, &json!(false)));
    until("Bob sees the change", || bob.ok("looks Alice")["looks"] == wanted);

    drop((alice, bob));
    cluster.restart();
    let mut alice = cluster.console();
    alice.login("Alice");
    assert!(alice.error("looks choose hair long").contains("already"));
    assert_eq!(alice.ok("looks")["looks"], wanted);
}

#[test]
fn the_hour_is_the_clocks_on_both_sides_of_a_gate() {
    let cluster = Cluster::start(Stack::Embedded, &[]);
    let seconds = || std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let mut alice = cluster.player("Alice");
    for command in ["status", "gate Ashlands"] {
        let before = seconds();
        alice.send(command);
        let (status, after) = (alice.whole_answer(), seconds());
        let second = (status["hour"].as_f64().unwrap() * 100.0).round() as u64;
        // A zone tells whole seconds, and a client counts on from when it heard.
        assert!((before - 30..=after + 1).any(|it| it % 2400 == second), "{status} at {after}");
    }
}
