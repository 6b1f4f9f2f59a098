//! What goes into a zone and what comes out.

use std::time::Duration;

use bytes::Bytes;
use waystone_proto::{
    CharacterId, CloseReason, CopyId, ItemId, Ticket, ZoneId,
    v1::{
        Denial, HandOverRequest, Inputs, Line, Notices, Online, Rankings, Roster, ShutReason,
        ZoneAddress, order_request::Order, to_client, to_zone,
    },
};
use waystone_records::{
    Checkpoint, Claim, Claimed, ContactChange, Contacts, Maintenance, MapKeys, MapPart, Release,
    Released, Save, Saved, Shut, Transact, Transacted,
};

/// A W3C `traceparent`, which the zone carries from a reservation to its claim.
pub type Trace = Option<String>;

/// Addresses change mid-play, so this is all that a connection is known by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectionId(pub u64);

/// A write got no answer. It may have committed, and it may commit yet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Unknown;

/// How one try at a transaction failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Failed {
    /// `COMMIT` was never sent, so this try changed nothing.
    BeforeCommit,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct OrderId(pub u64);

/// One group's change of layer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct MoveId(pub u64);

/// Another zone of the same land that takes players.
#[derive(Debug, Clone, PartialEq)]
pub struct Layer {
    pub address: ZoneAddress,
    /// With those who have seats.
    pub players: usize,
    pub capacity: usize,
}

/// Who is waiting to hear how something went.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Requester {
    Player {
        character: CharacterId,
        connection: ConnectionId,
        request: u32,
    },
    Operator(OrderId),
    /// The trade that this character is in. After [`Denial::Unsettled`] it still hears the outcome.
    Trade(CharacterId),
    Nobody,
}

#[derive(Debug)]
pub enum Event {
    Connected(ConnectionId),
    Message(ConnectionId, to_zone::Message),
    Inputs(ConnectionId, Inputs),
    Disconnected(ConnectionId),

    Scouted(CharacterId, Option<ZoneAddress>),
    Seated(Ticket, Result<ZoneAddress, Shut>),
    LayerFound(CharacterId, Option<ZoneAddress>),
    LayersFound(Vec<Layer>),
    GroupSeated(MoveId, Result<(), ShutReason>),
    /// Whether the other zone said that it has taken the group.
    HandedOver(MoveId, bool),
    /// Those whose sessions have ended, each with the epoch that it had then.
    SessionsChecked(Vec<(CharacterId, i64)>),

    Claimed(CharacterId, Result<Option<Claimed>, Unknown>),
    Saved(Vec<CharacterId>, Result<Saved, Unknown>),
    /// Under the id of [`Transact::lead`].
    Transacted(CharacterId, Result<Transacted, Failed>),
    Released(CharacterId, Result<Released, Unknown>),
    /// Under the id of the first, and in the same order.
    GroupReleased(CharacterId, Result<Vec<Released>, Unknown>),
    Checkpointed(Result<(), Unknown>),
    MapRead(CopyId, Result<MapPart, Unknown>),
    /// With what it changed.
    UpkeepDone(CopyId, MapKeys),
    /// Each change with its number. This zone's own have no keys.
    MapSynced(Result<Vec<(u64, MapKeys)>, Unknown>),

    /// Each line with its number.
    ChatRead(Result<Vec<(u64, Line)>, Unknown>),
    /// Each with its number.
    NoticesRead(Result<Vec<(u64, Notices)>, Unknown>),
    /// In the order that they were asked for.
    InboxesRead(Vec<Result<Vec<(u64, Line)>, Unknown>>),
    ContactsRead(Result<Contacts, Unknown>),
    ContactsChanged(Requester, Result<(), Denial>),
    PresencePut,
    /// With the roster, if that was asked for.
    Relayed(Requester, Result<Option<Roster>, Denial>),
    FriendFound(Requester, Result<ZoneAddress, Denial>),
    Ranked(Result<Rankings, Unknown>),
    /// The storyteller's name, and the story if there is one.
    Story(Requester, String, Option<String>),
    /// Answered by [`Action::OrderAnswered`].
    Order(OrderId, CharacterId, Order),

    /// What SQL says now. It comes unasked, after each heartbeat.
    MaintenanceRead(Option<Maintenance>),
    /// Take nobody new, move everyone to other layers, and then stop.
    Drain,
    /// Release everyone and take nobody new.
    Stop,
}

