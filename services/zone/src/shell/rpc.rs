//! The zone's gRPC service. Each call is answered by the zone's own loop.

use std::time::Instant;

use tokio::{
    net::TcpListener,
    sync::{mpsc, oneshot},
};
use tokio_util::task::AbortOnDropHandle;
use tonic::{Request, Response, Status, async_trait, service::interceptor::InterceptedService};
use tracing::Instrument;
use waystone_directory::Secret;
use waystone_net::{Identity, TlsError, grpc};
use waystone_proto::{
    CharacterId,
    limits::MAX_GRPC_REQUEST_BYTES,
    v1::{
        zone_service_server::{ZoneService, ZoneServiceServer},
        *,
    },
};
use waystone_telemetry::propagation::TraceParent;

use crate::machine::{Event, Zone};

/// Beyond this, callers are refused at once.
const MAX_WAITING_CALLS: usize = 4096;

pub(super) type Call = Box<dyn FnOnce(&mut Zone) + Send>;
type Answer<T> = Result<Response<T>, Status>;

pub(super) fn serve(
    listener: TcpListener,
    identity: &Identity,
    secret: Secret,
) -> Result<(AbortOnDropHandle<()>, mpsc::Receiver<Call>), TlsError> {
    let (calls, received) = mpsc::channel(MAX_WAITING_CALLS);
    let service =
        ZoneServiceServer::new(Service { calls }).max_decoding_message_size(MAX_GRPC_REQUEST_BYTES);
    let guarded = InterceptedService::new(service, move |request| secret.require(request));
    let serving =
        grpc::server(identity)?.add_service(guarded).serve_with_incoming(grpc::incoming(listener));
    let task = tokio::spawn(async {
        if let Err(error) = serving.await {
            tracing::error!("the gRPC server failed, so nobody new can join: {error}");
        }
    });
    Ok((AbortOnDropHandle::new(task), received))
}

struct Service {
    calls: mpsc::Sender<Call>,
}

impl Service {
    async fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut Zone) -> T + Send + 'static,
    ) -> Answer<T> {
        let (reply, answer) = oneshot::channel();
        let call: Call = Box::new(|zone| {
            // A caller who has given up must not be left holding a seat.
            if !reply.is_closed() {
                reply.send(question(zone)).ok();
            }
        });
        self.calls.try_send(call).map_err(|_| Status::unavailable("the zone is not keeping up"))?;
        answer.await.map(Response::new).map_err(|_| Status::unavailable("the zone has stopped"))
    }
}

#[async_trait]
impl ZoneService for Service {
    async fn reserve(&self, request: Request<ReserveRequest>) -> Answer<ReserveResponse> {
        let span = tracing::info_span!("reserve", otel.kind = "server");
        let span = TraceParent::from_metadata(request.metadata()).adopt(span);
        let trace = TraceParent::of(&span);
        let ReserveRequest { character, ticket_hash } = request.into_inner();
        let hash =
            ticket_hash.try_into().map_err(|_| Status::invalid_argument("not a SHA-256 hash"))?;
        self.ask(move |zone| ReserveResponse {
            seating: zone.reserve(CharacterId(character), hash, trace, Instant::now()).into(),
        })
        .instrument(span)
        .await
    }

    async fn status(&self, _: Request<StatusRequest>) -> Answer<StatusResponse> {
        self.ask(|zone| zone.status()).await
    }

    async fn drain(&self, _: Request<DrainRequest>) -> Answer<DrainResponse> {
        self.ask(|zone| {
            zone.handle(Event::Drain, Instant::now());
            DrainResponse {}
        })
        .await
    }

    async fn list_players(&self, _: Request<ListPlayersRequest>) -> Answer<ListPlayersResponse> {
        self.ask(|zone| ListPlayersResponse { players: zone.players() }).await
    }
}
