//! A cluster on several hosts, set up as "On several machines" in docs/operations.md says.

use std::{
    collections::BTreeMap,
    fs,
    net::ToSocketAddrs,
    os::unix::fs::{PermissionsExt, chown},
    process::{Command, Stdio},
};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    like,
    support::{PASSWORD, Pki, Process, Ran, SECRET, eventually, run, signal, until, waystone},
};

/// Each has a layer of both lands, and the first two a gateway.
pub(crate) const GAME: [&str; 3] = ["game1", "game2", "game3"];
/// Each also has a Sentinel.
pub(crate) const CONSULS: [&str; 3] = ["consul1", "consul2", "consul3"];
const STORES: [&str; 5] = ["db1", "db2", "pooler", "redis1", "redis2"];
const NOBODY: u32 = 65534;

pub(crate) struct Site {
    processes: BTreeMap<&'static str, Vec<Process>>,
    pki: Pki,
    folder: TempDir,
}

impl Site {
    pub(crate) fn lay_out() -> Self {
        let folder = TempDir::new().unwrap();
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
        let mut network =
            Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/drills/network"));
        run(network.arg(folder.path()).args(GAME).args(CONSULS).args(STORES)).succeeded();
        chown(&folder, Some(NOBODY), None).unwrap();

        let mut site =
            Self { processes: BTreeMap::new(), pki: Pki::for_name("play.example"), folder };
        CONSULS.into_iter().for_each(|host| site.start_consul(host));
        site.start_redis();
        site.start_postgres();
        run(&mut site.waystone("pooler", "migrate --wait 1m")).succeeded();
        GAME.into_iter().for_each(|host| site.start_game(host));
        site.wait_for_zones();
        site
    }

    /// With the variables that every server has.
    fn waystone(&self, host: &str, words: &str) -> Command {
        let mut command = waystone(&words.split(' ').collect::<Vec<_>>());
        let sentinels = format!("redis+sentinel://:{PASSWORD}@{}/waystone", CONSULS.join(","));
        command
            .env("WAYSTONE_DATABASE_URL", "postgres://waystone@pooler:6432/waystone")
            .env("WAYSTONE_REDIS_URL", sentinels);
        command.env("WAYSTONE_CONSUL", "http://consul:8500").env("WAYSTONE_SECRET", SECRET);
        on(host, &command)
    }

    /// A player's program, which knows only the gateways' name.
    pub(crate) fn at_home(&self, home: &str, words: &[&str]) -> Command {
        let mut command = waystone(words);
        command.args(["--gateway", "play.example", "--gateway-ca", &self.pki.files()[0]]);
        on(home, &command)
    }

    pub(crate) fn admin(&self, words: &str) -> Ran {
        run(&mut self.waystone("pooler", &format!("admin --json {words}")))
    }

    pub(crate) fn zones(&self) -> Vec<Value> {
        eventually("the directory answers", || serde_json::from_str(&self.admin("zones").out).ok())
    }

    pub(crate) fn wait_for_zones(&self) {
        until("every zone is up", || {
            self.zones().iter().filter(|zone| zone["state"] == "serving").count() >= 2 * GAME.len()
        });
    }

    pub(crate) fn start_game(&mut self, host: &'static str) {
        let [_, chain, key] = self.pki.files();
        if host != GAME[2] {
            let words = format!("gateway --bind :: --tls-cert {chain} --tls-key {key}");
            self.start(host, self.waystone(host, &words));
        }
        for land in ["Meadows", "Ashlands"] {
            let words = format!(
                "zone --world Ember --land {land} --bind :: --port 7701-7799 --rpc-port 7801-7899 \
                 --advertise {host}.example --internal-host {host}"
            );
            self.start(host, self.waystone(host, &words));
        }
    }

    pub(crate) fn start_consul(&mut self, host: &'static str) {
        let address = (host, 0).to_socket_addrs().unwrap().next().unwrap().ip();
        let settings = json!({
            "server": true, "bootstrap_expect": 3, "node_name": host, "data_dir": self.path(host),
            "bind_addr": address, "client_addr": "0.0.0.0",
            "retry_join": CONSULS, "retry_interval": "1s", "disable_update_check": true,
            "performance": { "raft_multiplier": 1 },
        });
        let file = self.write(&format!("{host}.json"), &settings.to_string());
        self.start(host, on(host, &words(&format!("consul agent -config-file {file}"))));
    }

    fn start_redis(&mut self) {
        self.start_redis_server("redis1", None);
        self.start_redis_server("redis2", Some("redis1"));
        until("the replica is online", || {
            self.ask_redis("redis1", "INFO").contains("state=online")
        });
        for host in CONSULS {
            let settings = format!(
                "protected-mode no\nsentinel resolve-hostnames yes
                 sentinel monitor waystone redis1 6379 2
                 sentinel auth-pass waystone {PASSWORD}
                 sentinel down-after-milliseconds waystone 3000
                 sentinel failover-timeout waystone 10000\n"
            );
            self.write(&format!("{host}.conf"), &settings);
            self.start_sentinel(host);
        }
    }

