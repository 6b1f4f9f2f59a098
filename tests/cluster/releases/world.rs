//! Checks that a recorded world still shows what its players saw.

use serde_json::{Value, json};

use crate::support::*;

pub(super) fn expect(cluster: &Cluster, seen: &Value) {
    let mut zoe = cluster.console();
    assert_has(&zoe.login("ZOË"), &seen["zoe"]);
    let ranked = zoe.ok("rankings")["players"].as_array().unwrap().clone();
    assert!(
        ranked.len() >= 3 && ranked.iter().any(|it| it["xp"] == seen["zoe"]["xp"]),
        "{ranked:?}"
    );
    assert_has(&zoe.ok("bag")["objects"], &seen["bag"]);
    assert_eq!(zoe.ok("ignore")["ignored"], json!(["Mallory"]));

    let mut bob = cluster.console();
    assert_has(&bob.login("Bob"), &seen["bob"]);
    assert_eq!(things_of_the_mire(cluster), seen["mire"]);
    assert!(bob.error("say hello").contains("muted"));
    assert!(cluster.console().error(&format!("login Mallory {PASSWORD}")).contains("cheating"));

    // 0.1.0 had none of this.
    if let Some(erin) = seen.get("erin") {
        assert_has(&career(cluster, "Erin"), erin);
    }

    let mut dave = cluster.console();
    assert_has(&dave.login("Dave"), &seen["dave"]);
    until("the sling shows in the chest", || dave.sees_object(&seen["left_in_the_chest"]));
    dave.ok("gate Ashlands");
    assert_eq!(cluster.operate("audit")["clean"], true);
}

/// Without the party, which drops those who stay away.
pub(super) fn career(cluster: &Cluster, name: &str) -> Value {
    let stored = &cluster.operate(&format!("export-account {name}"))["characters"][0];
    let fields = ["gold", "skills", "quests", "objects", "guild", "friends", "sheet", "history"];
    fields.into_iter().map(|field| (field, stored[field].clone())).collect()
}

/// They stand where its rolled seed put them. A second Mire would add to them.
pub(super) fn things_of_the_mire(cluster: &Cluster) -> Value {
    let sum = "SELECT CAST(sum(round(abs(x) + abs(z))) AS BIGINT) FROM objects
               WHERE fixed AND map IN (SELECT id FROM maps WHERE land = 'mire')";
    block_on(number(&cluster.variables()["WAYSTONE_DATABASE_URL"], sum)).into()
}

/// A later release may add fields.
#[track_caller]
fn assert_has(found: &Value, expected: &Value) {
    fn has(found: &Value, expected: &Value) -> bool {
        match (found, expected) {
            (_, Value::Object(fields)) => {
                fields.iter().all(|(name, value)| has(&found[name], value))
            }
            (Value::Array(found), Value::Array(expected)) => {
                found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| has(a, b))
            }
            _ => found == expected,
        }
    }
    assert!(has(found, expected), "{found} lacks some of {expected}");
}
