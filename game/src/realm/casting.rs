//! The life of one use of a skill: asked for, queued, begun, and then done or broken.

use std::sync::Arc;

use waystone_proto::{
    SkillId, UnitId,
    limits::{QUEUE_TICKS, TICKS_PER_SECOND},
    v1::{Denial, SkillStage, SkillUse, UnitKind},
};

use super::{Happening, Realm, Unit, abilities::Cast};
use crate::{
    Vec2,
    content::{Aim, Goal, Skill, Slot},
    yaw_towards,
};

/// A target may have moved this far out of range by the time that a skill lands.
const LEEWAY_M: f32 = 2.0;

impl Unit {
    pub(super) fn is_casting(&self) -> bool {
        self.abilities.casting.is_some()
    }

    /// Until it could begin the skill, as far as time alone keeps it from that.
    fn ticks_until(&self, skill: &Skill, energy_per_second: u32) -> (u32, u32) {
        let (abilities, own) = (&self.abilities, self.body.exertion);
        let current = abilities.casting.as_ref().map(|cast| &*cast.skill);
        let owed = skill.energy + current.map_or(0, |current| current.energy);
        let repeat = current.filter(|it| *it == skill).map_or(0, |it| it.cooldown_ticks);
        let busy = [abilities.cooldown(skill.id), abilities.recovery_ticks, own.dash_ticks];
        (
            busy.into_iter().fold(own.cast_ticks + repeat, u32::max),
            (owed.saturating_sub(abilities.energy()) * TICKS_PER_SECOND)
                .div_ceil(energy_per_second),
        )
    }
}

impl Realm {
    /// A player asks to use a skill. It begins with their next step, or as soon after as it can.
    pub fn cast(
        &mut self,
        id: UnitId,
        skill: SkillId,
        target: Option<UnitId>,
    ) -> Result<(), Denial> {
        let (unit, content) = (&self.units[&id], &self.land.content);
        let skill = content.skills.get(skill).ok_or(Denial::NoSuchSkill)?.clone();
        let (busy, tired) = unit.ticks_until(&skill, content.rules.energy_per_second);
        let refusals = [
            (!unit.known.contains(&skill.id), Denial::NotLearnt),
            (!unit.abilities.bar.contains(&skill.id), Denial::NotOnBar),
            (unit.body.is_dead(), Denial::Dead),
            (unit.leaving, Denial::OnTheMove),
            (unit.body.restraints.stun_ticks > QUEUE_TICKS, Denial::Stunned),
            (busy > QUEUE_TICKS, Denial::TooSoon),
            (tired > QUEUE_TICKS, Denial::NoEnergy),
        ];
        refusals
            .into_iter()
            .try_for_each(|(holds, denial)| if holds { Err(denial) } else { Ok(()) })?;
        skill.suits(&unit.weapon, unit.outfit.item(Slot::OffHand).is_some())?;
        let target = self.aim(unit, &skill, target)?;
        // It may also have to wait for the inputs that say that the player has stopped.
        self.units[&id].abilities.queued = Some((Cast { skill, target }, 2 * QUEUE_TICKS));
        Ok(())
    }

    pub fn set_bar(&mut self, id: UnitId, slot: usize, skill: SkillId) -> Result<(), Denial> {
        let unit = &mut self.units[&id];
        let bar = &mut unit.abilities.bar;
        if slot >= bar.len() {
            return Err(Denial::BadSlot);
        } else if !unit.known.contains(&skill) {
            return Err(Denial::NotLearnt);
        } else if unit.fight_ticks > 0 {
            return Err(Denial::InAFight);
        }
        match bar.iter().position(|other| *other == skill) {
            Some(other) => bar.swap(slot, other),
            None => bar[slot] = skill,
        }
        unit.abilities.revision += 1;
        Ok(())
    }

    /// After each step of a unit that has a skill under way or queued.
    pub(super) fn follow_casts(&mut self, id: UnitId) {
        let unit = &mut self.units[&id];
        let own = unit.body.exertion;
        if let Some(cast) = unit.abilities.charging.take_if(|_| own.dash_ticks == 0) {
            let (unit, target) = (&self.units[&id], self.units.get(&cast.target));
            if target.is_some_and(|target| {
                unit.gap_to(target) <= unit.weapon.reach + LEEWAY_M && self.sees(unit, target)
            }) {
                self.take_effect(id, &cast);
            }
        }
        if own.cast_ticks == 0 {
            self.break_cast(id, None);
        }
        let unit = &mut self.units[&id];
        let Some((cast, patience)) = unit.abilities.queued.take() else { return };
        let waits = unit.ticks_until(&cast.skill, self.land.content.rules.energy_per_second)
            != (0, 0)
            || unit.body.restraints.stun_ticks > 0
            || cast.skill.cast_ticks > 0 && unit.stride != Vec2::ZERO;
        match waits {
            true if patience > 0 => unit.abilities.queued = Some((cast, patience - 1)),
            false if self.is_still_good(id, &cast) => self.begin_cast(id, cast),
            _ => self.tell_of(id, &cast, SkillStage::Broken, None),
        }
    }

