//! From 0.1.0 to this build, back and forward again, as "Upgrading" in docs/maintenance.md says.

use std::{
    collections::BTreeMap,
    process::{Command, ExitCode, Stdio},
    thread::sleep,
    time::Duration,
};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::{
    announce,
    bots::{Bots, Reports},
    like, migration,
    support::{self, *},
};

const ROLES: [&str; 3] = ["Meadows", "Ashlands", "standby"];
/// Bots play for this long in each mixture of releases.
const SETTLE: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, Copy, PartialEq)]
enum Release {
    Old,
    New,
}
use Release::{New, Old};

struct Site {
    zones: BTreeMap<&'static str, Process>,
    gateway: Option<Process>,
    port: String,
    pki: Pki,
    old_binary: String,
    cluster: ByHand,
    database: String,
    _stores: Stack,
}

impl Site {
    fn open(old_binary: &str) -> Self {
        let stores = Stack::durable().unwrap();
        let Stack::Real(servers) = &stores else { unreachable!() };
        let (mut cluster, (postgres, redis, consul)) = (ByHand::new(), &**servers);
        cluster.put_in_file("WAYSTONE_DATABASE_URL_FILE", &postgres.url());
        cluster.variables.insert("WAYSTONE_REDIS_URL", redis.url());
        cluster.variables.insert("WAYSTONE_CONSUL", consul.url());
        cluster.variables.insert("WAYSTONE_TRUST_DIRECTORY", "true".into());
        let site = Self {
            zones: BTreeMap::new(),
            gateway: None,
            port: free_port().to_string(),
            pki: Pki::for_name("127.0.0.1"),
            old_binary: old_binary.to_owned(),
            cluster,
            database: postgres.url(),
            _stores: stores,
        };
        support::run(&mut site.command(Old, &["migrate"])).succeeded();
        site
    }

    fn command(&self, release: Release, arguments: &[&str]) -> Command {
        match release {
            Old => like(Command::new(&self.old_binary), &self.cluster.command(arguments)),
            New => self.cluster.command(arguments),
        }
    }

    fn client(&self, release: Release, arguments: &[&str]) -> Command {
        let mut command = self.command(release, arguments);
        command.args(["--gateway", &format!("127.0.0.1:{}", self.port)]);
        command.args(["--gateway-ca", &self.pki.files()[0]]);
        command
    }

    fn player(&self, release: Release, name: &str) -> Console {
        let mut console = Console::start(self.client(release, &["console", "--json"]));
        console.register(name);
        console.login(name);
        console
    }

    fn bots(&self, release: Release, flags: &str) -> Bots {
        let bots = Bots::start(self.client(release, &["bots", "--duration", "1h"]), flags);
        bots.wait_for_stage(2);
        bots
    }

    fn admin(&self, words: &str) -> Value {
        let ran = support::run(self.command(New, &["admin", "--json"]).args(words.split(' ')));
        serde_json::from_str(&ran.succeeded()).unwrap()
    }

    /// Returns once it is listed, with the zone whose place it takes.
    fn start_zone(&mut self, release: Release, role: &'static str) -> Option<Process> {
        let role_flags: &[&str] =
            if role == "standby" { &["--standby"] } else { &["--land", role] };
        let mut command = self.command(release, &["zone", "--world", "Ember"]);
        let zone = Process::start(command.args(role_flags));
        until("the zone is listed", || self.cluster.listing(&zone).is_some());
        self.zones.insert(role, zone)
    }

    fn roll(&mut self, to: Release) {
        for role in ROLES {
            announce(&format!("{role}: to {to:?}"));
            if let Some(mut replaced) = self.start_zone(to, role) {
                sleep(SETTLE);
                assert!(replaced.end_with(Signal::TERM).success());
                sleep(SETTLE);
            }
        }
        announce(&format!("the gateway: to {to:?}"));
        if let Some(mut replaced) = self.gateway.take() {
            assert!(replaced.end_with(Signal::TERM).success());
        }
        let [_, chain, key] = self.pki.files();
        let arguments = ["gateway", "--port", &self.port, "--tls-cert", &chain, "--tls-key", &key];
        let gateway = Process::start(self.command(to, &arguments).stdout(Stdio::null()));
        self.gateway.insert(gateway).wait_for_log("serving logins");
    }

    /// All that an old zone knows nothing of.
    fn belongings(&self, name: &str, player: &mut Console) -> Value {
        let shown = self.admin(&format!("show {name}"));
        let kept = ["gold", "skills", "quests", "objects", "party", "guild", "level"];
        let members = player.ok("party")["members"].as_array().map(Vec::len);
        let (armour, mut quests) = (player.ok("status")["armour"].clone(), player.ok("quests"));
        for objective in quests["quests"][0]["objectives"].as_array_mut().unwrap() {
            // They point to the nearest monster, which moves.
            objective.as_object_mut().unwrap().retain(|field, _| field != "x" && field != "z");
        }
        json!([kept.map(|field| &shown[field]), members, armour, quests["quests"][0]])
    }
}

