//! The rules of the game. Nothing here does I/O, reads a clock or rolls an unseeded die, so a
//! zone and its clients compute the same thing from the same content and seed.
//!
//! Lengths are metres. Height is y; on the ground a [`Vec2`] is (x, z), and north is -z.

pub mod content;
mod grid;
pub mod land;
mod movement;
mod realm;
mod route;

pub use content::Content;
pub use glam::Vec2;
pub use grid::Grid;
pub use land::Land;
pub use movement::{Body, heading, yaw_towards};
pub use realm::{Realm, Unit};
pub use route::{Progress, Route};

/// The length of a tick, in seconds.
const TICK_S: f32 = 1.0 / waystone_proto::limits::TICKS_PER_SECOND as f32;

#[cfg(test)]
mod fixtures {
    use std::sync::Arc;

    use crate::{Content, Land};

    pub(crate) fn land(name: &str, world_seed: u64) -> Arc<Land> {
        Arc::new(Land::build(Content::built_in(), name, world_seed).unwrap())
    }
}
