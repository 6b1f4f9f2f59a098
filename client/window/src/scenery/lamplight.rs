//! The light of lamps that never move, baked into a map so that any number cost the same.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use waystone_game::{Land, land::HALF_M};

use crate::{
    assets::{ModelId, Models},
    gpu::Gpu,
    render::{Dye, Lamp},
};

/// One texel to a metre. common.wgsl has these three numbers.
const SIDE: usize = 2 * HALF_M as usize;
const BRIGHTEST: f32 = 4.0;
const HIGHEST_GROUND_M: f32 = 64.0;
/// Glowing corners that are nearer together than this are one lamp.
const ONE_LAMP_M: f32 = 1.1;
const MAX_LAMPS_IN_A_MODEL: usize = 32;

/// Whatever glows in a model, such as a window or a lantern, with its place in the model.
pub(super) fn lamps_in(model: ModelId, models: &Models) -> Vec<Lamp> {
    let corners = models[model].still.iter().flat_map(|part| models.vertices_of(part));
    // The sums of their places and of their colours, and their number.
    let mut clusters: Vec<(Vec3, Vec3, f32)> = Vec::new();
    for corner in corners.filter(|corner| corner.glows() && corner.has_dye(Dye::Plain)) {
        let (at, colour) = (corner.position, corner.colour());
        match clusters.iter().position(|(sum, _, count)| at.distance(sum / count) < ONE_LAMP_M) {
            Some(near) => {
                let (places, colours, count) = clusters[near];
                clusters[near] = (places + at, colours + colour, count + 1.0);
            }
            None if clusters.len() < MAX_LAMPS_IN_A_MODEL => clusters.push((at, colour, 1.0)),
            None => {}
        }
    }
    let lamp = |(places, colours, count): (Vec3, Vec3, f32)| Lamp {
        at: places / count,
        reach_m: 6.5,
        colour: colours / count * 1.5,
    };
    clusters.into_iter().map(lamp).collect()
}

/// `reaches` says whether light gets from a lamp's spot to another.
pub(super) fn bake(
    land: &Land,
    lamps: &[Lamp],
    reaches: impl Fn(Vec2, Vec2) -> bool,
    gpu: &Gpu,
) -> wgpu::TextureView {
    let mut light = vec![Vec3::ZERO; SIDE * SIDE];
    let spot_of =
        |texel: usize| Vec2::new((texel % SIDE) as f32, (texel / SIDE) as f32) + 0.5 - HALF_M;
    for lamp in lamps {
        let span = |middle: f32| {
            let edge = |metres: f32| ((metres + HALF_M) as usize).min(SIDE - 1);
            edge(middle - lamp.reach_m)..=edge(middle + lamp.reach_m)
        };
        for texel in span(lamp.at.z).flat_map(|row| span(lamp.at.x).map(move |it| row * SIDE + it))
        {
            let near = 1.0 - spot_of(texel).distance(lamp.at.xz()) / lamp.reach_m;
            if near > 0.0 && reaches(lamp.at.xz(), spot_of(texel)) {
                light[texel] += lamp.colour * near.powf(2.6);
            }
        }
    }
    let limit = if land.is_dungeon() { 2.0 } else { 0.85 };
    let pack = |(texel, light): (usize, Vec3)| {
        if light == Vec3::ZERO {
            return [0; 4];
        }
        // Many lamps together come near the limit, and keep their colour.
        let share = light / (limit + light.max_element()) * limit / BRIGHTEST;
        let ground = land.terrain.height(spot_of(texel)) / HIGHEST_GROUND_M;
        (share.map(f32::sqrt).extend(ground) * 255.0 + Vec4::splat(0.5))
            .to_array()
            .map(|it| it as u8)
    };
    let texels: Vec<[u8; 4]> = light.into_iter().enumerate().map(pack).collect();
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let texture = gpu.texture([SIDE as u32; 2], wgpu::TextureFormat::Rgba8Unorm, 1, usage);
    gpu.write_rows(&texture, texels.as_flattened());
    texture
}
