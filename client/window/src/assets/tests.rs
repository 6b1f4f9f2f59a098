use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;
use serde_json::{Value, json};
use waystone_game::Content;
use waystone_proto::snapshot::Motion;

use super::*;

mod exports;

fn embedded(name: &str) -> &'static [u8] {
    let (_, models) = &EMBEDDED[0];
    models.get_file(format!("{name}.glb")).unwrap().contents()
}

fn with_files(files: &[(&str, &[u8])]) -> Models {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("models")).unwrap();
    files.iter().for_each(|(name, bytes)| {
        fs::write(folder.path().join("models").join(name), bytes).unwrap()
    });
    Models::load(Some(folder.path()))
}

fn stride(model: &Model, gait: Motion) -> f32 {
    let rig = model.rig.as_ref().unwrap();
    rig.clips[rig.clips.showing(gait).unwrap()].stride.unwrap() * model.figure_scale()
}

#[test]
fn all_that_the_content_names_has_a_model() {
    let (models, content) = (Models::load(None), Content::built_in());
    for monster in &content.bestiary.monsters {
        let rig = models[models.like(&monster.name).expect(&monster.name)].rig.as_ref().unwrap();
        assert_eq!(rig.clips.missing(), None);
    }
    let creatures = || content.bestiary.monsters.iter().chain(&content.bestiary.hazards);
    let is_dropped = |id| creatures().flat_map(|it| &it.loot).any(|loot| loot.item == id);
    let is_never_seen = |id| creatures().any(|it| it.weapon.item == id) && !is_dropped(id);
    let items = content.items.all().filter(|(id, _)| !is_never_seen(*id));
    let items = items.map(|(_, item)| item.look.as_ref().map_or(&item.name, |look| &look.model));
    let npcs =
        content.lands().iter().flat_map(|land| land.furnishings.everyone()).map(|npc| &npc.name);
    for name in items.chain(npcs) {
        assert!(models.like(name).is_some(), "{name}");
    }
    for dungeon in content.lands().iter().filter_map(|land| land.dungeon.as_ref()) {
        dungeon
            .props
            .iter()
            .for_each(|it| assert!(models.find(&it.model).is_some(), "{}", it.model));
    }
    for furnishings in content.lands().iter().map(|land| &land.furnishings) {
        let props = furnishings.props.iter().map(|(_, model)| model);
        let landmarks = furnishings.landmarks.iter().flat_map(|landmark| &landmark.model);
        for name in props.chain(landmarks).chain(furnishings.nodes.iter().map(|it| &it.model)) {
            assert!(models.find(name).is_some(), "{name}");
        }
    }
}

#[test]
fn every_monster_has_a_figure_of_its_own_at_the_size_that_it_was_made() {
    let (models, content) = (Models::load(None), Content::built_in());
    let mut seen = Vec::new();
    for monster in &content.bestiary.monsters {
        let figure = models.figure(&monster.name);
        assert!(!seen.contains(&figure), "{}", monster.name);
        assert_eq!(models[figure].figure_scale(), 1.0, "{}", monster.name);
        seen.push(figure);
    }
}

#[test]
fn all_gear_fits_the_player_and_any_figure_can_play_any_skills_animation() {
    let (models, content) = (Models::load(None), Content::built_in());
    let player = models.figure("player");
    for (_, item) in content.items.all().filter(|(_, it)| it.gear.is_some() && it.weapon.is_none())
    {
        let model = models.find(&item.look.as_ref().unwrap().model).unwrap();
        assert!(models.share_bones(player, model), "{}", item.name);
    }
    for figure in [player, models.figure("Cinder Colossus")] {
        for skill in content.skills.all() {
            assert!(models.gesture(figure, &skill.look.animation).is_some(), "{}", skill.name);
        }
        assert_eq!(models.gesture(figure, "juggle"), None);
    }
}

