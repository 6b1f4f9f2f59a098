use std::path::PathBuf;

use clap::Args;
use waystone_local::{read_cluster_env, sqlite_urls};
use waystone_store::Database;

use crate::failure::{Failure, print, usage};

#[derive(Args)]
pub(crate) struct Arguments {
    /// postgres://... or sqlite://...
    #[arg(long, env = "WAYSTONE_DATABASE_URL", value_name = "URL", hide_env_values = true)]
    database_url: Option<String>,
    /// Or the folder of a `waystone local`
    #[arg(
        long,
        env = "WAYSTONE_DATA",
        value_name = "DIR",
        required_unless_present = "database_url"
    )]
    data: Option<PathBuf>,
}

pub(crate) async fn run(arguments: Arguments) -> Result<(), Failure> {
    let folder = arguments.data.unwrap_or_default();
    let of_running_cluster = || read_cluster_env(&folder).ok()?.remove("WAYSTONE_DATABASE_URL");
    let url = arguments
        .database_url
        .or_else(of_running_cluster)
        .unwrap_or_else(|| sqlite_urls(&folder).0);
    let version = Database::open(url.trim(), 1).map_err(usage)?.migrate().await?;
    print(format!("The database is up to date, at schema {version}."))
}
