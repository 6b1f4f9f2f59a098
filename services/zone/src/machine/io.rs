//! What goes into the machine and what comes out.

use std::time::Duration;

use waystone_proto::{
    CharacterId, CloseReason, Ticket, ZoneId,
    v1::{Inputs, ShutReason, ZoneAddress, to_client, to_zone},
};
use waystone_store::{Checkpoint, Claim, Claimed, Release, Released, Save};
use waystone_telemetry::propagation::TraceParent;

/// Addresses change mid-play, so this is all that a connection is known by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectionId(pub u64);

/// A write got no answer. It may have committed, and it may commit yet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Unknown;

#[derive(Debug)]
pub enum Event {
    Connected(ConnectionId),
    Message(ConnectionId, to_zone::Message),
    /// With the largest datagram that the path now carries.
    Inputs(ConnectionId, Inputs, usize),
    Disconnected(ConnectionId),

    Scouted(CharacterId, Option<ZoneAddress>),
    Seated(Ticket, Result<ZoneAddress, ShutReason>),

    Claimed(CharacterId, Result<Option<Claimed>, Unknown>),
    /// The batch, and those of it that were fenced.
    Saved(Vec<CharacterId>, Result<Vec<CharacterId>, Unknown>),
    Released(CharacterId, Result<Released, Unknown>),
    Checkpointed(Result<(), Unknown>),

    /// Take nobody new, move everyone to other layers, and then stop.
    Drain,
    /// Release everyone and take nobody new.
    Stop,
}

/// Each action that names an event is answered by exactly one, within a deadline.
#[derive(Debug, PartialEq)]
pub enum Action {
    Send(ConnectionId, to_client::Message),
    Snapshot(ConnectionId, Vec<u8>),
    Close(ConnectionId, CloseReason),

    /// Find the layer that a trip to `land` would go to. Answered by [`Event::Scouted`].
    Scout {
        character: CharacterId,
        land: String,
    },
    /// Starts a trip. Answered by [`Event::Seated`].
    Seat {
        ticket: Ticket,
        land: String,
        dialled: Option<ZoneId>,
    },

    /// Answered by [`Event::Claimed`].
    Claim(Claim, TraceParent),
    /// Answered by [`Event::Saved`].
    Save(Vec<Save>),
    /// Answered by [`Event::Released`].
    Release(Release),
    /// Answered by [`Event::Checkpointed`].
    Checkpoint(Vec<(CharacterId, Checkpoint)>),

    Heartbeat,
    Note(Note),
}

/// Something for the logs and metrics.
#[derive(Debug, PartialEq)]
pub enum Note {
    TripEnded { character: CharacterId, outcome: TripOutcome, took: Duration },
    Fenced(CharacterId),
    Draining { players: usize },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TripOutcome {
    Departed,
    Shut(ShutReason),
    /// By a logout, a lost connection, a second login or a fence.
    Interrupted,
}
