//! The files in deploy/monitoring, on a real Prometheus that watches a real cluster.

use std::{fs, process::Command};

use serde_json::Value;
use tempfile::TempDir;

use crate::{support::*, telemetry::scrape};

const SETTINGS: &str = include_str!("../../deploy/monitoring/prometheus.yaml");
const ALERTS: &str = include_str!("../../deploy/monitoring/alerts.yaml");
const DASHBOARD: &str = include_str!("../../deploy/monitoring/dashboard.json");
const ADAPTER: &str = include_str!("../../deploy/monitoring/adapter-values.yaml");

struct Prometheus {
    _process: Process,
    address: String,
    _folder: TempDir,
}

impl Prometheus {
    /// With the shipped settings, but for the addresses and the pace.
    fn watching(cluster: &mut Cluster) -> Self {
        let log = cluster.local.log();
        let gateway = log.split_once("metrics=").unwrap().1.split_whitespace().next().unwrap();
        let settings = SETTINGS
            .replace("127.0.0.1:7701", gateway)
            .replace("127.0.0.1:27500", &format!("127.0.0.1:{}", cluster.servers().2.port))
            .replace("15s", "1s");
        let (folder, address) = (TempDir::new().unwrap(), format!("127.0.0.1:{}", free_port()));
        fs::write(folder.path().join("prometheus.yml"), settings).unwrap();
        fs::write(folder.path().join("alerts.yaml"), ALERTS).unwrap();
        let mut command = Command::new("prometheus");
        command.current_dir(folder.path()).args(["--web.listen-address", &address]);
        let process = Process::start(&mut command);
        process.wait_for_log("Server is ready");
        Self { _process: process, address, _folder: folder }
    }

    /// The numbers that come back. A quantile of nothing is none.
    fn values(&self, query: &str) -> Vec<f64> {
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let request =
            http.get(format!("http://{}/api/v1/query", self.address)).query(&[("query", query)]);
        let answer: Value = block_on(async { request.send().await.unwrap().json().await.unwrap() });
        let series =
            answer["data"]["result"].as_array().unwrap_or_else(|| panic!("{query}: {answer}"));
        let values = series.iter().map(|one| one["value"][1].as_str().unwrap().parse().unwrap());
        values.filter(|value: &f64| !value.is_nan()).collect()
    }
}

fn dashboard_queries() -> Vec<String> {
    let dashboard: Value = serde_json::from_str(DASHBOARD).unwrap();
    let panels = dashboard["panels"].as_array().unwrap().iter();
    let targets = panels.flat_map(|panel| panel["targets"].as_array().unwrap());
    let filled_in = |target: &Value| {
        let query = target["expr"].as_str().unwrap();
        query.replace("$world", "Ember").replace("$land", ".+").replace("$__rate_interval", "5m")
    };
    targets.map(filled_in).collect()
}

/// `promtool` tests the rules on series that are made up, so it cannot see a misspelt name.
fn metrics_in_alerts() -> impl Iterator<Item = String> {
    let words = ALERTS.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.filter(|word| word.starts_with("waystone_")).map(str::to_owned)
}

