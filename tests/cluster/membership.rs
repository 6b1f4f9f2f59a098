//! Which servers belong to a cluster, and who is shown its secret.

use std::net::TcpListener;

use serde_json::Value;
use waystone_directory::{ConsulAccess, Listing, Secret, ZoneState};
use waystone_net::Identity;

use crate::support::*;

const OTHER_SECRET: &str = "the-secret-of-another-cluster";

fn fingerprint(secret: &str) -> String {
    secret.parse::<Secret>().unwrap().fingerprints()
}

fn probe(cluster: &ByHand, name: &str) -> Ran {
    cluster.run(&["health", "--health-socket", &cluster.path(name)])
}

#[track_caller]
fn until_not_ready(cluster: &ByHand, name: &str, why: &str) {
    until(why, || {
        let ran = probe(cluster, name);
        assert_ne!(ran.status, 0, "{name} says that it is ready");
        ran.err.contains(why)
    });
}

#[test]
fn a_server_with_the_wrong_secret_is_never_ready_and_says_why_until_it_is_given_the_right_one() {
    let _machine = share_the_machine();
    let cluster = ByHand::new();
    cluster.run(&["migrate"]).succeeded();
    let (gateway, _) = cluster.gateway(&["--health-socket", &cluster.path("gateway")]);
    until("the gateway is ready", || probe(&cluster, "gateway").status == 0);

    // The two agree with each other, as those of a bad rollout would.
    let wrong = cluster.write("wrong", OTHER_SECRET);
    let [at_zone, at_second] = ["zone", "second"].map(|name| cluster.path(name));
    let zone =
        cluster.start_zone("Meadows", &["--secret-file", &wrong, "--health-socket", &at_zone]);
    let _second = cluster.gateway(&["--secret-file", &wrong, "--health-socket", &at_second]);
    let (right, other) = (fingerprint(SECRET), fingerprint(OTHER_SECRET));
    let why = format!("wrong cluster secret: it holds {other}, and gateway on");
    until_not_ready(&cluster, "zone", &why);
    until_not_ready(&cluster, "second", &why);
    zone.wait_for_log(&why);
    gateway.wait_for_log(&format!("it holds {other}, and this process holds {right}"));
    probe(&cluster, "gateway").succeeded();

    let servers: Vec<Value> =
        serde_json::from_str(&cluster.run(&["admin", "servers", "--json"]).succeeded()).unwrap();
    let row =
        |it: &Value| ["name", "secrets", "state"].map(|key| it[key].as_str().unwrap()).join(" ");
    let mut rows: Vec<_> = servers.iter().map(row).collect();
    rows[1..].sort();
    let expected = [
        format!("gateway {right} member"),
        format!("Ember/Meadows {other} locked out"),
        format!("gateway {other} locked out"),
    ];
    assert_eq!(rows, expected);

    cluster.write("wrong", SECRET);
    for name in ["zone", "second"] {
        until("it is ready", || probe(&cluster, name).status == 0);
    }
    until("it is listed anew", || cluster.listing(&zone).is_some_and(|it| it["secrets"] == right));
}

#[test]
fn a_zone_that_is_listed_at_an_address_where_it_does_not_listen_is_not_ready() {
    let _machine = share_the_machine();
    let cluster = ByHand::new();
    cluster.run(&["migrate"]).succeeded();
    let (gateway, _) = cluster.gateway(&["--health-socket", &cluster.path("gateway")]);
    until("the gateway is ready", || probe(&cluster, "gateway").status == 0);

    let [lost, found] = ["lost", "found"].map(|name| cluster.path(name));
    let _lost =
        cluster.start_zone("Meadows", &["--internal-host", "127.0.0.2", "--health-socket", &lost]);
    let _found = cluster.start_zone("Meadows", &["--health-socket", &found]);
    until("the other is ready", || probe(&cluster, "found").status == 0);
    until_not_ready(&cluster, "lost", "no gateway has called it at 127.0.0.2:");
    gateway.wait_for_log("cannot call every zone");
}

#[test]
fn a_listing_that_does_not_prove_the_secret_is_never_called() {
    let _machine = share_the_machine();
    let Some(consul) = Consul::start() else { return };
    let mut cluster = ByHand::new();
    cluster.variables.insert("WAYSTONE_CONSUL", consul.url());
    cluster.run(&["migrate"]).succeeded();
    let ((gateway, address), _real) = (cluster.gateway(&[]), cluster.zone("Meadows", &[]));

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let directory = waystone_directory::open(&consul.url(), ConsulAccess::default()).unwrap();
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let real = runtime.block_on(directory.view(None)).unwrap().listings.remove(0);
    let fingerprint = Identity::generate().unwrap().fingerprint();
    let stranger = |id: &str, land: &str, proofs| Listing {
        id: id.into(),
        land: land.to_owned(),
        state: ZoneState::Serving,
        rpc_port: listener.local_addr().unwrap().port(),
        fingerprint,
        proofs,
        ..real.clone()
    };
    let strangers = [
        stranger("bare", "Ashlands", Vec::new()),
        stranger("copied", "Meadows", real.proofs.clone()),
        // Browsers would take this one's tickets to whoever holds the other certificate.
        Listing { id: "swapped".into(), browser_certificates: vec![fingerprint], ..real.clone() },
    ];
    runtime.spawn(async move {
        loop {
            for listing in &strangers {
                directory.register(listing).await.ok();
            }
            tokio::time::sleep(std::time::Duration::from_secs(1)).await;
        }
    });

    gateway.wait_for_log("zone bare cannot be called: it offers no proof");
    until("they are listed", || {
        cluster.run(&["admin", "zones"]).out.matches("unreachable").count() == 3
    });
    let mut alice = cluster.player(&address, "Alice");
    assert!(alice.error("gate Ashlands").ends_with("that land has no server running"));
    assert!(listener.accept().is_err(), "nobody has so much as connected");

    // A zone of 0.1.0 looks like the first stranger, so a rollout waits until it is trusted.
    let _held_up = cluster.gateway(&["--health-socket", &cluster.path("held up")]);
    until_not_ready(&cluster, "held up", "give --trust-directory");
    let _trusting =
        cluster.gateway(&["--trust-directory", "--health-socket", &cluster.path("trusting")]);
    until("it is called", || listener.accept().is_ok());
    until("the gateway is ready", || probe(&cluster, "trusting").status == 0);
}
