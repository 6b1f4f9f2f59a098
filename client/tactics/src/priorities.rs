//! Which skill to use next, and on whom.

use std::{sync::Arc, time::Instant};

use waystone_game::{
    Vec2,
    content::{Aim, Skill},
};
use waystone_proto::{UnitId, limits::MAX_ENERGY, snapshot::Afflictions};
use waystone_session::{Other, Scene};

use crate::{
    Role,
    reflexes::{Cue, Reflexes},
    roles::Purpose,
};

/// Shares of a friend's health.
const WOUNDED: f32 = 0.8;
const DYING: f32 = 0.45;
/// An area heal is kept for this many.
const WOUNDED_TOGETHER: usize = 2;
/// From further off, several holders' taunts would have a boss run to and fro until it gave up.
const TAUNT_BOSS_WITHIN_M: f32 = 4.0;

pub(crate) struct Fight<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) boss: &'a Other,
    pub(crate) adds: Vec<&'a Other>,
    pub(crate) now: Instant,
}

#[derive(Clone, Copy)]
struct Friend {
    id: UnitId,
    at: Vec2,
    health: f32,
    is_shielded: bool,
}

impl<'a> Fight<'a> {
    /// Those who hurt kill the adds first, one at a time, from the weakest.
    pub(crate) fn quarry(&self, role: Role) -> &'a Other {
        let first = self.adds.iter().copied().min_by_key(|add| (add.max_health, add.state().id));
        first.filter(|_| role == Role::Hurt).unwrap_or(self.boss)
    }

    /// `None` also while energy is being saved for something that matters more.
    pub(crate) fn next_skill(
        &self,
        role: Role,
        is_moving: bool,
        reflexes: &mut Reflexes,
    ) -> Option<(&'a Arc<Skill>, UnitId)> {
        use Purpose::*;
        let Self { scene, now, .. } = *self;
        // In a crowd, listing them is most of the cost of a thought.
        let minds_friends = role == Role::Heal
            || role == Role::Hurt && scene.others().any(|it| it.is_player() && it.health() == 0);
        let friends = if minds_friends { self.friends() } else { Vec::new() };
        let is_dying = |friend: &Friend| friend.health > 0.0 && friend.health < DYING;
        let order: &[_] = match role {
            Role::Hold => &[Taunt, Interrupt, Guard, Threat, Damage],
            Role::Hurt => &[Interrupt, Revive, Damage],
            Role::Heal if friends.iter().any(is_dying) => &[Shield, Heal, Interrupt],
            Role::Heal => &[Interrupt, Revive, Shield, Heal, Damage],
        };
        let bar = scene.bar();
        let serving =
            |purpose| bar.into_iter().flatten().filter(move |it| Purpose::of(it) == Some(purpose));
        let mut ready = order.iter().flat_map(|purpose| serving(*purpose).map(|it| (*purpose, it)));
        let (purpose, skill, target) = ready.find_map(|(purpose, skill)| {
            let can_start =
                scene.ready_in(skill, now).is_zero() && (skill.cast_ticks == 0 || !is_moving);
            let target =
                can_start.then(|| self.target(purpose, skill, role, &friends, reflexes))?;
            Some((purpose, skill, target?))
        })?;
        let kept = match (purpose, role) {
            (Damage, Role::Hurt) => serving(Interrupt).map(|it| it.energy).sum(),
            (Damage, _) => MAX_ENERGY * 3 / 5,
            _ => 0,
        };
        let can_pay = scene.condition.energy >= (skill.energy + kept).min(MAX_ENERGY);
        (can_pay && scene.recovery(now).is_zero()).then_some((skill, target))
    }

    /// `None` if the skill would be wasted.
    fn target(
        &self,
        purpose: Purpose,
        skill: &Skill,
        role: Role,
        friends: &[Friend],
        reflexes: &mut Reflexes,
    ) -> Option<UnitId> {
        let Self { scene, boss, now, .. } = *self;
        let reach =
            if skill.aim == Aim::Caster { skill.radius } else { skill.reach(scene.weapon()) };
        let in_reach = |monster: &&Other| scene.gap_to(monster) <= reach && !monster.is_hidden;
        let monsters = [boss].into_iter().chain(self.adds.iter().copied()).filter(in_reach);
        let mut near = friends.iter().filter(|it| it.at.distance(scene.body().position) <= reach);
        let mut noticed = |cue: fn(UnitId) -> Cue, id| reflexes.has_noticed(cue(id), now);
        let id = |other: &Other| other.state().id;
        match purpose {
            Purpose::Interrupt => {
                let can_be_stopped =
                    |id: &UnitId| scene.casting(*id, now).is_some_and(|it| !it.skill.unstoppable);
                monsters.map(id).filter(can_be_stopped).find(|id| noticed(Cue::Cast, *id))
            }
            Purpose::Taunt => {
                let is_loose = |monster: &&Other| {
                    monster.target != Some(scene.unit)
                        && (monster.phase.is_none() || scene.gap_to(monster) <= TAUNT_BOSS_WITHIN_M)
                };
                monsters.filter(is_loose).map(id).find(|id| noticed(Cue::Loose, *id))
            }
            Purpose::Guard => (boss.target == Some(scene.unit) && scene.condition.shield == 0)
                .then_some(scene.unit),
            Purpose::Shield => {
                let is_struck = |it: &Friend| boss.target == Some(it.id) || it.health < DYING;
                near.find(|it| it.health > 0.0 && !it.is_shielded && is_struck(it)).map(|it| it.id)
            }
            Purpose::Heal => {
                let is_wounded = |it: &&Friend| it.health > 0.0 && it.health < WOUNDED;
                let worst = near.find(is_wounded)?;
                let beside = |it: &&Friend| it.at.distance(worst.at) <= skill.radius;
                let is_worth_it = skill.radius == 0.0
                    || friends.iter().filter(is_wounded).filter(beside).count() >= WOUNDED_TOGETHER;
                (is_worth_it && noticed(Cue::Wound, worst.id)).then_some(worst.id)
            }
            Purpose::Revive => {
                let is_being_raised = |dead| {
                    let mut casts = friends.iter().filter_map(|it| scene.casting(it.id, now));
                    casts.any(|cast| cast.target == dead && cast.skill.revives())
                };
                let dead = near.find(|it| it.health == 0.0 && !is_being_raised(it.id))?;
                noticed(Cue::Death, dead.id).then_some(dead.id)
            }
            Purpose::Threat | Purpose::Damage => {
                // Doses do not add up.
                let is_wasted = |quarry: &&Other| {
                    skill.blow.poison.is_some()
                        && quarry.state().afflictions.contains(Afflictions::POISONED)
                };
                Some(self.quarry(role)).filter(in_reach).filter(|it| !is_wasted(it)).map(id)
            }
        }
    }

    /// The player is among them. The most hurt come first.
    fn friends(&self) -> Vec<Friend> {
        let (scene, own) = (self.scene, self.scene.condition);
        let others = scene.others().filter(|other| other.is_player()).map(|other| Friend {
            id: other.state().id,
            at: scene.position_of(other),
            health: other.health() as f32 / other.max_health as f32,
            is_shielded: other.state().afflictions.contains(Afflictions::SHIELDED),
        });
        let own = Friend {
            id: scene.unit,
            at: scene.body().position,
            health: own.health as f32 / own.max_health as f32,
            is_shielded: own.shield > 0,
        };
        let mut friends: Vec<_> = others.chain([own]).collect();
        friends.sort_by(|a, b| a.health.total_cmp(&b.health));
        friends
    }
}
