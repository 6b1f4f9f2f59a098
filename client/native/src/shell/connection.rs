//! One connection to one zone: name lookup, handshake, greeting, building the land, and then
//! messages.

use std::{
    fmt::Display,
    io,
    net::SocketAddr,
    time::{Duration, Instant},
};

use bytes::Bytes;
use rustc_hash::FxHashMap;
use tokio::task::{AbortHandle, JoinSet};
use waystone_net::{
    Fingerprint,
    quic::{self, Heard},
};
use waystone_proto::{
    CloseReason,
    v1::{ToZone, ZoneAddress, to_zone},
};
use waystone_session::{
    machine::{Event, LinkId, Loss},
    printable,
    shell::{Conversation, Received},
};

use super::{
    DriverId, lands,
    sockets::{ConnectionKey, SocketId, Sockets, look_up},
};

const HANDSHAKE_DEADLINE: Duration = Duration::from_millis(2500);

/// The sockets and background tasks that all of an event loop's connections share.
#[derive(Default)]
pub(super) struct Transport {
    pub(super) sockets: Sockets,
    pub(super) owners: FxHashMap<ConnectionKey, (DriverId, LinkId)>,
    /// Work that is too slow to run in the event loop itself.
    pub(super) tasks: JoinSet<(DriverId, Outcome)>,
}

pub(super) enum Outcome {
    Event(Event),
    Found(LinkId, io::Result<SocketAddr>),
}

impl Transport {
    pub(super) fn spawn(
        &mut self,
        driver: DriverId,
        task: impl Future<Output = Outcome> + Send + 'static,
    ) -> AbortHandle {
        self.tasks.spawn(async move { (driver, task.await) })
    }
}

enum Stage {
    Dialling { deadline: Instant },
    Open(Conversation),
}

pub(super) struct Connection {
    pub(super) link: LinkId,
    driver: DriverId,
    key: Option<ConnectionKey>,
    stage: Stage,
    to: ZoneAddress,
    suspect_socket: SocketId,
    bytes_counted: u64,
    packets_counted: u64,
}

impl Connection {
    pub(super) fn dial(
        driver: DriverId,
        link: LinkId,
        to: ZoneAddress,
        suspect_socket: SocketId,
        transport: &mut Transport,
    ) -> Self {
        let address = to.address.clone();
        transport.spawn(driver, async move { Outcome::Found(link, look_up(&address).await) });
        let stage = Stage::Dialling { deadline: Instant::now() + HANDSHAKE_DEADLINE };
        Self {
            link,
            driver,
            key: None,
            stage,
            to,
            suspect_socket,
            bytes_counted: 0,
            packets_counted: 0,
        }
    }

    pub(super) fn on_found(
        &mut self,
        address: io::Result<SocketAddr>,
        transport: &mut Transport,
    ) -> Option<Event> {
        let dial = || {
            let zone = Fingerprint::try_from(&self.to.fingerprint[..])?;
            transport.sockets.dial(address?, zone, self.suspect_socket)
        };
        match dial() {
            Ok(key) => transport.owners.insert(*self.key.insert(key), (self.driver, self.link)),
            Err(cause) => return Some(self.unreachable(cause)),
        };
        None
    }

    pub(super) fn on_heard(&mut self, heard: Heard, transport: &mut Transport) -> Option<Event> {
        let loss = match (heard, &self.stage) {
            (Heard::Datagram(datagram), _) => return Some(Event::Snapshot(self.link, datagram)),
            (Heard::Message(message), _) => return self.on_message(message, transport),
            (Heard::Connected, _) => {
                let (conversation, hello) = Conversation::begin(lands::newest_content());
                self.send(&hello, transport);
                self.stage = Stage::Open(conversation);
                return None;
            }
            (Heard::Lost(quic::Loss::Closed(reason)), _) => Loss::Closed(reason),
            (Heard::Lost(quic::Loss::Broken(cause)), Stage::Dialling { .. }) => {
                return Some(self.unreachable(cause));
            }
            (Heard::Lost(quic::Loss::Broken(_)), _) => {
                Loss::Broken("the connection to the zone broke".to_owned())
            }
            (Heard::Lost(quic::Loss::TimedOut), _) => {
                Loss::Broken("the zone stopped answering".to_owned())
            }
        };
        Some(Event::Lost(self.link, loss))
    }

    pub(super) fn overdue(&self, now: Instant) -> Option<Event> {
        matches!(self.stage, Stage::Dialling { deadline } if now >= deadline)
            .then(|| self.unreachable("no answer over UDP"))
    }

    pub(super) fn send(&self, message: &ToZone, transport: &mut Transport) {
        let ends_a_pause = matches!(message.message, Some(to_zone::Message::Join(_)));
        let send = if ends_a_pause { quic::Hub::send_urgently } else { quic::Hub::send };
        self.with_hub(transport, |hub, peer| send(hub, peer, message));
    }

    pub(super) fn send_datagram(&self, datagram: Vec<u8>, transport: &mut Transport) {
        self.with_hub(transport, |hub, peer| hub.send_datagram(peer, datagram.into()));
    }

    /// The bytes received since the last call.
    pub(super) fn new_bytes(&mut self, transport: &mut Transport) -> u64 {
        let total = self.with_hub(transport, quic::Hub::bytes_received).flatten();
        total.map_or(0, |total| total - std::mem::replace(&mut self.bytes_counted, total))
    }

    /// The packets, both ways, since the last call.
    pub(super) fn new_packets(&mut self, transport: &mut Transport) -> u64 {
        let total = self.with_hub(transport, quic::Hub::packets_carried).flatten();
        total.map_or(0, |total| total - std::mem::replace(&mut self.packets_counted, total))
    }

    pub(super) fn socket(&self) -> SocketId {
        self.key.map(|ConnectionKey(socket, _)| socket).unwrap_or_default()
    }

    pub(super) fn hang_up(self, transport: &mut Transport) {
        self.with_hub(transport, |hub, peer| hub.close(peer, CloseReason::Done));
        self.key.and_then(|key| transport.owners.remove(&key));
    }

    fn on_message(&mut self, message: Bytes, transport: &mut Transport) -> Option<Event> {
        let link = self.link;
        let Stage::Open(conversation) = &mut self.stage else { return None };
        match conversation.receive(message) {
            Received::Message(message) => Some(Event::Message(link, message)),
            Received::Unknown => None,
            Received::Greeting(offered, greeting) => {
                let building = lands::build(offered, greeting);
                transport.spawn(self.driver, async move {
                    Outcome::Event(match building.await {
                        Ok(land) => Event::Linked(link, land),
                        Err(cause) => Event::Lost(link, Loss::Broken(cause)),
                    })
                });
                None
            }
            Received::Nonsense => {
                self.with_hub(transport, |hub, peer| hub.close(peer, CloseReason::Nonsense));
                Some(Event::Lost(link, Loss::Closed(CloseReason::Nonsense)))
            }
        }
    }

    fn unreachable(&self, cause: impl Display) -> Event {
        let trouble = format!("cannot reach the zone at {}: {cause}", self.to.address);
        Event::Lost(self.link, Loss::Broken(printable(&trouble)))
    }

    fn with_hub<T>(
        &self,
        transport: &mut Transport,
        work: impl FnOnce(&mut quic::Hub, quic::PeerId) -> T,
    ) -> Option<T> {
        let key = self.key?;
        Some(work(transport.sockets.hub(key)?, key.1))
    }
}
