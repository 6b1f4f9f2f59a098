//! The foot of the screen: energy, skills and the other things to press, each with its key.

use std::{f32::consts::TAU, time::Duration};

use egui::{
    Align2, Color32, Mesh, Painter, Rect, Response, Sense, Stroke, StrokeKind, TextureId, Ui, vec2,
};
use waystone_game::{
    content::{Aim, Skill, Slot},
    objects::Object,
};
use waystone_proto::{
    ItemId, SkillId,
    limits::{MAX_ENERGY, TICK},
    v1::Denial,
};
use waystone_session::Scene;
use web_time::Instant;

use super::{
    FrameContext, icons, panel_buttons, skill_book, skill_tooltip,
    theme::{self, ENERGY, GOLD, INK, PARCHMENT},
    tooltip,
    widgets::{self, SLOT, bar, keycap, outlined, pinned},
};
use crate::{settings::Action, stage::item_look};

/// Attack, six skills, the dodge and potions.
const BUTTONS: f32 = 9.0;
const GAP: f32 = 5.0;
pub(super) const WIDTH: f32 = BUTTONS * (SLOT + GAP);

pub(crate) enum Button {
    Does(Action),
    Menu,
    /// A skill was dropped on this slot.
    Holds(usize, SkillId),
}

/// Includes potions inside pouches.
fn potions(scene: &Scene) -> impl Iterator<Item = Object> {
    let is_a_potion = |object: &Object| {
        scene.land.content.items.get(object.item).is_some_and(|item| item.potion.is_some())
    };
    scene.bag.iter().map(|(object, _)| object).filter(is_a_potion)
}

/// The weakest that would heal all that is missing, or else the strongest.
pub(crate) fn best_potion(scene: &Scene) -> Option<Object> {
    let (items, condition) = (&scene.land.content.items, &scene.condition);
    let missing = condition.max_health - condition.health;
    potions(scene).min_by_key(|it| {
        let heal = items.get(it.item).and_then(|item| item.potion).map_or(0, |it| it.heal);
        (heal < missing, heal.abs_diff(missing))
    })
}

pub(super) fn icon(cx: &mut FrameContext<'_>, scene: &Scene, item: ItemId) -> TextureId {
    let (model, tint) = item_look(&cx.graphics.models, &scene.land.content, item);
    cx.graphics.icon(model, tint)
}

pub(super) fn prop_icon(cx: &mut FrameContext<'_>, name: &str) -> TextureId {
    let model = cx.graphics.models.prop(name);
    cx.graphics.icon(model, glam::Vec3::ONE)
}

pub(crate) fn show(cx: &mut FrameContext<'_>, scene: &Scene, now: Instant) -> Option<Button> {
    let side =
        ((cx.interface.content_rect().width() - 2.0 * SLOT) / BUTTONS - GAP).clamp(20.0, SLOT);
    let mut pressed = panel_buttons::show(cx);
    skill_book::follow_the_pointer(cx.interface, scene);
    pinned("actions", Align2::CENTER_BOTTOM, [0.0, -8.0]).show(cx.interface, |ui| {
        ui.spacing_mut().item_spacing = vec2(GAP, 6.0);
        let (energy, _) =
            ui.allocate_exact_size(vec2(BUTTONS * (side + GAP) - GAP, 10.0), Sense::hover());
        energy_bar(ui.painter(), energy, scene);
        ui.horizontal(|ui| {
            let attack = attack(ui, cx, scene, side);
            let skills = (0..).zip(scene.bar()).map(|(slot, skill)| {
                skill_slot(ui, cx, scene, (slot, skill.map(|it| &**it)), side, now)
            });
            let skills = skills.fold(None, Option::or);
            let others = [dodge(ui, cx, scene, side), potion(ui, cx, scene, side), attack];
            pressed = pressed.take().or(skills).or(others.into_iter().flatten().next());
        });
    });
    pressed
}

