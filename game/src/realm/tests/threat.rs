//! Whom monsters go for, and who has credit.

use super::*;

const POKE: &str = "damage { physical: 10 }";

fn prey(arena: &Arena, monster: UnitId) -> Option<UnitId> {
    arena.realm[monster].preferred
}

#[test]
fn it_turns_to_another_only_when_they_have_a_tenth_more_threat() {
    let mut arena = Arena::new();
    let (ogre, other) = (arena.monster("Ogre", 0.0, -6.0), arena.newcomer(2.0, 0.0));
    for (by, damage, goes_for) in
        [(arena.hero, 100, arena.hero), (other, 109, arena.hero), (other, 2, other)]
    {
        arena.hurt(ogre, by, damage);
        arena.run(0.05, STAND);
        assert_eq!(prey(&arena, ogre), Some(goes_for));
    }
}

#[test]
fn healing_counts_half_and_healing_the_unhurt_counts_nothing() {
    let mut arena = Arena::skilled(r#"aim: "friend" range: 20 heal: 60"#);
    let (ogre, holder) = (arena.monster("Ogre", 0.0, -12.0), arena.newcomer(0.0, -4.0));
    arena.hurt(ogre, holder, 30);
    for (health, goes_for) in [(100, holder), (40, holder), (90, arena.hero)] {
        arena.realm.with(holder, |unit| (unit.health, unit.safe_ticks) = (health, 0));
        arena.cast_at(Some(holder)).unwrap();
        arena.run(0.1, STAND);
        assert_eq!(prey(&arena, ogre), Some(goes_for), "{health}");
        assert_eq!(arena.hero().is_in_a_fight(), health < 100);
        arena.run(0.9, STAND);
    }
}

#[test]
fn a_taunt_holds_it_for_its_time_whatever_others_do() {
    let mut arena = Arena::skilled(r#"aim: "foe" range: 20 taunt: 3"#);
    let (ogre, other) = (arena.monster("Ogre", 0.0, -2.0), arena.newcomer(1.0, 0.0));
    arena.hurt(ogre, other, 100);
    arena.cast_at(None).unwrap();
    arena.run(0.1, STAND);
    arena.hurt(ogre, other, 100);
    arena.run(2.8, STAND);
    assert_eq!(prey(&arena, ogre), Some(arena.hero));
    arena.run(0.2, STAND);
    assert_eq!(prey(&arena, ogre), Some(other));
}

#[test]
fn its_camp_joins_in_and_the_next_camp_does_not() {
    let mut arena = Arena::wielding(POKE);
    let [shot, mate, stranger] = [(0.0, 1), (3.0, 1), (-3.0, 2)].map(|(x, camp)| {
        let creature = arena.realm.land.content.bestiary.named("Ogre").unwrap().clone();
        arena.realm.spawn(Spawn { creature, home: Vec2::new(x, -11.0), camp: Some(camp) })
    });
    arena.strike_and_wait(8.0);
    assert_eq!(
        [shot, mate, stranger].map(|it| prey(&arena, it)),
        [Some(arena.hero), Some(arena.hero), None]
    );
    assert!(arena.at(shot).distance(arena.at(mate)) > 0.75, "they stand inside each other");
}

/// Who gains when players deal these amounts, in this order, to an ogre of 1,000 health.
fn gains(damage: &[u32], pause_after_first: f32) -> Vec<u64> {
    let mut arena = Arena::new();
    let ogre = arena.monster("Ogre", 0.0, -1.0);
    let players: Vec<_> = damage.iter().map(|_| arena.newcomer(0.0, 0.0)).collect();
    for (nth, (player, damage)) in players.iter().zip(damage).enumerate() {
        arena.hurt(ogre, *player, *damage);
        arena.run(if nth == 0 { pause_after_first } else { 0.0 }, STAND);
    }
    let gains: Vec<_> = players.iter().map(|player| arena.realm[*player].experience).collect();
    let rolled: Vec<_> = arena.realm.take_prizes().into_iter().map(|(player, _)| player).collect();
    assert!(players.iter().zip(&gains).all(|(it, gain)| rolled.contains(it) == (*gain > 0)));
    gains
}

#[test]
fn everyone_who_did_a_tenth_gets_all_of_the_experience_and_a_roll_of_their_own() {
    assert_eq!(gains(&[500, 100, 99, 5000], 0.0), [80, 80, 0, 80]);
}

#[test]
fn a_strangers_help_costs_nobody_anything() {
    assert_eq!(gains(&[10, 5000], 1.0), [80, 80], "a far stronger stranger");
    assert_eq!(gains(&[10, 5000], 6.0), [0, 80], "one blow and then nothing is not a fight");
    assert_eq!(gains(&[25; 40], 0.0), [80; 40], "a crowd");
}

#[test]
fn whoever_healed_someone_with_credit_has_it_too() {
    for (share, gain) in [(500, 80), (50, 0)] {
        let mut arena = Arena::skilled(r#"aim: "friend" range: 20 heal: 5"#);
        let ogre = arena.monster("Ogre", 0.0, -9.0);
        let [first, healed] = [(); 2].map(|()| arena.newcomer(0.0, -8.0));
        arena.hurt(ogre, first, 1);
        arena.hurt(ogre, healed, share);
        arena.realm.with(healed, |unit| unit.health = 50);
        arena.cast_at(Some(healed)).unwrap();
        arena.run(0.1, STAND);
        arena.hurt(ogre, first, 1000);
        assert_eq!(arena.hero().experience, gain);
    }
}

#[test]
fn the_dead_keep_their_credit_until_they_return_and_the_others_keep_theirs() {
    for (lies_for, gain) in [(9.0, 80), (10.5, 0)] {
        let mut arena = Arena::new();
        let ogre = arena.monster("Ogre", 0.0, -12.0);
        let other = arena.player(Vec2::new(0.0, -11.0), experienced(4500));
        arena.hurt(ogre, arena.hero, 600);
        arena.hurt(ogre, other, 200);
        arena.realm.kill(arena.hero);
        arena.run(lies_for, STAND);
        arena.hurt(ogre, other, 200);
        assert_eq!((arena.hero().experience, arena.realm[other].experience), (gain, 4580));
    }
}

#[test]
fn a_monster_far_below_gives_little_or_nothing() {
    let skeleton = Content::built_in().bestiary.named("Skeleton").unwrap().clone();
    assert_eq!(
        [1, 2, 3, 6, 7, 100].map(|level| skeleton.experience_at(level)),
        [50, 25, 12, 1, 0, 0]
    );
}

#[test]
fn no_monster_returns_within_notice_of_a_player() {
    let mut arena = Arena::new();
    let skeleton = arena.monster("Skeleton", 1.0, 0.0);
    arena.run(40.0, Input::ATTACK);
    assert!(arena.realm[skeleton].body.is_dead());
    arena.run(4.0, RUN_SOUTH);
    assert_eq!(arena.realm[skeleton].health, 50);
}

#[test]
fn newcomers_are_put_beside_each_other_and_one_who_logs_in_is_not_moved() {
    let mut arena = Arena::new();
    let mut arrive = |saved: &CharacterState| {
        let id =
            arena.realm.add_player(CharacterId(0), "New".into(), saved, &Belongings::default());
        arena.at(id)
    };
    let mut spots: Vec<_> = (0..12).map(|_| arrive(&CharacterState::default())).collect();
    spots.push(Vec2::ZERO);
    for (nth, spot) in spots.iter().enumerate() {
        assert!(
            spots[..nth].iter().all(|other| other.distance(*spot) >= 0.8) && spot.length() < 4.0
        );
    }
    let place = Some(Body::start().place());
    assert_eq!(arrive(&CharacterState { place, ..CharacterState::default() }), Vec2::ZERO);
}
