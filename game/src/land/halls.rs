//! A dungeon's walls and doors: what they stop, and what can be seen past them.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use waystone_proto::{Milestone, v1::Place};

use super::{BODY_RADIUS_M, Land, Obstacle, Spawn};
use crate::{
    content::{Door, DungeonPlan, Floor, TILE_M, Tile},
    route::Roads,
    yaw_towards,
};

/// No stride is longer, so none ends inside a wall.
const WALL_GAP_M: f32 = BODY_RADIUS_M + 0.2;

impl Land {
    /// The same land, as a copy that has reached these has it. The two are equal, and share their ground.
    pub fn after(self: &Arc<Self>, reached: impl Fn(Milestone) -> bool) -> Arc<Self> {
        let doors = self.doors().iter().enumerate().filter(|(_, door)| reached(door.milestone));
        let open_doors = doors.fold(0, |bits, (number, _)| bits | 1 << number);
        if open_doors == self.open_doors {
            return self.clone();
        }
        Arc::new(Self {
            content: self.content.clone(),
            plan: self.plan.clone(),
            terrain: self.terrain.clone(),
            seed: self.seed,
            woods: self.woods.clone(),
            stones: self.stones.clone(),
            walls: self.walls.clone(),
            roads: Default::default(),
            sites: self.sites.clone(),
            key: self.key.clone(),
            open_doors,
        })
    }

    pub fn is_dungeon(&self) -> bool {
        self.plan.dungeon.is_some()
    }

    pub fn doors(&self) -> &[Door] {
        self.plan.dungeon.as_ref().map_or(&[], |dungeon| &dungeon.doors)
    }

    pub fn is_open(&self, door: usize) -> bool {
        door < self.doors().len() && self.open_doors >> door & 1 == 1
    }

    /// Those whose levers are yet to be pulled, each with its number.
    pub fn shut_doors(&self) -> impl Iterator<Item = (usize, &Door)> {
        self.doors().iter().enumerate().filter(|(number, _)| !self.is_open(*number))
    }

    pub fn reaches_lever(&self, door: &Door, from: Vec2) -> bool {
        from.distance(door.lever) <= self.content.rules.talk_reach && self.can_see(from, door.lever)
    }

    /// The spot itself, or the next lever if doors shut it off.
    pub fn first_stop_for(&self, spot: Vec2) -> Vec2 {
        let next = self.shut_doors().map(|(_, door)| door).min_by_key(|door| door.steps);
        next.filter(|_| !self.roads().lead_to(spot)).map_or(spot, |door| door.lever)
    }

    /// The land and the arrival for one who is put out of a dungeon.
    pub fn way_out(&self) -> Option<(String, Place)> {
        let gate = self.plan.gates.first().filter(|_| self.is_dungeon())?;
        let arrival = gate.arrival(yaw_towards(-gate.doorway?), &self.content.rules);
        Some((gate.to.clone(), arrival.place()))
    }

    /// Only a dungeon's walls, pillars and shut doors are in the way. It is the same both ways.
    #[inline]
    pub fn can_see(&self, a: Vec2, b: Vec2) -> bool {
        let Some(dungeon) = &self.plan.dungeon else { return true };
        // A line through the very corner of a tile passes on one side of it, whoever looks.
        let (from, to) = if (a.x, a.y) <= (b.x, b.y) { (a, b) } else { (b, a) };
        self.first_wall(&dungeon.floor, from, to).is_none()
    }

    /// Where the line first meets something that stops sight, or else its end.
    pub fn sight_ends(&self, from: Vec2, to: Vec2) -> Vec2 {
        let wall = self.plan.dungeon.as_ref().and_then(|it| self.first_wall(&it.floor, from, to));
        wall.map_or(to, |part| from.lerp(to, part))
    }

    /// Whether shut doors lie between here and the entrance. It keeps nothing, as copies are many.
    pub(crate) fn is_shut_off(&self, spot: Vec2) -> bool {
        spot != Vec2::ZERO
            && self.shut_doors().next().is_some()
            && !Roads::survey(self).lead_to(spot)
    }

    pub(crate) fn is_solid(&self, floor: &Floor, place: IVec2) -> bool {
        match floor.at(place) {
            Tile::Floor => false,
            Tile::Door(door) => self.open_doors >> door & 1 == 0,
            Tile::Rock | Tile::Pillar => true,
        }
    }

    /// The nearest point of any wall that a body here would touch.
    pub(super) fn wall_at(&self, floor: &Floor, position: Vec2) -> Option<Obstacle> {
        let (low, high) =
            (Floor::place_of(position - WALL_GAP_M), Floor::place_of(position + WALL_GAP_M));
        let near = [low, low.with_x(high.x), low.with_y(high.y), high].into_iter();
        let points = near.filter(|place| self.is_solid(floor, *place)).map(|place| {
            let middle = Floor::middle_of(place);
            position.max(middle - TILE_M / 2.0).min(middle + TILE_M / 2.0)
        });
        let away = |point: &Vec2| point.distance_squared(position);
        let middle = points.min_by(|a, b| away(a).total_cmp(&away(b)))?;
        (away(&middle) < WALL_GAP_M * WALL_GAP_M).then_some(Obstacle { middle, radius: WALL_GAP_M })
    }

    /// How far along the line it is, from 0 to 1. It steps from tile to tile, and all beyond the plan is rock.
    fn first_wall(&self, floor: &Floor, from: Vec2, to: Vec2) -> Option<f32> {
        let (mut place, last, way) = (Floor::place_of(from), Floor::place_of(to), to - from);
        let step = way.signum();
        let edges = Floor::middle_of(place) + step * TILE_M / 2.0;
        let (mut crossings, each, mut part) = ((edges - from) / way, TILE_M / way.abs(), 0.0);
        while !self.is_solid(floor, place) {
            if place == last {
                return None;
            }
            let goes_east_or_west =
                place.y == last.y || place.x != last.x && crossings.x < crossings.y;
            let axis = usize::from(!goes_east_or_west);
            part = crossings[axis];
            crossings[axis] += each[axis];
            place[axis] += if last[axis] > place[axis] { 1 } else { -1 };
        }
        Some(part)
    }
}

impl DungeonPlan {
    /// A pack is a camp, with its own number.
    pub(super) fn spawns(&self) -> Vec<Spawn> {
        let members = self.packs.iter().zip(0..).flat_map(|(pack, camp)| {
            pack.members.iter().map(move |(creature, home)| Spawn {
                creature: creature.clone(),
                home: *home,
                camp: Some(camp),
            })
        });
        members.collect()
    }
}
