//! What lasts of a land: its seed, its chests, the things on its ground and its stumps.

use std::collections::BTreeSet;

use sqlx::AssertSqlSafe;
use waystone_game::{
    Land,
    content::{ChestPlan, LandPlan},
    objects::{ItemOperation, ObjectTree},
    transaction::Holdings,
};
use waystone_proto::{CharacterId, CopyId, ObjectId, TreeId, digest};
use waystone_records::{MapKeys, MapPart, World};

use super::{DEADLINE, Database, OpenTransaction, list, new_id, objects::Roots, worlds};
use crate::{StoreError, within};

/// Keeps each upkeep's transaction short. The rest wait for the next one.
const MAX_PER_UPKEEP: i64 = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MapId(pub(super) i64);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Map {
    pub id: MapId,
    /// What the land is built from: the world's, or for a land made on demand, its own.
    pub seed: u64,
}

impl MapId {
    /// The ground of one copy of this map's land.
    pub fn of(self, copy: CopyId) -> Self {
        if copy == CopyId::OPEN { self } else { Self(copy.0) }
    }

    /// From its place, so that every layer means the same chest.
    fn chest(self, plan: &ChestPlan) -> ObjectId {
        let place = [&self.0.to_be_bytes()[..], &plan.at.x.to_be_bytes(), &plan.at.y.to_be_bytes()];
        let [a, b, c, d, e, f, g, h, ..] = digest(&place.concat());
        ObjectId::from_random(u64::from_be_bytes([a, b, c, d, e, f, g, h]))
    }
}

impl Database {
    /// The first to ask makes the map and rolls its seed. Everyone gets that one.
    pub async fn open_map(&self, world: &World, land: &LandPlan) -> Result<Map, StoreError> {
        let (id, rolled): (i64, i64) = on_pool!(self, |pool| {
            sqlx::query_as(
                "INSERT INTO maps (id, world, land, seed, is_dungeon) VALUES ($1, $2, $3, $4, $5)
                 ON CONFLICT (world, land) DO UPDATE SET is_dungeon = excluded.is_dungeon RETURNING id, seed",
            )
            .bind(new_id())
            .bind(worlds::key(&world.name))
            .bind(worlds::key(&land.name))
            .bind(i64::from(rand::random::<u32>())).bind(land.dungeon.is_some())
            .fetch_all(pool)
            .await?
            .pop()
            .ok_or(sqlx::Error::RowNotFound)
        })?;
        Ok(Map {
            id: MapId(id),
            seed: if land.on_demand { rolled.cast_unsigned() } else { world.seed },
        })
    }

    /// Puts out the chests that the map lacks, due for stocking. One that the content no longer
    /// has stays, as it may hold someone's things.
    pub async fn furnish(&self, map: MapId, land: &Land) -> Result<(), StoreError> {
        let mut chests = land.chests();
        chests.sort_by_key(|chest| map.chest(chest));
        within(DEADLINE, async {
            let mut transaction = self.begin().await?;
            for chest in chests {
                in_transaction!(&mut transaction, |sql| {
                    sqlx::query(
                        "INSERT INTO objects (id, item, count, map, x, z, fixed, due_ms)
                         VALUES ($1, $2, 1, $3, $4, $5, TRUE, 0) ON CONFLICT (id) DO NOTHING",
                    )
                    .bind(map.chest(&chest).0)
                    .bind(i64::from(chest.item.0))
                    .bind(map.0)
                    .bind(chest.at.x)
                    .bind(chest.at.y)
                    .execute(sql)
                    .await
                    .map(drop)
                })?;
            }
            transaction.commit().await
        })
        .await
    }

    /// With no keys, all of it.
    pub async fn read_map(
        &self,
        map: MapId,
        keys: Option<&MapKeys>,
    ) -> Result<MapPart, StoreError> {
        let mut part = MapPart::default();
        if keys.is_none_or(|keys| !keys.things.is_empty()) {
            let things: Option<Vec<_>> = keys.map(|keys| keys.things.iter().copied().collect());
            part.things = self
                .objects(things.as_ref().map_or(Roots::All(map), |ids| Roots::Some(map, ids)))
                .await?;
        }
        let owners: BTreeSet<_> =
            part.things.lying().filter_map(|(thing, _)| thing.owner).collect();
        if !owners.is_empty() {
            let query = format!(
                "SELECT characters.id, name FROM characters JOIN accounts ON accounts.id = account
                 WHERE characters.id IN ({})",
                list(owners.iter().map(|owner| owner.0))
            );
            let names: Vec<(i64, String)> = on_pool!(self, |pool| {
                sqlx::query_as(AssertSqlSafe(&*query)).persistent(false).fetch_all(pool).await
            })?;
            part.owners = names.into_iter().map(|(id, name)| (CharacterId(id), name)).collect();
        }
        if keys.is_none_or(|keys| !keys.trees.is_empty()) {
            let only = keys.map(|keys| {
                format!("AND tree IN ({})", list(keys.trees.iter().map(|tree| tree.0.into())))
            });
            let query =
                format!("SELECT tree FROM stumps WHERE map = $1 {}", only.unwrap_or_default());
            let trees: Vec<i64> = on_pool!(self, |pool| {
                sqlx::query_scalar(AssertSqlSafe(&*query))
                    .persistent(false)
                    .bind(map.0)
                    .fetch_all(pool)
                    .await
            })?;
            part.stumps = trees.into_iter().map(|tree| TreeId(tree as u32)).collect();
        }
        Ok(part)
    }

