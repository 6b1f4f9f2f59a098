//! What goes wrong, and when.

use std::{rc::Rc, time::Duration};

use waystone_proto::{CharacterId, ZoneId, v1::order_request::Order};
use waystone_zone::{Event, OrderId};

use crate::{
    client::Client,
    network::{Cut, Node},
    parties::Parties,
    run::{CHARACTERS, Sim},
    tasks::LiveStore,
    zone::Process,
};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Fault {
    /// The gateway, SQL, the live store or the directory is away.
    Outage,
    /// The live store comes back empty.
    Amnesia,
    /// Calls to stores get no answer, whether they commit, do not, or do so later.
    UnknownOutcomes,
    SlowHops,
    Drain,
    Rebalance,
    Crash,
    Pause,
    Partition,
    Loss,
    SecondLogin,
    /// A second login cannot reach the holder and goes elsewhere, and is then sent back to it.
    Detour,
}

/// No player may be put out of play by any mix within one of these.
const HARMLESS: [&[Fault]; 2] = [
    &[Fault::Outage, Fault::Amnesia, Fault::UnknownOutcomes, Fault::SlowHops, Fault::Rebalance],
    &[Fault::Drain, Fault::Rebalance],
];
const ALL: &[Fault] = &[
    Fault::Outage,
    Fault::Amnesia,
    Fault::UnknownOutcomes,
    Fault::UnknownOutcomes,
    Fault::SlowHops,
    Fault::Drain,
    Fault::Rebalance,
    Fault::Crash,
    Fault::Pause,
    Fault::Pause,
    Fault::Partition,
    Fault::Partition,
    Fault::Loss,
    Fault::SecondLogin,
    Fault::SecondLogin,
    Fault::Detour,
];
const LONGEST_MS: u64 = 12_000;

/// One seed has a few faults and another a storm, as each hides bugs that the other finds.
pub(crate) fn inflict(sim: &Rc<Sim>, time: Duration, is_crowded: bool) {
    let steady = (sim.parties == Parties::Steady).then_some(&[Fault::Amnesia][..]);
    let harmless = steady.or(HARMLESS.get(sim.below(10)).copied());
    // With too little room, a drain may find nowhere to send a player.
    sim.may_disconnect.set(harmless.is_none() || is_crowded);
    sim.may_lose_fights.set(harmless != Some(HARMLESS[1]) || is_crowded);
    sim.ambush_share.set(if harmless.is_none() { [0.0, 0.1, 0.25][sim.below(3)] } else { 0.0 });
    let (faults, longest_gap_ms) = (harmless.unwrap_or(ALL), [800, 2000, 5000][sim.below(3)]);
    let end = sim.clock.now() + time;
    while sim.clock.now() < end {
        sim.clock.run_for(sim.millis(0..longest_gap_ms));
        strike(sim, faults[sim.below(faults.len())]);
        // So that raiders meet their boss in several layers.
        if sim.is_raid && sim.chance(0.3) {
            strike(sim, Fault::Rebalance);
        }
    }
}

fn strike(sim: &Rc<Sim>, fault: Fault) {
    let running: Vec<_> = sim
        .zones
        .borrow()
        .iter()
        .filter(|zone| zone.is_running(sim) && zone.machine.borrow().is_serving())
        .cloned()
        .collect();
    let Some(zone) = running.get(sim.below(running.len().max(1))).cloned() else { return };
    strike_at(sim, fault, zone, &running);
}

/// A fight has begun in the zone, or come to it. The boss dies so soon that few would move by chance.
pub(crate) fn hurry_on(sim: &Rc<Sim>, zone: &Rc<Process>) {
    if sim.is_raid && !sim.is_calm.get() && sim.chance(0.7) {
        strike_at(sim, Fault::Rebalance, zone.clone(), &[]);
    }
}

/// Between two steps of a group's move: either zone is killed, paused or cut off, or a member's client
/// is slow, or gone until its player logs in again.
pub(crate) fn ambush(sim: &Rc<Sim>, zones: [&ZoneId; 2], member: CharacterId) {
    let zones: Vec<_> = zones
        .iter()
        .filter_map(|id| sim.zone(id.as_str()))
        .filter(|it| it.is_running(sim))
        .collect();
    if zones.is_empty() || !sim.chance(sim.ambush_share.get()) {
        return;
    }
    sim.count("faults in the middle of a move");
    let client = sim.clients.borrow().iter().rfind(|client| client.character == member).cloned();
    let zone = zones[sim.below(zones.len())].clone();
    match (sim.below(6), client) {
        (0, _) if zone.machine.borrow().is_serving() => strike_at(sim, Fault::Crash, zone, &zones),
        // Its replacement was started when it began to drain.
        (0, _) => zone.life.is_over.set(true),
        (1, _) => strike_at(sim, Fault::Pause, zone, &zones),
        (2, Some(client)) => {
            let until = sim.clock.now() + sim.millis(100..3000);
            sim.cuts.borrow_mut().push(Cut { between: (client.node, None), until });
        }
        (3, Some(client)) => {
            let (simulation, until) = (sim.clone(), sim.clock.now() + sim.millis(3000..LONGEST_MS));
            sim.cuts.borrow_mut().push(Cut { between: (client.node, None), until });
            sim.clock.spawn_at(until, &Rc::default(), async move {
                Client::log_in(&simulation, member)
            });
        }
        _ => strike_at(sim, Fault::Partition, zone, &zones),
    }
}

