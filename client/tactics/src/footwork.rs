//! Where to stand: out of every danger, in range, and not far from the boss's home.

use std::{f32::consts::TAU, time::Instant};

use waystone_game::{Land, Vec2};
use waystone_proto::{limits::TICK, v1::AreaKind};
use waystone_session::{Area, Scene};

use crate::reflexes::{Cue, Reflexes};

/// One who is this near a danger's edge moves, and aims this far beyond it.
const TOO_CLOSE_M: f32 = 0.3;
const CLEAR_M: f32 = 0.7;
/// A monster stops about this far short of its prey.
const ROOM_TO_FIGHT_M: f32 = 3.0;
const DIRECTIONS: u8 = 12;
const STEPS_M: [f32; 5] = [1.0, 2.0, 3.5, 5.0, 7.0];
/// A boss that is drawn too far from home gives up.
const ROAMING_M: f32 = 10.0;

/// Each of these costs as much as running so many metres.
const IN_DANGER: f32 = 100.0;
const THROUGH_DANGER: f32 = 30.0;
const OUT_OF_SIGHT: f32 = 20.0;
const METRE_OUT_OF_RANGE: f32 = 3.0;
const METRE_FROM_HOME: f32 = 0.7;

pub(crate) struct Footing<'a> {
    land: &'a Land,
    here: Vec2,
    dangers: Vec<Area>,
}

impl<'a> Footing<'a> {
    pub(crate) fn new(scene: &'a Scene, reflexes: &mut Reflexes, now: Instant) -> Self {
        let is_danger = |area: &Area| {
            let is_warning = area.kind == AreaKind::Warning;
            let becomes_a_patch = is_warning && area.skill.patch_seconds > 0;
            area.is_hostile()
                && can_be_left(area, &scene.land)
                && (area.over_for.is_none() || becomes_a_patch)
                // A patch lies where its warning was, and so is no surprise.
                && (!is_warning || reflexes.has_noticed(Cue::Area(area.id), now))
        };
        let dangers = scene.areas(now).filter(is_danger).collect();
        Self { land: &scene.land, here: scene.body().position, dangers }
    }

    pub(crate) fn is_in_danger(&self) -> bool {
        self.dangers_at(self.here, TOO_CLOSE_M).next().is_some()
    }

    /// Whether a warning would strike before a run that starts in `delay_s` could leave it.
    pub(crate) fn is_too_late_to_run(&self, to: Vec2, delay_s: f32) -> bool {
        let needed_s = delay_s + self.here.distance(to) / self.land.content.rules.run_speed;
        let mut warnings =
            self.dangers_at(self.here, 0.0).filter(|it| it.kind == AreaKind::Warning);
        warnings.any(|warning| warning.left.as_secs_f32() < needed_s)
    }

    /// `None` if there is nowhere better than here.
    pub(crate) fn better_spot(&self, quarry: Vec2, range: f32, home: Vec2) -> Option<Vec2> {
        let is_hidden = |spot| !self.land.can_see(spot, quarry);
        if !self.is_in_danger() && self.here.distance(quarry) <= range && !is_hidden(self.here) {
            return None;
        }
        let cost = |spot: Vec2, margin| {
            self.here.distance(spot)
                + IN_DANGER * self.dangers_at(spot, margin).count() as f32
                + THROUGH_DANGER * self.dangers_on_the_way(spot) as f32
                + METRE_OUT_OF_RANGE * (spot.distance(quarry) - range).max(0.0)
                + OUT_OF_SIGHT * f32::from(is_hidden(spot))
                + METRE_FROM_HOME * (spot.distance(home) - ROAMING_M).max(0.0)
        };
        let towards = (quarry - self.here).normalize_or(Vec2::X);
        let turn = |nth| Vec2::from_angle(TAU * f32::from(nth) / f32::from(DIRECTIONS));
        let spots = (0..DIRECTIONS).map(|nth| towards.rotate(turn(nth))).flat_map(|way| {
            STEPS_M
                .map(|step| self.here + way * step)
                .into_iter()
                .chain([quarry - way * range * 0.8])
        });
        let mut best = (cost(self.here, TOO_CLOSE_M), None);
        for spot in spots {
            let cost = cost(spot, CLEAR_M);
            if cost < best.0 && self.is_open(spot) {
                best = (cost, Some(spot));
            }
        }
        best.1
    }

    /// Where a holder should draw a monster that stands in a patch, so that others can get at it.
    pub(crate) fn clear_ground(&self, monster: Vec2, home: Vec2) -> Option<Vec2> {
        let is_near_a_patch =
            |spot, margin| self.dangers_at(spot, margin).any(|it| it.kind != AreaKind::Warning);
        if !is_near_a_patch(monster, 0.0) || !is_near_a_patch(self.here, ROOM_TO_FIGHT_M) {
            return None;
        }
        let turn = |nth| Vec2::from_angle(TAU * f32::from(nth) / f32::from(DIRECTIONS));
        let mut spots = STEPS_M
            .into_iter()
            .flat_map(|step| (0..DIRECTIONS).map(move |nth| self.here + turn(nth) * step));
        spots.find(|spot| {
            self.dangers_at(*spot, ROOM_TO_FIGHT_M + CLEAR_M).next().is_none()
                && self.dangers_on_the_way(*spot) == 0
                && spot.distance(home) < 2.0 * ROAMING_M
                && self.is_open(*spot)
        })
    }

    pub(crate) fn is_safe(&self, spot: Vec2) -> bool {
        self.dangers_at(spot, CLEAR_M).next().is_none()
    }

    fn is_open(&self, spot: Vec2) -> bool {
        let first_step = self.here.move_towards(spot, 0.6);
        [spot, spot.midpoint(self.here), first_step].iter().all(|at| self.land.is_walkable(*at))
            && self.land.can_see(self.here, spot)
    }

    fn dangers_at(&self, spot: Vec2, margin: f32) -> impl Iterator<Item = &Area> {
        self.dangers.iter().filter(move |area| area.at.distance(spot) <= area.radius + margin)
    }

    /// Those that a run to `spot` would enter.
    fn dangers_on_the_way(&self, spot: Vec2) -> usize {
        let way = spot - self.here;
        let enters = |area: &&Area| {
            let (offset, edge) = (area.at - self.here, area.radius + TOO_CLOSE_M);
            let along = (offset.dot(way) / way.length_squared().max(1e-6)).clamp(0.0, 1.0);
            offset.length() > edge && offset.distance(way * along) <= edge
        };
        self.dangers.iter().filter(enters).count()
    }
}

/// From its very middle, in time.
pub(crate) fn can_be_left(area: &Area, land: &Land) -> bool {
    let rules = &land.content.rules;
    area.radius
        < rules.run_speed * (TICK * area.skill.cast_ticks).as_secs_f32() + rules.dodge_distance
}
