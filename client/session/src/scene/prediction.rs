//! Client-side prediction: each input moves the player's body at once, and each snapshot corrects
//! it.

use std::collections::VecDeque;

use waystone_game::{Body, Land, Vec2, content::Weapon};
use waystone_proto::{
    Input, ItemId,
    limits::{INPUT_WINDOW, TICK, TICKS_PER_SECOND},
    v1::{Inputs, OwnState, SnapshotHead},
};
use web_time::Instant;

use super::{Pose, outbox::Outbox};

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
    outbox: Outbox,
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
    /// The predicted body before this input. If the prediction is right, the zone reports the same.
    body_before: Body,
}

pub(super) struct Acknowledged {
    /// When the oldest input was made that was sent, and that the zone now has.
    pub(super) sent_at: Option<Instant>,
    pub(super) is_new: bool,
    /// False if the zone has assumed an input that was not made, or has yet to be.
    pub(super) is_in_step: bool,
}

impl Prediction {
    pub(super) fn new(own: &OwnState, land: &Land, now: Instant) -> Self {
        Self {
            body: Body::from_own_state(own),
            newest: 0,
            pending: VecDeque::new(),
            outbox: Outbox::default(),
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
        self.outbox.break_promise();
        self.reconcile(&told, land, now);
    }

    pub(super) fn step(&mut self, input: Input, land: &Land, now: Instant) {
        let body_before = self.body;
        self.body.step(input, land, &self.weapon, drop);
        (self.last_stride, self.stepped_at) = (self.body.position - body_before.position, now);
        self.pending.push_back(Pending { input, body_before });
        self.newest += 1;
        self.outbox.add(self.newest, input, now);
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

    /// What is to be sent in this tick, if anything. With `may_hold`, it promises the ticks to come.
    pub(super) fn take_due(&mut self, may_hold: bool, land: &Land, now: Instant) -> Option<Inputs> {
        if may_hold && !self.outbox.is_due(self.newest) {
            return None;
        }
        let last = self.pending.back().filter(|_| may_hold).map(|last| last.input);
        let safe_steps =
            |input: Input| self.body.safe_steps(input, land, &self.weapon, input.longest_hold());
        let holds = last.map_or(0, safe_steps);
        self.outbox.send(self.newest, last.unwrap_or_default(), holds, now);
        Some(Inputs { holds, ..self.unacknowledged() })
    }

    /// The next tick will send.
    pub(super) fn hurry(&mut self) {
        self.outbox.hurry();
    }

    /// For how many more ticks the zone may be silent, as it holds the last input.
    pub(super) fn holds(&self) -> u32 {
        self.outbox.holds(self.newest)
    }

    /// Forgets the inputs that the zone has applied as they were made.
    pub(super) fn acknowledge(&mut self, head: &SnapshotHead) -> Acknowledged {
        let heard = head.input_ack.saturating_sub(head.assumed);
        let sent_at = self.outbox.confirm(heard);
        let is_mistaken = self.outbox.has_change_up_to(head.input_ack);
        let upto = if is_mistaken { heard } else { head.input_ack };
        let settled = (upto.saturating_sub(self.acknowledged()) as usize).min(self.pending.len());
        self.pending.drain(..settled);
        let is_in_step = head.assumed == 0 || head.input_ack == self.acknowledged();
        Acknowledged { sent_at, is_new: settled > 0, is_in_step }
    }

    /// Where the body was after the newest input that has been acknowledged.
    pub(super) fn acknowledged_body(&self) -> Body {
        self.pending.front().map_or(self.body, |next| next.body_before)
    }

    /// If the zone's state differs from the prediction, restarts from it and replays the
    /// unacknowledged inputs. Returns how far that moved the body.
    pub(super) fn reconcile(&mut self, own: &OwnState, land: &Land, now: Instant) -> f32 {
        self.frozen = own.frozen;
        let told = Body::from_own_state(own);
        let weapon = land.content.items.weapon_or_starting(ItemId(own.weapon));
        if told == self.acknowledged_body() && weapon.item == self.weapon.item {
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
