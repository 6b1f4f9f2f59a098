//! How a monster gets at its prey, and home again.

use glam::{Vec2, Vec3Swizzles};
use waystone_proto::{Gait, Input, UnitId, limits::TICKS_PER_SECOND};

use super::{
    Realm, Unit,
    aggro::{Aggro, Approach, PATIENCE_TICKS},
    attack::CHEST,
};
use crate::{Progress, Route, TICK_S, swing::TICK_MS, yaw_towards};

/// How far from home it will chase. No territory is larger.
const LEASH_M: f32 = 30.0;
const POINT_BLANK_M: f32 = 1.0;
const REPLAN_TICKS: u32 = TICKS_PER_SECOND;
/// Prey that it has not gained on for this long is passed over for as long again.
const PASS_OVER_TICKS: u32 = 2 * TICKS_PER_SECOND;
/// How many of those on its list a dying monster looks for a way to.
const MAX_WAYS_SOUGHT: usize = 4;

/// The way that a monster has chosen.
#[derive(Default)]
pub(super) struct Way {
    /// `None` for its home.
    pub(super) prey: Option<UnitId>,
    pub(super) route: Option<Route>,
    pub(super) replan_at: u32,
}

impl Realm {
    /// `None` unless the monster is engaged. With nobody on its list, it takes whom it has `noticed`.
    pub(super) fn fight(
        &mut self,
        id: UnitId,
        noticed: Option<UnitId>,
        way: &mut Way,
    ) -> Option<Input> {
        let monster = &self.units[&id];
        let Aggro::Engaged(mut approach) = monster.aggro else { return None };
        let is_there = |player| self.units.get(&player).is_some_and(Unit::can_be_harmed);
        let prey = monster.threat.prey(monster.preferred, self.tick, is_there).or(noticed);
        let is_new_prey = prey != monster.preferred && monster.preferred.is_some();
        self.prefer_target(id, prey);
        self.keep_in_the_fight(id);
        self.run_boss(id);

        let (input, left_m) = match prey {
            Some(prey) => self.go_for(id, prey, way),
            None => (Input::default(), f32::INFINITY),
        };
        if left_m == 0.0 {
            approach = Approach::NEW;
        } else if is_new_prey {
            approach.turn(left_m);
        }
        let (stalled, tick) =
            (approach.advance(if left_m == 0.0 { f32::INFINITY } else { left_m }), self.tick);
        let monster = &mut self.units[&id];
        monster.aggro = Aggro::Engaged(approach);
        if let Some(prey) = prey.filter(|_| stalled == PASS_OVER_TICKS) {
            monster.threat.pass_over(prey, tick + PASS_OVER_TICKS);
        }
        if stalled >= PATIENCE_TICKS || monster.body.position.distance(monster.home) > LEASH_M {
            self.give_up(id);
            return None;
        }
        Some(input)
    }

    /// `None` unless the monster is on its way home. One whose way is blocked is put there.
    pub(super) fn run_home(&mut self, id: UnitId, way: &mut Way) -> Option<Input> {
        let monster = &self.units[&id];
        let Aggro::Returning(mut approach) = monster.aggro else { return None };
        let (input, left_m) = self.run(monster, None, way);
        let is_far = left_m > self.land.content.rules.run_speed * TICK_S;
        let monster = &mut self.units[&id];
        if is_far && approach.advance(left_m) < PATIENCE_TICKS {
            monster.aggro = Aggro::Returning(approach);
            return Some(input);
        }
        monster.settle_at_home();
        None
    }

    /// Whether the monster has had a chance: it has lately been able to strike, or could get to one
    /// of those who fight it. If not, it goes home and does not die.
    pub(super) fn could_answer(&self, monster: &Unit) -> bool {
        let foes = monster.threat.players().filter_map(|player| self.units.get(&player));
        let mut foes = foes.filter(|foe| foe.can_be_harmed()).take(MAX_WAYS_SOUGHT).peekable();
        !monster.fights_back()
            || monster.last_chance.is_some_and(|tick| self.tick - tick <= PATIENCE_TICKS)
            || foes.peek().is_none()
            || foes
                .any(|foe| self.can_strike(monster, foe) || self.plan(monster, Some(foe)).is_some())
    }

    pub(super) fn can_strike(&self, monster: &Unit, prey: &Unit) -> bool {
        let has_clear_shot = || {
            let (from, to) = (monster.up(CHEST, &self.land), prey.up(CHEST, &self.land));
            let mut line = (1..16).map(|step| from.lerp(to, step as f32 / 16.0));
            line.all(|at| at.y > self.land.terrain.height(at.xz()))
        };
        monster.gap_to(prey) <= monster.weapon.reach
            && self.sees(monster, prey)
            && (monster.weapon.blow.projectile.is_none() || has_clear_shot())
    }

    /// With how far it has still to go, which is 0 if it can strike or is casting.
    fn go_for(&mut self, id: UnitId, prey: UnitId, way: &mut Way) -> (Input, f32) {
        let (monster, target) = (&self.units[&id], &self.units[&prey]);
        // A shot can meet the ground where a straight line does not, and then would for ever.
        let is_missing = monster.weapon.blow.projectile.is_some()
            && self.tick - monster.last_hit > PATIENCE_TICKS + monster.weapon.swing_ms / TICK_MS;
        if is_missing {
            let (closer, left_m) = self.run(monster, Some(target), way);
            return (if left_m > POINT_BLANK_M { closer } else { Input::ATTACK }, left_m.max(0.01));
        }
        let input = if self.can_strike(monster, target) {
            self.use_a_skill(id, prey);
            Input::ATTACK
        } else {
            let running = self.run(monster, Some(target), way);
            self.use_a_skill(id, prey);
            if !self.units[&id].is_casting() {
                return running;
            }
            Input::default()
        };
        self.units[&id].last_chance = Some(self.tick);
        (input, 0.0)
    }

    /// Towards its prey, or with none, its home. Where it finds no way it goes straight.
    fn run(&self, monster: &Unit, prey: Option<&Unit>, way: &mut Way) -> (Input, f32) {
        if way.prey != prey.map(|prey| prey.id) || self.tick >= way.replan_at {
            let (route, replan_at) = (self.plan(monster, prey), self.tick + REPLAN_TICKS);
            *way = Way { prey: prey.map(|prey| prey.id), route, replan_at };
        }
        let from = monster.body.position;
        if let Some(route) = &mut way.route
            && let Progress::Going(input) = route.follow(&self.land, from)
            && !route.is_straight()
        {
            return (input, route.length_from(from));
        }
        let straight: Vec2 = prey.map_or(monster.home, |prey| prey.body.position) - from;
        (Input::moving(Gait::Run, yaw_towards(straight)), straight.length())
    }

    fn plan(&self, monster: &Unit, prey: Option<&Unit>) -> Option<Route> {
        // A shot may be stopped by a ridge, so even an archer looks for a way right up to its prey.
        let reach = monster.weapon.reach.min(2.0) + monster.girth();
        let goal = prey.map_or((monster.home, 0.0), |prey| (prey.body.position, reach));
        let leash = if prey.is_some() { LEASH_M } else { LEASH_M + 5.0 };
        Route::on_a_leash(&self.land, monster.body.position, goal, (monster.home, leash))
    }
}
