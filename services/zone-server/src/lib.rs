//! Runs a [`waystone_zone::Zone`] with real sockets, stores and time. Nothing here makes a decision
//! about play.
//!
//! A zone starts with its ports, then the database, then the land, and only then the directory.

mod content_watch;
mod driver;
mod game_metrics;
mod host;
mod metrics;
mod rpc;
mod standby;
mod storyteller;
mod tasks;
mod transport;
mod world;

use std::{
    net::{SocketAddr, UdpSocket},
    sync::{Arc, atomic::AtomicBool},
    time::{Duration, SystemTime},
};

use tokio::net::TcpListener;
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};
use waystone_directory::{Directory, Fleet, Listing, Membership, Secret, ServerRole, ZoneState};
use waystone_game::{Content, content::UnknownLand};
use waystone_net::{BrowserCertificates, Identity, ListenError, TlsError, host_and_port};
use waystone_records::{NewWorld, UnknownWorld};
use waystone_store::{Database, LiveStore, SchemaError};
use waystone_telemetry::{Health, Meters};

use host::Host;
use metrics::Metrics;
pub use storyteller::{BadEndpoint, Storyteller};
use tasks::Tasks;
use transport::Transport;
use world::open_world;

pub enum Role {
    Land(String),
    /// Takes a land that is made on demand, and gives it up when it has stood empty for this long.
    Standby {
        idle_limit: Duration,
    },
}

pub struct Settings {
    pub content: Arc<Content>,
    pub world: String,
    /// Used only if the world is new.
    pub world_seed: u64,
    pub new_world: NewWorld,
    pub role: Role,
    pub storyteller: Option<Arc<Storyteller>>,
    pub capacity: u32,
    pub drain_deadline: Duration,
    /// How long browsers are shown one certificate.
    pub certificate_turn: Duration,
    /// How players reach this zone. The port is the bound one unless given.
    pub public_host: String,
    pub public_port: Option<u16>,
    /// How gateways, other zones and Prometheus reach it.
    pub internal_host: String,
    pub metrics_port: u16,
    pub secret: Secret,
    pub health: Health,
    pub meters: Meters,
}

pub struct Stores {
    pub database: Database,
    pub live: Arc<dyn LiveStore>,
    pub directory: Arc<dyn Directory>,
}

/// Each with the address that it got.
pub struct Listeners {
    pub quic: (UdpSocket, SocketAddr),
    pub rpc: (TcpListener, SocketAddr),
}

pub fn listen_udp(address: SocketAddr) -> Result<(UdpSocket, SocketAddr), ListenError> {
    let failed = |cause| ListenError { address, flag: "--port", cause };
    let socket = transport::bind(address).map_err(failed)?;
    let bound = socket.local_addr().map_err(failed)?;
    Ok((socket, bound))
}

#[derive(Debug, thiserror::Error)]
pub enum ZoneError {
    #[error(transparent)]
    UnknownLand(#[from] UnknownLand),
    #[error(transparent)]
    UnknownWorld(#[from] UnknownWorld),
    #[error(transparent)]
    Schema(#[from] SchemaError),
    #[error(transparent)]
    Tls(#[from] TlsError),
    #[error("cannot start QUIC: {0}")]
    Quic(#[from] std::io::Error),
    #[error("stopped with {0} characters not released; each resumes from its last checkpoint")]
    Unreleased(u32),
}

/// How a zone is told to end.
#[derive(Clone)]
pub struct Shutdown {
    /// Move everyone to other layers first. It must be a child of `stop`.
    pub drain: CancellationToken,
    /// Release everyone at once.
    pub stop: CancellationToken,
}

pub async fn run(
    settings: Settings,
    listeners: Listeners,
    stores: Stores,
    shutdown: Shutdown,
) -> Result<(), ZoneError> {
    let world = tokio::select! {
        world = open_world(&settings, &stores.database) => world?,
        () = shutdown.drain.cancelled() => return Ok(()),
        () = shutdown.stop.cancelled() => return Ok(()),
    };
    let identity = Identity::generate()?;
    let browser_certificates =
        BrowserCertificates::new(settings.certificate_turn, SystemTime::now())?;
    let Listeners { quic: (socket, quic), rpc: (rpc_listener, rpc) } = listeners;
    let fleet = Arc::new(Fleet::new(stores.directory.clone(), settings.secret.clone()));
    let _following = AbortOnDropHandle::new(tokio::spawn(fleet.clone().follow()));
    let is_greeted = Arc::<AtomicBool>::default();
    let (answering, calls) = rpc::serve(rpc_listener, &identity, &settings, is_greeted.clone())?;
    let role = ServerRole::Zone {
        name: match &settings.role {
            Role::Land(land) => format!("{}/{land}", world.name),
            Role::Standby { .. } => format!("{}/standby", world.name),
        },
        rpc_address: host_and_port(&settings.internal_host, rpc.port()),
        is_greeted,
    };
    let membership =
        Membership::join(role, stores.database.clone(), fleet.clone(), settings.health.clone());
    let mut host = Host {
        listing: Listing {
            id: "".into(),
            world: world.name.clone(),
            land: String::new(),
            state: ZoneState::Standby,
            address: host_and_port(
                &settings.public_host,
                settings.public_port.unwrap_or(quic.port()),
            ),
            internal_host: settings.internal_host.clone(),
            rpc_port: rpc.port(),
            metrics_port: settings.metrics_port,
            fingerprint: identity.fingerprint(),
            browser_certificates: Vec::new(),
            host: gethostname::gethostname().to_string_lossy().into_owned(),
            pid: std::process::id(),
            proofs: Vec::new(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            content: hex::encode(&settings.content.source_digest()[..4]),
        },
        transport: Transport::start(
            socket,
            &identity,
            browser_certificates.clone(),
            settings.capacity,
        )?,
        browser_certificates,
        settings: &settings,
        stores,
        world,
        fleet,
        calls,
        shutdown,
    };
    let result = match &settings.role {
        Role::Land(land) => host.serve_only(land).await,
        Role::Standby { idle_limit } => host.serve_on_demand(*idle_limit).await,
    };
    tokio::join!(host.transport.shut_down(), membership.leave(), answering.finish());
    result
}
