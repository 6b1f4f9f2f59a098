//! The frames at the top of the screen: a boss's, and the target's.

use egui::{Align2, Color32, Id, Painter, Rect, Stroke, pos2, vec2};
use waystone_game::content::Creature;
use waystone_session::{Other, Scene};
use web_time::Instant;

use super::{
    cast_bar, icons,
    theme::{self, BLOOD, FADED, FRIEND, GOLD, INK, LEAF, PARCHMENT, PARTY, WARNING},
    vitals::{afflictions, health_bar},
    widgets::{backdrop, is_narrow, outlined, plate},
};

const BOSS_WITHIN_M: f32 = 32.0;
pub(super) const FRIENDLY_HEALTH: Color32 = Color32::from_rgb(70, 158, 72);

/// A living monster, or a player, alive or dead.
pub(crate) fn target(scene: &Scene) -> Option<&Other> {
    scene.other(scene.target?).filter(|other| other.is_living_monster() || other.is_player())
}

/// The nearest living boss, if it is near or is the target.
pub(crate) fn boss(scene: &Scene) -> Option<&Other> {
    let bosses = scene.others().filter(|it| it.phase.is_some() && it.is_living_monster());
    let near =
        bosses.filter(|it| scene.gap_to(it) < BOSS_WITHIN_M || scene.target == Some(it.state().id));
    near.min_by(|a, b| scene.gap_to(a).total_cmp(&scene.gap_to(b)))
}

/// How a monster's level stands to the player's, as a word and as a colour.
pub(super) fn difficulty(monster: &Creature, level: u32) -> (&'static str, Color32) {
    match monster.level.map_or(0, |its| i64::from(its) - i64::from(level)) {
        _ if monster.experience > 0 && monster.experience_at(level) == 0 => ("Trivial", FADED),
        ..=-3 => ("Easy", LEAF),
        -2..=1 => ("Even", Color32::from_rgb(255, 232, 120)),
        2..=3 => ("Hard", Color32::from_rgb(255, 170, 70)),
        4.. => ("Deadly", Color32::from_rgb(255, 116, 104)),
    }
}

/// Of their name, and of their dot on the map.
pub(super) fn player_colour(scene: &Scene, player: &Other) -> Color32 {
    match scene.groups.is_in_party(&player.name) {
        _ if scene.is_foe(player) => WARNING,
        true => PARTY,
        false => FRIEND,
    }
}

/// Returns the room that the frames take.
pub(crate) fn show(interface: &egui::Context, scene: &Scene, now: Instant) -> Rect {
    let (painter, screen) = (backdrop(interface), interface.content_rect());
    // In a narrow window the player's own frame is in the way.
    let mut top = if is_narrow(interface) { 104.0 } else { 12.0 };
    let boss = boss(scene);
    let target =
        target(scene).filter(|it| boss.is_none_or(|boss| boss.state().id != it.state().id));
    let widest = (screen.width() - 640.0).clamp(340.0, 520.0);
    let mut taken = Rect::NOTHING;
    for (other, width) in [(boss, widest), (target, 330.0)] {
        let Some(other) = other else { continue };
        let rect =
            Rect::from_min_size(pos2(screen.center().x - width / 2.0, top), vec2(width, 72.0));
        taken |= frame(&painter, rect, scene, other, now);
        top = taken.bottom() + 6.0;
    }
    taken
}

