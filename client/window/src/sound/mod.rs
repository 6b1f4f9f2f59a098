//! Plays positional sounds over each land's ambient loop.

#[cfg(target_os = "linux")]
mod pulse;

use std::{io::Cursor, path::Path, time::Duration};

use glam::Vec3;
use kira::{
    AudioManager, AudioManagerSettings, Decibels, Mix, Tween,
    effect::{compressor::CompressorBuilder, reverb::ReverbBuilder},
    sound::static_sound::{StaticSoundData, StaticSoundHandle},
    track::{MainTrackBuilder, TrackBuilder, TrackHandle},
};
use rustc_hash::FxHashMap;
use waystone_game::{Land, content::Look};

use crate::{
    assets::{Asset, file_name},
    camera::Camera,
    job::Job,
    random::Random,
    render::lamps_lit,
    scenery::Climate,
    settings::Volumes,
};

#[cfg(target_os = "linux")]
type Output = pulse::Pulse;
#[cfg(not(target_os = "linux"))]
type Output = kira::DefaultBackend;

/// A sound is at half strength this far off.
const HALF_STRENGTH_M: f32 = 7.0;
const MAX_CUES_A_FRAME: usize = 8;
const SURROUNDINGS_LOUDNESS: f32 = 0.3;
const CROSSFADE: Duration = Duration::from_millis(1200);

pub(crate) struct Cue {
    pub(crate) sound: String,
    /// With `None`, the sound is not positional.
    pub(crate) at: Option<Vec3>,
    pub(crate) loudness: f32,
}

pub(crate) struct Sound {
    /// A sound server can be slow to answer, and the window does not wait for it.
    opening: Option<Job<Option<Speakers>>>,
    speakers: Option<Speakers>,
    random: Random,
}

struct Speakers {
    mixer: AudioManager<Output>,
    /// For sounds that are made indoors. It is there only while the player is, as echoes are costly.
    echoing: Option<TrackHandle>,
    bank: FxHashMap<String, StaticSoundData>,
    surroundings: Option<(Surroundings, f32, StaticSoundHandle)>,
}

/// The name of the loop that is heard.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Surroundings(&'static str);

impl Surroundings {
    const INDOORS: Self = Self("dungeon");

    pub(crate) fn of(land: &Land, look: &Look) -> Self {
        if land.is_dungeon() {
            return Self::INDOORS;
        }
        let by_day_and_night = match Climate::of(land) {
            Climate::Green => ["meadow", "meadow_night"],
            Climate::Scorched => ["volcano", "volcano_night"],
            Climate::Marshy => ["swamp", "swamp_night"],
        };
        Self(by_day_and_night[usize::from(lamps_lit(look) > 0.8)])
    }
}

impl Cue {
    pub(crate) fn plain(sound: &str, loudness: f32) -> Self {
        Self { sound: sound.to_owned(), at: None, loudness }
    }

    /// Its strength, and its side from -1 on the left to 1 on the right.
    fn heard_by(&self, camera: &Camera) -> (f32, f32) {
        let from_ear = self.at.map_or(Vec3::ZERO, |at| at - camera.focus);
        let far = from_ear.length() / HALF_STRENGTH_M;
        let side = from_ear.dot(camera.right()) / (from_ear.length() + 2.0);
        (self.loudness / (1.0 + far * far), side)
    }
}

impl Sound {
    pub(crate) fn start(assets: Option<&Path>) -> Self {
        let assets = assets.map(Path::to_owned);
        let opening = Job::compute(move || Speakers::open(assets.as_deref()));
        Self { opening: Some(opening), speakers: None, random: Random::new(0) }
    }

    /// Call once a frame.
    pub(crate) fn play(
        &mut self,
        cues: &[Cue],
        camera: &Camera,
        surroundings: Surroundings,
        volumes: &Volumes,
    ) {
        if let Some(opened) = Job::collect(&mut self.opening) {
            self.speakers = opened;
        }
        let Some(speakers) = &mut self.speakers else { return };
        speakers
            .surround(surroundings, volumes.master * volumes.surroundings * SURROUNDINGS_LOUDNESS);

        let mut heard: Vec<_> = cues.iter().map(|cue| (cue, cue.heard_by(camera))).collect();
        heard.sort_by(|(_, (a, _)), (_, (b, _))| b.total_cmp(a));
        for (cue, (strength, side)) in heard.into_iter().take(MAX_CUES_A_FRAME) {
            let known = speakers.bank.get(&file_name(&cue.sound));
            let Some(sound) = known.or_else(|| speakers.bank.get("stand_in")) else { continue };
            // The pitch varies a little, because identical repeats sound mechanical.
            let pitch = cue.at.map_or(1.0, |_| self.random.between(0.93, 1.07));
            let volume = decibels(strength * volumes.master * volumes.effects);
            let sound = sound.volume(volume).panning(side).playback_rate(f64::from(pitch));
            // When the mixer is full, one sound more would not be heard anyway.
            match speakers.echoing.as_mut().filter(|_| cue.at.is_some()) {
                Some(halls) => halls.play(sound).ok(),
                None => speakers.mixer.play(sound).ok(),
            };
        }
    }
}

