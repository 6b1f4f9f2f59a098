//! The world's best, by level and by bosses.

use egui::{Grid, RichText, Ui, vec2};
use waystone_proto::v1::Standing;
use waystone_session::{Scene, printable};

use super::{
    focus,
    forms::{column, side_panel},
    theme::{FADED, GOLD, PARCHMENT},
    widgets::caption,
};

const WIDTH: f32 = 580.0;
const GUILD_CHARS: usize = 14;

#[derive(Default)]
pub(crate) struct Rankings {
    by_bosses: bool,
}

impl Rankings {
    /// Returns whether it stays open.
    pub(crate) fn show(&mut self, interface: &egui::Context, scene: &Scene) -> bool {
        side_panel(interface, "Rankings", WIDTH, |ui| {
            ui.horizontal(|ui| {
                ui.selectable_value(&mut self.by_bosses, false, "By level");
                ui.selectable_value(&mut self.by_bosses, true, "By bosses");
            });
            let all = scene.rankings.as_ref();
            let standings =
                all.map(|all| if self.by_bosses { &all.by_bosses } else { &all.by_level });
            column(ui, "standings", vec2(WIDTH, 320.0), |ui| match standings {
                None => _ = ui.colored_label(FADED, "Asking…"),
                Some(none) if none.is_empty() => {
                    _ = ui.colored_label(FADED, "Nobody is ranked yet.")
                }
                Some(standings) => table(ui, standings, scene),
            });
        })
    }
}

fn table(ui: &mut Ui, standings: &[Standing], scene: &Scene) {
    Grid::new("standings").spacing([18.0, 4.0]).min_col_width(20.0).show(ui, |ui| {
        for heading in ["", "Name", "Guild", "Level", "Experience", "Bosses"] {
            caption(ui, heading);
        }
        ui.end_row();
        for (Standing { name, experience, bosses, guild }, rank) in standings.iter().zip(1..) {
            let (name, level) = (printable(name), scene.land.content.rules.level(*experience));
            let (name, colour) = if name == scene.name {
                (format!("{name} (you)"), GOLD)
            } else {
                (name, PARCHMENT)
            };
            let numbers = [level.into(), *experience, *bosses].map(|number| number.to_string());
            for cell in [format!("{rank}."), name, shortened(guild)].into_iter().chain(numbers) {
                let label = egui::Label::new(RichText::new(cell).color(colour));
                let cell = ui.add(label.sense(egui::Sense::focusable_noninteractive()));
                focus::keep_in_view(&cell);
            }
            ui.end_row();
        }
    });
}

/// The longest names of a player and of a guild do not fit side by side.
fn shortened(guild: &str) -> String {
    match guild.char_indices().nth(GUILD_CHARS) {
        Some((end, _)) => format!("{}…", &guild[..end]),
        None => guild.to_owned(),
    }
}
