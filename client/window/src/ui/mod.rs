//! The interface. Each file is one thing on the screen.

pub(crate) mod action_bar;
pub(crate) mod bag;
pub(crate) mod banners;
mod cast_bar;
mod character;
pub(crate) mod chat;
pub(crate) mod chooser;
pub(crate) mod countdown;
mod crafting;
pub(crate) mod dialog;
pub(crate) mod floaters;
pub(crate) mod focus;
mod forms;
mod icons;
mod items;
pub(crate) mod log;
pub(crate) mod map;
pub(crate) mod menu;
pub(crate) mod nameplates;
mod overlay;
pub(crate) mod panel;
mod panel_buttons;
mod portrait;
pub(crate) mod quests;
mod rankings;
mod settings;
mod shop;
mod skill_book;
mod skill_tooltip;
pub(crate) mod social;
pub(crate) mod target;
pub(crate) mod theme;
pub(crate) mod tooltip;
pub(crate) mod touch_controls;
pub(crate) mod trade;
pub(crate) mod vitals;
mod weather;
pub(crate) mod widgets;

use egui::output::OutputEvent;
use waystone_session::Ask;

pub(crate) use overlay::Overlay;
pub(crate) use settings::SettingsWindow;
pub(crate) use theme::dress;
pub(crate) use weather::Weather;

use crate::{
    graphics::Graphics,
    settings::{Action, Settings, key_name},
    sound::Cue,
    stage::Time,
};

/// What every screen can use during a frame.
pub(crate) struct FrameContext<'a> {
    pub(crate) interface: &'a egui::Context,
    pub(crate) graphics: &'a mut Graphics,
    pub(crate) settings: &'a mut Settings,
    pub(crate) time: Time,
    /// The player is using a touch screen, so controls are named for that.
    pub(crate) by_touch: bool,
    pub(crate) cues: Vec<Cue>,
    /// Sent to the zone as the frame ends.
    pub(crate) asks: Vec<Ask>,
    pub(crate) settings_are_open: &'a mut bool,
    pub(crate) has_quit: &'a mut bool,
}

impl FrameContext<'_> {
    pub(crate) fn aspect(&self) -> f32 {
        self.interface.content_rect().aspect_ratio().clamp(0.1, 10.0)
    }

    pub(crate) fn key_for(&self, action: Action) -> String {
        match touch_controls::name(action).filter(|_| self.by_touch) {
            Some(name) => name.to_owned(),
            None => key_name(self.settings.keys.of(action)),
        }
    }

    /// What goes under a button that does this.
    fn key_under(&self, action: Action) -> Option<String> {
        (!self.by_touch).then(|| self.key_for(action))
    }
}

/// A sound for whatever was clicked in this frame.
pub(crate) fn clicks(interface: &egui::Context) -> Option<Cue> {
    let is_click = |event: &OutputEvent| matches!(event, OutputEvent::Clicked(_));
    interface.output(|output| output.events.iter().any(is_click)).then(|| Cue::plain("click", 0.3))
}

/// The libraries' messages are written to follow "error: ". On a screen they stand alone.
pub(crate) fn sentence(message: impl ToString) -> String {
    // An operator's words may end it already.
    let words = capitalised(&message.to_string());
    if words.ends_with(['.', '!', '?']) { words } else { words + "." }
}

pub(crate) fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
