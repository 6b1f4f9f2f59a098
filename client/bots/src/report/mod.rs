//! The result of a run, and the verdict on it. Its JSON field names are an interface.

mod figures;
mod html;
mod plot;
mod recording;
mod tables;
#[cfg(test)]
mod tests;
mod text;
mod threshold;
mod verdict;

use std::{collections::BTreeSet, time::SystemTime};

use serde::Serialize;
use serde_json::{Value, json};

use figures::{Figures, Generator, Received, ZoneFigures};
pub use recording::{MergeError, Recording};
pub(crate) use recording::{Setup, StageRecord};
pub use threshold::{BadThreshold, Threshold};

use crate::{
    AccountKind, Behaviour, Stage, StageKind,
    measure::{Moment, Outcomes, Tally, Timeline},
};

#[derive(Debug, Serialize)]
pub struct Report {
    pub passed: bool,
    /// One sentence for each reason that the run failed.
    pub missed: Vec<String>,
    /// Reasons to doubt the figures.
    warnings: Vec<String>,
    thresholds: Vec<Judged>,
    started: String,
    world: String,
    behaviour: Behaviour,
    party: u32,
    seed: u64,
    accounts: AccountKind,
    hold_s: f64,
    #[serde(flatten)]
    figures: Figures,
    stages: Vec<StageReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    search: Option<Found>,
    timeline: Vec<Moment>,
    /// The raw measurements, which only a shard's report has, for merging.
    #[serde(skip_serializing_if = "Option::is_none")]
    recording: Option<Recording>,
}

#[derive(Debug, Serialize)]
struct Judged {
    rule: String,
    held: bool,
}

#[derive(Debug, Serialize)]
struct StageReport {
    kind: StageKind,
    judged: bool,
    seconds: f64,
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Debug, Serialize)]
struct Found {
    /// 0 if none held.
    largest: u32,
    most: u32,
    trials: Vec<Trial>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Trial {
    count: u32,
    passed: bool,
    missed: Vec<String>,
    #[serde(flatten)]
    received: Received,
    zones: Vec<ZoneFigures>,
    generator: Generator,
}

impl Report {
    /// The report of one run, or of a single shard.
    pub(crate) fn new(recording: Recording) -> Self {
        let report = Self::measure(&recording).judge(&recording, Vec::new());
        Self { recording: (!recording.shards.is_empty()).then_some(recording), ..report }
    }

    /// The report of a run's merged shards. Missing shards are a fault.
    pub fn merged(recording: &Recording) -> Self {
        Self::measure(recording).judge(recording, verdict::faults_of_shards(recording))
    }

    /// Turns the report of a search's best trial into the report of the search.
    pub(crate) fn after_search(
        mut self,
        largest: u32,
        most: u32,
        trials: Vec<Trial>,
        timeline: &Timeline,
        finished: bool,
    ) -> Self {
        let found = Found { largest, most, trials };
        if let Some(trial) =
            found.smallest_failure().filter(|trial| trial.generator.bottleneck && largest > 0)
        {
            self.warnings.push(format!(
                "with {} the bots themselves were a bottleneck, so the cluster may hold more",
                trial.count
            ));
        }
        if !finished && self.passed {
            self.missed.push("the search was cut short".to_owned());
            self.passed = false;
        }
        let timeline = moments_of_visited_zones(timeline);
        Self { search: Some(found), timeline, ..self }
    }

    /// A shard's report is not indented: it is mostly histograms, and would be ten times as large.
    pub fn json(&self) -> serde_json::Result<String> {
        match self.recording {
            Some(_) => serde_json::to_string(self),
            None => serde_json::to_string_pretty(self),
        }
    }

    pub(crate) fn has_failures(&self) -> bool {
        !self.figures.failures.is_empty()
    }

    /// Every field that a report can have, for checking thresholds before a run.
    fn shape() -> Value {
        let mut tally = Tally::default();
        tally.zone("").bots.peak = 1;
        json!(Self::measure(&Recording::of_one_hold(1, tally)))
    }

    fn measure(recording: &Recording) -> Self {
        let Recording { setup, stages, memory_before, timeline, .. } = recording;
        let (mut held, mut outcomes) = (Tally::default(), Outcomes::default());
        for StageRecord { stage, tally, .. } in stages {
            outcomes += &tally.outcomes;
            if stage.kind.is_judged() {
                held.append(tally);
            }
        }
        let most = |of: fn(&StageRecord) -> u32| stages.iter().map(of).max().unwrap_or(0);
        let bots = (most(|record| record.stage.count), most(|record| record.tally.bots.peak));
        let stage = |StageRecord { stage, tally, .. }: &StageRecord| StageReport {
            kind: stage.kind,
            judged: stage.kind.is_judged(),
            seconds: to_the_millisecond(tally.seconds),
            figures: Figures::new(
                (stage.count, tally.bots.peak),
                tally,
                &tally.outcomes,
                memory_before,
            ),
        };
        Self {
            passed: false,
            missed: Vec::new(),
            warnings: Vec::new(),
            thresholds: Vec::new(),
            started: timestamp(timeline.began),
            world: setup.world.clone(),
            behaviour: setup.behaviour,
            party: setup.party.max(1),
            seed: setup.seed,
            accounts: setup.accounts,
            hold_s: to_the_millisecond(held.seconds),
            figures: Figures::new(bots, &held, &outcomes, memory_before),
            stages: stages.iter().map(stage).collect(),
            search: None,
            timeline: moments_of_visited_zones(timeline),
            recording: None,
        }
    }
}

impl Found {
    fn smallest_failure(&self) -> Option<&Trial> {
        self.trials.iter().filter(|trial| !trial.passed).min_by_key(|trial| trial.count)
    }
}

impl Trial {
    pub(crate) fn of(report: &Report) -> Self {
        let Figures { bots, received, zones, generator, .. } = &report.figures;
        Self {
            count: bots.requested,
            passed: report.passed,
            missed: report.missed.clone(),
            received: received.clone(),
            zones: zones.clone(),
            generator: generator.clone(),
        }
    }
}

impl Recording {
    pub(crate) fn of_one_hold(count: u32, tally: Tally) -> Self {
        let time = std::time::Duration::from_secs_f64(tally.seconds);
        let stage = Stage { kind: StageKind::Hold, count, time };
        Self {
            setup: Setup {
                world: String::new(),
                land: None,
                behaviour: Behaviour::Crowd,
                party: 1,
                seed: 0,
                accounts: AccountKind::Test,
                churn: 0.0,
                stages: vec![stage],
            },
            shards: Vec::new(),
            thresholds: Vec::new(),
            finished: true,
            stages: vec![StageRecord { stage, began: [SystemTime::UNIX_EPOCH; 2], tally }],
            memory_before: [].into(),
            timeline: Timeline::new(),
        }
    }
}

fn moments_of_visited_zones(timeline: &Timeline) -> Vec<Moment> {
    let zones = timeline.moments.iter().flat_map(|moment| &moment.zones);
    let visited: BTreeSet<_> = zones.filter(|(_, zone)| zone.players > 0).map(|it| it.0).collect();
    let mut moments = timeline.moments.clone();
    moments.iter_mut().for_each(|moment| moment.zones.retain(|id, _| visited.contains(id)));
    moments
}

fn timestamp(time: SystemTime) -> String {
    use std::fmt::Write;
    // A shard's file can hold a year that RFC 3339 cannot express.
    let mut text = String::new();
    write!(text, "{}", humantime::format_rfc3339_seconds(time)).ok();
    text
}

fn to_the_millisecond(seconds: f64) -> f64 {
    (seconds * 1e3).round() / 1e3
}
