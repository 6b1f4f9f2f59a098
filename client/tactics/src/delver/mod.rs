//! A party's way through any dungeon. Its leader holds, and goes to each pack and lever in turn. The others
//! follow the leader, so after a death, a wipe or a crash they have nothing to agree on.

mod cover;
mod lead;

use std::time::{Duration, Instant};

use rand::rngs::SmallRng;
use waystone_game::{Content, Spot, Vec2, content::LandPlan};
use waystone_proto::{UnitId, limits::MAX_ENERGY};
use waystone_session::{Ask, Other, PartyMember, Scene, Session};

use cover::Cover;
use lead::{Goal, Progress};

use crate::{
    Milestone, Role,
    legs::{Legs, Stride},
    priorities::Fight,
    reflexes::Reflexes,
    roles::{Bar, Purpose},
    watch::BossWatch,
};

/// The level that delvers are given.
pub const DELVER_LEVEL: u32 = 8;

const FOLLOW_M: f32 = 5.0;
/// The leader stops this far beyond a pack's notice, until the others are as near as the next.
const MUSTER_M: f32 = 4.0;
const WITH_THE_LEADER_M: f32 = 9.0;
/// Shares of health and of energy.
const RESTED: f32 = 0.9;
/// Long enough to run back from the entrance. After that it goes on with those that it has.
const PATIENCE: Duration = Duration::from_secs(180);
const ASK_AGAIN: Duration = Duration::from_secs(2);
/// From further than this, or from behind a wall, the way to a fight needs a route.
const IN_THE_FIGHT_M: f32 = 12.0;
const HEARS_A_FIGHT_M: f32 = 30.0;

pub struct Delver {
    /// It does not set out with fewer.
    party_size: usize,
    /// The one that it was last in, and goes back to if it is put outside.
    dungeon: Option<String>,
    reflexes: Reflexes,
    legs: Legs,
    bar: Bar,
    cover: Cover,
    progress: Progress,
    watch: BossWatch,
    waiting_since: Option<Instant>,
    asked_at: Option<Instant>,
}

impl Delver {
    pub fn new(party_size: usize, rng: SmallRng) -> Self {
        let (legs, bar, cover, progress, watch, waiting_since, asked_at) = Default::default();
        let reflexes = Reflexes::new(rng);
        Self {
            party_size,
            dungeon: None,
            reflexes,
            legs,
            bar,
            cover,
            progress,
            watch,
            waiting_since,
            asked_at,
        }
    }

    /// The one that it makes for if it has been in no other.
    pub fn first_dungeon(content: &Content) -> Option<&LandPlan> {
        content.lands().iter().find(|land| land.dungeon.is_some())
    }

    /// To be called every [`crate::THINK_EVERY`]. Gives what has just become of a boss, if anything.
    pub fn think(&mut self, session: &mut Session, now: Instant) -> Option<(UnitId, Milestone)> {
        let scene = session.scene().filter(|it| session.is_playing() && it.is_populated())?;
        if !scene.land.is_dungeon() {
            self.go_in(session, now);
            return None;
        }
        self.dungeon.get_or_insert_with(|| scene.land.name().to_owned());
        let bosses = scene.others_in_earshot().filter(|it| it.phase.is_some());
        let boss = bosses.min_by_key(|it| (it.target.is_none(), scene.gap_to(it).max(0.0) as u32));
        let news = boss.map(|boss| boss.state().id).zip(self.watch.look(scene, boss));
        let role = role(scene);
        if scene.body().is_dead() {
            self.legs.stop(session);
        } else if let Some(spot) = self.cover.spot(scene, &mut self.reflexes, now) {
            self.legs.approach(session, spot, 0.4, now);
        } else if self.fight(session, role, now).is_some() {
            self.waiting_since = None;
        } else if self.revive(session, now).is_none() {
            match role {
                Role::Hold => self.lead(session, now),
                Role::Heal | Role::Hurt => self.follow(session, role, now),
            };
        }
        news
    }

    fn go_in(&mut self, session: &mut Session, now: Instant) -> Option<Stride> {
        self.progress.forget();
        let scene = session.scene().filter(|scene| self.has_its_party(scene))?;
        let first = Self::first_dungeon(&scene.land.content).map(|land| &land.name);
        let goal = Spot { land: self.dungeon.as_ref().or(first)?, at: Vec2::ZERO };
        let to = goal.waypoint(&scene.land)?;
        Some(self.legs.approach(session, to, 0.0, now))
    }

    fn has_its_party(&self, scene: &Scene) -> bool {
        scene.groups.party().len().max(1) >= self.party_size
    }

