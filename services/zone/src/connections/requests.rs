//! One client's requests, while they wait their turn.

use std::{collections::VecDeque, time::Instant};

use waystone_proto::{
    limits::{MAX_REQUESTS, TICK},
    v1::{Denial, request::Kind},
};

use crate::Requester;

/// After a burst of this many, a player's requests go at one a tick. Most cost a call to a store.
const BURST: u32 = 20;

/// Which kinds of request may start now.
#[derive(Clone, Copy)]
pub(crate) struct Lanes {
    pub(crate) talk: bool,
    pub(crate) ordered: bool,
}

#[derive(Default)]
pub(super) struct RequestQueue {
    /// These wait for no write, so a database that is away holds up nobody's chat.
    talk: VecDeque<(Requester, Kind)>,
    /// Nor do these, which wait for nothing, not even a line of chat.
    skills: VecDeque<(Requester, Kind)>,
    /// Every other kind, including any that is added, waits for the character's earlier writes.
    ordered: VecDeque<(Requester, Kind)>,
    /// When a whole burst is allowed again.
    rested_at: Option<Instant>,
}

impl RequestQueue {
    pub(super) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn len(&self) -> usize {
        self.talk.len() + self.skills.len() + self.ordered.len()
    }

    /// A request has no kind if it is from a newer client.
    pub(super) fn push(&mut self, requester: Requester, kind: Option<Kind>) -> Result<(), Denial> {
        let kind = kind.ok_or(Denial::UnknownRequest)?;
        if self.len() >= MAX_REQUESTS {
            return Err(Denial::TooFast);
        }
        let lane = match kind {
            Kind::Say(_)
            | Kind::Who(_)
            | Kind::Follow(_)
            | Kind::Talk(_)
            | Kind::Rank(_)
            | Kind::ChangeGroup(_)
            | Kind::Befriend(_)
            | Kind::Refresh(_) => &mut self.talk,
            Kind::Cast(_) | Kind::SetBar(_) | Kind::AskDuel(_) => &mut self.skills,
            _ => &mut self.ordered,
        };
        lane.push_back((requester, kind));
        Ok(())
    }

    pub(super) fn next(&mut self, open: Lanes, now: Instant) -> Option<(Requester, Kind)> {
        let rested_at = self.rested_at.map_or(now, |at| at.max(now)) + TICK;
        if rested_at > now + TICK * BURST {
            return None;
        }
        let next = self.skills.pop_front().or_else(|| self.talk.pop_front_if(|_| open.talk));
        let next = next.or_else(|| self.ordered.pop_front_if(|_| open.ordered))?;
        self.rested_at = Some(rested_at);
        Some(next)
    }
}
