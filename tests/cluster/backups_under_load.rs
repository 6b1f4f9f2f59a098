//! A backup that is taken while bots buy, sell and trade is of one moment, and can be played on.

use std::path::Path;

use rustix::process::Signal;

use crate::{
    backups::tool,
    content::exported,
    market::{Merchants, expect_every_purse, make_the_market_lossless},
    support::*,
};

const MERCHANTS: u64 = 16;
const LINES: &str = "SELECT count(*) FROM ledger";
const TRADES: &str = "SELECT count(*) FROM ledger WHERE reason = 'trade'";

fn local(content: &Path, flags: &[&str]) -> std::process::Command {
    let mut command = waystone(&["local", "--port", "0", "--no-standby", "--layers", "Ashlands=0"]);
    command.arg("--content").arg(content).args(flags);
    command
}

/// `restore` gives a running cluster of what `back_up` took.
fn back_up_and_restore(
    mut cluster: Cluster,
    back_up: impl Fn(&Cluster),
    restore: impl Fn() -> Cluster,
) {
    let count = |cluster: &Cluster, query| block_on(number(&cluster.stores().database, query));
    let merchants = Merchants::start(&cluster, MERCHANTS);
    let mut alice = cluster.player("Alice");
    let sword = cluster.give("Alice", 1);
    until("they trade", || count(&cluster, TRADES) > 0);

    let before = count(&cluster, LINES);
    back_up(&cluster);
    let after = count(&cluster, LINES);
    alice.ok("drop Sword");
    until("they trade on", || count(&cluster, LINES) > after + 1);
    until("one has finished the quest", || merchants.has_anyone_been_rewarded(&cluster));
    merchants.expect_every_coin(&cluster);
    assert!(!alice.has_heard("reconnecting") && cluster.local.end_with(Signal::INT).success());

    let restored = restore();
    assert!((before..=after).contains(&count(&restored, LINES)));
    expect_every_purse(&restored, MERCHANTS as usize);
    let mut alice = restored.console();
    alice.login("Alice");
    assert_eq!(alice.objects("bag")[0]["id"], sword);
    alice.ok("drop Sword");
    // What a role with too few rights would be refused.
    for command in ["invite", "delete-account Alice --yes", "remove-test-accounts"] {
        restored.operate(command);
    }
    assert_eq!(restored.admin("log").len(), 4);
    assert_eq!(restored.operate("audit")["gold"]["held"], 0);
}

#[test]
fn of_a_data_folder() {
    let _machine = take_the_machine();
    let (content, shelf) = (exported(), tempfile::tempdir().unwrap());
    make_the_market_lossless(content.path());
    let backup = shelf.path().join("monday.db").display().to_string();
    back_up_and_restore(
        Cluster::start_as(Stack::Embedded, local(content.path(), &[])),
        |cluster| drop(run(&mut cluster.command(&["backup", &backup])).succeeded()),
        || {
            let folder = tempfile::tempdir().unwrap();
            run(waystone(&["restore", &backup, "--data"]).arg(folder.path())).succeeded();
            Cluster::start_in(Stack::Embedded, local(content.path(), &[]), folder)
        },
    );
}

#[test]
fn of_postgresql_by_a_role_with_only_the_rights_that_the_manual_names() {
    let _machine = take_the_machine();
    let (Some(postgres), Some(redis)) = (Postgres::start(), Redis::start()) else { return };
    let (content, shelf) = (exported(), tempfile::tempdir().unwrap());
    make_the_market_lossless(content.path());
    // The superuser here has the name that the manual gives the role.
    let manual = include_str!("../../docs/maintenance.md").replace("waystone", "game");
    let statements =
        manual.split("```sql").skip(1).flat_map(|block| block.split("```").next().unwrap().lines());
    for statement in statements.filter(|line| !line.trim().is_empty()) {
        tool("psql", &[&postgres.url(), "--set", "ON_ERROR_STOP=1", "--command", statement]);
    }
    let [original, restored] = ["game", "restored"]
        .map(|name| format!("postgres://game@127.0.0.1:{}/{name}", postgres.port));
    let start = |url: &str| {
        Cluster::start_as(
            Stack::Embedded,
            local(content.path(), &["--database-url", url, "--redis-url", &redis.url()]),
        )
    };
    let dump = shelf.path().join("waystone.dump").display().to_string();
    back_up_and_restore(
        start(&original),
        |_| drop(tool("pg_dump", &["--format=custom", "--file", &dump, &original])),
        || {
            tool(
                "pg_restore",
                &["--no-owner", "--single-transaction", "--dbname", &restored, &dump],
            );
            start(&restored)
        },
    );
}
