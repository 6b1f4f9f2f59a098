//! Who sees whom, and what each snapshot has room for.

use rustc_hash::FxHashMap;
use waystone_game::{Grid, Realm, Unit};
use waystone_proto::{
    UnitId,
    snapshot::{self, PackedUnit},
    v1::{Sighting, Sightings, SnapshotHead},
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
    sent_tick: u32,
    seen_tick: u32,
}

#[derive(Clone, Copy)]
struct Candidate {
    /// The lowest goes first.
    rank: f32,
    id: UnitId,
    packed: PackedUnit,
}

#[derive(Default)]
pub(super) struct Interest {
    /// Each unit is packed once a tick, however many see it.
    units: Grid<(UnitId, PackedUnit)>,
    due: Vec<Candidate>,
    new: Vec<Candidate>,
}

impl Interest {
    pub(super) fn survey(&mut self, realm: &Realm) {
        let entry = |unit: &Unit| (unit.body.position, (unit.id, unit.state().pack()));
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
        for new in best(&mut self.new, MAX_APPEARANCES_PER_TICK) {
            view.known.insert(new.id, Known { sent_tick: tick, seen_tick: tick });
            let Unit { kind, name, .. } = &realm[new.id];
            let (kind, name, state) = (*kind as i32, name.clone(), new.packed.to_vec());
            sightings.appeared.push(Sighting { kind, name, state });
        }

        let sent = best(&mut self.due, snapshot::room_for_units(head, limit));
        for unit in sent {
            view.known.insert(unit.id, Known { sent_tick: tick, seen_tick: tick });
        }
        let datagram = snapshot::encode(head, sent.iter().map(|unit| &unit.packed));
        (datagram, (sightings != Sightings::default()).then_some(sightings))
    }

    fn gather(&mut self, sight: f32, viewer: &Unit, view: &mut View, tick: u32) {
        self.due.clear();
        self.new.clear();
        let near = self.units.within(viewer.body.position, sight + FORGET_MARGIN_M);
        for (distance_squared, &(id, packed)) in near.filter(|(_, (id, _))| *id != viewer.id) {
            let distance = distance_squared.sqrt();
            if let Some(known) = view.known.get_mut(&id) {
                known.seen_tick = tick;
                let waited = tick.wrapping_sub(known.sent_tick);
                if waited >= ticks_between_updates(distance) {
                    // Near comes first, but waiting counts too, so nobody is starved.
                    self.due.push(Candidate { rank: (distance + 4.0) / waited as f32, id, packed });
                }
            } else if distance <= sight {
                self.new.push(Candidate { rank: distance, id, packed });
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
    candidates.select_nth_unstable_by(room, |a, b| a.rank.total_cmp(&b.rank)).0
}
