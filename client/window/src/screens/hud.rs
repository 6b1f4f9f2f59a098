//! The cards and banners round the edge of the game.

use std::time::{Duration, Instant};

use egui::{Align2, Color32, ProgressBar, RichText};
use glam::Vec2;
use waystone_session::{Condition, Scene, Session, printable};

use super::{BLOOD, GOLD, WARNING, card, sentence, signs::write};

const MESSAGE_LIFE: Duration = Duration::from_secs(5);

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
                condition(ui, scene);
            });
            let help = "WASD to walk  ·  Shift to run  ·  Space to attack  ·  \
                        click to target  ·  drag to look  ·  scroll to zoom";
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
        } else if let Some(time) = session.scene().and_then(|scene| scene.condition.returns_in) {
            banner(&mut |ui| {
                drop(ui.label(format!(
                    "You have fallen, and return in {} s.",
                    time.as_secs_f32().ceil()
                )))
            });
        } else if let Some((message, _)) = &self.message {
            banner(&mut |ui| drop(ui.label(message)));
        }
    }
}

fn condition(ui: &mut egui::Ui, scene: &Scene) {
    let Condition { health, max_health, level, experience, weapon, afflictions, .. } =
        scene.condition;
    let content = &scene.land.content;
    let bar = |part: f32, height, colour| {
        ProgressBar::new(part)
            .desired_width(200.0)
            .desired_height(height)
            .corner_radius(3)
            .fill(colour)
    };
    ui.add(
        bar(health as f32 / max_health as f32, 20.0, BLOOD)
            .text(format!("{health} / {max_health}")),
    );
    let [begun, next] = [level, level + 1].map(|level| content.rules.experience_for(level));
    ui.add(bar((experience - begun) as f32 / (next - begun) as f32, 6.0, GOLD));

    let held = content.items.get(weapon).map_or("", |item| &item.name);
    ui.add(egui::Label::new(format!("Level {level}  ·  {held}")).extend());
    for name in afflictions.names() {
        ui.colored_label(WARNING, name);
    }
}
