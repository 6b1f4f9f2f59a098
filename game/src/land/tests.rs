use std::collections::BTreeSet;

use waystone_proto::{Yaw, digest};

use super::*;
use crate::fixtures::land;

fn shipped() -> impl Iterator<Item = (u64, String)> {
    let content = Content::built_in();
    let seeds = ["Ember", "Frost", "Gale"].map(|world| content.world(world).unwrap().1);
    let names: Vec<_> = content
        .lands()
        .iter()
        .filter(|plan| !plan.on_demand && plan.dungeon.is_none())
        .map(|plan| plan.name.clone())
        .collect();
    seeds.into_iter().flat_map(move |seed| names.clone().into_iter().map(move |name| (seed, name)))
}

fn corners() -> impl Iterator<Item = (usize, usize)> {
    (0..=CELLS).flat_map(|row| (0..=CELLS).map(move |column| (column, row)))
}

fn fingerprint(land: &Land) -> u32 {
    let heights = corners().map(|(column, row)| land.terrain.corner_height(column, row));
    let trees = land.trees().flat_map(|tree| tree.at.to_array());
    let bytes: Vec<u8> = heights.chain(trees).flat_map(f32::to_le_bytes).collect();
    u32::from_be_bytes(*digest(&bytes).first_chunk().unwrap())
}

/// Characters are stored by position, so an island may never change under them.
#[test]
fn an_island_is_the_same_in_every_release() {
    assert_eq!(
        ["Meadows", "Ashlands", "Mire"].map(|name| fingerprint(&land(name, 1101))),
        [3954623709, 3574061817, 2763526996]
    );
}

#[test]
fn each_world_and_land_has_an_island_of_its_own_with_every_ground_and_sea_all_round() {
    let mut seen = BTreeSet::new();
    for (seed, name) in shipped() {
        let land = land(&name, seed);
        assert!(seen.insert(fingerprint(&land)));
        assert!(land.trees().count() > 200, "{name} {seed}");

        let grounds: Vec<_> =
            corners().map(|(c, r)| land.terrain.ground(Terrain::corner_position(c, r))).collect();
        for ground in [Ground::Sand, Ground::Grass, Ground::Rock, Ground::Snow] {
            assert!(grounds.contains(&ground), "{name} {seed} has no {ground:?}");
        }
        let mut edge = corners().filter(|(c, r)| c % CELLS == 0 || r % CELLS == 0);
        assert!(edge.all(|(column, row)| land.terrain.corner_height(column, row) < -2.0));
    }
}

#[test]
fn the_shipped_lands_have_their_seeds_seas_and_gates_of_six_stones() {
    assert_eq!((CELLS as f32 * CELL_M, CELL_M), (512.0, 2.0));
    for (name, seed, wading, sea_alpha) in [("Meadows", 0, 0.4, 210), ("Ashlands", 1000, 0.0, 255)]
    {
        let land = land(name, 1101);
        let LandPlan { gates, look, .. } = &land.plan;
        assert_eq!(
            (land.plan.seed, land.plan.wading_depth, look.sea.0[3]),
            (seed, wading, sea_alpha)
        );
        assert_eq!(gates[0].at, Vec2::new(0.0, -10.0));
        assert!(
            land.gate_at(Vec2::new(0.0, -9.0)).is_some()
                && land.gate_at(Vec2::new(0.0, -8.99)).is_none()
        );
        // Half of a 0.6 m stone, and half of a body.
        let is_solid_to_its_edge = |stone: &Vec2| {
            !land.is_walkable(stone + Vec2::X * 0.59) && land.is_walkable(stone + Vec2::X * 0.61)
        };
        assert_eq!(gates[0].stones().into_iter().filter(is_solid_to_its_edge).count(), 6);
    }
}

