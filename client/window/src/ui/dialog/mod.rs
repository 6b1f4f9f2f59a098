//! Talking to an NPC: their lines, their quests, and the way to their shop, bank or training.

mod greeting;
mod quest_page;
mod speech;

use std::sync::Arc;

use egui::{Align2, Response};
use waystone_game::{
    QuestState,
    content::{Npc, Quest},
};
use waystone_proto::v1::{Channel, Line};
use waystone_session::{RequestId, Scene, Session};
use web_time::Instant;

use quest_page::QuestPage;
use speech::Speech;

use super::{
    FrameContext, focus,
    panel::Panel,
    widgets::{pinned, room_in_a_panel, titled},
};

#[derive(Default)]
pub(crate) struct Dialog {
    talk: Option<Talk>,
}

struct Talk {
    npc: Arc<Npc>,
    /// The tutorial is offered from any distance, and with no greeting.
    is_face_to_face: bool,
    speech: Speech,
    /// Shown in place of the greeting.
    quest: Option<QuestPage>,
    /// The use key has been pressed again.
    is_urged: bool,
}

/// Where a page leads.
enum Turn {
    Greeting,
    Quest(Arc<Quest>, QuestState),
    /// To whatever else the NPC has to settle, or else away.
    NextBusiness,
    Open(Panel),
    Leave,
}

/// How the keyboard reaches a page's first choice.
#[derive(Clone, Copy)]
struct Keyboard {
    is_ours: bool,
    is_urged: bool,
}

impl Keyboard {
    /// Makes it the choice that Enter, Space and the use key take. Returns whether it was taken.
    fn takes(self, choice: &Response) -> bool {
        if self.is_ours {
            focus::claim(choice);
        }
        choice.clicked() || self.is_urged
    }
}

impl Dialog {
    pub(crate) fn begin(&mut self, npc: Arc<Npc>, session: &mut Session) {
        let talk = self.talk.insert(Talk::with(npc, None));
        talk.speech.ask(&talk.npc.name, session);
    }

    pub(crate) fn offer(&mut self, tutorial: &Arc<Quest>, scene: &Scene) {
        let page = QuestPage::new(tutorial.clone(), QuestState::Offered);
        self.talk =
            scene.land.content.npc(&tutorial.giver).map(|npc| Talk::with(npc.clone(), Some(page)));
    }

    /// Takes the page's first choice.
    pub(crate) fn urge(&mut self) {
        if let Some(talk) = &mut self.talk {
            talk.is_urged = true;
        }
    }

    pub(crate) fn is_open(&self) -> bool {
        self.talk.is_some()
    }

    /// Whether it has a field, which gets whatever is typed.
    pub(crate) fn takes_text(&self) -> bool {
        self.talk.as_ref().is_some_and(|talk| talk.npc.stories.is_some() && talk.quest.is_none())
    }

    /// Returns whether the dialog was open.
    pub(crate) fn close(&mut self) -> bool {
        self.talk.take().is_some()
    }

    /// Returns whether the line belongs to this dialog. A story that arrives after the player has
    /// left its NPC goes to the chat.
    pub(crate) fn hear(&mut self, line: &Line) -> bool {
        let is_its = |talk: &&mut Talk| {
            line.channel() == Channel::Npc
                && line.from == talk.npc.name
                && talk.speech.waiting_for.is_some()
        };
        self.talk.as_mut().filter(is_its).map(|talk| talk.speech.hear(&line.text)).is_some()
    }

    pub(crate) fn answered(&mut self, request: RequestId) {
        if let Some(talk) = &mut self.talk {
            talk.speech.waiting_for.take_if(|asked| *asked == request);
        }
    }

    /// `has_keyboard` is false while the chat or a menu is open over it. Returns the panel that
    /// the player has asked for.
    pub(crate) fn show(
        &mut self,
        cx: &mut FrameContext<'_>,
        session: &mut Session,
        has_keyboard: bool,
        now: Instant,
    ) -> Option<Panel> {
        let talk = self.talk.as_mut()?;
        let keyboard =
            Keyboard { is_ours: has_keyboard, is_urged: std::mem::take(&mut talk.is_urged) };
        let (width, mut turn) = (room_in_a_panel(cx.interface).x.min(500.0), None);
        let area = pinned("dialog", Align2::CENTER_BOTTOM, [0.0, -88.0]);
        let shown = area.show(cx.interface, |ui| {
            titled(ui, &talk.npc.name.clone(), width, |ui| {
                // The focus must not stay on a button that the next page has in the same place.
                let page = talk.quest.as_ref().map(QuestPage::name);
                ui.push_id(page, |ui| {
                    turn = match (&mut talk.quest, session.scene()) {
                        (Some(page), Some(scene)) => page.show(ui, cx, scene, keyboard, now),
                        _ => talk.greet(ui, session, keyboard, now),
                    }
                });
            })
        });

        let scene = session.scene()?;
        let turn = if shown.inner || !talk.is_in_reach(scene) { Turn::Leave } else { turn? };
        self.turn(turn, scene, now)
    }

    fn turn(&mut self, turn: Turn, scene: &Scene, now: Instant) -> Option<Panel> {
        let talk = self.talk.as_mut()?;
        match turn {
            Turn::Quest(quest, state) => talk.quest = Some(QuestPage::new(quest, state)),
            Turn::Greeting if talk.is_face_to_face => talk.quest = None,
            Turn::NextBusiness if talk.is_face_to_face => {
                let next =
                    talk.business(scene, now).into_iter().find(|it| it.1 != QuestState::Active);
                return self.turn(
                    next.map_or(Turn::Leave, |(quest, state)| Turn::Quest(quest, state)),
                    scene,
                    now,
                );
            }
            Turn::Open(panel) => return self.talk.take().map(|_| panel),
            Turn::Greeting | Turn::NextBusiness | Turn::Leave => self.talk = None,
        }
        None
    }
}

impl Talk {
    fn with(npc: Arc<Npc>, quest: Option<QuestPage>) -> Self {
        let is_face_to_face = quest.is_none();
        Self { npc, is_face_to_face, speech: Speech::default(), quest, is_urged: false }
    }

    fn is_in_reach(&self, scene: &Scene) -> bool {
        let mut near = scene.land.npcs_near(scene.body().position);
        !self.is_face_to_face || near.any(|npc| npc.name == self.npc.name)
    }
}
