//! Words across the top of the screen: where you are, what just happened, and what is wrong.

use std::collections::VecDeque;

use egui::{Align2, Color32, Painter, Rect, RichText, Ui, vec2};
use waystone_session::Session;
use web_time::Instant;

use super::{
    sentence,
    theme::{self, FADED, GOLD, INK, PARCHMENT, WARNING},
    widgets::{backdrop, gradient, outlined, pinned, plate, rule},
};
use crate::easing::ease;

const HEADLINE_S: f32 = 3.5;
/// For one that has a line under it.
const LONG_HEADLINE_S: f32 = 6.0;
/// For one that others are waiting behind.
const SHORT_HEADLINE_S: f32 = 2.5;
const MAX_WAITING: usize = 3;
const REMARK_S: f32 = 3.0;
const VEIL_S: f32 = 0.55;

/// Each with the seconds for which it has been up.
#[derive(Default)]
pub(crate) struct Banners {
    headline: Option<([String; 2], f32)>,
    waiting: VecDeque<[String; 2]>,
    remark: Option<(String, f32)>,
    veil: Option<(Color32, f32)>,
}

impl Banners {
    pub(crate) fn proclaim(&mut self, words: impl ToString, line: impl ToString) {
        self.waiting.drain(..(self.waiting.len() + 1).saturating_sub(MAX_WAITING));
        self.waiting.push_back([words.to_string(), line.to_string()]);
    }

    pub(crate) fn remark(&mut self, message: impl ToString) {
        self.remark = Some((sentence(message), 0.0));
    }

    /// A wash of colour that clears at once, as the light of a gate would.
    pub(crate) fn flash(&mut self, colour: Color32) {
        self.veil = Some((colour, 0.0));
    }

    /// They go under `frames`. Returns the room that they take, with the frames'.
    pub(crate) fn show(
        &mut self,
        interface: &egui::Context,
        frames: Rect,
        elapsed_s: f32,
    ) -> Vec<Rect> {
        let (painter, screen) = (backdrop(interface), interface.content_rect());
        if let Some((colour, age_s)) = aged(&mut self.veil, elapsed_s, VEIL_S) {
            painter.rect_filled(screen, 0, colour.gamma_multiply(0.6 * ease(VEIL_S, 0.0, age_s)));
        }
        let mut taken = vec![frames];
        let mut top = screen.lerp_inside([0.5, 0.13]);
        top.y = top.y.max(frames.bottom() + 10.0);
        self.headline = self.headline.take().or_else(|| Some((self.waiting.pop_front()?, 0.0)));
        let life_s = match &self.headline {
            _ if !self.waiting.is_empty() => SHORT_HEADLINE_S,
            Some(([_, line], _)) if !line.is_empty() => LONG_HEADLINE_S,
            _ => HEADLINE_S,
        };
        if let Some((words, age_s)) = aged(&mut self.headline, elapsed_s, life_s) {
            let mut painter = painter.clone();
            painter.set_opacity(ease(0.0, 0.4, age_s) * ease(life_s, life_s - 0.8, age_s));
            let band = headline(&painter, top, words);
            top.y = band.bottom() + 8.0;
            taken.push(band);
        }
        if let Some((words, age_s)) = aged(&mut self.remark, elapsed_s, REMARK_S) {
            let mut painter = painter.clone();
            painter.set_opacity(ease(REMARK_S, REMARK_S - 0.5, age_s));
            top.y = top.y.max(screen.height() * 0.24);
            let galley =
                painter.layout(words.clone(), theme::body(20.0), PARCHMENT, screen.width() - 60.0);
            let rect = Align2::CENTER_TOP.anchor_size(top, galley.size() + vec2(28.0, 10.0));
            plate(&painter, rect, false);
            painter.galley(rect.min + vec2(14.0, 5.0), galley, PARCHMENT);
            taken.push(rect);
        }
        taken
    }
}

