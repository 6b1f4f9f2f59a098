//! SQL, on PostgreSQL or SQLite. The two share their query text wherever they can.

/// Compiles `$body` once for each dialect, with `$pool` bound to that dialect's pool, and runs the
/// right one under the deadline.
macro_rules! on_pool {
    ($database:expr, |$pool:ident| $body:expr) => {
        crate::within(crate::sql::DEADLINE, async {
            let result: Result<_, sqlx::Error> = match &$database.pool {
                crate::sql::Pool::Postgres($pool) => $body,
                crate::sql::Pool::Sqlite($pool) => $body,
            };
            result
        })
        .await
    };
}

mod accounts;
mod claim;
mod routing;
mod saving;
mod schema;
mod worlds;

use std::{str::FromStr, time::Duration};

use prost::Message;
use sqlx::{
    PgPool, SqlitePool,
    postgres::{PgConnectOptions, PgPoolOptions},
};
use waystone_proto::v1::CharacterState;

pub use accounts::{Account, AccountId, Login};
pub use routing::Whereabouts;
pub use schema::SchemaError;
pub use worlds::World;

use crate::{BadUrl, sqlite, without_secrets};

/// Longer than the server's own timeouts, so that it usually gets to say what went wrong.
const DEADLINE: Duration = Duration::from_millis(2500);
/// A zone that stalls mid-write must not hold locks that others wait for.
const SERVER_TIMEOUTS: &str =
    "SET statement_timeout = '2s'; SET idle_in_transaction_session_timeout = '2s'";

#[derive(Clone)]
pub struct Database {
    pool: Pool,
    shown_url: String,
}

#[derive(Clone)]
enum Pool {
    Postgres(PgPool),
    Sqlite(SqlitePool),
}

impl Database {
    /// Connects when first used, and again whenever a connection is lost.
    pub fn open(url: &str, connections: u32) -> Result<Self, BadUrl> {
        let bad = |cause: &dyn ToString| BadUrl::new(url, "database", cause.to_string());
        let pool = match url.split_once(':') {
            Some(("postgres" | "postgresql", _)) => {
                let options = PgConnectOptions::from_str(url).map_err(|error| bad(&error))?;
                let pool =
                    PgPoolOptions::new().max_connections(connections).after_connect(|c, _| {
                        Box::pin(async move {
                            sqlx::raw_sql(SERVER_TIMEOUTS).execute(c).await.map(drop)
                        })
                    });
                Pool::Postgres(pool.connect_lazy_with(options.application_name("waystone")))
            }
            Some(("sqlite", _)) => {
                Pool::Sqlite(sqlite::pool_options().connect_lazy_with(sqlite::options(url)?))
            }
            _ => return Err(bad(&"it must start with postgres:// or sqlite://")),
        };
        Ok(Self { pool, shown_url: without_secrets(url) })
    }

    pub async fn close(&self) {
        match &self.pool {
            Pool::Postgres(pool) => pool.close().await,
            Pool::Sqlite(pool) => pool.close().await,
        }
    }
}

/// Random, so that a checkpoint left over from another database can never match a character.
fn new_id() -> i64 {
    rand::random_range(1..=i64::MAX)
}

fn vitals(state: &CharacterState) -> Option<Vec<u8>> {
    state.vitals.as_ref().map(Message::encode_to_vec)
}
