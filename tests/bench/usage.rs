//! What a process has used, as Linux tells it.

use std::{fs, process::Command};

use crate::support::run;

/// Linux has given these times in hundredths of a second on every common platform.
const TICKS_PER_SECOND: f64 = 100.0;

/// With its children's, living or ended, as PostgreSQL has one for each connection.
pub(crate) fn cpu_seconds(pid: u32) -> f64 {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    let times = stat.rsplit(") ").next().unwrap().split(' ').skip(11).take(4);
    let own: f64 = times.map(|ticks| ticks.parse::<f64>().unwrap()).sum();
    let children = run(Command::new("pgrep").args(["-P", &pid.to_string()])).out;
    own / TICKS_PER_SECOND
        + children.lines().map(|child| cpu_seconds(child.parse().unwrap())).sum::<f64>()
}

/// Of this process.
pub(crate) fn resident_mb() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let kb = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    kb.trim_end_matches("kB").trim().parse::<f64>().unwrap() / 1e3
}
