use std::{
    collections::BTreeSet,
    io::Read,
    net::TcpListener,
    sync::{Arc, Mutex},
};

use opentelemetry_proto::tonic::{
    collector::{
        metrics::v1::{
            ExportMetricsServiceRequest, ExportMetricsServiceResponse,
            metrics_service_server::{MetricsService, MetricsServiceServer},
        },
        trace::v1::{
            ExportTraceServiceRequest, ExportTraceServiceResponse,
            trace_service_server::{TraceService, TraceServiceServer},
        },
    },
    common::v1::any_value::Value::StringValue,
};
use rustix::process::Signal;
use serde_json::Value;
use tonic::{Request, Response, Status};
use waystone_net::{Identity, grpc};

use crate::support::*;

#[derive(Clone, Default)]
struct Collector {
    /// Each span's trace, with its service and its name as `service/name`.
    spans: Arc<Mutex<Vec<(String, String)>>>,
    metrics: Arc<Mutex<BTreeSet<String>>>,
}

#[tonic::async_trait]
impl TraceService for Collector {
    async fn export(
        &self,
        request: Request<ExportTraceServiceRequest>,
    ) -> Result<Response<ExportTraceServiceResponse>, Status> {
        for batch in request.into_inner().resource_spans {
            let mut attributes = batch.resource.unwrap().attributes.into_iter();
            let service = attributes.find(|attribute| attribute.key == "service.name").unwrap();
            let Some(StringValue(service)) = service.value.unwrap().value else { panic!() };
            for span in batch.scope_spans.into_iter().flat_map(|scope| scope.spans) {
                let trace = span.trace_id.iter().map(|byte| format!("{byte:02x}")).collect();
                self.spans.lock().unwrap().push((trace, format!("{service}/{}", span.name)));
            }
        }
        Ok(Response::new(ExportTraceServiceResponse::default()))
    }
}

#[tonic::async_trait]
impl MetricsService for Collector {
    async fn export(
        &self,
        request: Request<ExportMetricsServiceRequest>,
    ) -> Result<Response<ExportMetricsServiceResponse>, Status> {
        let scopes =
            request.into_inner().resource_metrics.into_iter().flat_map(|r| r.scope_metrics);
        let names = scopes.flat_map(|scope| scope.metrics).map(|metric| metric.name);
        self.metrics.lock().unwrap().extend(names);
        Ok(Response::new(ExportMetricsServiceResponse::default()))
    }
}

impl Collector {
    fn trace_with(&self, names: &[&str]) -> Option<String> {
        let spans = self.spans.lock().unwrap();
        let has = |trace: &String, name: &str| spans.contains(&(trace.clone(), name.to_owned()));
        let mut traces = spans.iter().map(|(trace, _)| trace);
        traces.find(|trace| names.iter().all(|name| has(trace, name))).cloned()
    }
}

pub(crate) fn scrape(zone: &Value) -> String {
    let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let url = format!("http://{}/metrics", zone["metrics"].as_str().unwrap());
    block_on(async { http.get(url).send().await.unwrap().text().await.unwrap() })
}

fn logs_in_trace(server: &Process, trace: &str) -> bool {
    let log = server.log();
    let whole_lines = log.split_inclusive('\n').filter(|line| line.ends_with('\n'));
    let mut lines = whole_lines.map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.any(|line| line["trace_id"] == trace)
}