/// Each action that names an event is answered by exactly one, within a deadline.
#[derive(Debug, PartialEq)]
pub enum Action {
    Send(ConnectionId, to_client::Message),
    Snapshot(ConnectionId, Bytes),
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
    /// With no other layer, have a standby take the land. Answered by [`Event::LayersFound`].
    FindLayers,
    /// Starts a move. Answered by [`Event::GroupSeated`].
    SeatGroup {
        id: MoveId,
        to: ZoneId,
        tickets: Vec<Ticket>,
        has_party: bool,
    },
    /// It is tried once. Answered by [`Event::HandedOver`].
    HandOver(MoveId, ZoneId, Box<HandOverRequest>),
    /// Find a layer whose content has all of these items. Answered by [`Event::LayerFound`].
    FindLayerWith(CharacterId, Vec<ItemId>),
    /// Find the party's layer, if it is serving. Answered by [`Event::LayerFound`].
    FindLayer(CharacterId, ZoneId),
    /// Answered by [`Event::SessionsChecked`].
    CheckSessions(Vec<CharacterId>),

    /// Answered by [`Event::Claimed`].
    Claim(Claim, Trace),
    /// In one transaction. Each is answered by [`Event::Claimed`].
    ClaimGroup(Vec<Claim>, Trace),
    /// Answered by [`Event::Saved`].
    Save(Vec<Save>),
    /// Answered by [`Event::Transacted`].
    Transact(Transact),
    /// Answered by [`Event::Released`].
    Release(Release),
    /// In one transaction. Answered by [`Event::GroupReleased`].
    ReleaseGroup(Vec<Release>),
    /// Answered by [`Event::Checkpointed`].
    Checkpoint(Vec<(CharacterId, Checkpoint)>),

    /// With no keys, all of it. Answered by [`Event::MapRead`].
    ReadMap(CopyId, Option<MapKeys>),
    /// Clear away what has expired, restock chests and regrow trees. Answered by [`Event::UpkeepDone`].
    Upkeep(CopyId),
    /// These have players, and must not lapse.
    RenewCopies(Vec<CopyId>),
    /// Delete invitations and copies that have lapsed.
    Sweep,
    /// Tell the other layers what has changed here, and fetch their changes. Answered by
    /// [`Event::MapSynced`].
    SyncMap {
        changed: MapKeys,
        after: u64,
    },

    /// Answered by [`Event::ChatRead`].
    ReadChat {
        after: u64,
    },
    /// Answered by [`Event::NoticesRead`].
    ReadNotices {
        after: u64,
    },
    PostNotices(ZoneId, Notices),
    /// Each is a name, and how far they have heard. Answered by [`Event::InboxesRead`].
    ReadInboxes(Vec<(String, u64)>),
    /// Answered by [`Event::ContactsRead`].
    ReadContacts(Vec<CharacterId>),
    /// Answered by [`Event::ContactsChanged`].
    ChangeContacts(Requester, CharacterId, ContactChange),
    /// Answered by [`Event::PresencePut`].
    PutPresence {
        here: Vec<Online>,
        gone: Vec<String>,
    },
    /// To the world's log, or to inboxes. Answered by [`Event::Relayed`].
    Post {
        requester: Requester,
        speaker: CharacterId,
        line: Line,
        /// The names of its party or guild as last read, in case SQL is away.
        fellows: Vec<String>,
    },
    /// Answered by [`Event::Relayed`].
    Who(Requester),
    /// Answered by [`Event::Ranked`].
    Rank,
    /// Find the zone that a player is in. Answered by [`Event::FriendFound`].
    FindFriend {
        requester: Requester,
        follower: CharacterId,
        name: String,
    },
    /// Answered by [`Event::Story`].
    Story {
        requester: Requester,
        npc: String,
        prompt: String,
        words: String,
    },
    OrderAnswered(OrderId, Result<(), Denial>),
    Heartbeat,
    Note(Note),
}

/// Something for the logs and metrics.
#[derive(Debug, PartialEq)]
pub enum Note {
    TripEnded {
        character: CharacterId,
        outcome: TripOutcome,
        took: Duration,
    },
    MoveEnded(MoveId, TripOutcome),
    /// With the time from its halt in the other zone until it went on here.
    GroupArrived {
        pause: Duration,
        is_fighting: bool,
    },
    /// Its monsters have been given up by one zone, and not taken by the other.
    FightLost,
    Fenced(CharacterId),
    Draining {
        players: usize,
    },
    Strained {
        players: usize,
    },
    Relieved,
    StoodEmpty,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TripOutcome {
    Departed,
    Shut(ShutReason),
    /// By a logout, a lost connection, a second login or a fence.
    Interrupted,
}
