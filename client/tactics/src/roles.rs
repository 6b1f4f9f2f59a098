//! The three roles, and the skills that each puts on its bar. A skill is judged by its parts.

use std::time::{Duration, Instant};

use waystone_game::{
    Content,
    content::{Aim, Damage, Skill, Slot},
};
use waystone_proto::{SkillId, limits::BAR_SLOTS};
use waystone_session::{Ask, Scene, Session};

/// The level that raiders are given.
pub const LEVEL: u32 = 10;
const ASK_AGAIN: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Hold,
    Hurt,
    Heal,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Revive,
    Heal,
    /// A shield for the caster alone.
    Guard,
    Shield,
    Interrupt,
    Taunt,
    Threat,
    Damage,
}

/// Keeps a bot's bar as its role wants it.
#[derive(Default)]
pub(crate) struct Bar {
    asked: Option<Instant>,
}

/// All that a trainer teaches by then.
pub fn skills_at_level(content: &Content, level: u32) -> impl Iterator<Item = SkillId> {
    content.skills.taught().filter(move |skill| skill.level <= Some(level)).map(|skill| skill.id)
}

impl Role {
    /// In this order, so that a group that is short has the roles that it needs most.
    pub const GROUP: [Self; 5] = [Self::Hold, Self::Heal, Self::Hurt, Self::Hurt, Self::Hurt];

    pub fn of_nth(raider: u64) -> Self {
        Self::GROUP[raider as usize % Self::GROUP.len()]
    }

    /// Of the skills that the player can use. Those that do the most for their energy come first.
    pub(crate) fn bar(self, scene: &Scene) -> Vec<SkillId> {
        let has_off_hand = scene.outfit.item(Slot::OffHand).is_some();
        let taught = scene.land.content.skills.taught();
        let mut usable: Vec<_> = taught
            .filter(|it| scene.knows(it) && it.suits(scene.weapon(), has_off_hand).is_ok())
            .collect();
        let worth = |skill: &Skill| damage(skill, scene) / skill.energy.max(1) as f32;
        usable.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        let take = |purpose| {
            let place = usable.iter().position(|skill| Purpose::of(skill) == Some(purpose))?;
            Some(usable.remove(place).id)
        };
        self.purposes().into_iter().filter_map(take).collect()
    }

    fn purposes(self) -> [Purpose; BAR_SLOTS] {
        use Purpose::*;
        match self {
            Self::Hold => [Taunt, Taunt, Threat, Guard, Interrupt, Damage],
            Self::Hurt => [Interrupt, Revive, Damage, Damage, Damage, Damage],
            Self::Heal => [Heal, Heal, Shield, Revive, Interrupt, Damage],
        }
    }
}

impl Bar {
    /// Whether it is so, or it is too late for that.
    pub(crate) fn arrange(&mut self, role: Role, session: &mut Session, now: Instant) -> bool {
        let Some(scene) = session.scene().filter(|it| !it.condition.in_fight) else { return true };
        let wanted = role.bar(scene);
        let is_arranged =
            wanted.iter().zip(scene.bar()).all(|(id, it)| it.is_some_and(|it| it.id == *id));
        if !is_arranged && self.asked.is_none_or(|at| now - at >= ASK_AGAIN) {
            self.asked = Some(now);
            for (slot, skill) in wanted.into_iter().enumerate() {
                session.ask(Ask::SetBar { slot, skill });
            }
        }
        is_arranged
    }
}

impl Purpose {
    /// A charge has none, as it may end in a warning.
    pub(crate) fn of(skill: &Skill) -> Option<Self> {
        let parts = [
            (skill.revives(), Self::Revive),
            (skill.heal > 0, Self::Heal),
            (skill.shield.is_some() && skill.aim == Aim::Caster, Self::Guard),
            (skill.shield.is_some(), Self::Shield),
            (skill.interrupt, Self::Interrupt),
            (skill.taunt_ticks > 0, Self::Taunt),
            (skill.threat > 1.0, Self::Threat),
            (skill.harms(), Self::Damage),
        ];
        parts.into_iter().find(|(has, _)| *has && !skill.charge).map(|(_, purpose)| purpose)
    }
}

/// Roughly what one use does to one monster.
fn damage(skill: &Skill, scene: &Scene) -> f32 {
    let (rules, weapon, level) = (&scene.land.content.rules, scene.weapon(), scene.condition.level);
    let sum = |damage: Damage| damage.physical + damage.magical + damage.poison;
    let swing = sum(weapon.blow.damage) + rules.damage_bonus(level, weapon.swing_ms);
    let doses = skill.blow.poison.into_iter().chain(skill.blow.burn);
    let own = sum(skill.blow.damage) * (1 + skill.patch_seconds)
        + doses.map(|dose| dose.per_second * dose.seconds).sum::<u32>();
    own as f32 * rules.potency(level)
        + skill.weapon_damage * swing as f32 * 2000.0 / weapon.swing_ms as f32
}
