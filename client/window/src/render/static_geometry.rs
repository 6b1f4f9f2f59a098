//! What the renderer needs from a land's scenery.

use std::ops::Range;

use glam::Vec3;
use waystone_game::Land;

use super::Batches;
use crate::camera::Camera;

/// Ground colours are stored divided by this, so that they can be brighter than the look's colour.
pub(crate) const GROUND_HEADROOM: f32 = 2.0;

/// Terrain and props that are built once, and culled for each frame.
pub(crate) trait StaticGeometry {
    /// What it was built from.
    fn land(&self) -> &Land;

    /// The terrain's vertices.
    fn ground(&self) -> &wgpu::Buffer;

    /// The terrain's heights near sea level, from which the sea's shader finds the shore.
    fn depths(&self) -> &wgpu::TextureView;

    /// Indoors, the height at which all has faded into darkness. There is then no sky, sea or shadow.
    fn ceiling(&self) -> Option<f32>;

    /// The light that the land's fixed lamps throw, seen from above.
    fn lamplight(&self) -> &wgpu::TextureView;

    /// Adds the props of each chunk whose bounding sphere (centre, radius) passes `is_visible`.
    /// Returns those chunks' ranges of [`Self::ground`], with adjacent ones merged.
    fn gather(
        &self,
        is_visible: &dyn Fn(Vec3, f32) -> bool,
        props: &mut Batches,
    ) -> Vec<Range<u32>>;

    /// Adds the small plants that are in view and within `within_m` of the camera.
    fn gather_undergrowth(&self, camera: &Camera, within_m: f32, props: &mut Batches);
}