fn strike_at(sim: &Rc<Sim>, fault: Fault, zone: Rc<Process>, running: &[Rc<Process>]) {
    let until = sim.clock.now() + sim.millis(0..LONGEST_MS);
    let cut = |one, other| {
        sim.narrate(|| format!("cut between {one:?} and {other:?}"));
        sim.cuts.borrow_mut().push(Cut { between: (one, other), until });
    };
    let for_a_while = |dial: fn(&Sim) -> &std::cell::Cell<f64>, share: f64| {
        dial(sim).set(share);
        let simulation = sim.clone();
        sim.clock.spawn_at(until, &Rc::default(), async move { dial(&simulation).set(0.0) });
    };
    let replace_after = |longest_ms| {
        sim.lose_standby(&zone);
        let (simulation, land) = (sim.clone(), zone.land.clone());
        sim.clock.spawn_at(
            sim.clock.now() + sim.millis(0..longest_ms),
            &Rc::default(),
            async move {
                if land.plan.on_demand {
                    simulation.add_standby();
                } else {
                    Process::start(&simulation, land);
                }
            },
        );
    };
    let stores = [Node::Gateway, Node::Sql, Node::Live, Node::Directory];
    sim.count("faults");
    sim.narrate(|| format!("FAULT {fault:?} ({}) until {until:?}", zone.id));

    match fault {
        Fault::Outage => cut(stores[sim.below(4)], None),
        Fault::Amnesia => drop(sim.live.replace(LiveStore::new(sim.settings.without))),
        Fault::UnknownOutcomes => {
            for_a_while(|sim| &sim.unknown_share, [0.1, 0.4, 0.8][sim.below(3)])
        }
        Fault::SlowHops => for_a_while(|sim| &sim.slow_share, 0.4),
        Fault::Loss => for_a_while(|sim| &sim.loss, 0.3),
        Fault::Pause => zone.life.paused_until.set(until),
        Fault::Crash => {
            zone.life.is_over.set(true);
            replace_after(LONGEST_MS);
        }
        Fault::Drain => {
            zone.handle(sim, Event::Drain);
            replace_after(2000);
        }
        Fault::Rebalance => {
            let players = zone.machine.borrow().players();
            for (player, to) in
                players.iter().zip(sim.layers(Node::Gateway, zone.land.name(), &[]).iter().cycle())
            {
                zone.handle(
                    sim,
                    Event::Order(
                        OrderId(0),
                        CharacterId(player.character),
                        Order::ChangeLayer(to.address()),
                    ),
                );
            }
        }
        Fault::Partition => {
            let client = sim.clients.borrow()[sim.below(sim.clients.borrow().len())].node;
            let others = [
                None,
                Some(Node::Gateway),
                Some(Node::Gateway),
                Some(Node::Sql),
                Some(client),
                Some(running[sim.below(running.len())].node),
            ];
            cut(zone.node, others[sim.below(others.len())]);
        }
        Fault::SecondLogin => Client::log_in(sim, CharacterId(sim.below(CHARACTERS) as i64)),
        Fault::Detour => detour(sim, &zone),
    }
}

fn detour(sim: &Rc<Sim>, holder: &Process) {
    let Some(player) = holder.machine.borrow().players().pop() else { return };
    let (character, until) =
        (CharacterId(player.character), sim.clock.now() + sim.millis(3500..5500));
    sim.cuts.borrow_mut().push(Cut { between: (holder.node, Some(Node::Gateway)), until });
    // Or the first login's next request would show the holder that it has lost the character.
    for client in sim.clients.borrow().iter().filter(|client| client.character == character) {
        sim.cuts.borrow_mut().push(Cut { between: (client.node, None), until });
    }
    Client::log_in(sim, character);
    let (simulation, back) = (sim.clone(), holder.address());
    sim.clock.spawn_at(until, &Rc::default(), async move {
        let layers = simulation.layers(Node::Gateway, &back.land, &[back.zone.as_str().into()]);
        for layer in layers.iter().filter(|layer| layer.is_running(&simulation)) {
            let order = Order::ChangeLayer(back.clone());
            layer.handle(&simulation, Event::Order(OrderId(0), character, order));
        }
    });
}
