//! Committing a transaction, with a save of each character in it.
//!
//! It locks the characters and then the things on the ground, each in order of id, so two
//! transactions cannot deadlock. The lock on an outermost object covers everything inside it.

use prost::Message;
use waystone_game::{
    Content,
    content::Rules,
    transaction::{Belongings, Holdings, Transaction},
};
use waystone_proto::{CharacterId, ObjectId, TreeId, ZoneId, v1::Denial};
use waystone_records::{Participant, Transact, Transacted};

use super::{
    DEADLINE, Database, MapId, OpenTransaction, decoded, millis,
    objects::{Laying, Roots},
};
use crate::{StoreError, within};

/// The zone that a transaction comes from.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub zone: &'a ZoneId,
    pub map: MapId,
    pub content: &'a Content,
}

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct TransactError {
    cause: StoreError,
    /// If not, this try failed before `COMMIT` was sent, and has changed nothing.
    pub may_commit: bool,
}

impl Database {
    /// Safe to retry. An earlier try that may yet commit holds the characters' locks, so this one
    /// waits and then finds their stamps already stored.
    #[tracing::instrument(name = "sql.exchange", skip_all)]
    pub async fn transact(
        &self,
        write: &Transact,
        site: Site<'_>,
    ) -> Result<Transacted, TransactError> {
        let (mut may_commit, land) = (false, site.map);
        let site = Site { map: land.of(write.copy), ..site };
        let attempt = async {
            let _turn = self.transaction_turns.acquire().await;
            let mut open = self.begin().await?;
            let (mut holdings, is_repeat) = open.save_each(&write.participants).await?;
            if is_repeat {
                holdings.ground = open.objects(Roots::Some(site.map, &write.touches())).await?;
                return Ok(Transacted { result: Ok(()), holdings });
            }
            if site.map != land {
                open.lay_ground(land, write.copy).await?;
            }
            let mut locked = Vec::new();
            for &root in &write.roots {
                locked.extend(
                    open.lock_thing(root, site.map, &site.content.rules).await?.then_some(root),
                );
            }
            if !locked.is_empty() {
                holdings.ground = open.objects(Roots::Some(site.map, &locked)).await?;
            }
            match open.apply(&write.transaction, &holdings, site.content, Some(site)).await? {
                Ok(holdings) => {
                    may_commit = true;
                    open.commit().await.map(|()| Transacted { result: Ok(()), holdings })
                }
                Err(denial) => Ok(Transacted { result: Err(denial), holdings }),
            }
        };
        within(DEADLINE, attempt).await.map_err(|cause| TransactError { cause, may_commit })
    }
}

impl OpenTransaction {
    /// Runs the rule on holdings that are locked, and stores the result with its ledger lines. After
    /// a denial the transaction must be dropped. An operator's has no site, and so no ground.
    pub(super) async fn apply(
        &mut self,
        transaction: &Transaction,
        before: &Holdings,
        content: &Content,
        site: Option<Site<'_>>,
    ) -> sqlx::Result<Result<Holdings, Denial>> {
        let after = match transaction.apply(before, content) {
            Ok(after) => after,
            denied => return Ok(denied),
        };
        for (who, milestone) in transaction.characters().zip(transaction.milestone().iter().cycle())
        {
            if !self.note_milestone(who, *milestone).await? {
                return Ok(Err(Denial::Gone));
            }
        }
        let map = site.map(|site| site.map);
        for tree in transaction.felled_trees() {
            if !self.fell(tree, map, &content.rules).await? {
                return Ok(Err(Denial::Gone));
            }
        }
        let (life, reserved) =
            (transaction.ground_life(&content.rules), content.rules.loot_reserved);
        let ground = map.map(|map| Laying { map, life, reserved });
        if !self.rewrite(before, &after, ground).await? {
            return Ok(Err(Denial::Gone));
        }
        if let Some((map, by)) = map.zip(transaction.characters().next())
            && !transaction.is_loot()
            && !self.note_litter(by, map, &before.ground, &after.ground).await?
        {
            return Ok(Err(Denial::TooMuchLitter));
        }
        for (character, Belongings { sheet, .. }) in &after.characters {
            if *sheet != before.characters[character].sheet {
                in_transaction!(&mut *self, |sql| {
                    sqlx::query("UPDATE characters SET sheet = $2, boss_kills = $3 WHERE id = $1")
                        .bind(character.0)
                        .bind(sheet.encode_to_vec())
                        .bind(waystone_game::sheet::boss_kills(sheet))
                        .execute(sql)
                        .await
                        .map(drop)
                })?;
            }
        }
        for (character, entry) in transaction.ledger_entries(before, &after) {
            self.record(character, transaction.reason(), site.map(|site| site.zone), &entry)
                .await?;
        }
        Ok(Ok(after))
    }

    /// The character must be locked.
    pub(super) async fn belongings(&mut self, character: CharacterId) -> sqlx::Result<Belongings> {
        let sheet: Option<Vec<u8>> = in_transaction!(&mut *self, |sql| {
            sqlx::query_scalar("SELECT sheet FROM characters WHERE id = $1")
                .bind(character.0)
                .fetch_one(sql)
                .await
        })?;
        let sheet = decoded(sheet.as_deref())?.unwrap_or_default();
        Ok(Belongings { bag: self.objects(Roots::Bag(character)).await?, sheet })
    }

    /// Gives the belongings of those who are not fenced, and whether an earlier try has committed.
    async fn save_each(&mut self, participants: &[Participant]) -> sqlx::Result<(Holdings, bool)> {
        let (mut holdings, mut is_repeat) = (Holdings::default(), false);
        for &Participant { character, stamp, ref state } in participants {
            if !self.save(character, stamp, state).await? {
                match self.stamp(character).await? {
                    Some(stored) if stored.epoch == stamp.epoch => is_repeat = true,
                    _ => continue,
                }
            }
            holdings.characters.insert(character, self.belongings(character).await?);
        }
        Ok((holdings, is_repeat))
    }

    /// Locks a thing, if it still lies there. A loose one's time to expiry starts again, and a
    /// chest is scheduled for restocking.
    async fn lock_thing(
        &mut self,
        root: ObjectId,
        map: MapId,
        rules: &Rules,
    ) -> sqlx::Result<bool> {
        in_transaction!(self, |sql| {
            sqlx::query(
                "UPDATE objects
                 SET due_ms = CASE WHEN fixed THEN coalesce(due_ms, $3 + (SELECT now_ms FROM clock))
                                   ELSE $4 + (SELECT now_ms FROM clock) END
                 WHERE id = $1 AND map = $2",
            )
            .bind(root.0)
            .bind(map.0)
            .bind(millis(rules.chest_refill))
            .bind(millis(rules.dropped_life))
            .execute(sql)
            .await
            .map(|done| done.rows_affected() == 1)
        })
    }

    /// False if it is already a stump.
    async fn fell(
        &mut self,
        tree: TreeId,
        map: Option<MapId>,
        rules: &Rules,
    ) -> sqlx::Result<bool> {
        in_transaction!(self, |sql| {
            sqlx::query(
                "INSERT INTO stumps VALUES ($1, $2, $3 + (SELECT now_ms FROM clock))
                 ON CONFLICT (map, tree) DO NOTHING",
            )
            .bind(map.map(|map| map.0))
            .bind(i64::from(tree.0))
            .bind(millis(rules.tree_regrowth))
            .execute(sql)
            .await
            .map(|done| done.rows_affected() == 1)
        })
    }
}
