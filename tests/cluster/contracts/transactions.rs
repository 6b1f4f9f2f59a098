//! SQL: transactions, sheets and the ledger.

use futures_util::future::join_all;
use waystone_game::{
    Vec2,
    objects::{Destination, ItemOperation, Object},
    transaction::{Step, Transaction},
};
use waystone_proto::{
    ItemId, ObjectId, TreeId,
    v1::{Denial, LedgerEntry, ObjectChange},
};
use waystone_records::*;

use super::{
    at,
    row::{Row, write},
    store::{Store, writer},
};

modelled_contract!(Store, Postgres as postgres:
    a_transaction_happens_once_however_often_it_is_retried_and_never_once_fenced,
    of_many_who_grab_one_thing_or_fell_one_tree_exactly_one_wins,
    two_pouches_put_into_each_other_at_once_make_no_cycle,
    two_things_can_change_places,
    a_sale_changes_both_characters_and_gives_each_a_ledger_line,
    a_sale_that_cannot_be_paid_for_or_has_a_fenced_partner_changes_nothing,
    transactions_that_share_characters_never_deadlock,
    a_fare_is_paid_with_its_trip_and_once,
    a_trip_whose_fare_cannot_be_paid_is_cancelled,
);

pub(super) fn thing(id: i64, item: u32, count: u32) -> Object {
    Object::plain(ObjectId(id), ItemId(item), count)
}

pub(super) fn shift(object: i64, to: Destination) -> ItemOperation {
    ItemOperation::Move {
        object: ObjectId(object),
        count: None,
        to,
        at: Vec2::ZERO,
        split: ObjectId(999),
    }
}

fn gold(by: i64) -> Step {
    Step::Adjust { key: "gold".to_owned(), by, denial: Denial::BadCount }
}

fn winners(outcomes: &[Transacted]) -> usize {
    assert!(
        outcomes.iter().all(|outcome| !outcome.holdings.characters.is_empty()),
        "one was fenced"
    );
    outcomes.iter().filter(|outcome| outcome.result.is_ok()).count()
}

/// The seller has sword 1, and the buyer 10 gold.
async fn market(store: &Store) -> (Row<'_>, Row<'_>) {
    let (seller, buyer) = (Row::held(store, "seller").await, Row::held(store, "buyer").await);
    seller.operate(1, ItemOperation::Grant(thing(1, 1, 1), None)).await;
    store.transact(&write(1, Transaction::new("wages", buyer.id).then(buyer.id, gold(10)))).await;
    (seller, buyer)
}

fn sale(seller: &Row, buyer: &Row, price: i64) -> Transaction {
    Transaction::of("sale", seller.id, shift(1, Destination::Ground))
        .then(buyer.id, Step::Item(shift(1, Destination::BAG)))
        .then(seller.id, gold(price))
        .then(buyer.id, gold(-price))
}

fn recall(row: &Row, sequence: i64) -> Release {
    let fare = Some(Transaction::of("recall", row.id, ItemOperation::Spend(ObjectId(1))).into());
    let trip =
        Trip { land: "Meadows".into(), zone: "b".into(), ticket_hash: [2; 32], origin: None, fare };
    Release {
        character: row.id,
        stamp: Stamp { epoch: 1, sequence },
        state: at(0.0),
        trip: Some(trip),
    }
}

async fn a_transaction_happens_once_however_often_it_is_retried_and_never_once_fenced(
    store: &Store,
) {
    let row = Row::held(store, "a").await;
    row.operate(1, ItemOperation::Grant(thing(1, 2, 5), None)).await;
    let tries = join_all((0..4).map(|_| row.operate(2, ItemOperation::Spend(ObjectId(1))))).await;
    assert!(winners(&tries) == 4 && tries.iter().all(|outcome| *outcome == tries[0]));
    assert_eq!(row.operate(3, ItemOperation::Spend(ObjectId(8))).await.result, Err(Denial::Gone));

    let claimed = row.stored().await;
    assert_eq!(
        (claimed.state, claimed.belongings.bag.get(ObjectId(1)).unwrap().0.count),
        (at(2.0), 4)
    );
    let fenced = row.operate(4, shift(1, Destination::Ground)).await;
    assert!(fenced.result.is_err() && fenced.holdings.characters.is_empty());
    assert!(store.map().await.things.is_empty());
    assert_eq!(store.ledger(row.id).await.len(), 2);
}

async fn of_many_who_grab_one_thing_or_fell_one_tree_exactly_one_wins(store: &Store) {
    let mut rows = Vec::new();
    for name in ["a", "b", "c", "d", "e", "f"] {
        rows.push(Row::held(store, name).await);
    }
    rows[0].operate(1, ItemOperation::Loot(vec![(thing(1, 3, 1), Vec2::X)])).await;
    let grabs = rows.iter().map(|row| row.operate(2, shift(1, Destination::BAG)));
    assert_eq!(winners(&join_all(grabs).await), 1);
    let fell = |id| ItemOperation::Fell { tree: TreeId(5), wood: thing(id, 11, 3), at: Vec2::ZERO };
    let fellings = rows.iter().zip(10..).map(|(row, id)| row.operate(3, fell(id)));
    assert_eq!(winners(&join_all(fellings).await), 1);

    let stored = join_all(rows.iter().map(Row::stored)).await;
    assert_eq!(stored.iter().map(|it| it.belongings.bag.len()).sum::<usize>(), 2);
    assert_eq!(store.map().await, MapPart { stumps: [TreeId(5)].into(), ..MapPart::default() });
}

