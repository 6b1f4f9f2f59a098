//! Calls to the gateway, over gRPC or gRPC-Web.

use std::time::Duration;

use prost::Message;
use waystone_proto::{PROTOCOL, Refused, ZoneId, v1::*};

use crate::{GatewayError, machine::Wanted, printable};

/// A password check may be queued behind others.
const PASSWORD_DEADLINE: Duration = Duration::from_secs(20);
const DEADLINE: Duration = Duration::from_secs(8);

/// A logged-in account's session token. It lets the client rejoin without the password.
#[derive(Clone)]
pub struct Login {
    pub name: String,
    session: Vec<u8>,
    pub ignored: Vec<String>,
    /// Always route to this layer, for as long as it serves the character's land.
    pub layer: Option<ZoneId>,
}

impl Login {
    pub fn new(name: &str, session: Vec<u8>) -> Self {
        Self { name: printable(name), session, ignored: Vec::new(), layer: None }
    }

    /// For a page to keep while it reloads. It holds the token.
    pub fn to_stored(&self) -> String {
        let Self { name, session, ignored, .. } = self.clone();
        hex::encode(LogInResponse { session, name, ignored }.encode_to_vec())
    }

    pub fn from_stored(text: &str) -> Option<Self> {
        let stored = LogInResponse::decode(&hex::decode(text).ok()?[..]).ok()?;
        (!stored.session.is_empty()).then(|| stored.into())
    }
}

impl From<LogInResponse> for Login {
    fn from(answer: LogInResponse) -> Self {
        Self { ignored: answer.ignored, ..Self::new(&answer.name, answer.session) }
    }
}

/// A way to make one unary call.
pub trait Rpc {
    fn call<Answer: Message + Default + 'static>(
        &self,
        path: String,
        request: impl Message + 'static,
        deadline: Duration,
    ) -> impl Future<Output = Result<Answer, GatewayError>>;
}

#[derive(Clone)]
pub struct GatewayCalls<R>(pub R);

impl<R: Rpc> GatewayCalls<R> {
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
        let answer: RegisterResponse = self.call("Register", request, PASSWORD_DEADLINE).await?;
        Ok(Login::new(&answer.name, answer.session))
    }

    pub async fn log_in(&self, name: &str, password: &str) -> Result<Login, GatewayError> {
        let request =
            LogInRequest { protocol: PROTOCOL, name: name.into(), password: password.into() };
        self.call::<LogInResponse>("LogIn", request, PASSWORD_DEADLINE).await.map(Login::from)
    }

    pub async fn worlds(&self) -> Result<Vec<WorldSummary>, GatewayError> {
        Ok(self.lobby().await?.worlds)
    }

    /// The worlds, who may register, and any news of maintenance.
    pub async fn lobby(&self) -> Result<ListWorldsResponse, GatewayError> {
        let lobby: ListWorldsResponse =
            self.call("ListWorlds", ListWorldsRequest {}, DEADLINE).await?;
        Ok(ListWorldsResponse { maintenance: printable(&lobby.maintenance), ..lobby })
    }

    pub async fn route(&self, login: &Login, wanted: Wanted) -> Result<Passage, GatewayError> {
        let layer = login.layer.as_ref().map(ZoneId::to_string).unwrap_or_default();
        let request = RouteRequest { layer, ..wanted.into_request(login.session.clone()) };
        Ok(self
            .call::<RouteResponse>("Route", request, DEADLINE)
            .await?
            .passage
            .unwrap_or_default())
    }

    pub async fn log_out(&self, login: Login) -> Result<(), GatewayError> {
        let request = LogOutRequest { session: login.session };
        self.call::<LogOutResponse>("LogOut", request, DEADLINE).await.map(drop)
    }

    pub async fn change_password(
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
        self.call::<ChangePasswordResponse>("ChangePassword", request, 2 * PASSWORD_DEADLINE)
            .await
            .map(drop)
    }

    pub async fn ignore(
        &self,
        login: &Login,
        name: &str,
        lift: bool,
    ) -> Result<Vec<String>, GatewayError> {
        let request = IgnoreRequest { session: login.session.clone(), name: name.into(), lift };
        let answer: IgnoreResponse = self.call("Ignore", request, DEADLINE).await?;
        Ok(answer.ignored.iter().map(|name| printable(name)).collect())
    }

    async fn call<Answer: Message + Default + 'static>(
        &self,
        method: &str,
        request: impl Message + 'static,
        deadline: Duration,
    ) -> Result<Answer, GatewayError> {
        self.0.call(format!("/waystone.v1.GatewayService/{method}"), request, deadline).await
    }
}

impl From<Refused> for GatewayError {
    /// The message is a server's text, which is made safe to print.
    fn from(refused: Refused) -> Self {
        Self::Refused(Refused { message: printable(&refused.message), ..refused })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_outlasts_a_reload_and_anything_else_in_storage_is_no_login() {
        let login = Login { ignored: vec!["Bob".into()], ..Login::new("Zoë", vec![7; 32]) };
        let back = Login::from_stored(&login.to_stored()).unwrap();
        assert_eq!(
            (back.name, back.session, back.ignored),
            (login.name, login.session, login.ignored)
        );
        assert!(["", "zz", "ff"].iter().all(|text| Login::from_stored(text).is_none()));
    }
}
