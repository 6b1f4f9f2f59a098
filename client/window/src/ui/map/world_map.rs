//! The whole land, with all that the player has found in it.

use egui::{
    Align2, Color32, Painter, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, emath::RectTransform, vec2,
};
use glam::Vec2;
use waystone_game::{QuestState, land::HALF_M};
use waystone_session::{Ask, Scene};

use super::{
    Overview,
    pins::{Kind, Pin},
    points, travel,
};
use crate::ui::{
    FrameContext,
    forms::{column, help},
    theme::{self, BRONZE, FADED, GOLD, INK, PARCHMENT, PARTY},
    widgets::{pinned, room_in_a_panel, titled},
};

const MARGIN: f32 = 216.0;
const LARGEST: f32 = 760.0;
const ZOOMS: [(f32, &str); 3] = [(1.0, "Island"), (2.0, "Region"), (6.0, "Near")];
const POINTS_WITHIN: f32 = 11.0;
const LEGEND: [(Kind, &str); 9] = [
    (Kind::Stop { is_followed: true }, "Next stop"),
    (Kind::Giver(QuestState::Offered), "New quest"),
    (Kind::Giver(QuestState::Done), "Hand in"),
    (Kind::Gate(GOLD), "Gate"),
    (Kind::Landmark, "Landmark"),
    (Kind::Camp, "Camp"),
    (Kind::Trainer, "Trainer"),
    (Kind::Lair, "Boss"),
    (Kind::Companion { is_dead: false }, "Party"),
];

pub(crate) struct WorldMap {
    /// One of [`ZOOMS`].
    zoom: usize,
}

impl Default for WorldMap {
    fn default() -> Self {
        Self { zoom: 1 }
    }
}

impl WorldMap {
    /// Returns whether it stays open. A click on the chart sets `destination`.
    pub(crate) fn show(
        &mut self,
        cx: &mut FrameContext<'_>,
        scene: &Scene,
        overview: &Overview,
        destination: &mut Option<Vec2>,
    ) -> bool {
        let room = room_in_a_panel(cx.interface) - vec2(MARGIN + 8.0, 16.0);
        let (side, mut journey) = (room.min_elem().clamp(160.0, LARGEST), None);
        let area = pinned("map", Align2::CENTER_CENTER, [0.0, 0.0]).order(egui::Order::Foreground);
        let shown = area.show(cx.interface, |ui| {
            titled(ui, scene.land.name(), side + MARGIN + 8.0, |ui| {
                ui.horizontal_top(|ui| {
                    if let Some((spot, pin)) = self.chart(ui, overview, side) {
                        journey = pin.and_then(|pin| travel_to(pin, scene));
                        *destination =
                            journey.is_none().then(|| pin.map_or(spot, |pin| beside(pin, scene)));
                    }
                    column(ui, "margin", vec2(MARGIN, side), |ui| {
                        ui.spacing_mut().item_spacing = vec2(4.0, 3.0);
                        journey = travel::waystones(ui, scene).or(journey.take());
                        ui.separator();
                        self.margin(ui, scene.land.is_dungeon());
                    });
                });
            })
        });
        let stays_open = !shown.inner && journey.is_none() && destination.is_none();
        cx.asks.extend(journey);
        stays_open
    }

