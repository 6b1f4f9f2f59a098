//! The client's decisions, with no socket or clock: join, play, cross, and rejoin.

mod asks;
mod combat;
mod fighting;
mod group_asks;
mod groups;
mod io;
mod joining;
mod playing;
mod quests;
mod recovery;
mod requests;
mod steering;
#[cfg(test)]
mod tests;

use std::{collections::VecDeque, sync::Arc, time::Duration};

use rand::rngs::SmallRng;
use waystone_game::Land;
use waystone_proto::v1::{Leave, Ready, Way, ZoneAddress, to_zone};
use web_time::Instant;

pub use asks::Ask;
pub use combat::Combat;
pub use group_asks::{Group, GroupAsk};
pub use groups::GroupNews;
pub use io::{Action, Ending, Event, LinkId, Loss, Notice, Sample, Trouble, Wanted};
pub use quests::QuestNews;
use recovery::Recovery;
use requests::Requests;
pub use requests::{AskError, RequestId};
pub use steering::SteerError;
use steering::Steering;

use crate::Scene;

const LEAVE_DEADLINE: Duration = Duration::from_secs(5);

struct Link {
    id: LinkId,
    to: ZoneAddress,
    /// `None` until the zone has greeted us.
    land: Option<Arc<Land>>,
}

enum Phase {
    /// The gateway is being asked.
    Routing,
    /// Waiting to ask the gateway again.
    Waiting {
        until: Instant,
    },
    Joining {
        link: Link,
        ticket: Vec<u8>,
        way: Way,
        deadline: Instant,
    },
    Playing {
        link: Link,
        silent_ticks: u32,
    },
    /// The zone is saving.
    Leaving {
        link: Link,
        deadline: Instant,
    },
    Closed(Ending),
}

impl Phase {
    fn link(&self) -> Option<&Link> {
        match self {
            Self::Joining { link, .. }
            | Self::Playing { link, .. }
            | Self::Leaving { link, .. } => Some(link),
            Self::Routing | Self::Waiting { .. } | Self::Closed(_) => None,
        }
    }
}

/// One character's time in one world, over however many zones and connections it takes.
pub struct Session {
    world: String,
    phase: Phase,
    /// The scene outlasts its connection, so that there is something to show while rejoining.
    scene: Option<Scene>,
    /// A connection opened in advance, because a gate is near.
    ahead: Option<Link>,
    steering: Steering,
    wants_to_dodge: bool,
    requests: Requests,
    /// `None` until the first arrival.
    quests_told: Option<quests::Told>,
    /// During a trip: when the source last applied a new input.
    trip_began: Option<Instant>,
    /// The destination land, from a departure until the next arrival in any land.
    bound_for: Option<String>,
    recovery: Option<Recovery>,

    looks_at_others: bool,
    has_shaky_hand: bool,
    links_made: u32,
    now: Instant,
    rng: SmallRng,
    actions: VecDeque<Action>,
}

impl Session {
    pub fn new(world: String, rng: SmallRng, now: Instant) -> Self {
        let mut session = Self {
            world,
            phase: Phase::Routing,
            scene: None,
            ahead: None,
            steering: Steering::default(),
            wants_to_dodge: false,
            requests: Requests::default(),
            quests_told: None,
            trip_began: None,
            bound_for: None,
            recovery: None,
            looks_at_others: true,
            has_shaky_hand: false,
            links_made: 0,
            now,
            rng,
            actions: VecDeque::new(),
        };
        session.route();
        session
    }

    pub fn handle(&mut self, event: Event, now: Instant) {
        self.now = now;
        let current = self.phase.link().map(|link| link.id);
        match event {
            Event::Routed(result) => self.on_routed(result),
            Event::Linked(id, land) => self.on_linked(id, land),
            Event::Message(id, message) if current == Some(id) => self.on_message(message),
            Event::Snapshot(id, datagram) if current == Some(id) => self.on_snapshot(&datagram),
            Event::Lost(id, loss) if current == Some(id) => self.on_lost(loss),
            Event::Lost(id, _) => drop(self.ahead.take_if(|ahead| ahead.id == id)),
            Event::Message(..) | Event::Snapshot(..) => {}
        }
    }

