//! What blows earn: experience, gold and loot from a monster, and wood from a tree. But for
//! experience the realm only says so, and they come to be when the zone has stored them.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use waystone_proto::{Milestone, TreeId, UnitId};

use super::{Happening, Realm, Unit, attack::CHEST};
use crate::{
    Content,
    content::{Creature, EffectId, Goal, Loot},
    heading,
    land::{Tree, noise::Dice},
};

const LOOT_SPREAD_M: f32 = 0.4;
/// The cosine of the widest angle at which a tree is still ahead.
const AHEAD: f32 = 0.3;

#[derive(Debug, Clone)]
pub enum Prize {
    Kill(Reward),
    Timber(TreeId, Loot),
}

/// One player's own roll for one kill. Each thing comes with where it falls.
#[derive(Debug, Clone)]
pub struct Reward {
    pub monster: Arc<Creature>,
    /// Tells this kill from any other, in whichever zone the fight ends.
    pub life: u64,
    pub gold: u32,
    pub loot: Vec<(Loot, Vec2)>,
    /// What a boss gives if this is the player's first kill of it today.
    pub daily_loot: Option<(Loot, Vec2)>,
    /// Only a dungeon's boss has one.
    pub milestone: Option<Milestone>,
}

impl Unit {
    pub(super) fn gain_experience(&mut self, experience: u64, content: &Content) {
        let rules = &content.rules;
        // What it has beyond that is kept, as another layer's content may allow a higher level.
        let left_to_gain = rules.experience_for(rules.max_level).saturating_sub(self.experience);
        self.experience += experience.min(left_to_gain);
        let level = rules.level(self.experience);
        if level > self.level {
            (self.level, self.max_health) = (level, self.outfit.max_health(level, content));
            // A last arrow may earn a level for the dead, but does not raise them.
            self.health = if self.body.is_dead() { 0 } else { self.max_health };
            self.revision += 1;
        }
    }
}

impl Realm {
    /// With the player who earned each, since this was last called.
    pub fn take_prizes(&mut self) -> Vec<(UnitId, Prize)> {
        std::mem::take(&mut self.prizes)
    }

    /// A stump is as solid as the trunk was, so bodies move alike whether they know of it or not.
    pub fn stumps(&self) -> impl Iterator<Item = TreeId> {
        self.stumps.iter().copied()
    }

    /// Whether that is news.
    pub fn set_felled(&mut self, tree: TreeId, felled: bool) -> bool {
        if felled { self.stumps.insert(tree) } else { self.stumps.remove(&tree) }
    }

    pub(super) fn reward_those_who_fought(&mut self, id: UnitId) {
        let unit = &self.units[&id];
        // Helpers come without end, so they give nothing.
        let Some(monster) = unit.creature.clone().filter(|_| unit.master.is_none()) else { return };
        let (at, spread) = (unit.body.position, LOOT_SPREAD_M + 2.0 * unit.girth());
        let milestone = self.milestone_of(unit);
        let (life, mut dice) = (unit.life, Dice::new(self.units[&id].dice.bits()));
        for credit in self.credit_for(id) {
            let player = credit.player;
            let Some(unit) = self.units.get(&player) else { continue };
            let feet = unit.body.position;
            self.gain_experience(player, credit.share_of(monster.experience_at(unit.level)));
            self.units[&player]
                .count(1, |goal| matches!(goal, Goal::Kill(name) if *name == monster.name));

            let mut loot = Vec::new();
            for entry in &monster.loot {
                if dice.between(0.0, 1.0) < entry.chance {
                    let spot = at + dice.direction() * spread;
                    let is_open = self.land.is_walkable(spot) && self.land.can_see(at, spot);
                    loot.push((*entry, if is_open { spot } else { at }));
                }
            }
            let choices = monster.boss.as_ref().map_or(&[][..], |boss| &boss.daily_loot);
            let daily_loot = choose(choices, &mut dice).map(|loot| (loot, feet));
            let (gold, monster) = (dice.within(monster.gold), monster.clone());
            self.prizes.push((
                player,
                Prize::Kill(Reward { monster, life, gold, loot, daily_loot, milestone }),
            ));
        }
    }

    pub(super) fn gain_experience(&mut self, id: UnitId, experience: u64) {
        let unit = &mut self.units[&id];
        let level = unit.level;
        unit.gain_experience(experience, &self.land.content);
        if unit.level > level {
            let at = unit.up(CHEST, &self.land);
            self.happenings.push(Happening::Effect(EffectId::of("level up"), at));
        }
    }

    /// A player's blow that had no foe to turn to goes on into a tree, if one is ahead.
    pub(super) fn chop(&mut self, id: UnitId) {
        let (unit, content) = (&self.units[&id], &self.land.content);
        let (from, facing) = (unit.body.position, heading(unit.body.yaw));
        let is_struck = |tree: &Tree| {
            !self.stumps.contains(&tree.id)
                && (tree.at - from).normalize_or_zero().dot(facing) > AHEAD
        };
        let away = |tree: &Tree| tree.at.distance_squared(from);
        let trees = self.land.trees_within(from, unit.weapon.reach).filter(is_struck);
        let (Some(tree), Some(wood)) =
            (trees.min_by(|a, b| away(a).total_cmp(&away(b))), content.items.wood)
        else {
            return;
        };
        let cut = Vec3::new(tree.at.x, self.land.terrain.height(tree.at) + 1.0, tree.at.y);
        self.happenings.push(Happening::Effect(EffectId::of("wood impact"), cut));
        let blows = self.cuts.entry(tree.id).or_default();
        *blows += 1;
        if *blows >= content.rules.blows_to_fell {
            self.cuts.remove(&tree.id);
            self.prizes.push((id, Prize::Timber(tree.id, wood)));
        }
    }
}

/// One of them, with their chances as weights.
fn choose(choices: &[Loot], dice: &mut Dice) -> Option<Loot> {
    let last = choices.last()?;
    let mut roll = dice.between(0.0, choices.iter().map(|loot| loot.chance).sum());
    let chosen = choices.iter().find(|loot| {
        roll -= loot.chance;
        roll < 0.0
    });
    Some(*chosen.unwrap_or(last))
}
