//! The game window: wgpu for the land, egui for the interface, and a [`waystone_native::Player`]
//! for everything that is the game.

mod app;
mod assets;
mod atmosphere;
mod boom;
mod camera;
mod client;
mod colour;
mod controls;
mod daylight;
mod display;
mod easing;
mod gpu;
mod graphics;
mod job;
#[cfg(test)]
mod layering;
mod play;
mod preview;
mod random;
mod render;
mod scenery;
mod settings;
mod sound;
mod stage;
mod title;
mod ui;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
};

use tokio_util::sync::CancellationToken;
use waystone_game::TimeOfDay;
use waystone_native::GatewayAddress;
use winit::event_loop::EventLoop;

pub use atmosphere::Preset;
pub use preview::{Measurement, Preview, PreviewOptions, Viewpoint, lair, save_picture};
pub use render::Quality;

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
    #[error("no graphics driver here can draw the game")]
    NoAdapter,
    #[error("the graphics driver refused: {0}")]
    Device(#[from] wgpu::RequestDeviceError),
    #[error("the graphics driver stopped: {0}")]
    Stopped(String),
    #[error("the graphics driver draws at most {0} pixels each way")]
    TooLarge(u32),
}

pub struct Options {
    /// With `None`, the title screen starts on the gateway that was last used.
    pub gateway: Option<GatewayAddress>,
    /// The cluster that runs on this machine, which the title screen always offers.
    pub local: Option<GatewayAddress>,
    /// Trusted for a gateway's certificate in place of the system's authorities, as PEM.
    pub authority: Option<Vec<u8>>,
    /// A folder of models and sounds to use in place of the built-in ones.
    pub assets: Option<PathBuf>,
    /// The settings file, if not the usual one.
    pub settings: Option<PathBuf>,
    /// Holds the sky at this hour, whatever the world's clock says.
    pub hour: Option<TimeOfDay>,
}

/// Call on the main thread, with a Tokio runtime entered. Runs until the window is closed or `stop`
/// fires.
pub fn run(options: Options, stop: CancellationToken) -> Result<(), WindowError> {
    // winit loads the desktop's libraries as it starts, and panics if one is absent.
    let event_loop =
        catch_unwind(AssertUnwindSafe(EventLoop::new)).map_err(|_| WindowError::MissingLibrary)?;
    let event_loop = event_loop.map_err(|_| WindowError::NoDisplay)?;
    let mut app = app::App::new(client::Client::new(options), stop);
    let ran = event_loop.run_app(&mut app);
    app.outcome().and(ran.map_err(WindowError::from))
}
