//! Each role has two implementations, and one suite that both must pass. What the simulator models
//! of the stores must pass it too.

/// Runs each `async fn(url)` against a SQLite file and against each real `$server`.
macro_rules! contract {
    ($($server:ident as $real:ident),+: $($test:ident),+ $(,)?) => {
        mod sqlite {
            $(#[test] fn $test() {
                let folder = tempfile::tempdir().unwrap();
                crate::support::block_on(super::$test(&waystone_local::sqlite_urls(folder.path()).0));
            })+
        }
        on_servers!([$($server as $real),+] [$($test),+]);
    };
}

macro_rules! on_servers {
    ([$($server:ident as $real:ident),+] $tests:tt) => {
        $(mod $real { on_servers!($server $tests); })+
    };
    ($server:ident [$($test:ident),+]) => {
        $(#[test] fn $test() {
            let _machine = crate::support::share_the_machine();
            if let Some(server) = crate::support::$server::start() {
                crate::support::block_on(super::$test(&server.url()));
            }
        })+
    };
}

/// Runs each `async fn(&$store)` against those two and the simulator's model, and lists it in `ON_MODEL`.
macro_rules! modelled_contract {
    ($store:ident, $($server:ident as $real:ident),+: $($test:ident),+ $(,)?) => {
        mod on {
            contract!($($server as $real),+: $($test),+);
            $(async fn $test(url: &str) { super::$test(&super::$store::open(url).await).await })+

            mod model {
                $(#[test] fn $test() {
                    crate::support::block_on(super::super::$test(&super::super::$store::model(None)));
                })+
            }
        }
        pub(super) const ON_MODEL: &[fn(waystone_simulator::Guard)] = &[
            $(|without| crate::support::block_on($test(&$store::model(Some(without))))),+
        ];
    };
}

mod accounts;
mod admission;
mod characters;
mod checkpoints;
mod directory;
mod groups;
mod live_store;
mod parties;
mod removal;
mod rewards;
mod row;
mod rows;
mod store;
mod transactions;

use waystone_proto::v1::{CharacterState, Place, Vitals};
use waystone_records::{Basis, Checkpoint, Stamp};
use waystone_simulator::Guard;
use waystone_store::Database;

use crate::support::execute;

async fn migrated(url: &str) -> Database {
    let database = Database::open(url, 8).unwrap();
    database.migrate().await.unwrap();
    database
}

fn at(x: f32) -> CharacterState {
    let vitals = Vitals { experience: x as u64, health: Some(7), ..Vitals::default() };
    CharacterState {
        place: Some(Place { x, z: -0.1, yaw: 3.0 }),
        vitals: Some(vitals),
        progress: None,
    }
}

fn checkpoint(epoch: i64, sequence: i64, x: f32) -> Checkpoint {
    let stamp = Stamp { epoch, sequence };
    Checkpoint { stamp, state: at(x), unsettled: None, basis: Basis::Saved(0) }
}

/// So the real stores, which pass the suite, have every guard that the simulator shows to be needed.
#[test]
fn the_suite_fails_without_any_one_of_the_stores_guards() {
    for guard in Guard::of_the_stores() {
        let suite = [
            characters::ON_MODEL,
            transactions::ON_MODEL,
            rewards::ON_MODEL,
            checkpoints::ON_MODEL,
            parties::ON_MODEL,
        ]
        .concat();
        let is_caught = suite.iter().any(|test| std::panic::catch_unwind(|| test(guard)).is_err());
        assert!(is_caught, "no contract needs {guard:?}");
    }
}
