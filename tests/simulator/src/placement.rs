//! Finding a layer with a seat, or a standby to make one. It follows `Fleet` in the directory crate.

use std::{cell::RefCell, rc::Rc};

use waystone_proto::{
    Ticket, ZoneId,
    v1::{Seating, ZoneAddress},
};
use waystone_routing::{LayerPreference, NoSeat};

use crate::{
    content::LANDS,
    network::Node,
    run::Sim,
    zone::{CALL_DEADLINE, Process},
};

/// A process that is one zone after another.
#[derive(Default)]
pub(crate) struct Standby {
    zone: RefCell<Option<Rc<Process>>>,
}

impl Sim {
    pub(crate) fn zone(&self, id: &str) -> Option<Rc<Process>> {
        self.zones.borrow().iter().find(|zone| zone.id.as_str() == id).cloned()
    }

    /// Starting from any of them.
    pub(crate) fn layers(&self, caller: Node, land: &str, avoid: &[ZoneId]) -> Vec<Rc<Process>> {
        let serves = |zone: &&Rc<Process>| {
            zone.land.name() == land
                && zone.is_known_to(self, caller)
                && zone.machine.borrow().is_serving()
                && !avoid.contains(&zone.id)
        };
        let mut layers: Vec<_> = self.zones.borrow().iter().filter(serves).cloned().collect();
        let first = self.below(layers.len().max(1));
        layers.rotate_left(first);
        layers
    }

    /// Free seats in the layers that would answer. `None` if none would.
    pub(crate) fn room(&self, caller: Node, land: &str) -> Option<u32> {
        let layers = self.layers(caller, land, &[]).into_iter();
        let answering =
            layers.filter(|zone| zone.is_running(self) && self.reaches(caller, zone.node));
        let statuses = answering.map(|zone| zone.machine.borrow().status());
        statuses.map(|it| it.capacity.saturating_sub(it.players + it.seats)).reduce(|a, b| a + b)
    }

    pub(crate) async fn seat(
        self: &Rc<Self>,
        caller: Node,
        land: &str,
        ticket: Ticket,
        LayerPreference { first, insists, avoid, companions, .. }: LayerPreference<'_>,
    ) -> Result<ZoneAddress, NoSeat> {
        let mut tried: Vec<_> = avoid.iter().chain(first).cloned().collect();
        let first = first.and_then(|id| self.zone(id.as_str())).filter(|it| it.land.name() == land);
        let others = if insists { Vec::new() } else { self.layers(caller, land, &tried) };
        let mut why_not = NoSeat::Down;
        let mut try_seat = async |layer: &Rc<Process>| {
            let seating = layer.reserve(self, caller, ticket, companions).await.ok();
            if seating == Some(Seating::Full) {
                why_not = NoSeat::Full;
            }
            seating == Some(Seating::Reserved)
        };
        for layer in first.into_iter().chain(others) {
            if try_seat(&layer).await {
                return Ok(layer.address());
            }
            tried.push(layer.id.clone());
        }
        if !insists
            && let Some(layer) = self.wake(caller, land, &tried).await
            && try_seat(&layer).await
        {
            return Ok(layer.address());
        }
        Err(why_not)
    }

    /// All callers try the standbys in the same order, so those who enter together wake the same one.
    pub(crate) async fn wake(
        self: &Rc<Self>,
        caller: Node,
        land: &str,
        avoid: &[ZoneId],
    ) -> Option<Rc<Process>> {
        let land = LANDS.iter().find(|it| it.name() == land && it.plan.on_demand)?;
        let standbys = self.standbys.borrow().clone();
        for standby in standbys {
            self.hop().await;
            if !self.reaches(caller, Node::Standbys) || !self.reaches(Node::Standbys, Node::Sql) {
                self.clock.sleep(CALL_DEADLINE).await;
                return None;
            }
            let mut zone = standby.zone.borrow_mut();
            zone.take_if(|zone| zone.life.is_over.get());
            let zone = zone.get_or_insert_with(|| {
                self.count("standbys woken");
                Process::start(self, land.clone())
            });
            if zone.machine.borrow().is_serving() && !avoid.contains(&zone.id) {
                return Some(zone.clone());
            }
        }
        None
    }

    pub(crate) fn add_standby(&self) {
        self.standbys.borrow_mut().push(Rc::default());
    }

    /// The process that runs this zone has crashed or been told to end, and will not stand by again.
    pub(crate) fn lose_standby(&self, lost: &Process) {
        let runs_it =
            |it: &Standby| it.zone.borrow().as_ref().is_some_and(|zone| zone.id == lost.id);
        self.standbys.borrow_mut().retain(|standby| !runs_it(standby));
    }
}
