//! Everything that has no bones. Each stands on the origin, at its true size in metres.

mod built;
mod carpentry;
mod dungeon;
mod items;
mod landmarks;
mod materials;
mod nodes;
mod remains;
mod settlement;
mod small_plants;
mod stones;
mod stonework;
mod trees;

use crate::mesh::Mesh;

const WOOD: u32 = 0x8a5c34;
const DARK_WOOD: u32 = 0x553a26;
const PALE_WOOD: u32 = 0xe0bd84;
const WEATHERED_WOOD: u32 = 0x86765c;
const STRAW: u32 = 0xdcb85a;
const CANVAS: u32 = 0xeadfc4;
const RED_CLOTH: u32 = 0xb8382e;
const STONE: u32 = 0xb0aca0;
const SOIL: u32 = 0x5e432c;
const MOSS: u32 = 0x587a3a;
const IRON: u32 = 0x4a4c55;
const BRASS: u32 = 0xe0b04a;
const BONE: u32 = 0xe6dcc0;
const EMBER: u32 = 0xff6a14;
const CANDLELIGHT: u32 = 0xf0b050;
const GHOSTLIGHT: u32 = 0x5af0d0;
const DARKNESS: u32 = 0x161216;

pub(crate) fn all() -> impl Iterator<Item = (&'static str, Mesh)> {
    [
        trees::all(),
        small_plants::all(),
        stones::all(),
        built::all(),
        settlement::all(),
        landmarks::all(),
        dungeon::all(),
        nodes::all(),
        items::all(),
        materials::all(),
    ]
    .into_iter()
    .flatten()
}
