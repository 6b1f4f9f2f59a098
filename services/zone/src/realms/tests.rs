use waystone_game::{Vec2, objects::Parent};
use waystone_proto::{Input, ObjectId};

use super::*;
use crate::{Action, fixtures::*};

fn keys(ids: impl IntoIterator<Item = i64>) -> MapKeys {
    MapKeys { things: ids.into_iter().map(ObjectId).collect(), ..MapKeys::default() }
}

fn changes(realms: &Realms, since: u64) -> Vec<i64> {
    realms.busy[0].ground.changes_since(since).unwrap().map(|id| id.0).collect()
}

#[test]
fn the_log_names_only_what_changed_and_says_when_it_is_too_short() {
    let (mut realms, mut cx) = meadows();
    let heap: ObjectTree = (1..=5000).map(|id| pouch_at(id, Vec2::ZERO)).collect();
    realms.on_committed(CopyId::OPEN, keys(1..=5000), &heap, &mut cx);
    assert!(realms.busy[0].ground.changes_since(0).is_none());

    let version = realms.busy[0].ground.version();
    realms.on_committed(CopyId::OPEN, keys(1..=5000), &heap, &mut cx);
    realms.on_committed(CopyId::OPEN, keys([7]), &ObjectTree::default(), &mut cx);
    assert_eq!(changes(&realms, version), [7]);
    assert_eq!(realms.busy[0].ground.within(Vec2::X, 2.0).count(), 4999);
}

#[test]
fn a_thing_that_turns_up_inside_another_no_longer_lies_on_the_ground() {
    let (mut realms, mut cx) = meadows();
    let [outer, inner] = [1, 2].map(|id| pouch_at(id, Vec2::ZERO));
    realms.on_committed(CopyId::OPEN, keys([1, 2]), &[outer, inner].into_iter().collect(), &mut cx);
    let version = realms.busy[0].ground.version();

    let nested = [outer, (inner.0, Parent::Container { id: ObjectId(1), slot: 0 })];
    realms.on_committed(CopyId::OPEN, keys([1]), &nested.into_iter().collect(), &mut cx);
    assert_eq!(changes(&realms, version), [1, 2]);
    assert_eq!(realms.busy[0].ground.lying(ObjectId(2)), None);
    assert_eq!(realms.busy[0].ground.holding([ObjectId(2)].into_iter()).0, [ObjectId(1)]);
}

#[test]
fn a_change_here_is_posted_and_another_layers_is_read_one_read_at_a_time() {
    let (mut realms, mut cx) = meadows();
    realms.add(ALICE, &claimed(ALICE, Vec2::ZERO), &mut cx);
    realms.on_committed(
        CopyId::OPEN,
        keys([1]),
        &[pouch_at(1, Vec2::ZERO)].into_iter().collect(),
        &mut cx,
    );
    let mut run = |realms: &mut Realms| {
        for _ in 0..4 {
            cx.advance();
            realms.tick(&mut cx);
        }
        std::mem::take(&mut cx.actions)
    };
    let first = [
        Action::ReadMap(CopyId::OPEN, Some(keys([1]))),
        Action::SyncMap { changed: keys([1]), after: 0 },
    ];
    assert_eq!(run(&mut realms), first);

    realms.on_map_synced(Ok(vec![(9, keys([2]))]));
    assert_eq!(run(&mut realms), [Action::SyncMap { changed: keys([]), after: 9 }]);
    realms.busy[0].sync.finish_read();
    assert_eq!(run(&mut realms), [Action::ReadMap(CopyId::OPEN, Some(keys([2])))]);
}

#[test]
fn a_felled_tree_is_a_transaction_of_the_one_who_felled_it_however_full_the_ground_is() {
    let (mut realms, mut cx) = meadows();
    let litter: ObjectTree = (1..=10_000).map(|id| pouch_at(id, Vec2::ZERO)).collect();
    realms.on_committed(CopyId::OPEN, keys(1..=10_000), &litter, &mut cx);
    assert!(realms.busy[0].ground.is_full());
    let by_a_tree = MEADOWS.trees().map(|tree| (tree.id, tree.at + Vec2::Y));
    let is_safe = |at: &Vec2| MEADOWS.spawns().iter().all(|spawn| spawn.home.distance(*at) > 20.0);
    let (tree, at) =
        by_a_tree.into_iter().find(|(_, at)| MEADOWS.is_walkable(*at) && is_safe(at)).unwrap();
    realms.add(ALICE, &claimed(ALICE, Vec2::ZERO), &mut cx);
    realms.add(BOB, &claimed(BOB, at), &mut cx);
    for _ in 0..120 {
        realms.simulate(|realms| {
            let (realm, unit) = realms.locate(BOB);
            realm.step(unit, Input::ATTACK);
        });
    }
    let prize = only(realms.take_prizes(&mut cx));
    assert!(prize.characters().eq([BOB]) && prize.felled_trees().eq([tree]));
}
