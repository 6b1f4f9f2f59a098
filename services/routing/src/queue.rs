//! The queue for a full land. Logins and travellers wait in the same one.

use waystone_proto::{
    CharacterId, Refused, Ticket,
    v1::{ShutReason, ZoneAddress},
};
use waystone_records::Shut;

use crate::{Cluster, LayerPreference, NoSeat, Router, parties::Arrival};

impl<C: Cluster> Router<C> {
    /// For a trip to another land. A traveller who finds it full keeps a place by trying again.
    pub async fn seat_traveller(
        &self,
        world: &str,
        land: &str,
        ticket: Ticket,
        preference: LayerPreference<'_>,
    ) -> Result<ZoneAddress, Shut> {
        match self.seat_with_party(world, land, ticket, Arrival::Newcomer, preference).await {
            Ok(Err(NoSeat::Full)) => {
                let position = self.enqueue(ticket.character(), world, land).await.ok();
                Err(Shut { reason: ShutReason::LandFull, position })
            }
            Ok(seat) => Ok(seat?),
            Err(_) => Err(ShutReason::CannotSave.into()),
        }
    }

    /// For a trip to another layer of the same land, or to another spot in this one.
    pub async fn seat_within(
        &self,
        world: &str,
        land: &str,
        ticket: Ticket,
        preference: LayerPreference<'_>,
    ) -> Result<ZoneAddress, Shut> {
        let seat = self.seat_with_party(world, land, ticket, Arrival::Within, preference).await;
        Ok(seat.map_err(|_| ShutReason::CannotSave)??)
    }

    /// A newcomer leaves enough room for all who have waited longer.
    pub(crate) async fn seat_in_turn(
        &self,
        world: &str,
        land: &str,
        ticket: Ticket,
        arrival: Arrival,
        preference: LayerPreference<'_>,
    ) -> Result<Result<ZoneAddress, NoSeat>, Refused> {
        if arrival == Arrival::Within {
            return Ok(self.cluster.seat(world, land, ticket, preference).await);
        }
        let place = self.cluster.queue_place(ticket.character(), world, land).await?;
        if arrival == Arrival::Newcomer
            && place.ahead > 0
            && self.cluster.room(world, land).await.is_some_and(|room| room <= place.ahead)
        {
            return Ok(Err(NoSeat::Full));
        }
        let seat = self.cluster.seat(world, land, ticket, preference).await;
        if seat.is_ok() && place.is_waiting {
            self.cluster.leave_queue(ticket.character()).await?;
        }
        Ok(seat)
    }

    /// Gives the character's position, from 1.
    pub(crate) async fn enqueue(
        &self,
        character: CharacterId,
        world: &str,
        land: &str,
    ) -> Result<u32, Refused> {
        self.cluster.join_queue(character, world, land).await?;
        Ok(self.cluster.queue_place(character, world, land).await?.ahead + 1)
    }
}

impl From<NoSeat> for Shut {
    fn from(why: NoSeat) -> Self {
        match why {
            NoSeat::Down => ShutReason::LandDown.into(),
            NoSeat::Full => ShutReason::LandFull.into(),
        }
    }
}
