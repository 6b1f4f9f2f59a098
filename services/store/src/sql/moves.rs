//! A group is released to another layer in one transaction, and its parties' places go with it.

use sqlx::{AssertSqlSafe, PgConnection};
use waystone_proto::{ZoneId, limits::TICKET_LIFE, v1::Place};
use waystone_records::{Release, Released, Trip};

use super::{
    DEADLINE, Database, OpenTransaction, experience, list, millis, progress, release::statement,
    vitals, worlds::key,
};
use crate::{StoreError, within};

impl Database {
    /// Each is judged as it would be alone, and it is as safe to retry. All have a trip with an origin
    /// and no fare, from the zone `from` to one other of the same land.
    #[tracing::instrument(name = "sql.release_group", skip_all, fields(characters = releases.len()))]
    pub async fn release_group(
        &self,
        releases: &[Release],
        from: &ZoneId,
    ) -> Result<Vec<Released>, StoreError> {
        let Some(trip) = releases.first().and_then(|first| first.trip.as_ref()) else {
            return Ok(Vec::new());
        };
        let done = within(DEADLINE, async {
            let mut open = self.begin().await?;
            let done = open.release_all(releases, trip).await?;
            open.move_places(&done, from, trip).await?;
            open.commit().await.map(|()| done)
        });
        let (done, mut outcomes) = (done.await?, Vec::new());
        for release in releases {
            let is_done = done.contains(&release.character.0);
            outcomes.push(if is_done {
                Released::Done
            } else {
                self.why_not_released(release).await?
            });
        }
        Ok(outcomes)
    }
}

impl OpenTransaction {
    /// Gives the characters whose rows it changed.
    async fn release_all(&mut self, releases: &[Release], trip: &Trip) -> sqlx::Result<Vec<i64>> {
        let open = match self {
            Self::Postgres(open) => return release_at_once(open, releases, trip).await,
            Self::Sqlite(open) => open,
        };
        let mut done = Vec::new();
        for release in releases {
            let changed = statement(release).execute(&mut **open).await?.rows_affected();
            done.extend((changed == 1).then_some(release.character.0));
        }
        Ok(done)
    }

    /// A place that names a third zone stands, and the members will be called there.
    async fn move_places(
        &mut self,
        characters: &[i64],
        from: &ZoneId,
        to: &Trip,
    ) -> sqlx::Result<()> {
        let ids = list(characters.iter().copied());
        let update = format!(
            "UPDATE places SET zone = $3, lapses_ms = (SELECT CASE WHEN lapses_ms < now_ms + $4
                 THEN now_ms + $4 ELSE lapses_ms + 1 END FROM clock)
             WHERE land = $1 AND zone = $2 AND owner IN (
                 SELECT coalesce(group_id, id) FROM characters
                 LEFT JOIN members ON who = id AND kind = 1 WHERE id IN ({ids}))"
        );
        in_transaction!(self, |sql| {
            let update = sqlx::query(AssertSqlSafe(update)).persistent(false).bind(key(&to.land));
            let update =
                update.bind(from.as_str()).bind(to.zone.as_str()).bind(millis(TICKET_LIFE));
            update.execute(sql).await.map(drop)
        })
    }
}

/// The single release's statement, for all the rows. It locks them in order of id, as a transaction does.
async fn release_at_once(
    sql: &mut PgConnection,
    releases: &[Release],
    trip: &Trip,
) -> sqlx::Result<Vec<i64>> {
    fn each<T>(releases: &[Release], of: impl Fn(&Release) -> T) -> Vec<T> {
        releases.iter().map(of).collect()
    }
    let place = |of: fn(Place) -> f32| each(releases, |it| it.state.place.map(of));
    let origin = |of: fn(Place) -> f32| each(releases, |it| it.trip.as_ref()?.origin.map(of));
    sqlx::query_scalar(
        "WITH locked AS MATERIALIZED (
             SELECT r.* FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
                 AS r (id, epoch, sequence, x, z, yaw, origin_x, origin_z, origin_yaw,
                       vitals, progress, experience, ticket_hash)
             JOIN characters USING (id) ORDER BY r.id FOR NO KEY UPDATE OF characters
         )
         UPDATE characters AS c
         SET epoch = c.epoch + 1, sequence = 0, holder = NULL, claim = NULL, left_zone = c.holder,
             x = r.x, z = r.z, yaw = r.yaw, land = $14,
             vitals = r.vitals, progress = coalesce(r.progress, c.progress), experience = r.experience,
             origin_land = c.land, origin_x = r.origin_x, origin_z = r.origin_z, origin_yaw = r.origin_yaw,
             ticket_hash = r.ticket_hash, ticket_zone = $15,
             ticket_expires_ms = $16 + (SELECT now_ms FROM clock)
         FROM locked AS r WHERE c.id = r.id AND c.epoch = r.epoch AND c.sequence < r.sequence
         RETURNING c.id",
    )
    .bind(each(releases, |it| it.character.0))
    .bind(each(releases, |it| it.stamp.epoch))
    .bind(each(releases, |it| it.stamp.sequence))
    .bind(place(|it| it.x)).bind(place(|it| it.z)).bind(place(|it| it.yaw))
    .bind(origin(|it| it.x)).bind(origin(|it| it.z)).bind(origin(|it| it.yaw))
    .bind(each(releases, |it| vitals(&it.state)))
    .bind(each(releases, |it| progress(&it.state)))
    .bind(each(releases, |it| experience(&it.state)))
    .bind(each(releases, |it| it.trip.as_ref().map(|trip| trip.ticket_hash.to_vec())))
    .bind(&trip.land).bind(trip.zone.as_str()).bind(millis(TICKET_LIFE))
    .fetch_all(sql).await
}
