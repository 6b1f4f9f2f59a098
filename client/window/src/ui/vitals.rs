//! The player's own state: health, experience and gold, their cast, and a warning under their feet.

use egui::{Align2, Color32, Id, Painter, Pos2, Rect, Stroke, pos2, vec2};
use waystone_proto::{snapshot::Afflictions, v1::AreaKind};
use waystone_session::{Condition, Scene};
use web_time::Instant;

use super::{
    FrameContext, capitalised, cast_bar, icons,
    theme::{self, BLOOD, BRONZE, FRIEND, GOLD, INK, LEAF, PARCHMENT},
    widgets::{backdrop, bar, gradient, lozenge, outlined, plate, purse},
};
use crate::settings::Action;

/// Below this share of health, the edges of the screen redden.
const IN_DANGER: f32 = 0.35;
/// A warning wider than this cannot be left in time, so the answer to it is to interrupt it.
const WIDEST_TO_LEAVE_M: f32 = 12.0;
const EMBLEMS: [(Afflictions, &str, Color32); 5] = [
    (Afflictions::POISONED, "drop", LEAF),
    (Afflictions::BURNING, "flame", Color32::from_rgb(255, 160, 70)),
    (Afflictions::SLOWED, "snowflake", FRIEND),
    (Afflictions::STUNNED, "star", GOLD),
    (Afflictions::SHIELDED, "shield", PARCHMENT),
];

pub(crate) fn show(cx: &FrameContext<'_>, scene: &Scene, now: Instant) {
    let (painter, condition) = (backdrop(cx.interface), &scene.condition);
    let screen = cx.interface.content_rect();
    danger(&painter, screen, condition.health as f32 / condition.max_health as f32);

    let health = Rect::from_min_size(pos2(76.0, 41.0), vec2(220.0, 19.0));
    plate(&painter, Rect::from_min_max(pos2(48.0, 12.0), pos2(306.0, 80.0)), false);
    let (above, font) = (health.translate(vec2(0.0, -24.0)), theme::display(16.0));
    let names = painter.with_clip_rect(above.expand(4.0).with_max_x(above.right() - 58.0));
    outlined(
        &names,
        above.left_center() + vec2(6.0, 0.0),
        Align2::LEFT_CENTER,
        &scene.name,
        font,
        PARCHMENT,
    );
    purse(&painter, above.right_center(), scene.gold());
    health_bar(
        &painter,
        Id::unique("own health"),
        health,
        (condition.health, condition.max_health),
        BLOOD,
    );
    if condition.shield > 0 {
        let share = condition.shield as f32 / condition.max_health as f32;
        let part = health.split_left_right_at_fraction(share.min(1.0)).0;
        painter.rect_filled(part.with_max_y(part.top() + 5.0), 0, FRIEND);
        let (end, amount) =
            (health.right_center() - vec2(5.0, 0.0), format!("+{}", condition.shield));
        outlined(&painter, end, Align2::RIGHT_CENTER, &amount, theme::body(15.0), FRIEND);
    }
    let (gained, needed) = progress(scene);
    let experience = Rect::from_min_size(health.left_bottom() + vec2(-4.0, 6.0), vec2(224.0, 6.0));
    painter.rect_filled(experience.expand(2.0), 2, BRONZE.gamma_multiply(0.7));
    bar(&painter, experience, gained as f32 / needed as f32, 0.0, GOLD);
    medallion(&painter, pos2(48.0, 49.0), condition.level);
    afflictions(&painter, pos2(76.0, 96.0), condition.afflictions, true);

    if let Some(cast) = scene.casting(scene.unit, now) {
        let track =
            Rect::from_center_size(screen.center_bottom() - vec2(0.0, 112.0), vec2(280.0, 20.0));
        cast_bar::show(&painter, track, &cast, false);
    }
    if let Some(words) = peril(cx, scene, now) {
        let galley = painter.layout_no_wrap(words, theme::display(19.0), INK);
        let rect = Align2::CENTER_CENTER
            .anchor_size(screen.center_bottom() - vec2(0.0, 150.0), galley.size());
        let glare = GOLD.lerp_to_gamma(Color32::WHITE, 0.3 + 0.3 * (cx.time.seconds * 9.0).sin());
        painter.rect_filled(rect.expand2(vec2(17.0, 7.0)), 7, INK);
        painter.rect_filled(rect.expand2(vec2(14.0, 4.0)), 5, glare);
        painter.galley(rect.min, galley, INK);
    }
}

