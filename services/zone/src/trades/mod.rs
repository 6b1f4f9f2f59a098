//! Trade between two players. Nothing leaves a bag until both have agreed, and then all of it moves
//! in one transaction, so there is nothing to give back when a trade is broken off or a zone dies.

mod moves;
mod table;

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use rand::RngExt;
use waystone_game::{
    Unit, sheet,
    transaction::{Belongings, Transaction},
};
use waystone_proto::{
    CharacterId, ObjectId,
    limits::TRADE_REACH_M,
    same_name,
    v1::{Denial, OfferObject, Trade, TradeState, UnitKind, to_client::Message},
};

use crate::{Requester, context::Context, realms::Realms};
use table::Table;

const INVITATION_LIFE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(crate) struct Trades {
    /// By who asked.
    invitations: BTreeMap<CharacterId, Invitation>,
    /// Each is filed under its first character.
    tables: BTreeMap<CharacterId, Table>,
    seats: BTreeMap<CharacterId, CharacterId>,
}

struct Invitation {
    guest: CharacterId,
    lapses: Instant,
}

impl Trades {
    pub(crate) fn ask(
        &mut self,
        character: CharacterId,
        name: &str,
        ignores: impl Fn(CharacterId, &str) -> bool,
        realms: &mut Realms,
        cx: &mut Context,
    ) -> Result<(), Denial> {
        let is_named = |it: &&Unit| it.kind == UnitKind::Player && same_name(&it.name, name);
        let named = realms.realm_of(character).units().find(is_named);
        let guest =
            named.and_then(|unit| realms.character_of(unit.id, character)).filter(|guest| {
                *guest != character
                    && can_trade([character, *guest], realms)
                    && !ignores(*guest, &realms[character].name)
            });
        let guest = guest.ok_or(if realms[character].body.is_dead() {
            Denial::Dead
        } else {
            Denial::NobodyNear
        })?;
        let pair = [character, guest];
        if pair.iter().any(|it| self.seats.contains_key(it)) {
            return Err(Denial::Trading);
        }
        if self.invitations.get(&guest).is_some_and(|it| it.guest == character) {
            self.invitations.remove(&guest);
            self.withdraw_invitations(
                |host, it| pair.contains(&host) || pair.contains(&it.guest),
                realms,
                cx,
            );
            // A revision of an earlier trade must not pass for one of this.
            let table = Table::new(pair.map(|it| (it, realms[it].name.clone())), cx.rng.random());
            table.show(TradeState::Open, None, cx);
            self.seats.extend(pair.map(|it| (it, character)));
            self.tables.insert(character, table);
        } else {
            let (realm, unit) = realms.locate(character);
            realm.allow_line(unit)?;
            self.withdraw_invitations(
                |host, it| host == character && it.guest != guest,
                realms,
                cx,
            );
            self.invitations
                .insert(character, Invitation { guest, lapses: cx.now + INVITATION_LIFE });
            show_invitation(pair, TradeState::Asked, realms, cx);
        }
        Ok(())
    }

    pub(crate) fn offer_object(
        &mut self,
        character: CharacterId,
        request: OfferObject,
        owned: &Belongings,
        cx: &mut Context,
    ) -> Result<(), Denial> {
        let table = self.open_table(character)?;
        table.side(character).lay_out(ObjectId(request.object), request.count, owned, cx)?;
        table.withdraw_agreements();
        table.show(TradeState::Open, None, cx);
        Ok(())
    }

    pub(crate) fn offer_gold(
        &mut self,
        character: CharacterId,
        gold: u64,
        owned: &Belongings,
        cx: &mut Context,
    ) -> Result<(), Denial> {
        let table = self.open_table(character)?;
        let gold = i64::try_from(gold).ok().filter(|gold| *gold <= owned.sheet.get(sheet::GOLD));
        table.side(character).offer.gold = gold.ok_or(Denial::NoGold)?;
        table.withdraw_agreements();
        table.show(TradeState::Open, None, cx);
        Ok(())
    }

    /// The second to agree is answered when the transaction that this gives has an outcome.
    pub(crate) fn agree(
        &mut self,
        character: CharacterId,
        revision: u32,
        requester: Requester,
        cx: &mut Context,
    ) -> Result<Option<Transaction>, Denial> {
        let table = self.open_table(character)?;
        if table.revision != revision {
            return Err(Denial::OfferChanged);
        }
        table.side(character).has_agreed = true;
        table.show(TradeState::Open, None, cx);
        if table.is_settling() {
            table.closer = requester;
        } else {
            cx.answer(requester, Ok(()));
        }
        Ok(table.is_settling().then(|| table.transaction()))
    }

