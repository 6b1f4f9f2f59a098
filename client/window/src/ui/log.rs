//! A log of what has happened. What was gained also shows for a while at the edge of the screen.

use std::collections::VecDeque;

use egui::{Align2, Color32, RichText, ScrollArea, vec2};
use web_time::Instant;

use super::{
    theme::{self, FADED, INK},
    widgets::{backdrop, is_narrow, pinned, titled},
};
use crate::easing::ease;

const MAX_LINES: usize = 300;
const MAX_GAINS: usize = 6;
const GAIN_SHOWS_S: f32 = 7.0;
const HEIGHT: f32 = 220.0;

struct Entry {
    words: String,
    colour: Color32,
}

#[derive(Default)]
pub(crate) struct Log {
    pub(crate) is_open: bool,
    entries: VecDeque<Entry>,
    /// The newest first.
    gains: VecDeque<(Entry, Instant)>,
}

impl Log {
    pub(crate) fn note(&mut self, words: String, colour: Color32) {
        self.entries.drain(..(self.entries.len() + 1).saturating_sub(MAX_LINES));
        self.entries.push_back(Entry { words, colour });
    }

    /// For what a held key would repeat.
    pub(crate) fn note_once(&mut self, words: String, colour: Color32) {
        if self.entries.back().is_none_or(|last| last.words != words) {
            self.note(words, colour);
        }
    }

    pub(crate) fn gain(&mut self, words: String, colour: Color32) {
        self.gains.truncate(MAX_GAINS - 1);
        self.gains.push_front((Entry { words: words.clone(), colour }, Instant::now()));
        self.note(words, colour);
    }

    /// `bag_width` is how much of the right of the screen the bag covers.
    pub(crate) fn show(&mut self, interface: &egui::Context, bag_width: f32) {
        if !self.is_open {
            return self.show_gains(interface, bag_width);
        }
        pinned("log", Align2::RIGHT_TOP, [-16.0, 214.0]).show(interface, |ui| {
            self.is_open = !titled(ui, "Log", 310.0, |ui| {
                let lines = ScrollArea::vertical().max_height(HEIGHT).min_scrolled_height(HEIGHT);
                lines.auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 2.0;
                    if self.entries.is_empty() {
                        ui.colored_label(FADED, "Nothing has happened yet.");
                    }
                    for entry in &self.entries {
                        ui.label(RichText::new(&entry.words).size(15.5).color(entry.colour));
                    }
                });
            });
        });
    }

    fn show_gains(&self, interface: &egui::Context, bag_width: f32) {
        let margin = if is_narrow(interface) { 64.0 } else { 20.0 };
        let mut foot = interface.content_rect().right_bottom() - vec2(margin + bag_width, 96.0);
        for (entry, at) in &self.gains {
            let mut painter = backdrop(interface);
            painter.set_opacity(ease(GAIN_SHOWS_S, GAIN_SHOWS_S - 1.0, at.elapsed().as_secs_f32()));
            let galley =
                painter.layout(entry.words.clone(), theme::body(17.0), entry.colour, 300.0);
            let rect = Align2::RIGHT_BOTTOM.anchor_size(foot, galley.size());
            painter.rect_filled(rect.expand2(vec2(8.0, 2.0)), 4, INK.gamma_multiply(0.82));
            painter.galley(rect.min, galley, entry.colour);
            foot.y = rect.top() - 6.0;
        }
    }
}
