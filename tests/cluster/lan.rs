//! `local --lan`, with IPv6's loopback standing for the network's address.

use std::{
    io::{BufRead, BufReader},
    net::TcpStream,
    process::Stdio,
};

use rustix::process::Signal;

use crate::support::*;

#[test]
fn a_friend_joins_by_the_printed_address_alone_and_nothing_else_is_opened() {
    let _machine = share_the_machine();
    let folder = tempfile::tempdir().unwrap();
    let with_data = |arguments: &[&str]| {
        let mut command = waystone(arguments);
        command.arg("--data").arg(folder.path());
        command
    };
    let mut command =
        with_data(&["local", "--lan", "[::1]", "--port", "0", "--layers", "ashlands=0"]);
    let mut local = Process::start(command.stdout(Stdio::piped()));
    local.parting_signal = Signal::INT;
    let printed = BufReader::new(local.child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let invitation = printed.skip_while(|line| !line.starts_with("Friends")).nth(1).unwrap();
    let address = invitation.as_str();
    assert!(address.starts_with("  https://[::1]:"), "{address}");

    // The host's own browser is spared the certificate.
    let link = &waystone_local::read_cluster_env(folder.path()).unwrap()["WAYSTONE_PLAY_URL"];
    assert!(link.starts_with("http://127.0.0.1:"));
    assert_eq!(block_on(reqwest::get(link)).unwrap().status(), 200);

    // One that is added by hand must be within the friend's reach too.
    let _added =
        Process::start(&mut with_data(&["zone", "--world", "EMBER", "--land", "ashlands"]));
    let zones = eventually("the added zone is listed", || {
        let listed = run(&mut with_data(&["admin", "zones", "--json"])).succeeded();
        Some(serde_json::from_str::<Vec<serde_json::Value>>(&listed).unwrap())
            .filter(|zones| zones.iter().any(|zone| zone["land"] == "Ashlands"))
    });
    for zone in zones {
        let [public, metrics] = ["address", "metrics"].map(|field| zone[field].as_str().unwrap());
        assert!(public.starts_with("[::1]:") && metrics.contains("127.0.0.1:"), "{zone}");
        let port = metrics.rsplit(':').next().unwrap().trim_end_matches("/metrics");
        assert!(TcpStream::connect(format!("127.0.0.1:{port}")).is_ok());
        assert!(TcpStream::connect(format!("[::1]:{port}")).is_err());
    }

    let mut friend = Console::start(waystone(&["console", "--json", "--gateway", address]));
    friend.register("Friend");
    friend.ok(&format!("login friend {PASSWORD} ember"));
    until("the gate is open", || {
        friend.send("gate ASHLANDS");
        friend.answer()["land"] == "Ashlands"
    });
}
