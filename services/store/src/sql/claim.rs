//! The claim: read the row, decide what the character resumes from, and swap if the row held still.

/// Of a row that [`Row::select`] gave, in either dialect.
macro_rules! read_row {
    ($row:ident) => {{
        let place = |[x, z, yaw]: [&str; 3]| -> sqlx::Result<_> {
            Ok(place($row.try_get(x)?, $row.try_get(z)?, $row.try_get(yaw)?))
        };
        Row {
            lineage: Lineage::read(&$row)?,
            now_ms: $row.try_get("now_ms")?,
            has_ties: $row.try_get("has_ties")?,
            name: $row.try_get("name")?,
            muted_ms: $row.try_get("muted_ms")?,
            land: $row.try_get("land")?,
            place: place(["x", "z", "yaw"])?,
            vitals: $row.try_get("vitals")?,
            progress: $row.try_get("progress")?,
            sheet: $row.try_get("sheet")?,
            stamp: Stamp { epoch: $row.try_get("epoch")?, sequence: $row.try_get("sequence")? },
            holder: $row.try_get("holder")?,
            claim: $row.try_get("claim")?,
            origin_land: $row.try_get("origin_land")?,
            origin: place(["origin_x", "origin_z", "origin_yaw"])?,
        }
    }};
}

mod group;

use sqlx::{AssertSqlSafe, Row as _};
use waystone_game::{objects::ObjectTree, transaction::Belongings};
use waystone_proto::{
    same_name,
    v1::{CharacterState, Place, Sheet},
};
use waystone_records::{Checkpoint, Claim, Claimed, Stamp};

use super::{
    DEADLINE, Database, OpenTransaction, contacts::HAS_TIES, decoded, incarnation::Lineage,
    objects::Roots, progress, time_left, vitals,
};
use crate::{StoreError, within};

struct Row {
    name: String,
    muted_ms: i64,
    land: String,
    place: Option<Place>,
    vitals: Option<Vec<u8>>,
    progress: Option<Vec<u8>>,
    sheet: Option<Vec<u8>>,
    stamp: Stamp,
    holder: Option<String>,
    claim: Option<i64>,
    origin_land: Option<String>,
    origin: Option<Place>,
    lineage: Lineage,
    now_ms: i64,
    has_ties: bool,
}

fn place(x: Option<f32>, z: Option<f32>, yaw: Option<f32>) -> Option<Place> {
    Some(Place { x: x?, z: z?, yaw: yaw? })
}

impl Row {
    fn select() -> String {
        format!(
            "SELECT characters.id, name, land, x, z, yaw, vitals, progress, sheet, epoch, sequence,
                    holder, claim, origin_land, origin_x, origin_z, origin_yaw,
                    muted_until_ms - now_ms AS muted_ms, now_ms, {HAS_TIES} AS has_ties, {}
             FROM characters JOIN accounts ON accounts.id = account, incarnation, clock",
            Lineage::COLUMNS
        )
    }

    fn claimed(self, epoch: i64, state: CharacterState, sheet: Sheet, bag: ObjectTree) -> Claimed {
        let (belongings, muted_for) = (Belongings { bag, sheet }, time_left(self.muted_ms));
        Claimed { epoch, state, belongings, name: self.name, muted_for, ..Claimed::default() }
    }

    fn decode(&self) -> sqlx::Result<(CharacterState, Sheet)> {
        let state = CharacterState {
            place: self.place,
            vitals: decoded(self.vitals.as_deref())?,
            progress: decoded(self.progress.as_deref())?,
        };
        Ok((state, decoded(self.sheet.as_deref())?.unwrap_or_default()))
    }

    /// The newer of row and checkpoint, at a place that belongs to `land`.
    fn resumed_in(
        &self,
        stored: CharacterState,
        land: &str,
        checkpoint: Option<&Checkpoint>,
    ) -> CharacterState {
        let mut state = match checkpoint.filter(|it| self.lineage.admits(it)) {
            Some(checkpoint) => checkpoint.or_stored(self.stamp, stored),
            None => stored,
        };
        if !same_name(&self.land, land) {
            let came_from_here =
                self.origin_land.as_ref().is_some_and(|from| same_name(from, land));
            state.place = self.origin.filter(|_| came_from_here);
        }
        state
    }
}

