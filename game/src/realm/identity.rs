//! Ids that outlive a process. A unit has the same one in every layer of a land, so threat, credit,
//! targets and a client's figures all hold through a move.

use waystone_proto::{CharacterId, UnitId};

use super::{Realm, Unit};
use crate::land::noise::Dice;

/// Those below are the land's own: its spawns in order from 1, and then its NPCs.
const FIRST_PLAYER: u32 = 1 << 16;
/// Helpers and guests.
const FIRST_VISITOR: u32 = 1 << 31;
/// Flights and areas are numbered from somewhere below this, which takes four bytes to send.
const FIRST_EFFECT_BELOW: u64 = 1 << 27;

pub(super) struct Ids {
    last_resident: u32,
    last_effect: u32,
    /// For a player who comes. Their id may be one that was in use a moment ago.
    pub(super) revision: u32,
}

impl Ids {
    /// Each realm numbers its effects from a place of its own, so those that arrive keep their ids.
    pub(super) fn new(dice: &mut Dice) -> Self {
        Self {
            last_resident: 0,
            last_effect: (dice.bits() % FIRST_EFFECT_BELOW) as u32,
            revision: 0,
        }
    }

    pub(super) fn resident(&mut self) -> UnitId {
        self.last_resident += 1;
        UnitId(self.last_resident)
    }

    pub(super) fn effect(&mut self) -> u32 {
        self.last_effect = self.last_effect.wrapping_add(1);
        self.last_effect
    }

    pub(super) fn retire(&mut self, player: &Unit) {
        self.revision = self.revision.max(player.revision + 1) % (u32::MAX / 2);
    }
}

pub(super) fn is_a_players(id: UnitId) -> bool {
    (FIRST_PLAYER..FIRST_VISITOR).contains(&id.0)
}

impl Realm {
    pub(super) fn player_id(&self, character: CharacterId) -> UnitId {
        let count = FIRST_VISITOR - FIRST_PLAYER;
        let wanted = character.0.rem_euclid(count.into()) as u32;
        self.first_free(|tried| FIRST_PLAYER + (wanted + tried) % count)
    }

    /// `wanted` itself, if it is a visitor's and is free.
    pub(super) fn visitor_id(&self, wanted: u32) -> UnitId {
        self.first_free(|tried| wanted.wrapping_add(tried) | FIRST_VISITOR)
    }

    fn first_free(&self, nth: impl Fn(u32) -> u32) -> UnitId {
        let mut ids = (0..u32::MAX).map(|tried| UnitId(nth(tried)));
        ids.find(|id| !self.units.contains_key(id)).expect("no realm has that many units")
    }
}
