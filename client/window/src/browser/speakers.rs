//! The browser mixes the sounds. It does that on a thread of its own, so a slow frame is not heard.

use std::path::Path;

use super::page::{Mixer, page};
use crate::sound::Surroundings;

pub(crate) struct Speakers(Mixer);

impl Speakers {
    pub(crate) fn open(_: Option<&Path>) -> Option<Self> {
        Some(Self(page().speakers()))
    }

    pub(crate) fn play(
        &mut self,
        name: &str,
        strength: f32,
        side: f32,
        pitch: f32,
        is_placed: bool,
    ) {
        self.0.play(name, strength, side, pitch, is_placed);
    }

    pub(crate) fn surround(&mut self, wanted: Surroundings, strength: f32) {
        self.0.surround(wanted.0, strength, wanted == Surroundings::INDOORS);
    }
}
