//! The window on a desktop: threads, files, the system's fonts and a sound server.

mod app;
#[cfg(target_os = "linux")]
mod pulse;
mod settings_store;
mod speakers;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use tokio_util::sync::CancellationToken;
use waystone_game::TimeOfDay;
use waystone_native::GatewayAddress;
use winit::event_loop::EventLoop;

pub(crate) use std::marker::Send as Spawnable;

pub(crate) use settings_store::SettingsStore;
pub(crate) use speakers::Speakers;
pub(crate) use waystone_native as shell;

pub(crate) use crate::title::Title;
use crate::{WindowError, client::Client};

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
    let Options { gateway, local, authority, assets, settings, hour } = options;
    let title = |remembered: &_| Title::new(gateway, local, authority, remembered);
    let client = Client::new(SettingsStore::find(settings), assets.as_deref(), title, hour);
    let mut app = app::App::new(client, stop);
    let ran = event_loop.run_app(&mut app);
    app.outcome().and(ran.map_err(WindowError::from))
}

pub(crate) fn spawn(work: impl Future<Output = ()> + Send + 'static) {
    tokio::spawn(work);
}

pub(crate) fn spawn_computation(work: impl Future<Output = ()> + Send + 'static) {
    tokio::task::spawn_blocking(|| crate::job::at_once(work));
}

/// A computation has a thread of its own here, so it has nothing to make way for.
pub(crate) async fn make_way() {}

pub(crate) fn add_system_fonts(interface: &egui::Context) {
    interface.add_font_provider(Arc::new(egui_system_font_provider::SystemFontProvider::new()));
}

pub(crate) fn measure(name: &str, time: Duration) {
    tracing::debug!("a {name} took {time:?}");
}
