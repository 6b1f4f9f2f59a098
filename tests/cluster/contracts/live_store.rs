use waystone_proto::CharacterId;
use waystone_store::{Checkpoint, Stamp, open_live_store};

use super::at;

contract!(Redis as redis: a_checkpoint_never_replaces_a_newer_one, a_large_batch_is_kept_whole);

fn checkpoint(epoch: i64, sequence: i64, x: f32) -> Checkpoint {
    Checkpoint { stamp: Stamp { epoch, sequence }, state: at(x) }
}

async fn a_checkpoint_never_replaces_a_newer_one(url: &str) {
    let (store, alice) = (open_live_store(url).unwrap(), CharacterId(i64::MAX));
    assert_eq!(store.checkpoint(alice).await.unwrap(), None);
    let mut newest = None;
    for (epoch, sequence, is_newer) in
        [(2, 9, true), (2, 9, false), (2, 8, false), (1, 99, false), (2, 10, true), (10, 1, true)]
    {
        let offered = checkpoint(epoch, sequence, sequence as f32 + f32::from(is_newer));
        store.put_checkpoints(&[(alice, offered.clone())]).await.unwrap();
        newest = is_newer.then_some(offered).or(newest);
        assert_eq!(store.checkpoint(alice).await.unwrap(), newest);
    }
}

async fn a_large_batch_is_kept_whole(url: &str) {
    let batch: Vec<_> =
        (0..450).map(|id| (CharacterId(id), checkpoint(1, id, id as f32))).collect();
    open_live_store(url).unwrap().put_checkpoints(&batch).await.unwrap();
    let elsewhere = open_live_store(url).unwrap();
    for (character, checkpoint) in batch {
        assert_eq!(elsewhere.checkpoint(character).await.unwrap(), Some(checkpoint));
    }
}
