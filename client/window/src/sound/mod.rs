//! Plays positional sounds over each land's ambient loop.

use std::path::Path;

use glam::Vec3;
use waystone_game::{Land, content::Look};

use crate::{
    assets::file_name, camera::Camera, job::Job, platform::Speakers, random::Random,
    render::lamps_lit, scenery::Climate, settings::Volumes,
};

/// A sound is at half strength this far off.
const HALF_STRENGTH_M: f32 = 7.0;
const MAX_CUES_A_FRAME: usize = 8;
const SURROUNDINGS_LOUDNESS: f32 = 0.3;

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

/// The name of the loop that is heard.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Surroundings(pub(crate) &'static str);

impl Surroundings {
    pub(crate) const INDOORS: Self = Self("dungeon");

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
        let opening = Job::compute(async move { Speakers::open(assets.as_deref()) });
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
            // The pitch varies a little, because identical repeats sound mechanical.
            let pitch = cue.at.map_or(1.0, |_| self.random.between(0.93, 1.07));
            let strength = strength * volumes.master * volumes.effects;
            speakers.play(&file_name(&cue.sound), strength, side, pitch, cue.at.is_some());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cue_is_heard_from_its_side_and_fainter_from_afar() {
        let facing_north = Camera::new(Vec3::Z, Vec3::ZERO, 1.0, 1.0);
        let heard =
            |x| Cue { at: Some(Vec3::X * x), ..Cue::plain("", 1.0) }.heard_by(&facing_north);
        let ((near, east), (far, west)) = (heard(5.0), heard(-30.0));
        assert!(east > 0.5 && west < -0.5 && far < near / 5.0);
    }
}
