//! A process with its ports open. It is one zone for life, or as a standby, one after another.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::{sync::mpsc, task::spawn_blocking, time::sleep};
use waystone_directory::{Fleet, Listing, Registration, ZoneState};
use waystone_game::{Land, content::LandPlan};
use waystone_net::BrowserCertificates;
use waystone_records::{MapPart, World};
use waystone_store::{Map, StoreError};
use waystone_telemetry::Outage;

use crate::{
    Metrics, Settings, Shutdown, Stores, Tasks, Transport, ZoneError,
    content_watch::ContentWatch,
    driver::{Driver, Orders},
    rpc::Call,
    tasks::Backends,
};
use waystone_zone::{Config, Zone};

pub(crate) struct Host<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) stores: Stores,
    pub(crate) world: World,
    /// All that is the same whatever land it has.
    pub(crate) listing: Listing,
    pub(crate) fleet: Arc<Fleet>,
    pub(crate) browser_certificates: Arc<BrowserCertificates>,
    pub(crate) transport: Transport,
    pub(crate) calls: mpsc::Receiver<Call>,
    pub(crate) shutdown: Shutdown,
}

/// A land that is ready for its first player.
pub(crate) struct Opened {
    pub(crate) listing: Listing,
    land: Arc<Land>,
    map: Map,
    stored: MapPart,
}

impl Host<'_> {
    pub(crate) async fn serve_only(&mut self, land: &str) -> Result<(), ZoneError> {
        let (plan, outage) = (self.settings.content.land(land)?, Outage::new("open the land"));
        while !self.shutdown.drain.is_cancelled() {
            if let Some(opened) = outage.observe(self.open(plan).await) {
                crate::metrics::serve_permanently(&opened.listing);
                return self.serve(opened, None).await;
            }
            sleep(Duration::from_secs(1)).await;
        }
        Ok(())
    }

    pub(crate) async fn serve(
        &mut self,
        opened: Opened,
        idle_limit: Option<Duration>,
    ) -> Result<(), ZoneError> {
        let Opened { listing, land, map, stored } = opened;
        tracing::info!(
            zone = %listing.id,
            address = listing.address,
            content = listing.content,
            "serving {} in {}", listing.land, listing.world
        );
        // A teleport within the land seats its player here, perhaps before the directory lists us.
        self.fleet.learn(std::slice::from_ref(&listing));
        let metrics = Arc::new(Metrics::new(&listing));
        let config = Config {
            id: listing.id.clone(),
            world: listing.world.clone(),
            world_seed: map.seed,
            capacity: self.settings.capacity,
            drain_deadline: self.settings.drain_deadline,
            idle_limit,
            unix_time: std::time::UNIX_EPOCH.elapsed().unwrap_or_default(),
        };
        let backends = Backends {
            world: listing.world.clone(),
            zone: listing.id.clone(),
            listing: listing.clone(),
            land: land.clone(),
            map: map.id,
            database: self.stores.database.clone(),
            live: self.stores.live.clone(),
            fleet: self.fleet.clone(),
            storyteller: self.settings.storyteller.clone(),
            metrics: metrics.clone(),
        };
        let mut zone = Zone::new(config, land, stored, rand::make_rng(), Instant::now());
        // Without this, its first player would be sent old lines as if they were new.
        zone.handle(backends.read_chat(0).await, Instant::now());
        let driver = Driver {
            zone,
            content_watch: ContentWatch::new(listing.clone(), self.fleet.clone()),
            registration: self.register(listing),
            transport: &mut self.transport,
            tasks: Tasks::new(backends),
            calls: &mut self.calls,
            metrics,
            shutdown: &self.shutdown,
            orders: Orders::default(),
        };
        driver.run().await
    }

    pub(crate) async fn open(&self, plan: &LandPlan) -> Result<Opened, StoreError> {
        let database = &self.stores.database;
        let map = database.open_map(&self.world, plan).await?;
        let (content, name) = (self.settings.content.clone(), plan.name.clone());
        let built = spawn_blocking(move || Land::build(content, &name, map.seed)).await;
        let land = Arc::new(
            built.expect("building a land panicked").expect("the plan is from this content"),
        );
        database.furnish(map.id, &land).await?;
        database.upkeep(map.id, &land).await?;
        let stored = database.read_map(map.id, None).await?;
        Ok(Opened { listing: self.relisted(Some(land.name())), land, map, stored })
    }

    pub(crate) fn register(&self, listing: Listing) -> Registration {
        let Settings { secret, health, .. } = self.settings;
        crate::metrics::show_build(&listing);
        let (directory, certificates) =
            (self.stores.directory.clone(), self.browser_certificates.clone());
        Registration::new(directory, listing, secret.clone(), certificates, health.clone())
    }

    /// With a new id: readable in a listing, and safe in a URL.
    pub(crate) fn relisted(&self, land: Option<&str>) -> Listing {
        let slug =
            |name: &str| name.replace(|c: char| !c.is_ascii_alphanumeric(), "").to_lowercase();
        let id = format!(
            "{}-{}-{:08x}",
            slug(&self.world.name),
            slug(land.unwrap_or("standby")),
            rand::random::<u32>()
        );
        let listing = Listing {
            id: id.as_str().into(),
            land: land.unwrap_or_default().to_owned(),
            state: if land.is_some() { ZoneState::Serving } else { ZoneState::Standby },
            browser_certificates: self.browser_certificates.hashes(),
            ..self.listing.clone()
        };
        Listing { proofs: self.settings.secret.proofs(&listing), ..listing }
    }
}
