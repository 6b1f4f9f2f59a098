//! Every recipe, with what it needs and what the player has.

use std::sync::Arc;

use egui::{Ui, vec2};
use waystone_game::content::{Goal, Loot, Recipe};
use waystone_proto::limits::MAX_AT_ONCE;
use waystone_session::{Ask, Scene};
use web_time::Instant;

use super::{
    FrameContext,
    forms::{column, confirm, counter, entry, mark_entry, side_panel},
    items::ItemRow,
    quests::source_of,
    theme::{FADED, GOLD, LEAF, PARCHMENT, WARNING},
    tooltip,
    widgets::caption,
};

const HEIGHT: f32 = 330.0;

#[derive(Default)]
pub(crate) struct Crafting {
    chosen: Option<Arc<Recipe>>,
    count: u32,
}

impl Crafting {
    /// Returns whether it stays open.
    pub(crate) fn show(&mut self, cx: &mut FrameContext<'_>, scene: &Scene, now: Instant) -> bool {
        let mut recipes: Vec<_> = scene.land.content.recipes.iter().collect();
        recipes.sort_by_key(|recipe| recipe.level);
        if self.chosen.is_none() {
            let rank =
                |it: &&Arc<Recipe>| (!is_wanted(it, scene, now), obstacle(it, 1, scene).is_some());
            self.chosen = recipes.iter().copied().min_by_key(rank).cloned();
        }
        side_panel(cx.interface, "Crafting", 560.0, |ui| {
            ui.horizontal_top(|ui| {
                column(ui, "recipes", vec2(240.0, HEIGHT), |ui| {
                    ui.spacing_mut().item_spacing.y = 1.0;
                    recipes.into_iter().for_each(|recipe| self.list(ui, recipe, scene, now));
                });
                let Some(recipe) = self.chosen.clone() else { return };
                ui.vertical(|ui| {
                    column(ui, "needs", vec2(ui.available_width(), HEIGHT - 44.0), |ui| {
                        describe(ui, cx, scene, (&recipe, self.count.max(1)), now)
                    });
                    ui.horizontal(|ui| self.order(ui, cx, scene, &recipe));
                });
            });
        })
    }

    fn list(&mut self, ui: &mut Ui, recipe: &Arc<Recipe>, scene: &Scene, now: Instant) {
        let (colour, note) = match recipe.level {
            level if level > scene.condition.level => (FADED, format!("Level {level}")),
            _ => (PARCHMENT, String::new()),
        };
        let is_chosen = self.chosen.as_ref().is_some_and(|chosen| chosen.name == recipe.name);
        let row = entry(ui, (&recipe.name, colour), &note, is_chosen);
        if is_wanted(recipe, scene, now) {
            mark_entry(ui, &row, "flag", GOLD);
        } else if obstacle(recipe, 1, scene).is_none() {
            mark_entry(ui, &row, "check", LEAF);
        }
        if row.clicked() {
            (self.chosen, self.count) = (Some(recipe.clone()), 1);
        }
    }

    fn order(&mut self, ui: &mut Ui, cx: &mut FrameContext<'_>, scene: &Scene, recipe: &Recipe) {
        ui.set_min_height(36.0);
        counter(ui, &mut self.count, 1..=MAX_AT_ONCE);
        let count = self.count.max(1);
        if confirm(ui, "Craft", obstacle(recipe, count, scene).as_deref()).clicked() {
            cx.asks.push(Ask::Craft { recipe: recipe.name.clone(), count });
        }
    }
}

fn describe(
    ui: &mut Ui,
    cx: &mut FrameContext<'_>,
    scene: &Scene,
    (recipe, times): (&Recipe, u32),
    now: Instant,
) {
    let row = |loot: &Loot| ItemRow::of(tooltip::sample(loot.item, loot.count * times));
    ui.spacing_mut().item_spacing.y = 3.0;
    let fee = match u64::from(recipe.gold) * u64::from(times) {
        0 => "no fee".to_owned(),
        gold => format!("a fee of {gold} gold"),
    };
    caption(ui, "Makes");
    row(&recipe.makes).note(format!("Level {}, {fee}", recipe.level), FADED).show(ui, cx, scene);
    ui.add_space(6.0);
    caption(ui, "Needs");
    for need in &recipe.needs {
        let (have, needed) = (scene.bag.count_spare(need.item), need.count * times);
        let (source, colour) = match source_of(need.item, scene, now) {
            _ if have >= needed => (String::new(), LEAF),
            source => (source.map(|words| format!(" · {words}")).unwrap_or_default(), WARNING),
        };
        row(need).note(format!("Have {have}, need {needed}{source}"), colour).show(ui, cx, scene);
    }
}

/// By a quest that is under way.
fn is_wanted(recipe: &Recipe, scene: &Scene, now: Instant) -> bool {
    let journal = scene.journal(now);
    scene.land.content.quests.iter().any(|quest| {
        let mut wishes =
            quest.objectives.iter().filter(|it| it.goal == Goal::Craft(recipe.makes.item));
        wishes.any(|it| journal.have(it) < it.count) && journal.state(quest).is_under_way()
    })
}

fn obstacle(recipe: &Recipe, times: u32, scene: &Scene) -> Option<String> {
    let is_short = |need: &&Loot| scene.bag.count_spare(need.item) < need.count * times;
    let fee = i64::from(recipe.gold) * i64::from(times);
    if recipe.level > scene.condition.level {
        Some(format!("Needs level {}", recipe.level))
    } else if let Some(need) = recipe.needs.iter().find(is_short) {
        Some(format!("Too little {}", scene.land.content.items.name(need.item)))
    } else {
        (fee > scene.gold()).then(|| format!("Needs {fee} gold"))
    }
}
