//! What a run is to do.

use std::{
    fmt,
    str::FromStr,
    time::{Duration, SystemTime},
};

use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};
use waystone_proto::ItemId;

use crate::{Behaviour, Search, Threshold};

pub const MAX_BOTS: u32 = 50_000;
const MAX_SHARDS: u32 = 256;

/// Given a bot's name and world, puts items in its bag and returns their ids and counts.
pub type GiveStarterItems = Box<
    dyn Fn(String, String) -> BoxFuture<'static, Result<Vec<(ItemId, u32)>, String>> + Send + Sync,
>;

pub struct Plan {
    /// For all shards together, as is `churn`.
    pub course: Course,
    /// The first that is up, if none is named.
    pub world: Option<String>,
    pub land: Option<String>,
    pub zone: Option<String>,
    pub behaviour: Behaviour,
    /// How many bots make a party. With 1 there are none.
    pub party: u32,
    pub seed: u64,
    pub accounts: AccountKind,
    /// Bots replaced each second, outside ramps.
    pub churn: f64,
    /// How many bots may be joining at once. As many may be leaving.
    pub joining: u32,
    pub shard: Option<Shard>,
    pub start_at: Option<SystemTime>,
    pub thresholds: Vec<Threshold>,
    pub starter_items: Option<GiveStarterItems>,
}

#[derive(Debug, Clone)]
pub enum Course {
    Stages(Vec<Stage>),
    Search(Search),
}

impl Course {
    pub fn peak(&self) -> u32 {
        match self {
            Self::Stages(stages) => stages.iter().map(|stage| stage.count).max().unwrap_or(0),
            Self::Search(search) => search.most,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AccountKind {
    /// Made in bulk with the cluster secret.
    Test,
    /// Each bot registers with a password, as a player does.
    Real,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub kind: StageKind,
    /// The number of bots at the end of a ramp, or throughout any other stage.
    pub count: u32,
    pub time: Duration,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StageKind {
    /// Evenly up or down. It lasts until every bot is in play or has failed.
    Ramp,
    /// A hold that is not judged.
    Warm,
    Hold,
    /// A hold that includes the rush to get in.
    Spike,
}

impl StageKind {
    pub fn is_judged(self) -> bool {
        matches!(self, Self::Hold | Self::Spike)
    }
}

impl Stage {
    /// The usual run.
    pub fn ramp_and_hold(count: u32, ramp: Duration, warm: Duration, hold: Duration) -> Vec<Self> {
        [(StageKind::Ramp, ramp), (StageKind::Warm, warm), (StageKind::Hold, hold)]
            .into_iter()
            .filter(|(kind, time)| *kind != StageKind::Warm || !time.is_zero())
            .map(|(kind, time)| Self { kind, count, time })
            .collect()
    }
}

impl fmt::Display for StageKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ramp => "ramp",
            Self::Warm => "warm",
            Self::Hold => "hold",
            Self::Spike => "spike",
        })
    }
}

/// One machine's part of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    /// From 1.
    pub number: u32,
    pub of: u32,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { number: 1, of: 1 };

    pub fn share(self, count: u32) -> u32 {
        count / self.of + u32::from(self.number <= count % self.of)
    }

    /// The number in the whole run of this shard's `nth` bot.
    pub(crate) fn bot(self, nth: u64) -> u64 {
        nth * u64::from(self.of) + u64::from(self.number - 1)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = |(number, of): (&str, &str)| {
            Some(Self { number: number.trim().parse().ok()?, of: of.trim().parse().ok()? })
        };
        let shard = text.split_once('/').and_then(parse);
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.number) && shard.of <= MAX_SHARDS)
            .ok_or(format!(
                "expected which shard of how many, from 1/1 to {MAX_SHARDS}/{MAX_SHARDS}"
            ))
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(Shard { number, of }: Shard) -> Self {
        format!("{number}/{of}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_share_out_every_bot_once() {
        for count in [0, 2, 3, 100] {
            let shards = (1..=3).map(|number| Shard { number, of: 3 });
            let mut bots: Vec<_> = shards
                .flat_map(|shard| (0..shard.share(count)).map(move |nth| shard.bot(nth.into())))
                .collect();
            bots.sort();
            assert!(bots.into_iter().eq(0..u64::from(count)));
        }
        for text in ["0/2", "3/2", "2", "1/257", "a/b"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
