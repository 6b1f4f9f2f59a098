//! Which owner gets each of a player's requests and an operator's orders.

use std::time::Duration;

use waystone_game::{Body, Vec2, transaction::Transaction};
use waystone_proto::{
    CharacterId, CloseReason, SkillId, UnitId,
    v1::{Denial, order_request::Order, request::Kind},
};
use waystone_records::ContactChange;

use super::Zone;
use crate::{
    OrderId, Requester,
    connections::Lanes,
    handlers::{self, Actor, Plan},
    travel::Teleport,
};

impl Zone {
    pub(super) fn serve_request(&mut self, character: CharacterId) {
        let Self { connections, characters, realms, travel, social, cx, .. } = self;
        // What a frozen player asks for waits. If they depart, their client asks the next zone.
        if realms.is_frozen(character) {
            return;
        }
        // Behind a write that has failed, a request is refused and not kept waiting.
        let has_turn = characters.is_idle(character) || characters.is_stalled(character);
        let open = Lanes {
            talk: !social.is_relaying(character),
            ordered: has_turn && travel.is_settled(character),
        };
        if let Some((requester, kind)) = connections.next_request(character, open, cx)
            && let Err(denial) = self.begin_request(character, requester, kind)
        {
            self.cx.answer(requester, Err(denial));
        }
    }

    /// After `Ok`, the answer is the owner's to give.
    fn begin_request(
        &mut self,
        character: CharacterId,
        requester: Requester,
        kind: Kind,
    ) -> Result<(), Denial> {
        let Self { connections, characters, realms, travel, social, trades, cx, .. } = self;
        let belongings = characters.belongings(character).ok_or(Denial::OnTheMove)?;
        match kind {
            Kind::Say(say) => social.say(character, requester, &say, realms, cx)?,
            Kind::Who(_) => social.who(character, requester, cx),
            Kind::Follow(follow) => social.follow(character, requester, follow, realms, cx)?,
            Kind::ChangeGroup(change) => social.change_contacts(
                character,
                requester,
                ContactChange::Group(change),
                realms,
                cx,
            )?,
            Kind::Befriend(change) => social.change_contacts(
                character,
                requester,
                ContactChange::Befriend(change),
                realms,
                cx,
            )?,
            Kind::Refresh(_) => social.refresh(character, requester, cx),
            Kind::Rank(_) => social.leaderboard.ask(character, requester, cx),
            Kind::Talk(talk) => {
                social.talk(character, requester, &talk, realms, cx)?;
                connections.catch_up(character, realms, cx);
            }
            Kind::Cast(cast) => {
                let (realm, unit) = realms.locate(character);
                let target = (cast.target != 0).then_some(UnitId(cast.target));
                cx.answer(requester, realm.cast(unit, SkillId(cast.skill), target));
            }
            Kind::SetBar(set) => {
                let (realm, unit) = realms.locate(character);
                cx.answer(requester, realm.set_bar(unit, set.slot as usize, SkillId(set.skill)));
                connections.catch_up(character, realms, cx);
            }
            Kind::AskDuel(ask) => {
                match ask.name.as_str() {
                    "" => self.duels.decline(character, realms, cx)?,
                    name => self.duels.ask(
                        character,
                        name,
                        |it, name| social.ignores(it, name),
                        realms,
                        cx,
                    )?,
                }
                cx.answer(requester, Ok(()));
            }
            Kind::CancelTrade(_) => {
                let cancelled = trades.cancel(character, realms, cx);
                cx.answer(requester, cancelled);
            }
            _ if characters.is_stalled(character) => return Err(Denial::CannotSave),
            Kind::AskTrade(ask) => {
                trades.ask(
                    character,
                    &ask.name,
                    |it, name| social.ignores(it, name),
                    realms,
                    cx,
                )?;
                cx.answer(requester, Ok(()));
            }
            Kind::OfferObject(offer) => {
                trades.offer_object(character, offer, belongings, cx)?;
                cx.answer(requester, Ok(()));
            }
            Kind::OfferGold(offer) => {
                trades.offer_gold(character, offer.gold, belongings, cx)?;
                cx.answer(requester, Ok(()));
            }
            Kind::Agree(agree) => {
                if let Some(trade) = trades.agree(character, agree.revision, requester, cx)? {
                    characters.submit(trade, Requester::Trade(character), cx);
                }
            }
            kind => {
                let unix_seconds = cx.unix_seconds();
                let new_object_id = &mut || cx.new_object_id();
                let actor = Actor { character, belongings, realms, unix_seconds, new_object_id };
                match handlers::plan(&kind, actor)? {
                    Plan::Submit(transaction) => characters.submit(transaction, requester, cx),
                    Plan::Teleport(to) => travel.teleport(character, to, requester, realms, cx),
                }
            }
        }
        Ok(())
    }

    pub(super) fn obey(&mut self, id: OrderId, character: CharacterId, order: Order) {
        let Self { characters, realms, travel, social, cx, .. } = self;
        let requester = Requester::Operator(id);
        if !travel.is_settled(character) {
            return cx.answer(requester, Err(Denial::OnTheMove));
        }
        match order {
            Order::ReloadBag(_) => {
                characters.submit(Transaction::new("reload", character), requester, cx)
            }
            Order::Teleport(to) => {
                let body = Body::standing(Vec2::new(to.x, to.z), realms[character].body.yaw);
                let to = Teleport { land: to.land, arrival: body.place(), fare: None };
                travel.teleport(character, to, requester, realms, cx);
            }
            Order::ChangeLayer(to) => self.change_layer(character, to, requester),
            Order::Mute(mute) => {
                social.mute(character, Duration::from_millis(mute.for_ms), cx);
                cx.answer(requester, Ok(()));
            }
            Order::Kick(_) => {
                travel.leave(character, CloseReason::Kicked, realms, cx);
                cx.answer(requester, Ok(()));
            }
        }
    }
}