fn frame(painter: &Painter, rect: Rect, scene: &Scene, other: &Other, now: Instant) -> Rect {
    let (id, creature) = (other.state().id, scene.creature(other));
    plate(painter, rect, scene.target == Some(id));
    let health = Rect::from_min_size(rect.min + vec2(12.0, 30.0), vec2(rect.width() - 24.0, 16.0));
    let colour = if other.is_player() && !scene.is_foe(other) { FRIENDLY_HEALTH } else { BLOOD };
    health_bar(
        painter,
        Id::unique(("health", id)),
        health,
        (other.health(), other.max_health),
        colour,
    );

    let (above, below) = (health.translate(vec2(0.0, -21.0)), health.translate(vec2(0.0, 23.0)));
    let write = |at, anchor, words: &str, colour| {
        outlined(painter, at, anchor, words, theme::body(15.0), colour)
    };
    let (level, colour) = match creature.map(|it| difficulty(it, scene.condition.level)) {
        _ if other.level == 0 => (String::new(), PARCHMENT),
        Some((_, colour)) if other.phase.is_some() => {
            (format!("Level {} · Boss", other.level), colour)
        }
        Some((word, colour)) => (format!("Level {} · {word}", other.level), colour),
        None => (format!("Level {}", other.level), PARCHMENT),
    };
    let level = write(above.right_center(), Align2::RIGHT_CENTER, &level, colour);
    let names = painter.with_clip_rect(rect.with_max_x(level.left() - 4.0));
    let name_colour = if other.is_player() { player_colour(scene, other) } else { PARCHMENT };
    outlined(
        &names,
        above.left_center(),
        Align2::LEFT_CENTER,
        &other.name,
        theme::display(16.0),
        name_colour,
    );

    let (doing, colour) = doing(scene, other);
    write(below.right_center(), Align2::RIGHT_CENTER, &doing, colour);
    let mut left = below.left_center();
    if let Some((phase, boss)) = other.phase.zip(creature) {
        for later in boss.phases.iter().skip(1) {
            let x = health.lerp_inside([later.below, 0.0]).x;
            painter.vline(x, health.expand(3.0).y_range(), Stroke::new(4.0, INK));
            painter.vline(x, health.expand(3.0).y_range(), Stroke::new(2.0, GOLD));
        }
        let words = format!("Phase {phase} of {}", boss.phases.len());
        left.x = write(left, Align2::LEFT_CENTER, &words, PARCHMENT).right() + 14.0;
        if let Some((words, colour)) = daily_reward(scene, boss, now) {
            icons::emblem(painter, "star", left + vec2(6.0, 0.0), 6.5, colour);
            left.x =
                write(left + vec2(16.0, 0.0), Align2::LEFT_CENTER, &words, colour).right() + 14.0;
        }
    }
    afflictions(painter, left, other.state().afflictions, false);

    let Some(cast) = scene.casting(id, now) else { return rect };
    let track =
        Rect::from_min_size(rect.left_bottom() + vec2(3.0, 6.0), vec2(rect.width() - 6.0, 20.0));
    cast_bar::show(painter, track, &cast, !other.is_player());
    rect | track
}

fn doing(scene: &Scene, other: &Other) -> (String, Color32) {
    let verb = if other.is_player() { "Targeting" } else { "Attacking" };
    match other.target.map(|id| (id, scene.other(id))) {
        _ if other.health() == 0 => ("Dead".to_owned(), WARNING),
        _ if other.is_returning => ("Going home".to_owned(), FADED),
        Some((id, _)) if id == scene.unit => (format!("{verb} you"), WARNING),
        Some((_, Some(whom))) => (format!("{verb} {}", whom.name), FRIEND),
        _ => (String::new(), FADED),
    }
}

fn daily_reward(scene: &Scene, creature: &Creature, now: Instant) -> Option<(String, Color32)> {
    creature.boss.as_ref().filter(|boss| boss.daily_gold > 0 || !boss.daily_loot.is_empty())?;
    Some(match scene.daily_reward_in(&creature.name, now).as_secs().div_ceil(60) {
        0 => ("Daily reward".to_owned(), GOLD),
        minutes @ ..60 => (format!("Reward in {minutes} min"), FADED),
        minutes => (format!("Reward in {} h", minutes.div_ceil(60)), FADED),
    })
}

#[test]
fn a_monsters_level_is_put_in_words_as_well_as_colour() {
    let content = waystone_game::Content::built_in();
    let archer = content.bestiary.named("Skeleton Archer").unwrap();
    let words = [1, 3, 5, 8, 12].map(|level| difficulty(archer, level).0);
    assert_eq!(words, ["Deadly", "Hard", "Even", "Easy", "Trivial"]);
}
