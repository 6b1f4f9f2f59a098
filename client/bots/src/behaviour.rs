//! What a bot does with its time.

use std::{fmt, str::FromStr, sync::Arc, time::Duration};

use rand::{RngExt, rngs::SmallRng, seq::IteratorRandom};
use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use waystone_game::{Land, Route, Vec2, content::GatePlan};
use waystone_proto::{Input, limits::MAX_PARTY};
use waystone_session::{Notice, Other, Session};

use crate::{
    chatter::Chatter,
    measure::Recorder,
    party::{Membership, Orders},
    planner::{Area, PathRequest},
    trader::Trader,
};

const ISLAND: Area = Area { middle: Vec2::ZERO, radius_m: 170.0 };
const CROWD: Area = Area { middle: Vec2::ZERO, radius_m: 30.0 };
/// The middle of the land, near enough to the gate to cross often.
const CENTRE: Area = Area { middle: Vec2::ZERO, radius_m: 15.0 };
const CROSS_EVERY: Duration = Duration::from_secs(5);
/// Between trips a `gates` bot stays within this distance of the gate, to be on time for the next.
const NEAR_GATE_M: f32 = 4.5;
/// `items` bots gather here, where all can reach the same things: in the first land, between the
/// storyteller and the chest.
const MARKET: Area = Area { middle: Vec2::new(-4.2, -1.2), radius_m: 1.0 };
const GATE_TRIP_SHARE: f64 = 0.2;
/// A `mixed` bot turns aside for a monster this near. A `fight` bot goes for any that it sees.
const ATTACK_WITHIN_M: f32 = 10.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Behaviour {
    Mixed,
    Wander,
    Crowd,
    Gates,
    Fight,
    Items,
    Everything,
    Raid,
    Dungeon,
    Quest,
    Market,
    Idle,
    Steer,
}

impl Behaviour {
    pub(crate) fn looks_at_others(self) -> bool {
        !matches!(self, Self::Wander | Self::Crowd | Self::Gates | Self::Idle | Self::Steer)
    }

    /// The size of its parties, unless the plan says otherwise.
    pub fn usual_party(self) -> u32 {
        match self {
            Self::Raid => MAX_PARTY as u32,
            Self::Dungeon => 3,
            _ => 1,
        }
    }

    pub fn moves_items(self) -> bool {
        matches!(self, Self::Items | Self::Everything)
    }

    /// The area in which test accounts start. `None` for behaviours that do not spread out.
    pub(crate) fn starting_area(self) -> Option<Area> {
        match self {
            Self::Wander | Self::Fight | Self::Idle | Self::Steer => Some(ISLAND),
            // From further out, a short run would be over before anyone reached a gate.
            Self::Mixed => Some(Area { radius_m: 60.0, ..ISLAND }),
            Self::Crowd => Some(CROWD),
            Self::Gates
            | Self::Items
            | Self::Everything
            | Self::Raid
            | Self::Dungeon
            | Self::Quest
            | Self::Market => None,
        }
    }

    /// A bot also thinks on every notice, which is enough for one that only runs.
    pub(crate) fn thinks_every(self) -> Duration {
        match self {
            Self::Wander | Self::Crowd | Self::Idle | Self::Steer => Duration::from_secs(1),
            Self::Raid | Self::Dungeon | Self::Quest => waystone_tactics::THINK_EVERY,
            _ => Duration::from_millis(250),
        }
    }
}

impl fmt::Display for Behaviour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Behaviour {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "mixed" => Ok(Self::Mixed),
            "fight" => Ok(Self::Fight),
            "everything" => Ok(Self::Everything),
            "items" => Ok(Self::Items),
            "wander" => Ok(Self::Wander),
            "crowd" => Ok(Self::Crowd),
            "gates" => Ok(Self::Gates),
            "raid" => Ok(Self::Raid),
            "dungeon" => Ok(Self::Dungeon),
            "quest" => Ok(Self::Quest),
            "market" => Ok(Self::Market),
            "idle" => Ok(Self::Idle),
            "steer" => Ok(Self::Steer),
            _ => Err(
                "the behaviours are mixed, wander, crowd, gates, fight, items, everything, raid, \
                 dungeon, quest, market, idle and steer",
            ),
        }
    }
}

