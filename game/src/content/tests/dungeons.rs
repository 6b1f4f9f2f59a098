use super::*;

/// Its rows are lines 5 to 16.
const LANDS: &str = r##"land { name: "Heath" look: "Meadows" landmark { name: "Hatch" x: 40 z: 0 } }
land { name: "Crypt" look: "Barrow"
  dungeon {
    entrance: "Hatch"
    row: '#######'
    row: '#..K..#'
    row: '#.....#'
    row: '###D###'
    row: '#....L#'
    row: '#..a..#'
    row: '#.....#'
    row: '#.t...#'
    row: '#...O.#'
    row: '#.....#'
    row: '#.....#'
    row: '#<..@.#'
    pack { mark: "a" monster: ["Skeleton", "Skeleton"] }
    pack { mark: "K" monster: "Doorkeeper" }
    door { name: "Grate" mark: "D" lever: "L" }
    prop { mark: "t" model: "candles" light: "#ffffff" reach: 4 }
    prop { mark: "O" model: "pillar" solid: true }
  }
}"##;

#[track_caller]
fn refused(from: &str, to: &str, expected: &[&str]) {
    assert_eq!(LANDS.matches(from).count(), 1, "{from}");
    let expected: Vec<_> =
        expected.iter().map(|problem| format!("lands.txtpb:{problem}")).collect();
    let expected: Vec<_> = expected.iter().map(String::as_str).collect();
    assert_problems("lands.txtpb", &LANDS.replace(from, to), &expected);
}

#[test]
fn a_dungeon_is_a_land_behind_a_landmark() {
    let content = with("lands.txtpb", LANDS).unwrap();
    let ways = [content.next_land("Heath", "crypt"), content.next_land("Crypt", "Heath")];
    assert_eq!(ways, [Some("Crypt"), Some("Heath")]);
    let dungeon = content.land("Crypt").unwrap().dungeon.as_ref().unwrap();
    assert_eq!(dungeon.lasts.as_secs(), 900);
    let door = &dungeon.doors[0];
    assert_eq!((door.at.into(), door.width, door.lever.into()), ((-2.0, -16.0), 2.0, (2.0, -14.0)));
    assert!(dungeon.packs[0].steps < door.steps && door.steps < dungeon.packs[1].steps);
}

#[test]
fn every_hall_must_be_reached_and_every_door_opened() {
    let lost = "6: at tile 9 of this row, there is a hall with no way to it from '@'";
    refused("#..K..#", "#..K..##.#", &[lost]);
    let shut = |part| {
        format!(
            "19: the door \"Grate\" never opens: its {part} is behind a shut door, or walled in"
        )
    };
    refused("lever: \"L\"", "lever: \"L\" guardian: \"Doorkeeper\"", &[&shut("guardian")]);
    let behind = LANDS.replace("#....L#", "#.....#").replace("#..K..#", "#..K.L#");
    assert_problems("lands.txtpb", &behind, &[&format!("lands.txtpb:{}", shut("lever"))]);
    refused("#....L#", "#.....#", &["19: no row has this door's lever, 'L'"]);
    let unmarked = "9: at tile 6 of this row, no pack, door, lever or prop has the mark 'L'";
    refused(" lever: \"L\"", "", &[unmarked, "19: this door has no lever"]);
    refused(
        "#.t...#",
        "#.t..L#",
        &["12: at tile 6 of this row, the door \"Grate\" may have only one lever"],
    );
    let gap = "8: at tile 4 of this row, the door \"Grate\" must run straight from rock to rock";
    refused("###D###", "###D.##", &[gap]);
    let nobody = "19: no pack in this dungeon has a boss called \"Skeleton\"";
    refused("lever: \"L\"", "lever: \"L\" guardian: \"Skeleton\"", &[nobody]);
}