/// On a dark band that fades at both ends. Returns the band.
fn headline(painter: &Painter, top: egui::Pos2, [words, line]: &[String; 2]) -> Rect {
    let widest = painter.ctx().content_rect().width().min(600.0) - 40.0;
    let title = painter.layout_no_wrap(words.clone(), theme::display(38.0), PARCHMENT).size();
    let under = painter.layout(line.clone(), theme::body(19.0), PARCHMENT, widest);
    let more = if line.is_empty() { 0.0 } else { under.size().y + 8.0 };
    let band =
        Align2::CENTER_TOP.anchor_size(top, vec2(title.x.max(under.size().x) + 20.0, 60.0 + more));
    let (dark, clear) = (INK.gamma_multiply(0.68), Color32::TRANSPARENT);
    let whole = band.expand2(vec2(90.0, 0.0));
    gradient(painter, whole.with_max_x(band.left()), [clear, dark], false);
    gradient(painter, band, [dark, dark], false);
    gradient(painter, whole.with_min_x(band.right()), [dark, clear], false);
    outlined(
        painter,
        top + vec2(0.0, 28.0),
        Align2::CENTER_CENTER,
        words,
        theme::display(38.0),
        PARCHMENT,
    );
    rule(painter, top + vec2(0.0, 53.0), title.x + 140.0, GOLD);
    painter.galley(top + vec2(-under.size().x / 2.0, 61.0), under, PARCHMENT);
    whole
}

fn aged<T>(slot: &mut Option<(T, f32)>, elapsed_s: f32, life_s: f32) -> Option<(&T, f32)> {
    slot.take_if(|(_, age_s)| *age_s > life_s);
    let (shown, age_s) = slot.as_mut()?;
    *age_s += elapsed_s;
    Some((shown, *age_s))
}

/// Whatever keeps the player from playing, with its reason and how long it will last.
pub(crate) fn waits(
    interface: &egui::Context,
    session: &mut Session,
    world: &str,
    cause_of_death: &str,
    now: Instant,
) {
    let is_outside = session.scene().is_none();
    if let Some(trouble) = session.trouble(now) {
        let heading = match trouble.position {
            Some(_) => "Waiting for room",
            None if is_outside => "Cannot enter yet",
            None => "Reconnecting",
        };
        notice(interface, heading, 96.0, |ui| {
            ui.colored_label(WARNING, sentence(&trouble.reason));
            ui.label(match trouble.retry_in.as_secs_f32().ceil() {
                0.0 => "Trying now…".to_owned(),
                seconds => format!("Trying again in {seconds} s"),
            });
            if trouble.may_go_home && ui.button("Go to the first land instead").clicked() {
                session.go_home();
            }
            if ui.button("Log out").clicked() {
                session.log_out(now);
            }
        });
    } else if is_outside {
        notice(interface, world, 96.0, |ui| _ = ui.colored_label(FADED, "Entering…"));
    } else if let Some(time) = session.scene().and_then(|scene| scene.condition.returns_in) {
        let seconds = time.as_secs_f32().ceil();
        notice(interface, "You have fallen", 210.0, |ui| {
            if !cause_of_death.is_empty() {
                ui.colored_label(WARNING, cause_of_death);
            }
            ui.label(format!("You return in {seconds} s, and lose nothing."));
            ui.colored_label(FADED, "Until then, a friend can revive you where you lie.");
        });
    }
}

fn notice(interface: &egui::Context, heading: &str, top: f32, fill: impl FnOnce(&mut Ui)) {
    pinned("waits", Align2::CENTER_TOP, [0.0, top]).order(egui::Order::Foreground).show(
        interface,
        |ui| {
            theme::panel().show(ui, |ui| {
                ui.set_width(420.0);
                ui.vertical_centered(|ui| {
                    ui.label(RichText::new(heading).heading().color(GOLD));
                    fill(ui);
                });
            });
        },
    );
}
