//! Checkpoints in Redis.
//!
//! A whole checkpoint goes to the character's own key, by a script that compares stamps. That costs
//! Redis three commands, so a writer does it only now and then. In between, all of its characters'
//! deltas go to one hash, in one command. Nobody else writes there, so nothing needs comparing. The
//! character's key names that hash, and a delta counts only for the base that it was made from.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use futures_util::future::try_join_all;
use prost::Message;
use waystone_proto::CharacterId;
use waystone_records::{Checkpoint, Stamp};

use super::{
    PLAYERS_PER_SCRIPT, argument,
    delta::Delta,
    link::{Link, Script},
};
use crate::{
    StoreError,
    live::{CHECKPOINT_LIFE, decode},
};

/// This bounds the harm if Redis loses a base with no call failing, as when it is flushed.
const BASE_LIFE: Duration = Duration::from_secs(30);
/// A character whose base is this old is standing still, or has left.
const FORGET_AFTER: Duration = Duration::from_secs(35);

pub(super) struct Checkpoints {
    deltas_key: String,
    bases: Mutex<HashMap<CharacterId, Base>>,
    put: Script,
}

/// A whole checkpoint that Redis has taken from this writer. It is kept encoded, which is smaller.
struct Base {
    stamp: Stamp,
    bytes: Vec<u8>,
    written: Instant,
    /// The link's, at that time.
    failures: u64,
    newest: Stamp,
    delta: Option<Vec<u8>>,
}

impl Base {
    fn checkpoint(&self) -> Option<Checkpoint> {
        Checkpoint::decode(self.stamp, &self.bytes, Duration::ZERO)
    }

    fn add_delta(&mut self, newer: &Checkpoint, failures: u64, now: Instant) -> Option<&[u8]> {
        if self.failures != failures || now - self.written > BASE_LIFE {
            return None;
        }
        let delta = Delta::between(&self.checkpoint()?, newer)?;
        self.newest = newer.stamp;
        Some(self.delta.insert(delta.encode_to_vec()))
    }

    fn with_its_delta(&self) -> Option<Checkpoint> {
        Some(Delta::decode(self.delta.as_deref()?).ok()?.applied_to(self.checkpoint()?))
    }
}

impl Checkpoints {
    pub(super) fn new() -> Self {
        Self {
            deltas_key: format!("waystone:deltas:{:016x}", rand::random::<u64>()),
            bases: Mutex::default(),
            put: Script::new(include_str!("put_checkpoints.lua")),
        }
    }

    pub(super) async fn put(
        &self,
        link: &Link,
        batch: &[(CharacterId, Checkpoint)],
        is_whole: bool,
    ) -> Result<(), StoreError> {
        let (mut deltas, mut whole, failures) = (redis::cmd("HSET"), Vec::new(), link.failures());
        deltas.arg(&self.deltas_key);
        let (mut has_deltas, now) = (false, Instant::now());
        for (character, checkpoint) in batch {
            let mut bases = self.bases();
            let base = bases.get_mut(character);
            if base.as_ref().is_some_and(|base| base.newest >= checkpoint.stamp) {
                continue;
            }
            match base.filter(|_| !is_whole).and_then(|it| it.add_delta(checkpoint, failures, now))
            {
                Some(delta) => {
                    deltas.arg(character.0).arg(delta);
                    has_deltas = true;
                }
                None => whole.push((*character, checkpoint)),
            }
        }
        if has_deltas {
            let mut both = redis::pipe();
            both.add_command(deltas);
            both.cmd("EXPIRE").arg(&self.deltas_key).arg(CHECKPOINT_LIFE.as_secs());
            link.ask_all::<()>(&both).await?;
        }
        self.put_whole(link, &whole, now).await?;
        self.forget_the_still(link, now).await
    }

