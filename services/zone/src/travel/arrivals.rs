//! A group comes from another layer.
//!
//! Its seats hold the hashes of its tickets, so the zone claims every member at once, without waiting
//! for their clients. Each is halted until the rest are here. A slow client then finds its body in the
//! fight, as it would after any lag.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use waystone_proto::{
    CharacterId, CopyId, UnitId,
    limits::MAX_GROUP,
    v1::{HandOverRequest, Resumed},
};

use super::{Presence, Travel, moves::is_a_fight, seats::SeatState};
use crate::{MoveId, Note, context::Context, realms::Realms, signal::Signal};

/// A fight waits for a slow client until this long after the last member or client came.
const WAIT_FOR_THE_SLOW: Duration = Duration::from_millis(300);
/// For SQL, or for the first client.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

pub(super) type Arrivals = BTreeMap<MoveId, Arrival>;

pub(super) struct Arrival {
    sent: HandOverRequest,
    is_fighting: bool,
    began: Instant,
    last_news: Instant,
}

impl Travel {
    /// False if no member's seat is waiting for it, as when it comes late or a second time.
    pub(crate) fn take_over(&mut self, mut sent: HandOverRequest, cx: &mut Context) -> bool {
        let id = self.moves.new_id();
        sent.members.truncate(MAX_GROUP);
        sent.members.retain(|member| {
            self.claim_ahead(CharacterId(member.character), &member.ticket_hash, id, cx)
        });
        let (is_taken, is_fighting) =
            (!sent.members.is_empty(), sent.fight.as_ref().is_some_and(is_a_fight));
        if is_taken {
            self.arrivals
                .insert(id, Arrival { sent, is_fighting, began: cx.now, last_news: cx.now });
        }
        is_taken
    }

    /// A member has been given a body. One who is too late for the group plays on without it.
    pub(super) fn on_member_claimed(
        &mut self,
        id: MoveId,
        character: CharacterId,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        let traveller = &mut self.travellers[&character];
        if self.arrivals.contains_key(&id) && traveller.is_free_to_move() {
            traveller.moving = Some(id);
            traveller.set(Presence::Halted, realms, cx);
        } else {
            self.open_seat(character, None, cx);
        }
    }

    /// A member's claim has been answered, or their client has come.
    pub(super) fn on_news_of_arrival(&mut self, id: MoveId, realms: &mut Realms, cx: &mut Context) {
        if let Some(arrival) = self.arrivals.get_mut(&id) {
            arrival.last_news = cx.now;
            self.resume_if_ready(id, realms, cx);
        }
    }

    /// After each tick's snapshots.
    pub(crate) fn advance_arrivals(&mut self, realms: &mut Realms, cx: &mut Context) {
        for id in self.arrivals.keys().copied().collect::<Vec<_>>() {
            self.resume_if_ready(id, realms, cx);
        }
    }

    fn resume_if_ready(&mut self, id: MoveId, realms: &mut Realms, cx: &mut Context) {
        let Arrival { sent, is_fighting, began, last_news } = &self.arrivals[&id];
        let (mut unclaimed, mut slow, mut shown) = (false, false, false);
        for member in &sent.members {
            let Some(seat) = self.seats.get(&CharacterId(member.character)) else { continue };
            unclaimed |= seat.state == SeatState::Claiming(id);
            slow |= seat.state == SeatState::Halted(id) && member.is_connected && !seat.is_shown();
            shown |= seat.is_shown();
        }
        let waits = unclaimed
            || *is_fighting && slow && (!shown || cx.now < *last_news + WAIT_FOR_THE_SLOW);
        if (!waits || cx.now >= *began + LONGEST_WAIT)
            && let Some(arrival) = self.arrivals.remove(&id)
        {
            self.resume(id, arrival, realms, cx);
        }
    }

    fn resume(&mut self, id: MoveId, arrival: Arrival, realms: &mut Realms, cx: &mut Context) {
        let Arrival { sent, is_fighting, began, .. } = arrival;
        let members = sent.members.iter().map(|it| (CharacterId(it.character), UnitId(it.unit)));
        let here = members
            .filter(|(it, _)| self.travellers.get(it).is_some_and(|it| it.moving == Some(id)));
        // One who has left their party on the way has come to another copy.
        let (members, strays): (Vec<_>, Vec<_>) =
            here.partition(|(it, _)| realms.copy_of(*it) == CopyId(sent.copy));
        let mut resumed = None;
        if !members.is_empty() {
            let renamed =
                realms.put_in(CopyId(sent.copy), &sent.fight.unwrap_or_default(), &members);
            realms.take_up_run(CopyId(sent.copy), sent.run);
            resumed = Some(Resumed { renamed, ..Resumed::default() });
            let pause = Duration::from_micros(sent.halted_for_us.into()) + (cx.now - began);
            cx.note(Note::GroupArrived { pause, is_fighting });
            cx.signal(Signal::GroupResumed(
                members.iter().map(|(it, _)| *it).collect(),
                sent.trades,
            ));
        } else if is_fighting {
            cx.note(Note::FightLost);
        }
        let strays = strays.into_iter().map(|(it, _)| (it, None));
        for (character, resumed) in
            members.into_iter().map(|(it, _)| (it, resumed.clone())).chain(strays)
        {
            self.leave_move(character, realms, cx);
            self.open_seat(character, resumed, cx);
        }
    }
}
