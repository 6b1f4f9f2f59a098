//! Under the ground: a drone, dripping water, voices that are not there, and stone on stone.

use super::{
    BAR_OF_METAL, BELL, BLOCK_OF_WOOD, Steady, Struck, Swell, Track, rattle, silence, thud,
};

pub(super) fn all() -> Vec<(&'static str, Track)> {
    let ratchet = rattle(silence(), 6, 0.0, 0.07, 1500.0);
    let lever = ratchet.chime((0.5, 0.6), 240.0, BAR_OF_METAL, 0.9);
    let grinding = silence().noise((0.0, 3.0), (70.0, 110.0), Swell, 1.0);
    let door = grinding.times(40, |track, number, roll| {
        track.noise((0.2 + number * 0.06, 0.09), (300.0 + 500.0 * roll, 220.0), Struck, 0.5 * roll)
    });
    let door = door.tone((2.5, 1.0), (70.0, 32.0), Struck, 1.3);
    vec![
        ("dungeon", depths().looped()),
        ("lever", lever.tone((0.5, 0.25), (120.0, 50.0), Struck, 1.0)),
        ("stone_door", door.noise((2.5, 0.9), (700.0, 90.0), Struck, 1.0)),
        ("stone_step", thud(170.0, 0.05).chime((0.0, 0.06), 620.0, BLOCK_OF_WOOD, 0.5)),
    ]
}

fn depths() -> Track {
    const SECONDS: f32 = 21.0;
    // Close pitches beat slowly against each other.
    let drone = [(55.0, 0.1), (55.25, 0.07), (110.4, 0.05), (164.8, 0.025)].into_iter();
    let drone = drone.fold(silence(), |track, (hertz, level)| {
        track.tone((0.0, SECONDS), (hertz, hertz), Steady, level)
    });
    let draught = drone.noise((0.0, SECONDS), (130.0, 130.0), Steady, 0.05);
    let voices =
        [(2.0, 220.0), (2.6, 261.6), (3.4, 329.6), (11.5, 207.7), (12.2, 246.9), (13.0, 349.2)];
    let choir = voices.into_iter().fold(draught, |track, (start, hertz)| {
        [(1.0, 0.022), (1.006, 0.02), (2.0, 0.008), (3.01, 0.005)].into_iter().fold(
            track,
            |track, (ratio, level)| {
                track.tone((start, 6.0), (hertz * ratio, hertz * ratio * 0.99), Swell, level)
            },
        )
    });
    let whispers = choir.times(9, |track, number, roll| {
        let start = 8.4 + number * 0.23 + (number / 5.0).floor() * 8.0;
        track.noise((start, 0.2 + 0.2 * roll), (1400.0 + 2000.0 * roll, 1900.0), Swell, 0.035)
    });
    let drips = whispers.times(9, |track, number, roll| {
        let (start, hertz) = (1.0 + number * 2.0 + roll, 800.0 + 700.0 * roll);
        track.times(4, |track, echo, _| {
            let level = 0.2 / (1.0 + 2.5 * echo * echo);
            track.tone((start + 0.27 * echo, 0.09), (hertz, hertz * 1.9), Struck, level)
        })
    });
    drips.chime((9.6, 6.0), 98.0, BELL, 0.2)
}
