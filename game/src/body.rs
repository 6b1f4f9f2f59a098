//! How a body moves and swings. A zone and its clients' prediction both call [`Body::step`], and
//! all that it depends on is in the body, so a client that is told the body carries on exactly.

use glam::Vec2;
use waystone_proto::{
    Gait, Input, Yaw,
    snapshot::Motion,
    v1::{OwnState, Place, Restraints},
};

use crate::{
    Land, TICK_S,
    content::Weapon,
    swing::{self, Beat},
};

/// Slower than this, in metres a second, looks like standing still.
const IDLE_SPEED: f32 = 0.4;
/// A push is spread over enough ticks that even the hardest cannot pass through a trunk.
const PUSH_TICKS: u32 = 8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Body {
    pub position: Vec2,
    pub yaw: Yaw,
    pub motion: Motion,
    pub restraints: Restraints,
}

pub fn heading(yaw: Yaw) -> Vec2 {
    libm::sincosf(yaw.radians()).into()
}

pub fn yaw_towards(direction: Vec2) -> Yaw {
    Yaw::from_radians(libm::atan2f(direction.x, direction.y))
}

impl Body {
    /// In the middle of any land, facing north.
    pub fn start() -> Self {
        Self::standing(Vec2::ZERO, Yaw::NORTH)
    }

    pub fn standing(position: Vec2, yaw: Yaw) -> Self {
        Self { position, yaw, motion: Motion::Idle, restraints: Restraints::default() }
    }

    pub fn at(place: Place) -> Self {
        Self::standing(Vec2::new(place.x, place.z), Yaw::from_radians(place.yaw))
    }

    pub fn place(&self) -> Place {
        Place { x: self.position.x, z: self.position.y, yaw: self.yaw.radians() }
    }

    /// The body's part of what its own client is told.
    pub fn own_state(&self) -> OwnState {
        OwnState {
            place: Some(self.place()),
            motion: self.motion as u32,
            restraints: Some(self.restraints).filter(|any| *any != Restraints::default()),
            ..OwnState::default()
        }
    }

    pub fn from_own_state(own: &OwnState) -> Self {
        let place = own.place.filter(|place| place.x.is_finite() && place.z.is_finite());
        Self {
            motion: Motion::from_code(own.motion),
            restraints: own.restraints.unwrap_or_default(),
            ..place.map_or_else(Self::start, Self::at)
        }
    }

    pub fn is_dead(&self) -> bool {
        self.motion == Motion::Dead
    }

    /// Neither swinging, stunned nor being pushed.
    pub fn is_free(&self) -> bool {
        let Restraints { swing_ms, stun_ticks, push_ticks, .. } = self.restraints;
        swing_ms.is_none() && stun_ticks == 0 && push_ticks == 0
    }

    /// From 0 to 1.
    pub fn swing_progress(&self, weapon: &Weapon) -> f32 {
        self.restraints.swing_ms.map_or(0.0, |elapsed| elapsed as f32 / weapon.swing_ms as f32)
    }

    /// One tick of `input`. What a swing then does to others is for the caller to work out.
    pub fn step(&mut self, input: Input, land: &Land, weapon: &Weapon, on_beat: impl FnMut(Beat)) {
        if self.is_dead() {
            return;
        }
        let (rules, held) = (&land.content.rules, &mut self.restraints);
        let stunned = count_down(&mut held.stun_ticks);
        let pace = if count_down(&mut held.slow_ticks) { held.slow_to } else { 1.0 };
        let push = count_down(&mut held.push_ticks).then_some(Vec2::new(held.push_x, held.push_z));
        let attacks = input.attack && !stunned;
        let swinging = attacks || held.swing_ms.is_some();
        swing::advance(&mut held.swing_ms, attacks, swing::TICK_MS, weapon, on_beat);
        forget_spent(held);

        let from = self.position;
        if let Some(push) = push {
            self.position = slide(land, from, push);
        } else if input.gait != Gait::Stand && !stunned && !swinging {
            let speed = if input.gait == Gait::Run { rules.run_speed } else { rules.walk_speed };
            self.yaw = input.yaw;
            self.position = slide(land, from, heading(input.yaw) * speed * pace * TICK_S);
        }
        self.motion = match self.position.distance(from) / TICK_S {
            _ if swinging => Motion::Attack,
            speed if speed < IDLE_SPEED || push.is_some() => Motion::Idle,
            speed if speed <= rules.walk_speed * 1.1 => Motion::Walk,
            _ => Motion::Run,
        };
    }

