//! The calls of a group's move. All are in one trace, with the other zone's claims.

use std::slice;

use futures_util::future::join_all;
use tracing::{Span, field::Empty, info_span};
use waystone_proto::{
    Ticket, ZoneId,
    v1::{HandOverRequest, Seating, ShutReason},
};
use waystone_records::Release;
use waystone_telemetry::Outage;
use waystone_zone::{Event, Layer, MoveId};

use super::Tasks;

static LAYERS: Outage = Outage::new("move players to another layer");

impl Tasks {
    /// A layer whose content has fewer items than another's is left out while that one has room, as a
    /// player might carry one that it lacks.
    pub(crate) fn find_layers(&mut self) {
        self.spawn(async move |backends| {
            let (fleet, world, land) = (&backends.fleet, &backends.world, backends.land.name());
            let mut peers =
                fleet.zones(|zone| zone.serves(world, land) && zone.id != backends.zone).await;
            if peers.is_empty() {
                peers.extend(fleet.wake(world, land, slice::from_ref(&backends.zone)).await);
            }
            let loads = join_all(peers.iter().map(|peer| peer.load())).await;
            let open = peers.iter().zip(loads).filter_map(|(peer, load)| {
                let load = load.filter(|load| load.taking_players)?;
                let (players, capacity) =
                    ((load.players + load.seats) as usize, load.capacity as usize);
                Some((
                    load.items.len(),
                    Layer { address: peer.listing.zone_address(), players, capacity },
                ))
            });
            let open: Vec<_> = open.collect();
            let most_items = open
                .iter()
                .filter(|(_, it)| it.players < it.capacity)
                .map(|(items, _)| *items)
                .max();
            let best = open.into_iter().filter(|(items, _)| Some(*items) >= most_items);
            Event::LayersFound(best.map(|(_, layer)| layer).collect())
        });
    }

    pub(crate) fn seat_group(
        &mut self,
        id: MoveId,
        to: ZoneId,
        tickets: Vec<Ticket>,
        has_party: bool,
    ) {
        let span = info_span!(parent: None, "move", players = tickets.len(), to = %to, monsters = Empty, outcome = Empty);
        self.moves
            .insert(id, (span.clone(), tickets.iter().map(|ticket| ticket.character()).collect()));
        let _inside = span.enter();
        self.spawn(async move |backends| {
            let layer = backends
                .fleet
                .zone(&to)
                .filter(|it| it.listing.serves(&backends.world, backends.land.name()));
            let seating = match layer {
                Some(layer) => LAYERS.observe(layer.reserve_group(&tickets, has_party).await),
                None => None,
            };
            Event::GroupSeated(
                id,
                match seating {
                    Some(Seating::Reserved) => Ok(()),
                    Some(Seating::Full) => Err(ShutReason::LandFull),
                    _ => Err(ShutReason::LandDown),
                },
            )
        });
    }

    pub(crate) fn release_group(&mut self, releases: Vec<Release>) {
        let lead = releases[0].character;
        let span = self.moves.values().rfind(|(_, members)| members.contains(&lead));
        let _inside = span.map_or_else(Span::none, |(span, _)| span.clone()).entered();
        self.spawn(async move |backends| {
            let released = backends.database.release_group(&releases, &backends.zone).await;
            Event::GroupReleased(lead, backends.written("release", released))
        });
    }

    pub(crate) fn hand_over(&mut self, id: MoveId, to: ZoneId, group: HandOverRequest) {
        let span = self.moves.get(&id).map_or_else(Span::none, |(span, _)| span.clone());
        span.record(
            "monsters",
            group.fight.iter().flat_map(|it| &it.monsters).filter(|it| it.is_given).count(),
        );
        let _inside = span.entered();
        self.spawn(async move |backends| {
            let Some(layer) = backends.fleet.zone(&to) else { return Event::HandedOver(id, false) };
            Event::HandedOver(id, LAYERS.observe(layer.hand_over(group).await) == Some(true))
        });
    }
}
