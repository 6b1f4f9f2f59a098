//! The settings window. Every change takes effect as it is made.

use std::ops::RangeInclusive;

use egui::{Align2, Button, Grid, Order, Slider, Ui, vec2};
use winit::{
    event::WindowEvent,
    keyboard::{KeyCode, PhysicalKey},
};

use super::{
    Weather,
    theme::FADED,
    widgets::{pinned, small_warnings, titled},
};
use crate::{
    IN_A_BROWSER, Quality,
    settings::{Action, Keys, SCALES, SENSITIVITIES, Settings, key_name},
};

const PROMPT: &str = "Press a key, or Escape";

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Video,
    Sound,
    Controls,
    Atmosphere,
}

#[derive(Default)]
pub(crate) struct SettingsWindow {
    pub(crate) is_open: bool,
    /// The next key that is pressed becomes this action's.
    rebinding: Option<Action>,
    page: Page,
}

impl SettingsWindow {
    /// Whether the event was a key to bind, or the Escape that closes this window.
    pub(crate) fn takes(&mut self, event: &WindowEvent, keys: &mut Keys) -> bool {
        let WindowEvent::KeyboardInput { event, is_synthetic: false, .. } = event else {
            return false;
        };
        let PhysicalKey::Code(key) = event.physical_key else { return false };
        if !self.is_open || !event.state.is_pressed() || event.repeat {
            return false;
        }
        match self.rebinding.take() {
            Some(action) => keys.bind(action, key),
            None if key == KeyCode::Escape => self.is_open = false,
            None => return false,
        }
        true
    }

    pub(crate) fn show(
        &mut self,
        interface: &egui::Context,
        settings: &mut Settings,
        quality: Quality,
        weather: Option<&mut Weather>,
        complaints: &[String],
    ) {
        self.rebinding.take_if(|_| !self.is_open || self.page != Page::Controls);
        if !self.is_open {
            return;
        }
        // To one side, so that the land can be seen as it changes.
        pinned("settings", Align2::RIGHT_TOP, [-24.0, 24.0]).order(Order::Foreground).show(
            interface,
            |ui| {
                self.is_open = !titled(ui, "Settings", 430.0, |ui| {
                    ui.horizontal(|ui| {
                        for page in [Page::Video, Page::Sound, Page::Controls, Page::Atmosphere] {
                            ui.selectable_value(&mut self.page, page, format!("{page:?}"));
                        }
                    });
                    ui.separator();
                    match (self.page, weather) {
                        (Page::Video, _) => table(ui, |ui| video(ui, settings, quality)),
                        (Page::Sound, _) => table(ui, |ui| sound(ui, settings)),
                        (Page::Controls, _) => self.controls(ui, settings),
                        (Page::Atmosphere, Some(weather)) => weather.edit(ui),
                        (Page::Atmosphere, None) => {
                            _ = ui.colored_label(FADED, "Enter a world to change its weather.")
                        }
                    }
                    small_warnings(ui, complaints);
                });
            },
        );
    }

    fn controls(&mut self, ui: &mut Ui, settings: &mut Settings) {
        table(ui, |ui| {
            share(ui, "Mouse sensitivity", &mut settings.mouse.sensitivity, SENSITIVITIES);
            switch(ui, "Invert up and down", &mut settings.mouse.invert);
            for (action, _, name) in Action::ALL {
                let is_waiting = self.rebinding == Some(action);
                let key =
                    if is_waiting { PROMPT.to_owned() } else { key_name(settings.keys.of(action)) };
                ui.label(name);
                if ui.add_sized(vec2(240.0, 28.0), Button::new(key).selected(is_waiting)).clicked()
                {
                    self.rebinding = Some(action).filter(|_| !is_waiting);
                }
                ui.end_row();
            }
        });
        if ui.button("Reset keys").clicked() {
            settings.keys = Keys::default();
        }
    }
}

