//! A whole cluster on one machine. The gateway and each zone are processes of their own that speak
//! the real protocols; this only starts, watches and stops them.

mod backup;
mod child;
mod folder;
mod supervisor;

use std::{
    io,
    net::{IpAddr, Ipv4Addr},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use tokio_util::sync::CancellationToken;
use waystone_directory::{ConsulAccess, Directory, DirectoryError};
use waystone_net::{ListenError, TlsError, listen_tcp};
use waystone_records::{NewWorld, UnknownWorld};
use waystone_store::{BadUrl, Database, LiveStore, SchemaError, StoreError, open_live_store};

pub use backup::{BackupError, back_up, restore};
use child::Role;
use folder::Folder;
pub use folder::{CLUSTER_ENV, read_cluster_env, sqlite_urls};
use supervisor::Supervisor;

pub const MAX_ZONES: usize = 64;
/// On a LAN, zones take ports just above the gateway's, so that a firewall can let them through.
const LAN_ZONE_PORTS: u16 = 99;
const START_DEADLINE: Duration = Duration::from_secs(60);

pub struct Plan {
    pub data: PathBuf,
    /// Where players on other machines reach it. With none, it keeps to loopback.
    pub lan: Option<IpAddr>,
    /// 0 picks a free one.
    pub port: u16,
    pub worlds: Vec<(String, NewWorld)>,
    /// The world and land of each zone.
    pub zones: Vec<(String, String)>,
    /// The worlds for which a standby is kept ready.
    pub standbys: Vec<String>,
    pub restart: bool,
    pub content: Option<PathBuf>,
    pub database_url: Option<String>,
    pub redis_url: Option<String>,
    pub consul: Option<String>,
    pub consul_token: Option<String>,
    /// More variables for every child.
    pub passed_on: Vec<(&'static str, String)>,
}

impl Plan {
    /// The zones' port range, as a variable. The gateway's `--port` flag overrides it.
    fn zone_ports(&self) -> Option<(&'static str, String)> {
        let is_wanted = self.lan.is_some() && self.port != 0;
        let last = self.port.checked_add(LAN_ZONE_PORTS).filter(|_| is_wanted)?;
        Some(("WAYSTONE_PORT", format!("{}-{last}", self.port + 1)))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum LocalError {
    #[error("cannot use {}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("another Waystone is running on {}; `waystone play` with the same --data joins it", .0.display())]
    FolderInUse(PathBuf),
    #[error("the disk that holds {} is full; make some room, or name another folder with --data", .0.display())]
    DiskFull(PathBuf),
    #[error(transparent)]
    Listen(#[from] ListenError),
    #[error(transparent)]
    Tls(#[from] TlsError),
    #[error(transparent)]
    BadUrl(#[from] BadUrl),
    #[error(transparent)]
    Schema(#[from] SchemaError),
    #[error(transparent)]
    UnknownWorld(#[from] UnknownWorld),
    #[error("cannot reach the database: {0}")]
    Database(StoreError),
    #[error("cannot reach the live store: {0}")]
    LiveStore(StoreError),
    #[error("cannot reach the directory: {0}")]
    Directory(#[from] DirectoryError),
    #[error("the {0} could not start")]
    ChildFailed(String),
    #[error("the cluster was not up within {START_DEADLINE:?}")]
    TooSlow,
    #[error("the {0} did not stop cleanly")]
    Unclean(String),
    #[error("everyone is saved, but waystone.db still needs the files beside it: {0}")]
    NotWhole(StoreError),
}

impl LocalError {
    fn file(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| match cause.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                Self::DiskFull(path.to_owned())
            }
            _ => Self::File { path: path.to_owned(), cause },
        }
    }
}

/// Runs until `stop`. Once every land is served, writes `cluster.env` and calls `on_ready` with
/// the gateway's address.
pub async fn run(
    plan: Plan,
    stop: CancellationToken,
    on_ready: impl FnOnce(&str),
) -> Result<(), LocalError> {
    let folder = Folder::open(&plan.data)?;
    let bind = plan.lan.unwrap_or(Ipv4Addr::LOCALHOST.into());
    for bind in [bind, Ipv4Addr::LOCALHOST.into()] {
        drop(listen_tcp((bind, plan.port).into(), "--port").await?);
    }
    let mut settings = folder.settings(&plan)?;
    let Stores { database, live, directory } = check_stores(&plan, &folder).await?;

    let (certificate, key) = folder.gateway_certificate()?;
    let gateway = Role::Gateway { port: plan.port, certificate, key };
    let zones = plan.zones.iter().cloned().map(|(world, land)| Role::Zone { world, land });
    let standbys = plan.standbys.iter().cloned().map(|world| Role::Standby { world });
    // The worlds have been checked, and zones that start together would refuse each other's.
    let new_worlds = [("WAYSTONE_NEW_WORLD", true.to_string())];
    let variables =
        [&settings, &plan.passed_on, &new_worlds[..], plan.zone_ports().as_slice()].concat();
    let mut supervisor = Supervisor::new(variables, plan.restart, &stop);
    [gateway].into_iter().chain(zones).chain(standbys).for_each(|role| supervisor.start(role));

    let serving = async {
        let up = tokio::time::timeout(START_DEADLINE, supervisor.wait_until_up(&*directory));
        let address = up.await.map_err(|_| LocalError::TooSlow)??;
        settings.push(("WAYSTONE_GATEWAY", address.clone()));
        settings.push(("WAYSTONE_PLAY_URL", play_url(&address)));
        folder.write_cluster_env(&settings)?;
        on_ready(&address);
        supervisor.keep_standbys_ready(&plan.standbys, &*directory).await
    };
    let served = stop.run_until_cancelled(serving).await.unwrap_or(Ok(()));
    let stopped = supervisor.stop().await;
    drop(directory);
    served.and(match stopped {
        Ok(()) => leave_one_file(&folder, database, live).await,
        unclean => unclean,
    })
}

/// The page of the gateway at `address`, for a browser on this machine.
pub fn play_url(address: &str) -> String {
    format!("http://{}:{}/", Ipv4Addr::LOCALHOST, child::port_of(address).unwrap_or_default())
}

struct Stores {
    database: Database,
    live: Arc<dyn LiveStore>,
    directory: Arc<dyn Directory>,
}

/// So that a copy of `waystone.db` is a copy of the world. A zone that someone added by hand may
/// still be running, and it then keeps its players and its files.
async fn leave_one_file(
    folder: &Folder,
    database: Database,
    live: Arc<dyn LiveStore>,
) -> Result<(), LocalError> {
    let is_alone = database.lock_file().await.map_err(LocalError::NotWhole)?;
    if is_alone && let Err(error) = database.absorb_checkpoints(&*live).await {
        tracing::warn!("players whose zone crashed will resume from their last save: {error}");
    }
    database.close_whole().await.map_err(LocalError::NotWhole)?;
    drop(live);
    if is_alone && let Err(error) = folder.remove_stand_in() {
        tracing::debug!("{error}");
    }
    Ok(())
}

/// Checks the stores once, so that a fault gives one clear error and not one from every restart of
/// every child.
async fn check_stores(plan: &Plan, folder: &Folder) -> Result<Stores, LocalError> {
    let (embedded, stand_in) = sqlite_urls(folder.path());
    let database = Database::open(plan.database_url.as_ref().unwrap_or(&embedded), 1)?;
    database.migrate().await?;
    let existing = database.world_names().await.map_err(LocalError::Database)?;
    plan.worlds.iter().try_for_each(|(name, new_world)| new_world.check(name, &existing))?;
    let live = open_live_store(plan.redis_url.as_ref().unwrap_or(&stand_in), None)?;
    live.ping().await.map_err(LocalError::LiveStore)?;
    let directory = waystone_directory::open(
        plan.consul.as_ref().unwrap_or(&stand_in),
        ConsulAccess { token: plan.consul_token.clone(), ..ConsulAccess::default() },
    )?;
    directory.view(None).await?;
    Ok(Stores { database, live, directory })
}
