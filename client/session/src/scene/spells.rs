//! Casts under way, and circles on the ground.
//!
//! These are shown on the zone's newest tick, and not in the past as other units are, because a
//! player must act on them in time.

use std::{sync::Arc, time::Duration};

use rustc_hash::FxHashMap;
use waystone_game::{Vec2, content::Skill};
use waystone_proto::{
    SkillId, UnitId,
    limits::{TICK, TICKS_PER_SECOND},
    v1::{self, AreaKind, Happenings, SkillStage, SkillUse},
};
use web_time::Instant;

use super::{Flash, Scene};

const MAX_KEPT: usize = 512;
/// For how long a warning that has struck is still listed.
const AFTERGLOW_TICKS: u32 = TICKS_PER_SECOND;

#[derive(Debug, Clone, PartialEq)]
pub struct Casting {
    pub skill: Arc<Skill>,
    pub target: UnitId,
    /// From 0 to 1.
    pub progress: f32,
    pub left: Duration,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Area {
    pub id: u32,
    pub skill: Arc<Skill>,
    pub kind: AreaKind,
    pub at: Vec2,
    pub radius: f32,
    /// From 0 to 1.
    pub progress: f32,
    pub left: Duration,
    /// The seconds since its time was up, if it is. A warning has then struck.
    pub over_for: Option<f32>,
}

/// Each with the tick at which it began.
#[derive(Default)]
pub(super) struct Spells {
    casts: FxHashMap<UnitId, (f64, SkillUse)>,
    areas: Vec<(f64, v1::Area)>,
}

impl Spells {
    pub(super) fn has_areas_at(&self, tick: u32) -> bool {
        self.areas.iter().any(|(began, area)| f64::from(tick) < began + f64::from(area.ticks))
    }

    pub(super) fn rename(&mut self, rename: impl Fn(UnitId) -> UnitId) {
        self.casts = self.casts.drain().map(|(unit, cast)| (rename(unit), cast)).collect();
    }
}

impl Area {
    pub fn is_hostile(&self) -> bool {
        self.kind != AreaKind::FriendlyPatch
    }
}

impl Scene {
    /// What a unit is casting. The player's own shows from the moment of the press.
    pub fn casting(&self, unit: UnitId, now: Instant) -> Option<Casting> {
        let (began, cast) = self.spells.casts.get(&unit)?;
        let skill = self.land.content.skills.get(SkillId(cast.skill))?.clone();
        let (ticks, age) = (f64::from(skill.cast_ticks), (self.present_tick(now) - began).max(0.0));
        // Its end goes untold if the caster has left our sight.
        (age < ticks + f64::from(AFTERGLOW_TICKS)).then(|| Casting {
            skill,
            target: UnitId(cast.target),
            progress: (age / ticks).min(1.0) as f32,
            left: TICK.mul_f64((ticks - age).max(0.0)),
        })
    }

    /// Warnings and patches, and for a second those that are over.
    pub fn areas(&self, now: Instant) -> impl Iterator<Item = Area> {
        let tick = self.present_tick(now);
        self.spells.areas.iter().filter_map(move |(began, area)| {
            let (ticks, age) = (f64::from(area.ticks.max(1)), (tick - began).max(0.0));
            let skill = self.land.content.skills.get(SkillId(area.skill))?.clone();
            (age < ticks + f64::from(AFTERGLOW_TICKS)).then(|| Area {
                id: area.id,
                skill,
                kind: area.kind(),
                at: Vec2::new(area.x, area.z),
                radius: area.radius,
                progress: (age / ticks).min(1.0) as f32,
                left: TICK.mul_f64((ticks - age).max(0.0)),
                over_for: (age >= ticks).then(|| TICK.mul_f64(age - ticks).as_secs_f32()),
            })
        })
    }

    /// A zone tells again of those that came with the player from another layer.
    pub(crate) fn knows_area(&self, id: u32) -> bool {
        self.spells.areas.iter().any(|(_, area)| area.id == id)
    }

    /// Shows a skill of the player's before the zone has heard of it.
    pub(crate) fn foresee(&mut self, skill: &Arc<Skill>, target: UnitId, now: Instant) {
        self.abilities.pressed = Some((skill.clone(), now));
        let stage = if skill.cast_ticks > 0 { SkillStage::Began } else { SkillStage::Done };
        let (unit, skill, target) = (self.unit.0, skill.id.0, target.0);
        let own = SkillUse { unit, skill, stage: stage.into(), target, by: 0 };
        match stage {
            SkillStage::Began => {
                _ = self.spells.casts.insert(self.unit, (self.present_tick(now), own))
            }
            _ => self.effects.show(self.shown_tick(now), Flash::Skill(own)),
        }
    }

    /// The zone has refused what [`Self::foresee`] showed.
    pub(crate) fn unsee(&mut self, refused: SkillId) {
        if self.abilities.pressed.take_if(|(skill, _)| skill.id == refused).is_some() {
            self.spells.casts.remove(&self.unit);
        }
    }

    pub(super) fn follow_spells(&mut self, happenings: &Happenings) {
        let (tick, long_ago) = (f64::from(happenings.tick), f64::from(20 * TICKS_PER_SECOND));
        let Spells { casts, areas } = &mut self.spells;
        casts.retain(|_, (began, _)| tick - *began < long_ago);
        for news in &happenings.skills {
            let (unit, began) = (UnitId(news.unit), news.stage() == SkillStage::Began);
            let is_foreseen = unit == self.unit
                && self.abilities.pressed.take_if(|(skill, _)| skill.id.0 == news.skill).is_some();
            if began && casts.len() < MAX_KEPT {
                casts.insert(unit, (tick, *news));
            } else if casts.get(&unit).is_some_and(|(_, cast)| cast.skill == news.skill) {
                casts.remove(&unit);
            }
            let is_shown = is_foreseen && news.stage() == SkillStage::Done;
            if !began && !is_shown {
                self.effects.show(tick, Flash::Skill(*news));
            }
        }

        areas.retain(|(began, area)| {
            tick - began < f64::from(area.ticks) + f64::from(AFTERGLOW_TICKS)
                && !happenings.areas_called_off.contains(&area.id)
                && happenings.areas.iter().all(|again| again.id != area.id)
        });
        let is_sane = |area: &&v1::Area| {
            Vec2::new(area.x, area.z).is_finite() && (0.0..=100.0).contains(&area.radius)
        };
        let new =
            happenings.areas.iter().filter(is_sane).take(MAX_KEPT.saturating_sub(areas.len()));
        areas.extend(new.map(|area| (tick - f64::from(area.age_ticks), *area)));
    }
}
