//! What can happen to a site. Each fault lasts for as long as `meanwhile` takes, and is then mended.

use std::{thread::sleep, time::Duration};

use crate::{
    announce,
    site::{CONSULS, GAME, Site, shell},
    support::{eventually, until},
};

/// Stands for whatever notices that PostgreSQL has gone.
const TIME_TO_NOTICE: Duration = Duration::from_secs(5);

pub(crate) struct Fault {
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    /// It may put players out of play.
    pub(crate) disconnects: bool,
    pub(crate) inflict: fn(&mut Site, meanwhile: Meanwhile),
}

type Meanwhile<'a> = &'a mut dyn FnMut(&Site);

const fn fault(
    name: &'static str,
    title: &'static str,
    disconnects: bool,
    inflict: fn(&mut Site, Meanwhile),
) -> Fault {
    Fault { name, title, disconnects, inflict }
}

pub(crate) const FAULTS: [Fault; 8] = [
    fault("none", "None", false, |site, meanwhile| meanwhile(site)),
    fault("host", "A host with zones and a gateway loses power", true, lose_a_host),
    fault("mute", "Such a host can receive and not send", true, |site, it| cut(site, "output", it)),
    fault("deaf", "Such a host can send and not receive", true, |site, it| cut(site, "input", it)),
    fault("redis", "Redis's primary loses power", false, fail_redis_over),
    fault("consul", "Consul's leader loses power", false, lose_the_leader),
    fault("mtu", "The players' path silently drops packets over 1,280 bytes", false, shrink_mtu),
    fault("postgres", "PostgreSQL's primary loses power", false, fail_postgres_over),
];

/// Of those with a gateway.
fn busiest(site: &Site) -> &'static str {
    let zones = site.zones();
    let players = |host: &&str| -> u64 {
        let there = zones.iter().filter(|it| it["address"].as_str().unwrap().starts_with(host));
        there.filter_map(|zone| zone["players"].as_u64()).sum()
    };
    let host = GAME[..2].iter().copied().max_by_key(players).unwrap();
    announce(&format!("{host} has {} players", players(&host)));
    host
}

/// So that the next fault finds players on every host.
fn rebalance(site: &Site) {
    site.wait_for_zones();
    site.admin("rebalance Meadows");
}

fn lose_a_host(site: &mut Site, meanwhile: Meanwhile) {
    let host = busiest(site);
    site.lose(host);
    meanwhile(site);
    site.power_on(host);
    site.start_game(host);
    rebalance(site);
}

fn cut(site: &mut Site, hook: &str, meanwhile: Meanwhile) {
    let nft = format!("ip netns exec {} nft", busiest(site));
    shell(&format!(
        "{nft} add table inet cut; add chain inet cut packets {{ type filter hook {hook} priority 0; policy drop; }}"
    ));
    meanwhile(site);
    shell(&format!("{nft} delete table inet cut"));
    rebalance(site);
}

fn fail_redis_over(site: &mut Site, meanwhile: Meanwhile) {
    site.lose("redis1");
    meanwhile(site);
    until("Sentinel has promoted the replica", || {
        site.ask_redis("redis2", "ROLE").starts_with("master")
    });
    site.power_on("redis1");
    site.start_redis_server("redis1", Some("redis2"));
}

fn lose_the_leader(site: &mut Site, meanwhile: Meanwhile) {
    let leader = eventually("Consul has a leader", || {
        let peers = shell("ip netns exec consul1 consul operator raft list-peers");
        let leader = peers.lines().find(|line| line.contains("leader"))?;
        CONSULS.into_iter().find(|host| leader.starts_with(host))
    });
    site.lose(leader);
    meanwhile(site);
    site.power_on(leader);
    site.start_consul(leader);
    site.start_sentinel(leader);
}

/// With no ICMP to say so, as in a tunnel that is badly set up.
fn shrink_mtu(site: &mut Site, meanwhile: Meanwhile) {
    shell(
        "nft add table inet narrow; add chain inet narrow packets { type filter hook forward priority 0; }; \
         add rule inet narrow packets iif wan meta length > 1280 drop; \
         add rule inet narrow packets oif wan meta length > 1280 drop",
    );
    meanwhile(site);
    shell("nft delete table inet narrow");
}

/// The old primary stays off.
fn fail_postgres_over(site: &mut Site, meanwhile: Meanwhile) {
    site.lose("db1");
    sleep(TIME_TO_NOTICE);
    site.promote_the_standby();
    meanwhile(site);
}
