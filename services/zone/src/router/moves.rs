//! What the owners do together when a group changes layer.

use std::time::Instant;

use rustc_hash::FxHashMap;
use waystone_proto::{
    CharacterId, Digest,
    v1::{HandOverRequest, Seating, ZoneAddress},
};

use super::Zone;
use crate::{Action, Requester, Trace};

impl Zone {
    /// Keeps a seat for each of the tickets with these hashes, or for none.
    pub fn reserve_group(
        &mut self,
        members: &[(CharacterId, Digest)],
        has_party: bool,
        trace: &Trace,
        now: Instant,
    ) -> Seating {
        self.cx.now = now;
        let seating = self.travel.reserve_group(
            members,
            has_party,
            trace,
            self.strain.is_strained(),
            &mut self.cx,
        );
        self.settle();
        seating
    }

    /// Claims a group that another layer has released, and goes on with its fight. False if no seat was waiting.
    pub fn take_over(&mut self, group: HandOverRequest, now: Instant) -> bool {
        self.cx.now = now;
        let is_taken = self.travel.take_over(group, &mut self.cx);
        self.settle();
        self.gather_claims();
        is_taken
    }

    /// Makes one write of the claims that have just been started.
    fn gather_claims(&mut self) {
        let (mut claims, mut traces) = (Vec::new(), Vec::new());
        for action in std::mem::take(&mut self.cx.actions) {
            match action {
                Action::Claim(claim, trace) => {
                    claims.push(claim);
                    traces.push(trace);
                }
                other => self.cx.act(other),
            }
        }
        if let Some(trace) = traces.pop() {
            self.cx.act(Action::ClaimGroup(claims, trace));
        }
    }

    pub(super) fn change_layer(
        &mut self,
        character: CharacterId,
        to: ZoneAddress,
        requester: Requester,
    ) {
        self.travel.change_layer(
            character,
            to,
            requester,
            &self.trades.pairs(),
            &self.realms,
            &mut self.cx,
        );
    }

    pub(super) fn advance_moves(&mut self) {
        let Self { characters, realms, travel, social, trades, cx, .. } = self;
        let is_held_up = |member| characters.is_stalled(member) || social.is_relaying(member);
        travel.advance_moves(&trades.pairs(), is_held_up, realms, cx);
        travel.advance_arrivals(realms, cx);
    }

    /// Once the last of its members' other writes is done.
    pub(super) fn release_group_of(&mut self, character: CharacterId) {
        let Self { characters, realms, travel, social, cx, .. } = self;
        if let Some(members) = travel.group_departure(character)
            && members.clone().all(|member| characters.is_idle(member))
            && members.clone().all(|member| social.let_go(member, true, realms))
        {
            let departure = |member| {
                travel.departure_with_group(member, realms).map(|it| (member, it.place, it.trip))
            };
            characters.release_group(members.filter_map(departure).collect(), realms, cx);
        }
    }

    /// For each player, the first member of their group.
    pub(super) fn groups(&self) -> FxHashMap<CharacterId, CharacterId> {
        let (pairs, mut firsts) = (self.trades.pairs(), FxHashMap::default());
        for group in self.realms.groups(&pairs) {
            firsts.extend(group.members.iter().map(|member| (*member, group.members[0])));
        }
        firsts
    }
}
