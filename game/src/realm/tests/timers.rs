//! A logout, a gate and a change of layer all save a character and load it again. Neither that nor
//! dying shortens any wait.

use waystone_proto::v1::{Cooldowns, DamageOverTime, Restraints};

use super::*;

fn with_every_timer() -> Vitals {
    let (slow_to, swing_ms) = (0.5, Some(100));
    Vitals {
        health: Some(90),
        cooldowns: Some(Cooldowns { potion_ticks: 400, chat_ticks: 420, story_ticks: 440 }),
        restraints: Some(Restraints {
            slow_to,
            slow_ticks: 70,
            stun_ticks: 50,
            swing_ms,
            ..Restraints::default()
        }),
        poison: Some(DamageOverTime { per_second: 1, ticks: 130 }),
        burn: Some(DamageOverTime { per_second: 2, ticks: 110 }),
        fight_ticks: 90,
        experience: 0,
    }
}

#[test]
fn leaving_and_coming_back_at_every_tick_makes_no_timer_end_sooner() {
    let timers = |arena: &Arena| {
        let Unit { cooldowns, body: Body { restraints, .. }, poison, burn, fight_ticks, .. } =
            arena.hero();
        let Cooldowns { potion_ticks, chat_ticks, story_ticks } = *cooldowns;
        let swing_left = restraints.swing_ms.map_or(0, |elapsed| 2000 - elapsed);
        let effects =
            [restraints.slow_ticks, restraints.stun_ticks, poison.damage.ticks, burn.damage.ticks];
        (
            effects,
            [potion_ticks, chat_ticks, story_ticks, swing_left, *fight_ticks],
            arena.hero().health,
        )
    };
    let [mut stays, mut hops] = [(); 2].map(|()| Arena::with("", with_every_timer()));
    for _ in 0..450 {
        hops.save_and_load();
        hops.realm.with(hops.hero, |unit| unit.safe_ticks = 0);
        stays.run(0.05, STAND);
        hops.run(0.05, STAND);
        assert_eq!(timers(&hops), timers(&stays));
    }
}

#[test]
fn an_arrivals_safety_puts_poison_off_and_spares_none_of_it() {
    let mut arena = Arena::with("", with_every_timer());
    arena.save_and_load();
    arena.run(30.0, STAND);
    assert_eq!(arena.damage_to(arena.hero).iter().sum::<u32>(), 7 + 2 * 6);
}

#[test]
fn dying_ends_what_harms_the_body_and_no_cooldown() {
    let mut arena = Arena::with("", with_every_timer());
    arena.realm.kill(arena.hero);
    arena.save_and_load();
    arena.run_until(STAND, |arena| !arena.hero().body.is_dead());
    let cooldowns = Some(Cooldowns { potion_ticks: 200, chat_ticks: 220, story_ticks: 240 });
    assert_eq!(arena.hero().saved_state().vitals, Some(Vitals { cooldowns, ..Vitals::default() }));
}

#[test]
fn someone_who_leaves_dead_comes_back_dead_for_the_time_that_was_left() {
    let mut arena = Arena::new();
    arena.put(arena.hero, 5.0, 5.0);
    arena.realm.kill(arena.hero);
    arena.run(3.0, STAND);
    arena.save_and_load();
    assert_eq!((arena.hero().health, arena.hero().own_state().ticks_until_return), (0, 140));
    assert_eq!(arena.run_until(RUN_SOUTH, |arena| !arena.hero().body.is_dead()), 7.0);
    assert_eq!((arena.hero().body, arena.hero().health), (Body::start(), 100));
    assert!(arena.hero().saved_state().progress.unwrap().entries.is_empty());
}

#[test]
fn someone_whom_an_older_zone_has_raised_does_not_die_again() {
    let mut arena = Arena::new();
    let alive = arena.hero().saved_state();
    arena.realm.kill(arena.hero);
    let saved = CharacterState { progress: arena.hero().saved_state().progress, ..alive };
    let id = arena.realm.add_player(CharacterId(0), "Hero".into(), &saved, &Belongings::default());
    assert_eq!(arena.realm[id].health, 100);
    assert!(arena.realm[id].saved_state().progress.unwrap().entries.is_empty());
}
