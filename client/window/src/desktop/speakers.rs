//! Mixes the sounds, and hands them to the system.

use std::{io::Cursor, path::Path, time::Duration};

use kira::{
    AudioManager, AudioManagerSettings, Decibels, Mix, Tween,
    effect::{compressor::CompressorBuilder, reverb::ReverbBuilder},
    sound::static_sound::{StaticSoundData, StaticSoundHandle},
    track::{MainTrackBuilder, TrackBuilder, TrackHandle},
};
use rustc_hash::FxHashMap;

use crate::{assets::Asset, sound::Surroundings};

#[cfg(target_os = "linux")]
type Output = super::pulse::Pulse;
#[cfg(not(target_os = "linux"))]
type Output = kira::DefaultBackend;

const CROSSFADE: Duration = Duration::from_millis(1200);

pub(crate) struct Speakers {
    mixer: AudioManager<Output>,
    /// For sounds that are made indoors. It is there only while the player is, as echoes are costly.
    echoing: Option<TrackHandle>,
    bank: FxHashMap<String, StaticSoundData>,
    surroundings: Option<(Surroundings, f32, StaticSoundHandle)>,
}

impl Speakers {
    pub(crate) fn open(assets: Option<&Path>) -> Option<Self> {
        let limiter = CompressorBuilder::new().threshold(-6.0).ratio(8.0);
        let main_track_builder = MainTrackBuilder::new().with_effect(limiter);
        let mixer =
            AudioManager::new(AudioManagerSettings { main_track_builder, ..Default::default() });
        let mixer =
            mixer.inspect_err(|cause| tracing::info!("playing without sound: {cause}")).ok()?;
        Some(Self { mixer, echoing: None, bank: bank(assets), surroundings: None })
    }

    /// What `is_placed` in the land echoes indoors.
    pub(crate) fn play(
        &mut self,
        name: &str,
        strength: f32,
        side: f32,
        pitch: f32,
        is_placed: bool,
    ) {
        let Some(sound) = self.bank.get(name).or_else(|| self.bank.get("stand_in")) else { return };
        let sound = sound.volume(decibels(strength)).panning(side).playback_rate(f64::from(pitch));
        // When the mixer is full, one sound more would not be heard anyway.
        match self.echoing.as_mut().filter(|_| is_placed) {
            Some(halls) => halls.play(sound).ok(),
            None => self.mixer.play(sound).ok(),
        };
    }

    pub(crate) fn surround(&mut self, wanted: Surroundings, strength: f32) {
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
    use crate::assets::file_name;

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
