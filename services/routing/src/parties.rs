//! Keeping a party in one layer, which in a dungeon is the one that has its copy.
//!
//! SQL has a row for each party and land that says which. It is only ever swapped, so members who
//! set out in the same instant through different zones end up agreeing.

use waystone_proto::{
    CharacterId, Refused, Ticket, ZoneId,
    limits::TICKET_LIFE,
    v1::{Refusal, ZoneAddress},
};
use waystone_records::{ChooseZone, Company};

use crate::{Cluster, LayerPreference, NoSeat, Router};

/// A try fails only if another member has just chosen, and the next try follows them.
const MAX_TRIES: usize = 4;

/// How one comes to a land.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Arrival {
    /// They wait their turn, unless their party is there.
    Newcomer,
    /// They were in play and lost their zone or their way, and go before the queue.
    Returning,
    /// From another of its layers, which takes no seat from anyone who is waiting.
    Within,
}

impl<C: Cluster> Router<C> {
    /// The layer that a trip would go to, for the client to dial ahead. A party's is settled now,
    /// so that all of its members dial the same one.
    pub async fn scout(
        &self,
        world: &str,
        land: &str,
        character: CharacterId,
        avoid: &[ZoneId],
    ) -> Option<ZoneAddress> {
        for _ in 0..MAX_TRIES {
            // Without SQL the guess is only worse.
            let company = self.cluster.company(character, land).await.unwrap_or_default();
            let mut theirs = company.zones().into_iter().filter(|zone| !avoid.contains(zone));
            let layer = match theirs.find_map(|zone| self.cluster.layer(world, land, zone)) {
                Some(layer) => return Some(layer),
                None => {
                    let left = company.left.as_ref();
                    let preference = LayerPreference { avoid, left, ..LayerPreference::default() };
                    self.cluster.best_layer(world, land, preference).await?
                }
            };
            if self.settle_on(&layer, land, &company).await.unwrap_or(true) {
                return Some(layer);
            }
        }
        None
    }

    /// In the party's layer if it has one, and otherwise wherever there is room.
    pub(crate) async fn seat_with_party(
        &self,
        world: &str,
        land: &str,
        ticket: Ticket,
        arrival: Arrival,
        preference: LayerPreference<'_>,
    ) -> Result<Result<ZoneAddress, NoSeat>, Refused> {
        for _ in 0..MAX_TRIES {
            let company = self.cluster.company(ticket.character(), land).await?;
            let companions = &company.companions_of(ticket.character());
            let preference =
                LayerPreference { left: company.left.as_ref(), companions, ..preference };
            let seat = match self.join_party(world, land, ticket, &company, preference).await {
                Some(seat) => seat,
                None => {
                    // The party's layer may be empty by now, and is then no way round the queue.
                    let chosen = company.zones().first().copied();
                    let chosen = chosen
                        .filter(|zone| !preference.insists && !preference.avoid.contains(zone));
                    let preference =
                        LayerPreference { first: chosen.or(preference.first), ..preference };
                    self.seat_in_turn(world, land, ticket, arrival, preference).await?
                }
            };
            match &seat {
                Ok(layer) if !self.settle_on(layer, land, &company).await? => {}
                _ => return Ok(seat),
            }
        }
        Err(Refused::new(Refusal::Busy, "your party is on the move; try again"))
    }

    /// `None` if no member is in a layer that will do. If theirs is full, the others are no use.
    async fn join_party(
        &self,
        world: &str,
        land: &str,
        ticket: Ticket,
        company: &Company,
        preference: LayerPreference<'_>,
    ) -> Option<Result<ZoneAddress, NoSeat>> {
        let will_do = |zone: &&ZoneId| {
            preference.first == Some(zone)
                || !preference.insists && !preference.avoid.contains(zone)
        };
        for zone in company.zones().into_iter().filter(will_do) {
            if !company.is_in(zone) {
                return None;
            }
            let only = LayerPreference { first: Some(zone), insists: true, ..preference };
            match self.cluster.seat(world, land, ticket, only).await {
                Err(NoSeat::Down) => {}
                seat => return Some(seat),
            }
        }
        None
    }

    /// False if another member has just chosen another layer.
    async fn settle_on(
        &self,
        layer: &ZoneAddress,
        land: &str,
        company: &Company,
    ) -> Result<bool, Refused> {
        let (zone, seen) = (ZoneId::from(layer.zone.as_str()), company.place.clone());
        let stands =
            seen.as_ref().is_some_and(|it| it.zone == zone && it.time_left > TICKET_LIFE / 2);
        match company.owner.filter(|_| !stands) {
            Some(owner) => {
                self.cluster
                    .choose_zone(&ChooseZone { owner, land: land.to_owned(), zone, seen })
                    .await
            }
            None => Ok(true),
        }
    }
}
