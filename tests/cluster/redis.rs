//! What is peculiar to Redis: deltas between whole checkpoints, and failovers.

use std::{process::Command, time::Duration};

use rustix::process::Signal;
use waystone_proto::{
    CharacterId,
    v1::{CharacterState, Place},
};
use waystone_records::{Basis, Checkpoint, Stamp};
use waystone_store::{Topic, open_live_store};

use crate::support::*;

/// Of enough characters to reach every node of a Cluster.
fn batch(sequence: i64) -> Vec<(CharacterId, Checkpoint)> {
    let place = Some(Place { x: sequence as f32, z: 0.0, yaw: 0.0 });
    let (stamp, state) = (Stamp { epoch: 1, sequence }, CharacterState { place, ..<_>::default() });
    let checkpoint = Checkpoint { stamp, state, unsettled: None, basis: Basis::Saved(0) };
    (0..20).map(|id| (CharacterId(id), checkpoint.clone())).collect()
}

#[test]
fn checkpoints_are_written_whole_only_when_they_must_be_and_leave_no_deltas_behind() {
    let Some(mut redis) = Redis::start() else { return };
    let url = redis.url();
    let ask = |words: &str| {
        run(Command::new("redis-cli").args(["-u", &url]).args(words.split(' '))).succeeded()
    };
    // This is also all that a zone of 0.1.0 reads.
    let whole = |id: i64| -> i64 {
        ask(&format!("HGET waystone:checkpoint:{id} sequence")).trim().parse().unwrap()
    };
    block_on(async {
        let live = open_live_store(&url, None).unwrap();
        let put = async |sequence| {
            live.put_checkpoints(&batch(sequence)).await.unwrap();
            let read = live.checkpoint(CharacterId(7)).await.unwrap();
            assert_eq!(read, Some(batch(sequence).remove(7).1));
            whole(7)
        };
        assert_eq!([put(1).await, put(2).await], [1, 1]);
        live.put_whole_checkpoints(&batch(3)).await.unwrap();
        assert_eq!([whole(7), put(4).await], [3, 3]);

        redis.stop();
        redis.resume();
        assert!(live.ping().await.is_err());
        assert_eq!([put(7).await, put(8).await], [7, 7]);

        // The zone's other players have stood still, or left, for long enough to be forgotten.
        tokio::time::sleep(Duration::from_secs(36)).await;
        live.put_checkpoints(&batch(9)[7..8]).await.unwrap();
        assert_eq!([whole(7), whole(8)], [9, 8]);
        let deltas = ask("KEYS waystone:deltas:*");
        assert_eq!(ask(&format!("HKEYS {}", deltas.trim())).trim(), "7");
    });
}

#[test]
fn under_sentinel_a_silent_primary_is_left_for_its_replica() {
    let _machine = share_the_machine();
    let Some(redis) = Sentinel::start_with(Some(Pki::for_name("127.0.0.1"))) else { return };
    fail_over(&redis.nodes, &redis.url(), redis.primary);
}

#[test]
fn in_a_cluster_a_silent_primary_is_left_for_its_replica() {
    let _machine = share_the_machine();
    let Some(redis) = RedisCluster::start_with(Some(Pki::for_name("127.0.0.1"))) else { return };
    fail_over(&redis.nodes, &redis.url(), redis.primaries[0]);
}

/// Silence is the hard case, as no connection closes.
fn fail_over(nodes: &Nodes, url: &str, primary: u16) {
    block_on(async {
        let (live, chat) = (open_live_store(url, nodes.authority()).unwrap(), Topic::chat("Ember"));
        let expect = async |sequence| {
            for (character, checkpoint) in batch(sequence) {
                assert_eq!(live.checkpoint(character).await.unwrap(), Some(checkpoint));
            }
        };
        while live.ping().await.is_err() {}
        for sequence in [1, 2] {
            live.put_checkpoints(&batch(sequence)).await.unwrap();
        }
        live.post(&chat, b"before").await.unwrap();
        nodes.wait_for_replica(primary);

        signal(nodes.pid(primary), Signal::STOP);
        let mut failures = 0;
        while !all_can_be_read(&*live).await {
            failures += 1;
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        assert!(failures > 0);
        expect(2).await;
        for sequence in [3, 4] {
            live.put_checkpoints(&batch(sequence)).await.unwrap();
            expect(sequence).await;
        }
        live.post(&chat, b"after").await.unwrap();
        let posts = live.posts_after(&chat, 0).await.unwrap();
        assert_eq!(Vec::from_iter(posts.iter().map(|it| &it.body[..])), [&b"before"[..], b"after"]);
    });
}

async fn all_can_be_read(live: &dyn waystone_store::LiveStore) -> bool {
    let reads = batch(0).into_iter().map(|(character, _)| live.checkpoint(character));
    futures_util::future::try_join_all(reads).await.is_ok()
}

#[test]
fn an_address_is_read_as_people_give_it_and_a_refusal_names_the_cause_and_not_the_password() {
    for given in [
        "redis",
        "127.0.0.1:6380",
        ":hush@[::1]:6379/2",
        "REDIS://redis",
        "redis+sentinel://u:a,b@a,[::1],c:1/w/2?sentinel_password=x",
        "Rediss+Cluster://:hush@a,[::1]:7000/",
    ] {
        assert!(open_live_store(given, None).is_ok(), "{given}");
    }
    for (given, authority, cause) in [
        (":hush@::1", None, "in brackets"),
        ("redis+sentinel://:hush@a,b", None, "lacks the name"),
        ("redis+sentinel://:hush@a/w/one", None, "not a number"),
        ("redis+sentinel://a/w?password=hush", None, "unknown parameter"),
        ("redis+cluster://:hush@a,,b", None, "redis+cluster://"),
        ("redis+cluster://:hush@a/1", None, "only database 0"),
        ("redis+cluster://:hush@a?ssl=true", None, "unknown parameter"),
        ("redis+cluster://:hush@a", Some("BEGIN CERTIFICATE"), "no TLS"),
    ] {
        let refusal = open_live_store(given, authority).err().unwrap().to_string();
        assert!(refusal.contains(cause) && !refusal.contains("hush"), "{refusal}");
    }
}
