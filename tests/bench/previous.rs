//! This build beside 0.1.0. Each runs its own `local` and its own `bots`.

use std::{env, ffi::OsStr, time::Duration};

use crate::{
    load::{self, Measured},
    runs::hold,
    support::{Cluster, Stack, setting, waystone, waystone_at},
    table::Table,
};

pub(crate) fn previous(table: &mut Table) {
    let old = env::var_os("PREVIOUS_BINARY").expect("tests/measure sets PREVIOUS_BINARY");
    let new = waystone(&[]).get_program().to_owned();
    let warm_up = setting("MEASURE_WARM_UP", 30);

    let wander =
        format!("--count 1000 --behaviour wander --land Meadows --ramp 5s --warm-up {warm_up}s");
    let [before, now] = [&old, &new].map(|binary| measure(binary, &wander));
    let counts = before.counts() && now.counts();
    let mut compare = |what: &str, unit: &str, [before, now]: [f64; 2], counts: bool| {
        let measured = format!("{now:.1} {unit} against {before:.1}: {:.2} times", now / before);
        table.target(what, "no worse than 0.1.0", measured, counts && now <= before);
    };
    compare(
        "Zone CPU a player-tick, at 1,000",
        "µs",
        [&before, &now].map(Measured::cpu_us),
        counts,
    );
    compare("Memory a player, at 1,000", "KB", [&before, &now].map(Measured::memory_kb), counts);

    let gates = "--count 200 --behaviour gates --ramp 4s --warm-up 5s";
    let runs = [&old, &new].map(|binary| measure(binary, gates));
    let pauses = runs.each_ref().map(|run| run.get("handoff.gap_ms.p99"));
    compare(
        "A gate's pause at p99, under 200 `gates`",
        "ms",
        pauses,
        runs.iter().all(Measured::counts),
    );
}

fn measure(binary: &OsStr, flags: &str) -> Measured {
    let mut local = waystone_at(binary, &["local", "--port", "0", "--no-standby"]);
    local.env("WAYSTONE_CAPACITY", "20000");
    let stores = Stack::durable().expect("the stores are not installed");
    let cluster = Cluster::start_as(stores, local);
    // Once a bot has played, the gateway knows the zones, and can say what memory they begin with.
    load::Bots::start(&cluster, "--count 1 --behaviour wander", Duration::from_secs(1)).finish();
    load::Bots::start(&cluster, flags, hold()).finish()
}
