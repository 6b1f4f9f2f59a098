//! `waystone preview`, which draws with the window's own renderer.

use std::{fs, path::Path};

use image::{RgbImage, Rgba, RgbaImage};
use serde_json::json;
use tempfile::TempDir;

use super::{apart, mean};
use crate::support::*;

const LOOKS: &str = include_str!("../../../game/content/looks.txtpb");
const LANDS: &str = include_str!("../../../game/content/lands.txtpb");

/// tests/tools.sh installs the software renderer along with the virtual display.
fn can_draw() -> bool {
    installed("Xvfb")
}

fn preview(flags: &str, paths: &[(&str, &Path)]) -> Ran {
    let _machine = take_the_machine();
    let mut command = waystone(&["preview", "--size", "480x270"]);
    paths.iter().for_each(|(flag, path)| _ = command.arg(flag).arg(path));
    run(command.args(flags.split(' ')))
}

fn picture(flags: &str, paths: &[(&str, &Path)]) -> RgbImage {
    let folder = TempDir::new().unwrap();
    let out = folder.path().join("picture.png");
    preview(flags, &[paths, &[("--out", &out)]].concat()).succeeded();
    image::open(out).unwrap().into_rgb8()
}

fn pixels_changed(one: &RgbImage, other: &RgbImage) -> usize {
    one.pixels().zip(other.pixels()).filter(|(one, other)| apart(one.0, other.0) > 6).count()
}

fn content(file: &str, text: &str, from: &str, to: &str) -> TempDir {
    assert!(text.contains(from));
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(file), text.replace(from, to)).unwrap();
    folder
}

/// Water is whatever changes when the sea is dyed.
#[test]
fn mist_hides_distant_water_and_not_what_is_near() {
    if !can_draw() {
        return;
    }
    let dyed = content("looks.txtpb", LOOKS, "#2f86b8d2", "#ff0000d2");
    let water = |view: &str| {
        let flags = format!("--land Meadows --quality medium --bearing 80 --pitch 22 {view}");
        pixels_changed(&picture(&flags, &[]), &picture(&flags, &[("--content", dyed.path())]))
    };
    assert!(water("--at 10,-14 --distance 24") > 500);
    assert_eq!(water("--at 10,-14 --distance 24 --atmosphere mist"), 0);
    assert!(water("--at 56,-20 --atmosphere mist") > 5000);
}

#[test]
fn each_land_has_a_sky_and_a_ground_of_its_own_at_any_quality() {
    if !can_draw() {
        return;
    }
    let colours = |quality| {
        ["Meadows", "Ashlands", "Mire"].map(|land| {
            let picture = picture(&format!("--land {land} --pitch 0 --quality {quality}"), &[]);
            [mean(&picture, 0..30), mean(&picture, 200..270)]
        })
    };
    let (low, high) = (colours("low"), colours("high"));
    for part in 0..2 {
        for land in 0..3 {
            assert!(apart(high[land][part], high[(land + 1) % 3][part]) > 30, "{high:?}");
            assert!(apart(high[land][part], low[land][part]) < 20, "{high:?} {low:?}");
        }
    }
}

#[test]
fn night_is_dark_overhead_and_bright_enough_underfoot_and_the_same_each_time() {
    if !can_draw() {
        return;
    }
    let brightness = |colour: [u8; 3]| colour.into_iter().map(u32::from).sum::<u32>() / 3;
    for land in ["Meadows", "Ashlands", "Mire"] {
        // Away from the village and its lamps.
        let at = |hour| {
            picture(&format!("--land {land} --at=-60,0 --pitch 0 --quality low --hour {hour}"), &[])
        };
        let (noon, night) = (at("12"), at("20:30"));
        let [sky, ground] = [0..30, 200..270]
            .map(|rows| [&noon, &night].map(|it| brightness(mean(it, rows.clone()))));
        assert!(sky[1] * 3 < sky[0] * 2, "{land}: {sky:?}");
        assert!(ground[1] < ground[0] && ground[1] * 2 > ground[0], "{land}: {ground:?}");
        assert!(land != "Mire" || night == at("20.5"));
    }
    let ran = preview("--land Mire --hour 25 --out none.png", &[]);
    assert!(ran.status == 2 && ran.err.contains("from 0 to 24"), "{ran:?}");
}

#[test]
fn the_barrow_is_dim_at_any_hour_and_shows_a_player_who_has_their_back_to_a_wall() {
    if !can_draw() {
        return;
    }
    let flags = "--land Barrow --quality low";
    let hall = picture(flags, &[]);
    assert!(hall == picture(&format!("{flags} --hour 0"), &[]));
    let floor = mean(&hall, 200..270);
    assert!(floor.iter().all(|channel| (25..130).contains(channel)), "{floor:?}");

    // The player is whatever changes when their model is broken.
    let art = TempDir::new().unwrap();
    fs::create_dir(art.path().join("models")).unwrap();
    fs::write(art.path().join("models/player.glb"), "not a model").unwrap();
    let cornered = format!("{flags} --at 6.4,0 --bearing 270 --distance 20");
    let stood_in_for = picture(&cornered, &[("--assets", art.path())]);
    assert!(pixels_changed(&picture(&cornered, &[]), &stood_in_for) > 400);
    preview("--land Barrow --at 30,0 --out none.png", &[]).failed(2, "is in a wall of Barrow");
}

