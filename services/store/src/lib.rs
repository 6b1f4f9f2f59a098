//! What outlives a process: SQL, which is the truth, and the live store, which is only fresher.

mod live;
mod postgres;
mod sql;
pub mod sqlite;
mod tls;

use std::time::Duration;

pub use live::{LiveStore, Post, Topic, open_live_store};
pub use sql::{
    Account, AccountRecord, AdminAction, Ban, Bestowed, Census, CharacterRecord, ClearedGround,
    Database, Given, GoldCensus, GuildEdit, GuildSummary, Map, MapId, NameTaken, Sanction,
    SchemaError, ServerRecord, Site, TestAccount, TestStart, TransactError, WorldRemoval,
};

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{0}")]
    Sql(#[from] sqlx::Error),
    #[error("{0}")]
    Redis(#[from] redis::RedisError),
    /// A write may still commit after this.
    #[error("no answer within {0:?}")]
    TimedOut(Duration),
    #[error("it is read-only, as a standby is")]
    ReadOnly,
}

/// It does not repeat the URL: in one that cannot be read, any part may be the password.
#[derive(Debug, thiserror::Error)]
#[error("the {kind} URL cannot be used: {cause}")]
pub struct BadUrl {
    kind: &'static str,
    cause: String,
}

impl BadUrl {
    fn new(kind: &'static str, cause: impl ToString) -> Self {
        Self { kind, cause: cause.to_string() }
    }
}

async fn within<T, E: Into<StoreError>>(
    deadline: Duration,
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, StoreError> {
    let result = tokio::time::timeout(deadline, work).await;
    result.map_err(|_| StoreError::TimedOut(deadline))?.map_err(Into::into)
}
