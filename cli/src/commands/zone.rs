use std::{net::IpAddr, sync::Arc, time::Duration};

use clap::Args;
use waystone_directory::public_address_of_node;
use waystone_net::{Address, listen_tcp};
use waystone_records::NewWorld;
use waystone_telemetry::Telemetry;
use waystone_zone_server::{Listeners, Role, Settings, Stores, ZoneError, listen_udp};

use super::{
    server::{Server, watch_stores},
    stories::Stories,
};
use crate::{
    cluster::ClusterFlags,
    failure::{Failure, usage},
    ports::Ports,
    values::time,
};

pub(super) const DEFAULT_CAPACITY: u32 = 1000;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The world
    #[arg(long, env = "WAYSTONE_WORLD")]
    world: String,
    /// Make the world if it does not exist. The first world, and any that the content lists, need no flag
    #[arg(long, env = "WAYSTONE_NEW_WORLD", value_parser = clap::builder::BoolishValueParser::new())]
    new_world: bool,
    /// The land to serve
    #[arg(long, env = "WAYSTONE_LAND", required_unless_present = "standby")]
    land: Option<String>,
    /// In place of a land: wait to be given one that is made on demand
    #[arg(long, env = "WAYSTONE_STANDBY", conflicts_with = "land", value_parser = clap::builder::BoolishValueParser::new())]
    standby: bool,
    /// How long a standby's land stands empty before it is given up
    #[arg(long, env = "WAYSTONE_IDLE_LIMIT", value_name = "TIME", default_value = "60s", value_parser = idle_limit)]
    idle_limit: Duration,
    /// A new world's seed [default: the content's, or else one from its name]
    #[arg(long, env = "WAYSTONE_WORLD_SEED", value_name = "N")]
    world_seed: Option<u64>,
    /// The most players to take
    #[arg(long, env = "WAYSTONE_CAPACITY", value_name = "N", default_value_t = DEFAULT_CAPACITY, value_parser = capacity())]
    capacity: u32,
    /// How long a drain waits for other layers to take everyone, before it saves and lets them go
    #[arg(long, env = "WAYSTONE_DRAIN_DEADLINE", value_name = "TIME", default_value = "18s", value_parser = time)]
    drain_deadline: Duration,
    /// How long browsers are shown one certificate, which only a test has reason to shorten
    #[arg(long, env = "WAYSTONE_CERTIFICATE_TURN", hide = true, default_value = "5d", value_parser = time)]
    certificate_turn: Duration,
    /// The UDP port for players, or a range to take the first free one of; 0 picks any
    #[arg(long, env = "WAYSTONE_PORT", value_name = "N[-M]", default_value = "0")]
    port: Ports,
    /// The TCP port for the rest of the cluster, or a range; 0 picks a free one
    #[arg(long, env = "WAYSTONE_RPC_PORT", value_name = "N[-M]", default_value = "0")]
    rpc_port: Ports,
    /// Where players reach this zone [default: where it listens]
    #[arg(long, env = "WAYSTONE_ADVERTISE", value_name = "HOST[:PORT]")]
    advertise: Option<Address>,
    /// In place of --advertise, in a pod: advertise the public address of this Kubernetes node
    #[arg(
        long,
        env = "WAYSTONE_ADVERTISE_NODE",
        value_name = "NODE",
        conflicts_with = "advertise"
    )]
    advertise_node: Option<String>,
    /// Where the rest of the cluster reaches this zone [default: where it listens, or else the
    /// advertised host]
    #[arg(long, env = "WAYSTONE_INTERNAL_HOST", value_name = "HOST", value_parser = host)]
    internal_host: Option<String>,
    #[command(flatten)]
    server: Server,
    #[command(flatten)]
    cluster_flags: ClusterFlags,
    #[command(flatten)]
    stories: Stories,
}

impl Arguments {
    pub(crate) fn label(&self) -> String {
        format!(
            "{}/{}",
            self.world.escape_debug(),
            self.land.as_deref().unwrap_or("standby").escape_debug()
        )
    }

