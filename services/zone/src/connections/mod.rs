//! Who is on which link, their inputs and requests, and what each has been told.

mod cadence;
mod ground_view;
mod happenings;
mod inputs;
mod interest;
mod links;
mod requests;
mod snapshots;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use waystone_game::Unit;
use waystone_proto::{
    CharacterId, CloseReason,
    v1::{
        Answer, Bag, Bar, Denial, Happenings, Inputs, OwnSheet, Resumed, Roster, Sheet, Welcome,
        request::Kind, to_client::Message,
    },
};

use crate::{
    Action, ConnectionId, Requester,
    context::Context,
    realms::Realms,
    signal::{Heard, Signal},
};
use cadence::Cadence;
use ground_view::GroundView;
use happenings::Underway;
use inputs::InputQueue;
use interest::View;
use links::Link;
pub(crate) use requests::Lanes;
use requests::RequestQueue;
#[cfg(test)]
pub(crate) use snapshots::PLAYERS_WORTH_SHARING;
use snapshots::Snapshots;

const GROUND_EVERY_TICKS: u32 = 4;
/// Beyond this, a fight is too small on the screen for its sparks and numbers to be worth sending,
/// and who is going for whom can wait for the next survey.
const CLOSE_M: f32 = 32.0;

#[derive(Default)]
pub(crate) struct Connections {
    links: FxHashMap<ConnectionId, Link>,
    /// Links that had shown no ticket, the oldest first. Some may have since.
    visitors: VecDeque<ConnectionId>,
    /// In the same order as their units, so that a tick goes straight through both.
    players: IndexMap<CharacterId, Player, FxBuildHasher>,
    /// The links of those whose group has been released, until they get their tickets.
    parted: FxHashMap<CharacterId, ConnectionId>,
    snapshots: Snapshots,
    is_stopping: bool,
}

#[derive(Default)]
struct Player {
    /// It stays with the body, so that reconnecting earns no extra steps.
    inputs: InputQueue,
    client: Option<Client>,
}

/// What is known of the program at the other end of a player's link.
struct Client {
    connection: ConnectionId,
    cadence: Cadence,
    view: View,
    underway: Underway,
    /// They go with the next snapshot.
    untold: Vec<Happenings>,
    /// The revisions that it has.
    bar: u32,
    journal: u32,
    ground: GroundView,
    requests: RequestQueue,
}

impl Connections {
    pub(crate) fn has_links(&self) -> bool {
        !self.links.is_empty()
    }

    pub(crate) fn add(&mut self, character: CharacterId) {
        self.players.insert(character, Player::default());
    }

    /// The link is closed by a signal, so that answers which are already on their way go first.
    pub(crate) fn remove(&mut self, character: CharacterId, reason: CloseReason, cx: &mut Context) {
        if let Some(client) = self.players.swap_remove(&character).and_then(|player| player.client)
        {
            cx.signal(Signal::Close(client.connection, reason));
        }
    }

    /// Gives the body to the link that claimed it, if that is still open. A client that has heard
    /// no chat starts from `newest_line`.
    pub(crate) fn attach(
        &mut self,
        character: CharacterId,
        id: ConnectionId,
        (bag, sheet, resumed): (Bag, OwnSheet, Option<Resumed>),
        newest_line: u64,
        realms: &Realms,
        cx: &mut Context,
    ) {
        let (Some(link), Some(player)) =
            (self.links.get_mut(&id), self.players.get_mut(&character))
        else {
            return;
        };
        let Link::Claiming { held, heard, heard_inbox, .. } = link else { return };
        let saved = || realms[character].progress.get(Heard::INBOX_ENTRY).cast_unsigned();
        let heard =
            Heard { world: heard.unwrap_or(newest_line), inbox: heard_inbox.unwrap_or_else(saved) };
        player.inputs.restart(held);
        if resumed.is_some() {
            player.inputs.catch_up();
        }
        *link = Link::Playing(character);
        if let Some(replaced) = player.client.replace(Client::new(id, &realms[character])) {
            self.close(replaced.connection, CloseReason::Replaced, cx);
        }
        let welcome = Welcome {
            unit: realms[character].id.0,
            own: Some(realms[character].own_state()),
            bag: Some(bag),
            stumps: realms.realm_of(character).stumps().map(|tree| tree.0).collect(),
            heard: heard.world,
            heard_inbox: Some(heard.inbox),
            name: realms[character].name.clone(),
            sheet: Some(sheet),
            bar: Some(realms[character].bar()),
            journal: Some(realms[character].journal()),
            milestones: realms
                .realm_of(character)
                .milestones()
                .map(|milestone| milestone.0)
                .collect(),
            resumed,
            holds_inputs: true,
        };
        cx.act(Action::Send(id, Message::Welcome(welcome.into())));
        self.catch_up(character, realms, cx);
        cx.signal(Signal::Attached(character, heard));
    }

