//! The four calls that we need of Consul's HTTP API. docs/architecture.md says why not a crate.

use std::time::Duration;

use async_trait::async_trait;
use reqwest::{Client, Method, RequestBuilder, Response, Url};
use serde::Deserialize;
use serde_json::json;
use waystone_net::root_cause;
use waystone_proto::ZoneId;

use crate::{Directory, DirectoryError, LISTING_LIFE, Listing, View, listing::Meta};

const SERVICE: &str = "waystone-zone";
const DEADLINE: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(20);

pub(crate) struct Consul {
    http: Client,
    base: String,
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
    pub(crate) fn open(address: &str, token: Option<&str>) -> Result<Self, DirectoryError> {
        let bad = |cause: String| DirectoryError::BadAddress { url: address.to_owned(), cause };
        let scheme = if address.contains("://") { "" } else { "http://" };
        let url = Url::parse(&format!("{scheme}{address}")).map_err(|e| bad(e.to_string()))?;
        let http = Client::builder().no_proxy();
        let http = match url.scheme() {
            "https" => http,
            // Plain HTTP must work in an image that has no root certificates to load.
            "http" => http.tls_certs_only([]),
            _ => return Err(bad("it must start with http:// or https://".to_owned())),
        };
        Ok(Self {
            http: http.build().map_err(|error| bad(root_cause(&error)))?,
            base: url.as_str().trim_end_matches('/').to_owned(),
            token: token.map(str::to_owned),
        })
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request =
            self.http.request(method, format!("{}/v1/{path}", self.base)).timeout(DEADLINE);
        match &self.token {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response, DirectoryError> {
        let response = request.send().await.map_err(|error| self.failed(root_cause(&error)))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let body = response.text().await.unwrap_or_default();
        Err(self.failed(format!("{status}: {:.200}", body.trim())))
    }

    fn failed(&self, cause: String) -> DirectoryError {
        DirectoryError::Consul { url: self.base.clone(), cause }
    }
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
        self.send(self.request(Method::PUT, "agent/service/register").json(&service)).await?;
        // Registering again leaves a check that has expired as it was.
        self.heartbeat(&listing.id).await
    }

    async fn heartbeat(&self, zone: &ZoneId) -> Result<(), DirectoryError> {
        let path = format!("agent/check/pass/service:{zone}");
        self.send(self.request(Method::PUT, &path)).await.map(drop)
    }

    async fn deregister(&self, zone: &ZoneId) -> Result<(), DirectoryError> {
        let path = format!("agent/service/deregister/{zone}");
        self.send(self.request(Method::PUT, &path)).await.map(drop)
    }

    async fn view(&self, since: Option<&View>) -> Result<View, DirectoryError> {
        let mut request = self.request(Method::GET, &format!("health/service/{SERVICE}?passing"));
        if let Some(since) = since {
            let wait = format!("{}s", LONGEST_WAIT.as_secs());
            // Consul adds up to a sixteenth to the wait.
            request = request
                .query(&[("index", since.index.to_string()), ("wait", wait)])
                .timeout(LONGEST_WAIT + LONGEST_WAIT / 16 + DEADLINE);
        }
        let response = self.send(request).await?;
        let header = response.headers().get("x-consul-index");
        let index: u64 = header.and_then(|value| value.to_str().ok()?.parse().ok()).unwrap_or(1);
        let entries: Vec<HealthEntry> =
            response.json().await.map_err(|error| self.failed(root_cause(&error)))?;

        let mut listings: Vec<Listing> = entries
            .into_iter()
            .filter_map(|entry| Listing::from_meta(entry.service.meta?))
            .collect();
        listings.sort_by(|a, b| a.id.cmp(&b.id));
        // A zone that changed agents is listed by both for a while.
        listings.dedup_by(|a, b| a.id == b.id);
        // An index that goes backwards means that Consul lost its state: start again from 0.
        let went_back = since.is_some_and(|since| index < since.index);
        Ok(View { listings, index: if went_back { 0 } else { index.max(1) } })
    }
}
