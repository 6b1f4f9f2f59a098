//! What goes into the machine and what comes out.

use std::{fmt, sync::Arc, time::Duration};

use bytes::Bytes;
use waystone_game::{Land, content::Skill};
use waystone_proto::{
    CloseReason, PROTOCOL, ZoneId,
    v1::{
        Inputs, Line, OwnState, Passage, Roster, RouteRequest, Way, ZoneAddress, to_client, to_zone,
    },
};

use super::{AskError, Combat, GroupNews, QuestNews, RequestId};
use crate::{Duel, GatewayError, Trade};

/// One connection to one zone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LinkId(pub u32);

#[derive(Debug)]
pub enum Event {
    Routed(Result<Passage, GatewayError>),
    /// The zone has greeted us, and its land is built.
    Linked(LinkId, Arc<Land>),
    Message(LinkId, to_client::Message),
    Snapshot(LinkId, Bytes),
    Lost(LinkId, Loss),
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Loss {
    #[error(transparent)]
    Closed(CloseReason),
    #[error("{0}")]
    Broken(String),
}

#[derive(Debug, PartialEq)]
pub enum Action {
    /// Answered by [`Event::Routed`].
    Route(Wanted),
    /// Answered by [`Event::Linked`] or [`Event::Lost`].
    Dial(LinkId, ZoneAddress),
    Send(LinkId, to_zone::Message),
    Inputs(LinkId, Inputs),
    HangUp(LinkId),
    Notify(Notice),
    Measure(Sample),
}

/// What the gateway is asked for.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Wanted {
    pub world: String,
    pub unreachable_zones: Vec<String>,
    pub or_first_land: bool,
    /// The time since the player was last in play.
    pub waited: Duration,
}

impl Wanted {
    pub fn into_request(self, session: Vec<u8>) -> RouteRequest {
        let Self { world, unreachable_zones, or_first_land, waited } = self;
        RouteRequest {
            protocol: PROTOCOL,
            session,
            world,
            unreachable_zones,
            or_first_land,
            waited_ms: waited.as_millis() as u32,
            layer: String::new(),
        }
    }
}

/// An event that a client should show to the player.
#[derive(Debug, Clone, PartialEq)]
pub enum Notice {
    Arrived {
        land: String,
        zone: ZoneId,
        /// Unspecified for a login or a rejoin.
        way: Way,
    },
    /// With the roster, if that was asked for.
    Answered(RequestId, Result<Option<Roster>, AskError>),
    /// The player's own lines come back too.
    Chat(Line),
    /// A run or a timed attack has finished, and the zone has confirmed it.
    Reached,
    Stuck,
    /// The player dealt or took a blow, or felt poison or fire. `other` is empty for the sea.
    Hit {
        dealt: bool,
        other: String,
        /// The other is a player.
        is_duel: bool,
        damage: u32,
        /// By a shield, besides `damage`.
        absorbed: u32,
        health_left: u32,
        skill: Option<Arc<Skill>>,
    },
    Combat(Combat),
    Quest(QuestNews),
    FoundWaystone(String),
    Group(GroupNews),
    /// At each change.
    Trade(Box<Trade>),
    Duel(Box<Duel>),
    LevelUp(u32),
    Died,
    Returned,
    GateShut {
        land: String,
        message: String,
    },
    Reconnecting(Trouble),
    /// Always the last notice.
    Closed(Ending),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Trouble {
    pub reason: String,
    pub retry_in: Duration,
    /// The character's land is down or full, so the wait may be long.
    pub is_shut_out: bool,
    /// And the first land, which is another, has room.
    pub may_go_home: bool,
    /// The player's position in the queue for a full land, from 1.
    pub position: Option<u32>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Ending {
    LoggedOut,
    Replaced,
    Failed(String),
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LoggedOut => CloseReason::LoggedOut.fmt(f),
            Self::Replaced => CloseReason::Replaced.fmt(f),
            Self::Failed(reason) => f.write_str(reason),
        }
    }
}

/// What a load test wants to know. docs/load-testing.md defines each.
#[derive(Debug, Clone, PartialEq)]
pub enum Sample {
    Snapshot {
        zone: ZoneId,
        tick: u32,
        tick_cost: Duration,
        /// The ticks since the last snapshot that came, for which the zone had no reason to send one.
        skipped: u32,
        /// The time since that snapshot, less those ticks.
        gap: Option<Duration>,
        own: OwnState,
        /// How far this snapshot moved the predicted body.
        correction_m: f32,
    },
    Arrival {
        land: Arc<Land>,
        way: Way,
        own: OwnState,
    },
    /// The time from when an input was due until the zone acknowledged it.
    InputAck(Duration),
    /// From a request to its answer, or to the loss of its connection.
    Answer(Duration),
    /// How late the client is, in running this tick or in reading its packets.
    Lateness(Duration),
    Handoff(Duration),
    HandoffFailed(String),
    Disconnected(String),
    /// UDP payload received since the last such sample.
    Bytes(u64),
    /// UDP packets sent and received since the last such sample.
    Packets(u64),
}
