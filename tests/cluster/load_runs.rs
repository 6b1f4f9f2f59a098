//! The courses that `bots` can run, and its reports of them.

use std::{
    fs,
    path::Path,
    process::Stdio,
    time::{Duration, SystemTime},
};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::{bots::bots, support::*};

fn read(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// The value at `pointer` in each of a list.
fn each(list: &Value, pointer: &str) -> Value {
    list.as_array().unwrap().iter().map(|one| one.pointer(pointer).unwrap().clone()).collect()
}

#[test]
fn a_scenario_as_notepad_saves_it_gives_figures_for_each_stage_and_zone() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &["--layers", "Meadows=2"]);
    // A zone that the gateway has yet to hear of would have no reading from before the first bot.
    for zone in cluster.zones().iter().filter(|zone| zone["land"] == "Meadows") {
        let id = zone["id"].as_str().unwrap();
        let flags = ["bots", "--zone", id, "--count", "1", "--ramp", "0s", "--duration", "1s"];
        until("the gateway knows the zone", || run(&mut cluster.command(&flags)).status == 0);
    }
    let [scenario, report, page] =
        ["s.toml", "r.json", "r.html"].map(|it| cluster.folder().join(it));
    let text = "\u{feff}# Soirée\r\nbehaviour = \"crowd\"\r\nseed = 7\r\n\
                stages = [\"ramp:6:1s\", \"hold:2s\", \"spike:12:1s\", \"ramp:12:0s\", \"hold:2s\", \"ramp:0:0s\"]\r\n\
                thresholds = [\"stages.2.bots.peak==6\"]\r\n";
    fs::write(&scenario, text).unwrap();
    let mut command =
        cluster.command(&["bots", "--seed", "8", "--threshold", "stages.bots.peak<=6"]);
    command
        .arg("--scenario")
        .arg(&scenario)
        .arg("--report")
        .arg(&report)
        .arg("--report")
        .arg(&page);
    let (ran, report) = (run(&mut command), read(&report));

    assert!(ran.status == 99 && ran.err.contains("stage 3 of 6: spiking to 12 bots"), "{ran:?}");
    assert_eq!(each(&report["thresholds"], "/held"), json!([true, false]));
    assert!(report["seed"] == 8 && report["behaviour"] == "crowd", "{report}");
    assert_eq!(each(&report["stages"], "/bots/requested"), json!([6, 6, 12, 12, 12, 0]));
    assert_eq!(each(&report["stages"], "/judged"), json!([false, true, true, false, true, false]));
    assert!(report["join_ms"]["samples"] == 12 && report["disconnects"] == 0, "{report}");

    let count = |of: &Value| of["snapshots"]["samples"].as_u64().unwrap();
    let zones = report["zones"].as_array().unwrap();
    assert_eq!(count(&report), zones.iter().map(count).sum::<u64>());
    assert_eq!(
        count(&report),
        [1, 2, 4].iter().map(|at| count(&report["stages"][at])).sum::<u64>()
    );
    assert_ne!(report["generator"]["lateness_ms"]["samples"], 0);
    let is_positive = |figure: &Value| figure.as_f64().is_some_and(|figure| figure > 0.0);
    assert!(zones.len() == 2 && is_positive(&report["generator"]["cpu_cores"]), "{report}");
    for zone in zones {
        for field in ["cpu_cores", "cpu_us_per_player_tick", "memory_bytes", "memory_before_bytes"]
        {
            assert!(is_positive(&zone[field]), "{field} in {zone}");
        }
        let delivered = &zone["snapshots"]["delivered"];
        assert!(is_positive(delivered) && delivered.as_f64() <= Some(1.0), "{zone}");
    }

    let page = fs::read_to_string(page).unwrap();
    assert!(page.contains("stages.bots.peak&lt;=6: it was") && page.contains("memory, MB"));
    assert!(!["<script", "src=", "href=", "url("].iter().any(|outside| page.contains(outside)));
}

#[test]
fn snapshots_that_a_link_loses_are_not_delivered() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &["--layers", "Meadows=0"]);
    let _zone = cluster.add_zone_behind_proxy("Meadows", 0, 0.1);
    let flags = "--count 6 --duration 3s --behaviour crowd --threshold snapshots.delivered==1";
    let (ran, report) = bots(&cluster, flags);
    assert!(ran.status == 99 && ran.out.contains("delivered==1: it was 0."), "{ran:?} {report}");
}

