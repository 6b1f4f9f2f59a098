//! Draws a [`Picture`]. It knows of models, light and fog, and nothing of the game.

mod canvas;
mod draw_list;
mod marks;
mod materials;
mod pipelines;
mod plan;
mod post_process;
mod quality;
mod static_geometry;
mod uniforms;
mod vertex;

use std::{collections::VecDeque, sync::Arc};

use glam::Vec4;
use waystone_game::content::Look;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages, TextureView};

use canvas::Canvas;
pub(crate) use draw_list::{Batches, DrawList, Lamp};
use draw_list::{MAX_JOINTS, MAX_MARK_TILES, MAX_SPRITES};
use marks::MarkTile;
pub(crate) use marks::{Mark, Pattern};
use pipelines::{ForModels, Pipelines};
use plan::{Call, MAX_INSTANCES, Plan};
use post_process::PostProcess;
pub(crate) use post_process::{IMAGE_FORMAT, pass_over};
pub(crate) use quality::Detail;
pub use quality::Quality;
pub(crate) use static_geometry::{GROUND_HEADROOM, StaticGeometry};
use uniforms::Uniforms;
pub(crate) use uniforms::lamps_lit;
pub(crate) use vertex::{Dye, Instance, Shape, Sprite, Vertex};

use crate::{assets::Models, camera::Camera, gpu::Gpu};

/// solid.wgsl has the same number.
const JOINTS_A_ROW: usize = 256;
/// One each for the window, a portrait and an icon.
const CANVASES_KEPT: usize = 3;

/// All that one frame shows, apart from the interface.
pub(crate) struct Picture {
    pub(crate) camera: Camera,
    pub(crate) look: Look,
    pub(crate) seconds: f32,
    /// With `None` there is no sky either, and the draw list is drawn on an empty background.
    pub(crate) scenery: Option<Box<dyn StaticGeometry>>,
    pub(crate) draw_list: DrawList,
}