/// Our player, with what an export of a Mixamo character has that ours does not.
#[test]
fn a_figure_in_other_units_with_other_names_and_a_buffer_beside_it_walks_as_ours_does() {
    let glb = gltf::Glb::from_slice(embedded("player")).unwrap();
    let mut document: Value = serde_json::from_slice(&glb.json).unwrap();
    let nodes = document["nodes"].as_array_mut().unwrap();
    for node in nodes.iter_mut().filter(|node| node["name"].is_string()) {
        node["name"] = json!(format!("mixamorig:{}", node["name"].as_str().unwrap()));
    }
    let armature = nodes.len();
    nodes.push(
        json!({ "name": "Armature", "scale": [0.01, 0.01, 0.01], "children": [0, armature - 1] }),
    );
    document["scenes"][0]["nodes"] = json!([armature]);
    document["animations"][1]["name"] = json!("Armature|Walking|Layer0");
    document["buffers"][0]["uri"] = json!("the%20hero.bin");

    let models = with_files(&[
        ("Hero.GLTF", document.to_string().as_bytes()),
        ("the hero.bin", &glb.bin.unwrap()),
    ]);
    let [hero, ours] = ["hero", "player"].map(|name| &models[models.find(name).unwrap()]);
    assert!((hero.height() * hero.figure_scale() - 1.8).abs() < 0.001);
    assert!((stride(hero, Motion::Walk) / stride(ours, Motion::Walk) - 1.0).abs() < 0.03);
    let rig = hero.rig.as_ref().unwrap();
    assert!(rig.fist(&rig.placed_at_rest()).unwrap().translation.x < 0.0);
}

#[test]
fn nothing_is_left_out_of_a_built_in_model() {
    for (name, asset) in Asset::all(None, "models", &["glb"]) {
        let notes = import::model(&asset, &[], 0).unwrap().notes;
        // An NPC need only idle, what is worn has no clips at all, and a beast has no hands.
        let lacks = ["it has no clip for", "it has no bone named"];
        let is_a_lack = |note: &String| lacks.iter().any(|lack| note.starts_with(lack));
        assert!(notes.iter().all(is_a_lack), "{name}: {notes:?}");
    }
}

#[test]
fn a_broken_or_missing_model_gives_a_stand_in_or_an_empty_hand() {
    let cut_short = &embedded("skeleton")[..50_000];
    let models =
        with_files(&[("skeleton.glb", cut_short), ("sword.glb", b""), ("oak.glb", b"<html>")]);
    assert_eq!(models.figure("Skeleton"), models.figure("Dragon"));
    assert!(models[models.figure("Dragon")].rig.is_some());
    assert_eq!(models.prop("oak"), models.prop("no such thing"));
    assert_ne!(models.prop("pine"), models.prop("oak"));
    assert_eq!(models.scenery("castle"), models.prop("cairn"));
    assert_eq!(models.held("sword"), None);
}

#[test]
fn damage_to_any_number_in_a_file_is_refused_or_harmless() {
    let (whole, mut rng) = (embedded("guide"), Pcg32::seed_from_u64(1));
    let text = 20..20 + gltf::Glb::from_slice(whole).unwrap().json.len();
    let digits: Vec<_> = text.filter(|at| whole[*at].is_ascii_digit()).collect();
    let damage = |number| {
        let mut bytes = whole.to_vec();
        (0..3)
            .for_each(|_| bytes[*digits.choose(&mut rng).unwrap()] = rng.random_range(b'0'..=b'9'));
        (format!("damaged_{number}.glb"), bytes)
    };
    let files: Vec<_> = (0..200).map(damage).collect();
    let models = with_files(
        &files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).collect::<Vec<_>>(),
    );

    let taken: Vec<_> =
        (0..200).filter_map(|number| models.find(&format!("damaged_{number}"))).collect();
    assert!((1..200).contains(&taken.len()), "{}", taken.len());
    for model in taken.iter().map(|id| &models[*id]) {
        let joints = model.rig.as_ref().unwrap().bindings.len();
        let vertices = models.vertices_of(&model.skinned[0]);
        assert!(
            vertices
                .iter()
                .flat_map(|vertex| vertex.joints)
                .all(|joint| usize::from(joint) < joints)
        );
    }
}
