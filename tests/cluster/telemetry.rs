use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex},
};

use opentelemetry_proto::tonic::collector::trace::v1::{
    ExportTraceServiceRequest, ExportTraceServiceResponse,
    trace_service_server::{TraceService, TraceServiceServer},
};
use tonic::{Request, Response, Status};

use crate::support::*;

/// Its trace and its name.
type Span = (Vec<u8>, String);

#[derive(Clone, Default)]
struct Collector(Arc<Mutex<Vec<Span>>>);

#[tonic::async_trait]
impl TraceService for Collector {
    async fn export(
        &self,
        request: Request<ExportTraceServiceRequest>,
    ) -> Result<Response<ExportTraceServiceResponse>, Status> {
        let spans = request
            .into_inner()
            .resource_spans
            .into_iter()
            .flat_map(|r| r.scope_spans)
            .flat_map(|s| s.spans);
        self.0.lock().unwrap().extend(spans.map(|span| (span.trace_id, span.name)));
        Ok(Response::new(ExportTraceServiceResponse::default()))
    }
}

impl Collector {
    fn has_one_trace_with(&self, names: &[&str]) -> bool {
        let spans = self.0.lock().unwrap();
        spans.iter().any(|(trace, _)| {
            let in_trace: BTreeSet<_> =
                spans.iter().filter(|span| span.0 == *trace).map(|span| span.1.as_str()).collect();
            names.iter().all(|name| in_trace.contains(name))
        })
    }
}

pub(crate) fn scrape(zone: &serde_json::Value) -> String {
    let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let url = format!("http://{}/metrics", zone["metrics"].as_str().unwrap());
    block_on(async { http.get(url).send().await.unwrap().text().await.unwrap() })
}

#[test]
fn a_login_and_a_trip_are_each_one_trace_across_processes() {
    let _machine = share_the_machine();
    let (runtime, collector) = (tokio::runtime::Runtime::new().unwrap(), Collector::default());
    let (listener, address) =
        runtime.block_on(waystone_net::listen_tcp(([127, 0, 0, 1], 0).into(), "")).unwrap();
    let server =
        tonic::transport::Server::builder().add_service(TraceServiceServer::new(collector.clone()));
    runtime.spawn(server.serve_with_incoming(waystone_net::grpc::incoming(listener)));

    let mut local = waystone(&["local", "--port", "0"]);
    local.env("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", format!("http://{address}"));
    local.env("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc").env("OTEL_BSP_SCHEDULE_DELAY", "100");
    let cluster = Cluster::start_as(Stack::Embedded, local);
    cluster.player("Alice").ok("gate Ashlands");

    until("the login's spans come", || {
        collector.has_one_trace_with(&["route", "sql.issue", "reserve", "arrive", "sql.claim"])
    });
    until("the trip's spans come", || {
        collector.has_one_trace_with(&["trip", "sql.release", "reserve", "arrive", "sql.claim"])
    });
}

#[test]
fn prometheus_sees_players_by_world_and_land_and_tick_time() {
    let _machine = share_the_machine();
    let cluster = Cluster::start(Stack::Embedded, &[]);
    let _alice = cluster.player("Alice");
    let zone = cluster.zone_of("Meadows");
    let labels = format!("land=\"Meadows\",world=\"Ember\",zone={}", zone["id"]);
    until("she is counted", || {
        scrape(&zone).contains(&format!("waystone_players{{{labels}}} 1\n"))
    });
    assert!(
        scrape(&zone)
            .contains(&format!("waystone_tick_duration_seconds_bucket{{{labels},le=\"0.05\"}}"))
    );
}
