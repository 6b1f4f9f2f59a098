//! The zone's decisions, with no socket, store or clock.

mod admission;
mod belongings;
mod chat;
mod connections;
mod draining;
mod gates;
mod gossip;
mod ground;
mod happenings;
mod inputs;
mod interest;
mod io;
mod layers;
mod map;
mod npcs;
mod player;
mod requests;
mod saving;
mod snapshots;
mod strain;
#[cfg(test)]
mod tests;
mod tick;
mod travel;

use std::{
    collections::VecDeque,
    sync::Arc,
    time::{Duration, Instant},
};

use indexmap::IndexMap;
use rand::{RngExt, rngs::StdRng};
use rustc_hash::{FxBuildHasher, FxHashMap};
use waystone_game::{Land, Realm};
use waystone_proto::{
    CharacterId, CloseReason, ZoneId,
    v1::{Denial, PlayerSummary, StatusResponse, to_client},
};
use waystone_store::{MapKeys, MapPart};

use admission::Seat;
use chat::ChatLog;
use connections::Connection;
use gossip::Gossip;
use happenings::Crier;
use interest::Interest;
pub use io::{
    Action, Asker, ConnectionId, Event, Failed, News, Note, OrderId, TripOutcome, Unknown,
};
use map::Map;
use player::{Player, Presence};
use saving::Pending;
use snapshots::Desk;
use strain::Strain;

pub struct Charter {
    pub id: ZoneId,
    pub world: String,
    pub world_seed: u64,
    pub capacity: u32,
    /// How long a drain waits for other layers to take everyone.
    pub drain_deadline: Duration,
    /// A standby gives its land up after it has stood empty for this long.
    pub idle_limit: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Serving,
    /// Moving everyone to other layers.
    Draining {
        began: Instant,
    },
    /// Releasing everyone.
    Stopping,
}

pub struct Zone {
    charter: Charter,
    realm: Realm,
    interest: Interest,
    crier: Crier,
    desks: Vec<Desk>,
    strain: Strain,
    map: Map,
    chat: ChatLog,
    gossip: Gossip,

    connections: FxHashMap<ConnectionId, Connection>,
    /// Those that have shown no ticket, the oldest first. Some may have since.
    visitors: VecDeque<ConnectionId>,
    seats: FxHashMap<CharacterId, Seat>,
    /// In the same order as their units, so that a tick goes straight through both.
    players: IndexMap<CharacterId, Player, FxBuildHasher>,
    /// The one write that each character may have under way.
    writes: FxHashMap<CharacterId, Pending>,
    checkpoint_under_way: bool,
    mode: Mode,
    last_occupied: Instant,

    now: Instant,
    tick: u32,
    /// Tickets come from here, so outside tests it must be seeded by the system.
    rng: StdRng,
    actions: VecDeque<Action>,
}

impl Zone {
    pub fn new(
        charter: Charter,
        land: Arc<Land>,
        map: MapPart,
        mut rng: StdRng,
        now: Instant,
    ) -> Self {
        let mut zone = Self {
            charter,
            realm: Realm::new(land, rng.random()),
            interest: Interest::default(),
            crier: Crier::default(),
            desks: Vec::new(),
            strain: Strain::default(),
            map: Map::default(),
            chat: ChatLog::default(),
            gossip: Gossip::default(),
            last_occupied: now,
            connections: FxHashMap::default(),
            visitors: VecDeque::new(),
            seats: FxHashMap::default(),
            players: IndexMap::default(),
            writes: FxHashMap::default(),
            checkpoint_under_way: false,
            mode: Mode::Serving,
            now,
            tick: 0,
            rng,
            actions: VecDeque::new(),
        };
        zone.copy_map(None, &MapKeys::default(), &map);
        zone
    }

