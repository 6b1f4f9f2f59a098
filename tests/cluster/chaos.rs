//! Bots cross, fight, move items and trade on real servers, while everything is killed, paused and
//! restarted. `tests/chaos` runs a long one.

use std::{
    fs,
    thread::sleep,
    time::{Duration, SystemTime},
};

use rand::{RngExt, SeedableRng, rngs::SmallRng, seq::IndexedRandom};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

use crate::{
    bots::Load,
    content::{edit, exported},
    market::{Merchants, make_the_market_lossless},
    support::*,
};

const WOOD: &str = "11";

#[derive(Debug, Clone, Copy)]
enum Fault {
    KillZone,
    PauseZone,
    DrainZone,
    Rebalance,
    KillGateway,
    PauseGateway,
    CrashPostgres,
    PausePostgres,
    KillRedis,
    PauseRedis,
    KillConsul,
    PauseConsul,
}

/// Each comes up once before any comes up twice.
const FAULTS: [Fault; 14] = {
    use Fault::*;
    [
        KillZone,
        KillZone,
        PauseZone,
        PauseZone,
        DrainZone,
        Rebalance,
        KillGateway,
        PauseGateway,
        CrashPostgres,
        PausePostgres,
        KillRedis,
        PauseRedis,
        KillConsul,
        PauseConsul,
    ]
};

/// Nothing else comes into the world or leaves it, so every other item can be counted.
pub(crate) fn content_that_makes_only_wood() -> TempDir {
    let content = exported();
    edit(content.path(), "rules.txtpb", "chest_refill: 900", "chest_refill: 86400");
    let monsters = fs::read_to_string(content.path().join("monsters.txtpb")).unwrap();
    let lines = monsters.lines().filter(|line| !line.starts_with("  gold {")).map(|line| {
        if line.starts_with("  loot {") { "loot { item: 11 chance: 0.3 }" } else { line }
    });
    fs::write(content.path().join("monsters.txtpb"), lines.collect::<Vec<_>>().join("\n")).unwrap();
    make_the_market_lossless(content.path());
    content
}

/// By each bot's own ledger, and by the audit's count of the whole world.
pub(crate) fn expect_every_item(cluster: &Cluster, audit_before: &Value, report: &Value) {
    assert!(report["items"]["ledger_faults"] == 0 && report["items"]["moves"] != 0, "{report}");
    until("no dead zone is listed", || {
        cluster.admin("zones").iter().all(|zone| zone["state"] != "unreachable")
    });
    let (mut expected, found) =
        (audit_before["items"].clone(), cluster.operate("audit")["items"].clone());
    for (item, given) in report["items"]["given"].as_object().unwrap() {
        expected[item] = (expected[item].as_u64().unwrap() + given.as_u64().unwrap()).into();
    }
    if found[WOOD].is_number() {
        expected[WOOD] = found[WOOD].clone();
    }
    assert_eq!(found, expected);
}

