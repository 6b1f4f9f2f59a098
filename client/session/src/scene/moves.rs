//! A scene that goes on in another layer. Its figures, flights and warnings stay as they are, and its
//! count of ticks runs on, so that nothing on the screen blinks.

use rustc_hash::FxHashMap;
use waystone_proto::{
    UnitId,
    limits::TICKS_PER_SECOND,
    v1::{Resumed, TradeState},
};

use super::Scene;

/// A player who is in the other layer is shown for this long, as one of the two is about to follow.
const PLAYER_STAYS_TICKS: u32 = TICKS_PER_SECOND * 3 / 2;
/// Time for a zone to introduce a crowd.
const OTHER_STAYS_TICKS: u32 = TICKS_PER_SECOND / 2;
const NEIGHBOURS_M: f32 = 20.0;

#[derive(Default)]
pub(super) struct Continuity {
    /// The zone has named the layer that the player is about to move to.
    is_expected: bool,
    /// What is added to the zone's ticks to give the scene's.
    tick_offset: u32,
    /// Units that the zone does not vouch for, each with the tick at which it goes.
    unconfirmed: FxHashMap<UnitId, u32>,
}

impl Scene {
    pub(crate) fn expect_move(&mut self, is_expected: bool) {
        self.continuity.is_expected = is_expected;
    }

    pub(crate) fn own_tick(&self, zones: u32) -> u32 {
        zones.wrapping_add(self.continuity.tick_offset)
    }

    pub(super) fn zones_tick(&self, own: u32) -> u32 {
        own.wrapping_sub(self.continuity.tick_offset)
    }

    /// The player's steps go on from `old` in any case, and the rest if the zone says that it has `resumed`.
    pub(crate) fn carry_on(&mut self, old: Self, resumed: Option<Resumed>, now: web_time::Instant) {
        self.own.carry_on(old.own, &self.land, now);
        let (Some(resumed), Some(mut clock)) = (resumed, old.clock) else { return };
        let (tick, rename) = (clock.newest_tick(), |id: UnitId| {
            UnitId(*resumed.renamed.get(&id.0).unwrap_or(&id.0))
        });
        self.continuity.tick_offset = tick.wrapping_sub(resumed.tick);
        (clock.understood, self.began_in) = (0, old.began_in);
        (self.clock, self.effects, self.spells) = (Some(clock), old.effects, old.spells);
        self.spells.rename(rename);
        for (id, mut other) in old.others.into_all() {
            let stays = if other.is_player() { PLAYER_STAYS_TICKS } else { OTHER_STAYS_TICKS };
            other.rename(rename(id));
            self.continuity.unconfirmed.insert(rename(id), tick.saturating_add(stays));
            self.others.insert(rename(id), other);
        }
        (self.target, self.engaged) = (old.target.map(rename), old.engaged.map(rename));
        (self.abilities.pressed, self.rankings) = (old.abilities.pressed, old.rankings);
        self.trade =
            old.trade.filter(|trade| resumed.is_trading && trade.state == TradeState::Open);
        self.duel = old.duel.filter(|duel| resumed.is_duelling && duel.is_under_way());
    }

    /// The zone says that a unit has left sight.
    pub(super) fn lose_sight_of(&mut self, id: UnitId) {
        let is_neighbour =
            self.other(id).is_some_and(|it| it.is_player() && self.gap_to(it) <= NEIGHBOURS_M);
        if self.continuity.is_expected && is_neighbour {
            self.continuity
                .unconfirmed
                .insert(id, self.newest_tick().saturating_add(PLAYER_STAYS_TICKS));
        } else {
            self.others.remove(id);
        }
    }

    pub(super) fn confirm(&mut self, id: UnitId) {
        if !self.continuity.unconfirmed.is_empty() {
            self.continuity.unconfirmed.remove(&id);
        }
    }

    pub(super) fn forget_unconfirmed(&mut self, tick: u32) {
        for (id, _) in self.continuity.unconfirmed.extract_if(|_, until| *until <= tick) {
            self.others.remove(id);
        }
    }
}
