//! A checkpoint, as it differs from an earlier one of the same epoch: its base.

use prost::Message;
use waystone_proto::v1::{CharacterState, Sheet};
use waystone_records::{Basis, Checkpoint, Stamp};

#[derive(Message)]
pub(super) struct Delta {
    #[prost(int64, tag = "1")]
    epoch: i64,
    #[prost(int64, tag = "2")]
    base_sequence: i64,
    #[prost(int64, tag = "3")]
    sequence: i64,
    #[prost(int64, tag = "4")]
    saved: i64,
    /// Its progress has only the entries that are new or changed.
    #[prost(message, required, tag = "5")]
    state: CharacterState,
    #[prost(string, repeated, tag = "6")]
    removed: Vec<String>,
}

impl Delta {
    /// `None` if it has to be written whole.
    pub(super) fn between(base: &Checkpoint, newer: &Checkpoint) -> Option<Self> {
        let (Basis::Saved(saved), None) = (newer.basis, &newer.unsettled) else { return None };
        let Stamp { epoch, sequence } = newer.stamp;
        let (before, after) = (base.state.progress.as_ref(), newer.state.progress.as_ref());
        let is_new = |(key, value): &(&String, &i64)| {
            before.and_then(|sheet| sheet.entries.get(*key)) != Some(value)
        };
        let progress = after.map(|Sheet { version, entries }| Sheet {
            version: *version,
            entries: entries.iter().filter(is_new).map(|(key, it)| (key.clone(), *it)).collect(),
        });
        let keys = before.iter().flat_map(|sheet| sheet.entries.keys());
        let removed = keys.filter(|key| after.is_some_and(|it| !it.entries.contains_key(*key)));
        (epoch == base.stamp.epoch).then(|| Self {
            epoch,
            base_sequence: base.stamp.sequence,
            sequence,
            saved,
            state: CharacterState { progress, ..newer.state.clone() },
            removed: removed.cloned().collect(),
        })
    }

    /// A delta of any other base changes nothing.
    pub(super) fn applied_to(mut self, base: Checkpoint) -> Checkpoint {
        if base.stamp != (Stamp { epoch: self.epoch, sequence: self.base_sequence }) {
            return base;
        }
        if let Some(progress) = &mut self.state.progress {
            let mut entries = base.state.progress.unwrap_or_default().entries;
            entries.retain(|key, _| !self.removed.contains(key));
            entries.append(&mut progress.entries);
            progress.entries = entries;
        }
        let stamp = Stamp { epoch: self.epoch, sequence: self.sequence };
        Checkpoint { stamp, state: self.state, unsettled: None, basis: Basis::Saved(self.saved) }
    }
}
