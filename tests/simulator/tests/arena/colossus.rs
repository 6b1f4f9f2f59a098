//! The Colossus against groups of five. `WAYSTONE_CONTENT` names a folder of files to try in place of
//! the built-in ones, and `WAYSTONE_SEEDS` asks for more fights in each world.

mod moves;

use std::{
    collections::BTreeMap,
    env,
    sync::{Arc, LazyLock},
    time::Duration,
};

use rand::{RngExt, SeedableRng, rngs::SmallRng};
use waystone_game::{
    Content, Land, Vec2,
    content::{Rarity, Skill, Slot},
    objects::Parent,
    sheet,
    transaction::Belongings,
};
use waystone_proto::{ObjectId, limits::TICK};
use waystone_session::{Combat, Notice};
use waystone_tactics::{LEVEL, Lair, Milestone, Raider, Role, THINK_EVERY, skills_at_level};

use crate::arena::{Arena, content};

const LONGEST_WAIT: Duration = Duration::from_secs(420);

/// The Ashlands of each world.
static LANDS: LazyLock<[Arc<Land>; 3]> = LazyLock::new(|| {
    let content = content();
    ["Ember", "Frost", "Gale"].map(|world| {
        let (_, seed) = content.world(world).unwrap();
        Arc::new(Land::build(content.clone(), "Ashlands", seed).unwrap())
    })
});

#[derive(Clone, Copy)]
struct Group {
    roles: [Role; 5],
    learns: fn(&Skill) -> bool,
    sees_warnings: bool,
    /// The best that is not epic. Otherwise each has only the starting weapon.
    has_gear: bool,
}

const WHOLE: Group =
    Group { roles: Role::GROUP, learns: |_| true, sees_warnings: true, has_gear: false };
const SWINGERS: Group = Group { learns: |_| false, sees_warnings: false, ..WHOLE };

#[derive(Debug)]
struct Fight {
    is_won: bool,
    seconds: u64,
    deaths: usize,
}

struct Raid {
    arena: Arena,
    raiders: Vec<(Raider, Duration)>,
    /// The share of the boss's health, as last seen in a fight.
    boss_health: f32,
    is_on: bool,
}

impl Raid {
    fn new(land: &Arc<Land>, group: Group, seed: u64) -> Self {
        let (mut arena, mut rng) =
            (Arena::new(std::slice::from_ref(land), seed), SmallRng::seed_from_u64(seed));
        let lair = Lair::of(land).unwrap();
        let raiders = group.roles.map(|role| {
            let at = lair.waiting_spot(land, Vec2::ZERO, &mut rng).unwrap();
            let phase = TICK.mul_f32(rng.random());
            arena.add(at, group.belongings(&land.content), phase).is_blind = !group.sees_warnings;
            (Raider::new(role, SmallRng::from_rng(&mut rng)), Duration::ZERO)
        });
        Self { arena, raiders: raiders.into(), boss_health: 1.0, is_on: false }
    }

    /// The next that any raider sees, and how long it was in coming.
    fn next_milestone(&mut self) -> (Milestone, Duration) {
        let began = self.arena.elapsed();
        loop {
            let mut seen = None;
            assert!(self.arena.elapsed() - began < LONGEST_WAIT, "nothing came of it");
            self.arena.step(|nth, client, now| {
                let (raider, idle) = &mut self.raiders[nth];
                *idle += TICK;
                if *idle >= THINK_EVERY {
                    (seen, *idle) = (raider.think(&mut client.session, now), Duration::ZERO);
                    let others = client.session.scene().into_iter().flat_map(|it| it.others());
                    for boss in others.filter(|it| it.phase.is_some() && it.target.is_some()) {
                        self.boss_health = boss.health() as f32 / boss.max_health as f32;
                    }
                }
            });
            if let Some((_, milestone)) = seen
                && self.is_on != (milestone == Milestone::Engaged)
            {
                self.is_on = !self.is_on;
                return (milestone, self.arena.elapsed() - began);
            }
        }
    }

    fn fight(&mut self) -> Fight {
        assert_eq!(self.next_milestone().0, Milestone::Engaged);
        let (ending, took) = self.next_milestone();
        let mut taken: BTreeMap<&str, u32> = BTreeMap::new();
        for notice in self.notices() {
            if let Notice::Hit { dealt: false, other, damage, absorbed, skill, .. } = notice {
                *taken.entry(skill.as_ref().map_or(other, |it| &it.name)).or_default() +=
                    damage + absorbed;
            }
        }
        let deaths = self.notices().filter(|notice| **notice == Notice::Died).count();
        let left = self.boss_health * 100.0;
        println!("{ending:?} in {took:.0?} at {left:.0}%, with {deaths} deaths; took {taken:?}");
        Fight { is_won: ending == Milestone::Killed, seconds: took.as_secs(), deaths }
    }

