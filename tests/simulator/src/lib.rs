//! Runs the production zone, routing and session machines in virtual time, through seeded faults.
//!
//! The stores and the network are models. The stores' [`model`] passes the same contract suite as
//! the real ones. `witness`, `rewards`, `market` and `parties` watch every commit, and `run` judges the end. docs/failures.md says
//! what is checked and what is not.

mod client;
mod clock;
mod content;
mod faults;
mod gateway;
mod guards;
mod market;
pub mod model;
mod moves;
mod network;
mod parties;
mod placement;
mod player;
mod rewards;
mod run;
mod search;
mod social_tasks;
mod tasks;
mod witness;
mod zone;

pub use guards::Guard;
pub use run::{Counts, Settings};
pub use search::search;
