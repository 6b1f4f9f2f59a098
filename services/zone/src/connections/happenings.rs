//! Who hears of each hit, skill, effect, projectile and circle on the ground.

use rustc_hash::FxHashMap;
use waystone_game::{Grid, Happening, Realm, Unit, Vec2, point};
use waystone_proto::{
    UnitId,
    v1::{Happenings, OneShot, Stop, UnitKind},
};

use super::CLOSE_M;

/// For one client in one tick. In a greater brawl the rest go unseen, and snapshots still show
/// what came of them. What concerns the player, and what a monster casts, is always told.
const MAX_OF_EACH: usize = 32;
const MAX_FLIGHTS_IN_VIEW: usize = 128;
/// Beyond this, only those that could hurt the player are shown.
const MAX_AREAS_IN_VIEW: usize = 32;

/// This tick's happenings and flights, by place.
#[derive(Default)]
pub(super) struct HappeningIndex {
    happenings: Grid<Happening>,
    /// By their place in the realm's list.
    flights: Grid<usize>,
    ended: FxHashMap<u32, f32>,
    called_off: Vec<u32>,
    /// The ids of the realm's areas, in order.
    areas: Vec<u32>,
}

/// What one client has seen start, and not yet stop.
#[derive(Default)]
pub(super) struct Underway {
    flights: Vec<u32>,
    areas: Vec<u32>,
}

impl HappeningIndex {
    pub(super) fn refill(&mut self, realm: &Realm) {
        self.ended.clear();
        self.called_off.clear();
        self.happenings.refill(realm.happenings().iter().filter_map(
            |&happening| match happening {
                Happening::Effect(_, at) => Some((Vec2::new(at.x, at.z), happening)),
                Happening::Hit(_, at) | Happening::Heal(_, at) | Happening::Skill(_, at) => {
                    Some((at, happening))
                }
                Happening::FlightEnded(flight, seconds) => {
                    self.ended.insert(flight, seconds);
                    None
                }
                Happening::AreaCalledOff(area) => {
                    self.called_off.push(area);
                    None
                }
            },
        ));
        let positions = realm.flights().iter().map(|flight| flight.position());
        self.flights.refill(positions.map(|at| Vec2::new(at.x, at.z)).zip(0..));
        self.areas = realm.areas().iter().map(|area| area.id).collect();
        self.areas.sort_unstable();
    }

    pub(super) fn near(
        &self,
        realm: &Realm,
        viewer: &Unit,
        known: &mut Underway,
        tick: u32,
    ) -> Option<Happenings> {
        if realm.happenings().is_empty() && realm.flights().is_empty() && self.areas.is_empty() {
            return None;
        }
        let (here, sight) = (viewer.body.position, realm.land().content.rules.sight);
        let mut told = Happenings::default();
        self.follow_flights(realm, here, &mut known.flights, &mut told);
        self.follow_areas(realm, here, &mut known.areas, &mut told);

        let is_monster = |id| realm.unit(UnitId(id)).is_some_and(|it| it.kind == UnitKind::Monster);
        for (away_squared, happening) in self.happenings.within(here, sight) {
            let is_close = away_squared <= CLOSE_M * CLOSE_M;
            let is_told = |so_far, units: [u32; 2]| {
                is_close && so_far < MAX_OF_EACH || units.contains(&viewer.id.0)
            };
            match *happening {
                Happening::Effect(id, at) if is_close && told.effects.len() < MAX_OF_EACH => {
                    told.effects.push(OneShot { effect: id.0, at: Some(point(at)) });
                }
                Happening::Hit(hit, _) if is_told(told.hits.len(), [hit.unit, hit.by]) => {
                    told.hits.push(hit)
                }
                Happening::Heal(heal, _) if is_told(told.heals.len(), [heal.unit, heal.by]) => {
                    told.heals.push(heal)
                }
                Happening::Skill(skill, _)
                    if is_told(told.skills.len(), [skill.unit, skill.target])
                        || is_monster(skill.unit) =>
                {
                    told.skills.push(skill);
                }
                _ => {}
            }
        }
        (told != Happenings::default()).then_some(Happenings { tick, ..told })
    }

    fn follow_flights(
        &self,
        realm: &Realm,
        here: Vec2,
        known: &mut Vec<u32>,
        told: &mut Happenings,
    ) {
        known.retain(|&flight| {
            let stop = self.ended.get(&flight).map(|&after_seconds| Stop { flight, after_seconds });
            told.stops.extend(stop);
            stop.is_none()
        });
        let near = self.flights.within(here, realm.land().content.rules.sight);
        for flight in near.map(|(_, index)| &realm.flights()[*index]) {
            if known.len() < MAX_FLIGHTS_IN_VIEW && !known.contains(&flight.id) {
                known.push(flight.id);
                told.launches.push(flight.launch());
            }
        }
    }

    fn follow_areas(&self, realm: &Realm, here: Vec2, known: &mut Vec<u32>, told: &mut Happenings) {
        told.areas_called_off.extend(self.called_off.iter().filter(|id| known.contains(id)));
        known.retain(|id| self.areas.binary_search(id).is_ok());
        let sight = realm.land().content.rules.sight;
        for area in realm.areas() {
            if area.at.distance(here) <= sight + area.radius()
                && (area.is_hostile() || known.len() < MAX_AREAS_IN_VIEW)
                && !known.contains(&area.id)
            {
                known.push(area.id);
                told.areas.push(area.message());
            }
        }
    }
}
