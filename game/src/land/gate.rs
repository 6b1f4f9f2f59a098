//! The shape of a gate, and where it puts those who enter.

use glam::Vec2;
use waystone_proto::Yaw;

use super::{CELL_M, Land};
use crate::{
    Body,
    content::{GatePlan, Rules, outside},
    heading, yaw_towards,
};

pub(super) const STONE_WIDTH_M: f32 = 0.6;
pub const STONE_HEIGHT_M: f32 = 2.6;
const RING_RADIUS_M: f32 = 2.0;
const TWELFTH_OF_A_TURN: u16 = (65536 / 12) as u16;

impl GatePlan {
    /// Six stones, with gaps due north and south.
    pub fn stones(&self) -> [Vec2; 6] {
        [1, 3, 5, 7, 9, 11].map(|hour| self.towards(hour, RING_RADIUS_M))
    }

    /// Spots outside it from which a straight line leads in, the best first for one who is `from` here.
    pub(crate) fn approaches(&self, from: Vec2, to: Vec2) -> Vec<Vec2> {
        if let Some(facing) = self.doorway {
            return sides(facing).map(|side| self.at + side * CELL_M).into();
        }
        let detour = |spot: &Vec2| spot.distance(from) + spot.distance(to);
        let gaps = [0, 2, 4, 6, 8, 10].map(|hour| self.towards(hour, RING_RADIUS_M + 1.0));
        gaps.into_iter().min_by(|a, b| detour(a).total_cmp(&detour(b))).into_iter().collect()
    }

    /// Past the other gate, still facing the same way.
    pub fn arrival(&self, yaw: Yaw, rules: &Rules) -> Body {
        let past = if self.doorway.is_some() { 0.0 } else { rules.arrival_distance };
        Body::standing(self.exit + heading(yaw) * past, yaw)
    }

    /// Just short of this gate: where a traveller is put back if the trip comes to nothing.
    pub fn doorstep(&self, yaw: Yaw, rules: &Rules) -> Body {
        let back = self.doorway.map_or(-heading(yaw) * rules.arrival_distance, |it| it * CELL_M);
        Body::standing(self.at + back, yaw)
    }

    fn towards(&self, hour: u16, distance: f32) -> Vec2 {
        self.at + heading(Yaw(hour * TWELFTH_OF_A_TURN)) * distance
    }
}

impl Land {
    /// Where one who has been sent out of a dungeon stands: in front of its doorway, unless they would
    /// then walk straight back in. `None` if that is not where `sent` is bound.
    pub(crate) fn outside_doorway(&self, sent: Body) -> Option<Body> {
        let is_it = |gate: &&GatePlan| gate.doorway.is_some() && outside(&gate.to) == sent.position;
        let gate = self.plan.gates.iter().find(is_it)?;
        let spot = |side: Vec2| gate.at + side * self.content.rules.arrival_distance;
        let mut open =
            sides(gate.doorway?).into_iter().filter(|side| self.is_walkable(spot(*side)));
        let side =
            open.clone().find(|side| side.dot(heading(sent.yaw)) > -0.7).or_else(|| open.next())?;
        Some(Body::standing(spot(side), yaw_towards(side)))
    }
}

/// The front first, and the back last.
fn sides(facing: Vec2) -> [Vec2; 4] {
    [facing, facing.perp(), -facing.perp(), -facing]
}
