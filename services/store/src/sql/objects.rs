//! Reading trees of objects, and writing the difference between two.

use std::{collections::BTreeMap, time::Duration};

use prost::Message;
use sqlx::{
    AssertSqlSafe, Encode, FromRow, PgConnection, Row as _, Type, database::HasStatementCache,
    query::QueryAs,
};
use waystone_game::{
    Vec2,
    objects::{Object, ObjectTree, Parent},
    transaction::Holdings,
};
use waystone_proto::{CharacterId, ItemId, ObjectId};

use super::{Database, MapId, OpenTransaction, decoded, list, millis};
use crate::StoreError;

/// Which outermost objects to read, each with all that is in it.
#[derive(Clone, Copy)]
pub(super) enum Roots<'a> {
    Bag(CharacterId),
    Some(MapId, &'a [ObjectId]),
    All(MapId),
}

/// An object's id, item, count, container, slot, x, z, stats, and whose loot it is.
type Row = (
    i64,
    i64,
    i64,
    Option<i64>,
    Option<i64>,
    Option<f32>,
    Option<f32>,
    Option<Vec<u8>>,
    Option<i64>,
);

/// Where things are newly laid, how long they last there, and how long loot is reserved.
#[derive(Clone, Copy)]
pub(super) struct Laying {
    pub(super) map: MapId,
    pub(super) life: Duration,
    pub(super) reserved: Duration,
}

/// What an object's row says. Only one that is directly in a bag has an owner.
#[derive(PartialEq)]
struct Placed {
    object: Object,
    parent: Parent,
    owner: Option<CharacterId>,
}

impl Roots<'_> {
    /// One statement, so that it sees one moment. Reads that name at most two things, as most do,
    /// share one text that is planned once.
    fn query<DB>(self) -> QueryAs<'static, DB, Row, DB::Arguments>
    where
        Option<i64>: for<'q> Encode<'q, DB> + Type<DB>,
        Row: for<'r> FromRow<'r, DB::Row>,
        DB: sqlx::Database + HasStatementCache,
    {
        let (owner, map, ids) = match self {
            Self::Bag(owner) => (Some(owner.0), None, Some(&[][..])),
            Self::Some(map, ids) => (None, Some(map.0), Some(ids)),
            Self::All(map) => (None, Some(map.0), None),
        };
        let few = ids.filter(|ids| ids.len() <= 2);
        let among = match (few, ids) {
            (Some(_), _) => "AND id IN ($3, $4)".to_owned(),
            (None, Some(ids)) => format!("AND id IN ({})", list(ids.iter().map(|id| id.0))),
            (None, None) => String::new(),
        };
        let text = format!(
            "WITH RECURSIVE tree AS (
                 SELECT * FROM objects WHERE owner = $1 OR map = $2 {among}
                 UNION SELECT objects.* FROM objects JOIN tree ON objects.container = tree.id
             )
             SELECT id, item, count, container, slot, x, z, stats, reserved_for FROM tree"
        );
        let query = sqlx::query_as(AssertSqlSafe(text)).bind(owner).bind(map);
        match few {
            Some(ids) => query.bind(ids.first().map(|id| id.0)).bind(ids.last().map(|id| id.0)),
            None => query.persistent(false),
        }
    }
}

fn tree(rows: Vec<Row>) -> sqlx::Result<ObjectTree> {
    let node = |(id, item, count, container, slot, x, z, stats, reserved_for): Row| {
        let parent = match (container, slot.map(|slot| slot as u32)) {
            (Some(id), slot) => Parent::Container { id: ObjectId(id), slot: slot.unwrap_or(0) },
            (None, Some(slot)) => Parent::Character { slot },
            (None, None) => Parent::Land(Vec2::new(x.unwrap_or(0.0), z.unwrap_or(0.0))),
        };
        let object = Object {
            stats: decoded(stats.as_deref())?.unwrap_or_default(),
            // A server of 0.1.0 leaves this behind when the thing is picked up.
            owner: reserved_for.filter(|_| parent.spot().is_some()).map(CharacterId),
            ..Object::plain(ObjectId(id), ItemId(item as u32), count as u32)
        };
        Ok((object, parent))
    };
    rows.into_iter().map(node).collect()
}

