//! What one client knows, and what it has yet to hear.

use std::{collections::VecDeque, ops::Range};

use fixedbitset::FixedBitSet;

use waystone_game::Vec2;
use waystone_proto::v1::{Inputs, Sightings};

use super::unit_table::{Slot, UnitTable};
use crate::connections::CLOSE_M;

/// A snapshot that is unacknowledged for this long is lost. An `Inputs` has no bits for older ones.
const ACKNOWLEDGED_WITHIN_TICKS: u32 = u32::BITS;

#[derive(Default)]
pub(in crate::connections) struct View {
    pub(super) known: FixedBitSet,
    /// The client's course for these is out of date. It means nothing for those that it does not know.
    pub(super) stale: FixedBitSet,
    /// Their sightings have been revised, and will be sent again at the next survey.
    outdated: FixedBitSet,
    /// Likewise their targets.
    retargeted: FixedBitSet,
    /// The client is holding its input, so it is in no fight, and works out others' swings for itself.
    pub(in crate::connections) is_onlooker: bool,
    /// Their news goes first, and in the same tick.
    pub(super) nearest: Vec<Slot>,
    /// How far the last of those was, if there were enough to choose from.
    pub(super) nearest_within_m: Option<f32>,
    /// The last survey left nobody in sight unknown.
    pub(super) is_complete: bool,
    pub(super) surveyed_at: u32,
    far_sent_at: u32,
    /// All that was in the snapshots of the ticks `unsettled`, the oldest first.
    unacknowledged: VecDeque<Slot>,
    unsettled: Range<u32>,
    /// How many units each of those snapshots had, by its tick.
    counts: [u8; ACKNOWLEDGED_WITHIN_TICKS as usize],
}

impl View {
    pub(in crate::connections) fn acknowledge(&mut self, inputs: &Inputs) {
        while !self.unsettled.is_empty()
            && let Some(age) = inputs.snapshot.checked_sub(self.unsettled.start)
        {
            self.settle_oldest(inputs.understood.unbounded_shr(age) & 1 == 1);
        }
    }

    fn settle_oldest(&mut self, was_understood: bool) {
        let Some(tick) = self.unsettled.next() else { return };
        let count = usize::from(self.counts[tick as usize % self.counts.len()]);
        let sent = self.unacknowledged.drain(..count);
        if !was_understood {
            sent.for_each(|slot| self.stale.insert(slot as usize));
        }
    }

    /// Every tick, as the table says only what is new in this one.
    pub(super) fn catch_up(&mut self, table: &UnitTable, sightings: &mut Sightings) {
        self.known.grow(table.len());
        self.stale.union_with(&table.changed);
        if !self.is_onlooker {
            self.stale.union_with(&table.swung);
        }
        for &slot in &table.gone {
            if self.known.contains(slot as usize) {
                self.known.remove(slot as usize);
                sightings.vanished.push(table.id(slot).0);
            }
        }
    }

    /// Must follow any survey, or it would bring back a unit that has just left sight.
    pub(super) fn reintroduce_revised(
        &mut self,
        table: &UnitTable,
        here: Vec2,
        has_surveyed: bool,
        sightings: &mut Sightings,
    ) {
        let retargeted = if self.is_onlooker {
            table
                .retargeted
                .iter()
                .for_each(|slot| self.retargeted.grow_and_insert(*slot as usize));
            &[][..]
        } else {
            &table.retargeted
        };
        let revised = table.revised.iter().chain(retargeted);
        for &slot in revised.filter(|slot| self.known.contains(**slot as usize)) {
            if has_surveyed || table.positions.get(slot).distance(here) > CLOSE_M {
                self.outdated.grow_and_insert(slot as usize);
            } else {
                table.introduce([slot].into_iter(), sightings);
            }
        }
        if has_surveyed {
            for slot in self.outdated.intersection(&self.known) {
                table.introduce([slot as Slot].into_iter(), sightings);
            }
            let slots = self.retargeted.intersection(&self.known).map(|slot| slot as Slot);
            sightings.targets.extend(slots.map(|slot| (table.id(slot).0, table.target(slot))));
            self.retargeted.clear();
            self.outdated.clear();
        }
    }

    pub(super) fn has_news_older_than(&self, ticks: u32, tick: u32) -> bool {
        tick.wrapping_sub(self.far_sent_at) >= ticks && !self.stale.is_disjoint(&self.known)
    }

    /// The nearest first. The rest go `far_every` so many ticks, or whenever a tick has been skipped,
    /// and what does not fit waits.
    pub(super) fn take_news(
        &mut self,
        tick: u32,
        far_every: u32,
        room: usize,
        news: &mut Vec<Slot>,
    ) {
        let has_skipped = self.unsettled.end != tick;
        self.begin_snapshot(tick);
        let (known, stale) = (self.known.as_slice(), self.stale.as_mut_slice());
        news.clear();
        news.extend(&self.nearest[..self.nearest.len().min(room)]);
        let mut count = 0;
        for index in 0..news.len() {
            let (slot, (word, bit)) = (news[index], place_of(news[index]));
            // No branch, because which of them have news is unpredictable.
            news[count] = slot;
            count += (stale[word] & known[word]) >> bit & 1;
            stale[word] &= !(1 << bit);
        }
        news.truncate(count);

        if has_skipped || tick.wrapping_sub(self.far_sent_at) >= far_every {
            // Starting somewhere else each time starves nobody when there is never room for all.
            let shuffle = tick.wrapping_mul(0x9e37_79b9) >> 8;
            let (first_word, first_bit) = (shuffle as usize % known.len().max(1), shuffle >> 12);
            for word in (first_word..known.len()).chain(0..first_word) {
                let mut waiting = (stale[word] & known[word]).rotate_right(first_bit);
                while waiting != 0 && news.len() < room {
                    news.push(
                        word as Slot * usize::BITS
                            + (waiting.trailing_zeros() + first_bit) % usize::BITS,
                    );
                    waiting &= waiting - 1;
                }
                stale[word] = waiting.rotate_left(first_bit);
            }
            // What is left over goes in a quarter of the time.
            let sooner = if news.len() < room { 0 } else { far_every - far_every / 4 };
            self.far_sent_at = tick.wrapping_sub(sooner);
        }
        self.unacknowledged.extend(news.iter());
        self.counts[tick as usize % self.counts.len()] = news.len() as u8;
    }

    /// A tick that was skipped counts as a snapshot with no units.
    fn begin_snapshot(&mut self, tick: u32) {
        if self.unsettled.is_empty() {
            self.unsettled = tick..tick;
        }
        for tick in self.unsettled.end..=tick {
            if self.unsettled.len() == self.counts.len() {
                self.settle_oldest(false);
            }
            self.counts[tick as usize % self.counts.len()] = 0;
            self.unsettled.end = tick.saturating_add(1);
        }
    }
}

/// The word and the bit, in a set of slots.
fn place_of(slot: Slot) -> (usize, u32) {
    ((slot / usize::BITS) as usize, slot % usize::BITS)
}
