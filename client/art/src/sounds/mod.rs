//! The sounds. One that is named after an effect in the content plays with that effect.

mod dungeon;
mod night;
mod skills;
mod synth;

use synth::Shape::{Steady, Struck, Swell};
pub(crate) use synth::Track;

const BAR_OF_METAL: &[f32] = &[1.0, 1.51, 2.76, 4.1, 5.4];
const BELL: &[f32] = &[1.0, 2.0, 3.01];
const BLOCK_OF_WOOD: &[f32] = &[1.0, 2.3, 3.9];

pub(crate) fn all() -> impl Iterator<Item = (&'static str, Track)> {
    blows()
        .into_iter()
        .chain(doings())
        .chain(skills::all())
        .chain(surroundings())
        .chain(night::all())
        .chain(dungeon::all())
}

fn silence() -> Track {
    Track::default()
}

fn thud(hertz: f32, seconds: f32) -> Track {
    silence().tone((0.0, seconds), (hertz, hertz * 0.4), Struck, 1.0)
}

fn rattle(track: Track, count: u32, from: f32, every: f32, hertz: f32) -> Track {
    track.times(count, |track, number, roll| {
        let span = (from + (number + roll * 0.7) * every, 0.07);
        track.chime(span, hertz * (0.7 + 0.6 * roll), BLOCK_OF_WOOD, 0.5 / (1.0 + number * 0.3))
    })
}

fn arpeggio(notes: &[f32], every: f32, ring: f32) -> Track {
    let notes = notes.iter().enumerate();
    notes.fold(silence(), |track, (beat, note)| {
        track.chime((beat as f32 * every, ring), *note, BELL, 0.5)
    })
}

fn blows() -> Vec<(&'static str, Track)> {
    let crack =
        |track: Track, hertz: f32| track.noise((0.0, 0.09), (hertz, hertz * 0.4), Struck, 1.0);
    let boom = |seconds: f32| thud(95.0, seconds).noise((0.0, seconds), (900.0, 90.0), Struck, 1.6);
    vec![
        (
            "metal_impact",
            crack(thud(170.0, 0.16), 3400.0).chime((0.0, 0.5), 1180.0, BAR_OF_METAL, 0.4),
        ),
        (
            "wood_impact",
            crack(thud(210.0, 0.12), 1500.0).chime((0.0, 0.14), 390.0, BLOCK_OF_WOOD, 0.8),
        ),
        ("stone_impact", rattle(crack(thud(130.0, 0.22), 2200.0), 3, 0.06, 0.05, 1300.0)),
        ("bone_impact", rattle(crack(thud(160.0, 0.15), 1800.0), 2, 0.0, 0.04, 720.0)),
        ("venom_impact", thud(520.0, 0.1).noise((0.02, 0.4), (3400.0, 2200.0), Struck, 0.7)),
        ("fire_impact", boom(0.7).noise((0.05, 0.6), (2600.0, 1200.0), Swell, 0.15)),
        ("iron_impact", rattle(boom(1.0), 5, 0.2, 0.09, 900.0)),
        ("death", rattle(thud(110.0, 0.4), 8, 0.1, 0.075, 620.0)),
        ("swing", silence().noise((0.0, 0.24), (450.0, 2300.0), Swell, 1.0)),
    ]
}

fn doings() -> Vec<(&'static str, Track)> {
    let rush = |track: Track| track.noise((0.0, 0.9), (250.0, 2600.0), Swell, 0.3);
    let creak = silence().times(14, |track, number, roll| {
        track.chime(
            (number.sqrt() * 0.22, 0.06),
            170.0 + 9.0 * number + 30.0 * roll,
            BLOCK_OF_WOOD,
            0.35,
        )
    });
    let crash = creak.noise((0.6, 0.9), (1400.0, 2800.0), Swell, 0.2).noise(
        (1.3, 0.7),
        (1100.0, 120.0),
        Struck,
        1.3,
    );
    let gulps = silence().times(3, |track, number, _| {
        track.tone((number * 0.15, 0.12), (190.0, 430.0 + number * 60.0), Swell, 1.0)
    });
    vec![
        ("step", thud(120.0, 0.07).noise((0.0, 0.11), (1300.0, 600.0), Struck, 0.8)),
        (
            "splash",
            silence().noise((0.0, 0.3), (900.0, 2800.0), Struck, 1.0).tone(
                (0.04, 0.07),
                (500.0, 1100.0),
                Swell,
                0.2,
            ),
        ),
        ("level_up", arpeggio(&[523.3, 659.3, 784.0, 1046.5, 1318.5], 0.1, 1.1)),
        ("gate", rush(arpeggio(&[196.0, 293.7, 440.0, 587.3], 0.07, 1.3))),
        ("teleport", rush(arpeggio(&[1568.0, 1174.7, 880.0, 1318.5, 1760.0], 0.06, 0.8))),
        ("tree_fall", crash.tone((1.3, 0.5), (90.0, 40.0), Struck, 1.2)),
        ("heal", gulps),
        (
            "item",
            silence().noise((0.0, 0.1), (1800.0, 900.0), Swell, 0.5).chime(
                (0.05, 0.2),
                990.0,
                BELL,
                0.4,
            ),
        ),
        ("message", arpeggio(&[880.0, 1174.7], 0.08, 0.3)),
        ("click", silence().chime((0.0, 0.05), 820.0, BLOCK_OF_WOOD, 1.0)),
    ]
}

fn surroundings() -> Vec<(&'static str, Track)> {
    let wind = |hertz: f32| {
        let breeze = silence().noise((0.0, 8.0), (hertz, hertz), Steady, 0.12);
        breeze.noise((1.0, 4.5), (hertz, hertz * 2.2), Swell, 0.12)
    };
    let birds = wind(380.0).times(11, |track, number, roll| {
        let start = 1.2 + (number / 4.0).floor() * 1.7 + number * 0.14;
        track.tone((start, 0.09), (2500.0 + 900.0 * roll, 3900.0 - 1100.0 * roll), Swell, 0.13)
    });
    let crackle = wind(75.0).times(22, |track, number, roll| {
        track.noise((number * 0.3 + roll * 0.3, 0.025), (2600.0, 1500.0), Struck, 0.25 * roll)
    });
    let frogs = wind(240.0).times(27, |track, number, _| {
        let call = (number / 9.0).floor();
        track.chime(
            (1.2 + call * 1.6 + number * 0.032, 0.035),
            310.0 + call * 45.0,
            BLOCK_OF_WOOD,
            0.3,
        )
    });
    let crickets = frogs.times(24, |track, number, _| {
        track.tone(
            (0.6 + (number / 3.0).floor() * 0.6 + number * 0.06, 0.04),
            (4300.0, 4300.0),
            Swell,
            0.035,
        )
    });
    vec![("meadow", birds.looped()), ("volcano", crackle.looped()), ("swamp", crickets.looped())]
}