#[test]
fn draw_calls_do_not_grow_with_figures_or_trees() {
    if !can_draw() {
        return;
    }
    // Each row's figures, draw calls and triangles.
    let measure = |paths: &[(&str, &Path)]| -> Vec<Vec<u32>> {
        let table = preview("--land Meadows --quality medium --benchmark 1", paths).succeeded();
        let numbers = |row: &str| {
            row.split_whitespace().take(3).map(|number| number.parse().unwrap()).collect()
        };
        table.lines().skip(2).map(numbers).collect()
    };
    let thick = content("lands.txtpb", LANDS, "tree_cover: 0.6", "tree_cover: 1");
    let (usual, wooded) = (measure(&[]), measure(&[("--content", thick.path())]));
    assert!(usual[2][0] >= 500 && usual[1][0] < 70 && usual[2][1] == usual[1][1], "{usual:?}");
    assert!(
        wooded[1][2] > usual[1][2] + 20_000 && wooded[1][1] <= usual[1][1],
        "{usual:?} {wooded:?}"
    );
}

#[test]
fn a_broken_model_is_logged_and_stood_in_for_and_bad_flags_are_explained() {
    if !can_draw() {
        return;
    }
    let art = TempDir::new().unwrap();
    let out = art.path().join("picture.png");
    let flags = "--land Meadows --quality low";
    let with_art = || preview(flags, &[("--assets", art.path()), ("--out", &out)]);
    with_art().failed(2, "has no models or sounds folder");
    fs::create_dir(art.path().join("models")).unwrap();
    fs::write(art.path().join("models/player.glb"), "not a model").unwrap();
    let ran = with_art();
    assert!(ran.status == 0 && ran.err.contains("player.glb: it is not glTF"), "{ran:?}");
    let changed = pixels_changed(&image::open(&out).unwrap().into_rgb8(), &picture(flags, &[]));
    assert!((200..3000).contains(&changed), "{changed}");

    preview("--land Atlantis", &[("--out", &out)]).failed(2, "the lands are Meadows");
    preview("--land Mire --atmosphere rain", &[("--out", &out)])
        .failed(2, "Dusk, Night, Mist or Ash");
    let ran = preview(flags, &[("--out", &art.path().join("picture.gif"))]);
    assert!(ran.status == 1 && ran.err.contains("must end in .png or .jpg"), "{ran:?}");
}

/// The player is a board of two triangles. Its texture is white at every corner, and has a magenta
/// square in the middle.
#[test]
fn a_texture_shows_between_the_corners_and_its_clear_parts_are_holes() {
    if !can_draw() {
        return;
    }
    let art = TempDir::new().unwrap();
    let models = art.path().join("models");
    fs::create_dir(&models).unwrap();
    let uvs = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0f32]];
    let numbers = uvs.iter().flat_map(|&[u, v]| [2.0 * u - 1.0, 2.0 * v, 0.0, u, v]);
    fs::write(models.join("board.bin"), numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>())
        .unwrap();
    let texel = |x, y| match [x, y].iter().all(|at| (16..48).contains(at)) {
        true => Rgba([255, 0, 255, 0]),
        false => Rgba([255; 4]),
    };
    RgbaImage::from_fn(64, 64, texel).save(models.join("board.png")).unwrap();

    let magenta = |quality: &str, alpha_mode: &str| {
        let board = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0 }] }],
            "materials": [{
                "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } },
                "alphaMode": alpha_mode,
                "doubleSided": true,
            }],
            "textures": [{ "source": 0 }],
            "images": [{ "uri": "board.png" }],
            "buffers": [{ "byteLength": 120, "uri": "board.bin" }],
            "bufferViews": [{ "buffer": 0, "byteLength": 120, "byteStride": 20 }],
            "accessors": [
                { "bufferView": 0, "count": 6, "type": "VEC3", "componentType": 5126, "min": [-1, 0, 0], "max": [1, 2, 0] },
                { "bufferView": 0, "byteOffset": 12, "count": 6, "type": "VEC2", "componentType": 5126 },
            ],
        });
        fs::write(models.join("player.gltf"), board.to_string()).unwrap();
        let flags = format!("--land Meadows --distance 6 --quality {quality}");
        let picture = picture(&flags, &[("--assets", art.path())]);
        picture.pixels().filter(|pixel| pixel[0].min(pixel[2]) / 3 > pixel[1].max(20)).count()
    };
    for quality in ["low", "high"] {
        let (solid, holed) = (magenta(quality, "OPAQUE"), magenta(quality, "MASK"));
        assert!((1000..4000).contains(&solid) && holed < 50, "{quality}: {solid}, {holed}");
    }
}
