//! What a click on the land does, and running to things in order to use them.

use glam::Vec2;
use waystone_game::{Land, objects::Destination};
use waystone_proto::Input;
use waystone_session::{Ask, Session};
use winit::event::MouseButton;

use super::View;
use crate::ui::{map::WorldMap, nameplates::Subject, panel::Panel, social::Intent};

const STOPS_AT_SHARE_OF_REACH: f32 = 0.6;
/// A click on a trunk or in the shallows ends up to this far short of it.
const STOPS_SHORT_M: u8 = 6;

/// Where the player is running after a click, and what they will use there.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) to: Vec2,
    pub(super) subject: Option<Subject>,
}

impl View {
    /// The left button targets a monster or a player. The right attacks the one, and opens the other's menu.
    pub(super) fn click(&mut self, subject: Subject, button: MouseButton, session: &mut Session) {
        let Some(scene) = session.scene() else { return };
        let is_right = button == MouseButton::Right;
        match (subject, subject.place(scene)) {
            (_, Some((spot, reach_m))) => self.go_to(subject, spot, reach_m, session),
            (Subject::Unit(id), None) => match scene.other(id) {
                Some(it) if scene.is_foe(it) && (is_right || scene.target == Some(id)) => {
                    self.attack(id, session)
                }
                Some(player) if player.is_player() && is_right => {
                    self.social.intents.push(Intent::OpenMenu(player.name.clone()))
                }
                _ => session.prefer_target(Some(id)),
            },
            (_, None) => {}
        }
    }

    pub(super) fn run_to(&mut self, spot: Vec2, session: &mut Session) {
        let Some(scene) = session.scene() else { return };
        let to = footing(&scene.land, spot, scene.body().position);
        self.start(Run { to, subject: None }, to, session);
    }

    /// Acts at once if it is in reach, and otherwise when the run there has ended.
    fn go_to(&mut self, subject: Subject, spot: Vec2, reach_m: f32, session: &mut Session) {
        let Some(scene) = session.scene() else { return };
        let from_it = scene.body().position - spot;
        if from_it.length() <= reach_m {
            return self.act_on(subject, session);
        }
        let beside = spot + from_it.normalize() * reach_m * STOPS_AT_SHARE_OF_REACH;
        let end = if scene.land.is_walkable(beside) { beside } else { spot };
        self.start(Run { to: spot, subject: Some(subject) }, end, session);
    }

    /// Unless a key is steering.
    fn start(&mut self, run: Run, end: Vec2, session: &mut Session) {
        if self.controls.input() == Input::default() {
            match session.run_to(end) {
                Ok(()) => (self.run, self.chase) = (Some(run), None),
                Err(cause) => self.banners.remark(cause),
            }
        }
    }

    pub(super) fn act_on(&mut self, subject: Subject, session: &mut Session) {
        let Some(scene) = session.scene() else { return };
        let content = &scene.land.content;
        match subject {
            Subject::Unit(id) => {
                if let Some(npc) = scene.other(id).and_then(|npc| content.npc(&npc.name)).cloned() {
                    self.open(None);
                    self.dialog.begin(npc, session);
                }
            }
            Subject::Thing(object) => {
                let item = scene.ground.get(object).and_then(|(it, _)| content.items.get(it.item));
                if item.is_some_and(|item| item.fixed) {
                    self.bag.look_in(object);
                } else {
                    self.ask(session, Ask::Move { object, count: None, to: Destination::BAG });
                }
            }
            Subject::Node(number) => self.ask(session, Ask::Gather(number)),
            Subject::Lever(number) => self.ask(session, Ask::Pull(number)),
            Subject::Waystone(_) => self.toggle(Panel::Map(WorldMap::default())),
        }
    }
}

/// The first ground that can be stood on, going from `spot` back towards the player.
fn footing(land: &Land, spot: Vec2, player: Vec2) -> Vec2 {
    let mut steps = (0..=STOPS_SHORT_M).map(|metres| spot.move_towards(player, metres.into()));
    steps.find(|step| land.is_walkable(*step)).unwrap_or(spot)
}
