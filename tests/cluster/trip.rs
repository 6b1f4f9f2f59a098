//! The main job: log in, walk through a gate, and arrive in another process.

use rustix::process::Signal;

use crate::support::*;

on_both_stacks!(
    a_player_crosses_to_another_process_and_back_and_is_in_the_same_spot_after_a_restart,
    a_gate_to_a_stopped_land_is_shut_and_opens_when_the_land_is_back,
    a_second_login_replaces_the_first,
    a_killed_zone_costs_no_login_and_resumes_from_its_checkpoint,
);

fn a_player_crosses_to_another_process_and_back_and_is_in_the_same_spot_after_a_restart(
    stack: Stack,
) {
    let _machine = share_the_machine();
    let mut cluster = Cluster::start(stack, &[]);
    let (meadows, ashlands) = (cluster.zone_of("Meadows"), cluster.zone_of("Ashlands"));
    assert_ne!(meadows["pid"], ashlands["pid"]);

    let (mut alice, mut bob) = (cluster.player("Alice"), cluster.player("Bob"));
    let start = alice.ok("status");
    assert!(start["zone"] == meadows["id"] && distance(&start, 0.0, 0.0) == 0.0, "{start}");
    assert_eq!(bob.sees(), ["Alice"]);

    let there = alice.ok("gate Ashlands");
    assert!(there["zone"] == ashlands["id"] && distance(&there, 0.0, -13.0) < 0.01, "{there}");
    assert_eq!(there["yaw"], start["yaw"]);
    assert_eq!(alice.event("arrived")["land"], "Ashlands");
    until("Bob sees her no more", || bob.sees().is_empty());
    assert!(alice.sees().is_empty());
    let players = cluster.admin("players");
    assert_eq!([&players[0]["zone"], &players[1]["zone"]], [&ashlands["id"], &meadows["id"]]);
    assert_eq!(alice.ok("worlds")["worlds"][0]["name"], "Ember");

    let back = alice.ok("gate meadows");
    assert!(back["zone"] == meadows["id"] && distance(&back, 0.0, -7.0) < 0.01, "{back}");
    alice.ok("gate Ashlands");
    let spot = alice.ok("goto 3 -15");
    assert!(distance(&spot, 3.0, -15.0) < 0.15 && !alice.has_heard("reconnecting"));

    cluster.restart();
    let resumed = cluster.console().login("ALICE");
    for field in ["land", "x", "z", "yaw", "health"] {
        assert_eq!(resumed[field], spot[field]);
    }
    assert_ne!(resumed["zone"], spot["zone"]);
}

fn a_gate_to_a_stopped_land_is_shut_and_opens_when_the_land_is_back(stack: Stack) {
    let _machine = share_the_machine();
    let cluster = Cluster::start(stack, &["--no-restart"]);
    let mut alice = cluster.player("Alice");
    // Killed, so it is still listed, and yet nobody may be sent to it.
    cluster.signal_zone(&cluster.zone_of("Ashlands"), Signal::KILL);

    assert_eq!(
        alice.error("gate Ashlands"),
        "the gate to Ashlands is shut: that land has no server running"
    );
    let on = alice.ok("goto 0 -15");
    assert!(on["land"] == "Meadows" && distance(&on, 0.0, -15.0) < 0.15, "{on}");

    let (_zone, listing) = cluster.add_zone("Ember", "Ashlands", &[]);
    assert_eq!(alice.ok("gate Ashlands")["zone"], listing["id"]);
    assert!(!alice.has_heard("reconnecting"));
}

fn a_second_login_replaces_the_first(stack: Stack) {
    let _machine = share_the_machine();
    let cluster = Cluster::start(stack, &["--layers", "Meadows=2"]);
    let mut first = cluster.player("Alice");
    let spot = first.ok("goto 2 2");

    let mut second = cluster.console();
    assert_eq!(second.login("Alice"), spot, "the live body, and not the emptier layer");
    assert!(first.event("closed")["reason"].as_str().unwrap().starts_with("replaced"));
    assert_eq!(first.error("status"), "you are not logged in");
    second.ok("goto 0 0");
    assert_eq!(cluster.admin("players").len(), 1);
}

fn a_killed_zone_costs_no_login_and_resumes_from_its_checkpoint(stack: Stack) {
    let _machine = share_the_machine();
    let cluster = Cluster::start(stack, &[]);
    let mut alice = cluster.player("Alice");
    let before = cluster.stores().checkpoint_at(&mut alice, "2 2");

    cluster.signal_zone(&cluster.zone_of("Meadows"), Signal::KILL);
    alice.event("reconnecting");
    assert_ne!(alice.event("arrived")["zone"], before["zone"]);
    let after = alice.ok("status");
    assert_eq!([&after["x"], &after["z"]], [&before["x"], &before["z"]]);
}

#[test]
fn a_trip_to_an_address_that_leads_nowhere_ends_back_by_the_gate() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &["--layers", "Ashlands=0"]);
    let nowhere = format!("127.0.0.1:{}", free_port());
    let (_zone, listing) = cluster.add_zone("Ember", "Ashlands", &["--advertise", &nowhere]);
    assert_eq!(listing["address"], nowhere);

    let mut alice = cluster.player("Alice");
    assert_eq!(alice.error("gate Ashlands"), "the trip to Ashlands did not go through");
    let back = alice.ok("status");
    assert!(back["land"] == "Meadows" && distance(&back, 0.0, -7.0) < 0.01, "{back}");
}

