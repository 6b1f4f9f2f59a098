//! Each workload, and the target that it is held to.

use std::time::{Duration, SystemTime};

use crate::{
    copies::Dungeon,
    fidelity,
    island::{Island, percentile},
    load::{self, Measured},
    support::{Cluster, Stack, setting},
    table::Table,
    usage::resident_mb,
};

const ONE_LAND: &str = "Meadows=1,Ashlands=0";
/// For wanderers to settle into their long-run spread, which is densest in the middle.
const SETTLE_TICKS: u32 = 1200;

pub(crate) fn hold() -> Duration {
    Duration::from_secs(setting("MEASURE_SECONDS", 30))
}

pub(crate) fn in_one_zone(count: u32, behaviour: &str, more: &str, hold: Duration) -> Measured {
    let flags = format!(
        "--count {count} --behaviour {behaviour} --land Meadows --ramp {}ms --warm-up {}s{more}",
        count * 5,
        setting("MEASURE_WARM_UP", 30)
    );
    load::run(&mut load::cluster(ONE_LAND), &flags, hold)
}

pub(crate) fn record_load(table: &mut Table, what: &str, run: &Measured) {
    table.load(what, run.zone_cores(), run.get("generator.cpu_cores"), &run.stores);
}

/// The words for it, and whether it is playable.
pub(crate) fn pace(run: &Measured) -> (String, bool) {
    let [hertz, delivered, ack, tick] =
        ["snapshots.per_s", "snapshots.delivered", "input_ack_ms.p99", "zones.0.tick_ms.p99"]
            .map(|field| run.get(field));
    let words = format!(
        "{hertz:.1} Hz, {:.2}% delivered, ack p99 {ack:.0} ms, tick p99 {tick:.0} ms",
        delivered * 100.0
    );
    (words, run.counts() && hertz >= 19.8 && delivered >= 0.99 && ack < 150.0)
}

pub(crate) fn fidelity(table: &mut Table) {
    let mut island = Island::new(1000, 50);
    for _ in 0..SETTLE_TICKS {
        island.tick();
    }
    for (what, loss) in [("Fidelity at 1,000", 0.0), ("The same with 5% loss", 0.05)] {
        island.loss = loss;
        let fidelity::Fidelity { nearest_error_m, known_error_m, wrong_for_s } =
            fidelity::measure(&mut island, 600);
        table.target(
            what,
            "nearest 32 within 0.3 m at p99; all known within 1 s",
            format!("{nearest_error_m:.2} m, and {known_error_m:.2} m for all in sight; {wrong_for_s:.2} s at worst"),
            nearest_error_m <= 0.3 && wrong_for_s <= 1.0,
        );
    }
}

pub(crate) fn crowd(table: &mut Table) {
    let run = in_one_zone(1000, "crowd", "", hold());
    let (words, is_playable) = pace(&run);
    let measured = format!("{words}, {:.1} KB/s", run.get("bytes_per_player_s") / 1e3);
    table.target("`crowd` of 1,000", "20 Hz, one datagram a tick", measured, is_playable);
    record_load(table, "1,000 `crowd`", &run);
}

pub(crate) fn gates(table: &mut Table) {
    let flags = "--count 500 --behaviour gates --ramp 10s --warm-up 5s";
    let run = load::run(&mut load::cluster("Meadows=1,Ashlands=1"), flags, hold());
    let [p50, p99, count, failed] = ["gap_ms.p50", "gap_ms.p99", "count", "failed"]
        .map(|field| run.get(&format!("handoff.{field}")));
    table.target(
        "Handoff gap, 500 `gates`",
        "p50 under 60 ms, p99 under 100 ms, none failed",
        format!("{p50:.0} ms and {p99:.0} ms; {failed} of {count} failed"),
        run.counts() && count > 0.0 && p50 < 60.0 && p99 < 100.0 && failed == 0.0,
    );
    record_load(
        table,
        &format!("500 `gates`, {:.0} trips a second", count / hold().as_secs_f64()),
        &run,
    );
}

