//! Where things, monsters and people are to be found.

use std::{collections::BTreeSet, sync::Arc};

use pathfinding::prelude::bfs_reach;
use waystone_proto::{ItemId, same_name};

use super::{Content, Creature, LandPlan, LandmarkPlan, NodePlan, Npc, check::At};

/// Where a thing can be had again and again. A quest's reward is had once, and so is not one.
#[derive(Debug, Clone, Copy)]
pub enum Source<'a> {
    Node(&'a Arc<NodePlan>),
    Monster(&'a Arc<Creature>),
    Trader(&'a Arc<Npc>),
    Trees,
    Chest,
}

impl Creature {
    pub fn drops(&self, item: ItemId) -> bool {
        let daily = self.boss.iter().flat_map(|boss| &boss.daily_loot);
        self.loot.iter().chain(daily).any(|loot| loot.item == item)
    }
}

impl LandPlan {
    /// The best first.
    pub fn sources_of(&self, item: ItemId, content: &Content) -> impl Iterator<Item = Source<'_>> {
        let furnishings = &self.furnishings;
        let nodes = furnishings.nodes.iter().filter(move |node| node.gives.item == item);
        let drops = move |monster: &&Arc<Creature>| monster.drops(item);
        let sells = move |npc: &&Arc<Npc>| npc.wares.iter().any(|ware| ware.item == item);
        let is_wood = self.tree_cover > 0.0 && content.items.wood.is_some_and(|it| it.item == item);
        let is_stocked =
            furnishings.chests.iter().flat_map(|it| &it.stock).any(|it| it.item == item);
        nodes
            .map(Source::Node)
            .chain(self.monsters().filter(drops).map(Source::Monster))
            .chain(furnishings.everyone().filter(sells).map(Source::Trader))
            .chain(is_wood.then_some(Source::Trees))
            .chain(is_stocked.then_some(Source::Chest))
    }
}

impl Content {
    /// Those that can be walked to from `land`, which is the first. The nearest come next, but
    /// dungeons come last, as nobody should be sent into one alone.
    pub fn lands_from(&self, land: &str) -> Vec<&LandPlan> {
        let index = |name: &str| self.lands.iter().position(|land| same_name(&land.name, name));
        let onward = |at: &usize| self.lands[*at].neighbours().filter_map(index);
        let reached = index(land).into_iter().flat_map(|start| bfs_reach(start, onward));
        let mut lands: Vec<_> = reached.map(|at| &self.lands[at]).collect();
        lands.sort_by_key(|it| it.dungeon.is_some() && !same_name(&it.name, land));
        lands
    }

    pub fn landmarks(&self) -> impl Iterator<Item = (&LandPlan, &Arc<LandmarkPlan>)> {
        self.lands
            .iter()
            .flat_map(|land| land.furnishings.landmarks.iter().map(move |it| (land, it)))
    }

    /// Those that a new character can get to.
    pub(super) fn reachable_lands(&self) -> Vec<&LandPlan> {
        self.lands.first().map(|first| self.lands_from(&first.name)).unwrap_or_default()
    }

    /// All that has a source, or can be crafted from what has.
    pub(super) fn obtainable(&self) -> BTreeSet<ItemId> {
        let lands = self.reachable_lands();
        let has_source =
            |item: &ItemId| lands.iter().any(|land| land.sources_of(*item, self).next().is_some());
        let mut found: BTreeSet<_> =
            self.items.all().map(|(id, _)| id).filter(has_source).collect();
        while let Some(recipe) = self.recipes.iter().find(|recipe| {
            !found.contains(&recipe.makes.item)
                && recipe.needs.iter().all(|need| found.contains(&need.item))
        }) {
            found.insert(recipe.makes.item);
        }
        found
    }

    /// An item that does not exist has been reported already.
    pub(super) fn check_source(&self, item: ItemId, obtainable: &BTreeSet<ItemId>, at: &At<'_>) {
        if let Some(item) = self.items.get(item).filter(|_| !obtainable.contains(&item)) {
            at.refuse(format!(
                "{:?} has no source: no monster, node, tree, chest, trader or recipe that a player \
                 can get to gives it",
                item.name
            ));
        }
    }
}
