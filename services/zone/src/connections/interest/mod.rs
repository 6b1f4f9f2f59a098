//! Who sees whom, and what each snapshot holds.
//!
//! A unit is news only when it leaves the course that was last announced. That is decided, and
//! packed, once a tick in the [`UnitTable`]. A client's [`View`] is sets of bits over the table's
//! slots, so the work for it goes with the news, and not with how many units it can see.

mod positions;
mod survey;
mod unit_table;
mod view;

use bytes::Bytes;
use survey::Survey;
use unit_table::{Slot, UnitTable};
pub(super) use view::View;
use waystone_game::{Realm, Unit, Vec2};
use waystone_proto::{
    limits::MAX_DATAGRAM_BYTES,
    snapshot::{self, Encoder, PackedUnit},
    v1::{Sightings, SnapshotHead},
};

/// A sudden change this near is sent at once. Other news is gathered.
const AT_ONCE_M: f32 = 12.0;
const FAR_EVERY_TICKS: u32 = 4;
/// A survey is made this early if a snapshot is going anyway, to share its packet.
const SURVEY_EARLY_TICKS: u32 = 2;
/// In a strained zone, surveys and updates of far units are this many ticks apart: under a second.
const STRAINED_EVERY_TICKS: u32 = 16;

#[derive(Default)]
pub(super) struct Interest {
    table: UnitTable,
    tick: u32,
    survey_every: u32,
    far_every: u32,
}

/// Working space, for any number of clients in turn.
#[derive(Default)]
pub(super) struct Scratch {
    survey: Survey,
    news: Vec<Slot>,
    entries: Vec<PackedUnit>,
    encoder: Encoder,
}

impl Interest {
    pub(super) fn begin(&mut self, realm: &Realm, tick: u32, players: usize, is_strained: bool) {
        self.table.update(realm, tick);
        self.tick = tick;
        let usual = match players {
            ..50 => 1,
            50..250 => 4,
            250..4000 => 10,
            4000.. => STRAINED_EVERY_TICKS,
        };
        (self.survey_every, self.far_every) = match is_strained {
            true => (STRAINED_EVERY_TICKS, STRAINED_EVERY_TICKS),
            false => (usual, FAR_EVERY_TICKS),
        };
    }

    /// Every tick. Gives who has come and gone, if anyone has.
    pub(super) fn look_round(
        &self,
        scratch: &mut Scratch,
        realm: &Realm,
        viewer: &Unit,
        view: &mut View,
        is_sending: bool,
    ) -> Option<Sightings> {
        let (table, tick) = (&self.table, self.tick);
        let mut sightings = Sightings::default();
        view.catch_up(table, &mut sightings);
        let early = if is_sending { SURVEY_EARLY_TICKS.min(self.survey_every / 4) } else { 0 };
        let is_late = tick.wrapping_sub(view.surveyed_at) + early >= self.survey_every;
        let surveys = !view.is_complete || is_late;
        if surveys {
            // Those who arrive together take turns from then on, by their units' ids.
            let head_start = if view.is_complete { 0 } else { viewer.id.0 % self.survey_every };
            view.surveyed_at = tick.wrapping_sub(head_start);
            let sight = realm.land().content.rules.sight;
            scratch.survey.redraw(view, viewer, table, sight, &mut sightings);
        }
        view.reintroduce_revised(table, viewer.body.position, surveys, &mut sightings);
        (sightings != Sightings::default()).then_some(Sightings { tick, ..sightings })
    }

    pub(super) fn has_news_due(&self, viewer: &Unit, view: &View) -> bool {
        let is_near =
            |at: &Vec2| at.distance_squared(viewer.body.position) <= AT_ONCE_M * AT_ONCE_M;
        self.table.sudden.iter().any(is_near) || view.has_news_older_than(self.far_every, self.tick)
    }

    pub(super) fn snapshot(
        &self,
        Scratch { news, entries, encoder, .. }: &mut Scratch,
        view: &mut View,
        head: &SnapshotHead,
    ) -> Bytes {
        let room = snapshot::room_for_units(head, MAX_DATAGRAM_BYTES);
        view.take_news(self.tick, self.far_every, room, news);
        entries.clear();
        entries.extend(news.iter().map(|slot| self.table.entry(*slot)));
        encoder.encode(head, entries)
    }
}
