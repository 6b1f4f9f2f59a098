//! One moment of a fight beside others: where to stand, whether to dodge, and what to cast.

use std::time::Instant;

use waystone_game::{Vec2, yaw_towards};
use waystone_proto::{Gait, Input, SkillId, UnitId};
use waystone_session::Session;

use crate::{Role, footwork::Footing, priorities::Fight, reflexes::Reflexes};

const HEALER_RANGE_M: f32 = 10.0;
/// The quarry has moved since the last snapshot.
const SHARE_OF_REACH: f32 = 0.85;

/// What has been decided. It does not borrow from the scene.
pub(crate) struct Move {
    input: Input,
    must_dodge: bool,
    skill: Option<(SkillId, UnitId)>,
    quarry: UnitId,
}

impl Fight<'_> {
    /// A healer keeps near the one who is `minded`, or else near the quarry.
    pub(crate) fn next_move(
        &self,
        role: Role,
        (home, minded): (Vec2, Option<Vec2>),
        reflexes: &mut Reflexes,
    ) -> Option<Move> {
        let Self { scene, now, .. } = *self;
        let (body, weapon, quarry) = (scene.body(), scene.weapon(), self.quarry(role));
        let (mark, range) = match role {
            Role::Heal if scene.bar().into_iter().flatten().any(|it| it.heal > 0) => {
                (minded.unwrap_or(scene.position_of(quarry)), HEALER_RANGE_M)
            }
            _ => (
                scene.position_of(quarry),
                weapon.reach * SHARE_OF_REACH + scene.creature(quarry)?.girth(),
            ),
        };
        let footing = Footing::new(scene, reflexes, now);
        let may_move = footing.is_in_danger() || scene.casting(scene.unit, now).is_none();
        // Out of doors there is room enough all round.
        let draws_it =
            role == Role::Hold && quarry.target == Some(scene.unit) && scene.land.is_dungeon();
        let clear = || {
            (draws_it && !footing.is_in_danger())
                .then(|| footing.clear_ground(mark, home))
                .flatten()
        };
        let spot =
            may_move.then(|| clear().or_else(|| footing.better_spot(mark, range, home))).flatten();
        // A swing holds the body until its blow has landed.
        let held_ms = body.restraints.swing_ms.map_or(0, |it| weapon.hit_at_ms.saturating_sub(it));
        let running = spot.map(|to| Input::moving(Gait::Run, yaw_towards(to - body.position)));
        let skill = self.next_skill(role, spot.is_some(), reflexes);
        Some(Move {
            input: running.unwrap_or_default(),
            must_dodge: spot.is_some_and(|to| footing.is_too_late_to_run(to, held_ms as f32 / 1e3)),
            skill: skill.map(|(skill, target)| (skill.id, target)),
            quarry: quarry.state().id,
        })
    }
}

impl Move {
    pub(crate) fn make(self, session: &mut Session, now: Instant) {
        session.hold(self.input);
        if self.must_dodge {
            // With no dodge ready, there is only the run.
            session.dodge().ok();
        }
        if let Some((skill, target)) = self.skill {
            session.cast(skill, Some(target), now);
        }
        session.engage(Some(self.quarry));
    }
}
