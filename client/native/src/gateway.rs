//! gRPC to the gateway.

use std::{ops::Deref, time::Duration};

use prost::Message;
use tonic::{Code, Request, Response, Status, client::Grpc, transport::Channel};
use tonic_prost::ProstCodec;
use waystone_net::{
    TlsError,
    grpc::{self, Trust},
};
use waystone_proto::{Refused, v1::Refusal};
use waystone_session::{
    GatewayError, printable,
    shell::{GatewayCalls, Rpc},
};

use crate::GatewayAddress;

/// It has the methods of [`GatewayCalls`]. Clones share one connection.
#[derive(Clone)]
pub struct Gateway(GatewayCalls<GatewayChannel>);

#[derive(Clone)]
pub struct GatewayChannel {
    pub(crate) channel: Channel,
    address: String,
}

impl Gateway {
    /// Trusts the address's fingerprint if it has one, else `authority` (PEM), else the system.
    pub fn new(address: &GatewayAddress, authority: Option<Vec<u8>>) -> Result<Self, TlsError> {
        let trust = address.fingerprint.map(Trust::Pinned).or(authority.map(Trust::Authority));
        let channel = grpc::channel(&address.authority, &trust.unwrap_or(Trust::SystemRoots))?;
        Ok(Self(GatewayCalls(GatewayChannel { channel, address: address.authority.clone() })))
    }

    pub(crate) fn channel(&self) -> &GatewayChannel {
        &self.0.0
    }
}

impl Deref for Gateway {
    type Target = GatewayCalls<GatewayChannel>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Rpc for GatewayChannel {
    async fn call<Answer: Message + Default + 'static>(
        &self,
        path: String,
        request: impl Message + 'static,
        deadline: Duration,
    ) -> Result<Answer, GatewayError> {
        let (mut client, path) =
            (Grpc::new(self.channel.clone()), path.parse().expect("the path is ours"));
        self.answer(deadline, async move {
            client.ready().await.map_err(|error| Status::from_error(error.into()))?;
            client.unary(Request::new(request), path, ProstCodec::default()).await
        })
        .await
    }
}

impl GatewayChannel {
    pub(crate) async fn answer<T>(
        &self,
        deadline: Duration,
        call: impl Future<Output = Result<Response<T>, Status>>,
    ) -> Result<T, GatewayError> {
        let cause = match tokio::time::timeout(deadline, call).await {
            Ok(Ok(response)) => return Ok(response.into_inner()),
            Ok(Err(status)) => match waystone_net::refusal::from_status(&status) {
                Some(refused) => return Err(refused.into()),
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
