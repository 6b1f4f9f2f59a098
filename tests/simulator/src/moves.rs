//! The calls of a group's move, with a chance of a fault before and after each, and the witness of
//! its monsters. They follow `moves` in the zone's server.

use std::{rc::Rc, slice, time::Duration};

use waystone_game::Unit;
use waystone_proto::{
    CharacterId, Ticket, ZoneId,
    v1::{HandOverRequest, Seating, ShutReason},
};
use waystone_records::Release;
use waystone_zone::{Event, Layer, Unknown, Zone};

use crate::{
    content::CONTENT,
    faults::{ambush, hurry_on},
    network::Node,
    run::Sim,
    tasks::Shape,
    zone::{CALL_DEADLINE, Process},
};

const HAND_OVER_DEADLINE: Duration = Duration::from_millis(750);

impl Process {
    pub(crate) async fn find_layers(&self, sim: &Rc<Sim>) -> Event {
        let (land, own) = (self.land.name(), slice::from_ref(&self.id));
        let mut zones = sim.layers(self.node, land, own);
        if zones.is_empty() {
            zones.extend(sim.wake(self.node, land, own).await);
        }
        zones.retain(|zone| zone.is_running(sim) && sim.reaches(self.node, zone.node));
        let layers = zones.iter().map(|zone| {
            let status = zone.machine.borrow().status();
            Layer {
                address: zone.address(),
                players: (status.players + status.seats) as usize,
                capacity: status.capacity as usize,
            }
        });
        let layers = layers.collect();
        sim.hop().await;
        Event::LayersFound(layers)
    }

    pub(crate) async fn seat_group(
        &self,
        sim: &Rc<Sim>,
        to: &ZoneId,
        tickets: &[Ticket],
        has_party: bool,
    ) -> Result<(), ShutReason> {
        let members: Vec<_> =
            tickets.iter().map(|ticket| (ticket.character(), ticket.hash())).collect();
        let member = members[sim.below(members.len())].0;
        let reserve = move |zone: &mut Zone, sim: &Sim| {
            zone.reserve_group(&members, has_party, &None, sim.clock.instant())
        };
        match self.call_zone(sim, (to, member), CALL_DEADLINE, reserve).await {
            Some(Seating::Reserved) => Ok(()),
            Some(Seating::Full) => Err(ShutReason::LandFull),
            _ => Err(ShutReason::LandDown),
        }
    }

    pub(crate) async fn release_group(&self, sim: &Rc<Sim>, releases: Vec<Release>) -> Event {
        let (lead, zone) = (releases[0].character, self.id.clone());
        let to = releases[0].trip.as_ref().expect("a group is released to somewhere").zone.clone();
        ambush(sim, [&self.id, &to], releases[sim.below(releases.len())].character);
        let write = move |sim: &Sim| {
            sim.witnessed(&zone, None, |sql| sql.release_group(&releases, &zone, &CONTENT))
        };
        let released = sim.call((self.node, Node::Sql), Shape::Statement, write).await;
        ambush(sim, [&self.id, &to], lead);
        // A zone that has just been struck does not hear the answer at once.
        sim.clock.sleep(Duration::ZERO).await;
        Event::GroupReleased(lead, released.map_err(|_| Unknown))
    }

    pub(crate) async fn hand_over(
        &self,
        sim: &Rc<Sim>,
        to: &ZoneId,
        group: HandOverRequest,
    ) -> bool {
        let member = CharacterId(group.members[sim.below(group.members.len())].character);
        // A zone of 0.1.0 has no such call.
        if sim.chance(sim.ambush_share.get()) {
            return false;
        }
        let take_over =
            move |zone: &mut Zone, sim: &Sim| zone.take_over(group.clone(), sim.clock.instant());
        self.call_zone(sim, (to, member), HAND_OVER_DEADLINE, take_over).await == Some(true)
    }

    /// The call or its answer may be lost, and the call may come late, or twice.
    async fn call_zone<T>(
        &self,
        sim: &Rc<Sim>,
        (to, member): (&ZoneId, CharacterId),
        deadline: Duration,
        call: impl Fn(&mut Zone, &Sim) -> T + Clone + 'static,
    ) -> Option<T> {
        let zone = sim.zone(to.as_str())?;
        let deliver = {
            let (sim, zone) = (sim.clone(), zone.clone());
            move || {
                let answer = call(&mut zone.machine.borrow_mut(), &sim);
                zone.carry_out(&sim);
                answer
            }
        };
        ambush(sim, [&self.id, to], member);
        sim.hop().await;
        let (is_reached, is_mishandled) =
            (sim.reaches(self.node, zone.node), || sim.chance(sim.ambush_share.get()));
        if is_reached && (!zone.is_running(sim) || is_mishandled()) {
            let late = deliver.clone();
            sim.clock.spawn_at(sim.clock.now() + sim.millis(0..3000), &zone.life, async move {
                drop(late())
            });
        }
        let answer = (is_reached && zone.is_running(sim) && !is_mishandled()).then(deliver);
        ambush(sim, [&self.id, to], member);
        sim.hop().await;
        let answer = answer.filter(|_| sim.reaches(self.node, zone.node) && !is_mishandled());
        if answer.is_none() && !zone.life.is_over.get() {
            sim.clock.sleep(deadline).await;
        }
        answer
    }

    fn lives(&self) -> Vec<u64> {
        self.machine
            .borrow()
            .realms()
            .flat_map(|(_, realm)| realm.units().filter_map(Unit::life))
            .collect()
    }
}

impl Sim {
    /// After a zone's tick. A monster's life may go on there only if the last zone to run it has none of it left.
    pub(crate) fn witness_monsters(self: &Rc<Self>, zone: &Rc<Process>) {
        for life in zone.lives() {
            let last = self.lives.borrow_mut().insert(life, zone.clone());
            if last.as_ref().is_none_or(|last| last.id != zone.id) {
                hurry_on(self, zone);
            }
            if let Some(last) = last.filter(|last| last.id != zone.id) {
                self.count("monsters that changed zone");
                self.require(!last.lives().contains(&life), || {
                    format!("a monster is run by both {} and {}", last.id, zone.id)
                });
            }
        }
    }
}
