mod by_hand;
mod checkpoints;
mod cluster;
mod console;
mod pgbouncer;
mod process;
mod proxy;
mod raw;
mod redis_groups;
mod secured;
mod servers;

use std::{
    env,
    io::{self, Write},
    sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard},
    thread,
    time::{Duration, Instant},
};

pub(crate) use by_hand::{ByHand, SECRET};
pub(crate) use checkpoints::Stores;
pub(crate) use cluster::{Cluster, Stack};
pub(crate) use console::{Console, PASSWORD, distance};
pub(crate) use pgbouncer::PgBouncer;
pub(crate) use process::{Process, Ran, is_running, run, signal, waystone, waystone_at};
pub(crate) use raw::Raw;
pub(crate) use redis_groups::{Nodes, RedisCluster, Sentinel};
pub(crate) use secured::{Pki, SecuredConsul, secured_redis};
pub(crate) use servers::{Consul, Postgres, Redis, Server, free_port};

/// Only a failing test waits this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(90);

/// Makes a test of a function of a [`Stack`], once for each stack.
macro_rules! on_both_stacks {
    ($($test:ident),+ $(,)?) => {
        mod embedded {
            $(#[test] fn $test() { super::$test(crate::support::Stack::Embedded) })+
        }
        mod real {
            $(#[test] fn $test() {
                if let Some(stack) = crate::support::Stack::real() { super::$test(stack) }
            })+
        }
    };
}

#[track_caller]
pub(crate) fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(50));
    }
}

#[track_caller]
pub(crate) fn until(what: &str, mut holds: impl FnMut() -> bool) {
    eventually(what, || holds().then_some(()));
}

/// If not, the test is skipped, loudly. In CI it fails.
pub(crate) fn installed(program: &str) -> bool {
    let found =
        env::split_paths(&env::var_os("PATH").unwrap()).any(|folder| folder.join(program).exists());
    if !found {
        skip(&format!("{program} is not on PATH; use tests/run"));
    }
    found
}

pub(crate) fn skip(why: &str) {
    assert!(env::var_os("CI").is_none(), "{why}, and CI may not skip");
    let test = thread::current().name().unwrap_or_default().to_owned();
    // Not eprintln, which the test harness would hide.
    writeln!(io::stderr(), "SKIPPED {test}: {why}").ok();
}

static MACHINE: RwLock<()> = RwLock::new(());

/// Tests that keep real time share the machine, and those that load it take it whole.
pub(crate) fn share_the_machine() -> RwLockReadGuard<'static, ()> {
    MACHINE.read().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn take_the_machine() -> RwLockWriteGuard<'static, ()> {
    MACHINE.write().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn block_on<T>(work: impl Future<Output = T>) -> T {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    runtime.block_on(async { tokio::time::timeout(PATIENCE, work).await.expect("the test hung") })
}

/// Behind the store's back.
pub(crate) async fn execute(url: &str, statement: &str) {
    let statement = sqlx::raw_sql(sqlx::AssertSqlSafe(statement));
    if url.starts_with("sqlite") {
        statement.execute(&sqlx::SqlitePool::connect(url).await.unwrap()).await.unwrap();
    } else {
        statement.execute(&sqlx::PgPool::connect(url).await.unwrap()).await.unwrap();
    }
}

/// The same, for a query that gives one number.
pub(crate) async fn number(url: &str, query: &'static str) -> i64 {
    if url.starts_with("sqlite") {
        let pool = sqlx::SqlitePool::connect(url).await.unwrap();
        sqlx::query_scalar(query).fetch_one(&pool).await.unwrap()
    } else {
        let pool = sqlx::PgPool::connect(url).await.unwrap();
        sqlx::query_scalar(query).fetch_one(&pool).await.unwrap()
    }
}

/// A size that a longer run may raise.
pub(crate) fn setting(variable: &str, usually: u64) -> u64 {
    env::var(variable).map_or(usually, |value| {
        value.parse().unwrap_or_else(|_| panic!("{variable} must be a number"))
    })
}
