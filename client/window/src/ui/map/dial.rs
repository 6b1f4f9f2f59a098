//! The hour, on the minimap's rim.

use std::f32::consts::TAU;

use egui::{Align2, Stroke, vec2};
use waystone_game::TimeOfDay;

use super::heading;
use crate::ui::{
    theme::{self, BRONZE, FRIEND, GOLD, INK, PARCHMENT},
    widgets::{backdrop, outlined},
};

pub(crate) fn show(interface: &egui::Context, time: TimeOfDay) {
    let (painter, middle) =
        (backdrop(interface), interface.content_rect().right_top() + vec2(-26.0, 26.0));
    painter.circle(middle, 13.0, INK, Stroke::new(1.2, BRONZE));
    if TimeOfDay::SUN.contains(&time.hours()) {
        painter.circle_filled(middle, 4.5, GOLD);
        for way in (0..8u8).map(|ray| heading(TAU * f32::from(ray) / 8.0)) {
            painter.line_segment([middle + way * 6.5, middle + way * 9.5], Stroke::new(1.3, GOLD));
        }
    } else {
        painter.circle_filled(middle, 7.5, FRIEND);
        painter.circle_filled(middle + vec2(3.5, -2.0), 6.5, INK);
    }
    // In steps of ten minutes, so that it does not flicker.
    let shown = TimeOfDay::from_hours((time.hours() * 6.0 + 0.01).floor() / 6.0).to_string();
    outlined(
        &painter,
        middle - vec2(12.0, 15.0),
        Align2::RIGHT_CENTER,
        &shown,
        theme::body(14.0),
        PARCHMENT,
    );
}
