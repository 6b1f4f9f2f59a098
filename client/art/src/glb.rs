//! Binary glTF. There are no normals in it, which the format defines to mean flat shading.

use std::collections::BTreeMap;

use bytemuck::Pod;
use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use crate::{
    figures::{Armature, Clip, Figure},
    mesh::{Corner, Dye, Face, Mesh},
};

const UNSIGNED_BYTE: u32 = 5121;
const SHORT: u32 = 5122;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;
/// One for each [`Dye`].
const MATERIALS: [&str; 9] = [
    "plain",
    "tint",
    "leaves",
    "grass",
    "rock",
    "player_skin",
    "player_hair",
    "player_tunic",
    "player_cloak",
];

pub(crate) fn prop(mesh: &Mesh) -> Vec<u8> {
    let mut file = File::default();
    let mut document = file.mesh(mesh, None);
    document["nodes"] = json!([{ "mesh": 0 }]);
    document["scenes"] = json!([{ "nodes": [0] }]);
    file.finish(document)
}

pub(crate) fn figure(Figure { mesh, armature, clips }: &Figure) -> Vec<u8> {
    let mut file = File::default();
    let mut document = file.mesh(mesh, Some(armature));
    let bones = armature.bones().map(|bone| {
        let mut node =
            json!({ "name": format!("{bone:?}"), "translation": armature.offset(bone).to_array() });
        let children = armature.bones().filter(|child| armature.parent(*child) == Some(bone));
        let children: Vec<_> = children.map(|child| armature.index(child)).collect();
        if !children.is_empty() {
            node["children"] = json!(children);
        }
        node
    });
    let unbind: Vec<_> =
        armature.bones().map(|bone| Mat4::from_translation(-armature.rest(bone))).collect();
    document["skins"] = json!([{
        "joints": (0..unbind.len()).collect::<Value>(),
        "inverseBindMatrices": file.accessor(&unbind, "MAT4", FLOAT),
    }]);
    document["nodes"] = bones.chain([json!({ "mesh": 0, "skin": 0 })]).collect();
    document["scenes"] = json!([{ "nodes": [0, unbind.len()] }]);
    // The format forbids an empty list.
    if !clips.is_empty() {
        document["animations"] = clips.iter().map(|clip| file.animation(clip, armature)).collect();
    }
    file.finish(document)
}

