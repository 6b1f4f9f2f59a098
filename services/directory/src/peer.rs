//! One zone, as the rest of the cluster calls it.

use std::{
    sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
    time::Duration,
};

use futures_util::future::try_join_all;
use tokio::{sync::Mutex, time::Instant};
use tonic::{Code, Request, Response, Status, transport::Channel};
use tracing::Span;
use waystone_net::{
    TlsError,
    grpc::{self, Trust},
    host_and_port,
    services::zone_service_client::ZoneServiceClient,
};
use waystone_proto::{
    CharacterId, Ticket,
    v1::{
        Denial, DrainRequest, GroupMember, HandOverRequest, ListPlayersRequest, OrderRequest,
        PlayerSummary, ReserveGroupRequest, ReserveRequest, Seating, StatusRequest, StatusResponse,
        WakeRequest, order_request::Order,
    },
};
use waystone_telemetry::propagation::TraceParent;

use crate::{Listing, Secret, ZoneState};

const DEADLINE: Duration = Duration::from_secs(1);
/// The group's clients hear nothing meanwhile, and give a zone up after two seconds of that.
const HAND_OVER_DEADLINE: Duration = Duration::from_millis(750);
/// Time to build a land, inside the time that a trip has to find a seat.
const WAKE_DEADLINE: Duration = Duration::from_secs(2);
/// Longer than any trip or write takes to succeed or be given up.
const ORDER_DEADLINE: Duration = Duration::from_secs(10);
/// A crowd of arrivals shares one question to each layer.
const LOAD_STAYS_FRESH: Duration = Duration::from_millis(250);

#[derive(Debug, thiserror::Error)]
#[error("zone {zone} cannot be called: {cause}")]
pub struct PeerError {
    zone: String,
    cause: String,
    /// It may only be slow. A process that has gone refuses at once.
    pub timed_out: bool,
    /// The zone is of a release that lacks the call.
    is_unknown_call: bool,
}

pub struct Peer {
    pub listing: Listing,
    client: ZoneServiceClient<Channel>,
    secret: Secret,
    load: Mutex<Option<(Instant, Option<StatusResponse>)>>,
    /// Newcomers sent its way since that load was asked for.
    expected: AtomicU32,
    is_greeted: AtomicBool,
}

impl Peer {
    pub fn new(listing: Listing, secret: Secret) -> Result<Self, TlsError> {
        let address = host_and_port(&listing.internal_host, listing.rpc_port);
        let client =
            ZoneServiceClient::new(grpc::channel(&address, &Trust::Pinned(listing.fingerprint))?);
        let (load, expected, is_greeted) = Default::default();
        Ok(Self { listing, client, secret, load, expected, is_greeted })
    }

    /// An error if it may not be shown the secret, and so cannot be called.
    pub(crate) fn check_proofs(&self) -> Result<(), PeerError> {
        self.request(()).map(drop)
    }

    /// Lets the zone know that a gateway can call it. After one success, it does nothing.
    pub(crate) async fn greet(&self) -> Result<(), PeerError> {
        if !self.is_greeted.load(Relaxed) {
            let request = self.request(StatusRequest { is_greeting: true })?;
            self.answer(self.client.clone().status(request)).await?;
            self.is_greeted.store(true, Relaxed);
        }
        Ok(())
    }

    pub async fn reserve(
        &self,
        ticket: Ticket,
        companions: &[CharacterId],
    ) -> Result<Seating, PeerError> {
        let request = self.request(ReserveRequest {
            character: ticket.character().0,
            ticket_hash: ticket.hash().to_vec(),
            zone: self.listing.id.to_string(),
            companions: companions.iter().map(|companion| companion.0).collect(),
        })?;
        Ok(self.answer(self.client.clone().reserve(request)).await?.seating())
    }

    /// A zone of 0.1.0 is asked for each seat by itself.
    pub async fn reserve_group(
        &self,
        tickets: &[Ticket],
        has_party: bool,
    ) -> Result<Seating, PeerError> {
        let member = |ticket: &Ticket| GroupMember {
            character: ticket.character().0,
            ticket_hash: ticket.hash().to_vec(),
            ..GroupMember::default()
        };
        let (zone, members) = (self.listing.id.to_string(), tickets.iter().map(member).collect());
        let request = self.request(ReserveGroupRequest { zone, members, has_party })?;
        match self.answer(self.client.clone().reserve_group(request)).await {
            Err(error) if error.is_unknown_call => {
                let each =
                    try_join_all(tickets.iter().map(|ticket| self.reserve(*ticket, &[]))).await?;
                Ok(each
                    .into_iter()
                    .find(|it| *it != Seating::Reserved)
                    .unwrap_or(Seating::Reserved))
            }
            answer => Ok(answer?.seating()),
        }
    }

