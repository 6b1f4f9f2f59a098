//! The forms in which a unit is shown and saved.

use waystone_proto::{
    limits::MAX_ENERGY,
    snapshot::{Afflictions, HealthScale, UnitState},
    v1::{Bar, CharacterState, Cooldowns, OwnState, Sheet, Sighting, Vitals},
};

use super::unit::{DEAD_TICKS, DODGE_TICKS, Lasting, Unit};
use crate::Body;

impl Unit {
    /// What others see.
    pub fn state(&self) -> UnitState {
        let Body { position, yaw, motion, .. } = self.body;
        UnitState {
            id: self.id,
            x: position.x,
            z: position.y,
            stride: self.stride.into(),
            yaw,
            motion,
            afflictions: self.afflictions(),
            health_steps: HealthScale(self.max_health).steps(self.health),
            swing: (self.body.swing_progress(&self.weapon) * 256.0) as u8,
        }
    }

    /// What others are told when it comes into sight.
    pub fn sighting(&self) -> Sighting {
        let max_health = HealthScale(self.max_health).steps(self.max_health).into();
        Sighting {
            kind: self.kind.into(),
            name: self.name.clone(),
            max_health,
            full_health: Some(self.max_health).filter(|full| *full != max_health),
            weapon: self.weapon.item.0,
            level: self.level,
            looks: self.looks,
            gear: self.outfit.worn().map(|item| item.0).collect(),
            target: self.preferred.map_or(0, |target| target.0),
            phase: if self.is_boss() { self.phase as u32 + 1 } else { 0 },
            returning: self.aggro.is_returning(),
            tag: self.tag.clone(),
        }
    }

    /// What its own client is told.
    pub fn own_state(&self) -> OwnState {
        OwnState {
            weapon: self.weapon.item.0,
            health: self.health,
            experience: self.experience,
            afflictions: self.afflictions().bits().into(),
            ticks_until_return: self.dead_ticks,
            ticks_until_potion: self.cooldowns.potion_ticks,
            energy_spent: MAX_ENERGY - self.abilities.energy(),
            ticks_until_skill: self.abilities.recovery_ticks,
            in_fight: self.is_in_a_fight(),
            shield: self.abilities.shield,
            ..self.body.own_state()
        }
    }

    pub fn bar(&self) -> Bar {
        self.abilities.to_bar()
    }

    /// Changes whenever [`Unit::bar`] has to be sent again.
    pub fn bar_revision(&self) -> u32 {
        self.abilities.revision
    }

    /// The dead are saved as they will return, whole and in the middle, with the time left to wait.
    pub fn saved_state(&self) -> CharacterState {
        if self.duel.is_some() {
            let mut unit = self.clone();
            unit.forget_duel();
            return unit.saved_state();
        }
        let lasting = |lasting: Lasting| Some(lasting.damage).filter(|damage| damage.ticks > 0);
        let vitals = Vitals {
            experience: self.experience,
            health: Some(self.health).filter(|health| (1..self.max_health).contains(health)),
            cooldowns: Some(self.cooldowns).filter(|any| *any != Cooldowns::default()),
            restraints: self.body.own_state().restraints,
            poison: lasting(self.poison),
            burn: lasting(self.burn),
            fight_ticks: self.fight_ticks,
        };
        CharacterState {
            place: (!self.body.is_dead()).then(|| self.body.place()),
            vitals: Some(vitals),
            progress: self.saved_progress(),
        }
    }

    /// Never `None`, which would leave what is stored as it is.
    fn saved_progress(&self) -> Option<Sheet> {
        let mut progress = self.progress.clone();
        progress.set(DEAD_TICKS, self.dead_ticks.into());
        progress.set(DODGE_TICKS, self.body.exertion.dodge_ticks.into());
        self.abilities.save(&mut progress);
        Some(progress)
    }

    fn afflictions(&self) -> Afflictions {
        let timers = [
            (Afflictions::POISONED, self.poison.damage.ticks),
            (Afflictions::BURNING, self.burn.damage.ticks),
            (Afflictions::SLOWED, self.body.restraints.slow_ticks),
            (Afflictions::STUNNED, self.body.restraints.stun_ticks),
            (Afflictions::SHIELDED, self.abilities.shield),
        ];
        timers.into_iter().filter(|(_, ticks)| *ticks > 0).map(|(flag, _)| flag).collect()
    }
}
