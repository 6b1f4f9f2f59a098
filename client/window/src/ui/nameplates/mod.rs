//! Where things in the land are on the screen: for their labels, and for the pointer to pick them.

mod labels;
mod signposts;
mod subject;

use egui::{Area, CursorIcon, Id, Order, Pos2, Rect, pos2, vec2};
use glam::{Vec2, Vec3, Vec3Swizzles};
use waystone_proto::{ObjectId, v1::UnitKind};
use waystone_session::{Other, Scene};
use web_time::Instant;

use subject::fixtures;
pub(crate) use subject::{Subject, may_take};

use super::{FrameContext, chat::Chat, quests::Agenda, theme, tooltip};
use crate::{
    camera::{Camera, on_ground},
    easing::ease,
    stage::resting_place,
};

const PERSON_M: f32 = 1.85;
const THING_M: f32 = 0.8;
const WAYSTONE_M: f32 = 2.6;

pub(crate) struct Nameplates<'a> {
    pub(crate) cx: &'a FrameContext<'a>,
    pub(crate) scene: &'a Scene,
    pub(crate) agenda: &'a Agenda,
    pub(crate) camera: Camera,
    pub(crate) now: Instant,
    pub(crate) is_crowded: bool,
}

/// Something that can be pointed at.
struct Mark {
    subject: Subject,
    spot: Vec2,
    height_m: f32,
}

impl Nameplates<'_> {
    /// `taken` is the room that banners and frames have.
    pub(crate) fn show(
        &self,
        pointed_at: Option<Subject>,
        in_reach: Option<Subject>,
        chat: &Chat,
        taken: Vec<Rect>,
    ) {
        self.label([in_reach, pointed_at, self.scene.target.map(Subject::Unit)], chat, taken);
        if pointed_at.is_some() {
            self.cx.interface.set_cursor_icon(CursorIcon::PointingHand);
        }
        if let Some(Subject::Thing(id)) = pointed_at {
            self.describe_gear(id);
        }
    }

    fn describe_gear(&self, id: ObjectId) {
        let (interface, items) = (self.cx.interface, &self.scene.land.content.items);
        let gear = self.scene.ground.get(id).filter(|(it, _)| items.slot(it.item).is_some());
        let Some(((thing, _), pointer)) = gear.zip(interface.pointer_latest_pos()) else { return };
        let area = Area::new(Id::unique(("on the ground", id))).order(Order::Tooltip);
        area.interactable(false).fixed_pos(pointer + vec2(24.0, 12.0)).show(interface, |ui| {
            theme::panel().inner_margin(10).show(ui, |ui| tooltip::describe(ui, self.scene, thing));
        });
    }

    /// The subject under a pixel. If there are several, the one whose centre is nearest, but another
    /// player's loot comes last, and in a crowd so do the players.
    pub(crate) fn under(&self, pixel: Vec2) -> Option<Subject> {
        let pointer = pos2(pixel.x, pixel.y) / self.cx.interface.pixels_per_point();
        let hits = self.marks().filter_map(|mark| {
            let (foot, head) = (self.above(mark.spot, 0.0)?, self.above(mark.spot, mark.height_m)?);
            let wide = if mark.height_m > THING_M { 0.28 } else { 0.7 } * foot.distance(head);
            let body = Rect::from_two_pos(foot, head).expand2(vec2(wide.max(16.0), 10.0));
            let order = self.rank(mark.subject).saturating_sub(if self.is_crowded { 1 } else { 2 });
            body.contains(pointer)
                .then(|| ((order, body.center().distance(pointer) as u32), mark.subject))
        });
        hits.min_by_key(|(order, _)| *order).map(|(_, subject)| subject)
    }

    pub(crate) fn ground_under(&self, pixel: Vec2) -> Option<Vec2> {
        let screen = self.cx.interface.content_rect().size() * self.cx.interface.pixels_per_point();
        self.camera.pick(&self.scene.land, pixel / Vec2::new(screen.x, screen.y))
    }

    /// Monsters and NPCs matter most, then things to take, then players, then others' loot.
    fn rank(&self, subject: Subject) -> u8 {
        match subject {
            Subject::Unit(id) if self.scene.other(id).is_some_and(Other::is_player) => 2,
            Subject::Unit(_) => 0,
            Subject::Thing(id) if may_take(self.scene, id) => 1,
            Subject::Thing(_) => 3,
            Subject::Node(_) | Subject::Waystone(_) | Subject::Lever(_) => 1,
        }
    }

    /// A dead player is one, as they can be revived.
    fn marks(&self) -> impl Iterator<Item = Mark> {
        let is_there =
            |it: &&Other| it.is_player() || it.health() > 0 && it.kind != UnitKind::Hazard;
        let units = self.scene.others().filter(is_there).map(|other| Mark {
            subject: Subject::Unit(other.state().id),
            spot: self.scene.pose_of(other, self.now).position,
            height_m: match other.health() {
                0 => THING_M,
                _ => PERSON_M * self.scene.creature(other).map_or(1.0, |creature| creature.size),
            },
        });
        let things = self.scene.ground.lying().map(|(thing, spot)| Mark {
            subject: Subject::Thing(thing.id),
            spot: resting_place(&self.scene.land, thing, spot),
            height_m: THING_M,
        });
        let things = things.filter(|mark| self.scene.sees(mark.spot));
        let fixtures = fixtures(self.scene, self.now).map(|(subject, spot)| {
            let height_m = match subject {
                Subject::Node(_) => THING_M,
                Subject::Lever(_) => PERSON_M,
                _ => WAYSTONE_M,
            };
            Mark { subject, spot, height_m }
        });
        let in_sight =
            fixtures.filter(|it| self.away_m(it.spot) < self.scene.land.content.rules.sight);
        units.chain(things).chain(in_sight).filter(|mark| {
            self.camera.sees(on_ground(&self.scene.land, mark.spot), mark.height_m + 1.0)
        })
    }

    fn away_m(&self, spot: Vec2) -> f32 {
        spot.distance(self.camera.focus.xz())
    }

    fn strength(&self, spot: Vec2, within_m: f32) -> f32 {
        ease(within_m, within_m * 0.75, self.away_m(spot))
    }

    fn above(&self, spot: Vec2, height_m: f32) -> Option<Pos2> {
        let shown = self.camera.project(on_ground(&self.scene.land, spot) + Vec3::Y * height_m)?;
        Some(self.cx.interface.content_rect().lerp_inside(shown.to_array()))
    }
}