#[derive(PartialEq)]
enum Activity {
    Nothing,
    Running,
    Crossing,
    /// Holds where the monster was when the run towards it began.
    Chasing(Vec2),
    Fighting,
}

pub(crate) struct Brain {
    behaviour: Behaviour,
    rng: SmallRng,
    activity: Activity,
    may_leave_land: bool,
    next_crossing: Instant,
    chatter: Option<Chatter>,
    trader: Option<Trader>,
    party: Option<Membership>,
    recorder: Arc<Recorder>,
}

impl Brain {
    pub(crate) fn new(
        behaviour: Behaviour,
        may_leave_land: bool,
        party: Option<Membership>,
        recorder: &Arc<Recorder>,
        mut rng: SmallRng,
        now: Instant,
    ) -> Self {
        // Bots that start together should not cross together.
        let next_crossing = now + CROSS_EVERY.mul_f32(rng.random());
        let chatter = (behaviour == Behaviour::Mixed || behaviour.moves_items())
            .then(|| Chatter::new(&mut rng, now));
        let moves_every = Duration::from_secs(if behaviour == Behaviour::Items { 1 } else { 5 });
        let trader =
            behaviour.moves_items().then(|| Trader::new(moves_every, recorder.clone(), now));
        Self {
            behaviour,
            rng,
            activity: Activity::Nothing,
            may_leave_land,
            next_crossing,
            chatter,
            trader,
            party,
            recorder: recorder.clone(),
        }
    }

    pub(crate) fn hear(&mut self, notice: &Notice, session: &Session) {
        match notice {
            Notice::Answered(id, result) => {
                if let (Some(trader), Some(scene)) = (&mut self.trader, session.scene()) {
                    trader.answered(*id, result.as_ref().map(drop).map_err(|error| *error), scene);
                }
            }
            Notice::GateShut { .. } => {
                if let Some((party, scene)) = self.party.as_ref().zip(session.scene()) {
                    party.head_for(scene.land.name());
                }
                self.activity = Activity::Nothing;
            }
            // The bot has reached the gate, but has not crossed yet.
            Notice::Reached if self.activity == Activity::Crossing => {}
            Notice::Chat(_)
            | Notice::Combat(_)
            | Notice::Reconnecting(_)
            | Notice::Hit { .. }
            | Notice::LevelUp(_)
            | Notice::Quest(_)
            | Notice::FoundWaystone(_)
            | Notice::Group(_)
            | Notice::Duel(_)
            | Notice::Trade(_) => {}
            _ => self.activity = Activity::Nothing,
        }
    }

    /// The caller plans any path that this asks for, and passes it to [`Self::follow_route`].
    pub(crate) fn think(&mut self, session: &mut Session, now: Instant) -> Option<PathRequest> {
        let orders = match &mut self.party {
            Some(party) => party.think(session, &self.recorder, now.into_std()),
            None => Orders::Free,
        };
        let scene =
            session.scene().filter(|scene| session.is_playing() && !scene.body().is_dead())?;
        let (land, position) = (scene.land.clone(), scene.body().position);
        if let Some(ask) =
            self.chatter.as_mut().and_then(|chatter| chatter.think(scene, &mut self.rng, now))
        {
            session.ask(ask);
        }
        if let Some(trader) = &mut self.trader {
            trader.think(session, &mut self.rng, now);
        }
        if self.activity == Activity::Crossing {
            return None;
        }
        if let Orders::GoTo(goal) = &orders
            && let Some(next) = land.content.next_land(land.name(), goal)
            && session.run_through_gate(next).is_ok()
        {
            self.activity = Activity::Crossing;
            return None;
        }
        let may_cross = self.may_leave_land && matches!(orders, Orders::Free);
        match self.behaviour {
            Behaviour::Gates if may_cross && now >= self.next_crossing => {
                self.next_crossing = (self.next_crossing + CROSS_EVERY).max(now);
                self.cross(session, land.plan.gates.first());
            }
            Behaviour::Everything if may_cross && now >= self.next_crossing => {
                self.next_crossing = now + CROSS_EVERY.mul_f32(self.rng.random_range(1.0..5.0));
                self.cross(session, land.plan.gates.first());
            }
            Behaviour::Everything => self.fight(session, ATTACK_WITHIN_M / 2.0),
            Behaviour::Fight => self.fight(session, f32::MAX),
            Behaviour::Mixed => self.fight(session, ATTACK_WITHIN_M),
            _ => {}
        }
        if self.activity == Activity::Nothing
            && self.behaviour == Behaviour::Mixed
            && may_cross
            && self.rng.random_bool(GATE_TRIP_SHARE)
        {
            // An on-demand land may have no standby free, which is not a failure.
            let is_served =
                |gate: &&GatePlan| land.content.land(&gate.to).is_ok_and(|to| !to.on_demand);
            let gate = land.plan.gates.iter().filter(is_served).choose(&mut self.rng);
            self.cross(session, gate);
        }
        let area =
            self.roaming_area(&land, position).filter(|_| self.activity == Activity::Nothing)?;
        Some(PathRequest { land, from: position, area, seed: self.rng.random() })
    }