    pub(super) fn begin_cast(&mut self, id: UnitId, cast: Cast) {
        let towards = self.units[&cast.target].body.position - self.units[&id].body.position;
        let unit = &mut self.units[&id];
        unit.safe_ticks = 0;
        unit.abilities.recovery_ticks = self.land.content.rules.skill_interval_ticks;
        // One who is running keeps facing the way that they run.
        if towards != Vec2::ZERO && (unit.stride == Vec2::ZERO || cast.skill.charge) {
            unit.body.yaw = yaw_towards(towards);
        }
        unit.body.exertion.cast_ticks = cast.skill.cast_ticks;
        unit.abilities.casting = Some(cast.clone());
        if cast.skill.cast_ticks == 0 {
            return self.finish_cast(id);
        }
        self.tell_of(id, &cast, SkillStage::Began, None);
        if self.units[&id].kind != UnitKind::Player && cast.skill.harms() {
            self.warn_of(id, &cast);
        }
    }

    pub(super) fn finish_cast(&mut self, id: UnitId) {
        let Some(cast) = self.units[&id].abilities.casting.take() else { return };
        let is_player = self.units[&id].kind == UnitKind::Player;
        if is_player && !self.is_still_good(id, &cast) {
            return self.tell_of(id, &cast, SkillStage::Broken, None);
        }
        self.tell_of(id, &cast, SkillStage::Done, None);
        if is_player {
            self.units[&id].abilities.pay_for(&cast.skill);
            self.units[&id].count(1, |goal| *goal == Goal::Cast);
        }
        if !cast.skill.charge {
            return self.take_effect(id, &cast);
        }
        let (unit, target) = (&self.units[&id], &self.units[&cast.target]);
        let length = (unit.gap_to(target) - unit.weapon.reach * 0.7).max(0.0);
        let way = (target.body.position - unit.body.position).normalize_or_zero() * length;
        let unit = &mut self.units[&id];
        unit.body.charge(way, &unit.weapon);
        unit.abilities.charging = Some(cast);
    }

    /// It costs a player nothing.
    pub(super) fn break_cast(&mut self, id: UnitId, by: Option<UnitId>) {
        let unit = &mut self.units[&id];
        if let Some(cast) = unit.abilities.casting.take() {
            unit.body.exertion.cast_ticks = 0;
            self.call_off_warnings(id, cast.skill.id);
            self.tell_of(id, &cast, SkillStage::Broken, by);
        }
    }

    /// The unit that was named, or else the player's target, or else the nearest that would do.
    fn aim(
        &self,
        unit: &Unit,
        skill: &Arc<Skill>,
        named: Option<UnitId>,
    ) -> Result<UnitId, Denial> {
        let reach = skill.reach(&unit.weapon);
        let is_near = |other: &&Unit| unit.gap_to(other) <= reach && self.sees(unit, other);
        let fit = |id: Option<UnitId>| self.units.get(&id?).filter(|it| would_do(skill, unit, it));
        let chosen = fit(named.or(unit.opponent()).or(unit.preferred));
        let here = unit.body.position;
        let fallback = match skill.aim {
            Aim::Caster => return Ok(unit.id),
            _ if named.is_some() => None,
            Aim::Foe if unit.duel.is_some() => None,
            Aim::Foe => self.nearest_foe(UnitKind::Monster, here, reach, |_| true),
            Aim::Friend if skill.revives() => {
                let near = self
                    .near_players
                    .within(here, reach)
                    .filter(|it| fit(Some(*it.1)).is_some_and(|dead| self.sees(unit, dead)));
                fit(near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| *id))
            }
            // A heal that is meant for a friend must not be spent on the caster.
            Aim::Friend => chosen.is_none().then_some(unit),
        };
        let denial = match chosen {
            Some(target) if self.sees(unit, target) => Denial::TooFar,
            Some(_) => Denial::OutOfSight,
            None => Denial::NoTarget,
        };
        chosen.filter(is_near).or(fallback).map(|target| target.id).ok_or(denial)
    }

    fn is_still_good(&self, id: UnitId, Cast { skill, target }: &Cast) -> bool {
        let unit = &self.units[&id];
        let is_fit = |target: &Unit| {
            would_do(skill, unit, target)
                && unit.gap_to(target) <= skill.reach(&unit.weapon) + LEEWAY_M
                && self.sees(unit, target)
        };
        !unit.leaving
            && !unit.body.is_dead()
            && skill.suits(&unit.weapon, unit.outfit.item(Slot::OffHand).is_some()).is_ok()
            && self.units.get(target).is_some_and(is_fit)
    }

    fn tell_of(&mut self, id: UnitId, cast: &Cast, stage: SkillStage, by: Option<UnitId>) {
        let (skill, target, by) = (cast.skill.id.0, cast.target.0, by.map_or(0, |by| by.0));
        let news = SkillUse { unit: id.0, skill, stage: stage.into(), target, by };
        self.happenings.push(Happening::Skill(news, self.units[&id].body.position));
    }
}

fn would_do(skill: &Skill, caster: &Unit, target: &Unit) -> bool {
    match skill.aim {
        Aim::Caster => true,
        Aim::Foe if caster.duel.is_some() => caster.is_fighting(target.id),
        Aim::Foe => target.kind == UnitKind::Monster && target.can_be_harmed(),
        Aim::Friend => {
            target.kind == UnitKind::Player
                && !target.leaving
                && caster.may_help(target)
                && target.body.is_dead() == skill.revives()
        }
    }
}
