//! The live store: fresher than SQL, and safe to lose.

mod redis;
mod stand_in;

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use prost::Message;
use waystone_proto::{CharacterId, v1::CharacterState};

use crate::{BadUrl, Checkpoint, Stamp, StoreError};

/// A checkpoint matters only from a crash until that player's next login.
const CHECKPOINT_LIFE: Duration = Duration::from_secs(24 * 60 * 60);
const DEADLINE: Duration = Duration::from_secs(1);

#[async_trait]
pub trait LiveStore: Send + Sync {
    /// None replaces a checkpoint whose stamp is the same or newer.
    async fn put_checkpoints(&self, batch: &[(CharacterId, Checkpoint)]) -> Result<(), StoreError>;

    async fn checkpoint(&self, character: CharacterId) -> Result<Option<Checkpoint>, StoreError>;
}

/// Redis, or with a `sqlite:` URL its stand-in. Connects when first used.
pub fn open_live_store(url: &str) -> Result<Arc<dyn LiveStore>, BadUrl> {
    Ok(if url.starts_with("sqlite:") {
        Arc::new(stand_in::StandIn::open(url)?)
    } else {
        Arc::new(redis::Redis::open(url)?)
    })
}

/// One that cannot be read counts as none: the row in SQL is always there.
fn decode((epoch, sequence, state): (i64, i64, Vec<u8>)) -> Option<Checkpoint> {
    let state = CharacterState::decode(&state[..]).ok()?;
    Some(Checkpoint { stamp: Stamp { epoch, sequence }, state })
}
