//! Real zones and sessions in virtual time, with a steady network and no faults.
//!
//! The fights that content is tuned by are here. docs/failures.md says how to tune with them.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod arena;
mod barrow;
mod campaign;
mod colossus;
mod silence;
mod warnings;
