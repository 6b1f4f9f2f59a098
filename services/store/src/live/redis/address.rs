//! What a URL names: one server, a primary that Sentinels watch, or a Cluster.

use std::time::Duration;

use percent_encoding::percent_decode_str;
use redis::{
    Client, ConnectionAddr, ConnectionInfo, IntoConnectionInfo, TlsCertificates, TlsMode,
    cluster::ClusterClient,
    sentinel::{SentinelClient, SentinelClientBuilder, SentinelServerType},
};
use tokio::sync::Mutex;
use tokio_rustls::TlsConnector;

use super::DEADLINE;
use crate::{
    BadUrl,
    tls::{self, Trust},
};

const SERVER_FORM: &str = "redis://:PASSWORD@HOST:PORT";
const SENTINEL_FORM: &str =
    "redis+sentinel://:PASSWORD@HOST:PORT,HOST:PORT/NAME, perhaps with sentinel_password after a ?";
const CLUSTER_FORM: &str = "redis+cluster://:PASSWORD@HOST:PORT,HOST:PORT";
const UNKNOWN_PARAMETER: &str = "it has an unknown parameter, or a #";
const SENTINEL_PORT: u16 = 26379;
const RETRY_WAIT: Duration = Duration::from_millis(50);

pub(super) enum Address {
    /// With TLS in place of the crate's own, which cannot ask the platform's verifier.
    Server(Client, Option<TlsConnector>),
    Sentinels(Mutex<SentinelClient>),
    Cluster(ClusterClient),
}

type Cause = Box<dyn std::error::Error>;

impl Address {
    pub(super) fn parse(url: &str, authority: Option<&str>) -> Result<Self, BadUrl> {
        if authority.is_some_and(|pem| !pem.contains("BEGIN CERTIFICATE")) {
            return Err(BadUrl::new("Redis", "its authority is not in PEM form"));
        }
        let scheme = if authority.is_some() { "rediss" } else { "redis" };
        let url = &if url.contains(":/") { url.to_owned() } else { format!("{scheme}://{url}") };
        let roots =
            authority.map(|pem| TlsCertificates { client_tls: None, root_cert: Some(pem.into()) });
        let (scheme, rest) = url.split_once("://").unwrap_or_default();
        let (address, form) = match scheme.to_ascii_lowercase().split_once('+') {
            Some((scheme, "sentinel")) => (sentinels(scheme, rest, roots), SENTINEL_FORM),
            Some((scheme, "cluster")) => (cluster(scheme, rest, roots), CLUSTER_FORM),
            _ => (server(url, roots), SERVER_FORM),
        };
        address.map_err(|cause| {
            let advice = "rediss is for TLS, an IPv6 host goes in brackets, and a password's \
                          punctuation is percent-encoded";
            BadUrl::new("Redis", format!("{cause}; the form is {form}; {advice}"))
        })
    }
}

fn server(url: &str, roots: Option<TlsCertificates>) -> Result<Address, Cause> {
    // The crate passes over what it does not know, so `?ssl=true` would connect in the clear.
    if let Some(url) = redis::parse_redis_url(url) {
        let is_a_socket = url.scheme().ends_with("unix");
        let known: &[&str] =
            if is_a_socket { &["protocol", "db", "user", "pass"] } else { &["protocol"] };
        if url.fragment().is_some() || url.query_pairs().any(|(name, _)| !known.contains(&&*name)) {
            return Err(UNKNOWN_PARAMETER.into());
        }
    }
    if let Some(roots) = roots {
        return Ok(Address::Server(Client::build_with_tls(url, roots)?, None));
    }
    let client = Client::open(url)?;
    let system = has_tls(client.get_connection_info()).then(|| tls::connector(Trust::System, None));
    Ok(Address::Server(client, system.transpose()?))
}

