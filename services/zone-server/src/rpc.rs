//! The zone's gRPC service. Each call is answered by the zone's own loop.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use cpu_time::ProcessTime;
use memory_stats::memory_stats;
use tokio::{
    net::TcpListener,
    sync::{mpsc, oneshot},
};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};
use tonic::{Request, Response, Status, async_trait, service::interceptor::InterceptedService};
use tracing::Instrument;
use waystone_net::{
    Identity, TlsError, grpc,
    services::zone_service_server::{ZoneService, ZoneServiceServer},
};
use waystone_proto::{
    CharacterId, Digest,
    limits::MAX_ZONE_CALL_BYTES,
    v1::{order_request::Order, *},
};
use waystone_telemetry::propagation::TraceParent;

use crate::Settings;

/// Beyond this, callers are refused at once.
const MAX_WAITING_CALLS: usize = 4096;

pub(crate) type Reply<T> = oneshot::Sender<T>;

pub(crate) enum Call {
    Reserve {
        zone: String,
        character: CharacterId,
        ticket_hash: Digest,
        companions: Vec<CharacterId>,
        trace: TraceParent,
        reply: Reply<Seating>,
    },
    ReserveGroup {
        zone: String,
        members: Vec<(CharacterId, Digest)>,
        has_party: bool,
        trace: TraceParent,
        reply: Reply<Seating>,
    },
    HandOver(Box<HandOverRequest>, Reply<bool>),
    Status(Reply<StatusResponse>),
    Players(Reply<Vec<PlayerSummary>>),
    Drain(Reply<()>),
    Order(CharacterId, Order, Reply<Result<(), Denial>>),
    Wake(String, Reply<WakeResponse>),
}

type Answer<T> = Result<Response<T>, Status>;

/// How long a zone that is ending waits for its last answers to be sent.
const LAST_ANSWERS: Duration = Duration::from_millis(250);

/// The running service.
pub(crate) struct Answering {
    task: AbortOnDropHandle<()>,
    stop: CancellationToken,
}

impl Answering {
    /// An empty zone's drain is over before the answer to the call that began it has gone.
    pub(crate) async fn finish(self) {
        self.stop.cancel();
        tokio::time::timeout(LAST_ANSWERS, self.task).await.ok();
    }
}

pub(crate) fn serve(
    listener: TcpListener,
    identity: &Identity,
    settings: &Settings,
    is_greeted: Arc<AtomicBool>,
) -> Result<(Answering, mpsc::Receiver<Call>), TlsError> {
    let (calls, received) = mpsc::channel(MAX_WAITING_CALLS);
    let secret = settings.secret.clone();
    let items = settings.content.items.all().map(|(id, _)| id.0).collect();
    let service =
        ZoneServiceServer::new(Service { calls, started: Instant::now(), items, is_greeted })
            .max_decoding_message_size(MAX_ZONE_CALL_BYTES);
    let guarded = InterceptedService::new(service, move |request| secret.require(request));
    let stop = CancellationToken::new();
    let serving = grpc::server(identity)?
        .add_service(guarded)
        .serve_with_incoming_shutdown(grpc::incoming(listener), stop.clone().cancelled_owned());
    let task = tokio::spawn(async {
        if let Err(error) = serving.await {
            tracing::error!("the gRPC server failed, so nobody new can join: {error}");
        }
    });
    Ok((Answering { task: AbortOnDropHandle::new(task), stop }, received))
}

struct Service {
    calls: mpsc::Sender<Call>,
    started: Instant,
    items: Vec<u32>,
    is_greeted: Arc<AtomicBool>,
}

impl Service {
    fn usage(&self) -> Option<ProcessUsage> {
        Some(ProcessUsage {
            clock_us: self.started.elapsed().as_micros() as u64,
            cpu_us: ProcessTime::try_now().ok()?.as_duration().as_micros() as u64,
            resident_bytes: memory_stats()?.physical_mem as u64,
        })
    }