    /// Also takes back or declines a request to trade.
    pub(crate) fn cancel(
        &mut self,
        character: CharacterId,
        realms: &Realms,
        cx: &mut Context,
    ) -> Result<(), Denial> {
        let invitations = self.invitations.len();
        self.withdraw_invitations(|host, it| [host, it.guest].contains(&character), realms, cx);
        if self.invitations.len() == invitations {
            self.open_table(character)?;
            self.close(character, TradeState::Cancelled, cx);
        }
        Ok(())
    }

    /// The player has lost their connection, or is about to lose their body.
    pub(crate) fn leave(&mut self, character: CharacterId, realms: &Realms, cx: &mut Context) {
        // There may be nothing to cancel, or it may be too late to.
        let _ = self.cancel(character, realms, cx);
    }

    /// Nobody agrees to something that is no longer as it was shown.
    pub(crate) fn on_committed(
        &mut self,
        character: CharacterId,
        owned: &Belongings,
        cx: &mut Context,
    ) {
        if let Ok(table) = self.open_table(character)
            && table.side(character).follow(owned, cx)
        {
            table.withdraw_agreements();
            table.show(TradeState::Open, None, cx);
        }
    }

    /// After a refusal the trade is open again, if both are still there.
    pub(crate) fn on_outcome<'a>(
        &mut self,
        character: CharacterId,
        outcome: Result<(), Denial>,
        owned_by: impl Fn(CharacterId) -> Option<&'a Belongings>,
        cx: &mut Context,
    ) {
        let Some(table) = self.table(character) else { return };
        let closer = std::mem::replace(&mut table.closer, Requester::Nobody);
        let outcome = outcome.map_err(|denial| match denial {
            Denial::BagFull | Denial::TooMany => Denial::NoRoomForTrade,
            Denial::Gone | Denial::NoGold => Denial::OfferChanged,
            other => other,
        });
        match (outcome, table.characters().map(owned_by)) {
            (Ok(()), _) => self.close(character, TradeState::Done, cx),
            (Err(Denial::Unsettled), _) => {}
            (Err(denial), [Some(first), Some(second)]) => {
                table.sides[0].follow(first, cx);
                table.sides[1].follow(second, cx);
                table.withdraw_agreements();
                table.show(TradeState::Open, Some(denial), cx);
            }
            (Err(_), _) => self.close(character, TradeState::Cancelled, cx),
        }
        cx.answer(closer, outcome);
    }

    pub(crate) fn tick(&mut self, realms: &Realms, cx: &mut Context) {
        let now = cx.now;
        self.withdraw_invitations(
            |host, it| it.lapses <= now || !can_trade([host, it.guest], realms),
            realms,
            cx,
        );
        let is_over =
            |table: &Table| !table.is_settling() && !can_trade(table.characters(), realms);
        let over: Vec<_> =
            self.tables.iter().filter(|(_, it)| is_over(it)).map(|(id, _)| *id).collect();
        over.into_iter().for_each(|character| self.close(character, TradeState::Cancelled, cx));
    }

    fn table(&mut self, character: CharacterId) -> Option<&mut Table> {
        self.tables.get_mut(self.seats.get(&character)?)
    }

    fn open_table(&mut self, character: CharacterId) -> Result<&mut Table, Denial> {
        let table = self.table(character).ok_or(Denial::NotTrading)?;
        if table.is_settling() { Err(Denial::TradeSettling) } else { Ok(table) }
    }

    fn close(&mut self, character: CharacterId, state: TradeState, cx: &mut Context) {
        if let Some(table) = self.seats.get(&character).and_then(|first| self.tables.remove(first))
        {
            table.show(state, None, cx);
            for character in table.characters() {
                self.seats.remove(&character);
            }
        }
    }

    fn withdraw_invitations(
        &mut self,
        is_over: impl Fn(CharacterId, &Invitation) -> bool,
        realms: &Realms,
        cx: &mut Context,
    ) {
        for (host, invitation) in self.invitations.extract_if(.., |host, it| is_over(*host, it)) {
            show_invitation([host, invitation.guest], TradeState::Cancelled, realms, cx);
        }
    }
}

fn can_trade(pair: [CharacterId; 2], realms: &Realms) -> bool {
    let [first, second] = pair.map(|character| realms[character].body.position);
    first.distance(second) <= TRADE_REACH_M
        && pair.iter().all(|it| {
            !realms[*it].body.is_dead() && (!realms.is_frozen(*it) || realms.is_halted(*it))
        })
}

fn show_invitation(
    [host, guest]: [CharacterId; 2],
    state: TradeState,
    realms: &Realms,
    cx: &mut Context,
) {
    for (to, other) in [(host, guest), (guest, host)] {
        let (with, they_asked) = (realms[other].name.clone(), other == host);
        let trade = Trade { state: state.into(), with, they_asked, ..Trade::default() };
        cx.tell(to, Message::Trade(trade.into()));
    }
}
