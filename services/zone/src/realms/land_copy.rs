//! One copy of the land: its realm, and what lies on its ground.

use std::{collections::BTreeSet, sync::Arc, time::Instant};

use rand::RngExt;
use rustc_hash::FxHashMap;
use waystone_game::{
    Land, Prize, Realm,
    content::Loot,
    objects::{ItemOperation, ObjectTree},
    sheet,
    transaction::Transaction,
};
use waystone_proto::{
    CharacterId, CopyId, TreeId, UnitId,
    v1::{Milestones, Trees, to_client::Message},
};
use waystone_records::{MapKeys, MapPart};

use super::{Ground, map_sync::MapSync};
use crate::{Unknown, context::Context};

pub(super) struct LandCopy {
    id: CopyId,
    pub(super) realm: Realm,
    pub(super) characters: FxHashMap<UnitId, CharacterId>,
    pub(super) ground: Ground,
    pub(super) sync: MapSync,
    /// New whenever its monsters start afresh, as they do after a crash.
    pub(super) run: i64,
    /// When the last player left it.
    pub(super) emptied: Instant,
    milestones_told: usize,
}

impl LandCopy {
    pub(super) fn new(id: CopyId, land: Arc<Land>, cx: &mut Context) -> Self {
        let (characters, ground, milestones_told) = Default::default();
        Self {
            id,
            realm: Realm::new(land, cx.rng.random()),
            characters,
            ground,
            sync: MapSync::new(id),
            run: cx.rng.random_range(1..=i64::MAX),
            emptied: cx.now,
            milestones_told,
        }
    }

    /// The gold, loot and wood that have been earned. They are made however full the ground is.
    pub(super) fn take_prizes(&mut self, transactions: &mut Vec<Transaction>, cx: &mut Context) {
        for (unit, prize) in self.realm.take_prizes() {
            let Some(&character) = self.characters.get(&unit) else { continue };
            let (unit, items) = (&self.realm[unit], &self.realm.land().content.items);
            match prize {
                Prize::Kill(reward) => {
                    self.ground.learn_names([(character, unit.name.clone())]);
                    let (day, new_id) = (sheet::day(cx.unix_seconds()), || cx.new_object_id());
                    let earned = (&reward, self.id, day);
                    transactions.extend(Transaction::rewards(character, earned, items, new_id));
                }
                Prize::Timber(tree, Loot { item, count, .. }) => {
                    let (wood, at) =
                        (items.make(cx.new_object_id(), item, count), unit.body.position);
                    let fell = ItemOperation::Fell { tree, wood, at };
                    transactions.push(Transaction::of("fell", character, fell));
                }
            }
        }
    }

    /// If there are any that its players have not been told of.
    pub(super) fn tell_milestones(&mut self, cx: &mut Context) {
        let count = self.realm.milestones().count();
        if std::mem::replace(&mut self.milestones_told, count) != count {
            let reached = self.realm.milestones().map(|milestone| milestone.0).collect();
            self.tell_everyone(&Message::Milestones(Milestones { reached }), cx);
        }
    }

    /// A transaction of this zone's has left the things that it `touched` as they are in `ground`.
    pub(super) fn on_committed(
        &mut self,
        mut touched: MapKeys,
        ground: &ObjectTree,
        cx: &mut Context,
    ) {
        let lies = |id| ground.get(id).is_some_and(|(_, parent)| parent.spot().is_some());
        touched.things.retain(|id| lies(*id) || self.ground.lying(*id).is_some());
        self.ground.copy(touched.things.iter().copied(), ground);
        self.copy_stumps(touched.trees.iter().copied(), &touched.trees, cx);
        self.sync.on_changed_here(&touched);
    }

    pub(super) fn on_map_read(&mut self, result: Result<MapPart, Unknown>, cx: &mut Context) {
        match (self.sync.finish_read(), result) {
            (None, _) => {}
            (Some(read), Ok(part)) => self.copy_map(read.keys, &read.overtaken, &part, cx),
            (Some(_), Err(Unknown)) => self.sync.invalidate_everything(),
        }
    }

    /// With no keys, `part` is the whole map.
    pub(super) fn copy_map(
        &mut self,
        keys: Option<MapKeys>,
        skipped: &MapKeys,
        part: &MapPart,
        cx: &mut Context,
    ) {
        self.ground.learn_names(part.owners.clone());
        let keys = keys.unwrap_or_else(|| {
            let named: BTreeSet<_> = self.characters.values().chain(part.owners.keys()).collect();
            self.ground.forget_names(|character| named.contains(&character));
            let things = self.ground.things().lying().chain(part.things.lying());
            MapKeys {
                things: things.map(|(thing, _)| thing.id).collect(),
                trees: self.realm.stumps().chain(part.stumps.iter().copied()).collect(),
            }
        });
        self.ground.copy(keys.things.difference(&skipped.things).copied(), &part.things);
        self.copy_stumps(keys.trees.difference(&skipped.trees).copied(), &part.stumps, cx);
    }

    /// Trees are seen as far as the fog, so everyone in the land is told.
    fn copy_stumps(
        &mut self,
        trees: impl Iterator<Item = TreeId>,
        stumps: &BTreeSet<TreeId>,
        cx: &mut Context,
    ) {
        let mut news = Trees::default();
        for tree in trees {
            let felled = stumps.contains(&tree);
            if self.realm.set_felled(tree, felled) {
                if felled { &mut news.felled } else { &mut news.regrown }.push(tree.0);
            }
        }
        if news != Trees::default() {
            self.tell_everyone(&Message::Trees(news), cx);
        }
    }

    fn tell_everyone(&self, message: &Message, cx: &mut Context) {
        self.characters.values().for_each(|character| cx.tell(*character, message.clone()));
    }
}
