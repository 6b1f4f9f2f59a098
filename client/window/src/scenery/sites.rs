//! The models that a land's content places: its props, its landmarks and their waystones.
//!
//! A model `NAME` stands upright. Three more may go with it: `NAME_grounds` is draped over the
//! slope, `NAME_sails` turns, and `NAME_fire` burns.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use waystone_game::Land;

use super::{Chunks, Placed, lamplight::lamps_in};
use crate::{
    assets::{Model, ModelId, Models},
    camera::on_ground,
    render::{Dye, GROUND_HEADROOM, Instance, Lamp, Vertex},
};

/// Anything taller clears where it would hide the player.
const HEAD_HEIGHT_M: f32 = 2.0;
/// Bushes and boulders keep this far off.
const MARGIN_M: f32 = 2.5;

pub(super) struct Site {
    pub(super) at: Vec2,
    turn: Quat,
    model: ModelId,
    grounds: Option<ModelId>,
    sails: Option<ModelId>,
    fire: Option<ModelId>,
}

/// The parts of sites that move, which each frame draws for itself.
#[derive(Default)]
pub(crate) struct Fixtures {
    pub(crate) sails: Vec<Placed>,
    /// Each with its radius.
    pub(crate) fires: Vec<(Vec3, f32)>,
    /// Lanterns and windows, which are lit at night.
    pub(crate) lamps: Vec<Lamp>,
    /// A dungeon's, each with the radius of its coals for a reach. Their light is baked.
    pub(crate) flames: Vec<Lamp>,
    pub(super) baked: Vec<Lamp>,
}

pub(super) fn survey(land: &Land, models: &Models) -> Vec<Site> {
    let props = land.plan.furnishings.props.iter();
    let mut sites: Vec<_> = props.map(|(at, name)| Site::new(name, *at, -*at, models)).collect();
    for landmark in land.landmarks() {
        let site = |name: &str, at| Site::new(name, at, landmark.facing(), models);
        sites.extend(landmark.plan.model.as_ref().map(|name| site(name, landmark.at)));
        sites.extend(landmark.waystone.map(|at| site("waystone", at)));
    }
    sites
}

pub(super) fn raise(sites: &[Site], land: &Land, models: &Models, chunks: &mut Chunks) -> Fixtures {
    sites.iter().for_each(|site| site.weed(models, chunks));
    land.nodes().iter().for_each(|node| chunks.weed(node.at, 0.8, MARGIN_M));
    let mut fixtures = Fixtures::default();
    for site in sites {
        let model = &models[site.model];
        let upright = site.place(model, land);
        let upright = if model.most.y > HEAD_HEIGHT_M { upright.seen_through() } else { upright };
        chunks.stand(site.model, upright);
        chunks.at(upright.foot().xz()).take_in(upright.foot(), model.reach());
        fixtures.sails.extend(site.sails.map(|sails| (sails, upright)));
        let own = lamps_in(site.model, models).into_iter();
        let own =
            own.map(|lamp| Lamp { at: upright.placement().transform_point3(lamp.at), ..lamp });
        let outlying = site.grounds.into_iter().flat_map(|grounds| lamps_in(grounds, models));
        let draped = |at: Vec3| site.ground_under(at, land) + Vec3::Y * at.y;
        fixtures.lamps.extend(own.chain(outlying.map(|lamp| Lamp { at: draped(lamp.at), ..lamp })));
        if let Some(id) = site.fire {
            let (coals, placed) = (&models[id], site.place(&models[id], land));
            chunks.stand(id, placed);
            let heart = placed.placement().transform_point3(coals.middle());
            fixtures.fires.push((heart, (coals.most.x - coals.least.x) / 2.0));
        }
    }
    Fixtures { baked: fixtures.lamps.clone(), ..fixtures }
}

impl Site {
    fn new(name: &str, at: Vec2, facing: Vec2, models: &Models) -> Self {
        let part = |part: &str| models.find(&format!("{name}_{part}"));
        Self {
            at,
            turn: Quat::from_rotation_y(facing.x.atan2(facing.y)),
            model: models.scenery(name),
            grounds: part("grounds"),
            sails: part("sails"),
            fire: part("fire"),
        }
    }

    /// Its grounds, as vertices of the terrain.
    pub(super) fn drape(&self, land: &Land, models: &Models) -> impl Iterator<Item = Vertex> {
        let parts = self.grounds.into_iter().flat_map(|id| &models[id].still);
        parts.flat_map(|part| models.vertices_of(part)).map(|vertex| {
            let position = self.ground_under(vertex.position, land) + Vec3::Y * vertex.position.y;
            let mut draped = Vertex { position, ..vertex.facing(self.turn * vertex.normal()) };
            // The terrain's tint brightens whatever is dyed.
            if !vertex.has_dye(Dye::Plain) {
                let dimmed =
                    |root: &mut u8| *root = (f32::from(*root) / GROUND_HEADROOM.sqrt()) as u8;
                draped.paint[..3].iter_mut().for_each(dimmed);
            }
            draped
        })
    }

    fn ground_under(&self, point: Vec3, land: &Land) -> Vec3 {
        on_ground(land, self.at + (self.turn * point).xz())
    }

    /// At the height of the ground under the model's own middle, which may be off the site's.
    fn place(&self, model: &Model, land: &Land) -> Instance {
        let foot = Vec3::new(self.at.x, self.ground_under(model.middle(), land).y, self.at.y);
        Instance::new(Affine3A::from_rotation_translation(self.turn, foot))
    }

    fn weed(&self, models: &Models, chunks: &mut Chunks) {
        let model = &models[self.grounds.unwrap_or(self.model)];
        let half = (model.most - model.least).xz() / 2.0;
        chunks.weed(self.at, half.min_element(), half.max_element() + MARGIN_M);
    }
}

#[cfg(test)]
mod tests {
    use waystone_game::Content;

    use super::*;

    #[test]
    fn grounds_keep_their_height_above_a_slope() {
        let (models, land) = (Models::load(None), Land::build(Content::built_in(), "Meadows", 1));
        let land = land.unwrap();
        let steepest = |a: &Vec2, b: &Vec2| {
            land.terrain.gradient(*a).length().total_cmp(&land.terrain.gradient(*b).length())
        };
        let hillside = land.trees().map(|tree| tree.at).max_by(steepest).unwrap();
        let field = Site::new("field", hillside, Vec2::X, &models);
        let level = models.vertices_of(&models[field.grounds.unwrap()].still[0]);
        assert_eq!(field.drape(&land, &models).count(), level.len());
        for (draped, level) in field.drape(&land, &models).zip(level) {
            let above_m = draped.position.y - land.terrain.height(draped.position.xz());
            assert!((above_m - level.position.y).abs() < 1e-3);
        }
    }
}
