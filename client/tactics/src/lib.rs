//! How bots play: a [`Raider`] fights a boss, a [`Delver`] clears a dungeon, a [`Quester`] plays the
//! campaign, and a [`Merchant`] buys, sells, crafts and trades.
//!
//! Each needs only a session and the time, so the load tester runs it over real sockets, and the
//! simulator's arena runs the same code in virtual time. It knows only what a player's screen
//! shows, and takes as long as a person to react to it.

mod delver;
mod fighter;
mod footwork;
mod lair;
mod legs;
mod merchant;
mod priorities;
mod quester;
mod raider;
mod recruiter;
mod reflexes;
mod roles;
mod watch;

pub use delver::{DELVER_LEVEL, Delver};
pub use lair::Lair;
pub use merchant::{Merchant, PURSE, market};
pub use quester::Quester;
pub use raider::{Raider, THINK_EVERY};
pub use recruiter::Recruiter;
pub use roles::{LEVEL, Role, skills_at_level};
pub use watch::Milestone;
