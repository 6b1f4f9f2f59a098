//! How a monster's fight begins and ends.
//!
//! A monster that is hurt goes for those who hurt it, from any distance. If it cannot get at them, it
//! runs home unharmable and heals, so that no spot and no weapon kills for free.

use waystone_proto::{UnitId, limits::TICKS_PER_SECOND};

use super::{Realm, Unit, threat::ThreatTable};
use crate::Body;

/// How long it goes on without getting any nearer to its prey, or to its home.
pub(super) const PATIENCE_TICKS: u32 = 5 * TICKS_PER_SECOND;
/// Less than this is only sliding along a wall or a shore.
const NEARER_M: f32 = 0.1;

#[derive(Debug, Clone, Copy, Default)]
pub(super) enum Aggro {
    #[default]
    Calm,
    Engaged(Approach),
    Returning(Approach),
}

/// Whether a run is getting anywhere.
#[derive(Debug, Clone, Copy)]
pub(super) struct Approach {
    pub(super) nearest_m: f32,
    pub(super) stalled_ticks: u32,
}

impl Approach {
    pub(super) const NEW: Self = Self { nearest_m: f32::INFINITY, stalled_ticks: 0 };

    /// One tick, with this far still to go. Gives how long it has been getting nowhere.
    pub(super) fn advance(&mut self, left_m: f32) -> u32 {
        self.stalled_ticks += 1;
        if left_m + NEARER_M < self.nearest_m {
            *self = Self { nearest_m: left_m, stalled_ticks: 0 };
        }
        self.stalled_ticks
    }

    /// It has turned to a goal this far away, which earns it no more patience until it gains on it.
    pub(super) fn turn(&mut self, left_m: f32) {
        self.nearest_m = left_m;
    }
}

impl Aggro {
    pub(super) fn is_calm(self) -> bool {
        matches!(self, Self::Calm)
    }

    pub(super) fn is_engaged(self) -> bool {
        matches!(self, Self::Engaged(_))
    }

    pub(super) fn is_returning(self) -> bool {
        matches!(self, Self::Returning(_))
    }
}

impl Unit {
    /// A monster that notices nothing is a target, and never fights back.
    pub(super) fn fights_back(&self) -> bool {
        self.creature.as_ref().is_some_and(|creature| creature.notice > 0.0)
    }
}

impl Realm {
    /// Puts the player on the list of the monster, and of its whole camp.
    pub(super) fn provoke(&mut self, monster: UnitId, player: UnitId) {
        let unit = &self.units[&monster];
        if unit.threat.has(player) {
            return;
        }
        let camp = unit.camp.and_then(|camp| self.camps.get(&camp)).cloned();
        for member in camp.unwrap_or_else(|| vec![monster]) {
            self.engage(member, player);
        }
    }

    pub(super) fn engage(&mut self, monster: UnitId, player: UnitId) {
        self.call_off_duel(player);
        let Some(unit) = self.units.get_mut(&monster).filter(|unit| unit.can_be_harmed()) else {
            return;
        };
        if unit.threat.entries.is_empty() {
            unit.life = self.dice.bits();
        }
        unit.threat.add(player);
        unit.fight_ticks = self.land.content.rules.recovery_delay_ticks;
        if unit.aggro.is_calm() && unit.fights_back() {
            (unit.aggro, unit.last_hit) = (Aggro::Engaged(Approach::NEW), self.tick);
            unit.enter_phase(0);
            self.engaged.insert(monster);
        }
    }

    /// For each monster whose fight the player is in.
    pub(super) fn on_lists_with(
        &mut self,
        player: UnitId,
        mut change: impl FnMut(&mut ThreatTable),
    ) {
        for monster in &self.engaged {
            let threat = &mut self.units[monster].threat;
            if threat.has(player) {
                change(threat);
            }
        }
    }

    /// Nobody on a monster's list gets their health back, or reads a scroll.
    pub(super) fn keep_in_the_fight(&mut self, monster: UnitId) {
        let delay = self.land.content.rules.recovery_delay_ticks;
        let fighters: Vec<_> = self.units[&monster].threat.players().chain([monster]).collect();
        for id in fighters {
            let unit = self.units.get_mut(&id).filter(|unit| unit.can_be_harmed());
            unit.into_iter().for_each(|unit| unit.fight_ticks = delay);
        }
    }

    pub(super) fn give_up(&mut self, id: UnitId) {
        self.end_fight(id);
        self.with(id, |monster| {
            (monster.poison, monster.burn, monster.body.restraints) = Default::default();
            monster.aggro = Aggro::Returning(Approach::NEW);
        });
    }

    /// By its death, or because it has given up.
    pub(super) fn end_fight(&mut self, id: UnitId) {
        self.break_cast(id, None);
        self.dismiss_helpers(id);
        self.clear_patches_of(id);
        self.engaged.remove(&id);
        self.with(id, |monster| {
            (monster.threat, monster.aggro, monster.preferred) = Default::default();
            monster.revision += 1;
        });
    }
}

impl Unit {
    /// Whole, and as if it had never fought.
    pub(super) fn settle_at_home(&mut self) {
        self.body.reset(Body::standing(self.home, self.body.yaw));
        self.max_health = self.creature.as_ref().map_or(self.max_health, |it| it.health);
        (self.aggro, self.threat, self.abilities, self.phase, self.fight_ticks) =
            Default::default();
        self.health = self.max_health;
        self.revision += 1;
    }
}