    pub fn handle(&mut self, event: Event, now: Instant) {
        self.now = now;
        match event {
            Event::Connected(connection) => self.on_connected(connection),
            Event::Message(connection, message) => self.on_message(connection, message),
            Event::Inputs(connection, inputs) => self.on_inputs(connection, &inputs),
            Event::Disconnected(connection) => self.on_disconnected(connection),
            Event::Scouted(character, zone) => self.on_scouted(character, zone),
            Event::Seated(ticket, seat) => self.on_seated(ticket, seat),
            Event::Claimed(character, result) => self.on_claimed(character, result),
            Event::Saved(batch, result) => self.on_saved(&batch, result),
            Event::Released(character, result) => self.on_released(character, result),
            Event::Checkpointed(result) => self.on_checkpointed(result),
            Event::Exchanged(character, result) => self.on_exchanged(character, result),
            Event::MapRead(result) => self.on_map_read(result),
            Event::Tended(changed) => self.on_tended(&changed),
            Event::Gossiped(result) => self.on_gossiped(result),
            Event::PresencePut => self.on_presence_put(),
            Event::Relayed(asker, result) => self.on_relayed(asker, result),
            Event::FriendFound(asker, layer) => self.on_friend_found(asker, layer),
            Event::Story(asker, npc, story) => self.on_story(asker, &npc, story),
            Event::Order(id, character, order) => self.on_order(id, character, order),
            Event::Drain => self.drain(),
            Event::Stop => self.stop(),
        }
    }

    pub fn poll_action(&mut self) -> Option<Action> {
        self.actions.pop_front()
    }

    pub fn status(&self) -> StatusResponse {
        let waiting = self.seats.keys().filter(|character| !self.players.contains_key(*character));
        StatusResponse {
            players: self.players.len() as u32,
            seats: waiting.count() as u32,
            capacity: self.charter.capacity,
            taking_players: self.is_serving(),
            zone: self.charter.id.to_string(),
            ticks: self.tick,
            usage: None,
        }
    }

    pub fn players(&self) -> Vec<PlayerSummary> {
        let summary = |(character, player): (&CharacterId, &Player)| {
            let unit = &self.realm[player.unit];
            PlayerSummary {
                character: character.0,
                name: unit.name.clone(),
                place: Some(unit.body.place()),
                epoch: player.stamp.epoch,
                state: player.presence.name().to_owned(),
                level: unit.level,
                health: unit.health,
            }
        };
        self.players.iter().map(summary).collect()
    }

    pub fn is_serving(&self) -> bool {
        self.mode == Mode::Serving
    }

    pub fn is_stopping(&self) -> bool {
        self.mode == Mode::Stopping
    }

    pub fn id(&self) -> &ZoneId {
        &self.charter.id
    }

    /// The truth, for measuring what clients believe against.
    pub fn realm(&self) -> &Realm {
        &self.realm
    }

    pub fn land(&self) -> &Land {
        self.realm.land()
    }

    /// Told to stop, and holding nobody.
    pub fn is_finished(&self) -> bool {
        self.is_stopping() && self.players.is_empty() && self.writes.is_empty()
    }

    fn stop(&mut self) {
        self.mode = Mode::Stopping;
        self.seats.clear();
        self.close_visitors(CloseReason::ZoneStopping);
        for character in self.characters() {
            self.leave(character, CloseReason::ZoneStopping);
        }
    }

    /// Starts to release a player. One whose trip is being saved is already on their way out.
    fn leave(&mut self, character: CharacterId, reason: CloseReason) {
        if self.players.get(&character).is_some_and(|player| !player.presence.is_frozen()) {
            self.set_presence(character, Presence::Leaving(reason));
            self.write_next(character);
        }
    }

    /// Takes a body out of the land. The row is no longer this zone's to write.
    fn remove_player(&mut self, character: CharacterId, reason: CloseReason) {
        self.end_trip(character, TripOutcome::Interrupted);
        let Some(player) = self.players.swap_remove(&character) else { return };
        self.realm.remove_player(player.unit);
        if let layers::Move::Dialling { asker, .. } = player.moving {
            self.answer(asker, Err(Denial::OnTheMove));
        }
        for chore in player.chores {
            self.answer(chore.asker, Err(Denial::OnTheMove));
        }
        if let Some(client) = player.client {
            self.close(client.connection, reason);
        }
    }

    fn set_presence(&mut self, character: CharacterId, presence: Presence) {
        self.end_trip(character, TripOutcome::Interrupted);
        if let Some(player) = self.players.get_mut(&character) {
            player.presence = presence;
        }
    }

    fn tell(&mut self, character: CharacterId, message: to_client::Message) {
        if let Some(client) = self.players.get(&character).and_then(|player| player.client.as_ref())
        {
            self.actions.push_back(Action::Send(client.connection, message));
        }
    }

    fn characters(&self) -> Vec<CharacterId> {
        self.players.keys().copied().collect()
    }
}
