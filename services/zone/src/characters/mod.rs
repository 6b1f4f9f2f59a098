//! The characters that this zone holds: their stamps, their belongings, and their writes.
//!
//! Nothing else can write a character, and nothing here knows why a write is wanted.

mod checkpoints;
mod saves;
#[cfg(test)]
mod tests;
mod transactions;
mod writes;

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use indexmap::IndexMap;
use rand::RngExt;
use rustc_hash::FxBuildHasher;
use waystone_game::transaction::Belongings;
use waystone_proto::{
    CharacterId, CloseReason, Digest,
    v1::{CharacterState, Denial, OwnSheet, Place, to_client::Message},
};
use waystone_records::{Claim, Claimed, Release, Released, Save, Stamp, Trip, Unsettled};

use crate::{Action, Note, Trace, Unknown, context::Context, realms::Realms, signal::Signal};
use transactions::{Queue, SubmissionId};
use writes::{Write, Writes};

/// Longer than the search takes, so that a character has one at a time.
const SEEK_CONTENT_EVERY: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct Characters {
    held: IndexMap<CharacterId, Held, FxBuildHasher>,
    writes: Writes,
    queue: Queue,
    is_checkpointing: bool,
}

#[derive(Default)]
struct Held {
    /// The newest given out.
    stamp: Stamp,
    /// As SQL last gave them.
    belongings: Belongings,
    /// It carries something that this zone's content lacks, and would be better off in another layer.
    has_unknown_items: bool,
    /// Its transactions that have yet to start, the oldest first.
    waiting: VecDeque<SubmissionId>,
    /// What SQL is known to hold.
    saved: Option<CharacterState>,
    saved_sequence: i64,
    /// What the live store is known to hold.
    checkpointed: Option<(CharacterState, Option<Unsettled>)>,
}

impl Characters {
    pub(crate) fn tick(&mut self, realms: &Realms, cx: &mut Context) {
        self.writes.send_due(cx);
        self.checkpoint_due(realms, cx);
        self.save_due(realms, cx);
        if cx.every_but_early(SEEK_CONTENT_EVERY, 4) {
            for (&character, held) in self.held.iter().filter(|(_, it)| it.has_unknown_items) {
                let items = held.belongings.bag.totals().into_keys().collect();
                cx.act(Action::FindLayerWith(character, items));
            }
        }
    }

    /// Trades a ticket for the character, unless another write of theirs is under way.
    pub(crate) fn claim(
        &mut self,
        character: CharacterId,
        ticket_hash: Digest,
        trace: &Trace,
        realms: &Realms,
        cx: &mut Context,
    ) {
        let Some(turn) = self.writes.turn([character]) else { return };
        let (zone, land) = (cx.config.id.clone(), realms.land().name().to_owned());
        let (attempt, copy_life) = (cx.rng.random(), realms.copy_life());
        let claim = Claim { character, ticket_hash, zone, land, attempt, copy_life };
        turn.start(Write::Claim(claim, trace.clone()), cx);
    }

    pub(crate) fn on_claimed(
        &mut self,
        character: CharacterId,
        result: Result<Option<Claimed>, Unknown>,
        cx: &mut Context,
    ) {
        let Ok(claimed) = result else { return self.writes.retry_later(character, cx) };
        if let Some(Write::Claim(claim, _)) = self.writes.finish(character, cx) {
            cx.signal(Signal::Claimed(character, claim.ticket_hash, claimed.map(Box::new)));
        }
    }

    /// Starts a new epoch, for a character who has a body in `realms`.
    pub(crate) fn hold(
        &mut self,
        character: CharacterId,
        Claimed { epoch, state, belongings, .. }: Claimed,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        let held = self
            .held
            .entry(character)
            .or_insert_with(|| Held { belongings: belongings.clone(), ..Held::default() });
        held.stamp = Stamp { epoch, sequence: 0 };
        held.set_saved(held.stamp, state.clone());
        held.checkpointed = Some((state, None));
        held.set_belongings(character, belongings, realms, cx);
    }

    /// Stores the character at `place` and lets go, unless it has other writes to do first.
    pub(crate) fn release(
        &mut self,
        character: CharacterId,
        place: Option<Place>,
        trip: Option<Trip>,
        realms: &Realms,
        cx: &mut Context,
    ) {
        if let Some(held) = self.held.get_mut(&character).filter(|held| held.waiting.is_empty())
            && let Some(turn) = self.writes.turn([character])
        {
            let state = CharacterState { place, ..realms[character].saved_state() };
            let release = Release { character, stamp: held.next_stamp(), state, trip };
            turn.start(Write::Release(release), cx);
        }
    }

    pub(crate) fn on_released(
        &mut self,
        character: CharacterId,
        result: Result<Released, Unknown>,
        cx: &mut Context,
    ) {
        let Ok(released) = result else { return self.writes.retry_later(character, cx) };
        match (self.writes.finish(character, cx), released) {
            (None, _) => {}
            (_, Released::Fenced) => fenced(character, cx),
            _ => cx.signal(Signal::Released(character, released)),
        }
    }

