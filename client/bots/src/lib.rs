//! The load tester. Each bot is a real client: it joins over QUIC, predicts and crosses.
//!
//! A [`Plan`] goes in. `runner` takes the crowd of bots through its stages, `measure` keeps what
//! they and the zones see, and `report` turns that into a [`Report`] and a verdict.

mod accounts;
mod behaviour;
mod bot;
mod chatter;
mod crowd;
mod ledger;
mod measure;
mod party;
mod plan;
mod planner;
mod report;
mod runner;
mod search;
mod tactician;
mod target;
mod trader;

use tokio_util::sync::CancellationToken;
use waystone_native::{Gateway, LoadTestClient};
use waystone_session::GatewayError;

pub use behaviour::Behaviour;
pub use crowd::Crowd;
pub use plan::{AccountKind, Course, GiveStarterItems, MAX_BOTS, Plan, Shard, Stage, StageKind};
pub use report::{BadThreshold, MergeError, Recording, Report, Threshold};
use runner::Runner;
pub use search::Search;
use target::Target;

#[derive(Debug, thiserror::Error)]
pub enum BotsError {
    #[error(transparent)]
    Gateway(#[from] GatewayError),
    #[error("no world is up")]
    NoWorld,
    #[error("the world {0:?} is not up; try {1}")]
    WorldDown(String, String),
    #[error("no zone that is up has the id {0:?}; `waystone admin zones` lists them")]
    NoSuchZone(String),
    #[error("the zone {zone} serves {serves}, not {wanted}")]
    ZoneElsewhere { zone: String, serves: String, wanted: String },
    #[error("there is no boss to raid in {0}")]
    NoBoss(String),
    #[error("there is no dungeon to clear in {0}; name one with --land")]
    NoDungeon(String),
    #[error("the {0} has no trader for `market` bots to deal with; name another land with --land")]
    NoTrader(String),
    #[error("no bot got into play: {0}")]
    NobodyPlayed(String),
}

/// `stop` cuts the run short, and it still reports. The crowd is left in play, so that the report
/// need not wait for [`Crowd::log_out`]. Without `load_test`, zones' CPU and memory are unknown.
pub async fn run(
    gateway: Gateway,
    load_test: Option<LoadTestClient>,
    plan: Plan,
    stop: CancellationToken,
) -> Result<(Report, Crowd), BotsError> {
    let target = Target::find(&gateway, load_test.as_ref(), &plan).await?;
    let course = plan.course.clone();
    let mut runner = Runner::new(gateway, load_test, target, plan, stop).await;
    let report = match &course {
        Course::Stages(stages) => Report::new(runner.run_stages(stages).await?),
        Course::Search(search) => search.run(&mut runner).await?,
    };
    Ok((report, runner.into_crowd()))
}