    /// Whether it has taken the group. If not, each member is claimed when their client comes.
    pub async fn hand_over(&self, group: HandOverRequest) -> Result<bool, PeerError> {
        let request = self.request(group)?;
        match self.answer_within(HAND_OVER_DEADLINE, self.client.clone().hand_over(request)).await {
            Err(error) if error.is_unknown_call => Ok(false),
            answer => Ok(answer?.is_taken),
        }
    }

    pub async fn status(&self) -> Result<StatusResponse, PeerError> {
        let request = self.request(StatusRequest::default())?;
        let status = self.answer(self.client.clone().status(request)).await?;
        if status.zone == self.listing.id.as_str() {
            Ok(status)
        } else {
            Err(self.failed(format!("it has become {}", status.zone)))
        }
    }

    pub async fn players(&self) -> Result<Vec<PlayerSummary>, PeerError> {
        let request = self.request(ListPlayersRequest {})?;
        Ok(self.answer(self.client.clone().list_players(request)).await?.players)
    }

    pub async fn drain(&self) -> Result<(), PeerError> {
        self.answer(self.client.clone().drain(self.request(DrainRequest {})?)).await.map(drop)
    }

    pub async fn order(
        &self,
        character: CharacterId,
        order: Order,
    ) -> Result<Result<(), Denial>, PeerError> {
        let request = self.request(OrderRequest { character: character.0, order: Some(order) })?;
        let answer = self.answer_within(ORDER_DEADLINE, self.client.clone().order(request)).await?;
        Ok(answer.denial.map_or(Ok(()), |_| Err(answer.denial())))
    }

    /// What this standby has become, if it has taken the land.
    pub(crate) async fn wake(&self, land: &str) -> Result<Option<Listing>, PeerError> {
        let request = self.request(WakeRequest { land: land.to_owned() })?;
        let woken = self.answer_within(WAKE_DEADLINE, self.client.clone().wake(request)).await?;
        Ok((!woken.zone.is_empty()).then(|| Listing {
            id: woken.zone.as_str().into(),
            land: woken.land,
            state: ZoneState::Serving,
            ..self.listing.clone()
        }))
    }

    /// The status as of a moment ago. `None` if the zone did not answer.
    pub async fn load(&self) -> Option<StatusResponse> {
        let mut load = self.load.lock().await;
        if load.as_ref().is_none_or(|(asked, _)| asked.elapsed() > LOAD_STAYS_FRESH) {
            self.expected.store(0, Relaxed);
            let status = self.status().await.ok();
            *load = Some((Instant::now(), status));
        }
        load.as_ref()?.1.clone()
    }

    /// Counts a newcomer before the zone itself does, so that a crowd spreads over the layers.
    pub(crate) fn expect_one_more(&self) {
        self.expected.fetch_add(1, Relaxed);
    }

    pub(crate) fn expected(&self) -> u32 {
        self.expected.load(Relaxed)
    }

    fn request<T>(&self, message: T) -> Result<Request<T>, PeerError> {
        let credentials = self.secret.credentials_for(&self.listing);
        let mut request = Request::new(message);
        *request.metadata_mut() = credentials.map_err(|why| self.failed(why.to_string()))?;
        TraceParent::of(&Span::current()).add_to(request.metadata_mut());
        Ok(request)
    }

    async fn answer<T>(
        &self,
        call: impl Future<Output = Result<Response<T>, Status>>,
    ) -> Result<T, PeerError> {
        self.answer_within(DEADLINE, call).await
    }

    async fn answer_within<T>(
        &self,
        deadline: Duration,
        call: impl Future<Output = Result<Response<T>, Status>>,
    ) -> Result<T, PeerError> {
        match tokio::time::timeout(deadline, call).await {
            Ok(Ok(response)) => Ok(response.into_inner()),
            Ok(Err(status)) => Err(PeerError {
                is_unknown_call: status.code() == Code::Unimplemented,
                ..self.failed(grpc::cause(&status))
            }),
            Err(_) => Err(PeerError {
                timed_out: true,
                ..self.failed(format!("nothing within {deadline:?}"))
            }),
        }
    }

    fn failed(&self, cause: String) -> PeerError {
        PeerError {
            zone: self.listing.id.to_string(),
            cause,
            timed_out: false,
            is_unknown_call: false,
        }
    }
}
