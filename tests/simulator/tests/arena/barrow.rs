//! The Barrow against parties of level 8 with no equipment. `WAYSTONE_CONTENT` and `WAYSTONE_SEEDS` are
//! as for the Colossus.

use std::{
    env,
    sync::{Arc, LazyLock},
    time::Duration,
};

use rand::{RngExt, SeedableRng, rngs::SmallRng};
use waystone_game::{Body, Land, sheet, transaction::Belongings};
use waystone_proto::limits::TICK;
use waystone_session::{Combat, Notice, Scene};
use waystone_tactics::{DELVER_LEVEL, Delver, Milestone, Recruiter, THINK_EVERY, skills_at_level};

use crate::arena::{Arena, content};

const MINUTE: Duration = Duration::from_secs(60);

static LANDS: LazyLock<[Arc<Land>; 2]> = LazyLock::new(|| {
    let content = content();
    ["Mire", "Barrow"].map(|land| Arc::new(Land::build(content.clone(), land, 3).unwrap()))
});

struct Run {
    arena: Arena,
    delvers: Vec<(Delver, Recruiter, Duration)>,
    names: Vec<String>,
    deaths: usize,
    resets: usize,
}

impl Run {
    /// Outside its door, and not yet a party.
    fn new(size: usize, seed: u64) -> Self {
        let (content, mut rng) = (&LANDS[0].content, SmallRng::seed_from_u64(seed));
        let mut arena = Arena::new(&*LANDS, seed);
        let outside = Body::at(LANDS[1].way_out().unwrap().1).position;
        let mut belongings = Belongings::default();
        belongings.sheet.set(sheet::LEAST_LEVEL, DELVER_LEVEL.into());
        let skills = skills_at_level(content, DELVER_LEVEL);
        skills.for_each(|skill| belongings.sheet.set(&sheet::skill(skill), 1));
        let delver = |_| {
            arena.add(outside, belongings.clone(), TICK.mul_f32(rng.random()));
            (Delver::new(size, SmallRng::from_rng(&mut rng)), Recruiter::default(), Duration::ZERO)
        };
        let delvers = (0..size).map(delver).collect();
        let names = (0..size).map(|nth| format!("Player{nth}")).collect();
        Self { arena, delvers, names, deaths: 0, resets: 0 }
    }

    /// The leader's, once it is inside.
    fn scene(&self) -> Option<&Scene> {
        self.arena.clients[0].session.scene().filter(|scene| scene.land.is_dungeon())
    }

    fn bosses_left(&self) -> usize {
        self.scene().map_or(usize::MAX, |scene| scene.lairs().count())
    }

    /// Gives the minutes since the start, which are `limit` if it never comes to that.
    fn until(&mut self, limit: u32, is_done: impl Fn(&Self) -> bool) -> f32 {
        let minutes = |arena: &Arena| arena.elapsed().div_duration_f32(MINUTE);
        while !is_done(self) && self.arena.elapsed() < MINUTE * limit {
            let at = minutes(&self.arena);
            self.arena.step(|nth, client, now| {
                let (delver, recruiter, idle) = &mut self.delvers[nth];
                *idle += TICK;
                if *idle >= THINK_EVERY {
                    *idle = Duration::ZERO;
                    recruiter.think(&mut client.session, &self.names, now);
                    if let Some((_, news)) =
                        delver.think(&mut client.session, now).filter(|_| nth == 0)
                    {
                        self.resets += usize::from(news == Milestone::Reset);
                        println!("{at:5.1} boss: {news:?}");
                    }
                }
                for notice in client.notices.drain(..) {
                    match notice {
                        Notice::Hit { dealt: false, health_left: 0, .. } => {
                            self.deaths += 1;
                            println!("{at:5.1} {nth}: {}", notice.as_log_line().unwrap());
                        }
                        Notice::Combat(news @ Combat::DoorOpened(_)) if nth == 0 => {
                            println!("{at:5.1} {news}")
                        }
                        _ => {}
                    }
                }
            });
        }
        if !is_done(self) {
            let places =
                (0..self.delvers.len()).map(|nth| Some(self.arena.unit(nth)?.body.position));
            println!("out of time at {:?}", places.collect::<Vec<_>>());
        }
        minutes(&self.arena)
    }
}

#[test]
fn three_of_level_8_clear_it_in_about_twenty_minutes() {
    let seeds = env::var("WAYSTONE_SEEDS").map_or(3, |more| more.parse().unwrap());
    let clear = |seed| {
        let mut run = Run::new(3, seed);
        let minutes = run.until(40, |run| run.bosses_left() == 0);
        println!("seed {seed}: {minutes:.1} minutes, {} deaths, {} resets", run.deaths, run.resets);
        (minutes, run.deaths)
    };
    let runs: Vec<_> = (0..seeds).map(clear).collect();
    assert!(
        runs.iter().all(|(minutes, deaths)| (17.0..=24.0).contains(minutes) && *deaths <= 4),
        "{runs:?}"
    );
}

#[test]
fn one_alone_kills_neither_boss() {
    let mut run = Run::new(1, 0);
    run.until(10, |run| run.bosses_left() < 2);
    assert!(run.bosses_left() == 2 && run.deaths >= 5, "{} deaths", run.deaths);
}

#[test]
fn three_who_ignore_the_queens_warnings_are_wiped_out_and_run_back_and_win_once_they_heed_them() {
    let mut run = Run::new(3, 0);
    run.until(40, |run| run.scene().is_some_and(|it| it.land.shut_doors().count() == 0));
    run.arena.clients.iter_mut().for_each(|client| client.is_blind = true);
    run.until(40, |run| run.resets == 2);
    assert!(run.bosses_left() == 1 && run.deaths >= 6, "{} deaths", run.deaths);
    run.arena.clients.iter_mut().for_each(|client| client.is_blind = false);
    run.until(40, |run| run.bosses_left() == 0);
    assert_eq!(run.bosses_left(), 0);
}
