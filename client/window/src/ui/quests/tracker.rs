//! The quests at the side of the screen, each with its counts and the way to its next stop.

use egui::{Align2, RichText, Sense, Ui, vec2};
use waystone_game::{
    QuestState,
    content::{Goal, Loot, Objective},
};
use waystone_session::Scene;
use web_time::Instant;

use super::{
    Agenda, Lead,
    lessons::{lessons, touch_lessons},
    source_of, terms,
};
use crate::{
    settings::Action,
    ui::{
        FrameContext, capitalised,
        forms::{SIDE, help},
        map::pointer,
        theme::{self, FADED, GOLD, LEAF, PARCHMENT},
        widgets::{keycap, pinned},
    },
};

const WIDTH: f32 = 266.0;
/// Each further quest needs this much of the window's height.
const HEIGHT_A_QUEST: f32 = 220.0;

struct Tracker<'a> {
    cx: &'a FrameContext<'a>,
    scene: &'a Scene,
    view_yaw: f32,
    now: Instant,
}

/// It goes under what is `above`. A click on a quest follows it.
pub(crate) fn show(
    cx: &FrameContext<'_>,
    scene: &Scene,
    agenda: &mut Agenda,
    view_yaw: f32,
    above: egui::Rect,
    now: Instant,
) {
    if agenda.leads.is_empty() {
        return;
    }
    let tracker = Tracker { cx, scene, view_yaw, now };
    let top = SIDE[1].max(above.bottom() + 8.0);
    let room = cx.interface.content_rect().height() - (top - SIDE[1]);
    let most = ((room / HEIGHT_A_QUEST) as usize).max(1);
    pinned("tracker", Align2::LEFT_TOP, [SIDE[0], top]).show(cx.interface, |ui| {
        theme::panel().inner_margin(12).multiply_with_opacity(0.96).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing = vec2(6.0, 2.0);
            for (nth, lead) in agenda.leads.iter().take(most).enumerate() {
                ui.add_space(if nth == 0 { 0.0 } else { 8.0 });
                if tracker.heading(ui, lead, nth == 0) {
                    agenda.followed = Some(lead.quest.id);
                }
                tracker.task(ui, lead);
            }
            if let more @ 1.. = agenda.leads.len().saturating_sub(most) {
                ui.add_space(4.0);
                tracker.keys(ui, &[cx.key_for(Action::Quests)], &format!("{more} more"));
            }
        });
    });
}

impl Tracker<'_> {
    /// Returns whether it was clicked.
    fn heading(&self, ui: &mut Ui, lead: &Lead, is_followed: bool) -> bool {
        let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, 22.0), Sense::CLICK);
        let colour = if is_followed || response.hovered() { GOLD } else { PARCHMENT };
        let mut end = rect.right();
        if let Some(way) = lead.stop.map(|stop| stop - self.scene.body().position) {
            // Ahead of the camera is up.
            let turn = way.x.atan2(way.y) - self.view_yaw;
            let middle = rect.right_center() - vec2(9.0, 0.0);
            pointer(ui.painter(), middle, -vec2(turn.sin(), turn.cos()), 9.0, colour);
            let (right, far) = (middle - vec2(13.0, 0.0), format!("{:.0} m", way.length()));
            end = ui
                .painter()
                .text(right, Align2::RIGHT_CENTER, far, theme::body(15.0), colour)
                .left();
        }
        let painter = ui.painter().with_clip_rect(rect.with_max_x(end - 4.0));
        let font = theme::display(14.5);
        painter.text(rect.left_center(), Align2::LEFT_CENTER, &lead.quest.name, font, colour);
        response.clicked()
    }

    fn task(&self, ui: &mut Ui, Lead { quest, state, beyond, .. }: &Lead) {
        let journal = self.scene.journal(self.now);
        let next = journal.next_objective(quest);
        match (state, next) {
            (QuestState::Offered, _) => {
                ui.label(
                    RichText::new(format!("The {} has a quest for you.", quest.giver)).size(16.0),
                );
            }
            (_, None) => _ = ui.colored_label(LEAF, format!("Go to the {}.", quest.ender)),
            (_, Some(step)) if quest.is_tutorial => {
                let number =
                    quest.objectives.iter().take_while(|it| it.goal != step.goal).count() + 1;
                help(ui, format!("Step {number} of {}", quest.objectives.len()));
                ui.label(RichText::new(&step.text).size(19.0));
            }
            (_, Some(step)) => {
                for objective in &quest.objectives {
                    terms::objective(ui, objective, journal.have(objective));
                }
                self.advise(ui, step);
            }
        }
        if let Some(land) = beyond {
            help(ui, format!("Through the gate, in the {land}."));
        }
        if quest.is_tutorial && state.is_under_way() {
            let crossing = beyond.clone().map(Goal::Visit);
            self.teach(ui, crossing.as_ref().or(next.map(|step| &step.goal)));
        }
    }

    /// How to come by what an objective asks for.
    fn advise(&self, ui: &mut Ui, objective: &Objective) {
        let (content, bag) = (&self.scene.land.content, &self.scene.bag);
        let source = |item| source_of(item, self.scene, self.now).unwrap_or_default();
        match objective.goal {
            Goal::Gather(item) => help(ui, capitalised(&source(item))),
            Goal::Craft(product) => {
                let mut needs = content.recipe_for(product).into_iter().flat_map(|it| &it.needs);
                match needs.find(|it| bag.count_spare(it.item) < it.count) {
                    Some(&Loot { item, count, .. }) => {
                        let (name, have) = (content.items.name(item), bag.count_spare(item));
                        help(ui, format!("First {name}: {have} of {count}, {}", source(item)));
                    }
                    None => self.keys(ui, &[self.cx.key_for(Action::Crafting)], "Craft it now"),
                }
            }
            _ => {}
        }
    }

    fn teach(&self, ui: &mut Ui, goal: Option<&Goal>) {
        let skill = Action::SKILLS[self.scene.bar().iter().position(Option::is_some).unwrap_or(0)];
        ui.add_space(4.0);
        let content = &self.scene.land.content;
        let lessons = match self.cx.by_touch {
            true => touch_lessons(goal, content),
            false => lessons(goal, content, &self.cx.settings.keys, skill),
        };
        for (keys, words) in lessons {
            self.keys(ui, &keys, words);
        }
    }

    fn keys(&self, ui: &mut Ui, keys: &[String], words: &str) {
        let (rect, _) = ui.allocate_exact_size(vec2(WIDTH, 21.0), Sense::hover());
        let mut left = rect.left_center();
        for key in keys {
            left.x = keycap(ui.painter(), left, Align2::LEFT_CENTER, key).right() + 4.0;
        }
        ui.painter().text(
            left + vec2(3.0, 0.0),
            Align2::LEFT_CENTER,
            words,
            theme::body(16.0),
            FADED,
        );
    }
}
