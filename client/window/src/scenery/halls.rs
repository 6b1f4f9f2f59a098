//! A dungeon's floors, walls, vaults and props, from its plan. Each tile is a chunk.

use std::f32::consts::FRAC_PI_2;

use glam::{IVec2, Vec2, Vec3};
use rustc_hash::FxHashMap;
use waystone_game::{
    Land,
    content::{Door, DungeonPlan, DungeonProp, Face, Floor, TILE_M, Tile},
};

use super::{Chunk, Fixtures, lamplight::lamps_in};
use crate::{
    assets::{ModelId, Models},
    camera::on_ground,
    colour::linear,
    random::Random,
    render::{Instance, Lamp},
};

/// The height of the wall models, and of a door. Plainer courses go on from there.
pub(crate) const WALL_M: f32 = 4.0;
const COURSE_M: f32 = 2.0;
/// A rib springs from every third stretch of wall.
const BAY_TILES: i32 = 3;
/// Across a wider hall, the ribs are lost in the dark before they meet.
const WIDEST_VAULT_TILES: u8 = 4;
const LAMP_STRENGTH: f32 = 4.6;

/// The height at which a dungeon's walls have faded into darkness. The camera stays below it.
pub(crate) fn ceiling(land: &Land) -> Option<f32> {
    let dungeon = land.plan.dungeon.as_ref()?;
    Some(land.terrain.height(Vec2::ZERO) + dungeon.height.max(6.0) + 2.0)
}

pub(super) struct Halls<'a> {
    land: &'a Land,
    plan: &'a DungeonPlan,
    models: &'a Models,
    height_m: f32,
    chunks: FxHashMap<IVec2, Chunk>,
    fixtures: Fixtures,
}

impl<'a> Halls<'a> {
    pub(super) fn build(
        land: &'a Land,
        plan: &'a DungeonPlan,
        models: &'a Models,
    ) -> (Vec<Chunk>, Fixtures) {
        let height_m = ceiling(land).unwrap_or_default() - land.terrain.height(Vec2::ZERO);
        let (chunks, fixtures) = Default::default();
        let mut halls = Self { land, plan, models, height_m, chunks, fixtures };
        plan.floor.tiles().for_each(|(middle, _)| halls.pave(middle));
        plan.floor.faces().for_each(|face| halls.wall(face));
        plan.props.iter().for_each(|prop| halls.furnish(prop));
        for door in plan.doors.iter() {
            door_tiles(door).for_each(|middle| halls.lintel(middle, door.across.perp()));
            halls.stand("lever", door.lever, halls.facing(door.lever, door.lever_facing));
        }
        (halls.chunks.into_values().collect(), halls.fixtures)
    }

    fn pave(&mut self, middle: Vec2) {
        let mut random = Random::at(middle);
        let model = match random.roll() {
            ..0.04 => "hall_floor_slab",
            ..0.3 => "hall_floor_broken",
            _ => "hall_floor",
        };
        let yaw = (random.roll() * 4.0).floor() * FRAC_PI_2;
        let stones = Instance::standing(on_ground(self.land, middle), yaw, Vec3::ONE);
        self.stand(model, middle, stones.tinted(Vec3::splat(random.between(0.85, 1.15))));
    }

    fn wall(&mut self, Face { at, normal }: Face) {
        let (tile, along) = (at + normal * TILE_M / 2.0, normal.perp());
        let mut gates = self.land.plan.gates.iter();
        let is_way_out = gates.any(|it| it.at.distance(tile) < 1.0 && it.doorway == Some(normal));
        let is_taken = is_way_out
            || self.plan.floor.tile(tile) != Tile::Floor
            || self.plan.props.iter().any(|prop| prop.at == tile)
            || self.plan.doors.iter().any(|door| door.lever == tile);
        let number = (at.dot(along.abs()) / TILE_M).round() as i32;
        let has_a_rib = number.rem_euclid(BAY_TILES) == 0;
        let mut random = Random::at(at);
        let model = match random.roll() {
            _ if is_way_out => "hall_wall_stairs",
            _ if is_taken => "hall_wall",
            ..0.3 => "hall_wall_niches",
            ..0.43 => "hall_wall_roots",
            ..0.5 => "hall_wall_runes",
            _ => "hall_wall",
        };
        let stones = self.facing(at, normal).tinted(Vec3::splat(random.between(0.88, 1.12)));
        self.stand(model, tile, stones);
        self.stack("hall_wall_upper", tile, stones, WALL_M);
        if model == "hall_wall_runes" {
            self.note_lamps(self.models.prop(model), stones, 0.5);
        }

        // Every corner has a pier, on the face that ends there to the right.
        let (end, floor) = (at + along * TILE_M / 2.0, &self.plan.floor);
        let goes_on = floor.tile(tile + along * TILE_M) != Tile::Rock
            && floor.tile(tile + (along - normal) * TILE_M) == Tile::Rock;
        if !goes_on {
            self.pier(end, tile);
        }
        if has_a_rib {
            self.rib(at + along.abs() * TILE_M / 2.0, tile, normal);
        }
    }

    fn pier(&mut self, at: Vec2, tile: Vec2) {
        let shaft = self.facing(at, Vec2::Y);
        self.stand("hall_pier", tile, shaft);
        self.stack("hall_pier_upper", tile, shaft, WALL_M);
    }

