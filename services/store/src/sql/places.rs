//! Which zone of a land a party goes to, and which copy of a dungeon is theirs.

use std::time::Duration;

use sqlx::AssertSqlSafe;
use waystone_proto::{CharacterId, CopyId, Milestone, ZoneId, limits::TICKET_LIFE, same_name};
use waystone_records::{
    COPY_GRACE, ChooseZone, Claim, Company, CopyRecord, PartyPlace, PlaceOwner,
};

use super::{
    Database, MapId, OpenTransaction,
    contacts::{ZONE, ids, rows},
    list, millis, new_id, time_left,
    worlds::key,
};
use crate::StoreError;

/// Of the row called `own`: its party.
const PARTY: &str = "(SELECT group_id FROM members WHERE who = own.id AND kind = 1)";
const PLACE: &str = "places.zone, copy_id, lapses_ms, (SELECT now_ms FROM clock)";
const DAY_MS: i64 = 24 * 60 * 60 * 1000;
/// Keeps each statement of a sweep short.
const SWEPT_AT_ONCE: usize = 500;

fn place(zone: &str, copy: Option<i64>, lapses_ms: i64, now_ms: i64) -> PartyPlace {
    let time_left = time_left(lapses_ms - now_ms);
    PartyPlace { zone: zone.into(), copy: copy.map(CopyId), lapses_ms, time_left }
}

impl Database {
    /// One statement, so that it sees one moment.
    pub async fn company(&self, character: CharacterId, land: &str) -> Result<Company, StoreError> {
        type Text = Option<String>;
        type Row =
            (Option<i64>, Text, Text, Option<i64>, Option<i64>, i64, Option<i64>, Text, Text);
        let query = format!(
            "WITH asker AS (
                 SELECT left_zone, coalesce({PARTY}, (SELECT own.id FROM maps
                     WHERE maps.world = own.world AND maps.land = $2 AND is_dungeon)) AS owner
                 FROM characters AS own WHERE id = $1
             )
             SELECT asker.owner, asker.left_zone, {PLACE}, who, characters.land, {ZONE} FROM asker
             LEFT JOIN places ON places.owner = asker.owner AND places.land = $2
             LEFT JOIN members ON group_id = asker.owner
             LEFT JOIN characters ON characters.id = who ORDER BY seniority"
        );
        let rows: Vec<Row> = on_pool!(self, |pool| {
            sqlx::query_as(AssertSqlSafe(&*query))
                .bind(character.0)
                .bind(key(land))
                .fetch_all(pool)
                .await
        })?;
        let mut company = Company::default();
        for (owner, left, chosen, copy, lapses_ms, now_ms, who, theirs, zone) in rows {
            (company.owner, company.left) =
                (owner.map(PlaceOwner), left.as_deref().map(ZoneId::from));
            company.place =
                chosen.zip(lapses_ms).map(|(zone, lapses)| place(&zone, copy, lapses, now_ms));
            let zone = zone.filter(|_| theirs.is_some_and(|theirs| same_name(&theirs, land)));
            company
                .members
                .extend(who.map(|who| (CharacterId(who), zone.as_deref().map(ZoneId::from))));
        }
        Ok(company)
    }

    /// False if another zone has been chosen meanwhile. A copy that has lapsed is not brought back.
    pub async fn choose_zone(&self, choice: &ChooseZone) -> Result<bool, StoreError> {
        on_pool!(self, |pool| {
            sqlx::query(
                "INSERT INTO places SELECT $1, $2, $3, NULL, now_ms + $4 FROM clock WHERE TRUE
                 ON CONFLICT (owner, land) DO UPDATE SET zone = excluded.zone,
                     copy_id = CASE WHEN places.lapses_ms > excluded.lapses_ms - $4 THEN places.copy_id END,
                     lapses_ms = CASE WHEN places.lapses_ms < excluded.lapses_ms
                         THEN excluded.lapses_ms ELSE places.lapses_ms + 1 END
                 WHERE places.zone = excluded.zone OR places.lapses_ms = $5",
            )
            .bind(choice.owner.0)
            .bind(key(&choice.land))
            .bind(choice.zone.as_str())
            .bind(millis(TICKET_LIFE))
            .bind(choice.seen.as_ref().map(|place| place.lapses_ms))
            .execute(pool)
            .await
            .map(|done| done.rows_affected() == 1)
        })
    }

    /// These have players, so each lasts for `life` from now.
    pub async fn renew_copies(&self, copies: &[CopyId], life: Duration) -> Result<(), StoreError> {
        let renew = format!(
            "UPDATE places SET lapses_ms = {} + (SELECT now_ms FROM clock) WHERE copy_id IN ({})",
            millis(life + COPY_GRACE),
            list(copies.iter().map(|copy| copy.0))
        );
        on_pool!(self, |pool| {
            sqlx::query(AssertSqlSafe(&*renew)).persistent(false).execute(pool).await.map(drop)
        })
    }

    /// Deletes some of what has lapsed: invitations, places, and copies with what lies in them.
    /// Any number of zones may do it at once.
    pub async fn sweep(&self) -> Result<(), StoreError> {
        const NOW: &str = "(SELECT now_ms FROM clock)";
        let is_unowned =
            |copy| format!("NOT EXISTS (SELECT 1 FROM places WHERE places.copy_id = {copy})");
        let is_empty = "NOT EXISTS (SELECT 1 FROM members WHERE group_id = player_groups.id)";
        let lapsed = [
            ("invitations", "host, guest, kind", format!("lapses_ms < {NOW}")),
            ("places", "owner, land", format!("lapses_ms < {NOW} - {DAY_MS}")),
            ("places", "owner, land", format!("lapses_ms < {NOW} AND copy_id IS NOT NULL")),
            ("maps", "id", format!("is_copy AND {}", is_unowned("maps.id"))),
            (
                "milestones",
                "copy_id, milestone, who",
                format!("at_ms < {NOW} - {DAY_MS} AND {}", is_unowned("milestones.copy_id")),
            ),
            // Its members' accounts have all been deleted.
            ("player_groups", "id", is_empty.to_owned()),
        ];
        for (table, key, condition) in lapsed {
            // The condition is asked again under each row's lock.
            let delete = format!(
                "DELETE FROM {table} WHERE {condition} AND ({key}) IN (
                     SELECT {key} FROM {table} WHERE {condition} LIMIT {SWEPT_AT_ONCE})"
            );
            on_pool!(self, |pool| sqlx::query(AssertSqlSafe(&*delete))
                .execute(pool)
                .await
                .map(drop))?;
        }
        Ok(())
    }
}

