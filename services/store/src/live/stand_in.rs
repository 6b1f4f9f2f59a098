use async_trait::async_trait;
use sqlx::SqlitePool;
use waystone_proto::{
    CharacterId, ZoneId,
    limits::MAX_ROSTER,
    name_key,
    v1::{Online, Roster},
};
use waystone_records::Checkpoint;

use super::{
    CHECKPOINT_LIFE, DEADLINE, LiveStore, MAX_POSTS, POST_LIFE, PRESENCE_LIFE, Post, Topic, decode,
};
use crate::{BadUrl, StoreError, sqlite, within};

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS checkpoints (
        character INTEGER PRIMARY KEY,
        epoch INTEGER NOT NULL,
        sequence INTEGER NOT NULL,
        state BLOB NOT NULL,
        expires_s INTEGER NOT NULL
    );
    CREATE TABLE IF NOT EXISTS posts (
        topic TEXT NOT NULL,
        number INTEGER NOT NULL,
        body BLOB NOT NULL,
        expires_s INTEGER NOT NULL,
        PRIMARY KEY (topic, number)
    ) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS presence (
        world TEXT NOT NULL,
        name_key TEXT NOT NULL,
        name TEXT NOT NULL,
        land TEXT NOT NULL,
        zone TEXT NOT NULL,
        expires_s INTEGER NOT NULL,
        PRIMARY KEY (world, name_key)
    );
    DELETE FROM checkpoints WHERE expires_s < unixepoch();
    DELETE FROM posts WHERE expires_s < unixepoch();
    DELETE FROM presence WHERE expires_s < unixepoch();";

pub(super) struct StandIn(SqlitePool);

impl StandIn {
    pub(super) fn open(url: &str) -> Result<Self, BadUrl> {
        sqlite::open_stand_in(url, SCHEMA).map(Self)
    }

    async fn read_presence(&self, world: &str, name: Option<&str>) -> Result<Roster, StoreError> {
        let read = sqlx::query_as(
            "SELECT name, land, zone, count(*) OVER () FROM presence
             WHERE world = $1 AND expires_s > unixepoch() AND ($2 IS NULL OR name_key = $2)
             ORDER BY name_key LIMIT $3",
        );
        let read = read.bind(world.to_lowercase()).bind(name.map(name_key)).bind(MAX_ROSTER as i64);
        let rows: Vec<(String, String, String, u32)> =
            within(DEADLINE, read.fetch_all(&self.0)).await?;
        Ok(Roster {
            total: rows.first().map_or(0, |row| row.3),
            players: rows
                .into_iter()
                .map(|(name, land, zone, _)| Online { name, land, zone })
                .collect(),
        })
    }
}

#[async_trait]
impl LiveStore for StandIn {
    async fn ping(&self) -> Result<(), StoreError> {
        self.checkpoint(CharacterId(0)).await.map(drop)
    }

    async fn put_checkpoints(&self, batch: &[(CharacterId, Checkpoint)]) -> Result<(), StoreError> {
        within(DEADLINE, async {
            let mut transaction = self.0.begin_with("BEGIN IMMEDIATE").await?;
            for (character, checkpoint @ Checkpoint { stamp, .. }) in batch {
                sqlx::query(
                    "INSERT INTO checkpoints VALUES ($1, $2, $3, $4, unixepoch() + $5)
                     ON CONFLICT (character) DO UPDATE
                     SET epoch = $2, sequence = $3, state = $4, expires_s = excluded.expires_s
                     WHERE (epoch, sequence) < ($2, $3)",
                )
                .bind(character.0)
                .bind(stamp.epoch)
                .bind(stamp.sequence)
                .bind(checkpoint.encode())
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
            "SELECT epoch, sequence, state, (expires_s - unixepoch()) * 1000 FROM checkpoints
             WHERE character = $1 AND expires_s >= unixepoch()",
        );
        Ok(within(DEADLINE, read.bind(character.0).fetch_optional(&self.0)).await?.and_then(decode))
    }

    async fn post(&self, topic: &Topic, body: &[u8]) -> Result<(), StoreError> {
        let append = sqlx::query(
            "INSERT INTO posts
             SELECT $1, max(coalesce(max(number), 0) + 1, (unixepoch() * 1000) << 16), $2, unixepoch() + $3
             FROM posts WHERE topic = $1;
             DELETE FROM posts WHERE topic = $1 AND number <= (
                 SELECT number FROM posts WHERE topic = $1 ORDER BY number DESC LIMIT 1 OFFSET $4
             )",
        );
        let append =
            append.bind(&topic.0).bind(body).bind(POST_LIFE.as_secs() as i64).bind(MAX_POSTS);
        within(DEADLINE, append.execute(&self.0)).await.map(drop)
    }

    async fn clear(&self, topic: &Topic) -> Result<(), StoreError> {
        let delete = sqlx::query("DELETE FROM posts WHERE topic = $1").bind(&topic.0);
        within(DEADLINE, delete.execute(&self.0)).await.map(drop)
    }

    async fn posts_after(&self, topic: &Topic, number: u64) -> Result<Vec<Post>, StoreError> {
        let read = sqlx::query_as(
            "SELECT number, body FROM posts WHERE topic = $1 AND number > $2 ORDER BY number",
        );
        let rows =
            within(DEADLINE, read.bind(&topic.0).bind(number.cast_signed()).fetch_all(&self.0))
                .await?;
        Ok(rows.into_iter().map(|(number, body)| Post { number, body }).collect())
    }

    async fn put_presence(
        &self,
        world: &str,
        zone: &ZoneId,
        here: &[Online],
        gone: &[String],
    ) -> Result<(), StoreError> {
        let world = world.to_lowercase();
        within(DEADLINE, async {
            let mut transaction = self.0.begin_with("BEGIN IMMEDIATE").await?;
            for name in gone {
                sqlx::query(
                    "DELETE FROM presence WHERE world = $1 AND name_key = $2 AND zone = $3",
                )
                .bind(&world)
                .bind(name_key(name))
                .bind(zone.as_str())
                .execute(&mut *transaction)
                .await?;
            }
            for Online { name, land, zone } in here {
                sqlx::query(
                    "INSERT OR REPLACE INTO presence VALUES ($1, $2, $3, $4, $5, unixepoch() + $6)",
                )
                .bind(&world)
                .bind(name_key(name))
                .bind(name)
                .bind(land)
                .bind(zone)
                .bind(PRESENCE_LIFE.as_secs() as i64)
                .execute(&mut *transaction)
                .await?;
            }
            transaction.commit().await
        })
        .await
    }

    async fn find_online(&self, world: &str, names: &[String]) -> Result<Vec<Online>, StoreError> {
        let mut online = Vec::new();
        for name in names {
            online.extend(self.read_presence(world, Some(name)).await?.players);
        }
        Ok(online)
    }

    async fn roster(&self, world: &str) -> Result<Roster, StoreError> {
        self.read_presence(world, None).await
    }
}
