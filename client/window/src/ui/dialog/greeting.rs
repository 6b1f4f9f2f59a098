//! A dialog's first page: the NPC's lines, over a list of what they can do for the player.

use std::sync::Arc;

use egui::{Color32, Response, Ui};
use waystone_game::{QuestState, content::Quest};
use waystone_session::{Scene, Session};
use web_time::Instant;

use super::{Keyboard, Talk, Turn};
use crate::ui::{
    forms::{emblem_place, entry, mark_entry},
    panel::Panel,
    quests::{mark, urgency},
    shop::Shop,
    skill_book::SkillBook,
    theme::{GOLD, PARCHMENT},
    widgets::{main_button, wide_button},
};

/// An entry that looks like the button that it is.
fn topic(ui: &mut Ui, words: (&str, Color32), note: &str) -> Response {
    let look = ui.visuals().widgets.inactive;
    let frame = egui::Frame::new().fill(look.bg_fill).stroke(look.bg_stroke).corner_radius(5);
    frame.show(ui, |ui| entry(ui, words, note, false)).inner
}

impl Talk {
    /// The most urgent first.
    pub(super) fn business(&self, scene: &Scene, now: Instant) -> Vec<(Arc<Quest>, QuestState)> {
        let business = scene.business_with(&self.npc, now);
        let mut business: Vec<_> = business.map(|(quest, state)| (quest.clone(), state)).collect();
        business.sort_by_key(|(_, state)| urgency(*state));
        business
    }

    pub(super) fn greet(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        mut keyboard: Keyboard,
        now: Instant,
    ) -> Option<Turn> {
        self.speech.show(ui);
        if self.npc.stories.is_some() {
            keyboard.is_urged |=
                self.speech.story_field(ui, &self.npc.name, session, keyboard.is_ours);
            keyboard.is_ours = false;
        }
        let topics = self.topics(ui, session.scene()?, now);
        let has_topics = !topics.is_empty();
        let is_taken = |(nth, (row, _)): &(usize, (Response, Turn))| match nth {
            0 => keyboard.takes(row),
            _ => row.clicked(),
        };
        let chosen = topics.into_iter().enumerate().find(is_taken).map(|(_, (_, turn))| turn);
        let speech = &mut self.speech;
        ui.columns_const(|[left, _, right]| {
            if speech.page > 0 && wide_button(left, "Back").clicked() {
                speech.page -= 1;
            }
            let button = match (speech.has_more(), has_topics) {
                (true, false) => main_button(right, "Go on"),
                (true, true) => wide_button(right, "Tell me more"),
                (false, _) => wide_button(right, "Farewell"),
            };
            let is_pressed = if has_topics { button.clicked() } else { keyboard.takes(&button) };
            let leaves = is_pressed && !speech.has_more() && speech.waiting_for.is_none();
            speech.page += usize::from(is_pressed && speech.has_more());
            chosen.or(leaves.then_some(Turn::Leave))
        })
    }

    /// Quests to hand in or to take come before services, and those under way after them.
    fn topics(&self, ui: &mut Ui, scene: &Scene, now: Instant) -> Vec<(Response, Turn)> {
        let quest = |ui: &mut Ui, (quest, state): (Arc<Quest>, QuestState)| {
            let note = match state {
                QuestState::Done => "Hand in",
                QuestState::Active => "Under way",
                _ if quest.is_daily => "Daily quest",
                _ => "New quest",
            };
            let row = topic(ui, (&quest.name, GOLD), note);
            mark(ui.painter(), emblem_place(&row), 9.0, state);
            (row, Turn::Quest(quest, state))
        };
        let npc = &self.npc;
        let services = [
            npc.teaches.then(|| ("book", "Training", Panel::Skills(SkillBook::at_a_trainer()))),
            npc.trades().then(|| ("coin", "Buy and sell", Panel::Shop(Shop::of(npc.clone())))),
            npc.banks.then_some(("vault", "Your bank", Panel::Bank)),
        ];
        let (under_way, pressing): (Vec<_>, Vec<_>) =
            self.business(scene, now).into_iter().partition(|it| it.1 == QuestState::Active);

        let mut topics: Vec<_> = pressing.into_iter().map(|it| quest(ui, it)).collect();
        for (emblem, words, panel) in services.into_iter().flatten() {
            let row = topic(ui, (words, PARCHMENT), "");
            mark_entry(ui, &row, emblem, GOLD);
            topics.push((row, Turn::Open(panel)));
        }
        topics.extend(under_way.into_iter().map(|it| quest(ui, it)));

        topics
    }
}