/// What to do about the circle that the player stands in. A crowd can hide the circle itself.
fn peril(cx: &FrameContext<'_>, scene: &Scene, now: Instant) -> Option<String> {
    let here = Some(scene.body()).filter(|body| !body.is_dead())?.position;
    let live = scene.areas(now).filter(|area| area.is_hostile() && area.over_for.is_none());
    let under = live.filter(|area| area.at.distance(here) <= area.radius);
    let area = under.min_by(|a, b| a.radius.total_cmp(&b.radius))?;
    let name = &area.skill.name;
    Some(match area.kind {
        AreaKind::Warning if area.radius > WIDEST_TO_LEAVE_M && !area.skill.unstoppable => {
            format!("Interrupt {name}!")
        }
        _ if scene.dodge_in().is_zero() && cx.by_touch => format!("{name}: move, or dodge!"),
        _ if scene.dodge_in().is_zero() => {
            format!("{name}: move, or dodge with {}!", cx.key_for(Action::Dodge))
        }
        _ => format!("{name}: move!"),
    })
}

/// In a row from `left`. Each has an emblem of its own, so its name can be left out.
pub(super) fn afflictions(painter: &Painter, mut left: Pos2, all: Afflictions, are_named: bool) {
    for (affliction, emblem, colour) in EMBLEMS.into_iter().filter(|(it, ..)| all.contains(*it)) {
        let name: String = affliction.names().filter(|_| are_named).collect();
        let galley = painter.layout_no_wrap(capitalised(&name), theme::body(15.0), colour);
        let width = if are_named { galley.size().x + 30.0 } else { 20.0 };
        let chip = Align2::LEFT_CENTER.anchor_size(left, vec2(width, 20.0));
        painter.rect_filled(chip, 4, INK.gamma_multiply(0.86));
        icons::emblem(painter, emblem, left + vec2(10.0, 0.0), 7.0, colour);
        painter.galley(left + vec2(23.0, -galley.size().y / 2.0), galley, colour);
        left.x += width + 3.0;
    }
}

/// The experience gained in this level, and all that the level takes.
pub(super) fn progress(scene: &Scene) -> (u64, u64) {
    let Condition { level, experience, .. } = scene.condition;
    let [begun, next] =
        [level, level + 1].map(|level| scene.land.content.rules.experience_for(level));
    ((experience - begun).min(next - begun), next - begun)
}

pub(super) fn health_bar(
    painter: &Painter,
    id: Id,
    rect: Rect,
    (health, most): (u32, u32),
    colour: Color32,
) {
    let share = health as f32 / most as f32;
    painter.rect_filled(rect.expand(2.5), 3, BRONZE);
    bar(painter, rect, share, painter.ctx().animate_value_with_time(id, share, 0.6), colour);
    outlined(
        painter,
        rect.center(),
        Align2::CENTER_CENTER,
        &format!("{health} / {most}"),
        theme::body(15.0),
        PARCHMENT,
    );
}

fn medallion(painter: &Painter, middle: Pos2, level: u32) {
    lozenge(painter, middle, 35.0, INK, Stroke::new(2.0, GOLD));
    lozenge(painter, middle, 28.0, Color32::from_rgb(44, 40, 58), Stroke::new(1.0, BRONZE));
    painter.text(middle + vec2(0.0, 1.0), Align2::CENTER_CENTER, level, theme::body(27.0), GOLD);
}

fn danger(painter: &Painter, screen: Rect, health: f32) {
    if health < IN_DANGER {
        let (red, clear) = (
            Color32::from_rgb(120, 8, 8).gamma_multiply(0.55 * (1.0 - health / IN_DANGER)),
            Color32::TRANSPARENT,
        );
        let inner = screen.shrink(screen.height() * 0.22);
        gradient(painter, screen.with_max_x(inner.left()), [red, clear], false);
        gradient(painter, screen.with_min_x(inner.right()), [clear, red], false);
        gradient(painter, screen.with_max_y(inner.top()), [red, clear], true);
        gradient(painter, screen.with_min_y(inner.bottom()), [clear, red], true);
    }
}
