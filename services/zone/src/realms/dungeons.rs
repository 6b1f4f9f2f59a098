//! The life of a dungeon's copies in one zone. SQL has what must outlast the zone: whose each copy
//! is, its milestones and its ground. The rest is kept here for as long as a party may come back.

use std::time::Duration;

use rand::RngExt;
use waystone_game::Body;
use waystone_proto::{CopyId, v1::CharacterState};
use waystone_records::{COPY_GRACE, CopyRecord};

use super::{LandCopy, Realms};
use crate::{Action, context::Context};

/// With more, the one that has been empty longest is forgotten, as if its zone had crashed.
const MAX_EMPTY_COPIES: usize = 2000;
/// The entry of a character's `progress` that has the run of the copy that they were last in.
const RUN: &str = "copy_run";
/// Beyond where a gate puts those who come through it.
const ARRIVAL_SLACK_M: f32 = 1.0;

impl Realms {
    /// Wakes the copy or begins it, and gives the state that its newcomer starts from. One who was
    /// last in another copy, or in this one before a crash, starts at the entrance.
    pub(super) fn enter_copy(
        &mut self,
        record: &CopyRecord,
        saved: &CharacterState,
        cx: &mut Context,
    ) -> CharacterState {
        let copy = self.busy.entry(record.id).or_insert_with(|| {
            let kept = self.empty.shift_remove(&record.id);
            let mut copy =
                kept.unwrap_or_else(|| LandCopy::new(record.id, self.land.clone(), cx).into());
            // Another zone may have had it meanwhile.
            copy.sync.invalidate_everything();
            copy
        });
        record.milestones.iter().for_each(|milestone| copy.realm.reach(*milestone));
        let mut state = saved.clone();
        let progress = state.progress.get_or_insert_default();
        if progress.get(RUN) != copy.run {
            progress.set(RUN, copy.run);
            let near = self.land.content.rules.arrival_distance + ARRIVAL_SLACK_M;
            let is_inside =
                |at| self.land.is_walkable(at) && self.land.gate_within(at, near).is_none();
            let entrance = |place| {
                if is_inside(Body::at(place).position) { Body::start().place() } else { place }
            };
            state.place = state.place.map(entrance);
        }
        state
    }

    /// The copy has gone to another zone with its monsters. What is left here is not that run.
    pub(crate) fn give_up_run(&mut self, id: CopyId, cx: &mut Context) -> i64 {
        std::mem::replace(&mut self.busy[&id].run, cx.rng.random_range(1..=i64::MAX))
    }

    pub(crate) fn take_up_run(&mut self, id: CopyId, run: i64) {
        if id != CopyId::OPEN {
            let LandCopy { realm, characters, run: own, .. } = &mut *self.busy[&id];
            characters.keys().for_each(|unit| realm.note_progress(*unit, RUN, run));
            *own = run;
        }
    }

    /// If its last player has left, it stops.
    pub(super) fn leave_copy(&mut self, id: CopyId, cx: &Context) {
        if id != CopyId::OPEN
            && self.busy[&id].characters.is_empty()
            && let Some(mut copy) = self.busy.swap_remove(&id)
        {
            copy.emptied = cx.now;
            self.empty.insert(id, copy);
        }
    }

    /// Each tick. The cost does not grow with the number of empty copies.
    pub(super) fn keep_copies(&mut self, cx: &mut Context) {
        let Some(life) = self.copy_life() else { return };
        while let Some((_, oldest)) = self.empty.first()
            && (cx.now - oldest.emptied > life + COPY_GRACE || self.empty.len() > MAX_EMPTY_COPIES)
        {
            self.empty.shift_remove_index(0);
        }
        if cx.every_but_early(COPY_GRACE / 2, 5) && !self.busy.is_empty() {
            cx.act(Action::RenewCopies(self.busy.keys().copied().collect()));
        }
    }

    /// `None` in an open land.
    pub(crate) fn copy_life(&self) -> Option<Duration> {
        self.land.plan.dungeon.as_ref().map(|dungeon| dungeon.lasts)
    }

    /// A dungeon's copies in all, and those with players.
    pub(crate) fn count_copies(&self) -> (usize, usize) {
        let busy = self.busy.keys().filter(|id| **id != CopyId::OPEN).count();
        (busy + self.empty.len(), busy)
    }
}