/// Through a proxy that adds 100 ms to the round trip, and loses 5% of packets each way.
pub(crate) fn lossy(table: &mut Table) {
    let cluster = Cluster::start(Stack::Embedded, &["--layers", "Meadows=0,Ashlands=0,Barrow=0"]);
    let _zones = ["Meadows", "Ashlands"].map(|land| cluster.add_zone_behind_proxy(land, 100, 0.05));
    let run = load::Bots::start(&cluster, "--count 50 --behaviour gates", 2 * hold()).finish();
    let [p50, p99, count, failed] = ["gap_ms.p50", "gap_ms.p99", "count", "failed"]
        .map(|field| run.get(&format!("handoff.{field}")));
    let corrected = run.get("correction_m.p99");
    table.target(
        "A gate's pause on a lossy link",
        "p99 under 400 ms",
        format!("{p99:.0} ms at p99, {p50:.0} ms at p50; {failed} of {count} failed; corrections {corrected:.3} m at p99"),
        run.counts() && count > 0.0 && p99 < 400.0 && failed == 0.0,
    );
}

/// A quarter each, by four generators at once.
pub(crate) fn mix(table: &mut Table) {
    let mut cluster = load::cluster("Meadows=1,Ashlands=1");
    let count = setting("MEASURE_MIX", 250);
    // Or one generator's arrivals and logouts would fall in another's measurement.
    let start = humantime::format_rfc3339_seconds(SystemTime::now() + Duration::from_secs(10));
    let mut generators = ["quest", "raid", "market", "gates"].map(|behaviour| {
        let flags = format!(
            "--count {count} --behaviour {behaviour} --ramp 10s --warm-up 20s --start-at {start}"
        );
        load::Bots::start(&cluster, &flags, hold())
    });
    generators.iter_mut().for_each(load::Bots::wait_for_hold);
    let stores = load::watch_stores(&mut cluster, hold() / 2);
    let runs = generators.map(load::Bots::finish);
    let each = |field| runs.iter().map(move |run| run.get(field));
    let (hertz, ack) = (
        each("snapshots.per_s").fold(f64::MAX, f64::min),
        each("input_ack_ms.p99").fold(0.0, f64::max),
    );
    let [kb_s, packets] =
        ["bytes_per_player_s", "packets_per_player_s"].map(|field| each(field).sum::<f64>() / 4.0);
    // Those who cross gates see both zones.
    let cores = runs[3].zone_cores();
    table.target(
        &format!("{count} each of `quest`, `raid`, `market` and `gates`"),
        "20 Hz, ack p99 under 150 ms",
        format!(
            "{hertz:.1} Hz and {ack:.0} ms for the worst kind; a player costs {:.1} µs a tick, {:.1} KB/s and {:.2} packets a tick",
            cores * 1e6 / (4 * count * 20) as f64, kb_s / 1e3, packets / 20.0
        ),
        runs.iter().all(|run| pace(run).1),
    );
    table.load("That mix", cores, each("generator.cpu_cores").sum(), &stores);
}

pub(crate) fn island(table: &mut Table) {
    let mut island = Island::new(10_000, 0);
    for _ in 0..setting("MEASURE_WARM_UP", 30) * 20 {
        island.tick();
    }
    island.bytes_sent = 0;
    let mut ticks_ms: Vec<_> = (0..200).map(|_| island.tick().as_secs_f64() * 1e3).collect();
    let [p50, p99] = [0.5, 0.99].map(|share| percentile(&mut ticks_ms, share));
    let bytes = island.bytes_sent / 200 / 10_000;
    let measured = format!("p50 {p50:.0} ms, p99 {p99:.0} ms, for {bytes} bytes a player");
    table.target("10,000 on one island, no sockets", "inside a 50 ms tick", measured, p99 < 50.0);
}

/// More bots than the machine can carry, at a zone whose `--capacity` would let them all in.
pub(crate) fn overload(table: &mut Table) {
    let count = setting("MEASURE_OVERLOAD", 5000) as u32;
    let run = in_one_zone(count, "wander", "", hold());
    let (playing, dropped) = (run.get("zones.0.players"), run.get("disconnects"));
    let measured = format!("{playing} let in, {dropped} disconnects, {}", pace(&run).0);
    let holds = dropped == 0.0 && run.get("snapshots.per_s") >= 15.0;
    table.target(
        &format!("{count} offered to one zone"),
        "no collapse: 15 Hz, nobody dropped",
        measured,
        holds,
    );
}

pub(crate) fn items(table: &mut Table) {
    let run = in_one_zone(500, "everything", "", hold());
    record_load(table, "500 `everything`, each moving an item every 5 s", &run);
}