impl Database {
    /// `None` if the ticket is not the row's, is for another zone or has expired, if the account
    /// is banned, or if the row cannot be read.
    #[tracing::instrument(name = "sql.claim", skip_all)]
    pub async fn claim(
        &self,
        claim: &Claim,
        checkpoint: Option<&Checkpoint>,
    ) -> Result<Option<Claimed>, StoreError> {
        within(DEADLINE, async {
            let mut open = self.begin().await?;
            let claimed = open.claim(claim, checkpoint).await?;
            open.commit().await.map(|()| claimed)
        })
        .await
    }
}

impl OpenTransaction {
    async fn claim(
        &mut self,
        claim: &Claim,
        checkpoint: Option<&Checkpoint>,
    ) -> sqlx::Result<Option<Claimed>> {
        let mut refused_at = None;
        loop {
            let Some(row) = self.read_for(claim).await? else { return Ok(None) };
            // Starting afresh would overwrite what an operator may yet restore.
            let Ok((stored, sheet)) = row.decode() else {
                tracing::error!(
                    character = claim.character.0,
                    "cannot let a character in: its stored vitals or sheets are damaged"
                );
                return Ok(None);
            };
            if row.holder.as_deref() == Some(claim.zone.as_str())
                && row.claim == Some(claim.attempt)
            {
                return self.claimed(claim, row.stamp.epoch, stored, sheet, row).await;
            }
            // The row held still, so it was the ticket that the swap refused.
            if refused_at == Some(row.stamp) {
                return Ok(None);
            }
            let state = row.resumed_in(stored, &claim.land, checkpoint);
            let epoch = row.lineage.next_epoch(row.stamp, checkpoint, row.now_ms);
            if self.swap(claim, &row, epoch, &state).await? {
                return self.claimed(claim, epoch, state, sheet, row).await;
            }
            refused_at = Some(row.stamp);
        }
    }

    /// The bag is read after the swap, when no earlier holder can change it any more. The sheet
    /// is as it was read, because a holder's change to it would have moved the stamp.
    async fn claimed(
        &mut self,
        claim: &Claim,
        epoch: i64,
        state: CharacterState,
        sheet: Sheet,
        row: Row,
    ) -> sqlx::Result<Option<Claimed>> {
        let bag = self.objects(Roots::Bag(claim.character)).await?;
        let (has_ties, mut claimed) = (row.has_ties, row.claimed(epoch, state, sheet, bag));
        if let Some(life) = claim.copy_life {
            claimed.copy = self.enter_copy(claim, life).await?;
        }
        if has_ties || claim.copy_life.is_some() {
            *claimed.contacts = self.contacts(&[claim.character]).await?;
        }
        Ok(Some(claimed))
    }

    async fn read_for(&mut self, claim: &Claim) -> sqlx::Result<Option<Row>> {
        let query = AssertSqlSafe(format!(
            "{} WHERE characters.id = $1 AND (banned_until_ms <= now_ms OR claim = $2)",
            Row::select()
        ));
        in_transaction!(self, |sql| {
            let query = sqlx::query(query).bind(claim.character.0).bind(claim.attempt);
            let Some(row) = query.fetch_optional(sql).await? else { return Ok(None) };
            Ok(Some(read_row!(row)))
        })
    }

    async fn swap(
        &mut self,
        claim: &Claim,
        read: &Row,
        epoch: i64,
        state: &CharacterState,
    ) -> sqlx::Result<bool> {
        in_transaction!(self, |sql| {
            sqlx::query(
                "UPDATE characters
                 SET epoch = $13, incarnation = $14, sequence = 0, holder = $5, claim = $6,
                     land = $7, x = $8, z = $9, yaw = $10,
                     vitals = $11, progress = coalesce($12, progress),
                     origin_land = NULL, origin_x = NULL, origin_z = NULL, origin_yaw = NULL,
                     ticket_hash = NULL, ticket_zone = NULL, ticket_expires_ms = NULL
                 WHERE id = $1 AND epoch = $2 AND sequence = $3
                   AND ticket_hash = $4 AND ticket_zone = $5
                   AND ticket_expires_ms > (SELECT now_ms FROM clock)",
            )
            .bind(claim.character.0)
            .bind(read.stamp.epoch)
            .bind(read.stamp.sequence)
            .bind(&claim.ticket_hash[..])
            .bind(claim.zone.as_str())
            .bind(claim.attempt)
            .bind(&claim.land)
            .bind(state.place.map(|place| place.x))
            .bind(state.place.map(|place| place.z))
            .bind(state.place.map(|place| place.yaw))
            .bind(vitals(state))
            .bind(progress(state))
            .bind(epoch)
            .bind(&read.lineage.incarnation)
            .execute(sql)
            .await
            .map(|done| done.rows_affected() == 1)
        })
    }
}
