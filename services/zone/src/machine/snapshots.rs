//! What each client is told of a tick. Clients share nothing in this, so a crowd is done on every core.

use std::time::Duration;

use rayon::prelude::*;
use waystone_game::Realm;
use waystone_proto::v1::{Happenings, OwnState, Sightings, SnapshotHead, to_client::Message};

use super::{Action, ConnectionId, Crier, Interest, Player, Zone, interest::Scratch};

/// One core does fewer than this well within a tick, and waking others would only add to the cost.
pub(super) const PLAYERS_WORTH_SHARING: usize = 1500;
const PLAYERS_PER_DESK: usize = 256;

/// Where one thread writes to some of the players.
#[derive(Default)]
pub(super) struct Desk {
    scratch: Scratch,
    letters: Vec<Letter>,
}

struct Letter {
    to: ConnectionId,
    sightings: Option<Sightings>,
    happenings: Option<Happenings>,
    snapshot: Vec<u8>,
}

/// What every letter is drawn from.
struct Moment<'a> {
    realm: &'a Realm,
    interest: &'a Interest,
    crier: &'a Crier,
    tick: u32,
    tick_cost_us: u32,
}

impl Zone {
    /// Even the frozen get one, so that a client can take silence to mean that we are gone.
    pub(super) fn send_snapshots(&mut self, last_cost: Duration) {
        self.interest.begin(&self.realm, self.tick, self.players.len(), self.strain.is_strained());
        self.crier.survey(&self.realm);
        let moment = Moment {
            realm: &self.realm,
            interest: &self.interest,
            crier: &self.crier,
            tick: self.tick,
            tick_cost_us: last_cost.as_micros().try_into().unwrap_or(u32::MAX),
        };
        let write = |(players, Desk { scratch, letters }): (&mut [&mut Player], &mut Desk)| {
            letters
                .extend(players.iter_mut().filter_map(|player| moment.write_to(player, scratch)));
        };

        let mut players: Vec<_> = self.players.values_mut().collect();
        self.desks.resize_with(players.len().div_ceil(PLAYERS_PER_DESK), Desk::default);
        if players.len() >= PLAYERS_WORTH_SHARING {
            players.par_chunks_mut(PLAYERS_PER_DESK).zip(&mut self.desks).for_each(write);
        } else {
            players.chunks_mut(PLAYERS_PER_DESK).zip(&mut self.desks).for_each(write);
        }

        let letters = self.desks.iter_mut().flat_map(|desk| desk.letters.drain(..));
        for Letter { to, sightings, happenings, snapshot } in letters {
            if let Some(sightings) = sightings {
                self.actions.push_back(Action::Send(to, Message::Sightings(sightings)));
            }
            if let Some(happenings) = happenings {
                self.actions.push_back(Action::Send(to, Message::Happenings(happenings)));
            }
            self.actions.push_back(Action::Snapshot(to, snapshot));
        }
    }
}

impl Moment<'_> {
    fn write_to(&self, player: &mut Player, scratch: &mut Scratch) -> Option<Letter> {
        let (client, unit) = (player.client.as_mut()?, &self.realm[player.unit]);
        let head = SnapshotHead {
            tick: self.tick,
            input_ack: player.inputs.acknowledged(),
            tick_cost_us: self.tick_cost_us,
            own: Some(OwnState { frozen: player.presence.is_frozen(), ..unit.own_state() }),
        };
        let (snapshot, sightings) =
            self.interest.look(scratch, self.realm, unit, &mut client.view, &head);
        let happenings = self.crier.tell(self.realm, unit, &mut client.flights, self.tick);
        Some(Letter { to: client.connection, sightings, happenings, snapshot })
    }
}