#[test]
fn a_pack_needs_room_away_from_the_entrance() {
    let walled = "10: at tile 2 of this row, part of this pack would stand in a wall; give it floor all round";
    let four = LANDS
        .replace("#..a..#", "#a....#")
        .replace("[\"Skeleton\",", "[\"Skeleton\", \"Skeleton\",");
    assert_problems("lands.txtpb", &four, &[&format!("lands.txtpb:{walled}")]);
    let near = "13: at tile 3 of this row, this pack's territory must end 5 m short of '@' and '<'";
    refused("#...O.#", "#.a.O.#", &[near]);
    refused(
        "#..K..#",
        "#.KK..#",
        &["6: at tile 4 of this row, the boss \"Doorkeeper\" is in the dungeon twice"],
    );
    refused(
        "\"Doorkeeper\"",
        "\"Porter\"",
        &["18: monsters.txtpb has no monster called \"Porter\""],
    );
}

#[test]
fn a_dungeon_has_one_way_in_and_out_and_nothing_of_an_island() {
    refused("#<..@.#", "#<....#", &["3: the rows need one '@', which is where players arrive"]);
    refused("#<..@.#", "#<..@<#", &["16: at tile 6 of this row, there is a second '<'"]);
    let close = "16: at tile 6 of this row, the way out must be at least three tiles from '@'";
    refused("#<..@.#", "#...@<#", &[close]);
    refused(
        "entrance: \"Hatch\"",
        "entrance: \"Heath\"",
        &["4: entrance must name a landmark; there is none called \"Heath\""],
    );
    let look = "look: \"Barrow\"";
    for (field, cause) in [
        ("on_demand: true", "on_demand: its zones make copies as parties come"),
        ("chest { item: 12 }", "chest: each new copy would be full; give a monster loot"),
        ("nodes { name: \"Ore\" }", "nodes: nothing grows there"),
        ("tree_cover: 1", "tree_cover: that is for an island"),
    ] {
        refused(look, &format!("{look} {field}"), &[&format!("2: a dungeon cannot have {cause}")]);
    }
    let gate = "1: Crypt is a dungeon, whose gate stands at its entrance";
    refused("landmark {", "gate { x: 10 to: \"Crypt\" } landmark {", &[gate]);
    let (heath, crypt) = LANDS.split_once('\n').unwrap();
    let first = "lands.txtpb:2: the first land cannot be a dungeon, as new characters start there";
    assert_problems("lands.txtpb", &format!("{crypt}\n{heath}"), &[first]);
}

#[test]
fn a_dungeon_has_a_size() {
    refused("#..K..#", &"#".repeat(121), &["6: a row may have at most 120 tiles"]);
    refused("row: '#######'", &"row: \"#\" ".repeat(121), &["5: there may be at most 120 of row"]);
    let candles = format!("row: \"{}\" ", "t".repeat(110)).repeat(5);
    let many = "5: at tile 73 of this row, a dungeon may have at most 512 props";
    refused("row: '#######'", &candles, &[many]);
}

#[test]
fn files_that_lack_what_the_barrow_needs_do_without_it() {
    let looks = built_in("looks.txtpb").replace("\"Barrow\"", "\"Gloom\"");
    let content = with("looks.txtpb", looks).unwrap();
    assert!(content.land("Barrow").is_err() && content.land("Mire").is_ok());
    assert!(content.quests.iter().all(|quest| quest.name != "Who Is There"));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    /// A client checks whatever a server sends.
    #[test]
    fn no_drawing_makes_the_check_panic(rows in prop::collection::vec("[#. @<aKDLtO]{0,9}", 0..6)) {
        let rows: String = rows.iter().map(|row| format!("row: {row:?} ")).collect();
        let (start, end) = (LANDS.find("row:").unwrap(), LANDS.find("pack {").unwrap());
        with("lands.txtpb", LANDS.replace("row: '#######'", &rows)).ok();
        with("lands.txtpb", format!("{} row: \"@..<\" {rows} {}", &LANDS[..start], &LANDS[end..])).ok();
    }
}
