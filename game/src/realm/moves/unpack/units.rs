//! Bodies, and what only players have.

use std::collections::BTreeMap;

use glam::Vec2;
use waystone_proto::{
    GroupId, SkillId, UnitId, Yaw,
    snapshot::Motion,
    v1::{self, DamageOverTime, Exertion, Restraints, fight},
};

use super::{Reader, spot, ticks};
use crate::{
    Body, Realm, Unit,
    content::Skill,
    realm::{abilities::Cast, duels::Duel, unit::Lasting},
};

/// In one tick, by any means.
const LONGEST_STRIDE_M: f32 = 1.0;
const WORST_BITE: u32 = 1_000_000;

impl Realm {
    pub(super) fn restore_players(
        &mut self,
        written: &[fight::Player],
        members: &BTreeMap<UnitId, UnitId>,
        reader: &Reader,
    ) {
        let mut duels = BTreeMap::new();
        for player in written {
            let Some(unit) = &player.unit else { continue };
            let Some(own) = members.get(&UnitId(unit.id)).and_then(|id| self.units.get_mut(id))
            else {
                continue;
            };
            own.restore(unit, reader);
            own.party = own.party.or(player.party.map(GroupId));
            own.safe_ticks = own.safe_ticks.min(player.safe_ticks);
            own.wading_ms = player.wading_ms.map(ticks);
            own.paced = spot(player.paced).unwrap_or(own.body.position);
            duels.extend(player.duel.map(|duel| (own.id, duel)));
        }
        let opponent =
            |id: UnitId| reader.arrived(duels.get(&id)?.opponent).filter(|other| *other != id);
        let can_duel =
            |realm: &Self, id| realm.units.get(&id).is_some_and(|it: &Unit| it.health > 0);
        for (&id, duel) in &duels {
            let other = opponent(id).filter(|other| opponent(*other) == Some(id));
            let other = other.filter(|other| can_duel(self, id) && can_duel(self, *other));
            let unit = &mut self.units[&id];
            let (ring, health_before) =
                (spot(duel.ring).unwrap_or(unit.body.position), unit.health);
            unit.duel = Some(Duel {
                opponent: other.unwrap_or(id),
                ring,
                ticks_left: ticks(duel.ticks_left),
                health_before,
            });
            match other {
                Some(_) => unit.health = duel.health.clamp(1, unit.max_health),
                // Or its poison would be real.
                None => unit.forget_duel(),
            }
        }
    }
}

impl Unit {
    /// Its health must already say whether it is alive.
    pub(super) fn restore(&mut self, written: &fight::Unit, reader: &Reader) {
        let position = reader.standing_room(written.at).unwrap_or(self.body.position);
        self.body = Body::standing(position, Yaw(written.yaw as u16));
        self.body.exertion = exertion(written.exertion.unwrap_or_default());
        (self.paced, self.pulse, self.revision) =
            (position, reader.past(written.pulse), self.revision + 1);
        self.preferred = reader.unit(written.chosen_target);
        if self.health == 0 {
            return self.body.reset(Body { motion: Motion::Dead, ..self.body });
        }
        self.body.motion = Some(Motion::from_code(written.motion))
            .filter(|it| *it != Motion::Dead)
            .unwrap_or_default();
        self.body.restraints = restraints(written.restraints.unwrap_or_default());
        self.stride = spot(written.stride).unwrap_or_default();
        (self.target, self.fight_ticks) =
            (reader.unit(written.swing_target), ticks(written.fight_ticks));
        [self.poison, self.burn] = [written.poison, written.burn].map(|ailment| {
            let fight::Ailment { damage, by } = ailment.unwrap_or_default();
            let DamageOverTime { per_second, ticks: left } = damage.unwrap_or_default();
            let damage =
                DamageOverTime { per_second: per_second.min(WORST_BITE), ticks: ticks(left) };
            Lasting { damage, by: reader.unit(by) }
        });
        let [casting, charging, queued] =
            [written.casting, written.charging, written.queued].map(|cast| {
                let v1::Cast { skill, target } = cast?;
                let skill = reader
                    .land
                    .content
                    .skills
                    .get(SkillId(skill))
                    .filter(|it| self.has_skill(it))?;
                Some(Cast { skill: skill.clone(), target: reader.unit(target)? })
            });
        if casting.is_none() {
            self.body.exertion.cast_ticks = 0;
        }
        self.abilities.casting = casting;
        if self.creature.is_none() {
            self.abilities.charging = charging;
            self.abilities.queued = queued.map(|cast| (cast, ticks(written.queued_ticks)));
        }
    }

    pub(super) fn has_skill(&self, skill: &Skill) -> bool {
        let mut own =
            self.creature.iter().flat_map(|it| &it.phases).flat_map(|phase| &phase.skills);
        self.known.contains(&skill.id) || own.any(|it| **it == *skill)
    }
}

fn restraints(written: Restraints) -> Restraints {
    let (push_x, push_z) = stride(written.push_x, written.push_z);
    Restraints {
        swing_ms: written.swing_ms.map(ticks),
        stun_ticks: ticks(written.stun_ticks),
        slow_ticks: ticks(written.slow_ticks),
        slow_to: if (0.0..=1.0).contains(&written.slow_to) { written.slow_to } else { 1.0 },
        push_ticks: ticks(written.push_ticks),
        push_x,
        push_z,
    }
}

fn exertion(written: Exertion) -> Exertion {
    let (dash_x, dash_z) = stride(written.dash_x, written.dash_z);
    let [dash_ticks, dodge_ticks, cast_ticks] =
        [written.dash_ticks, written.dodge_ticks, written.cast_ticks].map(ticks);
    Exertion { dash_ticks, dash_x, dash_z, dodge_ticks, cast_ticks }
}

fn stride(x: f32, z: f32) -> (f32, f32) {
    if Vec2::new(x, z).length() <= LONGEST_STRIDE_M { (x, z) } else { (0.0, 0.0) }
}
