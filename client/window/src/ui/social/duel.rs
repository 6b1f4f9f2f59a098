//! A duel's countdown, the way out of it, and a warning at the edge of its ring.

use egui::{Align2, Rect, RichText, vec2};
use waystone_proto::v1::DuelState;
use waystone_session::{Ask, Scene};
use web_time::Instant;

use crate::ui::{
    FrameContext,
    theme::{self, GOLD, WARNING},
    widgets::{backdrop, outlined, pinned},
};

const WARNED_WITHIN_M: f32 = 2.5;
const FIGHT_SHOWS_S: f32 = 1.0;

/// Under `frames`. Returns the room that it takes.
pub(crate) fn show(cx: &mut FrameContext<'_>, scene: &Scene, frames: Rect, now: Instant) -> Rect {
    let Some(duel) = scene.duel.as_ref().filter(|duel| duel.is_under_way()) else {
        return Rect::NOTHING;
    };
    let (mut painter, screen) = (backdrop(cx.interface), cx.interface.content_rect());
    let middle = screen.lerp_inside([0.5, 0.33]);
    if duel.radius - duel.ring.distance(scene.body().position) < WARNED_WITHIN_M {
        let (words, at) = ("Leave the ring, and you lose", middle + vec2(0.0, 64.0));
        outlined(&painter, at, Align2::CENTER_CENTER, words, theme::display(20.0), WARNING);
    }
    let is_counting = duel.state == DuelState::Countdown;
    let id = egui::Id::unique("duel's countdown");
    painter.set_opacity(cx.interface.animate_bool_with_time(
        id,
        is_counting,
        if is_counting { 0.0 } else { FIGHT_SHOWS_S },
    ));
    let words = match is_counting {
        true => duel.starts_in(now).as_secs_f32().ceil().max(1.0).to_string(),
        false => "Fight!".to_owned(),
    };
    outlined(&painter, middle, Align2::CENTER_CENTER, &words, theme::display(72.0), GOLD);

    let area = pinned("yield", Align2::CENTER_TOP, [0.0, frames.bottom().max(84.0) + 4.0]);
    let shown = area.show(cx.interface, |ui| ui.button(RichText::new("Yield").small()).clicked());
    cx.asks.extend(shown.inner.then_some(Ask::YieldDuel));
    shown.response.rect
}
