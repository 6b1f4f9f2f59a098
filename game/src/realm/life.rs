//! Health: losing it, getting it back, dying and returning.

use std::sync::LazyLock;

use waystone_proto::{
    UnitId,
    limits::TICKS_PER_SECOND,
    snapshot::Motion,
    v1::{Cooldowns, Hit, UnitKind},
};

use super::{Happening, Realm, Unit, attack::CHEST, monsters::STROLL_RADIUS_M, unit::Lasting};
use crate::{
    Body,
    body::count_down,
    content::{Damage, EffectId, Lingering, Resistance, Skill},
};

static DEATH: LazyLock<EffectId> = LazyLock::new(|| EffectId::of("death"));
/// How long a dead helper or guest lies before it is gone.
const HELPER_LIES_TICKS: u32 = 3 * TICKS_PER_SECOND;
/// Beyond the longest reach, with a shot's overshoot and blast.
const FURTHEST_BLOW_M: f32 = 64.0;

/// Where harm came from.
#[derive(Clone, Copy, Default)]
pub(super) struct Source<'a> {
    pub(super) by: Option<UnitId>,
    pub(super) skill: Option<&'a Skill>,
}

impl Lasting {
    /// Doses do not add up. One that is running keeps its rhythm, so that renewing it quickly
    /// neither hurries nor puts off the next bite.
    pub(super) fn renew(&mut self, dose: Option<Lingering>, by: Option<UnitId>) {
        let Some(dose) = dose else { return };
        let held = &mut self.damage;
        let since_bite = (TICKS_PER_SECOND - held.ticks % TICKS_PER_SECOND) % TICKS_PER_SECOND;
        held.per_second =
            if held.ticks > 0 { held.per_second.max(dose.per_second) } else { dose.per_second };
        held.ticks = held.ticks.max(dose.seconds * TICKS_PER_SECOND - since_bite);
        self.by = by;
    }

    /// One tick. It bites once a second.
    fn bite(&mut self) -> Option<(u32, Option<UnitId>)> {
        let bites = count_down(&mut self.damage.ticks)
            && self.damage.ticks.is_multiple_of(TICKS_PER_SECOND);
        bites.then_some((self.damage.per_second, self.by))
    }
}

impl Realm {
    /// One tick of a unit's timers.
    pub(super) fn live(&mut self, id: UnitId) {
        let rules = &self.land.content.rules;
        let Some(unit) = self.units.get_mut(&id) else { return };
        let Cooldowns { potion_ticks, chat_ticks, story_ticks } = &mut unit.cooldowns;
        for ticks in [potion_ticks, chat_ticks, story_ticks] {
            count_down(ticks);
        }
        unit.abilities.tick(rules.energy_per_second);
        if unit.leaving || count_down(&mut unit.safe_ticks) {
            return;
        }
        if unit.body.is_dead() {
            return self.lie(id);
        } else if unit.is_guest && unit.aggro.is_calm() && unit.life().is_none() {
            return drop(self.units.swap_remove(&id));
        }
        if !count_down(&mut unit.fight_ticks)
            && (self.tick - unit.pulse).is_multiple_of(TICKS_PER_SECOND)
        {
            let regained = (unit.max_health as f32 * rules.recovery_share).ceil() as u32;
            unit.health = unit.health.saturating_add(regained).min(unit.max_health);
            if unit.health == unit.max_health {
                unit.threat = Default::default();
            }
        }

        let poison =
            unit.poison.bite().map(|(poison, by)| (Damage { poison, ..Damage::default() }, by));
        let burn =
            unit.burn.bite().map(|(magical, by)| (Damage { magical, ..Damage::default() }, by));
        for (damage, by) in poison.into_iter().chain(burn) {
            self.harm(id, damage, Source { by, skill: None });
        }
    }

