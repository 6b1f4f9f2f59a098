//! Deleting accounts and worlds while others play.
//!
//! What is large goes first, a little at a time. A character goes in one transaction with its gold, so
//! the audit is exact at every moment, and a removal that is cut short can be run again.

use std::time::Instant;

use sqlx::AssertSqlSafe;
use waystone_game::groups::Change;
use waystone_proto::{CharacterId, v1::GroupKind};
use waystone_records::{AccountId, Affected};

use super::{
    DEADLINE, Database, GoldCensus, OpenTransaction, contacts::rows, groups::Made, list, worlds,
};
use crate::{StoreError, within};

const LEDGER_LINES_AT_ONCE: u64 = 5000;
/// Each takes its bag and its bank with it.
const CHARACTERS_AT_ONCE: usize = 50;
/// No index has all of a world's characters, so the table is walked by id.
const CHARACTERS_LOOKED_AT: i64 = 2000;
const ROWS_AT_ONCE: u64 = 500;

/// How far a world's removal has got.
#[derive(Debug, Default)]
pub struct WorldRemoval {
    after: i64,
    pub characters: u64,
}

impl Database {
    /// With its characters and all that they own. Each leaves its party and guild as a player would.
    /// Gives those in play who must be told.
    pub async fn delete_account(&self, account: AccountId) -> Result<Affected, StoreError> {
        let theirs = format!("account = {}", account.0);
        self.delete_ledgers(&theirs).await?;
        let told = within(DEADLINE, async {
            let mut open = self.begin().await?;
            let made = open.delete_account(account).await;
            self.finish_change(open, made).await
        });
        Ok(told.await?.unwrap_or_default())
    }

    /// Deletes a little more of a world that no zone serves. True once it is all gone.
    pub async fn remove_part_of_world(
        &self,
        world: &str,
        removal: &mut WorldRemoval,
    ) -> Result<bool, StoreError> {
        let key = worlds::key(world);
        let page: Vec<(i64, bool)> = on_pool!(self, |pool| {
            sqlx::query_as(
                "SELECT id, world = $1 FROM characters WHERE id > $2 ORDER BY id LIMIT $3",
            )
            .bind(&key)
            .bind(removal.after)
            .bind(CHARACTERS_LOOKED_AT)
            .fetch_all(pool)
            .await
        })?;
        let Some(&(last, _)) = page.last() else {
            removal.characters += self.remove_rest_of_world(&key).await?;
            return Ok(true);
        };
        let inhabitants: Vec<_> = page.iter().filter(|row| row.1).map(|row| row.0).collect();
        for some in inhabitants.chunks(CHARACTERS_AT_ONCE) {
            let these = format!("id IN ({})", list(some.iter().copied()));
            self.delete_ledgers(&these).await?;
            removal.characters += giving_way(within(DEADLINE, async {
                let mut open = self.begin().await?;
                let retired = open.retire(&these).await?;
                open.commit().await.map(|()| retired)
            }))
            .await?;
        }
        removal.after = last;
        Ok(false)
    }

