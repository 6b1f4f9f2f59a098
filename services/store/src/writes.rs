//! The four writes to a character, as plain data. docs/architecture.md says why each is as it is.

use std::time::Duration;

use waystone_proto::{
    CharacterId, Digest, ZoneId,
    v1::{CharacterState, Place},
};

/// Orders the states of one character: by owner, and then within one owner's time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stamp {
    pub epoch: i64,
    pub sequence: i64,
}

/// A character's state in the live store.
#[derive(Debug, Clone, PartialEq)]
pub struct Checkpoint {
    pub stamp: Stamp,
    pub state: CharacterState,
}

/// A gateway sets the ticket.
#[derive(Debug, Clone)]
pub struct Issue {
    pub character: CharacterId,
    /// As the gateway read it.
    pub epoch: i64,
    pub login: i64,
    pub ticket_hash: Digest,
    pub zone: ZoneId,
    pub life: Duration,
}

/// A zone trades a ticket for the character.
#[derive(Debug, Clone, PartialEq)]
pub struct Claim {
    pub character: CharacterId,
    pub ticket_hash: Digest,
    pub zone: ZoneId,
    pub land: String,
    /// New for each ticket presented, and the same when the write is repeated. It tells a zone's
    /// own repeat, which succeeds, from a client's reuse of the ticket, which does not.
    pub attempt: i64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Claimed {
    pub epoch: i64,
    pub name: String,
    pub state: CharacterState,
}

/// The holder stores its state.
#[derive(Debug, Clone, PartialEq)]
pub struct Save {
    pub character: CharacterId,
    pub stamp: Stamp,
    /// `None` if nothing has changed, and only the epoch is to be checked.
    pub state: Option<CharacterState>,
}

/// The holder stores its state and lets go.
#[derive(Debug, Clone, PartialEq)]
pub struct Release {
    pub character: CharacterId,
    pub stamp: Stamp,
    /// On a trip, its place is the arrival.
    pub state: CharacterState,
    pub trip: Option<Trip>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Trip {
    pub land: String,
    pub zone: ZoneId,
    pub ticket_hash: Digest,
    /// Where to put the character back if it never arrives.
    pub origin: Place,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Released {
    /// By this write, now or on an earlier try.
    Done,
    /// A save with a newer stamp came first. The holder still holds the character.
    Cancelled,
    /// The epoch has moved on.
    Fenced,
}
