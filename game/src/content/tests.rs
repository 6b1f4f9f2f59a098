use proptest::prelude::*;

use super::*;

mod blame;
mod dungeons;
mod fighting;
mod quests;
mod tales;

fn with(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Content, Problems> {
    Content::load(&[(name.to_owned(), bytes.into())])
}

fn built_in(name: &str) -> &'static str {
    FILES.iter().find(|file| file.name() == name).unwrap().built_in
}

#[track_caller]
fn assert_problems(name: &str, text: &str, expected: &[&str]) {
    let problems = with(name, text).unwrap_err().to_string();
    assert_eq!(problems.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn the_shipped_lands_lead_to_each_other() {
    let content = Content::built_in();
    assert_eq!(content.lands()[0].name, "Meadows");
    assert_eq!(content.next_land("meadows", " ASHLANDS "), Some("Ashlands"));
    assert_eq!(content.land("Meadows").unwrap().look.sea.0[3], 210);
    let unknown = content.land("Narnia").unwrap_err().to_string();
    assert!(unknown.starts_with("there is no land called \"Narnia\"; the lands are Meadows, Ash"));
}

#[test]
fn an_unlisted_world_gets_a_seed_from_its_name() {
    let content = Content::built_in();
    assert_eq!(content.world("ember").unwrap(), ("Ember".to_owned(), 1101));
    assert_eq!(content.world("Tide").unwrap().1, content.world("TIDE").unwrap().1);
    assert_ne!(content.world("Tide").unwrap().1, content.world("Dune").unwrap().1);
    assert!(content.world("a;b").is_err());
}

#[test]
fn files_from_any_editor_read_like_clean_ones() {
    let clean = built_in("lands.txtpb");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect()
    };
    let saved: [Vec<u8>; 6] = [
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        [b"# caf\xe9\n", clean.as_bytes()].concat(),
    ];
    for bytes in saved {
        assert_eq!(with("Lands.txtpb", bytes).unwrap().digest(), Content::built_in().digest());
    }
}

#[test]
fn text_in_another_encoding_is_refused_and_not_garbled() {
    let problems = with("npcs.txtpb", b"\nnpc { line: \"caf\xe9\" }").unwrap_err();
    assert_eq!(
        problems.to_string(),
        "npcs.txtpb:2: this text is not UTF-8; save the file as UTF-8"
    );
}

#[test]
fn every_fault_in_a_file_is_named_at_once_with_its_line() {
    let text = r#"land {
        name: "One"
        look: "Meadows"
        colour: 3
        peak_height: "tall"
        tree_cover: 7
        gate { x: 0 z: -10 to: "Nowhere" }
    }
    land { name: "one" look: "Drab" }"#;
    assert_problems(
        "lands.txtpb",
        text,
        &[
            "lands.txtpb:4: there is no field \"colour\" here; the fields are name, seed, look, wading_depth, \
             peak_height, tree_cover, gate, first_monster, camps, camp_monster, scatter, sea_hazard, \
             on_demand, marsh, fort, chest, npc, lair, landmark, nodes, prop, dungeon",
            "lands.txtpb:5: expected a number, but found '\"tall\"'",
            "lands.txtpb:6: tree_cover must be from 0 to 1, not 7",
            "lands.txtpb:7: there is no land called \"Nowhere\"",
            "lands.txtpb:9: looks.txtpb has no look called \"Drab\"",
            "lands.txtpb:9: the name \"one\" is used twice",
        ],
    );
}

#[test]
fn slips_of_the_keyboard_are_explained() {
    for (text, cause) in [
        ("\nworld { name: “Ember” }", "2: this is a curly quote; type a straight one (\") instead"),
        ("world { name: \"Ember }", "1: this text has no closing quote"),
        ("\n\nworld {\n name: \"Ember\"", "3: this { is never closed"),
        ("world { seed: 1,5 }", "1: a number has no commas: write 1000, or 1.5"),
        (
            "world { name: New Ember\n seed: 1 }",
            "1: expected `name: value` here; text needs quotes round it",
        ),
        (
            "world { seed: 1.5s }",
            "1: write the number alone: lengths are metres and times are seconds",
        ),
        ("world { name: #a0e0ff\n }", "1: a colour needs quotes round it, as # starts a comment"),
        ("\u{1b}[31mworld {}", "1: there is a stray character here, which may be invisible"),
        ("// worlds", "1: comments start with #"),
        (&"a {".repeat(100_000), "1: nested too deeply"),
    ] {
        assert_problems("worlds.txtpb", text, &[&format!("worlds.txtpb:{cause}")]);
    }
}

