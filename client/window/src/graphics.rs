//! Everything that lives on the GPU: the renderer, the scenery and the interface's images.

use std::sync::Arc;

use egui::TextureId;
use glam::{Affine3A, Quat, Vec3};
use rustc_hash::FxHashMap;
use waystone_game::{Content, content::Look};
use wgpu::{CommandBuffer, TextureFormat, TextureUsages, TextureView};

use crate::{
    Quality,
    assets::{ModelId, Models},
    camera::Camera,
    colour::hex,
    gpu::Gpu,
    render::{DrawList, IMAGE_FORMAT, Instance, Picture, Renderer, Work, pass_over},
    scenery::SceneryCache,
};

/// Twice the size that they are shown at, which smooths their edges at any quality.
const ICON_PIXELS: [u32; 2] = [96, 96];
const PORTRAIT_PIXELS: [u32; 2] = [420, 600];

pub(crate) struct Graphics {
    pub(crate) gpu: Gpu,
    pub(crate) models: Arc<Models>,
    pub(crate) scenery_cache: SceneryCache,
    renderer: Renderer,
    format: TextureFormat,
    interface: egui_wgpu::Renderer,
    icons: FxHashMap<(ModelId, [u32; 3]), TextureId>,
    portrait: (TextureView, TextureId),
}

impl Graphics {
    pub(crate) fn new(
        gpu: Gpu,
        models: Arc<Models>,
        format: TextureFormat,
        quality: Option<Quality>,
    ) -> Self {
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let mut interface = egui_wgpu::Renderer::new(&gpu.device, format, options);
        Self {
            renderer: Renderer::new(
                &gpu,
                models.clone(),
                quality.unwrap_or(suited_to(&gpu)),
                format,
            ),
            scenery_cache: SceneryCache::new(gpu.clone(), models.clone()),
            portrait: blank(&gpu, &mut interface, PORTRAIT_PIXELS),
            icons: FxHashMap::default(),
            gpu,
            models,
            format,
            interface,
        }
    }

    pub(crate) fn quality(&self) -> Quality {
        self.renderer.quality
    }

    pub(crate) fn has_shadows(&self) -> bool {
        self.quality().detail().shadow_texels > 0
    }

    pub(crate) fn set_quality(&mut self, chosen: Option<Quality>) {
        if let Some(quality) = chosen.filter(|quality| *quality != self.quality()) {
            self.renderer = Renderer::new(&self.gpu, self.models.clone(), quality, self.format);
        }
    }

    /// Drawn afresh at each call, in the first land's daylight whatever the weather outside.
    pub(crate) fn portrait(&mut self, camera: Camera, draw_list: DrawList) -> TextureId {
        let (view, id) = self.portrait.clone();
        self.shoot(&view, camera, draw_list, Content::built_in().lands()[0].look.clone());
        id
    }

    pub(crate) fn icon(&mut self, id: ModelId, tint: Vec3) -> TextureId {
        let key = (id, tint.to_array().map(f32::to_bits));
        if let Some(icon) = self.icons.get(&key) {
            return *icon;
        }
        let model = &self.models[id];
        let size = model.most - model.least;
        // A long model is laid diagonally, with its flat side to the camera.
        let (turn, span) = if model.rig.is_none() && size.y > 1.6 * size.x.max(size.z) {
            (Quat::from_rotation_z(-0.785) * Quat::from_rotation_y(1.3), size.y * 0.78)
        } else {
            (Quat::from_rotation_x(0.35) * Quat::from_rotation_y(-0.5), size.length() * 0.74)
        };
        // What is very thin is thickened, or it would be a pixel wide.
        let stout = (0.3 * size.y / size.x.max(size.z).max(1e-6)).clamp(1.0, 2.8);
        let fitted = Affine3A::from_scale_rotation_translation(
            Vec3::new(stout, 1.0, stout) / span,
            turn,
            Vec3::ZERO,
        );
        let mut draw_list = DrawList::default();
        draw_list.props.add(
            id,
            Instance::new(fitted * Affine3A::from_translation(-model.least.midpoint(model.most)))
                .tinted(tint),
        );

        let (view, icon) = blank(&self.gpu, &mut self.interface, ICON_PIXELS);
        let look = Look {
            sun: Vec3::new(-0.4, 0.65, 0.65),
            sunlight: hex(0xfff4e0),
            ambient: hex(0xa8aab8),
            fog_near: 50.0,
            fog_far: 60.0,
            ..Look::default()
        };
        self.shoot(&view, Camera::new(Vec3::Z * 5.0, Vec3::ZERO, 0.21, 1.0), draw_list, look);
        *self.icons.entry(key).or_insert(icon)
    }

    fn shoot(&mut self, target: &TextureView, camera: Camera, draw_list: DrawList, look: Look) {
        let picture = Picture { camera, look, seconds: 0.0, scenery: None, draw_list };
        self.gpu.queue.submit([self.renderer.record(&picture, target).0]);
    }

    /// Records the picture with the interface over it. With no target, it only updates the
    /// interface's textures.
    pub(crate) fn record(
        &mut self,
        target: Option<&TextureView>,
        picture: Option<&Picture>,
        context: &egui::Context,
        mut output: egui::FullOutput,
    ) -> (Vec<CommandBuffer>, Work) {
        let Gpu { device, queue, .. } = &self.gpu;
        for (id, changes) in output.textures_delta.set.drain() {
            changes
                .iter()
                .for_each(|change| self.interface.update_texture(device, queue, id, change));
        }
        // egui frees a texture only once nothing draws it.
        output.textures_delta.free.drain().for_each(|id| self.interface.free_texture(&id));
        let Some(target) = target else { return Default::default() };
        let (scene, work) = picture.map(|picture| self.renderer.record(picture, target)).unzip();

        let (pixels_per_point, size) = (output.pixels_per_point, target.texture().size());
        let shapes = context.tessellate(output.shapes, pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [size.width, size.height],
            pixels_per_point,
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut commands =
            self.interface.update_buffers(device, queue, &mut encoder, &shapes, &screen);
        self.interface.render(
            &mut pass_over(&mut encoder, target).forget_lifetime(),
            &shapes,
            &screen,
        );
        commands.extend(scene.into_iter().chain([encoder.finish()]));
        (commands, work.unwrap_or_default())
    }
}

fn suited_to(gpu: &Gpu) -> Quality {
    match gpu.adapter.get_info().device_type {
        _ if gpu.is_software() => Quality::Low,
        wgpu::DeviceType::DiscreteGpu => Quality::High,
        _ => Quality::Medium,
    }
}

fn blank(
    gpu: &Gpu,
    interface: &mut egui_wgpu::Renderer,
    size: [u32; 2],
) -> (TextureView, TextureId) {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    let view = gpu.texture(size, IMAGE_FORMAT, 1, usage);
    let id = interface.register_native_texture(&gpu.device, &view, wgpu::FilterMode::Linear);
    (view, id)
}
