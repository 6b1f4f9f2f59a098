//! Accounts and their sessions.

use std::time::Duration;

use sqlx::AssertSqlSafe;
use waystone_proto::{CharacterId, Digest};
use waystone_records::{AccountId, Login, Maintenance};

use super::{
    Ban, DEADLINE, Database, OpenTransaction,
    admission::{MAINTENANCE, maintenance},
    list, millis, new_id, storable, time_left,
};
use crate::{StoreError, within};

pub struct Account {
    pub id: AccountId,
    pub name: String,
    pub password_hash: String,
    pub ban: Option<Ban>,
}

/// The name is, or looks like, that of an account or an NPC.
#[derive(Debug, PartialEq, Eq)]
pub struct NameTaken {
    pub by: String,
}

impl Database {
    pub async fn create_account(
        &self,
        name: &str,
        key: &str,
        password_hash: &str,
    ) -> Result<Result<AccountId, NameTaken>, StoreError> {
        within(DEADLINE, async {
            self.begin().await?.commit_account(name, key, password_hash).await
        })
        .await
    }

    pub async fn account(&self, key: &str) -> Result<Option<Account>, StoreError> {
        let row = on_pool!(self, |pool| {
            sqlx::query_as(
                "SELECT id, name, password_hash,
                        banned_until_ms - (SELECT now_ms FROM clock), ban_reason
                 FROM accounts WHERE name_key = $1",
            )
            .bind(storable(key))
            .fetch_optional(pool)
            .await
        })?;
        Ok(row.map(|(id, name, password_hash, banned_ms, reason)| Account {
            id: AccountId(id),
            name,
            password_hash,
            ban: (banned_ms > 0).then(|| Ban { lasts: time_left(banned_ms), reason }),
        }))
    }

    /// Also clears out the account's expired sessions.
    pub async fn open_session(
        &self,
        account: AccountId,
        token_hash: &Digest,
        life: Duration,
    ) -> Result<(), StoreError> {
        within(DEADLINE, async {
            let mut open = self.begin().await?;
            in_transaction!(&mut open, |sql| {
                sqlx::query(
                    "DELETE FROM sessions
                     WHERE account = $1 AND expires_ms <= (SELECT now_ms FROM clock)",
                )
                .bind(account.0)
                .execute(&mut *sql)
                .await?;
                sqlx::query(
                    "INSERT INTO sessions (token_hash, account, expires_ms)
                     VALUES ($1, $2, $3 + (SELECT now_ms FROM clock))",
                )
                .bind(&token_hash[..])
                .bind(account.0)
                .bind(millis(life))
                .execute(sql)
                .await?;
            });
            open.commit().await
        })
        .await
    }

    pub async fn session(&self, token_hash: &Digest) -> Result<Option<Login>, StoreError> {
        Ok(self.session_and_maintenance(token_hash).await?.map(|(login, _)| login))
    }

    /// In one statement, as every route needs both.
    pub async fn session_and_maintenance(
        &self,
        token_hash: &Digest,
    ) -> Result<Option<(Login, Option<Maintenance>)>, StoreError> {
        let query = format!(
            "SELECT login, account, name, {MAINTENANCE}
             FROM sessions JOIN accounts ON id = account, admission, clock
             WHERE token_hash = $1 AND expires_ms > now_ms AND banned_until_ms <= now_ms"
        );
        let row = on_pool!(self, |pool| {
            sqlx::query_as(AssertSqlSafe(&*query)).bind(&token_hash[..]).fetch_optional(pool).await
        })?;
        Ok(row.map(|(number, account, name, starts_ms, now_ms, message)| {
            (
                Login { number, account: AccountId(account), name },
                maintenance(starts_ms, now_ms, message),
            )
        }))
    }

    /// Those whose newest login has ended in any way, each with its epoch.
    pub async fn without_sessions(
        &self,
        characters: &[CharacterId],
    ) -> Result<Vec<(CharacterId, i64)>, StoreError> {
        let query = format!(
            "SELECT id, epoch FROM characters WHERE id IN ({}) AND NOT EXISTS (
                 SELECT 1 FROM sessions JOIN accounts ON accounts.id = sessions.account
                 WHERE sessions.login = characters.login
                   AND expires_ms > (SELECT now_ms FROM clock)
                   AND banned_until_ms <= (SELECT now_ms FROM clock)
             )",
            list(characters.iter().map(|character| character.0))
        );
        let rows: Vec<(i64, i64)> = on_pool!(self, |pool| {
            sqlx::query_as(AssertSqlSafe(&*query)).persistent(false).fetch_all(pool).await
        })?;
        Ok(rows.into_iter().map(|(id, epoch)| (CharacterId(id), epoch)).collect())
    }

    pub async fn close_session(&self, token_hash: &Digest) -> Result<(), StoreError> {
        on_pool!(self, |pool| {
            sqlx::query("DELETE FROM sessions WHERE token_hash = $1")
                .bind(&token_hash[..])
                .execute(pool)
                .await
                .map(drop)
        })
    }
}

impl OpenTransaction {
    /// Adds the account and commits. If the name is taken, it rolls back.
    pub(super) async fn commit_account(
        mut self,
        name: &str,
        key: &str,
        password_hash: &str,
    ) -> sqlx::Result<Result<AccountId, NameTaken>> {
        let id = new_id();
        let added = in_transaction!(&mut self, |sql| {
            sqlx::query(
                "INSERT INTO accounts (id, name, name_key, password_hash, created_ms, has_skeletons)
                 VALUES ($1, $2, $3, $4, (SELECT now_ms FROM clock), TRUE)
                 ON CONFLICT (name_key) DO NOTHING",
            )
            .bind(id)
            .bind(name)
            .bind(key)
            .bind(password_hash)
            .execute(sql)
            .await?
            .rows_affected()
        });
        if added == 0 {
            return Ok(Err(NameTaken { by: name.to_owned() }));
        } else if let Some(by) = self.take_skeletons(id, name).await? {
            return Ok(Err(NameTaken { by }));
        }
        self.commit().await.map(|()| Ok(AccountId(id)))
    }
}
