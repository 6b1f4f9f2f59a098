//! Who sees whom, and what each snapshot has room for.

use rustc_hash::FxHashMap;
use waystone_game::{Grid, Realm, Unit};
use waystone_proto::{
    UnitId,
    snapshot::{self, PackedUnit},
    v1::{Sightings, SnapshotHead},
};

/// A unit is forgotten a little further out than it is noticed, so that one on the edge of sight
/// does not flicker.
const FORGET_MARGIN_M: f32 = 4.0;
/// Spreads an arrival into a crowd over a few ticks, nearest first.
const MAX_APPEARANCES_PER_TICK: usize = 64;

/// What one client has been told.
#[derive(Default)]
pub(super) struct View {
    known: FxHashMap<UnitId, Known>,
}

struct Known {
    revision: u32,
    sent_tick: u32,
    seen_tick: u32,
}

#[derive(Clone, Copy)]
struct Surveyed {
    id: UnitId,
    revision: u32,
    packed: PackedUnit,
}

/// With its rank. The lowest goes first.
type Candidate = (f32, Surveyed);

#[derive(Default)]
pub(super) struct Interest {
    /// Each unit is packed once a tick, however many see it.
    units: Grid<Surveyed>,
    due: Vec<Candidate>,
    new: Vec<Candidate>,
}

impl Interest {
    pub(super) fn survey(&mut self, realm: &Realm) {
        let entry = |unit: &Unit| {
            (
                unit.body.position,
                Surveyed { id: unit.id, revision: unit.revision, packed: unit.state().pack() },
            )
        };
        self.units.refill(realm.units().map(entry));
    }

    /// One client's snapshot, and who has come and gone if anyone has.
    pub(super) fn look(
        &mut self,
        realm: &Realm,
        viewer: &Unit,
        view: &mut View,
        head: &SnapshotHead,
        limit: usize,
    ) -> (Vec<u8>, Option<Sightings>) {
        let tick = head.tick;
        self.gather(realm.land().content.rules.sight, viewer, view, tick);

        let mut sightings = Sightings::default();
        view.known.retain(|id, known| {
            let in_sight = known.seen_tick == tick;
            sightings.vanished.extend((!in_sight).then_some(id.0));
            in_sight
        });
        let just_sent = |unit: &Surveyed| {
            (unit.id, Known { revision: unit.revision, sent_tick: tick, seen_tick: tick })
        };
        for (_, unit) in best(&mut self.new, MAX_APPEARANCES_PER_TICK) {
            view.known.extend([just_sent(unit)]);
            sightings.appeared.push(realm[unit.id].sighting());
        }

        let sent = best(&mut self.due, snapshot::room_for_units(head, limit));
        view.known.extend(sent.iter().map(|(_, unit)| just_sent(unit)));
        let datagram = snapshot::encode(head, sent.iter().map(|(_, unit)| &unit.packed));
        (datagram, (sightings != Sightings::default()).then_some(sightings))
    }

    fn gather(&mut self, sight: f32, viewer: &Unit, view: &mut View, tick: u32) {
        self.due.clear();
        self.new.clear();
        let near = self.units.within(viewer.body.position, sight + FORGET_MARGIN_M);
        for (distance_squared, &unit) in near.filter(|(_, unit)| unit.id != viewer.id) {
            let distance = distance_squared.sqrt();
            let Some(known) = view.known.get_mut(&unit.id) else {
                self.new.extend((distance <= sight).then_some((distance, unit)));
                continue;
            };
            known.seen_tick = tick;
            let waited = tick.wrapping_sub(known.sent_tick);
            if known.revision != unit.revision {
                self.new.push((distance, unit));
            } else if waited >= ticks_between_updates(distance) {
                // Near comes first, but waiting counts too, so nobody is starved.
                self.due.push(((distance + 4.0) / waited as f32, unit));
            }
        }
    }
}

fn ticks_between_updates(distance: f32) -> u32 {
    match distance {
        ..24.0 => 1,
        ..44.0 => 2,
        _ => 4,
    }
}

fn best(candidates: &mut [Candidate], room: usize) -> &[Candidate] {
    if candidates.len() <= room {
        return candidates;
    }
    candidates.select_nth_unstable_by(room, |a, b| a.0.total_cmp(&b.0)).0
}
