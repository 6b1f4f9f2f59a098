//! A button for each panel and for the menu, each with its key.

use egui::{Align2, Ui, vec2};

use super::{
    FrameContext,
    action_bar::{self, Button, button, prop_icon},
    icons,
    theme::GOLD,
    widgets::{self, is_narrow, pinned},
};
use crate::settings::Action;

const LARGEST: f32 = 38.0;
const GAP: f32 = 3.0;

/// In the corner, and up the edge where the bar leaves no room beside it.
pub(super) fn show(cx: &mut FrameContext<'_>) -> Option<Button> {
    let [bag, helmet, scroll] = ["pouch", "helmet", "scroll"].map(|name| Ok(prop_icon(cx, name)));
    let buttons = [
        (bag, Some(Action::Bag), "Bag"),
        (helmet, Some(Action::Character), "Character"),
        (Err("book"), Some(Action::Skills), "Skills"),
        (Err("exclamation"), Some(Action::Quests), "Quests"),
        (Err("map"), Some(Action::Map), "Map"),
        (Err("anvil"), Some(Action::Crafting), "Crafting"),
        (Err("people"), Some(Action::Social), "Social"),
        (Err("cup"), Some(Action::Rankings), "Rankings"),
        (scroll, Some(Action::Log), "Log"),
        (Err("lines"), None, "Menu"),
    ];
    let (screen, count) = (cx.interface.content_rect().size(), buttons.len() as f32);
    let room = match is_narrow(cx.interface) {
        true => (screen.y - 16.0) / count - 16.0,
        false => ((screen.x - action_bar::WIDTH) / 2.0 - 16.0) / count - GAP,
    };
    let (side, mut pressed) = (room.clamp(16.0, LARGEST).floor(), None);
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = vec2(GAP, 2.0);
        for (picture, action, name) in buttons {
            let escape = (!cx.by_touch).then(|| "Esc".to_owned());
            let key = action.map_or(escape, |action| cx.key_under(action));
            let response = button(ui, side, key, |painter, rect| match picture {
                Ok(texture) => widgets::slot(painter, rect, Some(texture), None, false),
                Err(emblem) => {
                    widgets::filled_slot(painter, rect);
                    icons::emblem(painter, emblem, rect.center(), side * 0.29, GOLD);
                }
            });
            if response.on_hover_text(name).clicked() {
                pressed = Some(action.map_or(Button::Menu, Button::Does));
            }
        }
    };
    pinned("panels", Align2::RIGHT_BOTTOM, [-8.0, -8.0]).show(cx.interface, |ui| {
        if is_narrow(ui.ctx()) { ui.vertical(row) } else { ui.horizontal(row) }
    });
    pressed
}
