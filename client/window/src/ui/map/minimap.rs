//! The ground round the player, with north at the top.

use std::f32::consts::TAU;

use egui::{Align2, Color32, Mesh, Painter, Pos2, Stroke, epaint::Vertex, vec2};
use glam::Vec2;
use waystone_proto::v1::UnitKind;
use waystone_session::Scene;
use web_time::Instant;

use super::{ChartTexture, Overview, heading, pins::Kind, points};
use crate::ui::{
    theme::{self, BLOOD, BRONZE, FRIEND, GOLD, INK, LEAF, PARCHMENT},
    widgets::{backdrop, lozenge, outlined},
};

const RADIUS: f32 = 76.0;
const RANGE_M: f32 = 40.0;
const PLAIN_M: f32 = 18.0;
const SIDES: u32 = 48;

pub(crate) fn show(interface: &egui::Context, scene: &Scene, overview: &Overview, now: Instant) {
    let (painter, here) = (backdrop(interface), overview.own.position);
    let middle = interface.content_rect().right_top() + vec2(-RADIUS - 22.0, RADIUS + 22.0);
    // What is out of range is put on the rim.
    let place =
        |spot: Vec2| middle + points((spot - here).clamp_length_max(RANGE_M) * RADIUS / RANGE_M);
    let is_in_range = |spot: Vec2| spot.distance(here) < RANGE_M - 2.0;

    painter.circle_filled(middle, RADIUS + 5.0, INK);
    painter.add(disc(middle, here, overview.chart));
    let sight = [-0.62, -0.3, 0.0, 0.3, 0.62]
        .map(|off| middle + heading(overview.view_yaw + off) * RADIUS * 0.8);
    painter.add(fan(middle, &sight));
    for (_, node) in scene.ripe_nodes(now).filter(|(_, node)| is_in_range(node.at)) {
        lozenge(&painter, place(node.at), 4.0, LEAF, Stroke::new(1.0, INK));
    }
    for other in scene.others().filter(|it| it.health() > 0 && is_in_range(scene.position_of(it))) {
        let colour = match other.kind {
            UnitKind::Player => FRIEND,
            UnitKind::Monster => BLOOD,
            UnitKind::Hazard => continue,
            _ => GOLD,
        };
        painter.circle(place(scene.position_of(other)), 2.6, colour, Stroke::new(1.0, INK));
    }
    if here.length() < RANGE_M - scene.land.safe_radius() {
        let radius = scene.land.safe_radius() * RADIUS / RANGE_M;
        painter.circle_stroke(place(Vec2::ZERO), radius, Stroke::new(1.0, PARCHMENT));
    }
    rim(&painter, middle);
    for pin in &overview.pins {
        // Near the player, a place can be seen for itself, and its pin would hide the people there.
        let is_shown = match pin.kind {
            Kind::Camp => false,
            Kind::Landmark | Kind::Waystone => {
                is_in_range(pin.at) && pin.at.distance(here) > PLAIN_M
            }
            _ => true,
        };
        if is_shown {
            pin.kind.paint(&painter, place(pin.at));
        }
    }
    overview.paint_the_player(&painter, middle);
    let (below, font) = (middle + vec2(0.0, RADIUS + 10.0), theme::display(16.0));
    outlined(&painter, below, Align2::CENTER_TOP, scene.land.name(), font, PARCHMENT);
}

fn rim(painter: &Painter, middle: Pos2) {
    painter.circle_stroke(middle, RADIUS + 0.5, Stroke::new(2.0, BRONZE));
    painter.circle_stroke(middle, RADIUS + 5.0, Stroke::new(1.5, GOLD));
    painter.circle(middle - vec2(0.0, RADIUS + 3.0), 9.5, INK, Stroke::new(1.2, GOLD));
    let north = middle - vec2(0.0, RADIUS + 2.5);
    painter.text(north, Align2::CENTER_CENTER, "N", theme::display(12.0), GOLD);
}

fn disc(middle: Pos2, spot: Vec2, chart: ChartTexture) -> Mesh {
    let mut mesh = Mesh::with_texture(chart.id);
    for way in (0..SIDES).map(|side| heading(TAU * side as f32 / SIDES as f32)) {
        let uv = chart.place_of(points(spot) + way * RANGE_M);
        mesh.vertices.push(Vertex { pos: middle + way * RADIUS, uv, color: Color32::WHITE });
    }
    (2..SIDES).for_each(|side| mesh.add_triangle(0, side - 1, side));
    mesh
}

fn fan(middle: Pos2, rim: &[Pos2]) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.colored_vertex(middle, Color32::WHITE.gamma_multiply(0.45));
    rim.iter().for_each(|point| mesh.colored_vertex(*point, Color32::TRANSPARENT));
    (1..rim.len() as u32).for_each(|point| mesh.add_triangle(0, point, point + 1));
    mesh
}
