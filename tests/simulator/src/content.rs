//! A small world in which every number can be accounted for.
//!
//! Nothing harms a player, and a potion heals 1. A scarecrow dies at one blow, and the boss at
//! a few. Each is worth 1 wood, and a fixed amount of gold and experience. Nothing else makes wood.
//! The trainer also sells thread, of which flasks are crafted, and wants a flask each day.

use std::sync::{Arc, LazyLock};

use waystone_game::{Content, Land, content::FILES};
use waystone_proto::{CharacterId, ItemId, QuestId};

pub(crate) const POTION: ItemId = ItemId(2);
pub(crate) const POUCH: ItemId = ItemId(3);
pub(crate) const SCROLL: ItemId = ItemId(10);
pub(crate) const WOOD: ItemId = ItemId(11);
/// The boss's daily reward.
pub(crate) const CROWN: ItemId = ItemId(2015);

pub(crate) const THREAD: ItemId = ItemId(3012);
pub(crate) const FLASK: ItemId = ItemId(3013);
/// The quest's gift, and its reward.
pub(crate) const SILK: ItemId = ItemId(3003);
pub(crate) const BONE: ItemId = ItemId(3001);

pub(crate) const QUEST: QuestId = QuestId(1);
pub(crate) const QUEST_GOLD: i64 = 5;
pub(crate) const THREAD_PRICE: i64 = 2;
pub(crate) const THREAD_VALUE: i64 = 1;
pub(crate) const CRAFTING_FEE: i64 = 1;
/// What each character starts with at a market.
pub(crate) const PURSE: i64 = 60;

pub(crate) const BOSS: &str = "Straw King";
pub(crate) const DUNGEON: &str = "Crypt";
/// It pays nothing but a count of kills.
pub(crate) const DUNGEON_BOSS: &str = "Straw Queen";
/// More than any character gains from scarecrows, which give 1.
pub(crate) const BOSS_EXPERIENCE: u64 = 1000;
pub(crate) const SCARECROW_GOLD: i64 = 1;
pub(crate) const BOSS_GOLD: i64 = 10;
pub(crate) const DAILY_GOLD: i64 = 100;

const LAND_PLANS: &str = r######"
    land { name: "Meadows" look: "Meadows" first_monster: "Scarecrow"
           gate { x: 0 z: -8 to: "Ashlands" } gate { x: 8 z: -4 to: "Mire" }
        landmark { name: "Crypt Door" x: -11 z: -4 model: "barrow" }
           npc { name: "Trainer" x: -3 z: -3 } }
    land { name: "Ashlands" look: "Ashlands" first_monster: "Straw King"
           gate { x: 0 z: -8 to: "Meadows" } npc { name: "Trainer" x: -3 z: -3 } }
    land { name: "Mire" look: "Mire" on_demand: true gate { x: 0 z: -8 to: "Meadows" } }
    land {
        name: "Crypt" look: "Mire"
        dungeon {
            entrance: "Crypt Door" lasts: 8
            row: "#####"
            row: "#.Q.#"
            row: "#...#"
            row: "#...#"
            row: "#.@.#"
            row: "#...#"
            row: "#...#"
            row: "#.<.#"
            row: "#####"
            pack { mark: "Q" monster: "Straw Queen" }
        }
    }"######;
const MONSTERS: &str = r##"
    monster { name: "Scarecrow" health: 1 experience: 1 weapon: 101 notice: 0 territory: 1
              colour: "#e4dfcf" size: 1 loot { item: 11 chance: 1 } gold { from: 1 } }
    monster { name: "Straw King" health: 30 experience: 1000 weapon: 101 notice: 0 territory: 1
              colour: "#e4dfcf" size: 1 loot { item: 11 chance: 1 } gold { from: 10 }
              boss { daily_loot { item: 2015 } daily_gold: 100 } }
    monster {
        name: "Straw Queen" health: 1 weapon: 101 notice: 0 territory: 1 colour: "#e4dfcf" size: 1
        boss {}
    }"##;
const SKILLS: &str = r##"
    skill { id: 1 name: "Jab" level: 1 energy: 10 cooldown: 2 aim: "foe" weapon_damage: 1 }
    skill { id: 2 name: "Bolt" level: 1 price: 1 energy: 10 cast: 0.5 aim: "foe" range: 12
            damage { magical: 10 } projectile { speed: 20 radius: 0.2 colour: "#ffffff" } }
    skill { id: 3 name: "Venom" level: 1 price: 7 cooldown: 3 aim: "foe" range: 8
            poison { per_second: 5 seconds: 3 } }
    skill { id: 4 name: "Guard" level: 1 price: 90 aim: "self" shield { absorbs: 9 seconds: 5 } }"##;

const NPCS: &str = r##"
npc { name: "Trainer" colour: "#ffffff" line: "Hello." teaches: true banks: true ware { item: 3012 price: 2 } }"##;

const RECIPES: &str = "recipe { makes { item: 3013 } needs { item: 3012 count: 2 } gold: 1 }";

const QUESTS: &str = r#"
quest {
  id: 1 name: "Errand" giver: "Trainer" text: "A flask." thanks: "Good." daily: true
  objective { craft: 3013 } objective { gather: 3013 }
  gift { item: 3003 } gold: 5 reward { item: 3001 }
}"#;

pub(crate) fn name_of(character: CharacterId) -> String {
    format!("player{}", character.0)
}

pub(crate) fn character_named(name: &str) -> Option<CharacterId> {
    name.strip_prefix("player")?.parse().ok().map(CharacterId)
}

pub(crate) static CONTENT: LazyLock<Arc<Content>> = LazyLock::new(|| {
    let edited = |name: &str, edits: &[(&str, &str)]| {
        let file = FILES.iter().find(|file| file.name() == name).expect("a built-in file");
        let text = edits.iter().fold(file.built_in.to_owned(), |text, (from, to)| {
            assert!(text.contains(from), "{name} no longer has {from}");
            text.replace(from, to)
        });
        (name.to_owned(), text.into_bytes())
    };
    let rules = [
        ("recovery_share: 0.07", "recovery_share: 0"),
        ("recovery_delay: 5", "recovery_delay: 1"),
        ("level_cost: 100", "level_cost: 1000000"),
        ("death_time: 10", "death_time: 1"),
        ("loot_reserved: 120", "loot_reserved: 3"),
        ("talk_reach: 4", "talk_reach: 16"),
    ];
    let potion = ("stack: 10 potion { heal: 40 cooldown: 10 }", "stack: 99 potion { heal: 1 }");
    let files = [
        ("lands.txtpb".to_owned(), LAND_PLANS.into()),
        ("monsters.txtpb".to_owned(), MONSTERS.into()),
        ("skills.txtpb".to_owned(), SKILLS.into()),
        ("npcs.txtpb".to_owned(), NPCS.into()),
        ("recipes.txtpb".to_owned(), RECIPES.into()),
        ("quests.txtpb".to_owned(), QUESTS.into()),
        edited("items.txtpb", &[potion]),
        edited("rules.txtpb", &rules),
    ];
    Arc::new(Content::load(&files).expect("the content is sound"))
});

pub(crate) static LANDS: LazyLock<[Arc<Land>; 4]> = LazyLock::new(|| {
    ["Meadows", "Ashlands", "Mire", DUNGEON]
        .map(|name| Arc::new(Land::build(CONTENT.clone(), name, 0).expect("the content has it")))
});