    /// It springs from the joint between two stretches of wall, so that it is clear of any torch.
    fn rib(&mut self, at: Vec2, tile: Vec2, normal: Vec2) {
        let floor = &self.plan.floor;
        let beside = tile + normal.perp().abs() * TILE_M;
        let is_walled = |tile: Vec2| {
            floor.tile(tile) == Tile::Floor && floor.tile(tile - normal * TILE_M) == Tile::Rock
        };
        if !is_walled(tile) || !is_walled(beside) {
            return;
        }
        let is_across =
            |tiles: &u8| floor.tile(tile + normal * TILE_M * f32::from(*tiles)) == Tile::Rock;
        let (reach_m, rise_m) = match (1..=WIDEST_VAULT_TILES).find(is_across) {
            Some(tiles) => (f32::from(tiles) * TILE_M / 2.0, 1.0 + 0.45 * f32::from(tiles)),
            None => (4.5, self.height_m - WALL_M),
        };
        let (springing, scale) =
            (on_ground(self.land, at) + Vec3::Y * WALL_M, Vec3::new(1.0, rise_m, reach_m));
        let rib = Instance::standing(springing, normal.x.atan2(normal.y), scale);
        self.stand("hall_vault", tile, rib.seen_through());
        self.stand("hall_pier", tile, self.facing(at, normal));
    }

    fn lintel(&mut self, middle: Vec2, through: Vec2) {
        let beam = self.facing(middle, through).seen_through();
        self.stand("hall_lintel", middle, raised(beam, WALL_M));
        for side in [through, -through] {
            let stones = self.facing(middle + side * TILE_M / 2.0, side).seen_through();
            self.stack("hall_wall_upper", middle, stones, WALL_M + 1.0);
        }
    }

    fn furnish(&mut self, prop: &DungeonProp) {
        let (id, placed) = (self.models.scenery(&prop.model), self.facing(prop.at, prop.facing));
        let is_in_the_way = self.models[id].most.y > 3.0;
        self.add(id, prop.at, if is_in_the_way { placed.seen_through() } else { placed });
        let light = prop.light.map(|light| (linear(light.colour), light.reach));
        let mut source = placed.foot() + Vec3::Y;
        if let Some(id) = self.models.find(&format!("{}_fire", prop.model)) {
            let coals = &self.models[id];
            source = placed.placement().transform_point3(coals.middle());
            let colour = light.map_or(Vec3::new(1.0, 0.37, 0.05), |(colour, _)| colour);
            let reach_m = (coals.most.x - coals.least.x) / 2.0;
            self.fixtures.flames.push(Lamp { at: source, reach_m, colour });
            self.add(id, prop.at, placed);
        }
        self.note_lamps(id, placed, if light.is_some() { 0.0 } else { 0.5 });
        let lamp = |(colour, reach_m)| Lamp { at: source, reach_m, colour: colour * LAMP_STRENGTH };
        self.fixtures.baked.extend(light.map(lamp));
    }

    /// Whatever glows in a model gets a halo, and throws this share of its light.
    fn note_lamps(&mut self, model: ModelId, placed: Instance, share: f32) {
        for lamp in lamps_in(model, self.models) {
            let lamp = Lamp { at: placed.placement().transform_point3(lamp.at), ..lamp };
            self.fixtures.lamps.push(lamp);
            self.fixtures.baked.push(Lamp { reach_m: 4.0, colour: lamp.colour * share, ..lamp });
        }
    }

    fn facing(&self, at: Vec2, way: Vec2) -> Instance {
        Instance::standing(on_ground(self.land, at), way.x.atan2(way.y), Vec3::ONE)
    }

    /// One on another, from a height up into the dark.
    fn stack(&mut self, model: &str, tile: Vec2, instance: Instance, from_m: f32) {
        for course in 0..((self.height_m - from_m) / COURSE_M).ceil() as u8 {
            self.stand(model, tile, raised(instance, from_m + COURSE_M * f32::from(course)));
        }
    }

    fn stand(&mut self, model: &str, tile: Vec2, instance: Instance) {
        self.add(self.models.prop(model), tile, instance);
    }

    fn add(&mut self, model: ModelId, tile: Vec2, instance: Instance) {
        let middle = on_ground(self.land, tile) + Vec3::Y * self.height_m / 2.0;
        let chunk = || Chunk { middle, radius_m: self.height_m / 2.0 + 1.5, ..Chunk::default() };
        let place = (tile / TILE_M).round().as_ivec2();
        self.chunks.entry(place).or_insert_with(chunk).standing.push((model, instance));
    }
}

fn raised(instance: Instance, by_m: f32) -> Instance {
    instance.moved(glam::Affine3A::from_translation(Vec3::Y * by_m) * instance.placement())
}

/// The middles of the tiles that a door fills.
pub(crate) fn door_tiles(door: &Door) -> impl Iterator<Item = Vec2> {
    let first = door.at - door.across * (door.width - TILE_M) / 2.0;
    (0..(door.width / TILE_M).round() as u8)
        .map(move |it| first + door.across * TILE_M * f32::from(it))
}

/// Light stops at rock and behind a pillar. It passes a door, which may be open.
pub(super) fn light_reaches(floor: &Floor, from: Vec2, to: Vec2) -> bool {
    let steps = (from.distance(to) * 3.0) as u16 + 1;
    let own = [from, to].map(|spot| (spot / TILE_M).round());
    (1..=steps).map(|step| from.lerp(to, f32::from(step) / f32::from(steps))).all(
        |spot| match floor.tile(spot) {
            Tile::Rock => false,
            Tile::Pillar => own.contains(&(spot / TILE_M).round()),
            Tile::Floor | Tile::Door(_) => true,
        },
    )
}
