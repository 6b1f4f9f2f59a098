use proptest::prelude::*;
use waystone_proto::v1::Place;

use super::*;
use crate::{Progress, Route, fixtures, heading};

/// The pillar is at -2, -2, the Ogres round 6, -10, the King at 0, -20 and the door at 0, -24.
const LANDS: &str = r#"
    land { name: "Heath" look: "Meadows" landmark { name: "Hatch" x: 40 z: 0 } }
    land { name: "Crypt" look: "Barrow" dungeon {
        entrance: "Hatch"
        row: '###########'
        row: '#.........#'
        row: '#....b....#'
        row: '#.........#'
        row: '#####D#####'
        row: '#........L#'
        row: '#....K....#'
        row: '#.........#'
        row: '#.........#'
        row: '#.#########'
        row: '#.........#'
        row: '#.......a.#'
        row: '#.........#'
        row: '#.#########'
        row: '#.........#'
        row: '#...O.....#'
        row: '#<...@....#'
        pack { mark: "a" monster: ["Ogre", "Ogre"] }
        pack { mark: "b" monster: "Skeleton" }
        pack { mark: "K" monster: "King" }
        door { name: "Grate" mark: "D" lever: "L" guardian: "King" }
        prop { mark: "O" model: "pillar" solid: true }
    } }"#;
const LEVER: Vec2 = Vec2::new(8.0, -22.0);
const BEYOND_THE_DOOR: Vec2 = Vec2::new(-6.0, -28.0);
const SHOT: &str =
    "damage { physical: 9 } projectile { speed: 30 radius: 0.1 colour: \"#ffffff\" }";
const RUN_NORTH: Input = Input::moving(Gait::Run, Yaw::NORTH);

/// With these fields in the `TRIED` weapon and skill.
fn crypt(weapon: &str, skill: &str) -> Arc<Land> {
    let more =
        [("monsters.txtpb", format!("{MONSTERS} {DUMMY}")), ("lands.txtpb", LANDS.to_owned())];
    let files = Arena::files(weapon, skill).into_iter().chain(more);
    let content =
        Content::load(&Vec::from_iter(files.map(|(name, text)| (name.to_owned(), text.into()))))
            .unwrap();
    Arc::new(Land::build(Arc::new(content), "Crypt", 1).unwrap())
}

fn plain() -> Arc<Land> {
    crypt(SHOT, "aim: \"foe\" range: 20 damage { magical: 5 }")
}

impl Arena {
    fn inside(land: &Arc<Land>, x: f32, z: f32) -> Self {
        Self::on(Realm::new(land.clone(), 1), Vec2::new(x, z), Vitals::default())
    }

    fn living(&self, name: &str) -> Vec<UnitId> {
        self.realm.units().filter(|it| it.name == name && it.health > 0).map(|it| it.id).collect()
    }

    fn king_is_dead(&self) -> Milestone {
        self.realm.land.content.bestiary.named("King").unwrap().milestone()
    }
}

#[test]
fn walls_stop_shots_skills_blasts_and_notice() {
    let land = crypt(&format!("{SHOT} blast: 5"), "aim: \"foe\" range: 20 damage { magical: 5 }");
    let mut arena = Arena::inside(&land, 4.0, -4.0).holding(TRIED);
    let (dummy, witch) = (arena.dummy(4.0, -8.0), arena.monster("Witch", -2.0, -9.0));
    arena.learn(1);
    assert_eq!(arena.cast_at(Some(dummy)), Err(Denial::OutOfSight));
    assert_eq!(arena.cast_at(None), Err(Denial::NoTarget));
    arena.realm.prefer_target(arena.hero, Some(dummy));
    arena.run(5.0, Input::ATTACK);
    assert!(arena.played("fire impact") >= 4, "they burst on the wall");
    assert!(arena.hits_on(dummy).is_empty() && arena.realm[witch].aggro.is_calm());

    arena.put(arena.hero, 0.0, -8.0);
    assert_eq!(arena.cast_at(Some(dummy)), Ok(()));
    arena.run(1.0, STAND);
    assert!(arena.damage_to(dummy) == [5] && arena.realm[witch].aggro.is_engaged());
}

#[test]
fn a_warning_spares_one_who_is_behind_a_pillar() {
    let land = plain();
    let mut arena = Arena::inside(&land, -3.6, -2.2);
    let (shaman, hidden) = (arena.monster("Shaman", -6.0, 0.0), arena.newcomer(-2.4, -3.6));
    assert!(!land.can_see(arena.at(arena.hero), arena.at(hidden)));
    assert!(arena.at(arena.hero).distance(arena.at(hidden)) < 2.0);
    arena.realm.provoke(shaman, arena.hero);
    arena.run_until(STAND, |arena| arena.damage_to(arena.hero).contains(&50));
    assert!(arena.hits_on(hidden).is_empty());
}

