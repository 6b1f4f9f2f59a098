//! Figures do not stand inside each other. Nothing blocks a player, so it is monsters who give way,
//! and newcomers who are put to one side.

use glam::Vec2;
use waystone_proto::{UnitId, Yaw, v1::UnitKind};

use super::{Realm, Unit};
use crate::{Body, heading};

/// Between the middles of two figures of a player's size.
const ELBOW_ROOM_M: f32 = 0.8;
const GIVE_WAY_M: f32 = 0.06;
/// A crowd that fills this many spots is left to overlap.
const SPOTS: u16 = 40;
/// Turning by this spreads spots evenly, as in a sunflower.
const GOLDEN_ANGLE: u16 = 25_033;

impl Realm {
    /// One tick of shuffling aside. A boss stays where those who hold it have put it.
    pub(super) fn give_way(&mut self, id: UnitId) {
        let monster = &self.units[&id];
        if monster.kind != UnitKind::Monster || monster.is_boss() || monster.is_casting() {
            return;
        }
        let here = monster.body.position;
        let near = [UnitKind::Monster, UnitKind::Player]
            .into_iter()
            .flat_map(|kind| self.foes_within(kind, here, ELBOW_ROOM_M + monster.girth()));
        // Two on the very same spot must part different ways.
        let own_way = heading(Yaw((id.0 as u16).wrapping_mul(GOLDEN_ANGLE)));
        let away = |other: &Unit| (here - other.body.position).normalize_or(own_way);
        let push: Vec2 = near.filter(|other| other.id != id).map(away).sum();
        if push != Vec2::ZERO {
            let stride = (push + own_way * 0.3).normalize_or_zero() * GIVE_WAY_M;
            self.units[&id].body.shuffle(stride, &self.land);
        }
    }

    /// Puts a player who has just appeared on the nearest spot where nobody stands.
    pub(super) fn make_room_for(&mut self, id: UnitId) {
        let wanted = self.units[&id].body.position;
        let others = self.units.values().filter(|other| other.id != id);
        let near: Vec<_> =
            others.map(|it| it.body.position).filter(|at| at.distance(wanted) < 6.0).collect();
        let mut spots = (0..SPOTS).map(|nth| {
            wanted + heading(Yaw(nth.wrapping_mul(GOLDEN_ANGLE))) * 0.6 * f32::from(nth).sqrt()
        });
        let gate_room = self.land.content.rules.gate_radius + 1.5;
        let free = spots.find(|spot| {
            near.iter().all(|other| other.distance(*spot) >= ELBOW_ROOM_M)
                && self.land.is_walkable(*spot)
                && self.land.can_see(wanted, *spot)
                && self.land.gate_within(*spot, gate_room).is_none()
        });
        let unit = &mut self.units[&id];
        unit.body.position = free.unwrap_or(wanted);
        unit.paced = unit.body.position;
    }

    /// Whether this is where the rules put someone, and not where they chose to stand.
    pub(super) fn is_an_entrance(&self, saved: Option<Body>) -> bool {
        let arrival = self.land.content.rules.arrival_distance;
        saved.is_none_or(|body| {
            let is_from = |gate: Vec2| (gate.distance(body.position) - arrival).abs() < 1e-3;
            self.land.plan.gates.iter().any(|gate| is_from(gate.at))
                || self.land.is_dungeon() && body.position == Vec2::ZERO
                || self.land.outside_doorway(body).is_some()
        })
    }
}
