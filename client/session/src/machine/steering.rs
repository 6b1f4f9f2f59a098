//! Where each tick's input comes from: held keys, a route or a timed attack.

use std::time::Duration;

use waystone_game::{Progress, Route, Vec2};
use waystone_proto::{Input, Yaw, limits::TICK, v1::Denial};

use super::{Notice, Session};
use crate::Scene;

/// A push can leave a body where its route no longer works.
const REPLANS: u32 = 3;
/// A tenth of a degree.
const WAVER: u16 = 18;

pub(super) enum Steering {
    /// `tapped` keeps an attack that was pressed and released between two ticks.
    Held {
        input: Input,
        tapped: bool,
    },
    Following {
        route: Route,
        to: Vec2,
        replans: u32,
    },
    Attacking {
        ticks: u32,
    },
    /// Waiting for the zone to apply this input, the last one that did anything.
    Settling {
        last_input: u32,
    },
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SteerError {
    #[error("not in play yet")]
    NotPlaying,
    #[error("you are dead")]
    Dead,
    #[error(transparent)]
    Denied(#[from] Denial),
    #[error("there is no way to walk there")]
    NoWay,
    #[error("there is no gate to {land:?} here; {others}")]
    NoGate { land: String, others: String },
}

impl Default for Steering {
    fn default() -> Self {
        Self::Held { input: Input::default(), tapped: false }
    }
}

impl Steering {
    pub(super) fn held(&self) -> Input {
        match self {
            Self::Held { input, .. } => *input,
            _ => Input::default(),
        }
    }

    /// Whether a swing of the session's own would hold nothing up.
    pub(super) fn is_at_ease(&self) -> bool {
        matches!(self, Self::Held { .. })
    }

    pub(super) fn next_input(&mut self, scene: &Scene) -> (Input, Option<Notice>) {
        let (body, stand) = (scene.body(), Input::default());
        let settling = Self::Settling { last_input: scene.newest_input() };
        match self {
            Self::Held { input, tapped } => {
                return (Input { attack: input.attack | std::mem::take(tapped), ..*input }, None);
            }
            Self::Attacking { ticks: ticks @ 1.. } => {
                *ticks -= 1;
                return (Input::ATTACK, None);
            }
            Self::Attacking { .. } if body.restraints.swing_ms.is_none() => *self = settling,
            Self::Following { route, to, replans } if body.is_free(scene.weapon()) => {
                match route.follow(&scene.land, body.position) {
                    Progress::Going(input) => return (keep_heading(input, body.yaw), None),
                    Progress::Arrived => *self = settling,
                    Progress::Stuck => {
                        match Route::to(&scene.land, body.position, *to).filter(|_| *replans > 0) {
                            Some(fresh) => (*route, *replans) = (fresh, *replans - 1),
                            None => return self.end_with(Notice::Stuck),
                        }
                    }
                }
            }
            Self::Settling { last_input } if scene.is_acknowledged(*last_input) => {
                return self.end_with(Notice::Reached);
            }
            _ => {}
        }
        (stand, None)
    }

    /// Held keys always carry over to a new zone.
    pub(super) fn arrive(&mut self, scene: &Scene, keeps_plans: bool) {
        match self {
            _ if !keeps_plans => self.drop_plans(),
            Self::Settling { last_input } => *last_input = scene.newest_input(),
            Self::Following { route, to, .. } => {
                if let Some(fresh) = Route::to(&scene.land, scene.body().position, *to) {
                    *route = fresh;
                }
            }
            Self::Held { .. } | Self::Attacking { .. } => {}
        }
    }

    pub(super) fn drop_plans(&mut self) {
        if !matches!(self, Self::Held { .. }) {
            *self = Self::default();
        }
    }

    fn end_with(&mut self, notice: Notice) -> (Input, Option<Notice>) {
        *self = Self::default();
        (Input::default(), Some(notice))
    }
}

/// A route's heading wavers by rounding. To follow that would make every input a change.
fn keep_heading(input: Input, heading: Yaw) -> Input {
    let turn = input.yaw.0.wrapping_sub(heading.0).cast_signed().unsigned_abs();
    if turn <= WAVER { Input { yaw: heading, ..input } } else { input }
}

impl Session {
    /// Applies on every tick until something else is asked for, across gates too.
    pub fn hold(&mut self, input: Input) {
        let tapped = match self.steering {
            Steering::Held { input: before, tapped } => tapped || input.attack && !before.attack,
            _ => input.attack,
        };
        self.steering = Steering::Held { input, tapped };
    }

    /// Ends in [`Notice::Reached`], [`Notice::Stuck`] or [`Notice::Died`], unless it leads to
    /// another land.
    pub fn run_to(&mut self, to: Vec2) -> Result<(), SteerError> {
        let scene = self.living_scene()?;
        let route = Route::to(&scene.land, scene.body().position, to).ok_or(SteerError::NoWay)?;
        self.follow(route, to);
        Ok(())
    }

    /// Like [`Self::run_to`], with a route that the caller planned without locking the session.
    pub fn follow(&mut self, route: Route, to: Vec2) {
        self.steering = Steering::Following { route, to, replans: REPLANS };
    }

    /// Holds attack, and lets the last swing finish. Ends in [`Notice::Reached`] or [`Notice::Died`].
    pub fn attack_for(&mut self, time: Duration) -> Result<(), SteerError> {
        self.living_scene()?;
        self.steering =
            Steering::Attacking { ticks: (time.div_duration_f32(TICK).round() as u32).max(1) };
        Ok(())
    }

    pub(super) fn living_scene(&self) -> Result<&Scene, SteerError> {
        let scene = self.scene.as_ref().ok_or(SteerError::NotPlaying)?;
        if scene.body().is_dead() { Err(SteerError::Dead) } else { Ok(scene) }
    }

    /// Runs into the gate, which then answers with [`Notice::Arrived`] or [`Notice::GateShut`].
    pub fn run_through_gate(&mut self, land: &str) -> Result<(), SteerError> {
        let here = &self.scene.as_ref().ok_or(SteerError::NotPlaying)?.land;
        let Some(gate) = here.gate_to(land) else {
            let known: Vec<_> = here.plan.gates.iter().map(|gate| gate.to.as_str()).collect();
            let others = match &known[..] {
                [] => "this land has no gates".to_owned(),
                _ => format!("the gates lead to {}", known.join(", ")),
            };
            return Err(SteerError::NoGate { land: land.to_owned(), others });
        };
        self.run_to(gate.at)
    }
}
