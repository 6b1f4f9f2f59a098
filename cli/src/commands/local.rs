use std::{collections::BTreeMap, path::PathBuf, sync::mpsc, time::Duration};

use clap::Args;
use tokio::runtime::Runtime;
use waystone_directory::DirectoryError;
use waystone_game::Content;
use waystone_local::{LocalError, MAX_ZONES, Plan};
use waystone_native::GatewayAddress;
use waystone_records::NewWorld;

use super::{
    play,
    stories::Stories,
    zone::{DEFAULT_CAPACITY, capacity, idle_limit},
};
use crate::{
    arguments::Logging,
    cluster::{StoreUrls, default_data_folder},
    content,
    failure::{Failure, print, usage},
    lan::Lan,
    stop,
    web::Web,
};

#[derive(Args)]
#[group(id = "local")]
pub(crate) struct Arguments {
    /// Where characters and secrets are kept [default: the user's data folder]
    #[arg(long, env = "WAYSTONE_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
    /// The gateway's port; 0 picks a free one
    #[arg(long, env = "WAYSTONE_PORT", value_name = "N", default_value_t = GatewayAddress::DEFAULT_PORT)]
    port: u16,
    /// Let friends on your network join, at this machine's usual address or at the one given
    #[arg(long, env = "WAYSTONE_LAN", value_name = "IP", num_args = 0..=1, default_missing_value = "on")]
    lan: Option<Lan>,
    /// The worlds to run
    #[arg(long, env = "WAYSTONE_WORLDS", value_delimiter = ',', default_value = "Ember")]
    worlds: Vec<String>,
    /// Make any of them that is new, even if its name is nearly that of another
    #[arg(long, env = "WAYSTONE_NEW_WORLD", value_parser = clap::builder::BoolishValueParser::new())]
    new_world: bool,
    /// How many zones serve a land, if not one; 0 leaves it for you to start
    #[arg(long, env = "WAYSTONE_LAYERS", value_name = "LAND=N", value_delimiter = ',', value_parser = land_and_count)]
    layers: Vec<(String, u8)>,
    /// Keep no standby ready for the lands that are made on demand
    #[arg(long, env = "WAYSTONE_NO_STANDBY", value_parser = clap::builder::BoolishValueParser::new())]
    no_standby: bool,
    /// How long such a land stands empty before its standby gives it up
    #[arg(long, env = "WAYSTONE_IDLE_LIMIT", value_name = "TIME", default_value = "60s", value_parser = idle_limit)]
    idle_limit: Duration,
    /// The most players that each zone takes
    #[arg(long, env = "WAYSTONE_CAPACITY", value_name = "N", default_value_t = DEFAULT_CAPACITY, value_parser = capacity())]
    capacity: u32,
    /// Leave a process down if it ends
    #[arg(long, env = "WAYSTONE_NO_RESTART", value_parser = clap::builder::BoolishValueParser::new())]
    no_restart: bool,
    /// Content files to use in place of the built-in ones of their names
    #[arg(long, env = "WAYSTONE_CONTENT", value_name = "DIR")]
    content: Option<PathBuf>,
    #[command(flatten)]
    web: Web,
    #[command(flatten)]
    stores: StoreUrls,
    #[command(flatten)]
    stories: Stories,
}

pub(crate) async fn run(arguments: Arguments, logging: &Logging) -> Result<(), Failure> {
    let announce = arguments.announcer();
    waystone_local::run(arguments.plan(logging)?, stop::on_signal()?, announce).await.map_err(blame)
}

/// Closing the window stops the cluster, and stopping the cluster closes the window.
pub(crate) fn run_with_window(
    arguments: Arguments,
    window: &play::Window,
    logging: &Logging,
    runtime: &Runtime,
) -> Result<(), Failure> {
    window.art.check()?;
    let announce = arguments.announcer();
    let (plan, stop) = (arguments.plan(logging)?, stop::on_signal()?);
    let (ready, address) = mpsc::channel();
    let cluster = runtime
        .spawn(waystone_local::run(plan, stop.clone(), move |at| drop(ready.send(at.to_owned()))));

    if let Ok(address) = address.recv() {
        announce(&address);
        match window.open(None, Some(address.parse()?), None, stop.clone()) {
            Ok(()) => stop.cancel(),
            Err(cause) => tracing::warn!("the cluster runs on without a window: {cause}"),
        }
    }
    runtime.block_on(cluster)?.map_err(blame)
}

fn blame(error: LocalError) -> Failure {
    match error {
        LocalError::BadUrl(_)
        | LocalError::UnknownWorld(_)
        | LocalError::Directory(DirectoryError::BadAddress { .. }) => usage(error),
        _ => error.into(),
    }
}

