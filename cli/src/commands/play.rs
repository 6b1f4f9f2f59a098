use std::path::PathBuf;

use clap::Args;
use tokio_util::sync::CancellationToken;
use waystone_game::TimeOfDay;
use waystone_native::GatewayAddress;

use crate::{
    cluster::ClientFlags,
    failure::{Failure, usage},
    stop,
};

#[cfg(not(feature = "window"))]
pub(super) const NO_GRAPHICS: &str = "this build has no graphics";

#[derive(Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    client_flags: ClientFlags,
    #[command(flatten)]
    window: Window,
}

#[derive(Args)]
#[command(next_help_heading = "Window")]
pub(crate) struct Window {
    /// The player's settings [default: settings.toml in the user's configuration folder]
    #[arg(long, env = "WAYSTONE_SETTINGS", value_name = "FILE")]
    settings: Option<PathBuf>,
    /// Hold your own sky at this time of day, as in 12 or 18:30 [default: the world's clock]
    #[arg(long, env = "WAYSTONE_HOUR")]
    hour: Option<TimeOfDay>,
    #[command(flatten)]
    pub(super) art: Art,
}

#[derive(Args)]
pub(crate) struct Art {
    /// A folder whose models/ and sounds/ take the place of the built-in ones of their names
    #[arg(long, env = "WAYSTONE_ASSETS", value_name = "DIR")]
    pub(super) assets: Option<PathBuf>,
}

impl Art {
    pub(super) fn check(&self) -> Result<(), Failure> {
        let holds_art =
            |folder: &&PathBuf| ["models", "sounds"].iter().any(|kind| folder.join(kind).is_dir());
        match self.assets.as_ref().filter(|folder| !holds_art(folder)) {
            Some(folder) => Err(usage(format!(
                "--assets: {} has no models or sounds folder in it",
                folder.display()
            ))),
            None => Ok(()),
        }
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    arguments.window.art.check()?;
    let (gateway, authority) = arguments.client_flags.address_and_authority()?;
    let local = gateway.clone().filter(|_| !arguments.client_flags.names_a_gateway());
    let opened = arguments.window.open(gateway, local, authority, stop::on_signal()?);
    opened.map_err(Failure::Failed)
}

impl Window {
    pub(super) fn open(
        &self,
        gateway: Option<GatewayAddress>,
        local: Option<GatewayAddress>,
        authority: Option<Vec<u8>>,
        stop: CancellationToken,
    ) -> Result<(), String> {
        let ran = self.show(gateway, local, authority, stop);
        ran.map_err(|cause| format!("{cause}; `waystone console` plays without a window"))
    }

    #[cfg(feature = "window")]
    fn show(
        &self,
        gateway: Option<GatewayAddress>,
        local: Option<GatewayAddress>,
        authority: Option<Vec<u8>>,
        stop: CancellationToken,
    ) -> Result<(), waystone_window::WindowError> {
        let (assets, settings) = (self.art.assets.clone(), self.settings.clone());
        waystone_window::run(
            waystone_window::Options {
                gateway,
                local,
                authority,
                assets,
                settings,
                hour: self.hour,
            },
            stop,
        )
    }

    #[cfg(not(feature = "window"))]
    fn show(
        &self,
        _: Option<GatewayAddress>,
        _: Option<GatewayAddress>,
        _: Option<Vec<u8>>,
        _: CancellationToken,
    ) -> Result<(), &'static str> {
        Err(NO_GRAPHICS)
    }
}
