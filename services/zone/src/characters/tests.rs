use waystone_game::{
    Vec2,
    content::Potion,
    transaction::{BodyEffect, Holdings, Step, Transaction},
};
use waystone_proto::{Gait, Input, Yaw, v1::Vitals};
use waystone_records::{Checkpoint, Transact, Transacted};

use super::*;
use crate::{Action, Failed, Requester, fixtures::*};

/// Alice and Bob, each with 10 health and 10 gold.
struct Rig {
    characters: Characters,
    realms: Realms,
    cx: Context,
}

impl Rig {
    fn new() -> Self {
        let ((mut realms, mut cx), mut characters) = (meadows(), Characters::default());
        for character in [ALICE, BOB] {
            let mut claimed = claimed(character, Vec2::ZERO);
            claimed.state.vitals = Some(Vitals { health: Some(10), ..Vitals::default() });
            claimed.belongings.sheet.set("gold", 10);
            realms.add(character, &claimed, &mut cx);
            characters.hold(character, claimed, &mut realms, &mut cx);
        }
        Self { characters, realms, cx }
    }

    fn submit(&mut self, transaction: Transaction, requester: Requester) {
        self.characters.submit(transaction, requester, &mut self.cx);
    }

    fn started(&mut self) -> Vec<Transact> {
        while let Some(character) = self.cx.woken.pop_front() {
            self.characters.start_transaction(character, &self.realms, &mut self.cx);
        }
        take!(self.cx.actions, Action::Transact(write) => write)
    }

    fn answer(&mut self, write: &Transact, result: Result<Transacted, Failed>) {
        self.characters.on_transacted(write.lead(), result, &mut self.realms, &mut self.cx);
    }

    fn holdings(&self, characters: impl Iterator<Item = CharacterId>) -> Holdings {
        let belongings = |it| (it, self.characters.belongings(it).unwrap().clone());
        Holdings { characters: characters.map(belongings).collect(), ..Holdings::default() }
    }

    fn commit(&mut self, write: &Transact) {
        let before = self.holdings(write.transaction.characters());
        let holdings = write.transaction.apply(&before, &MEADOWS.content).unwrap();
        self.answer(write, Ok(Transacted { result: Ok(()), holdings }));
    }

    fn gold(&self) -> [i64; 2] {
        [ALICE, BOB].map(|it| self.characters.belongings(it).unwrap().sheet.get("gold"))
    }

    /// Alice takes a step, and a second passes. Gives her checkpoint.
    fn step_and_wait(&mut self) -> Checkpoint {
        let (realm, unit) = self.realms.locate(ALICE);
        realm.step(unit, Input::moving(Gait::Run, Yaw(0)));
        for _ in 0..20 {
            self.cx.advance();
            self.characters.tick(&self.realms, &mut self.cx);
        }
        self.characters.on_checkpointed(Ok(()));
        let batch = only(take!(self.cx.actions, Action::Checkpoint(batch) => batch));
        batch.into_iter().find(|(character, _)| *character == ALICE).unwrap().1
    }
}

fn gold(by: i64) -> Step {
    Step::Adjust { key: "gold".to_owned(), by, denial: Denial::BadCount }
}

fn earn(character: CharacterId, amount: i64) -> Transaction {
    Transaction::new("earn", character).then(character, gold(amount))
}

fn pay(from: CharacterId, to: CharacterId, amount: i64) -> Transaction {
    earn(to, amount).then(from, gold(-amount))
}

#[test]
fn transactions_start_one_at_a_time_and_are_judged_on_what_the_last_one_left() {
    let mut rig = Rig::new();
    [-7, -7, -3].into_iter().for_each(|amount| rig.submit(earn(ALICE, amount), ASKED));
    for left in [3, 0] {
        let write = only(rig.started());
        rig.commit(&write);
        assert_eq!(rig.gold(), [left, 10]);
    }
    assert_eq!(rig.cx.take_answers(), [None, Some(Denial::BadCount), None]);
    assert!(rig.started().is_empty() && rig.characters.is_idle(ALICE));
}

