//! The front door: accounts, the world list, routing and the page. It keeps nothing that matters in memory
//! and is never on the path of play, so any number may run and any may be killed.

mod accounts;
mod admission;
mod headcount;
mod load_test;
mod names;
mod passwords;
mod secret_guard;
mod service;
mod throttle;
mod tls;
mod web;

use std::{sync::Arc, time::Duration};

use tokio::net::TcpListener;
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};
use tonic::service::{Routes, interceptor::InterceptedService};
use tonic_web::GrpcWebLayer;
use tower_layer::Layer;
use waystone_directory::Fleet;
use waystone_net::{
    TlsError, grpc,
    services::{
        gateway_service_server::GatewayServiceServer,
        load_test_service_server::LoadTestServiceServer,
    },
};
use waystone_proto::{DESCRIPTORS, Refused, limits::MAX_GRPC_REQUEST_BYTES};
use waystone_store::Database;

pub use admission::new_invitation_code;
use load_test::LoadTest;
use secret_guard::SecretGuard;
use service::Gateway;
pub use tls::Certificate;
pub use web::{BadBundle, Bundle};

/// How long calls in progress get to finish when the gateway is told to stop.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
pub enum GatewayError {
    #[error(transparent)]
    Tls(#[from] TlsError),
    #[error("cannot describe the service for reflection: {0}")]
    Reflection(#[from] tonic_reflection::server::Error),
    #[error("the gRPC server failed: {0}")]
    Server(#[from] tonic::transport::Error),
}

pub async fn serve(
    listeners: Vec<TcpListener>,
    bundle: Option<Bundle>,
    certificate: Arc<Certificate>,
    database: Database,
    fleet: Arc<Fleet>,
    stop: CancellationToken,
) -> Result<(), GatewayError> {
    let _tasks = [
        tokio::spawn(fleet.clone().follow()),
        tokio::spawn(fleet.clone().greet_zones()),
        tokio::spawn(accounts::index_older_rows(database.clone())),
    ]
    .map(AbortOnDropHandle::new);
    let (health, health_service) = tonic_health::server::health_reporter();
    health.set_serving::<GatewayServiceServer<Gateway>>().await;
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
            .with_service_name("waystone.v1.GatewayService")
            .with_service_name("grpc.health.v1.Health")
    };
    let load_test = LoadTest { database: database.clone(), fleet: fleet.clone() };
    let load_test = InterceptedService::new(
        LoadTestServiceServer::new(load_test).max_decoding_message_size(MAX_GRPC_REQUEST_BYTES),
        SecretGuard::new(fleet.secret().clone()),
    );
    let gateway = Arc::new(Gateway::new(database.clone(), fleet.clone()));
    let overviews = web::Overviews::new(gateway.clone(), database, fleet);
    let gateway =
        GatewayServiceServer::from_arc(gateway).max_decoding_message_size(MAX_GRPC_REQUEST_BYTES);
    let public = web::add_site(Routes::new(GrpcWebLayer::new().layer(gateway)), bundle, overviews);

    let (encrypted, plain) = tls::connections(listeners, certificate)?;
    let server = || grpc::server_behind_tls().accept_http1(true);
    let in_the_clear = server()
        .add_routes(web::for_this_machine_only(public.clone()))
        .serve_with_incoming_shutdown(plain, stop.cancelled());
    let over_tls = server()
        .add_routes(public)
        .add_service(load_test)
        .add_service(health_service)
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?)
        .serve_with_incoming_shutdown(encrypted, stop.cancelled());
    let serving = async { tokio::try_join!(over_tls, in_the_clear).map(drop) };
    let out_of_time = async {
        stop.cancelled().await;
        tokio::time::sleep(GRACE).await;
    };
    tokio::select! {
        result = serving => Ok(result?),
        () = out_of_time => Ok(()),
    }
}

/// As a gateway would store it, for an operator who resets one.
pub async fn hash_password(password: &str) -> Result<String, Refused> {
    passwords::Passwords::new().hash(password).await
}
