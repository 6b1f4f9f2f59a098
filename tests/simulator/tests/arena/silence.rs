//! A client that holds its input sends little, and plays just as one that sends every tick.

use std::{
    sync::{Arc, LazyLock},
    time::Duration,
};

use rand::{RngExt, SeedableRng, rngs::SmallRng};
use waystone_game::{Content, Land, Vec2, heading};
use waystone_proto::{Gait, Input, Yaw};

use crate::arena::{Arena, Client};

/// It has no monsters.
static FIELD: LazyLock<Arc<Land>> = LazyLock::new(|| {
    let files = [("lands.txtpb".to_owned(), r#"land { name: "Field" look: "Meadows" }"#.into())];
    Arc::new(Land::build(Arc::new(Content::load(&files).unwrap()), "Field", 0).unwrap())
});

fn arrived(land: &Arc<Land>, places: &[Vec2], phase_ms: u64) -> Arena {
    let mut arena = Arena::new(std::slice::from_ref(land), 0);
    for at in places {
        arena.add(*at, Default::default(), Duration::from_millis(phase_ms));
    }
    play(&mut arena, 40, |_| {});
    arena
}

/// `act` is the first client's.
fn play(arena: &mut Arena, ticks: usize, mut act: impl FnMut(&mut Client)) {
    for _ in 0..ticks * arena.clients.len() {
        arena.step(|nth, client, _| {
            if nth == 0 {
                act(client)
            }
        });
    }
}

fn predicted(arena: &Arena) -> Vec2 {
    arena.clients[0].session.scene().unwrap().body().position
}

#[test]
fn running_straight_takes_a_quarter_of_the_datagrams_and_standing_a_tenth() {
    for (gait, most) in [(Gait::Run, 104), (Gait::Stand, 40)] {
        let mut arena = arrived(&FIELD, &[Vec2::ZERO], 10);
        play(&mut arena, 20, |client| client.session.hold(Input::moving(gait, Yaw(0))));
        arena.clients[0].datagrams = 0;
        play(&mut arena, 200, |_| {});
        assert!(
            (20..=most).contains(&arena.clients[0].datagrams),
            "{}",
            arena.clients[0].datagrams
        );
    }
}

#[test]
fn through_turns_stops_and_lost_datagrams_no_prediction_is_ever_corrected() {
    for seed in 0..50 {
        let (mut arena, mut rng) =
            (arrived(&FIELD, &[Vec2::ZERO], seed), SmallRng::seed_from_u64(seed));
        let mut lost_in_a_row = 0;
        play(&mut arena, 600, |client| {
            client.is_cut_off = lost_in_a_row < 2 && rng.random_bool(0.2);
            lost_in_a_row = if client.is_cut_off { lost_in_a_row + 1 } else { 0 };
            if rng.random_bool(0.1) {
                let gait = [Gait::Stand, Gait::Walk, Gait::Run][rng.random_range(0..3)];
                client.session.hold(Input::moving(gait, Yaw(rng.random())));
            }
        });
        play(&mut arena, 40, |client| {
            client.is_cut_off = false;
            client.session.hold(Input::default());
        });
        assert_eq!(arena.clients[0].worst_correction_m, 0.0, "seed {seed}");
        assert_eq!(arena.unit(0).unwrap().body.position, predicted(&arena), "seed {seed}");
    }
}

#[test]
fn a_release_that_is_lost_never_walks_anyone_into_a_sea_that_harms() {
    // Nobody can wade into the Ashlands' lava at all.
    let land = Arc::new(Land::build(Content::built_in(), "Mire", 1101).unwrap());
    let is_dry = |at: Vec2| land.terrain.height(at) >= 0.0;
    let run_up = (0..1024).map(|turn| Yaw(turn * 64)).find_map(|yaw| {
        let along = |step: i32| heading(yaw) * step as f32 / 10.0;
        let shore = (0..2500).find(|step| !is_dry(along(*step)))?;
        let is_clear = (shore - 60..shore + 5).all(|step| land.is_walkable(along(step)));
        let is_alone = land.spawns().iter().all(|it| it.home.distance(along(shore)) > 25.0);
        (is_clear && is_alone).then(|| (along(shore - 50), yaw))
    });
    let (start, yaw) = run_up.unwrap();

    let mut nearest_m = f32::MAX;
    for steps in 1.. {
        let mut arena = arrived(&land, &[start], 10);
        play(&mut arena, steps, |client| client.session.hold(Input::moving(Gait::Run, yaw)));
        if !is_dry(predicted(&arena)) {
            break;
        }
        for _ in 0..30 {
            play(&mut arena, 1, |client| {
                client.is_cut_off = true;
                client.session.hold(Input::default());
            });
            assert!(is_dry(arena.unit(0).unwrap().body.position), "after {steps} steps");
        }
        nearest_m = nearest_m.min(5.0 - start.distance(predicted(&arena)));
    }
    assert!(nearest_m < 0.3, "{nearest_m}");
}

#[test]
fn a_neighbours_start_is_seen_in_the_same_tick_and_a_far_one_within_four() {
    for (away_m, most_ticks) in [(5.0, 0), (40.0, 3)] {
        let place = (0..64)
            .map(|turn| heading(Yaw(turn * 1024)) * away_m)
            .find(|at| FIELD.is_walkable(*at));
        for pause in 0..12 {
            let mut arena = arrived(&FIELD, &[Vec2::ZERO, place.unwrap()], 10);
            play(&mut arena, pause, |_| {});
            let ticks = (0..20).position(|_| {
                play(&mut arena, 1, |client| client.session.hold(Input::moving(Gait::Run, Yaw(0))));
                let mut seen = arena.clients[1].session.scene().unwrap().others();
                seen.any(|other| other.is_player() && other.state().stride != [0.0; 2])
            });
            // The way there and back takes four.
            assert!(ticks.is_some_and(|ticks| ticks <= 4 + most_ticks), "{ticks:?} at {away_m} m");
        }
    }
}