    /// Slow, push and stun from a blow that came along `direction`. None of them adds up: the
    /// stronger and the longer hold.
    pub(crate) fn restrain(&mut self, weapon: &Weapon, direction: Vec2) {
        let held = &mut self.restraints;
        if let Some((to, ticks)) = weapon.slow {
            held.slow_to = if held.slow_ticks > 0 { held.slow_to.min(to) } else { to };
            held.slow_ticks = held.slow_ticks.max(ticks);
        }
        if weapon.stun_ticks > 0 {
            (held.stun_ticks, held.swing_ms) = (held.stun_ticks.max(weapon.stun_ticks), None);
        }
        if weapon.push > 0.0 {
            let away = direction.normalize_or(-heading(self.yaw));
            (held.push_x, held.push_z) = (away * weapon.push / PUSH_TICKS as f32).into();
            held.push_ticks = PUSH_TICKS;
        }
    }
}

/// Whether the timer was running.
pub(crate) fn count_down(ticks: &mut u32) -> bool {
    std::mem::replace(ticks, ticks.saturating_sub(1)) > 0
}

/// So that a free body costs no bytes.
fn forget_spent(held: &mut Restraints) {
    if held.slow_ticks == 0 {
        held.slow_to = 0.0;
    }
    if held.push_ticks == 0 {
        (held.push_x, held.push_z) = (0.0, 0.0);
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
        (0..ticks).for_each(|_| body.walk(input, land));
        body
    }

    #[test]
    fn a_second_walks_1_8_m_or_runs_3_1_m() {
        for (gait, metres, motion) in
            [(Gait::Walk, 1.8, Motion::Walk), (Gait::Run, 3.1, Motion::Run)]
        {
            let body = after(20, Input::moving(gait, Yaw(0)), Body::start(), &MEADOWS);
            assert!(body.position.distance(Vec2::new(0.0, metres)) < 1e-4);
            assert_eq!(body.motion, motion);
        }
        assert_eq!(after(20, Input::default(), Body::start(), &MEADOWS), Body::start());
    }

    #[test]
    fn the_way_north_runs_clear_through_the_gate() {
        let north = Input::moving(Gait::Walk, Yaw::NORTH);
        assert!(MEADOWS.gate_at(after(99, north, Body::start(), &MEADOWS).position).is_none());
        assert!(MEADOWS.gate_at(after(101, north, Body::start(), &MEADOWS).position).is_some());
        let beyond = after(200, north, Body::start(), &MEADOWS);
        assert!(beyond.position.distance(Vec2::new(0.0, -18.0)) < 0.01);
    }

    #[test]
    fn a_body_slides_round_trunks_and_stones() {
        let stone = MEADOWS.plan.gates[0].stones()[1];
        for solid in [stone, MEADOWS.trees().nth(300).unwrap().at] {
            let mut body = Body::standing(solid + Vec2::new(0.1, -0.9), Yaw(0));
            for _ in 0..25 {
                body.walk(Input::moving(Gait::Run, Yaw(0)), &MEADOWS);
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
                let mut body = Body::start();
                for _ in 0..4000 {
                    body.walk(Input::moving(Gait::Run, yaw), &land);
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
            let mut body = Body::start();
            for (bits, ticks) in moves {
                for _ in 0..ticks {
                    let from = body.position;
                    body.walk(Input::unpack(bits), &MEADOWS);
                    prop_assert!(MEADOWS.is_walkable(body.position));
                    prop_assert!(body.position.distance(from) <= 3.1 * TICK_S * 1.02);
                }
            }
        }
    }
}
