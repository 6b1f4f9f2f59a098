//! Duels. They cost and give nothing: each duellist is saved as they were when it began, and is
//! put back so when it ends. Anything else that harms either of them breaks it up first.

use glam::Vec2;
use waystone_proto::{
    UnitId,
    limits::TICKS_PER_SECOND,
    v1::{self, Denial, DuelState, Restraints, UnitKind},
};

use super::{Realm, Unit, attack::Attack};
use crate::body::count_down;

const REACH_M: f32 = 10.0;
const RING_RADIUS_M: f32 = 15.0;
const COUNTDOWN_TICKS: u32 = 3 * TICKS_PER_SECOND;
/// Two healers might never finish.
const LONGEST_TICKS: u32 = 180 * TICKS_PER_SECOND;

/// One side of a duel. The opponent has the other.
#[derive(Debug, Clone, Copy)]
pub(super) struct Duel {
    pub(super) opponent: UnitId,
    pub(super) ring: Vec2,
    pub(super) ticks_left: u32,
    pub(super) health_before: u32,
}

impl Duel {
    fn countdown_ticks(&self) -> u32 {
        self.ticks_left.saturating_sub(LONGEST_TICKS)
    }
}

impl Unit {
    pub fn opponent(&self) -> Option<UnitId> {
        self.duel.map(|duel| duel.opponent)
    }

    /// Whether the countdown of a duel with `other` is over.
    pub(super) fn is_fighting(&self, other: UnitId) -> bool {
        self.duel.is_some_and(|duel| duel.opponent == other && duel.countdown_ticks() == 0)
    }

    /// Nobody helps a duellist, and a duellist helps nobody.
    pub(super) fn may_help(&self, other: &Self) -> bool {
        self.id == other.id || self.duel.is_none() && other.duel.is_none()
    }

    /// Puts right all that the duel has done.
    pub(super) fn forget_duel(&mut self) {
        if let Some(duel) = self.duel.take() {
            self.health = duel.health_before.min(self.max_health);
            let swing_ms = self.body.restraints.swing_ms;
            self.body.restraints = Restraints { swing_ms, ..Restraints::default() };
            (self.poison, self.burn, self.fight_ticks) = Default::default();
        }
    }

    fn may_duel(&self) -> Result<(), Denial> {
        let is_ailing = self.poison.damage.ticks + self.burn.damage.ticks > 0;
        match () {
            () if self.duel.is_some() => Err(Denial::Duelling),
            () if self.body.is_dead() => Err(Denial::Dead),
            () if self.leaving => Err(Denial::OnTheMove),
            () if self.is_in_a_fight() || is_ailing => Err(Denial::InAFight),
            () => Ok(()),
        }
    }
}

impl Attack {
    /// One that was made in a duel passes through everyone but the opponent.
    pub(super) fn may_hit(&self, unit: &Unit) -> bool {
        self.opponent
            .is_none_or(|id| id == unit.id && self.by.is_some_and(|by| unit.is_fighting(by)))
    }
}

impl Realm {
    /// Why the first of the two cannot duel the second now.
    pub fn may_duel(&self, pair: [UnitId; 2]) -> Result<(), Denial> {
        let [Some(first), Some(second)] = pair.map(|id| self.units.get(&id)) else {
            return Err(Denial::NobodyToDuel);
        };
        first.may_duel()?;
        if first.id == second.id
            || second.kind != UnitKind::Player
            || first.gap_to(second) > REACH_M
        {
            return Err(Denial::NobodyToDuel);
        }
        second.may_duel().map_err(|_| Denial::TheyAreBusy)
    }

    /// The ring is round the spot half way between them.
    pub fn begin_duel(&mut self, pair @ [first, second]: [UnitId; 2]) -> Result<(), Denial> {
        self.may_duel(pair)?;
        let ring = self.units[&first].body.position.midpoint(self.units[&second].body.position);
        for (id, opponent) in [(first, second), (second, first)] {
            let unit = &mut self.units[&id];
            let (ticks_left, health_before) = (COUNTDOWN_TICKS + LONGEST_TICKS, unit.health);
            unit.duel = Some(Duel { opponent, ring, ticks_left, health_before });
            (unit.safe_ticks, unit.duel_outcome) = (0, None);
        }
        Ok(())
    }

    /// Does nothing to one who is in no duel.
    pub fn lose_duel(&mut self, id: UnitId) {
        self.end_duel(id, DuelState::Lost, DuelState::Won);
    }

    /// The player's duel, or how their last one ended.
    pub fn duel_of(&self, id: UnitId) -> Option<v1::Duel> {
        let unit = &self.units[&id];
        let Some(duel) = unit.duel else { return unit.duel_outcome.as_deref().cloned() };
        let countdown_ticks = duel.countdown_ticks();
        let state = if countdown_ticks > 0 { DuelState::Countdown } else { DuelState::Fighting };
        Some(v1::Duel {
            state: state.into(),
            with: self.units[&duel.opponent].name.clone(),
            unit: duel.opponent.0,
            they_asked: false,
            x: duel.ring.x,
            z: duel.ring.y,
            radius: RING_RADIUS_M,
            countdown_ticks,
        })
    }

    /// Each tick of a player's. A duel counts as a fight, so no health returns by itself.
    pub(super) fn referee(&mut self, id: UnitId) {
        let unit = &mut self.units[&id];
        let Some(duel) = &mut unit.duel else { return };
        unit.fight_ticks = self.land.content.rules.recovery_delay_ticks;
        if unit.body.position.distance(duel.ring) > RING_RADIUS_M {
            self.lose_duel(id);
        } else if !count_down(&mut duel.ticks_left) {
            self.call_off_duel(id);
        }
    }

    /// Whether `by` may harm `id`, as a player may only their opponent. If it is anything else that
    /// does, a duel is called off, so that the harm is real.
    pub(super) fn admit_harm(&mut self, id: UnitId, by: Option<UnitId>) -> bool {
        let is_player =
            |id: &UnitId| self.units.get(id).is_some_and(|it| it.kind == UnitKind::Player);
        if let Some(by) = by.filter(|by| is_player(by) && is_player(&id)) {
            return self.units[&id].is_fighting(by);
        }
        self.call_off_duel(id);
        true
    }

    pub(super) fn call_off_duel(&mut self, id: UnitId) {
        self.end_duel(id, DuelState::Cancelled, DuelState::Cancelled);
    }

    fn end_duel(&mut self, id: UnitId, own: DuelState, theirs: DuelState) {
        let Some(opponent) = self.units.get(&id).and_then(Unit::opponent) else { return };
        let sides = [(id, own), (opponent, theirs)].map(|(id, state)| {
            (id, self.duel_of(id).map(|duel| v1::Duel { state: state.into(), ..duel }))
        });
        for (id, outcome) in sides {
            let unit = &mut self.units[&id];
            unit.forget_duel();
            unit.duel_outcome = outcome.map(Box::new);
        }
    }
}
