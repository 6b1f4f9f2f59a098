//! The one SQL write that each character may have under way.
//!
//! A write that gets no answer is retried, unchanged, before any other starts. It may still commit,
//! and no read can show that it will not. The one exception is a trip's release, which a newer save
//! can settle instead.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use waystone_proto::CharacterId;
use waystone_records::{Claim, Release, Save, Transact};

use crate::{Action, Requester, Trace, context::Context};

const RETRY_AFTER: Duration = Duration::from_millis(500);

pub(super) enum Write {
    Claim(Claim, Trace),
    Save(Save),
    /// With whoever is still waiting for its answer.
    Transact(Transact, Requester),
    Release(Release),
    ReleaseGroup(Vec<Release>),
}

#[derive(Default)]
pub(super) struct Writes {
    /// A write of several characters is filed under the first, its lead.
    pending: FxHashMap<CharacterId, Pending>,
    /// The lead of each other character in such a write.
    leads: FxHashMap<CharacterId, CharacterId>,
}

struct Pending {
    write: Write,
    started: Instant,
    has_failed: bool,
    /// `None` while a try is under way.
    due: Option<Instant>,
}

/// Proof that some characters have no write under way. A write can start only from one of these,
/// so none can replace another.
pub(super) struct Turn<'a, C> {
    writes: &'a mut Writes,
    characters: C,
}

impl<C: Iterator<Item = CharacterId>> Turn<'_, C> {
    /// A save waits for [`Writes::send_due`], to go in one batch with the others.
    pub(super) fn start(mut self, write: Write, cx: &mut Context) {
        let Some(lead) = self.characters.next() else { return };
        self.writes.leads.extend(self.characters.map(|other| (other, lead)));
        let due = match &write {
            Write::Save(_) => Some(cx.now),
            write => {
                cx.act(write.action());
                None
            }
        };
        self.writes
            .pending
            .insert(lead, Pending { write, started: cx.now, has_failed: false, due });
    }
}

impl Writes {
    pub(super) fn turn<C>(&mut self, characters: C) -> Option<Turn<'_, C::IntoIter>>
    where
        C: IntoIterator<Item = CharacterId, IntoIter: Clone>,
    {
        let characters = characters.into_iter();
        let are_free = characters.clone().all(|character| self.get(character).is_none());
        are_free.then_some(Turn { writes: self, characters })
    }

    pub(super) fn send_due(&mut self, cx: &mut Context) {
        let mut batch = Vec::new();
        for Pending { write, due, .. } in self.pending.values_mut() {
            match (due.take_if(|due| *due <= cx.now), write) {
                (None, _) => {}
                (_, Write::Save(save)) => batch.push(save.clone()),
                (_, write) => cx.act(write.action()),
            }
        }
        if !batch.is_empty() {
            cx.act(Action::Save(batch));
        }
    }

    pub(super) fn retry_later(&mut self, lead: CharacterId, cx: &mut Context) {
        if let Some(pending) = self.pending.get_mut(&lead) {
            (pending.due, pending.has_failed) = (Some(cx.now + RETRY_AFTER), true);
            pending.write.others().chain([lead]).for_each(|character| cx.wake(character));
        }
    }

    /// Its outcome is known.
    pub(super) fn finish(&mut self, lead: CharacterId, cx: &mut Context) -> Option<Write> {
        let write = self.pending.remove(&lead)?.write;
        cx.wake(lead);
        for other in write.others() {
            self.leads.remove(&other);
            cx.wake(other);
        }
        Some(write)
    }

    /// Whoever is waiting for the answer to a transaction. Only a trade is given out twice.
    pub(super) fn take_requester(&mut self, lead: CharacterId) -> Requester {
        match self.pending.get_mut(&lead) {
            Some(Pending { write: Write::Transact(_, trade @ Requester::Trade(_)), .. }) => *trade,
            Some(Pending { write: Write::Transact(_, requester), .. }) => {
                std::mem::replace(requester, Requester::Nobody)
            }
            _ => Requester::Nobody,
        }
    }

    /// Puts a newer save in the place of a release, for each character in it. False while a try at the
    /// release is under way.
    pub(super) fn supersede_release(
        &mut self,
        character: CharacterId,
        mut save: impl FnMut(CharacterId) -> Save,
        cx: &Context,
    ) -> bool {
        let lead = self.leads.get(&character).copied().unwrap_or(character);
        let Some(&Pending {
            write: ref write @ (Write::Release(_) | Write::ReleaseGroup(_)),
            started,
            has_failed,
            due,
        }) = self.pending.get(&lead)
        else {
            return true;
        };
        if due.is_none() {
            return false;
        }
        for character in write.others().chain([lead]).collect::<Vec<_>>() {
            self.leads.remove(&character);
            let write = Write::Save(save(character));
            self.pending
                .insert(character, Pending { write, started, has_failed, due: Some(cx.now) });
        }
        true
    }

    pub(super) fn get(&self, character: CharacterId) -> Option<&Write> {
        Some(&self.pending_for(character)?.write)
    }

    pub(super) fn has_failed(&self, character: CharacterId) -> bool {
        self.pending_for(character).is_some_and(|pending| pending.has_failed)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.pending.is_empty()
    }

    pub(super) fn oldest_start(&self) -> Option<Instant> {
        self.pending.values().map(|pending| pending.started).min()
    }

    fn pending_for(&self, character: CharacterId) -> Option<&Pending> {
        self.pending.get(self.leads.get(&character).unwrap_or(&character))
    }
}

impl Write {
    fn action(&self) -> Action {
        match self {
            Self::Claim(claim, trace) => Action::Claim(claim.clone(), trace.clone()),
            Self::Save(save) => Action::Save(vec![save.clone()]),
            Self::Transact(transact, _) => Action::Transact(transact.clone()),
            Self::Release(release) => Action::Release(release.clone()),
            Self::ReleaseGroup(releases) => Action::ReleaseGroup(releases.clone()),
        }
    }

    /// Its characters besides the lead.
    fn others(&self) -> impl Iterator<Item = CharacterId> {
        let (participants, releases) = match self {
            Self::Transact(transact, _) => (&transact.participants[1..], &[][..]),
            Self::ReleaseGroup(releases) => (&[][..], &releases[1..]),
            _ => (&[][..], &[][..]),
        };
        participants.iter().map(|it| it.character).chain(releases.iter().map(|it| it.character))
    }
}
