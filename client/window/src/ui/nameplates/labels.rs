//! What is written over each figure, thing, node and waystone. No label covers a more important one.

use egui::{Align2, Color32, Painter, Pos2, Rect, Stroke, vec2};
use glam::Vec3Swizzles;

use waystone_game::QuestState;
use waystone_proto::{ObjectId, v1::UnitKind};
use waystone_session::Other;

use super::{Mark, Nameplates, PERSON_M, Subject, signposts::GIVERS_WITHIN_M};
use crate::{
    settings::Action,
    ui::{
        cast_bar,
        chat::Chat,
        icons, quests,
        skill_book::has_something_to_learn,
        target::{boss, difficulty, player_colour},
        theme::{self, BLOOD, FADED, FRIEND, GOLD, INK, LEAF, PARCHMENT},
        tooltip,
        widgets::{backdrop, bar, clear_of, keycap, lozenge},
    },
};

const NAMES_WITHIN_M: f32 = 26.0;
const THINGS_WITHIN_M: f32 = 7.0;
const FIXTURES_WITHIN_M: f32 = 18.0;
/// In a crowd, more would hide the game and tell nobody anything.
const MAX_NAMES: usize = 24;
/// In a crowd, a player is named only below this share of their health.
const IN_NEED: f32 = 0.5;

