//! Plays a world until it has one of everything that is stored, and notes what its players saw.

use rustix::process::Signal;
use serde_json::{Value, json};
use waystone_proto::v1::Vitals;

use crate::{
    support::*,
    world::{career, things_of_the_mire},
};

/// The fields of `status` that survive a restart. A zone's id is new at every start, and health comes back.
const PLACE: [&str; 6] = ["land", "x", "z", "level", "xp", "weapon"];

pub(super) fn play(cluster: &Cluster) -> Value {
    let mut bob = cluster.player("Bob");
    bob.ok("gate Mire");
    let in_the_mire = (lasting(&bob.ok("wait 1")), things_of_the_mire(cluster));
    bob.ok("logout");
    cluster.operate("mute Bob");
    cluster.console().register("Mallory");
    cluster.operate("ban Mallory --reason cheating");

    let mut zoe = cluster.player("Zoë");
    zoe.ok("logout");
    cluster.set_vitals("Zoë", Vitals { experience: 150, ..Vitals::default() });
    zoe.login("Zoë");
    let [outer, inner, potion, bow, sling] = [3, 3, 2, 5, 6].map(|item| cluster.give("Zoë", item));
    zoe.ok(&format!("put {potion} {inner}"));
    zoe.ok(&format!("put {inner} {outer}"));
    zoe.ok(&format!("equip {bow}"));
    zoe.ok("ignore Mallory");
    zoe.ok("goto -3 -3");
    let chest = eventually("the chest shows", || zoe.objects("look").first().cloned());
    zoe.ok(&format!("put {sling} {}", chest["id"]));
    zoe.ok("gate Ashlands");
    let in_the_ashlands = (lasting(&zoe.ok("wait 1")), zoe.objects("bag"));
    zoe.ok("logout");

    json!({
        "bob": in_the_mire.0,
        "mire": in_the_mire.1,
        "zoe": in_the_ashlands.0,
        "bag": in_the_ashlands.1,
        "left_in_the_chest": sling,
        "erin": make_a_career(cluster),
        "dave": crash_under(cluster, "Dave"),
    })
}

fn make_a_career(cluster: &Cluster) -> Value {
    let (mut erin, mut finn) = (cluster.player("Erin"), cluster.player("Finn"));
    cluster.operate("grant Erin --gold 2000 --level 5");
    for command in [
        "looks choose hair crest",
        "accept First Steps",
        "goto 5 3",
        "learn Heavy Blow",
        "buy Leather Cap",
        "equip Leather Cap",
        "buy Sword",
        "goto -4 -4",
        "deposit Sword",
        "guild create Keepers",
        "party invite Finn",
        "friend Finn",
    ] {
        erin.ok(command);
    }
    for command in ["party accept", "friend Erin", "logout"] {
        finn.ok(command);
    }
    erin.ok("logout");
    career(cluster, "Erin")
}

/// Leaves their place known only to the live store, as a crash between two saves does.
fn crash_under(cluster: &Cluster, name: &str) -> Value {
    let (stores, mut player) = (cluster.stores(), cluster.player(name));
    let status = stores.checkpoint_at(&mut player, "2 2");
    let zone = cluster.zone_of("Meadows");
    cluster.signal_zone(&zone, Signal::KILL);
    cluster.local.wait_for_log("leaving it down");
    stores.unsave();
    lasting(&status)
}

fn lasting(status: &Value) -> Value {
    PLACE.iter().map(|field| (field.to_string(), status[field].clone())).collect()
}
