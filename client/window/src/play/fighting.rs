//! Choosing a target, going for it, and using skills.

use glam::Vec2;
use waystone_proto::{Input, UnitId, v1::Denial};
use waystone_session::{Other, Session, SteerError};
use web_time::Instant;

use super::View;
use crate::ui::{FrameContext, target::target};

const TAB_WITHIN_M: f32 = 30.0;
/// A chase ends this far inside the weapon's reach, as the monster may be moving.
const CLOSES_TO: f32 = 0.85;
/// The route is planned again when the monster is this far from its end.
const REPLAN_M: f32 = 1.5;

/// A monster that the player is running to attack, and where it was when the route was planned.
pub(super) type Chase = (UnitId, Option<Vec2>);

impl View {
    pub(super) fn use_skill(
        &mut self,
        slot: usize,
        session: &mut Session,
        cx: &mut FrameContext<'_>,
    ) {
        let (Some(scene), now) = (session.scene(), Instant::now()) else { return };
        let Some(skill) = scene.bar()[slot].cloned() else {
            return self.refuse("that slot is empty; a trainer teaches skills", cx);
        };
        if scene.may_cast(&skill, now) == Err(Denial::TooSoon) {
            // Pressing through the pause between skills is usual, and needs no remark.
            let wait = scene.ready_in(&skill, now);
            if wait > scene.recovery(now) {
                self.refuse(
                    format!("{} is ready in {} s", skill.name, wait.as_secs_f32().ceil()),
                    cx,
                );
            }
        } else if skill.cast_ticks > 0 && self.controls.input().gait != Default::default() {
            self.refuse(format!("stand still to cast {}", skill.name), cx);
        } else {
            if skill.cast_ticks > 0 {
                (self.chase, self.run) = (None, None);
            }
            session.cast(skill.id, None, now);
        }
    }

    pub(super) fn dodge(&mut self, session: &mut Session, cx: &mut FrameContext<'_>) {
        match session.dodge() {
            Ok(()) => {}
            Err(SteerError::Denied(Denial::TooSoon)) => {
                self.refuse("you cannot dodge again yet", cx)
            }
            Err(cause) => self.refuse(cause, cx),
        }
    }

    pub(super) fn target_the_next(&mut self, session: &mut Session, cx: &mut FrameContext<'_>) {
        let Some(scene) = session.scene() else { return };
        let monsters = scene.others().filter(|it| scene.is_foe(it));
        let offsets =
            monsters.map(|it| (it.state().id, scene.position_of(it) - scene.body().position));
        match next_target(offsets, self.controls.orbit.yaw.sin_cos().into(), scene.target) {
            Some(next) => session.prefer_target(Some(next)),
            None => self.refuse("there is no monster near", cx),
        }
    }

    /// What the attack button on the bar does.
    pub(super) fn attack_the_target(&mut self, session: &mut Session, cx: &mut FrameContext<'_>) {
        let monster = |session: &Session| {
            session
                .scene()
                .and_then(|scene| target(scene).filter(|it| scene.is_foe(it)))
                .map(|it| it.state().id)
        };
        if monster(session).is_none() {
            self.target_the_next(session, cx);
        }
        if let Some(monster) = monster(session) {
            self.attack(monster, session);
        }
    }

    /// Runs into reach first, unless a key is steering.
    pub(super) fn attack(&mut self, monster: UnitId, session: &mut Session) {
        session.engage(Some(monster));
        if self.controls.input() == Input::default() {
            (self.chase, self.run) = (Some((monster, None)), None);
        }
    }

    /// Call once a frame.
    pub(super) fn keep_chasing(&mut self, session: &mut Session, cx: &mut FrameContext<'_>) {
        let Some(((id, planned), scene)) = self.chase.zip(session.scene()) else { return };
        let is_ahead = |it: &&Other| {
            scene.engaged == Some(id)
                && scene.is_foe(it)
                && scene.gap_to(it) > scene.weapon().reach * CLOSES_TO
        };
        match scene.other(id).filter(is_ahead).map(|it| scene.position_of(it)) {
            Some(spot) if planned.is_some_and(|planned| planned.distance(spot) < REPLAN_M) => {
                return;
            }
            Some(spot) => match session.run_to(spot) {
                Ok(()) => return self.chase = Some((id, Some(spot))),
                Err(cause) => self.refuse(cause, cx),
            },
            None => {}
        }
        self.chase = None;
        session.hold(self.controls.input());
    }
}

/// Or it would be the target again when it returned, wherever that was.
pub(super) fn forget_a_dead_monster(session: &mut Session) {
    let chosen = session.scene().and_then(|scene| scene.other(scene.target?));
    if chosen.is_some_and(|it| !it.is_player() && !it.is_living_monster()) {
        session.prefer_target(None);
    }
}

/// The monster after `current`, nearest first, and round again. Those behind the camera's line count
/// as three times as far. Each comes with its offset from the player.
fn next_target(
    monsters: impl Iterator<Item = (UnitId, Vec2)>,
    ahead: Vec2,
    current: Option<UnitId>,
) -> Option<UnitId> {
    let mut near: Vec<_> = monsters.filter(|(_, offset)| offset.length() <= TAB_WITHIN_M).collect();
    near.sort_by_key(|(id, offset)| {
        ((offset.length() * if offset.dot(ahead) < 0.0 { 300.0 } else { 100.0 }) as u32, *id)
    });
    let after = near.iter().position(|(id, _)| Some(*id) == current).map_or(0, |place| place + 1);
    near.get(after).or(near.first()).map(|(id, _)| *id)
}

#[test]
fn tab_goes_through_the_monsters_in_front_before_those_behind_and_round_again() {
    let monsters =
        [(1, 9.0), (2, -5.0), (3, 4.0), (4, 45.0)].map(|(id, z)| (UnitId(id), Vec2::Y * z));
    let next = |current: &UnitId| next_target(monsters.into_iter(), Vec2::Y, Some(*current));
    let order: Vec<_> = std::iter::successors(next(&UnitId(4)), next).take(4).collect();
    assert_eq!(order, [3, 1, 2, 3].map(UnitId));
    assert_eq!(next_target(monsters[3..].iter().copied(), Vec2::Y, None), None);
}
