//! Reading a character for an operator, with nothing changed.

use std::{collections::BTreeMap, time::Duration};

use sqlx::AssertSqlSafe;
use waystone_game::transaction::Belongings;
use waystone_proto::{
    CharacterId, ZoneId,
    v1::{CharacterState, Place},
};
use waystone_records::AccountId;

use super::{Database, decoded, list, objects::Roots, time_left, worlds};
use crate::StoreError;

/// A character as it was last saved.
#[derive(Debug)]
pub struct CharacterRecord {
    pub id: CharacterId,
    pub land: String,
    pub holder: Option<ZoneId>,
    pub state: CharacterState,
    pub belongings: Belongings,
}

/// What a login has no need of.
#[derive(Debug)]
pub struct AccountRecord {
    pub created_ms: i64,
    pub is_test: bool,
    pub muted_for: Duration,
}

type Blob = Option<Vec<u8>>;
type Row = (i64, String, Option<String>, Option<f32>, Option<f32>, Blob, Blob, Blob);

impl Database {
    /// `None` if the account has never played in that world.
    pub async fn character(
        &self,
        account: AccountId,
        world: &str,
    ) -> Result<Option<CharacterRecord>, StoreError> {
        let row: Option<Row> = on_pool!(self, |pool| {
            sqlx::query_as(
                "SELECT id, land, holder, x, z, vitals, progress, sheet FROM characters
                 WHERE account = $1 AND world = $2",
            )
            .bind(account.0)
            .bind(worlds::key(world))
            .fetch_optional(pool)
            .await
        })?;
        let Some((id, land, holder, x, z, vitals, progress, sheet)) = row else {
            return Ok(None);
        };
        let id = CharacterId(id);
        Ok(Some(CharacterRecord {
            id,
            land,
            holder: holder.as_deref().map(ZoneId::from),
            state: CharacterState {
                place: x.zip(z).map(|(x, z)| Place { x, z, yaw: 0.0 }),
                vitals: decoded(vitals.as_deref())?,
                progress: decoded(progress.as_deref())?,
            },
            belongings: Belongings {
                bag: self.objects(Roots::Bag(id)).await?,
                sheet: decoded(sheet.as_deref())?.unwrap_or_default(),
            },
        }))
    }

    pub async fn account_record(&self, account: AccountId) -> Result<AccountRecord, StoreError> {
        let (created_ms, is_test, muted_ms) = on_pool!(self, |pool| {
            sqlx::query_as("SELECT created_ms, is_test, muted_until_ms - now_ms FROM accounts, clock WHERE id = $1")
                .bind(account.0)
                .fetch_one(pool)
                .await
        })?;
        Ok(AccountRecord { created_ms, is_test, muted_for: time_left(muted_ms) })
    }

    /// Those that have been deleted are left out.
    pub async fn names_of(
        &self,
        characters: impl IntoIterator<Item = CharacterId>,
    ) -> Result<BTreeMap<CharacterId, String>, StoreError> {
        let query = format!(
            "SELECT characters.id, name FROM characters JOIN accounts ON accounts.id = account
             WHERE characters.id IN ({})",
            list(characters.into_iter().map(|character| character.0))
        );
        let rows: Vec<(i64, String)> =
            on_pool!(self, |pool| sqlx::query_as(AssertSqlSafe(&*query)).fetch_all(pool).await)?;
        Ok(rows.into_iter().map(|(id, name)| (CharacterId(id), name)).collect())
    }
}