#[test]
fn prometheus_finds_the_zones_answers_every_query_and_raises_the_alarm_when_saves_fail() {
    let _machine = share_the_machine();
    let Some(stack) = Stack::real().filter(|_| installed("prometheus")) else { return };
    let mut cluster = Cluster::start(stack, &["--layers", "Ashlands=2"]);
    let prometheus = Prometheus::watching(&mut cluster);
    let mut alice = cluster.player("Alice");
    until("four zones and a standby are scraped", || {
        prometheus.values(r#"up{job="waystone-zone"}"#) == [1.0; 5]
    });

    let rule = ADAPTER.split_once("metricsQuery: ").unwrap().1;
    let fullness = rule.replace("<<.LabelMatchers>>", r#"world="Ember",land="Meadows""#);
    until("the autoscaler would see one in 1,000", || prometheus.values(&fullness) == [0.001]);

    // Dan goes to and fro between the two layers that these are spread over.
    let [_bob, _cara, mut dan] = ["Bob", "Cara", "Dan"].map(|name| {
        let mut player = cluster.player(name);
        player.ok("gate Ashlands");
        player
    });
    let mut friends = ["Bob", "Cara"].into_iter().cycle();
    let mut silent: Vec<_> = dashboard_queries().into_iter().chain(metrics_in_alerts()).collect();
    until("every query has data", || {
        // A rate needs something to happen between two scrapes.
        alice.ok("worlds");
        dan.send(&format!("join {}", friends.next().unwrap()));
        dan.answer();
        cluster.operate("teleport Alice Meadows 0 3");
        silent.retain(|query| prometheus.values(query).is_empty());
        eprintln!("still without data: {silent:?}");
        silent.is_empty()
    });

    let alarm = r#"ALERTS{alertname="WaystoneSavesStuck",alertstate="firing",land="Meadows"}"#;
    assert!(prometheus.values(alarm).is_empty());
    cluster.execute("ALTER TABLE characters ADD CONSTRAINT on_fire CHECK (false) NOT VALID");
    let spot = alice.ok("goto 1 1");
    cluster.local.wait_for_log("on_fire");
    until("the alert fires", || !prometheus.values(alarm).is_empty());
    let failures = r#"sum(waystone_writes_total{kind="save",outcome="failed"})"#;
    assert!(prometheus.values(failures)[0] > 1.0, "saves are tried again");

    cluster.execute("ALTER TABLE characters DROP CONSTRAINT on_fire");
    until("the alert ends", || prometheus.values(alarm).is_empty());
    assert!(!alice.has_heard("reconnecting"));
    alice.ok("logout");
    assert_eq!(alice.login("Alice")["x"], spot["x"]);
}

#[test]
fn every_alert_has_a_test_and_an_entry_in_the_runbook() {
    let runbook = include_str!("../../docs/runbook.md");
    let tests = include_str!("../../deploy/monitoring/alerts.test.yaml");
    let alerts: Vec<_> = ALERTS.lines().filter_map(|line| line.split_once("- alert: ")).collect();
    assert_eq!(alerts.len(), runbook.matches("\n## Waystone").count());
    for (_, name) in alerts {
        assert!(runbook.contains(&format!("\n## {name}\n")), "{name}");
        assert!(tests.contains(&format!("alertname: {name}\n")), "{name}");
    }
}

#[test]
fn a_standby_keeps_no_series_of_a_land_that_it_has_given_up() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &["--idle-limit", "2s"]);
    let mut alice = cluster.player("Alice");
    alice.ok("gate Mire");
    let mire = eventually("it is listed", || {
        cluster.zones().into_iter().find(|zone| zone["land"] == "Mire")
    });
    until("she is counted there", || scrape(&mire).contains("waystone_players{land=\"Mire\""));
    assert!(!scrape(&mire).contains("waystone_standbys"));

    alice.ok("logout");
    until("it stands by", || scrape(&mire).contains("waystone_standbys{world=\"Ember\"} 1"));
    assert!(!scrape(&mire).contains("Mire"));
}

#[test]
fn a_zone_counts_levels_quests_and_gold_and_names_its_build() {
    let _machine = share_the_machine();
    let content = crate::content::exported();
    let quest = r#"quest { id: 1 name: "Q" giver: "Smith" text: "A sword." thanks: "Good." objective { gather: 1 } gold: 7 }"#;
    fs::write(content.path().join("quests.txtpb"), quest).unwrap();
    let cluster = Cluster::start(
        Stack::Embedded,
        &["--no-standby", "--content", content.path().to_str().unwrap()],
    );
    let mut alice = cluster.player("Alice");
    cluster.operate("grant Alice --gold 20 --level 6");
    for command in ["goto 5 3", "accept Q", "buy Sword", "finish Q"] {
        alice.ok(command);
    }
    alice.error("buy Sword");
    let zone = cluster.zone_of("Meadows");
    let build = ["version", "content"].map(|label| format!("{label}={}", zone[label]));
    for (series, label, value) in [
        ("players_by_level", r#"level="5-9""#, "1"),
        ("players_by_level", r#"level="1""#, "0"),
        ("quests_finished_total", "", "1"),
        ("gold_made_total", r#"reason="quest""#, "7"),
        ("gold_spent_total", r#"reason="buy""#, "15"),
        ("build_info", &build[0], "1"),
        ("build_info", &build[1], "1"),
    ] {
        let is_it = |line: &str| {
            line.starts_with(&format!("waystone_{series}{{"))
                && line.contains(label)
                && line.ends_with(&format!("}} {value}"))
        };
        until(&format!("{series} {label} is {value}"), || scrape(&zone).lines().any(is_it));
    }
}
