//! Choosing what a character looks like.

use waystone_game::{Appearance, transaction::Transaction};
use waystone_proto::v1::{ChooseLooks, Denial};

use super::{Actor, Plan};

pub(super) fn choose(request: ChooseLooks, actor: Actor) -> Result<Plan, Denial> {
    Ok(Transaction::choose_looks(actor.character, Appearance::unpack(request.looks)?).into())
}
