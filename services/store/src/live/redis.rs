use async_trait::async_trait;
use prost::Message;
use redis::{
    Client, Script,
    aio::{ConnectionManager, ConnectionManagerConfig},
};
use waystone_proto::CharacterId;

use super::{CHECKPOINT_LIFE, DEADLINE, LiveStore, decode};
use crate::{BadUrl, Checkpoint, StoreError, within};

/// Redis runs nothing else while a script runs, so each is kept short.
const CHECKPOINTS_PER_SCRIPT: usize = 200;

pub(super) struct Redis {
    connection: ConnectionManager,
    put_checkpoints: Script,
}

impl Redis {
    pub(super) fn open(url: &str) -> Result<Self, BadUrl> {
        // Callers come back every second, so a failure should be reported and not sat on.
        let config = ConnectionManagerConfig::new()
            .set_number_of_retries(0)
            .set_connection_timeout(Some(DEADLINE))
            .set_response_timeout(Some(DEADLINE));
        let connection = Client::open(url)
            .and_then(|client| ConnectionManager::new_lazy_with_config(client, config))
            .map_err(|error| BadUrl::new(url, "Redis", error))?;
        Ok(Self { connection, put_checkpoints: Script::new(include_str!("put_checkpoints.lua")) })
    }
}

fn checkpoint_key(character: CharacterId) -> String {
    format!("waystone:checkpoint:{}", character.0)
}

#[async_trait]
impl LiveStore for Redis {
    async fn put_checkpoints(&self, batch: &[(CharacterId, Checkpoint)]) -> Result<(), StoreError> {
        for chunk in batch.chunks(CHECKPOINTS_PER_SCRIPT) {
            let mut call = self.put_checkpoints.arg(CHECKPOINT_LIFE.as_secs());
            for (character, Checkpoint { stamp, state }) in chunk {
                call.key(checkpoint_key(*character));
                call.arg(stamp.epoch).arg(stamp.sequence).arg(state.encode_to_vec());
            }
            within(DEADLINE, call.invoke_async::<()>(&mut self.connection.clone())).await?;
        }
        Ok(())
    }

    async fn checkpoint(&self, character: CharacterId) -> Result<Option<Checkpoint>, StoreError> {
        let mut read = redis::cmd("HMGET");
        read.arg(checkpoint_key(character)).arg(&["epoch", "sequence", "state"]);
        Ok(match within(DEADLINE, read.query_async(&mut self.connection.clone())).await? {
            (Some(epoch), Some(sequence), Some(state)) => decode((epoch, sequence, state)),
            _ => None,
        })
    }
}
