//! Sending a character to a zone: for a first login, a second one, and any lost connection.

use std::time::Duration;

use waystone_proto::{
    CharacterId, CloseReason, Refused, Ticket, ZoneId,
    limits::{MAX_UNREACHABLE_ZONES, TICKET_LIFE},
    near_miss, same_name,
    v1::{Passage, Refusal, RouteRequest, WorldSummary, ZoneAddress},
};
use waystone_records::{
    AccountId, ChooseZone, Company, Issue, Login, QueuePlace, Whereabouts, World,
};

use crate::{LayerPreference, NoSeat, parties::Arrival};

/// The row moves under us only if the character is mid-trip, and trips are seconds apart.
const MAX_TRIES: usize = 4;
/// A holder that is listed and silent has the live body, so it is worth this long out of play.
const SLOW_HOLDER_PATIENCE: Duration = Duration::from_secs(3);

/// All that routing asks of the world outside, so that a simulator can stand in for it.
#[expect(
    async_fn_in_trait,
    reason = "each caller knows its own implementation, and so whether it is Send"
)]
pub trait Cluster {
    async fn world(&self, name: &str) -> Result<Option<World>, Refused>;
    async fn whereabouts(&self, account: AccountId, world: &World) -> Result<Whereabouts, Refused>;
    async fn issue(&self, issue: &Issue) -> Result<bool, Refused>;
    async fn queue_place(
        &self,
        character: CharacterId,
        world: &str,
        land: &str,
    ) -> Result<QueuePlace, Refused>;
    async fn join_queue(
        &self,
        character: CharacterId,
        world: &str,
        land: &str,
    ) -> Result<(), Refused>;
    async fn leave_queue(&self, character: CharacterId) -> Result<(), Refused>;

    async fn company(&self, character: CharacterId, land: &str) -> Result<Company, Refused>;
    async fn choose_zone(&self, choice: &ChooseZone) -> Result<bool, Refused>;
    fn new_ticket(&self, character: CharacterId) -> Ticket;
    /// If that zone is known to serve the land.
    fn layer(&self, world: &str, land: &str, zone: &ZoneId) -> Option<ZoneAddress>;
    /// The first that [`Cluster::seat`] would choose.
    async fn best_layer(
        &self,
        world: &str,
        land: &str,
        preference: LayerPreference<'_>,
    ) -> Option<ZoneAddress>;
    /// The reservation is the probe: a holder that answers always has the seat.
    async fn probe(&self, holder: &ZoneId, ticket: Ticket) -> Probe;
    async fn seat(
        &self,
        world: &str,
        land: &str,
        ticket: Ticket,
        preference: LayerPreference<'_>,
    ) -> Result<ZoneAddress, NoSeat>;
    /// Free seats in all of a land's layers. `None` if no layer answers.
    async fn room(&self, world: &str, land: &str) -> Option<u32>;
    async fn worlds(&self) -> Vec<WorldSummary>;
}

pub enum Probe {
    Seated(ZoneAddress),
    /// Listed, and silent.
    Slow,
    Gone,
}

pub struct Router<C> {
    pub cluster: C,
}

