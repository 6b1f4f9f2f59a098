use waystone_game::{
    objects::{Destination, ItemOperation},
    transaction::{Belongings, Holdings, Transaction},
};
use waystone_records::{Transact, Transacted};

use super::*;

const POTIONS: ObjectId = ObjectId(1);
const SCROLL: ObjectId = ObjectId(2);

/// Hurt, and carrying two potions and a scroll.
fn outfitted() -> Rig {
    outfitted_with(10, Vec2::ONE)
}

fn outfitted_with(health: u32, at: Vec2) -> Rig {
    let mut rig = Rig::new(10);
    let carried = |id, item, count, slot| {
        (Object::plain(id, ItemId(item), count), Parent::Character { slot })
    };
    rig.bag = [carried(POTIONS, 2, 2, 0), carried(SCROLL, 10, 1, 1)].into_iter().collect();
    rig.vitals = Some(Vitals { health: Some(health), ..Vitals::default() });
    rig.enter(ALICE, FIRST, 1, at);
    rig
}

impl Rig {
    fn use_up(&mut self, object: ObjectId) {
        self.ask(FIRST, request::Kind::Use(Use { object: object.0 }));
    }

    fn shift(&mut self, object: ObjectId, to: Destination) {
        self.ask(FIRST, request::Kind::Move(to.request(object, None)));
    }

    fn transactions(&mut self) -> Vec<Transact> {
        taken!(self, Action::Transact(write) => write)
    }

    fn commit(&mut self, write: &Transact) {
        let belongings = Belongings { bag: self.bag.clone(), ..Belongings::default() };
        let before = Holdings { characters: [(ALICE, belongings)].into(), ..Holdings::default() };
        let holdings = write.transaction.apply(&before, &MEADOWS.content).unwrap();
        self.bag = holdings.characters[&ALICE].bag.clone();
        self.handle(Event::Transacted(ALICE, Ok(Transacted { result: Ok(()), holdings })));
    }
}

#[test]
fn a_potion_heals_40_in_its_own_transaction_shows_after_the_commit_and_then_waits_10_s() {
    let mut rig = outfitted();
    // Or her health would be back before the wait was over.
    let (realm, unit) = rig.zone.realms.locate(ALICE);
    realm.set_leaving(unit, true);
    rig.use_up(POTIONS);
    let write = only(rig.transactions());
    assert_eq!(write.participants[0].state.vitals.unwrap().health, Some(50));
    assert!(rig.alice().unwrap().health == 10 && rig.answers().is_empty());
    rig.commit(&write);
    assert_eq!((rig.alice().unwrap().health, rig.answers()), (50, vec![None]));

    for (ticks, answer) in [(199, vec![Some(Denial::TooSoon)]), (1, vec![])] {
        rig.wait(TICK * ticks);
        rig.handle(Event::Saved(vec![ALICE], Ok(Saved::default())));
        rig.use_up(POTIONS);
        assert_eq!(rig.answers(), answer);
    }
    only(rig.transactions());
}

#[test]
fn a_potion_at_full_health_and_a_scroll_where_it_leads_are_refused_and_kept() {
    let mut rig = outfitted_with(100, Vec2::new(0.5, 0.5));
    rig.use_up(POTIONS);
    rig.use_up(SCROLL);
    assert_eq!(rig.answers(), [Some(Denial::FullHealth), Some(Denial::AlreadyThere)]);
    assert!(rig.transactions().is_empty() && taken!(rig, Action::Seat { .. } => ()).is_empty());

    let mut rig = outfitted_with(99, Vec2::ZERO);
    rig.use_up(POTIONS);
    only(rig.transactions());
}

#[test]
fn a_transaction_of_unknown_outcome_is_retried_with_no_other_write_between() {
    let mut rig = outfitted();
    rig.use_up(POTIONS);
    let write = only(rig.transactions());
    rig.handle(Event::Transacted(ALICE, Err(Failed::Unknown)));
    rig.shift(SCROLL, Destination::Ground);
    assert_eq!(rig.answers(), [Some(Denial::Unsettled), Some(Denial::CannotSave)]);

    for _ in 0..3 {
        rig.wait(seconds(2));
        assert_eq!(only(rig.transactions()), write);
        // That says nothing of the first try.
        rig.handle(Event::Transacted(ALICE, Err(Failed::BeforeCommit)));
    }
    assert!(rig.saves().is_empty());
}

#[test]
fn a_move_that_never_reached_its_commit_is_off() {
    let mut rig = outfitted();
    rig.shift(POTIONS, Destination::Ground);
    only(rig.transactions());
    rig.handle(Event::Transacted(ALICE, Err(Failed::BeforeCommit)));
    rig.wait(seconds(2));
    assert!(rig.answers() == [Some(Denial::CannotSave)] && rig.transactions().is_empty());
}

#[test]
fn a_scroll_is_spent_by_the_release_and_kept_if_there_is_no_seat() {
    let mut rig = outfitted();
    rig.use_up(SCROLL);
    let (ticket, dialled) =
        only(taken!(rig, Action::Seat { ticket, dialled, .. } => (ticket, dialled)));
    assert_eq!(dialled, Some("here".into()));
    rig.handle(Event::Seated(ticket, Err(ShutReason::LandFull.into())));
    assert_eq!(rig.answers(), [Some(Denial::LandFull)]);

    rig.use_up(SCROLL);
    rig.shift(SCROLL, Destination::Ground);
    let ticket = only(taken!(rig, Action::Seat { ticket, .. } => ticket));
    rig.handle(Event::Seated(ticket, Ok(ashlands())));
    let fare = Transaction::of("recall", ALICE, ItemOperation::Spend(SCROLL));
    assert_eq!(only(rig.releases()).trip.unwrap().fare, Some(fare.into()));
    rig.handle(Event::Released(ALICE, Ok(Released::Done)));
    assert!(
        rig.answers() == [None] && rig.transactions().is_empty(),
        "the drop is for the next zone"
    );
}

#[test]
fn a_read_of_the_map_that_our_own_drop_overtook_does_not_undo_it() {
    let mut rig = outfitted();
    rig.handle(Event::MapSynced(Err(Unknown)));
    rig.handle(Event::MapSynced(Ok(Vec::new())));
    rig.wait(TICK);
    assert_eq!(taken!(rig, Action::ReadMap(_, keys) => keys), [None]);
    rig.shift(POTIONS, Destination::Ground);
    let write = only(rig.transactions());
    rig.commit(&write);
    rig.handle(Event::MapRead(CopyId::OPEN, Ok(MapPart::default())));
    assert!(rig.zone.realms.ground_of(ALICE).things().get(POTIONS).is_some());

    // Another layer has taken them by the time that we look again.
    rig.wait(TICK * 2);
    assert!(only(taken!(rig, Action::ReadMap(_, Some(keys)) => keys)).things.contains(&POTIONS));
    rig.handle(Event::MapRead(CopyId::OPEN, Ok(MapPart::default())));
    rig.wait(TICK * 4);
    let shown = taken!(rig, Action::Send(_, ToClient::Ground(ground)) => (ground.objects.len(), ground.gone));
    assert_eq!(shown, [(1, vec![]), (0, vec![POTIONS.0])]);
}

#[test]
fn a_flood_of_requests_is_refused_beyond_sixteen() {
    let mut rig = outfitted();
    (0..20).for_each(|_| rig.shift(POTIONS, Destination::Ground));
    assert_eq!((rig.transactions().len(), rig.answers()), (1, vec![Some(Denial::TooFast); 3]));
}
