//! Which file an error is put down to, and how much of it is quoted.

use super::*;

fn load(files: &[(&str, &str)]) -> Vec<String> {
    let files: Vec<_> = files.iter().map(|(name, text)| ((*name).into(), (*text).into())).collect();
    Content::load(&files).unwrap_err().to_string().lines().map(str::to_owned).collect()
}

/// Every built-in file, as if it were the designer's own, with `text` in place of one.
fn whole_set_with(name: &str, text: &str) -> Vec<String> {
    let names = FILES.each_ref().map(File::name);
    let file = |it: &String| if it == name { text } else { built_in(it) };
    load(&names.each_ref().map(|name| (name.as_str(), file(name))))
}

#[test]
fn a_reference_to_nothing_is_refused_in_a_file_that_the_designer_wrote() {
    let monsters = built_in("monsters.txtpb")
        .replacen("weapon: 101", "weapon: 55", 1)
        .replace("\"Volcanic Vent\"", "\"Vent\"");
    let no_hazard = "monsters.txtpb has no hazard called \"Volcanic Vent\"";
    let no_weapon = "weapon is item 55, and items.txtpb has no such id";

    let alone = load(&[("monsters.txtpb", &monsters)]);
    let together = whole_set_with("monsters.txtpb", &monsters);
    assert!(alone[0].starts_with("monsters.txtpb: it lacks what the built-in lands.txtpb needs"));
    assert!(together[0].starts_with("lands.txtpb:"));
    for found in [alone, together] {
        assert!(found.len() == 2 && found[0].ends_with(no_hazard), "{found:?}");
        assert!(found[1].starts_with("monsters.txtpb:") && found[1].ends_with(no_weapon));
    }
}

#[test]
fn an_empty_file_that_is_needed_is_one_error_of_its_own() {
    let needless = ["worlds.txtpb", "quests.txtpb", "recipes.txtpb"];
    for name in FILES.iter().map(File::name).filter(|name| !needless.contains(&name.as_str())) {
        let expected = [format!(
            "{name}: the file is empty; fill it in, or delete it to use the built-in one"
        )];
        for text in ["", "\u{feff}# nothing yet\r\n"] {
            // The built-in monsters can do without skills.
            assert!(name == "skills.txtpb" || load(&[(&name, text)]) == expected, "{name}");
            assert_eq!(whole_set_with(&name, text), expected);
        }
    }
    assert!(needless.iter().all(|name| with(name, "").is_ok()));
}

#[test]
fn a_slip_in_one_file_is_not_blamed_on_those_that_rely_on_it() {
    let items = built_in("items.txtpb").replacen("id: 101", "id: one", 1);
    let found = whole_set_with("items.txtpb", &items);
    assert!(found.len() == 1 && found[0].starts_with("items.txtpb:"), "{found:?}");
}

#[test]
fn nothing_long_or_unprintable_is_quoted_whole() {
    for long in [
        "A".repeat(900_000),
        "é ".repeat(200_000),
        "é".repeat(500),
        "9".repeat(900_000),
        "\u{1b}[2J".into(),
    ] {
        let word = long.replace(' ', "");
        for text in [
            format!(
                "land {{ name: \"{long}\" look: \"Meadows\" gate {{ x: 9 to: \"B\" }} }} land {{ name: \"B\" }}"
            ),
            format!("land {{ name: \"A\" look: \"{long}\" }}"),
            format!("land {{ seed: \"{long}\" }}"),
            format!("land {{ seed: {word} }}"),
            format!("land {{ }} # {long}"),
            format!("land {{ {word}: 1 }}"),
        ] {
            let found = load(&[("lands.txtpb", &text)]);
            let is_readable =
                |line: &String| line.chars().count() < 480 && !line.contains('\u{1b}');
            assert!(found.iter().all(is_readable), "{:.500}", found.concat());
        }
    }
    let name = format!("world {{ name: \"{}\" }}", "A".repeat(900_000));
    assert!(load(&[("worlds.txtpb", &name)])[0].contains("A\" cannot be a name: use 1 to 32"));
}

#[test]
fn a_file_that_is_wrong_throughout_does_not_flood_the_screen() {
    let found = load(&[("worlds.txtpb", &"world { }\n".repeat(200))]);
    assert_eq!(found.len(), 51);
    assert_eq!(found[0], "worlds.txtpb: only its first 50 errors are shown");
}

#[test]
fn two_files_of_one_kind_are_refused() {
    let found = load(&[("Worlds.txtpb", ""), ("worlds.txtpb", "")]);
    assert_eq!(found, ["worlds.txtpb: Worlds.txtpb is the same file; keep one of them"]);
}
