//! The live store: fresher than SQL, and safe to lose.

mod redis;
mod stand_in;

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use futures_util::future::join_all;
use prost::Message;
use waystone_proto::{
    CharacterId, ZoneId, name_key,
    v1::{Notices, Online, Roster},
};
use waystone_records::{Affected, Checkpoint, Stamp};

use crate::{BadUrl, StoreError};

/// A checkpoint matters only from a crash until that player's next login.
const CHECKPOINT_LIFE: Duration = Duration::from_secs(24 * 60 * 60);
const DEADLINE: Duration = Duration::from_secs(1);
/// A topic keeps about this many posts, and none once it has been quiet for this long.
const MAX_POSTS: u32 = 1024;
const POST_LIFE: Duration = Duration::from_secs(600);
/// Unless their zone says so again, a player is no longer online after this.
const PRESENCE_LIFE: Duration = Duration::from_secs(30);

/// A short log that zones append to and follow.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Topic(String);

impl Topic {
    pub fn chat(world: &str) -> Self {
        Self(format!("chat:{}", world.to_lowercase()))
    }

    /// One player's private, party and guild lines.
    pub fn inbox(world: &str, name: &str) -> Self {
        Self(format!("inbox:{}:{}", world.to_lowercase(), name_key(name)))
    }

    /// The `Notices` for one zone.
    pub fn notices(zone: &ZoneId) -> Self {
        Self(format!("notices:{zone}"))
    }

    pub fn map(world: &str, land: &str) -> Self {
        Self(format!("map:{world}:{land}").to_lowercase())
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Post {
    /// From the store's clock, so that numbers go on growing after it has restarted empty.
    pub number: u64,
    pub body: Vec<u8>,
}

#[async_trait]
pub trait LiveStore: Send + Sync {
    /// Whether it answers, and would take a write.
    async fn ping(&self) -> Result<(), StoreError>;

    /// None replaces a checkpoint whose stamp is the same or newer.
    async fn put_checkpoints(&self, batch: &[(CharacterId, Checkpoint)]) -> Result<(), StoreError>;

    /// The same, at several times the cost to Redis, in the only form that a zone of 0.1.0 reads.
    async fn put_whole_checkpoints(
        &self,
        batch: &[(CharacterId, Checkpoint)],
    ) -> Result<(), StoreError> {
        self.put_checkpoints(batch).await
    }

    async fn checkpoint(&self, character: CharacterId) -> Result<Option<Checkpoint>, StoreError>;

    async fn post(&self, topic: &Topic, body: &[u8]) -> Result<(), StoreError>;

    /// Drops all of its posts.
    async fn clear(&self, topic: &Topic) -> Result<(), StoreError>;
    /// Oldest first. It does not wait for any.
    async fn posts_after(&self, topic: &Topic, number: u64) -> Result<Vec<Post>, StoreError>;

    /// Marks players as online. Those who have `gone` are unmarked, unless another zone has them.
    async fn put_presence(
        &self,
        world: &str,
        zone: &ZoneId,
        here: &[Online],
        gone: &[String],
    ) -> Result<(), StoreError>;

    /// Those of them who are online, however their names are spelt.
    async fn find_online(&self, world: &str, names: &[String]) -> Result<Vec<Online>, StoreError>;

    async fn roster(&self, world: &str) -> Result<Roster, StoreError>;
}

impl dyn LiveStore {
    /// Has zones read these characters' groups and friends from SQL again.
    pub async fn look_again(&self, affected: Affected) -> Result<(), StoreError> {
        let posts = affected.into_iter().map(async |(zone, characters)| {
            let look_again = characters.iter().map(|character| character.0).collect();
            self.notify(&zone, &Notices { look_again, ..Notices::default() }).await
        });
        join_all(posts).await.into_iter().collect()
    }

    pub async fn notify(&self, zone: &ZoneId, notices: &Notices) -> Result<(), StoreError> {
        self.post(&Topic::notices(zone), &notices.encode_to_vec()).await
    }
}

/// Redis, or with a `sqlite:` URL its stand-in. Connects when first used. A `rediss:` server is
/// trusted by `authority` (PEM), or else by the system's roots.
pub fn open_live_store(url: &str, authority: Option<&str>) -> Result<Arc<dyn LiveStore>, BadUrl> {
    Ok(if url.starts_with("sqlite:") {
        Arc::new(stand_in::StandIn::open(url)?)
    } else {
        Arc::new(redis::Redis::open(url, authority)?)
    })
}

/// One that cannot be read counts as none: the row in SQL is always there.
///
/// The time that it has left gives its age. No zone writes one that never expires: an operator
/// has loaded that together with the database, so it is taken as new.
fn decode((epoch, sequence, state, left_ms): (i64, i64, Vec<u8>, i64)) -> Option<Checkpoint> {
    let left = u64::try_from(left_ms).map_or(CHECKPOINT_LIFE, Duration::from_millis);
    Checkpoint::decode(Stamp { epoch, sequence }, &state, CHECKPOINT_LIFE.saturating_sub(left))
}
