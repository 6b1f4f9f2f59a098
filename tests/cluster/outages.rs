//! Stores that are away, slow or refusing. Nothing of ours is restarted.

use rustix::process::Signal;

use crate::{
    content::{edit, exported},
    fighting::{fight_until, go_to_a_monster},
    support::*,
};

#[test]
fn after_every_sql_connection_is_closed_or_postgres_restarts_logins_and_loot_work_and_last() {
    let _machine = share_the_machine();
    let Some(stack) = Stack::real() else { return };
    let mut cluster = Cluster::start(stack, &[]);
    let mut alice = cluster.player("Alice");
    alice.ok("goto -3 -3");
    for (looted, thing) in ["pouch", "potion"].into_iter().enumerate() {
        alice.ok("logout");
        if looted == 0 {
            cluster.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'waystone'");
        } else {
            cluster.servers().0.crash();
            cluster.servers().0.resume();
        }
        alice.login("Alice");
        assert_eq!(alice.objects("bag").len(), looted);
        until("the chest shows", || !alice.objects("look").is_empty());
        alice.ok(&format!("take {thing}"));
    }
    cluster.restart();
    let mut alice = cluster.console();
    alice.login("Alice");
    assert_eq!(alice.objects("bag").len(), 2);
}

#[test]
fn saves_that_fail_are_logged_counted_and_retried() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &[]);
    let mut alice = cluster.player("Alice");
    cluster.execute("CREATE TRIGGER refuse BEFORE UPDATE ON characters BEGIN SELECT RAISE(ABORT, 'the disk is on fire'); END");
    alice.ok("goto 1 1");
    cluster.local.wait_for_log("the disk is on fire");
    let url = format!("http://{}/metrics", cluster.zone_of("Meadows")["metrics"].as_str().unwrap());
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let metrics = block_on(async { client.get(url).send().await.unwrap().text().await.unwrap() });
    let counts_them = |line: &str| {
        line.starts_with("waystone_writes_total")
            && line.contains(r#"kind="save""#)
            && line.contains(r#"outcome="failed""#)
            && !line.ends_with(" 0")
    };
    assert!(metrics.lines().any(counts_them), "{metrics}");

    let spot = alice.ok("goto -1 1");
    cluster.execute("DROP TRIGGER refuse");
    cluster.local.wait_for_log("can save to the database again");
    alice.ok("logout");
    assert_eq!(alice.login("Alice")["x"], spot["x"]);
}

#[test]
fn without_sql_walking_and_fighting_go_on_for_a_minute_and_are_then_saved() {
    let _machine = share_the_machine();
    let (Some(stack), content) = (Stack::real(), exported()) else { return };
    edit(content.path(), "rules.txtpb", "base_health: 100", "base_health: 1000");
    let mut cluster = Cluster::start(stack, &["--content", content.path().to_str().unwrap()]);
    let mut alice = cluster.player("Alice");
    cluster.servers().0.crash();
    alice.ok("wait 30");
    alice.ok("wait 30");
    go_to_a_monster(&mut alice);
    fight_until(&mut alice, 50);

    cluster.servers().0.resume();
    cluster.local.wait_for_log("can save to the database again");
    assert!(!alice.has_heard("reconnecting"));
    cluster.restart();
    assert_eq!(cluster.console().login("Alice")["xp"], 50);
}

#[test]
fn when_consul_answers_too_late_or_restarts_empty_gates_work_and_the_listing_recovers() {
    let _machine = share_the_machine();
    let Some(stack) = Stack::real() else { return };
    let mut cluster = Cluster::start(stack, &[]);
    let (mut alice, consul) = (cluster.player("Alice"), cluster.servers().2.pid());
    signal(consul, Signal::STOP);
    alice.ok("wait 7");
    alice.ok("gate Ashlands");
    cluster.player("Bob");
    signal(consul, Signal::CONT);
    alice.ok("gate Meadows");

    cluster.servers().2.stop();
    cluster.servers().2.resume();
    alice.ok("gate Ashlands");
    until("the zones are listed again", || cluster.zones().len() == 3);
    assert!(!alice.has_heard("reconnecting"));
}

#[test]
fn a_redis_that_has_been_demoted_is_dialled_afresh_so_that_its_name_can_lead_elsewhere() {
    let Some(redis) = Redis::start() else { return };
    let ask = |arguments: &[&str]| {
        run(std::process::Command::new("redis-cli").args(["-u", &redis.url()]).args(arguments))
            .succeeded()
    };
    let posting_client = || {
        let clients = ask(&["CLIENT", "LIST"]);
        let mut others = clients.lines().filter(|client| !client.contains("cmd=client"));
        others.next_back().unwrap().split(' ').next().unwrap().to_owned()
    };
    block_on(async {
        let live = waystone_store::open_live_store(&redis.url(), None).unwrap();
        let post = async || live.post(&waystone_store::Topic::chat("Ember"), b"hello").await;
        post().await.unwrap();
        let before = posting_client();

        ask(&["REPLICAOF", "127.0.0.1", &free_port().to_string()]);
        assert!(post().await.is_err());
        ask(&["REPLICAOF", "NO", "ONE"]);
        post().await.unwrap();
        assert_ne!(posting_client(), before);
    });
}
