//! How a command finds its cluster: by flag, by variable, or else from a data folder.

use std::{
    collections::HashMap,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use clap::Args;
use waystone_admin::{Admin, StoreAdmin};
use waystone_directory::{Directory, Secret};
use waystone_game::Content;
use waystone_local::{CLUSTER_ENV, read_cluster_env};
use waystone_native::{Gateway, GatewayAddress};
use waystone_store::{Database, LiveStore};

use crate::{
    content,
    credentials::{Credentials, follow, read_if_named, read_setting_file},
    failure::{Failure, usage},
    values::trimmed,
};

#[derive(Args)]
pub(crate) struct DataFolder {
    /// The folder of a `waystone local`, whose cluster.env fills in what is not given
    /// [default: the user's data folder]
    #[arg(long, env = "WAYSTONE_DATA", value_name = "DIR")]
    pub(crate) data: Option<PathBuf>,
}

pub(crate) fn default_data_folder() -> Result<PathBuf, Failure> {
    let folders = directories::ProjectDirs::from("", "", "waystone");
    let folder = folders.map(|folders| folders.data_local_dir().to_owned());
    folder.ok_or_else(|| usage("this user has no home folder; name a data folder with --data"))
}

/// The variables of a `cluster.env`. It is empty if there is no such file.
#[derive(Default)]
pub(crate) struct Fallback(HashMap<String, String>);

impl Fallback {
    pub(crate) fn or(&self, given: &Option<String>, variable: &str) -> Option<String> {
        let given = given.as_deref().filter(|value| !value.is_empty());
        given.or_else(|| self.get(variable)).map(str::to_owned)
    }

    pub(crate) fn get(&self, variable: &str) -> Option<&str> {
        self.0.get(variable).map(String::as_str)
    }
}

impl DataFolder {
    /// The default data folder is read only if no flag or variable names a cluster, so that the
    /// settings of two clusters never mix.
    pub(crate) fn read(&self, cluster_is_named: bool) -> Result<Fallback, Failure> {
        match &self.data {
            Some(folder) => {
                read_cluster_env(folder).map(Fallback).map_err(|error| unreadable(folder, &error))
            }
            None if cluster_is_named => Ok(Fallback::default()),
            None => Ok(Fallback(
                default_data_folder()
                    .ok()
                    .and_then(|f| read_cluster_env(&f).ok())
                    .unwrap_or_default(),
            )),
        }
    }
}

fn unreadable(folder: &Path, error: &io::Error) -> Failure {
    let folder = folder.display();
    Failure::Failed(match error.kind() {
        io::ErrorKind::NotFound => {
            format!("no cluster is running on {folder}: it has no {CLUSTER_ENV}")
        }
        _ => format!("cannot read {CLUSTER_ENV} in {folder}: {error}"),
    })
}

#[derive(Args)]
#[command(next_help_heading = "Stores")]
pub(crate) struct StoreUrls {
    /// postgres://... or sqlite://...
    #[arg(long, env = "WAYSTONE_DATABASE_URL", value_name = "URL", hide_env_values = true)]
    #[arg(value_parser = trimmed)]
    pub(crate) database_url: Option<String>,
    /// redis://..., redis+sentinel://... or redis+cluster://..., with rediss for TLS
    #[arg(long, env = "WAYSTONE_REDIS_URL", value_name = "URL", hide_env_values = true)]
    #[arg(value_parser = trimmed)]
    pub(crate) redis_url: Option<String>,
    /// Consul's HTTP address
    #[arg(long, env = "WAYSTONE_CONSUL", value_name = "URL", value_parser = trimmed)]
    pub(crate) consul: Option<String>,
    /// Consul's ACL token
    #[arg(long, env = "WAYSTONE_CONSUL_TOKEN", value_name = "TOKEN", hide_env_values = true)]
    #[arg(value_parser = trimmed)]
    pub(crate) consul_token: Option<String>,
}

/// For servers and operators.
#[derive(Args)]
pub(crate) struct ClusterFlags {
    #[command(flatten)]
    folder: DataFolder,
    /// What servers and operators show each other: 16 characters or more
    #[arg(long, env = "WAYSTONE_SECRET", hide_env_values = true)]
    secret: Option<String>,
    /// Show the secret even to listed zones that do not prove that they hold it, as 0.1.0's do not
    #[arg(long, env = "WAYSTONE_TRUST_DIRECTORY", value_parser = clap::builder::BoolishValueParser::new())]
    trust_directory: bool,
    #[command(flatten)]
    urls: StoreUrls,
    /// The sqlite://... file that stands in for whichever of Redis and Consul is not given
    #[arg(long, env = "WAYSTONE_STAND_IN_URL", value_name = "URL")]
    stand_in_url: Option<String>,
    /// Content files to use in place of the built-in ones of their names
    #[arg(long, env = "WAYSTONE_CONTENT", value_name = "DIR")]
    content: Option<PathBuf>,
    /// The most connections to PostgreSQL
    #[arg(long, env = "WAYSTONE_DATABASE_CONNECTIONS", value_name = "N", default_value_t = 4)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=256))]
    database_connections: u32,
    #[command(flatten)]
    credentials: Credentials,
}

pub(crate) struct Cluster<'a> {
    given: &'a ClusterFlags,
    pub(crate) fallback: Fallback,
}

