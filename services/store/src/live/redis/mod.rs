//! The live store on Redis: one server, a primary that Sentinels watch, or a Cluster.

mod address;
mod checkpoints;
mod delta;
mod link;

use async_trait::async_trait;
use prost::Message;
use waystone_proto::{
    CharacterId, ZoneId,
    limits::MAX_ROSTER,
    name_key,
    v1::{Online, Roster},
};
use waystone_records::Checkpoint;

use super::{DEADLINE, LiveStore, MAX_POSTS, POST_LIFE, PRESENCE_LIFE, Post, Topic};
use crate::{BadUrl, StoreError};
use address::Address;
use checkpoints::Checkpoints;
use link::{Link, Script};

/// Redis runs nothing else while a script runs, so each is kept short.
const PLAYERS_PER_SCRIPT: usize = 200;
/// A post's number is its stream id: milliseconds, and then this many bits of sequence.
const SEQUENCE_BITS: u32 = 16;

pub(super) struct Redis {
    link: Link,
    checkpoints: Checkpoints,
    put_presence: Script,
    read_presence: Script,
    find_online: Script,
}

impl Redis {
    pub(super) fn open(url: &str, authority: Option<&str>) -> Result<Self, BadUrl> {
        Ok(Self {
            link: Link::new(Address::parse(url, authority)?),
            checkpoints: Checkpoints::new(),
            put_presence: Script::new(include_str!("put_presence.lua")),
            read_presence: Script::new(include_str!("read_presence.lua")),
            find_online: Script::new(include_str!("find_online.lua")),
        })
    }

    /// In a Cluster the braces keep both in one slot. Elsewhere they have 0.1.0's names.
    fn presence_keys(&self, world: &str) -> [String; 2] {
        let world = world.to_lowercase();
        let world = if self.link.is_cluster() { format!("{{{world}}}") } else { world };
        ["online", "players"].map(|key| format!("waystone:{key}:{world}"))
    }
}

fn argument(value: impl ToString) -> Vec<u8> {
    value.to_string().into_bytes()
}

fn players(found: Vec<Option<Vec<u8>>>) -> impl Iterator<Item = Online> {
    found.into_iter().flatten().filter_map(|player| Online::decode(&player[..]).ok())
}

fn stream_key(topic: &Topic) -> String {
    format!("waystone:{}", topic.0)
}

fn read_post(entry: redis::Value) -> Option<Post> {
    let (id, fields): (String, Vec<Vec<u8>>) = redis::from_redis_value(entry).ok()?;
    let (millis, sequence) = id.split_once('-')?;
    let number = millis.parse::<u64>().ok()? << SEQUENCE_BITS | sequence.parse::<u64>().ok()?;
    Some(Post { number, body: fields.into_iter().nth(1)? })
}

#[async_trait]
impl LiveStore for Redis {
    /// A Redis that is full, or has been demoted, still answers PING.
    async fn ping(&self) -> Result<(), StoreError> {
        let mut write = redis::cmd("SET");
        write.arg(("waystone:ping", 1, "EX", 1));
        self.link.ask(&write).await
    }

    async fn put_checkpoints(&self, batch: &[(CharacterId, Checkpoint)]) -> Result<(), StoreError> {
        self.checkpoints.put(&self.link, batch, false).await
    }

    async fn put_whole_checkpoints(
        &self,
        batch: &[(CharacterId, Checkpoint)],
    ) -> Result<(), StoreError> {
        self.checkpoints.put(&self.link, batch, true).await
    }

    async fn checkpoint(&self, character: CharacterId) -> Result<Option<Checkpoint>, StoreError> {
        self.checkpoints.get(&self.link, character).await
    }

    async fn post(&self, topic: &Topic, body: &[u8]) -> Result<(), StoreError> {
        let (mut both, key) = (redis::pipe(), stream_key(topic));
        both.cmd("XADD").arg(&key).arg(("MAXLEN", "~", MAX_POSTS)).arg(("*", "body", body));
        both.cmd("EXPIRE").arg(&key).arg(POST_LIFE.as_secs());
        self.link.ask_all(&both).await
    }

    async fn clear(&self, topic: &Topic) -> Result<(), StoreError> {
        self.link.ask(redis::cmd("DEL").arg(stream_key(topic))).await
    }

    async fn posts_after(&self, topic: &Topic, number: u64) -> Result<Vec<Post>, StoreError> {
        let next = number + 1;
        let from = format!("{}-{}", next >> SEQUENCE_BITS, next % (1 << SEQUENCE_BITS));
        let mut read = redis::cmd("XRANGE");
        read.arg(stream_key(topic)).arg((from, "+"));
        let entries: Vec<redis::Value> = self.link.ask(&read).await?;
        Ok(entries.into_iter().filter_map(read_post).collect())
    }

    async fn put_presence(
        &self,
        world: &str,
        zone: &ZoneId,
        here: &[Online],
        gone: &[String],
    ) -> Result<(), StoreError> {
        let gone = gone.iter().map(|name| [name_key(name).into_bytes(), Vec::new()]);
        let here = here.iter().map(|it| [name_key(&it.name).into_bytes(), it.encode_to_vec()]);
        let (changes, keys): (Vec<_>, _) = (gone.chain(here).collect(), self.presence_keys(world));
        for chunk in changes.chunks(PLAYERS_PER_SCRIPT) {
            let first = [argument(PRESENCE_LIFE.as_secs()), argument(zone)];
            let arguments = [&first, chunk.as_flattened()].concat();
            self.link.run::<()>(&self.put_presence, &keys, &arguments).await?;
        }
        Ok(())
    }

    async fn find_online(&self, world: &str, names: &[String]) -> Result<Vec<Online>, StoreError> {
        let (mut online, keys) = (Vec::new(), self.presence_keys(world));
        for chunk in names.chunks(PLAYERS_PER_SCRIPT) {
            let names: Vec<_> = chunk.iter().map(|name| name_key(name).into_bytes()).collect();
            online.extend(players(self.link.run(&self.find_online, &keys, &names).await?));
        }
        Ok(online)
    }

    async fn roster(&self, world: &str) -> Result<Roster, StoreError> {
        let (keys, most) = (self.presence_keys(world), [argument(MAX_ROSTER)]);
        let (total, found) = self.link.run(&self.read_presence, &keys, &most).await?;
        let mut players: Vec<_> = players(found).collect();
        players.sort_by_cached_key(|player| name_key(&player.name));
        Ok(Roster { players, total })
    }
}