    fn notices(&self) -> impl Iterator<Item = &Notice> {
        self.arena.clients.iter().flat_map(|client| &client.notices)
    }
}

impl Group {
    fn belongings(&self, content: &Content) -> Belongings {
        let Belongings { mut bag, mut sheet } = Belongings::default();
        sheet.set(sheet::LEAST_LEVEL, LEVEL.into());
        let learnt = skills_at_level(content, LEVEL)
            .filter(|id| (self.learns)(content.skills.get(*id).unwrap()));
        learnt.for_each(|skill| sheet.set(&sheet::skill(skill), 1));
        for (slot, id) in Slot::all().into_iter().zip(1..).skip(1).filter(|_| self.has_gear) {
            let fits = content.items.all().filter(|(item, it)| {
                content.items.slot(*item) == Some(slot) && it.rarity < Rarity::Epic
            });
            let made = fits.map(|(item, _)| content.items.make(ObjectId(id), item, 1));
            let best = made.max_by_key(|it| it.stats.armour + it.stats.health + it.stats.power);
            bag.set(best.unwrap(), Parent::worn(slot));
        }
        Belongings { bag, sheet }
    }

    /// `seeds` in each world.
    fn fights(self, seeds: u64) -> Vec<Fight> {
        let seeds = env::var("WAYSTONE_SEEDS").map_or(seeds, |more| more.parse().unwrap());
        let raids = (0..seeds * 3).zip(LANDS.iter().cycle());
        raids.map(|(seed, land)| Raid::new(land, self, seed).fight()).collect()
    }

    #[track_caller]
    fn loses(self, seeds: u64) {
        let fights = self.fights(seeds);
        assert!(fights.iter().all(|fight| !fight.is_won), "{fights:?}");
    }
}

#[test]
fn five_who_play_their_roles_win_in_about_four_minutes() {
    let fights = WHOLE.fights(2);
    let is_as_meant = |it: &Fight| it.is_won && (210..=270).contains(&it.seconds) && it.deaths < 3;
    assert!(fights.iter().all(is_as_meant), "{fights:?}");
}

#[test]
fn five_who_only_swing_lose_even_in_good_gear() {
    SWINGERS.loses(2);
    Group { has_gear: true, ..SWINGERS }.loses(1);
}

#[test]
fn a_group_with_nobody_to_hold_dies_over_and_over() {
    let roles = Role::GROUP.map(|role| if role == Role::Hold { Role::Hurt } else { role });
    let fights = Group { roles, ..WHOLE }.fights(1);
    assert!(fights.iter().all(|fight| fight.deaths >= 5), "{fights:?}");
}

#[test]
fn a_group_with_nobody_to_heal_loses() {
    let roles = Role::GROUP.map(|role| if role == Role::Heal { Role::Hurt } else { role });
    Group { roles, ..WHOLE }.loses(1);
}

#[test]
fn a_group_that_never_interrupts_loses() {
    Group { learns: |skill| !skill.interrupt, ..WHOLE }.loses(1);
}

#[test]
fn a_group_that_stands_in_warnings_loses_having_revived_its_dead() {
    for (seed, land) in (0..).zip(&*LANDS) {
        let mut raid = Raid::new(land, Group { sees_warnings: false, ..WHOLE }, seed);
        assert!(!raid.fight().is_won);
        let is_revival =
            |it: &Notice| matches!(it, Notice::Combat(Combat::Healed { revived: true, .. }));
        assert!(raid.notices().any(is_revival));
    }
}

#[test]
fn after_a_wipe_all_five_run_back_and_pull_together() {
    for (seed, land) in (0..).zip(&*LANDS) {
        let mut raid = Raid::new(land, SWINGERS, seed);
        raid.fight();
        let (milestone, took) = raid.next_milestone();
        println!("{milestone:?} again after {took:.0?}");
        let home = Lair::of(land).unwrap().home;
        let away = |nth| raid.arena.unit(nth).unwrap().body.position.distance(home);
        assert!((0..5).all(|nth| away(nth) < 20.0), "{:?}", [0, 1, 2, 3, 4].map(away));
    }
}
