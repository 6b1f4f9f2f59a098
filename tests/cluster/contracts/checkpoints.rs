//! The live store: checkpoints.

use std::{cell::RefCell, sync::Arc};

use waystone_proto::{CharacterId, v1::Sheet};
use waystone_records::{Basis, Checkpoint, Unsettled};
use waystone_simulator::{Guard, model};
use waystone_store::{LiveStore, open_live_store};

use super::{at, checkpoint};

modelled_contract!(Live, Redis as redis, Sentinel as sentinel, RedisCluster as redis_cluster:
    a_checkpoint_never_replaces_a_newer_one,
    a_large_batch_is_kept_whole,
    a_checkpoint_keeps_both_of_its_states,
    each_of_a_run_of_checkpoints_is_read_as_it_was_put,
    a_zone_that_has_lost_a_character_cannot_hide_its_new_checkpoints,
);

enum Live {
    Real { writer: Arc<dyn LiveStore>, reader: Arc<dyn LiveStore> },
    Model(RefCell<model::Checkpoints>),
}

impl Live {
    async fn open(url: &str) -> Self {
        let [writer, reader] = [(); 2].map(|()| open_live_store(url, None).unwrap());
        Self::Real { writer, reader }
    }

    fn model(without: Option<Guard>) -> Self {
        Self::Model(model::Checkpoints::new(without).into())
    }

    async fn put(&self, batch: &[(CharacterId, Checkpoint)]) {
        match self {
            Self::Real { writer, .. } => writer.put_checkpoints(batch).await.unwrap(),
            Self::Model(model) => {
                for (character, checkpoint) in batch {
                    model.borrow_mut().put(*character, checkpoint.clone());
                }
            }
        }
    }

    async fn put_as_another_zone(&self, batch: &[(CharacterId, Checkpoint)]) {
        match self {
            Self::Real { reader, .. } => reader.put_checkpoints(batch).await.unwrap(),
            Self::Model(_) => self.put(batch).await,
        }
    }

    async fn get(&self, character: CharacterId) -> Option<Checkpoint> {
        match self {
            Self::Real { reader, .. } => reader.checkpoint(character).await.unwrap(),
            Self::Model(model) => model.borrow().get(character).cloned(),
        }
    }
}

async fn a_checkpoint_never_replaces_a_newer_one(live: &Live) {
    let alice = CharacterId(i64::MAX);
    assert_eq!(live.get(alice).await, None);
    let mut newest = None;
    for (epoch, sequence, is_newer) in
        [(2, 9, true), (2, 9, false), (2, 8, false), (1, 99, false), (2, 10, true), (10, 1, true)]
    {
        let offered = checkpoint(epoch, sequence, sequence as f32 + f32::from(is_newer));
        live.put(&[(alice, offered.clone())]).await;
        newest = is_newer.then_some(offered).or(newest);
        assert_eq!(live.get(alice).await, newest);
    }
}

async fn a_large_batch_is_kept_whole(live: &Live) {
    let batch: Vec<_> =
        (0..450).map(|id| (CharacterId(id), checkpoint(1, id, id as f32))).collect();
    live.put(&batch).await;
    for (character, checkpoint) in batch {
        assert_eq!(live.get(character).await, Some(checkpoint));
    }
}

async fn a_checkpoint_keeps_both_of_its_states(live: &Live) {
    let unsettled = Some(Unsettled { sequence: 3, state: at(2.0) });
    let both = Checkpoint { unsettled, ..checkpoint(1, 4, 1.0) };
    live.put(&[(CharacterId(1), both.clone())]).await;
    assert_eq!(live.get(CharacterId(1)).await, Some(both));
}

async fn each_of_a_run_of_checkpoints_is_read_as_it_was_put(live: &Live) {
    let sheet = |entries: &[(&str, i64)]| {
        let entries = entries.iter().map(|(key, value)| ((*key).to_owned(), *value));
        Some(Sheet { version: 1, entries: entries.collect() })
    };
    let run = [
        sheet(&[("bar", 1), ("energy", 5)]),
        sheet(&[("bar", 1), ("energy", 6), ("seen", 3)]),
        sheet(&[("energy", 5)]),
        None,
        sheet(&[("bar", 1)]),
        sheet(&[]),
        sheet(&[("bar", 2)]),
    ];
    for (progress, sequence) in run.into_iter().zip(1..) {
        let mut next = checkpoint(1, sequence, sequence as f32);
        (next.state.progress, next.basis) = (progress, Basis::Saved(sequence / 2));
        next.unsettled = (sequence == 5).then(|| Unsettled { sequence: 4, state: at(0.0) });
        live.put(&[(CharacterId(1), next.clone())]).await;
        assert_eq!(live.get(CharacterId(1)).await, Some(next));
    }
}

async fn a_zone_that_has_lost_a_character_cannot_hide_its_new_checkpoints(live: &Live) {
    let alice = CharacterId(1);
    live.put(&[(alice, checkpoint(1, 1, 0.0))]).await;
    for sequence in 1..4 {
        let newest = checkpoint(2, sequence, sequence as f32);
        live.put_as_another_zone(&[(alice, newest.clone())]).await;
        live.put(&[(alice, checkpoint(1, sequence + 1, 0.0))]).await;
        assert_eq!(live.get(alice).await, Some(newest));
    }
}
