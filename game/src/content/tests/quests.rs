use super::*;

fn quest(id: u32, fields: &str) -> String {
    format!(
        "quest {{ id: {id} name: \"Q{id}\" giver: \"Guide\" text: \"Go.\" thanks: \"Good.\" {fields} }}\n"
    )
}

#[track_caller]
fn assert_refused(file: &str, text: &str, cause: &str) {
    let problems = with(file, text).unwrap_err().to_string();
    assert!(problems.starts_with(&format!("{file}:")) && problems.contains(cause), "{problems}");
}

#[test]
fn the_shipped_campaign_is_as_large_as_promised_and_begins_with_its_tutorial() {
    let content = Content::built_in();
    let dailies = content.quests.iter().filter(|quest| quest.is_daily).count();
    assert!(content.quests.len() >= 20 + dailies && dailies == 3 && content.recipes.len() >= 12);
    let first: Vec<_> = content.quests.iter().filter(|quest| quest.after.is_empty()).collect();
    assert!(matches!(first[..], [only] if only.is_tutorial && !only.gifts.is_empty()));
}

#[test]
fn a_quest_that_cannot_be_finished_is_refused() {
    for (fields, cause) in [
        (
            r#"objective { kill: "Cinderling" }"#,
            r#"no monster called "Cinderling" that a player can get to"#,
        ),
        (r#"objective { visit: "Atlantis" }"#, r#"no landmark or land called "Atlantis""#),
        (r#"ender: "Nobody""#, r#"no NPC called "Nobody""#),
        ("objective { gather: 104 }", r#""Eruption" has no source"#),
        ("objective { craft: 1 }", "no recipe makes the item 1"),
        ("objective { gather: 1 count: 25 }", "need 25 slots at once, and a bag has 24"),
        ("objective { learn: true count: 99 }", "teaches enough skills"),
        ("level: 101", "level must be from 1 to 100"),
        ("objective { }", "exactly one of kill"),
    ] {
        assert_refused("quests.txtpb", &quest(1, fields), cause);
    }
}

#[test]
fn a_circle_of_prerequisites_is_spelt_out() {
    let circle = [(1, 3), (2, 1), (3, 2)]
        .map(|(id, after)| quest(id, &format!("after: \"Q{after}\"")))
        .concat();
    assert_refused(
        "quests.txtpb",
        &circle,
        r#""Q1" comes after "Q3", which comes after "Q2", which comes after "Q1""#,
    );
}

#[test]
fn recipes_that_only_feed_each_other_have_no_source() {
    let circle = "recipe { makes { item: 104 } needs { item: 105 } } recipe { makes { item: 105 } needs { item: 104 } }";
    assert_refused("recipes.txtpb", circle, "has no source");
}

#[test]
fn a_price_or_a_recipe_that_makes_gold_is_refused() {
    let cheap = built_in("npcs.txtpb").replace("item: 1 price: 15", "item: 1 price: 3");
    assert_refused(
        "npcs.txtpb",
        &cheap,
        r#"this makes gold: "Sword" is bought for 3 and sold for 4"#,
    );
    let splitting = "recipe { makes { item: 11 count: 5 } needs { item: 2001 } }";
    assert_refused(
        "recipes.txtpb",
        splitting,
        "sells for 5, and its ingredients and fee come to 4",
    );
}

#[test]
fn any_one_file_of_0_1_0_still_loads_and_costs_only_the_quests_that_it_cannot_support() {
    macro_rules! released {
        ($($name:literal),*) => {
            [$(($name, include_str!(concat!("../../../../tests/releases/0.1.0/content/", $name)))),*]
        };
    }
    let quests = |(name, text)| with(name, text).unwrap().quests.len();
    let all = Content::built_in().quests.len();
    let harmless = released!("rules.txtpb", "worlds.txtpb", "effects.txtpb");
    assert_eq!(harmless.map(quests), [all; 3]);
    let lacking =
        released!("lands.txtpb", "looks.txtpb", "items.txtpb", "monsters.txtpb", "npcs.txtpb");
    assert!(lacking.map(quests).iter().all(|left| *left < all));
}

#[test]
fn a_monster_that_is_listed_but_that_no_camp_would_hold_cannot_be_asked_for() {
    let listed = r#"camp_monster { monster: "Skeleton" }"#;
    let crowded = format!(r#"camp_monster {{ monster: "Cinderling" }} {listed} {listed}"#);
    let files = [
        ("lands.txtpb".to_owned(), built_in("lands.txtpb").replace(listed, &crowded).into()),
        ("quests.txtpb".to_owned(), quest(1, r#"objective { kill: "Cinderling" }"#).into()),
    ];
    assert!(Content::load(&files).unwrap_err().to_string().contains("that a player can get to"));
}