    /// Gives how many characters logins have made meanwhile.
    async fn remove_rest_of_world(&self, key: &str) -> Result<u64, StoreError> {
        for (table, key_columns, condition) in [
            ("objects", "id", "map IN (SELECT id FROM maps WHERE world = $1)"),
            ("stumps", "map, tree", "map IN (SELECT id FROM maps WHERE world = $1)"),
            ("places", "owner, land", "owner IN (SELECT id FROM player_groups WHERE world = $1)"),
            ("player_groups", "id", "world = $1"),
            ("maps", "id", "world = $1"),
        ] {
            let some = format!(
                "DELETE FROM {table} WHERE ({key_columns}) IN (
                     SELECT {key_columns} FROM {table} WHERE {condition} LIMIT {ROWS_AT_ONCE})"
            );
            let delete = async || {
                on_pool!(self, |pool| {
                    let done = sqlx::query(AssertSqlSafe(&*some)).bind(key).execute(pool).await;
                    done.map(|done| done.rows_affected())
                })
            };
            while giving_way(delete()).await? == ROWS_AT_ONCE {}
        }
        let late: Vec<i64> = on_pool!(self, |pool| {
            sqlx::query_scalar("SELECT id FROM characters WHERE world = $1")
                .bind(key)
                .fetch_all(pool)
                .await
        })?;
        within(DEADLINE, async {
            let mut open = self.begin().await?;
            let retired = open.retire(&format!("id IN ({})", list(late))).await?;
            in_transaction!(&mut open, |sql| {
                let delete = sqlx::query("DELETE FROM worlds WHERE name_key = $1");
                delete.bind(key).execute(sql).await.map(drop)
            })?;
            open.commit().await.map(|()| retired)
        })
        .await
    }

    /// Of the characters that meet the condition. Left to the cascade, long ledgers could outlast the
    /// statement's deadline.
    pub(super) async fn delete_ledgers(&self, characters: &str) -> Result<(), StoreError> {
        let some = format!(
            "DELETE FROM ledger WHERE (who, line) IN (
                 SELECT who, line FROM ledger WHERE who IN (SELECT id FROM characters WHERE {characters})
                 LIMIT {LEDGER_LINES_AT_ONCE})"
        );
        let delete = async || {
            on_pool!(self, |pool| {
                let done = sqlx::query(AssertSqlSafe(&*some)).persistent(false).execute(pool).await;
                done.map(|done| done.rows_affected())
            })
        };
        while giving_way(delete()).await? == LEDGER_LINES_AT_ONCE {}
        Ok(())
    }
}

/// Rests for as long as the write took. SQLite has one lock, and no queue for it between processes.
async fn giving_way<T>(write: impl Future<Output = T>) -> T {
    let began = Instant::now();
    let outcome = write.await;
    tokio::time::sleep(began.elapsed()).await;
    outcome
}

impl OpenTransaction {
    /// It locks the account and then each group, as a change to a group does.
    async fn delete_account(&mut self, AccountId(account): AccountId) -> Made {
        self.run("UPDATE accounts SET created_ms = created_ms WHERE id = $1", &[account]).await?;
        let own = format!("SELECT id FROM characters WHERE account = {account}");
        let characters: Vec<(i64,)> = rows!(self, "{own}");
        let acquaintances: Vec<(i64,)> = rows!(
            self,
            "SELECT friend FROM friends WHERE who IN ({own})
             UNION SELECT guest FROM invitations WHERE host IN ({own})
             UNION SELECT id FROM characters JOIN ignores USING (account) WHERE ignored = {account}"
        );
        let mut concerned: Vec<_> =
            acquaintances.into_iter().map(|(id,)| CharacterId(id)).collect();
        for character in characters.into_iter().map(|(id,)| CharacterId(id)) {
            for kind in [GroupKind::Party, GroupKind::Guild] {
                if let Some((id, group)) = self.lock_group_of(character, kind).await? {
                    concerned.extend(
                        self.change_members(id, kind, &group, character, Change::Leave).await?,
                    );
                }
            }
        }
        self.retire(&format!("account = {account}")).await?;
        self.run("DELETE FROM accounts WHERE id = $1", &[account]).await?;
        Ok(concerned)
    }

    /// Deletes the characters that meet the condition, and gives their number. Their gold may have
    /// changed hands, so the audit must still count it.
    pub(super) async fn retire(&mut self, characters: &str) -> sqlx::Result<u64> {
        let gone: Vec<(i64, Option<Vec<u8>>)> =
            rows!(self, "DELETE FROM characters WHERE {characters} RETURNING id, sheet");
        let mut gold = GoldCensus::default();
        gone.iter().filter_map(|(_, sheet)| sheet.as_ref()).for_each(|sheet| gold.count(sheet));
        let totals = [gold.made as i64, (gold.spent + gold.held) as i64];
        self.run("UPDATE retired_gold SET made = made + $1, spent = spent + $2", &totals).await?;
        // With no place, their own copies of dungeons are swept away.
        let owners = list(gone.iter().map(|(id, _)| *id));
        let _: Vec<(i64,)> =
            rows!(self, "DELETE FROM places WHERE owner IN ({owners}) RETURNING owner");
        Ok(gone.len() as u64)
    }
}
