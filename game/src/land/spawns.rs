//! Where a land's monsters and hazards live. Every layer of a land works out the same places.

use std::sync::Arc;

use glam::Vec2;
use waystone_proto::{Yaw, v1::UnitKind};

use super::{Land, noise::Dice, terrain::distance_to_way};
use crate::{
    content::{Creature, ENTRANCE_M, FortPlan, Population},
    flight::OVERSHOOT,
    heading,
};

const CAMP_SPACING_M: f32 = 18.0;
const CAMP_RADIUS_M: f32 = 2.0;
/// A land with too little room gets fewer than were asked for.
const TRIES: u32 = 60;
/// Nothing else threatens those who fight this near to a lair.
pub(super) const LAIR_CLEARANCE_M: f32 = 18.0;
const CLEARING_M: f32 = 16.0;

#[derive(Debug, Clone)]
pub struct Spawn {
    pub creature: Arc<Creature>,
    pub home: Vec2,
    /// Those of one camp fight together.
    pub camp: Option<u32>,
}

impl Spawn {
    pub(crate) fn alone(creature: &Arc<Creature>, home: Vec2) -> Self {
        Self { creature: creature.clone(), home, camp: None }
    }

    pub fn is_a_hazard(&self) -> bool {
        self.creature.kind == UnitKind::Hazard
    }

    /// How far from its home it can do harm.
    pub fn threat(&self) -> f32 {
        let Creature { kind, territory, weapon, .. } = &*self.creature;
        let roams = if *kind == UnitKind::Hazard { 0.0 } else { *territory };
        let carries = if weapon.blow.projectile.is_some() { OVERSHOOT } else { 1.0 };
        roams + weapon.reach * carries + weapon.blow.blast + 1.0
    }
}

impl Land {
    /// Whether what does harm this far from `home` is no threat to the middle, its people, an
    /// arrival or the way between them.
    pub(super) fn is_out_of_the_way(&self, home: Vec2, threat: f32) -> bool {
        let arrival = self.content.rules.arrival_distance;
        home.length() > threat
            && self.plan.gates.iter().all(|gate| {
                home.distance(gate.at) > threat + arrival && distance_to_way(home, gate.at) > threat
            })
            && self.plan.furnishings.npcs.iter().all(|(at, _)| home.distance(*at) > threat)
    }

    /// Nothing harms a player this near the middle, unless somebody has drawn it there.
    pub fn safe_radius(&self) -> f32 {
        if self.is_dungeon() {
            return ENTRANCE_M;
        }
        let gaps = self.spawns().iter().map(|spawn| spawn.home.length() - spawn.threat());
        gaps.fold(CLEARING_M, f32::min)
    }

    /// `ground` is where a lair may be.
    pub(super) fn place_spawns(&self, ground: &[Vec2]) -> Vec<Spawn> {
        let mut placer = Placer { land: self, dice: Dice::new(self.seed), placed: Vec::new() };
        let population = &self.plan.population;
        population.first_monster.iter().for_each(|monster| placer.first_three(monster));
        if let Some(fort @ FortPlan { hazard: Some(hazard), .. }) = &self.plan.furnishings.fort {
            let spawns = fort.emplacements().map(|home| Spawn::alone(hazard, home));
            let safe: Vec<_> = spawns.into_iter().filter(|spawn| placer.fits(spawn, 0.0)).collect();
            placer.placed.extend(safe);
        }
        for (distance, camp) in population.camp_distances().zip(0..) {
            placer.camp(camp, distance, population);
        }
        for (count, from, hazard) in &population.hazards {
            (0..*count).for_each(|_| placer.hazard(*from, hazard));
        }
        for (distance, monster) in &population.lairs {
            placer.lair(*distance, monster, ground);
        }
        placer.placed
    }
}

struct Placer<'a> {
    land: &'a Land,
    dice: Dice,
    placed: Vec<Spawn>,
}

impl Placer<'_> {
    /// As near as is safe, and where possible in view of a newcomer, who faces north.
    fn first_three(&mut self, monster: &Arc<Creature>) {
        let hours = [8, 4, 0, 10, 2, 9, 3].map(|hour| heading(Yaw(hour * (u16::MAX / 12))));
        for home in (7..50).flat_map(|step| hours.map(|direction| direction * 2.0 * step as f32)) {
            let spawn = Spawn::alone(monster, home);
            if self.placed.len() < 3 && self.fits(&spawn, 2.0 * monster.territory + 2.0) {
                self.placed.push(spawn);
            }
        }
    }

    fn camp(&mut self, number: u32, distance: f32, population: &Population) {
        let mut tries = (0..TRIES).map(|_| {
            let middle = self.dice.direction() * (distance + self.dice.between(-8.0, 8.0));
            let facing = self.dice.direction();
            let members =
                population.camp_at(middle.length()).zip(0u16..).map(|(kind, member)| Spawn {
                    creature: kind.clone(),
                    home: middle
                        + facing.rotate(heading(Yaw(member * (u16::MAX / 3)))) * CAMP_RADIUS_M,
                    camp: Some(number),
                });
            let members: Vec<_> = members.collect();
            members.iter().all(|spawn| self.fits(spawn, CAMP_SPACING_M)).then_some(members)
        });
        let camp = tries.find_map(|camp| camp);
        self.placed.extend(camp.into_iter().flatten());
    }

    /// It comes last and drives its neighbours out, so that adding one moves nobody else.
    fn lair(&mut self, distance: f32, monster: &Arc<Creature>, ground: &[Vec2]) {
        let is_lair = |spawn: &Spawn| {
            let lairs = &self.land.plan.population.lairs;
            lairs.iter().any(|(_, kind)| Arc::ptr_eq(kind, &spawn.creature))
        };
        let is_free = |home: Vec2| {
            let is_near = |other: &Spawn| other.home.distance(home) < 2.0 * LAIR_CLEARANCE_M;
            self.fits(&Spawn::alone(monster, home), 0.0)
                && !self.placed.iter().any(|other| is_lair(other) && is_near(other))
        };
        if let Some(home) = self.land.most_open_ground(ground, distance, is_free) {
            self.placed
                .retain(|other| other.home.distance(home) > LAIR_CLEARANCE_M + other.threat());
            self.placed.push(Spawn::alone(monster, home));
        }
    }

    fn hazard(&mut self, from: f32, hazard: &Arc<Creature>) {
        let spawn = (0..TRIES).find_map(|_| {
            let home = self.dice.direction() * self.dice.between(from, Population::FURTHEST_M);
            Some(Spawn::alone(hazard, home)).filter(|spawn| self.fits(spawn, 8.0))
        });
        self.placed.extend(spawn);
    }

    fn fits(&self, spawn: &Spawn, spacing: f32) -> bool {
        self.land.is_dry_and_gentle(spawn.home)
            && self.land.is_out_of_the_way(spawn.home, spawn.threat())
            && self.placed.iter().all(|other| other.home.distance(spawn.home) >= spacing)
    }
}
