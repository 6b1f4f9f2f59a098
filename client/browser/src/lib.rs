//! The client's I/O in a page: gRPC-Web to the gateway, and WebTransport to zones.
//!
//! It has `waystone-native`'s names, so the window runs on either. Only the two parsers are built
//! for other targets, where they are tested and fuzzed.

pub mod frames;
pub mod grpc_web;
#[cfg(target_arch = "wasm32")]
mod shell;

#[cfg(target_arch = "wasm32")]
pub use shell::{Account, Gateway, Login, Observer, Options, Player, has_webtransport};
