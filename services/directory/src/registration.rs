//! Keeps one zone listed, live and ready for as long as its tick beats. The listing names the
//! certificates for browsers, so they are renewed here too.

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use tokio::{sync::watch, task::JoinHandle};
use waystone_net::BrowserCertificates;
use waystone_telemetry::{Health, Outage};

use crate::{Directory, Listing, Secret, ZoneState};

const DRAINING: &str = "it is draining";
const FAREWELL_DEADLINE: Duration = Duration::from_secs(1);

/// It has no timer of its own, so that a zone whose tick is stuck drops out.
pub struct Registration {
    beats: watch::Sender<ZoneState>,
    health: Health,
    task: JoinHandle<()>,
}

impl Registration {
    /// Nothing is listed before the first beat.
    pub fn new(
        directory: Arc<dyn Directory>,
        listing: Listing,
        secret: Secret,
        certificates: Arc<BrowserCertificates>,
        health: Health,
    ) -> Self {
        let (beats, heard) = watch::channel(listing.state);
        let task = tokio::spawn(keep_listed(
            directory,
            listing,
            secret,
            certificates,
            heard,
            health.clone(),
        ));
        Self { beats, health, task }
    }

    /// Never waits. Beats that come faster than the directory answers count as one.
    pub fn beat(&self, state: ZoneState) {
        self.health.pulse();
        self.beats.send_replace(state);
        if state == ZoneState::Draining {
            self.health.set_readiness(Err(DRAINING));
        }
    }

    /// Deregisters. If the directory is away, the listing runs out by itself.
    pub async fn end(self) {
        drop(self.beats);
        tokio::time::timeout(FAREWELL_DEADLINE, self.task).await.ok();
    }
}

async fn keep_listed(
    directory: Arc<dyn Directory>,
    mut listing: Listing,
    secret: Secret,
    certificates: Arc<BrowserCertificates>,
    mut beats: watch::Receiver<ZoneState>,
    health: Health,
) {
    let outage = Outage::new("register in the directory");
    let renewal = Outage::new("renew the certificate for browsers");
    let mut listed_as = None;
    while beats.changed().await.is_ok() {
        listing.state = *beats.borrow_and_update();
        renewal.observe(certificates.renew(SystemTime::now()));
        listing.browser_certificates = certificates.hashes();
        listing.proofs = secret.proofs(&listing);
        if listed_as.as_ref() != Some(&listing) || directory.heartbeat(&listing.id).await.is_err() {
            listed_as =
                outage.observe(directory.register(&listing).await).map(|()| listing.clone());
        }
        health.set_readiness(match (*beats.borrow(), &listed_as) {
            (ZoneState::Draining, _) => Err(DRAINING),
            (_, None) => Err("it is not in the directory"),
            (_, Some(_)) => Ok(()),
        });
    }
    if let Err(error) = directory.deregister(&listing.id).await {
        tracing::warn!("cannot deregister: {error}");
    }
}