#[test]
fn a_pack_comes_round_the_walls_together_and_stands_still_until_then() {
    let mut arena = Arena::inside(&plain(), 6.0, -4.0);
    let ogres = arena.living("Ogre");
    let homes: Vec<_> = ogres.iter().map(|id| arena.at(*id)).collect();
    arena.run(20.0, STAND);
    assert!(ogres.iter().map(|id| arena.at(*id)).eq(homes));
    arena.hurt(ogres[0], arena.hero, 1);
    let has_struck = |arena: &Arena, id: &UnitId| {
        arena.log.iter().any(|(_, it)| matches!(it, Happening::Hit(hit, _) if hit.by == id.0))
    };
    arena.run_until(STAND, |arena| ogres.iter().all(|id| has_struck(arena, id)));
}

#[test]
fn a_lever_opens_its_door_in_one_copy_once_its_guardian_is_dead() {
    let land = plain();
    let (mut arena, other) = (Arena::inside(&land, 0.0, 0.0), Realm::new(land.clone(), 2));
    let pull = |arena: &Arena, lever| arena.realm.lever(arena.hero, lever);
    assert_eq!(
        [pull(&arena, 1), pull(&arena, 0)],
        [Denial::NoSuchLever, Denial::OutOfReach].map(Err)
    );
    arena.put(arena.hero, 8.0, -25.9);
    assert_eq!(pull(&arena, 0), Err(Denial::OutOfReach), "not through the wall");
    arena.put(arena.hero, 6.0, -22.0);
    assert_eq!(pull(&arena, 0), Err(Denial::LeverGuarded));
    arena.realm.reach(arena.king_is_dead());
    let opened = pull(&arena, 0).unwrap();

    arena.put(arena.hero, 0.0, -21.0);
    arena.run(1.0, RUN_NORTH);
    assert!(
        arena.at(arena.hero).y > -23.0 && Route::to(&land, Vec2::ZERO, BEYOND_THE_DOOR).is_none()
    );
    assert_eq!(land.first_stop_for(BEYOND_THE_DOOR), LEVER);
    arena.realm.reach(opened);
    arena.run(1.0, RUN_NORTH);
    assert!(arena.at(arena.hero).y < -25.0);
    assert_eq!(arena.realm.land().first_stop_for(BEYOND_THE_DOOR), BEYOND_THE_DOOR);
    assert!(!other.land().is_open(0) && other.land() == arena.realm.land());

    arena.put(arena.hero, 6.0, -22.0);
    assert_eq!(pull(&arena, 0), Err(Denial::AlreadyPulled));
    arena.realm.kill(arena.hero);
    assert_eq!(pull(&arena, 0), Err(Denial::Dead));
}

#[test]
fn a_boss_pays_once_and_takes_the_packs_before_it_and_nothing_comes_back() {
    let land = plain();
    let mut arena = Arena::inside(&land, 0.0, -18.0);
    arena.run(0.1, STAND);
    arena.hurt(arena.living("King")[0], arena.hero, 50_000);
    let prizes = arena.realm.take_prizes();
    let [(_, Prize::Kill(reward))] = &prizes[..] else { panic!("{prizes:?}") };
    assert_eq!(reward.milestone, Some(arena.king_is_dead()));
    assert!(arena.realm.milestones().eq(reward.milestone));

    let mut again = Arena::inside(&land, 0.0, 0.0);
    for arena in [&mut arena, &mut again] {
        (0..2).for_each(|_| arena.realm.reach(reward.milestone.unwrap()));
        arena.put(arena.hero, 0.0, 0.0);
        arena.run(120.0, STAND);
        let mut names: Vec<_> = arena.realm.units().map(|unit| unit.name.clone()).collect();
        names.sort_unstable();
        assert!(names == ["Hero", "Skeleton"] && arena.realm.take_prizes().is_empty(), "{names:?}");
    }
}

