//! Passes the window system's events to the client.

use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow},
    window::{Window, WindowAttributes, WindowId},
};

use crate::{WindowError, client::Client, display::Display, settings::Remembered};

/// A hidden window gets no frames, and must still notice Ctrl-C.
const LONGEST_SLEEP: Duration = Duration::from_millis(100);
/// Where there is no vsync, this keeps the window from starving a cluster on the same machine.
const SHORTEST_FRAME: Duration = Duration::from_millis(3);
const HIDDEN_FRAME: Duration = Duration::from_millis(40);
const LEAST_SIZE: [u32; 2] = [640, 400];
const LARGEST_SIZE: [u32; 2] = [7680, 4320];

pub(crate) struct App {
    client: Client,
    display: Option<Display>,
    stop: CancellationToken,
    failure: Option<WindowError>,
}

impl App {
    pub(crate) fn new(client: Client, stop: CancellationToken) -> Self {
        Self { client, display: None, stop, failure: None }
    }

    pub(crate) fn outcome(self) -> Result<(), WindowError> {
        self.failure.map_or(Ok(()), Err)
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Client { models, settings, .. } = &self.client;
        let attributes = attributes(event_loop, &settings.remembered);
        match Display::open(event_loop, attributes, models.clone(), settings.video) {
            Ok(display) => self.display = Some(display),
            Err(error) => self.failure = Some(error),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(display) = &mut self.display else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                display.follow(self.client.settings.video);
                let began = Instant::now();
                let (cost, target) = display
                    .frame(true, |interface, graphics| self.client.frame(interface, graphics));
                let shortest = if target.is_some() { SHORTEST_FRAME } else { HIDDEN_FRAME };
                target.into_iter().for_each(|target| display.present(target));
                std::thread::sleep(shortest.saturating_sub(began.elapsed()));
                self.client.overlay.record(cost);
                self.failure = display.failure();
            }
            WindowEvent::Resized(_) => {
                remember_size(&display.window, &mut self.client.settings.remembered);
                display.give_to_interface(&event);
            }
            event if self.client.takes(&event, display.interface()) => {}
            event => display.give_to_interface(&event),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.stop.is_cancelled() || self.client.has_quit || self.failure.is_some() {
            return event_loop.exit();
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(Instant::now() + LONGEST_SLEEP));
        if let Some(display) = &self.display {
            display.request_frame();
        }
    }

    /// After Cmd-Q on macOS, the process ends here and the event loop never returns.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the connection to the display does.
        self.display = None;
        self.client.save_settings();
        if let Some(play) = self.client.play.take() {
            // Returns when the zone has saved the character, or the logout has timed out.
            tokio::runtime::Handle::current().block_on(play.player.log_out());
        }
    }
}

fn attributes(event_loop: &ActiveEventLoop, remembered: &Remembered) -> WindowAttributes {
    // The size may have been remembered on a monitor that is no longer there.
    let monitors = event_loop.available_monitors();
    let sizes = monitors.map(|it| <[u32; 2]>::from(it.size().to_logical::<u32>(it.scale_factor())));
    let most = sizes.max().unwrap_or(LARGEST_SIZE);
    let size =
        [0, 1].map(|axis| remembered.window_size[axis].min(most[axis]).max(LEAST_SIZE[axis]));
    Window::default_attributes()
        .with_title("Waystone")
        .with_inner_size(LogicalSize::<u32>::from(size))
        .with_maximized(remembered.maximised)
        .with_min_inner_size(LogicalSize::<u32>::from(LEAST_SIZE))
}

fn remember_size(window: &Window, remembered: &mut Remembered) {
    let size: [u32; 2] = window.inner_size().to_logical::<u32>(window.scale_factor()).into();
    // A minimised window has no size.
    if window.fullscreen().is_none() && !size.contains(&0) {
        remembered.maximised = window.is_maximized();
        if !remembered.maximised {
            remembered.window_size = size;
        }
    }
}
