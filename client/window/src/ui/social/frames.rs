//! A frame for each of the others in the party, under the player's own.

use egui::{Align2, Id, Painter, Rect, Sense, vec2};
use waystone_session::{PartyMember, Scene};

use super::{Intent, absence};
use crate::ui::{
    forms::SIDE,
    icons,
    target::FRIENDLY_HEALTH,
    theme::{self, BLOOD, FADED, GOLD, PARCHMENT, PARTY, WARNING},
    vitals::afflictions,
    widgets::{bar, outlined, pinned, plate},
};

const SIZE: egui::Vec2 = vec2(216.0, 42.0);
const GAP: f32 = 3.0;
/// Below this share of their health, a member's bar is red.
const IN_DANGER: f32 = 0.35;

/// A click targets a member, and a right click opens their menu. Returns the room that they take.
pub(crate) fn show(interface: &egui::Context, scene: &Scene, intents: &mut Vec<Intent>) -> Rect {
    let others: Vec<_> = scene.party().filter(|member| member.name != scene.name).collect();
    if others.is_empty() {
        return Rect::NOTHING;
    }
    let shown = pinned("party", Align2::LEFT_TOP, SIDE).show(interface, |ui| {
        ui.spacing_mut().item_spacing.y = GAP;
        for member in &others {
            let (rect, response) = ui.allocate_exact_size(SIZE, Sense::CLICK);
            frame(ui.painter(), rect, scene, member, response.hovered());
            if response.secondary_clicked() {
                intents.push(Intent::OpenMenu(member.name.to_owned()));
            } else if response.clicked() {
                intents.push(Intent::Target(member.name.to_owned()));
            }
        }
    });
    shown.response.rect
}

fn frame(painter: &Painter, rect: Rect, scene: &Scene, member: &PartyMember<'_>, is_hovered: bool) {
    let (seen, absence) = (scene.player_named(member.name), absence(member, scene));
    let is_target = seen.is_some_and(|other| scene.target == Some(other.state().id));
    plate(painter, rect, is_target || is_hovered);
    let (line, font) =
        (rect.shrink2(vec2(9.0, 0.0)).with_max_y(rect.top() + 24.0), theme::body(15.0));
    let (note, colour) = match (absence, member.health, member.at) {
        (Some(absence), ..) => (absence, FADED),
        (_, Some((0, _)), _) => ("Dead".to_owned(), WARNING),
        (.., Some(at)) if seen.is_none() => {
            (format!("{:.0} m", at.distance(scene.body().position)), FADED)
        }
        _ => (member.level.map(|level| format!("Level {level}")).unwrap_or_default(), FADED),
    };
    let note = painter.text(line.right_center(), Align2::RIGHT_CENTER, note, font, colour);
    let mut left = line.left_center();
    if member.is_leader {
        icons::emblem(painter, "crown", left + vec2(7.0, 0.0), 7.0, GOLD);
        left.x += 19.0;
    }
    let colour = if member.place.is_some() { PARTY } else { FADED };
    let names = painter.with_clip_rect(rect.with_max_x(note.left() - 4.0));
    names.text(left, Align2::LEFT_CENTER, member.name, theme::body(17.0), colour);

    let track = Rect::from_min_size(line.left_bottom() + vec2(0.0, 1.0), vec2(line.width(), 11.0));
    let share = member.health.map_or(0.0, |(health, most)| health as f32 / most.max(1) as f32);
    let colour = if share < IN_DANGER { BLOOD } else { FRIENDLY_HEALTH };
    // Dim while they are too far away to be healed.
    let colour = if seen.is_some() { colour } else { colour.lerp_to_gamma(theme::INK, 0.5) };
    let trailing =
        painter.ctx().animate_value_with_time(Id::unique(("party", member.name)), share, 0.6);
    painter.rect_filled(track.expand(2.0), 2, theme::BRONZE.gamma_multiply(0.7));
    bar(painter, track, share, trailing, colour);
    if let Some((health, most)) = member.health {
        let (words, font) = (format!("{health} / {most}"), theme::body(13.0));
        outlined(painter, track.center(), Align2::CENTER_CENTER, &words, font, PARCHMENT);
    }
    if let Some(other) = seen {
        let beside = painter.with_clip_rect(Rect::EVERYTHING);
        afflictions(
            &beside,
            rect.right_center() + vec2(4.0, 0.0),
            other.state().afflictions,
            false,
        );
    }
}
