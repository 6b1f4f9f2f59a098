//! Quests: what to do next, the tracker that says so, and the log of them all.

mod agenda;
mod lessons;
mod log;
pub(crate) mod terms;
pub(crate) mod tracker;

use egui::{Color32, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2};
use waystone_game::{QuestState, content::Source};
use waystone_proto::ItemId;
use waystone_session::Scene;
use web_time::Instant;

pub(crate) use agenda::{Agenda, Lead, urgency};
pub(crate) use log::QuestLog;

use super::{
    icons,
    theme::{FADED, GOLD, INK, LEAF},
    widgets::lozenge,
};

/// Each state has an outline and an emblem of its own, so none depends on colour.
pub(crate) fn mark(painter: &Painter, middle: Pos2, radius: f32, state: QuestState) {
    let edge = |colour: Color32| Stroke::new((radius / 9.0).max(1.0), colour);
    let (emblem, colour) = match state {
        QuestState::Offered => {
            lozenge(painter, middle, radius * 1.25, INK, edge(GOLD));
            ("exclamation", GOLD)
        }
        QuestState::Active => {
            let bubble = Rect::from_center_size(middle, Vec2::new(1.9, 1.2) * radius);
            painter.rect(bubble, radius / 3.0, INK, edge(FADED), StrokeKind::Middle);
            ("ellipsis", FADED)
        }
        QuestState::Done => {
            painter.circle(middle, radius, INK, edge(LEAF));
            ("check", LEAF)
        }
        QuestState::Rewarded => ("check", FADED),
        QuestState::Locked => return,
    };
    icons::emblem(painter, emblem, middle, radius * 0.62, colour);
}

/// Where an item is to be had, in a few words.
pub(crate) fn source_of(item: ItemId, scene: &Scene, now: Instant) -> Option<String> {
    let Some((land, source)) = scene.directions(now).source_of(item) else {
        return scene.land.content.recipe_for(item).map(|_| "crafted".to_owned());
    };
    let name = match source {
        Source::Node(node) => &node.name,
        Source::Monster(monster) => &monster.name,
        Source::Trader(trader) => &trader.name,
        Source::Trees => "trees",
        Source::Chest => "chests",
    };
    let is_here = land.name == scene.land.name();
    Some(if is_here { format!("from {name}") } else { format!("from {name}, {}", land.name) })
}
