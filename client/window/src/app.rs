//! Joins the window system's events to whichever screen is showing.

use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;
use waystone_session::Gateway;
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow},
    window::WindowId,
};

use crate::{WindowError, display::Display, screens::Screens};

/// A hidden window gets no frames, and must still notice Ctrl-C.
const LONGEST_SLEEP: Duration = Duration::from_millis(100);

pub(crate) struct App {
    screens: Screens,
    display: Option<Display>,
    stop: CancellationToken,
    failure: Option<WindowError>,
}

impl App {
    pub(crate) fn new(gateway: Gateway, stop: CancellationToken) -> Self {
        Self { screens: Screens::new(gateway), display: None, stop, failure: None }
    }

    pub(crate) fn finish(self) -> Result<(), WindowError> {
        self.screens.log_out();
        self.failure.map_or(Ok(()), Err)
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match Display::open(event_loop) {
            Ok(display) => self.display = Some(display),
            Err(error) => {
                self.failure = Some(error);
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(display) = &mut self.display else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                display.frame(|interface, renderer| self.screens.frame(interface, renderer))
            }
            event => {
                let taken = display.offer_to_interface(&event);
                self.screens.on_event(&event, taken);
            }
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.stop.is_cancelled() {
            event_loop.exit();
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(Instant::now() + LONGEST_SLEEP));
        self.display.as_ref().inspect(|display| display.request_frame());
    }

    /// The surface must go before the connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.display = None;
    }
}
