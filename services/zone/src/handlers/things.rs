//! Moving, using and sorting what one has.

use waystone_game::{
    objects::{Destination, ItemOperation},
    transaction::{BodyEffect, Step, Transaction},
};
use waystone_proto::{
    ObjectId,
    v1::{Denial, Move, Pull, Sort, Use},
};

use super::{Actor, Plan, journeys::recall};

pub(super) fn move_object(request: &Move, actor: Actor) -> Result<Plan, Denial> {
    let to = Destination::of(request).ok_or(Denial::UnknownRequest)?;
    if to == Destination::Ground && actor.realms.ground_of(actor.character).is_full() {
        return Err(Denial::GroundFull);
    }
    let is_banked = |id| actor.belongings.bag.is_banked(id);
    let goes_to_the_bank = match to {
        Destination::Bank { .. } => true,
        Destination::Container { id, .. } => is_banked(id),
        _ => false,
    };
    if goes_to_the_bank || is_banked(ObjectId(request.object)) {
        actor.near(|npc| npc.banks, Denial::NoBanker)?;
    }
    let operation = ItemOperation::Move {
        object: ObjectId(request.object),
        count: request.count,
        to,
        at: actor.alive()?.body.position,
        split: (actor.new_object_id)(),
    };
    Ok(Transaction::of("move", actor.character, operation).into())
}

pub(super) fn use_object(request: &Use, actor: Actor) -> Result<Plan, Denial> {
    let Actor { character, belongings, realms, .. } = actor;
    let (unit, id, content) = (actor.alive()?, ObjectId(request.object), &realms.land().content);
    let missing =
        realms.ground_of(character).things().get(id).map_or(Denial::Gone, |_| Denial::NotHeld);
    let (object, _) = belongings.bag.get(id).ok_or(missing)?;
    let item = content.items.get(object.item).ok_or(Denial::NoUse)?;
    let spend = ItemOperation::Spend(id);
    belongings.bag.after(&spend, content)?;
    match item.potion {
        Some(potion) => {
            unit.may_drink()?;
            let heal = Step::Body(BodyEffect::Drink(potion));
            Ok(Transaction::of("drink", character, spend).then(character, heal).into())
        }
        None if item.recall => {
            recall(unit, realms.land(), Transaction::of("recall", character, spend))
        }
        None => Err(Denial::NoUse),
    }
}

pub(super) fn sort(Sort { bank }: Sort, actor: Actor) -> Result<Plan, Denial> {
    if bank {
        actor.near(|npc| npc.banks, Denial::NoBanker)?;
    }
    Ok(Transaction::of("sort", actor.character, ItemOperation::Sort { bank }).into())
}

/// The door opens once SQL has it, so that it is still open after a crash.
pub(super) fn pull(Pull { lever }: Pull, actor: Actor) -> Result<Plan, Denial> {
    let Actor { character, realms, .. } = actor;
    let milestone = realms.realm_of(character).lever(realms[character].id, lever)?;
    Ok(Transaction::new("lever", character).once(realms.copy_of(character), milestone).into())
}
