//! A `waystone local`, and the ways of looking into it.

use std::{
    collections::HashMap,
    path::PathBuf,
    process::{Command, Stdio},
};

use prost::Message;
use rustix::process::Signal;
use serde_json::Value;
use tempfile::TempDir;
use tonic::transport::Channel;
use waystone_local::{CLUSTER_ENV, read_cluster_env};
use waystone_native::Gateway;
use waystone_net::grpc::{self, Trust};
use waystone_proto::v1::Vitals;

use super::{
    Console, Consul, Postgres, Process, Ran, Redis, Stores, block_on, eventually, execute, run,
    signal, until, waystone, waystone_at,
};

pub(crate) enum Stack {
    Embedded,
    Real(Box<(Postgres, Redis, Consul)>),
}

impl Stack {
    pub(crate) fn real() -> Option<Self> {
        Some(Self::Real(Box::new((Postgres::start()?, Redis::start()?, Consul::start()?))))
    }

    /// With commits that wait for the disk, for figures that mean something.
    pub(crate) fn durable() -> Option<Self> {
        Some(Self::Real(Box::new((
            Postgres::start_with("fsync=on")?,
            Redis::start()?,
            Consul::start()?,
        ))))
    }
}

pub(crate) struct Cluster {
    pub(crate) local: Process,
    pub(crate) stack: Stack,
    command: Command,
    folder: TempDir,
}

impl Cluster {
    pub(crate) fn start(stack: Stack, flags: &[&str]) -> Self {
        Self::start_as(stack, waystone(&[&["local", "--port", "0"], flags].concat()))
    }

    pub(crate) fn start_as(stack: Stack, command: Command) -> Self {
        // With a space, as people's folders have.
        Self::start_in(stack, command, TempDir::with_prefix("waystone test ").unwrap())
    }

    pub(crate) fn start_in(stack: Stack, mut command: Command, folder: TempDir) -> Self {
        command.arg("--data").arg(folder.path()).stdout(Stdio::null());
        if let Stack::Real(servers) = &stack {
            let (postgres, redis, consul) = &**servers;
            command.args([
                "--database-url",
                &postgres.url(),
                "--redis-url",
                &redis.url(),
                "--consul",
                &consul.url(),
            ]);
        }
        let local = Self::launch(&mut command, &folder);
        Self { local, stack, command, folder }
    }

    fn launch(command: &mut Command, folder: &TempDir) -> Process {
        let mut local = Process::start(command);
        local.parting_signal = Signal::INT;
        until("the cluster is up", || {
            assert!(!local.has_ended());
            folder.path().join(CLUSTER_ENV).exists()
        });
        local
    }

    /// Ctrl-C, and then the same command again.
    pub(crate) fn restart(&mut self) {
        assert!(self.local.end_with(Signal::INT).success());
        self.local = Self::launch(&mut self.command, &self.folder);
    }

    pub(crate) fn servers(&mut self) -> &mut (Postgres, Redis, Consul) {
        let Stack::Real(servers) = &mut self.stack else { panic!("this cluster is embedded") };
        servers
    }

    pub(crate) fn folder(&self) -> PathBuf {
        self.folder.path().to_owned()
    }

    pub(crate) fn variables(&self) -> HashMap<String, String> {
        read_cluster_env(self.folder.path()).unwrap()
    }

    pub(crate) fn stores(&self) -> Stores {
        let variables = self.variables();
        let live = variables.get("WAYSTONE_REDIS_URL").or(variables.get("WAYSTONE_STAND_IN_URL"));
        Stores { database: variables["WAYSTONE_DATABASE_URL"].clone(), live: live.unwrap().clone() }
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = waystone_at(self.command.get_program(), arguments);
        command.arg("--data").arg(self.folder.path());
        command
    }

    /// Needs a Tokio runtime.
    pub(crate) fn gateway(&self) -> Gateway {
        Gateway::new(&self.variables()["WAYSTONE_GATEWAY"].parse().unwrap(), None).unwrap()
    }

    /// To the gateway, with none of the real client behind it.
    pub(crate) fn channel(&self) -> Channel {
        let address = &self.variables()["WAYSTONE_GATEWAY"];
        let (authority, pin) = address.trim_start_matches("https://").split_once('#').unwrap();
        grpc::channel(authority, &Trust::Pinned(pin.parse().unwrap())).unwrap()
    }

