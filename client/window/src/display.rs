//! The window, its surface, and getting a frame onto it.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use web_time::Instant;
use wgpu::{CurrentSurfaceTexture, PresentMode};
use winit::{
    event::WindowEvent,
    event_loop::ActiveEventLoop,
    window::{Fullscreen, Window, WindowAttributes},
};

use crate::{
    WindowError,
    assets::Models,
    gpu::Gpu,
    graphics::Graphics,
    job::at_once,
    render::{Picture, Work},
    settings::Video,
    ui,
};

/// At a scale of 100%, the interface shrinks in a window that has less room than this.
const LEAST_POINTS: [f32; 2] = [1000.0, 620.0];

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
    pub(crate) graphics: Graphics,
    pub(crate) interface: egui_winit::State,
    is_full_screen: bool,
    /// Why the device can no longer be used.
    stopped: Arc<OnceLock<String>>,
    pub(crate) window: Arc<Window>,
}

impl Display {
    pub(crate) fn open(
        event_loop: &ActiveEventLoop,
        attributes: WindowAttributes,
        models: Arc<Models>,
        video: Video,
    ) -> Result<Self, WindowError> {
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

    /// Also returns what was drawn on, if there was anything, for [`Self::present`].
    pub(crate) fn frame(
        &mut self,
        is_in_sight: bool,
        mut compose: impl FnMut(&egui::Context, &mut Graphics) -> Option<Picture>,
    ) -> (FrameCost, Option<wgpu::SurfaceTexture>) {
        let target = is_in_sight.then(|| self.acquire()).flatten();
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
        (cost, target)
    }

    pub(crate) fn present(&self, target: wgpu::SurfaceTexture) {
        self.window.pre_present_notify();
        self.graphics.gpu.queue.present(target);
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
            if let Some(refusal) = at_once(refusals.pop()) {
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
