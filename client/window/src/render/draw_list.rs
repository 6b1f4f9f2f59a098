//! Everything that moves or may change. The list is rebuilt for each frame.

use glam::{Affine3A, Vec3, Vec4};

use super::{Instance, MarkTile, Sprite, vertex::rows};
use crate::assets::ModelId;

pub(super) const MAX_JOINTS: usize = 65_536;
pub(super) const MAX_MARK_TILES: usize = 16_384;
pub(super) const MAX_SPRITES: usize = 16_384;

/// Instances, by model. A model takes the same draw calls however many there are of it.
#[derive(Default)]
pub(crate) struct Batches(Vec<Vec<Instance>>);

impl Batches {
    pub(crate) fn add(&mut self, model: ModelId, instance: Instance) {
        if self.0.len() <= model.0 {
            self.0.resize_with(model.0 + 1, Vec::new);
        }
        self.0[model.0].push(instance);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (ModelId, &[Instance])> {
        let all = self.0.iter().enumerate().map(|(model, all)| (ModelId(model), all.as_slice()));
        all.filter(|(_, instances)| !instances.is_empty())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Lamp {
    pub(crate) at: Vec3,
    pub(crate) reach_m: f32,
    pub(crate) colour: Vec3,
}

#[derive(Default)]
pub(crate) struct DrawList {
    pub(crate) props: Batches,
    pub(crate) clouds: Batches,
    pub(crate) figures: Batches,
    /// Not counting what they wear.
    pub(crate) figure_count: usize,
    pub(crate) marks: Vec<MarkTile>,
    pub(crate) sprites: Vec<Sprite>,
    pub(crate) lamps: Vec<Lamp>,
    pub(super) joints: Vec<[Vec4; 3]>,
}

impl DrawList {
    /// A figure that would exceed the limit on joints is left out. What it wears, each piece with
    /// its tint, moves by the same joints.
    pub(crate) fn add_figure(
        &mut self,
        model: ModelId,
        instance: Instance,
        worn: &[(ModelId, Vec3)],
        colours: [Vec3; 4],
        skin: impl ExactSizeIterator<Item = Affine3A>,
    ) {
        if self.joints.len() + skin.len() < MAX_JOINTS {
            // Its four colours are stored as if they were one more joint, before the first.
            let [skin_colour, hair, tunic, cloak] = colours.map(Into::into);
            self.joints.push(rows(Affine3A::from_cols(skin_colour, hair, tunic, cloak)));
            let instance = Instance { first_joint: self.joints.len() as f32, ..instance };
            self.figures.add(model, instance);
            worn.iter().for_each(|(piece, tint)| self.figures.add(*piece, instance.tinted(*tint)));
            self.figure_count += 1;
            self.joints.extend(skin.map(rows));
        }
    }
}
