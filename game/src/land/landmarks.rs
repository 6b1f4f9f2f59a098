//! Where a land's landmarks stand, with their people and their guards.

use std::sync::Arc;

use glam::Vec2;
use waystone_proto::{Yaw, name_key};

use super::{CELL_M, Land, Spawn, spawns::LAIR_CLEARANCE_M};
use crate::{
    content::{FortPlan, GatePlan, LandmarkPlan, Npc, Population},
    heading,
};

/// What stands at a landmark reaches about this far, and guards stand beyond it.
const RADIUS_M: f32 = 5.0;
/// Other monsters keep this far from a landmark, besides their own reach if it is safe.
const CLEARANCE_M: f32 = 8.0;
const GUARD_SPACING_M: f32 = 6.0;
/// How many of the spots nearest to the designer's wish are compared.
const CANDIDATES: usize = 250;
/// A metre from the wish is as bad as this much clutter.
const METRE_AWAY: f32 = 0.3;
/// Turning by this spreads spots evenly, as in a sunflower.
const GOLDEN_ANGLE: u16 = 25_033;

#[derive(Debug, Clone)]
pub struct Landmark {
    pub plan: Arc<LandmarkPlan>,
    pub at: Vec2,
    pub waystone: Option<Vec2>,
    /// Its name as characters are stored with it.
    pub(crate) key: String,
}

impl Landmark {
    fn new(plan: &Arc<LandmarkPlan>, at: Vec2) -> Self {
        let mut landmark =
            Self { plan: plan.clone(), at, waystone: None, key: name_key(&plan.name) };
        let spot = if plan.model.is_some() { landmark.in_front(4.0, -4.0) } else { at };
        landmark.waystone = plan.has_waystone.then_some(spot);
        landmark
    }

    pub(super) fn npcs(&self) -> impl Iterator<Item = (Vec2, Arc<Npc>)> {
        let spots = [0.0, 2.0, 4.0, -2.0].map(|aside| self.in_front(4.0, aside));
        spots.into_iter().zip(self.plan.npcs.iter().cloned())
    }

    /// On a corner of the cells, like the landmark itself, so that no tree is in it.
    pub(super) fn doorway(&self) -> Option<GatePlan> {
        let (at, to) = (self.in_front(CELL_M, 0.0), self.plan.leads_to.clone()?);
        Some(GatePlan { at, to, exit: Vec2::ZERO, doorway: Some(self.facing()) })
    }

    /// Which way it faces: towards the middle, and along the lines between cells, where no tree is.
    pub fn facing(&self) -> Vec2 {
        match self.at.x.abs() > self.at.y.abs() {
            true => Vec2::NEG_X * self.at.x.signum(),
            false => Vec2::NEG_Y * self.at.y.signum(),
        }
    }

    fn in_front(&self, ahead: f32, aside: f32) -> Vec2 {
        self.at + self.facing() * ahead + self.facing().perp() * aside
    }

    /// How far from it nothing else may be.
    fn reach(&self) -> f32 {
        guarded_reach(&self.plan).unwrap_or(CLEARANCE_M)
    }
}

/// `None` if it has no guards.
fn guarded_reach(plan: &LandmarkPlan) -> Option<f32> {
    let threats = plan.guards.iter().map(|guard| Spawn::alone(guard, Vec2::ZERO).threat());
    Some(threats.reduce(f32::max)? + RADIUS_M + GUARD_SPACING_M)
}