/// The login is the primary's. The Sentinels' own is in the parameters.
fn sentinels(scheme: &str, rest: &str, roots: Option<TlsCertificates>) -> Result<Address, Cause> {
    let List { nodes, path, parameters } = List::parse(scheme, rest, SENTINEL_PORT, &roots)?;
    let (name, database) = path.split_once('/').unwrap_or((path, "0"));
    if name.is_empty() {
        return Err("it lacks the name that the Sentinels have for the primary".into());
    }
    let (addresses, name) = (nodes.iter().map(|it| it.addr().clone()), decoded(name)?);
    let mut builder = SentinelClientBuilder::new(addresses, name, SentinelServerType::Master)?
        .set_client_to_redis_db(database.parse().map_err(|_| "its database is not a number")?);
    if let Some(user) = nodes[0].redis_settings().username() {
        builder = builder.set_client_to_redis_username(user);
    }
    if let Some(password) = nodes[0].redis_settings().password() {
        builder = builder.set_client_to_redis_password(password);
    }
    if has_tls(&nodes[0]) {
        builder = builder
            .set_client_to_redis_tls_mode(TlsMode::Secure)
            .set_client_to_sentinel_tls_mode(TlsMode::Secure);
    }
    if let Some(roots) = roots {
        builder = builder
            .set_client_to_redis_certificates(roots.clone())
            .set_client_to_sentinel_certificates(roots);
    }
    for parameter in parameters.split_terminator('&') {
        builder = match parameter.split_once('=') {
            Some(("sentinel_username", user)) => {
                builder.set_client_to_sentinel_username(decoded(user)?)
            }
            Some(("sentinel_password", password)) => {
                builder.set_client_to_sentinel_password(decoded(password)?)
            }
            _ => return Err(UNKNOWN_PARAMETER.into()),
        };
    }
    Ok(Address::Sentinels(builder.build()?.into()))
}

fn cluster(scheme: &str, rest: &str, roots: Option<TlsCertificates>) -> Result<Address, Cause> {
    let List { nodes, path, parameters } = List::parse(scheme, rest, 6379, &roots)?;
    if !parameters.is_empty() {
        return Err(UNKNOWN_PARAMETER.into());
    } else if !["", "0"].contains(&path) {
        return Err("a Cluster has only database 0".into());
    }
    // One retry follows a slot that has moved. More could post a line twice, and callers come back.
    let mut builder = ClusterClient::builder(nodes)
        .retries(1)
        .min_retry_wait(0)
        .max_retry_wait(RETRY_WAIT.as_millis() as u64)
        .connection_timeout(DEADLINE)
        .response_timeout(DEADLINE);
    if let Some(roots) = roots {
        builder = builder.certs(roots);
    }
    Ok(Address::Cluster(builder.build()?))
}

/// `LOGIN@HOST,HOST/PATH?PARAMETERS`, which is more than a URL parser takes.
struct List<'a> {
    /// One at least, each with the login.
    nodes: Vec<ConnectionInfo>,
    path: &'a str,
    parameters: &'a str,
}

impl<'a> List<'a> {
    fn parse(
        scheme: &str,
        rest: &'a str,
        usual_port: u16,
        roots: &Option<TlsCertificates>,
    ) -> Result<Self, Cause> {
        if rest.contains('#') {
            return Err(UNKNOWN_PARAMETER.into());
        } else if roots.is_some() && scheme != "rediss" {
            return Err("it has an authority, and no TLS".into());
        }
        let (rest, parameters) = rest.split_once('?').unwrap_or((rest, ""));
        let (rest, path) = rest.split_once('/').unwrap_or((rest, ""));
        let (login, hosts) = rest.split_at(rest.rfind('@').map_or(0, |at| at + 1));
        let node = |host: &str| {
            let has_port = host.contains(':') && !host.ends_with(']');
            let port = if has_port { String::new() } else { format!(":{usual_port}") };
            format!("{scheme}://{login}{host}{port}").into_connection_info()
        };
        Ok(Self { nodes: hosts.split(',').map(node).collect::<Result<_, _>>()?, path, parameters })
    }
}

fn has_tls(server: &ConnectionInfo) -> bool {
    matches!(server.addr(), ConnectionAddr::TcpTls { .. })
}

fn decoded(text: &str) -> Result<String, Cause> {
    Ok(percent_decode_str(text).decode_utf8()?.into_owned())
}
