//! The transactions of fighting: what a kill pays, and what a skill costs.

use glam::Vec2;
use waystone_proto::{
    CharacterId, CopyId, Milestone, ObjectId, SkillId,
    v1::{Denial, Sheet},
};

use super::{Step, Transaction};
use crate::{
    Reward,
    content::{Items, Loot, Skill},
    objects::{ItemOperation, Object},
    sheet,
};

/// What an operator gives. Nothing that the character already has is taken away.
#[derive(Debug, Clone, Default)]
pub struct Grant {
    pub gold: u32,
    pub level: u32,
    pub skills: Vec<SkillId>,
}

impl Transaction {
    /// A kill's gold and loot, and then a boss's daily reward. That is a transaction of its own, as
    /// it is refused to a character who has had it on this `day`.
    pub fn rewards(
        character: CharacterId,
        (reward, copy, day): (&Reward, CopyId, i64),
        items: &Items,
        mut new_id: impl FnMut() -> ObjectId,
    ) -> Vec<Self> {
        let mut make = |Loot { item, count, .. }| Object {
            owner: Some(character),
            ..items.make(new_id(), item, count)
        };
        let things: Vec<(Object, Vec2)> =
            reward.loot.iter().map(|(loot, at)| (make(*loot), *at)).collect();
        let mut kill = Self::new("loot", character).earning(character, reward.gold.into());
        if !things.is_empty() {
            kill = kill.then(character, Step::Item(ItemOperation::Loot(things)));
        }
        // An open land's boss returns, so each of its lives stands for a copy.
        let life = (CopyId((reward.life >> 1).max(1).cast_signed()), Milestone(0));
        let once = reward.milestone.map_or(life, |milestone| (copy, milestone));
        kill.milestone = reward.monster.boss.as_ref().map(|_| once);
        let (name, Some(boss)) = (&reward.monster.name, &reward.monster.boss) else {
            return Vec::from_iter((!kill.steps.is_empty()).then_some(kill));
        };
        let today =
            Step::Raise { key: sheet::rewarded_on(name), to: day, denial: Denial::HadToday };
        let mut daily = Self::new("daily reward", character)
            .then(character, today)
            .earning(character, boss.daily_gold.into());
        if let Some((loot, at)) = reward.daily_loot {
            daily = daily.then(character, Step::Item(ItemOperation::Award(make(loot), at)));
        }
        vec![kill.then(character, add(sheet::kills_of(name), 1)), daily]
    }

    pub fn learn(character: CharacterId, skill: &Skill) -> Self {
        Self::new("learn", character)
            .then(character, learn(skill.id))
            .paying(character, skill.price.into())
    }

    /// `now` is the character's sheet, which must be locked.
    pub fn grant(character: CharacterId, grant: &Grant, now: &Sheet) -> Self {
        let levels = i64::from(grant.level) - now.get(sheet::LEAST_LEVEL);
        let mut skills = grant.skills.clone();
        skills.sort();
        skills.dedup();
        let unknown = skills.into_iter().filter(|skill| !sheet::knows(now, *skill));
        let steps = unknown.map(learn).chain((levels > 0).then(|| add(sheet::LEAST_LEVEL, levels)));
        Self::new("grant", character)
            .earning(character, grant.gold.into())
            .then_all(character, steps)
    }

    /// Gold that comes from the game, and not from another player.
    pub(super) fn earning(self, character: CharacterId, gold: u64) -> Self {
        let gold = i64::try_from(gold).unwrap_or(i64::MAX);
        let steps = [add(sheet::GOLD, gold), add(sheet::GOLD_MADE, gold)];
        self.then_all(character, steps.into_iter().filter(|_| gold > 0))
    }

    pub(super) fn paying(self, character: CharacterId, gold: u64) -> Self {
        let gold = i64::try_from(gold).unwrap_or(i64::MAX);
        self.then_all(character, [debit(gold), add(sheet::GOLD_SPENT, gold)])
    }
}

pub(super) fn debit(gold: i64) -> Step {
    Step::Adjust { key: sheet::GOLD.to_owned(), by: -gold, denial: Denial::NoGold }
}

pub(super) fn add(key: impl Into<String>, by: i64) -> Step {
    Step::Adjust { key: key.into(), by, denial: Denial::TooMany }
}

fn learn(skill: SkillId) -> Step {
    Step::Raise { key: sheet::skill(skill), to: 1, denial: Denial::AlreadyLearnt }
}
