//! Keeping this layer's copy of the map in step with SQL.
//!
//! Layers tell each other only which things have changed, and each reads those from SQL. One read
//! is under way at a time, so an older answer never replaces a newer one.

use std::{mem, time::Duration};

use waystone_proto::CopyId;
use waystone_records::MapKeys;

use crate::{Action, Unknown, context::Context};

const SYNC_EVERY: Duration = Duration::from_millis(100);
const UPKEEP_EVERY: Duration = Duration::from_secs(5);
/// For changes that another layer could not tell us of.
const RELOAD_EVERY: Duration = Duration::from_secs(30);
/// With more keys than this to read, reading everything is simpler.
const MAX_KEYS: usize = 2000;

#[derive(Default)]
pub(super) struct MapSync {
    copy: CopyId,
    stale: MapKeys,
    is_all_stale: bool,
    read: Option<Read>,
    /// Changed here, and not yet told to the other layers.
    unposted: MapKeys,
    /// The number of the newest change that has been heard of.
    newest_change: u64,
    is_syncing: bool,
    sync_has_failed: bool,
    is_doing_upkeep: bool,
}

pub(super) struct Read {
    /// `None` for the whole map.
    pub(super) keys: Option<MapKeys>,
    /// Changed here since the read began, so its answer may be older than what is remembered.
    pub(super) overtaken: MapKeys,
}

impl MapSync {
    pub(super) fn new(copy: CopyId) -> Self {
        Self { copy, ..Self::default() }
    }

    /// A dungeon's copy has no other layers, and nothing grows back in it.
    pub(super) fn tick(&mut self, is_bare: bool, is_idle: bool, cx: &mut Context) {
        let is_shared = self.copy == CopyId::OPEN;
        if cx.every_but_early(UPKEEP_EVERY, self.copy.0 as u32)
            && (is_shared || !is_bare)
            && !mem::replace(&mut self.is_doing_upkeep, true)
        {
            cx.act(Action::Upkeep(self.copy));
        }
        if cx.every_but_early(RELOAD_EVERY, self.copy.0 as u32) {
            self.invalidate_everything();
        }
        if !is_shared {
            self.unposted = MapKeys::default();
            self.read_stale(cx);
        } else if !cx.polls(SYNC_EVERY, is_idle && self.unposted.is_empty()) {
            self.read_stale(cx);
        } else if !mem::replace(&mut self.is_syncing, true) {
            let changed = mem::take(&mut self.unposted);
            cx.act(Action::SyncMap { changed, after: self.newest_change });
        }
    }

    /// The change shows at once, and is read again in case another layer's has already followed it.
    pub(super) fn on_changed_here(&mut self, keys: &MapKeys) {
        if let Some(read) = &mut self.read {
            read.overtaken.add(keys);
        }
        self.invalidate(keys);
        self.unposted.add(keys);
    }

    pub(super) fn on_upkeep_done(&mut self, changed: &MapKeys) {
        self.is_doing_upkeep = false;
        self.invalidate(changed);
        self.unposted.add(changed);
    }

    pub(super) fn on_synced(&mut self, result: Result<Vec<(u64, MapKeys)>, Unknown>) {
        self.is_syncing = false;
        let had_failed = mem::replace(&mut self.sync_has_failed, result.is_err());
        let Ok(changes) = result else { return };
        // Changes may have gone untold while the live store was away.
        if had_failed {
            self.invalidate_everything();
        }
        for (number, keys) in changes {
            self.newest_change = number;
            self.invalidate(&keys);
        }
    }

    pub(super) fn finish_read(&mut self) -> Option<Read> {
        self.read.take()
    }

    pub(super) fn invalidate(&mut self, keys: &MapKeys) {
        self.stale.add(keys);
        if self.stale.things.len() + self.stale.trees.len() > MAX_KEYS {
            self.invalidate_everything();
        }
    }

    pub(super) fn invalidate_everything(&mut self) {
        (self.stale, self.is_all_stale) = (MapKeys::default(), true);
    }

    fn read_stale(&mut self, cx: &mut Context) {
        if self.read.is_some() || self.stale.is_empty() && !self.is_all_stale {
            return;
        }
        let (stale, is_all_stale) = (mem::take(&mut self.stale), mem::take(&mut self.is_all_stale));
        let keys = (!is_all_stale).then_some(stale);
        cx.act(Action::ReadMap(self.copy, keys.clone()));
        self.read = Some(Read { keys, overtaken: MapKeys::default() });
    }
}
