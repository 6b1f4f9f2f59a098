//! How a body moves. A zone and its clients' prediction both call [`Body::step`].

use glam::Vec2;
use waystone_proto::{
    Gait, Input, Yaw,
    snapshot::Motion,
    v1::{OwnState, Place},
};

use crate::{Land, TICK_S};

/// Slower than this, in metres a second, looks like standing still.
const IDLE_SPEED: f32 = 0.4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Body {
    pub position: Vec2,
    pub yaw: Yaw,
    pub motion: Motion,
}

pub fn heading(yaw: Yaw) -> Vec2 {
    libm::sincosf(yaw.radians()).into()
}

pub fn yaw_towards(direction: Vec2) -> Yaw {
    Yaw::from_radians(libm::atan2f(direction.x, direction.y))
}

impl Body {
    /// In the middle of any land, facing north.
    pub const START: Self = Self::standing(Vec2::ZERO, Yaw::NORTH);

    pub const fn standing(position: Vec2, yaw: Yaw) -> Self {
        Self { position, yaw, motion: Motion::Idle }
    }

    pub fn at(place: Place) -> Self {
        Self::standing(Vec2::new(place.x, place.z), Yaw::from_radians(place.yaw))
    }

    pub fn place(&self) -> Place {
        Place { x: self.position.x, z: self.position.y, yaw: self.yaw.radians() }
    }

    /// All that prediction needs to carry on exactly as the zone does.
    pub fn own_state(&self) -> OwnState {
        OwnState { place: Some(self.place()), motion: self.motion as u32, frozen: false }
    }

    pub fn from_own_state(own: &OwnState) -> Self {
        let place = own.place.filter(|place| place.x.is_finite() && place.z.is_finite());
        Self { motion: Motion::from_code(own.motion), ..place.map_or(Self::START, Self::at) }
    }

    /// One tick of `input`.
    pub fn step(&mut self, input: Input, land: &Land) {
        let rules = &land.content.rules;
        let speed = match input.gait {
            Gait::Stand => 0.0,
            Gait::Walk => rules.walk_speed,
            Gait::Run => rules.run_speed,
        };
        let from = self.position;
        if speed > 0.0 {
            self.yaw = input.yaw;
            self.position = slide(land, from, heading(input.yaw) * speed * TICK_S);
        }
        let real_speed = self.position.distance(from) / TICK_S;
        self.motion = if real_speed < IDLE_SPEED {
            Motion::Idle
        } else if real_speed <= rules.walk_speed * 1.1 {
            Motion::Walk
        } else {
            Motion::Run
        };
    }
}

/// As much of `stride` as the land allows: round a trunk or stone, and along a shore.
fn slide(land: &Land, from: Vec2, stride: Vec2) -> Vec2 {
    let mut to = from + stride;
    if let Some(obstacle) = land.obstacle_at(to) {
        let outward = (to - obstacle.middle).normalize_or_zero();
        to = obstacle.middle + outward * (obstacle.radius + 0.001);
    }
    // Back uphill to the water's limit. The ground there may slope another way, so more than once.
    for _ in 0..3 {
        let too_deep = -land.plan.wading_depth - land.terrain.height(to);
        if too_deep > 0.0 {
            let uphill = land.terrain.gradient(to);
            to += uphill * (too_deep + 0.0001) / uphill.length_squared();
        }
    }
    if land.is_walkable(to) && to.distance(from) <= stride.length() * 1.02 { to } else { from }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, LazyLock};

    use proptest::prelude::*;

    use super::*;
    use crate::fixtures::land;

    static MEADOWS: LazyLock<Arc<Land>> = LazyLock::new(|| land("Meadows", 1101));

    fn after(ticks: u32, input: Input, mut body: Body, land: &Land) -> Body {
        (0..ticks).for_each(|_| body.step(input, land));
        body
    }

    #[test]
    fn a_second_walks_1_8_m_or_runs_3_1_m() {
        for (gait, metres, motion) in
            [(Gait::Walk, 1.8, Motion::Walk), (Gait::Run, 3.1, Motion::Run)]
        {
            let body = after(20, Input::moving(gait, Yaw(0)), Body::START, &MEADOWS);
            assert!(body.position.distance(Vec2::new(0.0, metres)) < 1e-4);
            assert_eq!(body.motion, motion);
        }
        assert_eq!(after(20, Input::default(), Body::START, &MEADOWS), Body::START);
    }

    #[test]
    fn the_way_north_runs_clear_through_the_gate() {
        let north = Input::moving(Gait::Walk, Yaw::NORTH);
        assert!(MEADOWS.gate_at(after(99, north, Body::START, &MEADOWS).position).is_none());
        assert!(MEADOWS.gate_at(after(101, north, Body::START, &MEADOWS).position).is_some());
        let beyond = after(200, north, Body::START, &MEADOWS);
        assert!(beyond.position.distance(Vec2::new(0.0, -18.0)) < 0.01);
    }

    #[test]
    fn a_body_slides_round_trunks_and_stones() {
        let stone = MEADOWS.plan.gates[0].stones()[1];
        for solid in [stone, MEADOWS.trees().nth(300).unwrap().at] {
            let mut body = Body::standing(solid + Vec2::new(0.1, -0.9), Yaw(0));
            for _ in 0..25 {
                body.step(Input::moving(Gait::Run, Yaw(0)), &MEADOWS);
                assert!(body.position.distance(solid) >= 0.55);
            }
            assert!(body.position.y > solid.y + 0.3);
        }
    }

    #[test]
    fn water_is_waded_to_40_cm_and_lava_not_at_all_and_pushing_at_the_edge_is_idle() {
        for (land, limit) in [(MEADOWS.clone(), 0.4), (land("Ashlands", 1101), 0.0)] {
            let (mut lowest, mut stopped) = (f32::MAX, 0);
            for yaw in (0..16).map(|i| Yaw(i * 4096 + 100)) {
                let mut body = Body::START;
                for _ in 0..4000 {
                    body.step(Input::moving(Gait::Run, yaw), &land);
                    lowest = lowest.min(land.terrain.height(body.position));
                }
                stopped += u32::from(body.motion == Motion::Idle);
            }
            assert!(lowest >= -limit && lowest < -limit + 0.02, "{lowest}");
            assert!(stopped >= 12, "{stopped}");
        }
    }

    proptest! {
        #[test]
        fn no_inputs_leave_the_land_or_outrun_a_run(moves in prop::collection::vec((any::<u32>(), 1u32..400), 1..12)) {
            let mut body = Body::START;
            for (bits, ticks) in moves {
                for _ in 0..ticks {
                    let from = body.position;
                    body.step(Input::unpack(bits), &MEADOWS);
                    prop_assert!(MEADOWS.is_walkable(body.position));
                    prop_assert!(body.position.distance(from) <= 3.1 * TICK_S * 1.02);
                }
            }
        }
    }
}
