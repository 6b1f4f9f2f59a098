//! A land: an island grown from a seed, with its trees and gates, or a dungeon's halls.

mod arenas;
mod chests;
mod fort;
mod gate;
mod halls;
mod landmarks;
pub(crate) mod noise;
mod sites;
mod spawns;
mod terrain;
#[cfg(test)]
mod tests;
mod trees;

use std::sync::{Arc, OnceLock};

use glam::Vec2;
use waystone_proto::{TreeId, name_key, same_name};

pub use fort::Wall;
pub use gate::STONE_HEIGHT_M;
use gate::STONE_WIDTH_M;
pub use landmarks::Landmark;
pub use sites::Node;
use sites::Sites;
pub use spawns::Spawn;
pub use terrain::{CELL_M, CELLS, Ground, HALF_M, Terrain};
pub use trees::Tree;
use trees::Woods;

use crate::{
    Content,
    content::{FortPlan, GatePlan, LandPlan, UnknownLand},
    route::Roads,
};

const BODY_RADIUS_M: f32 = 0.3;

pub struct Land {
    pub content: Arc<Content>,
    pub plan: LandPlan,
    pub terrain: Terrain,
    seed: u64,
    woods: Woods,
    stones: Vec<Vec2>,
    walls: Vec<Wall>,
    /// Only those who plan routes pay for them.
    roads: OnceLock<Roads>,
    sites: Arc<OnceLock<Sites>>,
    /// Its name as characters are stored with it.
    pub(crate) key: String,
    /// A bit for each of a dungeon's.
    open_doors: u8,
}

/// Something round that a body cannot enter. The radius includes the body's own.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Obstacle {
    pub(crate) middle: Vec2,
    pub(crate) radius: f32,
}

impl Land {
    /// Takes tens of milliseconds: keep it off a tick or a frame.
    pub fn build(content: Arc<Content>, name: &str, world_seed: u64) -> Result<Self, UnknownLand> {
        let plan = content.land(name)?.clone();
        let seed = world_seed.wrapping_add(plan.seed);
        let terrain =
            if plan.dungeon.is_some() { Terrain::level() } else { Terrain::grow(seed, &plan) };
        let woods = Woods::grow(seed, &plan, &terrain);
        let rings = plan.gates.iter().filter(|gate| gate.doorway.is_none());
        let stones = rings.flat_map(GatePlan::stones).collect();
        let walls = plan.furnishings.fort.iter().flat_map(|fort| fort.walls(seed)).collect();
        let ((roads, sites), key) = (Default::default(), name_key(&plan.name));
        let mut land = Self {
            content,
            plan,
            terrain,
            seed,
            woods,
            stones,
            walls,
            roads,
            sites,
            key,
            open_doors: 0,
        };
        // They come last, so that a dungeon changes nothing of the island that it is under.
        if land.plan.furnishings.landmarks.iter().any(|landmark| landmark.leads_to.is_some()) {
            let doorways: Vec<_> = land.landmarks().iter().filter_map(Landmark::doorway).collect();
            land.plan.gates.extend(doorways);
        }
        Ok(land)
    }

    pub fn name(&self) -> &str {
        &self.plan.name
    }

    pub fn trees(&self) -> impl Iterator<Item = Tree> {
        self.woods.all()
    }

    pub fn tree(&self, id: TreeId) -> Option<Tree> {
        self.woods.get(id)
    }

    /// Felled ones too: which are standing is for a zone to say.
    pub fn trees_within(&self, middle: Vec2, radius: f32) -> impl Iterator<Item = Tree> {
        self.woods.within(middle, radius)
    }

    pub fn walls(&self) -> &[Wall] {
        &self.walls
    }

    /// The gate that takes a body at `position`.
    pub fn gate_at(&self, position: Vec2) -> Option<&GatePlan> {
        self.gate_within(position, self.content.rules.gate_radius)
    }

    pub fn gate_within(&self, position: Vec2, distance: f32) -> Option<&GatePlan> {
        let away = |gate: &GatePlan| gate.at.distance_squared(position);
        let near = self.plan.gates.iter().filter(|gate| away(gate) <= distance * distance);
        near.min_by(|a, b| away(a).total_cmp(&away(b)))
    }

    pub fn gate_to(&self, land: &str) -> Option<&GatePlan> {
        self.plan.gates.iter().find(|gate| same_name(&gate.to, land))
    }

    /// Whether a body may stand here.
    pub fn is_walkable(&self, position: Vec2) -> bool {
        self.is_shallow(position) && self.obstacle_at(position).is_none()
    }

    fn is_dry_and_gentle(&self, position: Vec2) -> bool {
        self.is_walkable(position)
            && self.terrain.height(position) > 0.3
            && self.terrain.gradient(position).length() < 0.5
    }

    /// Dry, or wet enough only to wade.
    pub(crate) fn is_shallow(&self, position: Vec2) -> bool {
        position.abs().cmplt(Vec2::splat(HALF_M)).all()
            && self.terrain.height(position) >= -self.plan.wading_depth
    }

    pub(crate) fn obstacle_at(&self, position: Vec2) -> Option<Obstacle> {
        if let Some(dungeon) = &self.plan.dungeon {
            return self.wall_at(&dungeon.floor, position);
        }
        let touching = |middle: Vec2, width: f32| {
            let radius = width / 2.0 + BODY_RADIUS_M;
            (middle.distance_squared(position) < radius * radius)
                .then_some(Obstacle { middle, radius })
        };
        let trunk = self.woods.in_cell_of(position);
        trunk
            .and_then(|tree| touching(tree.at, Tree::TRUNK_WIDTH_M))
            .or_else(|| self.stones.iter().find_map(|stone| touching(*stone, STONE_WIDTH_M)))
            .or_else(|| touching(self.nearest_point_of_a_wall(position)?, Wall::THICKNESS_M))
    }

    /// `None` away from the fort.
    fn nearest_point_of_a_wall(&self, position: Vec2) -> Option<Vec2> {
        let fort = self.plan.furnishings.fort.as_ref()?;
        if fort.at.distance(position) >= FortPlan::RADIUS_M {
            return None;
        }
        let away = |point: &Vec2| point.distance_squared(position);
        let nearest = self.walls.iter().map(|wall| wall.nearest_to(position));
        nearest.min_by(|a, b| away(a).total_cmp(&away(b)))
    }

    pub(crate) fn roads(&self) -> &Roads {
        self.roads.get_or_init(|| Roads::survey(self))
    }

    /// Does the work of the first route now, so that no tick has to.
    pub fn survey_roads(&self) {
        self.roads();
    }
}

/// Lands are built once and shared, so two are the same only if they are one, but for its doors.
impl PartialEq for Land {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.sites, &other.sites)
    }
}

impl std::fmt::Debug for Land {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Land").field(&self.name()).finish()
    }
}
