//! Turns a client's inputs, however they arrive, into one step for each tick.
//!
//! A client may say that its last input holds for some ticks, and then be silent. Those steps are
//! assumed. If a change of input comes late, they are taken back, so prediction stays exact.

use std::collections::VecDeque;

use waystone_game::Vec2;
use waystone_proto::{Input, Yaw, limits::INPUT_WINDOW, v1::Inputs};

/// Where a body stands, and which way it faces.
pub(super) type Footing = (Vec2, Yaw);

/// Each tick earns a step. A late input spends the step that was saved for it, so prediction stays
/// exact through jitter and loss. Inputs beyond what was earned are dropped, so sending more gains
/// nothing.
pub(super) struct InputQueue {
    waiting: VecDeque<Input>,
    /// The number of the newest that the client has sent.
    heard: u32,
    /// From before each step that has been assumed since that one.
    assumed: VecDeque<Footing>,
    held: Input,
    held_until: u32,
    step_back_to: Option<Footing>,
    acknowledged: u32,
    earned: usize,
    is_holding: bool,
}

impl Default for InputQueue {
    /// Half full, to leave slack for inputs that come early as well as late.
    fn default() -> Self {
        let (waiting, assumed, held) = Default::default();
        Self {
            waiting,
            heard: 0,
            assumed,
            held,
            held_until: 0,
            step_back_to: None,
            acknowledged: 0,
            earned: INPUT_WINDOW / 2,
            is_holding: false,
        }
    }
}

impl InputQueue {
    /// For a new connection, which counts from 1 again.
    pub(super) fn restart(&mut self, held: &Inputs) {
        *self = Self { earned: self.earned, ..Self::default() };
        self.receive(held);
    }

    /// The inputs that came with the ticket were made in the last layer, which owed them their steps.
    pub(super) fn catch_up(&mut self) {
        self.earn(self.waiting.len());
    }

    pub(super) fn receive(&mut self, inputs: &Inputs) {
        let unseen = inputs.newest.saturating_sub(self.heard) as usize;
        let fresh = &inputs.packed[inputs.packed.len().saturating_sub(unseen.min(INPUT_WINDOW))..];
        if unseen == 0 {
            return;
        }

        // An input that is too old to have come is taken to be as it was assumed.
        self.assumed.drain(..self.assumed.len().min(unseen - fresh.len()));
        for input in fresh.iter().copied().map(Input::unpack) {
            if input == self.held && self.assumed.pop_front().is_some() {
                continue;
            }
            if let Some(&footing) = self.assumed.front() {
                self.step_back_to = Some(footing);
                self.earn(self.assumed.len());
                self.assumed.clear();
            }
            self.waiting.push_back(input);
        }
        self.keep_newest(INPUT_WINDOW + 1);
        self.heard = inputs.newest;
        self.held = fresh.last().copied().map(Input::unpack).unwrap_or_default();
        self.held_until = self.heard.saturating_add(inputs.holds.min(self.held.longest_hold()));
    }

    /// Where the body must be put before this tick's steps.
    pub(super) fn take_step_back(&mut self) -> Option<Footing> {
        self.step_back_to.take()
    }

    /// This tick's steps. One is assumed only for a body that has a `footing`, as it does out of a
    /// fight. Any other silent client stands still, once it has saved all that it may.
    pub(super) fn take_due(&mut self, footing: Option<Footing>) -> impl Iterator<Item = Input> {
        self.earned += 1;
        let footing = footing.filter(|_| self.newest() < self.held_until);
        self.is_holding = footing.is_some();
        if self.waiting.is_empty() {
            if let Some(footing) = footing {
                self.assumed.push_back(footing);
                self.waiting.push_back(self.held);
            } else if self.earned > INPUT_WINDOW {
                // It is too late to take anything back.
                (self.heard, self.held_until) = (self.newest(), 0);
                self.assumed.clear();
                self.waiting.push_back(Input::default());
            }
        }
        self.keep_newest(self.earned);
        self.earned -= self.waiting.len();
        self.acknowledged = self.newest();
        self.waiting.drain(..)
    }

    /// The newest input that has been applied, and how many of those up to it were assumed.
    pub(super) fn acknowledged(&self) -> (u32, u32) {
        (self.acknowledged, self.acknowledged.saturating_sub(self.heard))
    }

    /// Whether the client's silence is as it promised.
    pub(super) fn is_holding(&self) -> bool {
        self.is_holding
    }

    fn newest(&self) -> u32 {
        self.heard + self.assumed.len() as u32
    }

    fn earn(&mut self, steps: usize) {
        self.earned = (self.earned + steps).min(INPUT_WINDOW);
    }

