//! The one path by which anything strikes anything: aim, land the blow, and apply the weapon.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use waystone_proto::{UnitId, v1::UnitKind};

use super::{Happening, Realm, Unit, life::Source};
use crate::{
    content::{Blow, Damage, Skill, Weapon},
    swing::{self, Beat},
    yaw_towards,
};

/// Where on a body a blow is aimed, as a share of its height.
pub(super) const CHEST: f32 = 0.65;
/// More than the widest girth, and what anyone moves between a tick's survey and its end.
const SURVEY_SLACK_M: f32 = 3.0;

/// A weapon or a skill in use. It outlives its wielder, as an arrow does.
#[derive(Clone)]
pub(super) struct Attack {
    pub(super) by: Option<UnitId>,
    /// Out of a duel players strike only monsters, and everything else strikes only players.
    pub(super) foes: UnitKind,
    pub(super) opponent: Option<UnitId>,
    pub(super) weapon: Weapon,
    /// With the wielder's level and gear added in.
    pub(super) blow: Blow,
    pub(super) skill: Option<Arc<Skill>>,
}

impl Realm {
    pub(super) fn on_beat(&mut self, id: UnitId, beat: Beat) {
        match beat {
            Beat::Began => drop(self.aim_swing(id, true)),
            Beat::Blow => self.end_swing(id),
            Beat::CastEnded => self.finish_cast(id),
        }
    }

    /// Turns to the swing's target. Once it has begun, it cannot turn to another.
    fn aim_swing(&mut self, id: UnitId, is_new: bool) -> Option<(UnitId, Vec3)> {
        let unit = &self.units[&id];
        let (from, foes) = (unit.body.position, unit.foes());
        let in_reach = |other: &&Unit| {
            other.kind == foes
                && other.can_be_harmed()
                && unit.gap_to(other) <= unit.weapon.reach
                && self.sees(unit, other)
        };
        let chosen = if is_new { unit.opponent().or(unit.preferred) } else { unit.target };
        let nearest = || self.nearest_foe(foes, from, unit.weapon.reach + unit.girth(), |_| true);
        let target = chosen.and_then(|id| self.units.get(&id)).filter(in_reach);
        let target = target.or_else(|| (is_new && unit.duel.is_none()).then(nearest).flatten());
        let target = target.map(|target| (target.id, target.up(CHEST, &self.land)));
        self.with(id, |unit| {
            // Nobody may start a fight from behind the safety of their arrival.
            if is_new {
                unit.safe_ticks = 0;
            }
            unit.target = target.map(|(id, _)| id);
            if let Some(towards) = target.and_then(|(_, at)| (at.xz() - from).try_normalize()) {
                unit.body.yaw = yaw_towards(towards);
            }
        });
        target
    }

    fn end_swing(&mut self, id: UnitId) {
        let unit = &self.units[&id];
        let (attack, from) = (self.attack_of(unit), unit.body.position);
        let may_chop = unit.foes() == UnitKind::Monster && unit.target.is_none();
        match self.aim_swing(id, false) {
            target if attack.blow.projectile.is_some() => {
                self.launch(id, attack, target.map(|(_, at)| at))
            }
            Some((target, at)) => self.land_blow(&attack, Some(target), at, from),
            None if may_chop => self.chop(id),
            None => {}
        }
    }

    /// The sea swings at whoever stands in it, and misses if they have got out in time.
    pub(super) fn wade(&mut self, id: UnitId) {
        let (Some(sea), Some(unit)) =
            (&self.land.plan.population.sea_hazard, self.units.get_mut(&id))
        else {
            return;
        };
        let (weapon, at) = (sea.weapon, unit.up(0.0, &self.land));
        let (is_wading, mut lands) = (at.y < 0.0 && unit.can_be_harmed(), false);
        swing::advance(&mut unit.wading_ms, is_wading, swing::TICK_MS, &weapon, |beat| {
            lands |= beat == Beat::Blow
        });
        if lands && is_wading {
            let attack = Attack {
                by: None,
                foes: UnitKind::Player,
                opponent: None,
                weapon,
                blow: weapon.blow,
                skill: None,
            };
            self.land_blow(&attack, Some(id), at.with_y(0.0), at.xz());
        }
    }