#[test]
fn a_gate_needs_a_gate_back() {
    let text = r#"land { name: "A" look: "Meadows" gate { x: 0 z: -10 to: "B" } }
                  land { name: "B" look: "Meadows" }"#;
    assert_problems("lands.txtpb", text, &["lands.txtpb:1: B has no gate back to A"]);
}

#[test]
fn a_number_that_is_not_one_is_refused() {
    let text = built_in("rules.txtpb").replace("sight: 64", "sight: nan");
    assert_problems("rules.txtpb", &text, &["rules.txtpb:6: sight must be from 8 to 128, not NaN"]);
}

#[test]
fn a_misnamed_file_is_not_silently_ignored() {
    let problems = with("land.txtpb", "").unwrap_err().to_string();
    assert!(problems.starts_with("land.txtpb: no content file has this name"), "{problems}");
}

fn built_in_files_but(left_out: &[&str]) -> Content {
    let kept = FILES.iter().filter(|file| !left_out.contains(&file.name().as_str()));
    Content::load(&kept.map(|file| (file.name(), file.built_in.into())).collect::<Vec<_>>())
        .unwrap()
}

#[test]
fn a_whole_set_has_none_of_a_later_kind_that_it_lacks() {
    let old_set = built_in_files_but(&["quests.txtpb"]);
    assert!(old_set.quests.is_empty() && !built_in_files_but(&[]).quests.is_empty());
    assert_eq!(Content::decode(old_set.encoded()).unwrap().digest(), old_set.digest());
}

#[test]
fn a_partial_set_takes_what_it_lacks_from_the_built_in_files_later_kinds_included() {
    let partial = built_in_files_but(&["quests.txtpb", "worlds.txtpb"]);
    assert_eq!(partial.digest(), Content::built_in().digest());
}

#[test]
fn the_normal_form_and_the_wire_form_read_back_the_same() {
    let content = Content::built_in();
    let files: Vec<_> = content.normal_form().into_iter().map(|(n, t)| (n, t.into())).collect();
    assert_eq!(Content::load(&files).unwrap().digest(), content.digest());
    assert_eq!(Content::decode(content.encoded()).unwrap().digest(), content.digest());
}

#[test]
fn the_normal_form_shows_letters_as_themselves_and_loses_nothing() {
    let prompt = r#"story_prompt: "Zoë's \"竜\" 🦊 \\303 \t\033\302\240\342\200\256\357\277\275""#;
    let text = built_in("npcs.txtpb").replacen("line:", &format!("{prompt} line:"), 1);
    let content = with("npcs.txtpb", text).unwrap();
    let (name, normal) = content.normal_form().into_iter().find(|it| it.0 == "npcs.txtpb").unwrap();
    assert!(normal.contains(prompt), "{normal}");
    assert_eq!(with(&name, normal).unwrap().source, content.source);
}

#[test]
fn a_boss_keeps_its_health_but_is_sent_within_the_limit_that_clients_of_0_1_0_check() {
    let text = built_in("monsters.txtpb").replacen("health: 50 ", "health: 5000000 ", 1);
    let content = with("monsters.txtpb", text).unwrap();
    let health = |content: &Content| content.bestiary.named("Skeleton").unwrap().health;
    assert_eq!(
        (health(&content), health(&Content::decode(content.encoded()).unwrap())),
        (5_000_000, 60_000)
    );
    assert!(content.normal_form().iter().any(|(_, text)| text.contains("health: 5000000")));
}

