//! The time left until the server closes for maintenance.

use egui::{Align2, Rect, vec2};
use waystone_proto::v1::Line;

use super::{
    theme::{self, GOLD, WARNING},
    widgets::{backdrop, plate},
};

/// Before this, the lines in the chat are enough.
const SHOWN_FOR_S: f64 = 900.0;
/// If play goes on for this long past zero, the word that it was called off has been missed.
const OVERDUE_S: f64 = 10.0;

#[derive(Default)]
pub(crate) struct Countdown {
    /// By the interface's clock.
    ends_at_s: Option<f64>,
}

impl Countdown {
    pub(crate) fn hear(&mut self, line: &Line, interface: &egui::Context) {
        if let Some(news) = line.countdown {
            self.ends_at_s =
                (!news.is_called_off).then(|| interface.time() + f64::from(news.seconds));
        }
    }

    /// It goes under `frames`. Returns the room that it takes, with theirs.
    pub(crate) fn show(&self, interface: &egui::Context, frames: Rect) -> Rect {
        let left_s = self.ends_at_s.map(|at| at - interface.time());
        let Some(left_s) = left_s.filter(|left| (-OVERDUE_S..=SHOWN_FOR_S).contains(left)) else {
            return frames;
        };
        let (painter, seconds) = (backdrop(interface), left_s.ceil() as u32);
        let colour = if seconds > 60 { GOLD } else { WARNING };
        let words = format!("Maintenance in {}:{:02}", seconds / 60, seconds % 60);
        let galley = painter.layout_no_wrap(words, theme::body(19.0), colour);
        let mut top = interface.content_rect().center_top();
        top.y = top.y.max(frames.bottom()) + 10.0;
        // Of a fixed width, as the digits' widths differ.
        let rect = Align2::CENTER_TOP.anchor_size(top, vec2(220.0, galley.size().y + 10.0));
        plate(&painter, rect, false);
        painter.galley(rect.center() - galley.size() / 2.0, galley, colour);
        frames | rect
    }
}
