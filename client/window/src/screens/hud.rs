//! What is written over the land.

use std::time::{Duration, Instant};

use egui::{Align2, Color32, FontId, RichText};
use glam::{Vec2, Vec3};
use waystone_game::land::STONE_HEIGHT_M;
use waystone_session::{Scene, Session, printable};

use super::{GOLD, WARNING, card, sentence};
use crate::camera::{Camera, on_ground};

const MESSAGE_LIFE: Duration = Duration::from_secs(5);
const NAMES_WITHIN_M: f32 = 28.0;
const GATE_SIGNS_WITHIN_M: f32 = 60.0;

#[derive(Default)]
pub(super) struct Hud {
    message: Option<(String, Instant)>,
}

impl Hud {
    pub(super) fn say(&mut self, message: String) {
        self.message = Some((sentence(message), Instant::now()));
    }

    pub(super) fn show(
        &mut self,
        interface: &egui::Context,
        session: &mut Session,
        world: &str,
        now: Instant,
    ) {
        if let Some(scene) = session.scene() {
            card(interface, "place", Align2::LEFT_TOP, [12.0, 12.0], |ui| {
                let at = scene.body().position.round() + 0.0;
                ui.heading(RichText::new(scene.land.name()).color(GOLD));
                ui.add(
                    egui::Label::new(format!("{}  ·  {}, {}", printable(world), at.x, at.y))
                        .extend(),
                );
            });
            let help = "WASD to walk  ·  Shift to run  ·  drag to look  ·  scroll to zoom";
            write(interface, Vec2::new(0.5, 0.98), help, 15.0, Color32::WHITE);
        }
        if card(interface, "leave", Align2::RIGHT_TOP, [-12.0, 12.0], |ui| {
            ui.button("Log out").clicked()
        }) {
            session.log_out(now);
        }

        self.message.take_if(|(_, said)| said.elapsed() > MESSAGE_LIFE);
        let banner = |fill: &mut dyn FnMut(&mut egui::Ui)| {
            card(interface, "banner", Align2::CENTER_TOP, [0.0, 110.0], |ui| {
                ui.set_width(420.0);
                ui.vertical_centered(fill);
            });
        };
        if let Some(trouble) = session.trouble(now) {
            banner(&mut |ui| {
                ui.colored_label(WARNING, sentence(&trouble.reason));
                ui.label(format!("Trying again in {} s", trouble.retry_in.as_secs_f32().ceil()));
                if trouble.may_go_home && ui.button("Go to the first land instead").clicked() {
                    session.go_home();
                }
            });
        } else if let Some((message, _)) = &self.message {
            banner(&mut |ui| drop(ui.label(message)));
        }
    }
}

/// Names over heads, and over each gate the land that it leads to.
pub(super) fn signs(interface: &egui::Context, scene: &Scene, camera: &Camera, now: Instant) {
    let sign = |at: Vec2, height: f32, within: f32, text: &str, colour: Color32| {
        let point = on_ground(&scene.land, at) + Vec3::Y * height;
        let strength = ((within - point.distance(camera.eye)) / 6.0).min(1.0);
        if let Some(spot) = camera.project(point).filter(|_| strength > 0.0) {
            write(interface, spot, text, 15.0, colour.gamma_multiply(strength));
        }
    };
    for gate in &scene.land.plan.gates {
        sign(
            gate.at,
            STONE_HEIGHT_M + 0.5,
            GATE_SIGNS_WITHIN_M,
            &format!("To the {}", gate.to),
            GOLD,
        );
    }
    for other in scene.others() {
        sign(scene.pose_of(other, now).position, 1.95, NAMES_WITHIN_M, &other.name, Color32::WHITE);
    }
}

/// With a shadow, to be read against any land. `spot` is a fraction of the window.
fn write(interface: &egui::Context, spot: Vec2, text: &str, size: f32, colour: Color32) {
    let (painter, at) = (
        interface.layer_painter(egui::LayerId::background()),
        interface.content_rect().lerp_inside(spot.to_array()),
    );
    for (offset, colour) in [(1.0, Color32::from_black_alpha(colour.a())), (0.0, colour)] {
        painter.text(
            at + egui::Vec2::splat(offset),
            Align2::CENTER_BOTTOM,
            text,
            FontId::proportional(size),
            colour,
        );
    }
}
