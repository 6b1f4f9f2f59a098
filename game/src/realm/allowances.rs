//! What a player does besides moving and striking, and how often they may.

use waystone_proto::{UnitId, v1::Denial};

use super::{Realm, Unit};
use crate::{
    Content, Outfit,
    content::Goal,
    sheet,
    transaction::{Belongings, BodyEffect},
};

impl Unit {
    pub fn may_drink(&self) -> Result<(), Denial> {
        if self.duel.is_some() {
            Err(Denial::Duelling)
        } else if self.health == self.max_health {
            Err(Denial::FullHealth)
        } else if self.cooldowns.potion_ticks > 0 {
            Err(Denial::TooSoon)
        } else {
            Ok(())
        }
    }

    pub fn apply(&mut self, effect: BodyEffect, content: &Content) {
        match effect {
            BodyEffect::Experience(gain) => self.gain_experience(gain.into(), content),
            BodyEffect::Crafted(item, count) => {
                self.count(count, |goal| *goal == Goal::Craft(item))
            }
            BodyEffect::ResetCounts(quest) => self.reset_counts(quest),
            BodyEffect::Drink(potion) => {
                self.cooldowns.potion_ticks = potion.cooldown_ticks;
                if !self.body.is_dead() {
                    self.health = self.health.saturating_add(potion.heal).min(self.max_health);
                }
            }
        }
    }
}

impl Realm {
    /// Changes a body, and shows it to those near.
    pub fn apply(&mut self, id: UnitId, effect: BodyEffect) {
        let unit = &mut self.units[&id];
        let level = unit.level;
        unit.apply(effect, &self.land.content);
        if unit.level > level {
            self.play("level up", id);
        } else if let BodyEffect::Drink(_) = effect {
            self.play("heal", id);
        }
    }

    /// Makes a player's body match what they now own: their gear, skills, quests and any level granted.
    pub fn equip(&mut self, id: UnitId, Belongings { bag, sheet }: &Belongings) {
        let (content, unit) = (&self.land.content, &mut self.units[&id]);
        let outfit = Outfit::of(bag, content);
        let weapon = *outfit.weapon(content);
        if unit.weapon.item != weapon.item {
            // A swing under way goes on from just after its blow, so changing hands gains nothing.
            let swing = &mut unit.body.restraints.swing_ms;
            *swing = swing.map(|_| weapon.hit_at_ms);
        }
        let looks = crate::Appearance::stored(sheet);
        unit.revision += u32::from((unit.outfit, unit.looks) != (outfit, looks));
        unit.looks = looks;
        (unit.outfit, unit.weapon, unit.resistance) = (outfit, weapon, outfit.resistance());
        unit.max_health = outfit.max_health(unit.level, content);
        unit.health = unit.health.min(unit.max_health);

        let skills = content.skills.taught().map(|skill| skill.id);
        unit.known = skills.filter(|skill| sheet::knows(sheet, *skill)).collect();
        unit.abilities.fill_bar(&unit.known);
        let quests = content.quests.iter().filter(|it| sheet.get(&sheet::on_quest(it.id)) > 0);
        unit.quests = quests.cloned().collect();

        let least = sheet.get(sheet::LEAST_LEVEL).clamp(1, content.rules.max_level.into()) as u32;
        let lacking = content.rules.experience_for(least).saturating_sub(unit.experience);
        self.gain_experience(id, lacking);
    }

    /// Counts one line of chat against the player.
    pub fn allow_line(&mut self, id: UnitId) -> Result<(), Denial> {
        let rules = self.land.content.rules;
        let owed = self.units[&id].cooldowns.chat_ticks + rules.chat_interval_ticks;
        if owed > rules.chat_burst * rules.chat_interval_ticks {
            return Err(Denial::TooFast);
        }
        self.with(id, |unit| unit.cooldowns.chat_ticks = owed);
        Ok(())
    }

    pub fn allow_story(&mut self, id: UnitId) -> Result<(), Denial> {
        if self.units[&id].cooldowns.story_ticks > 0 {
            return Err(Denial::TooSoon);
        }
        let interval = self.land.content.rules.story_interval_ticks;
        self.with(id, |unit| unit.cooldowns.story_ticks = interval);
        Ok(())
    }

    pub fn refund_story(&mut self, id: UnitId) {
        self.with(id, |unit| unit.cooldowns.story_ticks = 0);
    }
}
