//! Experience, health, death, safety, and what of them is saved.

use super::*;

#[test]
fn each_level_costs_100_more_and_brings_20_health_and_5_damage() {
    let rules = Arena::new().realm.land.content.rules;
    let levels =
        [0, 99, 100, 299, 300, 599, 600, u64::MAX].map(|experience| rules.level(experience));
    assert_eq!(levels, [1, 1, 2, 2, 3, 3, 4, 100]);
    assert_eq!([1, 2, 10].map(|level| rules.max_health(level)), [100, 120, 280]);
    assert_eq!([1, 2, 10].map(|level| rules.damage_bonus(level, 2000)), [0, 5, 45]);
    assert_eq!([1000, 2800].map(|swing_ms| rules.damage_bonus(11, swing_ms)), [25, 70]);
}

#[test]
fn a_skeleton_takes_four_blows_at_level_1_and_three_at_level_2() {
    for (experience, blows) in [
        (0, &[(0.9, 15), (2.9, 15), (4.9, 15), (6.9, 15)][..]),
        (100, &[(0.9, 20), (2.9, 20), (4.9, 20)]),
    ] {
        let mut arena = Arena::with("", experienced(experience));
        let skeleton = arena.monster("Skeleton", 1.0, 0.0);
        arena.run(10.0, Input::ATTACK);
        assert_eq!(arena.hits_on(skeleton), blows);
        assert_eq!((arena.realm[skeleton].health, arena.hero().experience), (0, experience + 50));
    }
}

#[test]
fn a_player_with_60_experience_who_kills_one_has_110_level_2_and_120_health() {
    let mut arena = Arena::with("", experienced(60));
    arena.monster("Skeleton", 1.0, 0.0);
    arena.run(6.85, Input::ATTACK);
    assert!(arena.hero().health < 100);
    arena.run(0.05, Input::ATTACK);
    let hero = arena.hero();
    assert_eq!((hero.experience, hero.level, hero.health, hero.max_health), (110, 2, 120, 120));
    assert_eq!((arena.played("level up"), arena.played("death"), hero.sighting().level), (1, 1, 2));
}

