//! Faults between hosts, under bots that quest, trade and raid from behind a NAT.

use std::{
    collections::BTreeMap,
    fs,
    process::ExitCode,
    thread::sleep,
    time::{Duration, Instant},
};

use prost::Message;
use serde_json::Value;
use waystone_proto::v1::{LedgerEntry, Sheet};

use crate::{
    announce,
    bots::{Bots, Reports},
    faults::{FAULTS, Fault},
    site::{Site, logs},
    support::{Console, PASSWORD, SECRET, block_on, eventually},
};

const HOMES: [&str; 2] = ["home4", "home6"];
/// Each fault has one of the bots' stages, in which it is inflicted, lasts and is got over.
const STAGE: Duration = Duration::from_secs(50);
const FAULT_LASTS: Duration = Duration::from_secs(25);
const CROWDS: [(&str, &str, u32); 5] = [
    ("home4", "quest", 6),
    ("home4", "market", 6),
    ("home6", "market", 6),
    ("home6", "raid", 5),
    ("home6", "gates", 4),
];
/// A `market` bot starts with this, and no line in the ledger.
const PURSE: i64 = 10_000;

pub(crate) fn run(wanted: &[&str]) -> ExitCode {
    let names = FAULTS.map(|fault| fault.name);
    let is_wanted = |name: &str| wanted.is_empty() || wanted.contains(&name);
    if let Some(unknown) = wanted.iter().find(|it| **it != "gates" && !names.contains(it)) {
        eprintln!("there is no {unknown:?}; there are gates, {}", names.join(", "));
        return ExitCode::from(2);
    }
    fs::remove_dir_all(logs()).ok();
    fs::create_dir_all(logs()).unwrap();
    announce(&format!("laying out the hosts; their logs will be in {}", logs()));
    let mut site = Site::lay_out();
    if is_wanted("gates") {
        cross_gates(&site);
    }
    let faults: Vec<_> = FAULTS.iter().filter(|fault| is_wanted(fault.name)).collect();
    let has_passed = faults.is_empty() || play_through(&mut site, &faults);
    if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn bots(site: &Site, home: &str, flags: &str) -> Bots {
    let mut command = site.at_home(home, &["bots"]);
    command.env("WAYSTONE_SECRET", SECRET);
    Bots::start(command, flags)
}

fn cross_gates(site: &Site) {
    announce("crossing gates");
    let flags = "--behaviour gates --count 20 --ramp 5s --duration 70s";
    for (home, crowd) in HOMES.map(|home| (home, bots(site, home, flags))) {
        crowd.wait_for_stage(2);
        let report = Reports(vec![crowd.finish()]);
        let [trips, failed, p50, p99] = ["count", "failed", "gap_ms.p50", "gap_ms.p99"]
            .map(|field| report.sum(&format!("handoff.{field}")));
        println!(
            "From {home}, a gate's pause was {p50:.0} ms at p50 and {p99:.0} ms at p99; {failed} of \
             {trips} trips failed. An input was acknowledged in {:.0} ms at p50.",
            report.sum("input_ack_ms.p50")
        );
    }
}

fn play_through(site: &mut Site, faults: &[&Fault]) -> bool {
    let mut visitor = Console::start(site.at_home(HOMES[0], &["console", "--json"]));
    visitor.register("Visitor");
    let holds = format!(",hold:{}s", STAGE.as_secs()).repeat(faults.len());
    let crowds = CROWDS.map(|(home, behaviour, count)| {
        bots(
            site,
            home,
            &format!("--behaviour {behaviour} --stage ramp:{count}:2s,warm:10s{holds}"),
        )
    });
    let mut logins = Vec::new();
    for (fault, stage) in faults.iter().zip(3..) {
        crowds.iter().for_each(|crowd| crowd.wait_for_stage(stage));
        announce(fault.title);
        (fault.inflict)(site, &mut |site| {
            let began = Instant::now();
            logins.push(log_in_and_whisper(site, began));
            sleep(FAULT_LASTS.saturating_sub(began.elapsed()));
        });
        announce("mended");
    }
    let reports = Reports(crowds.map(Bots::finish).into());
    fs::write(format!("{}/reports.json", logs()), Value::from(&reports.0[..]).to_string()).unwrap();

    let mut has_passed = true;
    println!(
        "\n| Fault | Put out of play | Longest out | Most lost | Slowest answer | A new login, and a whisper |\n{}|",
        "|---".repeat(6)
    );
    for ((fault, stage), login) in faults.iter().zip(3..).zip(logins) {
        let stage = reports.stage(stage);
        let [out, lost, answer] = ["snapshot_gap_ms.max", "progress_lost_ms.max", "answer_ms.max"]
            .map(|field| stage.most(field) / 1e3);
        let (title, dropped) = (fault.title, stage.sum("disconnects"));
        let shown = login.map_or("not while it lasts".to_owned(), |[login, whisper]| {
            format!("{login:.1} s, {whisper:.1} s")
        });
        println!("| {title} | {dropped} | {out:.1} s | {lost:.1} s | {answer:.1} s | {shown} |");
        has_passed &= login.is_some() && (fault.disconnects || dropped == 0.0);
    }
    for (fault, stage) in faults.iter().zip(3..) {
        eprint!("{}:\n{}", fault.name, reports.stage(stage).troubles());
    }
    let [blows, requests, trades, quests, faulty, lost, out] = [
        "fights.blows",
        "requests.done",
        "trades.done",
        "quests.finished",
        "items.ledger_faults",
        "bots.lost",
        "out_of_play.at_end",
    ]
    .map(|field| reports.sum(field));
    println!(
        "\n{blows} blows, {requests} requests, {trades} trades and {quests} quests. {faulty} faults in \
         the bots' own books; {lost} bots lost, and {out} out of play at the end."
    );
    audit(site);
    has_passed && faulty + lost + out == 0.0 && trades > 0.0 && blows > 0.0
}

/// The seconds from `began` until a player who starts their client then is in play, and until a line
/// of theirs has gone through Redis. They try again if they are refused.
fn log_in_and_whisper(site: &Site, began: Instant) -> Option<[f32; 2]> {
    let mut visitor = Console::start(site.at_home(HOMES[0], &["console", "--json"]));
    let mut insist = |command: &str, pause| loop {
        visitor.send(command);
        let (answer, took) = (visitor.answer(), began.elapsed());
        if took > FAULT_LASTS {
            return None;
        } else if answer["ok"] == true {
            return Some(took.as_secs_f32());
        }
        announce(&format!("the visitor is told: {}", answer["error"]));
        sleep(Duration::from_secs(pause));
    };
    let times =
        [insist(&format!("login Visitor {PASSWORD} Ember"), 1)?, insist("tell Visitor hi", 2)?];
    visitor.send("logout");
    visitor.answer();
    Some(times)
}

/// The audit is clean, and each character has just what its lines in the ledger add up to.
fn audit(site: &Site) {
    let audit: Value = eventually("the audit is clean", || {
        let ran = site.admin("audit");
        serde_json::from_str(&ran.out).ok().filter(|_| ran.status == 0)
    });
    let held = "WITH RECURSIVE held AS (
                    SELECT id, item, count, owner FROM objects WHERE owner IS NOT NULL
                    UNION ALL
                    SELECT o.id, o.item, o.count, held.owner FROM objects o JOIN held ON container = held.id
                ) SELECT owner, item, count FROM held";
    let (mut things, mut gold) = (BTreeMap::<_, i64>::new(), BTreeMap::<_, i64>::new());
    let lines = block_on(async {
        let sql = &sqlx::PgPool::connect("postgres://waystone@db2/postgres").await.unwrap();
        let mut sql = sql.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ").await.unwrap();
        let rows: Vec<(i64, i64, i64)> = sqlx::query_as(held).fetch_all(&mut *sql).await.unwrap();
        for (owner, item, count) in rows {
            *things.entry((owner, item)).or_default() += count;
        }
        let sheets = sqlx::query_as("SELECT id, sheet FROM characters WHERE sheet IS NOT NULL");
        let sheets: Vec<(i64, Vec<u8>)> = sheets.fetch_all(&mut *sql).await.unwrap();
        for (owner, sheet) in sheets {
            gold.insert(owner, Sheet::decode(&sheet[..]).unwrap().get("gold"));
        }
        let lines = sqlx::query_as::<_, (i64, Vec<u8>)>("SELECT who, entry FROM ledger");
        lines.fetch_all(&mut *sql).await.unwrap()
    });
    for (who, entry) in &lines {
        let entry = LedgerEntry::decode(&entry[..]).unwrap();
        *gold.entry(*who).or_default() -= entry.sheet.get("gold").unwrap_or(&0);
        for change in entry.objects {
            *things.entry((*who, change.item.into())).or_default() -= change.carried;
        }
    }
    things.retain(|_, unexplained| *unexplained != 0);
    gold.retain(|_, unexplained| ![0, PURSE].contains(unexplained));
    assert!(
        things.is_empty() && gold.is_empty(),
        "the ledger does not explain {things:?} {gold:?}"
    );
    println!(
        "The audit is clean, with {} objects and the gold {}. The ledger's {} lines explain all that \
         anyone has.",
        audit["objects"],
        audit["gold"],
        lines.len()
    );
}
