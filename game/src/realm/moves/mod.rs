//! A fight that changes layer with its players.
//!
//! One realm halts a [`Group`], and then either resumes it or takes it out as a `Fight`. The other
//! halts each member as they come, and puts the fight in. No time passes for a unit that is halted,
//! so the fight goes on exactly where it stopped.

mod groups;
mod pack;
mod unpack;

pub use groups::Group;
use waystone_proto::{UnitId, v1::Fight};

use super::{Happening, Realm, Unit};

/// Of [`Fight`].
const VERSION: u32 = 1;

impl Realm {
    /// Stops a unit and its timers, flights and areas. Nothing harms or heals it.
    pub fn halt(&mut self, id: UnitId) {
        let tick = self.tick;
        self.with(id, |unit| {
            (unit.halted_at, unit.leaving) = (unit.halted_at.or(Some(tick)), true)
        });
    }

    pub fn resume(&mut self, id: UnitId) {
        let Some(unit) = self.units.get_mut(&id) else { return };
        let Some(halted_at) = unit.halted_at.take() else { return };
        let lost = self.tick - halted_at;
        let foes =
            unit.threat.entries.iter_mut().flat_map(|it| [&mut it.last_blow, &mut it.passed_over]);
        let taunt = unit.threat.taunt.as_mut().map(|(_, until)| until);
        let plan =
            self.minds.iter_mut().find(|mind| mind.unit == id).map(|it| &mut it.way.replan_at);
        let own = [
            Some(&mut unit.pulse),
            Some(&mut unit.last_hit),
            unit.last_chance.as_mut(),
            taunt,
            plan,
        ];
        own.into_iter().flatten().chain(foes).for_each(|moment| *moment += lost);
        unit.leaving = false;
    }

    /// Gives the monsters up for good: they are left here as if they had never fought. The players stay
    /// until they are removed. `with_the_dead` adds all the land's dead, and not only those in sight.
    pub fn take_out(
        &mut self,
        players: &[UnitId],
        monsters: &[UnitId],
        with_the_dead: bool,
    ) -> Fight {
        let fight = self.pack(players, monsters, with_the_dead);
        let has_left = |id: &UnitId| players.contains(id) || monsters.contains(id);
        let flights =
            self.flights.extract_if(.., |flight| flight.attack.by.as_ref().is_some_and(has_left));
        self.upcoming.extend(
            flights.map(|it| Happening::FlightEnded(it.id, it.age_ticks as f32 * crate::TICK_S)),
        );
        let areas = self.areas.extract_if(.., |area| has_left(&area.spell.caster));
        self.upcoming.extend(areas.map(|area| Happening::AreaCalledOff(area.id)));
        for &id in monsters {
            self.resume(id);
            self.engaged.remove(&id);
            match self.units.get_mut(&id) {
                Some(unit) if unit.is_resident() => unit.start_afresh(),
                _ => self.remove_monster(id),
            }
        }
        fight
    }

    pub(super) fn is_halted(&self, id: UnitId) -> bool {
        self.units.get(&id).is_some_and(|unit| unit.halted_at.is_some())
    }

    fn remove_monster(&mut self, id: UnitId) {
        self.units.swap_remove(&id);
        self.minds.retain(|mind| mind.unit != id);
    }
}

impl Unit {
    /// The number of a monster's fight, if it is in one. No two realms ever have the same.
    pub fn life(&self) -> Option<u64> {
        (!self.threat.entries.is_empty()).then_some(self.life)
    }

    /// One of the land's spawns, which has a twin in every other layer.
    fn is_resident(&self) -> bool {
        self.creature.is_some() && self.master.is_none() && !self.is_guest
    }

    fn start_afresh(&mut self) {
        self.settle_at_home();
        (self.poison, self.burn, self.preferred, self.target, self.dead_ticks) = Default::default();
    }
}
