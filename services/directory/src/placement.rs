//! The real database and the real zones, as routing sees them.

use std::{collections::BTreeMap, sync::Arc};

use futures_util::future::join_all;
use waystone_proto::{
    CharacterId, Refused, Ticket, ZoneId,
    v1::{Refusal, Seating, StatusResponse, WorldSummary, ZoneAddress},
};
use waystone_records::{AccountId, ChooseZone, Company, Issue, QueuePlace, Whereabouts, World};
use waystone_routing::{Cluster, LayerPreference, NoSeat, Probe};
use waystone_store::{Database, StoreError};
use waystone_telemetry::Outage;

use crate::{Fleet, Listing, ZoneState};

pub struct Placement {
    pub database: Database,
    pub fleet: Arc<Fleet>,
}

impl Placement {
    /// Of those that answer, each with its world.
    async fn loads(&self, wanted: impl Fn(&Listing) -> bool) -> Vec<(String, StatusResponse)> {
        let zones = self.fleet.zones(wanted).await;
        let loads = join_all(zones.iter().map(|zone| zone.load())).await;
        zones
            .iter()
            .zip(loads)
            .filter_map(|(zone, load)| Some((zone.listing.world.clone(), load?)))
            .collect()
    }
}

impl Cluster for Placement {
    async fn world(&self, name: &str) -> Result<Option<World>, Refused> {
        stored(self.database.world(name).await)
    }

    async fn whereabouts(&self, account: AccountId, world: &World) -> Result<Whereabouts, Refused> {
        stored(self.database.whereabouts(account, world).await)
    }

    async fn issue(&self, issue: &Issue) -> Result<bool, Refused> {
        stored(self.database.issue(issue).await)
    }

    async fn queue_place(
        &self,
        character: CharacterId,
        world: &str,
        land: &str,
    ) -> Result<QueuePlace, Refused> {
        stored(self.database.queue_place(character, world, land).await)
    }

    async fn join_queue(
        &self,
        character: CharacterId,
        world: &str,
        land: &str,
    ) -> Result<(), Refused> {
        stored(self.database.join_queue(character, world, land).await)
    }

    async fn leave_queue(&self, character: CharacterId) -> Result<(), Refused> {
        stored(self.database.leave_queue(character).await)
    }

    async fn company(&self, character: CharacterId, land: &str) -> Result<Company, Refused> {
        stored(self.database.company(character, land).await)
    }

    async fn choose_zone(&self, choice: &ChooseZone) -> Result<bool, Refused> {
        stored(self.database.choose_zone(choice).await)
    }

    fn layer(&self, world: &str, land: &str, zone: &ZoneId) -> Option<ZoneAddress> {
        let layer = self.fleet.zone(zone).filter(|zone| zone.listing.serves(world, land))?;
        Some(layer.listing.zone_address())
    }

    async fn best_layer(
        &self,
        world: &str,
        land: &str,
        preference: LayerPreference<'_>,
    ) -> Option<ZoneAddress> {
        let layers = self.fleet.layers(world, land, preference.avoid, preference.left).await;
        Some(layers.first()?.listing.zone_address())
    }

    fn new_ticket(&self, character: CharacterId) -> Ticket {
        Ticket::new(character, rand::random())
    }

    async fn probe(&self, holder: &ZoneId, ticket: Ticket) -> Probe {
        let Some(holder) = self.fleet.zone(holder) else { return Probe::Gone };
        match holder.reserve(ticket, &[]).await {
            Ok(Seating::Reserved) => Probe::Seated(holder.listing.zone_address()),
            Err(error) if error.timed_out => Probe::Slow,
            _ => Probe::Gone,
        }
    }

    async fn seat(
        &self,
        world: &str,
        land: &str,
        ticket: Ticket,
        preference: LayerPreference<'_>,
    ) -> Result<ZoneAddress, NoSeat> {
        let layer = self.fleet.seat(world, land, ticket, preference).await?;
        Ok(layer.listing.zone_address())
    }

    async fn room(&self, world: &str, land: &str) -> Option<u32> {
        let loads = self.loads(|zone| zone.serves(world, land)).await;
        loads
            .iter()
            .map(|(_, load)| load.capacity.saturating_sub(load.players + load.seats))
            .reduce(u32::saturating_add)
    }

    async fn worlds(&self) -> Vec<WorldSummary> {
        let mut worlds = BTreeMap::<String, u32>::new();
        for (world, load) in self.loads(|zone| zone.state != ZoneState::Standby).await {
            *worlds.entry(world).or_default() += load.players;
        }
        worlds.into_iter().map(|(name, players)| WorldSummary { name, players }).collect()
    }
}

/// The cause goes to the log. The player only needs to know whose fault it is.
pub fn stored<T>(result: Result<T, StoreError>) -> Result<T, Refused> {
    static DATABASE: Outage = Outage::new("use the database");
    DATABASE.observe(result).ok_or_else(|| {
        Refused::new(Refusal::DatabaseDown, "the server cannot reach its database; try again soon")
    })
}