    /// Returns the spot that was clicked, and the pin on it.
    fn chart<'a>(
        &self,
        ui: &mut Ui,
        overview: &'a Overview,
        side: f32,
    ) -> Option<(Vec2, Option<&'a Pin>)> {
        let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(side), Sense::CLICK);
        // No scale shows more than the whole chart.
        let (chart, own) = (overview.chart, overview.own.position);
        let half_m = (HALF_M / ZOOMS[self.zoom].0).min(chart.half_m);
        let slack = Vec2::splat(chart.half_m - half_m);
        let middle = own.clamp(chart.middle - slack, chart.middle + slack);
        let shown =
            Rect::from_center_size(points(middle).to_pos2(), egui::Vec2::splat(2.0 * half_m));
        let to_screen = RectTransform::from_to(shown, rect);
        let place = |spot: Vec2| to_screen * points(spot).to_pos2();

        let painter = ui.painter().with_clip_rect(rect);
        let part = Rect::from_min_max(
            chart.place_of(shown.min.to_vec2()),
            chart.place_of(shown.max.to_vec2()),
        );
        painter.image(chart.id, rect, part, Color32::WHITE);
        painter.rect_stroke(rect, 0, Stroke::new(1.5, BRONZE), StrokeKind::Inside);
        let pins: Vec<_> = overview.pins.iter().map(|pin| (place(pin.at), pin)).collect();
        pins.iter().for_each(|(at, pin)| pin.kind.paint(&painter, *at));
        name(&painter, &pins);
        overview.paint_the_player(&painter, place(overview.own.position));

        let pointer = response.interact_pointer_pos().or(response.hover_pos())?;
        let near: Vec<_> =
            pins.iter().filter(|(at, _)| at.distance(pointer) < POINTS_WITHIN).collect();
        if !near.is_empty() {
            response.clone().on_hover_ui_at_pointer(|ui| {
                near.iter().rev().for_each(|(_, pin)| _ = ui.label(&pin.name));
            });
        }
        let spot = to_screen.inverse() * pointer;
        let nearest = near
            .iter()
            .rev()
            .min_by(|a, b| a.0.distance(pointer).total_cmp(&b.0.distance(pointer)));
        response.clicked().then(|| (Vec2::new(spot.x, spot.y), nearest.map(|(_, pin)| *pin)))
    }

    fn margin(&mut self, ui: &mut Ui, is_indoors: bool) {
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 9.0;
            for (zoom, (_, name)) in ZOOMS.into_iter().enumerate() {
                match zoom {
                    0 if is_indoors => {}
                    1 if is_indoors => _ = ui.selectable_value(&mut self.zoom, zoom, "Halls"),
                    _ => _ = ui.selectable_value(&mut self.zoom, zoom, name),
                }
            }
        });
        ui.add_space(4.0);
        for pair in LEGEND.chunks(2) {
            let (row, _) = ui.allocate_exact_size(vec2(MARGIN, 21.0), Sense::hover());
            for (&(kind, name), x) in pair.iter().zip([11.0, 11.0 + MARGIN / 2.0]) {
                let at = row.left_center() + vec2(x, 0.0);
                kind.paint(ui.painter(), at);
                ui.painter().text(
                    at + vec2(15.0, 0.0),
                    Align2::LEFT_CENTER,
                    name,
                    theme::body(15.0),
                    FADED,
                );
            }
        }
        help(ui, "Click the map to run there. Places appear as you come near them.");
    }
}

/// Short of anyone or any building that stands there, unless it leads somewhere.
fn beside(pin: &Pin, scene: &Scene) -> Vec2 {
    let people = scene.land.npcs().iter().map(|(at, _)| (*at, 1.5));
    let buildings =
        scene.land.landmarks().iter().filter(|it| it.plan.model.is_some()).map(|it| (it.at, 4.5));
    let room = people.chain(buildings).find(|(at, _)| *at == pin.at).map_or(0.0, |(_, room)| room);
    let short = pin.at.move_towards(scene.body().position, room);
    match scene.land.gate_within(pin.at, room).filter(|gate| gate.doorway.is_some()) {
        Some(door) => door.at,
        None if scene.land.is_walkable(short) => short,
        None => pin.at,
    }
}

fn travel_to(pin: &Pin, scene: &Scene) -> Option<Ask> {
    travel::journey(scene, &pin.name).filter(|_| pin.kind == Kind::Waystone)
}

/// The most important first, each on whichever side of its pin has room.
fn name(painter: &Painter, pins: &[(Pos2, &Pin)]) {
    let named = || pins.iter().rev().filter(|(_, pin)| pin.kind != Kind::Camp);
    let mut taken: Vec<_> =
        named().map(|(at, _)| Rect::from_center_size(*at, vec2(15.0, 15.0))).collect();
    for (at, pin) in named() {
        let colour = match pin.kind {
            Kind::Stop { .. } | Kind::Giver(_) => GOLD,
            Kind::Companion { .. } => PARTY,
            _ => PARCHMENT,
        };
        let galley = painter.layout_no_wrap(pin.name.clone(), theme::body(14.5), colour);
        let sides =
            [Align2::CENTER_TOP, Align2::CENTER_BOTTOM, Align2::LEFT_CENTER, Align2::RIGHT_CENTER];
        let mut rooms = sides
            .map(|side| side.anchor_size(*at - side.to_sign() * 12.0, galley.size()))
            .into_iter();
        let is_free = |room: &Rect| {
            painter.clip_rect().contains_rect(*room) && !taken.iter().any(|it| it.intersects(*room))
        };
        if let Some(room) = rooms.find(is_free) {
            painter.rect_filled(room.expand2(vec2(3.0, 0.0)), 3, INK.gamma_multiply(0.72));
            painter.galley(room.min, galley, colour);
            taken.push(room.expand2(vec2(3.0, 0.0)));
        }
    }
}