    /// At `at`, on `target` if there is one, and on every other foe within the blast.
    pub(super) fn land_blow(
        &mut self,
        attack: &Attack,
        target: Option<UnitId>,
        at: Vec3,
        from: Vec2,
    ) {
        // A skill has a look of its own.
        if attack.skill.is_none() {
            self.happenings.push(Happening::Effect(attack.weapon.impact, at));
        }
        if let Some(target) = target {
            self.strike(attack, target, from);
        }
        if attack.blow.blast > 0.0 {
            self.blast(attack, target, at.xz());
        }
    }

    pub(super) fn blast(&mut self, attack: &Attack, spared: Option<UnitId>, at: Vec2) {
        let caught = self.foes_within(attack.foes, at, attack.blow.blast).map(|foe| foe.id);
        for other in caught.filter(|id| Some(*id) != spared).collect::<Vec<_>>() {
            self.strike(attack, other, at);
        }
    }

    pub(super) fn sees(&self, unit: &Unit, other: &Unit) -> bool {
        self.land.can_see(unit.body.position, other.body.position)
    }

    /// Those that no wall hides from `middle`.
    pub(super) fn foes_within(
        &self,
        foes: UnitKind,
        middle: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = &Unit> {
        let survey =
            if foes == UnitKind::Player { &self.near_players } else { &self.near_monsters };
        survey
            .within(middle, radius + SURVEY_SLACK_M)
            .filter_map(|(_, id)| self.units.get(id))
            .filter(move |foe| {
                foe.can_be_harmed()
                    && foe.body.position.distance(middle) <= radius + foe.girth()
                    && self.land.can_see(middle, foe.body.position)
            })
    }

    pub(super) fn nearest_foe(
        &self,
        foes: UnitKind,
        to: Vec2,
        radius: f32,
        counts: impl Fn(&&Unit) -> bool,
    ) -> Option<&Unit> {
        let away = |foe: &Unit| foe.body.position.distance_squared(to);
        self.foes_within(foes, to, radius).filter(counts).min_by(|a, b| away(a).total_cmp(&away(b)))
    }

    pub(super) fn attack_of(&self, unit: &Unit) -> Attack {
        let (weapon, mut blow) = (unit.weapon, unit.weapon.blow);
        if unit.kind == UnitKind::Player {
            let Damage { physical, magical, poison } = &mut blow.damage;
            // Of equals, the last is taken, and so physical.
            let largest = [poison, magical, physical].into_iter().max_by_key(|amount| **amount);
            let bonus = self.land.content.rules.damage_bonus(unit.level, weapon.swing_ms);
            largest.into_iter().for_each(|amount| *amount += bonus);
        }
        let blow = blow.times(unit.outfit.power());
        Attack {
            by: Some(unit.id),
            foes: unit.foes(),
            opponent: unit.opponent(),
            weapon,
            blow,
            skill: None,
        }
    }

    pub(super) fn strike(&mut self, attack: &Attack, target: UnitId, from: Vec2) {
        let Attack { by, blow, skill, .. } = attack;
        let is_open = |unit: &Unit| unit.can_be_harmed() && attack.may_hit(unit);
        if !self.units.get(&target).is_some_and(is_open) || !self.admit_harm(target, *by) {
            return;
        }
        let unit = &mut self.units[&target];
        if !unit.is_boss() {
            unit.body.restrain(blow, unit.body.position - from);
        }
        unit.poison.renew(blow.poison.filter(|_| unit.resistance.poison < 1.0), *by);
        unit.burn.renew(blow.burn.filter(|_| unit.resistance.magical < 1.0), *by);
        let can_be_stopped =
            unit.abilities.casting.as_ref().is_some_and(|it| !it.skill.unstoppable);
        let interrupts = can_be_stopped && skill.as_ref().is_some_and(|skill| skill.interrupt);
        if interrupts || unit.body.exertion.cast_ticks == 0 {
            self.break_cast(target, *by);
        }

        self.harm(target, blow.damage, Source { by: *by, skill: skill.as_deref() });
        let taunt = skill.as_ref().map_or(0, |skill| skill.taunt_ticks);
        let unit = &mut self.units[&target];
        if let Some(by) = by.filter(|by| taunt > 0 && unit.threat.has(*by)) {
            unit.threat.on_taunted(by, self.tick + taunt);
        }
    }
}
