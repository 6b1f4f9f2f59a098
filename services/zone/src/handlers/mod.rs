//! A handler turns a request that moves value into a plan.
//!
//! It can read the zone and change nothing. Ordering, saving, retrying and answering are done for it.

mod economy;
mod journeys;
mod looks;
mod quests;
mod things;

use waystone_game::{
    Unit,
    content::Npc,
    transaction::{Belongings, Transaction},
};
use waystone_proto::{
    CharacterId, ObjectId,
    v1::{Denial, request::Kind},
};

use crate::{realms::Realms, travel::Teleport};

/// The player who asks. None of their earlier writes is still under way.
pub(crate) struct Actor<'a> {
    pub(crate) character: CharacterId,
    pub(crate) belongings: &'a Belongings,
    pub(crate) realms: &'a Realms,
    pub(crate) unix_seconds: u64,
    pub(crate) new_object_id: &'a mut dyn FnMut() -> ObjectId,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Plan {
    Submit(Transaction),
    Teleport(Teleport),
}

pub(crate) fn plan(request: &Kind, actor: Actor) -> Result<Plan, Denial> {
    match request {
        Kind::Move(request) => things::move_object(request, actor),
        Kind::Use(request) => things::use_object(request, actor),
        Kind::Sort(request) => things::sort(*request, actor),
        Kind::ChooseLooks(request) => looks::choose(*request, actor),
        Kind::Learn(request) => economy::learn(*request, actor),
        Kind::Buy(request) => economy::buy(*request, actor),
        Kind::Sell(request) => economy::sell(*request, actor),
        Kind::BuyBack(request) => economy::buy_back(*request, actor),
        Kind::Craft(request) => economy::craft(request, actor),
        Kind::Gather(request) => economy::gather(*request, actor),
        Kind::Accept(request) => quests::accept(*request, actor),
        Kind::Finish(request) => quests::finish(*request, actor),
        Kind::Abandon(request) => quests::abandon(*request, actor),
        Kind::Travel(request) => journeys::travel(request, actor),
        Kind::Pull(request) => things::pull(*request, actor),
        _ => Err(Denial::UnknownRequest),
    }
}

impl From<Transaction> for Plan {
    fn from(transaction: Transaction) -> Self {
        Self::Submit(transaction)
    }
}

impl<'a> Actor<'a> {
    fn alive(&self) -> Result<&'a Unit, Denial> {
        Some(&self.realms[self.character]).filter(|unit| !unit.body.is_dead()).ok_or(Denial::Dead)
    }

    /// It is asked again at each request, so nothing stays open for one who has walked off.
    fn near(&self, is_it: impl Fn(&Npc) -> bool, otherwise: Denial) -> Result<(), Denial> {
        let mut near = self.realms.land().npcs_near(self.alive()?.body.position);
        near.any(|npc| is_it(npc)).then_some(()).ok_or(otherwise)
    }
}
