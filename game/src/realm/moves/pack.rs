//! Writing a fight down. `unpack` reads it in the same order.

use glam::Vec2;
use waystone_proto::{
    UnitId,
    v1::{self, Fight, Sheet, fight},
};

use super::VERSION;
use crate::realm::{
    Area, FIRST_TICK, Flight, Realm, Unit,
    abilities::Cast,
    aggro::{Aggro, Approach},
    chase::Way,
    monsters::{Doing, Mind},
    threat::ThreatTable,
    unit::Lasting,
};

impl Realm {
    pub(super) fn pack(&self, players: &[UnitId], given: &[UnitId], with_the_dead: bool) -> Fight {
        let goes = |id: &UnitId| players.contains(id) || given.contains(id);
        let players: Vec<_> = players.iter().filter_map(|id| self.units.get(id)).collect();
        let sight = self.land.content.rules.sight;
        // So that nothing in sight stands up or jumps aside as the players arrive.
        let is_copied = |unit: &Unit| {
            let is_seen = players.iter().any(|player| player.gap_to(unit) <= sight);
            let is_idle = unit.is_resident()
                && !unit.aggro.is_engaged()
                && unit.life().is_none()
                && unit.halted_at.is_none();
            is_idle && (is_seen || unit.body.is_dead() && (with_the_dead || self.land.is_dungeon()))
        };
        let monsters = self.minds.iter().filter_map(|mind| {
            let (unit, is_given) = (self.units.get(&mind.unit)?, given.contains(&mind.unit));
            (is_given || is_copied(unit))
                .then(|| monster(unit, mind, is_given, self.clock_of(unit)))
        });
        let spawns = self.land.spawns().iter().zip(1..);
        let gone =
            spawns.filter(|(_, id)| !self.units.contains_key(&UnitId(*id))).map(|(spawn, _)| {
                fight::Monster {
                    name: spawn.creature.name.clone(),
                    home: spot(spawn.home),
                    ..Default::default()
                }
            });
        Fight {
            version: VERSION,
            players: players.iter().map(|unit| player(unit, self.clock_of(unit))).collect(),
            monsters: monsters.chain(gone).collect(),
            flights: self
                .flights
                .iter()
                .filter(|it| it.attack.by.as_ref().is_some_and(goes))
                .map(flight)
                .collect(),
            areas: self.areas.iter().filter(|it| goes(&it.spell.caster)).map(area).collect(),
        }
    }

    fn clock_of(&self, unit: &Unit) -> Clock {
        Clock(unit.halted_at.unwrap_or(self.tick))
    }
}

/// The tick that moments are counted from.
#[derive(Clone, Copy)]
struct Clock(u32);

impl Clock {
    fn moment(self, tick: u32) -> i32 {
        (i64::from(tick) - i64::from(self.0)).max(-i64::from(FIRST_TICK)) as i32
    }
}

fn unit(unit: &Unit, clock: Clock) -> Option<fight::Unit> {
    let Unit { body, abilities, .. } = unit;
    let ailment = |it: Lasting| {
        (it.damage.ticks > 0).then(|| fight::Ailment { damage: Some(it.damage), by: id(it.by) })
    };
    let cast = |cast: &Cast| v1::Cast { skill: cast.skill.id.0, target: cast.target.0 };
    Some(fight::Unit {
        id: unit.id.0,
        at: spot(body.position),
        yaw: body.yaw.0.into(),
        motion: body.motion as u32,
        stride: spot(unit.stride),
        restraints: Some(body.restraints),
        exertion: Some(body.exertion),
        chosen_target: id(unit.preferred),
        swing_target: id(unit.target),
        poison: ailment(unit.poison),
        burn: ailment(unit.burn),
        fight_ticks: unit.fight_ticks,
        pulse: -(((clock.0 - unit.pulse) % waystone_proto::limits::TICKS_PER_SECOND) as i32),
        casting: abilities.casting.as_ref().map(cast),
        charging: abilities.charging.as_ref().map(cast),
        queued: abilities.queued.as_ref().map(|(queued, _)| cast(queued)),
        queued_ticks: abilities.queued.as_ref().map_or(0, |(_, ticks)| *ticks),
    })
}