    pub(crate) fn console(&self) -> Console {
        Console::start(self.command(&["console", "--json"]))
    }

    /// Registered, and in play in Ember.
    pub(crate) fn player(&self, name: &str) -> Console {
        let mut console = self.console();
        console.register(name);
        console.login(name);
        console
    }

    pub(crate) fn try_admin(&self, command: &str) -> Ran {
        run(self.command(&["admin", "--json"]).args(command.split(' ')))
    }

    #[track_caller]
    pub(crate) fn operate(&self, command: &str) -> Value {
        serde_json::from_str(&self.try_admin(command).succeeded()).unwrap()
    }

    /// The id of the stack that it is in.
    #[track_caller]
    pub(crate) fn give(&self, name: &str, item: u32) -> Value {
        self.operate(&format!("give {name} {item}"))["id"].clone()
    }

    pub(crate) fn execute(&self, statement: &str) {
        block_on(execute(&self.variables()["WAYSTONE_DATABASE_URL"], statement));
    }

    /// Of a character who has played, and is logged out.
    pub(crate) fn set_vitals(&self, name: &str, vitals: Vitals) {
        let hex = hex::encode(vitals.encode_to_vec());
        let blob = match self.stack {
            Stack::Embedded => format!("x'{hex}'"),
            Stack::Real(_) => format!("decode('{hex}', 'hex')"),
        };
        self.execute(&format!("UPDATE characters SET vitals = {blob} WHERE account = (SELECT id FROM accounts WHERE name = '{name}')"));
    }

    pub(crate) fn children(&self) -> Vec<u32> {
        let listed = run(Command::new("pgrep").args(["-P", &self.local.child.id().to_string()]));
        listed.succeeded().lines().map(|pid| pid.parse().unwrap()).collect()
    }

    pub(crate) fn gateway_pid(&self) -> Option<u32> {
        let listed = run(Command::new("pgrep").args([
            "-P",
            &self.local.child.id().to_string(),
            "-f",
            " gateway --port",
        ]));
        listed.out.trim().parse().ok()
    }

    pub(crate) fn admin(&self, what: &str) -> Vec<Value> {
        serde_json::from_str(&run(&mut self.command(&["admin", what, "--json"])).succeeded())
            .unwrap()
    }

    /// Those that have a land.
    pub(crate) fn zones(&self) -> Vec<Value> {
        self.admin("zones").into_iter().filter(|zone| zone["state"] != "standby").collect()
    }

    #[track_caller]
    pub(crate) fn zone_of(&self, land: &str) -> Value {
        self.admin("zones").into_iter().find(|zone| zone["land"] == land).unwrap()
    }

    pub(crate) fn signal_zone(&self, zone: &Value, with: Signal) {
        signal(zone["pid"].as_u64().unwrap() as u32, with);
    }

    /// Never inside a SQLite write, which would hold up every other process.
    pub(crate) fn pause_zone(&self, zone: &Value) {
        let (database, stand_in) = waystone_local::sqlite_urls(self.folder.path());
        block_on(async {
            let mut locks = Vec::new();
            for url in [database, stand_in].iter().filter(|_| matches!(self.stack, Stack::Embedded))
            {
                let pool = sqlx::SqlitePool::connect(url).await.unwrap();
                locks.push(pool.begin_with("BEGIN IMMEDIATE").await.unwrap());
            }
            self.signal_zone(zone, Signal::STOP);
            for lock in locks {
                lock.rollback().await.unwrap();
            }
        });
    }

    /// Started with nothing but the variables of `cluster.env`, as an operator would.
    pub(crate) fn add_zone(&self, world: &str, land: &str, flags: &[&str]) -> (Process, Value) {
        let mut command = waystone(&[&["zone", "--world", world, "--land", land], flags].concat());
        let process = Process::start(command.envs(self.variables()));
        let is_it = |zone: &Value| zone["pid"] == process.child.id();
        let listing =
            eventually("the zone is listed", || self.admin("zones").into_iter().find(is_it));
        (process, listing)
    }
}