impl Land {
    /// They come after the monsters and drive their neighbours out, so adding one moves nobody else.
    pub(super) fn place_landmarks(
        &self,
        ground: &[Vec2],
        spawns: &mut Vec<Spawn>,
    ) -> Vec<Landmark> {
        let mut placed: Vec<Landmark> = Vec::new();
        let settled: Vec<_> = spawns.iter().filter(|it| self.is_settled(it)).cloned().collect();
        for plan in &self.plan.furnishings.landmarks {
            let site = if plan.is_fixed {
                plan.wish
            } else {
                self.site_for(plan, ground, &placed, &settled)
            };
            placed.push(Landmark::new(plan, site));
        }
        let moved = || placed.iter().filter(|landmark| !landmark.plan.is_fixed);
        let is_in_the_way = |spawn: &Spawn| {
            moved().any(|landmark| {
                let room = if landmark.plan.is_safe() { spawn.threat() } else { GUARD_SPACING_M };
                spawn.home.distance(landmark.at) < CLEARANCE_M + room
            })
        };
        spawns.retain(|spawn| self.is_settled(spawn) || !is_in_the_way(spawn));
        spawns.extend(moved().flat_map(|landmark| self.guards_of(landmark)));
        placed
    }

    /// A lair's monster, a fort's hazard, or one of the first three. No landmark drives these out.
    fn is_settled(&self, spawn: &Spawn) -> bool {
        let is_scattered = |(.., hazard): &(_, _, _)| Arc::ptr_eq(hazard, &spawn.creature);
        spawn.camp.is_none() && !self.plan.population.hazards.iter().any(is_scattered)
    }

    /// On an island with no room to spare, it makes do with the nearest ground of any kind.
    fn site_for(
        &self,
        plan: &LandmarkPlan,
        ground: &[Vec2],
        placed: &[Landmark],
        settled: &[Spawn],
    ) -> Vec2 {
        let reach = guarded_reach(plan).unwrap_or(CLEARANCE_M);
        let is_apart_from = |at: Vec2, spawn: &Spawn| {
            let room =
                if spawn.creature.boss.is_some() { LAIR_CLEARANCE_M + reach } else { CLEARANCE_M };
            at.distance(spawn.home) > spawn.threat() + room
        };
        let is_free = |at: &Vec2| {
            self.is_dry_and_gentle(*at)
                && (plan.guards.is_empty() || at.length() > Population::NEAREST_CAMP_M + RADIUS_M)
                && self.is_out_of_the_way(*at, reach + RADIUS_M)
                && placed.iter().all(|other| other.at.distance(*at) > reach + other.reach())
                && settled.iter().all(|spawn| is_apart_from(*at, spawn))
                && self
                    .plan
                    .furnishings
                    .fort
                    .iter()
                    .all(|it| it.at.distance(*at) > FortPlan::RADIUS_M + reach)
        };
        let mut nearest = ground.to_vec();
        nearest.sort_by(|a, b| {
            a.distance_squared(plan.wish).total_cmp(&b.distance_squared(plan.wish))
        });
        let cost =
            |at: Vec2| self.clutter(at, RADIUS_M + 1.0) * 2.0 + at.distance(plan.wish) * METRE_AWAY;
        let candidates = nearest.iter().copied().filter(is_free).take(CANDIDATES);
        let best = candidates.map(|at| (cost(at), at)).min_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, at)| at).or(nearest.first().copied()).unwrap_or_default()
    }

    fn guards_of(&self, landmark: &Landmark) -> Vec<Spawn> {
        let mut homes: Vec<Vec2> = Vec::new();
        for _ in &landmark.plan.guards {
            let spots = (0..64u16).map(|nth| {
                let away = RADIUS_M + GUARD_SPACING_M * f32::from(nth) / 64.0;
                landmark.at + heading(Yaw(nth.wrapping_mul(GOLDEN_ANGLE))) * away
            });
            let is_apart =
                |spot: &Vec2| homes.iter().all(|it| it.distance(*spot) >= GUARD_SPACING_M);
            let free = spots.filter(is_apart).find(|spot| self.is_dry_and_gentle(*spot));
            homes.push(free.unwrap_or(landmark.at));
        }
        landmark
            .plan
            .guards
            .iter()
            .zip(homes)
            .map(|(guard, home)| Spawn::alone(guard, home))
            .collect()
    }
}
