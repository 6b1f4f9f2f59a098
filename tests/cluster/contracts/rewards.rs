//! SQL: what kills pay, what skills cost, rolled values and reserved loot.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use futures_util::future::join_all;
use waystone_game::{
    Content, Reward, Vec2,
    content::Loot,
    objects::{Destination, ItemOperation, Object},
    sheet,
    transaction::Transaction,
};
use waystone_proto::{
    ItemId, ObjectId,
    v1::{Denial, Stats},
};
use waystone_records::*;

use super::{
    row::{Row, write},
    store::Store,
    transactions::{shift, thing},
};

modelled_contract!(Store, Postgres as postgres:
    rolled_values_are_stored_and_survive_every_move,
    loot_is_its_owners_until_upkeep_frees_it,
    loot_that_its_owner_takes_and_drops_is_anyones,
    a_kill_pays_once_and_its_daily_reward_once_a_day_in_any_zone,
    a_skill_is_paid_for_once_in_any_zone,
);

const HELM: u32 = 2007;
const BOSS: &str = "Cinder Colossus";

fn loot(owner: &Row, object: Object) -> ItemOperation {
    ItemOperation::Loot(vec![(Object { owner: Some(owner.id), ..object }, Vec2::X)])
}

/// The pay for one kill of the boss, and its daily reward.
fn rewards(row: &Row, day: i64) -> Vec<Transaction> {
    static LIVES: AtomicU64 = AtomicU64::new(1);
    let content = Content::built_in();
    let monster = content.bestiary.named(BOSS).unwrap().clone();
    let daily_loot = Some((Loot { item: ItemId(HELM), count: 1, chance: 1.0 }, Vec2::ZERO));
    let reward = Reward {
        monster,
        life: LIVES.fetch_add(2, Relaxed),
        gold: 70,
        loot: Vec::new(),
        daily_loot,
        milestone: None,
    };
    Transaction::rewards(row.id, (&reward, Default::default(), day), &content.items, || {
        ObjectId(day)
    })
}

/// As the first write of a zone that has just claimed the character.
async fn in_a_new_zone(
    store: &Store,
    row: &Row<'_>,
    transaction: Transaction,
) -> Result<(), Denial> {
    let mut write = write(1, transaction);
    write.participants[0].stamp.epoch = row.stored().await.epoch;
    store.transact(&write).await.result
}

async fn gold(row: &Row<'_>) -> [i64; 3] {
    let stored = row.stored().await.belongings.sheet;
    [sheet::GOLD, sheet::GOLD_MADE, sheet::GOLD_SPENT].map(|key| stored.get(key))
}

async fn rolled_values_are_stored_and_survive_every_move(store: &Store) {
    let (a, b) = (Row::held(store, "a").await, Row::held(store, "b").await);
    let helm =
        Object { stats: Stats { armour: 13, health: 7, ..Stats::default() }, ..thing(1, HELM, 1) };
    a.operate(1, ItemOperation::Grant(thing(2, 3, 1), None)).await;
    a.operate(2, loot(&a, helm)).await;
    let moves = [
        shift(1, Destination::Equipped),
        shift(1, Destination::inside(ObjectId(2))),
        shift(2, Destination::Ground),
    ];
    for (sequence, operation) in (3..).zip(moves) {
        assert_eq!(a.operate(sequence, operation).await.result, Ok(()));
    }
    assert_eq!(store.map().await.things.get(helm.id).unwrap().0, helm);
    b.operate(1, shift(2, Destination::BAG)).await;
    assert_eq!(b.stored().await.belongings.bag.get(helm.id).unwrap().0, helm);
}

async fn loot_is_its_owners_until_upkeep_frees_it(store: &Store) {
    let (a, b) = (Row::held(store, "a").await, Row::held(store, "b").await);
    let half = Content::built_in().rules.loot_reserved / 2;
    a.operate(1, loot(&a, thing(1, 2, 3))).await;
    store.age_loot(half).await;
    assert!(store.upkeep().await.is_empty());
    let map = store.map().await;
    assert_eq!(map.things.owner(ObjectId(1)), Some(a.id));
    assert_eq!(map.owners, [(a.id, "a".to_owned())].into());
    assert_eq!(b.operate(1, shift(1, Destination::BAG)).await.result, Err(Denial::NotYours));

    store.age_loot(half).await;
    assert_eq!(store.upkeep().await.things, [ObjectId(1)].into());
    assert!(store.upkeep().await.is_empty() && store.map().await.owners.is_empty());
    assert_eq!(b.operate(2, shift(1, Destination::BAG)).await.result, Ok(()));
}

async fn loot_that_its_owner_takes_and_drops_is_anyones(store: &Store) {
    let (a, b) = (Row::held(store, "a").await, Row::held(store, "b").await);
    a.operate(1, loot(&a, thing(1, 2, 3))).await;
    assert_eq!(a.operate(2, shift(1, Destination::BAG)).await.result, Ok(()));
    a.operate(3, shift(1, Destination::Ground)).await;
    assert!(store.map().await.owners.is_empty());
    assert_eq!(b.operate(1, shift(1, Destination::BAG)).await.result, Ok(()));
}

async fn a_kill_pays_once_and_its_daily_reward_once_a_day_in_any_zone(store: &Store) {
    let row = Row::held(store, "a").await;
    for (sequence, transaction) in (1..).zip(rewards(&row, 5)) {
        let write = write(sequence, transaction);
        let tries = join_all((0..3).map(|_| store.transact(&write))).await;
        assert!(tries.iter().all(|it: &Transacted| it.result.is_ok()));
    }
    for (day, result) in [(5, Err(Denial::HadToday)), (4, Err(Denial::HadToday)), (6, Ok(()))] {
        assert_eq!(in_a_new_zone(store, &row, rewards(&row, day).remove(1)).await, result);
    }
    let boss = Content::built_in().bestiary.named(BOSS).unwrap().boss.clone().unwrap();
    let made = 70 + 2 * i64::from(boss.daily_gold);
    assert_eq!(gold(&row).await, [made, made, 0]);
    assert_eq!(row.stored().await.belongings.bag.len(), 2);
}

async fn a_skill_is_paid_for_once_in_any_zone(store: &Store) {
    let (row, content) = (Row::held(store, "a").await, Content::built_in());
    let skill = content.skills.taught().find(|skill| skill.price > 0).unwrap();
    let learn = || Transaction::learn(row.id, skill);
    assert_eq!(store.transact(&write(1, learn())).await.result, Err(Denial::NoGold));
    store.transact(&write(2, rewards(&row, 1).remove(0))).await;
    for result in [Ok(()), Err(Denial::AlreadyLearnt)] {
        assert_eq!(in_a_new_zone(store, &row, learn()).await, result);
    }
    let price = i64::from(skill.price);
    assert_eq!(gold(&row).await, [70 - price, 70, price]);
}
