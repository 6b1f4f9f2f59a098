//! All of the zone's QUIC. The rest of the zone sees events come out and messages go in.

use std::{
    future::poll_fn,
    net::UdpSocket,
    sync::Arc,
    time::{Duration, Instant},
};

use prost::{Message, bytes::Bytes};
pub(crate) use waystone_net::quic::bind;
use waystone_net::{
    BrowserCertificates, Identity,
    quic::{self, Heard, Hub, Limits, Loss, PeerId, Traffic},
};
use waystone_proto::{
    CloseReason,
    limits::{MAX_TO_ZONE_BYTES, TICK},
    v1::{Inputs, ToClient, ToZone, to_client},
};

use crate::ZoneError;
use waystone_zone::{ConnectionId, Event};

/// Ten times what a client needs.
const LIMITS: Limits = Limits { message_bytes: MAX_TO_ZONE_BYTES, per_second: 200 };
/// Above the players and visitors that the machine allows, to leave room for handshakes.
const CONNECTIONS_PER_SEAT: usize = 3;
const SPARE_CONNECTIONS: usize = 1024;
/// What Linux counts for a small packet. A tick's worth may come while the zone is busy ticking.
const BUFFER_BYTES_PER_SEAT: usize = 1024;

const FAREWELL_DEADLINE: Duration = Duration::from_millis(500);

pub(crate) struct Transport(Hub);

impl Transport {
    pub(crate) fn start(
        socket: UdpSocket,
        identity: &Identity,
        for_browsers: Arc<BrowserCertificates>,
        capacity: u32,
    ) -> Result<Self, ZoneError> {
        let seats = capacity as usize;
        let max_connections = seats * CONNECTIONS_PER_SEAT + SPARE_CONNECTIONS;
        let config = quic::server_config(identity, Some(for_browsers))?;
        let hub = Hub::server(socket, config, max_connections, LIMITS)?;
        let room_for = hub.receive_buffer_bytes() / BUFFER_BYTES_PER_SEAT;
        if room_for < seats {
            tracing::info!(
                "the UDP receive buffer suits {room_for} players; for more, raise net.core.rmem_max to 4194304"
            );
        }
        Ok(Self(hub))
    }

    /// Until it is time to call [`Transport::receive`].
    pub(crate) async fn ready(&mut self) {
        poll_fn(|context| self.0.poll_ready(context)).await;
    }

    pub(crate) fn receive(&mut self) {
        self.0.receive();
    }

    pub(crate) fn begin_tick(&mut self) {
        self.0.catch_up();
    }

    pub(crate) fn poll_event(&mut self) -> Option<Event> {
        loop {
            let (PeerId(id), heard) = self.0.poll_news()?;
            let id = ConnectionId(id);
            let event = match heard {
                Heard::Connected => Ok(Some(Event::Connected(id))),
                // One that we do not know is from a newer client, and so optional.
                Heard::Message(bytes) => {
                    ToZone::decode(bytes).map(|to_zone| Some(Event::Message(id, to_zone.message?)))
                }
                Heard::Datagram(bytes) => {
                    Inputs::decode(&bytes[..]).map(|inputs| Some(Event::Inputs(id, inputs)))
                }
                Heard::Lost(loss) => {
                    if loss != Loss::Closed(CloseReason::Done) {
                        tracing::debug!(connection = id.0, "lost: {loss:?}");
                    }
                    Ok(Some(Event::Disconnected(id)))
                }
            };
            match event {
                Ok(None) => {}
                Ok(event) => return event,
                Err(_) => {
                    self.close(id, CloseReason::Nonsense);
                    return Some(Event::Disconnected(id));
                }
            }
        }
    }

    pub(crate) fn send(&mut self, to: ConnectionId, message: to_client::Message) {
        let ends_a_pause =
            matches!(message, to_client::Message::Depart(_) | to_client::Message::Welcome(_));
        let send = if ends_a_pause { Hub::send_urgently } else { Hub::send };
        send(&mut self.0, PeerId(to.0), &ToClient { message: Some(message) });
    }

    pub(crate) fn send_datagram(&mut self, to: ConnectionId, datagram: Bytes) {
        self.0.send_datagram(PeerId(to.0), datagram);
    }

    pub(crate) fn close(&mut self, id: ConnectionId, reason: CloseReason) {
        tracing::debug!(connection = id.0, "closing: {reason}");
        self.0.close(PeerId(id.0), reason);
    }

    pub(crate) fn flush(&mut self) {
        self.0.flush();
    }

    /// Once a tick, after the snapshots. Returns the traffic since the last.
    pub(crate) fn end_tick(&mut self) -> Traffic {
        self.0.run_timers();
        self.0.flush();
        self.0.take_traffic()
    }

    /// While there is no land to serve.
    pub(crate) fn turn_away(&mut self) {
        self.begin_tick();
        while let Some(event) = self.poll_event() {
            if let Event::Connected(id) = event {
                self.close(id, CloseReason::ZoneStopping);
            }
        }
        self.end_tick();
    }

    /// Waits a moment, so that a close can be sent again to any client that missed it.
    pub(crate) async fn shut_down(&mut self) {
        self.0.close_all(CloseReason::ZoneStopping);
        let began = Instant::now();
        while !self.0.is_empty() && began.elapsed() < FAREWELL_DEADLINE {
            tokio::time::sleep(TICK / 2).await;
            self.turn_away();
        }
    }
}