async fn two_pouches_put_into_each_other_at_once_make_no_cycle(store: &Store) {
    let (a, b) = (Row::held(store, "a").await, Row::held(store, "b").await);
    for round in 1..=20 {
        let (one, other) = (2 * round, 2 * round + 1);
        a.operate(
            one,
            ItemOperation::Loot([one, other].map(|id| (thing(id, 3, 1), Vec2::X)).to_vec()),
        )
        .await;
        let nest = |inner, outer| shift(inner, Destination::inside(ObjectId(outer)));
        let both =
            tokio::join!(a.operate(other, nest(one, other)), b.operate(other, nest(other, one)));
        assert_eq!(winners(&[both.0, both.1]), 1);
    }
    assert_eq!(store.map().await.things.len(), 40);
}

async fn two_things_can_change_places(store: &Store) {
    let row = Row::held(store, "a").await;
    row.operate(1, ItemOperation::Grant(thing(1, 1, 1), None)).await;
    row.operate(2, ItemOperation::Grant(thing(2, 4, 1), None)).await;
    row.operate(3, shift(1, Destination::Equipped)).await;
    row.operate(4, shift(2, Destination::Equipped)).await;
    let bag = row.stored().await.belongings.bag;
    assert_eq!(
        (bag.at(waystone_game::objects::Parent::HAND).map(|it| it.item), bag.len()),
        (Some(ItemId(4)), 2)
    );
}

async fn a_sale_changes_both_characters_and_gives_each_a_ledger_line(store: &Store) {
    let (seller, buyer) = market(store).await;
    let sale = write(2, sale(&seller, &buyer, 7));
    let (first, retry) = (store.transact(&sale).await, store.transact(&sale).await);
    assert!(first.result.is_ok() && first == retry);

    for (row, other, swords, gained, balance) in
        [(&seller, &buyer, -1, 7, 7), (&buyer, &seller, 1, -7, 3)]
    {
        let Claimed { state, belongings, .. } = row.stored().await;
        assert_eq!(belongings, first.holdings.characters[&row.id]);
        assert_eq!((state, belongings.sheet.get("gold")), (at(2.0), balance));
        assert_eq!(belongings.bag.len(), usize::from(swords > 0));

        let entry = LedgerEntry {
            others: vec![other.id.0],
            objects: vec![ObjectChange { object: 1, item: 1, carried: swords, ground: 0 }],
            sheet: [("gold".to_owned(), gained)].into(),
        };
        let [_, line] = &store.ledger(row.id).await[..] else { panic!("not two lines") };
        assert_eq!(
            (line.reason.as_str(), &line.zone, &line.entry),
            ("sale", &Some(writer()), &entry)
        );
    }
}

async fn a_sale_that_cannot_be_paid_for_or_has_a_fenced_partner_changes_nothing(store: &Store) {
    let (seller, buyer) = market(store).await;
    let too_dear = store.transact(&write(2, sale(&seller, &buyer, 11))).await;
    assert_eq!((too_dear.result, too_dear.holdings.characters.len()), (Err(Denial::BadCount), 2));

    let moved_on = buyer.stored().await;
    let fenced = store.transact(&write(3, sale(&seller, &buyer, 7))).await;
    assert!(fenced.result.is_err() && fenced.holdings.characters.keys().eq([&seller.id]));

    let stayed = seller.stored().await;
    assert_eq!((stayed.state, stayed.belongings.bag.len()), (at(1.0), 1));
    assert_eq!(
        (stayed.belongings.sheet.get("gold"), moved_on.belongings.sheet.get("gold")),
        (0, 10)
    );
    assert_eq!((store.ledger(seller.id).await.len(), store.ledger(buyer.id).await.len()), (1, 1));
}

/// A fenced zone's transactions can still be in flight beside the holder's.
async fn transactions_that_share_characters_never_deadlock(store: &Store) {
    let (a, b) = market(store).await;
    for round in 1..=10 {
        let pay = |from: &Row, to: &Row| {
            Transaction::new("pay", from.id).then(from.id, gold(0)).then(to.id, gold(0))
        };
        let writes = [write(2 * round, pay(&a, &b)), write(2 * round + 1, pay(&b, &a))];
        assert_eq!(winners(&join_all(writes.iter().map(|it| store.transact(it))).await), 2);
    }
}

async fn a_fare_is_paid_with_its_trip_and_once(store: &Store) {
    let row = Row::held(store, "a").await;
    row.operate(5, ItemOperation::Grant(thing(1, 10, 2), None)).await;
    for (sequence, outcome) in [(4, Released::Cancelled), (6, Released::Done), (6, Released::Done)]
    {
        assert_eq!(store.release(&recall(&row, sequence)).await, outcome);
    }
    assert_eq!(row.read().await.origin_land, None);
    assert_eq!(row.stored().await.belongings.bag.get(ObjectId(1)).unwrap().0.count, 1);
    assert!(store.ledger(row.id).await.iter().map(|line| &line.reason).eq(["test", "recall"]));
}

async fn a_trip_whose_fare_cannot_be_paid_is_cancelled(store: &Store) {
    let row = Row::held(store, "a").await;
    assert_eq!(store.release(&recall(&row, 1)).await, Released::Cancelled);
    assert_eq!((row.read().await.epoch, row.read().await.holder), (1, Some("a".into())));
}
