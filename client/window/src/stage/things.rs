//! What lies on the ground.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use waystone_game::{Content, Land, content::Rarity, objects::Object};
use waystone_proto::ItemId;

use super::{Stage, costume::tint_of};
use crate::{
    assets::{ModelId, Models},
    camera::on_ground,
    colour::{linear, of_rarity},
    random::Random,
    render::{Instance, Shape, Sprite},
};

const GLEAM: Vec3 = Vec3::new(1.0, 0.75, 0.3);
/// Nothing is shown shorter than this, or it would be lost in the grass.
const SHORTEST_M: f32 = 0.45;

/// The model that the item's look names, or else the model with the item's name, and its tint.
pub(crate) fn item_look(models: &Models, content: &Content, item: ItemId) -> (ModelId, Vec3) {
    let look = content.items.get(item).and_then(|item| item.look.as_ref());
    let model = models.prop(look.map_or(content.items.name(item), |look| &look.model));
    (model, look.map_or(Vec3::ONE, tint_of))
}

/// Things that were dropped on one spot are shown round it.
pub(crate) fn resting_place(land: &Land, thing: Object, spot: Vec2) -> Vec2 {
    let is_fixed = land.content.items.get(thing.item).is_some_and(|item| item.fixed);
    spot + Random::new(thing.id.0 as u32).in_cube().xz() * if is_fixed { 0.0 } else { 0.55 }
}

impl Stage<'_> {
    /// A chest faces the middle. What can be carried floats and turns, to be noticed. It gleams by its
    /// rarity if the player may take it.
    pub(crate) fn thing(&mut self, thing: Object, spot: Vec2, may_be_taken: bool) {
        let content = &self.land.content;
        let foot = on_ground(self.land, resting_place(self.land, thing, spot));
        if !self.camera.sees(foot, 3.0) {
            return;
        }
        let opacity = self.opacity_at(foot.distance(self.camera.focus));
        let ((id, tint), item) =
            (item_look(self.models, content, thing.item), content.items.get(thing.item));
        if item.is_some_and(|item| item.fixed) {
            let turn = Quat::from_rotation_arc(Vec3::Y, self.upright(foot))
                * Quat::from_rotation_y((-spot.x).atan2(-spot.y));
            return self.draw_list.props.add(
                id,
                Instance::new(Affine3A::from_rotation_translation(turn, foot)).faded(opacity),
            );
        }

        let (model, phase) =
            (&self.models[id], self.time.seconds + Random::new(thing.id.0 as u32).angle());
        let look = item.filter(|item| item.weapon.is_some()).and_then(|item| item.look.as_ref());
        let longest = (model.most - model.least).max_element();
        let length_m = look.map_or(longest, |look| look.length).clamp(SHORTEST_M, 1.6);
        let turn = Quat::from_rotation_y(phase)
            * Quat::from_rotation_x(if look.is_some() { 1.1 } else { 0.0 });
        let foot = foot.with_y(foot.y.max(0.0));
        let middle = foot + Vec3::Y * (0.45 + 0.05 * (2.0 * phase).sin());
        let placement = Affine3A::from_scale_rotation_translation(
            Vec3::splat(length_m / longest),
            turn,
            middle,
        ) * Affine3A::from_translation(-model.middle());
        let opacity = opacity * if may_be_taken { 1.0 } else { 0.4 };
        self.draw_list.props.add(id, Instance::new(placement).tinted(tint).faded(opacity));
        if !may_be_taken {
            return;
        }
        let rarity = item.map_or(Rarity::Common, |item| item.rarity);
        let gleam = if rarity == Rarity::Common { GLEAM } else { linear(of_rarity(rarity)) * 2.5 };
        let beam = Vec3::Y * (1.9 + 1.2 * rarity as u8 as f32);
        self.sprite(
            Sprite::light(Shape::Blot, foot + Vec3::Y * 0.08, 0.5, gleam * 0.3 * opacity)
                .along(self.upright(foot)),
        );
        self.sprite(Sprite::light(Shape::Beam, foot, 0.22, gleam * 0.6 * opacity).along(beam));
    }
}
