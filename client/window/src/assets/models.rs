//! Every model, loaded once at the start so that no frame waits for a file.

use std::{
    ops::Range,
    panic::catch_unwind,
    path::Path,
    sync::{Mutex, PoisonError},
};

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Asset, Clip, Material, Rig, file_name, import};
use crate::render::{Dye, Vertex};

/// The vertices of all models must fit one buffer on any adapter.
const MAX_TRIANGLES_IN_ALL: usize = 2_000_000;
const MAX_TEXTURE_BYTES_IN_ALL: usize = 512 << 20;
const MAX_NOTES_LOGGED: usize = 32;
/// Servers choose the model names, so the logging of missing ones is bounded.
const MAX_MISSES_LOGGED: usize = 256;
const PERSON_HEIGHT_M: f32 = 1.8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ModelId(pub(crate) usize);

/// A clip of the model's, which may be played on any other that has the same bones.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct ClipId(ModelId, usize);

/// One draw call's worth of a model.
pub(crate) struct Part {
    pub(crate) vertices: Range<u32>,
    /// In [`Models::materials`].
    pub(crate) material: Option<usize>,
}

pub(crate) struct Model {
    /// In the rest pose, as a prop is drawn.
    pub(crate) still: Vec<Part>,
    /// For the rig to pose. Empty if there is none.
    pub(crate) skinned: Vec<Part>,
    /// The corners of the model's bounding box in its rest pose.
    pub(crate) least: Vec3,
    pub(crate) most: Vec3,
    pub(crate) rig: Option<Rig>,
}

impl Model {
    pub(crate) fn height(&self) -> f32 {
        (self.most.y - self.least.y).max(1e-6)
    }

    pub(crate) fn middle(&self) -> Vec3 {
        self.least.midpoint(self.most)
    }

    /// How far from its origin any of it can be.
    pub(crate) fn reach(&self) -> f32 {
        self.least.abs().max(self.most.abs()).length()
    }

    /// It is longer than it is tall, and not because of something in its hand.
    pub(crate) fn is_a_beast(&self) -> bool {
        self.most.z - self.least.z > self.height()
            && !self.rig.as_ref().is_some_and(Rig::has_a_hand)
    }

    /// A figure made in other units than metres is brought to a person's height.
    pub(crate) fn figure_scale(&self) -> f32 {
        if (1.0..2.6).contains(&self.height()) { 1.0 } else { PERSON_HEIGHT_M / self.height() }
    }
}

#[derive(Default)]
pub(crate) struct Models {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) materials: Vec<Material>,
    texture_bytes: usize,
    all: Vec<Model>,
    by_name: FxHashMap<String, ModelId>,
    missed: Mutex<FxHashSet<String>>,
}

impl Models {
    const FIGURE_STAND_IN: ModelId = ModelId(0);
    const PROP_STAND_IN: ModelId = ModelId(1);

    pub(crate) fn load(folder: Option<&Path>) -> Self {
        let mut models = Self::default();
        let embedded = Asset::all(None, "models", &["glb"]);
        for name in ["stand_in", "parcel"] {
            models.add(name, &embedded[name], &[]).expect("the stand-ins are embedded and tested");
        }
        let assets = Asset::all(folder, "models", &["glb", "gltf"]);
        // "player@walk" holds a clip of "player".
        let clip_files =
            || assets.iter().filter_map(|(name, it)| Some((name.split_once('@')?, it)));
        for (name, asset) in assets.iter().filter(|(name, _)| !name.contains('@')) {
            let its_own = clip_files().filter(|((model, _), _)| *model == name.as_str());
            let clips: Vec<_> = its_own.map(|((_, clip), asset)| (clip, asset)).collect();
            if let Err(cause) = models.add(name, asset, &clips) {
                tracing::warn!("cannot use the model {}: {cause}", asset.describe(name));
            }
        }
        for ((model, clip), asset) in clip_files().filter(|((it, _), _)| !assets.contains_key(*it))
        {
            tracing::warn!("cannot use {}: there is no model {model:?}", asset.describe(clip));
        }
        models
    }

