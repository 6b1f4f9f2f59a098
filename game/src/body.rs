//! How a body moves and swings. A zone and its clients' prediction both call [`Body::step`], and
//! all that it depends on is in the body, so a client that is told the body carries on exactly.

use glam::Vec2;
use waystone_proto::{
    Gait, Input, Yaw,
    snapshot::Motion,
    v1::{Exertion, OwnState, Place, Restraints},
};

use crate::{
    Land, TICK_S,
    content::{Blow, Weapon},
    swing::{self, Beat},
};

/// Slower than this, in metres a second, looks like standing still.
const IDLE_SPEED: f32 = 0.4;
/// A push is spread over enough ticks that even the hardest cannot pass through a trunk.
const PUSH_TICKS: u32 = 8;
/// A charge goes as fast as the hardest push.
const CHARGE_STRIDE_M: f32 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Body {
    pub position: Vec2,
    pub yaw: Yaw,
    pub motion: Motion,
    pub restraints: Restraints,
    pub exertion: Exertion,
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
        let (restraints, exertion) = Default::default();
        Self { position, yaw, motion: Motion::Idle, restraints, exertion }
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
            exertion: Some(self.exertion).filter(|any| *any != Exertion::default()),
            ..OwnState::default()
        }
    }

    pub fn from_own_state(own: &OwnState) -> Self {
        let place = own.place.filter(|place| place.x.is_finite() && place.z.is_finite());
        Self {
            motion: Motion::from_code(own.motion),
            restraints: own.restraints.unwrap_or_default(),
            exertion: own.exertion.unwrap_or_default(),
            ..place.map_or_else(Self::start, Self::at)
        }
    }

    pub fn is_dead(&self) -> bool {
        self.motion == Motion::Dead
    }

    /// Whether a step would go where it is told to.
    pub fn is_free(&self, weapon: &Weapon) -> bool {
        let Restraints { stun_ticks, push_ticks, .. } = self.restraints;
        !self.is_winding_up(weapon) && stun_ticks + push_ticks + self.exertion.dash_ticks == 0
    }

    /// Alive, with no timer running, so that its next steps depend only on where it is.
    pub fn is_at_ease(&self) -> bool {
        !self.is_dead() && (self.restraints, self.exertion) == Default::default()
    }

    /// How many steps of `input`, up to `most`, keep it out of gates and of a sea that harms.
    pub fn safe_steps(mut self, input: Input, land: &Land, weapon: &Weapon, most: u32) -> u32 {
        let sea_harms = land.plan.population.sea_hazard.is_some();
        let is_safe = |_: &u32| {
            self.step(input, land, weapon, drop);
            let is_wading = sea_harms && land.terrain.height(self.position) < 0.0;
            !is_wading && land.gate_at(self.position).is_none()
        };
        (0..most).take_while(is_safe).count() as u32
    }

    pub fn can_dodge(&self) -> bool {
        let Restraints { stun_ticks, push_ticks, .. } = self.restraints;
        !self.is_dead() && stun_ticks + push_ticks + self.exertion.dodge_ticks == 0
    }

    /// In a swing whose blow has yet to land.
    fn is_winding_up(&self, weapon: &Weapon) -> bool {
        self.restraints.swing_ms.is_some_and(|elapsed| elapsed < weapon.hit_at_ms)
    }

    /// From 0 to 1.
    pub fn swing_progress(&self, weapon: &Weapon) -> f32 {
        self.restraints.swing_ms.map_or(0.0, |elapsed| elapsed as f32 / weapon.swing_ms as f32)
    }

    /// One tick of `input`. What a swing or a cast then does to others is for the caller to work out.
    pub fn step(
        &mut self,
        input: Input,
        land: &Land,
        weapon: &Weapon,
        mut on_beat: impl FnMut(Beat),
    ) {
        let rules = &land.content.rules;
        if input.dodge && self.can_dodge() {
            let way =
                if input.gait == Gait::Stand { -heading(self.yaw) } else { heading(input.yaw) };
            self.dash(way * rules.dodge_distance, PUSH_TICKS, weapon);
            self.exertion.dodge_ticks = rules.dodge_cooldown_ticks;
        }
        count_down(&mut self.exertion.dodge_ticks);
        if self.is_dead() {
            return;
        }
        let was_winding_up = self.is_winding_up(weapon);
        let (held, own) = (&mut self.restraints, &mut self.exertion);
        let stunned = count_down(&mut held.stun_ticks);
        let pace = if count_down(&mut held.slow_ticks) { held.slow_to } else { 1.0 };
        let push = count_down(&mut held.push_ticks).then_some(Vec2::new(held.push_x, held.push_z));
        let dash = count_down(&mut own.dash_ticks).then_some(Vec2::new(own.dash_x, own.dash_z));
        let attacks = input.attack && !stunned && dash.is_none() && own.cast_ticks == 0;
        let swinging = attacks || held.swing_ms.is_some();
        let walks = input.gait != Gait::Stand && !stunned && !attacks && !was_winding_up;
        swing::advance(&mut held.swing_ms, attacks, swing::TICK_MS, weapon, &mut on_beat);
        if walks {
            own.cast_ticks = 0;
        } else if count_down(&mut own.cast_ticks) && own.cast_ticks == 0 {
            on_beat(Beat::CastEnded);
        }
        forget_spent(held, own);

        let from = self.position;
        if let Some(stride) = push.or(dash) {
            self.position = slide(land, from, stride);
        } else if walks {
            let speed = if input.gait == Gait::Run { rules.run_speed } else { rules.walk_speed };
            self.yaw = input.yaw;
            self.position = slide(land, from, heading(input.yaw) * speed * pace * TICK_S);
        }
        self.motion = match self.position.distance(from) / TICK_S {
            _ if dash.is_some() => Motion::Dash,
            _ if self.exertion.cast_ticks > 0 => Motion::Cast,
            _ if swinging && !walks => Motion::Attack,
            speed if speed < IDLE_SPEED || push.is_some() => Motion::Idle,
            speed if speed <= rules.walk_speed * 1.1 => Motion::Walk,
            _ => Motion::Run,
        };
    }

    pub(crate) fn charge(&mut self, way: Vec2, weapon: &Weapon) {
        self.dash(way, (way.length() / CHARGE_STRIDE_M).ceil().max(1.0) as u32, weapon);
    }

    /// It gives up a cast, and the blow of a swing, but the next swing comes no sooner than after it.
    fn dash(&mut self, way: Vec2, ticks: u32, weapon: &Weapon) {
        let (own, swing) = (&mut self.exertion, &mut self.restraints.swing_ms);
        (own.dash_x, own.dash_z) = (way / ticks as f32).into();
        (own.dash_ticks, own.cast_ticks) = (ticks, 0);
        *swing = swing.map(|elapsed| elapsed.max(weapon.hit_at_ms));
    }

    /// A small move that is no step of its own.
    pub(crate) fn shuffle(&mut self, stride: Vec2, land: &Land) {
        self.position = slide(land, self.position, stride);
    }

    /// At rest in another place, or dead. Only the wait to dodge goes on.
    pub(crate) fn reset(&mut self, to: Self) {
        let exertion = Exertion { dodge_ticks: self.exertion.dodge_ticks, ..Exertion::default() };
        *self = Self { exertion, ..to };
    }

    /// Slow, push and stun from a blow that came along `direction`. None of them adds up: the
    /// stronger and the longer hold.
    pub(crate) fn restrain(&mut self, blow: &Blow, direction: Vec2) {
        let (held, own) = (&mut self.restraints, &mut self.exertion);
        if let Some((to, ticks)) = blow.slow {
            held.slow_to = if held.slow_ticks > 0 { held.slow_to.min(to) } else { to };
            held.slow_ticks = held.slow_ticks.max(ticks);
        }
        if blow.stun_ticks > 0 {
            (held.stun_ticks, held.swing_ms) = (held.stun_ticks.max(blow.stun_ticks), None);
            (own.cast_ticks, own.dash_ticks) = (0, 0);
        }
        if blow.push > 0.0 {
            let away = direction.normalize_or(-heading(self.yaw));
            (held.push_x, held.push_z) = (away * blow.push / PUSH_TICKS as f32).into();
            held.push_ticks = PUSH_TICKS;
        }
    }
}

