//! The whole zone in virtual time. Each test plays the clients and the stores.

use rand::SeedableRng;
use waystone_game::{
    Vec2,
    objects::{Object, ObjectTree, Parent},
};
use waystone_proto::{
    CloseReason, Gait, Input, ItemId, ObjectId, PROTOCOL, Ticket, Yaw,
    limits::{MAX_DATAGRAM_BYTES, TICK, TICKET_LIFE},
    snapshot,
    v1::{to_client::Message as ToClient, to_zone::Message as ToZone, *},
};
use waystone_records::{Claim, Contacts, CopyRecord, Release, Released, Save, Saved};

use super::*;
use crate::{ConnectionId, Failed, Unknown, fixtures::*};

const NORTH: Input = Input::moving(Gait::Run, Yaw::NORTH);

macro_rules! taken {
    ($rig:expr, $pattern:pat => $value:expr) => {
        take!($rig.zone.cx.actions, $pattern => $value)
    };
}

struct Rig {
    zone: Zone,
    now: Instant,
    inputs_sent: u32,
    /// What the next claims find stored.
    vitals: Option<Vitals>,
    bag: ObjectTree,
    contacts: Contacts,
    copy: CopyRecord,
    progress: Option<Sheet>,
    /// What the next clients say that they have heard.
    heard: Option<u64>,
}

impl Rig {
    fn new(capacity: u32) -> Self {
        Self::serving(MEADOWS.clone(), capacity)
    }

    fn serving(land: Arc<Land>, capacity: u32) -> Self {
        let now = Instant::now();
        Self {
            zone: Zone::new(
                config(capacity),
                land,
                MapPart::default(),
                StdRng::seed_from_u64(1),
                now,
            ),
            now,
            inputs_sent: 0,
            vitals: None,
            bag: ObjectTree::default(),
            contacts: Contacts::default(),
            copy: CopyRecord::default(),
            progress: None,
            heard: None,
        }
    }

    fn with_alice_at(x: f32, z: f32) -> Self {
        let mut rig = Self::new(10);
        rig.enter(ALICE, FIRST, 1, Vec2::new(x, z));
        rig
    }

    /// Alice has run into the gate, and a seat has been asked for.
    fn with_alice_in_the_gate() -> (Self, Ticket) {
        let mut rig = Self::with_alice_at(0.0, -8.0);
        rig.run_north(7);
        let ticket = only(taken!(rig, Action::Seat { ticket, .. } => ticket));
        (rig, ticket)
    }

    fn with_alice_frozen() -> (Self, Release) {
        let (mut rig, ticket) = Self::with_alice_in_the_gate();
        rig.handle(Event::Seated(ticket, Ok(ashlands())));
        let release = only(rig.releases());
        (rig, release)
    }

    fn handle(&mut self, event: Event) {
        self.zone.handle(event, self.now);
    }

    fn reserve(&mut self, character: CharacterId, secret: u8) -> (Ticket, Seating) {
        let ticket = Ticket::new(character, [secret; 24]);
        (ticket, self.zone.reserve(character, ticket.hash(), &[], Default::default(), self.now))
    }

    fn present(&mut self, id: ConnectionId, ticket: Ticket) {
        let hello = Hello { protocol: PROTOCOL, content_digest: MEADOWS.content.digest().to_vec() };
        self.handle(Event::Connected(id));
        self.handle(Event::Message(id, ToZone::Hello(hello)));
        self.handle(Event::Message(
            id,
            ToZone::Join(Join {
                ticket: ticket.to_bytes(),
                inputs: None,
                heard: self.heard,
                heard_inbox: None,
            }),
        ));
    }

    fn grant(&mut self, character: CharacterId, epoch: i64, at: Vec2) {
        let mut claimed = claimed(character, at);
        (claimed.epoch, claimed.state.vitals) = (epoch, self.vitals);
        claimed.belongings.bag = self.bag.clone();
        (*claimed.contacts, claimed.copy) = (self.contacts.clone(), self.copy.clone());
        claimed.state.progress = self.progress.clone();
        self.handle(Event::Claimed(character, Ok(Some(claimed))));
    }

    fn enter(&mut self, character: CharacterId, id: ConnectionId, epoch: i64, at: Vec2) {
        let (ticket, _) = self.reserve(character, epoch as u8);
        self.present(id, ticket);
        only(self.claims());
        self.grant(character, epoch, at);
        self.handle(Event::Message(id, ToZone::Ready(Ready {})));
    }

    fn wait(&mut self, time: Duration) {
        for _ in 0..time.as_millis() / TICK.as_millis() {
            self.now += TICK;
            self.zone.tick(self.now, Duration::ZERO);
        }
    }

    fn run_north(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.send_north();
            self.wait(TICK);
        }
    }

    fn send_north(&mut self) {
        self.send(NORTH);
    }

    fn send(&mut self, input: Input) {
        self.inputs_sent += 1;
        let inputs =
            Inputs { newest: self.inputs_sent, packed: vec![input.pack()], ..Inputs::default() };
        self.handle(Event::Inputs(FIRST, inputs));
    }

    fn alice(&self) -> Option<PlayerSummary> {
        self.zone.players().into_iter().find(|player| player.character == ALICE.0)
    }

    fn alice_z(&self) -> f32 {
        self.alice().unwrap().place.unwrap().z
    }

    fn claims(&mut self) -> Vec<Claim> {
        let groups = taken!(self, Action::ClaimGroup(claims, _) => claims);
        [taken!(self, Action::Claim(claim, _) => claim), groups.concat()].concat()
    }

    fn saves(&mut self) -> Vec<Save> {
        taken!(self, Action::Save(batch) => batch).concat()
    }

    fn releases(&mut self) -> Vec<Release> {
        taken!(self, Action::Release(release) => release)
    }

    fn closed(&mut self) -> Vec<(ConnectionId, CloseReason)> {
        taken!(self, Action::Close(id, reason) => (id, reason))
    }

    fn ask(&mut self, id: ConnectionId, kind: request::Kind) {
        self.handle(Event::Message(id, ToZone::Request(Request { id: 1, kind: Some(kind) })));
    }

    /// `None` is a yes.
    fn answers(&mut self) -> Vec<Option<Denial>> {
        taken!(self, Action::Send(_, ToClient::Answer(answer)) => answer.denial.map(|_| answer.denial()))
    }

    fn shut_gates(&mut self) -> Vec<ShutReason> {
        taken!(self, Action::Send(_, ToClient::GateShut(shut)) => shut.reason())
    }
}

mod admission;
mod belongings;
mod chat;
mod copies;
mod draining;
mod duelling;
mod fighting;
mod groups;
mod maintenance;
mod moving;
mod saving;
mod seeing;
mod trading;
mod travel;
