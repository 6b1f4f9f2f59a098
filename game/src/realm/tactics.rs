//! When monsters use their skills, and what is special to a boss: phases, growth and helpers.

use std::sync::Arc;

use waystone_proto::{UnitId, content::Summon, limits::TICKS_PER_SECOND};

use super::{Realm, Unit, abilities::Cast};
use crate::{
    content::{Aim, Skill},
    land::{Spawn, noise::Dice},
};

/// From the end of one of a monster's casts to the start of its next.
const BREATHER_TICKS: u32 = 2 * TICKS_PER_SECOND;
const MAX_HELPERS: usize = 16;
const HELPERS_APPEAR_AT_M: f32 = 3.0;

impl Unit {
    pub(super) fn is_boss(&self) -> bool {
        self.creature.as_ref().is_some_and(|creature| creature.boss.is_some())
    }

    /// A fight opens with plain blows. A later phase shows what is new in it at once.
    pub(super) fn enter_phase(&mut self, phase: usize) {
        (self.phase, self.revision) = (phase, self.revision + 1);
        if let Some(creature) = self.creature.clone().filter(|_| phase == 0) {
            for skill in &creature.phases[0].skills {
                self.abilities.start_cooldown(skill.id, skill.cooldown_ticks / 3);
            }
        }
    }
}

impl Realm {
    /// Begins the first of the monster's skills that is ready and would reach its prey.
    pub(super) fn use_a_skill(&mut self, id: UnitId, prey: UnitId) {
        let monster = &self.units[&id];
        let Some(creature) = &monster.creature else { return };
        if monster.abilities.recovery_ticks > 0
            || !monster.body.is_free(&monster.weapon)
            || !self.sees(monster, &self.units[&prey])
        {
            return;
        }
        let is_due = |skill: &&Arc<Skill>| {
            let (gap, distance) = {
                let prey = &self.units[&prey];
                (monster.gap_to(prey), monster.body.position.distance(prey.body.position))
            };
            monster.abilities.cooldown(skill.id) == 0
                && match skill.aim {
                    Aim::Foe => gap <= skill.reach(&monster.weapon),
                    _ if skill.harms() => distance <= skill.radius,
                    // It must not put off going home by casting at nobody.
                    _ => gap <= monster.weapon.reach,
                }
        };
        let Some(skill) = creature.phases[monster.phase].skills.iter().find(is_due).cloned() else {
            return;
        };
        self.with(id, |monster| monster.abilities.start_cooldown(skill.id, skill.cooldown_ticks));
        let (target, recovery) =
            (if skill.aim == Aim::Foe { prey } else { id }, skill.cast_ticks + BREATHER_TICKS);
        self.begin_cast(id, Cast { skill, target });
        self.with(id, |monster| monster.abilities.recovery_ticks = recovery);
    }

    /// Whom a monster's skill is aimed at: its target, or some of its foes by chance.
    pub(super) fn marks(&mut self, id: UnitId, Cast { skill, target }: &Cast) -> Vec<UnitId> {
        if skill.targets == 0 {
            return vec![*target];
        }
        let monster = &self.units[&id];
        let foes = monster.threat.players().filter_map(|player| self.units.get(&player));
        let in_range = foes.filter(|foe| {
            foe.can_be_harmed()
                && monster.gap_to(foe) <= skill.reach(&monster.weapon)
                && self.sees(monster, foe)
        });
        let mut marks: Vec<_> = in_range.map(|foe| foe.id).collect();
        while marks.len() > skill.targets as usize {
            let roll = self.units[&id].dice.between(0.0, marks.len() as f32);
            marks.swap_remove(roll as usize % marks.len());
        }
        marks
    }

    /// Each tick of a fight.
    pub(super) fn run_boss(&mut self, id: UnitId) {
        let monster = &mut self.units[&id];
        let Some(creature) = monster.creature.clone() else { return };
        let Some(boss) = &creature.boss else { return };

        // It never shrinks in a fight, or leaving would be a way to hurt it.
        let more = monster.threat.players().len().saturating_sub(1) as u32;
        let full = creature.health.saturating_add(boss.health_per_player.saturating_mul(more));
        if full > monster.max_health {
            let health =
                u64::from(monster.health) * u64::from(full) / u64::from(monster.max_health);
            (monster.health, monster.max_health) = (health as u32, full);
            monster.revision += 1;
        }
        let left = monster.health as f32 / monster.max_health as f32;
        if creature.phases.get(monster.phase + 1).is_some_and(|next| left < next.below) {
            monster.enter_phase(monster.phase + 1);
        }
    }

    pub(super) fn summon(&mut self, id: UnitId, summon: &Summon) {
        let land = self.land.clone();
        let Some(creature) = land.content.bestiary.named(&summon.monster) else { return };
        let caller = &self.units[&id];
        let (from, home, foes) =
            (caller.body.position, caller.home, caller.threat.players().collect::<Vec<_>>());
        // A helper's helpers are its master's, so that there is an end to them.
        let master = caller.master.unwrap_or(id);
        let room = MAX_HELPERS.saturating_sub(self.helpers_of(master).count());
        for _ in 0..room.min(summon.count as usize) {
            let mut dice = Dice::new(self.units[&id].dice.bits());
            let at = from + dice.direction() * HELPERS_APPEAR_AT_M;
            let helper = self.spawn_as(
                self.visitor_id(dice.bits() as u32),
                Spawn::alone(creature, home),
                dice,
            );
            self.with(helper, |unit| {
                unit.master = Some(master);
                let is_open = land.is_walkable(at) && land.can_see(from, at);
                unit.body.position = if is_open { at } else { from };
            });
            foes.iter().for_each(|foe| self.engage(helper, *foe));
        }
    }

    pub(super) fn dismiss_helpers(&mut self, id: UnitId) {
        for helper in self.helpers_of(id).collect::<Vec<_>>() {
            self.kill(helper);
        }
    }

    fn helpers_of(&self, id: UnitId) -> impl Iterator<Item = UnitId> {
        let serves = move |unit: &&Unit| unit.master == Some(id) && !unit.body.is_dead();
        let calls = self.units.get(&id).is_some_and(Unit::may_summon);
        self.units.values().take_while(move |_| calls).filter(serves).map(|unit| unit.id)
    }
}

impl Unit {
    fn may_summon(&self) -> bool {
        let phases = self.creature.iter().flat_map(|creature| &creature.phases);
        phases.flat_map(|phase| &phase.skills).any(|skill| skill.summon.is_some())
    }
}
