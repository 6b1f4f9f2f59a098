//! One twentieth of a second.

use std::time::{Duration, Instant};

use waystone_directory::HEARTBEAT;
use waystone_proto::{CharacterId, CloseReason, limits::TICK};

use super::{Action, Note, Player, Presence, Zone, saving::Share};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(1);
const SAVE_EVERY: Duration = Duration::from_secs(5);
const MAX_WRITTEN_TOGETHER: usize = 1500;
const PARTS_OF_A_CROWD: u32 = 5;
const GOSSIP_EVERY: Duration = Duration::from_millis(100);
const GROUND_EVERY_TICKS: u32 = 4;
const TEND_EVERY: Duration = Duration::from_secs(5);
const PRESENCE_EVERY: Duration = Duration::from_secs(10);
/// For changes that another layer could not tell us of.
const RELOAD_MAP_EVERY: Duration = Duration::from_secs(30);

impl Zone {
    /// `last_cost` is how long the previous tick took, which clients are told.
    pub fn tick(&mut self, now: Instant, last_cost: Duration) {
        self.now = now;
        if self.every(HEARTBEAT) {
            self.actions.push_back(Action::Heartbeat);
        }
        self.tick = self.tick.wrapping_add(1);

        self.feel_strain(last_cost);
        self.simulate();
        self.collect_prizes();
        for character in self.characters() {
            self.watch_gates(character);
            self.move_if_dialled(character);
            self.keep_deadlines(character);
            self.attend(character);
        }
        self.send_snapshots(last_cost);
        self.move_players_on();

        self.close_overdue();
        self.seats.retain(|_, seat| seat.expires > now);
        self.repeat_due_writes();
        if let Some(share) = self.share_due(CHECKPOINT_EVERY, 1) {
            self.checkpoint_changed(share);
        }
        if let Some(share) = self.share_due(SAVE_EVERY, 0) {
            self.save_all(share);
        }
        self.keep_in_touch();
        self.retire_if_idle();
    }

    fn feel_strain(&mut self, last_cost: Duration) {
        let players = self.players.len();
        if self.strain.observe(last_cost, players) {
            let note =
                if self.strain.is_strained() { Note::Strained { players } } else { Note::Relieved };
            self.actions.push_back(Action::Note(note));
        }
    }

    fn attend(&mut self, character: CharacterId) {
        let Some(Player { unit, client: Some(client), .. }) = self.players.get(&character) else {
            return;
        };
        let is_their_turn = unit.0.wrapping_add(self.tick).is_multiple_of(GROUND_EVERY_TICKS);
        if !client.requests.is_empty() {
            self.serve_requests(character);
        }
        if is_their_turn {
            self.show_ground(character);
        }
    }

    fn keep_in_touch(&mut self) {
        if self.every(TEND_EVERY) {
            self.tend();
        }
        if self.every_but_early(PRESENCE_EVERY, 2) {
            self.mark_everyone_online();
        }
        if self.every(RELOAD_MAP_EVERY) {
            self.map.doubt_everything();
        }
        if self.every(GOSSIP_EVERY) {
            self.gossip();
        } else {
            self.read_doubted();
        }
    }

    fn retire_if_idle(&mut self) {
        if !(self.players.is_empty() && self.seats.is_empty()) || self.has_doorway_traffic() {
            self.last_occupied = self.now;
        } else if self.is_serving()
            && self.charter.idle_limit.is_some_and(|limit| self.now - self.last_occupied >= limit)
        {
            self.actions.push_back(Action::Note(Note::StoodEmpty));
            self.stop();
        }
    }

    fn every(&self, period: Duration) -> bool {
        self.every_but_early(period, 0)
    }

    /// So that no one tick has all the chores that touch every player.
    fn every_but_early(&self, period: Duration, ticks: u32) -> bool {
        self.tick.wrapping_add(ticks).is_multiple_of((period.as_millis() / TICK.as_millis()) as u32)
    }

    /// Who is due to be written, if each is to be once in `period`. A crowd goes in parts.
    fn share_due(&self, period: Duration, early: u32) -> Option<Share> {
        let parts = if self.players.len() > MAX_WRITTEN_TOGETHER { PARTS_OF_A_CROWD } else { 1 };
        let turn =
            self.tick.wrapping_add(early) / (period / parts).div_duration_f32(TICK).round() as u32;
        self.every_but_early(period / parts, early).then_some(Share { part: turn % parts, parts })
    }

    fn simulate(&mut self) {
        for Player { unit, presence, .. } in self.players.values() {
            self.realm.set_leaving(*unit, presence.is_frozen() || presence.trip().is_some());
        }
        self.realm.begin_tick();
        for player in self.players.values_mut().filter(|player| !player.presence.is_frozen()) {
            for input in player.inputs.take_due() {
                self.realm.step(player.unit, input);
            }
        }
        self.realm.finish_tick();
    }

    fn keep_deadlines(&mut self, character: CharacterId) {
        match self.players.get(&character).map(|player| &player.presence) {
            Some(&Presence::Arriving { deadline }) if self.now >= deadline => {
                self.leave(character, CloseReason::TooSlow);
            }
            Some(&Presence::Lingering { until }) if self.now >= until => {
                self.leave(character, CloseReason::Done);
            }
            Some(&Presence::Departing { deadline, .. }) if self.now >= deadline => {
                self.give_up_departure(character);
            }
            _ => {}
        }
    }
}
