//! What a unit looks like, which is looked up only when it appears or changes its equipment.

use glam::{Affine3A, Vec3};
use waystone_game::{
    Appearance, Content,
    appearance::Feature,
    content::{ItemLook, Slot},
};
use waystone_proto::{ItemId, v1::UnitKind};

use super::{Actor, Gear, figure::Figure};
use crate::{
    assets::{Model, ModelId, Models},
    colour::{hex, linear},
    render::Dye,
};

pub(super) struct Costume {
    made_for: (ItemId, Gear, Option<Appearance>),
    pub(super) model: ModelId,
    pub(super) tint: Vec3,
    /// Of its skin, hair, tunic and cloak.
    pub(super) colours: [Vec3; 4],
    pub(super) size: f32,
    /// What it is stretched by, along its own axes.
    pub(super) build: Vec3,
    pub(super) is_a_boss: bool,
    /// The weapon's model, its transform in the fist, and its tint.
    pub(super) held: Option<(ModelId, Affine3A, Vec3)>,
    /// Each with its tint.
    pub(super) worn: Vec<(ModelId, Vec3)>,
    pub(super) hit_at: f32,
    pub(super) leaves_an_arc: bool,
}

impl Costume {
    pub(super) fn new(
        actor: &Actor<'_>,
        figure: &mut Figure,
        content: &Content,
        models: &Models,
    ) -> Self {
        let model =
            models.figure(if actor.kind == UnitKind::Player { "player" } else { actor.name });
        let creature = actor.creature(content);
        let colour = match actor.kind {
            UnitKind::Npc => content.npc(actor.name).map(|npc| npc.colour),
            _ => creature.map(|creature| creature.colour),
        };
        let look_of = |item: &ItemId| content.items.get(*item)?.look.as_ref();
        let held = |look: &ItemLook| {
            models.held(&look.model).map(|id| (id, in_fist(&models[id], look), tint_of(look)))
        };
        let worn = |look: &ItemLook| {
            let piece = models.held(&look.model).filter(|it| models.share_bones(model, *it));
            piece.map(|piece| (piece, tint_of(look)))
        };
        let (weapon, look) =
            (content.items.weapon_or_starting(actor.weapon), look_of(&actor.weapon));
        if let Some(rig) = &models[model].rig {
            figure.choose_clips(rig, look.map_or("", |look| &look.model));
        }
        let looks = actor.looks.unwrap_or_else(|| Appearance::for_name(actor.name));
        let colours = [Feature::Skin, Feature::HairColour, Feature::Tunic, Feature::Cloak]
            .map(|feature| looks.choice(feature).rgb.map_or(Vec3::ONE, |rgb| linear(hex(rgb))));
        let gear = || actor.gear.iter().flatten();
        let hat = gear().find(|item| content.items.slot(**item) == Some(Slot::Head));
        let hat = hat.and_then(look_of).and_then(worn).map(|(hat, _)| &models[hat]);
        // A figure with no skin of ours has a head of its own, and its own hair.
        let has_our_head = actor.looks.is_some() && models.has_dye(model, Dye::Skin);
        let hair = hair_and_beard(looks, hat).into_iter().filter(|_| has_our_head);
        let hair =
            hair.filter_map(|name| models.find(&name)).filter(|it| models.share_bones(model, *it));
        let hair = hair.map(|piece| (piece, Vec3::ONE));
        Self {
            made_for: (actor.weapon, actor.gear, actor.looks),
            model,
            tint: colour.map_or(colours[3], linear),
            colours,
            build: actor.looks.map_or(Vec3::ONE, build),
            size: actor.size(content),
            is_a_boss: creature.is_some_and(|creature| creature.boss.is_some()),
            held: look.and_then(held),
            worn: gear().filter_map(look_of).filter_map(worn).chain(hair).collect(),
            hit_at: weapon.hit_at_ms as f32 / weapon.swing_ms as f32,
            leaves_an_arc: weapon.blow.projectile.is_none(),
        }
    }

    pub(super) fn is_of(&self, actor: &Actor<'_>) -> bool {
        self.made_for == (actor.weapon, actor.gear, actor.looks)
    }
}

/// The names of their models. There is none for "none".
fn hair_and_beard(looks: Appearance, hat: Option<&Model>) -> [String; 2] {
    /// A hat that is all above this, as a crown is, leaves the hair as it is.
    const BROW_M: f32 = 1.7;
    let covered = if hat.is_some_and(|hat| hat.least.y < BROW_M) { "_covered" } else { "" };
    let [hair, beard] = [Feature::Hair, Feature::Beard].map(|it| looks.choice(it).name);
    [format!("hair_{hair}{covered}"), format!("beard_{beard}")]
}

fn build(looks: Appearance) -> Vec3 {
    match looks.choice(Feature::Build).name {
        "slight" => Vec3::new(0.87, 0.96, 0.88),
        "broad" => Vec3::new(1.2, 1.02, 1.13),
        "tall" => Vec3::new(0.96, 1.08, 0.96),
        "stocky" => Vec3::new(1.14, 0.86, 1.12),
        _ => Vec3::ONE,
    }
}

pub(super) fn tint_of(look: &ItemLook) -> Vec3 {
    look.colour.map_or(Vec3::ONE, linear)
}

/// Whatever size the model was made at, it comes out at the item's length, held at its grip.
pub(super) fn in_fist(model: &Model, look: &ItemLook) -> Affine3A {
    let grip = Vec3::Y * (model.least.y + model.height() * look.grip);
    Affine3A::from_scale(Vec3::splat(look.length / model.height()))
        * Affine3A::from_translation(-grip)
}

#[test]
fn every_hair_style_and_beard_has_a_model_with_a_hat_and_without() {
    let (models, usual) = (Models::load(None), Appearance::for_name("Alice"));
    let helm = &models[models.prop("helm")];
    for (which, feature) in [Feature::Hair, Feature::Beard].into_iter().enumerate() {
        for (index, choice) in feature.choices().iter().enumerate() {
            let names =
                [None, Some(helm)].map(|hat| hair_and_beard(usual.with(feature, index), hat));
            for name in names.iter().map(|names| &names[which]) {
                let fits = |piece| models.share_bones(models.figure("player"), piece);
                assert_eq!(models.find(name).is_some_and(fits), choice.name != "none", "{name}");
            }
        }
    }
}
