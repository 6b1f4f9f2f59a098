//! Decides, as each event comes, whether it is the game's or the interface's.
//!
//! A key that is held goes to the `Controls`, and their input to the session at once, so that a
//! slow frame does not delay it. So does a dodge. Any other key that does something once waits for
//! the frame, in `actions`.

use glam::Vec2;
use winit::{
    event::{KeyEvent, WindowEvent},
    keyboard::{KeyCode, PhysicalKey},
};

use super::{Play, View};
use crate::{
    settings::{Action, Settings},
    ui::widgets::is_on_the_land,
};

const MAX_WAITING_PRESSES: usize = 16;

#[derive(Clone, Copy)]
pub(super) enum Press {
    Escape,

    Action(Action),
}

impl Play {
    /// Returns whether the game consumed the event. While the settings cover it (`is_covered`), it
    /// takes no keys.
    pub(crate) fn takes(
        &mut self,
        event: &WindowEvent,
        interface: &egui::Context,
        settings: &Settings,
        is_covered: bool,
    ) -> bool {
        let view = &mut self.view;
        let before = view.controls.input();
        let is_taken = match event {
            // A synthetic press is a key that went down while another window had the focus.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.state.is_pressed() =>
            {
                // A held key repeats to whoever took it, whatever has opened or closed since.
                if !event.repeat {
                    view.took_last_key = !is_covered && view.press(event, interface, settings);
                }
                view.took_last_key
            }
            WindowEvent::Touch(touch) => view.controls.touch(touch, interface, settings.mouse),
            // A window that is out of sight may get no frames, and nobody would see where it ran.
            WindowEvent::Occluded(true) => {
                view.controls.release_all();
                false
            }
            _ => {
                view.observe_event(event, interface, settings);
                false
            }
        };
        let input = view.controls.input();
        if input != before || matches!(event, WindowEvent::Occluded(true)) {
            (view.run, view.chase) = (None, None);
            self.player.with(|session| session.hold(input));
        }
        // A dodge cannot wait for a slow frame. One that is refused does, to be told why.
        if matches!(view.presses.last(), Some(Press::Action(Action::Dodge)))
            && self.player.with(|session| session.dodge()).is_ok()
        {
            view.presses.pop();
        }
        is_taken
    }
}

impl View {
    /// Whether the key means anything to the game.
    fn press(&mut self, event: &KeyEvent, interface: &egui::Context, settings: &Settings) -> bool {
        let PhysicalKey::Code(key) = event.physical_key else { return false };
        let action = settings.keys.action(key);

        match action {
            _ if self.chat.is_open() => return false,
            _ if !self.menu.is_open && self.chooser.press(key) => {}
            _ if key == KeyCode::Escape => self.keep_for_the_frame(Press::Escape),
            _ if self.menu.is_open || self.dialog.takes_text() => return false,
            _ if self.is_for_a_panel(key, interface, settings) => return false,
            Some(action) if action.is_held() => self.controls.press(key, action),
            Some(Action::AlwaysRun) => self.toggle_running(),
            Some(Action::Chat) => self.open_chat(""),
            Some(action) => self.keep_for_the_frame(Press::Action(action)),
            None if event.text.as_deref() == Some("/") => self.open_chat("/"),
            None => return false,
        }
        true
    }

    /// A panel borrows the arrows, unless the player has bound them. Once one of its controls has the
    /// focus, it also gets the keys that press that control, leave it or type in it.
    fn is_for_a_panel(&self, key: KeyCode, interface: &egui::Context, settings: &Settings) -> bool {
        use KeyCode::*;
        let has_focus = self.dialog.is_open() || interface.memory(|it| it.focused().is_some());
        self.has_a_panel()
            && match key {
                ArrowUp | ArrowDown | ArrowLeft | ArrowRight => !settings.keys.is_bound(key),
                Enter | NumpadEnter | Tab => has_focus,
                Space if self.dialog.is_open() => true,
                _ => interface.text_edit_focused(),
            }
    }

    fn keep_for_the_frame(&mut self, press: Press) {
        if self.presses.len() < MAX_WAITING_PRESSES {
            self.presses.push(press);
        }
    }

    fn toggle_running(&mut self) {
        self.controls.always_runs ^= true;
        self.banners.remark(if self.controls.always_runs { "you now run" } else { "you now walk" });
    }

    pub(super) fn open_chat(&mut self, start: &str) {
        self.chat.open(start);
        self.controls.release_all();
    }

    /// Handles the mouse and key releases. The interface gets these events too.
    fn observe_event(
        &mut self,
        event: &WindowEvent,
        interface: &egui::Context,
        settings: &Settings,
    ) {
        let controls = &mut self.controls;
        let pointer = controls.pointer / interface.pixels_per_point();
        let points_at_land = is_on_the_land(interface, egui::pos2(pointer.x, pointer.y));
        match event {
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), .. },
                ..
            } => controls.release(*key),
            WindowEvent::MouseInput { state, button, .. } if !state.is_pressed() => {
                controls.let_go(*button)
            }
            WindowEvent::MouseInput { .. } if points_at_land => controls.grab(),
            WindowEvent::MouseWheel { delta, .. } if points_at_land => controls.scroll(*delta),
            WindowEvent::CursorMoved { position, .. } => {
                controls.point_at(Vec2::new(position.x as f32, position.y as f32), settings.mouse)
            }
            WindowEvent::Focused(false) => controls.release_all(),
            _ => {}
        }
    }
}