/// One way to find a zone. They are tried in order.
#[derive(Debug, PartialEq)]
enum Choice<'a> {
    Holder(&'a ZoneId),
    /// The one layer of its land that the client will take.
    Named(&'a ZoneId),
    Layer {
        land: &'a str,
        avoid: &'a [ZoneId],
    },
}

impl<C: Cluster> Router<C> {
    pub async fn route(&self, login: &Login, request: &RouteRequest) -> Result<Passage, Refused> {
        let Some(world) = self.cluster.world(&request.world).await? else {
            return Err(self.no_such_world(&request.world).await);
        };
        for _ in 0..MAX_TRIES {
            let found = self.cluster.whereabouts(login.account, &world).await?;
            if found.login > login.number {
                return Err(Refused::new(Refusal::Replaced, CloseReason::Replaced.to_string()));
            }
            let ticket = self.cluster.new_ticket(found.character);
            let to = self.seat(&world, &found, request, ticket).await?;
            let issue = Issue {
                character: found.character,
                epoch: found.epoch,
                login: login.number,
                ticket_hash: ticket.hash(),
                zone: to.zone.as_str().into(),
                life: TICKET_LIFE,
            };
            if self.cluster.issue(&issue).await? {
                return Ok(Passage {
                    to: Some(to),
                    ticket: ticket.to_bytes(),
                    ..Passage::default()
                });
            }
        }
        Err(Refused::new(Refusal::Busy, "your character is on the move; try again"))
    }

    async fn seat(
        &self,
        world: &World,
        found: &Whereabouts,
        request: &RouteRequest,
        ticket: Ticket,
    ) -> Result<ZoneAddress, Refused> {
        let unreachable = request.unreachable_zones.iter().take(MAX_UNREACHABLE_ZONES);
        let unreachable: Vec<ZoneId> = unreachable.map(|id| id.as_str().into()).collect();
        let is_patient = Duration::from_millis(request.waited_ms.into()) < SLOW_HOLDER_PATIENCE;
        let layer = (!request.layer.is_empty()).then(|| ZoneId::from(request.layer.as_str()));
        let was_in_play = found.holder.is_some() || found.origin_land.is_some();
        let arrival = if was_in_play { Arrival::Returning } else { Arrival::Newcomer };
        let seat =
            |land, preference| self.seat_with_party(&world.name, land, ticket, arrival, preference);
        let mut full = None;
        for choice in choices(world, found, layer.as_ref(), &unreachable, request.or_first_land) {
            match choice {
                Choice::Holder(id) => match self.cluster.probe(id, ticket).await {
                    Probe::Seated(holder) => return Ok(holder),
                    Probe::Slow if is_patient => {
                        return Err(Refused::new(Refusal::Busy, "your zone is slow to answer"));
                    }
                    Probe::Slow | Probe::Gone => {}
                },
                // A full layer is not a full land. It earns no place in the queue, and no way home.
                Choice::Named(id) => {
                    let only = LayerPreference {
                        first: Some(id),
                        insists: true,
                        ..LayerPreference::default()
                    };
                    match seat(&found.land, only).await? {
                        Ok(layer) => return Ok(layer),
                        Err(NoSeat::Full) => {
                            let full = Refused::new(Refusal::LandFull, "that layer is full");
                            return Err(Refused { has_no_way_home: true, ..full });
                        }
                        Err(NoSeat::Down) => {}
                    }
                }
                Choice::Layer { land, avoid } => {
                    match seat(land, LayerPreference { avoid, ..LayerPreference::default() })
                        .await?
                    {
                        Ok(layer) => return Ok(layer),
                        Err(NoSeat::Full) => full = full.or(Some(land)),
                        Err(NoSeat::Down) => {}
                    }
                }
            }
        }
        Err(self.no_seat(world, found, full).await?)
    }

    async fn no_seat(
        &self,
        world: &World,
        found: &Whereabouts,
        full_land: Option<&str>,
    ) -> Result<Refused, Refused> {
        let refused = if let Some(land) = full_land {
            let position = self.enqueue(found.character, &world.name, land).await?;
            let message =
                format!("the land {land} is full; you are number {position} in the queue");
            Refused { position: Some(position), ..Refused::new(Refusal::LandFull, message) }
        } else {
            let up = self.worlds_up().await;
            if !up.contains(&world.name) {
                let message = format!("the world {:?} is not up; {}", world.name, suggest(&up));
                return Ok(Refused::new(Refusal::WorldDown, message));
            }
            Refused::new(
                Refusal::LandDown,
                format!("the land {} has no server running", found.land),
            )
        };
        let home = world.first_land();
        let has_way_home = !same_name(home, &found.land)
            && self.cluster.room(&world.name, home).await.is_some_and(|room| room > 0);
        Ok(Refused { has_no_way_home: !has_way_home, ..refused })
    }

    async fn no_such_world(&self, name: &str) -> Refused {
        let (name, up): (String, _) = (name.chars().take(40).collect(), self.worlds_up().await);
        let advice =
            near_miss(&name, &up).map_or(suggest(&up), |it| format!("{it} is probably meant"));
        let message = format!("there is no world called {name:?}; {advice}");
        Refused { is_not_found: true, ..Refused::new(Refusal::WorldDown, message) }
    }

    async fn worlds_up(&self) -> Vec<String> {
        self.cluster.worlds().await.into_iter().map(|world| world.name).collect()
    }
}

fn suggest(worlds: &[String]) -> String {
    if worlds.is_empty() {
        "no other is up".to_owned()
    } else {
        format!("try {}", worlds.join(" or "))
    }
}

/// What a client says can change the order within its own land, and nothing else. Otherwise a lie
/// would be a way to walk out on a body, or a free recall.
fn choices<'a>(
    world: &'a World,
    found: &'a Whereabouts,
    layer: Option<&'a ZoneId>,
    unreachable: &'a [ZoneId],
    or_first_land: bool,
) -> Vec<Choice<'a>> {
    // Even one that the client names as unreachable. If that is true, it lets go in a few seconds.
    let mut choices = Vec::from_iter(found.holder.as_ref().map(Choice::Holder));
    choices.extend(layer.filter(|layer| !unreachable.contains(layer)).map(Choice::Named));
    let mut add = |lands: &[Option<&'a str>]| {
        let layers = |avoid| lands.iter().flatten().map(move |land| Choice::Layer { land, avoid });
        choices.extend(layers(unreachable));
        // The fault may have been the client's own network, so these are still worth a try.
        if !unreachable.is_empty() {
            choices.extend(layers(&[]));
        }
    };
    add(&[Some(&found.land), found.origin_land.as_deref()]);
    if or_first_land || !world.lands.iter().any(|land| same_name(land, &found.land)) {
        add(&[Some(world.first_land())]);
    }
    choices
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(
        land: &str,
        holder: Option<&str>,
        origin: Option<&str>,
        unreachable: &[&str],
        home: bool,
    ) -> String {
        let world = World {
            name: "Ember".into(),
            seed: 1,
            lands: vec!["Meadows".into(), "Ashlands".into()],
        };
        let found = Whereabouts {
            character: CharacterId(1),
            epoch: 1,
            login: 1,
            land: land.into(),
            holder: holder.map(ZoneId::from),
            origin_land: origin.map(str::to_owned),
        };
        let unreachable: Vec<ZoneId> = unreachable.iter().map(|id| (*id).into()).collect();
        let name = |choice| match choice {
            Choice::Holder(id) | Choice::Named(id) => id.to_string(),
            Choice::Layer { land, avoid } => format!("{land}{}", "*".repeat(avoid.len())),
        };
        choices(&world, &found, None, &unreachable, home)
            .into_iter()
            .map(name)
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn the_holder_comes_first_and_then_the_land() {
        assert_eq!(order("Ashlands", Some("z1"), None, &[], false), "z1 Ashlands");
        assert!(order("Ashlands", Some("z1"), None, &["z1"], true).starts_with("z1 "));
    }

    #[test]
    fn a_trip_that_cannot_arrive_goes_back_before_it_tries_the_unreachable_again() {
        let order = order("Ashlands", None, Some("Meadows"), &["z2"], false);
        assert_eq!(order, "Ashlands* Meadows* Ashlands Meadows");
    }

    #[test]
    fn saying_that_a_land_is_unreachable_is_no_way_home() {
        let order = order("Ashlands", None, None, &["z2"], true);
        assert_eq!(order, "Ashlands* Ashlands Meadows* Meadows");
    }

    #[test]
    fn the_first_land_is_for_those_who_ask_and_those_whose_land_is_gone() {
        assert_eq!(order("Ashlands", None, None, &[], true), "Ashlands Meadows");
        assert_eq!(order("Atlantis", None, None, &[], false), "Atlantis Meadows");
    }
}
