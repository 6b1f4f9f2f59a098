//! What operators have changed.

use super::{Database, storable};
use crate::StoreError;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AdminAction {
    pub operator: String,
    pub action: String,
    pub target: String,
    pub details: String,
}

impl Database {
    pub async fn log_action(&self, done: &AdminAction) -> Result<(), StoreError> {
        on_pool!(self, |pool| {
            let insert = sqlx::query(
                "INSERT INTO admin_log (at_ms, operator, action, target, details)
                 SELECT now_ms, $1, $2, $3, $4 FROM clock",
            );
            let texts = [&done.operator, &done.action, &done.target, &done.details];
            let insert = texts.into_iter().fold(insert, |insert, text| insert.bind(storable(text)));
            insert.execute(pool).await.map(drop)
        })
    }

    /// The newest first, each with its time.
    pub async fn admin_log(
        &self,
        since_ms: i64,
        limit: u32,
    ) -> Result<Vec<(i64, AdminAction)>, StoreError> {
        let rows = on_pool!(self, |pool| {
            sqlx::query_as(
                "SELECT at_ms, operator, action, target, details FROM admin_log
                 WHERE at_ms >= $1 ORDER BY line DESC LIMIT $2",
            )
            .bind(since_ms)
            .bind(i64::from(limit))
            .fetch_all(pool)
            .await
        })?;
        let line = |(at_ms, operator, action, target, details)| {
            (at_ms, AdminAction { operator, action, target, details })
        };
        Ok(rows.into_iter().map(line).collect())
    }
}
