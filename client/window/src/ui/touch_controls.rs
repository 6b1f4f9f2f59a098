//! The stick and the round buttons, which are there while the player uses a touch screen.

use egui::{Align2, Event, Response, Sense, Stroke, TouchPhase, Vec2, pos2, vec2};

use super::{
    theme::{self, GOLD, INK, PARCHMENT},
    widgets::{backdrop, is_narrow, pinned},
};
use crate::{settings::Action, touch::STICK_RADIUS};

/// Each with its radius, and where its middle is from that of the first. All are in a thumb's reach.
const BUTTONS: [(Action, f32, Vec2); 5] = [
    (Action::Attack, 42.0, vec2(0.0, 0.0)),
    (Action::Dodge, 31.0, vec2(-92.0, 12.0)),
    (Action::Interact, 31.0, vec2(-70.0, -66.0)),
    (Action::Target, 31.0, vec2(8.0, -92.0)),
    (Action::Chat, 26.0, vec2(14.0, -172.0)),
];
const ABOVE_THE_FOOT: f32 = 150.0;

/// What a player with no keyboard presses for this.
pub(super) fn name(action: Action) -> Option<&'static str> {
    Some(match action {
        Action::Attack => "Attack",
        Action::Dodge => "Dodge",
        Action::Interact => "Use",
        Action::Target => "Target",
        Action::Chat => "Chat",
        Action::Bag => "Bag",
        Action::Quests => "Quests",
        Action::Crafting => "Crafting",
        Action::Social => "Social",
        Action::Accept | Action::Trade => "tap",
        _ => return None,
    })
}

/// `stick` is its middle and how it is pushed, if a thumb is on it. Returns what was tapped.
pub(crate) fn show(
    interface: &egui::Context,
    stick: Option<(glam::Vec2, glam::Vec2)>,
) -> Option<Action> {
    let (painter, screen) = (backdrop(interface), interface.content_rect());
    let edge = Stroke::new(1.5, GOLD.gamma_multiply(0.7));
    let at_rest = (screen.left_bottom() + vec2(130.0, -ABOVE_THE_FOOT - 30.0), Vec2::ZERO);
    let (middle, push) =
        stick.map_or(at_rest, |(at, push)| (pos2(at.x, at.y), vec2(push.x, push.y)));
    painter.circle(middle, STICK_RADIUS, INK.gamma_multiply(0.3), edge);
    painter.circle(middle + push, 24.0, PARCHMENT.gamma_multiply(0.4), edge);

    // On a narrow screen, the panels' buttons go up this edge.
    let first = vec2(if is_narrow(interface) { -116.0 } else { -76.0 }, -ABOVE_THE_FOOT);
    let button = |(action, radius, offset): (Action, f32, Vec2)| {
        let corner = first + offset + Vec2::splat(radius);
        let area = pinned(("touch", action as u8), Align2::RIGHT_BOTTOM, corner.into());
        let shown = area.show(interface, |ui| {
            let (rect, response) = ui.allocate_exact_size(Vec2::splat(2.0 * radius), Sense::CLICK);
            let is_down = response.is_pointer_button_down_on();
            let fill = if is_down { GOLD.gamma_multiply(0.6) } else { INK.gamma_multiply(0.6) };
            ui.painter().circle(rect.center(), radius - 1.0, fill, edge);
            let (label, font) =
                (name(action).unwrap_or_default(), theme::body(radius * 0.25 + 9.5));
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, label, font, PARCHMENT);
            // The chat would lose the keyboard again when the finger lifted.
            let acts_at = if action == Action::Chat { TouchPhase::End } else { TouchPhase::Start };
            touches(&response).contains(&acts_at)
        });
        shown.inner.then_some(action)
    };
    BUTTONS.map(button).into_iter().flatten().next()
}

/// What a finger that landed on it has done in this frame. egui's clicks would miss a long press,
/// and any finger but the first.
fn touches(button: &Response) -> Vec<TouchPhase> {
    let interface = &button.ctx;
    let mut finger = interface.data(|it| it.get_temp(button.id)).flatten();
    let mut phases = Vec::new();
    for event in interface.input(|it| it.events.clone()) {
        let Event::Touch { id, phase, pos, .. } = event else { continue };
        if phase == TouchPhase::Start && interface.layer_id_at(pos) == Some(button.layer_id) {
            finger = Some(id);
        }
        if finger == Some(id) {
            phases.push(phase);
            finger = finger.filter(|_| matches!(phase, TouchPhase::Start | TouchPhase::Move));
        }
    }
    interface.data_mut(|it| it.insert_temp(button.id, finger));
    phases
}
