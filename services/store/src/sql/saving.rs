//! The holder's writes: saves, in batches, and the release. Each is safe to repeat.

use std::collections::HashMap;

use sqlx::{PgPool, SqlitePool};
use waystone_proto::{
    CharacterId,
    limits::TICKET_LIFE,
    v1::{CharacterState, Place},
};

use super::{DEADLINE, Database, Pool, vitals};
use crate::{Release, Released, Save, StoreError, within};

impl Database {
    /// Stores each changed state whose stamp is newer, and returns the characters, changed or
    /// not, whose epoch is no longer the one given.
    #[tracing::instrument(name = "sql.save", skip_all, fields(characters = batch.len()))]
    pub async fn save(&self, batch: &[Save]) -> Result<Vec<CharacterId>, StoreError> {
        let epochs = match &self.pool {
            Pool::Postgres(pool) => within(DEADLINE, save_postgres(pool, batch)).await?,
            Pool::Sqlite(pool) => within(DEADLINE, save_sqlite(pool, batch)).await?,
        };
        let epochs: HashMap<i64, i64> = epochs.into_iter().collect();
        let fenced = |save: &&Save| epochs.get(&save.character.0) != Some(&save.stamp.epoch);
        Ok(batch.iter().filter(fenced).map(|save| save.character).collect())
    }

    #[tracing::instrument(name = "sql.release", skip_all)]
    pub async fn release(&self, release: &Release) -> Result<Released, StoreError> {
        let (place, trip) = (release.state.place, release.trip.as_ref());
        let ticket_hash = trip.map(|trip| &trip.ticket_hash[..]);
        let found: Option<(i64, Option<String>, Option<Vec<u8>>)> = on_pool!(self, |pool| {
            // Without a trip, the ticket stays: a second login may be on its way with it.
            let done = sqlx::query(
                "UPDATE characters
                 SET epoch = epoch + 1, sequence = 0, holder = NULL, claim = NULL,
                     x = $4, z = $5, yaw = $6, vitals = $14, land = coalesce($7, land),
                     origin_land = CASE WHEN $7 IS NOT NULL THEN land END,
                     origin_x = $8, origin_z = $9, origin_yaw = $10,
                     ticket_hash = coalesce($11, ticket_hash),
                     ticket_zone = coalesce($12, ticket_zone),
                     ticket_expires_ms = coalesce($13 + (SELECT now_ms FROM clock), ticket_expires_ms)
                 WHERE id = $1 AND epoch = $2 AND sequence < $3",
            )
            .bind(release.character.0)
            .bind(release.stamp.epoch)
            .bind(release.stamp.sequence)
            .bind(place.map(|place| place.x))
            .bind(place.map(|place| place.z))
            .bind(place.map(|place| place.yaw))
            .bind(trip.map(|trip| &trip.land))
            .bind(trip.map(|trip| trip.origin.x))
            .bind(trip.map(|trip| trip.origin.z))
            .bind(trip.map(|trip| trip.origin.yaw))
            .bind(ticket_hash)
            .bind(trip.map(|trip| trip.zone.as_str()))
            .bind(trip.map(|_| TICKET_LIFE.as_millis() as i64)).bind(vitals(&release.state))
            .execute(pool)
            .await?;
            if done.rows_affected() == 1 {
                return Ok(Some((release.stamp.epoch + 1, None, ticket_hash.map(<[u8]>::to_vec))));
            }
            // The update waited for any earlier try that had the row, so this read is final.
            sqlx::query_as("SELECT epoch, holder, ticket_hash FROM characters WHERE id = $1")
                .bind(release.character.0)
                .fetch_optional(pool)
                .await
        })?;
        Ok(match found {
            Some((epoch, ..)) if epoch == release.stamp.epoch => Released::Cancelled,
            Some((epoch, None, ticket))
                if epoch == release.stamp.epoch + 1
                    && (trip.is_none() || ticket.as_deref() == ticket_hash) =>
            {
                Released::Done
            }
            _ => Released::Fenced,
        })
    }
}

fn changed(batch: &[Save]) -> impl Iterator<Item = (&Save, &CharacterState)> {
    batch.iter().filter_map(|save| Some((save, save.state.as_ref()?)))
}

/// Two statements and no open transaction, so a zone that stalls between them holds no lock.
/// Epochs only grow, so one that is still ours after the update was ours during it.
async fn save_postgres(pool: &PgPool, batch: &[Save]) -> sqlx::Result<Vec<(i64, i64)>> {
    let number =
        |of: fn(&Save) -> i64| changed(batch).map(|(save, _)| of(save)).collect::<Vec<_>>();
    let place = |of: fn(Place) -> f32| {
        changed(batch).map(|(_, state)| state.place.map(of)).collect::<Vec<_>>()
    };
    if changed(batch).next().is_some() {
        sqlx::query(
            "WITH locked AS MATERIALIZED (
                 SELECT id FROM characters WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE
             )
             UPDATE characters AS c
             SET sequence = s.sequence, x = s.x, z = s.z, yaw = s.yaw, vitals = s.vitals
             FROM unnest($1, $2, $3, $4, $5, $6, $7) AS s (id, epoch, sequence, x, z, yaw, vitals)
             JOIN locked USING (id)
             WHERE c.id = s.id AND c.epoch = s.epoch AND c.sequence < s.sequence",
        )
        .bind(number(|save| save.character.0))
        .bind(number(|save| save.stamp.epoch))
        .bind(number(|save| save.stamp.sequence))
        .bind(place(|place| place.x))
        .bind(place(|place| place.z))
        .bind(place(|place| place.yaw))
        .bind(changed(batch).map(|(_, state)| vitals(state)).collect::<Vec<_>>())
        .execute(pool)
        .await?;
    }
    sqlx::query_as("SELECT id, epoch FROM characters WHERE id = ANY($1)")
        .bind(batch.iter().map(|save| save.character.0).collect::<Vec<_>>())
        .fetch_all(pool)
        .await
}

async fn save_sqlite(pool: &SqlitePool, batch: &[Save]) -> sqlx::Result<Vec<(i64, i64)>> {
    if changed(batch).next().is_some() {
        let mut transaction = pool.begin_with("BEGIN IMMEDIATE").await?;
        for (save, state) in changed(batch) {
            sqlx::query(
                "UPDATE characters SET sequence = $3, x = $4, z = $5, yaw = $6, vitals = $7
                 WHERE id = $1 AND epoch = $2 AND sequence < $3",
            )
            .bind(save.character.0)
            .bind(save.stamp.epoch)
            .bind(save.stamp.sequence)
            .bind(state.place.map(|place| place.x))
            .bind(state.place.map(|place| place.z))
            .bind(state.place.map(|place| place.yaw))
            .bind(vitals(state))
            .execute(&mut *transaction)
            .await?;
        }
        transaction.commit().await?;
    }
    let ids: Vec<_> = batch.iter().map(|save| save.character.0.to_string()).collect();
    sqlx::query_as("SELECT id, epoch FROM characters WHERE id IN (SELECT value FROM json_each($1))")
        .bind(format!("[{}]", ids.join(",")))
        .fetch_all(pool)
        .await
}