#[test]
fn content_from_a_zone_is_limited_and_checked() {
    let huge = Content::decode(&vec![0; MAX_CONTENT_BYTES + 1]).unwrap_err();
    assert_eq!(huge.to_string(), "content: it is over 1048576 bytes");
    assert!(Content::decode(&[]).unwrap_err().to_string().contains("at least one land"));
}

proptest! {
    #[test]
    fn a_damaged_file_loads_or_is_refused_with_a_line(at in 0usize..380, cut in 0usize..9, junk in ".{0,3}") {
        let mut text = built_in("lands.txtpb").to_owned();
        text.replace_range(at..at + cut, &junk);
        if let Err(Problems(problems)) = with("lands.txtpb", text) {
            prop_assert!(!problems.is_empty() && problems.iter().all(|p| p.line.is_some()));
        }
    }
}

#[test]
fn every_refusal_of_an_items_file_is_named_at_once_with_its_line() {
    let faulty = r#"
        item { id: 900 name: "A" sharpness: 3 }
        item { id: "901" name: "B" }
        item { name: "C" }
        item { id: 1 name: "D" }
        item { id: 902 name: "E" weapon {
          reach: 1 swing: 1
          hit_at: 1.5
          material: "cheese"
          slow { to: 0 seconds: 1 } } }
        item { id: 903 name: "F" look { model: "../x" length: 1 } }"#;
    let text = format!(
        "starting_weapon: 2\n{}{faulty}",
        built_in("items.txtpb").replace("starting_weapon: 1", "")
    );
    let line = |n: usize| format!("items.txtpb:{}:", text.lines().count() - 10 + n);
    let expected = [
        "items.txtpb:1: starting_weapon is item 2, \"Potion\", which is not a weapon".to_owned(),
        line(1)
            + " there is no field \"sharpness\" here; the fields are id, name, weapon, look, description, stack, slots, fixed, potion, recall, gear, rarity, value",
        line(2) + " expected a whole number, but found '\"901\"'",
        line(3) + " id is missing; ids start at 1",
        line(4) + " the id 1 already belongs to \"Sword\"",
        line(7) + " the hit at 1.5 s comes after the swing's end at 1 s",
        line(8) + " effects.txtpb has no effect called \"cheese impact\"",
        line(9) + " to must be from 0.1 to 1, and is missing or 0",
        line(10) + " model must be a plain name such as \"sword\", not \"../x\"",
    ];
    assert_problems("items.txtpb", &text, &expected.each_ref().map(String::as_str));
}

#[test]
fn adding_an_effect_changes_no_other_effects_id() {
    let text = format!(
        "effect {{ name: \"a new one\" colour: \"#000000\" }}\n{}",
        built_in("effects.txtpb")
    );
    let (before, after) = (Content::built_in(), with("effects.txtpb", text).unwrap());
    assert_eq!(after.effects.len(), before.effects.len() + 1);
    assert!(
        before.effects.iter().all(|effect| after.effect(effect.id).unwrap().name == effect.name)
    );
}

#[test]
fn each_file_starts_with_the_two_standard_comments() {
    for (file, (_, normal)) in FILES.iter().zip(Content::built_in().normal_form()) {
        assert!(file.built_in.lines().take(2).eq(normal.lines().take(2)), "{}", file.name());
    }
}

#[test]
fn things_that_could_not_work_are_refused() {
    let text = r#"land { name: "A" look: "Meadows"
        chest { item: 3 }
        chest { item: 12 x: 90 stock { item: 2 count: 11 } stock { item: 12 } }
        npc { name: "Nobody" }
        fort { x: 5 } }"#;
    assert_problems(
        "lands.txtpb",
        text,
        &[
            "lands.txtpb:2: items.txtpb has no fixed container with the id 3",
            "lands.txtpb:3: \"Chest\" cannot be carried",
            "lands.txtpb:3: count must be from 1 to 10, not 11",
            "lands.txtpb:3: this must be within 16 m of the middle, or 8 m of the fort's",
            "lands.txtpb:4: npcs.txtpb has no npc called \"Nobody\"",
            "lands.txtpb:5: a fort must be 40 to 150 m from the middle",
        ],
    );
}
