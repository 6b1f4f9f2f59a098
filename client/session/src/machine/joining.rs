//! From a ticket to play. A login, a trip and a rejoin all come this way.

use std::{sync::Arc, time::Duration};

use waystone_game::Land;
use waystone_proto::{
    same_name,
    v1::{Inputs, Join, Passage, Resumed, Target, Way, Welcome, ZoneAddress, to_zone},
};

use super::{Action, Link, LinkId, Notice, Phase, Sample, Session};
use crate::Scene;

/// Long enough for a slow link to download new content.
const DIAL_DEADLINE: Duration = Duration::from_secs(15);
/// A little longer than the zone's own deadline, so that the zone's reason arrives first.
const WELCOME_DEADLINE: Duration = Duration::from_secs(5);

impl Session {
    /// Connects in advance to the zone behind a nearby gate. `None` closes any such connection.
    pub(super) fn dial_ahead(&mut self, to: Option<ZoneAddress>) {
        if self.ahead.as_ref().map(|ahead| peer(&ahead.to)) != to.as_ref().map(peer) {
            self.actions.extend(self.ahead.take().map(|ahead| Action::HangUp(ahead.id)));
            self.ahead = to.map(|to| self.dial(to));
        }
    }

    pub(super) fn join(&mut self, passage: Passage) {
        let way = passage.way();
        let to = passage.to.unwrap_or_default();
        let link = self
            .ahead
            .take_if(|ahead| peer(&ahead.to) == peer(&to))
            .unwrap_or_else(|| self.dial(to));
        self.dial_ahead(None);
        let deadline = self.now + DIAL_DEADLINE;
        self.hang_up_and(Phase::Joining { link, ticket: passage.ticket, way, deadline });
        self.present_ticket();
    }

    pub(super) fn on_linked(&mut self, id: LinkId, land: Arc<Land>) {
        match (&mut self.phase, &mut self.ahead) {
            (Phase::Joining { link, .. }, _) if link.id == id => {
                link.land = Some(land);
                self.present_ticket();
            }
            (_, Some(ahead)) if ahead.id == id => ahead.land = Some(land),
            _ => {}
        }
    }

    pub(super) fn on_welcome(&mut self, mut welcome: Welcome) {
        let Phase::Joining { link: Link { id, to, land: Some(land) }, way, .. } = &self.phase
        else {
            return;
        };
        let link = Link { id: *id, to: to.clone(), land: Some(land.clone()) };
        let (way, resumed) = (*way, welcome.resumed.take());
        self.requests.heard = self.requests.heard.max(Some(welcome.heard));
        self.requests.heard_inbox = self.requests.heard_inbox.max(welcome.heard_inbox);
        let arrival =
            Sample::Arrival { land: land.clone(), way, own: welcome.own.unwrap_or_default() };
        let mut scene = Scene::new(land.clone(), to.zone.as_str().into(), welcome, self.now);
        self.measure(arrival);
        let same_land =
            self.scene.as_ref().is_some_and(|from| from.land.name() == scene.land.name());
        self.leave_scene_for(&mut scene, way, resumed);

        self.notify(Notice::Arrived {
            land: scene.land.name().to_owned(),
            zone: scene.zone.clone(),
            way,
        });
        let turned_back = self.bound_for.take().filter(|land| !same_name(land, scene.land.name()));

        self.steering.arrive(&scene, same_land && turned_back.is_none() && way != Way::Teleport);
        if let Some(land) = turned_back {
            let message = format!("the trip to {land} did not go through");
            self.notify(Notice::GateShut { land, message });
        }

        let target = scene.target;
        self.scene = Some(scene);
        self.review_quests();
        self.phase = Phase::Playing { link, silent_ticks: 0 };
        self.recovery = None;
        if way == Way::Layer {
            // Either may have changed on the way.
            target.inspect(|target| self.send(to_zone::Message::Target(Target { unit: target.0 })));
            self.send_inputs();
        }
        self.ask_again();
    }

    /// Gives the next scene what outlasts this one, and tells the player of what does not.
    fn leave_scene_for(&mut self, next: &mut Scene, way: Way, resumed: Option<Resumed>) {
        let mut left = self.scene.take();
        let (trade, duel) =
            left.as_ref().map(|left| (left.trade.clone(), left.duel.clone())).unwrap_or_default();
        next.groups =
            left.as_mut().map(|left| std::mem::take(&mut left.groups)).unwrap_or_default();
        match left.filter(|_| way == Way::Layer) {
            Some(left) => next.carry_on(left, resumed, self.now),
            // The zone already has this input: it was sent with the ticket.
            None => next.predict(self.steering.held(), self.now),
        }
        self.drop_trade(trade.filter(|_| next.trade.is_none()));
        self.drop_duel(duel.filter(|_| next.duel.is_none()));
    }

    fn present_ticket(&mut self) {
        if let Phase::Joining { link: Link { id, land: Some(_), .. }, ticket, deadline, way } =
            &mut self.phase
        {
            let inputs = match self.scene.as_ref().filter(|_| *way == Way::Layer) {
                Some(scene) => scene.unacknowledged(),
                None => Inputs {
                    newest: 1,
                    packed: vec![self.steering.held().pack()],
                    ..Inputs::default()
                },
            };
            let join = Join {
                ticket: std::mem::take(ticket),
                inputs: Some(inputs),
                heard: self.requests.heard,
                heard_inbox: self.requests.heard_inbox,
            };
            self.actions.push_back(Action::Send(*id, to_zone::Message::Join(join)));
            *deadline = self.now + WELCOME_DEADLINE;
        }
    }

    fn dial(&mut self, to: ZoneAddress) -> Link {
        self.links_made += 1;
        let id = LinkId(self.links_made);
        self.actions.push_back(Action::Dial(id, to.clone()));
        Link { id, to, land: None }
    }
}

/// What makes a connection the right one. It stays so when the certificates for browsers change.
fn peer(to: &ZoneAddress) -> (&str, &str, &[u8]) {
    (&to.zone, &to.address, &to.fingerprint)
}
