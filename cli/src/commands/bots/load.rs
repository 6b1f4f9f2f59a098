//! The flags that say what load to put on. A scenario file can give any of them.

use std::time::Duration;

use clap::{Args, builder::BoolishValueParser, value_parser};
use waystone_bots::{AccountKind, Behaviour, Course, MAX_BOTS, Plan, Search, Stage, Threshold};

use waystone_proto::limits::MAX_PARTY;

use super::stages::{self, Step};
use crate::values::time;

/// Long enough for one kill.
const DEFAULT_RAID_HOLD: Duration = Duration::from_secs(5 * 60);
const DEFAULT_DUNGEON_HOLD: Duration = Duration::from_secs(30 * 60);
const DEFAULT_HOLD: Duration = Duration::from_secs(30);
const DEFAULT_JOINING: u32 = 100;
const CHURN: std::ops::RangeInclusive<f64> = 0.01..=1000.0;
/// The thresholds of a search that is given none.
const PLAYABLE: [&str; 3] =
    ["snapshots.delivered>=0.99", "snapshots.per_s>=19", "input_ack_ms.p99<150"];

// None has a default here, which would hide whether it was given.
#[derive(Args)]
pub(super) struct Load {
    /// How many bots; with --search, the most to try
    #[arg(long, env = "WAYSTONE_COUNT", value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_BOTS)))]
    count: Option<u32>,
    /// How long to hold them all in play, after the ramp: 90s, 2m [default: 30s; raid 5m; dungeon 30m]
    #[arg(long, env = "WAYSTONE_DURATION", value_name = "TIME", value_parser = time)]
    duration: Option<Duration>,
    /// How long to take over starting them [default: 0s]
    #[arg(long, env = "WAYSTONE_RAMP", value_name = "TIME", value_parser = time)]
    ramp: Option<Duration>,
    /// How long to let them play, unjudged, between the ramp and the hold [default: 0s]
    #[arg(long, env = "WAYSTONE_WARM_UP", value_name = "TIME", value_parser = time)]
    warm_up: Option<Duration>,
    /// In place of those four, the stages in order: ramp:N:TIME, warm:TIME, hold:TIME, spike:N:TIME
    #[arg(long, env = "WAYSTONE_STAGE", value_name = "STAGE", value_delimiter = ',')]
    stage: Vec<Step>,
    /// Find the largest count that holds the thresholds, with a ramp and a hold for each trial
    #[arg(long, env = "WAYSTONE_SEARCH", value_parser = BoolishValueParser::new())]
    search: bool,
    /// End the search when it is within this many bots [default: 5% of the count]
    #[arg(long, env = "WAYSTONE_SEARCH_STEP", value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_BOTS)))]
    search_step: Option<u32>,
    /// The world to play in [default: the first that is up]
    #[arg(long, env = "WAYSTONE_WORLD")]
    world: Option<String>,
    /// Keep every bot in this land
    #[arg(long, env = "WAYSTONE_LAND")]
    land: Option<String>,
    /// Send every bot to this zone, by its id in `admin zones`
    #[arg(long, env = "WAYSTONE_ZONE", value_name = "ID")]
    zone: Option<String>,
    /// mixed, wander, crowd, gates, fight, items, everything, raid, dungeon, quest, market, idle or steer [default: mixed]
    #[arg(long, env = "WAYSTONE_BEHAVIOUR", alias = "behavior")]
    behaviour: Option<Behaviour>,
    /// Play in parties of this many, which cross gates together [default: 1; raid 5; dungeon 3]
    #[arg(long, env = "WAYSTONE_PARTY", value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(1..=MAX_PARTY as i64))]
    party: Option<u32>,
    /// Decides where the bots start and go [default: 1]
    #[arg(long, env = "WAYSTONE_SEED", value_name = "N")]
    seed: Option<u64>,
    /// Have each bot register with a password, though the cluster secret could make test accounts
    #[arg(long, env = "WAYSTONE_REAL_LOGINS", value_parser = BoolishValueParser::new())]
    real_logins: bool,
    /// Outside ramps, have this many bots a second log out, and as many new ones join
    #[arg(long, env = "WAYSTONE_CHURN", value_name = "N", value_parser = churn)]
    churn: Option<f64>,
    /// The most bots that may be logging in at once; the rest wait their turn [default: 100]
    #[arg(long, env = "WAYSTONE_JOINING", value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_BOTS)))]
    joining: Option<u32>,
    /// Exit with 99 unless this holds of the report, as in 'handoff.gap_ms.p99<100'
    #[arg(long, env = "WAYSTONE_THRESHOLD", value_name = "RULE", value_delimiter = ',')]
    pub(super) threshold: Vec<Threshold>,
}

