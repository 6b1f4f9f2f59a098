//! What both ends of a wire agree on: messages, the snapshot codec, limits and close reasons.

mod close;
mod denial;
mod ids;
mod input;
pub mod limits;
mod names;
mod refusal;
mod sheet;
pub mod snapshot;
mod stats;
mod ticket;
mod time;

pub use close::CloseReason;
pub use ids::{
    CharacterId, CopyId, GroupId, ItemId, Milestone, ObjectId, QuestId, SkillId, TreeId, UnitId,
    ZoneId,
};
pub use input::{Gait, Input, Yaw};
pub use names::{name_key, near_miss, same_name};
pub use refusal::Refused;
pub use ticket::{Digest, Ticket, digest};
pub use time::parse_time;

/// The messages of `waystone.v1`. Its gRPC services are in `waystone-net`.
pub mod v1 {
    include!(concat!(env!("OUT_DIR"), "/waystone.v1.rs"));
}

/// The schema of the content files.
pub mod content {
    include!(concat!(env!("OUT_DIR"), "/waystone.content.v1.rs"));
}

/// Every `.proto` file, compiled, for gRPC reflection and the text format.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

/// The version of the protocol that this build speaks.
pub const PROTOCOL: u32 = 1;
