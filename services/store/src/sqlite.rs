//! SQLite as every embedded store opens it.

use std::{str::FromStr, time::Duration};

use sqlx::{
    SqlitePool,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use crate::BadUrl;

const BUSY_TIMEOUT: Duration = Duration::from_secs(2);

pub(crate) fn options(url: &str) -> Result<SqliteConnectOptions, BadUrl> {
    let options = SqliteConnectOptions::from_str(url).map_err(|e| BadUrl::new(url, "SQLite", e))?;
    Ok(options.journal_mode(SqliteJournalMode::Wal).busy_timeout(BUSY_TIMEOUT))
}

/// One connection: SQLite has one writer anyway, and a queue here is fairer than its busy loop.
pub(crate) fn pool_options() -> SqlitePoolOptions {
    SqlitePoolOptions::new().max_connections(1).test_before_acquire(false)
}

/// The file that stands in for Redis and Consul. Whoever opens it makes the tables that it needs.
/// Like them, it may forget its last moments in a power cut.
pub fn open_stand_in(url: &str, schema: &'static str) -> Result<SqlitePool, BadUrl> {
    let options = options(url)?.create_if_missing(true).synchronous(SqliteSynchronous::Normal);
    Ok(pool_options()
        .acquire_timeout(BUSY_TIMEOUT)
        .after_connect(move |connection, _| {
            Box::pin(async move { sqlx::raw_sql(schema).execute(connection).await.map(drop) })
        })
        .connect_lazy_with(options))
}
