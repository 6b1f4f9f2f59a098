//! Each unit's state in this tick, packed once for all who see it.

use fixedbitset::FixedBitSet;
use prost::Message;
use rustc_hash::FxHashMap;
use waystone_game::{Realm, Unit, Vec2};
use waystone_proto::{
    UnitId,
    snapshot::{Motion, PackedUnit, UnitState},
    v1::{Sighting, Sightings},
};

use super::positions::Positions;

/// More than one step at a run, so that an input that comes a tick late is no news.
const MAX_DRIFT_M: f32 = 0.18;
/// About five degrees.
const MAX_TURN: u16 = 900;
/// With its stride changed by less, a unit is still within [`MAX_DRIFT_M`] when gathered news goes.
const GENTLE_M: f32 = MAX_DRIFT_M / 4.0;
/// A course is sent again after this long, so that no error in a client can last.
const RESTATE_AFTER_TICKS: u32 = 500;
/// Without this, all who stand still from the start would be sent again in the same tick.
const RESTATE_SPREAD_TICKS: u32 = 128;

/// A unit's place in every set of bits. It is reused, from the tick after its unit has gone.
pub(super) type Slot = u32;

#[derive(Default)]
pub(super) struct UnitTable {
    slots: FxHashMap<UnitId, Slot>,
    courses: Vec<Course>,
    /// Each course as it stands this tick, so that a client who hears late gets the same line.
    entries: Vec<PackedUnit>,
    ids: Vec<UnitId>,
    targets: Vec<u32>,
    /// Each a length-delimited `Sighting`.
    introductions: Vec<Vec<u8>>,
    free: Vec<Slot>,

    pub(super) positions: Positions,
    pub(super) changed: FixedBitSet,
    /// Where those are whose change cannot wait, for a player who is near.
    pub(super) sudden: Vec<Vec2>,
    /// Those who have only gone on with a swing.
    pub(super) swung: FixedBitSet,
    /// Those whose sighting must be sent again.
    pub(super) revised: Vec<Slot>,
    /// The same, if only its target has changed.
    pub(super) retargeted: Vec<Slot>,
    pub(super) gone: Vec<Slot>,
}

struct Course {
    /// As clients unpack it.
    announced: UnitState,
    announced_tick: u32,
    revision: u32,
    seen_tick: u32,
}

impl UnitTable {
    pub(super) fn update(&mut self, realm: &Realm, tick: u32) {
        self.free.append(&mut self.gone);
        self.changed.clear();
        self.sudden.clear();
        self.revised.clear();
        self.swung.clear();
        self.retargeted.clear();
        realm.units().for_each(|unit| self.follow(unit, tick));
        self.slots.retain(|_, slot| {
            let is_here = self.courses[*slot as usize].seen_tick == tick;
            self.gone.extend((!is_here).then_some(*slot));
            is_here
        });
        self.gone.iter().for_each(|slot| self.positions.remove(*slot));
    }

    pub(super) fn len(&self) -> usize {
        self.courses.len()
    }

    pub(super) fn slot(&self, id: UnitId) -> Slot {
        self.slots[&id]
    }

    pub(super) fn id(&self, slot: Slot) -> UnitId {
        self.ids[slot as usize]
    }

    pub(super) fn target(&self, slot: Slot) -> u32 {
        self.targets[slot as usize]
    }

    pub(super) fn entry(&self, slot: Slot) -> &PackedUnit {
        &self.entries[slot as usize]
    }

    pub(super) fn introduce(&self, slots: impl Iterator<Item = Slot> + Clone, to: &mut Sightings) {
        let introductions = slots.clone().map(|slot| &self.introductions[slot as usize]);
        to.appeared.reserve(introductions.clone().map(Vec::len).sum());
        introductions.for_each(|introduction| to.appeared.extend_from_slice(introduction));
        to.states.reserve(slots.clone().count() * size_of::<PackedUnit>());
        slots.for_each(|slot| to.states.extend_from_slice(self.entry(slot)));
    }

    fn follow(&mut self, unit: &Unit, tick: u32) {
        let slot = self.slots.get(&unit.id).copied().unwrap_or_else(|| self.insert(unit, tick));
        let course = &mut self.courses[slot as usize];
        let mut truth = unit.state();
        // Frozen, dead or silent: its last step says nothing of its next.
        if self.positions.get(slot) == unit.body.position {
            truth.stride = [0.0; 2];
        }
        let age = tick.wrapping_sub(course.announced_tick);
        let mut expected = course.announced.after(age as f32);
        if is_news(&truth, &expected) || age >= RESTATE_AFTER_TICKS + slot % RESTATE_SPREAD_TICKS {
            self.sudden.extend(is_sudden(&truth, &expected).then_some(unit.body.position));
            expected = UnitState::unpack(&truth.pack());
            (course.announced, course.announced_tick) = (expected, tick);
            self.changed.insert(slot as usize);
        } else if truth.swing != expected.swing {
            (course.announced.swing, expected.swing) = (truth.swing, truth.swing);
            self.swung.insert(slot as usize);
        }
        if course.revision != unit.revision {
            let (now, known) = (unit.sighting(), &mut self.introductions[slot as usize]);
            let target = std::mem::replace(&mut self.targets[slot as usize], now.target);
            let is_same =
                Sighting { target, ..now.clone() }.encode_length_delimited_to_vec() == *known;
            if is_same { &mut self.retargeted } else { &mut self.revised }.push(slot);
            *known = now.encode_length_delimited_to_vec();
        }
        (course.revision, course.seen_tick) = (unit.revision, tick);
        self.positions.set(slot, unit.body.position);
        self.entries[slot as usize] = expected.pack();
    }

    fn insert(&mut self, unit: &Unit, tick: u32) -> Slot {
        let entry = UnitState { stride: [0.0; 2], ..unit.state() }.pack();
        let course = Course {
            announced: UnitState::unpack(&entry),
            announced_tick: tick,
            revision: unit.revision,
            seen_tick: tick,
        };
        let slot = match self.free.pop() {
            Some(slot) => {
                self.courses[slot as usize] = course;
                slot
            }
            None => {
                self.courses.push(course);
                self.entries.push(entry);
                self.ids.push(unit.id);
                self.introductions.push(Vec::new());
                self.changed.grow(self.len());
                self.swung.grow(self.len());
                self.targets.push(0);
                self.positions.remove(self.len() as Slot - 1);
                self.len() as Slot - 1
            }
        };
        let sighting = unit.sighting();
        (self.ids[slot as usize], self.targets[slot as usize]) = (unit.id, sighting.target);
        self.introductions[slot as usize] = sighting.encode_length_delimited_to_vec();
        self.slots.insert(unit.id, slot);
        slot
    }
}

fn is_news(truth: &UnitState, expected: &UnitState) -> bool {
    let drift = Vec2::new(truth.x - expected.x, truth.z - expected.z);
    let turn = truth.yaw.0.wrapping_sub(expected.yaw.0).cast_signed().unsigned_abs();
    let condition = |state: &UnitState| (state.motion, state.afflictions, state.health_steps);
    drift.length_squared() > MAX_DRIFT_M * MAX_DRIFT_M
        || turn > MAX_TURN
        || condition(truth) != condition(expected)
}

fn is_sudden(truth: &UnitState, expected: &UnitState) -> bool {
    let is_striking = !matches!(truth.motion, Motion::Idle | Motion::Walk | Motion::Run);
    Vec2::from(truth.stride).distance_squared(expected.stride.into()) > GENTLE_M * GENTLE_M
        || is_striking && truth.motion != expected.motion
        || truth.health_steps < expected.health_steps
}
