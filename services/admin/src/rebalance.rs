//! Evening out a land's layers by live moves.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use futures_util::future::{join_all, try_join_all};
use serde::Serialize;
use tokio::time::sleep;
use waystone_directory::Peer;
use waystone_proto::limits::BETWEEN_MOVES;
use waystone_proto::{
    CharacterId, same_name,
    v1::{PlayerSummary, order_request::Order},
};

use crate::{Admin, AdminError};

/// Some players cannot be moved, as they are leaving. Later rounds pick others.
const MAX_ROUNDS: usize = 5;
/// From a departure until the other layer counts the traveller as a player.
const TIME_TO_ARRIVE: Duration = Duration::from_millis(300);

#[derive(Debug, Serialize)]
pub struct Rebalanced {
    pub moved: usize,
    pub layers: Vec<Layer>,
}

#[derive(Debug, Serialize)]
pub struct Layer {
    pub id: String,
    pub world: String,
    pub players: u32,
}

impl Admin {
    /// In one world, or in each.
    pub async fn rebalance(
        &self,
        land: &str,
        world: Option<&str>,
    ) -> Result<Rebalanced, AdminError> {
        let mut zones = self.peers(|zone| zone.serves(world.unwrap_or(&zone.world), land)).await?;
        if zones.is_empty() {
            return Err(AdminError::Refused(format!(
                "no zone that is up serves {land:?}; `waystone admin zones` lists them"
            )));
        }
        zones.sort_by(|a, b| a.listing.world.cmp(&b.listing.world));

        let mut moved = 0;
        for layers in zones.chunk_by(|a, b| same_name(&a.listing.world, &b.listing.world)) {
            moved += even_out(layers).await?;
        }
        let loads = try_join_all(zones.iter().map(Peer::status)).await?;
        let layers = zones.into_iter().zip(loads).map(|(zone, load)| Layer {
            id: load.zone,
            world: zone.listing.world,
            players: load.players,
        });
        Ok(Rebalanced { moved, layers: layers.collect() })
    }
}

/// Those who move together: an order to one member of a party or a fight moves them all.
type Company = Vec<CharacterId>;

struct Load {
    players: u32,
    capacity: u32,
    /// Those that may be asked to move, the smallest last.
    companies: Vec<Company>,
}

async fn even_out(layers: &[Peer]) -> Result<usize, AdminError> {
    let (mut moved, mut asked) = (0, BTreeSet::new());
    for _ in 0..MAX_ROUNDS {
        let statuses = try_join_all(layers.iter().map(Peer::status)).await?;
        let players = try_join_all(layers.iter().map(Peer::players)).await?;
        let loads = statuses.iter().zip(players).map(|(status, players)| {
            let mut companies = companies(&players);
            companies.retain(|company| !company.iter().any(|member| asked.contains(member)));
            Load { players: status.players, capacity: status.capacity, companies }
        });
        let (mut orders, mut pause) = (Vec::new(), Duration::ZERO);
        for (company, from, to) in plan(loads.collect()) {
            let (order, size) =
                (Order::ChangeLayer(layers[to].listing.zone_address()), company.len());
            asked.extend(company.iter().copied());
            orders.push(async move {
                sleep(pause).await;
                if let Ok(Ok(())) = layers[from].order(company[0], order).await { size } else { 0 }
            });
            pause += BETWEEN_MOVES * size as u32;
        }
        if orders.is_empty() {
            break;
        }
        moved += join_all(orders).await.iter().sum::<usize>();
        sleep(TIME_TO_ARRIVE).await;
    }
    Ok(moved)
}

fn companies(players: &[PlayerSummary]) -> Vec<Company> {
    let (mut alone, mut groups) = (Vec::new(), BTreeMap::<_, Company>::new());
    for player in players {
        match player.group {
            // A zone of 0.1.0 moves each alone.
            0 => alone.push(vec![CharacterId(player.character)]),
            group => groups.entry(group).or_default().push(CharacterId(player.character)),
        }
    }
    alone.extend(groups.into_values());
    alone.sort_by_key(|company| Reverse(company.len()));
    alone
}

/// Who moves, from which layer and to which. Each move leaves the two more even than they were.
fn plan(mut layers: Vec<Load>) -> Vec<(Company, usize, usize)> {
    let next = || {
        let moves = layers.iter().enumerate().filter_map(|(from, source)| {
            let size = source.companies.last()?.len() as u32;
            let roomy =
                layers.iter().enumerate().filter(|(_, it)| it.players + size <= it.capacity);
            let (to, emptiest) = roomy.min_by_key(|(_, it)| it.players)?;
            (source.players > emptiest.players + size).then_some((from, to, size))
        });
        let (from, to, size) = moves.max_by_key(|(from, ..)| layers[*from].players)?;
        layers[from].players -= size;
        layers[to].players += size;
        Some((layers[from].companies.pop()?, from, to))
    };
    std::iter::from_fn(next).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each layer has its players' parties and its capacity. Gives (how many, from, to).
    fn moves(layers: &[(&[i64], u32)]) -> Vec<(usize, usize, usize)> {
        let load = |&(parties, capacity): &(&[i64], u32)| {
            let player = |&group| PlayerSummary { group, ..PlayerSummary::default() };
            let players: Vec<_> = parties.iter().map(player).collect();
            Load { players: players.len() as u32, capacity, companies: companies(&players) }
        };
        let planned = plan(layers.iter().map(load).collect());
        planned.into_iter().map(|(company, from, to)| (company.len(), from, to)).collect()
    }

    #[test]
    fn layers_end_within_one_of_each_other_or_full() {
        assert_eq!(moves(&[(&[0; 3], 9), (&[0; 2], 9)]), []);
        assert_eq!(
            moves(&[(&[0; 7], 9), (&[], 1), (&[], 9)]),
            [(1, 0, 1), (1, 0, 2), (1, 0, 2), (1, 0, 2)]
        );
    }

    #[test]
    fn a_party_moves_whole_and_only_where_it_fits_and_that_helps() {
        assert_eq!(moves(&[(&[7; 5], 9), (&[], 9)]), []);
        assert_eq!(moves(&[(&[7, 0, 7, 7], 9), (&[], 9)]), [(1, 0, 1)]);
        assert_eq!(moves(&[(&[7, 8, 7, 8, 7, 8], 9), (&[], 2), (&[0], 9)]), [(3, 0, 2), (1, 2, 1)]);
    }
}
