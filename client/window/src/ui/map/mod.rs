//! The land from above: in the corner of the screen, and as a full map.

pub(crate) mod dial;
pub(crate) mod minimap;
mod pins;
mod travel;
mod world_map;

use std::sync::Arc;

use egui::{Color32, Painter, Pos2, Shape, Stroke, TextureHandle, TextureId, TextureOptions, vec2};
use glam::Vec2;
use waystone_game::Land;
use waystone_session::{Pose, Scene};

use pins::Pin;
pub(crate) use pins::{flag, levels_behind};
pub(crate) use world_map::WorldMap;

use super::{quests::Agenda, theme::INK};
use crate::scenery::Scenery;

/// The picture of the land that is being shown.
#[derive(Default)]
pub(crate) struct Chart(Option<(Arc<Land>, TextureHandle)>);

/// With the square of the land that it covers.
#[derive(Clone, Copy)]
pub(crate) struct ChartTexture {
    id: TextureId,
    middle: Vec2,
    half_m: f32,
}

/// All that a map shows in one frame.
pub(crate) struct Overview {
    chart: ChartTexture,
    /// The least important first, as each is painted over the last.
    pins: Vec<Pin>,
    own: Pose,
    view_yaw: f32,
}

impl Chart {
    pub(crate) fn texture(&mut self, interface: &egui::Context, scenery: &Scenery) -> ChartTexture {
        self.0.take_if(|(land, _)| *land != scenery.land);
        let load =
            || interface.load_texture("chart", scenery.chart.image.clone(), TextureOptions::LINEAR);
        let id = self.0.get_or_insert_with(|| (scenery.land.clone(), load())).1.id();
        ChartTexture { id, middle: scenery.chart.middle, half_m: scenery.chart.half_m }
    }
}

impl Overview {
    pub(crate) fn new(
        chart: ChartTexture,
        scene: &Scene,
        agenda: &Agenda,
        own: Pose,
        view_yaw: f32,
    ) -> Self {
        Self { chart, pins: pins::all(scene, agenda), own, view_yaw }
    }

    fn paint_the_player(&self, painter: &Painter, at: Pos2) {
        pointer(painter, at, heading(self.own.yaw.radians()), 8.5, Color32::WHITE);
    }
}

/// An arrowhead. `way` has a length of 1.
pub(crate) fn pointer(
    painter: &Painter,
    middle: Pos2,
    way: egui::Vec2,
    size: f32,
    colour: Color32,
) {
    let corner = |(ahead, aside): (f32, f32)| middle + (way * ahead + way.rot90() * aside) * size;
    let outline = [(-0.35, 0.0), (-0.8, 0.72), (1.0, 0.0), (-0.8, -0.72)].map(corner);
    // A fan from the notch covers it, though it is not convex.
    painter.add(Shape::convex_polygon(outline.into(), colour, Stroke::NONE));
    painter.add(Shape::closed_line(outline.into(), Stroke::new(1.2, INK)));
}

fn points(spot: Vec2) -> egui::Vec2 {
    vec2(spot.x, spot.y)
}

fn heading(yaw: f32) -> egui::Vec2 {
    vec2(yaw.sin(), yaw.cos())
}

impl ChartTexture {
    /// From 0 to 1 each way.
    fn place_of(self, spot: egui::Vec2) -> Pos2 {
        ((spot - points(self.middle)) / (2.0 * self.half_m) + vec2(0.5, 0.5)).to_pos2()
    }
}
