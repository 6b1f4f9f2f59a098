//! Migrations, and whether this release can use the schema that it finds.

use std::time::Duration;

use include_dir::{Dir, File, include_dir};
use sqlx::{
    AssertSqlSafe, ConnectOptions, Connection, PgConnection, SqlSafeStr,
    migrate::{MigrateError, Migration, MigrationType, Migrator},
};

use super::{DEADLINE, Database, Pool};
use crate::{StoreError, postgres, within};

/// Not by `sqlx::migrate!`, whose macro crate builds both drivers a second time.
static POSTGRES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../migrations/postgres");
static SQLITE: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../migrations/sqlite");

const RETRY: Duration = Duration::from_secs(2);
/// The number is "waystone" in ASCII. sqlx's own lock is a session's, which a pooler would mislay.
const BEGIN_MIGRATION: &str =
    "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(8602290300036017765)";
/// Play queues behind a migration that waits for a lock, as it would for the whole of a backup.
const BE_BRIEF: &str = "SET LOCAL lock_timeout = '250ms'";
/// Play locks a character before anything else, so a migration that does too cannot deadlock with it.
const LOCK_CHARACTERS: &str = "LOCK characters";
const VERSIONS: &str = "SELECT (SELECT max(version) FROM _sqlx_migrations WHERE success),
                               (SELECT max(oldest_server) FROM compatibility)";

#[derive(Debug, thiserror::Error)]
pub enum SchemaError {
    #[error("cannot reach the database at {url}: {cause}")]
    Unreachable { url: String, cause: StoreError },
    #[error("cannot connect to the database at {url}, and trying again will not help: {cause}")]
    Refused { url: String, cause: StoreError },
    #[error(
        "the database has schema {found} and this release needs {needed}: run `waystone migrate`"
    )]
    Behind { found: i64, needed: i64 },
    #[error(
        "the database belongs to a newer release: it needs servers that know schema {needs}, and \
         this one knows {known}; upgrade Waystone"
    )]
    TooNew { needs: i64, known: i64 },
    #[error("cannot migrate the database: {0}")]
    Migration(#[from] MigrateError),
}

impl Database {
    /// Applies the migrations that are missing, and returns the schema's version.
    pub async fn migrate(&self) -> Result<i64, SchemaError> {
        if let Pool::Sqlite(pool) = &self.pool {
            let options = (*pool.connect_options()).clone().create_if_missing(true);
            let create = async { options.connect().await?.close().await };
            within(DEADLINE, create).await.map_err(|cause| self.unreachable(cause))?;
        }
        match self.check_schema().await {
            Err(SchemaError::Behind { .. }) => {}
            settled => return settled,
        }
        let mut migrator = self.migrator();
        let lost = |error: sqlx::Error| self.unreachable(error.into());
        match &self.pool {
            Pool::Postgres(pool) => {
                migrator.set_locking(false);
                let mut connection = pool.connect_apart().await.map_err(lost)?;
                for migration in migrator.iter() {
                    apply_between_queries(&migrator, migration, &mut connection).await?;
                }
            }
            Pool::Sqlite(pool) => {
                let mut connection = pool.acquire().await.map_err(lost)?;
                migrator.run_direct(None, &mut *connection, false).await?;
            }
        }
        self.check_schema().await
    }

    /// The schema's version, if this release can use it. A newer one may do.
    pub async fn check_schema(&self) -> Result<i64, SchemaError> {
        let versions = on_pool!(self, |pool| {
            let versions = sqlx::query_as(VERSIONS).fetch_one(pool).await;
            versions.or_else(|error| if is_missing_table(&error) { Ok((0, 0)) } else { Err(error) })
        });
        let (found, needs): (i64, i64) = versions.map_err(|cause| self.unreachable(cause))?;
        let known = self.migrator().iter().map(|migration| migration.version).max().unwrap_or(0);
        if needs > known {
            Err(SchemaError::TooNew { needs, known })
        } else if found < known {
            Err(SchemaError::Behind { found, needed: known })
        } else {
            self.renew_incarnation_if_copied().await.map_err(|cause| self.unreachable(cause))?;
            Ok(found)
        }
    }

    /// For servers, which may start before their database or its migration. Gives up only on what
    /// waiting cannot cure.
    pub async fn wait_until_usable(&self) -> Result<(), SchemaError> {
        loop {
            match self.check_schema().await {
                Ok(_) => return Ok(()),
                Err(error @ (SchemaError::TooNew { .. } | SchemaError::Refused { .. })) => {
                    return Err(error);
                }
                Err(error) => tracing::warn!("{error}; trying again"),
            }
            tokio::time::sleep(RETRY).await;
        }
    }

    fn migrator(&self) -> Migrator {
        let folder = match self.pool {
            Pool::Postgres(_) => &POSTGRES,
            Pool::Sqlite(_) => &SQLITE,
        };
        Migrator::with_migrations(folder.files().filter_map(migration).collect())
    }

    fn unreachable(&self, cause: StoreError) -> SchemaError {
        let url = self.shown_url.clone();
        match &cause {
            StoreError::Sql(error) if postgres::is_refusal(error) => {
                SchemaError::Refused { url, cause }
            }
            _ => SchemaError::Unreachable { url, cause },
        }
    }
}

/// Gives way and tries again, for as long as a table that it needs is in use.
async fn apply_between_queries(
    migrator: &Migrator,
    migration: &Migration,
    connection: &mut PgConnection,
) -> Result<(), MigrateError> {
    let (version, sql) = (migration.version, migration.sql.as_str());
    loop {
        let mut open = connection.begin_with(BEGIN_MIGRATION).await?;
        let apply = async {
            sqlx::raw_sql(BE_BRIEF).execute(&mut *open).await?;
            if ["ALTER TABLE characters", "REFERENCES characters"].iter().any(|it| sql.contains(it))
            {
                let applied = "SELECT max(version) >= $1 FROM _sqlx_migrations";
                let applied = sqlx::query_scalar(applied).persistent(false).bind(version);
                if applied.fetch_one(&mut *open).await? {
                    return Ok(());
                }
                sqlx::raw_sql(LOCK_CHARACTERS).execute(&mut *open).await?;
            }
            migrator.run_direct(Some(version), &mut *open, false).await
        };
        match apply.await {
            Ok(()) => return Ok(open.commit().await?),
            Err(MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _))
                if is_lock_timeout(&error) =>
            {
                open.rollback().await?;
                tracing::warn!(
                    "migration {version} needs a table that is in use, as by a backup; trying again"
                );
                tokio::time::sleep(RETRY).await;
            }
            Err(error) => return Err(error),
        }
    }
}

fn is_lock_timeout(error: &sqlx::Error) -> bool {
    const LOCK_NOT_AVAILABLE: &str = "55P03";
    error.as_database_error().and_then(|it| it.code()).as_deref() == Some(LOCK_NOT_AVAILABLE)
}

/// From a file such as `0001_characters.sql`.
fn migration(file: &File) -> Option<Migration> {
    let (version, name) = file.path().to_str()?.strip_suffix(".sql")?.split_once('_')?;
    let sql = AssertSqlSafe(file.contents_utf8()?).into_sql_str();
    let description = name.replace('_', " ").into();
    Some(Migration::new(version.parse().ok()?, description, MigrationType::Simple, sql, false))
}

fn is_missing_table(error: &sqlx::Error) -> bool {
    const POSTGRES_UNDEFINED_TABLE: &str = "42P01";
    error.as_database_error().is_some_and(|error| {
        error.code().as_deref() == Some(POSTGRES_UNDEFINED_TABLE)
            || error.message().starts_with("no such table")
    })
}
