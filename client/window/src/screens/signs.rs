//! What is written over things in the land: names, health, damage and where gates lead.

use std::time::Instant;

use egui::{Align2, Color32, FontId, LayerId, Pos2, Rect};
use glam::{Vec2, Vec3};
use waystone_game::land::STONE_HEIGHT_M;
use waystone_proto::{UnitId, v1::UnitKind};
use waystone_session::{Flash, Other, Scene};

use super::{BLOOD, GOLD, WARNING};
use crate::camera::{Camera, on_ground};

const NAMES_WITHIN_M: f32 = 28.0;
const GATE_SIGNS_WITHIN_M: f32 = 60.0;
const DAMAGE_SHOWS_S: f32 = 1.0;
const CLICK_WITHIN_POINTS: f32 = 60.0;

pub(super) struct Signs<'a> {
    pub(super) interface: &'a egui::Context,
    pub(super) scene: &'a Scene,
    pub(super) camera: Camera,
    pub(super) now: Instant,
}

impl Signs<'_> {
    pub(super) fn show(&self) {
        for gate in &self.scene.land.plan.gates {
            if let Some((spot, strength)) =
                self.spot(gate.at, STONE_HEIGHT_M + 0.5, GATE_SIGNS_WITHIN_M)
            {
                write(
                    self.interface,
                    spot,
                    &format!("To the {}", gate.to),
                    15.0,
                    GOLD.gamma_multiply(strength),
                );
            }
        }
        self.scene
            .others()
            .filter(|other| other.state().health > 0)
            .for_each(|other| self.name_and_health(other));
        for (age, flash) in self.scene.flashes(self.now).filter(|(age, _)| *age < DAMAGE_SHOWS_S) {
            let Flash::Hit(hit) = flash else { continue };
            let (at, colour) = match self.scene.other(UnitId(hit.unit)) {
                Some(other) => (self.position(other), Color32::WHITE),
                None if hit.unit == self.scene.unit.0 => {
                    (self.scene.own_pose(self.now).position, WARNING)
                }
                None => continue,
            };
            if let Some((spot, strength)) = self.spot(at, 1.4 + age * 1.4, NAMES_WITHIN_M) {
                let strength = strength * (3.0 - 3.0 * age / DAMAGE_SHOWS_S).min(1.0);
                write(
                    self.interface,
                    spot,
                    &hit.damage.to_string(),
                    24.0,
                    colour.gamma_multiply(strength),
                );
            }
        }
    }

    /// If there was a click on the land, the monster that it was on.
    pub(super) fn clicked(&self) -> Option<Option<UnitId>> {
        let click = self.interface.input(|input| {
            input.pointer.interact_pos().filter(|_| input.pointer.primary_clicked())
        });
        let click = click.filter(|_| !self.interface.egui_wants_pointer_input())?;
        let monsters =
            self.scene.others().filter(|other| other.is_living_monster()).filter_map(|monster| {
                let (spot, _) = self.spot(self.position(monster), 1.0, f32::MAX)?;
                Some((on_screen(self.interface, spot).distance(click), monster.state().id))
            });
        let nearest = monsters
            .filter(|(off, _)| *off < CLICK_WITHIN_POINTS)
            .min_by(|a, b| a.0.total_cmp(&b.0));
        Some(nearest.map(|(_, id)| id))
    }

    fn name_and_health(&self, other: &Other) {
        let creature = self
            .scene
            .land
            .content
            .bestiary
            .named(&other.name)
            .filter(|_| other.kind != UnitKind::Player);
        let height = 0.25 + 1.8 * creature.map_or(1.0, |creature| creature.size);
        let Some((spot, strength)) = self.spot(self.position(other), height, NAMES_WITHIN_M) else {
            return;
        };
        let colour = if creature.is_some() { WARNING } else { Color32::WHITE };
        write(self.interface, spot, &other.name, 15.0, colour.gamma_multiply(strength));

        let part = f32::from(other.state().health) / other.max_health as f32;
        if part < 1.0 {
            let whole = Rect::from_center_size(
                on_screen(self.interface, spot) + egui::vec2(0.0, 4.0),
                egui::vec2(56.0, 6.0),
            );
            let painter = self.interface.layer_painter(LayerId::background());
            painter.rect_filled(whole.expand(1.0), 2, Color32::BLACK.gamma_multiply(strength));
            painter.rect_filled(
                whole.split_left_right_at_fraction(part).0,
                2,
                BLOOD.gamma_multiply(strength),
            );
        }
    }

    fn position(&self, other: &Other) -> Vec2 {
        self.scene.pose_of(other, self.now).position
    }

    /// Where a point above the ground shows, and how strongly: it fades out towards `within`.
    fn spot(&self, at: Vec2, height: f32, within: f32) -> Option<(Vec2, f32)> {
        let point = on_ground(&self.scene.land, at) + Vec3::Y * height;
        let strength = ((within - point.distance(self.camera.eye)) / 6.0).min(1.0);
        Some((self.camera.project(point).filter(|_| strength > 0.0)?, strength))
    }
}

/// With a shadow, to be read against any land. `spot` is a fraction of the window.
pub(super) fn write(interface: &egui::Context, spot: Vec2, text: &str, size: f32, colour: Color32) {
    let painter = interface.layer_painter(LayerId::background());
    for (offset, colour) in [(1.0, Color32::from_black_alpha(colour.a())), (0.0, colour)] {
        let at = on_screen(interface, spot) + egui::Vec2::splat(offset);
        painter.text(at, Align2::CENTER_BOTTOM, text, FontId::proportional(size), colour);
    }
}

fn on_screen(interface: &egui::Context, spot: Vec2) -> Pos2 {
    interface.content_rect().lerp_inside(spot.to_array())
}
