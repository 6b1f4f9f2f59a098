//! The router: it gives each event to the owner that it concerns. It knows the order in which
//! owners act, and has no state of its own about any player.

mod maintenance;
mod moves;
mod requests;
mod signals;
#[cfg(test)]
mod tests;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use rand::rngs::StdRng;
use waystone_game::{Land, Realm};
use waystone_proto::{
    CharacterId, CopyId, Digest, ZoneId,
    limits::HEARTBEAT,
    v1::{PlayerSummary, Seating, StatusResponse},
};
use waystone_records::MapPart;

use crate::{
    Action, Config, Event, Note, Requester, Trace, characters::Characters,
    connections::Connections, context::Context, duels::Duels, maintenance::Warnings,
    realms::Realms, social::Social, strain::Strain, trades::Trades, travel::Travel,
};

const SWEEP_EVERY: Duration = Duration::from_secs(60);

pub struct Zone {
    connections: Connections,
    characters: Characters,
    realms: Realms,
    travel: Travel,
    social: Social,
    trades: Trades,
    duels: Duels,
    strain: Strain,
    warnings: Warnings,
    cx: Context,
}

impl Zone {
    /// Tickets come from `rng`, so outside tests it must be seeded by the system.
    pub fn new(config: Config, land: Arc<Land>, map: MapPart, rng: StdRng, now: Instant) -> Self {
        let mut cx = Context::new(config, rng, now);
        let mut zone = Self {
            connections: Connections::default(),
            characters: Characters::default(),
            realms: Realms::new(land, &map, &mut cx),
            travel: Travel::new(now),
            social: Social::default(),
            trades: Trades::default(),
            duels: Duels::default(),
            strain: Strain::default(),
            warnings: Warnings::default(),
            cx,
        };
        zone.settle();
        zone
    }

    pub fn handle(&mut self, event: Event, now: Instant) {
        let Self { connections, characters, realms, travel, social, cx, .. } = self;
        cx.now = now;
        match event {
            Event::Connected(id) => connections.on_connected(id, cx),
            Event::Message(id, message) => connections.on_message(id, message, realms.land(), cx),
            Event::Inputs(id, inputs) => return connections.on_inputs(id, &inputs),
            Event::Disconnected(id) => connections.on_disconnected(id, cx),

            Event::Scouted(character, zone) => travel.on_scouted(character, zone, cx),
            Event::Seated(ticket, seat) => travel.on_seated(ticket, seat, realms, cx),
            Event::LayerFound(_, None) => {}
            Event::LayerFound(character, Some(to)) => {
                self.change_layer(character, to, Requester::Nobody)
            }
            Event::LayersFound(layers) => {
                travel.on_layers_found(layers, &self.trades.pairs(), realms, cx)
            }
            Event::GroupSeated(id, seats) => travel.on_group_seated(id, seats, realms, cx),
            Event::HandedOver(id, is_taken) => travel.on_handed_over(id, is_taken, cx),
            Event::SessionsChecked(ended) => {
                // A newer login may have claimed the character since SQL was asked.
                let ended =
                    ended.iter().filter(|(id, epoch)| characters.epoch(*id) == Some(*epoch));
                let links = ended.filter_map(|(id, _)| Some((*id, connections.link_of(*id)?)));
                travel.on_sessions_checked(links, realms, cx)
            }
            Event::MaintenanceRead(plan) => self.on_maintenance_read(plan),
            Event::Drain => travel.drain(cx),
            Event::Stop => travel.stop(realms, cx),

            Event::Claimed(character, result) => characters.on_claimed(character, result, cx),
            Event::Saved(batch, result) => characters.on_saved(&batch, result, cx),
            Event::Transacted(lead, result) => characters.on_transacted(lead, result, realms, cx),
            Event::Released(character, result) => characters.on_released(character, result, cx),
            Event::GroupReleased(lead, result) => characters.on_group_released(lead, result, cx),
            Event::Checkpointed(result) => characters.on_checkpointed(result),

            Event::MapRead(copy, result) => realms.on_map_read(copy, result, cx),
            Event::UpkeepDone(copy, changed) => realms.on_upkeep_done(copy, &changed),
            Event::MapSynced(result) => realms.on_map_synced(result),

            Event::ChatRead(result) => social.on_chat_read(result, realms, cx),
            Event::NoticesRead(result) => social.on_notices_read(result, realms, cx),
            Event::InboxesRead(inboxes) => social.on_inboxes_read(inboxes, realms, cx),
            Event::ContactsRead(result) => social.on_contacts_read(result, realms, cx),
            Event::ContactsChanged(requester, result) => {
                social.on_contacts_changed(requester, result, cx)
            }
            Event::PresencePut => social.on_presence_put(realms, cx),
            Event::Relayed(requester, result) => social.on_relayed(requester, result, cx),
            Event::FriendFound(requester, layer) => social.on_friend_found(requester, layer, cx),
            Event::Ranked(rankings) => social.leaderboard.on_read(rankings, cx),
            Event::Story(requester, npc, story) => {
                social.on_story(requester, &npc, story, realms.land(), cx)
            }

            Event::Order(id, character, order) => self.obey(id, character, order),
        }
        self.settle();
    }

