//! The gRPC face of the gateway: versions, spans and metrics round each call.

use std::{sync::Arc, time::Instant};

use opentelemetry::{KeyValue, global, metrics::Histogram};
use tonic::{Request, Response, Status, async_trait};
use tracing::{Instrument, field::Empty};
use waystone_directory::{Fleet, Placement};
use waystone_net::{Origin, refusal, services::gateway_service_server::GatewayService};
use waystone_proto::{PROTOCOL, Refused, v1::*};
use waystone_routing::{Cluster, Router};
use waystone_store::Database;
use waystone_telemetry::propagation::TraceParent;

use crate::{
    accounts::{Accounts, LoggedIn},
    admission,
};

type Answer<T> = Result<Response<T>, Status>;

pub(crate) struct Gateway {
    accounts: Accounts,
    admission: admission::Watch,
    router: Router<Placement>,
    durations: Histogram<f64>,
}

impl Gateway {
    pub(crate) fn new(database: Database, fleet: Arc<Fleet>) -> Self {
        let durations = global::meter("waystone")
            .f64_histogram("waystone.gateway.request.duration")
            .with_description("Time to answer a call, by method and outcome")
            .with_unit("s")
            .with_boundaries(vec![0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 15.0])
            .build();
        Self {
            accounts: Accounts::new(database.clone()),
            admission: admission::Watch::start(database.clone()),
            router: Router { cluster: Placement { database, fleet } },
            durations,
        }
    }

    pub(crate) async fn lobby(&self) -> ListWorldsResponse {
        let worlds = self.router.cluster.worlds().await;
        let (registration, maintenance) = self.admission.lobby();
        ListWorldsResponse { worlds, registration: registration.into(), maintenance }
    }

    async fn observed<T, R>(
        &self,
        method: &'static str,
        request: &Request<T>,
        work: impl Future<Output = Result<R, Refused>>,
    ) -> Answer<R> {
        let span = tracing::info_span!(
            "gateway",
            otel.name = method,
            otel.kind = "server",
            outcome = Empty
        );
        let span = TraceParent::from_metadata(request.metadata()).adopt(span);
        let started = Instant::now();
        let result = work.instrument(span.clone()).await;

        let outcome = match &result {
            Ok(_) => "ok".to_owned(),
            Err(refused) if refused.is_not_found => "not_found".to_owned(),
            Err(refused) => {
                refused.kind.as_str_name().trim_start_matches("REFUSAL_").to_lowercase()
            }
        };
        span.record("outcome", &outcome);
        span.in_scope(|| tracing::debug!(method, outcome, "answered a call"));
        let labels = [KeyValue::new("method", method), KeyValue::new("outcome", outcome)];
        self.durations.record(started.elapsed().as_secs_f64(), &labels);
        result.map(Response::new).map_err(refusal::to_status)
    }
}

fn check_protocol(theirs: u32) -> Result<(), Refused> {
    if theirs == PROTOCOL {
        return Ok(());
    }
    let behind = if theirs < PROTOCOL { "update Waystone" } else { "the server is out of date" };
    let message =
        format!("this client speaks protocol {theirs} and the server {PROTOCOL}; {behind}");
    Err(Refused::new(Refusal::Incompatible, message))
}

pub(crate) fn caller<T>(request: &Request<T>) -> Option<Origin> {
    request.remote_addr().map(|address| Origin::of(address.ip()))
}

#[async_trait]
impl GatewayService for Gateway {
    async fn register(&self, request: Request<RegisterRequest>) -> Answer<RegisterResponse> {
        let RegisterRequest { protocol, name, password, invitation } = request.get_ref();
        self.observed("register", &request, async {
            check_protocol(*protocol)?;
            let LoggedIn { session, name, .. } =
                self.accounts.register(caller(&request), name, password, invitation).await?;
            Ok(RegisterResponse { session, name })
        })
        .await
    }

    async fn log_in(&self, request: Request<LogInRequest>) -> Answer<LogInResponse> {
        let LogInRequest { protocol, name, password } = request.get_ref();
        self.observed("log_in", &request, async {
            check_protocol(*protocol)?;
            let LoggedIn { session, name, ignored } =
                self.accounts.log_in(caller(&request), name, password).await?;
            Ok(LogInResponse { session, name, ignored })
        })
        .await
    }

    async fn list_worlds(&self, request: Request<ListWorldsRequest>) -> Answer<ListWorldsResponse> {
        let list = async { Ok(self.lobby().await) };
        self.observed("list_worlds", &request, list).await
    }

    async fn route(&self, request: Request<RouteRequest>) -> Answer<RouteResponse> {
        let wanted = request.get_ref();
        self.observed("route", &request, async {
            check_protocol(wanted.protocol)?;
            let login = self.accounts.login(&wanted.session).await?;
            Ok(RouteResponse { passage: Some(self.router.route(&login, wanted).await?) })
        })
        .await
    }

    async fn log_out(&self, request: Request<LogOutRequest>) -> Answer<LogOutResponse> {
        self.observed("log_out", &request, async {
            self.accounts.log_out(&request.get_ref().session).await?;
            Ok(LogOutResponse {})
        })
        .await
    }

    async fn change_password(
        &self,
        request: Request<ChangePasswordRequest>,
    ) -> Answer<ChangePasswordResponse> {
        let ChangePasswordRequest { session, old_password, new_password } = request.get_ref();
        self.observed("change_password", &request, async {
            self.accounts
                .change_password(caller(&request), session, old_password, new_password)
                .await?;
            Ok(ChangePasswordResponse {})
        })
        .await
    }

    async fn ignore(&self, request: Request<IgnoreRequest>) -> Answer<IgnoreResponse> {
        let IgnoreRequest { session, name, lift } = request.get_ref();
        self.observed("ignore", &request, async {
            Ok(IgnoreResponse { ignored: self.accounts.ignore(session, name, !lift).await? })
        })
        .await
    }
}
