//! What each kind of land sounds like after dark.

use super::{BLOCK_OF_WOOD, Steady, Struck, Swell, Track, silence};

pub(super) fn all() -> Vec<(&'static str, Track)> {
    let owl = [(2.0, 0.32), (2.9, 0.12), (3.15, 0.7)].into_iter();
    let meadow = owl.fold(crickets(air(220.0), 4400.0), |track, span| {
        track.tone(span, (410.0, 370.0), Swell, 0.11)
    });
    let howl = meadow.tone((7.0, 1.2), (330.0, 520.0), Swell, 0.03);
    let meadow = howl.tone((7.6, 2.6), (520.0, 440.0), Swell, 0.035);

    let rumble = air(60.0).noise((5.0, 5.0), (45.0, 110.0), Swell, 0.25);
    let moan = rumble.noise((1.5, 4.0), (420.0, 640.0), Swell, 0.06);
    let volcano = moan.times(30, |track, number, roll| {
        track.noise((number * 0.38 + roll * 0.3, 0.02), (2400.0, 1300.0), Struck, 0.18 * roll)
    });

    let chorus = crickets(air(160.0), 3700.0).times(84, |track, number, roll| {
        let call = (number / 7.0).floor();
        let (start, hertz) = (0.9 + call * 0.62 + number * 0.04, 150.0 + call % 3.0 * 95.0);
        track.chime((start, 0.045), hertz + 12.0 * roll, BLOCK_OF_WOOD, 0.22)
    });
    let swamp = chorus.times(3, |track, number, _| {
        track.tone((5.0 + number * 0.9, 0.45), (150.0, 125.0), Swell, 0.14)
    });
    vec![
        ("meadow_night", meadow.looped()),
        ("volcano_night", volcano.looped()),
        ("swamp_night", swamp.looped()),
    ]
}

fn air(hertz: f32) -> Track {
    silence().noise((0.0, 13.0), (hertz, hertz), Steady, 0.07)
}

/// Two of them, out of step.
fn crickets(track: Track, hertz: f32) -> Track {
    [(hertz, 0.52, 0.03), (hertz * 1.13, 0.71, 0.016)].into_iter().fold(
        track,
        |track, (pitch, every, level)| {
            track.times(3 * (12.5 / every) as u32, |track, number, _| {
                let start = (number / 3.0).floor() * every + number % 3.0 * 0.055;
                track.tone((start, 0.04), (pitch, pitch), Swell, level)
            })
        },
    )
}
