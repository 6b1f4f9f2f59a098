//! The game window: wgpu for the land, egui for the interface, and a [`waystone_session::Player`]
//! for everything that is the game.

mod app;
mod camera;
mod controls;
mod display;
mod job;
mod render;
mod screens;

use std::panic::{AssertUnwindSafe, catch_unwind};

use tokio_util::sync::CancellationToken;
use waystone_session::Gateway;
use winit::event_loop::EventLoop;

#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error("there is no display to open a window on")]
    NoDisplay,
    #[error("a library that the desktop needs is missing")]
    MissingLibrary,
    #[error("cannot open a window: {0}")]
    Window(#[from] winit::error::OsError),
    #[error("the window system failed: {0}")]
    EventLoop(#[from] winit::error::EventLoopError),
    #[error("no graphics driver can draw in a window here")]
    NoAdapter,
    #[error("the graphics driver refused: {0}")]
    Device(#[from] wgpu::RequestDeviceError),
}

/// On the main thread, with a Tokio runtime entered. Until the window is closed or `stop`.
pub fn run(gateway: Gateway, stop: CancellationToken) -> Result<(), WindowError> {
    // winit loads the desktop's libraries as it starts, and panics if one is absent.
    let event_loop =
        catch_unwind(AssertUnwindSafe(EventLoop::new)).map_err(|_| WindowError::MissingLibrary)?;
    let event_loop = event_loop.map_err(|_| WindowError::NoDisplay)?;
    let mut app = app::App::new(gateway, stop);
    event_loop.run_app(&mut app)?;
    app.finish()
}
