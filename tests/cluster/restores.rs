//! Restores that leave no mark of their own: a snapshot of the disk, and what 0.1.0 stored.

use std::{path::Path, time::Duration};

use serde_json::Value;
use waystone_proto::CharacterId;
use waystone_records::{Basis, Checkpoint};

use crate::{
    backups::{take_the_pouch, tool},
    releases::{RELEASES, stores::load_dumps},
    support::*,
};

/// A migrated database with a gateway. Zones come and go.
struct Site {
    cluster: ByHand,
    stores: Stores,
    gateway: (Process, String),
}

impl Site {
    fn open(database: String, redis: &Redis) -> Self {
        let mut cluster = ByHand::new();
        cluster.put_in_file("WAYSTONE_DATABASE_URL_FILE", &database);
        cluster.variables.insert("WAYSTONE_REDIS_URL", redis.url());
        cluster.run(&["migrate"]).succeeded();
        Self {
            gateway: cluster.gateway(&[]),
            cluster,
            stores: Stores { database, live: redis.url() },
        }
    }

    fn console(&self) -> Console {
        self.cluster.console(&self.gateway.1)
    }

    /// In a new zone. Dropping the two kills them.
    fn log_in(&self, name: &str) -> (Value, Console, Process) {
        let (zone, mut player) = (self.cluster.zone("Meadows", &[]), self.console());
        (player.login(name), player, zone)
    }

    fn number(&self, query: &'static str) -> i64 {
        block_on(number(&self.stores.database, query))
    }

    /// Leaves Alice as a crashed zone of 0.1.0 would, with a place that only Redis has.
    fn crash_as_0_1_0(&self, (_, mut alice, zone): (Value, Console, Process), at: &str) -> Value {
        let unsaved = self.stores.checkpoint_at(&mut alice, at);
        drop((alice, zone));
        let mut old = Checkpoint {
            basis: Basis::Unknown { age: Duration::ZERO },
            ..self.stores.checkpoint().unwrap()
        };
        old.stamp.sequence += 1;
        let batch = [(CharacterId(self.number("SELECT id FROM characters")), old)];
        block_on(async {
            let live = waystone_store::open_live_store(&self.stores.live, None).unwrap();
            live.put_checkpoints(&batch).await.unwrap();
            execute(&self.stores.database, "UPDATE characters SET incarnation = NULL").await;
        });
        self.stores.unsave();
        unsaved
    }
}

#[test]
fn a_snapshot_of_the_disk_restores_as_it_was_and_a_mere_crash_loses_no_checkpoint() {
    let _machine = share_the_machine();
    let (Some(mut postgres), Some(redis)) = (Postgres::start(), Redis::start()) else { return };
    let site = Site::open(postgres.url(), &redis);
    site.console().register("Alice");
    let (_, mut alice, mut zone) = site.log_in("Alice");
    let spot = take_the_pouch(&mut alice);

    let takes = |alice: &mut Console| {
        until("the database is back", || {
            alice.send("take potion");
            alice.answer()["ok"] == true
        });
        site.stores.checkpoint_at(alice, "2 2");
    };
    let is_saved = |alice: &mut Console| {
        site.stores.checkpoint_at(alice, "2 2");
        until("a checkpoint follows the save", || {
            let saved =
                site.number("SELECT coalesce(max(sequence), -1) FROM characters WHERE x > 1");
            site.stores.checkpoint().unwrap().basis == Basis::Saved(saved)
        });
    };
    let logs_out = |alice: &mut Console| {
        site.stores.checkpoint_at(alice, "-2 -2");
        alice.ok("logout");
    };
    for plays_on in [&takes as &dyn Fn(&mut Console), &is_saved, &logs_out] {
        let snapshot = postgres.snapshot();
        plays_on(&mut alice);
        drop((alice, zone));
        postgres.restore(snapshot);
        let resumed;
        (resumed, alice, zone) = site.log_in("Alice");
        assert_eq!((&resumed["x"], alice.objects("bag").len()), (&spot["x"], 1));
    }

    let refuse_saves = "ALTER TABLE characters ADD CONSTRAINT held CHECK (x < 0) NOT VALID";
    block_on(execute(&postgres.url(), refuse_saves));
    let unsaved = site.stores.checkpoint_at(&mut alice, "1 2");
    drop((alice, zone));
    postgres.crash();
    postgres.resume();
    block_on(execute(&postgres.url(), "ALTER TABLE characters DROP CONSTRAINT held"));
    assert_eq!(site.log_in("Alice").0["x"], unsaved["x"]);
}

#[test]
fn a_dump_of_0_1_0_restores_as_it_was_whatever_its_zones_left_in_redis() {
    let _machine = share_the_machine();
    let (Some(postgres), Some(redis)) = (Postgres::start(), Redis::start()) else { return };
    load_dumps(&Path::new(RELEASES).join("0.1.0/servers"), &postgres, &redis);
    // The recording lacks the expiry that a zone gives each checkpoint.
    let ask = |words: &[&str]| tool("redis-cli", &[&["-u", &redis.url()], words].concat());
    for key in ask(&["--scan", "--pattern", "waystone:checkpoint:*"]).lines() {
        ask(&["EXPIRE", key, "86400"]);
    }
    assert_eq!(Site::open(postgres.url(), &redis).log_in("Dave").0["x"], 0.0);
}

#[test]
fn a_checkpoint_of_0_1_0_counts_unless_a_restore_may_have_come_after_it() {
    let _machine = share_the_machine();
    let (Some(mut postgres), Some(redis)) = (Postgres::start(), Redis::start()) else { return };
    let site = Site::open(postgres.url(), &redis);
    site.console().register("Alice");
    let unsaved = site.crash_as_0_1_0(site.log_in("Alice"), "1 1");
    let playing = site.log_in("Alice");
    assert_eq!(playing.0["x"], unsaved["x"]);

    site.crash_as_0_1_0(playing, "2 1");
    let snapshot = postgres.snapshot();
    postgres.restore(snapshot);
    let playing = site.log_in("Alice");
    assert_eq!(playing.0["x"], 0.0, "from a snapshot");

    site.crash_as_0_1_0(playing, "1 1");
    let (dump, restored) = (site.cluster.path("dump"), postgres.url() + "2");
    tool("pg_dump", &["--format=custom", "--file", &dump, &postgres.url()]);
    tool("createdb", &["--maintenance-db", &postgres.url(), "postgres2"]);
    tool("pg_restore", &["--dbname", &restored, &dump]);
    assert_eq!(Site::open(restored, &redis).log_in("Alice").0["x"], 0.0, "from a dump");
}

#[test]
fn a_migration_gives_way_to_play_until_a_backup_is_over() {
    let (Some(postgres), Some(redis)) = (Postgres::start(), Redis::start()) else { return };
    load_dumps(&Path::new(RELEASES).join("0.1.0/servers"), &postgres, &redis);
    block_on(async {
        let sql = sqlx::PgPool::connect(&postgres.url()).await.unwrap();
        let backup = sql.begin_with("BEGIN; LOCK objects IN ACCESS SHARE MODE").await.unwrap();
        let mut migrate =
            Process::start(&mut waystone(&["migrate", "--database-url", &postgres.url()]));
        migrate.wait_for_log("migration 9 needs a table that is in use");
        execute(&postgres.url(), "UPDATE characters SET x = x; UPDATE objects SET x = x").await;
        backup.commit().await.unwrap();
        assert!(migrate.wait().success());
    });
}
