//! The live store: logs, and who is online.

use waystone_proto::v1::Online;
use waystone_store::{Topic, open_live_store};

contract!(Redis as redis, Sentinel as sentinel, RedisCluster as redis_cluster:
    posts_are_read_in_order_from_any_point_and_the_oldest_are_dropped,
    a_player_is_online_until_the_zone_that_has_them_says_otherwise,
);

async fn posts_are_read_in_order_from_any_point_and_the_oldest_are_dropped(url: &str) {
    let (store, topic) = (open_live_store(url, None).unwrap(), Topic::chat("Ember"));
    store.post(&Topic::chat("Frost"), b"elsewhere").await.unwrap();
    assert_eq!(store.posts_after(&topic, 0).await.unwrap(), []);
    for number in 0..1400u16 {
        store.post(&topic, &number.to_be_bytes()).await.unwrap();
    }
    let posts = store.posts_after(&Topic::chat("EMBER"), 0).await.unwrap();
    assert!(
        (1024..1200).contains(&posts.len())
            && posts.is_sorted_by(|a, b| a.number < b.number && a.body < b.body)
    );
    assert_eq!(posts.last().unwrap().body, 1399u16.to_be_bytes());
    assert_eq!(store.posts_after(&topic, posts[999].number).await.unwrap(), posts[1000..]);

    store.clear(&topic).await.unwrap();
    assert_eq!(store.posts_after(&topic, 0).await.unwrap(), []);
    assert_eq!(store.posts_after(&Topic::chat("Frost"), 0).await.unwrap().len(), 1);
}

async fn a_player_is_online_until_the_zone_that_has_them_says_otherwise(url: &str) {
    let store = open_live_store(url, None).unwrap();
    let online = |name: &str, zone: &str| Online {
        name: name.into(),
        land: "Meadows".into(),
        zone: zone.into(),
    };
    let crowd: Vec<_> = (0..250).map(|number| online(&format!("p{number}"), "a")).collect();
    store
        .put_presence("Ember", &"a".into(), &[&crowd[..], &[online("Zoë", "a")]].concat(), &[])
        .await
        .unwrap();
    store.put_presence("Ember", &"b".into(), &[online("Zoë", "b")], &[]).await.unwrap();
    let roster = store.roster("ember").await.unwrap();
    assert_eq!(
        (roster.total, roster.players.len(), store.roster("Frost").await.unwrap().total),
        (251, 100, 0)
    );

    let names: Vec<_> = crowd.iter().map(|player| player.name.clone()).collect();
    assert_eq!(store.find_online("Ember", &names).await.unwrap(), crowd);
    for (zone, found) in [("a", vec![online("Zoë", "b")]), ("b", vec![])] {
        store.put_presence("Ember", &zone.into(), &[], &["Zoë".into()]).await.unwrap();
        let names = ["ZOE\u{308}".into(), "nobody".into()];
        assert_eq!(store.find_online("Ember", &names).await.unwrap(), found);
    }
}
