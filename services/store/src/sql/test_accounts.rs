//! Accounts for load tests, which come and go by the hundred.

use std::time::Duration;

use prost::Message;
use sqlx::AssertSqlSafe;
use waystone_game::sheet;
use waystone_proto::{
    Digest, SkillId, ZoneId,
    v1::{Place, Sheet},
};
use waystone_records::{AccountId, World};

use super::{DEADLINE, Database, list, millis, new_id, worlds};
use crate::{StoreError, within};

pub struct TestAccount {
    pub name: String,
    pub key: String,
    pub session_hash: Digest,
    /// `None` for the middle of the land.
    pub place: Option<Place>,
}

/// What all the characters of one batch start with.
#[derive(Clone, Copy)]
pub struct TestStart<'a> {
    pub world: &'a World,
    pub land: &'a str,
    pub level: u32,
    pub skills: &'a [SkillId],
    pub gold: u32,
}

impl TestStart<'_> {
    /// `None` if it has no entries, as for any new character.
    fn sheet(&self) -> Option<Vec<u8>> {
        let mut sheet = Sheet::default();
        sheet.set(sheet::LEAST_LEVEL, self.level.into());
        sheet.set(sheet::GOLD, self.gold.into());
        sheet.set(sheet::GOLD_MADE, self.gold.into());
        self.skills.iter().for_each(|skill| sheet.set(&sheet::skill(*skill), 1));
        (!sheet.entries.is_empty()).then(|| sheet.encode_to_vec())
    }
}

impl Database {
    /// Each with a session and a character. False, with none made, if a name is taken.
    pub async fn create_test_accounts(
        &self,
        accounts: &[TestAccount],
        start: TestStart<'_>,
        session_life: Duration,
    ) -> Result<bool, StoreError> {
        if accounts.is_empty() {
            return Ok(true);
        }
        let with_ids: Vec<_> = accounts.iter().map(|account| (new_id(), account)).collect();
        let rows = |shared: &[&str], each| placeholders(accounts.len(), shared, each);
        // No password matches an empty hash.
        let add_accounts = format!(
            "INSERT INTO accounts (password_hash, is_test, created_ms, id, name, name_key)
             VALUES {} ON CONFLICT (name_key) DO NOTHING",
            rows(&["''", "TRUE", "(SELECT now_ms FROM clock)"], 3)
        );
        let add_sessions = format!(
            "INSERT INTO sessions (expires_ms, account, token_hash) VALUES {}",
            rows(&["$1 + (SELECT now_ms FROM clock)"], 2)
        );
        let add_characters = format!(
            "INSERT INTO characters (world, land, sheet, is_ranked, id, account, x, z, yaw) VALUES {}",
            rows(&["$1", "$2", "$3", "FALSE"], 5)
        );
        within(DEADLINE, async {
            let mut transaction = self.begin().await?;
            in_transaction!(&mut transaction, |sql| {
                let mut query = sqlx::query(AssertSqlSafe(&*add_accounts));
                for (id, account) in &with_ids {
                    query = query.bind(id).bind(&account.name).bind(&account.key);
                }
                if query.execute(&mut *sql).await?.rows_affected() != accounts.len() as u64 {
                    return Ok(false);
                }

                query = sqlx::query(AssertSqlSafe(&*add_sessions)).bind(millis(session_life));
                for (id, account) in &with_ids {
                    query = query.bind(id).bind(&account.session_hash[..]);
                }
                query.execute(&mut *sql).await?;

                query = sqlx::query(AssertSqlSafe(&*add_characters));
                query =
                    query.bind(worlds::key(&start.world.name)).bind(start.land).bind(start.sheet());
                for (id, TestAccount { place, .. }) in &with_ids {
                    query = query.bind(new_id()).bind(id);
                    query = query.bind(place.map(|place| place.x));
                    query = query.bind(place.map(|place| place.z));
                    query = query.bind(place.map(|place| place.yaw));
                }
                query.execute(sql).await?;
            });
            transaction.commit().await.map(|()| true)
        })
        .await
    }

    /// The next few in order of id, each with the zone that holds its character.
    pub async fn test_accounts_after(
        &self,
        after: AccountId,
        limit: u32,
    ) -> Result<Vec<(AccountId, Option<ZoneId>)>, StoreError> {
        let rows: Vec<(i64, Option<String>)> = on_pool!(self, |pool| {
            sqlx::query_as(
                "SELECT id, (SELECT max(holder) FROM characters WHERE account = accounts.id)
                 FROM accounts WHERE is_test AND id > $1 ORDER BY id LIMIT $2",
            )
            .bind(after.0)
            .bind(i64::from(limit))
            .fetch_all(pool)
            .await
        })?;
        let typed = |(id, holder): (_, Option<String>)| {
            (AccountId(id), holder.as_deref().map(ZoneId::from))
        };
        Ok(rows.into_iter().map(typed).collect())
    }

    /// With their characters and all that those carry. Any other account is left alone.
    pub async fn remove_test_accounts(&self, accounts: &[AccountId]) -> Result<u64, StoreError> {
        let ids = list(accounts.iter().map(|account| account.0));
        let these = format!("accounts WHERE is_test AND id IN ({ids})");
        let (theirs, delete) =
            (format!("account IN (SELECT id FROM {these})"), format!("DELETE FROM {these}"));
        self.delete_ledgers(&theirs).await?;
        within(DEADLINE, async {
            let mut open = self.begin().await?;
            open.retire(&theirs).await?;
            let deleted = in_transaction!(&mut open, |sql| {
                sqlx::query(AssertSqlSafe(&*delete)).execute(sql).await?.rows_affected()
            });
            open.commit().await.map(|()| deleted)
        })
        .await
    }
}

/// Rows for `VALUES`. Each starts with the `shared` expressions, and then has `each` parameters of
/// its own, numbered after theirs.
pub(super) fn placeholders(rows: usize, shared: &[&str], each: usize) -> String {
    let taken = shared.concat().matches('$').count();
    let row = |row| {
        let own = (1..=each).map(|column| format!("${}", taken + row * each + column));
        let columns: Vec<_> = shared.iter().map(ToString::to_string).chain(own).collect();
        format!("({})", columns.join(", "))
    };
    (0..rows).map(row).collect::<Vec<_>>().join(", ")
}
