//! Ending a zone. In a drain every group moves to the same spot in another layer, whatever it is doing.

use std::time::{Duration, Instant};

use waystone_proto::{CharacterId, CloseReason};

use super::{Mode, Travel, itinerary::Itinerary, moves::Cause};
use crate::{
    Action, Layer, Note, Requester,
    context::Context,
    realms::{Group, Realms},
    signal::Signal,
};

/// Those whose move came to nothing, or who have come since, are planned for this often.
const PLAN_EVERY: Duration = Duration::from_secs(1);
/// Someone who was given a seat just before the drain began is let in, and then moved on.
const WAIT_FOR_SEATED: Duration = Duration::from_secs(3);

pub(super) struct Drain {
    began: Instant,
    /// `None` while the other layers are being asked.
    next_plan: Option<Instant>,
    /// The one layer that takes everyone, if there is one.
    successor: Option<String>,
}

impl Travel {
    pub(crate) fn drain(&mut self, cx: &mut Context) {
        if self.is_serving() {
            self.mode =
                Mode::Draining(Drain { began: cx.now, next_plan: Some(cx.now), successor: None });
            cx.act(Action::Heartbeat);
            cx.note(Note::Draining { players: self.players() });
        }
    }

    pub(crate) fn stop(&mut self, realms: &mut Realms, cx: &mut Context) {
        self.mode = Mode::Stopping;
        self.seats.clear();
        cx.signal(Signal::Stopping);
        for traveller in self.travellers.values_mut() {
            traveller.leave(CloseReason::ZoneStopping, realms, cx);
        }
    }

    /// Each tick: goes on with a drain, or gives up a land that has stood empty.
    /// A zone `is_vacant` if nobody is in it, coming in, or still connected after departing.
    pub(crate) fn wind_down(&mut self, is_vacant: bool, realms: &mut Realms, cx: &mut Context) {
        match &mut self.mode {
            Mode::Serving if !is_vacant || !self.seats.is_empty() => self.last_occupied = cx.now,
            Mode::Serving => {
                if cx.config.idle_limit.is_some_and(|limit| cx.now - self.last_occupied >= limit) {
                    cx.note(Note::StoodEmpty);
                    self.stop(realms, cx);
                }
            }
            Mode::Draining(drain) => {
                let elapsed = cx.now - drain.began;
                let nobody_is_coming = self.seats.is_empty() || elapsed > WAIT_FOR_SEATED;
                if elapsed >= cx.config.drain_deadline || is_vacant && nobody_is_coming {
                    self.stop(realms, cx);
                } else if self.travellers.values().any(|it| it.is_free_to_move())
                    && drain.next_plan.take_if(|at| *at <= cx.now).is_some()
                {
                    cx.act(Action::FindLayers);
                }
            }
            Mode::Stopping => {}
        }
    }

    pub(crate) fn on_layers_found(
        &mut self,
        layers: Vec<Layer>,
        bonds: &[[CharacterId; 2]],
        realms: &Realms,
        cx: &mut Context,
    ) {
        let Mode::Draining(drain) = &mut self.mode else { return };
        let mut crowds: Vec<Vec<Group>> = realms.crowds(bonds).collect();
        for group in crowds.iter_mut().flatten() {
            group.members.retain(|member| self.travellers[member].is_free_to_move());
        }
        let (elapsed, has_party) = (cx.now - drain.began, |member| realms[member].party.is_some());
        let time_left = cx.config.drain_deadline.saturating_sub(elapsed);
        let itinerary = Itinerary::new(
            crowds,
            layers,
            drain.successor.as_deref(),
            elapsed >= time_left,
            has_party,
        );
        (drain.successor, drain.next_plan) = (itinerary.successor, Some(cx.now + PLAN_EVERY));
        self.begin_moves(itinerary.moves, Cause::Drain, Requester::Nobody, time_left / 2, cx);
    }
}