impl Speakers {
    fn open(assets: Option<&Path>) -> Option<Self> {
        let limiter = CompressorBuilder::new().threshold(-6.0).ratio(8.0);
        let main_track_builder = MainTrackBuilder::new().with_effect(limiter);
        let mixer =
            AudioManager::new(AudioManagerSettings { main_track_builder, ..Default::default() });
        let mixer =
            mixer.inspect_err(|cause| tracing::info!("playing without sound: {cause}")).ok()?;
        Some(Self { mixer, echoing: None, bank: bank(assets), surroundings: None })
    }

    fn surround(&mut self, wanted: Surroundings, strength: f32) {
        let slowly = Tween { duration: CROSSFADE, ..Tween::default() };
        match &mut self.surroundings {
            Some((playing, set_to, sound)) if *playing == wanted => {
                if std::mem::replace(set_to, strength) != strength {
                    sound.set_volume(decibels(strength), Tween::default());
                }
            }
            surroundings => {
                if let Some((.., mut sound)) = surroundings.take() {
                    sound.stop(slowly);
                }
                let echo = ReverbBuilder::new().feedback(0.86).damping(0.45).mix(Mix(0.22));
                let halls = (wanted == Surroundings::INDOORS)
                    .then(|| TrackBuilder::new().with_effect(echo));
                self.echoing = halls.and_then(|track| self.mixer.add_sub_track(track).ok());
                let Some(sound) = self.bank.get(wanted.0) else { return };
                let sound = sound.loop_region(..).volume(decibels(strength)).fade_in_tween(slowly);
                *surroundings = self.mixer.play(sound).ok().map(|sound| (wanted, strength, sound));
            }
        }
    }
}

/// A file that cannot be used leaves the built-in sound of its name in place.
fn bank(assets: Option<&Path>) -> FxHashMap<String, StaticSoundData> {
    let own = Asset::all(assets, "sounds", &["wav"]).into_iter();
    let own = own.filter(|(_, asset)| matches!(asset, Asset::File(_)));
    let decode = |(name, asset): (String, Asset)| {
        let decode =
            |bytes| StaticSoundData::from_cursor(Cursor::new(bytes)).map_err(|e| e.to_string());
        let complain =
            |cause| tracing::warn!("cannot use the sound {}: {cause}", asset.describe(&name));
        let sound = asset.read().and_then(decode).map_err(complain).ok()?;
        Some((name, sound))
    };
    Asset::all(None, "sounds", &["wav"]).into_iter().chain(own).filter_map(decode).collect()
}

fn decibels(strength: f32) -> Decibels {
    Decibels((20.0 * strength.log10()).max(Decibels::SILENCE.0))
}

#[cfg(test)]
mod tests {
    use waystone_game::Content;

    use super::*;

    #[test]
    fn a_cue_is_heard_from_its_side_and_fainter_from_afar() {
        let facing_north = Camera::new(Vec3::Z, Vec3::ZERO, 1.0, 1.0);
        let heard =
            |x| Cue { at: Some(Vec3::X * x), ..Cue::plain("", 1.0) }.heard_by(&facing_north);
        let ((near, east), (far, west)) = (heard(5.0), heard(-30.0));
        assert!(east > 0.5 && west < -0.5 && far < near / 5.0);
    }

    #[test]
    fn every_skill_has_a_sound() {
        let bank = bank(None);
        for skill in Content::built_in().skills.all() {
            assert!(bank.contains_key(&skill.look.sound), "{}", skill.name);
        }
    }

    #[test]
    fn every_weapon_has_an_impact_and_a_broken_file_leaves_the_built_in_one() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("sounds")).unwrap();
        std::fs::write(folder.path().join("sounds/metal_impact.wav"), "RIFF, and no more").unwrap();
        let (bank, content) = (bank(Some(folder.path())), Content::built_in());
        for weapon in content.items.all().filter_map(|(_, item)| item.weapon) {
            let name = file_name(&content.effect(weapon.impact).unwrap().name);
            assert!(bank[&name].duration() > Duration::from_millis(100), "{name}");
        }
    }
}
