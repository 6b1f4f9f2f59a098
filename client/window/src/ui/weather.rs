//! The atmosphere editor. What it changes is the player's own view, until they leave the land.

use egui::{Grid, Slider, Ui};
use glam::Vec3;
use waystone_game::content::Look;

use super::settings::table;
use crate::Preset;

const FURTHEST_FOG_M: f32 = 300.0;

pub(crate) struct Weather {
    pub(crate) look: Look,
    /// The land's look at noon, and at this hour.
    own: Look,
    by_the_clock: Look,
}

impl Weather {
    pub(crate) fn of(look: &Look) -> Self {
        Self { look: look.clone(), own: look.clone(), by_the_clock: look.clone() }
    }

    /// Once the player has changed anything, the hour no longer does.
    pub(crate) fn follow(&mut self, by_the_clock: Look) {
        if self.look == self.by_the_clock {
            self.look = by_the_clock.clone();
        }
        self.by_the_clock = by_the_clock;
    }

    pub(super) fn edit(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let presets = Preset::ALL.map(|preset| (format!("{preset:?}"), preset.over(&self.own)));
            let reset = ("Reset".to_owned(), self.by_the_clock.clone());
            for (name, look) in presets.into_iter().chain([reset]) {
                if ui.add(egui::Button::new(name).selected(look == self.look)).clicked() {
                    self.look = look;
                }
            }
        });
        table(ui, |ui| self.sliders(ui));
        ui.separator();
        let Look { sky, sunlight, ambient, sand, grass, rock, snow, sea, tree_tint, .. } =
            &mut self.look;
        let rows = [
            [("Sky", sky), ("Sunlight", sunlight), ("Ambient", ambient)],
            [("Sand", sand), ("Grass", grass), ("Rock", rock)],
            [("Snow", snow), ("Sea", sea), ("Trees", tree_tint)],
        ];
        Grid::new("colours").min_col_width(62.0).show(ui, |ui| {
            for row in rows {
                for (name, colour) in row {
                    ui.label(name);
                    if let Some(rgb) = colour.0.first_chunk_mut() {
                        ui.color_edit_button_srgb(rgb);
                    }
                }
                ui.end_row();
            }
        });
    }

    fn sliders(&mut self, ui: &mut Ui) {
        let look = &mut self.look;
        let mut row = |name: &str, value: &mut f32, range, unit: &str| {
            ui.label(name);
            let shown = format!("{value:.0}{unit}");
            let slider =
                Slider::new(value, range).clamping(egui::SliderClamping::Edits).show_value(false);
            let changed = ui.horizontal(|ui| (ui.add(slider).changed(), ui.label(shown)).0).inner;
            ui.end_row();
            changed
        };
        if row("Fog begins", &mut look.fog_near, 0.0..=FURTHEST_FOG_M - 1.0, " m") {
            look.fog_far = look.fog_far.max(look.fog_near + 1.0);
        }
        if row("Fog ends", &mut look.fog_far, 10.0..=FURTHEST_FOG_M, " m") {
            look.fog_near = look.fog_near.min(look.fog_far - 1.0);
        }
        let mut bearing = look.sun.x.atan2(-look.sun.z).to_degrees().rem_euclid(360.0);
        let mut height = look.sun.y.asin().to_degrees();
        if row("Sun's bearing", &mut bearing, 0.0..=359.0, "°")
            | row("Sun's height", &mut height, 2.0..=89.0, "°")
        {
            let ((east, north), (up, level)) =
                (bearing.to_radians().sin_cos(), height.to_radians().sin_cos());
            look.sun = Vec3::new(east * level, up, -north * level);
        }
    }
}
