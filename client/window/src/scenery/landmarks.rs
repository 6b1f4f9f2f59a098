//! What someone built: gates, the paths to them, and walls.

use glam::{Vec2, Vec3};
use waystone_game::{Land, content::GatePlan, land::Wall};

use super::Chunks;
use crate::{assets::Models, camera::on_ground, colour::vivid, random::Random, render::Instance};

const PATH_HALF_WIDTH_M: f32 = 0.95;
const MIDDLE_RADIUS_M: f32 = 2.3;
const GATE_PAVING_M: f32 = 2.6;
const YARD_RADIUS_M: f32 = 6.5;
const COURSE_M: f32 = 0.5;
const FLAGSTONE_M: f32 = 0.62;
/// Dressed stone is paler than the land's rock.
const DRESSED: Vec3 = Vec3::new(1.58, 1.52, 1.36);

/// The gates that stand in the open, at the end of a path.
fn rings(land: &Land) -> impl Iterator<Item = &GatePlan> {
    land.plan.gates.iter().filter(|gate| gate.doorway.is_none())
}

/// Negative on the paving.
pub(super) fn distance_to_paving(land: &Land, spot: Vec2) -> f32 {
    let from_gate = |gate: &GatePlan| {
        let on_path = gate.at * (spot.dot(gate.at) / gate.at.length_squared()).clamp(0.0, 1.0);
        (spot.distance(on_path) - PATH_HALF_WIDTH_M).min(spot.distance(gate.at) - GATE_PAVING_M)
    };
    let from_yard =
        land.plan.furnishings.fort.iter().map(|fort| spot.distance(fort.at) - YARD_RADIUS_M);
    rings(land).map(from_gate).chain(from_yard).fold(spot.length() - MIDDLE_RADIUS_M, f32::min)
}

/// A gate glows in the colour of the sky of the land that it leads to.
pub(crate) fn gate_light(land: &Land, gate: &GatePlan) -> Vec3 {
    vivid(land.content.land(&gate.to).map_or(land.plan.look.sky, |beyond| beyond.look.sky))
}

pub(super) fn raise(land: &Land, models: &Models, chunks: &mut Chunks) {
    for gate in rings(land) {
        let slab = Vec3::new(land.content.rules.gate_radius, 1.0, land.content.rules.gate_radius);
        let slab = Instance::standing(on_ground(land, gate.at), 0.0, slab);
        chunks.stand(models.prop("gate_slab"), slab.tinted(DRESSED));
        for spot in gate.stones() {
            let inward = gate.at - spot;
            let stone =
                Instance::standing(on_ground(land, spot), inward.x.atan2(inward.y), Vec3::ONE);
            chunks.stand(models.prop("standing_stone"), stone.tinted(DRESSED));
            chunks.stand(models.prop("runes"), stone.tinted(gate_light(land, gate)));
        }
    }
    pave(land, models, chunks);
    land.walls().iter().for_each(|wall| lay(land, wall, models, chunks));
}

/// Lays a wall in courses, each offset by half a stone. Some top stones have fallen to the ground.
fn lay(land: &Land, wall: &Wall, models: &Models, chunks: &mut Chunks) {
    const MOSS: Vec3 = Vec3::new(0.75, 1.05, 0.55);
    let (along, length_m) = (wall.to - wall.from).normalize_and_length();
    let (model, mut random) = (models.prop("masonry"), Random::at(wall.from + wall.to * 3.0));
    let yaw = along.x.atan2(along.y);
    let ends = (
        -Wall::THICKNESS_M / 2.0 + random.between(0.0, 0.05),
        length_m + Wall::THICKNESS_M / 2.0 - 0.03,
    );
    if wall.height > Wall::THICKNESS_M * 3.0 {
        let middle = on_ground(land, wall.from.midpoint(wall.to));
        chunks.stand(models.prop("banners"), Instance::standing(middle, yaw, Vec3::ONE));
    }
    let courses = (wall.height / COURSE_M).ceil() as i32;
    for course in -1..=courses {
        let mut from_m = ends.0;
        while from_m < ends.1 {
            let to_m = Some(from_m + random.between(0.7, 1.3))
                .filter(|to_m| *to_m < ends.1 - 0.4)
                .unwrap_or(ends.1);
            let spot = wall.from + along * from_m.midpoint(to_m);
            let size =
                Vec3::new(Wall::THICKNESS_M * random.between(0.9, 1.05), COURSE_M, to_m - from_m);
            let mut stone = Instance::standing(
                on_ground(land, spot) + Vec3::Y * course as f32 * COURSE_M,
                yaw,
                size,
            );
            if course == courses && random.roll() < 0.55 {
                let fallen = on_ground(land, spot + along.perp() * random.between(-2.0, 2.0))
                    - Vec3::Y * 0.16;
                stone = Instance::standing(fallen, random.angle(), size * 0.7);
            }
            stone = stone.seen_through();
            let moss = (random.roll() - 0.12 * course as f32).clamp(0.0, 1.0);
            chunks.stand(model, stone.tinted(DRESSED.lerp(MOSS, moss) * random.between(1.1, 1.8)));
            from_m = to_m;
        }
    }
}

/// Lays stones on a honeycomb, thinning out towards the edges.
fn pave(land: &Land, models: &Models, chunks: &mut Chunks) {
    let yard = land.plan.furnishings.fort.iter().map(|fort| fort.at.length() + YARD_RADIUS_M);
    let furthest =
        rings(land).map(|gate| gate.at.length()).chain(yard).fold(MIDDLE_RADIUS_M, f32::max);
    let reach = (furthest * 1.2 / FLAGSTONE_M) as i32 + 2;
    for (column, row) in
        (-reach..=reach).flat_map(|row| (-reach..=reach).map(move |column| (column, row)))
    {
        let spot =
            Vec2::new(column as f32 + 0.5 * (row & 1) as f32, row as f32 * 0.866) * FLAGSTONE_M;
        let mut random = Random::at(spot);
        let is_paved =
            distance_to_paving(land, spot) < random.between(-0.4, 0.3) && random.roll() < 0.93;
        if is_paved && land.gate_within(spot, GATE_PAVING_M + 0.15).is_none() {
            let spot = spot + Vec2::new(random.roll(), random.roll()) * 0.16;
            let [wide, long] = [(0.62, 0.95), (0.8, 1.2)]
                .map(|(least, most)| FLAGSTONE_M * random.between(least, most));
            let scale = Vec3::new(wide, random.between(0.6, 1.3), long);
            let stone = Instance::standing(on_ground(land, spot), random.angle(), scale);
            chunks
                .stand(models.prop("flagstone"), stone.tinted(DRESSED * random.between(0.8, 1.2)));
        }
    }
}
