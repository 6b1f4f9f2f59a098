//! The game window: wgpu for the land, egui for the interface, and a shell's `Player` for everything
//! that is the game. It runs on a desktop or in a browser, and `platform` is all that differs.

mod assets;
mod atmosphere;
mod boom;
#[cfg(target_arch = "wasm32")]
pub mod browser;
mod camera;
mod client;
mod colour;
mod controls;
mod daylight;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;
mod display;
mod easing;
mod gpu;
mod graphics;
mod job;
#[cfg(test)]
mod layering;
mod play;
#[cfg(not(target_arch = "wasm32"))]
mod preview;
mod random;
mod render;
mod scenery;
mod settings;
mod sound;
mod stage;
#[cfg(not(target_arch = "wasm32"))]
mod title;
mod touch;
mod ui;

#[cfg(target_arch = "wasm32")]
use browser as platform;
#[cfg(not(target_arch = "wasm32"))]
use desktop as platform;

pub use atmosphere::Preset;
#[cfg(not(target_arch = "wasm32"))]
pub use desktop::{Options, run};
#[cfg(not(target_arch = "wasm32"))]
pub use preview::{Measurement, Preview, PreviewOptions, Viewpoint, lair, save_picture};
pub use render::Quality;

const IN_A_BROWSER: bool = cfg!(target_arch = "wasm32");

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
