//! Who hears each signal.

use waystone_proto::{
    CharacterId, CloseReason, Digest,
    v1::{Denial, Resumed, ShutReason},
};
use waystone_records::{Claimed, Released};

use super::Zone;
use crate::{ConnectionId, Requester, characters::own_sheet, signal::Signal};

impl Zone {
    /// Runs until there is nothing more to do. A write or a request starts only when every signal
    /// has been delivered, so none acts on an owner that has yet to hear the news.
    pub(super) fn settle(&mut self) {
        self.deliver_signals();
        while let Some(character) = self.cx.woken.pop_front() {
            self.start_write(character);
            self.deliver_signals();
            self.serve_request(character);
            self.deliver_signals();
        }
    }

    /// Depth first: all that follows from one signal happens before the next, as in a call.
    fn deliver_signals(&mut self) {
        for signal in std::mem::take(&mut self.cx.signals) {
            self.deliver(signal);
            self.deliver_signals();
        }
    }

    fn deliver(&mut self, signal: Signal) {
        let Self { connections, characters, realms, travel, social, trades, cx, .. } = self;
        match signal {
            Signal::Tell(character, message) => connections.tell(character, message, cx),

            Signal::Answer(Requester::Trade(character), result) => {
                trades.on_outcome(character, result.map(drop), |it| characters.belongings(it), cx)
            }
            Signal::Answer(requester, result) => connections.answer(requester, result, cx),
            Signal::Close(id, reason) => connections.close(id, reason, cx),
            Signal::Remove(character, reason) => self.remove(character, reason),

            Signal::TicketShown(id, ticket) => travel.on_ticket_shown(id, ticket, realms, cx),
            Signal::TicketWithdrawn(id, character) => travel.on_ticket_withdrawn(id, character),
            Signal::Attached(character, heard) => {
                travel.on_attached(character, realms, cx);
                social.on_attached(character, heard, realms, cx);
                self.duels.on_attached(character, realms, cx);
                trades.on_attached(character, realms, cx);
            }
            Signal::Detached(character) => {
                travel.on_detached(character, realms, cx);
                social.on_detached(character, cx);
                trades.leave(character, realms, cx);
            }
            Signal::Ready(character) => travel.on_ready(character, realms, cx),
            Signal::Targeted(character, target) => {
                let (realm, unit) = realms.locate(character);
                realm.prefer_target(unit, Some(target).filter(|target| target.0 != 0));
            }
            Signal::LogoutAsked(character, id) => {
                travel.log_out(character, id, CloseReason::LoggedOut, realms, cx)
            }

            Signal::Claimed(character, ticket, claimed) => self.admit(character, ticket, claimed),
            Signal::Committed(character) => {
                connections.catch_up(character, realms, cx);
                if let Some(owned) = characters.belongings(character) {
                    trades.on_committed(character, owned, cx);
                }
            }
            Signal::Released(character, released) => {
                travel.on_released(character, released, realms, cx)
            }

            Signal::DepartureOverdue(character) => {
                if characters.cancel_release(character, realms, cx) {
                    travel.call_off_trip(character, ShutReason::CannotSave.into(), realms, cx);
                }
            }
            Signal::Departed(character, passage) => {
                connections.part(character, cx);
                connections.send_off(character, passage, cx);
            }
            Signal::GroupReleased(released) => {
                let open = trades.pack(|character| released.contains(&(character, Released::Done)));
                travel.on_group_released(&released, open, realms, cx)
            }
            Signal::MoveOverdue(id, member) => {
                if characters.cancel_release(member, realms, cx) {
                    travel.call_off_move(id, Denial::CannotSave, realms, cx);
                }
            }
            Signal::Parted(character) => connections.part(character, cx),
            Signal::SentOff(character, passage) => connections.send_off(character, passage, cx),
            Signal::GroupResumed(members, open) => {
                let owned_by = |it| characters.belongings(it).filter(|_| members.contains(&it));
                open.iter().for_each(|trade| trades.unpack(trade, owned_by, realms, cx));
            }
            Signal::Awaited(character, id, resumed) => self.welcome(character, id, resumed),
            Signal::LoggedOut(character) => social.mark_offline(character, realms, cx),
            Signal::Stopping => connections.stop(cx),

            Signal::FriendFound(character, requester, layer) => {
                self.change_layer(character, layer, requester)
            }
            Signal::Expelled(character) => travel.expel(character, realms, cx),
        }
    }

    /// A claim goes first, then any transactions, and a release only after all of them.
    fn start_write(&mut self, character: CharacterId) {
        let Self { characters, realms, travel, social, cx, .. } = self;
        if let Some((ticket_hash, trace)) = travel.shown_ticket(character) {
            characters.claim(character, ticket_hash, trace, realms, cx);
        }
        characters.start_transaction(character, realms, cx);
        if characters.is_idle(character)
            && let Some(departure) = travel.departure(character, realms)
            && social.let_go(character, departure.trip.is_some(), realms)
        {
            characters.release(character, departure.place, departure.trip, realms, cx);
        }
        self.release_group_of(character);
    }

    fn admit(&mut self, character: CharacterId, ticket: Digest, claimed: Option<Box<Claimed>>) {
        let is_good = claimed.map(|claimed| self.hold(character, *claimed)).is_some();
        match self.travel.use_seat(character, ticket, is_good, &mut self.realms, &mut self.cx) {
            Some(id) if is_good => self.welcome(character, id, None),
            Some(id) => self.cx.signal(Signal::Close(id, CloseReason::BadTicket)),
            None => {}
        }
    }

    fn hold(&mut self, character: CharacterId, mut claimed: Claimed) {
        // A live body is kept if nobody else has held the character in between.
        if self.characters.epoch(character) != Some(claimed.epoch - 1) {
            self.remove(character, CloseReason::Replaced);
            self.realms.add(character, &claimed, &mut self.cx);
            self.connections.add(character);
            self.travel.add(character, &mut self.realms, &mut self.cx);
            self.social.add(character, &self.realms, self.cx.now);
        }
        let Self { characters, realms, social, cx, .. } = self;
        social.mute(character, claimed.muted_for, cx);
        social.on_claimed(character, std::mem::take(&mut *claimed.contacts), realms, cx);
        characters.hold(character, claimed, realms, cx);
    }

    fn welcome(&mut self, character: CharacterId, id: ConnectionId, resumed: Option<Resumed>) {
        let Self { connections, characters, realms, social, trades, cx, .. } = self;
        let Some(owned) = characters.belongings(character) else { return };
        let (is_trading, is_duelling) =
            (trades.is_trading(character), realms[character].opponent().is_some());
        let resumed =
            resumed.map(|resumed| Resumed { tick: cx.tick, is_trading, is_duelling, ..resumed });
        let told = (owned.bag.bag(), own_sheet(owned, cx), resumed);
        connections.attach(character, id, told, social.newest_line(), realms, cx);
    }

    fn remove(&mut self, character: CharacterId, reason: CloseReason) {
        let Self { connections, characters, realms, travel, social, trades, cx, .. } = self;
        trades.leave(character, realms, cx);
        self.duels.remove(character, realms, cx);
        travel.remove(character, cx);
        characters.remove(character, cx);
        social.remove(character, realms, cx);
        connections.remove(character, reason, cx);
        realms.remove(character, cx);
    }
}