    async fn advertised(&self) -> Result<Option<Address>, Failure> {
        let advertised = match &self.advertise_node {
            Some(node) => {
                let address = public_address_of_node(node).await?;
                let unusable = |why| usage(format!("{node}'s address is {address:?}: {why}"));
                Some(address.parse::<Address>().map_err(unusable)?)
            }
            None => self.advertise.clone(),
        };
        if self.port.is_range() && matches!(advertised, Some(Address { port: Some(_), .. })) {
            return Err(usage(
                "one advertised port cannot stand for a range: advertise only a host",
            ));
        }
        Ok(advertised)
    }
}

pub(crate) async fn run(arguments: Arguments, telemetry: &Telemetry) -> Result<(), Failure> {
    let shutdown = arguments.server.shutdown()?;
    let cluster = arguments.cluster_flags.cluster()?;
    let (content, storyteller) =
        (cluster.content()?, arguments.stories.storyteller()?.map(Arc::new));
    let role = match &arguments.land {
        Some(land) => Role::Land(content.land(land).map_err(usage)?.name.clone()),
        None => Role::Standby { idle_limit: arguments.idle_limit },
    };
    let (world, content_seed) = content.world(&arguments.world).map_err(usage)?;
    let stores = Stores {
        database: cluster.database()?,
        live: cluster.live_store()?,
        directory: cluster.directory()?,
    };
    let secret = cluster.secret()?;

    let binds = arguments.server.listening.binds(&cluster.fallback);
    let node_ip = arguments.server.listening.node_ip;
    let as_host = |bind: IpAddr| {
        Some(bind).filter(|ip| !ip.is_unspecified()).or(node_ip).map(|ip| ip.to_string())
    };
    let where_bound = as_host(binds.for_players).map(|host| Address { host, port: None });
    let public = arguments.advertised().await?.or(where_bound).ok_or_else(|| {
        let bind = binds.for_players;
        usage(format!(
            "players cannot be sent to {bind}: say where they reach this zone with --advertise"
        ))
    })?;
    let internal_host =
        arguments.internal_host.or(as_host(binds.internal)).unwrap_or_else(|| public.host.clone());

    let listen_for_rpc = async |at| listen_tcp(at, "--rpc-port").await;
    let listeners = Listeners {
        quic: arguments.port.listen(binds.for_players, async |at| listen_udp(at)).await?,
        rpc: arguments.rpc_port.listen(binds.internal, listen_for_rpc).await?,
    };
    let new_world = match arguments.world_seed {
        _ if arguments.new_world || content.lists_world(&world) => NewWorld::Wanted,
        // A seed may be a setting that all worlds share.
        Some(_) => NewWorld::Implied,
        None => NewWorld::Unsaid,
    };
    let settings = Settings {
        content,
        world,
        world_seed: arguments.world_seed.unwrap_or(content_seed),
        new_world,
        role,
        storyteller,
        capacity: arguments.capacity,
        drain_deadline: arguments.drain_deadline,
        certificate_turn: arguments.certificate_turn,
        public_host: public.host,
        public_port: public.port,
        internal_host,
        metrics_port: arguments.server.serve_metrics(binds, telemetry).await?.port(),
        secret,
        health: telemetry.health.clone(),
        meters: telemetry.meters.clone(),
    };
    watch_stores(telemetry, &stores.database, Some(&stores.live), &stores.directory);
    match waystone_zone_server::run(settings, listeners, stores, shutdown).await {
        Err(ZoneError::UnknownWorld(unknown)) => Err(usage(unknown)),
        ended => Ok(ended?),
    }
}

/// With a shorter limit, a land could be given up before the player who started it had a seat.
pub(super) fn idle_limit(text: &str) -> Result<Duration, &'static str> {
    Some(time(text)?).filter(|limit| limit.as_secs() >= 2).ok_or("it must be at least 2s")
}

fn host(text: &str) -> Result<String, &'static str> {
    match text.parse() {
        Ok(Address { host, port: None }) => Ok(host),
        _ => Err("expected a host name or an IP address; its port is --rpc-port"),
    }
}

pub(super) fn capacity() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=50_000)
}
