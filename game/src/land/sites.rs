//! Where everything in a land stands. Every layer and every client works out the same places.

use std::sync::Arc;

use glam::Vec2;
use waystone_proto::name_key;

use super::{Land, Landmark, Spawn, noise::Dice};
use crate::content::{NodePlan, Npc};

const NODE_SPACING_M: f32 = 10.0;
const TRIES: usize = 200;

#[derive(Default)]
pub(super) struct Sites {
    spawns: Vec<Spawn>,
    landmarks: Vec<Landmark>,
    npcs: Vec<(Vec2, Arc<Npc>)>,
    nodes: Vec<Node>,
    /// The first member of each.
    camps: Vec<Spawn>,
}

/// A spot where something is gathered.
#[derive(Debug, Clone)]
pub struct Node {
    pub plan: Arc<NodePlan>,
    pub at: Vec2,
    /// The entry of a character's sheet that says when they can next gather here.
    pub(crate) key: String,
}

impl Land {
    pub fn spawns(&self) -> &[Spawn] {
        &self.sites().spawns
    }

    /// One member of each.
    pub fn camps(&self) -> &[Spawn] {
        &self.sites().camps
    }

    pub fn landmarks(&self) -> &[Landmark] {
        &self.sites().landmarks
    }

    pub fn npcs(&self) -> &[(Vec2, Arc<Npc>)] {
        &self.sites().npcs
    }

    pub fn nodes(&self) -> &[Node] {
        &self.sites().nodes
    }

    /// Those who can be spoken to from `position`, the nearest first.
    pub fn npcs_near(&self, position: Vec2) -> impl Iterator<Item = &Arc<Npc>> {
        let away = |(at, _): &&(Vec2, _)| at.distance(position);
        let reach = self.content.rules.talk_reach;
        let mut near: Vec<_> = self.npcs().iter().filter(|npc| away(npc) <= reach).collect();
        near.sort_by(|a, b| away(a).total_cmp(&away(b)));
        near.into_iter().map(|(_, npc)| npc)
    }

    pub fn has_trainer_near(&self, position: Vec2) -> bool {
        self.npcs_near(position).any(|npc| npc.teaches)
    }

    pub fn waystone_near(&self, position: Vec2) -> Option<&Landmark> {
        let is_near = |stone: Vec2| stone.distance(position) <= self.content.rules.talk_reach;
        self.landmarks().iter().find(|landmark| landmark.waystone.is_some_and(is_near))
    }

    fn sites(&self) -> &Sites {
        self.sites.get_or_init(|| {
            if let Some(dungeon) = &self.plan.dungeon {
                return Sites { spawns: dungeon.spawns(), ..Sites::default() };
            }
            let ground = self.reachable_ground();
            let mut spawns = self.place_spawns(&ground);
            let landmarks = self.place_landmarks(&ground, &mut spawns);
            let residents = landmarks.iter().flat_map(Landmark::npcs);
            let npcs = self.plan.furnishings.npcs.iter().cloned().chain(residents).collect();
            let camps = spawns.chunk_by(|a, b| a.camp == b.camp).map(|camp| camp[0].clone());
            let camps = camps.filter(|first| first.camp.is_some()).collect();
            let nodes = self.place_nodes(&ground, &spawns, &landmarks);
            Sites { spawns, landmarks, npcs, nodes, camps }
        })
    }

    /// Where there is room, none is in the reach of a hazard or a boss.
    fn place_nodes(&self, ground: &[Vec2], spawns: &[Spawn], landmarks: &[Landmark]) -> Vec<Node> {
        let (mut dice, mut nodes) = (Dice::new(self.seed.rotate_left(16)), Vec::<Node>::new());
        let is_deadly = |spawn: &&Spawn| spawn.creature.boss.is_some() || spawn.is_a_hazard();
        let deadly: Vec<_> = spawns.iter().filter(is_deadly).collect();
        for plan in &self.plan.furnishings.nodes {
            let is_in_range = |at: &&Vec2| (plan.from..=plan.to).contains(&at.length());
            let ring: Vec<_> = ground.iter().filter(is_in_range).collect();
            let ring = if ring.is_empty() { ground.iter().collect() } else { ring };
            for number in 0..plan.count {
                let is_free = |at: &Vec2| {
                    self.is_dry_and_gentle(*at)
                        && self.gate_within(*at, NODE_SPACING_M).is_none()
                        && nodes.iter().all(|node| node.at.distance(*at) >= NODE_SPACING_M)
                        && landmarks.iter().all(|it| it.at.distance(*at) >= NODE_SPACING_M)
                        && deadly.iter().all(|it| it.home.distance(*at) > it.threat() + 2.0)
                };
                let mut pick = || *ring[dice.between(0.0, ring.len() as f32) as usize % ring.len()];
                let free = std::iter::repeat_with(&mut pick).take(TRIES).find(is_free);
                let key =
                    format!("{}{}.{}.{number}", crate::sheet::NODE, self.key, name_key(&plan.name));
                nodes.push(Node { plan: plan.clone(), at: free.unwrap_or_else(pick), key });
            }
        }
        nodes
    }
}
