//! `waystone bots` against a fresh cluster, with what its stores use meanwhile.

use std::{
    fs,
    process::Stdio,
    thread::sleep,
    time::{Duration, Instant},
};

use serde_json::Value;

use crate::{
    support::{Cluster, Process, Server, Stack, block_on, waystone},
    usage::cpu_seconds,
};

/// Each second, and the first three in cores.
#[derive(Default)]
pub(crate) struct Stores {
    pub(crate) postgres: f64,
    pub(crate) redis: f64,
    pub(crate) consul: f64,
    pub(crate) wal_bytes: f64,
}

pub(crate) struct Measured {
    pub(crate) report: Value,
    pub(crate) stores: Stores,
}

impl Measured {
    /// As in `zones.0.players`.
    #[track_caller]
    pub(crate) fn get(&self, field: &str) -> f64 {
        let value = self.report.pointer(&format!("/{}", field.replace('.', "/")));
        value.and_then(Value::as_f64).unwrap_or_else(|| panic!("the report has no {field}"))
    }

    pub(crate) fn zone_cores(&self) -> f64 {
        self.report["zones"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|zone| zone["cpu_cores"].as_f64())
            .sum()
    }

    /// Every bot got in and stayed in, and wanderers kept moving.
    pub(crate) fn counts(&self) -> bool {
        self.report["passed"] == true && self.report["disconnects"] == 0
    }
}

/// With real stores, and commits that wait for the disk.
pub(crate) fn cluster(layers: &str) -> Cluster {
    cluster_with(&["--no-standby", "--layers", &format!("Barrow=0,{layers}")])
}

pub(crate) fn cluster_with(flags: &[&str]) -> Cluster {
    let mut local = waystone(&[&["local", "--port", "0"], flags].concat());
    local.env("WAYSTONE_CAPACITY", "20000");
    Cluster::start_as(Stack::durable().expect("the stores are not installed"), local)
}

/// One `waystone bots` process.
pub(crate) struct Bots {
    process: Process,
    report_path: String,
}

impl Bots {
    pub(crate) fn start(cluster: &Cluster, flags: &str, hold: Duration) -> Self {
        let name: String = flags.matches(char::is_alphanumeric).collect();
        let path = format!("{}/{name}.json", env!("CARGO_TARGET_TMPDIR"));
        let mut command = cluster.command(&[
            "bots",
            "--duration",
            &hold.as_secs().to_string(),
            "--report",
            &path,
        ]);
        fs::remove_file(&path).ok();
        let process = Process::start(command.args(flags.split(' ')).stdout(Stdio::null()));
        Self { process, report_path: path }
    }

    pub(crate) fn wait_for_hold(&mut self) {
        while !self.process.log().contains("holding") {
            assert!(!self.process.has_ended(), "the bots never held");
            sleep(Duration::from_millis(200));
        }
    }

    pub(crate) fn finish(mut self) -> Measured {
        self.process.child.wait().unwrap();
        let report: Value = serde_json::from_slice(&fs::read(&self.report_path).unwrap()).unwrap();
        eprintln!(
            "  {}: missed {}, failures {}",
            self.report_path, report["missed"], report["failures"]
        );
        Measured { report, stores: Stores::default() }
    }
}

pub(crate) fn run(cluster: &mut Cluster, flags: &str, hold: Duration) -> Measured {
    let mut bots = Bots::start(cluster, flags, hold);
    bots.wait_for_hold();
    // Short of the end, when everyone logs out.
    let stores = watch_stores(cluster, hold.mul_f32(0.9));
    Measured { stores, ..bots.finish() }
}

pub(crate) fn watch_stores(cluster: &mut Cluster, time: Duration) -> Stores {
    let (postgres, redis, consul) = cluster.servers();
    let pids = [postgres.pid(), redis.pid(), consul.pid()];
    let read = || (pids.map(cpu_seconds), wal_bytes(&postgres.url()));
    let (began, (cpu_before, wal_before)) = (Instant::now(), read());
    sleep(time);
    let (seconds, (cpu, wal)) = (began.elapsed().as_secs_f64(), read());
    let [postgres, redis, consul] =
        [0, 1, 2].map(|store| (cpu[store] - cpu_before[store]) / seconds);
    Stores { postgres, redis, consul, wal_bytes: (wal - wal_before) / seconds }
}

fn wal_bytes(url: &str) -> f64 {
    block_on(async {
        let database = sqlx::PgPool::connect(url).await.unwrap();
        let written = sqlx::query_scalar("SELECT (pg_current_wal_lsn() - '0/0')::float8");
        written.fetch_one(&database).await.unwrap()
    })
}
