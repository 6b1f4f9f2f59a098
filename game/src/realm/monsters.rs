//! What monsters and hazards want. It comes out as the same input that a player gives.

use glam::Vec2;
use waystone_proto::{Gait, Input, UnitId, v1::UnitKind};

use super::{Realm, Unit, chase::Way};
use crate::{TICK_S, land::Spawn, yaw_towards};

/// Each sleeper looks for company this seldom, and they take turns.
const LOOK_ROUND_TICKS: u32 = 16;
/// Beyond sight, by more than a player runs between looks.
const WAKE_MARGIN_M: f32 = 12.0;
/// Behind a dungeon's walls it sleeps until a player is this near.
const EARSHOT_M: f32 = 24.0;
pub(super) const STROLL_RADIUS_M: f32 = 2.0;
const ARRIVED_M: f32 = 0.15;

pub(super) struct Mind {
    pub(super) unit: UnitId,
    /// With nobody near it sleeps, and costs a tick nothing.
    pub(super) is_awake: bool,
    pub(super) spawn: Spawn,
    pub(super) doing: Doing,
    pub(super) way: Way,
}

pub(super) enum Doing {
    Resting {
        ticks: u32,
    },
    /// It gives up in time, as a trunk may be in the way.
    Strolling {
        to: Vec2,
        ticks: u32,
    },
    Hunting,
}

impl Mind {
    pub(super) fn new(unit: UnitId, spawn: Spawn) -> Self {
        Self { unit, is_awake: false, spawn, doing: Doing::Hunting, way: Way::default() }
    }
}

impl Realm {
    pub(super) fn wake_and_lull(&mut self) {
        let everyone = std::mem::take(&mut self.someone_appeared);
        let sight = self.land.content.rules.sight;
        for mind in &mut self.minds {
            if everyone || mind.unit.0.wrapping_add(self.tick).is_multiple_of(LOOK_ROUND_TICKS) {
                let range =
                    sight.max(mind.spawn.threat()) + mind.spawn.creature.territory + WAKE_MARGIN_M;
                // The dead and the hurt stay awake until they are whole, as timers run only then.
                let (unit, land) = (&self.units[&mind.unit], &self.land);
                let wakes_it = |(distance_squared, player): (f32, &UnitId)| {
                    !land.is_dungeon()
                        || distance_squared <= EARSHOT_M * EARSHOT_M
                        || land.can_see(mind.spawn.home, self.units[player].body.position)
                };
                mind.is_awake = unit.health < unit.max_health
                    || !unit.aggro.is_calm()
                    || self.near_players.within(mind.spawn.home, range).any(wakes_it);
            }
        }
    }

    pub(super) fn run_minds(&mut self) {
        let mut minds = std::mem::take(&mut self.minds);
        for mind in minds.iter_mut().filter(|mind| mind.is_awake) {
            if self.is_halted(mind.unit) {
                continue;
            }
            let (id, is_alive) = (mind.unit, !self.units[&mind.unit].body.is_dead());
            if is_alive {
                let input = self.hunt(mind).or_else(|| self.run_home(id, &mut mind.way));
                let input = input.unwrap_or_else(|| self.idle(mind));
                self.step(id, input);
                if matches!(mind.doing, Doing::Hunting) {
                    self.give_way(id);
                }
            }
            self.live(id);
        }
        // Helpers have come and gone meanwhile.
        minds.retain(|mind| !mind.is_awake || self.units.contains_key(&mind.unit));
        minds.append(&mut self.minds);
        self.minds = minds;
    }

    fn hunt(&mut self, mind: &mut Mind) -> Option<Input> {
        let (Spawn { creature, home, .. }, id) = (&mind.spawn, mind.unit);
        let (position, aggro) = (self.units[&id].body.position, self.units[&id].aggro);
        let noticed = self.nearest_foe(UnitKind::Player, position, creature.notice, |player| {
            player.body.position.distance(*home) <= creature.territory
        });
        let noticed = noticed.map(|player| player.id).filter(|_| !aggro.is_returning());
        // Any other monster loses interest when the player leaves its territory.
        let holds_a_grudge = creature.boss.is_some() || self.land.is_dungeon();
        if let Some(player) = noticed.filter(|_| holds_a_grudge && aggro.is_calm()) {
            self.provoke(id, player);
        }
        let input = match self.units[&id].aggro.is_calm() {
            true => self.chase_off(id, noticed)?,
            false => self.fight(id, noticed, &mut mind.way)?,
        };
        mind.doing = Doing::Hunting;
        Some(input)
    }

    /// What a monster that nobody has hurt does about a player in its territory.
    fn chase_off(&mut self, id: UnitId, noticed: Option<UnitId>) -> Option<Input> {
        self.prefer_target(id, noticed);
        let (prey, monster) = (&self.units[&noticed?], &self.units[&id]);
        if monster.kind == UnitKind::Hazard || self.can_strike(monster, prey) {
            self.units[&id].last_chance = Some(self.tick);
            return Some(Input::ATTACK);
        }
        Some(Input::moving(Gait::Run, yaw_towards(prey.body.position - monster.body.position)))
    }

    fn idle(&mut self, mind: &mut Mind) -> Input {
        let (rules, Spawn { creature, home, .. }) = (&self.land.content.rules, &mind.spawn);
        // A dungeon's packs stand guard, so that a hundred copies of them cost no bytes.
        if creature.kind == UnitKind::Hazard || self.land.is_dungeon() {
            return Input::default();
        }
        let Unit { body, dice, .. } = &mut self.units[&mind.unit];
        let position = body.position;
        match &mut mind.doing {
            Doing::Resting { ticks } if *ticks > 0 => *ticks -= 1,
            Doing::Resting { .. } => {
                let radius = STROLL_RADIUS_M.min(creature.territory / 2.0);
                let to = home + dice.direction() * dice.between(0.0, radius);
                let ticks = (2.0 * position.distance(to) / (rules.walk_speed * TICK_S)) as u32;
                mind.doing = Doing::Strolling { to, ticks };
            }
            Doing::Strolling { to, ticks } if position.distance(*to) > ARRIVED_M && *ticks > 0 => {
                *ticks -= 1;
                return Input::moving(Gait::Walk, yaw_towards(*to - position));
            }
            Doing::Strolling { .. } | Doing::Hunting => {
                let ticks =
                    dice.between(rules.shortest_rest_ticks as f32, rules.longest_rest_ticks as f32);
                // This tick, and the one that chooses the next stroll, are part of the rest.
                mind.doing = Doing::Resting { ticks: (ticks as u32).saturating_sub(2) };
            }
        }
        Input::default()
    }
}