    pub(super) async fn get(
        &self,
        link: &Link,
        character: CharacterId,
    ) -> Result<Option<Checkpoint>, StoreError> {
        let (mut read, key) = (redis::pipe(), key_of(character));
        read.cmd("HMGET").arg(&key).arg(&["epoch", "sequence", "state", "deltas"]);
        read.cmd("PTTL").arg(&key);
        let ((Some(epoch), Some(sequence), Some(state), deltas_key), left_ms) =
            link.ask_all::<((_, _, _, Option<String>), _)>(&read).await?
        else {
            return Ok(None);
        };
        let base = decode((epoch, sequence, state, left_ms));
        let Some(deltas_key) = deltas_key else { return Ok(base) };
        let delta: Option<Vec<u8>> =
            link.ask(redis::cmd("HGET").arg(deltas_key).arg(character.0)).await?;
        Ok(match delta.and_then(|bytes| Delta::decode(&bytes[..]).ok()) {
            Some(delta) => base.map(|base| delta.applied_to(base)),
            None => base,
        })
    }

    async fn put_whole(
        &self,
        link: &Link,
        batch: &[(CharacterId, &Checkpoint)],
        now: Instant,
    ) -> Result<(), StoreError> {
        for chunk in batch.chunks(PLAYERS_PER_SCRIPT) {
            // A script's keys must share a slot.
            let scripts = chunk.chunks(if link.is_cluster() { 1 } else { chunk.len() });
            let scripts: Vec<_> = scripts.map(|part| self.run_script(link, part, now)).collect();
            try_join_all(scripts).await?;
        }
        Ok(())
    }

    async fn run_script(
        &self,
        link: &Link,
        batch: &[(CharacterId, &Checkpoint)],
        written: Instant,
    ) -> Result<(), StoreError> {
        let (mut keys, failures) = (Vec::new(), link.failures());
        let mut arguments = vec![argument(CHECKPOINT_LIFE.as_secs()), argument(&self.deltas_key)];
        for (character, checkpoint @ Checkpoint { stamp, .. }) in batch {
            keys.push(key_of(*character));
            arguments.extend([
                argument(stamp.epoch),
                argument(stamp.sequence),
                checkpoint.encode(),
            ]);
        }
        let stored: Vec<bool> = link.run(&self.put, &keys, &arguments).await?;
        let (mut bases, states) = (self.bases(), arguments.into_iter().skip(4).step_by(3));
        for ((&(character, checkpoint), bytes), is_stored) in batch.iter().zip(states).zip(stored) {
            let stamp = checkpoint.stamp;
            if is_stored && bases.get(&character).is_none_or(|base| base.newest < stamp) {
                let base = Base { stamp, bytes, written, failures, newest: stamp, delta: None };
                bases.insert(character, base);
            }
        }
        Ok(())
    }

    /// Each one's last delta is written whole first, as SQL may be down and have nothing as new.
    async fn forget_the_still(&self, link: &Link, now: Instant) -> Result<(), StoreError> {
        let is_still = |base: &Base| now - base.written > FORGET_AFTER;
        let (still, last): (Vec<_>, Vec<_>) = {
            let bases = self.bases();
            let still = bases.iter().filter(|(_, base)| is_still(base)).take(PLAYERS_PER_SCRIPT);
            still.map(|(character, base)| (*character, base.with_its_delta())).unzip()
        };
        if still.is_empty() {
            return Ok(());
        }
        let last = still.iter().zip(&last).filter_map(|(id, last)| Some((*id, last.as_ref()?)));
        self.put_whole(link, &last.collect::<Vec<_>>(), now).await?;
        let fields: Vec<_> = still.iter().map(|character| character.0).collect();
        link.ask::<()>(redis::cmd("HDEL").arg(&self.deltas_key).arg(fields)).await?;
        let mut bases = self.bases();
        still.iter().for_each(|character| drop(bases.remove(character)));
        Ok(())
    }

    fn bases(&self) -> MutexGuard<'_, HashMap<CharacterId, Base>> {
        self.bases.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn key_of(character: CharacterId) -> String {
    format!("waystone:checkpoint:{}", character.0)
}
