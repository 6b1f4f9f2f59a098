//! A group that has changed layer is claimed in one transaction. One each would take 200 players
//! most of a second.

use std::collections::BTreeMap;

use sqlx::{AssertSqlSafe, PgConnection, Row as _};
use waystone_proto::{
    CharacterId,
    v1::{CharacterState, Place, Sheet},
};
use waystone_records::{Checkpoint, Claim, Claimed, Stamp};

use super::{Row, place};
use crate::{
    StoreError,
    sql::{DEADLINE, Database, OpenTransaction, incarnation::Lineage, objects, progress, vitals},
    within,
};

/// What a claim will store, if its ticket is good.
struct Swap<'a> {
    claim: &'a Claim,
    row: Row,
    epoch: i64,
    state: CharacterState,
    sheet: Sheet,
}

impl Database {
    /// Each is judged as it would be alone, and answered in the same order.
    #[tracing::instrument(name = "sql.claim_group", skip_all, fields(characters = claims.len()))]
    pub async fn claim_group(
        &self,
        claims: &[(Claim, Option<Checkpoint>)],
    ) -> Result<Vec<Option<Claimed>>, StoreError> {
        within(DEADLINE, async {
            let mut open = self.begin().await?;
            let (mut done, mut answers) = (open.claim_at_once(claims).await?, Vec::new());
            for (claim, checkpoint) in claims {
                answers.push(match done.remove(&claim.character) {
                    None => open.claim(claim, checkpoint.as_ref()).await?,
                    claimed => claimed,
                });
            }
            open.commit().await.map(|()| answers)
        })
        .await
    }
}

impl OpenTransaction {
    /// Those whose tickets are good. It leaves out a retry, a dungeon, and SQLite, where a statement
    /// costs no round trip.
    async fn claim_at_once(
        &mut self,
        claims: &[(Claim, Option<Checkpoint>)],
    ) -> sqlx::Result<BTreeMap<CharacterId, Claimed>> {
        let Self::Postgres(sql) = self else { return Ok(BTreeMap::new()) };
        let ids: Vec<_> = claims.iter().map(|(claim, _)| claim.character.0).collect();
        let mut rows = lock_and_read(sql, &ids).await?;
        let swaps = claims.iter().filter_map(|(claim, checkpoint)| {
            let row = rows.remove(&claim.character).filter(|_| claim.copy_life.is_none())?;
            let (stored, sheet) = row.decode().ok()?;
            let state = row.resumed_in(stored, &claim.land, checkpoint.as_ref());
            let epoch = row.lineage.next_epoch(row.stamp, checkpoint.as_ref(), row.now_ms);
            Some(Swap { claim, row, epoch, state, sheet })
        });
        let mut swaps: Vec<_> = swaps.collect();
        let swapped = swap_at_once(sql, &swaps).await?;
        swaps.retain(|swap| swapped.contains(&swap.claim.character.0));

        let mut bags = objects::bags(sql, &swapped).await?;
        let tied = swaps.iter().filter(|swap| swap.row.has_ties);
        let contacts =
            self.contacts(&tied.map(|it| it.claim.character).collect::<Vec<_>>()).await?;
        let claimed = swaps.into_iter().map(|Swap { claim, row, epoch, state, sheet }| {
            let bag = bags.remove(&claim.character).unwrap_or_default();
            let contacts = contacts.of(claim.character).into();
            (claim.character, Claimed { contacts, ..row.claimed(epoch, state, sheet, bag) })
        });
        Ok(claimed.collect())
    }
}

/// In order of id, as a transaction locks them.
async fn lock_and_read(
    sql: &mut PgConnection,
    ids: &[i64],
) -> sqlx::Result<BTreeMap<CharacterId, Row>> {
    let query = AssertSqlSafe(format!(
        "{} WHERE characters.id = ANY($1) AND banned_until_ms <= now_ms
         ORDER BY characters.id FOR NO KEY UPDATE OF characters",
        Row::select()
    ));
    let rows = sqlx::query(query).bind(ids).fetch_all(sql).await?;
    rows.into_iter().map(|row| Ok((CharacterId(row.try_get("id")?), read_row!(row)))).collect()
}

/// The single claim's statement, for all the rows. Gives those that it changed.
async fn swap_at_once(sql: &mut PgConnection, swaps: &[Swap<'_>]) -> sqlx::Result<Vec<i64>> {
    fn each<'a, T>(swaps: &'a [Swap], of: impl Fn(&'a Swap) -> T) -> Vec<T> {
        swaps.iter().map(of).collect()
    }
    let place = |of: fn(Place) -> f32| each(swaps, |it| it.state.place.map(of));
    sqlx::query_scalar(
        "UPDATE characters AS c SET
             epoch = s.next_epoch, incarnation = s.incarnation, sequence = 0, holder = s.zone,
             claim = s.attempt, land = s.land, x = s.x, z = s.z, yaw = s.yaw, vitals = s.vitals,
             progress = coalesce(s.progress, c.progress),
             origin_land = NULL, origin_x = NULL, origin_z = NULL, origin_yaw = NULL,
             ticket_hash = NULL, ticket_zone = NULL, ticket_expires_ms = NULL
         FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)
             AS s (id, epoch, sequence, ticket_hash, zone, attempt, land, x, z, yaw, vitals,
                   progress, next_epoch, incarnation)
         WHERE c.id = s.id AND c.epoch = s.epoch AND c.sequence = s.sequence
             AND c.ticket_hash = s.ticket_hash AND c.ticket_zone = s.zone
             AND c.ticket_expires_ms > (SELECT now_ms FROM clock)
         RETURNING c.id",
    )
    .bind(each(swaps, |it| it.claim.character.0))
    .bind(each(swaps, |it| it.row.stamp.epoch))
    .bind(each(swaps, |it| it.row.stamp.sequence))
    .bind(each(swaps, |it| &it.claim.ticket_hash[..]))
    .bind(each(swaps, |it| it.claim.zone.as_str()))
    .bind(each(swaps, |it| it.claim.attempt))
    .bind(each(swaps, |it| it.claim.land.as_str()))
    .bind(place(|it| it.x))
    .bind(place(|it| it.z))
    .bind(place(|it| it.yaw))
    .bind(each(swaps, |it| vitals(&it.state)))
    .bind(each(swaps, |it| progress(&it.state)))
    .bind(each(swaps, |it| it.epoch))
    .bind(each(swaps, |it| it.row.lineage.incarnation.as_str()))
    .fetch_all(sql)
    .await
}
