//! The behaviours that `waystone-tactics` plays, and what the load tester notes of each.

use std::time::Instant;

use rand::rngs::SmallRng;
use waystone_game::Land;
use waystone_session::{Notice, Session};
use waystone_tactics::{Delver, Lair, Merchant, Quester, Raider, Role, market};

use crate::{Behaviour, BotsError, Plan, measure::Recorder};

pub(crate) enum Tactician {
    Raider(Raider),
    Delver(Box<Delver>),
    Quester(Quester),
    Merchant(Merchant),
}

impl Tactician {
    pub(crate) fn new(plan: &Plan, nth: u64, rng: SmallRng) -> Option<Self> {
        match plan.behaviour {
            Behaviour::Dungeon => Some(Self::Delver(Delver::new(plan.party as usize, rng).into())),
            Behaviour::Raid => Some(Self::Raider(Raider::new(Role::of_nth(nth), rng))),
            Behaviour::Quest => Some(Self::Quester(Quester::new(rng))),
            Behaviour::Market => Some(Self::Merchant(Merchant::new(rng))),
            _ => None,
        }
    }

    /// Why it has nothing to do from this land, if so.
    pub(crate) fn obstacle(&self, land: &Land, is_confined: bool) -> Option<BotsError> {
        let name = land.name().to_owned();
        match self {
            Self::Raider(_) if is_confined => {
                Lair::of(land).is_none().then_some(BotsError::NoBoss(name))
            }
            Self::Raider(_) => {
                Lair::land_in(&land.content).is_none().then_some(BotsError::NoBoss(name))
            }
            Self::Delver(_) if land.is_dungeon() => None,
            Self::Delver(_) => (is_confined || Delver::first_dungeon(&land.content).is_none())
                .then_some(BotsError::NoDungeon(name)),
            Self::Merchant(_) => market(land).is_none().then_some(BotsError::NoTrader(name)),
            Self::Quester(_) => None,
        }
    }

    pub(crate) fn hear(&mut self, notice: &Notice, now: Instant) {
        match self {
            Self::Raider(_) | Self::Delver(_) => {}
            Self::Quester(quester) => quester.hear(notice, now),
            Self::Merchant(merchant) => merchant.hear(notice, now),
        }
    }

    pub(crate) fn think(&mut self, session: &mut Session, recorder: &Recorder, now: Instant) {
        match self {
            Self::Raider(raider) => {
                if let Some(((boss, milestone), scene)) =
                    raider.think(session, now).zip(session.scene())
                {
                    recorder.with(|tally| {
                        tally.outcomes.bosses.note(
                            scene.zone.to_string(),
                            boss,
                            scene.tick(),
                            milestone,
                        )
                    });
                }
            }
            Self::Delver(delver) => {
                if let Some(((boss, milestone), scene)) =
                    delver.think(session, now).zip(session.scene())
                {
                    // Each copy in a zone has a boss with that id.
                    let party =
                        scene.groups.party().first().map_or(&scene.name, |first| &first.name);
                    let copy = format!("{} {party}", scene.zone);
                    recorder.with(|tally| {
                        tally.outcomes.bosses.note(copy, boss, scene.tick(), milestone)
                    });
                }
            }
            Self::Quester(quester) => quester.think(session, now),
            Self::Merchant(merchant) => {
                let is_balanced = merchant.think(session, now);
                recorder.with(|tally| tally.outcomes.items.checked_bag(is_balanced));
            }
        }
    }
}
