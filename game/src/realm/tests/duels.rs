use waystone_proto::v1::DuelState;

use super::*;

impl Arena {
    /// Against a newcomer this far to the north, with the countdown over.
    fn duel(&mut self, north: f32) -> UnitId {
        let opponent = self.newcomer(0.0, -north);
        self.realm.begin_duel([self.hero, opponent]).unwrap();
        self.run(3.0, STAND);
        opponent
    }

    fn duel_state(&self, id: UnitId) -> DuelState {
        self.realm.duel_of(id).unwrap().state()
    }
}

#[test]
fn nothing_lands_in_the_countdown_and_a_duel_ends_at_one_health_with_nothing_lost_or_gained() {
    let mut arena = Arena::new();
    let opponent = arena.player(Vec2::NEG_Y, Vitals { health: Some(40), ..Vitals::default() });
    arena.realm.begin_duel([arena.hero, opponent]).unwrap();
    arena.run(2.8, Input::ATTACK);
    assert_eq!(
        (arena.duel_state(opponent), arena.damage_to(opponent)),
        (DuelState::Countdown, vec![])
    );
    arena.run_until(Input::ATTACK, |it| it.hero().opponent().is_none());
    let last =
        arena.log.iter().rev().find_map(|(_, it)| {
            if let Happening::Hit(hit, _) = it { Some(hit.health) } else { None }
        });
    assert_eq!((arena.damage_to(opponent).len(), last), (3, Some(1)));
    assert_eq!(
        [arena.hero, opponent].map(|id| arena.duel_state(id)),
        [DuelState::Won, DuelState::Lost]
    );
    assert_eq!((arena.realm[opponent].health, arena.hero().experience), (40, 0));
    arena.run(5.0, Input::ATTACK);
    assert!(arena.damage_to(opponent).len() == 3 && arena.realm.take_prizes().is_empty());
}

#[test]
fn poison_and_burning_end_a_duel_and_end_with_it_and_are_never_saved() {
    let mut arena = Arena::wielding(
        "poison { per_second: 40 seconds: 60 } burn { per_second: 5 seconds: 60 } slow { to: 0.5 seconds: 60 }",
    );
    let opponent = arena.duel(5.0);
    arena.strike_and_wait(1.5);
    assert!(arena.realm[opponent].health < 100);
    assert_eq!(arena.realm[opponent].saved_state().vitals, Some(Vitals::default()));
    arena.run(30.0, STAND);
    assert_eq!((arena.duel_state(opponent), arena.realm[opponent].health), (DuelState::Lost, 100));
    assert_eq!(arena.realm[opponent].state().afflictions, Afflictions::empty());
}

#[test]
fn shots_and_blasts_pass_through_bystanders_and_monsters() {
    let mut arena = Arena::wielding(
        r##"damage { physical: 10 } blast: 5 projectile { speed: 20 radius: 0.2 colour: "#ffffff" }"##,
    );
    let (bystander, dummy) = (arena.newcomer(0.0, -3.0), arena.dummy(0.0, -5.0));
    let opponent = arena.duel(8.0);
    arena.strike_and_wait(1.0);
    assert_eq!([opponent, bystander, dummy].map(|id| arena.damage_to(id).len()), [1, 0, 0]);
}

#[test]
fn a_skill_goes_to_the_opponent_and_its_patch_harms_nobody_afterwards() {
    let mut arena =
        Arena::skilled(r#"aim: "foe" range: 20 radius: 3 patch: 20 damage { magical: 30 }"#);
    let bystander = arena.newcomer(1.0, -5.0);
    let opponent = arena.duel(5.0);
    assert_eq!(arena.cast_at(Some(bystander)), Err(Denial::NoTarget));
    arena.cast_at(None).unwrap();
    arena.run(10.0, STAND);
    assert_eq!([opponent, bystander].map(|id| arena.damage_to(id).len()), [4, 0]);
}

#[test]
fn nobody_helps_a_duellist_and_a_duellist_helps_nobody() {
    let mut arena = Arena::skilled(r#"aim: "friend" range: 20 radius: 9 heal: 20"#);
    let wounded = Vitals { health: Some(40), fight_ticks: 0, ..Vitals::default() };
    let pair = [1.0, 2.0].map(|x| arena.player(Vec2::new(x, 0.0), wounded));
    arena.realm.begin_duel(pair).unwrap();
    assert_eq!(arena.cast_at(Some(pair[0])), Err(Denial::NoTarget));
    arena.cast_at(None).unwrap();
    arena.run(2.0, STAND);
    assert_eq!(pair.map(|id| arena.realm[id].health), [40, 40]);
    assert_eq!(arena.realm[pair[0]].may_drink(), Err(Denial::Duelling));

    arena.realm.lose_duel(pair[0]);
    arena.realm.begin_duel([arena.hero, pair[0]]).unwrap();
    arena.realm.with(pair[1], |unit| unit.fight_ticks = 100);
    arena.cast_at(None).unwrap();
    arena.run(2.0, STAND);
    assert_eq!(pair.map(|id| arena.realm[id].health), [40, 40]);
}

#[test]
fn whoever_leaves_the_ring_or_the_zone_has_lost() {
    let ways: [fn(&mut Arena); 3] = [
        |arena| arena.run(5.0, RUN_SOUTH),
        |arena| arena.realm.set_leaving(arena.hero, true),
        |arena| arena.realm.remove_player(arena.hero),
    ];
    for leave in ways {
        let mut arena = Arena::new();
        let opponent = arena.duel(4.0);
        leave(&mut arena);
        assert_eq!(arena.duel_state(opponent), DuelState::Won);
    }
}

#[test]
fn a_duel_is_no_way_out_of_a_real_fight_and_one_breaks_it_up() {
    let mut arena = Arena::new();
    let opponent = arena.duel(4.0);
    arena.hurt(arena.hero, opponent, 50);
    let skeleton = arena.monster("Skeleton", 0.0, 1.0);
    arena.run_until(STAND, |it| it.hero().opponent().is_none());
    assert_eq!((arena.duel_state(opponent), arena.hero().health), (DuelState::Cancelled, 95));
    assert_eq!(arena.realm.begin_duel([arena.hero, opponent]), Err(Denial::InAFight));
    assert_eq!(arena.realm.begin_duel([opponent, arena.hero]), Err(Denial::TheyAreBusy));
    assert_eq!(arena.realm.begin_duel([opponent, skeleton]), Err(Denial::NobodyToDuel));
}

#[test]
fn a_duel_that_nobody_wins_is_off_after_three_minutes() {
    let mut arena = Arena::new();
    let opponent = arena.duel(4.0);
    arena.run(179.9, STAND);
    assert_eq!(arena.duel_state(opponent), DuelState::Fighting);
    arena.run(0.2, STAND);
    assert_eq!(arena.duel_state(opponent), DuelState::Cancelled);
}
