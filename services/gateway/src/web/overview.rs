//! What the front page says of the cluster. However many ask for the page, the zones and the
//! database are asked seldom, and a slow one does not hold the page up.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use tokio::{
    sync::{Mutex, watch},
    time::{Instant, timeout},
};
use waystone_directory::{Fleet, ZoneState, stored};
use waystone_proto::{
    limits::MAX_ROSTER,
    name_key,
    v1::{ListWorldsResponse, Rankings, WorldSummary},
};
use waystone_store::Database;

use crate::service::Gateway;

const STAYS_FRESH: Duration = Duration::from_secs(2);
/// After this, the page shows the last overview.
const LONGEST_WAIT: Duration = Duration::from_millis(400);

#[derive(Default)]
pub(super) struct Overview {
    pub(super) lobby: ListWorldsResponse,
    /// One for each of the lobby's worlds.
    pub(super) details: Vec<Details>,
}

pub(super) struct Details {
    /// Some of the players, each with their land.
    pub(super) online: Vec<(String, String)>,
    /// `None` if the database did not answer.
    pub(super) rankings: Option<Rankings>,
}

pub(crate) struct Overviews {
    gateway: Arc<Gateway>,
    database: Database,
    fleet: Arc<Fleet>,
    latest: watch::Sender<Arc<Overview>>,
    /// It is locked during a refresh.
    refreshed_at: Arc<Mutex<Option<Instant>>>,
}

impl Overviews {
    pub(crate) fn new(gateway: Arc<Gateway>, database: Database, fleet: Arc<Fleet>) -> Arc<Self> {
        Arc::new(Self {
            gateway,
            database,
            fleet,
            latest: watch::Sender::default(),
            refreshed_at: Arc::default(),
        })
    }

    pub(super) async fn recent(self: &Arc<Self>) -> Arc<Overview> {
        let refresh = async {
            let mut refreshed_at = self.refreshed_at.clone().lock_owned().await;
            if refreshed_at.is_none_or(|at| at.elapsed() > STAYS_FRESH) {
                // In a task, so that it finishes for the next visitor if this one cannot wait.
                let this = self.clone();
                let task = tokio::spawn(async move {
                    this.refresh().await;
                    *refreshed_at = Some(Instant::now());
                });
                task.await.ok();
            }
        };
        timeout(LONGEST_WAIT, refresh).await.ok();
        self.latest.borrow().clone()
    }

    async fn refresh(&self) {
        let lobby = self.gateway.lobby().await;
        let details = join_all(lobby.worlds.iter().map(|world| self.details(world))).await;
        self.latest.send_replace(Arc::new(Overview { lobby, details }));
    }

    async fn details(&self, world: &WorldSummary) -> Details {
        let (online, rankings) =
            tokio::join!(self.online(&world.name), self.database.rankings(&world.name));
        Details { online, rankings: stored(rankings).ok() }
    }

    /// A gateway has no live store, so it asks zones until it has enough names.
    async fn online(&self, world: &str) -> Vec<(String, String)> {
        let mut online = Vec::new();
        for zone in self.fleet.known(|zone| zone.world == world && zone.state != ZoneState::Standby)
        {
            if online.len() < MAX_ROSTER && zone.load().await.is_some_and(|load| load.players > 0) {
                let players = zone.players().await.unwrap_or_default();
                online.extend(
                    players.into_iter().map(|player| (player.name, zone.listing.land.clone())),
                );
            }
        }
        online.sort_by_cached_key(|(name, _)| name_key(name));
        // One who is on a trip may be in two zones' lists.
        online.dedup_by(|a, b| a.0 == b.0);
        online.truncate(MAX_ROSTER);
        online
    }
}