impl Picture {
    fn ceiling(&self) -> Option<f32> {
        self.scenery.as_ref()?.ceiling()
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Work {
    pub(crate) draw_calls: u32,
    pub(crate) triangles: u64,
}

pub(crate) struct Renderer {
    pub(crate) quality: Quality,
    gpu: Gpu,
    models: Arc<Models>,
    pipelines: Pipelines,
    post_process: PostProcess,
    canvases: VecDeque<Canvas>,
    vertices: wgpu::Buffer,
    instances: wgpu::Buffer,
    marks: wgpu::Buffer,
    sprites: wgpu::Buffer,
    uniforms: wgpu::Buffer,
    joints: TextureView,
    frame: wgpu::BindGroup,
    materials: Vec<wgpu::BindGroup>,
    shadows: TextureView,
    blank: TextureView,
    samplers: [wgpu::Sampler; 2],
}

impl Renderer {
    pub(crate) fn new(
        gpu: &Gpu,
        models: Arc<Models>,
        quality: Quality,
        window: TextureFormat,
    ) -> Self {
        let detail = quality.detail();
        let pipelines = Pipelines::new(gpu, &detail, !models.materials.is_empty());
        let read = TextureUsages::TEXTURE_BINDING;
        let uniforms = gpu.buffer(size_of::<Uniforms>(), BufferUsages::UNIFORM);
        // In a texture, because GL has no storage buffers to keep them in.
        let size = [3 * JOINTS_A_ROW, MAX_JOINTS / JOINTS_A_ROW].map(|side| side as u32);
        let joints =
            gpu.texture(size, TextureFormat::Rgba32Float, 1, read | TextureUsages::COPY_DST);
        let frame = [uniforms.as_entire_binding(), BindingResource::TextureView(&joints)];
        let size = [detail.shadow_texels.clamp(1, gpu.longest_side()); 2];
        Self {
            frame: gpu.bind(&pipelines.frame_layout, frame),
            materials: materials::bind(gpu, &pipelines.material_layout, &models.materials),
            post_process: PostProcess::new(gpu, pipelines.format, window, detail.is_rich),
            canvases: VecDeque::new(),
            vertices: gpu.vertex_buffer(&models.vertices),
            instances: gpu.buffer(MAX_INSTANCES * size_of::<Instance>(), BufferUsages::VERTEX),
            marks: gpu.buffer(MAX_MARK_TILES * size_of::<MarkTile>(), BufferUsages::VERTEX),
            sprites: gpu.buffer(MAX_SPRITES * size_of::<Sprite>(), BufferUsages::VERTEX),
            shadows: gpu.texture(
                size,
                pipelines::DEPTH,
                1,
                read | TextureUsages::RENDER_ATTACHMENT,
            ),
            blank: gpu.texture([1, 1], TextureFormat::R8Unorm, 1, read),
            samplers: [Some(wgpu::CompareFunction::LessEqual), None]
                .map(|compare| gpu.sampler(compare)),
            gpu: gpu.clone(),
            quality,
            models,
            pipelines,
            uniforms,
            joints,
        }
    }

    /// Pictures share their buffers, so submit one's commands before recording the next.
    pub(crate) fn record(
        &mut self,
        picture: &Picture,
        target: &TextureView,
    ) -> (wgpu::CommandBuffer, Work) {
        let mut detail = self.quality.detail();
        if picture.scenery.is_none() || picture.ceiling().is_some() {
            (detail.shadow_texels, detail.shadow_reach_m) = (0, 0.0);
        }
        let uniforms = Uniforms::new(picture, &detail);
        let plan = Plan::new(picture, &uniforms, &detail, &self.models);
        self.upload(&uniforms, &plan, &picture.draw_list);
        self.bring_canvas_forward(target, &detail);

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut work = Work::default();
        if detail.shadow_texels > 0 {
            self.cast_shadows(&mut encoder, picture, &plan, &mut work);
        }
        self.paint(&mut encoder, picture, &plan, &mut work);
        work.draw_calls +=
            self.post_process.apply(&self.gpu, &mut encoder, &self.canvases[0], target);
        (encoder.finish(), work)
    }

    fn upload(&self, uniforms: &Uniforms, plan: &Plan, draw_list: &DrawList) {
        let queue = &self.gpu.queue;
        queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(uniforms));
        queue.write_buffer(&self.instances, 0, bytemuck::cast_slice(&plan.instances));
        let marks = &draw_list.marks[..draw_list.marks.len().min(MAX_MARK_TILES)];
        queue.write_buffer(&self.marks, 0, bytemuck::cast_slice(marks));
        let sprites = &draw_list.sprites[..draw_list.sprites.len().min(MAX_SPRITES)];
        queue.write_buffer(&self.sprites, 0, bytemuck::cast_slice(sprites));
        let mut joints = draw_list.joints.clone();
        joints.resize(joints.len().max(1).next_multiple_of(JOINTS_A_ROW), [Vec4::ZERO; 3]);
        self.gpu.write_rows(&self.joints, bytemuck::cast_slice(&joints));
    }

    fn bring_canvas_forward(&mut self, target: &TextureView, detail: &Detail) {
        let (width, height) = (target.texture().width(), target.texture().height());
        let rows = height.min(detail.most_rows);
        let size = [(width * rows / height).max(1), rows];
        let known = self.canvases.iter().position(|canvas| canvas.size == size);
        let canvas = known.and_then(|index| self.canvases.remove(index));
        let fresh = || Canvas::new(&self.gpu, &self.pipelines, size, detail.is_rich);
        self.canvases.push_front(canvas.unwrap_or_else(fresh));
        self.canvases.truncate(CANVASES_KEPT);
    }

    fn cast_shadows(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        picture: &Picture,
        plan: &Plan,
        work: &mut Work,
    ) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(canvas::cleared_depth(
                &self.shadows,
                wgpu::StoreOp::Store,
            )),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.frame, &[]);
        pass.set_vertex_buffer(1, self.instances.slice(..));
        if let Some(scenery) = &picture.scenery {
            pass.set_vertex_buffer(0, scenery.ground().slice(..));
            work.draw(&mut pass, &self.pipelines.prop_shadows.plain, &plan.sunlit.ground);
        }
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        let props = plan.sunlit.props.iter().chain(&plan.moving);
        self.draw_models(&mut pass, &self.pipelines.prop_shadows, props, work);
        self.draw_models(&mut pass, &self.pipelines.figure_shadows, plan.figures.iter(), work);
    }

    fn draw_models<'a>(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipelines: &ForModels,
        calls: impl Iterator<Item = &'a Call> + Clone,
        work: &mut Work,
    ) {
        work.draw(pass, &pipelines.plain, calls.clone().filter(|call| call.material.is_none()));
        let Some(textured) = &pipelines.textured else { return };
        for (material, call) in calls.filter_map(|call| Some((call.material?, call))) {
            pass.set_bind_group(2, &self.materials[material], &[]);
            work.draw(pass, textured, [call]);
        }
    }

    fn paint(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        picture: &Picture,
        plan: &Plan,
        work: &mut Work,
    ) {
        let pipelines = &self.pipelines;
        let depths = picture.scenery.as_ref().map_or(&self.blank, |scenery| scenery.depths());
        let lamplight = picture.scenery.as_ref().map_or(&self.blank, |it| it.lamplight());
        let [shadows, depths, lamplight] =
            [&self.shadows, depths, lamplight].map(BindingResource::TextureView);
        let [comparing, smooth] = self.samplers.each_ref().map(BindingResource::Sampler);
        let maps =
            self.gpu.bind(&pipelines.maps_layout, [shadows, comparing, depths, smooth, lamplight]);

        let mut pass = self.canvases[0].begin(encoder);
        pass.set_bind_group(0, &self.frame, &[]);
        pass.set_bind_group(1, &maps, &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_vertex_buffer(1, self.instances.slice(..));
        self.draw_models(&mut pass, &pipelines.figures, plan.figures.iter(), work);
        self.draw_models(
            &mut pass,
            &pipelines.props,
            plan.moving.iter().chain(&plan.seen.props),
            work,
        );
        let Some(scenery) = &picture.scenery else { return };

        let once = |corners| [Call { vertices: 0..corners, instances: 0..1, material: None }];
        pass.set_vertex_buffer(0, scenery.ground().slice(..));
        work.draw(&mut pass, &pipelines.ground, &plan.seen.ground);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        work.draw(&mut pass, &pipelines.clouds, &plan.clouds);
        work.draw(&mut pass, &pipelines.sky, &once(3));
        // Both kinds of sea are drawn. The one that this land lacks shows nothing, but its shader
        // stays compiled for the next land.
        for sea in pipelines.seas.iter().filter(|_| picture.ceiling().is_none()) {
            work.draw(&mut pass, sea, &once(6));
        }
        let DrawList { marks, sprites, .. } = &picture.draw_list;
        for (pipeline, buffer, count) in [
            (&pipelines.marks, &self.marks, marks.len().min(MAX_MARK_TILES)),
            (&pipelines.sprites, &self.sprites, sprites.len().min(MAX_SPRITES)),
        ] {
            pass.set_vertex_buffer(0, buffer.slice(..));
            let squares = Call { vertices: 0..6, instances: 0..count as u32, material: None };
            work.draw(&mut pass, pipeline, &[squares]);
        }
    }
}

impl Work {
    fn draw<'a>(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        calls: impl IntoIterator<Item = &'a Call>,
    ) {
        pass.set_pipeline(pipeline);
        for Call { vertices, instances, .. } in calls {
            pass.draw(vertices.clone(), instances.clone());
            self.draw_calls += 1;
            self.triangles += (vertices.len() / 3 * instances.len()) as u64;
        }
    }
}
