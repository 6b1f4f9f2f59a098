//! Who may register, the codes that let them, and maintenance.

use std::time::Duration;

use sqlx::AssertSqlSafe;
use waystone_proto::{Digest, v1::Registration};
use waystone_records::{AccountId, Admission, Maintenance};

use super::{DEADLINE, Database, NameTaken, millis, time_left};
use crate::{StoreError, within};

/// From `admission, clock`: what [`maintenance`] takes.
pub(super) const MAINTENANCE: &str = "maintenance_ms, now_ms, maintenance_message";

pub(super) fn maintenance(
    starts_ms: Option<i64>,
    now_ms: i64,
    message: String,
) -> Option<Maintenance> {
    starts_ms.map(|starts_ms| Maintenance {
        starts_ms,
        starts_in: time_left(starts_ms - now_ms),
        message,
    })
}

impl Database {
    pub async fn admission(&self) -> Result<Admission, StoreError> {
        let query = format!("SELECT registration, {MAINTENANCE} FROM admission, clock");
        let (registration, starts_ms, now_ms, message): (i64, _, _, _) =
            on_pool!(self, |pool| sqlx::query_as(AssertSqlSafe(&*query)).fetch_one(pool).await)?;
        Ok(Admission {
            // A later release's rule is stricter than none.
            registration: Registration::try_from(registration as i32)
                .unwrap_or(Registration::Closed),
            maintenance: maintenance(starts_ms, now_ms, message),
        })
    }

    pub async fn set_registration(&self, registration: Registration) -> Result<(), StoreError> {
        on_pool!(self, |pool| {
            let update = sqlx::query("UPDATE admission SET registration = $1");
            update.bind(registration as i64).execute(pool).await.map(drop)
        })
    }

    /// It replaces any plan. Maintenance that has begun only gets the new message, so that changing
    /// that lets nobody in.
    pub async fn plan_maintenance(&self, wait: Duration, message: &str) -> Result<(), StoreError> {
        on_pool!(self, |pool| {
            sqlx::query(
                "UPDATE admission SET maintenance_message = $2, maintenance_ms = CASE
                     WHEN maintenance_ms <= (SELECT now_ms FROM clock) THEN maintenance_ms
                     ELSE $1 + (SELECT now_ms FROM clock) END",
            )
            .bind(millis(wait))
            .bind(message)
            .execute(pool)
            .await
            .map(drop)
        })
    }

    pub async fn end_maintenance(&self) -> Result<(), StoreError> {
        let end = "UPDATE admission SET maintenance_ms = NULL, maintenance_message = ''";
        on_pool!(self, |pool| sqlx::query(end).execute(pool).await.map(drop))
    }

    /// Also clears out the codes that have lapsed.
    pub async fn add_registration_code(
        &self,
        hash: &Digest,
        life: Duration,
    ) -> Result<(), StoreError> {
        on_pool!(self, |pool| {
            let lapsed =
                "DELETE FROM registration_codes WHERE lapses_ms <= (SELECT now_ms FROM clock)";
            sqlx::query(lapsed).execute(pool).await?;
            sqlx::query("INSERT INTO registration_codes SELECT $1, now_ms + $2 FROM clock")
                .bind(&hash[..])
                .bind(millis(life))
                .execute(pool)
                .await
                .map(drop)
        })
    }

    /// `None` if no such code is in date. It is used up only if the account is made.
    pub async fn create_invited_account(
        &self,
        name: &str,
        key: &str,
        password_hash: &str,
        code_hash: &Digest,
    ) -> Result<Option<Result<AccountId, NameTaken>>, StoreError> {
        within(DEADLINE, async {
            let mut open = self.begin().await?;
            let taken = in_transaction!(&mut open, |sql| {
                sqlx::query(
                    "DELETE FROM registration_codes
                     WHERE code_hash = $1 AND lapses_ms > (SELECT now_ms FROM clock)",
                )
                .bind(&code_hash[..])
                .execute(sql)
                .await?
                .rows_affected()
            });
            if taken == 0 {
                return Ok(None);
            }
            open.commit_account(name, key, password_hash).await.map(Some)
        })
        .await
    }
}