fn energy_bar(painter: &Painter, rect: Rect, scene: &Scene) {
    let energy = scene.condition.energy;
    bar(painter, rect, energy as f32 / MAX_ENERGY as f32, 0.0, ENERGY);
    let words = format!("Energy {energy}");
    outlined(painter, rect.center(), Align2::CENTER_CENTER, &words, theme::body(13.5), PARCHMENT);
}

/// `paint` gets the square, and the key goes under it.
pub(super) fn button(
    ui: &mut Ui,
    side: f32,
    key: Option<String>,
    paint: impl FnOnce(&Painter, Rect),
) -> Response {
    let (whole, response) =
        ui.allocate_exact_size(vec2(side, side + 14.0), Sense::CLICK | Sense::DRAG);
    let rect = whole.with_max_y(whole.top() + side);
    widgets::slot(ui.painter(), rect, None, None, false);
    paint(ui.painter(), rect);
    if response.contains_pointer() {
        ui.painter().rect_stroke(rect, 4, Stroke::new(1.5, GOLD), StrokeKind::Inside);
    }
    if let Some(key) = key {
        keycap(ui.painter(), whole.center_bottom(), Align2::CENTER_BOTTOM, &key);
    }
    response
}

fn attack(ui: &mut Ui, cx: &mut FrameContext<'_>, scene: &Scene, side: f32) -> Option<Button> {
    let weapon = icon(cx, scene, scene.condition.weapon);
    let response = button(ui, side, cx.key_under(Action::Attack), |painter, rect| {
        widgets::slot(painter, rect, Some(weapon), None, false);
        if scene.engaged.is_some() {
            painter.rect_stroke(rect, 4, Stroke::new(3.0, theme::BLOOD), StrokeKind::Inside);
        }
    });
    let response = response.on_hover_ui(|ui| tooltip::describe(ui, scene, tooltip::in_hand(scene)));
    response.clicked().then_some(Button::Does(Action::Attack))
}

fn skill_slot(
    ui: &mut Ui,
    cx: &FrameContext<'_>,
    scene: &Scene,
    (slot, skill): (usize, Option<&Skill>),
    side: f32,
    now: Instant,
) -> Option<Button> {
    let action = Action::SKILLS[slot];
    let mut response = button(ui, side, cx.key_under(action), |painter, rect| {
        let Some(skill) = skill else { return };
        icons::skill(painter, rect, skill);
        let (own, shared) = (scene.ready_in(skill, now), scene.recovery(now));
        if own > shared {
            return cooldown(painter, rect, own, skill.cooldown_ticks);
        }
        let interval = TICK * scene.land.content.rules.skill_interval_ticks;
        sweep(painter, rect, shared.div_duration_f32(interval));
        if let Some((_, word)) = obstacle(scene, skill) {
            painter.rect_filled(rect, 3, INK.gamma_multiply(0.62));
            outlined(
                painter,
                rect.center(),
                Align2::CENTER_CENTER,
                word,
                theme::body(side * 0.29),
                PARCHMENT,
            );
        }
    });
    if let Some(dropped) = response.dnd_release_payload::<SkillId>() {
        return Some(Button::Holds(slot, *dropped))
            .filter(|_| skill.is_none_or(|it| it.id != *dropped));
    }
    response = match skill {
        Some(skill) => {
            response.dnd_set_drag_payload(skill.id);
            let denial = obstacle(scene, skill).map(|(denial, _)| denial);
            response.on_hover_ui(|ui| skill_tooltip::describe(ui, scene, skill, denial))
        }
        None => response.on_hover_text("An empty slot. A trainer teaches skills."),
    };
    response.clicked().then_some(Button::Does(action))
}

