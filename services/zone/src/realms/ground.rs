//! This layer's copy of the things on the ground. SQL has the truth, and decides every race.
//!
//! It is indexed by place and keeps a log of changes, so a change costs the same however much else
//! is lying about.

use std::collections::{BTreeSet, VecDeque};

use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;
use waystone_game::objects::ObjectTree;
use waystone_proto::{CharacterId, ObjectId, v1};

/// With this many things lying in a land, not counting what is in them, nobody may drop another.
const MAX_LYING: usize = 10_000;
/// A reader who is further behind than this must look at the ground afresh.
const MAX_LOGGED: usize = 4096;
const CELL_M: f32 = 32.0;

#[derive(Default)]
pub(crate) struct Ground {
    things: ObjectTree,
    lying: FxHashMap<ObjectId, Lying>,
    cells: FxHashMap<IVec2, BTreeSet<ObjectId>>,
    /// The things that have lately changed, the newest last.
    log: VecDeque<ObjectId>,
    /// How many changes there have ever been.
    version: u64,
    /// Of the owners of loot, who may be in other layers or offline.
    names: FxHashMap<CharacterId, String>,
}

/// A thing that lies on the land itself.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Lying {
    pub(crate) at: Vec2,
    /// The version at which it or its contents last changed.
    pub(crate) revision: u64,
}

impl Ground {
    pub(crate) fn things(&self) -> &ObjectTree {
        &self.things
    }

    pub(crate) fn lying(&self, id: ObjectId) -> Option<Lying> {
        self.lying.get(&id).copied()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.lying.len() >= MAX_LYING
    }

    pub(super) fn is_bare(&self) -> bool {
        self.lying.is_empty()
    }

    pub(crate) fn version(&self) -> u64 {
        self.version
    }

    /// What has come, gone or changed. `None` if the log does not go back that far.
    pub(crate) fn changes_since(&self, version: u64) -> Option<impl Iterator<Item = ObjectId>> {
        let start = self.log.len().checked_sub((self.version - version) as usize)?;
        Some(self.log.range(start..).copied())
    }

    /// Each thing within `radius` of `middle`, with its squared distance.
    pub(crate) fn within(
        &self,
        middle: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = (f32, ObjectId)> {
        let (first, last) = (cell(middle - radius), cell(middle + radius));
        (first.y..=last.y)
            .flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
            .filter_map(|cell| self.cells.get(&cell))
            .flatten()
            .map(move |id| (self.lying[id].at.distance_squared(middle), *id))
            .filter(move |(away, _)| *away <= radius * radius)
    }

    /// The outermost things that any of `objects` is in, in order of id, and all of their contents.
    pub(crate) fn holding(
        &self,
        objects: impl Iterator<Item = ObjectId>,
    ) -> (Vec<ObjectId>, ObjectTree) {
        let roots: BTreeSet<_> = objects.filter_map(|id| self.root_of(id)).collect();
        let families = roots.iter().flat_map(|root| self.things.family(*root)).collect();
        (roots.into_iter().collect(), families)
    }

    /// Says whose each piece of loot is, in news for `viewer`.
    pub(crate) fn name_owners(&self, news: &mut v1::Ground, viewer: CharacterId) {
        for sent in news.objects.iter_mut().filter(|sent| sent.container == 0) {
            if let Some(owner) = self.things.owner(ObjectId(sent.id)) {
                sent.owner = self.names.get(&owner).map_or("someone", String::as_str).to_owned();
                sent.yours = owner == viewer;
            }
        }
    }

    pub(super) fn learn_names(&mut self, names: impl IntoIterator<Item = (CharacterId, String)>) {
        self.names.extend(names);
    }

    pub(super) fn forget_names(&mut self, is_kept: impl Fn(CharacterId) -> bool) {
        self.names.retain(|character, _| is_kept(*character));
    }

    /// Makes each of `ids` lie on the ground just as it does in `truth`, or not at all.
    pub(super) fn copy(&mut self, ids: impl Iterator<Item = ObjectId>, truth: &ObjectTree) {
        let family = |tree: &ObjectTree, id| match tree.get(id) {
            Some((_, parent)) if parent.spot().is_some() => tree.family(id),
            _ => Vec::new(),
        };
        let differing: Vec<_> =
            ids.filter(|id| family(&self.things, *id) != family(truth, *id)).collect();
        let mut changed = BTreeSet::from_iter(differing.iter().copied());
        // All go before any comes, as an object may have passed from one to another.
        for id in differing.iter().filter(|id| self.lying.contains_key(id)) {
            self.things.remove(*id);
        }
        for (object, parent) in differing.into_iter().flat_map(|id| family(truth, id)) {
            // It may still be remembered in another thing, which has yet to be read again.
            changed.extend(self.root_of(object.id));
            self.things.set(object, parent);
        }
        changed.into_iter().for_each(|id| self.index(id));
    }

    fn root_of(&self, id: ObjectId) -> Option<ObjectId> {
        self.things.root_on_land(id).map(|(root, _)| root)
    }

    fn index(&mut self, id: ObjectId) {
        self.version += 1;
        self.log.push_back(id);
        self.log.drain(..self.log.len().saturating_sub(MAX_LOGGED));
        if let Some(Lying { at, .. }) = self.lying.remove(&id) {
            self.cells.entry(cell(at)).or_default().remove(&id);
        }
        if let Some(at) = self.things.get(id).and_then(|(_, parent)| parent.spot()) {
            self.lying.insert(id, Lying { at, revision: self.version });
            self.cells.entry(cell(at)).or_default().insert(id);
        }
    }
}

fn cell(at: Vec2) -> IVec2 {
    (at / CELL_M).floor().as_ivec2()
}
