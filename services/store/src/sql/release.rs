//! The holder lets go, and on a trip, sends the character on. It is safe to retry.

use sqlx::{Encode, Type, query::Query};
use waystone_game::transaction::{Holdings, Transaction};
use waystone_proto::limits::TICKET_LIFE;
use waystone_records::{Release, Released};

use super::{DEADLINE, Database, Site, experience, millis, progress, vitals};
use crate::{StoreError, within};

/// Without a trip, the ticket stays: a second login may be on its way with it.
const RELEASE: &str = "
    UPDATE characters
    SET epoch = epoch + 1, sequence = 0, holder = NULL, claim = NULL,
        left_zone = holder,
        x = $4, z = $5, yaw = $6, land = coalesce($7, land),
        vitals = $14, progress = coalesce($15, progress),
        experience = $16,
        origin_land = CASE WHEN $8 IS NOT NULL THEN land END,
        origin_x = $8, origin_z = $9, origin_yaw = $10,
        ticket_hash = coalesce($11, ticket_hash),
        ticket_zone = coalesce($12, ticket_zone),
        ticket_expires_ms = coalesce($13 + (SELECT now_ms FROM clock), ticket_expires_ms)
    WHERE id = $1 AND epoch = $2 AND sequence < $3";

impl Database {
    #[tracing::instrument(name = "sql.release", skip_all)]
    pub async fn release(&self, release: &Release, site: Site<'_>) -> Result<Released, StoreError> {
        let trip = release.trip.as_ref();
        let done = match trip.and_then(|trip| trip.fare.as_ref()) {
            Some(fare) => within(DEADLINE, self.release_and_pay(release, fare, site)).await?,
            None => on_pool!(self, |pool| statement(release)
                .execute(pool)
                .await
                .map(|done| done.rows_affected() == 1))?,
        };
        if done { Ok(Released::Done) } else { self.why_not_released(release).await }
    }

    pub(super) async fn why_not_released(&self, release: &Release) -> Result<Released, StoreError> {
        let trip = release.trip.as_ref();
        // The update waited for any earlier try that had the row, so this read is final.
        let found: Option<(i64, Option<String>, Option<Vec<u8>>)> = on_pool!(self, |pool| {
            sqlx::query_as("SELECT epoch, holder, ticket_hash FROM characters WHERE id = $1")
                .bind(release.character.0)
                .fetch_optional(pool)
                .await
        })?;
        let is_ours = |ticket: Option<Vec<u8>>| {
            trip.is_none_or(|trip| ticket.as_deref() == Some(&trip.ticket_hash))
        };
        Ok(match found {
            Some((epoch, ..)) if epoch == release.stamp.epoch => Released::Cancelled,
            Some((epoch, None, ticket))
                if epoch == release.stamp.epoch + 1 && is_ours(ticket.clone()) =>
            {
                Released::Done
            }
            _ => Released::Fenced,
        })
    }

    async fn release_and_pay(
        &self,
        release: &Release,
        fare: &Transaction,
        site: Site<'_>,
    ) -> sqlx::Result<bool> {
        let mut open = self.begin().await?;
        let done = in_transaction!(&mut open, |sql| statement(release)
            .execute(sql)
            .await?
            .rows_affected());
        if done == 0 {
            return Ok(false);
        }
        let payer = (release.character, open.belongings(release.character).await?);
        let before = Holdings { characters: [payer].into(), ..Holdings::default() };
        if open.apply(fare, &before, site.content, Some(site)).await?.is_err() {
            return Ok(false);
        }
        open.commit().await.map(|()| true)
    }
}

pub(super) fn statement<DB: sqlx::Database>(release: &Release) -> Query<'static, DB, DB::Arguments>
where
    i64: for<'q> Encode<'q, DB> + Type<DB>,
    Option<i64>: for<'q> Encode<'q, DB> + Type<DB>,
    Option<f32>: for<'q> Encode<'q, DB> + Type<DB>,
    Option<String>: for<'q> Encode<'q, DB> + Type<DB>,
    Option<Vec<u8>>: for<'q> Encode<'q, DB> + Type<DB>,
{
    let (place, trip) = (release.state.place, release.trip.as_ref());
    let origin = trip.and_then(|trip| trip.origin);
    sqlx::query(RELEASE)
        .bind(release.character.0)
        .bind(release.stamp.epoch)
        .bind(release.stamp.sequence)
        .bind(place.map(|place| place.x))
        .bind(place.map(|place| place.z))
        .bind(place.map(|place| place.yaw))
        .bind(trip.map(|trip| trip.land.clone()))
        .bind(origin.map(|place| place.x))
        .bind(origin.map(|place| place.z))
        .bind(origin.map(|place| place.yaw))
        .bind(trip.map(|trip| trip.ticket_hash.to_vec()))
        .bind(trip.map(|trip| trip.zone.to_string()))
        .bind(trip.map(|_| millis(TICKET_LIFE)))
        .bind(vitals(&release.state))
        .bind(progress(&release.state))
        .bind(experience(&release.state))
}
