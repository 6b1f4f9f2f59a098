//! What one owner tells the others. `router/signals.rs` says who hears each.

use waystone_proto::{
    CharacterId, CloseReason, Digest, Ticket, UnitId,
    v1::{Denial, OpenTrade, Passage, Resumed, Roster, ZoneAddress, to_client},
};
use waystone_records::{Claimed, Released};

use crate::{ConnectionId, MoveId, Requester};

#[derive(Debug, PartialEq)]
pub(crate) enum Signal {
    // From any owner.
    Tell(CharacterId, to_client::Message),

    Answer(Requester, Result<Option<Roster>, Denial>),
    Close(ConnectionId, CloseReason),
    /// The character is no longer this zone's, and every owner must forget it.
    Remove(CharacterId, CloseReason),

    // From connections.
    TicketShown(ConnectionId, Ticket),
    TicketWithdrawn(ConnectionId, CharacterId),
    Attached(CharacterId, Heard),
    Detached(CharacterId),
    Ready(CharacterId),
    Targeted(CharacterId, UnitId),
    LogoutAsked(CharacterId, ConnectionId),

    // From characters.
    /// With the hash of the ticket, and `None` if SQL refused it.
    Claimed(CharacterId, Digest, Option<Box<Claimed>>),
    Committed(CharacterId),
    Released(CharacterId, Released),
    GroupReleased(Vec<(CharacterId, Released)>),

    // From travel.
    DepartureOverdue(CharacterId),
    Departed(CharacterId, Passage),
    /// With one of its members.
    MoveOverdue(MoveId, CharacterId),
    /// Its group has been released. Its client is kept waiting until it is `SentOff`.
    Parted(CharacterId),
    SentOff(CharacterId, Passage),
    /// A group that has arrived goes on, with these members and these trades.
    GroupResumed(Vec<CharacterId>, Vec<OpenTrade>),
    /// A client has shown the ticket with which its character was claimed ahead of it.
    Awaited(CharacterId, ConnectionId, Option<Resumed>),
    LoggedOut(CharacterId),
    Stopping,

    // From social.
    FriendFound(CharacterId, Requester, ZoneAddress),
    /// The copy that they are in is no longer theirs.
    Expelled(CharacterId),
}

/// How far a client has been told of the world's chat, and of its own inbox.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Heard {
    pub(crate) world: u64,
    /// `None` if it does not say.
    pub(crate) inbox: u64,
}

impl Heard {
    /// The entry of a character's `progress` that keeps `inbox` for their next login.
    pub(crate) const INBOX_ENTRY: &str = "inbox_heard";
}
