//! Rates, sizes and deadlines that more than one program relies on.

use std::time::Duration;

pub const TICKS_PER_SECOND: u32 = 20;
pub const TICK: Duration = Duration::from_millis(1000 / TICKS_PER_SECOND as u64);

/// How long a ticket, and the seat that goes with it, stay good.
pub const TICKET_LIFE: Duration = Duration::from_secs(30);

/// How often a zone tells the directory that it is alive.
pub const HEARTBEAT: Duration = Duration::from_secs(2);
/// A zone that misses three heartbeats drops out of the directory.
pub const LISTING_LIFE: Duration = Duration::from_secs(6);
/// The pace of a rebalance: slow enough that the handshakes and claims do not make
/// the receivers' ticks late.
pub const BETWEEN_MOVES: Duration = Duration::from_millis(25);

/// The most inputs in one datagram, and the most steps that a late client may catch up at once.
pub const INPUT_WINDOW: usize = 8;
/// The most ticks for which a zone assumes that a silent client moves on. It can take them all back.
pub const MOVING_HOLD: u32 = INPUT_WINDOW as u32;
/// The same for one that stands still.
pub const STANDING_HOLD: u32 = 16;
/// `SnapshotHead::skipped` wraps at this, and so takes one byte.
pub const SKIPPED_MODULUS: u32 = 128;

/// The largest datagram that is sent, whatever the path would allow.
pub const MAX_DATAGRAM_BYTES: usize = 1100;
pub const MAX_TO_ZONE_BYTES: usize = 1024;
pub const MAX_CONTENT_BYTES: usize = 1 << 20;
/// A greeting, which may carry the content, is the largest message.
pub const MAX_TO_CLIENT_BYTES: usize = MAX_CONTENT_BYTES + 1024;
pub const MAX_GRPC_REQUEST_BYTES: usize = 16 * 1024;
/// To a zone, whose callers have shown the secret. A fight is the largest.
pub const MAX_ZONE_CALL_BYTES: usize = 4 << 20;

pub const BAR_SLOTS: usize = 6;
pub const MAX_ENERGY: u32 = 100;
/// A skill that is asked for this early is queued.
pub const QUEUE_TICKS: u32 = 10;

pub const BANK_SLOTS: u32 = 48;
/// Of one thing, bought or crafted at once.
pub const MAX_AT_ONCE: u32 = 1000;
pub const TRADE_REACH_M: f32 = 5.0;
/// Things that one player may offer in a trade, not counting what is in them.
pub const MAX_OFFERED: usize = 12;
/// The most players who change layer as one.
pub const MAX_GROUP: usize = 256;
pub const MAX_PARTY: usize = 5;
pub const MAX_GUILD: usize = 200;
pub const MAX_FRIENDS: usize = 100;

pub const RANKED: usize = 20;

pub const MAX_UNREACHABLE_ZONES: usize = 8;

pub const MAX_LINE_BYTES: usize = 200;
/// The most names in an answer to who is online.
pub const MAX_ROSTER: usize = 100;
/// Requests that one client may have unanswered.
pub const MAX_REQUESTS: usize = 16;

/// So many names and places fit one gRPC request.
pub const MAX_TEST_ACCOUNTS_A_CALL: usize = 200;

/// Where a gateway serves the worker that keeps a hidden tab's session ticking.
pub const METRONOME_PATH: &str = "/metronome.js";
