use async_trait::async_trait;
use prost::Message;
use sqlx::SqlitePool;
use waystone_proto::CharacterId;

use super::{CHECKPOINT_LIFE, DEADLINE, LiveStore, decode};
use crate::{BadUrl, Checkpoint, StoreError, sqlite, within};

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS checkpoints (
        character INTEGER PRIMARY KEY,
        epoch INTEGER NOT NULL,
        sequence INTEGER NOT NULL,
        state BLOB NOT NULL,
        expires_s INTEGER NOT NULL
    );
    DELETE FROM checkpoints WHERE expires_s < unixepoch();";

pub(super) struct StandIn(SqlitePool);

impl StandIn {
    pub(super) fn open(url: &str) -> Result<Self, BadUrl> {
        sqlite::open_stand_in(url, SCHEMA).map(Self)
    }
}

#[async_trait]
impl LiveStore for StandIn {
    async fn put_checkpoints(&self, batch: &[(CharacterId, Checkpoint)]) -> Result<(), StoreError> {
        within(DEADLINE, async {
            let mut transaction = self.0.begin_with("BEGIN IMMEDIATE").await?;
            for (character, Checkpoint { stamp, state }) in batch {
                sqlx::query(
                    "INSERT INTO checkpoints VALUES ($1, $2, $3, $4, unixepoch() + $5)
                     ON CONFLICT (character) DO UPDATE
                     SET epoch = $2, sequence = $3, state = $4, expires_s = excluded.expires_s
                     WHERE (epoch, sequence) < ($2, $3)",
                )
                .bind(character.0)
                .bind(stamp.epoch)
                .bind(stamp.sequence)
                .bind(state.encode_to_vec())
                .bind(CHECKPOINT_LIFE.as_secs() as i64)
                .execute(&mut *transaction)
                .await?;
            }
            transaction.commit().await
        })
        .await
    }

    async fn checkpoint(&self, character: CharacterId) -> Result<Option<Checkpoint>, StoreError> {
        let read = sqlx::query_as(
            "SELECT epoch, sequence, state FROM checkpoints
             WHERE character = $1 AND expires_s >= unixepoch()",
        );
        Ok(within(DEADLINE, read.bind(character.0).fetch_optional(&self.0)).await?.and_then(decode))
    }
}
