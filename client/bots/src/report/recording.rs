//! All that a run measured, before any percentile is taken. A shard's report carries it, and
//! merging shards is adding these up.

use std::{
    collections::BTreeMap,
    time::{Duration, SystemTime},
};

use serde::{Deserialize, Serialize};
use waystone_proto::same_name;

use crate::{
    AccountKind, Behaviour, Shard, Stage, Threshold,
    measure::{Tally, Timeline},
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Recording {
    pub(crate) setup: Setup,
    /// The shards that this recording includes. Empty for a run that was not sharded.
    pub(crate) shards: Vec<Shard>,
    pub(crate) thresholds: Vec<Threshold>,
    pub(crate) finished: bool,
    /// The stages that were started.
    pub(crate) stages: Vec<StageRecord>,
    /// Each zone's memory before the run, by zone id.
    pub(crate) memory_before: BTreeMap<String, u64>,
    pub(crate) timeline: Timeline,
}

/// What all shards of a run must agree on.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Setup {
    pub(crate) world: String,
    pub(crate) land: Option<String>,
    pub(crate) behaviour: Behaviour,
    #[serde(default)]
    pub(crate) party: u32,
    pub(crate) seed: u64,
    pub(crate) accounts: AccountKind,
    pub(crate) churn: f64,
    /// With the counts of all shards together.
    pub(crate) stages: Vec<Stage>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct StageRecord {
    pub(crate) stage: Stage,
    /// The earliest and the latest time at which a shard started this stage.
    pub(crate) began: [SystemTime; 2],
    pub(crate) tally: Tally,
}

#[derive(Debug, thiserror::Error)]
pub enum MergeError {
    #[error("it is not a report of `waystone bots`: {0}")]
    NotAReport(#[from] serde_json::Error),
    #[error("it is not a shard's report: run each part with --shard")]
    NotAShard,
    #[error("it is from another run: its {0} is not the same")]
    OtherRun(&'static str),
    #[error("shard {0} is there already")]
    Repeated(u32),
}

impl Recording {
    pub fn of_shard(json_report: &str) -> Result<Self, MergeError> {
        #[derive(Deserialize)]
        struct Report {
            recording: Option<Recording>,
        }
        let Report { recording } = serde_json::from_str(json_report)?;
        recording.filter(|recording| !recording.shards.is_empty()).ok_or(MergeError::NotAShard)
    }

    pub fn absorb(&mut self, other: Self) -> Result<(), MergeError> {
        self.check_same_run(&other)?;
        self.shards.extend(other.shards);
        self.add_thresholds(other.thresholds);
        self.finished &= other.finished;
        for (index, theirs) in other.stages.into_iter().enumerate() {
            let Some(ours) = self.stages.get_mut(index) else {
                self.stages.push(theirs);
                continue;
            };
            ours.stage.count += theirs.stage.count;
            ours.began = [ours.began[0].min(theirs.began[0]), ours.began[1].max(theirs.began[1])];
            ours.tally.absorb(&theirs.tally);
        }
        for (zone, bytes) in other.memory_before {
            let least = self.memory_before.entry(zone).or_insert(bytes);
            *least = bytes.min(*least);
        }
        self.timeline.absorb(&other.timeline);
        Ok(())
    }

    pub fn add_thresholds(&mut self, more: Vec<Threshold>) {
        for threshold in more {
            if self.thresholds.iter().all(|known| known.to_string() != threshold.to_string()) {
                self.thresholds.push(threshold);
            }
        }
    }

    pub(super) fn missing_shards(&self) -> impl Iterator<Item = u32> {
        let of = self.shards.first().map_or(0, |shard| shard.of);
        (1..=of).filter(|number| self.shards.iter().all(|shard| shard.number != *number))
    }

    fn check_same_run(&self, other: &Self) -> Result<(), MergeError> {
        let (ours, theirs) = (&self.setup, &other.setup);
        let of = |recording: &Self| recording.shards.first().map(|shard| shard.of);
        let [our_land, their_land] = [ours, theirs].map(|it| it.land.as_deref().unwrap_or(""));
        let is_same_place =
            same_name(&ours.world, &theirs.world) && same_name(our_land, their_land);
        let is_same_load = (ours.churn, ours.accounts) == (theirs.churn, theirs.accounts);
        let differences = [
            (of(self) != of(other), "number of shards"),
            (ours.stages != theirs.stages, "count or stages"),
            (ours.behaviour != theirs.behaviour, "behaviour"),
            (ours.party.max(1) != theirs.party.max(1), "size of party"),
            (ours.seed != theirs.seed, "seed"),
            (!(is_same_place && is_same_load), "world, land, churn or kind of account"),
        ];
        if let Some((_, what)) = differences.into_iter().find(|(differs, _)| *differs) {
            return Err(MergeError::OtherRun(what));
        }
        let repeated = other.shards.iter().find(|shard| self.shards.contains(shard));
        repeated.map_or(Ok(()), |shard| Err(MergeError::Repeated(shard.number)))
    }
}

impl StageRecord {
    pub(super) fn shards_apart(&self) -> Duration {
        self.began[1].duration_since(self.began[0]).unwrap_or_default()
    }
}