/// Whether the timer was running.
pub(crate) fn count_down(ticks: &mut u32) -> bool {
    std::mem::replace(ticks, ticks.saturating_sub(1)) > 0
}

/// So that a free body costs no bytes.
fn forget_spent(held: &mut Restraints, own: &mut Exertion) {
    if own.dash_ticks == 0 {
        (own.dash_x, own.dash_z) = (0.0, 0.0);
    }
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
        fn no_inputs_leave_the_land_or_outrun_a_run_but_for_a_dodge_every_6_s(moves in prop::collection::vec((any::<u32>(), 1u32..400), 1..12)) {
            let (mut body, mut steps, mut dashed) = (Body::start(), 0u32, 0);
            for (bits, ticks) in moves {
                for _ in 0..ticks {
                    let from = body.position;
                    body.walk(Input::unpack(bits), &MEADOWS);
                    prop_assert!(MEADOWS.is_walkable(body.position));
                    let is_dash = body.motion == Motion::Dash;
                    (steps, dashed) = (steps + 1, dashed + u32::from(is_dash));
                    let stride = if is_dash { 0.5 } else { 3.1 * TICK_S };
                    prop_assert!(body.position.distance(from) <= stride * 1.02);
                    prop_assert!(dashed <= steps.div_ceil(120) * 8);
                }
            }
        }
    }
}