#[test]
fn a_login_a_trip_and_a_move_are_each_one_trace_across_processes_and_their_log_lines_name_it() {
    let _machine = share_the_machine();
    let (runtime, collector) = (tokio::runtime::Runtime::new().unwrap(), Collector::default());
    let (listener, endpoint) =
        runtime.block_on(waystone_net::listen_tcp(([127, 0, 0, 1], 0).into(), "")).unwrap();
    let pki = Pki::for_name("127.0.0.1");
    let server =
        grpc::server(&Identity::from_pem(pki.certificate.clone(), pki.key.clone()).unwrap())
            .unwrap()
            .add_service(TraceServiceServer::new(collector.clone()))
            .add_service(MetricsServiceServer::new(collector.clone()));
    runtime.spawn(server.serve_with_incoming(grpc::incoming(listener)));

    let mut cluster = ByHand::new();
    cluster.run(&["migrate"]).succeeded();
    cluster.put_in_file("SSL_CERT_FILE", &pki.authority);
    let settings = [
        ("OTEL_EXPORTER_OTLP_ENDPOINT", &*format!("https://{endpoint}")),
        ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc"),
        ("OTEL_BSP_SCHEDULE_DELAY", "100"),
        ("OTEL_METRIC_EXPORT_INTERVAL", "500"),
        ("WAYSTONE_LOG_FORMAT", "json"),
        ("WAYSTONE_LOG", "waystone=debug"),
    ];
    cluster.variables.extend(settings.map(|(name, value)| (name, value.to_owned())));
    let (gateway, address) = cluster.gateway(&[]);
    cluster.variables.insert("OTEL_RESOURCE_ATTRIBUTES", "service.name=meadows".to_owned());
    let meadows = cluster.zone("Meadows", &[]);
    cluster.variables.insert("OTEL_SERVICE_NAME", "ashlands".to_owned());
    let mut ashlands = cluster.zone("Ashlands", &[]);
    let mut alice = cluster.player(&address, "Alice");
    alice.ok("gate Ashlands");

    let login = eventually("the login's spans come", || {
        collector.trace_with(&[
            "waystone-gateway/route",
            "waystone-gateway/sql.issue",
            "meadows/reserve",
            "meadows/arrive",
            "meadows/sql.claim",
        ])
    });
    let trip = eventually("the trip's spans come", || {
        collector.trace_with(&[
            "meadows/trip",
            "meadows/sql.release",
            "ashlands/reserve",
            "ashlands/arrive",
            "ashlands/sql.claim",
        ])
    });
    assert!(login != trip && logs_in_trace(&gateway, &login) && logs_in_trace(&meadows, &trip));
    until("metrics come too", || collector.metrics.lock().unwrap().contains("waystone.players"));

    cluster.variables.insert("OTEL_SERVICE_NAME", "successor".to_owned());
    let _successor = cluster.zone("Ashlands", &[]);
    assert!(ashlands.end_with(Signal::TERM).success());
    eventually("the move's spans come", || {
        collector.trace_with(&[
            "ashlands/move",
            "ashlands/sql.release_group",
            "successor/reserve",
            "successor/take_over",
            "successor/sql.claim_group",
        ])
    });
}

#[test]
fn a_collector_that_never_answers_holds_up_neither_play_nor_a_stop() {
    let _machine = share_the_machine();
    let collector = TcpListener::bind("127.0.0.1:0").unwrap();
    collector.set_nonblocking(true).unwrap();
    let mut local = waystone(&["local", "--port", "0"]);
    let endpoint = format!("http://{}", collector.local_addr().unwrap());
    local.env("OTEL_EXPORTER_OTLP_ENDPOINT", endpoint).env("NO_PROXY", "127.0.0.1");
    // Anything that waited for an export would wait for longer than the test does.
    local.env("OTEL_EXPORTER_OTLP_TIMEOUT", "3600000").env("OTEL_BSP_MAX_QUEUE_SIZE", "2");
    local.env("OTEL_BSP_SCHEDULE_DELAY", "50").env("OTEL_METRIC_EXPORT_INTERVAL", "50");
    let mut cluster = Cluster::start_as(Stack::Embedded, local);
    let mut alice = cluster.player("Alice");

    let (mut held, mut asked) = (Vec::new(), BTreeSet::new());
    until("both signals are posted over HTTP, the default", || {
        if let Ok((mut connection, _)) = collector.accept() {
            let mut start = [0; 15];
            connection.set_nonblocking(false).unwrap();
            connection.read_exact(&mut start).unwrap();
            asked.insert(start);
            held.push(connection);
        }
        asked.contains(b"POST /v1/traces") && asked.contains(b"POST /v1/metric")
    });
    alice.ok("gate Ashlands");
    alice.ok("gate Meadows");
    assert!(!alice.has_heard("reconnecting"));
    assert!(cluster.local.end_with(Signal::INT).success());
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
