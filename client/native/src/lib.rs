//! The client's I/O on a desktop or a server: gRPC to the gateway, and QUIC to zones.
//!
//! [`Gateway`] logs in. [`Player`] then runs a [`waystone_session::Session`], which makes every
//! decision.

mod address;
mod gateway;
mod load_test;
mod shell;

pub use address::{BadAddress, GatewayAddress};
pub use gateway::Gateway;
pub use load_test::LoadTestClient;
pub use shell::{Account, EventLoop, Options, Player};
pub use waystone_session::shell::{Login, Observer};