#[test]
fn a_player_whose_land_is_down_is_told_and_may_go_to_the_first_land() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &["--layers", "Ashlands=0"]);
    let (mut zone, _) = cluster.add_zone("Ember", "Ashlands", &[]);
    let mut alice = cluster.player("Alice");
    alice.ok("gate Ashlands");
    alice.ok("logout");
    assert!(zone.end_with(Signal::TERM).success());

    let told = alice.error(&format!("login Alice {PASSWORD} Ember"));
    assert!(told.starts_with("the land Ashlands has no server running"), "{told}");
    assert!(alice.event("reconnecting")["retry_in"].as_f64() > Some(0.0));
    let home = alice.ok("home");
    assert!(home["land"] == "Meadows" && distance(&home, 0.0, 0.0) == 0.0, "{home}");
}

#[test]
fn play_goes_on_through_a_restart_of_every_store() {
    let _machine = share_the_machine();
    let Some(stack) = Stack::real() else { return };
    let mut cluster = Cluster::start(stack, &[]);
    let mut alice = cluster.player("Alice");

    let (_, redis, consul) = cluster.servers();
    redis.stop();
    consul.stop();
    assert_eq!(alice.ok("gate Ashlands")["land"], "Ashlands");

    cluster.servers().0.stop();
    assert_eq!(
        alice.error("gate Meadows"),
        "the gate to Meadows is shut: the server cannot save just now"
    );
    alice.ok("goto 0 -4");
    // A server looks only every few seconds, and says nothing of an outage that it missed.
    cluster.local.wait_for_log("cannot reach the database");

    let (postgres, redis, consul) = cluster.servers();
    postgres.resume();
    redis.resume();
    consul.resume();
    until("the zones are listed again", || cluster.zones().len() == 3);
    cluster.local.wait_for_log("can reach the database again");
    until("the gate opens", || {
        alice.send("gate Meadows");
        alice.answer()["land"] == "Meadows"
    });
    assert!(!alice.has_heard("reconnecting"));
}

#[test]
fn a_gate_stays_open_when_the_directory_forgets_a_zone_that_is_well() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &[]);
    let mut alice = cluster.player("Alice");
    block_on(async {
        let directory =
            sqlx::SqlitePool::connect(&cluster.variables()["WAYSTONE_STAND_IN_URL"]).await.unwrap();
        // Until a zone has been seen listed, there is nothing to remember.
        alice.ok("goto 0 -6");
        let forget = "CREATE TRIGGER amnesia BEFORE INSERT ON zones BEGIN SELECT RAISE(IGNORE); END; DELETE FROM zones";
        sqlx::raw_sql(forget).execute(&directory).await.unwrap();
    });
    assert!(cluster.admin("zones").is_empty());
    assert_eq!(alice.ok("gate Ashlands")["land"], "Ashlands");
}

#[test]
fn a_gate_is_shut_while_its_destination_is_still_starting() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &["--layers", "Ashlands=0"]);
    let no_database = format!("postgres://127.0.0.1:{}/none", free_port());
    let starting = Process::start(&mut cluster.command(&[
        "zone",
        "--world",
        "Ember",
        "--land",
        "Ashlands",
        "--database-url",
        &no_database,
    ]));
    starting.wait_for_log("cannot reach the database");
    let mut alice = cluster.player("Alice");
    assert!(alice.error("gate Ashlands").contains("is shut"));
    crate::fighting::go_to_a_monster(&mut alice);
    crate::fighting::fight_until(&mut alice, 50);
}

#[test]
fn full_health_on_a_high_level_is_unchanged_by_a_gate_and_a_login() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &[]);
    let mut alice = cluster.player("Alice");
    alice.ok("logout");
    cluster.set_vitals(
        "Alice",
        waystone_proto::v1::Vitals { experience: 43_500, ..Default::default() },
    );
    for status in [alice.login("Alice"), alice.ok("gate Ashlands"), alice.login("Alice")] {
        assert_eq!([&status["level"], &status["health"], &status["max_health"]], [30, 680, 680]);
    }
}

#[test]
fn many_accounts_that_log_in_at_once_from_one_address_each_get_their_own_character() {
    // Forty passwords are hashed, and each waits only so long for its turn.
    let _machine = take_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &[]);
    let mut players = [(); 20].map(|()| cluster.console());
    for (number, player) in players.iter_mut().enumerate() {
        player.send(&format!(
            "register P{number} {PASSWORD}\nlogin P{number} {PASSWORD}\nsay I am P{number}"
        ));
    }
    for (number, player) in players.iter_mut().enumerate() {
        let answers = [(); 3].map(|()| player.answer());
        assert!(answers.iter().all(|answer| answer["ok"] == true), "{answers:?}");
        assert!(player.events.iter().any(|line| line["from"] == format!("P{number}")
            && line["text"] == format!("I am P{number}")));
    }
    assert_eq!(cluster.operate("audit")["bodies"], 20);
}