impl OpenTransaction {
    /// The copy of the character's party, or their own. It is begun if there is none that lasts.
    pub(super) async fn enter_copy(
        &mut self,
        claim: &Claim,
        life: Duration,
    ) -> sqlx::Result<CopyRecord> {
        let enter = format!(
            "INSERT INTO places SELECT coalesce({PARTY}, id), $2, $3, $4, now_ms + $5
             FROM characters AS own, clock WHERE id = $1
             ON CONFLICT (owner, land) DO UPDATE SET lapses_ms = excluded.lapses_ms,
                 zone = CASE WHEN places.lapses_ms > excluded.lapses_ms - $5
                     THEN places.zone ELSE excluded.zone END,
                 copy_id = coalesce(
                     CASE WHEN places.lapses_ms > excluded.lapses_ms - $5 THEN places.copy_id END,
                     excluded.copy_id)
             RETURNING copy_id"
        );
        in_transaction!(self, |sql| {
            let enter = sqlx::query_scalar(AssertSqlSafe(enter)).bind(claim.character.0);
            let enter = enter.bind(key(&claim.land)).bind(claim.zone.as_str()).bind(new_id());
            let id: i64 = enter.bind(millis(life + COPY_GRACE)).fetch_one(&mut *sql).await?;
            let reached: Vec<i64> = sqlx::query_scalar(
                "SELECT DISTINCT milestone FROM milestones WHERE copy_id = $1 ORDER BY 1",
            )
            .bind(id)
            .fetch_all(sql)
            .await?;
            let milestones = reached.into_iter().map(|it| Milestone(it as u32)).collect();
            Ok(CopyRecord { id: CopyId(id), milestones })
        })
    }

    /// Each one's party's place, or their own, in the land that they are in.
    pub(super) async fn places_of(
        &mut self,
        characters: &[CharacterId],
    ) -> sqlx::Result<Vec<(CharacterId, PartyPlace)>> {
        type Row = (i64, String, String, String, Option<i64>, i64, i64);
        let found: Vec<Row> = rows!(
            self,
            "SELECT own.id, own.land, places.land, {PLACE} FROM characters AS own
             JOIN places ON owner = coalesce({PARTY}, own.id) WHERE own.id IN ({})",
            ids(characters)
        );
        let here = found.into_iter().filter(|(_, theirs, land, ..)| same_name(theirs, land));
        let places = here.map(|(who, _, _, zone, copy, lapses_ms, now_ms)| {
            (CharacterId(who), place(&zone, copy, lapses_ms, now_ms))
        });
        Ok(places.collect())
    }

    /// They take the place of any that the new owner had in the same lands. Other places end.
    pub(super) async fn hand_over_copies(
        &mut self,
        from: PlaceOwner,
        to: PlaceOwner,
    ) -> sqlx::Result<()> {
        const CLEAR: &str = "DELETE FROM places WHERE owner = $1 AND copy_id IS NULL OR owner = $2
            AND land IN (SELECT land FROM places WHERE owner = $1 AND copy_id IS NOT NULL)";
        self.run(CLEAR, &[from.0, to.0]).await?;
        self.run("UPDATE places SET owner = $2 WHERE owner = $1", &[from.0, to.0]).await.map(drop)
    }

    /// A copy's ground is made when it is needed, so it is there even if a sweep has just taken it.
    pub(super) async fn lay_ground(&mut self, land: MapId, copy: CopyId) -> sqlx::Result<()> {
        const LAY: &str = "INSERT INTO maps (id, world, land, seed, is_copy)
            SELECT $2, world, land || '#' || $2, seed, TRUE FROM maps WHERE id = $1 ON CONFLICT DO NOTHING";
        self.run(LAY, &[land.0, copy.0]).await.map(drop)
    }

    /// False if the character has had this one already.
    pub(super) async fn note_milestone(
        &mut self,
        who: CharacterId,
        (copy, milestone): (CopyId, Milestone),
    ) -> sqlx::Result<bool> {
        const NOTE: &str = "INSERT INTO milestones SELECT $1, $2, $3, now_ms FROM clock WHERE TRUE
            ON CONFLICT DO NOTHING";
        Ok(self.run(NOTE, &[copy.0, milestone.0.into(), who.0]).await? == 1)
    }
}