    /// One twentieth of a second. `last_cost` is how long the previous tick took.
    pub fn tick(&mut self, now: Instant, last_cost: Duration) {
        self.cx.now = now;
        if self.cx.every(HEARTBEAT) {
            self.cx.act(Action::Heartbeat);
        }
        self.cx.tick = self.cx.tick.wrapping_add(1);
        if self.cx.every_but_early(SWEEP_EVERY, 7) {
            self.cx.act(Action::Sweep);
        }
        let players = self.travel.players();
        if self.strain.observe(last_cost, players) {
            let is_strained = self.strain.is_strained();
            self.cx.note(if is_strained { Note::Strained { players } } else { Note::Relieved });
        }

        let Self { connections, characters, realms, travel, trades, cx, .. } = self;
        realms.simulate(|realms| connections.steer(realms));
        for prize in realms.take_prizes(cx) {
            characters.submit(prize, Requester::Nobody, cx);
        }
        travel.tick(realms, cx);
        trades.tick(realms, cx);
        self.duels.tick(realms, cx);
        let has_handoffs = connections.has_handoffs() || travel.is_handing_over();
        travel.wind_down(travel.players() == 0 && !has_handoffs, realms, cx);
        connections.tick(realms, cx);
        // Those writes and requests start first, so that none has to wait behind a routine save.
        self.settle();

        let Self { connections, realms, strain, cx, .. } = self;
        connections.send_snapshots(realms, strain.is_strained(), last_cost, cx);
        self.advance_moves();
        self.settle();

        let Self { characters, realms, social, cx, .. } = self;
        characters.tick(realms, cx);
        realms.tick(cx);
        social.tick(realms, cx);
        self.settle();
    }

    /// Keeps a seat for the ticket with this hash.
    pub fn reserve(
        &mut self,
        character: CharacterId,
        ticket_hash: Digest,
        companions: &[CharacterId],
        trace: Trace,
        now: Instant,
    ) -> Seating {
        self.cx.now = now;
        let is_strained = self.strain.is_strained();
        let seating = self.travel.reserve(
            character,
            ticket_hash,
            companions,
            trace,
            is_strained,
            &mut self.cx,
        );
        self.settle();
        seating
    }

    pub fn poll_action(&mut self) -> Option<Action> {
        self.cx.actions.pop_front()
    }

    pub fn status(&self) -> StatusResponse {
        let (copies, busy_copies) = self.realms.count_copies();
        StatusResponse {
            players: self.travel.players() as u32,
            seats: self.travel.seats_for_newcomers() as u32,
            capacity: self.cx.config.capacity,
            taking_players: self.is_serving(),
            zone: self.id().to_string(),
            ticks: self.cx.tick,
            copies: copies as u32,
            busy_copies: busy_copies as u32,
            ..StatusResponse::default()
        }
    }

    pub fn players(&self) -> Vec<PlayerSummary> {
        let groups = self.groups();
        let summary = |(character, state): (CharacterId, &str)| {
            let unit = &self.realms[character];
            PlayerSummary {
                character: character.0,
                name: unit.name.clone(),
                place: Some(unit.body.place()),
                epoch: self.characters.epoch(character).unwrap_or_default(),
                state: state.to_owned(),
                level: unit.level,
                health: unit.health,
                party: unit.party.map_or(0, |party| party.0),
                group: groups[&character].0,
            }
        };
        self.travel.states().map(summary).collect()
    }

    /// Of each player.
    pub fn levels(&self) -> impl Iterator<Item = u32> {
        self.travel.states().map(|(character, _)| self.realms[character].level)
    }

    /// How long the oldest write has gone without an answer from SQL.
    pub fn save_lag(&self) -> Duration {
        self.characters.save_lag(self.cx.now)
    }

    pub fn is_serving(&self) -> bool {
        self.travel.is_serving()
    }

    pub fn is_stopping(&self) -> bool {
        self.travel.is_stopping()
    }

    /// Nobody is here, connected or expected, so nobody can tell when a tick is run.
    pub fn is_deserted(&self) -> bool {
        self.is_serving()
            && self.characters.is_empty()
            && !self.connections.has_links()
            && self.travel.seats_for_newcomers() == 0
    }

    /// Told to stop, and holding nobody.
    pub fn is_finished(&self) -> bool {
        self.is_stopping() && self.characters.is_empty() && !self.travel.is_handing_over()
    }

    pub fn id(&self) -> &ZoneId {
        &self.cx.config.id
    }

    /// The truth, for measuring what clients believe against.
    pub fn realms(&self) -> impl Iterator<Item = (CopyId, &Realm)> {
        self.realms.running().map(|(copy, realm, _)| (copy, realm))
    }

    /// The same, for a zone that is known to run one copy.
    pub fn realm(&self) -> &Realm {
        self.realms().next().expect("an open land, or a dungeon with a party in it").1
    }

    pub fn land(&self) -> &Land {
        self.realms.land()
    }
}
