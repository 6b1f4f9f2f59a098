//! A raider's round: go to the lair, wait for the others, fight, and come back for more.

use std::time::{Duration, Instant};

use rand::{SeedableRng, rngs::SmallRng};
use waystone_game::Vec2;
use waystone_proto::{Input, UnitId, v1::UnitKind};
use waystone_session::{Other, Scene, Session};

use crate::{
    Lair, Milestone, Role, priorities::Fight, reflexes::Reflexes, roles::Bar, watch::BossWatch,
};

pub const THINK_EVERY: Duration = Duration::from_millis(100);

/// With nobody new for this long, a whole group pulls. One that is short waits longer.
const SETTLED: Duration = Duration::from_secs(3);
const PATIENCE: Duration = Duration::from_secs(30);
/// A run that has got nowhere in this time is planned again.
const CHECK_RUN_EVERY: Duration = Duration::from_secs(1);
/// From further than this, the way to a fight needs a route.
const IN_THE_FIGHT_M: f32 = 20.0;

pub struct Raider {
    role: Role,
    rng: SmallRng,
    reflexes: Reflexes,
    watch: BossWatch,
    /// How many are ready to pull, and since when.
    muster: Option<(usize, Instant)>,
    /// Where a run had got to, and when.
    run: Option<(Vec2, Instant)>,
    bar: Bar,
}

impl Raider {
    pub fn new(role: Role, mut rng: SmallRng) -> Self {
        let (watch, muster, run, bar) = Default::default();
        let reflexes = Reflexes::new(SmallRng::from_rng(&mut rng));
        Self { role, rng, reflexes, watch, muster, run, bar }
    }

    /// To be called every [`THINK_EVERY`]. Gives what has just become of the boss, if anything.
    pub fn think(&mut self, session: &mut Session, now: Instant) -> Option<(UnitId, Milestone)> {
        let scene = session.scene().filter(|_| session.is_playing())?;
        let Some(lair) = Lair::of(&scene.land) else {
            let content = &scene.land.content;
            let next = content.next_land(scene.land.name(), &Lair::land_in(content)?.name)?;
            let gate = scene.land.gate_to(next)?.at;
            self.run(session, now, |_, _| Some(gate));
            return None;
        };
        let is_boss = |it: &&Other| it.kind == UnitKind::Monster && it.name == lair.boss.name;
        let boss = scene.creatures().find(is_boss);
        let (id, milestone) = (boss.map(|boss| boss.state().id), self.watch.look(scene, boss));

        let is_wanted = self.is_time_to_pull(scene, &lair, boss, now) || self.watch.is_fighting();
        let here = scene.body().position;
        let fight_at = boss.filter(|_| is_wanted).map(|boss| scene.position_of(boss));
        if scene.body().is_dead() {
            session.hold(Input::default());
        } else if self.bar.arrange(self.role, session, now) {
            match id.zip(fight_at) {
                Some((boss, at)) if at.distance(here) <= IN_THE_FIGHT_M => {
                    self.fight(session, boss, lair.home, now);
                }
                Some((_, at)) if lair.is_near(here) => self.run(session, now, |_, _| Some(at)),
                _ if lair.is_waiting_spot(here) => session.hold(Input::default()),
                _ => self.run(session, now, |scene, rng| lair.waiting_spot(&scene.land, here, rng)),
            }
        }
        id.zip(milestone)
    }

    fn is_time_to_pull(
        &mut self,
        scene: &Scene,
        lair: &Lair,
        boss: Option<&Other>,
        now: Instant,
    ) -> bool {
        let is_calm = |boss: &Other| boss.is_living_monster() && !boss.is_returning;
        let own = scene.condition;
        let is_ready = own.health == own.max_health && lair.is_near(scene.body().position);
        if !is_ready || self.watch.is_fighting() || !boss.is_some_and(is_calm) {
            self.muster = None;
            return false;
        }
        let is_ready = |other: &&Other| {
            other.is_player()
                && other.health() == other.max_health
                && lair.is_near(scene.position_of(other))
        };
        let ready = 1 + scene.others().filter(is_ready).count();
        self.muster.take_if(|(before, _)| *before != ready);
        let waited = now - self.muster.get_or_insert((ready, now)).1;
        match self.role {
            Role::Hold if ready >= Role::GROUP.len() => waited >= SETTLED,
            Role::Hold => waited >= PATIENCE,
            // The holder may have been lost.
            Role::Hurt | Role::Heal => waited >= PATIENCE * 2,
        }
    }

    /// Goes on with the run that is under way, or else starts one to `goal`.
    fn run(
        &mut self,
        session: &mut Session,
        now: Instant,
        goal: impl FnOnce(&Scene, &mut SmallRng) -> Option<Vec2>,
    ) {
        let is_due = self.run.is_none_or(|(_, at)| now - at >= CHECK_RUN_EVERY);
        let Some(scene) = session.scene().filter(|_| is_due) else { return };
        let here = scene.body().position;
        let is_going = self.run.replace((here, now)).is_some_and(|(was, at)| {
            now - at < CHECK_RUN_EVERY * 2 && (0.5..IN_THE_FIGHT_M).contains(&was.distance(here))
        });
        if !is_going && goal(scene, &mut self.rng).is_none_or(|to| session.run_to(to).is_err()) {
            session.hold(Input::default());
        }
    }

    fn fight(
        &mut self,
        session: &mut Session,
        boss: UnitId,
        home: Vec2,
        now: Instant,
    ) -> Option<()> {
        self.run = None;
        let scene = session.scene()?;
        let boss = scene.other(boss)?;
        let is_add = |other: &&Other| {
            other.is_living_monster()
                && other.phase.is_none()
                && other.target.is_some()
                && scene.position_of(other).distance(scene.position_of(boss)) <= IN_THE_FIGHT_M
        };
        let fight = Fight { scene, boss, adds: scene.creatures().filter(is_add).collect(), now };
        fight.next_move(self.role, (home, None), &mut self.reflexes)?.make(session, now);
        Some(())
    }
}