    fn keep_newest(&mut self, count: usize) {
        self.waiting.drain(..self.waiting.len().saturating_sub(count));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use waystone_proto::Gait;

    use super::*;

    /// Input `n` is told apart by its yaw.
    fn up_to(newest: u32) -> Inputs {
        Inputs {
            newest,
            packed: (newest.saturating_sub(7).max(1)..=newest).collect(),
            ..Inputs::default()
        }
    }

    #[test]
    fn lost_repeated_and_reordered_datagrams_still_give_each_input_once_in_order() {
        let mut queue = InputQueue::default();
        let mut applied = Vec::new();
        for arrived in [&[1][..], &[], &[], &[4, 2], &[4, 5], &[], &[7, 6], &[8]] {
            arrived.iter().for_each(|newest| queue.receive(&up_to(*newest)));
            applied.extend(queue.take_due(None).map(|input| input.yaw.0));
        }
        assert_eq!(applied, [1, 2, 3, 4, 5, 6, 7, 8]);
        assert_eq!(queue.acknowledged(), (8, 0));
    }

    const EAST: Input = Input::moving(Gait::Run, Yaw(1 << 14));

    /// A body that goes a metre east for each step of running.
    #[derive(Default)]
    struct Runner(InputQueue, f32);

    impl Runner {
        fn hear(&mut self, newest: u32, inputs: &[Input], holds: u32) {
            let packed = inputs.iter().map(|input| input.pack()).collect();
            self.0.receive(&Inputs { newest, packed, holds, ..Inputs::default() });
        }

        fn tick(&mut self, ticks: u32) -> f32 {
            for _ in 0..ticks {
                self.1 = self.0.take_step_back().map_or(self.1, |(at, _)| at.x);
                let steps = self.0.take_due(Some((Vec2::X * self.1, Yaw(0))));
                self.1 += steps.filter(|input| input.gait == Gait::Run).count() as f32;
            }
            self.1
        }
    }

    #[test]
    fn a_silent_client_runs_on_for_as_long_as_it_said_and_never_beyond_the_limit() {
        for (holds, metres) in [(0, 1.0), (3, 4.0), (u32::MAX, 9.0)] {
            let mut runner = Runner::default();
            runner.hear(1, &[EAST], holds);
            assert_eq!(runner.tick(100), metres);
            assert!(!runner.0.is_holding());
        }
    }

    #[test]
    fn steps_that_were_assumed_are_taken_back_when_a_release_comes_late() {
        let (mut runner, stand) = (Runner::default(), Input::default());
        runner.hear(1, &[EAST], 8);
        assert_eq!((runner.tick(6), runner.0.acknowledged()), (6.0, (6, 5)));
        runner.hear(5, &[EAST, EAST, stand, stand], 16);
        assert_eq!((runner.tick(1), runner.0.acknowledged()), (3.0, (5, 0)));
    }

    #[test]
    fn a_blow_or_a_dodge_is_never_assumed() {
        for input in [Input::ATTACK, Input { dodge: true, ..EAST }] {
            let mut runner = Runner::default();
            runner.hear(1, &[input], 8);
            runner.tick(3);
            assert_eq!(runner.0.acknowledged(), (1, 0));
        }
    }

    proptest! {
        #[test]
        fn no_mix_of_holds_and_changes_of_mind_outruns_the_ticks(
            ticks in prop::collection::vec(prop::collection::vec((0u32..12, any::<Vec<bool>>(), 0u32..20), 0..3), 0..80),
        ) {
            let (mut runner, mut newest) = (Runner::default(), 0);
            for (tick, datagrams) in ticks.into_iter().enumerate() {
                for (gain, runs, holds) in datagrams {
                    newest += gain;
                    let inputs: Vec<_> = runs.iter().map(|runs| if *runs { EAST } else { Input::default() }).collect();
                    runner.hear(newest, &inputs, holds);
                }
                prop_assert!(runner.tick(1) as usize <= tick + 1 + INPUT_WINDOW / 2);
            }
        }

        #[test]
        fn whatever_is_sent_the_steps_keep_pace_with_the_ticks(
            ticks in prop::collection::vec(prop::collection::vec((0u32..40, any::<Vec<u32>>()), 0..4), 0..80),
        ) {
            let (mut queue, mut newest, mut steps) = (InputQueue::default(), 0, 0);
            for (tick, datagrams) in ticks.into_iter().enumerate() {
                for (gain, packed) in datagrams {
                    newest += gain;
                    queue.receive(&Inputs { newest, packed, ..Inputs::default() });
                }
                steps += queue.take_due(None).count();
                prop_assert!(steps.abs_diff(tick + 1) <= INPUT_WINDOW / 2);
            }
        }
    }
}
