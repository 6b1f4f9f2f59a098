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

/// The same, with `$connection` bound to the connection of an [`OpenTransaction`].
macro_rules! in_transaction {
    ($transaction:expr, |$connection:ident| $body:expr) => {
        match $transaction {
            crate::sql::OpenTransaction::Postgres(open) => {
                let $connection = &mut **open;
                $body
            }
            crate::sql::OpenTransaction::Sqlite(open) => {
                let $connection = &mut **open;
                $body
            }
        }
    };
}

mod accounts;
mod admin_log;
mod admission;
mod audit;
mod claim;
mod contacts;
mod embedded;
mod groups;
mod guilds;
mod incarnation;
mod inspection;
mod invitations;
mod ledger;
mod litter;
mod maps;
mod moderation;
mod moves;
mod objects;
mod operator;
mod places;
mod queue;
mod rankings;
mod release;
mod removal;
mod routing;
mod saving;
mod schema;
mod servers;
mod skeletons;
mod test_accounts;
mod transact;
mod worlds;

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use prost::Message;
use sqlx::SqlitePool;
use tokio::sync::Semaphore;
use waystone_proto::v1::CharacterState;

pub use accounts::{Account, NameTaken};
pub use admin_log::AdminAction;
pub use audit::{Census, GoldCensus};
pub use guilds::{GuildEdit, GuildSummary};
pub use inspection::{AccountRecord, CharacterRecord};
pub use litter::ClearedGround;
pub use maps::{Map, MapId};
pub use moderation::{Ban, Sanction};
pub use operator::{Bestowed, Given};
pub use removal::WorldRemoval;
pub use schema::SchemaError;
pub use servers::ServerRecord;
pub use test_accounts::{TestAccount, TestStart};
pub use transact::{Site, TransactError};

use crate::{BadUrl, StoreError, postgres, sqlite, within};

/// Longer than the server's own timeouts, so that it usually gets to say what went wrong.
const DEADLINE: Duration = Duration::from_millis(2500);

#[derive(Clone)]
pub struct Database {
    pool: Pool,
    shown_url: String,
    /// A crowd that moves items waits here, and leaves a connection for trips and saves.
    transaction_turns: Arc<Semaphore>,
    /// True of a SQLite file that had no write-ahead log, until it has a new incarnation.
    may_be_a_copy: Arc<AtomicBool>,
}

#[derive(Clone)]
enum Pool {
    Postgres(postgres::Pool),
    Sqlite(SqlitePool),
}

/// Dropping it rolls it back.
enum OpenTransaction {
    Postgres(postgres::Transaction),
    Sqlite(sqlx::SqliteTransaction<'static>),
}

impl OpenTransaction {
    /// Gives how many rows it changed.
    async fn run(&mut self, statement: &'static str, numbers: &[i64]) -> sqlx::Result<u64> {
        in_transaction!(self, |sql| {
            let query =
                numbers.iter().fold(sqlx::query(statement), |query, number| query.bind(*number));
            query.execute(sql).await.map(|done| done.rows_affected())
        })
    }

    /// For a statement that gives at most one number.
    async fn number(
        &mut self,
        statement: &'static str,
        numbers: &[i64],
    ) -> sqlx::Result<Option<i64>> {
        in_transaction!(self, |sql| {
            let query = numbers
                .iter()
                .fold(sqlx::query_scalar(statement), |query, number| query.bind(*number));
            Ok(query.fetch_all(sql).await?.pop())
        })
    }