    pub(crate) fn start_sentinel(&mut self, host: &'static str) {
        let file = self.path(&format!("{host}.conf"));
        self.start(host, on(host, &words(&format!("redis-server {file} --sentinel"))));
    }

    pub(crate) fn start_redis_server(&mut self, host: &'static str, primary: Option<&str>) {
        let follows = primary.map(|host| format!("replicaof {host} 6379")).unwrap_or_default();
        let settings = format!(
            "save \"\"\ndir {}\ndbfilename {host}.rdb\nrepl-diskless-sync-delay 0
             requirepass {PASSWORD}\nmasterauth {PASSWORD}\n{follows}\n",
            self.path("")
        );
        let file = self.write(&format!("{host}.conf"), &settings);
        self.start(host, on(host, &words(&format!("redis-server {file}"))));
    }

    pub(crate) fn ask_redis(&self, host: &str, question: &str) -> String {
        run(words(&format!("redis-cli -h {host} {question}")).env("REDISCLI_AUTH", PASSWORD)).out
    }

    fn start_postgres(&mut self) {
        let (first, second) = (self.path("db1"), self.path("db2"));
        let initdb = format!("initdb -D {first} -U waystone -E UTF8 --no-locale -N");
        run(&mut self.as_nobody("db1", &initdb)).succeeded();
        self.write(
            "db1/pg_hba.conf",
            "host all all samenet trust\nhost replication all samenet trust",
        );
        let serve = |folder| format!("postgres -D {folder} -h * -c unix_socket_directories=");
        let synchronous = format!("{} -c synchronous_standby_names=*", serve(&first));
        self.start("db1", self.as_nobody("db1", &synchronous));
        self.processes["db1"][0].wait_for_log("ready to accept");
        let copy = format!("pg_basebackup -h db1 -U waystone -D {second} -R -N -c fast");
        run(&mut self.as_nobody("db2", &copy)).succeeded();
        self.start("db2", self.as_nobody("db2", &serve(&second)));
        self.processes["db1"][0].wait_for_log("\"walreceiver\" is now a synchronous standby");

        let file = self.write_pooler_settings("db1");
        self.start("pooler", self.as_nobody("pooler", &format!("pgbouncer {file}")));
    }

    fn write_pooler_settings(&self, primary: &str) -> String {
        let settings = format!(
            "[databases]\nwaystone = host={primary} dbname=postgres user=waystone\n\
             [pgbouncer]\nlisten_addr = *\nunix_socket_dir =\nauth_type = any\n\
             pool_mode = transaction\nmax_client_conn = 1000\nadmin_users = waystone\n\
             server_connect_timeout = 2\nserver_login_retry = 1\ntcp_user_timeout = 5000\n"
        );
        self.write("pgbouncer.ini", &settings)
    }

    pub(crate) fn promote_the_standby(&mut self) {
        run(&mut self.as_nobody("db2", &format!("pg_ctl promote -D {}", self.path("db2"))))
            .succeeded();
        self.write_pooler_settings("db2");
        signal(self.processes["pooler"][0].child.id(), Signal::HUP);
    }

    /// As by a power cut: no connection is closed, and nothing answers.
    pub(crate) fn lose(&mut self, host: &str) {
        shell(&format!("ip link set {host} nomaster"));
        for pid in shell(&format!("ip netns pids {host}")).lines() {
            kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap(), Signal::KILL).ok();
        }
        self.keep_logs_of(host);
        self.processes.remove(host);
    }

    pub(crate) fn power_on(&self, host: &str) {
        shell(&format!("ip link set {host} master lan"));
    }

    fn start(&mut self, host: &'static str, mut command: Command) {
        let process = Process::start(command.stdout(Stdio::null()));
        self.processes.entry(host).or_default().push(process);
    }

    fn as_nobody(&self, host: &str, line: &str) -> Command {
        let user = format!("setpriv --reuid {NOBODY} --regid {NOBODY} --clear-groups");
        let mut command = on(host, &words(&format!("{user} {line}")));
        command.current_dir(&self.folder).env("LC_ALL", "C");
        command
    }

    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    fn write(&self, name: &str, text: &str) -> String {
        fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    fn keep_logs_of(&self, host: &str) {
        for process in &self.processes[host] {
            fs::write(format!("{}/{host}-{}.log", logs(), process.child.id()), process.log()).ok();
        }
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.processes.keys().for_each(|host| self.keep_logs_of(host));
    }
}

pub(crate) fn logs() -> String {
    format!("{}/hosts", env!("CARGO_TARGET_TMPDIR"))
}

pub(crate) fn shell(line: &str) -> String {
    run(&mut words(line)).succeeded()
}

fn words(line: &str) -> Command {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().unwrap());
    command.args(words);
    command
}

fn on(host: &str, command: &Command) -> Command {
    let mut outer = words(&format!("ip netns exec {host}"));
    outer.arg(command.get_program());
    like(outer, command)
}
