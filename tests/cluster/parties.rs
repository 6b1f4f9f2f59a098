//! Parties on real servers: through gates, layers, a crash and the loss of Redis.

use std::time::Duration;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::{bots::Load, fighting::go_to_a_monster, support::*};

/// `kind` is `party` or `guild`.
pub(crate) fn recruit(kind: &str, host: &mut Console, guest: &mut Console, name: &str) {
    host.ok(&format!("{kind} invite {name}"));
    assert_eq!(guest.event("invited")["to"], kind);
    guest.ok(&format!("{kind} accept"));
}

/// One field of each in a list.
pub(crate) fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|member| member[field].clone()).collect()
}

fn zone(player: &mut Console) -> Value {
    player.ok("status")["zone"].clone()
}

#[test]
fn a_party_keeps_to_one_layer_through_a_gate_a_rebalance_a_crash_and_the_loss_of_redis() {
    let _machine = share_the_machine();
    let Some(stack) = Stack::real() else { return };
    let mut cluster = Cluster::start(stack, &["--layers", "Meadows=2", "--layers", "Ashlands=3"]);
    let [mut alice, mut bob] = ["Alice", "Bob"].map(|name| cluster.player(name));
    recruit("party", &mut alice, &mut bob, "Bob");
    until("they are in one layer", || zone(&mut alice) == zone(&mut bob));
    assert_eq!(each(&alice.ok("party")["members"], "leader"), json!([true, false]));
    assert_eq!(bob.error("party kick Alice"), "your rank does not allow that");
    alice.event("party");
    bob.event("party");

    let layer = alice.ok("gate Ashlands")["zone"].clone();
    until("Bob's frame shows where and how she is", || {
        let members = bob.ok("party")["members"].clone();
        members[0]["zone"] == layer
            && members[0]["land"] == "Ashlands"
            && members[0]["health"] == 100
    });
    assert_eq!(bob.ok("gate Ashlands")["zone"], layer, "though two layers are emptier");
    assert_eq!(cluster.operate("rebalance Ashlands")["moved"], 0);

    let listing = cluster.zones().into_iter().find(|zone| zone["id"] == layer).unwrap();
    alice.events.retain(|event| event["event"] != "arrived");
    bob.events.retain(|event| event["event"] != "arrived");
    cluster.signal_zone(&listing, Signal::KILL);
    assert_eq!(alice.event("arrived")["zone"], bob.event("arrived")["zone"]);

    cluster.servers().1.stop();
    assert_eq!(alice.ok("gate Meadows")["zone"], bob.ok("gate Meadows")["zone"]);
    assert_eq!(each(&bob.ok("party")["members"], "online"), json!([true, true]));
    assert!(alice.error("party say hello").contains("unavailable"));
    assert!(!alice.has_heard("party") && !bob.has_heard("party") && !bob.has_heard("invited"));

    alice.ok("party promote Bob");
    assert_eq!(each(&bob.ok("party")["members"], "leader"), json!([false, true]));
    assert_eq!(bob.ok("party leave")["members"], json!([]));
    assert_eq!(alice.ok("party")["members"], json!([]));
}

#[test]
fn a_member_within_sight_shares_a_kill_and_one_in_another_land_gets_nothing() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &[]);
    let [mut alice, mut bob, mut cara] = ["Alice", "Bob", "Cara"].map(|name| cluster.player(name));
    recruit("party", &mut alice, &mut bob, "Bob");
    recruit("party", &mut alice, &mut cara, "Cara");
    cara.ok("gate Ashlands");

    go_to_a_monster(&mut alice);
    let gained = eventually("the monster is dead", || {
        alice.ok("attack 1")["xp"].as_u64().filter(|xp| *xp > 0)
    });
    assert_eq!(bob.event("xp")["amount"], gained);
    assert_eq!(cara.ok("gate Meadows")["xp"], 0);
}

/// Set `PARTY_SECONDS` and `PARTY_BOTS` for a longer run.
#[test]
fn parties_that_cross_gates_among_three_layers_with_one_nearly_full_are_never_split() {
    let _machine = take_the_machine();
    let Some(stack) = Stack::real() else { return };
    let cluster = Cluster::start(stack, &["--layers", "Meadows=3", "--layers", "Ashlands=2"]);
    // Parties pick it whenever it is the emptiest, and it has a seat for only one member.
    let (_small, small) = cluster.add_zone("Ember", "Ashlands", &["--capacity", "1"]);
    let (seconds, count) = (setting("PARTY_SECONDS", 15), setting("PARTY_BOTS", 30));
    let load = Load::start(&cluster, &format!("--behaviour gates --party 5 --count {count}"));
    until("the small layer has made room for a whole party", || {
        cluster.zones().iter().any(|zone| zone["id"] == small["id"] && zone["players"] == 5)
    });
    std::thread::sleep(Duration::from_secs(seconds));

    let report = load.finish();
    let (parties, handoff) = (&report["parties"], &report["handoff"]);
    println!("{} s: {parties}, {handoff}, {}", report["hold_s"], report["failures"]);
    assert!(parties["formed"] == count / 5 && parties["split"] == 0, "{parties}");
    assert!(handoff["failed"] == 0 && handoff["count"].as_u64() >= Some(count), "{handoff}");
}