    async fn commit(self) -> sqlx::Result<()> {
        match self {
            Self::Postgres(open) => open.commit().await,
            Self::Sqlite(open) => open.commit().await,
        }
    }
}

impl Database {
    /// Connects when first used, and again whenever a connection is lost.
    pub fn open(url: &str, connections: u32) -> Result<Self, BadUrl> {
        let bad = |cause: String| BadUrl::new("database", cause);
        let (pool, shown_url, may_be_a_copy) = match url.split_once(':') {
            Some(("postgres" | "postgresql", _)) => {
                let server = postgres::read_url(url).map_err(bad)?;
                let shown_url = server.shown();
                (Pool::Postgres(postgres::Pool::new(server, connections)), shown_url, false)
            }
            Some(("sqlite", _)) => {
                let options = sqlite::options(url)?;
                let shown_url = format!("sqlite://{}", options.get_filename().display());
                let has_log = sqlite::beside(options.get_filename(), "-wal").exists();
                (
                    Pool::Sqlite(sqlite::pool_options().connect_lazy_with(options)),
                    shown_url,
                    !has_log,
                )
            }
            _ => return Err(bad("it must start with postgres:// or sqlite://".to_owned())),
        };
        let turns = if matches!(pool, Pool::Postgres(_)) {
            connections.saturating_sub(1).max(1)
        } else {
            1
        };
        Ok(Self {
            pool,
            shown_url,
            transaction_turns: Arc::new(Semaphore::new(turns as usize)),
            may_be_a_copy: Arc::new(AtomicBool::new(may_be_a_copy)),
        })
    }

    /// On SQLite it takes the one write lock at once, as waiting for it later can fail.
    async fn begin(&self) -> sqlx::Result<OpenTransaction> {
        Ok(match &self.pool {
            Pool::Postgres(pool) => OpenTransaction::Postgres(pool.begin().await?),
            Pool::Sqlite(pool) => {
                OpenTransaction::Sqlite(pool.begin_with("BEGIN IMMEDIATE").await?)
            }
        })
    }

    /// For statements that only read, and so take no lock.
    async fn begin_reading(&self) -> sqlx::Result<OpenTransaction> {
        Ok(match &self.pool {
            Pool::Postgres(pool) => OpenTransaction::Postgres(pool.begin().await?),
            Pool::Sqlite(pool) => OpenTransaction::Sqlite(pool.begin().await?),
        })
    }

    /// Whether it answers, and would take a write.
    pub async fn ping(&self) -> Result<(), StoreError> {
        within(DEADLINE, async {
            match &self.pool {
                Pool::Postgres(pool) => pool.begin_on_primary().await?.commit().await?,
                Pool::Sqlite(pool) => {
                    sqlx::query("SELECT count(*) FROM sqlite_schema").execute(pool).await?;
                }
            }
            Ok::<_, StoreError>(())
        })
        .await
    }
}

/// Random, so that a checkpoint left over from another database can never match a character.
fn new_id() -> i64 {
    rand::random_range(1..=i64::MAX)
}

fn vitals(state: &CharacterState) -> Option<Vec<u8>> {
    state.vitals.as_ref().map(Message::encode_to_vec)
}

fn experience(state: &CharacterState) -> i64 {
    state.vitals.map_or(0, |vitals| vitals.experience.cast_signed())
}

/// `None` leaves the column as it is.
fn progress(state: &CharacterState) -> Option<Vec<u8>> {
    state.progress.as_ref().map(Message::encode_to_vec)
}

fn decoded<M: Message + Default>(column: Option<&[u8]>) -> sqlx::Result<Option<M>> {
    column.map(M::decode).transpose().map_err(|error| sqlx::Error::Decode(error.into()))
}

/// For text that a caller wants looked up. PostgreSQL fails a statement that is given a NUL, which
/// would pass for an outage. No stored name has the character that takes its place.
fn storable(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}

fn millis(time: Duration) -> i64 {
    time.as_millis() as i64
}

fn time_left(millis: i64) -> Duration {
    Duration::from_millis(millis.max(0).cast_unsigned())
}

/// For `IN (…)`. The dialects have no array in common, and numbers need no escaping.
fn list(numbers: impl IntoIterator<Item = i64>) -> String {
    numbers.into_iter().fold("NULL".to_owned(), |list, number| format!("{list},{number}"))
}
