//! Private Redis servers that fail over: a primary under Sentinel, and a Cluster.

use std::{collections::BTreeMap, fs, process::Command};

use tempfile::TempDir;

use super::{PASSWORD, Pki, Process, free_port, installed, run, until};

const SENTINEL_PASSWORD: &str = "watchword";

/// Servers that want a password, and with a `Pki`, TLS.
pub(crate) struct Nodes {
    processes: BTreeMap<u16, Process>,
    pki: Option<Pki>,
    folder: TempDir,
}

impl Nodes {
    fn new(pki: Option<Pki>) -> Option<Self> {
        let folder = TempDir::new().unwrap();
        installed("redis-server").then(|| Self { processes: BTreeMap::new(), pki, folder })
    }

    pub(crate) fn authority(&self) -> Option<&str> {
        self.pki.as_ref().map(|pki| pki.authority.as_str())
    }

    pub(crate) fn pid(&self, port: u16) -> u32 {
        self.processes[&port].child.id()
    }

    fn start(&mut self, settings: &str, flags: &[&str]) -> u16 {
        let port = free_port();
        let listening = match self.pki.as_ref().map(Pki::files) {
            None => format!("port {port}"),
            Some([authority, certificate, key]) => format!(
                "port 0\ntls-port {port}\ntls-ca-cert-file {authority}\ntls-cert-file {certificate}
                 tls-key-file {key}\ntls-auth-clients no\ntls-replication yes\ntls-cluster yes"
            ),
        };
        let folder = self.folder.path().join(port.to_string());
        fs::create_dir(&folder).unwrap();
        let settings = format!("bind 127.0.0.1\nlogfile /dev/stderr\n{listening}\n{settings}\n");
        fs::write(folder.join("redis.conf"), settings).unwrap();
        let mut command = Command::new("redis-server");
        command.current_dir(folder).arg("redis.conf").args(flags);
        self.processes.insert(port, Process::start(&mut command));
        until("Redis answers", || self.ask(port, "PING").contains("PONG") || !flags.is_empty());
        port
    }

    fn start_server(&mut self, settings: &str) -> u16 {
        let common = "save \"\"\nrepl-diskless-sync-delay 0";
        let passwords = format!("requirepass {PASSWORD}\nmasterauth {PASSWORD}");
        self.start(&format!("{common}\n{passwords}\n{settings}"), &[])
    }

    pub(crate) fn ask(&self, port: u16, words: &str) -> String {
        let mut command = Command::new("redis-cli");
        let password = if words.starts_with("SENTINEL") { SENTINEL_PASSWORD } else { PASSWORD };
        command.env("REDISCLI_AUTH", password).args(["-p", &port.to_string()]);
        if let Some(pki) = &self.pki {
            command.args(["--tls", "--cacert", &pki.files()[0]]);
        }
        run(command.args(words.split(' '))).out
    }

    /// Returns once its replica has all that it has been sent.
    pub(crate) fn wait_for_replica(&self, primary: u16) {
        let offset = |field: &str| {
            let info = self.ask(primary, "INFO replication");
            let digits = info.split_once(field)?.1.split(|c: char| !c.is_ascii_digit()).next()?;
            digits.parse::<u64>().ok().filter(|_| info.contains("state=online"))
        };
        let sent = super::eventually("the replica is online", || offset("master_repl_offset:"));
        until("the replica has caught up", || offset(",offset=") >= Some(sent));
    }

    fn url(&self, kind: &str, ports: &[u16]) -> String {
        let hosts: Vec<_> = ports.iter().map(|port| format!("127.0.0.1:{port}")).collect();
        let scheme = if self.pki.is_some() { "rediss" } else { "redis" };
        format!("{scheme}+{kind}://:{PASSWORD}@{}", hosts.join(","))
    }
}

/// A primary, a replica and one Sentinel. The URL first names a Sentinel that is not there.
pub(crate) struct Sentinel {
    pub(crate) nodes: Nodes,
    pub(crate) primary: u16,
    sentinels: [u16; 2],
}

impl Sentinel {
    pub(crate) fn start() -> Option<Self> {
        Self::start_with(None)
    }

    pub(crate) fn start_with(pki: Option<Pki>) -> Option<Self> {
        let mut nodes = Nodes::new(pki)?;
        let primary = nodes.start_server("");
        nodes.start_server(&format!("replicaof 127.0.0.1 {primary}"));
        nodes.wait_for_replica(primary);
        let settings = format!(
            "requirepass {SENTINEL_PASSWORD}
             sentinel monitor waystone 127.0.0.1 {primary} 1
             sentinel auth-pass waystone {PASSWORD}
             sentinel down-after-milliseconds waystone 3000
             sentinel failover-timeout waystone 5000"
        );
        let sentinel = nodes.start(&settings, &["--sentinel"]);
        until("the Sentinel knows the replica", || {
            nodes.ask(sentinel, "SENTINEL REPLICAS waystone").contains("master-link-status\nok")
        });
        Some(Self { nodes, primary, sentinels: [free_port(), sentinel] })
    }

    pub(crate) fn url(&self) -> String {
        let sentinels = self.nodes.url("sentinel", &self.sentinels);
        format!("{sentinels}/waystone/1?sentinel_password={SENTINEL_PASSWORD}")
    }
}

/// Three primaries. The first has a replica.
pub(crate) struct RedisCluster {
    pub(crate) nodes: Nodes,
    pub(crate) primaries: [u16; 3],
}

impl RedisCluster {
    pub(crate) fn start() -> Option<Self> {
        Self::start_with(None)
    }

    pub(crate) fn start_with(pki: Option<Pki>) -> Option<Self> {
        let (mut nodes, buses) = (Nodes::new(pki)?, [(); 4].map(|()| free_port()));
        let settings = "cluster-enabled yes\ncluster-node-timeout 3000\ncluster-port";
        let all = buses.map(|bus| nodes.start_server(&format!("{settings} {bus}")));
        let [primaries @ .., replica] = all;
        for (port, slots) in primaries.iter().zip(["0 5460", "5461 10922", "10923 16383"]) {
            nodes.ask(*port, &format!("CLUSTER ADDSLOTSRANGE {slots}"));
        }
        for (index, (port, bus)) in all.iter().zip(buses).enumerate() {
            for other in &all[..index] {
                nodes.ask(*other, &format!("CLUSTER MEET 127.0.0.1 {port} {bus}"));
            }
        }
        let follow = format!("CLUSTER REPLICATE {}", nodes.ask(all[0], "CLUSTER MYID").trim());
        until("the replica knows its primary", || nodes.ask(replica, &follow).trim() == "OK");
        for port in all {
            until("each node knows the whole Cluster", || {
                nodes.ask(port, "CLUSTER INFO").contains("cluster_state:ok")
                    && nodes.ask(port, "CLUSTER NODES").contains("slave")
            });
        }
        nodes.wait_for_replica(all[0]);
        Some(Self { nodes, primaries })
    }

    pub(crate) fn url(&self) -> String {
        self.nodes.url("cluster", &self.primaries[..2])
    }
}
