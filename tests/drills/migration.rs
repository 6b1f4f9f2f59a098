//! Migrating a large world while people play in it.

use std::{
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use sqlx::{Connection, PgConnection};
use tokio::time::sleep;

use crate::support::Process;

pub(crate) const OBJECTS: i64 = 1_000_000;

/// In the schema of 0.1.0: 25,000 characters, each with 32 things in a bag and 8 more in a pouch.
const FILL: &str = "
    INSERT INTO accounts (id, name, name_key, password_hash, created_ms)
    SELECT n, 'sleeper' || n, 'sleeper' || n, '', 0 FROM generate_series(1, 25000) n;
    INSERT INTO characters (id, account, world, land)
    SELECT n, n, 'ember', 'Meadows' FROM generate_series(1, 25000) n;
    SET session_replication_role = replica;
    INSERT INTO objects (id, item, count, owner, container, slot)
    SELECT n * 40 + i, CASE i WHEN 0 THEN 3 ELSE 11 END, 1, CASE WHEN i < 32 THEN n END,
           CASE WHEN i >= 32 THEN n * 40 END, i % 32
    FROM generate_series(1, 25000) n, generate_series(0, 39) i;
    ANALYZE";
pub(crate) const SLEEPERS_OBJECTS: &str = "SELECT count(*) FROM objects WHERE id < 2000000";

/// It reaches the tables in the order that play does.
const PROBE: &str = "BEGIN; UPDATE characters SET login = login WHERE id = 1;
    SELECT FROM objects WHERE owner = 1; SELECT FROM accounts WHERE id = 1; ROLLBACK";
/// The locks that `pg_dump` holds.
const BACKUP: &str = "BEGIN; LOCK accounts, characters, objects IN ACCESS SHARE MODE";
const BACKUP_LASTS: Duration = Duration::from_secs(6);

pub(crate) fn fill(url: &str) {
    let mut psql = Command::new("psql");
    let mut psql = Process::start(psql.args(["-Xq", url, "-c", FILL]));
    assert!(psql.child.wait().unwrap().success(), "{}", psql.log());
}

/// It begins in the middle of a backup. Gives how long it took, and the longest that play waited.
pub(crate) async fn migrate(url: &str, mut command: Command) -> [Duration; 2] {
    let mut backup = PgConnection::connect(url).await.unwrap();
    let mut probe = PgConnection::connect(url).await.unwrap();
    sqlx::raw_sql(BACKUP).execute(&mut backup).await.unwrap();
    tokio::spawn(async move {
        sleep(BACKUP_LASTS).await;
        backup.close().await
    });
    let (began, mut longest) = (Instant::now(), Duration::ZERO);
    let mut migration = Process::start(command.stdout(Stdio::null()));
    while !migration.has_ended() {
        let asked = Instant::now();
        sqlx::raw_sql(PROBE).execute(&mut probe).await.unwrap();
        longest = longest.max(asked.elapsed());
        sleep(Duration::from_millis(10)).await;
    }
    assert!(migration.wait().success());
    [began.elapsed(), longest]
}
