//! Zones that are replaced under their players.

use std::{
    collections::BTreeMap,
    fs,
    process::{Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use rustix::process::Signal;
use serde_json::Value;
use waystone_game::Vec2;

use crate::{
    load,
    support::{Cluster, Process, block_on, signal, until},
    table::Table,
};

const LONGEST_FIGHT: Duration = Duration::from_secs(600);
const NEIGHBOURS_M: f32 = 20.0;
const SAME_FIGHT: &str = "the_same_raid_with_and_without_moves";

/// Bots in the one zone of a land.
struct Stage {
    bots: Process,
    zone: Process,
    land: &'static str,
    fights_lost: usize,
    cluster: Cluster,
}

impl Stage {
    fn new(land: &'static str, flags: &str) -> Self {
        let cluster = load::cluster(&format!("{land}=0"));
        let zone = add_zone(&cluster, land);
        let mut command = cluster.command(&["bots", "--duration", "1h", "--land", land]);
        command.arg("--report").arg(cluster.folder().join("report.json")).args(flags.split(' '));
        let bots = Process::start(command.stdout(Stdio::null()));
        bots.wait_for_log("holding");
        Self { bots, zone, land, fights_lost: 0, cluster }
    }

    /// As a rollout does: the successor is up first. `watch` starts as the old zone is told to go.
    fn replace<T>(&mut self, watch: impl FnOnce(&Cluster) -> T) -> T {
        let mut old = std::mem::replace(&mut self.zone, add_zone(&self.cluster, self.land));
        signal(old.child.id(), Signal::TERM);
        let seen = watch(&self.cluster);
        assert!(old.wait().success(), "{}", old.log());
        self.fights_lost += old.log().matches("without its fight").count();
        seen
    }

    fn replace_in_a_fight(&mut self, times: usize, apart: Duration) {
        until("the boss is pulled", || self.bots.log().contains("boss_fights"));
        for _ in 0..times {
            sleep(apart);
            assert!(!self.has_won(), "the boss died before the last replacement");
            self.replace(|_| ());
        }
    }

    fn has_won(&self) -> bool {
        self.bots.log().contains("bosses_killed")
    }

    /// How often each character has been paid for the boss.
    fn payments(&self) -> Vec<usize> {
        let count = |player: &Value| {
            let history =
                self.cluster.operate(&format!("history {}", player["name"].as_str().unwrap()));
            history.as_array().unwrap().iter().filter(|line| line["why"] == "loot").count()
        };
        self.cluster.admin("players").iter().map(count).collect()
    }

    fn finish(mut self) -> Value {
        self.bots.end_with(Signal::INT);
        serde_json::from_slice(&fs::read(self.cluster.folder().join("report.json")).unwrap())
            .unwrap()
    }
}

fn add_zone(cluster: &Cluster, land: &str) -> Process {
    cluster.add_zone("Ember", land, &["--capacity", "20000"]).0
}

pub(crate) fn deploy(table: &mut Table) {
    raid(table);
    crowded_boss(table);
    full_zone(table);
    same_fight(table);
}

fn raid(table: &mut Table) {
    let mut stage = Stage::new("Ashlands", "--behaviour raid --count 20");
    stage.replace_in_a_fight(5, Duration::from_secs(20));
    let began = Instant::now();
    while !stage.has_won() && began.elapsed() < LONGEST_FIGHT {
        sleep(Duration::from_secs(1));
    }
    let (payments, lost) = (stage.payments(), stage.fights_lost);
    let paid = |times| payments.iter().filter(|it| **it == times).count();
    let report = stage.finish();
    let [killed, reset, split, dropped] =
        ["/bosses/killed", "/bosses/reset", "/parties/split", "/disconnects"]
            .map(|field| report.pointer(field).unwrap().as_u64().unwrap());
    let (once, never) = (paid(1), paid(0));
    let again = payments.len() - once - never;
    table.target(
        "The Ashlands replaced five times under 20 `raid`",
        "no reset, split or disconnect; the boss dies, and pays once",
        format!(
            "{reset} resets, {lost} fights lost, {split} splits, {dropped} disconnects; \
             {killed} kill, which paid {once} once and {again} again"
        ),
        (killed, reset, split, dropped) == (1, 0, 0, 0) && lost + again == 0 && once > 0,
    );
    pause(table, "The pause that those 20 see", 150.0, &report, true);
}

fn crowded_boss(table: &mut Table) {
    let mut stage = Stage::new("Ashlands", "--behaviour raid --count 200");
    stage.replace_in_a_fight(5, Duration::from_secs(5));
    let is_whole = stage.fights_lost == 0;
    pause(table, "The same with 200 on the boss", 400.0, &stage.finish(), is_whole);
}

fn pause(table: &mut Table, what: &str, limit_ms: f64, report: &Value, is_whole: bool) {
    let [p50, p99, moves] =
        ["p50", "p99", "samples"].map(|it| report["handoff"]["gap_ms"][it].as_f64().unwrap());
    let counts = is_whole && report["disconnects"] == 0 && report["bosses"]["reset"] == 0;
    let doubt = if counts { "" } else { "; a fight or a connection was lost" };
    let measured = format!("{p99:.0} ms at p99 and {p50:.0} ms at p50, over {moves} moves{doubt}");
    table.target(
        what,
        &format!("p99 under {limit_ms} ms"),
        measured,
        counts && moves > 0.0 && p99 < limit_ms,
    );
}

fn full_zone(table: &mut Table) {
    let mut stage = Stage::new("Meadows", "--behaviour wander --count 500 --ramp 3s --warm-up 15s");
    let old = stage.cluster.zone_of("Meadows")["id"].as_str().unwrap().to_owned();
    let arrivals = stage.replace(|cluster| block_on(arrivals(cluster, &old)));
    let empty_s = arrivals.iter().map(|(after, _)| after.as_secs_f32()).fold(0.0, f32::max);
    let neighbours = arrivals.iter().flat_map(|(after, at)| {
        let near = arrivals.iter().filter(|(_, other)| other.distance(*at) <= NEIGHBOURS_M);
        near.map(|(theirs, _)| theirs.abs_diff(*after).as_secs_f32())
    });
    let (apart_s, dropped) =
        (neighbours.fold(0.0, f32::max), stage.finish()["disconnects"].clone());
    table.target(
        "A zone of 500 `wander` replaced",
        "empty in 5 s; nobody within 20 m gone for over 1 s",
        format!("{} moved in {empty_s:.1} s; neighbours apart for {apart_s:.2} s at most; {dropped} disconnects", arrivals.len()),
        arrivals.len() == 500 && empty_s < 5.0 && apart_s <= 1.0 && dropped == 0,
    );
}

/// When and where each character came to be held by another zone, as SQL has it. A client hides a
/// short absence, so it would not do as the witness.
async fn arrivals(cluster: &Cluster, old: &str) -> Vec<(Duration, Vec2)> {
    let began = Instant::now();
    let database =
        sqlx::PgPool::connect(&cluster.variables()["WAYSTONE_DATABASE_URL"]).await.unwrap();
    let mut arrived = BTreeMap::new();
    loop {
        let query =
            sqlx::query_as("SELECT id, coalesce(holder <> $1, FALSE), x, z FROM characters");
        let rows: Vec<(i64, bool, Option<f32>, Option<f32>)> =
            query.bind(old).fetch_all(&database).await.unwrap();
        for &(id, _, x, z) in rows.iter().filter(|(_, has_arrived, ..)| *has_arrived) {
            arrived
                .entry(id)
                .or_insert((began.elapsed(), Vec2::new(x.unwrap_or(0.0), z.unwrap_or(0.0))));
        }
        if arrived.len() == rows.len() || began.elapsed() > Duration::from_secs(30) {
            return arrived.into_values().collect();
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

fn same_fight(table: &mut Table) {
    let mut test = Command::new(env!("CARGO"));
    let ran = test
        .args(["test", "--workspace", "--locked", "--test", "arena", SAME_FIGHT])
        .output()
        .unwrap();
    let is_same = String::from_utf8_lossy(&ran.stdout).contains("ok. 1 passed");
    table.target(
        "One seeded raid in virtual time, with no move and with one every 3 s",
        "the same blows and the same end",
        if is_same { "the same" } else { "not the same" }.to_owned(),
        is_same,
    );
}