/// What keeps a skill from being used, besides its cooldown, with a word for it that fits its icon.
fn obstacle(scene: &Scene, skill: &Skill) -> Option<(Denial, &'static str)> {
    let denial = skill.suits(scene.weapon(), scene.outfit.item(Slot::OffHand).is_some()).err();
    let target = scene.target.and_then(|id| scene.other(id));
    let is_meant = target.is_some_and(|it| it.is_player() == (skill.aim == Aim::Friend));
    match denial {
        _ if scene.body().is_dead() => Some((Denial::Dead, "Dead")),
        Some(denial @ Denial::NeedsMelee) => Some((denial, "Melee")),
        Some(denial @ Denial::NeedsRanged) => Some((denial, "Ranged")),
        Some(denial) => Some((denial, "Off hand")),
        None if scene.condition.energy < skill.energy => Some((Denial::NoEnergy, "Energy")),
        None if scene.aim(skill, None).is_some() || !is_meant => None,
        None => target
            .filter(|it| (it.health() == 0) == skill.revives())
            .map(|_| (Denial::TooFar, "Too far")),
    }
}

fn dodge(ui: &mut Ui, cx: &FrameContext<'_>, scene: &Scene, side: f32) -> Option<Button> {
    let rules = &scene.land.content.rules;
    let response = button(ui, side, cx.key_under(Action::Dodge), |painter, rect| {
        widgets::filled_slot(painter, rect);
        icons::emblem(painter, "dodge", rect.center(), side * 0.3, PARCHMENT);
        cooldown(painter, rect, scene.dodge_in(), rules.dodge_cooldown_ticks);
    });
    let (far, often) = (rules.dodge_distance, tooltip::seconds(rules.dodge_cooldown_ticks));
    let help =
        format!("Dodge {far} m the way that you are moving, or else backwards. Once in {often} s.");
    response.on_hover_text(help).clicked().then_some(Button::Does(Action::Dodge))
}

fn potion(ui: &mut Ui, cx: &mut FrameContext<'_>, scene: &Scene, side: f32) -> Option<Button> {
    let (picture, items) = (prop_icon(cx, "potion"), &scene.land.content.items);
    let count = potions(scene).map(|stack| u64::from(stack.count)).sum();
    let potion = potions(scene).find_map(|it| items.get(it.item)?.potion);
    let response = button(ui, side, cx.key_under(Action::Potion), |painter, rect| {
        widgets::slot(painter, rect, Some(picture), Some(count), false);
        match potion {
            Some(it) => cooldown(painter, rect, scene.condition.potion_in, it.cooldown_ticks),
            None => sweep(painter, rect, 1.0),
        }
    });
    response.on_hover_text("Drink a potion").clicked().then_some(Button::Does(Action::Potion))
}

fn cooldown(painter: &Painter, rect: Rect, left: Duration, whole_ticks: u32) {
    if !left.is_zero() {
        sweep(painter, rect, left.div_duration_f32(TICK * whole_ticks.max(1)));
        let seconds = left.as_secs_f32().ceil().to_string();
        outlined(
            painter,
            rect.center(),
            Align2::CENTER_CENTER,
            &seconds,
            theme::body(24.0),
            PARCHMENT,
        );
    }
}

/// Darkens this share of a square, which clears clockwise from the top.
fn sweep(painter: &Painter, rect: Rect, share: f32) {
    const STEPS: u32 = 8;
    let (shade, mut mesh) = (Color32::from_black_alpha(185), Mesh::default());
    mesh.colored_vertex(rect.center(), shade);
    for step in 0..=STEPS {
        // Eighths of a turn fall on the square's corners, so the shape is exact.
        let angle = TAU * (step as f32 / STEPS as f32).max(1.0 - share.min(1.0));
        let way = vec2(angle.sin(), -angle.cos());
        mesh.colored_vertex(
            rect.center() + way / way.abs().max_elem() * (rect.width() / 2.0 - 1.0),
            shade,
        );
    }
    (1..=STEPS).for_each(|step| mesh.add_triangle(0, step, step + 1));
    painter.add(mesh);
}
