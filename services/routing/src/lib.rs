//! Which zone a character is sent to. It has no I/O, so the gateway and the simulator run the
//! same code, each over its own [`Cluster`].

mod parties;
mod queue;
mod router;

use waystone_proto::{CharacterId, ZoneId};

pub use router::{Cluster, Probe, Router};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NoSeat {
    /// No layer is listed, or none answers.
    Down,
    Full,
}

/// Which of a land's layers to try for a seat.
#[derive(Debug, Clone, Copy, Default)]
pub struct LayerPreference<'a> {
    /// Tried before any other layer is even asked: the client has dialled it already.
    pub first: Option<&'a ZoneId>,
    /// No layer but `first` will do.
    pub insists: bool,
    pub avoid: &'a [ZoneId],
    /// The layer that they have just left, which is chosen unless it is much the fuller.
    pub left: Option<&'a ZoneId>,
    /// The rest of their party. A full layer makes room for them if it has one of these.
    pub companions: &'a [CharacterId],
}
