//! What a client knows of the zone that it is in.

mod others;
mod prediction;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use rustc_hash::FxHashMap;
use waystone_game::{Body, Land, Vec2};
use waystone_proto::{
    Input, UnitId, Yaw, ZoneId,
    snapshot::{Motion, UnitState},
    v1::{Inputs, Sightings, SnapshotHead, Welcome},
};

pub use others::Other;
use others::ZoneClock;
use prediction::Prediction;

use crate::printable;

/// No zone has this many. It bounds what a broken one can make us keep.
const MAX_OTHERS: usize = 65_536;

/// Where to draw a figure at some instant.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pose {
    pub position: Vec2,
    pub yaw: Yaw,
    pub motion: Motion,
}

pub struct Scene {
    pub land: Arc<Land>,
    pub zone: ZoneId,
    pub unit: UnitId,
    own: Prediction,
    others: FxHashMap<UnitId, Other>,
    clock: Option<ZoneClock>,
    /// When a snapshot last showed a new input applied.
    pub(crate) input_applied_at: Instant,
}

pub(crate) struct Applied {
    /// Since the snapshot before.
    pub(crate) gap: Option<Duration>,
    /// Since the oldest of the inputs that this one is the first to acknowledge.
    pub(crate) input_ack: Option<Duration>,
}

impl Scene {
    pub(crate) fn new(land: Arc<Land>, zone: ZoneId, welcome: Welcome, now: Instant) -> Self {
        Self {
            land,
            zone,
            unit: UnitId(welcome.unit),
            own: Prediction::new(&welcome.own.unwrap_or_default(), now),
            others: FxHashMap::default(),
            clock: None,
            input_applied_at: now,
        }
    }

    /// The player's own body, with every input so far applied.
    pub fn body(&self) -> &Body {
        &self.own.body
    }

    /// The same, smoothed between ticks and over corrections.
    pub fn own_pose(&self, now: Instant) -> Pose {
        self.own.pose(now)
    }

    pub fn others(&self) -> impl Iterator<Item = &Other> {
        self.others.values()
    }

    /// A moment in the past, where there are snapshots on both sides to blend.
    pub fn pose_of(&self, other: &Other, now: Instant) -> Pose {
        other.pose(self.clock.as_ref().map_or(0.0, |clock| clock.shown_tick(now)))
    }

    pub(crate) fn takes_input(&self) -> bool {
        self.own.takes_input()
    }

    pub(crate) fn predict(&mut self, input: Input, now: Instant) {
        self.own.step(input, &self.land, now);
    }

    pub(crate) fn unacknowledged(&self) -> Inputs {
        self.own.unacknowledged()
    }

    pub(crate) fn newest_input(&self) -> u32 {
        self.own.newest
    }

    pub(crate) fn is_acknowledged(&self, input: u32) -> bool {
        self.own.acknowledged() >= input
    }

    /// `None` if a newer snapshot has overtaken this one.
    pub(crate) fn apply(
        &mut self,
        head: &SnapshotHead,
        units: impl Iterator<Item = UnitState>,
        now: Instant,
    ) -> Option<Applied> {
        let gap = match &mut self.clock {
            Some(clock) => Some(clock.advance(head.tick, now)?),
            None => {
                self.clock = Some(ZoneClock::new(head.tick, now));
                None
            }
        };
        for state in units {
            // A state can outrun the stream's introduction of its unit. The next one will do.
            if let Some(other) = self.others.get_mut(&state.id) {
                other.record(head.tick, state);
            }
        }
        let sent_at = self.own.reconcile(head.input_ack, head.own.as_ref()?, &self.land, now);
        if sent_at.is_some() {
            self.input_applied_at = now;
        }
        Some(Applied { gap, input_ack: sent_at.map(|sent_at| now - sent_at) })
    }

    pub(crate) fn sight(&mut self, sightings: Sightings) {
        for id in sightings.vanished {
            self.others.remove(&UnitId(id));
        }
        let tick = self.clock.as_ref().map_or(0, ZoneClock::newest_tick);
        for sighting in sightings.appeared {
            if let Some(packed) =
                sighting.state.first_chunk().filter(|_| self.others.len() < MAX_OTHERS)
            {
                let state = UnitState::unpack(packed);
                self.others.insert(
                    state.id,
                    Other::new(sighting.kind(), printable(&sighting.name), tick, state),
                );
            }
        }
    }
}