#[test]
fn no_other_write_can_start_beside_one_that_is_under_way_or_overtake_one_that_waits() {
    let mut rig = Rig::new();
    rig.submit(pay(ALICE, BOB, 1), ASKED);
    rig.characters.release(BOB, None, None, &rig.realms, &mut rig.cx);
    only(rig.started());
    for character in [ALICE, BOB] {
        rig.characters.release(character, None, None, &rig.realms, &mut rig.cx);
        rig.characters.claim(character, [0; 32], &None, &rig.realms, &mut rig.cx);
    }
    (0..6).for_each(|_| drop(rig.step_and_wait()));
    assert_eq!(rig.cx.actions, []);
}

#[test]
fn a_transaction_of_two_waits_for_both_and_keeps_its_place_in_each_ones_order() {
    let mut rig = Rig::new();
    let submitted = [earn(BOB, 1), pay(ALICE, BOB, 2), earn(ALICE, 4), pay(BOB, ALICE, 13)];
    submitted.iter().for_each(|transaction| rig.submit(transaction.clone(), ASKED));
    for expected in submitted {
        let write = only(rig.started());
        assert_eq!(write.transaction, expected);
        rig.commit(&write);
    }
    assert_eq!(rig.gold(), [25, 0]);
}

#[test]
fn a_fenced_partner_is_dropped_with_all_that_waited_for_them_and_the_other_plays_on() {
    let mut rig = Rig::new();
    (0..2).for_each(|_| rig.submit(pay(ALICE, BOB, 1), ASKED));
    let write = only(rig.started());
    let holdings = rig.holdings([ALICE].into_iter());
    rig.answer(&write, Ok(Transacted { result: Err(Denial::OnTheMove), holdings }));
    assert_eq!(take!(rig.cx.signals, Signal::Remove(character, _) => character), [BOB]);

    rig.characters.remove(BOB, &mut rig.cx);
    assert_eq!(rig.cx.take_answers(), [Some(Denial::OnTheMove); 2]);
    assert!(rig.started().is_empty() && rig.characters.is_idle(ALICE));
}

#[test]
fn in_an_outage_a_reward_is_retried_until_it_commits_and_a_player_is_told_at_once() {
    let mut rig = Rig::new();
    rig.submit(earn(BOB, 5), Requester::Nobody);
    rig.submit(pay(ALICE, BOB, 1), ASKED);
    rig.submit(earn(BOB, 6), Requester::Nobody);
    let write = only(rig.started());
    rig.answer(&write, Err(Failed::BeforeCommit));
    assert!(rig.started().is_empty());
    assert_eq!(rig.cx.take_answers(), [Some(Denial::CannotSave)]);

    rig.step_and_wait();
    assert_eq!(only(rig.started()), write);
    rig.commit(&write);
    let next = only(rig.started());
    rig.commit(&next);
    assert_eq!(rig.gold(), [10, 21]);
}

#[test]
fn more_than_64_waiting_are_refused() {
    let mut rig = Rig::new();
    (0..66).for_each(|_| rig.submit(earn(ALICE, 1), ASKED));
    assert_eq!(rig.cx.take_answers(), [Some(Denial::CannotSave); 2]);
}

#[test]
fn checkpoints_go_on_while_a_potions_outcome_is_unknown_and_are_right_whichever_way_it_went() {
    let mut rig = Rig::new();
    let drink = Step::Body(BodyEffect::Drink(Potion { heal: 40, cooldown_ticks: 0 }));
    rig.submit(earn(ALICE, -1).then(ALICE, drink), ASKED);
    let write = only(rig.started());
    let (committed, not_committed) = (write.participants[0].stamp, Stamp { epoch: 1, sequence: 0 });
    for _ in 0..3 {
        rig.answer(&write, Err(Failed::Unknown));
        let checkpoint = rig.step_and_wait();
        for (row, health) in [(committed, 50), (not_committed, 10)] {
            let resumed = checkpoint.newer_than(row).unwrap();
            assert_eq!(resumed.vitals.unwrap().health, Some(health));
            assert_eq!(resumed.place, Some(rig.realms[ALICE].body.place()));
        }
    }
    rig.commit(&write);
    let checkpoint = rig.step_and_wait();
    assert_eq!((checkpoint.state.vitals.unwrap().health, checkpoint.unsettled), (Some(50), None));
}
