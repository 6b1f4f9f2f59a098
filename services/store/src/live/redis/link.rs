//! The connection to Redis, made when it is first used and again after a failure.

use std::{
    io,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use futures_util::{
    FutureExt,
    future::{BoxFuture, Shared},
};
use redis::{
    AsyncConnectionConfig, Client, Cmd, ConnectionAddr, FromRedisValue, Pipeline, RedisResult,
    aio::MultiplexedConnection, cluster_async::ClusterConnection,
};
use rustls::pki_types::ServerName;
use tokio::{net::TcpStream, time::timeout};
use tokio_rustls::TlsConnector;
use tokio_util::task::AbortOnDropHandle;

use super::{DEADLINE, address::Address};
use crate::{StoreError, within};

/// Each silent Sentinel or node on the way costs a second, so this outlasts the call that began it.
const SEARCH_DEADLINE: Duration = Duration::from_secs(5);
/// Asking every Sentinel or node again is too much to do at each of a zone's failed polls.
const SEARCH_EVERY: Duration = Duration::from_millis(500);

pub(super) struct Link {
    address: Arc<Address>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    current: Option<(Attempt, Instant)>,
    failures: u64,
}

type Attempt = Shared<BoxFuture<'static, RedisResult<Connection>>>;

#[derive(Clone)]
enum Connection {
    Server { connection: MultiplexedConnection, _driver: Option<Arc<AbortOnDropHandle<()>>> },
    Cluster(ClusterConnection),
}

impl Link {
    pub(super) fn new(address: Address) -> Self {
        Self { address: address.into(), state: Mutex::default() }
    }

    pub(super) fn is_cluster(&self) -> bool {
        matches!(*self.address, Address::Cluster(_))
    }

    /// Whenever this has grown, Redis may have lost anything that was written before.
    pub(super) fn failures(&self) -> u64 {
        self.state().failures
    }

    pub(super) async fn ask<T: FromRedisValue>(&self, command: &Cmd) -> Result<T, StoreError> {
        self.call(|connection| connection.ask(command)).await
    }

    /// In a Cluster, the commands must all be for one key.
    pub(super) async fn ask_all<T: FromRedisValue>(&self, all: &Pipeline) -> Result<T, StoreError> {
        self.call(|connection| connection.ask_all(all)).await
    }

    /// The crate would load a missing script on every node of a Cluster, and fail if one is down.
    pub(super) async fn run<T: FromRedisValue>(
        &self,
        script: &Script,
        keys: &[String],
        arguments: &[Vec<u8>],
    ) -> Result<T, StoreError> {
        let command = |name, script: &str| {
            let mut command = redis::cmd(name);
            command.arg(script).arg(keys.len()).arg(keys).arg(arguments);
            command
        };
        self.call(|connection| async move {
            match connection.clone().ask(&command("EVALSHA", &script.hash)).await {
                Err(error) if error.code() == Some("NOSCRIPT") => {
                    connection.ask(&command("EVAL", script.text)).await
                }
                answer => answer,
            }
        })
        .await
    }

    async fn call<T, F: Future<Output = RedisResult<T>>>(
        &self,
        call: impl FnOnce(Connection) -> F,
    ) -> Result<T, StoreError> {
        let attempt = self.attempt();
        let answer = within(DEADLINE, async { call(attempt.clone().await?).await }).await;
        if answer.is_err() {
            self.note_failure(&attempt);
        }
        answer
    }

    fn attempt(&self) -> Attempt {
        let start = || (connect(self.address.clone()).boxed().shared(), Instant::now());
        self.state().current.get_or_insert_with(start).0.clone()
    }

    /// A connection would stay with a primary that has vanished or been demoted. So after a failure
    /// the next call looks for the primary again. Calls under way are not disturbed.
    fn note_failure(&self, attempt: &Attempt) {
        let mut state = self.state();
        state.failures += 1;
        state.current.take_if(|(current, began)| {
            let has_searched = current.peek().is_some() && began.elapsed() >= SEARCH_EVERY;
            current.ptr_eq(attempt)
                && (has_searched || matches!(*self.address, Address::Server(..)))
        });
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Connection {
    async fn ask<T: FromRedisValue>(mut self, command: &Cmd) -> RedisResult<T> {
        match &mut self {
            Self::Server { connection, .. } => command.query_async(connection).await,
            Self::Cluster(connection) => command.query_async(connection).await,
        }
    }

    async fn ask_all<T: FromRedisValue>(mut self, all: &Pipeline) -> RedisResult<T> {
        match &mut self {
            Self::Server { connection, .. } => all.query_async(connection).await,
            Self::Cluster(connection) => all.query_async(connection).await,
        }
    }
}

/// In a task of its own, so that it goes on between calls.
async fn connect(address: Arc<Address>) -> RedisResult<Connection> {
    let search = tokio::spawn(timeout(SEARCH_DEADLINE, async move {
        match &*address {
            Address::Server(client, tls) => connect_to(client, tls.as_ref()).await,
            Address::Sentinels(sentinels) => {
                let primary = sentinels.lock().await.async_get_client().await?;
                connect_to(&primary, None).await
            }
            Address::Cluster(nodes) => nodes.get_async_connection().await.map(Connection::Cluster),
        }
    }));
    AbortOnDropHandle::new(search).await.map_err(io::Error::from)?.map_err(io::Error::from)?
}

async fn connect_to(client: &Client, tls: Option<&TlsConnector>) -> RedisResult<Connection> {
    let config =
        AsyncConnectionConfig::new().set_connection_timeout(None).set_response_timeout(None);
    let server = client.get_connection_info();
    let (Some(tls), ConnectionAddr::TcpTls { host, port, .. }) = (tls, server.addr()) else {
        let connection = client.get_multiplexed_async_connection_with_config(&config).await?;
        return Ok(Connection::Server { connection, _driver: None });
    };
    let name = ServerName::try_from(host.clone()).map_err(io::Error::other)?;
    let socket = TcpStream::connect((host.as_str(), *port)).await?;
    socket.set_nodelay(true)?;
    let stream = tls.connect(name, socket).await?;
    let (connection, driver) =
        MultiplexedConnection::new_with_config(server.redis_settings(), stream, config).await?;
    let driver = AbortOnDropHandle::new(tokio::spawn(driver));
    Ok(Connection::Server { connection, _driver: Some(driver.into()) })
}

pub(super) struct Script {
    text: &'static str,
    hash: String,
}

impl Script {
    pub(super) fn new(text: &'static str) -> Self {
        Self { text, hash: redis::Script::new(text).get_hash().to_owned() }
    }
}
