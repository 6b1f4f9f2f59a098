use waystone_directory::{ConsulAccess, Directory, Listing, Secret, ZoneState, open};
use waystone_net::Fingerprint;

contract!(Consul as consul:
    a_watcher_sees_zones_come_change_and_go,
    a_zone_that_stops_beating_drops_out_and_may_come_back,
);

fn listing(id: &str) -> Listing {
    let listing = Listing {
        id: id.into(),
        world: "Ember".into(),
        land: "Far Fells".into(),
        state: ZoneState::Serving,
        address: "[::1]:4000".into(),
        internal_host: "127.0.0.1".into(),
        rpc_port: 4001,
        metrics_port: 4002,
        fingerprint: Fingerprint([7; 32]),
        browser_certificates: vec![Fingerprint([8; 32]), Fingerprint([9; 32])],
        host: "höst".into(),
        pid: 42,
        proofs: Vec::new(),
        version: "0.2.0".into(),
        content: "0123abcd".into(),
    };
    Listing {
        proofs: crate::support::SECRET.parse::<Secret>().unwrap().proofs(&listing),
        ..listing
    }
}

async fn until_listed(directory: &dyn Directory, expected: &[Listing]) {
    let mut view = directory.view(None).await.unwrap();
    while view.listings != expected {
        view = directory.view(Some(&view)).await.unwrap();
    }
}

async fn a_watcher_sees_zones_come_change_and_go(url: &str) {
    let (zones, watcher) =
        (open(url, ConsulAccess::default()).unwrap(), open(url, ConsulAccess::default()).unwrap());
    let (a, b) = (listing("a"), listing("b"));
    assert!(zones.heartbeat(&a.id).await.is_err(), "so that it registers again");
    zones.register(&b).await.unwrap();
    zones.register(&a).await.unwrap();
    until_listed(&*watcher, &[a.clone(), b.clone()]).await;

    let draining = Listing { state: ZoneState::Draining, ..a };
    zones.register(&draining).await.unwrap();
    zones.deregister(&b.id).await.unwrap();
    until_listed(&*watcher, &[draining]).await;
}

async fn a_zone_that_stops_beating_drops_out_and_may_come_back(url: &str) {
    let directory = open(url, ConsulAccess::default()).unwrap();
    let both = [listing("beating"), listing("stuck")];
    for zone in &both {
        directory.register(zone).await.unwrap();
    }
    until_listed(&*directory, &both).await;
    let keep_beating = async {
        loop {
            directory.heartbeat(&both[0].id).await.unwrap();
            tokio::time::sleep(std::time::Duration::from_millis(500)).await;
        }
    };
    let drop_out_and_return = async {
        until_listed(&*directory, &both[..1]).await;
        directory.heartbeat(&both[1].id).await.unwrap();
        until_listed(&*directory, &both).await;
    };
    tokio::select! {
        () = keep_beating => {}
        () = drop_out_and_return => {}
    }
}
