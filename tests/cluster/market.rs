//! Shops, the bank, crafting and trade on a real cluster, and what an operator sees of them.

use std::{fs, path::Path};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::{
    bots::Load,
    content::{edit, exported},
    support::*,
};

on_both_stacks!(a_sword_is_bought_banked_and_traded_and_the_operator_can_say_where_it_went);

const PURSE: i64 = 10_000;
/// Thread and flasks, with what each sells for, and the quest's reward, which sells for nothing.
const WARES: [(&str, i64); 2] = [("3012", 1), ("3013", 2)];
const REWARD: &str = "3001";

fn a_sword_is_bought_banked_and_traded_and_the_operator_can_say_where_it_went(stack: Stack) {
    let _machine = share_the_machine();
    let cluster = Cluster::start(stack, &[]);
    let [mut alice, mut bob] = ["Alice", "Bob"].map(|name| cluster.player(name));
    for name in ["Alice", "Bob"] {
        cluster.operate(&format!("grant {name} --gold 100"));
    }
    assert_eq!(alice.error("shop"), "no trader is near enough");
    alice.ok("goto 5 3");
    assert_eq!(alice.ok("shop")["wares"][0], json!({ "item": 1, "name": "Sword", "price": 15 }));
    assert_eq!(alice.error("buy Sword 99999999999"), "the count must be from 1 to 1000");
    let sword = alice.objects("buy sword")[0]["id"].clone();
    for command in
        ["buy Wood 5", "craft Wooden Shield", "sell Wooden Shield", "buyback", "sort", "goto -4 -4"]
    {
        alice.ok(command);
    }
    assert_eq!(alice.objects(&format!("deposit {sword}"))[0]["id"], sword);
    alice.ok("logout");
    let shown = cluster.operate("show Alice");
    assert!(
        shown["gold"] == 70 && shown["online"] == false && shown["objects"][2]["place"] == "bank",
        "{shown}"
    );
    alice.login("Alice");
    alice.ok("withdraw Sword");

    bob.ok("goto -2 -2");
    assert_eq!(alice.ok("trade Bob")["state"], "asked");
    assert_eq!(bob.ok("trade Alice")["state"], "open");
    bob.ok("offer gold 30");
    alice.ok("offer Sword");
    while bob.event("trade")["theirs"]["objects"][0]["id"] != sword {}
    assert_eq!(bob.ok("agree")["state"], "open");
    assert_eq!(alice.ok("agree")["state"], "done");
    until("he has it", || bob.objects("bag").iter().any(|it| it["id"] == sword));

    let history = cluster.operate(&format!("history Alice --object {sword} --since 1h"));
    let lines: Vec<_> = history
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["why"], it["with"], it["gold"], it["objects"][0]["count"]]))
        .collect();
    assert_eq!(lines, [json!(["trade", "Bob", 30, -1]), json!(["buy", null, -15, 1])]);
    assert_eq!(cluster.operate("history Alice --since 2999-01-01T00:00:00Z"), json!([]));
    assert_eq!(cluster.operate("audit")["gold"], json!({ "held": 170, "made": 204, "spent": 34 }));

    cluster.execute("UPDATE characters SET sheet = NULL WHERE account = (SELECT id FROM accounts WHERE name = 'Bob')");
    let audit = cluster.try_admin("audit");
    assert!(
        audit.status == 1 && audit.out.contains("100 gold is held, but 104 was made and 34 spent"),
        "{audit:?}"
    );
}

/// The Smith sells thread at its value, of which flasks are made at no loss, and wants one flask. So
/// the merchants' gold and goods together never change, and none of it is what other bots handle.
pub(crate) fn make_the_market_lossless(content: &Path) {
    let write = |name, text: &str| fs::write(content.join(name), text).unwrap();
    let npcs = fs::read_to_string(content.join("npcs.txtpb")).unwrap();
    write(
        "npcs.txtpb",
        &npcs.lines().filter(|line| !line.starts_with("  ware {")).collect::<Vec<_>>().join("\n"),
    );
    edit(
        content,
        "npcs.txtpb",
        r#"name: "Smith""#,
        r#"name: "Smith" ware { item: 3012 price: 1 }"#,
    );
    edit(
        content,
        "items.txtpb",
        r#""Flask" description: "Traders sell it." value: 1"#,
        r#""Flask" value: 2"#,
    );
    edit(content, "items.txtpb", r#"being used." value: 1"#, r#"being used.""#);
    write("recipes.txtpb", "recipe { makes { item: 3013 } needs { item: 3012 count: 2 } }");
    write(
        "quests.txtpb",
        r#"quest { id: 1 name: "Q" giver: "Smith" text: "A flask." thanks: "Good."
            objective { gather: 3013 } gold: 2 reward { item: 3001 } }"#,
    );
}

