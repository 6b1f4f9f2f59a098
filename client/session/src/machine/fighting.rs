//! Skills, the dodge, and swinging at a monster with no key held.

use waystone_game::content::Aim;
use waystone_proto::{
    Gait, Input, SkillId, UnitId,
    v1::{self, Denial, Happenings, Target, to_zone},
};
use web_time::Instant;

use super::{Ask, Combat, Notice, RequestId, Session, SteerError};
use crate::{Duel, Scene};

impl Session {
    /// Uses a skill on the unit that is named, or else on the target, or else on the nearest that
    /// would do. It shows at once, unless it is early and the zone has to queue it.
    ///
    /// The answer says only that the zone has taken it on. [`Combat::Used`] or [`Combat::BrokenOff`]
    /// follows.
    pub fn cast(&mut self, skill: SkillId, named: Option<UnitId>, now: Instant) -> RequestId {
        let ask = Ask::Cast { skill, target: named };
        let Some(scene) = &mut self.scene else { return self.ask(ask) };
        let Some(skill) = scene.land.content.skills.get(skill).cloned() else {
            return self.ask(ask);
        };
        if let Err(denial) = scene.may_cast(&skill, now) {
            return self.refuse(denial.into());
        }
        if let Some(target) = scene.aim(&skill, named) {
            let is_ready = scene.ready_in(&skill, now).max(scene.recovery(now)).is_zero()
                && scene.condition.energy >= skill.energy;
            if is_ready {
                scene.foresee(&skill, target, now);
            }
            if skill.aim == Aim::Foe {
                self.engage(Some(target));
            }
        }
        if skill.cast_ticks > 0 {
            self.steering.drop_plans();
        }
        self.ask(ask)
    }

    /// With the next input: the way that the player is moving, or else backwards.
    pub fn dodge(&mut self) -> Result<(), SteerError> {
        let body = self.living_scene()?.body();
        if !body.can_dodge() {
            let is_early = body.exertion.dodge_ticks > 0;
            return Err(if is_early { Denial::TooSoon } else { Denial::Stunned }.into());
        }
        self.wants_to_dodge = true;
        Ok(())
    }

    /// A monster, or for heals, a friend.
    pub fn prefer_target(&mut self, target: Option<UnitId>) {
        if let Some(scene) = self.scene.as_mut().filter(|scene| scene.target != target) {
            scene.target = target;
            // A player in a fight who picks another monster means to go on fighting.
            let monster = target.filter(|id| scene.other(*id).is_some_and(|it| scene.is_foe(it)));
            scene.engaged = scene.engaged.and(monster);
            self.send(to_zone::Message::Target(Target { unit: target.map_or(0, |id| id.0) }));
        }
    }

    /// Targets a monster, and swings at it whenever the player stands in reach. `None` stops that.
    pub fn engage(&mut self, monster: Option<UnitId>) {
        if monster.is_some() {
            self.prefer_target(monster);
        }
        if let Some(scene) = &mut self.scene {
            scene.engaged = monster;
        }
    }

    pub(super) fn on_duel(&mut self, sent: &v1::Duel) {
        let Some(scene) = &mut self.scene else { return };
        let duel = Duel::new(sent, self.now);
        let is_anothers = scene
            .duel
            .as_ref()
            .is_some_and(|current| current.unit != duel.unit && !current.is_over());
        if duel.is_over() && is_anothers {
            return;
        }
        let before = scene.duel.replace(duel.clone());
        if duel.is_under_way() && before.is_some_and(|before| before.state == duel.state) {
            return;
        }
        if duel.is_under_way() {
            self.prefer_target(Some(duel.unit));
        }
        self.notify(Notice::Duel(duel.into()));
    }

    /// The duel has not come along. If the player is back in the same zone, that will say so.
    pub(super) fn drop_duel(&mut self, duel: Option<Duel>) {
        if let Some(mut duel) = duel.filter(|duel| !duel.is_over()) {
            duel.state = v1::DuelState::Cancelled;
            self.notify(Notice::Duel(duel.into()));
        }
    }

    /// One who is struck, and is doing nothing about it, hits back.
    pub(super) fn hit_back(&mut self, happenings: &Happenings) {
        let Some(scene) = self.scene.as_mut().filter(|scene| !scene.is_engaged_in_reach()) else {
            return;
        };
        let strikers = happenings.hits.iter().filter(|hit| hit.unit == scene.unit.0);
        let Some(striker) = strikers.map(|hit| UnitId(hit.by)).find(|id| scene.reaches(*id)) else {
            return;
        };
        // A friend who is targeted stays so, and the swing turns to the nearest monster.
        if scene.target.and_then(|id| scene.other(id)).is_some_and(|it| it.health() > 0) {
            scene.engaged = Some(striker);
        } else {
            self.engage(Some(striker));
        }
    }
}

impl Scene {
    /// Adds the swing at the monster that the player is engaged with.
    pub(super) fn keep_fighting(&mut self, input: Input) -> Input {
        let is_alive = |id: &UnitId| self.other(*id).is_some_and(|it| self.is_foe(it));
        self.engaged = self.engaged.filter(is_alive).filter(|_| !self.body().is_dead());
        let swings = input.gait == Gait::Stand && self.is_engaged_in_reach();
        Input { attack: input.attack || swings, ..input }
    }

    /// If this input begins a swing at a target that it cannot reach, with no other monster to turn to.
    pub(super) fn too_far(&self, input: Input) -> Option<Notice> {
        let begins = input.attack && self.body().restraints.swing_ms.is_none();
        let target = self.other(self.target.filter(|_| begins)?)?;
        let is_in_vain = target.is_living_monster()
            && self.gap_to(target) > self.weapon().reach
            && !self.others().any(|other| self.reaches(other.state().id));
        is_in_vain.then(|| Notice::Combat(Combat::TooFar(target.name.clone())))
    }

    fn is_engaged_in_reach(&self) -> bool {
        self.engaged.is_some_and(|id| self.reaches(id))
    }

    fn reaches(&self, monster: UnitId) -> bool {
        self.other(monster).is_some_and(|it| {
            self.is_foe(it)
                && !it.is_returning
                && !it.is_hidden
                && self.gap_to(it) <= self.weapon().reach
        })
    }
}