    pub(crate) fn on_inputs(&mut self, id: ConnectionId, inputs: &Inputs) {
        if let Some(Link::Playing(character)) = self.links.get(&id)
            && let Some(player) = self.players.get_mut(character)
            && let Some(client) = &mut player.client
        {
            client.cadence.hurry();
            client.view.acknowledge(inputs);
            player.inputs.receive(inputs);
        }
    }

    /// Applies this tick's inputs.
    pub(crate) fn steer(&mut self, realms: &mut Realms) {
        for (&character, player) in &mut self.players {
            if !realms.is_frozen(character) {
                let (realm, unit) = realms.locate(character);
                if let Some(footing) = player.inputs.take_step_back() {
                    realm.step_back(unit, footing);
                }
                let (body, is_fighting) = (&realm[unit].body, realm[unit].is_in_a_fight());
                let footing =
                    (body.is_at_ease() && !is_fighting).then_some((body.position, body.yaw));
                player.inputs.take_due(footing).for_each(|input| realm.step(unit, input));
            }
        }
    }

    pub(crate) fn tick(&mut self, realms: &Realms, cx: &mut Context) {
        for (turn, (&character, player)) in (cx.tick % GROUND_EVERY_TICKS..).zip(&mut self.players)
        {
            let Some(client) = &mut player.client else { continue };
            if !client.requests.is_empty() {
                cx.wake(character);
            }
            if turn.is_multiple_of(GROUND_EVERY_TICKS) {
                client.show_ground(character, realms, cx);
            }
        }
        self.close_overdue(cx);
    }

    /// The oldest request in a lane that is open. The character is woken again for any others.
    pub(crate) fn next_request(
        &mut self,
        character: CharacterId,
        open: Lanes,
        cx: &mut Context,
    ) -> Option<(Requester, Kind)> {
        let next = self.client(character)?.requests.next(open, cx.now)?;
        cx.wake(character);
        Some(next)
    }

    /// A player is answered only on the link that they asked on, and only while it is in play.
    pub(crate) fn answer(
        &self,
        requester: Requester,
        result: Result<Option<Roster>, Denial>,
        cx: &mut Context,
    ) {
        match requester {
            Requester::Player { connection, request, .. } => {
                if let Some(Link::Playing(_)) = self.links.get(&connection) {
                    let denial = result.as_ref().err().map(|denial| *denial as i32);
                    let answer = Answer { id: request, denial, roster: result.unwrap_or_default() };
                    cx.act(Action::Send(connection, Message::Answer(answer)));
                }
            }
            Requester::Operator(order) => cx.act(Action::OrderAnswered(order, result.map(drop))),
            Requester::Trade(_) | Requester::Nobody => {}
        }
    }

    pub(crate) fn tell(&mut self, character: CharacterId, message: Message, cx: &mut Context) {
        if let Some(client) = self.client(character) {
            cx.act(Action::Send(client.connection, message));
        }
    }

    /// Sends now what would otherwise wait for a tick, so that it comes before an answer.
    pub(crate) fn catch_up(&mut self, character: CharacterId, realms: &Realms, cx: &mut Context) {
        if let Some(client) = self.client(character) {
            client.cadence.hurry();
            if let Some(bar) = client.new_bar(&realms[character]) {
                cx.act(Action::Send(client.connection, Message::Bar(bar)));
            }
            if let Some(journal) = client.new_journal(&realms[character]) {
                cx.act(Action::Send(client.connection, Message::Journal(journal)));
            }
            client.show_ground(character, realms, cx);
        }
    }

    pub(crate) fn link_of(&self, character: CharacterId) -> Option<ConnectionId> {
        Some(self.players.get(&character)?.client.as_ref()?.connection)
    }

    fn client(&mut self, character: CharacterId) -> Option<&mut Client> {
        self.players.get_mut(&character)?.client.as_mut()
    }
}

impl Client {
    fn new(connection: ConnectionId, unit: &Unit) -> Self {
        let (bar, journal) = (unit.bar_revision(), unit.journal_revision);
        let (cadence, view, underway, untold, ground, requests) = Default::default();
        Self { connection, cadence, view, underway, untold, bar, journal, ground, requests }
    }

    fn new_bar(&mut self, unit: &Unit) -> Option<Bar> {
        let revision = unit.bar_revision();
        (std::mem::replace(&mut self.bar, revision) != revision).then(|| unit.bar())
    }

    fn new_journal(&mut self, unit: &Unit) -> Option<Sheet> {
        let revision = unit.journal_revision;
        (std::mem::replace(&mut self.journal, revision) != revision).then(|| unit.journal())
    }

    fn show_ground(&mut self, character: CharacterId, realms: &Realms, cx: &mut Context) {
        let (here, sight) = (realms[character].body.position, realms.land().content.rules.sight);
        if let Some(mut news) = self.ground.update(realms.ground_of(character), here, sight) {
            realms.ground_of(character).name_owners(&mut news, character);
            cx.act(Action::Send(self.connection, Message::Ground(news)));
        }
    }
}
