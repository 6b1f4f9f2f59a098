//! Client-side prediction: each input moves the player's body at once, and each snapshot corrects
//! it.

use std::{collections::VecDeque, time::Instant};

use waystone_game::{Body, Land, Vec2, content::Weapon};
use waystone_proto::{
    Input, ItemId,
    limits::{INPUT_WINDOW, TICK, TICKS_PER_SECOND},
    v1::{Inputs, OwnState},
};

use super::Pose;

/// With more unacknowledged inputs than this, prediction stops, as it would do more harm than good.
const MAX_PENDING: usize = TICKS_PER_SECOND as usize;
/// A smaller correction, which includes the hardest push, is eased in. A larger one is applied at
/// once.
const SNAP_M: f32 = 5.0;
const CORRECTION_HALF_LIFE_S: f32 = 0.06;

pub(super) struct Prediction {
    pub(super) body: Body,
    pub(super) newest: u32,
    pending: VecDeque<Pending>,
    frozen: bool,
    weapon: Weapon,

    last_stride: Vec2,
    stepped_at: Instant,
    /// The offset from the body to where it was being shown, as of `corrected_at`.
    correction: Vec2,
    corrected_at: Instant,
}

/// An input that the zone has yet to apply.
struct Pending {
    input: Input,
    made_at: Instant,
    /// The predicted body before this input. If the prediction is right, the zone reports the same.
    body_before: Body,
}

impl Prediction {
    pub(super) fn new(own: &OwnState, land: &Land, now: Instant) -> Self {
        Self {
            body: Body::from_own_state(own),
            newest: 0,
            pending: VecDeque::new(),
            frozen: false,
            weapon: *land.content.items.weapon_or_starting(ItemId(own.weapon)),
            last_stride: Vec2::ZERO,
            stepped_at: now,
            correction: Vec2::ZERO,
            corrected_at: now,
        }
    }

    pub(super) fn takes_input(&self) -> bool {
        !self.frozen && self.pending.len() < MAX_PENDING
    }

    pub(super) fn takes_input_in_transit(&self) -> bool {
        self.pending.len() < INPUT_WINDOW
    }

    /// Takes over the inputs that the last layer had not applied. This one's word on the body stands.
    pub(super) fn carry_on(&mut self, old: Self, land: &Land, now: Instant) {
        let told = OwnState { weapon: self.weapon.item.0, ..self.body.own_state() };
        *self = Self { weapon: self.weapon, ..old };
        self.reconcile(&told, land, now);
    }

    pub(super) fn step(&mut self, input: Input, land: &Land, now: Instant) {
        let body_before = self.body;
        self.body.step(input, land, &self.weapon, drop);
        (self.last_stride, self.stepped_at) = (self.body.position - body_before.position, now);
        self.pending.push_back(Pending { input, made_at: now, body_before });
        self.newest += 1;
    }

    pub(super) fn acknowledged(&self) -> u32 {
        self.newest - self.pending.len() as u32
    }

    pub(super) fn unacknowledged(&self) -> Inputs {
        let recent = self.pending.iter().skip(self.pending.len().saturating_sub(INPUT_WINDOW));
        Inputs {
            newest: self.newest,
            packed: recent.map(|pending| pending.input.pack()).collect(),
            ..Inputs::default()
        }
    }

    /// Forgets the inputs up to `ack`. Returns when the oldest of them was made.
    pub(super) fn acknowledge(&mut self, ack: u32) -> Option<Instant> {
        let settled = (ack.saturating_sub(self.acknowledged()) as usize).min(self.pending.len());
        self.pending.drain(..settled).next().map(|oldest| oldest.made_at)
    }

    /// If the zone's state differs from the prediction, restarts from it and replays the
    /// unacknowledged inputs. Returns how far that moved the body.
    pub(super) fn reconcile(&mut self, own: &OwnState, land: &Land, now: Instant) -> f32 {
        self.frozen = own.frozen;
        let told = Body::from_own_state(own);
        let weapon = land.content.items.weapon_or_starting(ItemId(own.weapon));
        let expected = self.pending.front().map_or(self.body, |next| next.body_before);
        if told == expected && weapon.item == self.weapon.item {
            return 0.0;
        }

        let predicted = std::mem::replace(&mut self.body, told);
        self.weapon = *weapon;
        for pending in &mut self.pending {
            pending.body_before = self.body;
            self.body.step(pending.input, land, weapon, drop);
        }

        let correction = self.correction_left(now) + predicted.position - self.body.position;
        let has_returned = predicted.is_dead() && !self.body.is_dead();
        self.correction =
            if correction.length() < SNAP_M && !has_returned { correction } else { Vec2::ZERO };
        self.corrected_at = now;
        if has_returned { 0.0 } else { predicted.position.distance(self.body.position) }
    }

    pub(super) fn pose(&self, now: Instant) -> Pose {
        let stride_left = 1.0 - (now - self.stepped_at).div_duration_f32(TICK).min(1.0);
        let position =
            self.body.position - self.last_stride * stride_left + self.correction_left(now);
        let swing = self.body.swing_progress(&self.weapon)
            - stride_left * TICK.as_millis() as f32 / self.weapon.swing_ms as f32;
        Pose { position, yaw: self.body.yaw, motion: self.body.motion, swing: swing.max(0.0) }
    }

    fn correction_left(&self, now: Instant) -> Vec2 {
        self.correction
            * 0.5f32.powf((now - self.corrected_at).as_secs_f32() / CORRECTION_HALF_LIFE_S)
    }
}
