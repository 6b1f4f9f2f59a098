//! Whether a run passed: its thresholds, and the faults that fail any run.

use std::time::Duration;

use serde_json::json;

use super::{
    Judged, Recording, Report, StageReport,
    figures::{Bots, Figures},
};
use crate::{Behaviour, StageKind, measure::Items};

/// A `wander` run with fewer bots moving than this did not put on the load that it claims.
const MIN_MOVING: f64 = 0.9;
/// The same, for the bots that are in play.
const MIN_PRESENT: f64 = 0.9;
/// Shards that started further apart than this share of a stage did not load the cluster together.
const MAX_SHARE_APART: f64 = 0.25;

impl Report {
    pub(super) fn judge(mut self, recording: &Recording, mut missed: Vec<String>) -> Self {
        missed.extend(self.faults(recording.finished));
        let fields = json!(self);
        for threshold in &recording.thresholds {
            let result = threshold.check(&fields);
            self.thresholds.push(Judged { rule: threshold.to_string(), held: result.is_ok() });
            missed.extend(result.err());
        }
        let warnings = self.strain().into_iter().chain(self.unread_zones()).collect();
        Self { passed: missed.is_empty(), missed, warnings, ..self }
    }

    fn faults(&self, finished: bool) -> Vec<String> {
        let Figures { out_of_play, handoff, parties, .. } = &self.figures;
        let Bots { requested, peak, lost, moving, .. } = self.figures.bots;
        let Items { moves, ledger_faults, .. } = self.figures.items;
        let is_silent = self.figures.received.snapshots.samples == 0;
        let stood_about = self.behaviour == Behaviour::Wander && moving < MIN_MOVING && !is_silent;
        let is_shut_in =
            self.behaviour == Behaviour::Gates && handoff.count == 0 && handoff.failed > 0;
        let checks = [
            (!finished, "the run was cut short".to_owned()),
            (peak < requested, format!("only {peak} of {requested} bots got into play")),
            (peak >= requested && lost > 0, format!("{lost} bots dropped out for good")),
            (
                out_of_play.at_end > 0,
                format!("{} bots were still out of play at the end", out_of_play.at_end),
            ),
            (is_silent, "no snapshots came during the hold".to_owned()),
            (stood_about, format!("only {:.0}% of the bots were moving", moving * 100.0)),
            (is_shut_in, "no trip went through".to_owned()),
            (self.party > 1 && peak > 1 && parties.formed == 0, "no party was formed".to_owned()),
            (
                parties.split > 0,
                format!("{} times, a party was split between layers", parties.split),
            ),
            (self.behaviour.moves_items() && moves == 0, "no item was moved".to_owned()),
            (
                ledger_faults > 0,
                format!("{ledger_faults} times, a bag did not hold what it should"),
            ),
        ];
        // The last stage of a run that was cut short may have had no time at all.
        let judged = (1..).zip(&self.stages).filter(|(_, stage)| stage.judged && finished);
        let of_stages = judged.filter_map(|(number, stage)| stage.fault(number, &self.figures));
        checks
            .into_iter()
            .filter_map(|(missed, why)| missed.then_some(why))
            .chain(of_stages)
            .collect()
    }

    /// Checks each stage separately, so that a long quiet hold cannot hide a spike that overloaded
    /// the load generator.
    fn strain(&self) -> Option<String> {
        let mut judged = (1..).zip(&self.stages).filter(|(_, stage)| stage.judged);
        let (number, sign) =
            judged.find_map(|(number, stage)| Some((number, stage.figures.generator.strain()?)))?;
        Some(format!(
            "the bots themselves were a bottleneck in stage {number}: {sign}, which the delays \
             here include. Give them cores of their own, or share them out with --shard"
        ))
    }

    fn unread_zones(&self) -> impl Iterator<Item = String> {
        self.figures.zones.iter().filter(|zone| zone.readings_ended_early).map(|zone| {
            format!("the readings of {} ended early, so its CPU and memory are unknown", zone.id)
        })
    }
}

impl StageReport {
    /// The first that it has, so that the rest of a run cannot hide one bad stage. One that the
    /// `whole` run has is not repeated.
    fn fault(&self, number: u32, whole: &Figures) -> Option<String> {
        let Figures { bots, out_of_play, received, items, .. } = &self.figures;
        let Bots { requested, peak, mean, churned, .. } = *bots;
        let all_joined = whole.bots.peak >= whole.bots.requested;
        let is_silent = requested > 0 && received.snapshots.samples == 0;
        let checks = [
            (
                is_silent && whole.received.snapshots.samples > 0,
                format!("no snapshots came in stage {number}"),
            ),
            (
                out_of_play.share > 1.0 - MIN_PRESENT,
                format!(
                    "the bots were out of play for {:.0}% of stage {number}",
                    out_of_play.share * 100.0
                ),
            ),
            (
                all_joined && churned == 0 && peak < requested,
                format!("only {peak} of {requested} bots were in play in stage {number}"),
            ),
            (
                self.kind == StageKind::Hold
                    && churned > 0
                    && mean < MIN_PRESENT * f64::from(requested),
                format!(
                    "joining did not keep up with the churn: stage {number} had {mean:.0} of its \
                     {requested} bots in play on average"
                ),
            ),
            (
                whole.items.moves > 0 && items.moves == 0 && items.refused > 0,
                format!("every move of an item was refused in stage {number}"),
            ),
        ];
        checks.into_iter().find_map(|(missed, why)| missed.then_some(why))
    }
}

pub(super) fn faults_of_shards(recording: &Recording) -> Vec<String> {
    let missing = recording.missing_shards().map(|number| format!("shard {number} is missing"));
    let apart = (1..).zip(&recording.stages).filter_map(|(number, record)| {
        let allowed = record.stage.time.mul_f64(MAX_SHARE_APART).max(Duration::from_secs(1));
        let apart = record.shards_apart();
        (record.stage.kind.is_judged() && apart > allowed).then(|| {
            let seconds = apart.as_secs_f64();
            format!("the shards began stage {number} {seconds:.1} s apart; give them --start-at")
        })
    });
    missing.chain(apart).collect()
}
