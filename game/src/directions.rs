//! Where to go next for a quest. The tracker, the map, the console and the bots all ask here.

use glam::Vec2;
use waystone_proto::ItemId;

use crate::{
    Journal, Land, QuestState,
    content::{Creature, Goal, LandPlan, Npc, Quest, Source},
    sheet,
};

/// How many recipes deep to look for an ingredient.
const MAX_DEPTH: u32 = 4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot<'a> {
    pub land: &'a str,
    /// In another land this is its middle, as only that land's own seed says where things stand.
    pub at: Vec2,
}

pub struct Directions<'a> {
    pub journal: Journal<'a>,
    pub land: &'a Land,
    pub here: Vec2,
    pub unix_seconds: u64,
}

impl Spot<'_> {
    /// The spot itself, or the gate or lever in `land` that leads towards it.
    pub fn waypoint(&self, land: &Land) -> Option<Vec2> {
        if self.land == land.name() {
            return Some(land.first_stop_for(self.at));
        }
        Some(land.gate_to(land.content.next_land(land.name(), self.land)?)?.at)
    }
}

impl<'a> Directions<'a> {
    /// To its giver, its next objective or its ender. `None` if that can be done where one stands.
    pub fn to_quest(&self, quest: &Quest) -> Option<Spot<'a>> {
        match (self.journal.state(quest), self.journal.next_objective(quest)) {
            (QuestState::Active, Some(objective)) => self.to_goal(&objective.goal),
            (QuestState::Done, _) => self.to_npc(|npc| npc.name == quest.ender),
            _ => self.to_npc(|npc| npc.name == quest.giver),
        }
    }

    pub fn to_goal(&self, goal: &Goal) -> Option<Spot<'a>> {
        match goal {
            Goal::Kill(name) => self.to_monster(|monster| monster.name == *name),
            Goal::Cast => self.to_monster(|monster| monster.boss.is_none()),
            Goal::Gather(item) => self.to_item(*item),
            Goal::Craft(item) => self.to_ingredient(*item, MAX_DEPTH),
            Goal::Talk(name) => self.to_npc(|npc| npc.name == *name),
            Goal::Learn => self.to_npc(|npc| npc.teaches),
            Goal::Visit(place) => {
                let has_it = |land: &LandPlan| {
                    land.name == *place
                        || land.furnishings.landmarks.iter().any(|it| it.name == *place)
                };
                let here = self.land.landmarks().iter().filter(|it| it.plan.name == *place);
                self.nearest(has_it, here.map(|landmark| landmark.at))
            }
        }
    }

    pub fn to_npc(&self, is_it: impl Fn(&Npc) -> bool) -> Option<Spot<'a>> {
        let here = self.land.npcs().iter().filter(|(_, npc)| is_it(npc)).map(|(at, _)| *at);
        self.nearest(|land| land.furnishings.everyone().any(|npc| is_it(npc)), here)
    }

    pub fn to_item(&self, item: ItemId) -> Option<Spot<'a>> {
        self.to_source(item).or_else(|| self.to_ingredient(item, MAX_DEPTH))
    }

    /// The best source in the nearest land that has any.
    pub fn source_of(&self, item: ItemId) -> Option<(&'a LandPlan, Source<'a>)> {
        let content = self.journal.content;
        let mut lands = content.lands_from(self.land.name()).into_iter();
        lands.find_map(|land| Some((land, land.sources_of(item, content).next()?)))
    }

    fn to_source(&self, item: ItemId) -> Option<Spot<'a>> {
        let (plan, source) = self.source_of(item)?;
        let (land, is_there) = (self.land, |land: &LandPlan| land.name == plan.name);
        match source {
            Source::Monster(_) => self.to_monster(|monster| monster.drops(item)),
            Source::Trader(trader) => self.to_npc(|npc| npc.name == trader.name),
            Source::Trees => self.nearest(is_there, land.trees().map(|tree| tree.at)),
            Source::Chest => {
                let mut chests = land.chests();
                chests.retain(|chest| chest.stock.iter().any(|it| it.item == item));
                self.nearest(is_there, chests.iter().map(|chest| chest.at))
            }
            Source::Node(_) => {
                let wait = |node| sheet::regrows_in(self.journal.sheet, node, self.unix_seconds);
                let nodes = || land.nodes().iter().filter(|node| node.plan.gives.item == item);
                let shortest = nodes().map(wait).min();
                let soonest = nodes().filter(|node| Some(wait(node)) == shortest);
                self.nearest(is_there, soonest.map(|node| node.at))
            }
        }
    }

    fn to_ingredient(&self, product: ItemId, depth: u32) -> Option<Spot<'a>> {
        let recipe = self.journal.content.recipe_for(product).filter(|_| depth > 0)?;
        let mut lacking =
            recipe.needs.iter().filter(|need| self.journal.bag.count_spare(need.item) < need.count);
        lacking.find_map(|need| {
            self.to_source(need.item).or_else(|| self.to_ingredient(need.item, depth - 1))
        })
    }

    pub fn to_monster(&self, is_it: impl Fn(&Creature) -> bool) -> Option<Spot<'a>> {
        let here = self.land.spawns().iter().filter(|it| !it.is_a_hazard() && is_it(&it.creature));
        self.nearest(|land| land.monsters().any(|it| is_it(it)), here.map(|spawn| spawn.home))
    }

    /// The nearest home that is out of sight, for when those in sight lie dead. `None` if it is far.
    pub fn to_another_camp(&self, is_it: impl Fn(&Creature) -> bool) -> Option<Spot<'a>> {
        let sight = self.land.content.rules.sight;
        let homes = self.land.spawns().iter().filter(|it| is_it(&it.creature)).map(|it| it.home);
        let mut unseen = homes
            .filter(|home| (sight..2.0 * sight).contains(&home.distance(self.here)))
            .peekable();
        unseen.peek()?;
        self.nearest(|_| true, unseen)
    }

    /// `spots` are those in this land, and count only if it `has_it`.
    fn nearest(
        &self,
        has_it: impl Fn(&LandPlan) -> bool,
        spots: impl Iterator<Item = Vec2>,
    ) -> Option<Spot<'a>> {
        let lands = self.journal.content.lands_from(self.land.name());
        let land = lands.into_iter().find(|land| has_it(land))?;
        let away = |spot: &Vec2| spot.distance_squared(self.here);
        let nearest = (land.name == self.land.name())
            .then(|| spots.min_by(|a, b| away(a).total_cmp(&away(b))));
        Some(Spot { land: &land.name, at: nearest.flatten().unwrap_or_default() })
    }
}
