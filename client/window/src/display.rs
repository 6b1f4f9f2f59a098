//! The window, its surface, and getting a frame onto it.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use web_time::Instant;
use wgpu::{CurrentSurfaceTexture, PresentMode};
use winit::{
    dpi::LogicalSize,
    event::WindowEvent,
    event_loop::ActiveEventLoop,
    window::{Fullscreen, Window},
};

use crate::{
    WindowError,
    assets::Models,
    gpu::Gpu,
    graphics::Graphics,
    render::{Picture, Work},
    settings::{Remembered, Settings, Video},
    ui,
};

/// Where there is no vsync, this keeps the window from starving a cluster on the same machine.
const SHORTEST_FRAME: Duration = Duration::from_millis(3);
const HIDDEN_FRAME: Duration = Duration::from_millis(40);
/// At a scale of 100%, the interface shrinks in a window that has less room than this.
const LEAST_POINTS: [f32; 2] = [1000.0, 620.0];
const LEAST_SIZE: [u32; 2] = [640, 400];
const LARGEST_SIZE: [u32; 2] = [7680, 4320];

#[derive(Clone, Copy, Default)]
pub(crate) struct FrameCost {
    /// The client's own CPU time, without waiting for the adapter or the screen.
    pub(crate) own: Duration,
    pub(crate) work: Work,
}

pub(crate) struct Display {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    instance: wgpu::Instance,
    graphics: Graphics,
    interface: egui_winit::State,
    is_full_screen: bool,
    /// Why the device can no longer be used.
    stopped: Arc<OnceLock<String>>,
    window: Arc<Window>,
}

