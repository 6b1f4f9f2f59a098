use std::{path::PathBuf, sync::Arc};

use clap::Args;
use waystone_directory::Fleet;
use waystone_net::{Identity, listen_tcp};
use waystone_session::GatewayAddress;
use waystone_telemetry::Telemetry;

use super::server::Server;
use crate::{
    cluster::{Inside, read_setting_file},
    failure::{Failure, print, usage},
};

#[derive(Args)]
pub(crate) struct Arguments {
    /// The TCP port for players; 0 picks a free one
    #[arg(long, env = "WAYSTONE_PORT", value_name = "N", default_value_t = GatewayAddress::DEFAULT_PORT)]
    port: u16,
    /// The certificate chain (PEM). Without one, a new self-signed certificate is made at each start
    #[arg(long, env = "WAYSTONE_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's key (PEM)
    #[arg(long, env = "WAYSTONE_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    #[command(flatten)]
    server: Server,
    #[command(flatten)]
    inside: Inside,
}

/// Prints its address, fingerprint included, once it serves.
pub(crate) async fn run(arguments: Arguments, telemetry: &Telemetry) -> Result<(), Failure> {
    let cluster = arguments.inside.cluster()?;
    let (database, fleet) =
        (cluster.database()?, Fleet::new(cluster.directory()?, cluster.secret()?));
    let identity = match (&arguments.tls_cert, &arguments.tls_key) {
        (Some(certificate), Some(key)) => {
            Identity::from_pem(read_setting_file(certificate)?, read_setting_file(key)?)
                .map_err(usage)?
        }
        _ => Identity::generate()?,
    };

    let stop = arguments.server.endings()?.drain;
    let (listener, address) =
        listen_tcp((arguments.server.bind, arguments.port).into(), "--port").await?;
    let metrics = arguments.server.serve_metrics(telemetry).await?;
    if stop.run_until_cancelled(database.wait_until_usable()).await.transpose()?.is_none() {
        return Ok(());
    }
    tracing::info!(%address, %metrics, "serving logins");
    print(format!("https://{address}#{}", identity.fingerprint()))?;
    Ok(waystone_gateway::serve(listener, &identity, database, Arc::new(fleet), stop).await?)
}
