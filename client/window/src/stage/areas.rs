//! What is marked on the ground: warnings, patches, rings under figures and the edge of safe ground.

use glam::{Vec2, Vec3};
use waystone_game::land::{CELL_M, Terrain};
use waystone_proto::v1::AreaKind;
use waystone_session::Area;

use super::{Flourish, Stage};
use crate::{
    colour::linear,
    easing::ease,
    render::{Mark, Pattern},
};

/// Whatever the skill's colour, so that a player need learn only one.
const DANGER: Vec3 = Vec3::new(1.0, 0.09, 0.02);
const SAFETY: Vec3 = Vec3::new(0.72, 0.92, 1.0);
const DUEL: Vec3 = Vec3::new(1.0, 0.16, 0.02);
const FADE_S: f32 = 0.25;
/// A crowd's own patches would hide the ground that it must watch.
const MAX_FRIENDLY: usize = 4;
const MAX_HOSTILE: usize = 64;
/// A patch plays its skill's effect this often.
const PULSE_S: f32 = 0.6;
/// Just above the sea's highest swell.
const ON_THE_WATER_M: f32 = 0.03;

impl Stage<'_> {
    /// The nearest ones, with warnings on top.
    pub(crate) fn areas(
        &mut self,
        areas: impl Iterator<Item = Area>,
        player: Vec2,
        is_crowded: bool,
    ) {
        let mut areas: Vec<_> = areas.collect();
        areas.sort_by(|a, b| gap(a, player).total_cmp(&gap(b, player)));
        for (kind, most) in [
            (AreaKind::FriendlyPatch, MAX_FRIENDLY),
            (AreaKind::HostilePatch, MAX_HOSTILE),
            (AreaKind::Warning, MAX_HOSTILE),
        ] {
            areas
                .iter()
                .filter(|area| area.kind == kind)
                .take(most)
                .for_each(|it| self.area(it, is_crowded));
        }
    }

    fn area(&mut self, area: &Area, is_crowded: bool) {
        let own_colour = linear(area.skill.look.colour);
        let (pattern, colour) = match area.kind {
            AreaKind::Warning => (Pattern::Warning, DANGER),
            AreaKind::FriendlyPatch => (Pattern::Boon, own_colour.lerp(Vec3::ONE, 0.25)),
            _ => (Pattern::Hazard, own_colour * 0.8),
        };
        let opacity = ease(FADE_S, 0.0, area.over_for.unwrap_or(0.0));
        let mark = Mark::new(pattern, area.at, area.radius, colour);
        self.mark(Mark { progress: area.progress, opacity, ..mark });
        if is_crowded && area.is_hostile() {
            // It shows through those who stand in it.
            self.mark(Mark {
                progress: area.progress,
                opacity: opacity * 0.55,
                reach: 0.4,
                ..mark
            });
        }

        let flourish = Flourish::on_the_spot(&area.skill, area.at, area.id);
        if area.kind == AreaKind::Warning {
            let age_s = area.over_for.unwrap_or(-area.left.as_secs_f32());
            self.flourish(Flourish { age_s, ..flourish });
        } else if area.over_for.is_none() {
            let pulses = self.time.seconds / PULSE_S;
            for earlier in [0, 1] {
                let seed = area.id.wrapping_add(pulses as u32).wrapping_sub(earlier);
                let age_s = (pulses.fract() + earlier as f32) * PULSE_S;
                self.flourish(Flourish { age_s, seed, ..flourish });
            }
        }
    }

    pub(super) fn safe_ground(&mut self) {
        self.mark(Mark::new(Pattern::Boundary, Vec2::ZERO, self.land.safe_radius(), SAFETY));
    }

    /// A solid line, and a dashed one outside it.
    pub(crate) fn duel_ring(&mut self, middle: Vec2, radius_m: f32) {
        self.mark(Mark::new(Pattern::Ring, middle, radius_m - 0.3, DUEL));
        self.mark(Mark::new(Pattern::Boundary, middle, radius_m, Vec3::ONE));
    }

    pub(crate) fn ring(&mut self, spot: Vec2, radius_m: f32, colour: Vec3) {
        let radius_m = radius_m * (1.0 + 0.03 * (self.time.seconds * 5.0).sin());
        self.mark(Mark::new(Pattern::Ring, spot, radius_m, colour));
    }

    pub(super) fn mark(&mut self, mark: Mark) {
        let (west, north) = Terrain::cell_of(mark.middle - mark.radius_m);
        let (east, south) = Terrain::cell_of(mark.middle + mark.radius_m);
        for (column, row) in (north..=south).flat_map(|row| (west..=east).map(move |it| (it, row)))
        {
            let cell = Terrain::corner_position(column, row);
            let middle = cell + CELL_M / 2.0;
            let inset_m = mark.radius_m - middle.distance(mark.middle);
            if inset_m < -CELL_M || mark.is_hollow() && inset_m > CELL_M + 1.0 {
                continue;
            }
            let heights = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(east, south)| {
                self.land.terrain.corner_height(column + east, row + south).max(ON_THE_WATER_M)
            });
            if self.camera.sees(Vec3::new(middle.x, heights[0], middle.y), 2.0 * CELL_M) {
                self.mark_where_seen(&mark, cell, CELL_M, heights);
            }
        }
    }

    /// Nothing strikes through a wall or a pillar, so their shadows are cut out. Only a dungeon has
    /// those, and its floor is level.
    fn mark_where_seen(&mut self, mark: &Mark, corner: Vec2, side_m: f32, heights: [f32; 4]) {
        const FINEST_M: f32 = 0.125;
        let quarters = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
        let is_seen = |share: Vec2| self.land.can_see(mark.middle, corner + share * side_m);
        let seen = quarters.into_iter().filter(|it| is_seen(it * 0.98 + 0.01)).count();
        if seen == 4 || side_m <= FINEST_M && seen > 1 {
            self.draw_list.marks.push(mark.tile(corner, side_m, heights));
        } else if seen > 0 && side_m > FINEST_M {
            for quarter in quarters {
                self.mark_where_seen(mark, corner + quarter * side_m / 2.0, side_m / 2.0, heights);
            }
        }
    }
}

fn gap(area: &Area, spot: Vec2) -> f32 {
    area.at.distance(spot) - area.radius
}
