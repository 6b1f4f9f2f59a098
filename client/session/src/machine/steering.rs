//! Where each tick's input comes from: held keys, or a route.

use waystone_game::{Progress, Route, Vec2};
use waystone_proto::Input;

use super::{Notice, Session};
use crate::Scene;

pub(super) enum Steering {
    Held(Input),
    Following {
        route: Route,
        to: Vec2,
    },
    /// At the route's end, until the zone has applied this input.
    Settling {
        last_input: u32,
    },
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SteerError {
    #[error("not in play yet")]
    NotPlaying,
    #[error("there is no way to walk there")]
    NoWay,
    #[error("there is no gate to {land:?} here; {others}")]
    NoGate { land: String, others: String },
}

impl Default for Steering {
    fn default() -> Self {
        Self::Held(Input::default())
    }
}

impl Steering {
    pub(super) fn held(&self) -> Input {
        match self {
            Self::Held(input) => *input,
            _ => Input::default(),
        }
    }

    pub(super) fn next_input(&mut self, scene: &Scene) -> (Input, Option<Notice>) {
        let notice = match self {
            Self::Held(input) => return (*input, None),
            Self::Following { route, .. } => match route.follow(&scene.land, scene.body().position)
            {
                Progress::Going(input) => return (input, None),
                Progress::Arrived => {
                    *self = Self::Settling { last_input: scene.newest_input() };
                    return (Input::default(), None);
                }
                Progress::Stuck => Notice::Stuck,
            },
            Self::Settling { last_input } if scene.is_acknowledged(*last_input) => Notice::Reached,
            Self::Settling { .. } => return (Input::default(), None),
        };
        *self = Self::default();
        (Input::default(), Some(notice))
    }

    /// Held keys always carry over to a new zone.
    pub(super) fn arrive(&mut self, scene: &Scene, keeps_route: bool) {
        match self {
            Self::Held(_) => {}
            _ if !keeps_route => *self = Self::default(),
            Self::Settling { last_input } => *last_input = scene.newest_input(),
            Self::Following { route, to } => {
                if let Some(fresh) = Route::to(&scene.land, scene.body().position, *to) {
                    *route = fresh;
                }
            }
        }
    }
}

impl Session {
    /// Applies on every tick until something else is asked for, across gates too.
    pub fn hold(&mut self, input: Input) {
        self.steering = Steering::Held(input);
    }

    /// Ends in [`Notice::Reached`] or [`Notice::Stuck`], unless it leads to another land.
    pub fn run_to(&mut self, to: Vec2) -> Result<(), SteerError> {
        let scene = self.scene.as_ref().ok_or(SteerError::NotPlaying)?;
        let route = Route::to(&scene.land, scene.body().position, to).ok_or(SteerError::NoWay)?;
        self.steering = Steering::Following { route, to };
        Ok(())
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