    /// Does nothing if the bot died or left that land while the route was being planned.
    pub(crate) fn follow_route(
        &mut self,
        session: &mut Session,
        land: &Land,
        route: Route,
        to: Vec2,
    ) {
        if session.scene().is_some_and(|scene| *scene.land == *land && !scene.body().is_dead()) {
            session.follow(route, to);
            self.activity = Activity::Running;
        }
    }

    fn cross(&mut self, session: &mut Session, gate: Option<&GatePlan>) {
        if let Some(gate) = gate.filter(|gate| session.run_through_gate(&gate.to).is_ok()) {
            self.party.iter().for_each(|party| party.head_for(&gate.to));
            self.activity = Activity::Crossing;
        }
    }

    /// The area in which to pick the next destination. `None` if the bot should stay where it is.
    fn roaming_area(&self, land: &Land, position: Vec2) -> Option<Area> {
        match self.behaviour {
            Behaviour::Everything if self.may_leave_land => Some(CENTRE),
            Behaviour::Wander
            | Behaviour::Steer
            | Behaviour::Mixed
            | Behaviour::Fight
            | Behaviour::Everything => Some(ISLAND),
            Behaviour::Crowd => Some(CROWD),
            Behaviour::Raid
            | Behaviour::Dungeon
            | Behaviour::Quest
            | Behaviour::Market
            | Behaviour::Idle => None,
            Behaviour::Items => {
                (position.distance(MARKET.middle) > MARKET.radius_m + 0.2).then_some(MARKET)
            }
            Behaviour::Gates => {
                let middle = land.plan.gates.first().map_or(position, |gate| gate.at);
                Some(Area { middle, radius_m: NEAR_GATE_M })
            }
        }
    }

    fn fight(&mut self, session: &mut Session, within: f32) {
        let Some(scene) = session.scene() else { return };
        let away = |monster: &Other| scene.position_of(monster).distance(scene.body().position);
        let monsters =
            scene.creatures().filter(|other| other.is_living_monster() && away(other) <= within);
        let quarry = monsters.min_by(|a, b| away(a).total_cmp(&away(b)));
        // A little less than the weapon's reach, because the monster has moved since the last
        // snapshot.
        let reach = scene.land.content.items.weapon_or_starting(scene.condition.weapon).reach * 0.9;

        match (
            quarry.map(|monster| (monster.state().id, scene.position_of(monster), away(monster))),
            &self.activity,
        ) {
            (Some((id, _, distance)), _) if distance <= reach => {
                session.prefer_target(Some(id));
                session.hold(Input::ATTACK);
                self.activity = Activity::Fighting;
            }
            (Some((_, at, _)), Activity::Chasing(was)) if was.distance(at) < reach / 2.0 => {}
            (Some((_, at, _)), _) if session.run_to(at).is_ok() => {
                self.activity = Activity::Chasing(at)
            }
            (_, Activity::Fighting | Activity::Chasing(_)) => {
                session.hold(Input::default());
                self.activity = Activity::Nothing;
            }
            _ => {}
        }
    }
}
