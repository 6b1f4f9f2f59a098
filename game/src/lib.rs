//! The rules of the game. Nothing here does I/O, reads a clock or rolls an unseeded die, so a
//! zone and its clients compute the same thing from the same content and seed.
//!
//! Lengths are metres. Height is y; on the ground a [`Vec2`] is (x, z), and north is -z.

pub mod appearance;
mod body;
pub mod chat;
pub mod content;
mod directions;
pub mod explored;
mod flight;
mod grid;
pub mod groups;
mod journal;
pub mod land;
pub mod objects;
mod outfit;
mod realm;
mod route;
pub mod sales;
pub mod sheet;
mod swing;
mod time_of_day;
pub mod transaction;

pub use appearance::Appearance;
pub use body::{Body, heading, yaw_towards};
pub use content::Content;
pub use directions::{Directions, Spot};
pub use flight::{Path, point, vector};
pub use glam::{Vec2, Vec3};
pub use grid::Grid;
pub use journal::{Journal, QuestState};
pub use land::Land;
pub use outfit::Outfit;
pub use realm::{Area, Flight, Group, Happening, Prize, Realm, Reward, Unit};
pub use route::{Progress, Route};
pub use time_of_day::TimeOfDay;

/// The length of a tick, in seconds.
const TICK_S: f32 = 1.0 / waystone_proto::limits::TICKS_PER_SECOND as f32;

#[cfg(test)]
mod fixtures {
    use std::sync::Arc;

    use waystone_proto::Input;

    use crate::{Body, Content, Land};

    impl Body {
        /// With the starting weapon, for tests that are not about fighting.
        pub(crate) fn walk(&mut self, input: Input, land: &Land) {
            self.step(input, land, land.content.items.weapon_or_starting(Default::default()), drop);
        }
    }

    pub(crate) fn land(name: &str, world_seed: u64) -> Arc<Land> {
        Arc::new(Land::build(Content::built_in(), name, world_seed).unwrap())
    }
}
