//! A player who does things at random, all close together, so that trips, kills, skills and moves of items
//! keep overlapping.

use std::time::Duration;

use waystone_game::{Vec2, objects::Destination};
use waystone_session::{Ask, Other, Scene, Session};

use crate::{
    content::{CONTENT, POTION, POUCH, SCROLL},
    market,
    parties::{self, Parties},
    run::Sim,
};

/// Long enough to reach a monster and kill it a few times.
const HUNT: Duration = Duration::from_secs(9);
const STRIKE_WITHIN_M: f32 = 1.4;

pub(crate) struct Player {
    /// An idle body never changes, which is a case of its own.
    is_idle: bool,
    hunts_until: Duration,
}

impl Player {
    pub(crate) fn new(sim: &Sim) -> Self {
        Self { is_idle: sim.chance(0.2), hunts_until: Duration::ZERO }
    }

    pub(crate) fn tick(&mut self, sim: &Sim, session: &mut Session) {
        if self.is_idle || sim.is_calm.get() || !sim.chance(0.12) {
            return;
        }
        let Some(scene) = session.scene() else { return };
        if sim.is_market && sim.chance(0.9) {
            market::any_request(sim, scene).map(|ask| session.ask(ask));
        } else if sim.parties != Parties::None && sim.chance(0.2) {
            session.ask(parties::any_request(sim));
        } else if sim.chance(if sim.is_raid { 0.4 } else { 0.1 }) {
            self.use_a_skill(sim, session);
        } else if sim.chance(if sim.is_raid { 0.5 } else { 0.33 }) {
            self.steer(sim, session);
        } else if let Some(ask) = any_request(sim, scene) {
            session.ask(ask);
        }
    }

    /// Or dodges, or tries to learn one, whether or not it is known.
    fn use_a_skill(&self, sim: &Sim, session: &mut Session) {
        let skills = CONTENT.skills.all();
        let skill = skills[sim.below(skills.len())].id;
        match sim.below(8) {
            0 => drop(session.dodge().inspect(|()| sim.count("dodges"))),
            1..4 => drop(session.ask(Ask::Learn(skill))),
            _ if self.is_hunting(sim) => drop(session.cast(skill, None, sim.clock.instant())),
            _ => {}
        }
    }

    fn is_hunting(&self, sim: &Sim) -> bool {
        sim.clock.now() < self.hunts_until
    }

    fn steer(&mut self, sim: &Sim, session: &mut Session) -> Option<()> {
        let scene = session.scene()?;
        let (gates, here) = (&scene.land.plan.gates, scene.body().position);
        // The Meadows' gates are to the Ashlands, the Mire and the dungeon.
        let is_delving = sim.parties != Parties::None && sim.chance(0.8);
        let gate = if is_delving { 2 } else { usize::from(sim.chance(0.3)) };
        let gate = gates[gate.min(gates.len() - 1)].clone();
        // The witness counts the boss's kills by their experience, of which a party gets only shares.
        if sim.parties != Parties::None && scene.land.name() == "Ashlands" {
            self.hunts_until = Duration::ZERO;
        } else if sim.chance(if sim.is_raid || scene.land.is_dungeon() { 0.95 } else { 0.08 }) {
            self.hunts_until = sim.clock.now() + HUNT;
        }
        // Raiders wait for their boss to return, and so stay together.
        let is_prey = |it: &&Other| it.is_living_monster() || sim.is_raid && it.phase.is_some();
        let monsters = scene.others().filter(is_prey).map(|it| scene.position_of(it));
        let prey = monsters.min_by(|a, b| a.distance(here).total_cmp(&b.distance(here)));
        match prey.filter(|_| self.is_hunting(sim)) {
            Some(prey) if prey.distance(here) > STRIKE_WITHIN_M => session.run_to(prey),
            Some(_) => session.attack_for(Duration::from_secs(3)),
            None if sim.chance(0.6) => session.run_through_gate(&gate.to),
            None => session.run_to(gate.at + Vec2::Y * 3.0),
        }
        .ok()
    }
}

fn any_request(sim: &Sim, scene: &Scene) -> Option<Ask> {
    let any = |ids: Vec<_>| ids.get(sim.below(ids.len().max(1))).copied();
    let carried = |item| {
        let objects = scene.bag.iter().filter(|(object, _)| object.item == item);
        any(objects.map(|(object, _)| object.id).collect())
    };
    let shift = |object: Option<_>, count, to: Option<_>| {
        Some(Ask::Move { object: object?, count, to: to? })
    };
    match sim.below(14) {
        0..4 => carried(POTION).map(Ask::Use),
        4 => carried(SCROLL)
            .filter(|_| sim.chance(if sim.is_raid { 0.1 } else { 0.5 }))
            .map(Ask::Use),
        5 => Some(Ask::Shout(sim.next_number().to_string())),
        6 => shift(carried(POTION), Some(1), carried(POUCH).map(Destination::inside)),
        7 => shift(carried(POUCH), None, carried(POUCH).map(Destination::inside)),
        8 => shift(carried(POUCH), None, Some(Destination::Ground)),
        9 => shift(carried(POTION), Some(1), Some(Destination::Ground)),
        _ => {
            let here = scene.body().position;
            let near = scene
                .ground
                .lying()
                .filter(|(_, at)| at.distance(here) <= CONTENT.rules.take_reach);
            shift(any(near.map(|(object, _)| object.id).collect()), None, Some(Destination::BAG))
        }
    }
}
