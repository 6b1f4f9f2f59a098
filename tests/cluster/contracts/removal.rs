//! SQL: deleting an account, and removing a world.

use std::time::Duration;

use waystone_game::{
    Content, Land, Vec2,
    objects::ItemOperation,
    transaction::{Grant, Transaction},
};
use waystone_proto::v1::{GroupAction, GroupKind, MemberRank};
use waystone_records::*;
use waystone_store::{Database, TestAccount, TestStart, WorldRemoval};

use super::{
    groups::{befriend, guild, sql, ties},
    parties::{ask, players},
    row::write,
    store::{DUNGEON, Store, ember},
    transactions::thing,
};
use crate::support::number;

contract!(Postgres as postgres:
    a_deleted_player_leaves_every_group_and_its_gold_is_still_counted,
    a_world_is_removed_a_little_at_a_time_and_the_audit_is_exact_throughout,
);

/// The gold that is held, once the audit has been seen to balance.
async fn audited_gold(database: &Database) -> i128 {
    let census = database.census().await.unwrap();
    assert_eq!((census.damaged, census.gold.held), (0, census.gold.made - census.gold.spent));
    census.gold.held
}

async fn a_deleted_player_leaves_every_group_and_its_gold_is_still_counted(url: &str) {
    let store = &Store::open(url).await;
    let (database, content) = (sql(store), &Content::built_in());
    let [gone, mate, friend, invited, ignorer, stranger] = &players(store).await;
    guild(store, gone, GroupAction::Create, "Iron Oath").await.unwrap();
    for kind in [GroupKind::Party, GroupKind::Guild] {
        ask(store, gone, (kind, GroupAction::Invite), "p1").await.unwrap();
        ask(store, mate, (kind, GroupAction::Accept), "").await.unwrap();
    }
    for (asker, name) in [(gone, "p2"), (friend, "p0"), (gone, "p3")] {
        befriend(store, asker, name, false).await.unwrap();
    }
    database.set_ignored(ignorer.account, gone.account, true).await.unwrap();
    for row in [gone, stranger] {
        let gold = Grant { gold: 70, level: 0, skills: Vec::new() };
        database.grant(row.id, &gold, content).await.unwrap().unwrap();
    }
    database.give(gone.id, thing(1, 2, 1), content).await.unwrap().unwrap();
    let copy = mate.take("a", DUNGEON, None).await.copy.id;

    let mut told =
        database.delete_account(gone.account).await.unwrap().remove(&"a".into()).unwrap();
    let mut concerned = [mate, friend, invited, ignorer].map(|row| row.id);
    told.sort();
    concerned.sort();
    assert_eq!(told, concerned);
    for row in [friend, invited, ignorer] {
        assert_eq!(ties(store, row).await, Ties::default());
    }
    let Contacts { ties, groups } = store.contacts(mate.id).await;
    let Ties { party, guild, place, .. } = &ties[&mate.id];
    assert_eq!((*party, place.as_ref().unwrap().copy), (None, Some(copy)), "the copy is inherited");
    assert_eq!(groups[&guild.unwrap()].members[0].rank, MemberRank::Leader);

    assert_eq!((audited_gold(database).await, database.census().await.unwrap().objects), (70, 0));
    assert_eq!(gone.save(1, 9, 1.0).await, [gone.id], "a zone that still has the body is fenced");
    assert_eq!(number(url, "SELECT count(*) FROM ledger").await, 1);
    database.create_account("p0", "p0", "#").await.unwrap().expect("the name is free");
}

async fn a_world_is_removed_a_little_at_a_time_and_the_audit_is_exact_throughout(url: &str) {
    const EACH: u32 = 1200;
    let store = &Store::open(url).await;
    let (database, content) = (sql(store), Content::built_in());
    let frost = database.open_world(&World { name: "Frost".into(), ..ember() }).await.unwrap();
    for (world, first) in [(&ember(), 0), (&frost, EACH)] {
        let account = |number: u32| TestAccount {
            name: number.to_string(),
            key: number.to_string(),
            session_hash: waystone_proto::digest(&number.to_be_bytes()),
            place: None,
        };
        let accounts: Vec<_> = (first..first + EACH).map(account).collect();
        let start = TestStart { world, land: "Meadows", level: 0, skills: &[], gold: 1 };
        for some in accounts.chunks(200) {
            assert!(database.create_test_accounts(some, start, Duration::ZERO).await.unwrap());
        }
        let land = Land::build(content.clone(), "Meadows", 1).unwrap();
        let map = database.open_map(world, content.land("Meadows").unwrap()).await.unwrap();
        database.furnish(map.id, &land).await.unwrap();
    }
    let chests = database.census().await.unwrap().objects / 2;
    let [a, b] = &players(store).await;
    guild(store, a, GroupAction::Create, "Iron Oath").await.unwrap();
    ask(store, a, (GroupKind::Party, GroupAction::Invite), "p1").await.unwrap();
    ask(store, b, (GroupKind::Party, GroupAction::Accept), "").await.unwrap();
    let Claimed { epoch, copy, .. } = a.take("a", DUNGEON, None).await;
    let loot = ItemOperation::Loot(vec![(thing(1, 2, 1), Vec2::X)]);
    let mut write = write(1, Transaction::of("loot", a.id, loot));
    (write.participants[0].stamp.epoch, write.copy) = (epoch, copy.id);
    store.transact(&write).await.result.unwrap();

    let (mut removal, mut held) = (WorldRemoval::default(), Vec::new());
    while !database.remove_part_of_world("EMBER", &mut removal).await.unwrap() {
        held.push(audited_gold(database).await);
        // A login makes the character anew, perhaps where the removal has already been.
        database.whereabouts(a.account, &ember()).await.unwrap();
    }
    assert!(held[0] > EACH.into() && removal.characters >= u64::from(EACH) + 2, "{held:?}");
    assert_eq!(audited_gold(database).await, i128::from(EACH));
    assert!(chests > 0 && database.census().await.unwrap().objects == chests);
    assert_eq!(database.world_names().await.unwrap(), ["Frost"]);
    let left = "SELECT (SELECT count(*) FROM places) + (SELECT count(*) FROM player_groups)";
    assert_eq!(number(url, left).await, 0);
    assert!(database.account("p0").await.unwrap().is_some(), "accounts stay");
}