    /// `None` if nothing near is fighting.
    fn fight(&mut self, session: &mut Session, role: Role, now: Instant) -> Option<()> {
        let scene = session.scene()?;
        let is_foe = |it: &&Other| {
            it.target.is_some()
                && it.is_living_monster()
                && !it.is_returning
                && scene.gap_to(it) < HEARS_A_FIGHT_M
        };
        let mut foes: Vec<_> = scene.others_in_earshot().filter(is_foe).collect();
        foes.sort_by_key(|it| (it.max_health, it.state().id));
        let fight = Fight { scene, boss: foes.pop()?, adds: foes, now };
        let holder =
            leader(scene).filter(|it| role == Role::Heal && is_alive(it)).and_then(|it| it.at);
        let mark = holder.unwrap_or(scene.position_of(fight.quarry(role)));
        let is_far = mark.distance(scene.body().position) > IN_THE_FIGHT_M;
        if (is_far || !scene.sees(mark)) && scene.casting(scene.unit, now).is_none() {
            self.legs.approach(session, mark, 1.5, now);
            return Some(());
        }
        let lair = scene.lairs().find(|lair| lair.creature.name == fight.boss.name);
        let next =
            fight.next_move(role, (lair.map_or(mark, |it| it.home), holder), &mut self.reflexes)?;
        self.legs = Legs::default();
        next.make(session, now);
        Some(())
    }

    /// `None` unless it is raising someone.
    fn revive(&mut self, session: &mut Session, now: Instant) -> Option<()> {
        let scene = session.scene()?;
        let dead = scene.others().find(|it| it.is_player() && it.health() == 0)?;
        let skill = scene
            .bar()
            .into_iter()
            .flatten()
            .find(|it| Purpose::of(it) == Some(Purpose::Revive))?;
        if scene.casting(scene.unit, now).is_none() {
            let target = scene.aim(skill, Some(dead.state().id))?;
            let skill = scene.may_cast(skill, now).ok().map(|()| skill.id)?;
            self.legs.stop(session);
            if self.may_ask(now) {
                session.cast(skill, Some(target), now);
            }
        }
        Some(())
    }

    fn lead(&mut self, session: &mut Session, now: Instant) -> Option<()> {
        let scene = session.scene()?;
        let here = scene.body().position;
        let may_set_out = self.has_its_party(scene) || here.length() > scene.land.safe_radius();
        match self.progress.next_goal(scene).filter(|_| may_set_out) {
            None => self.legs.stop(session),
            Some(Goal::Lever(number, at)) => {
                let reach = scene.land.content.rules.take_reach;
                if self.legs.approach(session, at, reach, now) == Stride::There && self.may_ask(now)
                {
                    session.ask(Ask::Pull(number));
                }
            }
            Some(Goal::Pack(at, notice)) => {
                let must_wait =
                    at.distance(here) < notice + MUSTER_M && !self.is_time_to_pull(session, now);
                if must_wait {
                    self.legs.stop(session);
                } else {
                    self.legs.approach(session, at, 1.0, now);
                }
            }
        }
        Some(())
    }

    fn is_time_to_pull(&mut self, session: &mut Session, now: Instant) -> bool {
        let is_arranged = self.bar.arrange(Role::Hold, session, now);
        let Some(scene) = session.scene().filter(|_| is_arranged) else { return false };
        let is_rested = |(health, full): (u32, u32)| health as f32 >= full as f32 * RESTED;
        let is_ready = |member: PartyMember| {
            member.health.is_some_and(is_rested)
                && member
                    .at
                    .is_some_and(|at| at.distance(scene.body().position) < WITH_THE_LEADER_M)
        };
        let (own, waited) = (scene.condition, now - *self.waiting_since.get_or_insert(now));
        is_rested((own.health, own.max_health))
            && is_rested((own.energy, MAX_ENERGY))
            && (scene.party().all(is_ready) || waited > PATIENCE)
    }

    fn follow(&mut self, session: &mut Session, role: Role, now: Instant) -> Option<()> {
        let scene = session.scene()?;
        let to = leader(scene).and_then(|leader| leader.at);
        // Near enough is not, with a wall between.
        let within = if to.is_some_and(|to| scene.sees(to)) { FOLLOW_M } else { 2.0 };
        if to.is_none_or(|to| self.legs.approach(session, to, within, now) == Stride::There) {
            self.legs.stop(session);
            self.bar.arrange(role, session, now);
        }
        Some(())
    }

    fn may_ask(&mut self, now: Instant) -> bool {
        self.asked_at.take_if(|at| now - *at >= ASK_AGAIN);
        *self.asked_at.get_or_insert(now) == now
    }
}

/// By its place in the party, so that all agree whoever leads.
fn role(scene: &Scene) -> Role {
    let mut followers = scene.groups.party().iter().filter(|member| !member.leader);
    Role::of_nth(followers.position(|it| it.name == scene.name).map_or(0, |nth| nth as u64 + 1))
}

fn leader(scene: &Scene) -> Option<PartyMember<'_>> {
    scene.party().find(|member| member.is_leader)
}

fn is_alive(member: &PartyMember) -> bool {
    member.health.is_some_and(|(health, _)| health > 0)
}
