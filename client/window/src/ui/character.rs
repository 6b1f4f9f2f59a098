//! The character screen: a figure to turn about, its equipment, and what that adds up to.

use egui::{Grid, RichText, Ui, vec2};
use glam::Vec2;
use waystone_game::{content::Slot, objects::Parent};
use waystone_session::Scene;

use super::{
    FrameContext, bag::Bag, forms::side_panel, portrait::Portrait, theme::FADED, tooltip, vitals,
};
use crate::stage::Actor;

#[derive(Default)]
pub(crate) struct CharacterSheet {
    portrait: Portrait,
}

impl CharacterSheet {
    /// Returns whether it stays open.
    pub(crate) fn show(
        &mut self,
        cx: &mut FrameContext<'_>,
        scene: &Scene,
        own: Actor<'_>,
        bag: &mut Bag,
        world: &str,
    ) -> bool {
        side_panel(cx.interface, own.name, 560.0, |ui| {
            ui.horizontal_top(|ui| {
                slots(ui, cx, scene, bag, [Slot::Head, Slot::Body, Slot::Legs]);
                self.portrait.show(ui, cx, &scene.land, own, vec2(196.0, 280.0));
                slots(ui, cx, scene, bag, [Slot::Weapon, Slot::OffHand, Slot::Trinket]);
                ui.add_space(6.0);
                numbers(ui, scene, own.pose.position, world);
            });
        })
    }
}

fn slots(ui: &mut Ui, cx: &mut FrameContext<'_>, scene: &Scene, bag: &mut Bag, slots: [Slot; 3]) {
    ui.vertical(|ui| {
        for slot in slots {
            ui.add_space(26.0);
            bag.slot(ui, cx, scene, &scene.bag, Parent::worn(slot));
        }
    });
}

fn numbers(ui: &mut Ui, scene: &Scene, spot: Vec2, world: &str) {
    let (condition, outfit, weapon) = (&scene.condition, &scene.outfit, scene.weapon());
    let ((gained, needed), stops) = (vitals::progress(scene), outfit.resistance());
    let damage =
        tooltip::damage(weapon, condition.level, &scene.land.content) as f32 * outfit.power();
    let percent = |share: f32| format!("{:.0}%", share * 100.0);
    // Adding 0 turns -0 into 0.
    let spot = spot.round() + 0.0;
    let rows = [
        ("Level", condition.level.to_string()),
        ("Experience", format!("{gained} / {needed}")),
        ("Health", format!("{} / {}", condition.health, condition.max_health)),
        ("Damage", format!("{damage:.0} in {} s", weapon.swing_ms as f32 / 1000.0)),
        ("Power", format!("+{}%", outfit.stats.power)),
        ("Armour", format!("{} (stops {})", outfit.stats.armour, percent(stops.physical))),
        ("Against magic", percent(stops.magical)),
        ("Against poison", percent(stops.poison)),
        ("Gold", scene.gold().to_string()),
        ("Land", format!("{}, {world}", scene.land.name())),
        ("Position", format!("{}, {}", spot.x, spot.y)),
    ];
    Grid::new("numbers").spacing([14.0, 4.0]).show(ui, |ui| {
        for (name, value) in rows {
            ui.label(RichText::new(name).size(16.0).color(FADED));
            ui.label(RichText::new(value).size(16.0));
            ui.end_row();
        }
    });
}
