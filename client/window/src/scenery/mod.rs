//! All of a land that stands still, cut into chunks so that most of it can be skipped.

mod cache;
mod chart;
mod flora;
mod ground;
mod halls;
mod lamplight;
mod landmarks;
mod patches;
mod sight;
mod sites;
mod view;

use std::{ops::Range, sync::Arc};

use glam::{Vec2, Vec3, Vec3Swizzles};
use waystone_game::{
    Land,
    land::{CELLS, Terrain},
};
use waystone_proto::TreeId;

pub(crate) use cache::SceneryCache;
pub(crate) use chart::Chart;
pub(crate) use flora::Climate;
pub(crate) use halls::{WALL_M, ceiling, door_tiles};
pub(crate) use landmarks::gate_light;
pub(crate) use sight::Sight;
pub(crate) use sites::Fixtures;
pub(crate) use view::{Felled, SceneryView};

use crate::{
    assets::{ModelId, Models},
    camera::on_ground,
    gpu::Gpu,
    platform::make_way,
    render::{Instance, Vertex},
};

const CHUNK_CELLS: usize = 8;
const CHUNKS: usize = CELLS / CHUNK_CELLS;
/// Room for the trees on a chunk.
const TALLEST_M: f32 = 9.0;

type Placed = (ModelId, Instance);

#[derive(Default)]
struct Chunk {
    middle: Vec3,
    radius_m: f32,
    ground: Range<u32>,
    trees: Vec<(TreeId, Placed)>,
    standing: Vec<Placed>,
    /// Drawn only near the eye, and casts no shadow.
    undergrowth: Vec<Placed>,
}

struct Chunks(Vec<Chunk>);

impl Chunk {
    /// Grows its bounds to hold a sphere.
    fn take_in(&mut self, middle: Vec3, radius_m: f32) {
        self.radius_m = self.radius_m.max(middle.distance(self.middle) + radius_m);
    }
}

impl Chunks {
    fn index_of(spot: Vec2) -> usize {
        let (column, row) = Terrain::cell_of(spot);
        row / CHUNK_CELLS * CHUNKS + column / CHUNK_CELLS
    }

    fn at(&mut self, spot: Vec2) -> &mut Chunk {
        &mut self.0[Self::index_of(spot)]
    }

    /// Clears the undergrowth within `bare_m` of a spot, and bushes and boulders within `open_m`.
    fn weed(&mut self, spot: Vec2, bare_m: f32, open_m: f32) {
        let is_near =
            |chunk: &&mut Chunk| chunk.middle.xz().distance(spot) < chunk.radius_m + open_m;
        for chunk in self.0.iter_mut().filter(is_near) {
            chunk.undergrowth.retain(|(_, plant)| plant.foot().xz().distance(spot) > bare_m);
            chunk.standing.retain(|(_, plant)| plant.foot().xz().distance(spot) > open_m);
        }
    }

    fn stand(&mut self, model: ModelId, instance: Instance) {
        self.at(instance.foot().xz()).standing.push((model, instance));
    }
}

pub(crate) struct Scenery {
    pub(crate) land: Arc<Land>,
    ground: wgpu::Buffer,
    depths: wgpu::TextureView,
    lamplight: wgpu::TextureView,
    pub(crate) chart: Chart,
    chunks: Vec<Chunk>,
    pub(crate) fixtures: Fixtures,
    stump: ModelId,
}

impl Scenery {
    /// Takes a tenth of a second or more: keep it off a frame.
    pub(crate) async fn build(land: Arc<Land>, models: &Models, gpu: &Gpu) -> Self {
        let (vertices, chunks, fixtures) = match &land.plan.dungeon {
            Some(dungeon) => {
                let (chunks, fixtures) = halls::Halls::build(&land, dungeon, models);
                // Its floor is props, but a buffer cannot be empty.
                (vec![bytemuck::Zeroable::zeroed()], chunks, fixtures)
            }
            None => island(&land, models).await,
        };
        let reaches = |from, to| {
            land.plan.dungeon.as_ref().is_none_or(|it| halls::light_reaches(&it.floor, from, to))
        };
        make_way().await;
        let (ground, depths) = (gpu.vertex_buffer(&vertices), ground::depths(&land, gpu));
        make_way().await;
        let lamplight = lamplight::bake(&land, &fixtures.baked, reaches, gpu);
        make_way().await;
        Self {
            ground,
            depths,
            lamplight,
            chart: chart::draw(&land),
            chunks,
            fixtures,
            stump: models.prop("stump"),
            land,
        }
    }
}

async fn island(land: &Land, models: &Models) -> (Vec<Vertex>, Vec<Chunk>, Fixtures) {
    let sites = sites::survey(land, models);
    let mut vertices = Vec::new();
    let shade = ground::shade_of_trees(land);
    let mut chunk = |index: usize| {
        let (west, north) = (index % CHUNKS * CHUNK_CELLS, index / CHUNKS * CHUNK_CELLS);
        let first = vertices.len();
        for row in north..north + CHUNK_CELLS {
            for column in west..west + CHUNK_CELLS {
                ground::add_cell(&mut vertices, land, &shade, column, row);
            }
        }
        let here = sites.iter().filter(|site| Chunks::index_of(site.at) == index);
        vertices.extend(here.flat_map(|site| site.drape(land, models)));
        let half = CHUNK_CELLS / 2;
        let middle = on_ground(land, Terrain::corner_position(west + half, north + half));
        let reaches = vertices[first..].iter().map(|vertex| vertex.position.distance(middle));
        Chunk {
            middle: middle + Vec3::Y * TALLEST_M / 2.0,
            radius_m: reaches.fold(0.0, f32::max) + TALLEST_M / 2.0,
            ground: first as u32..vertices.len() as u32,
            ..Chunk::default()
        }
    };
    let mut chunks = Chunks(Vec::new());
    for index in 0..CHUNKS * CHUNKS {
        chunks.0.push(chunk(index));
        make_way().await;
    }
    flora::plant(land, models, &mut chunks);
    make_way().await;
    let fixtures = sites::raise(&sites, land, models, &mut chunks);
    landmarks::raise(land, models, &mut chunks);
    (vertices, chunks.0, fixtures)
}
