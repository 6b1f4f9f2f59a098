//! One quest in a dialog: offered, under way, being handed in, or thanked for.

use std::sync::Arc;

use egui::{RichText, Ui};
use waystone_game::{QuestState, content::Quest};
use waystone_proto::QuestId;
use waystone_session::{Ask, Scene};
use web_time::Instant;

use super::{Keyboard, Turn};
use crate::ui::{
    FrameContext,
    forms::confirm,
    quests::terms,
    theme::{self, GOLD},
    widgets::{main_button, wide_button},
};

pub(super) struct QuestPage {
    quest: Arc<Quest>,
    /// As the last frame showed it.
    state: QuestState,
    choice: Option<usize>,
}

impl QuestPage {
    pub(super) fn new(quest: Arc<Quest>, state: QuestState) -> Self {
        Self { quest, state, choice: None }
    }

    pub(super) fn name(&self) -> (QuestId, &'static str) {
        (self.quest.id, self.state.name())
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut FrameContext<'_>,
        scene: &Scene,
        keyboard: Keyboard,
        now: Instant,
    ) -> Option<Turn> {
        let (quest, state) = (&self.quest, self.state);
        ui.label(RichText::new(&quest.name).font(theme::display(16.0)).color(GOLD));
        match state {
            QuestState::Rewarded => _ = ui.label(RichText::new(&quest.thanks).size(18.0)),
            QuestState::Done => terms::rewards(ui, cx, scene, quest, Some(&mut self.choice)),
            _ => {
                ui.label(RichText::new(&quest.text).size(18.0));
                terms::objectives(ui, scene, quest, now);
                terms::rewards(ui, cx, scene, quest, None);
            }
        }
        let turn = ui.columns_const(|[left, _, right]| self.buttons([left, right], cx, keyboard));
        self.state = scene.journal(now).state(&self.quest);
        let is_accepted = state == QuestState::Offered && self.state != state;
        turn.or(is_accepted.then_some(Turn::NextBusiness))
    }

    fn buttons(
        &self,
        [left, right]: [&mut Ui; 2],
        cx: &mut FrameContext<'_>,
        keyboard: Keyboard,
    ) -> Option<Turn> {
        let quest = self.quest.id;
        let (button, ask) = match self.state {
            QuestState::Offered => (main_button(right, "Accept"), Ask::Accept(quest)),
            QuestState::Done => {
                let must_choose = self.choice.is_none() && !self.quest.choices.is_empty();
                let button = confirm(right, "Hand in", must_choose.then_some("Choose a reward"));
                (button, Ask::Finish { quest, choice: self.choice.unwrap_or(0) as u32 })
            }
            QuestState::Rewarded => {
                return keyboard.takes(&main_button(right, "Go on")).then_some(Turn::NextBusiness);
            }
            QuestState::Active | QuestState::Locked => {
                return keyboard.takes(&wide_button(right, "Back")).then_some(Turn::Greeting);
            }
        };
        if button.sense.senses_click() && keyboard.takes(&button) {
            cx.asks.push(ask);
        }
        wide_button(left, "Not now").clicked().then_some(Turn::Greeting)
    }
}