/// The bags of those owners who have anything. Their rows must be locked.
pub(super) async fn bags(
    sql: &mut PgConnection,
    owners: &[i64],
) -> sqlx::Result<BTreeMap<CharacterId, ObjectTree>> {
    let query = sqlx::query(
        "WITH RECURSIVE tree AS (
             SELECT *, owner AS bag FROM objects WHERE owner = ANY($1)
             UNION SELECT objects.*, bag FROM objects JOIN tree ON objects.container = tree.id
         )
         SELECT id, item, count, container, slot, x, z, stats, reserved_for, bag FROM tree",
    );
    let mut bags = BTreeMap::<_, Vec<_>>::new();
    for row in query.bind(owners).fetch_all(sql).await? {
        bags.entry(CharacterId(row.try_get("bag")?)).or_default().push(Row::from_row(&row)?);
    }
    bags.into_iter().map(|(owner, rows)| Ok((owner, tree(rows)?))).collect()
}

fn placed(holdings: &Holdings) -> BTreeMap<ObjectId, Placed> {
    let bags =
        holdings.characters.iter().map(|(owner, belongings)| (Some(*owner), &belongings.bag));
    let nodes = bags.chain([(None, &holdings.ground)]).flat_map(|(owner, tree)| {
        tree.iter().map(move |(object, parent)| {
            let owner = owner.filter(|_| matches!(parent, Parent::Character { .. }));
            (object.id, Placed { object, parent, owner })
        })
    });
    nodes.collect()
}

impl Database {
    pub(super) async fn objects(&self, roots: Roots<'_>) -> Result<ObjectTree, StoreError> {
        on_pool!(self, |pool| roots.query().fetch_all(pool).await.and_then(tree))
    }
}

impl OpenTransaction {
    /// The roots must be locked.
    pub(super) async fn objects(&mut self, roots: Roots<'_>) -> sqlx::Result<ObjectTree> {
        in_transaction!(self, |sql| roots.query().fetch_all(sql).await).and_then(tree)
    }

    /// Stores the objects that differ. False if a new object's id is taken, and the transaction
    /// must then be dropped.
    pub(super) async fn rewrite(
        &mut self,
        before: &Holdings,
        after: &Holdings,
        ground: Option<Laying>,
    ) -> sqlx::Result<bool> {
        let (before, after) = (placed(before), placed(after));
        for gone in before.keys().filter(|id| !after.contains_key(id)) {
            self.run_on("DELETE FROM objects WHERE id = $1", *gone).await?;
        }
        let (moved, new): (Vec<_>, Vec<_>) = after
            .values()
            .filter(|now| before.get(&now.object.id) != Some(now))
            .partition(|now| before.contains_key(&now.object.id));
        // Two that change places would meet in one slot on the way.
        for Placed { object, .. } in moved.iter().skip(1) {
            self.run_on("UPDATE objects SET slot = NULL WHERE id = $1", object.id).await?;
        }
        const UPDATE: &str = "UPDATE objects
            SET item = $2, count = $3, owner = $4, container = $5, map = $6, slot = $7,
                x = $8, z = $9, due_ms = $10 + (SELECT now_ms FROM clock), reserved_for = $11
            WHERE id = $1";
        const INSERT: &str =
            "INSERT INTO objects (id, item, count, owner, container, map, slot, x, z, due_ms,
                                 reserved_for, reserved_until_ms, stats)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10 + (SELECT now_ms FROM clock),
                    $11, $12 + (SELECT now_ms FROM clock), $13)
            ON CONFLICT (id) DO NOTHING";
        for (statement, nodes) in [(UPDATE, moved), (INSERT, new)] {
            for node in nodes {
                if !self.store(statement, node, ground).await? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    async fn store(
        &mut self,
        statement: &'static str,
        &Placed { object, parent, owner }: &Placed,
        ground: Option<Laying>,
    ) -> sqlx::Result<bool> {
        let map = ground.filter(|_| parent.spot().is_some());
        in_transaction!(self, |sql| {
            sqlx::query(statement)
                .bind(object.id.0)
                .bind(i64::from(object.item.0))
                .bind(i64::from(object.count))
                .bind(owner.map(|owner| owner.0))
                .bind(parent.container().map(|id| id.0))
                .bind(map.map(|laying| laying.map.0))
                .bind(parent.slot().map(i64::from))
                .bind(parent.spot().map(|at| at.x))
                .bind(parent.spot().map(|at| at.y))
                .bind(map.map(|laying| millis(laying.life)))
                .bind(object.owner.map(|owner| owner.0))
                .bind(object.owner.and(map).map(|laying| millis(laying.reserved)))
                .bind(Some(object.stats.encode_to_vec()).filter(|stats| !stats.is_empty()))
                .execute(sql)
                .await
                .map(|done| done.rows_affected() == 1)
        })
    }

    pub(super) async fn run_on(
        &mut self,
        statement: &'static str,
        object: ObjectId,
    ) -> sqlx::Result<bool> {
        in_transaction!(self, |sql| sqlx::query(statement)
            .bind(object.0)
            .execute(sql)
            .await
            .map(|done| done.rows_affected() > 0))
    }
}