    fn add(&mut self, name: &str, asset: &Asset, clips: &[(&str, &Asset)]) -> Result<(), String> {
        let room = MAX_TEXTURE_BYTES_IN_ALL - self.texture_bytes;
        // The glTF crate trusts a file's offsets and types in places, and panics if they are wrong.
        let imported = catch_unwind(|| import::model(asset, clips, room));
        let import::Imported { surfaces, bounds: (least, most), rig, texture_bytes, notes } =
            imported.map_err(|_| "its data is damaged")??;
        let copies = if rig.is_some() { 2 } else { 1 };
        let count: usize = surfaces.iter().map(|(_, rested)| copies * rested.len()).sum();
        if self.vertices.len() + count > 3 * MAX_TRIANGLES_IN_ALL {
            return Err(format!("the models come to over {MAX_TRIANGLES_IN_ALL} triangles"));
        }

        let mut model = Model { still: Vec::new(), skinned: Vec::new(), least, most, rig };
        for (surface, rested) in surfaces.into_iter().filter(|(_, rested)| !rested.is_empty()) {
            let material = surface.material.as_ref().map(|_| self.materials.len());
            self.materials.extend(surface.material);
            model.still.push(Part { vertices: self.store(rested), material });
            if model.rig.is_some() {
                model.skinned.push(Part { vertices: self.store(surface.vertices), material });
            }
        }
        // Our own NPCs have no attack, which nobody needs to hear.
        for note in notes.iter().take(MAX_NOTES_LOGGED).filter(|_| matches!(asset, Asset::File(_)))
        {
            tracing::warn!("{}: {note:.400}", asset.describe(name));
        }
        self.texture_bytes += texture_bytes;
        self.by_name.insert(name.to_owned(), ModelId(self.all.len()));
        self.all.push(model);
        Ok(())
    }

    fn store(&mut self, vertices: Vec<Vertex>) -> Range<u32> {
        let start = self.vertices.len() as u32;
        self.vertices.extend(vertices);
        start..self.vertices.len() as u32
    }

    pub(crate) fn vertices_of(&self, part: &Part) -> &[Vertex] {
        &self.vertices[part.vertices.start as usize..part.vertices.end as usize]
    }

    pub(crate) fn has_dye(&self, model: ModelId, dye: Dye) -> bool {
        self[model].still.iter().flat_map(|part| self.vertices_of(part)).any(|it| it.has_dye(dye))
    }

    pub(crate) fn find(&self, name: &str) -> Option<ModelId> {
        self.by_name.get(name).or_else(|| self.by_name.get(&file_name(name))).copied()
    }

    /// Finds a model by the whole name, or else by one of its words, starting with the last.
    pub(crate) fn like(&self, name: &str) -> Option<ModelId> {
        self.find(name).or_else(|| name.rsplit(' ').find_map(|word| self.find(word)))
    }

    pub(crate) fn prop(&self, name: &str) -> ModelId {
        self.like(name).or_else(|| self.miss(name)).unwrap_or(Self::PROP_STAND_IN)
    }

    /// A prop, a landmark or a node. A parcel would be too small to stand in for one.
    pub(crate) fn scenery(&self, name: &str) -> ModelId {
        self.find(name).or_else(|| self.miss(name)).unwrap_or_else(|| self.prop("cairn"))
    }

    pub(crate) fn figure(&self, name: &str) -> ModelId {
        self.like(name).or_else(|| self.miss(name)).unwrap_or(Self::FIGURE_STAND_IN)
    }

    /// The model of a held or worn item. If there is none, no placeholder is shown.
    pub(crate) fn held(&self, name: &str) -> Option<ModelId> {
        self.find(name).or_else(|| self.miss(name))
    }

    /// Whether one's clips and skinning matrices fit the other.
    pub(crate) fn share_bones(&self, one: ModelId, other: ModelId) -> bool {
        self[one].rig.as_ref().zip(self[other].rig.as_ref()).is_some_and(|(a, b)| a.is_like(b))
    }

    /// The figure's own clip for a skill's animation, or else the stand-in's if that fits it.
    pub(crate) fn gesture(&self, figure: ModelId, animation: &str) -> Option<ClipId> {
        let of = |id: ModelId| Some(ClipId(id, self[id].rig.as_ref()?.clips.gesture(animation)?));
        let lent = || of(Self::FIGURE_STAND_IN).filter(|lent| self.share_bones(figure, lent.0));
        of(figure).or_else(lent)
    }

    /// Stands in for a gesture that there is no clip for.
    pub(crate) fn attack(&self, figure: ModelId) -> Option<ClipId> {
        Some(ClipId(figure, self[figure].rig.as_ref()?.clips.attack_with("")?))
    }

    pub(crate) fn clip(&self, ClipId(model, index): ClipId) -> Option<&Clip> {
        self[model].rig.as_ref().map(|rig| &rig.clips[index])
    }

    fn miss(&self, name: &str) -> Option<ModelId> {
        let mut missed = self.missed.lock().unwrap_or_else(PoisonError::into_inner);
        if missed.len() < MAX_MISSES_LOGGED && !missed.contains(name) {
            missed.insert(name.to_owned());
            tracing::warn!("there is no model for {name:?}; add models/{}.glb", file_name(name));
        }
        None
    }
}

impl std::ops::Index<ModelId> for Models {
    type Output = Model;

    fn index(&self, id: ModelId) -> &Model {
        &self.all[id.0]
    }
}
