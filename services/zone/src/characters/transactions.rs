//! Transactions wait their turn, go to SQL, and show only once they have committed.

use rustc_hash::FxHashMap;
use waystone_game::transaction::{Holdings, Transaction};
use waystone_proto::{
    CharacterId,
    v1::{CharacterState, Denial},
};
use waystone_records::{MapKeys, Participant, Transact, Transacted};

use super::{Characters, Write, fenced};
use crate::{Failed, Requester, context::Context, realms::Realms, signal::Signal};

/// For each character. Later ones are refused.
const MAX_WAITING: usize = 64;

pub(super) type SubmissionId = u64;

/// Each character's transactions start in the order that they were submitted. That is one order for
/// the whole zone, so two that share characters never wait for each other.
#[derive(Default)]
pub(super) struct Queue {
    submissions: FxHashMap<SubmissionId, (Transaction, Requester)>,
    newest: SubmissionId,
}

impl Characters {
    /// The only way to move value. `requester` gets exactly one answer.
    pub(crate) fn submit(
        &mut self,
        transaction: Transaction,
        requester: Requester,
        cx: &mut Context,
    ) {
        let has_room = |character| match self.held.get(&character) {
            None => Err(Denial::OnTheMove),
            Some(held) if held.waiting.len() >= MAX_WAITING => Err(Denial::CannotSave),
            Some(_) => Ok(()),
        };
        if let Err(denial) = transaction.characters().try_for_each(has_room) {
            return cx.answer(requester, Err(denial));
        }
        self.queue.newest += 1;
        for character in transaction.characters() {
            self.held[&character].waiting.push_back(self.queue.newest);
            cx.wake(character);
        }
        self.queue.submissions.insert(self.queue.newest, (transaction, requester));
    }

    /// Starts the character's oldest transaction, if everyone in it is free.
    pub(crate) fn start_transaction(
        &mut self,
        character: CharacterId,
        realms: &Realms,
        cx: &mut Context,
    ) {
        // A reward waits out a whole outage, but a player is told at once.
        if self.is_stalled(character) {
            let is_player =
                |requester| matches!(requester, Requester::Player { .. } | Requester::Trade(_));
            return self.refuse_waiting(character, Denial::CannotSave, is_player, cx);
        }
        let oldest = |character| self.held.get(&character)?.waiting.front().copied();
        let Some(id) = oldest(character) else { return };
        let is_ready = |other| oldest(other) == Some(id) && self.writes.get(other).is_none();
        if !self.queue.submissions[&id].0.characters().all(is_ready) {
            return;
        }
        let Some((transaction, requester)) = self.dequeue(id, cx) else { return };
        match self.prepare(transaction, realms) {
            Ok(write) => {
                let characters: Vec<_> = write.transaction.characters().collect();
                let turn = self.writes.turn(characters).expect("all were just found to be free");
                turn.start(Write::Transact(write, requester), cx);
            }
            Err(denial) => cx.answer(requester, Err(denial)),
        }
    }

    pub(crate) fn on_transacted(
        &mut self,
        lead: CharacterId,
        result: Result<Transacted, Failed>,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        let Transacted { result, mut holdings } = match result {
            Ok(transacted) => transacted,
            Err(failed) => return self.on_failed(lead, failed, cx),
        };
        let Some(Write::Transact(write, requester)) = self.writes.finish(lead, cx) else { return };
        let touched = MapKeys {
            things: write.touches().into_iter().collect(),
            trees: write.transaction.felled_trees().collect(),
        };
        match result {
            Ok(()) => realms.on_committed(write.copy, touched, &holdings.ground, cx),
            // The rule allowed it on what the zone remembered, so that was out of date.
            Err(_) => realms.invalidate(write.copy, &touched),
        }
        if let Some((copy, milestone)) = write.transaction.milestone().filter(|_| result.is_ok()) {
            realms.reach(copy, milestone, cx);
        }
        let mut lost = Vec::new();
        for Participant { character, stamp, state } in write.participants {
            let Some(belongings) = holdings.characters.remove(&character) else {
                lost.push(character);
                continue;
            };
            let held = &mut self.held[&character];
            held.set_belongings(character, belongings, realms, cx);
            if result.is_ok() {
                held.set_saved(stamp, state);
                let (realm, unit) = realms.locate(character);
                write.transaction.body_effects(character).for_each(|it| realm.apply(unit, it));
                cx.signal(Signal::Committed(character));
            }
        }
        cx.answer(requester, result);
        lost.into_iter().for_each(|character| fenced(character, cx));
    }

    /// A request whose first try changed nothing is refused. Anything else must be retried.
    fn on_failed(&mut self, lead: CharacterId, failed: Failed, cx: &mut Context) {
        let requester = self.writes.take_requester(lead);
        if failed == Failed::BeforeCommit
            && requester != Requester::Nobody
            && !self.is_stalled(lead)
        {
            self.writes.finish(lead, cx);
            cx.answer(requester, Err(Denial::CannotSave));
        } else {
            self.writes.retry_later(lead, cx);
            cx.answer(requester, Err(Denial::Unsettled));
        }
    }

    /// Runs the rule on what the zone remembers, so that most refusals cost no SQL.
    fn prepare(&mut self, transaction: Transaction, realms: &Realms) -> Result<Transact, Denial> {
        let lead = transaction.characters().next().ok_or(Denial::OnTheMove)?;
        let (roots, ground) = realms.ground_of(lead).holding(transaction.objects());
        let remembered = |character| (character, self.held[&character].belongings.clone());
        let characters = transaction.characters().map(remembered).collect();
        transaction.apply(&Holdings { characters, ground }, &realms.land().content)?;

        let participant = |character| Participant {
            character,
            stamp: self.held[&character].next_stamp(),
            state: state_after(&transaction, character, realms),
        };
        let participants = transaction.characters().map(participant).collect();
        Ok(Transact { transaction, participants, roots, copy: realms.copy_of(lead) })
    }

    pub(super) fn refuse_waiting(
        &mut self,
        character: CharacterId,
        denial: Denial,
        is_refused: impl Fn(Requester) -> bool,
        cx: &mut Context,
    ) {
        let waiting = self.held.get(&character).map(|held| held.waiting.clone());
        for id in waiting.unwrap_or_default() {
            if is_refused(self.queue.submissions[&id].1)
                && let Some((_, requester)) = self.dequeue(id, cx)
            {
                cx.answer(requester, Err(denial));
            }
        }
    }

    fn dequeue(&mut self, id: SubmissionId, cx: &mut Context) -> Option<(Transaction, Requester)> {
        let (transaction, requester) = self.queue.submissions.remove(&id)?;
        for character in transaction.characters() {
            self.held[&character].waiting.retain(|waiting| *waiting != id);
            cx.wake(character);
        }
        Some((transaction, requester))
    }
}

/// What a body would be saved as, with a transaction's effects on it.
pub(super) fn state_after(
    transaction: &Transaction,
    character: CharacterId,
    realms: &Realms,
) -> CharacterState {
    let (mut unit, content) = (realms[character].clone(), &realms.land().content);
    transaction.body_effects(character).for_each(|effect| unit.apply(effect, content));
    unit.saved_state()
}
