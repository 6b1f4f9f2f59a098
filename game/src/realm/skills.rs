//! What a skill does when it lands: its parts, each applied to foes or to friends.

use std::sync::Arc;

use glam::Vec2;
use waystone_proto::{
    UnitId,
    v1::{Heal, UnitKind},
};

use super::{
    Happening, Realm, Unit,
    abilities::Cast,
    attack::{Attack, CHEST},
};
use crate::{
    Body,
    content::{Aim, Blow, Damage, Skill},
};

/// Help that has a radius goes to this many, the most hurt first.
const MAX_HELPED: usize = 8;

/// A skill with its caster's level, gear and weapon counted in. It outlives the cast, in a warning
/// or a patch.
#[derive(Clone)]
pub(super) struct Spell {
    pub(super) skill: Arc<Skill>,
    pub(super) caster: UnitId,
    pub(super) friends: UnitKind,
    pub(super) attack: Option<Attack>,
    potency: f32,
}

impl Realm {
    pub(super) fn spell(&self, id: UnitId, skill: &Arc<Skill>) -> Spell {
        let unit = &self.units[&id];
        let level = if unit.kind == UnitKind::Player { unit.level } else { 1 };
        let potency = self.land.content.rules.potency(level) * unit.outfit.power();

        let swing = self.attack_of(unit);
        let share = skill.weapon_damage * 2000.0 / unit.weapon.swing_ms as f32;
        let (own, weapons) = (skill.blow.times(potency), swing.blow.times(share).damage);
        let damage = Damage {
            physical: own.damage.physical + weapons.physical,
            magical: own.damage.magical + weapons.magical,
            poison: own.damage.poison + weapons.poison,
        };
        // A skill that is a plain use of the weapon flies as the weapon's shots do.
        let shoots = skill.aim == Aim::Foe && skill.range.is_none() && skill.radius == 0.0;
        let projectile =
            own.projectile.or(swing.blow.projectile.filter(|_| shoots && !skill.charge));
        let blow = Blow { damage, projectile, blast: skill.radius, ..own };
        let attack = skill.harms().then(|| Attack { blow, skill: Some(skill.clone()), ..swing });
        Spell { skill: skill.clone(), caster: id, friends: unit.kind, attack, potency }
    }

    pub(super) fn take_effect(&mut self, id: UnitId, Cast { skill, target }: &Cast) {
        let spell = self.spell(id, skill);
        let (caster, target) =
            (&self.units[&id], self.units.get(target).unwrap_or(&self.units[&id]));
        let (from, mark, target) = (caster.body.position, target.up(CHEST, &self.land), target.id);
        let at = Vec2::new(mark.x, mark.z);
        // A monster's harm is done by its warnings, where they lie.
        let was_announced = caster.kind != UnitKind::Player && skill.harms();

        match &spell.attack {
            Some(_) if was_announced => {}
            Some(attack) if attack.blow.projectile.is_some() => {
                self.launch(id, attack.clone(), Some(mark))
            }
            Some(attack) => {
                self.land_blow(attack, Some(target).filter(|_| skill.aim == Aim::Foe), mark, from)
            }
            None => {}
        }
        if skill.radius > 0.0 {
            self.help_around(&spell, at);
        } else {
            self.help(&spell, if skill.aim == Aim::Friend { target } else { id });
        }
        if !was_announced {
            self.lay_patch(spell, at);
        }
        if let Some(summon) = &skill.summon {
            self.summon(id, summon);
        }
    }

    /// One second of a patch.
    pub(super) fn pulse(&mut self, spell: &Spell, at: Vec2) {
        if let Some(attack) = &spell.attack {
            self.blast(attack, None, at);
        }
        self.help_around(spell, at);
    }

    pub(super) fn strike_with(&mut self, spell: &Spell, target: UnitId, from: Vec2) {
        if let Some(attack) = &spell.attack {
            self.strike(attack, target, from);
        }
    }

    fn help_around(&mut self, spell: &Spell, at: Vec2) {
        if !spell.skill.helps() {
            return;
        }
        let mut friends: Vec<_> = self.foes_within(spell.friends, at, spell.skill.radius).collect();
        let health = |unit: &Unit| unit.health as f32 / unit.max_health as f32;
        friends.sort_by(|a, b| health(a).total_cmp(&health(b)));
        for friend in friends.iter().take(MAX_HELPED).map(|unit| unit.id).collect::<Vec<_>>() {
            self.help(spell, friend);
        }
    }

    fn help(&mut self, Spell { skill, caster, potency, .. }: &Spell, target: UnitId) {
        let scaled = |amount: u32| (amount as f32 * potency).round() as u32;
        let is_barred = |friend: &Unit| {
            self.units.get(caster).map_or(friend.duel.is_some(), |it| !it.may_help(friend))
        };
        if is_barred(&self.units[&target]) {
            return;
        }
        let unit = &mut self.units[&target];
        let (before, revived) = (unit.health, unit.body.is_dead());
        if revived != skill.revives() {
            return;
        } else if revived {
            unit.body.reset(Body::standing(unit.body.position, unit.body.yaw));
            (unit.health, unit.dead_ticks) =
                ((unit.max_health as f32 * skill.revive).ceil() as u32, 0);
        }
        unit.health = unit.health.saturating_add(scaled(skill.heal)).min(unit.max_health);
        let amount = unit.health - before;
        let shielded = skill
            .shield
            .map_or(0, |(absorbs, ticks)| unit.abilities.raise_shield(scaled(absorbs), ticks));
        if amount > 0 {
            let heal = Heal { unit: target.0, amount, by: caster.0, skill: skill.id.0, revived };
            self.happenings.push(Happening::Heal(heal, unit.body.position));
        }
        // Healing one who needs none earns neither threat nor credit.
        if amount + shielded > 0 && self.units.get(caster).is_some_and(Unit::can_be_harmed) {
            self.on_lists_with(target, |threat| {
                threat.on_helped(*caster, target, amount + shielded)
            });
        }
    }
}