#[test]
fn every_item_and_every_bot_comes_through() {
    let _machine = take_the_machine();
    let (Some(stack), content) = (Stack::real(), content_that_makes_only_wood()) else { return };
    let (faults, count, seed) =
        (setting("CHAOS_FAULTS", 14), setting("CHAOS_BOTS", 40), setting("CHAOS_SEED", 1));
    let mut cluster = Cluster::start(
        stack,
        &[
            "--layers",
            "Meadows=2,Ashlands=2,Barrow=0",
            "--content",
            content.path().to_str().unwrap(),
        ],
    );
    let mut before = cluster.operate("audit");
    let merchants = Merchants::start(&cluster, count / 2);
    let load =
        Load::start(&cluster, &format!("--count {count} --behaviour everything --seed {seed}"));

    let mut rng = SmallRng::seed_from_u64(seed);
    let mut deck: Vec<Fault> = Vec::new();
    let mut losses_shown = 0;
    // Under the fault during which each came to light. Its cause is that one, or one just before.
    let mut show_losses = || {
        for line in load.log().lines().filter(|line| line.contains("a bot lost")).skip(losses_shown)
        {
            println!("    {line}");
            losses_shown += 1;
        }
    };
    for number in 1..=faults {
        if deck.is_empty() {
            deck.extend(FAULTS.sample(&mut rng, FAULTS.len()));
        }
        // These times are the workload. The next fault often comes before the last is got over.
        let (fault, lasts) =
            (deck.pop().unwrap(), Duration::from_millis(rng.random_range(500..8000)));
        print!("fault {number}: ");
        inflict(&mut cluster, fault, lasts, &mut rng);
        sleep(Duration::from_millis(rng.random_range(200..2500)));
        show_losses();
    }

    until("all are back in play, with one body each", || {
        let players = cluster.try_admin("players");
        let players: Vec<Value> = serde_json::from_str(&players.out).unwrap_or_default();
        let names: std::collections::BTreeSet<_> = players
            .iter()
            .filter(|player| player["state"] == "playing")
            .map(|player| player["name"].as_str())
            .collect();
        players.len() as u64 == count + count / 2
            && names.len() == players.len()
            && cluster.try_admin("audit").status == 0
    });
    show_losses();
    let report = load.finish();
    for field in ["items", "fights", "handoff", "disconnects", "rejoin_ms", "progress_lost_ms"] {
        println!("{field} {}", report[field]);
    }
    assert!(
        report["bots"]["lost"] == 0
            && report["handoff"]["count"] != 0
            && report["disconnects"] != 0,
        "{report}"
    );
    for item in merchants.expect_every_coin(&cluster) {
        if let Some(count) = cluster.operate("audit")["items"].get(item) {
            before["items"][item] = count.clone();
        }
    }
    expect_every_item(&cluster, &before, &report);
    println!(
        "VERDICT: after {faults} faults, all bots are in play and every item and coin is accounted for"
    );
}

fn inflict(cluster: &mut Cluster, fault: Fault, lasts: Duration, rng: &mut SmallRng) {
    // Only `local`'s own children, whatever a stale listing says.
    let (zone, id) = eventually("a zone is serving", || {
        let zones: Vec<Value> = serde_json::from_str(&cluster.try_admin("zones").out).ok()?;
        let (children, serving) =
            (cluster.children(), zones.iter().filter(|zone| zone["state"] == "serving"));
        let pids: Vec<_> = serving
            .map(|zone| (zone["pid"].as_u64().unwrap() as u32, zone["id"].clone()))
            .filter(|(pid, _)| children.contains(pid))
            .collect();
        pids.choose(rng).cloned()
    });
    let gateway = eventually("the gateway is running", || cluster.gateway_pid());
    // One may have ended by itself since it was listed.
    let send = |pids: &[u32], signal| {
        pids.iter().for_each(|pid| _ = kill_process(Pid::from_raw(*pid as i32).unwrap(), signal))
    };
    let pause = |pids: &[u32]| {
        send(pids, Signal::STOP);
        sleep(lasts);
        send(pids, Signal::CONT);
    };
    let restart = |server: &mut dyn Server| {
        server.stop();
        sleep(lasts / 2);
        server.resume();
    };
    let now = humantime::format_rfc3339_millis(SystemTime::now());
    match fault {
        Fault::KillZone | Fault::DrainZone => println!("{now} {fault:?} {id}"),
        Fault::PauseZone => println!("{now} {fault:?} {id} for {lasts:?}"),
        Fault::Rebalance | Fault::KillGateway => println!("{now} {fault:?}"),
        Fault::CrashPostgres | Fault::KillRedis | Fault::KillConsul => {
            println!("{now} {fault:?} for {:?}", lasts / 2)
        }
        _ => println!("{now} {fault:?} for {lasts:?}"),
    }
    match fault {
        Fault::KillZone => send(&[zone], Signal::KILL),
        Fault::PauseZone => pause(&[zone]),
        Fault::DrainZone => send(&[zone], Signal::TERM),
        Fault::Rebalance => drop(cluster.try_admin("rebalance Meadows")),
        Fault::KillGateway => send(&[gateway], Signal::KILL),
        Fault::PauseGateway => pause(&[gateway]),
        Fault::CrashPostgres => {
            cluster.servers().0.crash();
            restart(&mut cluster.servers().0);
        }
        Fault::PausePostgres => pause(&cluster.servers().0.pids()),
        Fault::KillRedis => restart(&mut cluster.servers().1),
        Fault::PauseRedis => pause(&[cluster.servers().1.pid()]),
        Fault::KillConsul => restart(&mut cluster.servers().2),
        Fault::PauseConsul => pause(&[cluster.servers().2.pid()]),
    }
}
