//! Turns a client's inputs, however they arrive, into one step for each tick.

use std::collections::VecDeque;

use waystone_proto::{Input, limits::INPUT_WINDOW, v1::Inputs};

/// Each tick earns a step. A late input spends the step that was saved for it, so prediction stays
/// exact through jitter and loss. Inputs beyond what was earned are dropped, so sending more gains
/// nothing.
pub(super) struct InputQueue {
    waiting: VecDeque<Input>,
    newest: u32,
    acknowledged: u32,
    earned: usize,
}

impl Default for InputQueue {
    /// Half full, to leave slack for inputs that come early as well as late.
    fn default() -> Self {
        Self { waiting: VecDeque::new(), newest: 0, acknowledged: 0, earned: INPUT_WINDOW / 2 }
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
        self.earned = (self.earned + self.waiting.len()).min(INPUT_WINDOW);
    }

    pub(super) fn receive(&mut self, inputs: &Inputs) {
        let unseen = (inputs.newest.saturating_sub(self.newest) as usize).min(INPUT_WINDOW);
        let fresh = &inputs.packed[inputs.packed.len().saturating_sub(unseen)..];
        self.waiting.extend(fresh.iter().copied().map(Input::unpack));
        self.keep_newest(INPUT_WINDOW + 1);
        self.newest = self.newest.max(inputs.newest);
    }

    /// This tick's steps. A silent client stands still, once it has saved all that it may.
    pub(super) fn take_due(&mut self) -> impl Iterator<Item = Input> {
        self.earned += 1;
        if self.waiting.is_empty() && self.earned > INPUT_WINDOW {
            self.waiting.push_back(Input::default());
        }
        self.keep_newest(self.earned);
        self.earned -= self.waiting.len();
        self.acknowledged = self.newest;
        self.waiting.drain(..)
    }

    pub(super) fn acknowledged(&self) -> u32 {
        self.acknowledged
    }

    fn keep_newest(&mut self, count: usize) {
        self.waiting.drain(..self.waiting.len().saturating_sub(count));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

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
            applied.extend(queue.take_due().map(|input| input.yaw.0));
        }
        assert_eq!(applied, [1, 2, 3, 4, 5, 6, 7, 8]);
        assert_eq!(queue.acknowledged(), 8);
    }

    proptest! {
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
                steps += queue.take_due().count();
                prop_assert!(steps.abs_diff(tick + 1) <= INPUT_WINDOW / 2);
            }
        }
    }
}
