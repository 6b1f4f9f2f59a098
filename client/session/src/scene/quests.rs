//! The player's quests, and what they have explored.

use std::sync::Arc;

use waystone_game::{
    Directions, Journal, QuestState, Spot,
    content::{Creature, Goal, LandPlan, LandmarkPlan, Npc, Quest},
    explored,
    land::Node,
    sheet,
};
use waystone_proto::v1::Sheet;
use web_time::Instant;

use super::{Other, Scene};

impl Scene {
    /// The counts of quests, and what has been seen. `waystone_game::explored` reads it.
    pub fn progress(&self) -> &Sheet {
        &self.progress
    }

    pub fn journal(&self, now: Instant) -> Journal<'_> {
        Journal {
            content: &self.land.content,
            bag: &self.bag,
            sheet: self.sheet(),
            progress: &self.progress,
            level: self.condition.level,
            day: sheet::day(self.unix_seconds(now)),
        }
    }

    pub fn directions(&self, now: Instant) -> Directions<'_> {
        let (land, here) = (&*self.land, self.body().position);
        Directions { journal: self.journal(now), land, here, unix_seconds: self.unix_seconds(now) }
    }

    /// Like [`Directions::to_goal`], but it goes by what can be seen: the player's own loot, and
    /// which monsters are alive.
    pub fn way_to(&self, goal: &Goal, now: Instant) -> Option<Spot<'_>> {
        let mut wanted = self.ground.lying().filter(|(object, _)| {
            *goal == Goal::Gather(object.item)
                && self.owner_of(object.id).is_some_and(|it| it.is_you)
        });
        let loot = wanted.next().map(|(_, at)| Spot { land: self.land.name(), at });
        match goal {
            Goal::Kill(name) => self.way_to_monster(|monster| monster.name == *name, now),
            _ => loot.or_else(|| self.directions(now).to_goal(goal)),
        }
    }

    pub fn way_to_monster(
        &self,
        is_it: impl Fn(&Creature) -> bool,
        now: Instant,
    ) -> Option<Spot<'_>> {
        let directions = self.directions(now);
        let seen = self
            .nearest_monster(&is_it)
            .map(|it| Spot { land: self.land.name(), at: self.position_of(it) });
        seen.or_else(|| {
            directions
                .to_another_camp(&is_it)
                .filter(|_| self.is_populated() && !self.land.is_dungeon())
        })
        .or_else(|| directions.to_monster(&is_it))
    }

    /// Of those that can be fought.
    pub fn nearest_monster(&self, is_it: impl Fn(&Creature) -> bool) -> Option<&Other> {
        let is_prey = |other: &&Other| {
            other.is_living_monster()
                && !other.is_returning
                && self.creature(other).is_some_and(|it| is_it(it))
        };
        self.creatures().filter(is_prey).min_by(|a, b| self.gap_to(a).total_cmp(&self.gap_to(b)))
    }

    /// Where the quest needs the player next. `None` if anywhere will do.
    pub fn next_stop(&self, quest: &Quest, now: Instant) -> Option<Spot<'_>> {
        let journal = self.journal(now);
        match journal.next_objective(quest).filter(|_| journal.state(quest) == QuestState::Active) {
            Some(objective) => self.way_to(&objective.goal, now),
            None => self.directions(now).to_quest(quest),
        }
    }

    /// The quests that this NPC offers, waits for or will take back.
    pub fn business_with(
        &self,
        npc: &Npc,
        now: Instant,
    ) -> impl Iterator<Item = (&Arc<Quest>, QuestState)> {
        self.journal(now).quests().filter(move |(quest, state)| match state {
            QuestState::Offered => quest.giver == npc.name,
            QuestState::Active | QuestState::Done => quest.ender == npc.name,
            QuestState::Locked | QuestState::Rewarded => false,
        })
    }

    /// Those that have been found, in any land.
    pub fn waystones(&self) -> impl Iterator<Item = (&LandPlan, &Arc<LandmarkPlan>)> {
        let is_found = |name| explored::waystone(&self.progress, name).is_some();
        self.land.content.landmarks().filter(move |(_, it)| it.has_waystone && is_found(&it.name))
    }

    /// Those that this player could gather at now, each with its number.
    pub fn ripe_nodes(&self, now: Instant) -> impl Iterator<Item = (usize, &Node)> {
        let unix_seconds = self.unix_seconds(now);
        let nodes = self.land.nodes().iter().enumerate();
        nodes.filter(move |(_, node)| sheet::regrows_in(self.sheet(), node, unix_seconds) == 0)
    }
}
