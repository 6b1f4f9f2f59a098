//! A zone's decisions. [`Zone`] takes events and the time, and gives back actions. It has no socket,
//! store or clock: `waystone-zone-server` supplies real ones, and the simulator virtual ones.
//!
//! Seven owners each keep their own state:
//!
//! - `connections`: who is on which link, their inputs, and what each has been told;
//! - `characters`: stamps, belongings, and each character's one write to SQL;
//! - `realms`: bodies, monsters and the ground;
//! - `travel`: seats, trips and drains;
//! - `social`: chat, who is online, rankings, and talk with NPCs;
//! - `trades`: what two players have offered each other;
//! - `duels`: who has challenged whom.
//!
//! Each is given a `Context`, and the other six a reference to the realms. Those six never see each
//! other: what one must tell the rest, it says in a `Signal`, which the `router` delivers. `handlers`
//! turns requests into transactions.

#[cfg(test)]
#[macro_use]
mod fixtures;

mod characters;
mod connections;
mod context;
mod duels;
mod handlers;
mod io;
mod maintenance;
mod realms;
mod router;
mod signal;
mod social;
mod strain;
mod trades;
mod travel;

pub use context::Config;
pub use io::{
    Action, ConnectionId, Event, Failed, Layer, MoveId, Note, OrderId, Requester, Trace,
    TripOutcome, Unknown,
};
pub use router::Zone;