#[test]
fn a_search_finds_the_largest_count_that_holds() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &[]);
    let flags = "--search --count 4 --duration 2s --behaviour crowd --threshold bots.peak<=3";
    let (ran, report) = bots(&cluster, flags);
    let search = &report["search"];
    assert_eq!(each(&search["trials"], "/count"), json!([1, 2, 4, 3]));
    assert!(search["largest"] == 3 && report["bots"]["peak"] == 3, "{search}");
    assert!(ran.succeeded().contains("3 bots held, and 4 bots did not hold: bots.peak<=3"));
}

#[test]
fn a_soak_replaces_bots_and_ctrl_c_still_writes_its_reports() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &[]);
    let [report, page] = ["r.json", "r.html"].map(|name| cluster.folder().join(name));
    let mut command =
        cluster.command(&["bots", "--count", "6", "--duration", "1h", "--churn", "1"]);
    command.arg("--report").arg(&report).arg("--report").arg(&page);
    let mut soak = Process::start(command.stdout(Stdio::null()));
    soak.wait_for_log("holding");
    let names =
        || -> Vec<_> { cluster.admin("players").iter().map(|it| it["name"].clone()).collect() };
    let first = names();
    soak.wait_for_log("hold: ");
    until("a newcomer plays", || names().iter().any(|name| !first.contains(name)));

    assert_eq!(soak.end_with(Signal::INT).code(), Some(99));
    assert!(soak.log().contains(" disconnects=0"), "it tells its progress");
    let report = read(&report);
    assert_eq!(report["missed"][0], "the run was cut short");
    assert!(report["bots"]["churned"] != 0 && report["bots"]["lost"] == 0, "{report}");
    let memory = format!("/zones/{}/memory_bytes", report["zones"][0]["id"].as_str().unwrap());
    let has_memory = |moment: &Value| moment.pointer(&memory).is_some_and(Value::is_u64);
    assert!(report["timeline"].as_array().unwrap().iter().any(has_memory), "{report}");
    assert!(fs::read_to_string(page).unwrap().contains("the run was cut short"));
}

#[test]
fn shards_merge_into_one_verdict() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &[]);
    let [one, two, whole] = ["1.json", "2.json", "all.json"].map(|it| cluster.folder().join(it));
    let start = humantime::format_rfc3339(SystemTime::now() + Duration::from_secs(2)).to_string();
    let shards = [("1/2", &one), ("2/2", &two)].map(|(shard, path)| {
        let mut command = cluster.command(&["bots", "--shard", shard, "--start-at", &start]);
        command
            .args("--count 7 --duration 2s --behaviour crowd --threshold bots.peak<=4".split(' '));
        Process::start(command.arg("--report").arg(path).stdout(Stdio::null()))
    });
    shards.into_iter().for_each(|mut shard| assert!(shard.wait().success()));
    let merge = |paths: &[&Path]| {
        run(waystone(&["bots", "--report"]).arg(&whole).arg("--merge").args(paths))
    };

    let ran = merge(&[&two, &one]);
    assert!(ran.status == 99 && ran.out.contains("bots.peak<=4: it was 7"), "{ran:?}");
    let [first, second, merged] = [&one, &two, &whole].map(|path| read(path));
    for field in ["/input_ack_ms/samples", "/snapshots/samples", "/zones/0/players"] {
        let of = |report: &Value| report.pointer(field).unwrap().as_u64().unwrap();
        assert_eq!(of(&merged), of(&first) + of(&second), "{field}");
    }
    let slowest = |report: &Value| report["input_ack_ms"]["max"].as_f64().unwrap();
    assert_eq!(slowest(&merged), slowest(&first).max(slowest(&second)));

    let ran = merge(&[&one]);
    assert!(ran.status == 99 && ran.out.contains("shard 2 is missing"), "{ran:?}");
    merge(&[&one, &one]).failed(2, "shard 1 is there already");
    merge(&[&one, &whole]).failed(2, "one of the files to merge");
    run(waystone(&["bots", "--merge"]).arg(&whole)).failed(2, "not a shard's report");
}

#[test]
fn a_course_that_makes_no_sense_is_refused_before_any_cluster_is_sought() {
    for (flags, cause) in [
        ("--duration 5s", "say how many bots"),
        ("--count 5 --stage spike:5:1s", "cannot go with --count"),
        ("--stage hold:1s", "put a ramp before it"),
        ("--count 5 --zone z --behaviour gates", "`gates` bots must leave it"),
        ("--count 5 --shard 1/2", "needs --report FILE.json"),
        ("--count 5 --shard 1/2 --search", "cannot be sharded"),
        ("--count 5 --report r.txt", "ends in .json or .html"),
        ("--scenario no-such.toml", "cannot read no-such.toml"),
    ] {
        run(waystone(&["bots"]).args(flags.split(' '))).failed(2, cause);
    }
}