    async fn ask<T>(&self, call: impl FnOnce(Reply<T>) -> Call) -> Result<T, Status> {
        let (reply, answer) = oneshot::channel();
        self.calls
            .try_send(call(reply))
            .map_err(|_| Status::unavailable("the zone is not keeping up"))?;
        answer.await.map_err(|_| Status::unavailable("the zone has stopped"))
    }
}

#[async_trait]
impl ZoneService for Service {
    async fn reserve(&self, request: Request<ReserveRequest>) -> Answer<ReserveResponse> {
        let span = tracing::info_span!("reserve", otel.kind = "server");
        let span = TraceParent::from_metadata(request.metadata()).adopt(span);
        let trace = TraceParent::of(&span);
        let ReserveRequest { character, ticket_hash, zone, companions } = request.into_inner();
        let companions = companions.into_iter().map(CharacterId).collect();
        let character = CharacterId(character);
        let ticket_hash =
            ticket_hash.try_into().map_err(|_| Status::invalid_argument("not a SHA-256 hash"))?;
        let seating = self.ask(|reply| Call::Reserve {
            zone,
            character,
            ticket_hash,
            companions,
            trace,
            reply,
        });
        Ok(Response::new(ReserveResponse { seating: seating.instrument(span).await?.into() }))
    }

    async fn reserve_group(
        &self,
        request: Request<ReserveGroupRequest>,
    ) -> Answer<ReserveGroupResponse> {
        let span = tracing::info_span!("reserve", otel.kind = "server");
        let span = TraceParent::from_metadata(request.metadata()).adopt(span);
        let trace = TraceParent::of(&span);
        let ReserveGroupRequest { zone, members, has_party } = request.into_inner();
        let members = members
            .into_iter()
            .map(|it| Some((CharacterId(it.character), it.ticket_hash.try_into().ok()?)));
        let members = members
            .collect::<Option<_>>()
            .ok_or_else(|| Status::invalid_argument("not a SHA-256 hash"))?;
        let seating =
            self.ask(|reply| Call::ReserveGroup { zone, members, has_party, trace, reply });
        Ok(Response::new(ReserveGroupResponse { seating: seating.instrument(span).await?.into() }))
    }

    async fn hand_over(&self, request: Request<HandOverRequest>) -> Answer<HandOverResponse> {
        let span = tracing::info_span!("take_over", otel.kind = "server");
        let span = TraceParent::from_metadata(request.metadata()).adopt(span);
        let is_taken = self.ask(|reply| Call::HandOver(request.into_inner().into(), reply));
        Ok(Response::new(HandOverResponse { is_taken: is_taken.instrument(span).await? }))
    }

    async fn status(&self, request: Request<StatusRequest>) -> Answer<StatusResponse> {
        self.is_greeted.fetch_or(request.get_ref().is_greeting, Relaxed);
        let status = self.ask(Call::Status).await?;
        Ok(Response::new(StatusResponse {
            usage: self.usage(),
            items: self.items.clone(),
            ..status
        }))
    }

    async fn list_players(&self, _: Request<ListPlayersRequest>) -> Answer<ListPlayersResponse> {
        Ok(Response::new(ListPlayersResponse { players: self.ask(Call::Players).await? }))
    }

    async fn drain(&self, _: Request<DrainRequest>) -> Answer<DrainResponse> {
        self.ask(Call::Drain).await.map(|()| Response::new(DrainResponse {}))
    }

    async fn order(&self, request: Request<OrderRequest>) -> Answer<OrderResponse> {
        let OrderRequest { character, order } = request.into_inner();
        let result = match order {
            Some(order) => {
                self.ask(|reply| Call::Order(CharacterId(character), order, reply)).await?
            }
            None => Err(Denial::UnknownRequest),
        };
        Ok(Response::new(OrderResponse { denial: result.err().map(Into::into) }))
    }

    async fn wake(&self, request: Request<WakeRequest>) -> Answer<WakeResponse> {
        self.ask(|reply| Call::Wake(request.into_inner().land, reply)).await.map(Response::new)
    }
}
