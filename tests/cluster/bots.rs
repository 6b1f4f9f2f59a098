use serde_json::Value;

use crate::support::*;

on_both_stacks!(two_hundred_bots_cross_with_no_failed_handoff);

pub(crate) fn bots(cluster: &Cluster, flags: &str) -> (Ran, Value) {
    let path = cluster.folder().join("report.json");
    let ran = run(cluster.command(&["bots"]).args(flags.split(' ')).arg("--report").arg(&path));
    let report =
        serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap_or_else(|_| panic!("{ran:?}"));
    (ran, report)
}

/// Bots that play until they are told to stop.
pub(crate) struct Load {
    process: Process,
    report: std::path::PathBuf,
}

impl Load {
    /// Returns once all are in play.
    pub(crate) fn start(cluster: &Cluster, flags: &str) -> Self {
        let name: String = flags.matches(char::is_alphanumeric).take(60).collect();
        let report = cluster.folder().join(format!("{name}.json"));
        let mut command = cluster.command(&["bots", "--duration", "2h"]);
        let process = Process::start(
            command
                .arg("--report")
                .arg(&report)
                .args(flags.split(' '))
                .stdout(std::process::Stdio::null()),
        );
        process.wait_for_log("holding");
        Self { process, report }
    }

    pub(crate) fn log(&self) -> String {
        self.process.log()
    }

    pub(crate) fn finish(mut self) -> Value {
        self.process.end_with(rustix::process::Signal::INT);
        serde_json::from_slice(&std::fs::read(self.report).unwrap()).unwrap()
    }
}

fn two_hundred_bots_cross_with_no_failed_handoff(stack: Stack) {
    let _machine = take_the_machine();
    let cluster = Cluster::start(stack, &[]);
    let (ran, report) = bots(&cluster, "--count 200 --duration 15s --behaviour gates");
    ran.succeeded();
    assert!(report["passed"] == true && report["bots"]["peak"] == 200, "{report}");
    assert!(report["handoff"]["failed"] == 0 && report["disconnects"] == 0, "{report}");
    assert!(report["handoff"]["count"].as_u64().unwrap() >= 200, "{report}");
    assert_eq!(report["zones"].as_array().unwrap().len(), 2);
    assert!(cluster.admin("players").len() < 200, "they log out");
}

#[test]
fn wanderers_with_real_logins_walk_to_their_land_and_stay_in_it() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &[]);
    let (ran, report) = bots(
        &cluster,
        "--count 10 --ramp 1s --duration 5 --behaviour wander --land ashlands --real-logins",
    );
    ran.succeeded();
    let trips = |stage: usize| report["stages"][stage]["handoff"]["count"].as_u64().unwrap();
    assert!(report["accounts"] == "real" && trips(0) + trips(1) == 10, "{report}");
    assert_eq!(cluster.operate("remove-test-accounts")["removed"], 0);
    // The last may still have been on its way through the Meadows when the hold began.
    let zones = report["zones"].as_array().unwrap();
    let zone = zones.iter().find(|zone| zone["land"] == "Ashlands").expect("some got there");
    assert_eq!(zone["players"], 10, "{report}");
    let figures = [
        &report["bytes_per_player_s"],
        &report["snapshot_gap_ms"]["p50"],
        &report["input_ack_ms"]["p99"],
        &zone["tick_ms"]["p99"],
    ];
    assert!(figures.iter().all(|figure| figure.as_f64() > Some(0.0)), "{report}");
}

#[test]
fn shut_gates_are_failed_handoffs_and_a_missed_threshold_exits_with_99() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &["--layers", "Ashlands=0"]);
    let (ran, report) =
        bots(&cluster, "--count 4 --duration 10s --behaviour gates --threshold handoff.failed==0");
    assert!(ran.status == 99 && report["passed"] == false, "{ran:?}");
    assert!(ran.out.contains("the gate to Ashlands is shut"), "{ran:?}");
    assert_eq!(report["missed"][0], "no trip went through");
}