    /// Twenty times a second.
    pub fn tick(&mut self, now: Instant) {
        self.now = now;
        match self.phase {
            Phase::Playing { .. } => self.play(),
            Phase::Waiting { until } if now >= until => self.route(),
            Phase::Joining { deadline, .. } if now >= deadline => {
                self.on_lost(Loss::Broken("the zone did not let us in".to_owned()));
            }
            // A change of layer does not stop the player.
            Phase::Joining { way: Way::Layer, .. }
                if self.scene.as_ref().is_some_and(Scene::takes_input_in_transit) =>
            {
                self.make_input()
            }
            Phase::Leaving { deadline, .. } if now >= deadline => self.close(Ending::LoggedOut),
            _ => {}
        }
    }

    /// Between ticks and events, so that a request is timed from when it is made.
    pub fn set_time(&mut self, now: Instant) {
        self.now = now;
    }

    pub fn poll_action(&mut self) -> Option<Action> {
        self.actions.pop_front()
    }

    pub fn has_actions(&self) -> bool {
        !self.actions.is_empty()
    }

    pub fn scene(&self) -> Option<&Scene> {
        self.scene.as_ref()
    }

    pub fn is_playing(&self) -> bool {
        matches!(self.phase, Phase::Playing { .. })
    }

    pub fn ending(&self) -> Option<&Ending> {
        match &self.phase {
            Phase::Closed(ending) => Some(ending),
            _ => None,
        }
    }

    /// The land behind the gate nearby, for a window to prepare.
    pub fn land_ahead(&self) -> Option<&Arc<Land>> {
        self.ahead.as_ref()?.land.as_ref()
    }

    /// Stops tracking other units, for a bot that never looks at them. The zone sends just as much,
    /// and the session discards it.
    pub fn disregard_others(&mut self) {
        self.looks_at_others = false;
    }

    /// Turns a little to either side in every tick, as a hand on a mouse does. For a load test.
    pub fn steer_by_hand(&mut self) {
        self.has_shaky_hand = true;
    }

    /// Tells the zone that the client is now showing its land.
    pub fn ready(&mut self) {
        self.send(to_zone::Message::Ready(Ready {}));
    }

    /// Ends in [`Notice::Closed`], once the zone has saved.
    pub fn log_out(&mut self, now: Instant) {
        self.send(to_zone::Message::Leave(Leave {}));
        match std::mem::replace(&mut self.phase, Phase::Routing) {
            Phase::Playing { link, .. } => {
                self.phase = Phase::Leaving { link, deadline: now + LEAVE_DEADLINE }
            }
            phase @ (Phase::Leaving { .. } | Phase::Closed(_)) => self.phase = phase,
            phase => {
                self.phase = phase;
                self.close(Ending::LoggedOut);
            }
        }
    }

    fn send(&mut self, message: to_zone::Message) {
        if let Phase::Playing { link, .. } = &self.phase {
            self.actions.push_back(Action::Send(link.id, message));
        }
    }

    fn notify(&mut self, notice: Notice) {
        self.actions.push_back(Action::Notify(notice));
    }

    fn measure(&mut self, sample: Sample) {
        self.actions.push_back(Action::Measure(sample));
    }

    /// Closes the current phase's connection, if it has one, and enters `next`.
    fn hang_up_and(&mut self, next: Phase) {
        let left = std::mem::replace(&mut self.phase, next);
        self.actions.extend(left.link().map(|link| Action::HangUp(link.id)));
    }

    fn close(&mut self, ending: Ending) {
        self.abandon_requests();
        self.dial_ahead(None);
        self.hang_up_and(Phase::Closed(ending.clone()));
        self.notify(Notice::Closed(ending));
    }
}
