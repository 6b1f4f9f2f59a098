//! What a dungeon is built of and furnished with. Its walls take the look's `rock`, its floor
//! the look's `grass`, and its moss the look's `tree_tint`.

mod furniture;
mod masonry;
mod mechanisms;

use crate::mesh::Mesh;

const VERDIGRIS: u32 = 0x5a9484;
const OLD_GOLD: u32 = 0xc9a04a;

pub(super) fn all() -> Vec<(&'static str, Mesh)> {
    [masonry::all(), mechanisms::all(), furniture::all()].concat()
}