fn video(ui: &mut Ui, settings: &mut Settings, in_use: Quality) {
    let video = &mut settings.video;
    ui.label("Quality");
    ui.horizontal(|ui| {
        for quality in Quality::ALL {
            if ui.selectable_label(quality == in_use, format!("{quality:?}")).clicked() {
                video.quality = Some(quality);
            }
        }
    });
    ui.end_row();
    switch(ui, "Full screen", &mut video.full_screen);
    if !IN_A_BROWSER {
        switch(ui, "Vsync", &mut video.vsync);
    }
    share(ui, "Interface scale", &mut video.interface_scale, SCALES);
    switch(ui, "Frame and network", &mut video.overlay);
}

fn sound(ui: &mut Ui, settings: &mut Settings) {
    share(ui, "Everything", &mut settings.volume.master, 0.0..=1.0);
    share(ui, "Effects", &mut settings.volume.effects, 0.0..=1.0);
    share(ui, "Surroundings", &mut settings.volume.surroundings, 0.0..=1.0);
}

pub(super) fn table(ui: &mut Ui, rows: impl FnOnce(&mut Ui)) {
    Grid::new("table")
        .min_col_width(140.0)
        .min_row_height(30.0)
        .spacing([12.0, 4.0])
        .show(ui, rows);
}

fn switch(ui: &mut Ui, name: &str, value: &mut bool) {
    ui.label(name);
    ui.checkbox(value, "");
    ui.end_row();
}

fn share(ui: &mut Ui, name: &str, value: &mut f32, range: RangeInclusive<f32>) {
    ui.label(name);
    ui.horizontal(|ui| {
        ui.add(Slider::new(value, range).max_decimals(2).show_value(false));
        ui.label(format!("{:.0}%", *value * 100.0));
    });
    ui.end_row();
}

#[cfg(test)]
mod tests {
    use egui::{Context, Id, Pos2, RawInput, Rect, Shape};

    use super::*;

    /// Where the window is, and each text that is in it, with whether all of it can be read.
    fn shown(mut window: SettingsWindow, screen: Rect) -> (Rect, Vec<(String, bool)>) {
        let (interface, mut settings, mut texts) =
            (Context::default(), Settings::default(), vec![]);
        crate::ui::dress(&interface);
        settings.keys.bind(Action::Run, KeyCode::NumpadSubtract);
        for _ in 0..4 {
            let input = RawInput { screen_rect: Some(screen), ..RawInput::default() };
            let output = interface
                .run_ui(input, |ui| window.show(ui.ctx(), &mut settings, Quality::Low, None, &[]));
            texts.clear();
            for clipped in &output.shapes {
                if let Shape::Text(text) = &clipped.shape {
                    let is_inside = clipped.clip_rect.contains_rect(text.visual_bounding_rect());
                    texts.push((text.galley.text().to_owned(), is_inside && !text.galley.elided));
                }
            }
            output.drop_without_applying_deltas();
        }
        (interface.memory(|memory| memory.area_rect(Id::unique("settings"))).unwrap(), texts)
    }

    #[test]
    fn the_prompt_for_a_key_and_a_long_keys_name_are_shown_whole() {
        let rebinding = Some(Action::Attack);
        let window = SettingsWindow { is_open: true, page: Page::Controls, rebinding };
        let (_, texts) = shown(window, Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 720.0)));
        for text in [PROMPT, "NumpadSubtract"] {
            assert!(texts.contains(&(text.to_owned(), true)), "{texts:?}");
        }
    }

    #[test]
    fn every_page_stays_on_the_screen_at_the_largest_scale() {
        for points in [vec2(1280.0, 720.0), vec2(1000.0, 620.0)] {
            let screen = Rect::from_min_size(Pos2::ZERO, points / *SCALES.end());
            for page in [Page::Video, Page::Sound, Page::Controls] {
                let (rect, _) =
                    shown(SettingsWindow { is_open: true, page, rebinding: None }, screen);
                assert!(screen.contains_rect(rect), "{page:?} is at {rect} on {screen}");
            }
        }
    }
}
