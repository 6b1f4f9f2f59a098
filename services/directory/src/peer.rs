//! One zone, as the rest of the cluster calls it.

use std::time::Duration;

use tokio::{sync::Mutex, time::Instant};
use tonic::{Request, Response, Status, transport::Channel};
use tracing::Span;
use waystone_net::{
    TlsError,
    grpc::{self, Trust},
    host_and_port,
};
use waystone_proto::{
    Ticket,
    v1::{
        DrainRequest, ListPlayersRequest, PlayerSummary, ReserveRequest, Seating, StatusRequest,
        StatusResponse, zone_service_client::ZoneServiceClient,
    },
};
use waystone_telemetry::propagation::TraceParent;

use crate::{Listing, Secret};

const DEADLINE: Duration = Duration::from_secs(1);
/// A crowd of arrivals shares one question to each layer.
const LOAD_STAYS_FRESH: Duration = Duration::from_millis(250);

#[derive(Debug, thiserror::Error)]
#[error("zone {zone} does not answer: {cause}")]
pub struct PeerError {
    zone: String,
    cause: String,
}

pub struct Peer {
    pub listing: Listing,
    client: ZoneServiceClient<Channel>,
    secret: Secret,
    load: Mutex<Option<(Instant, Option<StatusResponse>)>>,
}

impl Peer {
    pub fn new(listing: Listing, secret: Secret) -> Result<Self, TlsError> {
        let address = host_and_port(&listing.internal_host, listing.rpc_port);
        let client =
            ZoneServiceClient::new(grpc::channel(&address, &Trust::Pinned(listing.fingerprint))?);
        Ok(Self { listing, client, secret, load: Mutex::default() })
    }

    pub async fn reserve(&self, ticket: Ticket) -> Result<Seating, PeerError> {
        let request = self.request(ReserveRequest {
            character: ticket.character().0,
            ticket_hash: ticket.hash().to_vec(),
        });
        Ok(self.answer(self.client.clone().reserve(request)).await?.seating())
    }

    pub async fn status(&self) -> Result<StatusResponse, PeerError> {
        self.answer(self.client.clone().status(self.request(StatusRequest {}))).await
    }

    pub async fn players(&self) -> Result<Vec<PlayerSummary>, PeerError> {
        let request = self.request(ListPlayersRequest {});
        Ok(self.answer(self.client.clone().list_players(request)).await?.players)
    }

    pub async fn drain(&self) -> Result<(), PeerError> {
        self.answer(self.client.clone().drain(self.request(DrainRequest {}))).await.map(drop)
    }

    /// The status as of a moment ago. `None` if the zone did not answer.
    pub async fn load(&self) -> Option<StatusResponse> {
        let mut load = self.load.lock().await;
        if load.is_none_or(|(asked, _)| asked.elapsed() > LOAD_STAYS_FRESH) {
            let status = self.status().await.ok();
            *load = Some((Instant::now(), status));
        }
        load.and_then(|(_, status)| status)
    }

    /// Counts a newcomer before the zone itself does, so that a crowd spreads over the layers.
    pub(crate) fn expect_one_more(&self) {
        if let Ok(Some((_, Some(status)))) = self.load.try_lock().as_deref_mut() {
            status.seats += 1;
        }
    }

    fn request<T>(&self, message: T) -> Request<T> {
        let mut request = Request::new(message);
        self.secret.add_to(request.metadata_mut());
        TraceParent::of(&Span::current()).add_to(request.metadata_mut());
        request
    }

    async fn answer<T>(
        &self,
        call: impl Future<Output = Result<Response<T>, Status>>,
    ) -> Result<T, PeerError> {
        let cause = match tokio::time::timeout(DEADLINE, call).await {
            Ok(Ok(response)) => return Ok(response.into_inner()),
            Ok(Err(status)) => grpc::cause(&status),
            Err(_) => format!("nothing within {DEADLINE:?}"),
        };
        Err(PeerError { zone: self.listing.id.to_string(), cause })
    }
}
