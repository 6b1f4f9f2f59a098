//! Whether the zone has more players than its machine can carry, whatever its capacity says.

use std::{collections::VecDeque, time::Duration};

use waystone_proto::limits::TICK;

/// The share of a tick that is spent working.
const STRAINED_ABOVE: f32 = 0.9;
const RELIEVED_BELOW: f32 = 0.75;
const MEMORY_TICKS: usize = 60;
/// What the players need is judged from one of this many parts of the time that is remembered.
const PARTS: usize = 12;
/// In a rush, the crowd has grown by this much in that time.
const RUSH: f32 = 1.05;
/// With fewer, slow ticks are not the players' doing, and turning any away would not help.
const FEWEST_PLAYERS: usize = 250;

#[derive(Default)]
pub(crate) struct Strain {
    /// The share of each recent tick that one player took, and how many there were. The newest is first.
    ticks: VecDeque<(f32, usize)>,
    is_strained: bool,
}

impl Strain {
    /// True if the zone has just become strained, or just stopped being so.
    pub(crate) fn observe(&mut self, tick_cost: Duration, players: usize) -> bool {
        let share = tick_cost.div_duration_f32(TICK) / players.max(FEWEST_PLAYERS) as f32;
        self.ticks.truncate(MEMORY_TICKS - 1);
        self.ticks.push_front((share, players));
        let limit = if self.is_strained { RELIEVED_BELOW } else { STRAINED_ABOVE };
        let is_strained =
            players >= FEWEST_PLAYERS && self.share_of_one(players) * players as f32 > limit;
        std::mem::replace(&mut self.is_strained, is_strained) != is_strained
    }

    pub(crate) fn is_strained(&self) -> bool {
        self.is_strained
    }

    /// A part is several ticks, as a zone's work is not spread evenly over them.
    fn share_of_one(&mut self, players: usize) -> f32 {
        let parts = self.ticks.make_contiguous().chunks(MEMORY_TICKS / PARTS);
        let mut sums = [0.0; PARTS];
        for (sum, part) in sums.iter_mut().zip(parts) {
            *sum = part.iter().map(|(share, _)| share).sum();
        }
        sums.sort_by(f32::total_cmp);
        // Arrivals cost far more than play and are soon over, so a rush is judged by its cheapest part.
        // At other times that would flatter a zone that shares its cores.
        let is_rush = self.ticks.back().is_some_and(|it| players as f32 >= it.1 as f32 * RUSH);
        sums[if is_rush { 0 } else { PARTS / 2 }] / (MEMORY_TICKS / PARTS) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many are in after a minute's rush of 200 a second, if 2,000 would just fill a tick.
    fn let_in_of(offered: usize, strain: &mut Strain) -> usize {
        (0..1200).fold(0, |players, _| {
            strain.observe(TICK * players as u32 / 2000, players);
            if strain.is_strained() { players } else { offered.min(players + 10) }
        })
    }

    #[test]
    fn a_rush_is_stopped_before_the_ticks_overrun_and_not_long_before() {
        assert_eq!(let_in_of(1700, &mut Strain::default()), 1700);
        assert!((1750..1900).contains(&let_in_of(5000, &mut Strain::default())));
    }

    #[test]
    fn once_a_fifth_have_left_others_may_come() {
        let mut strain = Strain::default();
        let players = let_in_of(5000, &mut strain);
        let mut is_strained_with = |players: usize| {
            (0..200).for_each(|_| _ = strain.observe(TICK * players as u32 / 2000, players));
            strain.is_strained()
        };
        assert!(is_strained_with(players * 9 / 10) && !is_strained_with(players * 4 / 5));
    }

    #[test]
    fn the_cost_of_arriving_turns_nobody_away_whom_the_zone_can_carry() {
        let mut strain = Strain::default();
        let players = (0..1200).fold(0, |players, tick| {
            // Logins come in waves, each of which takes half a tick more.
            let arrivals = if players < 1700 && tick % 20 < 10 { TICK / 2 } else { Duration::ZERO };
            strain.observe(TICK * players as u32 / 2000 + arrivals, players);
            assert!(!strain.is_strained(), "with {players}");
            1700.min(players + 10)
        });
        assert_eq!(players, 1700);
    }

    #[test]
    fn a_zone_that_is_late_in_most_ticks_stays_strained_through_its_quick_ones() {
        let mut strain = Strain::default();
        for tick in 0..600 {
            strain.observe(if tick % 40 < 10 { TICK / 2 } else { TICK * 2 }, 4000);
            assert!(tick < MEMORY_TICKS || strain.is_strained(), "at tick {tick}");
        }
    }

    #[test]
    fn one_long_pause_is_no_strain() {
        let mut strain = Strain::default();
        assert_eq!(let_in_of(1000, &mut strain), 1000);
        assert!(!strain.observe(TICK * 100, 1000));
    }
}
