//! What an operator asks of a running cluster. It goes to the stores and the zones themselves, so
//! it works while the gateway is down.

mod admission;
mod audit;
mod characters;
mod export;
mod guilds;
mod history;
mod log;
mod moderation;
mod rebalance;
mod removal;
mod show;
mod table;
mod test_accounts;

use std::sync::Arc;

use futures_util::future::join_all;
use serde::Serialize;
use waystone_directory::{Directory, DirectoryError, Listing, Peer, PeerError, Secret};
use waystone_game::Content;
use waystone_net::{TlsError, host_and_port};
use waystone_proto::{ZoneId, v1::Denial};
use waystone_store::{Database, LiveStore, ServerRecord, StoreError};

pub use admission::{Invitation, MaintenanceState};
pub use audit::Audit;
pub use characters::{Gift, Granted, Moved};
pub use export::Export;
pub use guilds::{GuildRow, GuildText};
pub use history::History;
pub use log::{ActionLog, LogLine};
pub use moderation::Term;
pub use rebalance::Rebalanced;
pub use removal::{Deleted, Removed};
pub use show::Profile;
pub use table::{Row, table};
pub use test_accounts::Cleared;

#[derive(Debug, thiserror::Error)]
pub enum AdminError {
    #[error("cannot reach the directory: {0}")]
    Directory(#[from] DirectoryError),
    #[error(transparent)]
    Tls(#[from] TlsError),
    #[error(transparent)]
    NoAnswer(#[from] PeerError),
    #[error("no zone that is up has the id {0:?}; `waystone admin zones` lists them")]
    NoSuchZone(String),
    #[error("cannot use the store: {0}")]
    Store(#[from] StoreError),
    #[error(transparent)]
    Denied(#[from] Denial),
    /// Nothing has changed.
    #[error("{0}")]
    Refused(String),
    /// Something may have changed.
    #[error("{0}")]
    Unfinished(String),
}

#[derive(Debug, Serialize)]
pub struct ZoneRow {
    pub id: String,
    pub world: String,
    pub land: String,
    /// `unreachable` if it is listed and does not answer.
    pub state: String,
    pub players: u32,
    pub capacity: u32,
    /// Of a dungeon: the copies that it keeps, and how many of those have players.
    pub copies: u32,
    pub busy_copies: u32,
    pub address: String,
    pub metrics: String,
    pub host: String,
    pub pid: u32,
    pub version: String,
    pub content: String,
    pub secrets: String,
}

#[derive(Debug, Serialize)]
pub struct ServerRow {
    pub name: String,
    pub host: String,
    pub pid: u32,
    /// Their fingerprints, with spaces between.
    pub secrets: String,
    /// `member`, or `locked out` if it shares no secret with an older server.
    pub state: &'static str,
}

#[derive(Debug, Serialize)]
pub struct PlayerRow {
    pub name: String,
    pub world: String,
    pub land: String,
    pub zone: String,
    pub state: String,
    pub level: u32,
    pub health: u32,
    pub x: f64,
    pub z: f64,
    pub epoch: i64,
}

pub struct Admin {
    pub directory: Arc<dyn Directory>,
    pub secret: Secret,
}

/// An [`Admin`] that also has the stores and the content, for the commands that need them.
pub struct StoreAdmin {
    pub admin: Admin,
    pub database: Database,
    pub live: Arc<dyn LiveStore>,
    pub content: Arc<Content>,
}

impl StoreAdmin {
    /// Gateways too, and servers that this process could not call.
    pub async fn servers(&self) -> Result<Vec<ServerRow>, AdminError> {
        let row = |ServerRecord { name, host, pid, secrets, is_member, .. }| {
            let state = if is_member { "member" } else { "locked out" };
            ServerRow { name, host, pid, secrets, state }
        };
        Ok(self.database.servers().await?.into_iter().map(row).collect())
    }
}

impl Admin {
    pub async fn zones(&self) -> Result<Vec<ZoneRow>, AdminError> {
        let answers = self.ask_every_zone(async |zone| zone.status().await).await?;
        let row = |(zone, status): (Peer, Option<waystone_proto::v1::StatusResponse>)| {
            let (listing, status) = (zone.listing, status.as_ref());
            let secrets = listing.secrets();
            ZoneRow {
                id: listing.id.to_string(),
                world: listing.world,
                land: listing.land,
                state: status.map_or("unreachable".to_owned(), |_| listing.state.to_string()),
                players: status.map_or(0, |status| status.players),
                capacity: status.map_or(0, |status| status.capacity),
                copies: status.map_or(0, |status| status.copies),
                busy_copies: status.map_or(0, |status| status.busy_copies),
                address: listing.address,
                metrics: host_and_port(&listing.internal_host, listing.metrics_port),
                host: listing.host,
                pid: listing.pid,
                version: listing.version,
                content: listing.content,
                secrets,
            }
        };
        Ok(answers.into_iter().map(row).collect())
    }

    pub async fn players(&self) -> Result<Vec<PlayerRow>, AdminError> {
        let mut rows = Vec::new();
        for (zone, players) in self.ask_every_zone(async |zone| zone.players().await).await? {
            rows.extend(players.into_iter().flatten().map(|player| PlayerRow {
                name: player.name,
                world: zone.listing.world.clone(),
                land: zone.listing.land.clone(),
                zone: zone.listing.id.to_string(),
                state: player.state,
                level: player.level,
                health: player.health,
                x: centimetres(player.place.unwrap_or_default().x),
                z: centimetres(player.place.unwrap_or_default().z),
                epoch: player.epoch,
            }));
        }
        rows.sort_by(|a, b| (&a.name, &a.world).cmp(&(&b.name, &b.world)));
        Ok(rows)
    }

    /// Returns once the drain has begun.
    pub async fn drain(&self, id: &str) -> Result<(), AdminError> {
        let zone = self.zone(&id.trim().into()).await?;
        Ok(zone.ok_or_else(|| AdminError::NoSuchZone(id.to_owned()))?.drain().await?)
    }

    async fn zone(&self, id: &ZoneId) -> Result<Option<Peer>, AdminError> {
        Ok(self.peers(|zone| zone.id == *id).await?.pop())
    }

    /// In order of id.
    async fn peers(&self, wanted: impl Fn(&Listing) -> bool) -> Result<Vec<Peer>, AdminError> {
        let listings = self.directory.view(None).await?.listings.into_iter().filter(wanted);
        listings.map(|listing| Ok(Peer::new(listing, self.secret.clone())?)).collect()
    }

    /// A zone that does not answer causes a warning. If none answers, the fault is probably on this
    /// side, and it is an error.
    async fn ask_every_zone<T>(
        &self,
        ask: impl AsyncFn(&Peer) -> Result<T, PeerError>,
    ) -> Result<Vec<(Peer, Option<T>)>, AdminError> {
        let zones = self.peers(|_| true).await?;
        let mut answers = join_all(zones.iter().map(|zone| ask(zone))).await;
        if !zones.is_empty() && answers.iter().all(Result::is_err) {
            answers.swap_remove(0)?;
        }
        let answers =
            answers.into_iter().map(|answer| answer.inspect_err(|e| tracing::warn!("{e}")).ok());
        Ok(zones.into_iter().zip(answers).collect())
    }
}

/// Rounded to them. Adding 0 turns -0 into 0.
fn centimetres(metres: f32) -> f64 {
    (f64::from(metres) * 100.0).round() / 100.0 + 0.0
}
