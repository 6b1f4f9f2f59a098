//! What every shell round a [`Session`](crate::Session) needs that is not I/O: the gateway's calls,
//! the start of a connection to a zone, and the lands that have been built.

mod gateway;
mod greeting;
mod lands;

use std::{sync::Arc, time::Duration};

pub use gateway::{GatewayCalls, Login, Rpc};
pub use greeting::{Conversation, Received};
pub use lands::{Blueprint, Lands};

use crate::Sample;

/// Beyond this many unread notices, new ones are dropped.
pub const MAX_UNREAD_NOTICES: usize = 2048;
/// For telling the gateway, once the zone has saved.
pub const LOG_OUT_DEADLINE: Duration = Duration::from_secs(2);

pub type Observer = Arc<dyn Fn(Sample) + Send + Sync>;
