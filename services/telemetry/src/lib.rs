//! Logs, traces and metrics. Other crates use the `tracing` and `opentelemetry` interfaces, and
//! this one decides where it all goes.

mod logs;
mod outage;
pub mod propagation;

use std::{env, time::Duration};

use axum::{Router, http::header::CONTENT_TYPE, routing::get};
use opentelemetry::{global, trace::TracerProvider};
use opentelemetry_otlp::{MetricExporter, SpanExporter};
use opentelemetry_sdk::{Resource, metrics::SdkMeterProvider, trace::SdkTracerProvider};
use prometheus::{Registry, TextEncoder};
use tokio::net::TcpListener;
use tracing::Level;
use tracing_subscriber::{Layer, filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

pub use logs::{LogFormat, Logs};
pub use outage::Outage;

/// A dead collector may delay an exit by this much, and no more.
const FLUSH_DEADLINE: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
pub enum TelemetryError {
    #[error("the log filter cannot be read: {0}")]
    Filter(#[from] tracing_subscriber::filter::ParseError),
    #[error("the OTEL_* variables cannot be used: {0}")]
    Exporter(#[from] opentelemetry_otlp::ExporterBuildError),
    #[error("cannot set up metrics: {0}")]
    Metrics(#[from] opentelemetry_sdk::error::OTelSdkError),
}

/// Sends what is still buffered when dropped.
pub struct Telemetry {
    registry: Registry,
    tracer: Option<SdkTracerProvider>,
}

impl Telemetry {
    /// Once in a process, inside a Tokio runtime. Only a server, which names its `service`,
    /// exports over OTLP, and only if the standard variables name an endpoint.
    pub fn start(logs: &Logs, service: Option<&'static str>) -> Result<Self, TelemetryError> {
        let exports = |signal| service.is_some() && is_exported(signal);
        let mut resource = Resource::builder();
        if env::var_os("OTEL_SERVICE_NAME").is_none() {
            resource = resource.with_service_name(service.unwrap_or("waystone"));
        }
        let resource = resource.build();

        let registry = Registry::new();
        let scraped = opentelemetry_prometheus::exporter()
            .with_registry(registry.clone())
            .scope_info_enabled(false)
            .build()?;
        let mut meters =
            SdkMeterProvider::builder().with_resource(resource.clone()).with_reader(scraped);
        if exports("METRICS") {
            meters = meters.with_periodic_exporter(MetricExporter::builder().build()?);
        }
        global::set_meter_provider(meters.build());

        let exporter = exports("TRACES").then(|| SpanExporter::builder().build()).transpose()?;
        let tracer = exporter.map(|exporter| {
            SdkTracerProvider::builder()
                .with_resource(resource)
                .with_batch_exporter(exporter)
                .build()
        });
        let spans = tracer.as_ref().map(|provider| {
            tracing_opentelemetry::layer()
                .with_tracer(provider.tracer("waystone"))
                .with_filter(Targets::new().with_target("waystone", Level::INFO))
        });
        tracing_subscriber::registry().with(logs.layer()?).with(spans).init();
        Ok(Self { registry, tracer })
    }

    /// Answers Prometheus at `/metrics` for as long as the runtime runs.
    pub fn serve_metrics(&self, listener: TcpListener) {
        let registry = self.registry.clone();
        let scrape = async move || {
            let text = TextEncoder::new().encode_to_string(&registry.gather());
            ([(CONTENT_TYPE, prometheus::TEXT_FORMAT)], text.unwrap_or_default())
        };
        tokio::spawn(
            axum::serve(listener, Router::new().route("/metrics", get(scrape))).into_future(),
        );
    }
}

impl Drop for Telemetry {
    fn drop(&mut self) {
        if let Some(Err(error)) =
            self.tracer.take().map(|t| t.shutdown_with_timeout(FLUSH_DEADLINE))
        {
            tracing::debug!("the last spans were not sent: {error}");
        }
    }
}

fn is_exported(signal: &str) -> bool {
    let value = |name: &str| env::var(name).unwrap_or_default().to_lowercase();
    let has_endpoint = !value("OTEL_EXPORTER_OTLP_ENDPOINT").is_empty()
        || !value(&format!("OTEL_EXPORTER_OTLP_{signal}_ENDPOINT")).is_empty();
    has_endpoint
        && value("OTEL_SDK_DISABLED") != "true"
        && value(&format!("OTEL_{signal}_EXPORTER")) != "none"
}