impl Nameplates<'_> {
    /// `taken` is the room that banners and frames have.
    pub(super) fn label(
        &self,
        singled_out: [Option<Subject>; 3],
        chat: &Chat,
        mut taken: Vec<Rect>,
    ) {
        let painter = backdrop(self.cx.interface);
        self.gate_names(&painter, &mut taken);
        let is_singled_out = |mark: &Mark| singled_out.contains(&Some(mark.subject));
        let mut marks: Vec<Mark> = self.marks().collect();
        marks.retain(|mark| is_singled_out(mark) || self.is_worth_a_name(mark.subject, chat));
        marks.sort_by_cached_key(|mark| {
            (
                !is_singled_out(mark),
                self.rank(mark.subject),
                (self.away_m(mark.spot) * 100.0) as u32,
            )
        });
        // A boss has a frame, and a label would cover its face.
        let framed = boss(self.scene).map(|boss| Subject::Unit(boss.state().id));
        for mark in marks.iter().filter(|mark| Some(mark.subject) != framed).take(MAX_NAMES) {
            let opacity = match mark.subject {
                _ if is_singled_out(mark) => 1.0,
                Subject::Thing(_) => self.strength(mark.spot, THINGS_WITHIN_M),
                Subject::Node(_) | Subject::Waystone(_) | Subject::Lever(_) => {
                    self.strength(mark.spot, FIXTURES_WITHIN_M)
                }
                Subject::Unit(id)
                    if self.scene.other(id).and_then(|it| self.business(it)).is_some() =>
                {
                    self.strength(mark.spot, GIVERS_WITHIN_M)
                }
                Subject::Unit(_) => self.strength(mark.spot, NAMES_WITHIN_M),
            };
            let Some(at) = self.above(mark.spot, mark.height_m + 0.2).filter(|_| opacity > 0.0)
            else {
                continue;
            };
            let wanted = Align2::CENTER_BOTTOM.anchor_size(at, vec2(96.0, 24.0));
            let room = clear_of(wanted, &taken, -1.0);
            // Further from its figure than this, it would seem to be another's.
            if wanted.top() - room.top() > 60.0 {
                continue;
            }
            let mut painter = painter.clone();
            painter.set_opacity(opacity);
            let (name, all) = match mark.subject {
                Subject::Thing(id) => self.thing(&painter, id, room.center_bottom()),
                Subject::Node(number) => {
                    let name = &self.scene.land.nodes()[number].plan.name;
                    [write(&painter, room.center_bottom(), name, LEAF); 2].into()
                }
                Subject::Waystone(_) => {
                    [write(&painter, room.center_bottom(), "Waystone", FRIEND); 2].into()
                }
                Subject::Lever(_) => {
                    [write(&painter, room.center_bottom(), "Lever", FRIEND); 2].into()
                }
                Subject::Unit(id) => match self.scene.other(id) {
                    Some(other) => self.unit(&painter, other, room.center_bottom(), chat),
                    None => continue,
                },
            };
            taken.push(all);
            if singled_out[0] == Some(mark.subject) {
                let key = self.cx.key_for(Action::Interact);
                keycap(&painter, name.left_center() - vec2(6.0, 0.0), Align2::RIGHT_CENTER, &key);
            }
        }
        self.next_stop(&painter, &taken);
        if let Some(at) =
            self.above(self.camera.focus.xz(), PERSON_M + 0.5).filter(|_| self.is_crowded)
        {
            lozenge(&painter, at, 7.0, GOLD, Stroke::new(2.0, INK));
        }
        if let Some(words) = chat.lately_said(&self.scene.name)
            && let Some(at) = self.above(self.camera.focus.xz(), PERSON_M + 0.2)
        {
            bubble(&painter, at, words);
        }
    }

    fn is_worth_a_name(&self, subject: Subject, chat: &Chat) -> bool {
        let Subject::Unit(id) = subject else { return !self.is_crowded || self.rank(subject) < 3 };
        self.scene.other(id).is_some_and(|other| {
            let is_in_need = (other.health() as f32) < other.max_health as f32 * IN_NEED;
            !self.is_crowded
                || !other.is_player()
                || is_in_need
                || self.scene.groups.is_in_party(&other.name)
                || chat.lately_said(&other.name).is_some()
        })
    }

    fn business(&self, other: &Other) -> Option<QuestState> {
        (other.kind == UnitKind::Npc).then(|| self.agenda.mark_over(&other.name))?
    }

    /// These two return where the name is, and the room that the whole label takes.
    fn thing(&self, painter: &Painter, id: ObjectId, at: Pos2) -> (Rect, Rect) {
        let Some((thing, _)) = self.scene.ground.get(id) else {
            return (Rect::NOTHING, Rect::NOTHING);
        };
        let content = &self.scene.land.content;
        let (title, colour) =
            (tooltip::title(thing, content), tooltip::colour(thing.item, content));
        let name = match self.scene.owner_of(id) {
            Some(owner) if owner.is_you => write(painter, at, &format!("{title} (yours)"), colour),
            Some(owner) => write(painter, at, &format!("{title} ({}'s)", owner.name), FADED),
            None => write(painter, at, &title, colour),
        };
        (name, name)
    }

    fn unit(&self, painter: &Painter, other: &Other, foot: Pos2, chat: &Chat) -> (Rect, Rect) {
        let (scene, mut at) = (self.scene, foot);
        let health = other.health() as f32 / other.max_health as f32;
        let is_a_monster = other.kind == UnitKind::Monster;
        let is_hostile = is_a_monster || scene.is_foe(other);
        if health < 1.0 && health > 0.0 || is_hostile {
            let track = Rect::from_center_size(at - vec2(0.0, 4.0), vec2(58.0, 5.0));
            bar(painter, track, health, 0.0, if is_hostile { BLOOD } else { LEAF });
            at.y -= 8.0;
        }
        let name = match scene.creature(other).map(|it| difficulty(it, scene.condition.level)) {
            Some((_, colour)) if other.level > 0 => {
                write(painter, at, &format!("{} · {}", other.name, other.level), colour)
            }
            Some((_, colour)) => write(painter, at, &other.name, colour),
            None if health == 0.0 => write(painter, at, &format!("{} (dead)", other.name), FADED),
            None if other.is_player() => {
                let tag =
                    if other.tag.is_empty() { String::new() } else { format!(" <{}>", other.tag) };
                write(painter, at, &(other.name.clone() + &tag), player_colour(scene, other))
            }
            None => write(painter, at, &other.name, GOLD),
        };
        let mut all = name.with_max_y(foot.y);
        let over = name.center_top() - vec2(0.0, 11.0);
        if let Some(cast) = scene.casting(other.state().id, self.now).filter(|_| is_hostile) {
            let track = Rect::from_center_size(over, vec2(136.0, 13.0));
            cast_bar::show(painter, track, &cast, true);
            all |= track;
        }
        let teaches = || scene.land.content.npc(&other.name).is_some_and(|npc| npc.teaches);
        let middle = over - vec2(0.0, 9.0 + 2.0 * (self.cx.time.seconds * 3.0).sin());
        if let Some(state) = self.business(other) {
            quests::mark(painter, middle, 15.0, state);
            all.min.y -= 40.0;
        } else if other.kind == UnitKind::Npc && teaches() && has_something_to_learn(scene) {
            painter.circle(middle, 15.0, INK, Stroke::new(1.5, GOLD));
            icons::emblem(painter, "book", middle, 9.0, GOLD);
            all.min.y -= 40.0;
        }
        if let Some(words) = chat.lately_said(&other.name).filter(|_| other.is_player()) {
            bubble(painter, name.center_top(), words);
        }
        (name, all)
    }
}

/// On a dark ground, as coloured words can match any land.
pub(super) fn write(painter: &Painter, at: Pos2, words: &str, colour: Color32) -> Rect {
    let galley = painter.layout_no_wrap(words.to_owned(), theme::body(15.5), colour);
    let rect = Align2::CENTER_BOTTOM.anchor_size(at, galley.size());
    painter.rect_filled(rect.expand2(vec2(5.0, 0.0)), 4, INK.gamma_multiply(0.72));
    painter.galley(rect.min, galley, colour);
    rect.expand2(vec2(5.0, 0.0))
}

fn bubble(painter: &Painter, at: Pos2, words: &str) {
    let galley = painter.layout(words.to_owned(), theme::body(16.0), INK, 220.0);
    let rect = Align2::CENTER_BOTTOM.anchor_size(at - vec2(0.0, 14.0), galley.size());
    painter.rect_filled(rect.expand2(vec2(9.0, 5.0)), 8, PARCHMENT);
    lozenge(painter, rect.center_bottom() + vec2(0.0, 5.0), 6.0, PARCHMENT, Stroke::NONE);
    painter.galley(rect.min, galley, INK);
}