    pub(super) fn harm(&mut self, id: UnitId, damage: Damage, Source { by, skill }: Source) {
        if !self.units.get(&id).is_some_and(Unit::can_be_harmed) || !self.admit_harm(id, by) {
            return;
        }
        let unit = &self.units[&id];
        let (is_monster, damage) = (unit.kind == UnitKind::Monster, after(unit.resistance, damage));
        let striker = by.filter(|by| self.units.contains_key(by));
        // Someone who has returned to the middle is not drawn back in by the poison that they left.
        let is_near = |by: &UnitId| self.units[by].gap_to(unit) <= FURTHEST_BLOW_M;
        let foe = striker.filter(|by| is_monster && (unit.threat.has(*by) || is_near(by)));
        if let Some(foe) = foe {
            self.provoke(id, foe);
        }
        let unit = &self.units[&id];
        if is_monster && damage >= unit.health + unit.abilities.shield && !self.could_answer(unit) {
            return self.give_up(id);
        }

        let (tick, delay) = (self.tick, self.land.content.rules.recovery_delay_ticks);
        let unit = &mut self.units[&id];
        let absorbed = unit.abilities.absorb(damage);
        let least = u32::from(unit.duel.is_some());
        let (damage, lost) = (damage - absorbed, (damage - absorbed).min(unit.health - least));
        (unit.health, unit.fight_ticks) = (unit.health - lost, delay);
        if let Some(foe) = foe {
            unit.threat.on_dealt(foe, lost, skill.map_or(1.0, |skill| skill.threat), tick);
        }
        let (by, skill) = (by.map_or(0, |by| by.0), skill.map_or(0, |skill| skill.id.0));
        let hit = Hit { unit: id.0, damage, by, health: unit.health, skill, absorbed };
        self.happenings.push(Happening::Hit(hit, unit.body.position));

        if let Some(striker) = striker.map(|by| &mut self.units[&by]) {
            if striker.aggro.is_engaged() {
                striker.threat.on_taken(id, lost + absorbed);
                striker.last_hit = tick;
            } else if !striker.body.is_dead() && (foe.is_some() || !is_monster) {
                striker.fight_ticks = delay;
            }
        }
        if hit.health == 0 {
            if is_monster {
                self.reward_those_who_fought(id);
            }
            self.kill(id);
            if let Some(milestone) = self.milestone_of(&self.units[&id]) {
                self.reach(milestone);
            }
        } else if hit.health == least {
            self.lose_duel(id);
        }
    }

    pub(super) fn kill(&mut self, id: UnitId) {
        let death_ticks = self.land.content.rules.death_ticks;
        if self.units[&id].kind == UnitKind::Player {
            self.break_cast(id, None);
            self.on_lists_with(id, |threat| threat.on_died(id));
        } else {
            self.end_fight(id);
        }
        let unit = &mut self.units[&id];
        let lying = Body::standing(unit.body.position, unit.body.yaw);
        unit.body.reset(Body { motion: Motion::Dead, ..lying });
        (unit.poison, unit.burn, unit.fight_ticks, unit.health) = Default::default();
        (unit.abilities.shield, unit.abilities.queued, unit.abilities.charging) =
            Default::default();
        unit.dead_ticks = match &unit.creature {
            Some(_) if unit.master.is_some() || unit.is_guest => HELPER_LIES_TICKS,
            _ if self.land.is_dungeon() => death_ticks,
            creature => creature.as_ref().and_then(|it| it.respawn_ticks).unwrap_or(death_ticks),
        };
        self.happenings.push(Happening::Effect(*DEATH, unit.up(CHEST, &self.land)));
    }

    /// One tick of being dead. The last is put off for as long as there is a reason to.
    fn lie(&mut self, id: UnitId) {
        let unit = &mut self.units[&id];
        if unit.dead_ticks > 1 {
            unit.dead_ticks -= 1;
        } else if unit.kind == UnitKind::Player {
            self.return_to_the_middle(id);
        } else if unit.master.is_some() || unit.is_guest || self.land.is_dungeon() {
            self.units.swap_remove(&id);
        } else {
            let (home, notice) = (unit.home, unit.creature.as_ref().map_or(0.0, |it| it.notice));
            let watchers = self.near_players.within(home, notice + STROLL_RADIUS_M).count();
            if notice == 0.0 || watchers == 0 {
                self.units[&id].dead_ticks = 0;
                self.units[&id].settle_at_home();
            }
        }
    }

    /// Unless a friend is half way through raising them.
    fn return_to_the_middle(&mut self, id: UnitId) {
        let mut casts =
            self.players.iter().filter_map(|it| self.units[it].abilities.casting.as_ref());
        if casts.any(|cast| cast.target == id && cast.skill.revives()) {
            return;
        }
        self.on_lists_with(id, |threat| threat.forget(id));
        let unit = &mut self.units[&id];
        unit.body.reset(Body::start());
        (unit.health, unit.dead_ticks) = (unit.max_health, 0);
        self.make_room_for(id);
        self.someone_appeared = true;
    }
}

fn after(resistance: Resistance, damage: Damage) -> u32 {
    let kinds = [
        (damage.physical, resistance.physical),
        (damage.magical, resistance.magical),
        (damage.poison, resistance.poison),
    ];
    kinds.iter().map(|(amount, resisted)| *amount as f32 * (1.0 - resisted)).sum::<f32>().round()
        as u32
}
