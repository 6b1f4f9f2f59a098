//! An open trade changes layer with its two players.

use waystone_game::{sheet, transaction::Belongings};
use waystone_proto::{
    CharacterId, ObjectId,
    v1::{OpenTrade, TradeState},
};

use super::{Table, Trades};
use crate::{context::Context, realms::Realms};

impl Trades {
    pub(crate) fn pairs(&self) -> Vec<[CharacterId; 2]> {
        self.tables.values().map(Table::characters).collect()
    }

    pub(crate) fn is_trading(&self, character: CharacterId) -> bool {
        self.seats.contains_key(&character)
    }

    pub(crate) fn pack(&self, is_member: impl Fn(CharacterId) -> bool) -> Vec<OpenTrade> {
        let tables =
            self.tables.values().filter(|table| table.characters().into_iter().all(&is_member));
        let pack = |table: &Table| OpenTrade {
            characters: table.characters().map(|character| character.0).into(),
            offers: table.sides.iter().map(|side| side.shown()).collect(),
            revision: table.revision,
        };
        tables.map(pack).collect()
    }

    /// Each offer is laid out again from what its player owns. An agreement stands only if both are
    /// then just as they were shown. `owned_by` knows only the members who have come.
    pub(crate) fn unpack<'a>(
        &mut self,
        trade: &OpenTrade,
        owned_by: impl Fn(CharacterId) -> Option<&'a Belongings>,
        realms: &Realms,
        cx: &mut Context,
    ) {
        let (&[first, second], offers @ [_, _]) = (&trade.characters[..], &trade.offers[..]) else {
            return;
        };
        let pair = [first, second].map(CharacterId);
        let [Some(mine), Some(theirs)] =
            pair.map(|it| owned_by(it).filter(|_| !self.is_trading(it) && first != second))
        else {
            return;
        };
        let mut table = Table::new(pair.map(|it| (it, realms[it].name.clone())), trade.revision);
        for ((side, offer), owned) in table.sides.iter_mut().zip(offers).zip([mine, theirs]) {
            for object in offer.objects.iter().filter(|object| object.container == 0) {
                side.lay_out(ObjectId(object.id), Some(object.count), owned, cx).ok();
            }
            side.offer.gold = offer.gold.cast_signed().min(owned.sheet.get(sheet::GOLD)).max(0);
            (side.has_agreed, side.is_awaited) = (offer.agreed, true);
        }
        if table.is_settling()
            || !table.sides.iter().zip(offers).all(|(side, offer)| side.shown() == *offer)
        {
            table.withdraw_agreements();
        }
        self.seats.extend(pair.map(|it| (it, pair[0])));
        self.tables.insert(pair[0], table);
    }

    /// A trade outlasts a connection only in a move.
    pub(crate) fn on_attached(
        &mut self,
        character: CharacterId,
        realms: &Realms,
        cx: &mut Context,
    ) {
        match self.table(character) {
            Some(table)
                if table
                    .sides
                    .iter()
                    .any(|side| side.character == character && side.is_awaited) =>
            {
                table.side(character).is_awaited = false;
                table.show(TradeState::Open, None, cx);
            }
            _ => self.leave(character, realms, cx),
        }
    }
}
