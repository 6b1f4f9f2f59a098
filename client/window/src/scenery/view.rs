//! A land's scenery as one frame shows it, with its felled trees.

use std::{ops::Range, sync::Arc};

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use waystone_game::{Land, land::CELL_M};
use waystone_proto::TreeId;

use super::{CHUNK_CELLS, Chunk, Scenery, Sight, ceiling};
use crate::{
    camera::Camera,
    easing::ease,
    random::Random,
    render::{Batches, Instance, StaticGeometry},
};

/// From a chunk's middle to its corners.
const CHUNK_REACH_M: f32 = CHUNK_CELLS as f32 * CELL_M * std::f32::consts::FRAC_1_SQRT_2;
/// When a felled tree hits the ground. The sound has its crash at the same time.
const TREE_LANDS_S: f32 = 1.3;
const TREE_GONE_S: f32 = 3.5;

/// The trees that are down, with the seconds since each was cut.
pub(crate) type Felled = FxHashMap<TreeId, f32>;

pub(crate) struct SceneryView {
    pub(crate) scenery: Arc<Scenery>,
    pub(crate) felled: Felled,
    pub(crate) sight: Sight,
}

impl StaticGeometry for SceneryView {
    fn land(&self) -> &Land {
        &self.scenery.land
    }

    fn ground(&self) -> &wgpu::Buffer {
        &self.scenery.ground
    }

    fn depths(&self) -> &wgpu::TextureView {
        &self.scenery.depths
    }

    fn ceiling(&self) -> Option<f32> {
        ceiling(&self.scenery.land)
    }

    fn lamplight(&self) -> &wgpu::TextureView {
        &self.scenery.lamplight
    }

    fn gather(
        &self,
        is_visible: &dyn Fn(Vec3, f32) -> bool,
        props: &mut Batches,
    ) -> Vec<Range<u32>> {
        let mut runs: Vec<Range<u32>> = Vec::new();
        let in_view = self.scenery.chunks.iter().filter(|it| is_visible(it.middle, it.radius_m));
        for chunk in in_view.filter(|chunk| self.sight.holds(chunk.middle.xz())) {
            match runs.last_mut() {
                Some(run) if run.end == chunk.ground.start => run.end = chunk.ground.end,
                _ if chunk.ground.is_empty() => {}
                _ => runs.push(chunk.ground.clone()),
            }
            chunk.standing.iter().for_each(|(model, instance)| props.add(*model, *instance));
            for (id, (model, tree)) in &chunk.trees {
                let Some(&down_s) = self.felled.get(id) else {
                    props.add(*model, *tree);
                    continue;
                };
                props.add(self.scenery.stump, Instance::standing(tree.foot(), 0.0, Vec3::ONE));
                if down_s < TREE_GONE_S {
                    props.add(*model, toppled(tree, down_s));
                }
            }
        }
        runs
    }

    fn gather_undergrowth(&self, camera: &Camera, within_m: f32, props: &mut Batches) {
        let is_near = |chunk: &&Chunk| {
            chunk.middle.xz().distance(camera.eye.xz()) < within_m + CHUNK_REACH_M
                && camera.sees(chunk.middle, chunk.radius_m)
        };
        for (model, plant) in
            self.scenery.chunks.iter().filter(is_near).flat_map(|chunk| &chunk.undergrowth)
        {
            let foot = plant.foot();
            if foot.distance_squared(camera.eye) < within_m * within_m && camera.sees(foot, 1.5) {
                props.add(*model, Instance { gone_at_m: within_m, ..*plant });
            }
        }
    }
}

/// It leans ever faster, bounces once, and fades where it lies.
fn toppled(tree: &Instance, down_s: f32) -> Instance {
    let hinge = tree.foot() + Vec3::Y * 0.4;
    let axis = Quat::from_rotation_y(Random::at(hinge.xz()).angle()) * Vec3::X;
    let bounce = ((down_s - TREE_LANDS_S) / 0.4).clamp(0.0, 1.0);
    let lean = 1.42 * (down_s / TREE_LANDS_S).min(1.0).powi(3) - 0.4 * bounce * (1.0 - bounce);
    let fall = Affine3A::from_rotation_translation(Quat::from_axis_angle(axis, lean), hinge);
    let fallen = tree.moved(fall * Affine3A::from_translation(-hinge) * tree.placement());
    fallen.faded(ease(TREE_GONE_S, TREE_GONE_S - 1.0, down_s))
}