pub(crate) struct Merchants {
    load: Load,
    names: Vec<String>,
}

impl Merchants {
    /// Before any other player has come.
    pub(crate) fn start(cluster: &Cluster, count: u64) -> Self {
        let load = Load::start(cluster, &format!("--count {count} --behaviour market"));
        let names = cluster
            .admin("players")
            .iter()
            .map(|it| it["name"].as_str().unwrap().to_owned())
            .collect();
        Self { load, names }
    }

    pub(crate) fn has_anyone_been_rewarded(&self, cluster: &Cluster) -> bool {
        self.names.iter().any(|name| is_rewarded(cluster, name))
    }

    /// By each merchant's own books, and by the audit. Gives the items that are theirs alone.
    pub(crate) fn expect_every_coin(self, cluster: &Cluster) -> [&'static str; 3] {
        let report = self.load.finish();
        for field in ["trades", "quests", "requests", "answer_ms"] {
            println!("{field} {}", report[field]);
        }
        assert!(
            report["items"]["ledger_faults"] == 0
                && report["bots"]["lost"] == 0
                && report["trades"]["done"].as_u64() > Some(0),
            "{report}"
        );
        let audit = expect_every_purse(cluster, self.names.len());
        let count = |item: &str| audit["items"][item].as_i64().unwrap_or(0);
        let rewarded = self.names.iter().filter(|name| is_rewarded(cluster, name)).count();
        assert!(
            rewarded > 0 && count(REWARD) == rewarded as i64,
            "{rewarded} were rewarded: {audit}"
        );
        [WARES[0].0, WARES[1].0, REWARD]
    }
}

/// The merchants' gold and goods are worth what they began with. Gives the audit.
pub(crate) fn expect_every_purse(cluster: &Cluster, merchants: usize) -> Value {
    let audit = eventually("the audit is clean", || {
        let ran = cluster.try_admin("audit");
        serde_json::from_str::<Value>(&ran.out).ok().filter(|_| ran.status == 0)
    });
    let count = |item: &str| audit["items"][item].as_i64().unwrap_or(0);
    let goods: i64 = WARES.iter().map(|(item, value)| count(item) * value).sum();
    // One more account was made, to scout the land.
    assert_eq!(
        audit["gold"]["held"].as_i64().unwrap() + goods,
        PURSE * (merchants as i64 + 1),
        "{audit}"
    );
    audit
}

fn is_rewarded(cluster: &Cluster, name: &str) -> bool {
    cluster.operate(&format!("show {name}"))["quests"][0]["state"] == "rewarded"
}

#[test]
fn a_kill_9_among_merchants_loses_and_doubles_nothing_and_nor_does_removing_them() {
    let _machine = take_the_machine();
    let (Some(stack), content) = (Stack::durable(), exported()) else { return };
    make_the_market_lossless(content.path());
    let cluster = Cluster::start(stack, &["--content", content.path().to_str().unwrap()]);
    let merchants = Merchants::start(&cluster, setting("PROOF_BOTS", 40));
    let has_traded = |name: &String, since: &str| {
        let history = cluster.operate(&format!("history {name} --since {since}"));
        history.as_array().unwrap().iter().any(|line| line["why"] == "trade")
    };
    let some = &merchants.names[..20];
    until("they are rewarded, and trade", || {
        some.iter().any(|it| is_rewarded(&cluster, it) && has_traded(it, "1h"))
    });
    cluster.signal_zone(&cluster.zone_of("Meadows"), Signal::KILL);
    let killed = humantime::format_rfc3339_millis(std::time::SystemTime::now()).to_string();
    until("they trade again", || some.iter().any(|name| has_traded(name, &killed)));
    merchants.expect_every_coin(&cluster);

    let made = cluster.operate("audit")["gold"]["made"].clone();
    cluster.operate("remove-test-accounts");
    assert_eq!(cluster.operate("audit")["gold"], json!({ "held": 0, "made": made, "spent": made }));
}
