//! Calls to the gateway.

use std::time::Duration;

use tonic::{Code, Response, Status, transport::Channel};
use waystone_net::services::gateway_service_client::GatewayServiceClient;
use waystone_net::{
    TlsError,
    grpc::{self, Trust},
};
use waystone_proto::{PROTOCOL, Refused, ZoneId, v1::*};
use waystone_session::{GatewayError, machine::Wanted, printable};

use crate::GatewayAddress;

/// A password check may be queued behind others.
const PASSWORD_DEADLINE: Duration = Duration::from_secs(20);
const DEADLINE: Duration = Duration::from_secs(8);

/// A logged-in account's session token. It lets the client rejoin without the password.
#[derive(Clone)]
pub struct Login {
    pub name: String,
    session: Vec<u8>,
    pub(crate) ignored: Vec<String>,
    /// Always route to this layer, for as long as it serves the character's land.
    pub layer: Option<ZoneId>,
}

impl Login {
    pub(crate) fn new(name: &str, session: Vec<u8>) -> Self {
        Self { name: printable(name), session, ignored: Vec::new(), layer: None }
    }
}

/// Clones share one connection.
#[derive(Clone)]
pub struct Gateway {
    pub(crate) channel: Channel,
    client: GatewayServiceClient<Channel>,
    address: String,
}

impl Gateway {
    /// Trusts the address's fingerprint if it has one, else `authority` (PEM), else the system.
    pub fn new(address: &GatewayAddress, authority: Option<Vec<u8>>) -> Result<Self, TlsError> {
        let trust = address.fingerprint.map(Trust::Pinned).or(authority.map(Trust::Authority));
        let channel = grpc::channel(&address.authority, &trust.unwrap_or(Trust::SystemRoots))?;
        let client = GatewayServiceClient::new(channel.clone());
        Ok(Self { channel, client, address: address.authority.clone() })
    }

    pub async fn register(&self, name: &str, password: &str) -> Result<Login, GatewayError> {
        self.register_with(name, password, "").await
    }

    pub async fn register_with(
        &self,
        name: &str,
        password: &str,
        invitation: &str,
    ) -> Result<Login, GatewayError> {
        let [name, password, invitation] = [name, password, invitation].map(str::to_owned);
        let request = RegisterRequest { protocol: PROTOCOL, name, password, invitation };
        let answer = self.answer(PASSWORD_DEADLINE, self.client.clone().register(request)).await?;
        Ok(Login::new(&answer.name, answer.session))
    }

    pub async fn log_in(&self, name: &str, password: &str) -> Result<Login, GatewayError> {
        let request =
            LogInRequest { protocol: PROTOCOL, name: name.into(), password: password.into() };
        let answer = self.answer(PASSWORD_DEADLINE, self.client.clone().log_in(request)).await?;
        Ok(Login { ignored: answer.ignored, ..Login::new(&answer.name, answer.session) })
    }

    pub async fn worlds(&self) -> Result<Vec<WorldSummary>, GatewayError> {
        Ok(self.lobby().await?.worlds)
    }

    /// The worlds, who may register, and any news of maintenance.
    pub async fn lobby(&self) -> Result<ListWorldsResponse, GatewayError> {
        let lobby =
            self.answer(DEADLINE, self.client.clone().list_worlds(ListWorldsRequest {})).await?;
        Ok(ListWorldsResponse { maintenance: printable(&lobby.maintenance), ..lobby })
    }

    pub async fn route(&self, login: &Login, wanted: Wanted) -> Result<Passage, GatewayError> {
        let layer = login.layer.as_ref().map(ZoneId::to_string).unwrap_or_default();
        let request = RouteRequest { layer, ..wanted.into_request(login.session.clone()) };
        Ok(self
            .answer(DEADLINE, self.client.clone().route(request))
            .await?
            .passage
            .unwrap_or_default())
    }

    pub async fn log_out(&self, login: Login) -> Result<(), GatewayError> {
        let request = LogOutRequest { session: login.session };
        self.answer(DEADLINE, self.client.clone().log_out(request)).await.map(drop)
    }

    pub(crate) async fn change_password(
        &self,
        login: &Login,
        old: &str,
        new: &str,
    ) -> Result<(), GatewayError> {
        let request = ChangePasswordRequest {
            session: login.session.clone(),
            old_password: old.into(),
            new_password: new.into(),
        };
        self.answer(2 * PASSWORD_DEADLINE, self.client.clone().change_password(request))
            .await
            .map(drop)
    }

    pub(crate) async fn ignore(
        &self,
        login: &Login,
        name: &str,
        lift: bool,
    ) -> Result<Vec<String>, GatewayError> {
        let request = IgnoreRequest { session: login.session.clone(), name: name.into(), lift };
        let answer = self.answer(DEADLINE, self.client.clone().ignore(request)).await?;
        Ok(answer.ignored.iter().map(|name| printable(name)).collect())
    }

    pub(crate) async fn answer<T>(
        &self,
        deadline: Duration,
        call: impl Future<Output = Result<Response<T>, Status>>,
    ) -> Result<T, GatewayError> {
        let cause = match tokio::time::timeout(deadline, call).await {
            Ok(Ok(response)) => return Ok(response.into_inner()),
            Ok(Err(status)) => match waystone_net::refusal::from_status(&status) {
                Some(refused) => {
                    return Err(GatewayError::Refused(Refused {
                        message: printable(&refused.message),
                        ..refused
                    }));
                }
                None if status.code() == Code::Unauthenticated => {
                    let message = "the gateway says that the cluster secret is wrong";
                    return Err(GatewayError::Refused(Refused::new(Refusal::WrongLogin, message)));
                }
                None => explain(&status),
            },
            Err(_) => format!("no answer within {deadline:?}"),
        };
        Err(GatewayError::Unreachable { address: self.address.clone(), cause })
    }
}

fn explain(status: &Status) -> String {
    let cause = printable(&grpc::cause(status));
    if status.code() == Code::Unimplemented {
        "what answers there is not a Waystone gateway".to_owned()
    } else if cause.contains("UnknownIssuer") {
        "nobody that this machine trusts signed its certificate; add its fingerprint to the \
         address after a #, or name its authority with --gateway-ca"
            .to_owned()
    } else if cause.contains("invalid peer certificate: Other") {
        // A platform's verifier has words of its own, as for a certificate that signs itself.
        format!("{cause}; if it is self-signed, add its fingerprint to the address after a #")
    } else {
        cause
    }
}
