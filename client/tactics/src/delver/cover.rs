//! Hiding from a warning that is too wide to run out of.

use std::time::Instant;

use waystone_game::{Route, Vec2, content::TILE_M};
use waystone_proto::v1::AreaKind;
use waystone_session::{Area, Scene};

use crate::{
    footwork::{Footing, can_be_left},
    reflexes::{Cue, Reflexes},
};

/// How many tiles away it looks.
const TILES: i8 = 8;
/// A spot must be this far inside a shadow.
const MARGIN_M: f32 = 0.6;
/// The zone judges a warning a little late.
const LINGER_S: f32 = 0.3;

#[derive(Default)]
pub(super) struct Cover {
    /// With the id of its warning.
    chosen: Option<(u32, Option<Vec2>)>,
}

impl Cover {
    /// `None` if there is nothing to hide from, or nowhere to hide.
    pub(super) fn spot(
        &mut self,
        scene: &Scene,
        reflexes: &mut Reflexes,
        now: Instant,
    ) -> Option<Vec2> {
        // One that can be interrupted is.
        let is_it = |area: &Area| {
            area.kind == AreaKind::Warning
                && area.skill.unstoppable
                && !can_be_left(area, &scene.land)
                && area.over_for.is_none_or(|seconds| seconds < LINGER_S)
        };
        let area = scene
            .areas(now)
            .find(is_it)
            .filter(|it| reflexes.has_noticed(Cue::Area(it.id), now))?;
        self.chosen.take_if(|(id, _)| *id != area.id);
        let find = || (area.id, nearest_shadow(scene, &area, &Footing::new(scene, reflexes, now)));
        self.chosen.get_or_insert_with(find).1
    }
}

fn nearest_shadow(scene: &Scene, area: &Area, footing: &Footing) -> Option<Vec2> {
    let (land, here) = (&scene.land, scene.body().position);
    let own = (here / TILE_M).round();
    let tiles = (-TILES..=TILES).flat_map(|x| {
        (-TILES..=TILES).map(move |z| (own + Vec2::new(x.into(), z.into())) * TILE_M)
    });
    let is_shaded = |spot: &Vec2| {
        let aside = (area.at - spot).normalize_or_zero().perp() * MARGIN_M;
        land.is_walkable(*spot)
            && [spot + aside, spot - aside].iter().all(|at| !land.can_see(area.at, *at))
            && footing.is_safe(*spot)
    };
    let mut shaded: Vec<_> = tiles.filter(is_shaded).collect();
    shaded.sort_by(|a, b| a.distance(here).total_cmp(&b.distance(here)));
    // Behind a pillar or round a corner, and not in the next hall.
    let is_near = |spot: &Vec2| {
        Route::to(land, here, *spot)
            .is_some_and(|it| it.length_from(here) < here.distance(*spot) + 2.0 * TILE_M)
    };
    shaded.into_iter().find(is_near)
}
