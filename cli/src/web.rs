//! Finds the browser client that a gateway serves.

use std::{env, path::PathBuf};

use clap::Args;
use waystone_gateway::Bundle;

use crate::failure::{Failure, usage};

/// From the binary's folder: in the archive, in Cargo's `target`, and when installed under a prefix.
const PLACES: [&str; 3] = ["web", "../web", "../share/waystone/web"];

#[derive(Args)]
pub(crate) struct Web {
    /// The browser client, as client/web/build makes it [default: a `web` folder that came with
    /// this binary]
    #[arg(long, env = "WAYSTONE_WEB", value_name = "DIR")]
    web: Option<PathBuf>,
}

impl Web {
    pub(crate) fn folder(&self) -> Option<PathBuf> {
        self.web.clone().or_else(|| {
            let binary = env::current_exe().and_then(|path| path.canonicalize()).ok()?;
            let mut folders = PLACES.iter().filter_map(|place| Some(binary.parent()?.join(place)));
            folders.find(|folder| folder.join(Bundle::MANIFEST).exists())
        })
    }

    pub(crate) fn bundle(&self) -> Result<Option<Bundle>, Failure> {
        self.folder().map(|folder| Bundle::load(&folder).map_err(usage)).transpose()
    }
}
