//! Before a trip: near a gate the client dials ahead, and in it the trip starts.

use std::time::{Duration, Instant};

use waystone_game::{Land, Vec2};
use waystone_proto::{
    ZoneId,
    v1::{GateAhead, ZoneAddress, to_client::Message},
};

use super::{Presence, Traveller, trips::Route};
use crate::{Action, Requester, context::Context, realms::Realms};

/// Over two seconds at a run, and short of the middle, where idlers stand.
const DIAL_WITHIN_M: f32 = 8.5;
const HANG_UP_BEYOND_M: f32 = 12.0;
const SCOUT_AGAIN: Duration = Duration::from_secs(15);

/// What a client near a gate has been told to dial.
pub(super) struct Scouting {
    land: String,
    zone: Option<ZoneId>,
    again: Instant,
}

impl Traveller {
    pub(super) fn watch_gates(&mut self, is_serving: bool, realms: &mut Realms, cx: &mut Context) {
        let Presence::Playing = self.presence() else { return };
        let (land, body) = (realms.land(), realms[self.character].body);
        let Some(gate) = land.gate_at(body.position).filter(|_| !body.is_dead()) else {
            self.gate_rests_until = None;
            // A client dials ahead to one zone at a time, and a change of layer needs that.
            if is_serving && self.moving.is_none() {
                self.scout(body.position, land, cx);
            }
            return;
        };
        if self.gate_rests_until.is_none_or(|until| cx.now >= until) {
            let route = Route::Gate {
                arrival: gate.arrival(body.yaw, &land.content.rules).place(),
                doorstep: gate.doorstep(body.yaw, &land.content.rules).place(),
            };
            let dialled = self.scouting.as_ref().and_then(|scouting| scouting.zone.clone());
            self.start_trip(gate.to.clone(), route, dialled, Requester::Nobody, realms, cx);
        }
    }

    pub(super) fn on_gate_scouted(&mut self, to: Option<ZoneAddress>, cx: &mut Context) {
        if let Some(scouting) = &mut self.scouting {
            scouting.zone = to.as_ref().map(|to| to.zone.as_str().into());
            cx.tell(self.character, Message::GateAhead(GateAhead { to }));
        }
    }

    fn scout(&mut self, here: Vec2, land: &Land, cx: &mut Context) {
        let range = if self.scouting.is_some() { HANG_UP_BEYOND_M } else { DIAL_WITHIN_M };
        match (land.gate_within(here, range), &self.scouting) {
            (None, None) => {}
            (None, Some(_)) => {
                self.scouting = None;
                cx.tell(self.character, Message::GateAhead(GateAhead { to: None }));
            }
            (Some(gate), Some(scouting)) if scouting.land == gate.to && cx.now < scouting.again => {
            }
            (Some(gate), _) => {
                let again = cx.now + SCOUT_AGAIN;
                self.scouting = Some(Scouting { land: gate.to.clone(), zone: None, again });
                cx.act(Action::Scout { character: self.character, land: gate.to.clone() });
            }
        }
    }
}
