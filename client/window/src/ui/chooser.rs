//! Where a character chooses their looks. It opens by itself until they have.

use std::f32::consts::{PI, TAU};

use egui::{Align2, Color32, Rect, RichText, Sense, Stroke, StrokeKind, Ui, vec2};
use waystone_game::{Appearance, appearance::Feature};
use waystone_session::{RequestId, Scene};
use winit::keyboard::KeyCode;

use super::{
    FrameContext, capitalised,
    forms::help,
    portrait::Portrait,
    theme::{self, BRONZE, FADED, GOLD, PARCHMENT, WELL},
    widgets::{main_button, pinned, titled, wide_button},
};
use crate::{
    colour::hex,
    stage::{Actor, Gear},
};

const PORTRAIT: egui::Vec2 = vec2(294.0, 420.0);
const ROWS_WIDTH: f32 = 420.0;
const RADIANS_A_SECOND: f32 = 0.6;
const FACES_FOR_S: f32 = 2.0;
const HEAD: [Feature; 4] = [Feature::Skin, Feature::Hair, Feature::Beard, Feature::HairColour];

#[derive(Default)]
pub(crate) struct Chooser {
    /// `Some` while it is on the screen.
    looks: Option<Appearance>,
    /// As they were in the last frame, or before a fight hid it.
    draft: Option<Appearance>,
    /// Until the next login.
    is_put_off: bool,
    is_accepted: bool,
    pub(crate) asked: Option<RequestId>,
    /// The row that the arrows change.
    row: usize,
    portrait: Portrait,
    /// The figure stops turning by itself once the player has turned it.
    was_dragged: bool,
    /// It turns to face the player for a while after a change to its head.
    faces_for_s: f32,
}

impl Chooser {
    pub(crate) fn is_open(&self) -> bool {
        self.looks.is_some()
    }

    /// Returns whether the key was its own.
    pub(crate) fn press(&mut self, key: KeyCode) -> bool {
        let Some(looks) = &mut self.looks else { return false };
        let (feature, rows) = (Feature::ALL[self.row], Feature::ALL.len());
        let index = looks.index(feature) + feature.choices().len();
        match key {
            KeyCode::ArrowUp => self.row = (self.row + rows - 1) % rows,
            KeyCode::ArrowDown | KeyCode::Tab => self.row = (self.row + 1) % rows,
            KeyCode::ArrowLeft => *looks = looks.with(feature, index - 1),
            KeyCode::ArrowRight => *looks = looks.with(feature, index + 1),
            KeyCode::Enter | KeyCode::NumpadEnter => self.is_accepted = true,
            KeyCode::Escape => (self.is_put_off, self.looks) = (true, None),
            _ => return false,
        }
        true
    }

    /// If the zone has refused, the player can ask again.
    pub(crate) fn answered(&mut self, request: RequestId) {
        self.asked.take_if(|asked| *asked == request);
    }

    /// Returns the looks, when they are accepted.
    pub(crate) fn show(
        &mut self,
        cx: &mut FrameContext<'_>,
        scene: &Scene,
        own: Actor<'_>,
    ) -> Option<Appearance> {
        let head =
            |looks: Option<Appearance>| looks.map(|it| HEAD.map(|feature| it.index(feature)));
        if self.draft.is_some() && self.looks.is_some() && head(self.looks) != head(self.draft) {
            self.faces_for_s = FACES_FOR_S;
        }
        self.draft = self.looks.take().or(self.draft);
        if !scene.may_choose_looks() || self.is_put_off || scene.condition.in_fight {
            self.is_accepted = false;
            return None;
        }
        let mut looks = self.draft.unwrap_or_else(|| scene.looks());
        self.turn(cx.time.elapsed_s);
        let area = pinned("chooser", Align2::CENTER_CENTER, [0.0, -10.0]);
        let shown = area.order(egui::Order::Foreground).show(cx.interface, |ui| {
            titled(ui, "Your looks", PORTRAIT.x + ROWS_WIDTH + 16.0, |ui| {
                ui.horizontal_top(|ui| {
                    // Without gear, which would hide what is being chosen.
                    let figure = Actor { looks: Some(looks), gear: Gear::default(), ..own };
                    let portrait = self.portrait.show(ui, cx, &scene.land, figure, PORTRAIT);
                    self.was_dragged |= portrait.dragged();
                    ui.add_space(8.0);
                    ui.vertical(|ui| self.form(ui, &mut looks, cx.time.seconds.to_bits()));
                });
            })
        });
        (self.looks, self.is_put_off) = (Some(looks), shown.inner);
        (std::mem::take(&mut self.is_accepted) && self.asked.is_none()).then_some(looks)
    }

