//! Who may register, maintenance, and the log of what operators have done.

use serde_json::{Value, json};

use crate::support::*;

on_both_stacks!(
    registration_is_open_by_invitation_or_closed_and_the_log_says_who_decided,
    maintenance_warns_saves_everyone_and_refuses_logins_until_it_is_over,
);

fn registration_is_open_by_invitation_or_closed_and_the_log_says_who_decided(stack: Stack) {
    let _machine = share_the_machine();
    let cluster = Cluster::start(stack, &["--no-standby"]);
    let (mut console, register) =
        (cluster.console(), |name: &str, code: &str| format!("register {name} {PASSWORD} {code}"));
    assert_eq!(cluster.operate("registration")["registration"], "open");
    assert!(console.error("register Alice two words").contains("in double quotes"));
    console.register("Alice");

    cluster.operate("registration invite --by Ada");
    until("clients can tell", || console.ok("worlds")["registration"] == "invite");
    let [code, spare] =
        [(); 2].map(|()| cluster.operate("invite --by Ada")["code"].as_str().unwrap().to_owned());
    assert!(console.error(&register("Bob", "")).contains("needs a code"));
    assert_eq!(console.error(&register("Alice", &code)), "the name Alice is taken");
    console.ok(&register("Bob", &code.to_lowercase().replace('-', "")));
    assert!(console.error(&register("Cara", &code)).contains("wrong, used or too old"));

    cluster.operate("registration closed --by Ada");
    assert_eq!(console.error(&register("Cara", &spare)), "registration is closed");
    console.login("Bob");

    // Neither looking nor a refusal changes anything.
    cluster.operate("show Bob");
    cluster.try_admin("kick Nobody").failed(1, "no account is called");
    cluster.operate("grant Bob --gold 5 --level 2 --by Eve\nroot");
    let zone = cluster.zone_of("Ashlands")["id"].clone();
    cluster.operate(&format!("drain {} --by Eve", zone.as_str().unwrap()));
    let log = cluster.admin("log");
    let line = |it: &Value| json!([it["by"], it["action"], it["target"], it["details"]]);
    assert_eq!(
        Value::from_iter(log.iter().map(line)),
        json!([
            ["Eve", "drain", zone, ""],
            ["Eve root", "grant", "Bob", "5 gold, level 2"],
            ["Ada", "registration", "closed", ""],
            ["Ada", "invite", "", ""],
            ["Ada", "invite", "", ""],
            ["Ada", "registration", "invite", ""],
        ])
    );
    assert_eq!(cluster.operate("log --since 2999-01-01T00:00:00Z"), json!([]));
}

fn maintenance_warns_saves_everyone_and_refuses_logins_until_it_is_over(stack: Stack) {
    let _machine = share_the_machine();
    let mut cluster = Cluster::start(stack, &["--no-standby"]);
    let mut alice = cluster.player("Alice");
    assert_eq!(cluster.try_admin("maintenance on --in 2d").status, 2);
    cluster
        .try_admin(&format!("maintenance on --message {}", "x".repeat(201)))
        .failed(1, "200 bytes");

    assert_eq!(cluster.operate("maintenance on --in 5h --message upgrade")["state"], "planned");
    let warning = alice.event("chat");
    assert_eq!(warning["text"], "The server closes for maintenance in about 5 hours: upgrade");
    assert!(warning["maintenance_in"].as_u64() > Some(17_000), "{warning}");
    let mut bob = cluster.console();
    bob.register("Bob");
    bob.ok(&format!("login Bob {PASSWORD}"));
    assert_eq!(bob.event("chat")["text"], warning["text"]);
    cluster.operate("maintenance off");
    assert_eq!(alice.event("chat")["text"], "Maintenance is called off");

    let (spot, closed) = (alice.ok("goto 2 2"), "the server is closed for maintenance: soon");
    cluster.operate("maintenance on --in 3s --message soon");
    for player in [&mut alice, &mut bob] {
        assert_eq!(player.event("closed")["reason"], closed);
    }
    let [x, z] = ["x", "z"].map(|it| spot[it].as_f64().unwrap());
    assert!(distance(&cluster.operate("show Alice"), x, z) < 0.02, "she was saved");

    cluster.restart();
    let mut alice = cluster.console();
    for command in ["login Alice", "register Cara"] {
        assert_eq!(alice.error(&format!("{command} {PASSWORD}")), closed);
    }
    until("clients can tell", || alice.ok("worlds")["maintenance"] == closed);
    cluster.operate("maintenance off");
    alice.login("Alice");

    let now = cluster.operate("maintenance on");
    assert!(now["state"] == "on" && now["in_play"] == 0, "{now}");
    assert_eq!(alice.event("closed")["reason"], "the server is closed for maintenance");
}
