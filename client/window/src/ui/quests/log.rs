//! Every quest that the player has been offered, with the terms of the one that is chosen.

use std::sync::Arc;

use egui::{RichText, Ui, vec2};
use waystone_game::{QuestState, content::Quest, sheet::DAY_S};
use waystone_proto::QuestId;
use waystone_session::{Ask, Scene};
use web_time::Instant;

use super::{Agenda, mark, terms};
use crate::ui::{
    FrameContext,
    forms::{column, confirm, emblem_place, entry, help, side_panel},
    theme::{self, FADED, GOLD, PARCHMENT},
    widgets::{caption, main_button, wide_button},
};

const HEIGHT: f32 = 350.0;
const SECTIONS: [&str; 4] = ["Under way", "On offer", "Each day", "Finished"];

#[derive(Default)]
pub(crate) struct QuestLog {
    chosen: Option<QuestId>,
    /// Abandon has been pressed once.
    is_giving_up: bool,
}

fn section(quest: &Quest, state: QuestState) -> usize {
    match state {
        _ if state.is_under_way() => 0,
        _ if quest.is_daily => 2,
        QuestState::Offered => 1,
        _ => 3,
    }
}

impl QuestLog {
    /// Returns whether it stays open.
    pub(crate) fn show(
        &mut self,
        cx: &mut FrameContext<'_>,
        scene: &Scene,
        agenda: &mut Agenda,
        now: Instant,
    ) -> bool {
        let mut quests: Vec<_> = scene.journal(now).quests().collect();
        quests.sort_by_key(|(quest, state)| section(quest, *state));
        self.chosen = self.chosen.or(agenda.leads.first().map(|lead| lead.quest.id));
        let chosen = quests.iter().find(|(quest, _)| Some(quest.id) == self.chosen);
        side_panel(cx.interface, "Quests", 584.0, |ui| {
            let Some(&(quest, state)) = chosen.or(quests.first()) else {
                return help(ui, "Nobody has work for you yet.");
            };
            ui.horizontal_top(|ui| {
                column(ui, "list", vec2(210.0, HEIGHT), |ui| self.list(ui, &quests, quest.id));
                ui.vertical(|ui| {
                    column(ui, &quest.name, vec2(ui.available_width(), HEIGHT - 44.0), |ui| {
                        ui.label(RichText::new(&quest.name).font(theme::display(17.0)).color(GOLD));
                        help(ui, standing(scene, quest, state, now));
                        terms::objectives(ui, scene, quest, now);
                        ui.label(RichText::new(&quest.text).size(16.0).color(FADED));
                        terms::rewards(ui, cx, scene, quest, None);
                    });
                    self.buttons(ui, cx, agenda, quest, state);
                });
            });
        })
    }

    fn list(&mut self, ui: &mut Ui, quests: &[(&Arc<Quest>, QuestState)], chosen: QuestId) {
        ui.spacing_mut().item_spacing.y = 1.0;
        for alike in quests.chunk_by(|a, b| section(a.0, a.1) == section(b.0, b.1)) {
            caption(ui, SECTIONS[section(alike[0].0, alike[0].1)]);
            for &(quest, state) in alike {
                let colour = if state == QuestState::Rewarded { FADED } else { PARCHMENT };
                let row = entry(ui, (&quest.name, colour), "", quest.id == chosen);
                mark(ui.painter(), emblem_place(&row), 8.5, state);
                if row.clicked() {
                    *self = Self { chosen: Some(quest.id), is_giving_up: false };
                }
            }
            ui.add_space(8.0);
        }
    }

    fn buttons(
        &mut self,
        ui: &mut Ui,
        cx: &mut FrameContext<'_>,
        agenda: &mut Agenda,
        quest: &Quest,
        state: QuestState,
    ) {
        let place = agenda.leads.iter().position(|lead| lead.quest.id == quest.id);
        ui.columns_const(|[left, right]| {
            let label = if self.is_giving_up { "Really abandon?" } else { "Abandon" };
            if state.is_under_way() && wide_button(left, label).clicked() {
                cx.asks.extend(self.is_giving_up.then_some(Ask::Abandon(quest.id)));
                self.is_giving_up ^= true;
            }
            if quest.is_tutorial && state == QuestState::Offered {
                cx.asks.extend(
                    main_button(right, "Accept").clicked().then_some(Ask::Accept(quest.id)),
                );
            } else if let Some(place) = place
                && confirm(right, "Follow", (place == 0).then_some("Followed")).clicked()
            {
                agenda.followed = Some(quest.id);
            }
        });
    }
}

/// Whom to see about it, or when it comes again.
fn standing(scene: &Scene, quest: &Quest, state: QuestState, now: Instant) -> String {
    let find = |name: &str| match scene.directions(now).to_npc(|npc| npc.name == name) {
        Some(spot) => format!("the {name}, in the {}", spot.land),
        None => format!("the {name}"),
    };
    match state {
        QuestState::Active => format!("When it is done, go to {}.", find(&quest.ender)),
        QuestState::Done => format!("Done. Go to {}.", find(&quest.ender)),
        QuestState::Rewarded if quest.is_daily => {
            let hours = (DAY_S - scene.unix_seconds(now) % DAY_S).div_ceil(3600);
            format!("Finished for today. It is offered again within {hours} h.")
        }
        QuestState::Rewarded => "Finished.".to_owned(),
        QuestState::Offered | QuestState::Locked => format!("Offered by {}.", find(&quest.giver)),
    }
}