impl ClusterFlags {
    pub(crate) fn cluster(&self) -> Result<Cluster<'_>, Failure> {
        self.cluster_beside(&GatewayFlags::default())
    }

    pub(crate) fn cluster_beside(&self, gateway: &GatewayFlags) -> Result<Cluster<'_>, Failure> {
        let named = gateway.gateway.is_some()
            || self.urls.database_url.is_some()
            || self.credentials.database_url_file.is_some()
            || self.urls.consul.is_some()
            || self.stand_in_url.is_some();
        Ok(Cluster { given: self, fallback: self.folder.read(named)? })
    }
}

impl Cluster<'_> {
    pub(crate) fn secret(&self) -> Result<Secret, Failure> {
        let mut secret = self.read_secret()?;
        secret.trusts_directory = self.given.trust_directory;
        Ok(secret)
    }

    /// A secret that comes from a file is read again whenever the file changes.
    fn read_secret(&self) -> Result<Secret, Failure> {
        let Some(path) = &self.given.credentials.secret_file else {
            let secret = self.fallback.or(&self.given.secret, "WAYSTONE_SECRET");
            let secret = secret.ok_or_else(|| missing("cluster secret", "--secret"))?;
            return secret.parse().map_err(usage);
        };
        let text = read_setting_file(path)?;
        let secret: Secret = text.parse().map_err(usage)?;
        let shared = secret.clone();
        follow("cluster secret", vec![path.clone()], vec![text], move |texts| {
            texts[0].parse().map(|new| shared.replace(&new)).map_err(|error| error.to_string())
        });
        Ok(secret)
    }

    pub(crate) fn database(&self) -> Result<Database, Failure> {
        let url = read_if_named(&self.given.credentials.database_url_file)?
            .or_else(|| self.fallback.or(&self.given.urls.database_url, "WAYSTONE_DATABASE_URL"));
        let url = url.ok_or_else(|| missing("database", "--database-url"))?;
        Database::open(url.trim(), self.given.database_connections).map_err(usage)
    }

    pub(crate) fn live_store(&self) -> Result<Arc<dyn LiveStore>, Failure> {
        let url = read_if_named(&self.given.credentials.redis_url_file)?
            .or_else(|| self.fallback.or(&self.given.urls.redis_url, "WAYSTONE_REDIS_URL"))
            .or_else(|| self.stand_in());
        let url = url.ok_or_else(|| missing("live store", "--redis-url"))?;
        let authority = read_if_named(&self.given.credentials.redis_ca)?;
        waystone_store::open_live_store(url.trim(), authority.as_deref()).map_err(usage)
    }

    pub(crate) fn directory(&self) -> Result<Arc<dyn Directory>, Failure> {
        let url = self
            .fallback
            .or(&self.given.urls.consul, "WAYSTONE_CONSUL")
            .or_else(|| self.stand_in());
        let token = self.fallback.or(&self.given.urls.consul_token, "WAYSTONE_CONSUL_TOKEN");
        let url = url.ok_or_else(|| missing("directory", "--consul"))?;
        let access = self.given.credentials.for_consul(token)?;
        waystone_directory::open(url.trim(), access).map_err(usage)
    }

    pub(crate) fn content(&self) -> Result<Arc<Content>, Failure> {
        let of_local = self.fallback.get("WAYSTONE_CONTENT").map(Path::new);
        content::load(self.given.content.as_deref().or(of_local))
    }

    /// `None` if no secret is given. A secret that is given and unusable is an error.
    pub(crate) fn secret_if_named(&self) -> Result<Option<Secret>, Failure> {
        match self.secret() {
            Err(failure) if failure == missing("cluster secret", "--secret") => Ok(None),
            secret => secret.map(Some),
        }
    }

    pub(crate) fn admin(&self) -> Result<Admin, Failure> {
        Ok(Admin { directory: self.directory()?, secret: self.secret()? })
    }

    pub(crate) async fn store_admin(&self) -> Result<StoreAdmin, Failure> {
        let (admin, database, live, content) =
            (self.admin()?, self.database()?, self.live_store()?, self.content()?);
        database.check_schema().await?;
        Ok(StoreAdmin { admin, database, live, content })
    }

    fn stand_in(&self) -> Option<String> {
        self.fallback.or(&self.given.stand_in_url, "WAYSTONE_STAND_IN_URL")
    }
}

