//! What the player owns and knows, and when each skill can next be used.

use std::{sync::Arc, time::Duration};

use waystone_game::{
    Appearance, TimeOfDay,
    content::{Aim, Skill, Slot},
    sheet,
};
use waystone_proto::{
    SkillId, UnitId,
    limits::{BAR_SLOTS, QUEUE_TICKS, TICK},
    v1::{Bar, Denial, OwnSheet, Sheet},
};
use web_time::Instant;

use super::Scene;

/// The zone's word, each with when it came.
pub(super) struct Abilities {
    sheet: (Sheet, u64, Instant),
    bar: (Bar, Instant),
    /// The last press, for as long as the zone may not have acted on it.
    pub(super) pressed: Option<(Arc<Skill>, Instant)>,
}

impl Abilities {
    pub(super) fn new(sheet: OwnSheet, bar: Bar, now: Instant) -> Self {
        let sheet = (sheet.sheet.unwrap_or_default(), sheet.unix_seconds, now);
        Self { sheet, bar: (bar, now), pressed: None }
    }
}

impl Scene {
    pub fn sheet(&self) -> &Sheet {
        &self.abilities.sheet.0
    }

    /// By the zone's clock.
    pub fn unix_seconds(&self, now: Instant) -> u64 {
        let (_, unix_seconds, told_at) = &self.abilities.sheet;
        unix_seconds.saturating_add((now - *told_at).as_secs())
    }

    /// A zone of 0.1.0 has no clock, and its sun stands still.
    pub fn time_of_day(&self, now: Instant) -> TimeOfDay {
        if self.has_a_sheet() { TimeOfDay::at(self.unix_seconds(now)) } else { TimeOfDay::NOON }
    }

    pub fn looks(&self) -> Appearance {
        Appearance::of(&self.name, Appearance::stored(self.sheet()))
    }

    pub fn may_choose_looks(&self) -> bool {
        self.has_a_sheet() && Appearance::stored(self.sheet()) == 0
    }

    fn has_a_sheet(&self) -> bool {
        self.abilities.sheet.1 > 0
    }

    pub fn gold(&self) -> i64 {
        self.sheet().get(sheet::GOLD)
    }

    pub fn knows(&self, skill: &Skill) -> bool {
        sheet::knows(self.sheet(), skill.id)
    }

    pub fn bar(&self) -> [Option<&Arc<Skill>>; BAR_SLOTS] {
        let skill =
            |slot| self.land.content.skills.get(SkillId(*self.abilities.bar.0.skills.get(slot)?));
        std::array::from_fn(skill)
    }

    /// What is left of the skill's own cooldown.
    pub fn ready_in(&self, skill: &Skill, now: Instant) -> Duration {
        let (bar, told_at) = &self.abilities.bar;
        let ticks = bar.cooldowns.get(&skill.id.0).copied().unwrap_or(0);
        (TICK * ticks).saturating_sub(now - *told_at)
    }

    /// Until any skill can start. It counts a press from the moment that it is made.
    pub fn recovery(&self, now: Instant) -> Duration {
        let interval = TICK * self.land.content.rules.skill_interval_ticks;
        let pressed =
            self.abilities.pressed.as_ref().map(|(_, at)| interval.saturating_sub(now - *at));
        let casting = self.casting(self.unit, now).map(|cast| cast.left);
        pressed.into_iter().chain(casting).fold(self.condition.skill_in, Duration::max)
    }

    pub fn dodge_in(&self) -> Duration {
        TICK * self.body().exertion.dodge_ticks
    }

    /// Until this boss gives its daily reward again. Zero if it would now.
    pub fn daily_reward_in(&self, boss: &str, now: Instant) -> Duration {
        let (sheet, unix_seconds, told_at) = &self.abilities.sheet;
        let day = sheet.get(&sheet::rewarded_on(boss)).max(0).cast_unsigned();
        let midnight = day.saturating_mul(sheet::DAY_S).saturating_sub(*unix_seconds);
        Duration::from_secs(midnight).saturating_sub(now - *told_at)
    }

    /// Why the zone would refuse the skill, as far as a client can tell. It says nothing of targets.
    pub fn may_cast(&self, skill: &Skill, now: Instant) -> Result<(), Denial> {
        let (early, rules) = (TICK * QUEUE_TICKS, &self.land.content.rules);
        let regained = (early.as_secs_f32() * rules.energy_per_second as f32) as u32;
        if !self.knows(skill) {
            Err(Denial::NotLearnt)
        } else if !self.bar().into_iter().flatten().any(|it| it.id == skill.id) {
            Err(Denial::NotOnBar)
        } else if self.body().is_dead() {
            Err(Denial::Dead)
        } else if self.ready_in(skill, now).max(self.recovery(now)) > early {
            Err(Denial::TooSoon)
        } else if self.condition.energy + regained < skill.energy {
            Err(Denial::NoEnergy)
        } else {
            skill.suits(self.weapon(), self.outfit.item(Slot::OffHand).is_some())
        }
    }

    /// Whom the skill would probably land on, if anyone.
    pub fn aim(&self, skill: &Skill, named: Option<UnitId>) -> Option<UnitId> {
        let reach = skill.reach(self.weapon());
        let would_do = |id: &UnitId| {
            self.other(*id).is_some_and(|other| match skill.aim {
                Aim::Foe => self.is_foe(other),
                _ if self.opponent().is_some() => false,
                _ => other.is_player() && (other.health() == 0) == skill.revives(),
            })
        };
        let chosen = named.or(self.target).filter(would_do);
        let gap = |id: &UnitId| {
            self.other(*id).filter(|it| !it.is_hidden).map_or(f32::MAX, |other| self.gap_to(other))
        };
        let nearest = || {
            let fit = self.others().map(|other| other.state().id).filter(would_do);
            fit.min_by(|a, b| gap(a).total_cmp(&gap(b)))
        };
        match skill.aim {
            Aim::Caster => Some(self.unit),
            Aim::Friend if chosen.is_none() && !skill.revives() => Some(self.unit),
            Aim::Friend if !skill.revives() => chosen.filter(|id| gap(id) <= reach),
            _ => {
                let in_reach = |id: &UnitId| gap(id) <= reach;
                chosen.filter(in_reach).or_else(|| named.is_none().then(nearest)?.filter(in_reach))
            }
        }
    }

    pub(crate) fn see_sheet(&mut self, own: OwnSheet, now: Instant) {
        self.abilities.sheet = (own.sheet.unwrap_or_default(), own.unix_seconds, now);
    }

    pub(crate) fn see_bar(&mut self, bar: Bar, now: Instant) {
        self.abilities.bar = (bar, now);
    }
}
