//! The four calls that we need of Consul's HTTP API. docs/decisions.md says why not a crate.

use std::{net::Ipv4Addr, time::Duration};

use async_trait::async_trait;
use reqwest::{Method, RequestBuilder, Response, Url};
use serde::Deserialize;
use serde_json::{Value, json};
use waystone_net::{Address, host_and_port, root_cause};
use waystone_proto::{ZoneId, limits::LISTING_LIFE};

use crate::{
    ConsulAccess, Directory, DirectoryError, Listing, View, ZoneState, agents::Agents,
    listing::Meta,
};

const SERVICE: &str = "waystone-zone";
const DEFAULT_PORT: u16 = 8500;
const DEADLINE: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(20);

pub(crate) struct Consul {
    agents: Agents,
    token: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct HealthEntry {
    service: Service,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Service {
    meta: Option<Meta>,
}

impl Consul {
    pub(crate) fn open(address: &str, access: ConsulAccess) -> Result<Self, DirectoryError> {
        let bad = |cause: String| DirectoryError::BadAddress { cause };
        let url = base_url(address).map_err(bad)?;
        Ok(Self { token: access.token.clone(), agents: Agents::new(url, access).map_err(bad)? })
    }

    async fn put(&self, path: &str, body: Option<&Value>) -> Result<(), DirectoryError> {
        let with_body = |request: RequestBuilder| match body {
            Some(body) => request.json(body),
            None => request,
        };
        self.call(Method::PUT, path, with_body).await.map(drop)
    }

    /// Tries each of the name's agents once, beginning with the one that answered last.
    async fn call(
        &self,
        method: Method,
        path: &str,
        complete: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Response, DirectoryError> {
        let url = format!("{}/v1/{path}", self.agents.base.as_str().trim_end_matches('/'));
        let mut next = match self.agents.current() {
            None => self.agents.other_than(&[]).await.map_err(|cause| self.failed(cause))?,
            current => current,
        };
        let (mut failed, mut cause) = (Vec::new(), "its name has no address".to_owned());
        while let Some(agent) = next {
            let mut request = agent.http.request(method.clone(), &url).timeout(DEADLINE);
            if let Some(token) = &self.token {
                request = request.bearer_auth(token);
            }
            match complete(request).send().await {
                Ok(response) if response.status().is_success() => return Ok(response),
                Ok(response) => {
                    let status = response.status();
                    let body = response.text().await.unwrap_or_default();
                    cause = format!("{status}: {:.200}", body.trim());
                    // A read fails on an agent that has lost its leader. A write fails on one
                    // that has only forgotten us, and another would know us no better.
                    if method != Method::GET || !status.is_server_error() {
                        break;
                    }
                }
                Err(error) => cause = root_cause(&error),
            }
            failed.push(agent.address);
            next = self.agents.other_than(&failed).await.unwrap_or_default();
        }
        Err(self.failed(cause))
    }

    fn failed(&self, cause: String) -> DirectoryError {
        DirectoryError::Consul { url: self.agents.shown.clone(), cause }
    }
}

/// A URL means what it says. With no scheme, it is plain HTTP, by default on Consul's own port.
fn base_url(address: &str) -> Result<Url, String> {
    // So that `https://[$(NODE_IP)]:8501` in a manifest suits nodes of either family.
    let inside = address.split(['[', ']']).nth(1).filter(|host| host.parse::<Ipv4Addr>().is_ok());
    let address = &inside.map_or(address.to_owned(), |ip| address.replace(&format!("[{ip}]"), ip));
    let url = match address.parse() {
        Ok(Address { host, port }) => {
            format!("http://{}", host_and_port(&host, port.unwrap_or(DEFAULT_PORT)))
        }
        Err(_) if address.contains("://") => address.to_owned(),
        Err(_) => format!("http://{address}"),
    };
    let form = "the form is http://HOST:PORT, with an IPv6 host in brackets";
    let url = Url::parse(&url).map_err(|error| format!("{error}; {form}"))?;
    if url.query().is_some() || url.fragment().is_some() || url.path().contains('@') {
        return Err(format!("it takes no parameters, and a token goes in --consul-token; {form}"));
    }
    Ok(url)
}

#[async_trait]
impl Directory for Consul {
    async fn register(&self, listing: &Listing) -> Result<(), DirectoryError> {
        let service = json!({
            "ID": listing.id.as_str(),
            "Name": SERVICE,
            "Address": listing.internal_host,
            "Port": listing.rpc_port,
            "Meta": listing.to_meta(),
            "Check": {
                "TTL": format!("{}s", LISTING_LIFE.as_secs()),
                // A new check would otherwise start critical.
                "Status": "passing",
                "DeregisterCriticalServiceAfter": "1m",
            },
        });
        self.put("agent/service/register", Some(&service)).await?;
        // Registering again leaves a check that has expired as it was.
        self.heartbeat(&listing.id).await
    }

    async fn heartbeat(&self, zone: &ZoneId) -> Result<(), DirectoryError> {
        let path = format!("agent/check/pass/service:{zone}");
        self.put(&path, None).await
    }

    async fn deregister(&self, zone: &ZoneId) -> Result<(), DirectoryError> {
        let path = format!("agent/service/deregister/{zone}");
        self.put(&path, None).await
    }

    /// No zone has this tag, so the answer is short however large the cluster is.
    async fn ping(&self) -> Result<(), DirectoryError> {
        let path = format!("health/service/{SERVICE}?tag=none");
        self.call(Method::GET, &path, |request| request).await.map(drop)
    }

    async fn view(&self, since: Option<&View>) -> Result<View, DirectoryError> {
        let blocking = |request: RequestBuilder| match since {
            Some(since) => request
                .query(&[("index", since.index)])
                .query(&[("wait", format!("{}s", LONGEST_WAIT.as_secs()))])
                // Consul adds up to a sixteenth to the wait.
                .timeout(LONGEST_WAIT + LONGEST_WAIT / 16 + DEADLINE),
            None => request,
        };
        let path = format!("health/service/{SERVICE}?passing");
        let response = self.call(Method::GET, &path, blocking).await?;
        let header = response.headers().get("x-consul-index");
        let index: u64 = header.and_then(|value| value.to_str().ok()?.parse().ok()).unwrap_or(1);
        let entries: Vec<HealthEntry> =
            response.json().await.map_err(|error| self.failed(root_cause(&error)))?;

        let mut listings: Vec<Listing> = entries
            .into_iter()
            .filter_map(|entry| Listing::from_meta(entry.service.meta?))
            .collect();
        // A zone that changed agents is listed by both for a while. A drain is never undone, so
        // the entry that says so is the newer.
        listings.sort_by_key(|zone| (zone.id.clone(), zone.state != ZoneState::Draining));
        listings.dedup_by(|a, b| a.id == b.id);
        // An index that goes backwards means that Consul lost its state: start again from 0.
        let went_back = since.is_some_and(|since| index < since.index);
        Ok(View { listings, index: if went_back { 0 } else { index.max(1) } })
    }
}

#[cfg(test)]
mod tests {
    use super::base_url;

    #[test]
    fn an_address_is_read_as_people_give_it() {
        for (given, read) in [
            ("consul", "http://consul:8500/"),
            ("consul:80", "http://consul/"),
            ("127.0.0.1:9500", "http://127.0.0.1:9500/"),
            ("::1", "http://[::1]:8500/"),
            ("[::1]:9500/", "http://[::1]:9500/"),
            ("https://[10.0.0.5]:8501", "https://10.0.0.5:8501/"),
            ("HTTPS://consul", "https://consul/"),
        ] {
            assert_eq!(base_url(given).unwrap().as_str(), read);
        }
        assert!(base_url("http://::1:8500").unwrap_err().contains("in brackets"));
    }
}
