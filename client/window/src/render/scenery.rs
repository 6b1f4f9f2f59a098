//! All of a land that stands still, as one buffer cut into chunks.

use std::{f32::consts::TAU, ops::Range};

use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use waystone_game::{
    Land,
    content::GatePlan,
    land::{CELL_M, CELLS, Ground, HALF_M, STONE_HEIGHT_M, STONE_WIDTH_M, Terrain, Tree},
};

use super::mesh::{Mesh, Paint};
use crate::camera::{Camera, on_ground};

const CHUNK_CELLS: usize = 16;
const CHUNKS: usize = CELLS / CHUNK_CELLS;
/// From a chunk's middle to beyond its corners, with room for what hangs over its edge.
const CHUNK_RADIUS_M: f32 = CHUNK_CELLS as f32 * CELL_M * 0.71 + 4.0;
const BARK: Paint = Paint::hex(0x4d3a2a);

pub(super) struct Scenery {
    pub(super) vertices: wgpu::Buffer,
    pub(super) sea: Range<u32>,
    /// The gates and the bed of the open sea.
    always: Range<u32>,
    chunks: Vec<(Vec3, Range<u32>)>,
}

impl Scenery {
    pub(super) fn build(land: &Land, device: &wgpu::Device) -> Self {
        let mut mesh = Mesh::default();
        let mut part = |add: &dyn Fn(&mut Mesh)| {
            let start = mesh.len();
            add(&mut mesh);
            start..mesh.len()
        };
        let look = &land.plan.look;
        let sea = part(&|mesh| mesh.quad(expanse(0.0), Paint::WHITE.glowing(look.sea_glow)));
        let always = part(&|mesh| {
            mesh.quad(expanse(-6.2), look.sand.into());
            land.plan.gates.iter().for_each(|plan| gate(mesh, land, plan));
        });
        let trees: Vec<Tree> = land.trees().collect();
        let chunks = (0..CHUNKS * CHUNKS).map(|index| {
            let (west, north) = (index % CHUNKS * CHUNK_CELLS, index / CHUNKS * CHUNK_CELLS);
            let (columns, rows) = (west..west + CHUNK_CELLS, north..north + CHUNK_CELLS);
            let vertices = part(&|mesh| {
                rows.clone().for_each(|row| {
                    columns.clone().for_each(|column| cell(mesh, land, column, row))
                });
                let is_here = |(column, row)| columns.contains(&column) && rows.contains(&row);
                trees
                    .iter()
                    .filter(|t| is_here(Terrain::cell_of(t.at)))
                    .for_each(|t| tree(mesh, land, t));
            });
            (
                on_ground(
                    land,
                    Terrain::corner_position(west + CHUNK_CELLS / 2, north + CHUNK_CELLS / 2),
                ),
                vertices,
            )
        });
        let chunks = chunks.collect();
        Self { vertices: mesh.upload(device), sea, always, chunks }
    }

    /// Leaves out what is beyond the fog or behind the camera.
    pub(super) fn in_sight(
        &self,
        camera: &Camera,
        fog_far: f32,
    ) -> impl Iterator<Item = Range<u32>> {
        let shows = move |middle: Vec3| {
            let from_eye = middle - camera.eye;
            from_eye.xz().length() < fog_far + CHUNK_RADIUS_M
                && from_eye.dot(camera.forward) > -1.5 * CHUNK_RADIUS_M
        };
        let chunks = self.chunks.iter().filter(move |(middle, _)| shows(*middle));
        chunks.map(|(_, vertices)| vertices.clone()).chain([self.always.clone()])
    }
}

/// A level square that reaches past the fog from anywhere on the island.
fn expanse(height: f32) -> [Vec3; 4] {
    [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)]
        .map(|(x, z)| Vec3::new(x, 0.0, z) * HALF_M * 3.0 + Vec3::Y * height)
}

fn cell(mesh: &mut Mesh, land: &Land, column: usize, row: usize) {
    let corner = |(east, south)| {
        let at = Terrain::corner_position(column + east, row + south);
        Vec3::new(at.x, land.terrain.corner_height(column + east, row + south), at.y)
    };
    let look = &land.plan.look;
    for corners in [[(0, 0), (0, 1), (1, 0)], [(1, 1), (1, 0), (0, 1)]].map(|half| half.map(corner))
    {
        let middle = corners.iter().sum::<Vec3>().xz() / 3.0;
        let paint: Paint = match land.terrain.ground(middle) {
            Ground::Sand => look.sand.into(),
            Ground::Grass => look.grass.into(),
            Ground::Rock => look.rock.into(),
            Ground::Snow => Paint::from(look.snow).glowing(look.snow_glow),
        };
        // A little variety shows the facets even where the ground is level.
        mesh.triangle(corners, paint.shaded(0.96 + 0.07 * scatter(middle)));
    }
}

fn tree(mesh: &mut Mesh, land: &Land, tree: &Tree) {
    let (foot, twist, size) =
        (on_ground(land, tree.at), tree.variety * 50.0, 0.8 + 0.6 * scatter(tree.at));
    let leaves = Paint::from(land.plan.look.tree_tint).shaded(0.8 + 0.4 * scatter(tree.at.yx()));
    let trunk = Tree::TRUNK_WIDTH_M / 2.0;
    mesh.lathe(foot, twist, 5, &[(trunk, -0.5), (trunk * 0.7, 2.2 * size)], BARK);
    let crown: &[(f32, f32)] = if tree.variety < 0.6 {
        &[(0.0, 1.8), (1.5, 1.7), (0.6, 3.3), (1.1, 3.2), (0.0, 5.6)]
    } else {
        &[(0.0, 1.8), (1.4, 2.4), (1.7, 3.4), (1.0, 4.4), (0.0, 4.7)]
    };
    let crown: Vec<_> =
        crown.iter().map(|(radius, height)| (radius * size, height * size)).collect();
    mesh.lathe(foot, twist, 6, &crown, leaves);
}

fn gate(mesh: &mut Mesh, land: &Land, gate: &GatePlan) {
    let (width, height) = (STONE_WIDTH_M * 0.6, STONE_HEIGHT_M);
    for stone in gate.stones() {
        let profile =
            [(width, -0.2), (width, height * 0.4), (width * 0.7, height * 0.92), (0.0, height)];
        mesh.lathe(
            on_ground(land, stone),
            scatter(stone) * TAU,
            5,
            &profile,
            land.plan.look.rock.into(),
        );
    }
    let beyond = land.content.land(&gate.to).map_or(&land.plan.look, |other| &other.look);
    let (foot, radius) = (on_ground(land, gate.at), land.content.rules.gate_radius);
    mesh.lathe(
        foot,
        0.0,
        12,
        &[(radius + 0.3, -0.1), (radius + 0.2, 0.04), (0.0, 0.04)],
        land.plan.look.rock.into(),
    );
    mesh.lathe(
        foot,
        0.0,
        12,
        &[(radius, 0.0), (radius, 0.07), (0.0, 0.07)],
        Paint::from(beyond.sky).glowing(1.0),
    );
}

/// From 0 to 1, and unrelated from one spot to the next.
pub(super) fn scatter(at: Vec2) -> f32 {
    let bits = at.x.to_bits().wrapping_mul(0x9e37_79b1)
        ^ at.y.to_bits().wrapping_mul(0x85eb_ca6b).rotate_left(13);
    ((bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d) >> 24) as f32 / 255.0
}
