//! The window, its surface, and getting a frame onto it.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::runtime::Handle;
use wgpu::CurrentSurfaceTexture;
use winit::{dpi::LogicalSize, event::WindowEvent, event_loop::ActiveEventLoop, window::Window};

use crate::{
    WindowError,
    render::{Picture, Renderer},
    screens,
};

/// Where there is no vsync, this keeps the window from starving a cluster on the same machine.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);

pub(crate) struct Display {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    instance: wgpu::Instance,
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    interface: egui_winit::State,
    interface_renderer: egui_wgpu::Renderer,
    window: Arc<Window>,
}

impl Display {
    pub(crate) fn open(event_loop: &ActiveEventLoop) -> Result<Self, WindowError> {
        let attributes = Window::default_attributes()
            .with_title("Waystone")
            .with_inner_size(LogicalSize::new(1280, 720))
            .with_min_inner_size(LogicalSize::new(480, 420));
        let window = Arc::new(event_loop.create_window(attributes)?);
        let connection = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(connection),
        );
        let surface =
            instance.create_surface(window.clone()).map_err(|_| WindowError::NoAdapter)?;

        let wanted = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = Handle::current().block_on(instance.request_adapter(&wanted));
        let adapter = adapter.map_err(|_| WindowError::NoAdapter)?;
        let limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let wanted = wgpu::DeviceDescriptor { required_limits: limits, ..Default::default() };
        let (device, queue) = Handle::current().block_on(adapter.request_device(&wanted))?;
        tracing::debug!("drawing with {}", adapter.get_info().name);

        // No size yet: the first frame configures the surface.
        let mut config =
            surface.get_default_config(&adapter, 0, 0).ok_or(WindowError::NoAdapter)?;
        let formats = surface.get_capabilities(&adapter).formats;
        config.format =
            formats.into_iter().find(wgpu::TextureFormat::is_srgb).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let is_software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;

        let context = egui::Context::default();
        screens::dress(&context);
        Ok(Self {
            renderer: Renderer::new(
                &device,
                &queue,
                config.format,
                if is_software { 1 } else { 4 },
            ),
            interface: egui_winit::State::new(
                context,
                egui::ViewportId::ROOT,
                &window,
                None,
                None,
                None,
            ),
            interface_renderer: egui_wgpu::Renderer::new(
                &device,
                config.format,
                Default::default(),
            ),
            surface,
            config,
            instance,
            device,
            queue,
            window,
        })
    }

    pub(crate) fn request_frame(&self) {
        self.window.request_redraw();
    }

    /// Whether the interface wants the event for itself.
    pub(crate) fn offer_to_interface(&mut self, event: &WindowEvent) -> bool {
        self.interface.on_window_event(&self.window, event).consumed
    }

    pub(crate) fn frame(
        &mut self,
        mut compose: impl FnMut(&egui::Context, &mut Renderer) -> Option<Picture>,
    ) {
        let started = Instant::now();
        let target = self.acquire();
        // The screens run even with nothing to draw on, so a minimised game still hears its notices.
        let context = self.interface.egui_ctx().clone();
        let mut picture = None;
        let mut output = context.run_ui(self.interface.take_egui_input(&self.window), |ui| {
            picture = compose(ui.ctx(), &mut self.renderer);
        });
        self.interface.handle_platform_output(&self.window, output.platform_output);
        for (id, changes) in output.textures_delta.set.drain() {
            for change in changes {
                self.interface_renderer.update_texture(&self.device, &self.queue, id, &change);
            }
        }

        let pause = if target.is_some() { SHORTEST_FRAME } else { SHORTEST_FRAME * 10 };
        if let Some(target) = target {
            let shapes = context.tessellate(output.shapes, output.pixels_per_point);
            self.paint(target, picture.as_ref(), &shapes, output.pixels_per_point);
        }
        output.textures_delta.free.drain().for_each(|id| self.interface_renderer.free_texture(&id));
        std::thread::sleep(pause.saturating_sub(started.elapsed()));
    }

    fn acquire(&mut self) -> Option<wgpu::SurfaceTexture> {
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 {
            return None;
        } else if (size.width, size.height) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size.into();
            self.surface.configure(&self.device, &self.config);
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(target) | CurrentSurfaceTexture::Suboptimal(target) => {
                return Some(target);
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => return None,
            CurrentSurfaceTexture::Lost => {
                self.surface = self.instance.create_surface(self.window.clone()).ok()?
            }
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => {}
        }
        // Has the next frame configure it afresh.
        self.config.width = 0;
        None
    }

    fn paint(
        &mut self,
        target: wgpu::SurfaceTexture,
        picture: Option<&Picture>,
        shapes: &[egui::ClippedPrimitive],
        pixels_per_point: f32,
    ) {
        let view = target.texture.create_view(&Default::default());
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.renderer.draw(&mut encoder, &view, picture);

        let size_in_pixels = [self.config.width, self.config.height];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
        let uploads = self.interface_renderer.update_buffers(
            &self.device,
            &self.queue,
            &mut encoder,
            shapes,
            &screen,
        );
        let over_the_picture = wgpu::RenderPassColorAttachment {
            view: &view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
        };
        let pass = wgpu::RenderPassDescriptor {
            color_attachments: &[Some(over_the_picture)],
            ..Default::default()
        };
        self.interface_renderer.render(
            &mut encoder.begin_render_pass(&pass).forget_lifetime(),
            shapes,
            &screen,
        );

        self.queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.window.pre_present_notify();
        self.queue.present(target);
    }
}