#[derive(Default)]
struct File {
    binary: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl File {
    fn accessor<T: Pod>(&mut self, items: &[T], shape: &str, component: u32) -> usize {
        let (offset, length) = (self.binary.len(), size_of_val(items));
        self.binary.extend(bytemuck::cast_slice(items));
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        let index = self.views.len();
        self.views.push(json!({ "buffer": 0, "byteOffset": offset, "byteLength": length }));
        self.accessors.push(json!({
            "bufferView": index, "count": items.len(), "type": shape, "componentType": component,
        }));
        index
    }

    /// Adds an accessor of normalised integers.
    fn fractions<T: Pod>(&mut self, items: &[[T; 4]], component: u32) -> usize {
        let index = self.accessor(items, "VEC4", component);
        self.accessors[index]["normalized"] = json!(true);
        index
    }

    fn bound(&mut self, index: usize, least: &[f32], most: &[f32]) {
        self.accessors[index]["min"] = json!(least);
        self.accessors[index]["max"] = json!(most);
    }

    fn mesh(&mut self, mesh: &Mesh, armature: Option<&Armature>) -> Value {
        let mut by_material: BTreeMap<(Dye, bool), Vec<Face>> = BTreeMap::new();
        for face in &mesh.0 {
            by_material.entry((face.dye, face.glows)).or_default().push(*face);
        }
        let materials = by_material.keys().map(|&(dye, glows)| {
            json!({
                "name": MATERIALS[dye as usize],
                "pbrMetallicRoughness": { "metallicFactor": 0 },
                "emissiveFactor": ([u8::from(glows); 3]),
            })
        });
        let primitives = by_material.values().enumerate();
        let primitives = primitives.map(|(index, faces)| self.primitive(faces, index, armature));
        json!({
            "materials": materials.collect::<Value>(),
            "meshes": [{ "primitives": primitives.collect::<Value>() }],
        })
    }

    fn primitive(&mut self, faces: &[Face], material: usize, armature: Option<&Armature>) -> Value {
        let (mut corners, mut known) = (Vec::<Corner>::new(), BTreeMap::new());
        let share = |corner: Corner| {
            let place = corner.at.to_array().map(f32::to_bits);
            *known
                .entry((place, colour(&corner), armature.map(|it| joints(&corner, it))))
                .or_insert_with(|| {
                    corners.push(corner);
                    corners.len() as u16 - 1
                })
        };
        let indices: Vec<u16> = faces.iter().flat_map(|face| face.corners).map(share).collect();

        let places: Vec<Vec3> = corners.iter().map(|corner| corner.at).collect();
        let position = self.accessor(&places, "VEC3", FLOAT);
        let extreme = |pick| places.iter().copied().fold(places[0], pick).to_array();
        self.bound(position, &extreme(Vec3::min as fn(_, _) -> _), &extreme(Vec3::max));
        let colours: Vec<_> = corners.iter().map(colour).collect();
        let mut attributes =
            json!({ "POSITION": position, "COLOR_0": self.fractions(&colours, UNSIGNED_SHORT) });
        if let Some(armature) = armature {
            let (bones, weights): (Vec<_>, Vec<_>) =
                corners.iter().map(|corner| joints(corner, armature)).unzip();
            attributes["JOINTS_0"] = json!(self.accessor(&bones, "VEC4", UNSIGNED_BYTE));
            attributes["WEIGHTS_0"] = json!(self.fractions(&weights, UNSIGNED_BYTE));
        }
        let indices = self.accessor(&indices, "SCALAR", UNSIGNED_SHORT);
        json!({ "attributes": attributes, "indices": indices, "material": material })
    }

    fn animation(&mut self, clip: &Clip, armature: &Armature) -> Value {
        let times: Vec<f32> = clip.keys.iter().map(|(seconds, _)| *seconds).collect();
        let input = self.accessor(&times, "SCALAR", FLOAT);
        self.bound(input, &times[..1], &times[times.len() - 1..]);

        let mut tracks = Vec::new();
        for (node, bone) in armature.bones().enumerate() {
            let keys = || clip.keys.iter().map(|(_, pose)| pose[bone]);
            if keys().any(|key| key.shift != Vec3::ZERO) {
                let places: Vec<_> = keys().map(|key| armature.offset(bone) + key.shift).collect();
                tracks.push((node, "translation", self.accessor(&places, "VEC3", FLOAT)));
            }
            if keys().any(|key| key.scale != Vec3::ONE) {
                let scales: Vec<_> = keys().map(|key| key.scale).collect();
                tracks.push((node, "scale", self.accessor(&scales, "VEC3", FLOAT)));
            }
            let turns: Vec<_> =
                keys().map(|key| key.turn.to_array().map(|x| (x * 32767.0) as i16)).collect();
            tracks.push((node, "rotation", self.fractions(&turns, SHORT)));
        }
        let (samplers, channels): (Vec<_>, Vec<_>) = (0..)
            .zip(tracks)
            .map(|(sampler, (node, path, output))| {
                let channel =
                    json!({ "sampler": sampler, "target": { "node": node, "path": path } });
                (json!({ "input": input, "output": output }), channel)
            })
            .unzip();
        json!({ "name": clip.name, "samplers": samplers, "channels": channels })
    }

    fn finish(self, mut document: Value) -> Vec<u8> {
        document["asset"] = json!({ "version": "2.0", "generator": "waystone-art" });
        document["scene"] = json!(0);
        document["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        document["bufferViews"] = self.views.into();
        document["accessors"] = self.accessors.into();
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');

        let length = |bytes: usize| (bytes as u32).to_le_bytes();
        let chunk = |kind: &[u8], bytes: &[u8]| [&length(bytes.len()), kind, bytes].concat();
        let chunks = [chunk(b"JSON", &text), chunk(b"BIN\0", &self.binary)].concat();
        [&b"glTF\x02\0\0\0"[..], &length(12 + chunks.len()), &chunks].concat()
    }
}

fn colour(corner: &Corner) -> [u16; 4] {
    corner.colour.extend(1.0).to_array().map(|channel| (channel * 65535.0) as u16)
}

/// A bone with no weight is written as 0, as the format asks.
fn joints(corner: &Corner, armature: &Armature) -> ([u8; 4], [u8; 4]) {
    let (first, second, share) = corner.bones;
    let [first, second] = [first, second].map(|bone| armature.index(bone));
    match (share * 255.0) as u8 {
        0 => ([first, 0, 0, 0], [255, 0, 0, 0]),
        255 => ([second, 0, 0, 0], [255, 0, 0, 0]),
        share => ([first, second, 0, 0], [255 - share, share, 0, 0]),
    }
}