impl Arguments {
    /// Says how to join, once the address is known.
    fn announcer(&self) -> impl FnOnce(&str) + use<> {
        let data =
            self.data.as_ref().map(|folder| format!(" --data {folder:?}")).unwrap_or_default();
        let is_open = self.lan.is_some_and(|lan| lan != Lan::Closed);
        let has_web = self.web.folder().is_some();
        move |address| {
            let for_friends = if is_open {
                format!(
                    "Friends on your network paste this into Server, or give it to --gateway:\n  {address}"
                )
            } else {
                "Only this machine can join; --lan lets friends in.".to_owned()
            };
            let in_a_browser = links(address, has_web, is_open);
            print(format!(
                "Waystone is up at {address}\n\
                 {in_a_browser}\n\
                 Join it with `waystone play{data}`, or as text with `waystone console{data}`.\n\
                 {for_friends}\n\
                 Ctrl-C saves everyone and stops it."
            ))
            .ok();
        }
    }

    fn plan(self, logging: &Logging) -> Result<Plan, Failure> {
        let content = content::load(self.content.as_deref())?;
        let (worlds, wants_standbys) =
            (self.worlds(&content)?, content.lands().iter().any(|land| land.on_demand));
        let zones = self.zones(&worlds, &content)?;
        self.stories.storyteller()?;
        self.web.bundle()?;
        let web = self.web.folder().map(|folder| ("WAYSTONE_WEB", folder.display().to_string()));
        let own = [
            ("WAYSTONE_LOG", logging.log.clone()),
            ("WAYSTONE_LOG_FORMAT", format!("{:?}", logging.log_format)),
            ("WAYSTONE_CAPACITY", self.capacity.to_string()),
            ("WAYSTONE_IDLE_LIMIT", self.idle_limit.as_secs_f64().to_string()),
        ];
        let is_wanted = |world: &str| self.new_world || content.lists_world(world);
        let intent = |world| if is_wanted(world) { NewWorld::Wanted } else { NewWorld::Implied };
        let intents = worlds.iter().map(|world| (world.clone(), intent(world))).collect();
        let StoreUrls { database_url, redis_url, consul, consul_token } = self.stores;
        Ok(Plan {
            data: self.data.map_or_else(default_data_folder, Ok)?,
            lan: self.lan.unwrap_or(Lan::Closed).address()?,
            port: self.port,
            worlds: intents,
            zones,
            restart: !self.no_restart,
            content: self.content,
            database_url,
            redis_url,
            consul,
            consul_token,
            standbys: if wants_standbys && !self.no_standby { worlds } else { Vec::new() },
            passed_on: own.into_iter().chain(web).chain(self.stories.into_variables()).collect(),
        })
    }

    fn worlds(&self, content: &Content) -> Result<Vec<String>, Failure> {
        let mut worlds = BTreeMap::new();
        for world in &self.worlds {
            let (name, _) = content.world(world).map_err(usage)?;
            worlds.insert(name.to_lowercase(), name);
        }
        Ok(worlds.into_values().collect())
    }

    fn zones(
        &self,
        worlds: &[String],
        content: &Content,
    ) -> Result<Vec<(String, String)>, Failure> {
        let mut layers: BTreeMap<&str, u8> = content
            .lands()
            .iter()
            .map(|land| (land.name.as_str(), u8::from(!land.on_demand)))
            .collect();
        for (land, count) in &self.layers {
            layers.insert(&content.land(land).map_err(usage)?.name, *count);
        }
        let each_layer =
            layers.iter().flat_map(|(land, count)| std::iter::repeat_n(*land, (*count).into()));
        let zones = worlds
            .iter()
            .flat_map(|world| each_layer.clone().map(|land| (world.clone(), land.to_owned())));
        let zones: Vec<_> = zones.collect();
        if zones.len() > MAX_ZONES {
            return Err(usage(format!(
                "that is {} zones, and `local` runs at most {MAX_ZONES}",
                zones.len()
            )));
        }
        Ok(zones)
    }
}

fn links(address: &str, has_web: bool, is_open: bool) -> String {
    let (here, elsewhere) =
        (waystone_local::play_url(address), address.split('#').next().unwrap_or(address));
    match (has_web, is_open) {
        (false, _) => format!(
            "Its page is at {here} (run client/web/build first, and browsers can play there)."
        ),
        (true, false) => format!("Play in a browser at {here}"),
        (true, true) => format!(
            "Play in a browser at {here}\n\
             Send friends {elsewhere}/ (their browser will warn that the certificate is self-signed)."
        ),
    }
}

fn land_and_count(text: &str) -> Result<(String, u8), &'static str> {
    let parts = text
        .split_once('=')
        .and_then(|(land, count)| Some((land.to_owned(), count.trim().parse().ok()?)));
    parts.ok_or("expected a land and a number of zones, as in Ashlands=2")
}
