//! What the bots and the zones see, kept so that it can be added up over stages and shards.

mod attendance;
mod bosses;
mod collector;
mod gauges;
mod headcount;
mod meter;
mod outcomes;
mod recorder;
mod samples;
mod tally;
#[cfg(test)]
mod tests;
mod timeline;
mod trail;

pub(crate) use meter::Meter;
pub(crate) use outcomes::{Items, Outcomes, PartyCounts, Requests};
pub(crate) use recorder::{BotRecorder, Recorder};
pub(crate) use samples::Samples;
pub(crate) use tally::{Chat, Fights, Seen, Tally, Usage, ZoneTally};
pub(crate) use timeline::{Moment, Timeline, ZoneMoment};

/// Rounded to four decimal places. `None` if `whole` is zero.
pub(crate) fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| (part / whole * 1e4).round() / 1e4)
}
