//! Draws a land and the figures in it.

mod figures;
mod mesh;
mod pipelines;
mod props;
mod scenery;
mod sparks;

use std::{collections::VecDeque, sync::Arc};

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3, Vec4};
use waystone_game::{Land, content::Look};

pub(crate) use figures::Figures;
use mesh::Block;
pub(crate) use mesh::Blocks;
use mesh::{Mesh, linear};
use pipelines::{Pipelines, Targets};
use scenery::Scenery;

use crate::{camera::Camera, job::Job};

/// This land, the one just left, and the one ahead.
const LANDS_KEPT: usize = 3;
const MAX_BLOCKS: usize = 32_768;

/// All that one frame shows, apart from the interface.
pub(crate) struct Picture {
    pub(crate) land: Arc<Land>,
    pub(crate) camera: Camera,
    pub(crate) blocks: Blocks,
}

/// Mirrors `Atmosphere` in scene.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Atmosphere {
    view_projection: Mat4,
    eye_and_fog_near: Vec4,
    sky_and_fog_far: Vec4,
    sun: Vec4,
    sunlight: Vec4,
    ambient: Vec4,
    sea: Vec4,
}

impl Atmosphere {
    fn new(look: &Look, camera: &Camera) -> Self {
        Self {
            view_projection: camera.view_projection,
            eye_and_fog_near: camera.eye.extend(look.fog_near),
            sky_and_fog_far: linear(look.sky).truncate().extend(look.fog_far),
            sun: look.sun.extend(0.0),
            sunlight: linear(look.sunlight),
            ambient: linear(look.ambient),
            sea: linear(look.sea),
        }
    }
}

struct Prepared {
    land: Arc<Land>,
    building: Option<Job<Scenery>>,
    scenery: Option<Scenery>,
}

pub(crate) struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: Pipelines,
    targets: Option<Targets>,
    cube: wgpu::Buffer,
    blocks: wgpu::Buffer,
    lands: VecDeque<Prepared>,
}

impl Renderer {
    pub(crate) fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        format: wgpu::TextureFormat,
        samples: u32,
    ) -> Self {
        let mut cube = Mesh::default();
        cube.cuboid(Affine3A::IDENTITY, mesh::Paint::WHITE);
        let blocks = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("blocks"),
            size: (size_of::<Block>() * (MAX_BLOCKS + 1)) as u64,
            usage: wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        // Scenery is drawn as the first instance, which leaves it where and as it is.
        queue.write_buffer(
            &blocks,
            0,
            bytemuck::bytes_of(&Block::new(Affine3A::IDENTITY, mesh::Paint::WHITE)),
        );
        Self {
            pipelines: Pipelines::new(device, format, samples, size_of::<Atmosphere>()),
            targets: None,
            cube: cube.upload(device),
            blocks,
            lands: VecDeque::new(),
            device: device.clone(),
            queue: queue.clone(),
        }
    }

    /// Whether the land can be drawn. If not, it is being built in the background.
    pub(crate) fn prepare(&mut self, land: &Arc<Land>) -> bool {
        let known = self.lands.iter().position(|prepared| prepared.land == *land);
        let mut prepared = known.and_then(|index| self.lands.remove(index)).unwrap_or_else(|| {
            let (device, building) = (self.device.clone(), land.clone());
            let building = Some(Job::compute(move || Scenery::build(&building, &device)));
            Prepared { land: land.clone(), building, scenery: None }
        });
        prepared.scenery = prepared.scenery.or_else(|| Job::collect(&mut prepared.building));
        let ready = prepared.scenery.is_some();
        self.lands.push_front(prepared);
        self.lands.truncate(LANDS_KEPT);
        ready
    }

    pub(crate) fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &wgpu::TextureView,
        picture: Option<&Picture>,
    ) {
        let size = view.texture().size();
        self.targets.take_if(|targets| targets.size != size);
        let targets =
            self.targets.get_or_insert_with(|| self.pipelines.targets(&self.device, size));
        let sky =
            picture.map_or(Vec3::ZERO, |picture| linear(picture.land.plan.look.sky).truncate());
        let mut pass = targets.begin(encoder, view, sky);

        let Some(Picture { land, camera, blocks }) = picture else { return };
        let prepared = self.lands.iter().find(|prepared| prepared.land == *land);
        let Some(scenery) = prepared.and_then(|prepared| prepared.scenery.as_ref()) else { return };
        let blocks = &blocks.0[..blocks.0.len().min(MAX_BLOCKS)];
        let atmosphere = Atmosphere::new(&land.plan.look, camera);
        self.queue.write_buffer(&self.pipelines.atmosphere, 0, bytemuck::bytes_of(&atmosphere));
        self.queue.write_buffer(
            &self.blocks,
            size_of::<Block>() as u64,
            bytemuck::cast_slice(blocks),
        );

        pass.set_bind_group(0, &self.pipelines.bindings, &[]);
        pass.set_pipeline(&self.pipelines.solid);
        pass.set_vertex_buffer(0, self.cube.slice(..));
        pass.set_vertex_buffer(1, self.blocks.slice(size_of::<Block>() as u64..));
        pass.draw(0..Mesh::CUBOID_VERTICES, 0..blocks.len() as u32);

        pass.set_vertex_buffer(0, scenery.vertices.slice(..));
        pass.set_vertex_buffer(1, self.blocks.slice(..));
        for chunk in scenery.in_sight(camera, land.plan.look.fog_far) {
            pass.draw(chunk, 0..1);
        }
        pass.set_pipeline(&self.pipelines.sea);
        pass.draw(scenery.sea.clone(), 0..1);
    }
}
