//! Cubic, but never so slow that a tick's packet has to wait.
//!
//! On a lossy radio link Cubic shrinks to two packets a round trip, though nothing is congested.

use std::{
    any::Any,
    sync::{Arc, LazyLock},
    time::Instant,
};

use quinn_proto::{
    RttEstimator,
    congestion::{Controller, ControllerFactory, Cubic, CubicConfig},
};

/// A full snapshot each tick over a 200 ms round trip, with its late acknowledgement.
const FLOOR_BYTES: u64 = 10 * 1200;

static CUBIC: LazyLock<Arc<CubicConfig>> = LazyLock::new(Arc::default);

pub(super) struct FlooredCubic;

#[derive(Clone)]
struct Floored(Cubic);

impl ControllerFactory for FlooredCubic {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Box::new(Floored(Cubic::new(CUBIC.clone(), now, mtu)))
    }
}

impl Controller for Floored {
    fn window(&self) -> u64 {
        self.0.window().max(FLOOR_BYTES)
    }

    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, idle: bool, rtt: &RttEstimator) {
        self.0.on_ack(now, sent, bytes, idle, rtt);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, persistent: bool, lost: u64) {
        self.0.on_congestion_event(now, sent, persistent, lost);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.0.on_mtu_update(mtu);
    }

    fn initial_window(&self) -> u64 {
        self.0.initial_window()
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(self.clone())
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
