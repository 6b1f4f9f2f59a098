//! One open trade: what each side has laid out, and who has agreed.

use waystone_game::{
    objects::Parcel,
    sheet,
    transaction::{Belongings, Offer, Transaction},
};
use waystone_proto::{
    CharacterId, ObjectId,
    limits::MAX_OFFERED,
    v1::{self, Denial, Trade, TradeState, to_client::Message},
};

use crate::{Requester, context::Context};

pub(super) struct Table {
    pub(super) sides: [Side; 2],
    pub(super) revision: u32,
    /// Whoever agreed last, until they have their answer.
    pub(super) closer: Requester,
}

pub(super) struct Side {
    pub(super) character: CharacterId,
    name: String,
    pub(super) offer: Offer,
    pub(super) has_agreed: bool,
    /// The trade has come from another layer, and this client has yet to.
    pub(super) is_awaited: bool,
}

impl Table {
    pub(super) fn new(sides: [(CharacterId, String); 2], revision: u32) -> Self {
        let side = |(character, name)| Side {
            character,
            name,
            offer: Offer::default(),
            has_agreed: false,
            is_awaited: false,
        };
        Self { sides: sides.map(side), revision, closer: Requester::Nobody }
    }

    pub(super) fn characters(&self) -> [CharacterId; 2] {
        self.sides.each_ref().map(|side| side.character)
    }

    pub(super) fn side(&mut self, character: CharacterId) -> &mut Side {
        &mut self.sides[usize::from(self.sides[1].character == character)]
    }

    /// Both have agreed, and only the database can now say how it ends.
    pub(super) fn is_settling(&self) -> bool {
        self.sides.iter().all(|side| side.has_agreed)
    }

    pub(super) fn withdraw_agreements(&mut self) {
        self.revision = self.revision.wrapping_add(1);
        self.sides.iter_mut().for_each(|side| side.has_agreed = false);
    }

    pub(super) fn transaction(&self) -> Transaction {
        Transaction::trade(self.sides.each_ref().map(|side| (side.character, &side.offer)))
    }

    pub(super) fn show(&self, state: TradeState, denial: Option<Denial>, cx: &mut Context) {
        let [first, second] = &self.sides;
        for (mine, theirs) in [(first, second), (second, first)] {
            let trade = Trade {
                state: state.into(),
                with: theirs.name.clone(),
                mine: Some(mine.shown()),
                theirs: Some(theirs.shown()),
                revision: self.revision,
                they_asked: false,
                denial: denial.map(Into::into),
            };
            cx.tell(mine.character, Message::Trade(trade.into()));
        }
    }
}

impl Side {
    /// In place of what was offered of the same stack. A count of 0 takes it back.
    pub(super) fn lay_out(
        &mut self,
        id: ObjectId,
        count: Option<u32>,
        owned: &Belongings,
        cx: &mut Context,
    ) -> Result<(), Denial> {
        let parcel = (count != Some(0))
            .then(|| owned.bag.parcel(id, count, cx.new_object_id()))
            .transpose()?;
        let mut parcels = self.offer.parcels.clone();
        parcels.retain(|earlier| earlier.source != id);
        parcels.extend(parcel);
        let parcels = outermost(parcels);
        if parcels.len() > MAX_OFFERED {
            return Err(Denial::TooMany);
        }
        self.offer.parcels = parcels;
        Ok(())
    }

    /// Makes the offer match what is now owned. False if it did already.
    pub(super) fn follow(&mut self, owned: &Belongings, cx: &mut Context) -> bool {
        let as_it_is = |parcel: &Parcel| match owned.bag.has(parcel) {
            true => Some(parcel.clone()),
            false => {
                owned.bag.parcel(parcel.source, Some(parcel.thing.count), cx.new_object_id()).ok()
            }
        };
        let offer = Offer {
            parcels: outermost(self.offer.parcels.iter().filter_map(as_it_is).collect()),
            gold: self.offer.gold.min(owned.sheet.get(sheet::GOLD)),
        };
        std::mem::replace(&mut self.offer, offer) != self.offer
    }

    pub(super) fn shown(&self) -> v1::Offer {
        let objects =
            self.offer.parcels.iter().zip(0..).flat_map(|(parcel, slot)| parcel.show(slot));
        v1::Offer {
            objects: objects.collect(),
            gold: self.offer.gold.cast_unsigned(),
            agreed: self.has_agreed,
        }
    }
}

/// What is in an offered pouch goes with the pouch, and must not be shown twice.
fn outermost(parcels: Vec<Parcel>) -> Vec<Parcel> {
    let is_inside = |parcel: &Parcel| parcels.iter().any(|outer| outer.holds(parcel.source));
    parcels.iter().filter(|parcel| !is_inside(parcel)).cloned().collect()
}
