//! What a bot does with its time.

use std::{str::FromStr, time::Duration};

use rand::{RngExt, rngs::SmallRng, seq::IndexedRandom};
use serde::Serialize;
use tokio::time::Instant;
use waystone_game::{Vec2, heading};
use waystone_proto::Yaw;
use waystone_session::{Notice, Session};

const WANDER_RADIUS_M: f32 = 170.0;
const CROWD_RADIUS_M: f32 = 30.0;
const CROSS_EVERY: Duration = Duration::from_secs(5);
/// Between trips a `gates` bot keeps this near, so that it can be on time for the next.
const GATE_YARD_M: f32 = 4.5;
/// Places that cannot be reached are passed over, up to this many a thought.
const TRIES: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Behaviour {
    Wander,
    Crowd,
    Gates,
}

impl FromStr for Behaviour {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "wander" => Ok(Self::Wander),
            "crowd" => Ok(Self::Crowd),
            "gates" => Ok(Self::Gates),
            _ => Err("the behaviours are wander, crowd and gates"),
        }
    }
}

#[derive(PartialEq)]
enum Doing {
    Nothing,
    Running,
    Crossing,
}

pub(crate) struct Mind {
    behaviour: Behaviour,
    rng: SmallRng,
    doing: Doing,
    next_crossing: Instant,
}

impl Mind {
    pub(crate) fn new(behaviour: Behaviour, mut rng: SmallRng, now: Instant) -> Self {
        // Bots that start together should not cross together.
        let next_crossing = now + CROSS_EVERY.mul_f32(rng.random());
        Self { behaviour, rng, doing: Doing::Nothing, next_crossing }
    }

    pub(crate) fn hear(&mut self, notice: &Notice) {
        match notice {
            // Standing in the gate is not yet being through it.
            Notice::Reached if self.doing == Doing::Crossing => {}
            Notice::Reconnecting(_) => {}
            _ => self.doing = Doing::Nothing,
        }
    }

    pub(crate) fn think(&mut self, session: &mut Session, now: Instant) {
        let Some(scene) = session.scene().filter(|_| session.is_playing()) else { return };
        let (land, position) = (scene.land.clone(), scene.body().position);

        if self.behaviour == Behaviour::Gates
            && self.doing != Doing::Crossing
            && now >= self.next_crossing
        {
            self.next_crossing = (self.next_crossing + CROSS_EVERY).max(now);
            let gate = land
                .gate_within(position, GATE_YARD_M * 2.0)
                .or(land.plan.gates.choose(&mut self.rng));
            if gate.is_some_and(|gate| session.run_through_gate(&gate.to).is_ok()) {
                self.doing = Doing::Crossing;
            }
        }
        if self.doing == Doing::Nothing {
            let (middle, radius) = match self.behaviour {
                Behaviour::Wander => (Vec2::ZERO, WANDER_RADIUS_M),
                Behaviour::Crowd => (Vec2::ZERO, CROWD_RADIUS_M),
                Behaviour::Gates => (
                    land.gate_within(position, f32::MAX).map_or(position, |gate| gate.at),
                    GATE_YARD_M,
                ),
            };
            let mut places = (0..TRIES).map(|_| middle + somewhere_within(radius, &mut self.rng));
            if places.any(|to| land.gate_within(to, 2.7).is_none() && session.run_to(to).is_ok()) {
                self.doing = Doing::Running;
            }
        }
    }
}

/// Evenly over a disc.
fn somewhere_within(radius: f32, rng: &mut SmallRng) -> Vec2 {
    heading(Yaw(rng.random())) * radius * rng.random::<f32>().sqrt()
}