pub(crate) fn run(old_binary: &str) -> ExitCode {
    let mut site = Site::open(old_binary);
    site.roll(Old);
    announce("making a million objects");
    migration::fill(&site.database);
    let mut crowds = vec![
        site.bots(Old, "--behaviour everything --count 20"),
        site.bots(Old, "--behaviour mixed --count 20 --seed 2"),
    ];
    let (mut olga, mut nina) = (site.player(Old, "Olga"), site.player(New, "Nina"));
    olga.ok("gate Mire");

    announce("migrating");
    let [took, waited] =
        block_on(migration::migrate(&site.database, site.command(New, &["migrate"])));
    println!(
        "Migrating {} objects during a backup took {took:.1?}, and play waited {waited:.2?} at most.",
        migration::OBJECTS
    );
    crowds.push(site.bots(New, "--behaviour everything --count 20 --seed 3"));
    crowds.push(site.bots(New, "--behaviour mixed --count 20 --seed 4"));
    site.roll(New);
    site.start_zone(New, "Barrow");
    until("the gateway has indexed the old names, and lets people register", || {
        let left = "SELECT count(*) FROM accounts WHERE NOT has_skeletons AND NOT is_test";
        block_on(number(&site.database, left)) == 0
    });

    announce("making characters that 0.1.0 cannot understand");
    let [mut alice, mut bob] = ["Alice", "Bob"].map(|name| site.player(New, name));
    site.admin("grant Alice --gold 2000 --level 5");
    for command in ["accept First Steps", "goto 5 3", "learn Heavy Blow", "buy Leather Cap"] {
        alice.ok(command);
    }
    for command in ["equip Leather Cap", "buy Sword", "goto -4 -4", "deposit Sword"] {
        alice.ok(command);
    }
    alice.ok("guild create Rollers");
    alice.ok("party invite Bob");
    bob.ok("party accept");
    let before = site.belongings("Alice", &mut alice);
    let [mut carol, mut dave] = ["Carol", "Dave"].map(|name| {
        let mut player = site.player(New, name);
        site.admin(&format!("teleport {name} Mire -70 -62"));
        until("they are in the Mire", || player.ok("wait 0.5")["land"] == "Mire");
        assert_eq!(player.ok("gate Barrow")["land"], "Barrow");
        player
    });
    dave.ok("logout");

    site.roll(Old);
    announce("stopping the Barrow, which 0.1.0 lacks");
    carol.events.clear();
    site.zones.remove("Barrow").unwrap().end_with(Signal::INT);
    assert_eq!(carol.event("arrived")["land"], "Meadows");
    assert_eq!(dave.login("Dave")["land"], "Meadows");
    for player in [&mut carol, &mut dave, &mut alice, &mut nina] {
        player.ok("gate Ashlands");
        player.ok("gate Meadows");
    }
    alice.ok("logout");
    assert!(!alice.has_heard("reconnecting"));
    alice.login("Alice");

    site.roll(New);
    until("the party shows", || alice.ok("party")["members"][1].is_object());
    assert_eq!(site.belongings("Alice", &mut alice), before);
    println!("Alice has all that she had: {before}");
    assert_eq!(olga.ok("status")["land"], "Mire");
    olga.ok("gate Meadows");
    for player in [&mut alice, &mut bob, &mut olga, &mut nina] {
        player.ok("status");
        assert!(!player.has_heard("reconnecting"), "{:?}", player.events);
    }

    let has_passed = judge(&Reports(crowds.into_iter().map(Bots::stop).collect()));
    assert_eq!(site.admin("audit")["clean"], true);
    assert_eq!(block_on(number(&site.database, migration::SLEEPERS_OBJECTS)), migration::OBJECTS);
    for (successor, to) in [(Old, "2 -2"), (New, "-2 2")] {
        crash(&mut site, successor, &mut nina, to);
    }
    println!("The audit is clean, and each release resumed from the other's last checkpoint.");
    if has_passed && waited < Duration::from_secs(2) {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn judge(reports: &Reports) -> bool {
    println!(
        "\n| Bots | Disconnects | Trips | Failed | Pause, p99 | Most lost | Item moves | Faults in their books |\n{}|",
        "|---".repeat(8)
    );
    for (name, reports) in ["0.1.0", "This build"].into_iter().zip(reports.0.chunks(2)) {
        let reports = Reports(reports.into());
        let [dropped, trips, failed, moves, faults] = [
            "disconnects",
            "handoff.count",
            "handoff.failed",
            "items.moves",
            "items.ledger_faults",
        ]
        .map(|field| reports.sum(field));
        let [pause, lost] =
            ["handoff.gap_ms.p99", "progress_lost_ms.max"].map(|it| reports.most(it));
        println!(
            "| {name} | {dropped} | {trips} | {failed} | {pause:.0} ms | {lost:.0} ms | {moves} | {faults} |"
        );
    }
    eprint!("{}", reports.troubles());
    ["disconnects", "bots.lost", "items.ledger_faults"].iter().all(|it| reports.sum(it) == 0.0)
}

/// SQL refuses the player's saves, so only the checkpoint can say where they were.
fn crash(site: &mut Site, successor: Release, player: &mut Console, to: &str) {
    announce(&format!("crashing the Meadows, for {successor:?} to take over"));
    let mut doomed = site.start_zone(successor, "Meadows").unwrap();
    let alter =
        |how: &str| block_on(execute(&site.database, &format!("ALTER TABLE characters {how}")));
    player.ok("goto 0 0");
    let x = to.split(' ').next().unwrap();
    alter(&format!("ADD CONSTRAINT held CHECK (abs(x - {x}) > 1) NOT VALID"));
    let spot = player.ok(&format!("goto {to}"));
    player.ok("wait 2");
    player.events.clear();
    doomed.end_with(Signal::KILL);
    alter("DROP CONSTRAINT held");
    player.event("arrived");
    let (now, [x, z]) = (player.ok("status"), ["x", "z"].map(|it| spot[it].as_f64().unwrap()));
    assert!(now["zone"] != spot["zone"] && distance(&now, x, z) < 0.1, "{spot} {now}");
}
