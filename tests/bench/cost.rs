//! What a player costs a zone, and how many a zone holds.

use waystone_proto::limits::TICKS_PER_SECOND;

use crate::{
    baseline,
    load::{self, Measured},
    runs::{hold, in_one_zone, pace, record_load},
    support::setting,
    table::Table,
    usage::cpu_seconds,
};

impl Measured {
    pub(crate) fn cpu_us(&self) -> f64 {
        self.get("zones.0.cpu_us_per_player_tick")
    }

    pub(crate) fn memory_kb(&self) -> f64 {
        let rise = self.get("zones.0.memory_bytes") - self.get("zones.0.memory_before_bytes");
        rise / self.get("zones.0.players") / 1e3
    }

    fn packets_a_tick(&self) -> f64 {
        self.get("packets_per_player_s") / f64::from(TICKS_PER_SECOND)
    }

    fn bytes(&self) -> f64 {
        self.get("bytes_per_player_s")
    }
}

pub(crate) fn cost(table: &mut Table) {
    let plain_us = baseline::measure(1000, hold().min(std::time::Duration::from_secs(30)));
    let [wander, idle, steer] =
        ["wander", "idle", "steer"].map(|it| in_one_zone(1000, it, "", hold()));
    let fewer = in_one_zone(400, "wander", "", hold());

    let (us, ratio) = (wander.cpu_us(), wander.cpu_us() / plain_us);
    let measured = format!("{us:.1} µs against {plain_us:.1} µs: {ratio:.2} times");
    let what = "Zone CPU a player-tick at 1,000, against plain quinn";
    table.target(what, "0.55", measured, wander.counts() && ratio <= 0.55);
    table.target("", "then toward 0.33", "the same".to_owned(), wander.counts() && ratio <= 0.33);

    let packets = wander.packets_a_tick();
    table.target(
        "Packets a player-tick, both ways",
        "1.2",
        format!("{packets:.2}"),
        packets <= 1.2,
    );
    for (count, run, limit) in [("1,000", &wander, 2000.0), ("400", &fewer, 950.0)] {
        let (what, bytes) = (format!("Bytes a player-second at {count}"), run.bytes());
        table.target(&what, &limit.to_string(), bytes.to_string(), run.counts() && bytes <= limit);
    }

    let words = |run: &Measured| {
        let (own, packets, bytes) = (run.cpu_us(), run.packets_a_tick(), run.bytes());
        format!(
            "{own:.1} µs: {:.2} times; {packets:.2} packets a tick, {bytes} bytes a second",
            own / us
        )
    };
    let is_cheap = idle.counts() && idle.cpu_us() <= us / 3.0;
    table.target(
        "An `idle` player, against a wandering one",
        "a third of the CPU",
        words(&idle),
        is_cheap,
    );
    table.target(
        "A `steer` player, likewise",
        "20 Hz; its cost reported",
        words(&steer),
        pace(&steer).1,
    );

    record_load(table, "1,000 `wander`", &wander);
    record_load(table, "1,000 `idle`", &idle);
    record_load(table, "1,000 `steer`", &steer);
}

pub(crate) fn full(table: &mut Table) {
    let count = setting("MEASURE_FULL", 3000) as u32;
    let run = in_one_zone(count, "wander", "", hold());
    let (let_in, (words, is_playable)) = (run.get("bots.peak"), pace(&run));
    table.target(
        &format!("{count} in one zone"),
        "all let in, ack p99 under 150 ms",
        format!("{let_in} let in; {words}, {:.1} µs a player-tick", run.cpu_us()),
        is_playable && let_in >= count.into(),
    );
    record_load(table, &format!("{let_in} `wander`"), &run);
}

pub(crate) fn fleet(table: &mut Table) {
    let mut cluster = load::cluster("Meadows=20,Ashlands=20");
    std::thread::sleep(std::time::Duration::from_secs(5));
    let zones = cluster.admin("zones");
    let used =
        || zones.iter().map(|zone| cpu_seconds(zone["pid"].as_u64().unwrap() as u32)).sum::<f64>();
    let (before, began) = (used(), std::time::Instant::now());
    let stores = load::watch_stores(&mut cluster, hold());
    let cores = (used() - before) / began.elapsed().as_secs_f64();
    let each = cores / zones.len() as f64;
    table.target("An empty zone", "0.003 of a core", format!("{each:.4}"), each <= 0.003);
    table.load("40 empty zones", cores, 0.0, &stores);
}
