//! Guilds, friends, the channels of groups, and ignoring.

use serde_json::json;
use waystone_net::services::gateway_service_client::GatewayServiceClient;
use waystone_proto::{
    PROTOCOL,
    v1::{Denial, IgnoreRequest, LogInRequest},
};

use crate::{
    parties::{each, recruit},
    support::*,
};

on_both_stacks!(
    party_guild_and_private_lines_reach_a_traveller_once_and_in_order,
    a_guild_has_ranks_and_an_operator_renames_and_disbands_it_while_a_member_is_offline,
);

fn party_guild_and_private_lines_reach_a_traveller_once_and_in_order(stack: Stack) {
    let _machine = share_the_machine();
    let cluster = Cluster::start(stack, &[]);
    let (mut bob, mut stranger) = (cluster.player("Bob"), cluster.player("Stranger"));
    bob.ok("guild create Ravens");
    // Several, as each may say only a line every 2 s.
    let mut speakers = ["Ann", "Cy", "Di", "Ed"].map(|name| (name, cluster.player(name)));
    for (name, speaker) in &mut speakers {
        recruit("party", &mut bob, speaker, name);
        recruit("guild", &mut bob, speaker, name);
    }

    let mut said = Vec::new();
    std::thread::scope(|scope| {
        let crossing = scope.spawn(|| {
            ["Ashlands", "Meadows", "Ashlands"].map(|land| bob.ok(&format!("gate {land}")))
        });
        let mut turns = (0..speakers.len()).cycle();
        until("he has crossed", || {
            let (number, (name, speaker)) = (said.len(), &mut speakers[turns.next().unwrap()]);
            let (command, channel) =
                [("party say", "party"), ("guild say", "guild"), ("tell Bob", "private")]
                    [number % 3];
            speaker.send(&format!("{command} {number}"));
            said.extend(
                (speaker.answer()["ok"] == true).then(|| format!("{channel} {name}: {number}")),
            );
            crossing.is_finished() && said.len() > 3
        });
    });
    stranger.ok("tell Bob that is all");
    said.push("private Stranger: that is all".to_owned());
    assert_eq!(said.iter().map(|_| bob.hears("Bob")).collect::<Vec<_>>(), said);
    bob.ok("tell Stranger yes");
    assert_eq!(stranger.hears("Stranger"), "private Bob: yes");
}

fn a_guild_has_ranks_and_an_operator_renames_and_disbands_it_while_a_member_is_offline(
    stack: Stack,
) {
    let _machine = share_the_machine();
    let cluster = Cluster::start(stack, &[]);
    let [mut alice, mut bob, mut cara] = ["Alice", "Bob", "Cara"].map(|name| cluster.player(name));
    assert_eq!(alice.ok("guild create \"Iron Wolves\"")["tag"], "IW");
    assert!(cara.error("guild create iron  wolves").contains("another guild has that name"));
    recruit("guild", &mut alice, &mut bob, "Bob");
    assert_eq!(bob.error("guild invite Cara"), "your rank does not allow that");
    assert_eq!(
        each(&alice.ok("guild promote Bob")["members"], "rank"),
        json!(["leader", "officer"])
    );
    bob.ok("guild message <b>rude</b> '; --");
    bob.ok("logout");
    assert_eq!(each(&alice.ok("guild")["members"], "online"), json!([true, false]));

    let listed = json!([{
        "world": "Ember", "name": "Iron Wolves", "tag": "IW", "leader": "Alice", "members": 2,
        "message": "<b>rude</b> '; --",
    }]);
    assert_eq!(cluster.operate("guilds"), listed);
    cluster.try_admin("rename-guild Nobodies --tag NO").failed(1, "there is no guild called");
    cluster.try_admin("rename-guild ironwolves --name Lambs --tag !").failed(1, "a tag is");
    assert_eq!(cluster.operate("guilds"), listed, "a refusal changes nothing");
    cluster.operate("rename-guild ironwolves --name Lambs --tag LAM --message=");
    while alice.event("guild")["guild"] != "Lambs" {}
    assert_eq!(alice.ok("guild")["message"], "");
    until("Cara sees the new tag", || {
        each(&cara.ok("look")["units"], "tag").as_array().unwrap().contains(&json!("LAM"))
    });
    assert_eq!(cluster.operate("show Bob")["guild"], "Lambs");

    cluster.operate("disband-guild Lambs");
    while alice.event("guild")["change"] != "left" {}
    bob.login("Bob");
    assert_eq!(bob.ok("guild")["name"], json!(null));
    cara.ok("guild create Lambs");
    recruit("guild", &mut cara, &mut bob, "Bob");
    assert_eq!(each(&cara.ok("guild")["members"], "name"), json!(["Cara", "Bob"]));
}

#[test]
fn friends_must_both_agree_and_the_server_stops_all_that_comes_from_one_who_is_ignored() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &[]);
    let [mut alice, mut bob, mut pest] = ["Alice", "Bob", "Pest"].map(|name| cluster.player(name));
    pest.ok("guild create Pests");
    recruit("guild", &mut pest, &mut bob, "Bob");
    // Behind the back of Bob's console, which would otherwise hide the lines by itself.
    block_on(async {
        let mut gateway = GatewayServiceClient::new(cluster.channel());
        let login =
            LogInRequest { name: "Bob".into(), password: PASSWORD.into(), protocol: PROTOCOL };
        let session = gateway.log_in(login).await.unwrap().into_inner().session;
        gateway.ignore(IgnoreRequest { session, name: "Pest".into(), lift: false }).await.unwrap();
    });
    assert_eq!(bob.ok("friends")["friends"], json!([]));

    for command in [
        "say psst",
        "shout psst",
        "tell Bob psst",
        "guild say psst",
        "trade Bob",
        "party invite Bob",
        "friend Bob",
    ] {
        until("it is not too soon", || {
            pest.send(command);
            pest.answer()["error"] != Denial::TooFast.to_string()
        });
    }
    alice.ok("shout one");
    assert_eq!(bob.hears("Bob"), "world Alice: one");
    alice.ok("tell Bob two");
    assert_eq!(bob.hears("Bob"), "private Alice: two");
    assert_eq!(alice.ok("friend Bob")["friends"], json!([]));
    assert_eq!(
        bob.event("invited"),
        json!({ "event": "invited", "from": "Alice", "to": "friend", "guild": null })
    );
    assert!(!bob.has_heard("invited") && !bob.has_heard("trade"), "{:?}", bob.events);
    assert!(bob.error("party accept Pest").contains("no such invitation"));

    bob.ok("friend alice");
    bob.ok("gate Ashlands");
    assert_eq!(
        alice.ok("friends")["friends"],
        json!([{ "name": "Bob", "online": true, "land": "Ashlands" }])
    );
    alice.ok("unfriend Bob");
    assert_eq!(bob.ok("friends")["friends"], json!([]));
}
