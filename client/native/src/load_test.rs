//! The gateway's calls that need the cluster secret. Only a load tester makes them.

use std::{sync::Arc, time::Duration};

use tonic::{Request, metadata::MetadataMap, transport::Channel};
use waystone_net::services::load_test_service_client::LoadTestServiceClient;
use waystone_proto::v1::*;
use waystone_session::{GatewayError, printable};

use crate::{Gateway, Login};

const ACCOUNTS_DEADLINE: Duration = Duration::from_secs(8);
/// The gateway waits up to a second for each zone.
const LOADS_DEADLINE: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct LoadTestClient {
    gateway: Gateway,
    client: LoadTestServiceClient<Channel>,
    add_secret: Arc<dyn Fn(&mut MetadataMap) + Send + Sync>,
}

impl LoadTestClient {
    pub fn new(
        gateway: &Gateway,
        add_secret: impl Fn(&mut MetadataMap) + Send + Sync + 'static,
    ) -> Self {
        let client = LoadTestServiceClient::new(gateway.channel().channel.clone());
        Self { gateway: gateway.clone(), client, add_secret: Arc::new(add_secret) }
    }

    pub async fn make_accounts(
        &self,
        request: MakeTestAccountsRequest,
    ) -> Result<Vec<Login>, GatewayError> {
        let names: Vec<_> = request.characters.iter().map(|made| made.name.clone()).collect();
        let mut client = self.client.clone();
        let call = client.make_test_accounts(self.with_secret(request));
        let sessions = self.gateway.channel().answer(ACCOUNTS_DEADLINE, call).await?.sessions;
        Ok(names.iter().zip(sessions).map(|(name, session)| Login::new(name, session)).collect())
    }

    pub async fn zone_loads(
        &self,
        wanted: ListZoneLoadsRequest,
    ) -> Result<Vec<ZoneLoad>, GatewayError> {
        let mut client = self.client.clone();
        let call = client.list_zone_loads(self.with_secret(wanted));
        let zones = self.gateway.channel().answer(LOADS_DEADLINE, call).await?.zones;
        Ok(zones.into_iter().map(|zone| ZoneLoad { land: printable(&zone.land), ..zone }).collect())
    }

    fn with_secret<T>(&self, message: T) -> Request<T> {
        let mut request = Request::new(message);
        (self.add_secret)(request.metadata_mut());
        request
    }
}
