//! What a quest asks for and what it gives, as the dialog, the log and the tracker show it.

use egui::{RichText, Sense, Stroke, Ui, Vec2};
use waystone_game::{
    QuestState,
    content::{Loot, Objective, Quest},
};
use waystone_session::Scene;
use web_time::Instant;

use crate::ui::{
    FrameContext, focus, icons,
    items::{ItemRow, in_pairs},
    theme::{FADED, GOLD, LEAF, PARCHMENT, WARNING},
    tooltip,
    widgets::caption,
};

pub(super) fn objective(ui: &mut Ui, Objective { text, count, .. }: &Objective, have: u32) {
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        let middle = ui.allocate_exact_size(Vec2::new(14.0, 20.0), Sense::hover()).0.center();
        let colour = if have < *count {
            ui.painter().circle_stroke(middle, 4.5, Stroke::new(1.2, FADED));
            PARCHMENT
        } else {
            icons::emblem(ui.painter(), "check", middle, 6.0, LEAF);
            FADED
        };
        let words = if *count > 1 { format!("{text}: {have} of {count}") } else { text.clone() };
        ui.add(egui::Label::new(RichText::new(words).size(16.0).color(colour)).wrap());
    });
}

/// The tutorial keeps its later steps to itself.
pub(crate) fn objectives(ui: &mut Ui, scene: &Scene, quest: &Quest, now: Instant) {
    let journal = scene.journal(now);
    let state = journal.state(quest);
    if quest.is_tutorial && state == QuestState::Offered {
        return;
    }
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for it in &quest.objectives {
            let have = if state == QuestState::Rewarded { it.count } else { journal.have(it) };
            objective(ui, it, have);
            if quest.is_tutorial && have < it.count {
                break;
            }
        }
        if quest.needs_friends {
            ui.label(RichText::new("You will need friends for this.").size(16.0).color(WARNING));
        }
    });
}

/// With `choice`, the player is picking one of the rewards now.
pub(crate) fn rewards(
    ui: &mut Ui,
    cx: &mut FrameContext<'_>,
    scene: &Scene,
    quest: &Quest,
    mut choice: Option<&mut Option<usize>>,
) {
    let row = |it: &Loot| ItemRow::of(tooltip::sample(it.item, it.count));
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.horizontal(|ui| {
            caption(ui, "Reward");
            ui.colored_label(
                GOLD,
                format!("{} experience and {} gold", quest.experience, quest.gold),
            );
        });
        if !quest.rewards.is_empty() {
            in_pairs(ui, &quest.rewards, |ui, _, it| _ = row(it).show(ui, cx, scene));
        }
        if quest.choices.is_empty() {
            return;
        }
        caption(ui, if choice.is_some() { "Choose one" } else { "And one of" });
        in_pairs(ui, &quest.choices, |ui, nth, it| {
            let Some(choice) = &mut choice else {
                row(it).show(ui, cx, scene);
                return;
            };
            let row = row(it).clickable(**choice == Some(nth)).show(ui, cx, scene);
            if row.clicked() {
                **choice = Some(nth);
                row.surrender_focus();
            } else if choice.is_none() {
                focus::claim(&row);
            }
        });
    });
}
