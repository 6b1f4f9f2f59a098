//! What shows the way: the names of gates, the next stop of a quest, and the use key's prompt.

use egui::{Align2, Painter, Pos2, Rect, vec2};
use glam::Vec3Swizzles;
use waystone_game::land::STONE_HEIGHT_M;

use super::{Nameplates, PERSON_M, Subject, labels::write};
use crate::{
    easing::ease,
    settings::Action,
    ui::{
        map::{flag, levels_behind, pointer},
        theme::{self, GOLD, PARCHMENT},
        widgets::{backdrop, clear_of, keycap, keycap_width, outlined, plate},
    },
};

const GATES_WITHIN_M: f32 = 70.0;
const NEAR_M: f32 = 2.5;
/// Nearer than this, a giver's own mark shows the way.
pub(super) const GIVERS_WITHIN_M: f32 = 50.0;

impl Nameplates<'_> {
    pub(super) fn gate_names(&self, painter: &Painter, taken: &mut Vec<Rect>) {
        for gate in self.scene.land.plan.gates.iter().filter(|gate| self.scene.sees(gate.at)) {
            let strength =
                self.strength(gate.at, GATES_WITHIN_M) * ease(2.0, 5.0, self.away_m(gate.at));
            let Some(at) = self.above(gate.at, STONE_HEIGHT_M + 1.7).filter(|_| strength > 0.0)
            else {
                continue;
            };
            let room =
                clear_of(Align2::CENTER_BOTTOM.anchor_size(at, vec2(110.0, 42.0)), taken, 1.0);
            let mut painter = painter.clone();
            painter.set_opacity(strength);
            let font = theme::display(17.0);
            outlined(&painter, room.center_top(), Align2::CENTER_TOP, &gate.to, font, PARCHMENT);
            if let Some(levels) = levels_behind(gate, &self.scene.land.content) {
                write(&painter, room.center_bottom(), &levels, PARCHMENT);
            }
            taken.push(room);
        }
    }

    /// A flag over the next stop of the quest that is followed.
    pub(super) fn next_stop(&self, painter: &Painter, labels: &[Rect]) -> Option<()> {
        let lead = self.agenda.leads.first()?;
        let stop = lead.stop.filter(|stop| self.away_m(*stop) > NEAR_M)?;
        let screen = self.cx.interface.content_rect();
        let middle = match self.above(stop, PERSON_M + 0.2).filter(|at| screen.contains(*at)) {
            Some(_) if lead.is_at_a_giver() && self.away_m(stop) < GIVERS_WITHIN_M * 0.75 => {
                return None;
            }
            Some(at) => {
                // Only the stop's own label lifts it, or it would seem to mark something further off.
                let is_own = |label: &Rect| (label.center().x - at.x).abs() < 2.0;
                let own: Vec<_> = labels.iter().copied().filter(is_own).collect();
                let room = Align2::CENTER_BOTTOM.anchor_size(at, vec2(44.0, 48.0));
                clear_of(room, &own, -1.0).center_top() + vec2(0.0, 13.0)
            }
            None if lead.quest.is_tutorial => self.point_off_screen(painter, stop),
            None => return None,
        };
        flag(painter, middle, 13.0);
        write(painter, middle + vec2(0.0, 35.0), &format!("{:.0} m", self.away_m(stop)), GOLD);
        Some(())
    }

    /// A newcomer may not think to turn the camera. Returns where the flag goes, behind the arrow.
    fn point_off_screen(&self, painter: &Painter, stop: glam::Vec2) -> Pos2 {
        let (offset, right) = (stop - self.camera.focus.xz(), self.camera.right().xz());
        let way = vec2(offset.dot(right), offset.dot(right.perp())).normalized();
        let screen = self.cx.interface.content_rect();
        let flag = screen.center() + way * screen.size() * 0.2;
        pointer(painter, flag + way * 50.0, way, 14.0, GOLD);
        flag
    }

    /// Over the bar, where the player's own cast would otherwise be.
    pub(crate) fn prompt(&self, subject: Subject) {
        let is_casting = self.scene.casting(self.scene.unit, self.now).is_some();
        let Some(words) = subject.prompt(self.scene).filter(|_| !is_casting) else { return };
        let (painter, key) = (backdrop(self.cx.interface), self.cx.key_for(Action::Interact));
        let galley = painter.layout_no_wrap(words, theme::body(17.5), PARCHMENT);
        let key_width = keycap_width(&painter, &key);
        let middle = self.cx.interface.content_rect().center_bottom() - vec2(0.0, 114.0);
        let rect = Rect::from_center_size(middle, galley.size() + vec2(key_width + 28.0, 9.0));
        plate(&painter, rect, false);
        let cap = keycap(&painter, rect.left_center() + vec2(10.0, 0.0), Align2::LEFT_CENTER, &key);
        painter.galley(cap.right_center() + vec2(8.0, -galley.size().y / 2.0), galley, PARCHMENT);
    }
}
