//! The two screens, and going from one to the other.

mod hud;
mod login;
mod play;
mod signs;

use egui::{Color32, CornerRadius, FontId, TextStyle};
use waystone_session::Gateway;
use winit::event::WindowEvent;

use crate::render::{Picture, Renderer};
use login::LoginScreen;
use play::PlayScreen;

const GOLD: Color32 = Color32::from_rgb(240, 205, 130);
const BLOOD: Color32 = Color32::from_rgb(190, 48, 42);
const WARNING: Color32 = Color32::from_rgb(255, 150, 130);

pub(crate) struct Screens {
    login: LoginScreen,
    play: Option<PlayScreen>,
}

impl Screens {
    pub(crate) fn new(gateway: Gateway) -> Self {
        Self { login: LoginScreen::new(gateway), play: None }
    }

    pub(crate) fn on_event(&mut self, event: &WindowEvent, taken: bool) {
        if let Some(play) = &mut self.play {
            play.on_event(event, taken);
        }
    }

    pub(crate) fn frame(
        &mut self,
        interface: &egui::Context,
        renderer: &mut Renderer,
    ) -> Option<Picture> {
        let picture = match &mut self.play {
            None => {
                self.play = self.login.show(interface);
                None
            }
            Some(play) => match play.show(interface, renderer) {
                Ok(picture) => picture,
                Err(ending) => {
                    self.login.return_after(&ending);
                    self.play = None;
                    None
                }
            },
        };
        picture.or_else(|| self.login.backdrop(interface, renderer))
    }

    /// Waits until the character is saved.
    pub(crate) fn log_out(self) {
        if let Some(play) = self.play {
            tokio::runtime::Handle::current().block_on(play.into_player().log_out());
        }
    }
}

pub(crate) fn dress(interface: &egui::Context) {
    interface.set_theme(egui::Theme::Dark);
    interface.all_styles_mut(|style| {
        for (text, size) in
            [(TextStyle::Body, 16.0), (TextStyle::Button, 16.0), (TextStyle::Heading, 22.0)]
        {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.spacing.item_spacing = [8.0, 8.0].into();
        style.spacing.button_padding = [12.0, 6.0].into();
        style.interaction.selectable_labels = false;
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(225);
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(235);
    });
}

/// A dark card, pinned to some part of the window.
fn card<T>(
    interface: &egui::Context,
    name: &str,
    anchor: egui::Align2,
    offset: [f32; 2],
    fill: impl FnOnce(&mut egui::Ui) -> T,
) -> T {
    let frame = egui::Frame::new()
        .fill(Color32::from_rgba_unmultiplied(16, 18, 24, 235))
        .corner_radius(CornerRadius::same(8));
    let area = egui::Area::new(egui::Id::unique(name)).anchor(anchor, offset);
    area.show(interface, |ui| frame.inner_margin(14).show(ui, fill).inner).inner
}

fn aspect(interface: &egui::Context) -> f32 {
    interface.content_rect().aspect_ratio().max(0.1)
}

/// The libraries' messages are written to follow "error: ". On a screen they stand alone.
fn sentence(message: impl ToString) -> String {
    let message = message.to_string();
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
