//! What a gateway and a zone have in common.

use std::net::{IpAddr, SocketAddr};

use clap::Args;
use waystone_net::listen_tcp;
use waystone_telemetry::Telemetry;
use waystone_zone::Endings;

use crate::{failure::Failure, stop};

#[derive(Args)]
#[group(id = "server")]
pub(crate) struct Server {
    /// The address to listen on
    #[arg(long, env = "WAYSTONE_BIND", value_name = "IP", default_value = "127.0.0.1")]
    pub(super) bind: IpAddr,
    /// The TCP port for Prometheus; 0 picks a free one
    #[arg(long, env = "WAYSTONE_METRICS_PORT", value_name = "N", default_value_t = 0)]
    metrics_port: u16,
    /// Stop when standard input closes
    #[arg(long, env = "WAYSTONE_SUPERVISED", hide = true)]
    supervised: bool,
}

impl Server {
    pub(super) fn endings(&self) -> Result<Endings, Failure> {
        let endings = stop::endings()?;
        if self.supervised {
            stop::when_stdin_closes(endings.stop.clone());
        }
        Ok(endings)
    }

    pub(super) async fn serve_metrics(&self, telemetry: &Telemetry) -> Result<SocketAddr, Failure> {
        let (listener, address) =
            listen_tcp((self.bind, self.metrics_port).into(), "--metrics-port").await?;
        telemetry.serve_metrics(listener);
        Ok(address)
    }
}
