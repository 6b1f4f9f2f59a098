//! A zone's writes to a character. docs/architecture.md says why each is as it is.

use std::time::Duration;

use waystone_game::transaction::{Belongings, Holdings, Transaction};
use waystone_proto::{
    CharacterId, CopyId, Digest, ObjectId, ZoneId,
    v1::{CharacterState, Denial, LedgerEntry, Place},
};

use crate::{Contacts, CopyRecord, Stamp};

/// A zone trades a ticket for the character.
#[derive(Debug, Clone, PartialEq)]
pub struct Claim {
    pub character: CharacterId,
    pub ticket_hash: Digest,
    pub zone: ZoneId,
    pub land: String,
    /// New for each ticket presented, and the same when the write is retried. It tells a zone's
    /// own retry, which succeeds, from a client's reuse of the ticket, which does not.
    pub attempt: i64,
    /// In a dungeon: how long a copy lasts with nobody in it.
    pub copy_life: Option<Duration>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Claimed {
    pub epoch: i64,
    pub name: String,
    pub state: CharacterState,
    pub belongings: Belongings,
    pub muted_for: Duration,
    pub contacts: Box<Contacts>,
    pub copy: CopyRecord,
}

/// The holder stores its state.
#[derive(Debug, Clone, PartialEq)]
pub struct Save {
    pub character: CharacterId,
    pub stamp: Stamp,
    /// `None` if nothing has changed, and only the epoch is to be checked.
    pub state: Option<CharacterState>,
}

/// Those of a batch that were not stored.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Saved {
    /// Their epoch has moved on.
    pub fenced: Vec<CharacterId>,
    /// Someone else had the row locked. The save must be retried.
    pub skipped: Vec<CharacterId>,
}

/// The holder commits a transaction, with a save of each character in it.
#[derive(Debug, Clone, PartialEq)]
pub struct Transact {
    pub transaction: Transaction,
    /// The transaction's characters, in its order.
    pub participants: Vec<Participant>,
    /// The outermost things on the ground that it reaches into, in order of id. They are locked.
    pub roots: Vec<ObjectId>,
    /// Whose ground that is.
    pub copy: CopyId,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Participant {
    pub character: CharacterId,
    pub stamp: Stamp,
    /// With the transaction's effects on the body.
    pub state: CharacterState,
}

impl Transact {
    /// The character that its answer is filed under.
    pub fn lead(&self) -> CharacterId {
        self.participants[0].character
    }

    /// Whatever may lie on the ground before or after it.
    pub fn touches(&self) -> Vec<ObjectId> {
        self.roots.iter().copied().chain(self.transaction.objects()).collect()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Transacted {
    /// `Ok` if it has committed, on this try or an earlier one. Otherwise nothing was stored.
    pub result: Result<(), Denial>,
    /// As they now are. A character whose epoch has moved on is left out.
    pub holdings: Holdings,
}

/// One character's record of one transaction.
#[derive(Debug, Clone, PartialEq)]
pub struct LedgerLine {
    /// By the database's clock.
    pub at_ms: i64,
    pub reason: String,
    /// `None` for an operator's.
    pub zone: Option<ZoneId>,
    pub entry: LedgerEntry,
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
    /// Where to put the character back if it never arrives. A trip that is paid for has no way back.
    pub origin: Option<Place>,
    /// Commits with the release, or neither does. It may touch only the traveller's belongings.
    pub fare: Option<Box<Transaction>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Released {
    /// By this write, now or on an earlier try.
    Done,
    /// A newer save came first, or the fare was refused. The holder still holds the character.
    Cancelled,
    /// The epoch has moved on.
    Fenced,
}
