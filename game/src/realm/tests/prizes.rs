use std::collections::BTreeSet;

use super::*;
use crate::{Prize, Route, fixtures::land};

#[test]
fn all_gear_can_be_had_by_playing() {
    let content = Content::built_in();
    let mut found = BTreeSet::new();
    for land in content.lands().iter().map(|plan| land(&plan.name, 1101)) {
        found.extend(
            land.spawns().iter().flat_map(|spawn| &spawn.creature.loot).map(|loot| loot.item),
        );
        let bosses = land.spawns().iter().filter_map(|spawn| spawn.creature.boss.as_ref());
        found.extend(bosses.flat_map(|boss| &boss.daily_loot).map(|loot| loot.item));
        found.extend(land.chests().iter().flat_map(|chest| &chest.stock).map(|loot| loot.item));
    }
    found.extend(content.recipes.iter().map(|recipe| recipe.makes.item));
    found.extend(
        content
            .quests
            .iter()
            .flat_map(|it| it.rewards.iter().chain(&it.choices))
            .map(|loot| loot.item),
    );
    // Teeth, cannonballs and the weapons that only monsters hold have no value.
    let mut missing = content
        .items
        .all()
        .filter(|(id, item)| item.value > 0 && item.gear.is_some() && !found.contains(id));
    assert_eq!(missing.next().map(|(_, item)| &item.name), None);
}

#[test]
fn loot_falls_by_the_monster_and_is_the_killers_prize() {
    let monsters = r##"monster { name: "Rich" health: 1 weapon: 101 territory: 1 colour: "#ffffff" size: 1
        loot { item: 2 count: 4 } loot { item: 3 chance: 0.000001 } }"##;
    let mut arena = Arena::build(&[], monsters, "", Vitals::default());
    let rich = arena.monster("Rich", 1.0, 0.0);
    arena.strike_and_wait(2.0);
    let [(by, Prize::Kill(reward))] = &arena.realm.take_prizes()[..] else { panic!() };
    let [(loot, at)] = reward.loot[..] else { panic!() };
    assert_eq!((*by, loot.item, loot.count), (arena.hero, ItemId(2), 4));
    assert!(at.distance(arena.at(rich)) < 0.5);
}

#[test]
fn three_blows_fell_the_tree_ahead_and_a_stump_gives_nothing() {
    let mut arena = Arena::build(&[], "", "tree_cover: 1", Vitals::default());
    let tree = arena.realm.land.trees().next().unwrap();
    let mut prizes_for = |south: f32, seconds: f32, felled: bool| {
        arena.realm.set_felled(tree.id, felled);
        arena.put(arena.hero, tree.at.x, tree.at.y + south);
        arena.run(seconds, Input::ATTACK);
        arena.realm.take_prizes().len()
    };
    assert_eq!(prizes_for(-0.6, 6.0, false), 0, "it is behind");
    assert_eq!(prizes_for(0.6, 4.0, false), 0);
    assert_eq!(prizes_for(0.6, 2.0, false), 1);
    assert_eq!(prizes_for(0.6, 6.0, true), 0);
}

#[test]
fn changing_weapons_mid_swing_neither_lands_a_blow_nor_hurries_the_next() {
    let mut arena = Arena::new();
    let dummy = arena.dummy(1.0, 0.0);
    arena.run(1.0, Input::ATTACK);
    for item in [3, 1] {
        arena = arena.holding(item);
    }
    arena.run(1.9, Input::ATTACK);
    assert_eq!(arena.damage_to(dummy), [15]);
}

#[test]
fn whatever_its_seed_the_mire_is_a_swamp_with_a_walled_fort_of_four_cannons_and_a_way_in() {
    for seed in 0..12 {
        let land = land("Mire", seed);
        let fort = land.plan.furnishings.fort.as_ref().unwrap().at;
        let cannons = land.spawns().iter().filter(|spawn| spawn.creature.name == "Cannon");
        assert_eq!(cannons.filter(|cannon| cannon.home.distance(fort) < 20.0).count(), 4);
        assert!(
            land.walls().len() > 12
                && land.walls().iter().all(|wall| !land.is_walkable(wall.from.midpoint(wall.to)))
        );

        let samples =
            (-50..50).flat_map(|x| (-50..50).map(move |z| Vec2::new(x as f32, z as f32) * 2.0));
        let wet = samples.filter(|at| land.terrain.height(*at) < 0.0).count();
        assert!((1000..6000).contains(&wet), "{wet}");

        let (mut body, mut route) = (Body::start(), Route::to(&land, Vec2::ZERO, fort).unwrap());
        while let crate::Progress::Going(input) = route.follow(&land, body.position) {
            body.walk(input, &land);
        }
        assert!(body.position.distance(fort) < 0.2, "{seed}");
    }
}