/// For players and bots.
#[derive(Args)]
pub(crate) struct ClientFlags {
    #[command(flatten)]
    folder: DataFolder,
    #[command(flatten)]
    flags: GatewayFlags,
}

#[derive(Args, Default)]
pub(crate) struct GatewayFlags {
    /// https://HOST:PORT, with #FINGERPRINT after it if its certificate is self-signed
    #[arg(long, env = "WAYSTONE_GATEWAY", value_name = "URL")]
    gateway: Option<String>,
    /// Trust this authority (PEM) for the gateway's certificate, in place of the system's
    #[arg(long, env = "WAYSTONE_GATEWAY_CA", value_name = "FILE")]
    gateway_ca: Option<PathBuf>,
}

type AddressAndAuthority = (Option<GatewayAddress>, Option<Vec<u8>>);

impl ClientFlags {
    /// For the window, which can ask for an address if none is named.
    pub(crate) fn address_and_authority(&self) -> Result<AddressAndAuthority, Failure> {
        self.flags.address_and_authority(&self.folder.read(self.flags.gateway.is_some())?)
    }

    pub(crate) fn names_a_gateway(&self) -> bool {
        self.flags.gateway.is_some()
    }

    pub(crate) fn gateway(&self) -> Result<Gateway, Failure> {
        self.flags.gateway(&self.folder.read(self.flags.gateway.is_some())?)
    }
}

impl GatewayFlags {
    pub(crate) fn gateway(&self, fallback: &Fallback) -> Result<Gateway, Failure> {
        let (address, authority) = self.address_and_authority(fallback)?;
        Gateway::new(&address.ok_or_else(|| missing("gateway", "--gateway"))?, authority)
            .map_err(usage)
    }

    fn address_and_authority(&self, fallback: &Fallback) -> Result<AddressAndAuthority, Failure> {
        let address = fallback.or(&self.gateway, "WAYSTONE_GATEWAY").map(|address| address.parse());
        let address = address.transpose().map_err(|error| usage(format!("--gateway: {error}")))?;
        let authority = self.gateway_ca.as_deref().map(read_setting_file).transpose()?;
        Ok((address, authority.map(String::into_bytes)))
    }
}

fn missing(what: &str, flag: &str) -> Failure {
    usage(format!(
        "no {what} is named: give {flag}, or --data with the folder of a running `waystone local`"
    ))
}