    fn turn(&mut self, elapsed_s: f32) {
        let turned = &mut self.portrait.turned;
        self.faces_for_s -= elapsed_s;
        if self.faces_for_s > 0.0 && !self.was_dragged {
            *turned = ((*turned + PI).rem_euclid(TAU) - PI) * 0.5f32.powf(elapsed_s / 0.1);
        } else if !self.was_dragged {
            *turned += elapsed_s * RADIANS_A_SECOND;
        }
    }

    fn form(&mut self, ui: &mut Ui, looks: &mut Appearance, seed: u32) {
        ui.set_width(ROWS_WIDTH);
        ui.spacing_mut().item_spacing.y = 0.0;
        for (row, feature) in Feature::ALL.into_iter().enumerate() {
            let title = format!("{}: {}", capitalised(feature.name()), looks.choice(feature).name);
            let colour = if row == self.row { GOLD } else { FADED };
            ui.label(RichText::new(title).size(15.0).color(colour));
            if let Some(index) = choices(ui, feature, looks.index(feature)) {
                (*looks, self.row) = (looks.with(feature, index), row);
            }
            ui.add_space(6.0);
        }
        ui.add_space(2.0);
        help(ui, "You choose once. The arrows change, and Escape leaves it for later.");
        ui.add_space(6.0);
        ui.columns_const(|[left, right]| {
            if wide_button(left, "Shuffle").clicked() {
                *looks = Appearance::from_seed(seed);
            }
            self.is_accepted |= main_button(right, "Accept (Enter)").clicked();
        });
    }
}

/// A row of swatches or words. Returns the one that was clicked.
fn choices(ui: &mut Ui, feature: Feature, chosen: usize) -> Option<usize> {
    let (row, _) = ui.allocate_exact_size(vec2(ROWS_WIDTH, 26.0), Sense::hover());
    let (all, font) = (feature.choices(), theme::body(15.0));
    // A word gets room by its length.
    let share = |index: usize| all[index].rgb.map_or(all[index].name.len() as f32 + 2.5, |_| 1.0);
    let unit = (ROWS_WIDTH + 3.0) / (0..all.len()).map(share).sum::<f32>();
    let (mut corner, mut clicked) = (row.min, None);
    for (index, choice) in all.iter().enumerate() {
        let rect = Rect::from_min_size(corner, vec2(share(index) * unit - 3.0, row.height()));
        corner.x += share(index) * unit;
        let response = ui.interact(rect, egui::Id::unique((feature.name(), index)), Sense::CLICK);
        let (edge, ground) = match index == chosen {
            true => (Stroke::new(2.0, GOLD), ui.visuals().selection.bg_fill),
            false => (Stroke::new(1.0, if response.hovered() { GOLD } else { BRONZE }), WELL),
        };
        ui.painter().rect(rect, 4, ground, edge, StrokeKind::Inside);
        match choice.rgb.map(|rgb| theme::opaque(hex(rgb))) {
            Some(colour) => swatch(ui, rect, colour, index == chosen),
            None => {
                let middle = Align2::CENTER_CENTER;
                ui.painter().text(rect.center(), middle, choice.name, font.clone(), PARCHMENT);
            }
        }
        clicked = clicked.or(response.clicked().then_some(index));
    }
    clicked
}

fn swatch(ui: &Ui, rect: Rect, colour: Color32, is_chosen: bool) {
    ui.painter().rect_filled(rect.shrink(if is_chosen { 4.0 } else { 1.0 }), 3, colour);
}