pub(crate) fn market(table: &mut Table) {
    let run = in_one_zone(500, "market", "", hold());
    let [p50, p99, answers, faults] =
        ["answer_ms.p50", "answer_ms.p99", "answer_ms.samples", "items.ledger_faults"]
            .map(|field| run.get(field));
    let rate = answers / run.get("hold_s");
    let measured = format!("{p99:.0} ms at p99, {p50:.0} ms at p50, {rate:.0} requests a second");
    table.target(
        "500 `market`",
        "answers within 150 ms at p99",
        measured,
        run.counts() && faults == 0.0 && p99 < 150.0,
    );
    record_load(table, "500 `market`", &run);
}

pub(crate) fn raid(table: &mut Table) {
    let flags = "--count 200 --behaviour raid --warm-up 20s";
    let run = load::run(&mut load::cluster("Meadows=1,Ashlands=1"), flags, hold());
    let (words, is_playable) = pace(&run);
    table.target(
        "200 `raid` on the Colossus",
        "20 Hz",
        words,
        is_playable && run.get("fights.blows") > 0.0,
    );
    record_load(table, "200 `raid`", &run);
}

pub(crate) fn dungeon(table: &mut Table) {
    let flags = "--count 300 --behaviour dungeon --land Barrow --ramp 10s --warm-up 30s";
    let run = load::run(&mut load::cluster_with(&["--layers", "Ashlands=0"]), flags, hold());
    let (words, is_playable) = pace(&run);
    let has_fought = run.get("fights.blows") > 0.0;
    table.target(
        "100 parties of 3 `dungeon` in one zone",
        "20 Hz",
        words,
        is_playable && has_fought,
    );
    record_load(table, "300 `dungeon`", &run);
}

pub(crate) fn copies(table: &mut Table) {
    let [mut bare, mut used] = [0, 1000].map(|empty_copies| {
        let mut dungeon = Dungeon::new();
        dungeon.enter();
        for _ in 0..empty_copies {
            let visitor = dungeon.enter();
            dungeon.tick();
            dungeon.leave(visitor);
        }
        assert_eq!(dungeon.zone.status().copies, empty_copies + 1);
        dungeon
    });
    // In turn, so that the machine's noise falls on both.
    let ticks =
        (0..10_000).map(|_| (bare.tick().as_secs_f64() * 1e6, used.tick().as_secs_f64() * 1e6));
    let (mut bare_us, mut used_us): (Vec<_>, Vec<_>) = ticks.unzip();
    let [bare_us, used_us] = [&mut bare_us, &mut used_us].map(|ticks| percentile(ticks, 0.5));
    let ratio = used_us / bare_us;
    let measured = format!("{used_us:.1} µs against {bare_us:.1} µs: {ratio:.2} times");
    table.target(
        "A tick of one player beside 1,000 empty copies",
        "as with none",
        measured,
        ratio < 1.1,
    );

    drop(used);
    let megabytes = [(); 6].map(|()| {
        for _ in 0..20 * 60 {
            let visitor = bare.enter();
            (0..20).for_each(|_| _ = bare.tick());
            bare.leave(visitor);
        }
        resident_mb()
    });
    table.target(
        "Memory over two hours, with a new copy each second",
        "flat: the last 20 minutes within 5% of the first",
        format!("{megabytes:.1?} MB, with {} copies kept", bare.zone.status().copies),
        megabytes[5] <= megabytes[0] * 1.05,
    );
}

pub(crate) fn soak(table: &mut Table) {
    let minutes = setting("MEASURE_SOAK_MINUTES", 20);
    let run = in_one_zone(1000, "wander", " --churn 10", Duration::from_secs(minutes * 60));
    let zone = run.report["zones"][0]["id"].as_str().unwrap();
    let moments = run.report["timeline"].as_array().unwrap().iter();
    let mut megabytes: Vec<_> = moments
        .filter(|moment| moment["stage"] == "hold")
        .filter_map(|moment| Some(moment["zones"][zone]["memory_bytes"].as_f64()? / 1e6))
        .collect();
    let quarter = megabytes.len() / 4;
    let quarters: Vec<_> = megabytes
        .chunks_exact_mut(quarter)
        .take(4)
        .map(|quarter| percentile(quarter, 0.5))
        .collect();
    table.target(
        &format!("Memory over {minutes} minutes, 10 of 1,000 replaced a second"),
        "flat: the last quarter within 5% of the first",
        format!("{quarters:.1?} MB by quarter; {} replaced", run.get("bots.churned")),
        run.counts() && quarters[3] <= quarters[0] * 1.05,
    );
}