fn assert_gates_work(content: &Arc<Content>, name: &str, seed: u64) {
    let build = |name: &str| Land::build(content.clone(), name, seed).unwrap();
    let here = build(name);
    for gate in here.plan.gates.iter().filter(|gate| gate.doorway.is_none()) {
        let there = build(&gate.to);
        assert!(here.is_walkable(gate.at));
        for yaw in (0..=u16::MAX).step_by(64).map(Yaw) {
            let arrival = gate.arrival(yaw, &content.rules);
            assert!((arrival.position.distance(gate.exit) - 3.0).abs() < 1e-4);
            assert_eq!(arrival.yaw, yaw);
            let doorstep = gate.doorstep(yaw, &content.rules);
            for (land, at) in [(&there, arrival.position), (&here, doorstep.position)] {
                assert!(
                    land.is_walkable(at) && land.gate_at(at).is_none(),
                    "{name} {seed} {yaw:?}"
                );
            }
        }
    }
}

#[test]
fn for_every_world_and_yaw_the_arrival_is_walkable_and_outside_every_gate() {
    for (seed, name) in shipped() {
        assert_gates_work(&Content::built_in(), &name, seed);
    }
    (0..6).for_each(|rolled| assert_gates_work(&Content::built_in(), "Mire", rolled));
}

#[test]
fn a_gate_far_out_in_the_wilds_works_whatever_the_seed() {
    let lands = r#"
        land { name: "A" look: "Meadows" tree_cover: 1 peak_height: 80 gate { x: 110 z: 110 to: "B" } }
        land { name: "B" look: "Meadows" tree_cover: 1 gate { x: -160 z: 0 to: "A" } }"#;
    let content = Arc::new(Content::load(&[("lands.txtpb".into(), lands.into())]).unwrap());
    for seed in 0..8 {
        assert_gates_work(&content, "A", seed);
        let land = Land::build(content.clone(), "B", seed).unwrap();
        assert!((0..160).all(|west| land.is_walkable(Vec2::new(-west as f32, 0.0)) || west > 156));
    }
}

#[test]
fn the_surface_passes_through_its_corners_and_has_no_steps() {
    let terrain = &land("Meadows", 1101).terrain;
    for (column, row) in corners().step_by(37) {
        let at = Terrain::corner_position(column, row);
        assert!((terrain.height(at) - terrain.corner_height(column, row)).abs() < 1e-4);
        let diagonal = at + CELL_M / 2.0;
        assert!((terrain.height(diagonal - 0.001) - terrain.height(diagonal + 0.001)).abs() < 0.02);
    }
}

/// The Mire's seed is rolled, and any world's may be.
#[test]
fn whatever_the_seed_everything_that_a_quest_needs_can_be_walked_to() {
    let content = Content::built_in();
    let seeds = ["Ember", "Frost", "Gale"].map(|world| content.world(world).unwrap().1);
    for (plan, seed) in content
        .lands()
        .iter()
        .filter(|plan| plan.dungeon.is_none())
        .flat_map(|plan| seeds.into_iter().chain(0..9).map(move |seed| (plan, seed)))
    {
        let land = Land::build(content.clone(), &plan.name, seed).unwrap();
        let people = land.npcs().iter().map(|(at, npc)| (*at, &npc.name));
        let places = land
            .landmarks()
            .iter()
            .flat_map(|it| [Some(it.at), it.waystone].map(|at| Some((at?, &it.plan.name))))
            .flatten();
        let nodes = land.nodes().iter().map(|node| (node.at, &node.plan.name));
        for (at, name) in people.chain(places).chain(nodes) {
            assert!(
                crate::Route::to(&land, Vec2::ZERO, at).is_some(),
                "{name} at {at}, with the seed {seed}"
            );
        }
        for kind in plan.monsters() {
            let is_placed = land.spawns().iter().any(|it| it.creature.name == kind.name);
            assert!(is_placed, "no {} in the {} with the seed {seed}", kind.name, plan.name);
        }
        for safe in land.landmarks().iter().filter(|it| it.plan.is_safe()) {
            let threat = land.spawns().iter().find(|it| it.home.distance(safe.at) < it.threat());
            assert!(threat.is_none(), "{} is not safe with the seed {seed}", safe.plan.name);
        }
    }
}