/// The character kills a skeleton, under rules with this highest level. Level 3 begins at 300.
fn after_a_kill(saved: &CharacterState, max_level: u32) -> (CharacterState, u32, u64) {
    let rules = RULES.replace("max_level: 100", &format!("max_level: {max_level}"));
    let mut files = Arena::files("", r#"aim: "self" heal: 1"#);
    files[0].1 = rules;
    let mut arena = Arena::build(&files, MONSTERS, "", Vitals::default());
    arena.realm.remove_player(arena.hero);
    arena.hero =
        arena.realm.add_player(CharacterId(0), "Hero".into(), saved, &Belongings::default());
    let skeleton = arena.monster("Skeleton", 1.0, 0.0);
    arena.run_until(Input::ATTACK, |arena| arena.realm[skeleton].body.is_dead());
    (arena.hero().saved_state(), arena.hero().level, arena.hero().experience)
}

#[test]
fn no_experience_is_gained_at_the_highest_level_so_raising_it_pays_nothing_out() {
    for stored in [290, 300] {
        let saved = CharacterState { vitals: Some(experienced(stored)), ..Default::default() };
        let (capped, level, experience) = after_a_kill(&saved, 3);
        assert_eq!((level, experience), (3, 300));
        let (_, level, experience) = after_a_kill(&capped, 9);
        assert_eq!((level, experience), (3, 350));
    }
}

#[test]
fn a_layer_with_a_lower_highest_level_takes_no_experience_away() {
    let saved = CharacterState { vitals: Some(experienced(1000)), ..Default::default() };
    let (lowered, level, experience) = after_a_kill(&saved, 3);
    assert_eq!((level, experience), (3, 1000));
    let (_, level, experience) = after_a_kill(&lowered, 9);
    assert_eq!((level, experience), (5, 1050));
}

fn dead_beside_a_skeleton() -> Arena {
    let mut arena = Arena::with("", experienced(60));
    arena.put(arena.hero, 10.0, 0.0);
    arena.monster("Skeleton", 11.0, 0.0);
    arena.run(17.75, STAND);
    arena
}

#[test]
fn a_new_player_who_stands_beside_a_skeleton_dies_on_its_twentieth_blow_just_before_18_s() {
    let arena = dead_beside_a_skeleton();
    let blows = arena.hits_on(arena.hero);
    assert_eq!((blows.len(), blows[0], blows[19]), (20, (0.65, 5), (17.75, 5)));
    assert_eq!((arena.hero().health, arena.hero().body.motion), (0, Motion::Dead));
}

#[test]
fn a_dead_player_lies_10_s_and_is_then_whole_in_the_middle_with_their_experience() {
    let mut arena = dead_beside_a_skeleton();
    arena.run(9.9, Input { attack: true, ..RUN_SOUTH });
    assert!(arena.hero().body.is_dead() && arena.at(arena.hero) == Vec2::new(10.0, 0.0));
    assert_eq!(arena.hits_on(arena.hero).len(), 20);
    arena.run(0.1, STAND);
    assert_eq!(
        (arena.hero().body, arena.hero().health, arena.hero().experience),
        (Body::start(), 100, 60)
    );
}

#[test]
fn health_starts_to_return_5_s_after_a_fight_and_is_all_back_within_20() {
    let mut arena = Arena::new();
    arena.hurt(arena.hero, UnitId(0), 99);
    arena.run(5.0, STAND);
    assert_eq!(arena.hero().health, 1);
    arena.run(15.0, STAND);
    assert_eq!(arena.hero().health, 100);
}

#[test]
fn health_weapon_effects_and_the_swing_are_all_saved() {
    let tried = "damage { physical: 7 } poison { per_second: 2 seconds: 9 }
                 burn { per_second: 1 seconds: 9 } slow { to: 0.5 seconds: 9 }";
    let mut arena = Arena::with(tried, experienced(4500)).holding(3);
    arena.monster("Witch", 5.0, 0.0);
    arena.run(0.5, Input::ATTACK);
    let before = arena.hero().own_state();
    assert_eq!((before.health, before.weapon, before.afflictions), (273, 3, 7));
    assert_eq!(before.restraints.unwrap().swing_ms, Some(500));

    let saved = arena.hero().saved_state();
    arena.save_and_load();
    assert_eq!(arena.hero().saved_state(), saved);
    assert_eq!(arena.hero().own_state().health, 273, "and not clamped to a lower level's");
    assert_eq!(arena.hero().own_state().restraints, before.restraints);
}

#[test]
fn a_player_whose_weapon_is_missing_holds_the_starting_one_and_keeps_the_lost_id() {
    for weapon in [0, 2, 777] {
        let arena = Arena::with("", Vitals::default()).holding(weapon);
        assert_eq!(arena.hero().weapon.item, ItemId(1));
    }
}

#[test]
fn an_arrival_is_safe_until_a_moment_after_ready_or_the_cap_or_its_own_first_swing() {
    let first_blow = |ready_after: Option<f32>, input| {
        let mut arena = Arena::new();
        arena.save_and_load();
        arena.monster("Witch", 5.0, 0.0);
        if let Some(seconds) = ready_after {
            arena.run(seconds, STAND);
            arena.realm.ready(arena.hero);
        }
        arena.run(11.0, input);
        arena.hits_on(arena.hero)[0].0
    };
    assert_eq!(first_blow(Some(3.0), STAND), 4.55);
    assert_eq!(first_blow(None, STAND), 10.05);
    assert_eq!(first_blow(Some(9.5), STAND), 10.05);
    assert_eq!(first_blow(None, Input::ATTACK), 0.05);
    assert_eq!(first_blow(None, RUN_SOUTH), 1.55);
}

#[test]
fn nothing_harms_or_heals_a_player_who_is_leaving() {
    let mut arena = Arena::with(
        "damage { physical: 90 } poison { per_second: 50 seconds: 9 }",
        Vitals::default(),
    );
    arena.monster("Witch", 5.0, 0.0);
    arena.run(0.5, STAND);
    arena.realm.set_leaving(arena.hero, true);
    let saved = arena.hero().saved_state();
    arena.run(30.0, Input::ATTACK);
    assert_eq!((arena.hero().health, arena.hero().saved_state()), (10, saved));
}

#[test]
fn a_swing_that_was_saved_half_way_does_not_end_an_arrivals_safety() {
    let mut arena = Arena::new();
    arena.run(0.5, Input::ATTACK);
    arena.save_and_load();
    arena.monster("Skeleton", 1.0, 0.0);
    arena.run(5.0, STAND);
    assert_eq!(arena.hits_on(arena.hero), []);
}