    /// The same for a group, in one write. Every member must be idle.
    pub(crate) fn release_group(
        &mut self,
        members: Vec<(CharacterId, Option<Place>, Option<Trip>)>,
        realms: &Realms,
        cx: &mut Context,
    ) {
        let Some(turn) = self.writes.turn(members.iter().map(|(it, ..)| *it).collect::<Vec<_>>())
        else {
            return;
        };
        let release = |(character, place, trip)| {
            let state = CharacterState { place, ..realms[character].saved_state() };
            Release { character, stamp: self.held[&character].next_stamp(), state, trip }
        };
        turn.start(Write::ReleaseGroup(members.into_iter().map(release).collect()), cx);
    }

    pub(crate) fn on_group_released(
        &mut self,
        lead: CharacterId,
        result: Result<Vec<Released>, Unknown>,
        cx: &mut Context,
    ) {
        let Ok(outcomes) = result else { return self.writes.retry_later(lead, cx) };
        let Some(Write::ReleaseGroup(releases)) = self.writes.finish(lead, cx) else { return };
        let outcomes = releases.iter().map(|release| release.character).zip(outcomes);
        let (lost, kept): (Vec<_>, Vec<_>) = outcomes.partition(|(_, it)| *it == Released::Fenced);
        lost.into_iter().for_each(|(character, _)| fenced(character, cx));
        cx.signal(Signal::GroupReleased(kept));
    }

    /// False while a try at the release is under way.
    ///
    /// A release that got no answer is settled by a newer save. If the save succeeds, the release
    /// never can. If it is fenced, the release committed, and the client resumes from that.
    pub(crate) fn cancel_release(
        &mut self,
        character: CharacterId,
        realms: &Realms,
        cx: &mut Context,
    ) -> bool {
        let save = |character| {
            let state = Some(realms[character].saved_state());
            Save { character, stamp: self.held[&character].next_stamp(), state }
        };
        self.writes.supersede_release(character, save, cx)
    }

    pub(crate) fn remove(&mut self, character: CharacterId, cx: &mut Context) {
        self.refuse_waiting(character, Denial::OnTheMove, |_| true, cx);
        self.held.swap_remove(&character);
    }

    pub(crate) fn epoch(&self, character: CharacterId) -> Option<i64> {
        Some(self.held.get(&character)?.stamp.epoch)
    }

    pub(crate) fn belongings(&self, character: CharacterId) -> Option<&Belongings> {
        Some(&self.held.get(&character)?.belongings)
    }

    /// It is held, and has no write under way or waiting.
    pub(crate) fn is_idle(&self, character: CharacterId) -> bool {
        self.writes.get(character).is_none()
            && self.held.get(&character).is_some_and(|held| held.waiting.is_empty())
    }

    /// Its write has failed at least once, and is being retried.
    pub(crate) fn is_stalled(&self, character: CharacterId) -> bool {
        self.writes.has_failed(character)
    }

    /// Nobody is held, and nobody is being claimed.
    pub(crate) fn is_empty(&self) -> bool {
        self.held.is_empty() && self.writes.is_empty()
    }

    pub(crate) fn save_lag(&self, now: Instant) -> Duration {
        self.writes.oldest_start().map_or(Duration::ZERO, |start| now - start)
    }
}

impl Held {
    fn next_stamp(&mut self) -> Stamp {
        self.stamp.sequence += 1;
        self.stamp
    }

    /// The last checkpoint must be replaced, or it would count in a database from before this.
    fn set_saved(&mut self, stamp: Stamp, state: CharacterState) {
        (self.saved, self.saved_sequence, self.checkpointed) = (Some(state), stamp.sequence, None);
    }

    fn set_belongings(
        &mut self,
        character: CharacterId,
        belongings: Belongings,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        let (realm, unit) = realms.locate(character);
        realm.equip(unit, &belongings);
        // The sheet goes first, or a quest would seem to be undone as its things are handed in.
        if self.belongings.sheet != belongings.sheet {
            cx.tell(character, Message::Sheet(own_sheet(&belongings, cx)));
        }
        if self.belongings.bag != belongings.bag {
            cx.tell(character, Message::Bag(belongings.bag.bag()));
        }
        let items = &realms.land().content.items;
        self.has_unknown_items = belongings.bag.iter().any(|(it, _)| items.get(it.item).is_none());
        self.belongings = belongings;
    }
}

pub(crate) fn own_sheet(belongings: &Belongings, cx: &Context) -> OwnSheet {
    OwnSheet { sheet: Some(belongings.sheet.clone()), unix_seconds: cx.unix_seconds() }
}

/// The character's epoch has moved on, so another zone may hold it.
fn fenced(character: CharacterId, cx: &mut Context) {
    cx.note(Note::Fenced(character));
    cx.signal(Signal::Remove(character, CloseReason::Moved));
}
