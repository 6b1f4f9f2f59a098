//! Tasks that call other zones. They never choose this one, unless it is asked for by name, because
//! the directory may still list it as serving.

use std::{slice, time::Duration};

use tokio::time::timeout;
use tracing::{field::Empty, info_span};
use waystone_directory::Placement;
use waystone_proto::{CharacterId, ItemId, Ticket, ZoneId, same_name, v1::ShutReason};
use waystone_routing::{Cluster, LayerPreference, Router};

use super::{Backends, Tasks};
use waystone_zone::Event;

/// Longer than a query may take, so that a stalled database is not blamed on the other land.
const SEAT_DEADLINE: Duration = Duration::from_secs(3);

impl Tasks {
    pub(crate) fn scout(&mut self, character: CharacterId, land: String) {
        self.spawn(async move |backends| {
            let (world, own) = (&backends.world, slice::from_ref(&backends.zone));
            let layer = backends.router().scout(world, &land, character, own).await;
            Event::Scouted(character, layer)
        });
    }

    pub(crate) fn find_layer(&mut self, character: CharacterId, zone: ZoneId) {
        self.spawn(async move |backends| {
            let layer =
                backends.router().cluster.layer(&backends.world, backends.land.name(), &zone);
            Event::LayerFound(character, layer)
        });
    }

    pub(crate) fn find_layer_with(&mut self, character: CharacterId, items: Vec<ItemId>) {
        self.spawn(async move |backends| {
            let layer = backends.fleet.layer_with(&items, &backends.listing).await;
            Event::LayerFound(character, layer.map(|layer| layer.listing.zone_address()))
        });
    }

    pub(crate) fn seat(&mut self, ticket: Ticket, land: String, dialled: Option<ZoneId>) {
        let character = ticket.character();
        let span =
            info_span!(parent: None, "trip", character = character.0, to = land, outcome = Empty);
        self.trips.insert(character, span.clone());
        let _inside = span.enter();
        self.spawn(async move |backends| {
            let preference = LayerPreference {
                first: dialled.as_ref(),
                avoid: slice::from_ref(&backends.zone),
                ..LayerPreference::default()
            };
            let (router, world) = (backends.router(), &backends.world);
            let seat = async {
                if same_name(&land, backends.land.name()) {
                    router.seat_within(world, &land, ticket, preference).await
                } else {
                    router.seat_traveller(world, &land, ticket, preference).await
                }
            };
            let seat =
                timeout(SEAT_DEADLINE, seat).await.unwrap_or(Err(ShutReason::LandDown.into()));
            Event::Seated(ticket, seat)
        });
    }
}

impl Backends {
    fn router(&self) -> Router<Placement> {
        Router { cluster: Placement { database: self.database.clone(), fleet: self.fleet.clone() } }
    }
}