impl Display {
    pub(crate) fn open(
        event_loop: &ActiveEventLoop,
        models: Arc<Models>,
        settings: &Settings,
    ) -> Result<Self, WindowError> {
        let Settings { video, remembered, .. } = settings;
        // The size may have been remembered on a monitor that is no longer there.
        let monitors = event_loop.available_monitors();
        let sizes =
            monitors.map(|it| <[u32; 2]>::from(it.size().to_logical::<u32>(it.scale_factor())));
        let most = sizes.max().unwrap_or(LARGEST_SIZE);
        let size =
            [0, 1].map(|axis| remembered.window_size[axis].min(most[axis]).max(LEAST_SIZE[axis]));
        let attributes = Window::default_attributes()
            .with_title("Waystone")
            .with_inner_size(LogicalSize::<u32>::from(size))
            .with_maximized(remembered.maximised)
            .with_min_inner_size(LogicalSize::<u32>::from(LEAST_SIZE));
        let window = Arc::new(event_loop.create_window(attributes)?);
        let connection = || Box::new(event_loop.owned_display_handle());
        let describe = || wgpu::InstanceDescriptor::new_with_display_handle_from_env(connection());
        let (gpu, surface, instance) = Gpu::search(describe, |instance| {
            let surface =
                instance.create_surface(window.clone()).map_err(|_| WindowError::NoAdapter)?;
            Ok((Gpu::open(&instance, Some(&surface))?, surface, instance))
        })?;

        // wgpu would panic on a lost device. Shutting down in order saves the character.
        let stopped = Arc::new(OnceLock::new());
        let (on_loss, on_error) = (stopped.clone(), stopped.clone());
        gpu.device.set_device_lost_callback(move |_, cause| drop(on_loss.set(cause)));
        gpu.device
            .on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));

        // No size yet: the first frame configures the surface.
        let mut config =
            surface.get_default_config(&gpu.adapter, 0, 0).ok_or(WindowError::NoAdapter)?;
        // egui blends in sRGB, so it wants a target that does not encode for it.
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        config.format =
            formats.into_iter().find(|format| plain.contains(format)).unwrap_or(config.format);

        let context = egui::Context::default();
        ui::dress(&context);
        let longest_side = Some(gpu.longest_side() as usize);
        Ok(Self {
            interface: egui_winit::State::new(
                context,
                egui::ViewportId::ROOT,
                &window,
                None,
                None,
                longest_side,
            ),
            graphics: Graphics::new(gpu, models, config.format, video.quality),
            is_full_screen: false,
            surface,
            config,
            instance,
            stopped,
            window,
        })
    }

    pub(crate) fn failure(&self) -> Option<WindowError> {
        self.stopped.get().cloned().map(WindowError::Stopped)
    }

    pub(crate) fn request_frame(&self) {
        self.window.request_redraw();
    }

    pub(crate) fn interface(&self) -> &egui::Context {
        self.interface.egui_ctx()
    }

    pub(crate) fn give_to_interface(&mut self, event: &WindowEvent) {
        _ = self.interface.on_window_event(&self.window, event);
    }

    /// Call when the window has been resized.
    pub(crate) fn remember_size(&self, remembered: &mut Remembered) {
        let size: [u32; 2] =
            self.window.inner_size().to_logical::<u32>(self.window.scale_factor()).into();
        // A minimised window has no size.
        if self.window.fullscreen().is_none() && !size.contains(&0) {
            remembered.maximised = self.window.is_maximized();
            if !remembered.maximised {
                remembered.window_size = size;
            }
        }
    }

    pub(crate) fn follow(&mut self, video: Video) {
        if std::mem::replace(&mut self.is_full_screen, video.full_screen) != video.full_screen {
            self.window.set_fullscreen(video.full_screen.then_some(Fullscreen::Borderless(None)));
        }
        let mode = if video.vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
        if std::mem::replace(&mut self.config.present_mode, mode) != mode {
            self.configure_afresh();
        }
        self.graphics.set_quality(video.quality);
        // The scale is not changed while the pointer may be dragging its slider.
        if !self.interface().egui_is_using_pointer() {
            let size = self.window.inner_size().to_logical::<f32>(self.window.scale_factor());
            let fits = (size.width / LEAST_POINTS[0]).min(size.height / LEAST_POINTS[1]);
            self.interface().set_zoom_factor((video.interface_scale * fits.min(1.0)).max(0.25));
        }
    }

    pub(crate) fn frame(
        &mut self,
        mut compose: impl FnMut(&egui::Context, &mut Graphics) -> Option<Picture>,
    ) -> FrameCost {
        let began = Instant::now();
        let target = self.acquire();
        // The client runs even with nothing to draw on, so a minimised game still hears its notices.
        let (context, composing) = (self.interface().clone(), Instant::now());
        let mut picture = None;
        let mut input = self.interface.take_egui_input(&self.window);
        self.interface.egui_input_mut().events = ui::focus::defer_after_move(&mut input.events);
        let mut output = context.run_ui(input, |ui| {
            picture = compose(ui.ctx(), &mut self.graphics);
        });
        self.interface
            .handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));

        let view = target.as_ref().map(|target| target.texture.create_view(&Default::default()));
        let (commands, work) =
            self.graphics.record(view.as_ref(), picture.as_ref(), &context, output);
        let cost = FrameCost { own: composing.elapsed(), work };
        self.graphics.gpu.queue.submit(commands);
        let shortest = if target.is_some() { SHORTEST_FRAME } else { HIDDEN_FRAME };
        if let Some(target) = target {
            self.window.pre_present_notify();
            self.graphics.gpu.queue.present(target);
        }
        std::thread::sleep(shortest.saturating_sub(began.elapsed()));
        cost
    }

    fn acquire(&mut self) -> Option<wgpu::SurfaceTexture> {
        let gpu = &self.graphics.gpu;
        let size =
            <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(gpu.longest_side()));
        if size.contains(&0) {
            return None;
        } else if size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            // A window that is being resized or hidden may refuse to be configured. That is retried
            // later.
            let refusals = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
            self.surface.configure(&gpu.device, &self.config);
            if let Some(refusal) = tokio::runtime::Handle::current().block_on(refusals.pop()) {
                tracing::debug!("cannot draw in the window just now: {refusal}");
                self.configure_afresh();
                return None;
            }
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
        self.configure_afresh();
        None
    }

    fn configure_afresh(&mut self) {
        self.config.width = 0;
    }
}
