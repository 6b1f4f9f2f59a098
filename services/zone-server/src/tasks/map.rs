//! Tasks that keep this layer's copy of the map in step with the others.

use prost::Message;
use waystone_proto::{CopyId, ObjectId, TreeId, v1::MapChange};
use waystone_records::MapKeys;
use waystone_store::{StoreError, Topic};
use waystone_telemetry::Outage;
use waystone_zone::{Event, Unknown};

use super::{Backends, LIVE, Tasks, decoded};

static MAP: Outage = Outage::new("keep the map up to date");

impl Tasks {
    pub(crate) fn read_map(&mut self, copy: CopyId, keys: Option<MapKeys>) {
        self.spawn(async move |backends| {
            let part = backends.database.read_map(backends.map.of(copy), keys.as_ref()).await;
            Event::MapRead(copy, MAP.observe(part).ok_or(Unknown))
        });
    }

    pub(crate) fn upkeep(&mut self, copy: CopyId) {
        self.spawn(async move |backends| {
            let changed = backends.database.upkeep(backends.map.of(copy), &backends.land).await;
            Event::UpkeepDone(copy, MAP.observe(changed).unwrap_or_default())
        });
    }

    pub(crate) fn sync_map(&mut self, changed: MapKeys, after: u64) {
        self.spawn(async move |backends| {
            Event::MapSynced(LIVE.observe(backends.sync_map(&changed, after).await).ok_or(Unknown))
        });
    }
}

impl Backends {
    async fn sync_map(
        &self,
        changed: &MapKeys,
        after: u64,
    ) -> Result<Vec<(u64, MapKeys)>, StoreError> {
        let topic = Topic::map(&self.world, self.land.name());
        if !changed.is_empty() {
            let change = MapChange {
                zone: self.zone.to_string(),
                things: changed.things.iter().map(|id| id.0).collect(),
                trees: changed.trees.iter().map(|tree| tree.0).collect(),
            };
            self.live.post(&topic, &change.encode_to_vec()).await?;
        }
        let keys = |change: MapChange| match change.zone == self.zone.as_str() {
            true => MapKeys::default(),
            false => MapKeys {
                things: change.things.into_iter().map(ObjectId).collect(),
                trees: change.trees.into_iter().map(TreeId).collect(),
            },
        };
        let changes = decoded(self.live.posts_after(&topic, after).await?);
        Ok(changes.map(|(number, change)| (number, keys(change))).collect())
    }
}
