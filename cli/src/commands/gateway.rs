use std::{net::Ipv4Addr, path::PathBuf, sync::Arc, time::Duration};

use clap::Args;
use tokio_util::sync::CancellationToken;
use waystone_directory::{Directory, Fleet, Membership, ServerRole};
use waystone_gateway::Certificate;
use waystone_native::GatewayAddress;
use waystone_net::{Fingerprint, Identity, listen_tcp};
use waystone_telemetry::{Health, Telemetry};

use super::server::{Server, watch_stores};
use crate::{
    cluster::ClusterFlags,
    credentials::{follow, read_setting_file},
    failure::{Failure, print, usage},
    web::Web,
};

#[derive(Args)]
pub(crate) struct Arguments {
    /// The TCP port for players; 0 picks a free one
    #[arg(long, env = "WAYSTONE_PORT", value_name = "N", default_value_t = GatewayAddress::DEFAULT_PORT)]
    port: u16,
    /// The certificate chain (PEM), which is read again when it changes [default: a new
    /// self-signed one at each start]
    #[arg(long, env = "WAYSTONE_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's key (PEM)
    #[arg(long, env = "WAYSTONE_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Also listen on 127.0.0.1, where a browser needs no certificate
    #[arg(long, env = "WAYSTONE_LOOPBACK_TOO", hide = true)]
    loopback_too: bool,
    #[command(flatten)]
    web: Web,
    #[command(flatten)]
    server: Server,
    #[command(flatten)]
    cluster_flags: ClusterFlags,
}

/// Prints its address, fingerprint included, once it serves.
pub(crate) async fn run(arguments: Arguments, telemetry: &Telemetry) -> Result<(), Failure> {
    let stop = arguments.server.shutdown()?.drain;
    let cluster = arguments.cluster_flags.cluster()?;
    let (database, directory) = (cluster.database()?, cluster.directory()?);
    let fleet = Arc::new(Fleet::new(directory.clone(), cluster.secret()?));
    let (certificate, fingerprint) = certificate(arguments.tls_cert.zip(arguments.tls_key))?;

    let bundle = arguments.web.bundle()?;

    let binds = arguments.server.listening.binds(&cluster.fallback);
    let (listener, address) =
        listen_tcp((binds.for_players, arguments.port).into(), "--port").await?;
    let mut listeners = vec![listener];
    if arguments.loopback_too && address.ip() != Ipv4Addr::LOCALHOST {
        listeners.push(listen_tcp((Ipv4Addr::LOCALHOST, address.port()).into(), "--port").await?.0);
    }
    let metrics = arguments.server.serve_metrics(binds, telemetry).await?;
    watch_stores(telemetry, &database, None, &directory);
    if stop.run_until_cancelled(database.wait_until_usable()).await.transpose()?.is_none() {
        return Ok(());
    }
    tracing::info!(%address, %metrics, browser_client = bundle.is_some(), "serving logins");
    print(format!("https://{address}#{fingerprint}"))?;
    let health = telemetry.health.clone();
    let membership =
        Membership::join(ServerRole::Gateway, database.clone(), fleet.clone(), health.clone());
    tokio::spawn(report_readiness(health, directory, stop.clone()));
    let served =
        waystone_gateway::serve(listeners, bundle, certificate, database, fleet, stop).await;
    membership.leave().await;
    Ok(served?)
}

/// A certificate that comes from files is read again whenever they change.
fn certificate(
    files: Option<(PathBuf, PathBuf)>,
) -> Result<(Arc<Certificate>, Fingerprint), Failure> {
    let Some((chain, key)) = files else {
        let identity = Identity::generate()?;
        return Ok((Certificate::new(&identity)?, identity.fingerprint()));
    };
    let parse = |texts: &[String]| Identity::from_pem(texts[0].clone(), texts[1].clone());
    let texts = vec![read_setting_file(&chain)?, read_setting_file(&key)?];
    let identity = parse(&texts).map_err(usage)?;
    let certificate = Certificate::new(&identity).map_err(usage)?;
    let shared = certificate.clone();
    follow("certificate", vec![chain, key], texts, move |texts| {
        parse(texts).and_then(|new| shared.replace(&new)).map_err(|error| error.to_string())
    });
    Ok((certificate, identity.fingerprint()))
}

/// A gateway stays ready during a store's outage. Otherwise all gateways would leave the load
/// balancer together, and players would get no answer instead of an error that names the cause.
async fn report_readiness(health: Health, directory: Arc<dyn Directory>, stop: CancellationToken) {
    health.set_readiness(Err("it has not yet read the directory"));
    let become_ready = async {
        while directory.view(None).await.is_err() {
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
        health.set_readiness(Ok(()));
    };
    stop.run_until_cancelled(become_ready).await;
    stop.cancelled().await;
    health.set_readiness(Err("it is stopping"));
}
