//! Passes the window system's events to the client.

use std::time::Duration;

use tokio_util::sync::CancellationToken;
use web_time::Instant;
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow},
    window::WindowId,
};

use crate::{WindowError, client::Client, display::Display};

/// A hidden window gets no frames, and must still notice Ctrl-C.
const LONGEST_SLEEP: Duration = Duration::from_millis(100);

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
        match Display::open(event_loop, self.client.models.clone(), &self.client.settings) {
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
                let cost =
                    display.frame(|interface, graphics| self.client.frame(interface, graphics));
                self.client.overlay.record(cost);
                self.failure = display.failure();
            }
            WindowEvent::Resized(_) => {
                display.remember_size(&mut self.client.settings.remembered);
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
        self.client.close();
    }
}
