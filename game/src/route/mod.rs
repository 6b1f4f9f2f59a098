//! Finding a way round water, lava, trees, walls and gates, and following it a tick at a time.

mod roads;

use std::collections::VecDeque;

use glam::Vec2;
use waystone_proto::{Gait, Input};

pub(crate) use roads::Roads;
use roads::{is_clear, search_near};

use crate::{Land, TICK_S, content::GatePlan, yaw_towards};

/// How far ahead to look for a short cut. Further costs more and gains little.
const SHORT_CUT_CORNERS: usize = 8;
const STUCK_TICKS: u32 = 40;

#[derive(Debug)]
pub struct Route {
    pub(crate) waypoints: VecDeque<Vec2>,
    pub(crate) closest_yet: f32,
    pub(crate) ticks_without_gain: u32,
}

#[derive(Debug, PartialEq)]
pub enum Progress {
    Going(Input),
    Arrived,
    Stuck,
}

impl Route {
    /// `None` if `to` cannot be stood on, or has no way to it.
    pub fn to(land: &Land, from: Vec2, to: Vec2) -> Option<Self> {
        if let Some(gate) = land.gate_within(to, land.content.rules.gate_radius + 0.5) {
            return Self::via_approach(land, from, gate, to);
        }
        Self::around_gates(land, from, to)
    }

    /// Into a gate, between its stones.
    fn via_approach(land: &Land, from: Vec2, gate: &GatePlan, to: Vec2) -> Option<Self> {
        let mut spots = gate.approaches(from, to).into_iter().filter(|_| land.is_walkable(to));
        let mut route = spots.find_map(|spot| Self::around_gates(land, from, spot))?;
        route.waypoints.push_back(to);
        Some(route)
    }

    fn around_gates(land: &Land, from: Vec2, to: Vec2) -> Option<Self> {
        if !land.is_walkable(to) {
            return None;
        }
        let waypoints = if is_clear(land, from, to) {
            VecDeque::from([to])
        } else {
            let mut corners = land.roads().between(land, from, to)?;
            corners.push(to);
            straighten(land, from, &corners)
        };
        Some(Self::through(waypoints))
    }

    /// To within `reach` of `to`, never going further than `leash` from `home`. It looks only
    /// there, so it is quick enough for a tick, and needs no survey of the island.
    pub(crate) fn on_a_leash(
        land: &Land,
        from: Vec2,
        (to, reach): (Vec2, f32),
        (home, leash): (Vec2, f32),
    ) -> Option<Self> {
        let stop = to.move_towards(from, reach);
        if to.distance(home) > leash + reach {
            None
        } else if stop.distance(home) <= leash && is_clear(land, from, to) {
            Some(Self::through([to].into()))
        } else {
            let mut corners = search_near(land, from, (to, reach), (home, leash))?;
            corners.push(to);
            Some(Self::through(straighten(land, from, &corners)))
        }
    }

    fn through(waypoints: VecDeque<Vec2>) -> Self {
        Self { waypoints, closest_yet: f32::MAX, ticks_without_gain: 0 }
    }

    /// Whether only the last straight stretch is left.
    pub(crate) fn is_straight(&self) -> bool {
        self.waypoints.len() <= 1
    }

    pub fn length_from(&self, position: Vec2) -> f32 {
        let starts = std::iter::once(&position).chain(&self.waypoints);
        starts.zip(&self.waypoints).map(|(from, to)| from.distance(*to)).sum()
    }

    /// What to do this tick, for a body at `position`.
    pub fn follow(&mut self, land: &Land, position: Vec2) -> Progress {
        let near_enough = land.content.rules.run_speed * TICK_S * 0.6;
        while self.waypoints.pop_front_if(|next| next.distance(position) < near_enough).is_some() {
            self.closest_yet = f32::MAX;
        }
        let Some(next) = self.waypoints.front() else { return Progress::Arrived };

        let distance = next.distance(position);
        if distance < self.closest_yet - 0.05 {
            (self.closest_yet, self.ticks_without_gain) = (distance, 0);
        }
        self.ticks_without_gain += 1;
        if self.ticks_without_gain > STUCK_TICKS {
            return Progress::Stuck;
        }
        Progress::Going(Input::moving(Gait::Run, yaw_towards(next - position)))
    }
}

/// Skips each corner that a straight line can cut off.
fn straighten(land: &Land, mut at: Vec2, mut corners: &[Vec2]) -> VecDeque<Vec2> {
    let mut waypoints = VecDeque::new();
    while !corners.is_empty() {
        let ahead = &corners[..corners.len().min(SHORT_CUT_CORNERS)];
        let furthest = ahead.iter().rposition(|corner| is_clear(land, at, *corner)).unwrap_or(0);
        at = corners[furthest];
        waypoints.push_back(at);
        corners = &corners[furthest + 1..];
    }
    waypoints
}

#[cfg(test)]
mod tests {
    use waystone_proto::Yaw;

    use super::*;
    use crate::{Body, fixtures::land, heading};

    /// Whether the way entered a gate.
    fn run(land: &Land, body: &mut Body, mut route: Route) -> bool {
        let mut entered = false;
        loop {
            match route.follow(land, body.position) {
                Progress::Going(input) => body.walk(input, land),
                Progress::Arrived => return entered,
                Progress::Stuck => panic!("stuck at {} in {land:?}", body.position),
            }
            entered |= land.gate_at(body.position).is_some();
        }
    }

    #[test]
    fn routes_cross_whole_islands_without_sticking_or_entering_a_gate() {
        for (name, seed) in [("Meadows", 1101), ("Ashlands", 1101), ("Ashlands", 2207)] {
            let (land, mut body, mut reached) = (land(name, seed), Body::start(), 0);
            for i in 0..60u16 {
                let to = heading(Yaw(i.wrapping_mul(25033))) * f32::from(20 + i * 37 % 150);
                let Some(route) = Route::to(&land, body.position, to) else { continue };
                assert!(!run(&land, &mut body, route));
                assert!(body.position.distance(to) < 0.1);
                reached += 1;
            }
            assert!(reached > 35, "{name}: {reached}");
        }
    }

    #[test]
    fn a_route_past_a_gate_goes_round_it() {
        let (land, mut body) = (land("Meadows", 1101), Body::start());
        let route = Route::to(&land, body.position, Vec2::new(0.0, -16.0)).unwrap();
        assert!(!run(&land, &mut body, route));
    }

    #[test]
    fn a_gate_is_entered_from_any_side_and_from_within() {
        let land = land("Meadows", 1101);
        let gate = &land.plan.gates[0];
        for (yaw, distance) in (0..32).flat_map(|i| [(i, 0.2), (i, 3.0), (i, 8.0)]) {
            let mut body = Body::standing(gate.at + heading(Yaw(yaw * 2048)) * distance, Yaw(0));
            let route = Route::to(&land, body.position, gate.at).unwrap();
            assert!(run(&land, &mut body, route));
        }
    }

    #[test]
    fn the_sea_and_nowhere_have_no_route() {
        let land = land("Meadows", 1101);
        for to in [Vec2::splat(250.0), Vec2::splat(1e30), Vec2::NAN] {
            assert!(Route::to(&land, Vec2::ZERO, to).is_none());
        }
    }
}