impl Load {
    /// Lays the flags over a scenario file. Thresholds from both apply. A count or stages in the
    /// flags replace both the count and the stages of the file.
    pub(super) fn over(self, mut file: Self) -> Self {
        if !self.stage.is_empty() {
            (file.count, file.duration, file.ramp, file.warm_up) = (None, None, None, None);
            (file.search, file.search_step) = (false, None);
        }
        let has_own_course = self.count.is_some() || !self.stage.is_empty();
        Self {
            count: self.count.or(file.count),
            duration: self.duration.or(file.duration),
            ramp: self.ramp.or(file.ramp),
            warm_up: self.warm_up.or(file.warm_up),
            stage: if has_own_course { self.stage } else { file.stage },
            search: self.search || file.search,
            search_step: self.search_step.or(file.search_step),
            world: self.world.or(file.world),
            land: self.land.or(file.land),
            zone: self.zone.or(file.zone),
            behaviour: self.behaviour.or(file.behaviour),
            party: self.party.or(file.party),
            seed: self.seed.or(file.seed),
            real_logins: self.real_logins || file.real_logins,
            churn: self.churn.or(file.churn),
            joining: self.joining.or(file.joining),
            threshold: [file.threshold, self.threshold].concat(),
        }
    }

    pub(super) fn into_plan(mut self) -> Result<Plan, String> {
        let behaviour = self.behaviour.unwrap_or(Behaviour::Mixed);
        for (flag, given) in [("--land", &self.land), ("--zone", &self.zone)] {
            if behaviour == Behaviour::Gates && given.is_some() {
                return Err(format!(
                    "{flag} keeps bots in one land, and `gates` bots must leave it"
                ));
            }
        }
        if self.search && self.threshold.is_empty() {
            self.threshold = PLAYABLE.map(|rule| rule.parse().expect("it names a field")).into();
        }
        Ok(Plan {
            course: self.course()?,
            world: self.world,
            land: self.land,
            zone: self.zone,
            behaviour,
            party: self.party.unwrap_or(behaviour.usual_party()),
            seed: self.seed.unwrap_or(1),
            accounts: if self.real_logins { AccountKind::Real } else { AccountKind::Test },
            churn: self.churn.unwrap_or(0.0),
            joining: self.joining.unwrap_or(DEFAULT_JOINING),
            shard: None,
            start_at: None,
            thresholds: self.threshold,
            starter_items: None,
        })
    }

    fn course(&self) -> Result<Course, String> {
        let has_times = self.duration.or(self.ramp).or(self.warm_up).is_some();
        let (ramp, warm) = (self.ramp.unwrap_or_default(), self.warm_up.unwrap_or_default());
        let usual = match self.behaviour.filter(|_| !self.search) {
            Some(Behaviour::Raid) => DEFAULT_RAID_HOLD,
            Some(Behaviour::Dungeon) => DEFAULT_DUNGEON_HOLD,
            _ => DEFAULT_HOLD,
        };
        let (hold, step) = (self.duration.unwrap_or(usual), self.search_step);
        match (self.count, &self.stage[..]) {
            _ if step.is_some() && !self.search => Err("--search-step needs --search".to_owned()),
            (Some(most), []) if self.search => {
                Ok(Course::Search(Search { most, step, ramp, warm, hold }))
            }
            (Some(count), []) => Ok(Course::Stages(Stage::ramp_and_hold(count, ramp, warm, hold))),
            (None, []) => Err("say how many bots, with --count or --stage".to_owned()),
            (None, steps) if !has_times && !self.search => {
                stages::lay_out(steps).map(Course::Stages)
            }
            _ => Err("stages have their own counts and times, so --stage cannot go with --count, \
                      --duration, --ramp, --warm-up or --search"
                .to_owned()),
        }
    }
}

fn churn(text: &str) -> Result<f64, String> {
    let rate = text.trim().parse().ok().filter(|rate| *rate == 0.0 || CHURN.contains(rate));
    rate.ok_or(format!("expected bots a second: 0, or from {} to {}", CHURN.start(), CHURN.end()))
}
