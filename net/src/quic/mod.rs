//! QUIC between a client and a zone: one stream of length-prefixed messages, and datagrams. A
//! browser gets the same through WebTransport, and the hub's owner cannot tell.
//!
//! A [`Hub`] drives quinn's protocol crate for every connection on one socket, from one loop. With
//! a task for each connection, more time went on waking tasks than on the packets.

mod admission;
mod batch;
mod block;
mod config;
mod congestion;
mod frames;
mod hub;
#[cfg(target_os = "linux")]
mod linux;
mod peer;
mod peers;
mod socket;
#[cfg(test)]
mod tests;
pub mod webtransport;
#[cfg(test)]
mod webtransport_tests;

use bytes::Bytes;
pub use config::{SERVER_NAME, client_config, server_config};
pub use frames::frame;
pub use hub::Hub;
pub use socket::bind;
use waystone_proto::CloseReason;

/// One connection of one [`Hub`]. An id is never reused, and stays the same if the peer's address
/// changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct PeerId(pub u64);

#[derive(Debug, PartialEq)]
pub enum Heard {
    Connected,
    /// One message, without its length prefix.
    Message(Bytes),
    Datagram(Bytes),
    /// A connection's last event. It is not reported once a [`Hub::close`] has been flushed.
    Lost(Loss),
}

#[derive(Debug, PartialEq)]
pub enum Loss {
    /// Closed by the peer, or by the hub because the peer misbehaved.
    Closed(CloseReason),
    TimedOut,
    Broken(String),
}

/// A peer that goes beyond these is closed.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub message_bytes: usize,
    /// Messages and datagrams together.
    pub per_second: u32,
}

/// Bytes are UDP payload.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Traffic {
    pub sent_bytes: u64,
    pub received_bytes: u64,
    /// Packets that the system dropped before we read them. Known on Linux only.
    pub unread: u64,
    /// Packets that the system would not take.
    pub unsent: u64,
    /// Datagrams that were queued on a congested path until newer ones replaced them.
    pub overtaken: u64,
}

impl std::ops::AddAssign for Traffic {
    fn add_assign(&mut self, more: Self) {
        self.sent_bytes += more.sent_bytes;
        self.received_bytes += more.received_bytes;
        self.unread += more.unread;
        self.unsent += more.unsent;
        self.overtaken += more.overtaken;
    }
}