#[test]
fn a_fight_that_everyone_leaves_is_over_when_someone_returns() {
    let mut arena = Arena::inside(&plain(), -4.0, -17.0);
    let king = arena.living("King")[0];
    arena.hurt(king, arena.hero, 30_000);
    arena.run_until(STAND, |arena| arena.living("Skeleton").len() == 3);
    arena.realm.remove_player(arena.hero);
    arena.hero = arena.newcomer(0.0, 0.0);
    arena.run(0.05, STAND);
    let Unit { health, body, aggro, phase, .. } = arena.realm[king];
    assert!(
        (health, body.position, phase) == (50_000, Vec2::new(0.0, -20.0), 0) && aggro.is_calm()
    );
    assert!(arena.living("Skeleton").len() == 1 && !arena.hero().is_in_a_fight());
}

#[test]
fn one_who_was_saved_behind_a_door_that_is_now_shut_starts_at_the_entrance() {
    let land = plain();
    let mut arena = Arena::inside(&land, BEYOND_THE_DOOR.x, BEYOND_THE_DOOR.y);
    assert_eq!(arena.at(arena.hero), Vec2::ZERO);
    arena.realm.reach(land.doors()[0].milestone);
    let friend = arena.newcomer(BEYOND_THE_DOOR.x, BEYOND_THE_DOOR.y);
    assert_eq!(arena.at(friend), BEYOND_THE_DOOR);
}

/// Whether a run that follows a route ends there.
fn arrives(land: &Land, from: Vec2, to: Vec2) -> bool {
    let (mut body, route) = (Body::standing(from, Yaw::NORTH), Route::to(land, from, to));
    let Some(mut route) = route else { return false };
    loop {
        match route.follow(land, body.position) {
            Progress::Going(input) => body.walk(input, land),
            progress => return progress == Progress::Arrived,
        }
    }
}

#[test]
fn the_way_out_of_the_barrow_ends_at_its_door_wherever_the_mire_has_put_that() {
    let barrow = fixtures::land("Barrow", 1101);
    let (outside, place) = barrow.way_out().unwrap();
    for seed in 0..12 {
        let mire = fixtures::land(&outside, seed);
        let (door, mut realm) = (mire.gate_to("Barrow").unwrap(), Realm::new(mire.clone(), 1));
        assert_eq!(door.arrival(Yaw(99), &mire.content.rules).position, Vec2::ZERO);
        assert!(arrives(&mire, Vec2::ZERO, door.at), "{seed}");
        assert!(mire.is_walkable(door.doorstep(Yaw(99), &mire.content.rules).position));
        for yaw in [0.0, 1.6, 3.1, 4.7] {
            let saved =
                CharacterState { place: Some(Place { yaw, ..place }), ..Default::default() };
            let id =
                realm.add_player(CharacterId(0), "Hero".into(), &saved, &Belongings::default());
            let at = realm[id].body.position;
            assert!(at.distance(door.at) < 5.0 && mire.is_walkable(at), "{seed}: {at}");
            let mut onward =
                (0..20).map(|step| at + heading(Yaw::from_radians(yaw)) * 0.25 * step as f32);
            assert!(onward.all(|spot| mire.gate_at(spot).is_none()), "{seed}: {yaw}");
            realm.remove_player(id);
        }
    }
}

#[test]
fn all_of_the_barrow_can_be_walked_to_and_from() {
    let land = fixtures::land("Barrow", 1).after(|_| true);
    let packs = land.plan.dungeon.as_ref().unwrap().packs.iter().map(|pack| pack.at);
    for spot in packs.chain(land.doors().iter().map(|door| door.lever)) {
        assert!(
            arrives(&land, Vec2::ZERO, spot) && arrives(&land, spot, land.plan.gates[0].at),
            "{spot}"
        );
    }
}

proptest! {
    #[test]
    fn no_run_or_dodge_passes_a_wall_and_sight_is_the_same_both_ways(
        turns in prop::collection::vec((any::<u16>(), any::<bool>()), 40)
    ) {
        static BARROW: std::sync::LazyLock<Arc<Land>> = std::sync::LazyLock::new(|| fixtures::land("Barrow", 1));
        let mut body = Body::standing(Vec2::new(0.0, -28.0), Yaw::NORTH);
        for (yaw, dodge) in turns {
            let began = body.position;
            body.exertion.dodge_ticks = 0;
            for _ in 0..30 {
                let from = body.position;
                body.walk(Input { dodge, ..Input::moving(Gait::Run, Yaw(yaw)) }, &BARROW);
                prop_assert!(BARROW.is_walkable(body.position) && BARROW.can_see(from, body.position));
            }
            let far = began + heading(Yaw(yaw)) * 20.0;
            let stop = BARROW.sight_ends(began, far);
            prop_assert_eq!(BARROW.can_see(far, began), stop == far);
            prop_assert!(BARROW.can_see(stop.move_towards(began, 0.01), began));
        }
    }
}