fn player(player: &Unit, clock: Clock) -> fight::Player {
    fight::Player {
        unit: unit(player, clock),
        party: player.party.map(|party| party.0),
        safe_ticks: player.safe_ticks,
        wading_ms: player.wading_ms,
        paced: spot(player.paced),
        duel: player.duel.map(|duel| fight::Duel {
            opponent: duel.opponent.0,
            ring: spot(duel.ring),
            ticks_left: duel.ticks_left,
            health: player.health,
        }),
    }
}

fn monster(monster: &Unit, mind: &Mind, is_given: bool, clock: Clock) -> fight::Monster {
    let approach =
        |Approach { nearest_m, stalled_ticks }| fight::Approach { nearest_m, stalled_ticks };
    let (idle_ticks, strolling_to) = match mind.doing {
        Doing::Resting { ticks } => (Some(ticks), None),
        Doing::Strolling { to, ticks } => (Some(ticks), spot(to)),
        Doing::Hunting => (None, None),
    };
    let mut abilities = Sheet::default();
    monster.abilities.save(&mut abilities);
    fight::Monster {
        unit: unit(monster, clock),
        name: monster.name.clone(),
        home: spot(monster.home),
        is_given,
        master: id(monster.master),
        health: monster.health,
        max_health: monster.max_health,
        base_health: mind.spawn.creature.health,
        dead_ticks: monster.dead_ticks,
        phase: monster.phase as u32,
        abilities: Some(abilities),
        life: monster.life,
        dice: monster.dice.0,
        threat: is_given.then(|| threat(&monster.threat, clock)),
        aggro: match monster.aggro {
            Aggro::Calm => None,
            Aggro::Engaged(it) => Some(fight::monster::Aggro::Engaged(approach(it))),
            Aggro::Returning(it) => Some(fight::monster::Aggro::Returning(approach(it))),
        },
        last_chance: monster.last_chance.map(|tick| clock.moment(tick)),
        last_hit: clock.moment(monster.last_hit),
        way: Some(way(&mind.way, clock)),
        idle_ticks,
        strolling_to,
    }
}

fn threat(ThreatTable { entries, help, taunt }: &ThreatTable, clock: Clock) -> fight::Threat {
    let foes = entries.iter().map(|entry| fight::Foe {
        player: entry.player.0,
        threat: entry.threat,
        dealt: entry.dealt,
        taken: entry.taken,
        last_blow: clock.moment(entry.last_blow),
        passed_over_until: clock.moment(entry.passed_over),
    });
    fight::Threat {
        foes: foes.collect(),
        help: help
            .iter()
            .map(|(healer, healed)| fight::Help { healer: healer.0, healed: healed.0 })
            .collect(),
        taunted_by: id(taunt.map(|(by, _)| by)),
        taunt_ends: taunt.map_or(0, |(_, until)| clock.moment(until)),
    }
}

fn way(Way { prey, route, replan_at }: &Way, clock: Clock) -> fight::Way {
    fight::Way {
        prey: id(*prey),
        replan_at: clock.moment(*replan_at),
        waypoints: route
            .iter()
            .flat_map(|route| &route.waypoints)
            .filter_map(|at| spot(*at))
            .collect(),
        progress: route.as_ref().map(|route| fight::Approach {
            nearest_m: route.closest_yet,
            stalled_ticks: route.ticks_without_gain,
        }),
    }
}

fn flight(flight: &Flight) -> fight::Flight {
    fight::Flight {
        launch: Some(flight.launch()),
        by: id(flight.attack.by),
        skill: flight.attack.skill.as_ref().map_or(0, |skill| skill.id.0),
        struck: flight.struck.iter().map(|unit| unit.0).collect(),
    }
}

fn area(area: &Area) -> fight::Area {
    let caught = area.caught.iter().map(|unit| unit.0).collect();
    fight::Area { area: Some(area.message()), by: area.spell.caster.0, caught }
}

fn spot(at: Vec2) -> Option<fight::Spot> {
    Some(fight::Spot { x: at.x, z: at.y })
}

fn id(unit: Option<UnitId>) -> u32 {
    unit.map_or(0, |unit| unit.0)
}
