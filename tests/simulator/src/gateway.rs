//! The simulation, as the production router sees it.

use std::{cell::Cell, rc::Rc};

use waystone_proto::{
    CharacterId, Refused, Ticket, ZoneId,
    v1::{Refusal, Seating, WorldSummary, ZoneAddress},
};
use waystone_records::{AccountId, ChooseZone, Company, Issue, QueuePlace, Whereabouts, World};
use waystone_routing::{Cluster, LayerPreference, NoSeat, Probe};

use crate::{content::LANDS, model::Database, network::Node, run::Sim, tasks::Shape, zone::Silent};

/// For one call to the router. It also watches that the caller does not jump the queue.
pub(crate) struct Simulated {
    sim: Rc<Sim>,
    caller: Node,
    is_newcomer: Cell<bool>,
    waiting_longer: Cell<u32>,
    /// When the router last asked. If no layer answered, it cannot be blamed.
    room: Cell<Option<u32>>,
}

impl Simulated {
    pub(crate) fn new(sim: Rc<Sim>, caller: Node) -> Self {
        let (waiting_longer, room) = Default::default();
        Self { sim, caller, is_newcomer: true.into(), waiting_longer, room }
    }

    async fn sql<T>(&self, work: impl FnOnce(&mut Database) -> T + 'static) -> Result<T, Refused> {
        let result = self.sim.call((self.caller, Node::Sql), Shape::Statement, |sim| sim.sql(work));
        result.await.map_err(|_| Refused::new(Refusal::DatabaseDown, "no database"))
    }
}

impl Cluster for Simulated {
    async fn world(&self, name: &str) -> Result<Option<World>, Refused> {
        let lands = LANDS.iter().map(|land| land.name().to_owned()).collect();
        Ok(Some(World { name: name.to_owned(), seed: 0, lands }))
    }

    async fn whereabouts(&self, account: AccountId, _: &World) -> Result<Whereabouts, Refused> {
        let found = self.sql(move |sql| sql.whereabouts(CharacterId(account.0))).await?;
        self.is_newcomer.set(found.holder.is_none() && found.origin_land.is_none());
        Ok(found)
    }

    async fn issue(&self, issue: &Issue) -> Result<bool, Refused> {
        let issue = issue.clone();
        self.sql(move |sql| sql.issue(&issue)).await
    }

    async fn queue_place(
        &self,
        character: CharacterId,
        _: &str,
        land: &str,
    ) -> Result<QueuePlace, Refused> {
        let land = land.to_owned();
        let read = move |sql: &mut Database| {
            (sql.queue_place(character, &land), sql.true_queue_place(character, &land))
        };
        let (place, truth) = self.sql(read).await?;
        self.waiting_longer.set(truth.ahead);
        self.room.set(None);
        Ok(place)
    }

    async fn join_queue(&self, character: CharacterId, _: &str, land: &str) -> Result<(), Refused> {
        self.sim.count("waits in the queue");
        let land = land.to_owned();
        self.sql(move |sql| sql.join_queue(character, &land)).await
    }

    async fn leave_queue(&self, character: CharacterId) -> Result<(), Refused> {
        self.sql(move |sql| sql.leave_queue(character)).await
    }

    async fn company(&self, character: CharacterId, land: &str) -> Result<Company, Refused> {
        // One who joins their party does not ask about the queue.
        self.waiting_longer.set(0);
        let land = land.to_owned();
        self.sql(move |sql| sql.company(character, &land)).await
    }

    async fn choose_zone(&self, choice: &ChooseZone) -> Result<bool, Refused> {
        let choice = choice.clone();
        self.sql(move |sql| sql.choose_zone(&choice)).await
    }

    fn layer(&self, _: &str, land: &str, zone: &ZoneId) -> Option<ZoneAddress> {
        self.sim
            .layers(self.caller, land, &[])
            .iter()
            .find(|it| it.id == *zone)
            .map(|it| it.address())
    }

    async fn best_layer(
        &self,
        _: &str,
        land: &str,
        preference: LayerPreference<'_>,
    ) -> Option<ZoneAddress> {
        self.sim.hop().await;
        self.sim.layers(self.caller, land, preference.avoid).first().map(|layer| layer.address())
    }

    fn new_ticket(&self, character: CharacterId) -> Ticket {
        Ticket::new(character, rand::RngExt::random(&mut self.sim.rng.borrow_mut()))
    }

    async fn probe(&self, holder: &ZoneId, ticket: Ticket) -> Probe {
        let holder = self.sim.zone(holder.as_str());
        let Some(holder) = holder.filter(|zone| zone.is_known_to(&self.sim, self.caller)) else {
            return Probe::Gone;
        };
        match holder.reserve(&self.sim, self.caller, ticket, &[]).await {
            Ok(Seating::Reserved) => Probe::Seated(holder.address()),
            Ok(_) => Probe::Gone,
            Err(Silent) => Probe::Slow,
        }
    }

    async fn seat(
        &self,
        _: &str,
        land: &str,
        ticket: Ticket,
        preference: LayerPreference<'_>,
    ) -> Result<ZoneAddress, NoSeat> {
        let room = self.room.get().or_else(|| self.sim.room(self.caller, land));
        let seat = self.sim.seat(self.caller, land, ticket, preference).await?;
        let ahead = if self.is_newcomer.get() { self.waiting_longer.get() } else { 0 };
        self.sim.require(ahead == 0 || room.is_none_or(|room| room > ahead), || {
            format!("{:?} took a seat from {ahead} who had waited longer", ticket.character())
        });
        Ok(seat)
    }

    async fn room(&self, _: &str, land: &str) -> Option<u32> {
        self.sim.hop().await;
        let room = self.sim.room(self.caller, land);
        self.room.set(room.or(Some(u32::MAX)));
        self.sim.hop().await;
        room
    }

    async fn worlds(&self) -> Vec<WorldSummary> {
        vec![WorldSummary { name: "Ember".to_owned(), players: 0 }]
    }
}
