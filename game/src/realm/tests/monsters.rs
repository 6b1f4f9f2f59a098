use super::*;

#[test]
fn a_monster_wanders_near_home_resting_2_to_6_s() {
    let mut arena = Arena::new();
    let (skeleton, home) = (arena.monster("Skeleton", 10.0, 0.0), Vec2::new(10.0, 0.0));
    let motions: Vec<_> = (0..6000)
        .map(|_| {
            arena.run(0.05, STAND);
            assert!(arena.at(skeleton).distance(home) < 2.1);
            arena.realm[skeleton].body.motion
        })
        .collect();
    let mut rests: Vec<_> = motions
        .chunk_by(|a, b| a == b)
        .filter(|run| run[0] == Motion::Idle)
        .map(<[_]>::len)
        .collect();
    rests.pop();
    assert!(motions.contains(&Motion::Walk) && !motions.contains(&Motion::Run));
    // Now and then it picks the spot where it stands, and two rests run together.
    let doubled = rests.iter().filter(|ticks| **ticks > 120).count();
    let is_in_range = rests.iter().all(|ticks| (40..=240).contains(ticks));
    assert!(rests.len() > 40 && is_in_range && doubled <= 2, "{rests:?}");
}

#[test]
fn it_hunts_only_within_3_m_of_itself_and_4_m_of_its_home() {
    for (stands_at, player_at, hunts) in
        [(0.0, 2.9, true), (0.0, 3.1, false), (2.0, 3.9, true), (2.0, 4.1, false)]
    {
        let mut arena = Arena::new();
        let skeleton = arena.monster("Skeleton", 0.0, 0.0);
        arena.put(skeleton, stands_at, 0.0);
        arena.put(arena.hero, player_at, 0.0);
        arena.run(0.05, STAND);
        assert_eq!(
            arena.realm[skeleton].body.motion == Motion::Run,
            hunts,
            "{stands_at} {player_at}"
        );
    }
}

#[test]
fn it_runs_at_the_nearest_living_player_at_3_1_m_a_second_and_stops_at_its_reach() {
    let mut arena = Arena::new();
    let nearer = arena.player(Vec2::new(5.5, 0.0), Vitals::default());
    let skeleton = arena.monster("Skeleton", 2.9, 0.0);
    arena.run(0.25, STAND);
    assert!((arena.at(skeleton).x - (2.9 + 3.1 * 0.25)).abs() < 1e-3);
    arena.run(3.0, STAND);
    assert!((1.04..=1.2).contains(&arena.at(skeleton).distance(arena.at(nearer))));
    assert!(arena.hits_on(arena.hero).is_empty() && !arena.hits_on(nearer).is_empty());
}

#[test]
fn with_nobody_to_hunt_it_rests_and_then_wanders_back() {
    let mut arena = Arena::new();
    let skeleton = arena.monster("Skeleton", -3.9, 0.0);
    arena.put(skeleton, -1.0, 0.0);
    arena.run(0.9, STAND);
    arena.put(arena.hero, 15.0, 0.0);
    arena.run(1.9, STAND);
    assert_eq!(arena.at(skeleton).x, -1.0);
    arena.run(8.0, STAND);
    assert!(arena.at(skeleton).distance(Vec2::new(-3.9, 0.0)) < 2.1);
}

#[test]
fn a_dead_monster_lies_10_s_and_is_then_whole_at_its_home_even_if_everyone_has_gone() {
    let mut arena = Arena::wielding("damage { physical: 500 }");
    let skeleton = arena.monster("Skeleton", 8.0, 0.0);
    arena.put(skeleton, 6.0, 0.0);
    arena.strike_and_wait(0.05);
    assert_eq!(arena.realm[skeleton].health, 0, "health stops at 0");
    arena.realm.remove_player(arena.hero);
    arena.run(9.9, STAND);
    assert!(arena.realm[skeleton].body.is_dead());
    arena.run(0.05, STAND);
    assert_eq!((arena.realm[skeleton].health, arena.at(skeleton)), (50, Vec2::new(8.0, 0.0)));
}

#[test]
fn monsters_sleep_far_from_players_and_are_awake_before_one_can_see_them() {
    let mut realm = Realm::new(crate::fixtures::land("Meadows", 1101), 1);
    let awake = |realm: &Realm| realm.minds.iter().filter(|mind| mind.is_awake).count();
    realm.begin_tick();
    assert_eq!(awake(&realm), 0);

    let runner = realm.add_player(
        CharacterId(0),
        "Runner".into(),
        &CharacterState::default(),
        &Belongings::default(),
    );
    realm.set_leaving(runner, true);
    for _ in 0..1000 {
        realm.begin_tick();
        realm.step(runner, RUN_SOUTH);
        realm.finish_tick();
        let in_sight = |id| realm[id].body.position.distance(realm[runner].body.position) <= 64.0;
        assert!(realm.minds.iter().all(|mind| mind.is_awake || !in_sight(mind.unit)));
        assert!(awake(&realm) < realm.minds.len() / 2);
    }
}
