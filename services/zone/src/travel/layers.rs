//! Moving a player to the same spot in another layer: for a drain, an operator, a friend, or a
//! thing that this layer does not know.

use std::time::{Duration, Instant};

use waystone_game::{Land, Unit};
use waystone_proto::{
    CharacterId, ZoneId, same_name,
    v1::{Denial, GateAhead, ZoneAddress, to_client::Message},
};

use super::{Presence, Travel, Traveller, trips::Route};
use crate::{Action, Requester, context::Context, realms::Realms};

/// For the client to connect to its next layer, so that the move itself is one round trip.
const TIME_TO_DIAL: Duration = Duration::from_millis(400);
/// After a try that came to nothing, a drain leaves the player alone for this long.
const REST: Duration = Duration::from_secs(1);

pub(super) enum LayerChange {
    None,
    /// A drain is looking for a layer.
    Scouting,
    Dialling {
        zone: ZoneId,
        until: Instant,
        requester: Requester,
    },
    Resting {
        until: Instant,
    },
}

/// Who may change layer. Monsters stay behind and a save brings the dead back, so until a drain runs
/// short of time, a change must be no way out of a fight or of lying dead.
#[derive(Clone, Copy, Default)]
pub(super) struct Urgency {
    pub(super) moves_fighters: bool,
    pub(super) moves_the_dead: bool,
}

impl Urgency {
    pub(super) fn allows(self, unit: &Unit) -> Result<(), Denial> {
        if unit.body.is_dead() && !self.moves_the_dead {
            Err(Denial::Dead)
        } else if unit.is_in_a_fight() && !self.moves_fighters {
            Err(Denial::InAFight)
        } else {
            Ok(())
        }
    }
}

impl Travel {
    /// False if it is refused at once.
    pub(crate) fn change_layer(
        &mut self,
        character: CharacterId,
        to: ZoneAddress,
        requester: Requester,
        realms: &Realms,
        cx: &mut Context,
    ) -> bool {
        let Some(traveller) = self.travellers.get_mut(&character) else {
            cx.answer(requester, Err(Denial::OnTheMove));
            return false;
        };
        let denial = match (traveller.presence(), &traveller.layer_change) {
            _ if !same_name(&to.land, realms.land().name()) => Denial::OtherLand,
            _ if to.zone == cx.config.id.as_str() => Denial::SameLayer,
            _ if let Err(denial) = Urgency::default().allows(&realms[character]) => denial,
            (Presence::Playing, LayerChange::None | LayerChange::Resting { .. }) => {
                traveller.dial_layer(to, requester, cx);
                return true;
            }
            _ => Denial::OnTheMove,
        };
        cx.answer(requester, Err(denial));
        false
    }
}

impl Traveller {
    pub(super) fn scout_layer(&mut self, land: &Land, cx: &mut Context) {
        self.layer_change = LayerChange::Scouting;
        cx.act(Action::Scout {
            character: self.character,
            land: land.name().to_owned(),
            wake: true,
        });
    }

    pub(super) fn on_layer_scouted(
        &mut self,
        to: Option<ZoneAddress>,
        land: &Land,
        cx: &mut Context,
    ) {
        // An answer about a gate may still have been on its way when the drain began.
        let LayerChange::Scouting = self.layer_change else { return };
        match to.filter(|to| same_name(&to.land, land.name())) {
            Some(to) => self.dial_layer(to, Requester::Nobody, cx),
            None => self.layer_change = LayerChange::Resting { until: cx.now + REST },
        }
    }

    pub(super) fn change_layer_if_dialled(
        &mut self,
        urgency: Urgency,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        match &self.layer_change {
            LayerChange::Resting { until } if cx.now >= *until => {
                self.layer_change = LayerChange::None
            }
            LayerChange::Dialling { zone, until, requester } if cx.now >= *until => {
                let (zone, requester) = (Some(zone.clone()), *requester);
                self.layer_change = LayerChange::Resting { until: cx.now + REST };
                // They may have died or begun a fight while their client dialled.
                if let Err(denial) = urgency.allows(&realms[self.character]) {
                    cx.answer(requester, Err(denial));
                } else if let Presence::Playing = self.presence() {
                    let land = realms.land().name().to_owned();
                    self.start_trip(land, Route::Layer, zone, requester, realms, cx);
                } else {
                    cx.answer(requester, Err(Denial::OnTheMove));
                }
            }
            _ => {}
        }
    }

    fn dial_layer(&mut self, to: ZoneAddress, requester: Requester, cx: &mut Context) {
        let (zone, until) = (to.zone.as_str().into(), cx.now + TIME_TO_DIAL);
        self.layer_change = LayerChange::Dialling { zone, until, requester };
        // A client dials ahead to one zone at a time.
        self.scouting = None;
        cx.tell(self.character, Message::GateAhead(GateAhead { to: Some(to) }));
    }
}
