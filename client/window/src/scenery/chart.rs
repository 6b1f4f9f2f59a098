//! The land from above, for the maps.

use std::sync::Arc;

use egui::ColorImage;
use glam::{Vec2, Vec3};
use waystone_game::{
    Land,
    content::{DungeonPlan, Tile},
    land::{Ground, HALF_M},
};

use super::landmarks::distance_to_paving;
use crate::{
    colour::{for_interface, linear},
    easing::ease,
};

/// For an island, one pixel to a metre.
const SIDE: usize = 2 * HALF_M as usize;

/// A square, with north at the top.
pub(crate) struct Chart {
    pub(crate) image: Arc<ColorImage>,
    pub(crate) middle: Vec2,
    pub(crate) half_m: f32,
}

pub(super) fn draw(land: &Land) -> Chart {
    let (pixels, middle, half_m) = match &land.plan.dungeon {
        Some(dungeon) => {
            let (least, most) = dungeon.floor.bounds();
            let (middle, half_m) = (least.midpoint(most), (most - least).max_element() / 2.0 + 6.0);
            (halls(dungeon, middle, half_m), middle, half_m)
        }
        None => (island(land), Vec2::ZERO, HALF_M),
    };
    let image = ColorImage::new([SIDE; 2], pixels.into_iter().map(for_interface).collect());
    Chart { image: Arc::new(image), middle, half_m }
}

/// Pale walls round dim floors, with a spot of colour for each light.
fn halls(dungeon: &DungeonPlan, middle: Vec2, half_m: f32) -> Vec<Vec3> {
    const ROCK: Vec3 = Vec3::new(0.006, 0.008, 0.01);
    const WALL: Vec3 = Vec3::new(0.42, 0.38, 0.29);
    const FLOOR: Vec3 = Vec3::new(0.06, 0.085, 0.09);
    const DOOR: Vec3 = Vec3::new(0.55, 0.25, 0.06);
    let lights: Vec<_> = dungeon.props.iter().filter_map(|it| Some((it.at, it.light?))).collect();
    let colour = |pixel: usize| {
        let share = (Vec2::new((pixel % SIDE) as f32, (pixel / SIDE) as f32) + 0.5) / SIDE as f32;
        let spot = middle + (share * 2.0 - 1.0) * half_m;
        let mut round = [Vec2::ONE, Vec2::ONE.perp(), -Vec2::ONE, -Vec2::ONE.perp()].into_iter();
        match dungeon.floor.tile(spot) {
            Tile::Rock if round.all(|way| dungeon.floor.tile(spot + way * 0.7) == Tile::Rock) => {
                ROCK
            }
            Tile::Rock | Tile::Pillar => WALL,
            Tile::Door(_) => DOOR,
            Tile::Floor => lights.iter().fold(FLOOR, |sum, (at, light)| {
                sum + linear(light.colour) * 0.14 * ease(light.reach * 0.4, 0.0, at.distance(spot))
            }),
        }
    };
    (0..SIDE * SIDE).map(colour).collect()
}

fn island(land: &Land) -> Vec<Vec3> {
    let look = &land.plan.look;
    let colour = |pixel: usize| {
        let spot = Vec2::new((pixel % SIDE) as f32, (pixel / SIDE) as f32) + 0.5 - HALF_M;
        let (height, uphill) = (land.terrain.height(spot), land.terrain.gradient(spot));
        let ground = match land.terrain.ground(spot) {
            _ if distance_to_paving(land, spot) < 0.0 => look.rock,
            Ground::Sand => look.sand,
            Ground::Grass => look.grass,
            Ground::Rock => look.rock,
            Ground::Snow => look.snow,
        };
        // Lit from the north-west, as maps are.
        let dry = linear(ground) * (0.85 + 0.55 * uphill.element_sum()).clamp(0.4, 1.3);
        dry.lerp(linear(look.sea) * (0.65 + 0.5 * ease(-3.0, 0.0, height)), ease(0.1, -0.1, height))
    };
    let mut pixels: Vec<Vec3> = (0..SIDE * SIDE).map(colour).collect();
    for tree in land.trees() {
        let corner = (tree.at + HALF_M - 0.5).as_uvec2().min(glam::UVec2::splat(SIDE as u32 - 2));
        let first = corner.y as usize * SIDE + corner.x as usize;
        for (pixel, light) in [(0, 1.1), (1, 0.8), (SIDE, 0.8), (SIDE + 1, 0.5)] {
            pixels[first + pixel] = linear(look.tree_tint) * light;
        }
    }
    pixels
}
