//! Replacing a zone, and playing a fight again from what its clients sent.

use waystone_proto::v1::{Happenings, Join, Seating};
use waystone_zone::Layer;

use super::*;

/// With the time since the arena began.
#[derive(Clone)]
pub(super) struct Step(Duration, Said);

/// Each by its client.
#[derive(Clone)]
enum Said {
    Tick,
    Message(usize, to_zone::Message),
    Inputs(usize, Inputs),
}

impl Arena {
    /// In an arena of one land. The successor has dice and a count of ticks of its own.
    pub(crate) fn replace_zone(&mut self) {
        let (number, land) = (self.zones.len(), self.zones[0].1.clone());
        self.zones[number - 1].0.handle(Event::Drain, self.now);
        self.zones.push((
            new_zone(&format!("successor {number}"), &land, 1000 + number as u64, self.now),
            land,
        ));
    }

    /// Sends this arena, whose clients have yet to start, all that `other`'s zone was sent, at the same
    /// moments. Its zone is replaced once in `every`, and a move takes no time. Gives what each client was
    /// told of each tick, and how many moves there were.
    pub(crate) fn replay(
        &mut self,
        other: &Self,
        every: Duration,
    ) -> (Vec<Vec<Happenings>>, usize) {
        let clients = 0..self.clients.len();
        let (mut told, mut newest_inputs) =
            (vec![Vec::new(); clients.len()], vec![0; clients.len()]);
        let (mut replace_at, mut moves) = (every, 0);
        self.agenda.clear();
        for nth in clients {
            self.route(CharacterId(nth as i64));
            self.connect(nth, 0);
        }
        for Step(elapsed, said) in other.tape.iter().cloned() {
            self.now = self.began + elapsed;
            match said {
                Said::Tick => self.tick_zones(),
                Said::Message(nth, message) => self.deliver(nth, |id| Event::Message(id, message)),
                Said::Inputs(nth, inputs) => {
                    newest_inputs[nth] = inputs.newest;
                    self.deliver(nth, |id| Event::Inputs(id, inputs));
                }
            }
            self.serve_zones();
            while let Some((_, due)) = self.agenda.pop_first() {
                match due {
                    Due::ToClient(
                        nth,
                        client::Event::Message(_, to_client::Message::Happenings(it)),
                    ) => told[nth].push(*it),
                    Due::ToClient(
                        nth,
                        client::Event::Message(_, to_client::Message::Depart(passage)),
                    ) => {
                        self.follow(nth, passage, newest_inputs[nth]);
                        moves += usize::from(nth == 0);
                    }
                    _ => {}
                }
            }
            if elapsed >= replace_at {
                replace_at += every;
                self.replace_zone();
            }
        }
        (told, moves)
    }

    pub(crate) fn belongings(&self) -> Vec<&Belongings> {
        self.database.rows().map(|row| &row.belongings).collect()
    }

    pub(super) fn record(&mut self, due: &Due) {
        let client = |id: &ConnectionId| self.links[id.0 as usize].client;
        let said = match due {
            Due::ZoneTick => Said::Tick,
            Due::ToZone(_, Event::Message(id, message)) => {
                Said::Message(client(id), message.clone())
            }
            Due::ToZone(_, Event::Inputs(id, inputs)) => Said::Inputs(client(id), inputs.clone()),
            _ => return,
        };
        self.tape.push(Step(self.elapsed(), said));
    }

    pub(super) fn serve_move(&mut self, from: usize, action: &Action) -> Option<Event> {
        let (from, land) = (self.zones[from].0.id().clone(), self.zones[from].1.clone());
        let successor = &mut self.zones.last_mut()?.0;
        Some(match action {
            Action::FindLayers => {
                let address =
                    ZoneAddress { zone: successor.id().to_string(), ..address(land.name()) };
                Event::LayersFound(vec![Layer { address, players: 0, capacity: 1000 }])
            }
            Action::SeatGroup { id, tickets, .. } => {
                let seats: Vec<_> = tickets.iter().map(|it| (it.character(), it.hash())).collect();
                assert_eq!(
                    successor.reserve_group(&seats, false, &None, self.now),
                    Seating::Reserved
                );
                Event::GroupSeated(*id, Ok(()))
            }
            Action::ReleaseGroup(releases) => Event::GroupReleased(
                releases[0].character,
                Ok(self.database.release_group(releases, &from, &land.content)),
            ),
            Action::HandOver(id, _, group) => {
                Event::HandedOver(*id, successor.take_over((**group).clone(), self.now))
            }
            _ => return None,
        })
    }

    fn follow(&mut self, nth: usize, passage: Passage, newest: u32) {
        self.deliver(nth, Event::Disconnected);
        self.connect(nth, self.zone_of(&passage.to.unwrap().zone));
        let inputs = Some(Inputs { newest, ..Inputs::default() });
        for message in [
            to_zone::Message::Hello(Hello { protocol: PROTOCOL, content_digest: Vec::new() }),
            to_zone::Message::Join(Join { ticket: passage.ticket, inputs, ..Join::default() }),
        ] {
            self.deliver(nth, |id| Event::Message(id, message));
        }
        self.serve_zones();
    }

    fn connect(&mut self, client: usize, zone: usize) {
        self.links.push(Link { client, id: LinkId(0), zone });
        self.deliver(client, Event::Connected);
    }

    /// On the client's newest link.
    fn deliver(&mut self, client: usize, event: impl FnOnce(ConnectionId) -> Event) {
        let number = self.links.iter().rposition(|link| link.client == client).unwrap();
        self.zones[self.links[number].zone].0.handle(event(ConnectionId(number as u64)), self.now);
    }
}