    /// Does what has fallen due: loot becomes anyone's, things vanish, chests are restocked and trees
    /// grow back. Any number of layers may do it at once.
    pub async fn upkeep(&self, map: MapId, land: &Land) -> Result<MapKeys, StoreError> {
        let due: Vec<(bool, i64)> = on_pool!(self, |pool| {
            sqlx::query_as(
                "SELECT FALSE, id FROM objects
                 WHERE map = $1 AND due_ms <= (SELECT now_ms FROM clock)
                 UNION ALL
                 SELECT FALSE, id FROM objects
                 WHERE map = $1 AND reserved_for IS NOT NULL
                   AND reserved_until_ms <= (SELECT now_ms FROM clock)
                 UNION ALL
                 SELECT TRUE, tree FROM stumps
                 WHERE map = $1 AND regrows_ms <= (SELECT now_ms FROM clock)
                 LIMIT $2",
            )
            .bind(map.0)
            .bind(MAX_PER_UPKEEP)
            .fetch_all(pool)
            .await
        })?;
        let of_kind =
            |trees| due.iter().filter(move |(is_tree, _)| *is_tree == trees).map(|(_, key)| *key);
        let due = MapKeys {
            things: of_kind(false).map(ObjectId).collect(),
            trees: of_kind(true).map(|tree| TreeId(tree as u32)).collect(),
        };
        if !due.is_empty() {
            within(DEADLINE, async { self.begin().await?.upkeep(map, land, &due).await }).await?;
        }
        Ok(due)
    }
}

impl OpenTransaction {
    /// Each statement asks again whether its row is due, now under that row's lock.
    async fn upkeep(mut self, map: MapId, land: &Land, due: &MapKeys) -> sqlx::Result<()> {
        const EXPIRE: &str = "DELETE FROM objects
            WHERE id = $1 AND NOT fixed AND due_ms <= (SELECT now_ms FROM clock)";
        const REOPEN: &str = "UPDATE objects SET due_ms = NULL
            WHERE id = $1 AND fixed AND due_ms <= (SELECT now_ms FROM clock)";
        const FREE: &str = "UPDATE objects SET reserved_for = NULL
            WHERE id = $1 AND reserved_for IS NOT NULL
              AND reserved_until_ms <= (SELECT now_ms FROM clock)";
        let chests = land.chests();
        for &id in &due.things {
            if !self.run_on(EXPIRE, id).await?
                && !self.run_on(FREE, id).await?
                && self.run_on(REOPEN, id).await?
                && let Some(chest) = chests.iter().find(|chest| map.chest(chest) == id)
            {
                let before = self.objects(Roots::Some(map, &[id])).await?;
                let after = restocked(&before, id, chest, land);
                let [before, after] =
                    [before, after].map(|ground| Holdings { ground, ..Holdings::default() });
                if !self.rewrite(&before, &after, None).await? {
                    return Ok(());
                }
            }
        }
        for tree in &due.trees {
            in_transaction!(&mut self, |sql| {
                sqlx::query(
                    "DELETE FROM stumps
                     WHERE map = $1 AND tree = $2 AND regrows_ms <= (SELECT now_ms FROM clock)",
                )
                .bind(map.0)
                .bind(i64::from(tree.0))
                .execute(sql)
                .await
                .map(drop)
            })?;
        }
        self.commit().await
    }
}

/// Adds what is missing of the stock, as far as there is room. What players left stays.
fn restocked(before: &ObjectTree, id: ObjectId, chest: &ChestPlan, land: &Land) -> ObjectTree {
    let (mut held, mut tree) = (before.totals(), before.clone());
    for stock in &chest.stock {
        let held = held.entry(stock.item).or_default();
        let counted = (*held).min(stock.count.into());
        *held -= counted;
        let (new, count) = (ObjectId::from_random(rand::random()), stock.count - counted as u32);
        let missing = land.content.items.make(new, stock.item, count);
        tree = tree.after(&ItemOperation::Grant(missing, Some(id)), &land.content).unwrap_or(tree);
    }
    tree
}
