//! A newcomer's first quest, and their first trip to a trader.

use std::fs;

use serde_json::Value;

use super::desktop::*;
use crate::support::*;

const TRACKED_KEY: Spot = [32, 206];

const BUY: Spot = [170, 331];
const FIRST_CARRIED: Spot = [958, 366];
const FIRST_SOLD: Spot = [38, 390];

#[test]
fn a_newcomer_accepts_the_tutorial_and_then_buys_sells_and_buys_back() {
    let Some(desktop) = Desktop::start() else { return };
    let _machine = take_the_machine();
    fs::write(desktop.file("settings.toml"), "[remembered]\nname = 'Alice'\n").unwrap();
    let cluster = Cluster::start_as(Stack::Embedded, desktop.game(&["--port", "0"]));
    let until_she_has = |potions: u64, gold: u64| {
        until(&format!("she has {potions} potions and {gold} gold"), || {
            let alice = cluster.operate("show Alice");
            let things = alice["objects"].as_array().unwrap().iter();
            let counts = things.filter(|it| it["name"] == "Potion").map(|it| &it["count"]);
            counts.filter_map(Value::as_u64).sum::<u64>() == potions && alice["gold"] == gold
        })
    };
    cluster.console().register("Alice");
    desktop.until_the_title_shows();
    desktop.enter(PASSWORD);
    desktop.accept_looks();

    desktop.until_it_shows("the offer", DIALOG_BUTTON, GOLD);
    desktop.xdotool("key Return");
    until_she_has(3, 0);
    desktop.until_it_shows("the keys for her first step", TRACKED_KEY, PARCHMENT);
    desktop.until_it_hides("the offer", DIALOG, PANEL);

    cluster.operate("grant Alice --gold 20");
    cluster.operate("teleport Alice Meadows 6 -3");
    desktop.talk();
    desktop.xdotool("key e");
    desktop.until_it_shows("the shop", BUY, GOLD);
    desktop.click(BUY);
    until_she_has(4, 12);

    desktop.right_click(FIRST_CARRIED);
    until_she_has(0, 20);
    desktop.until_it_shows("her sale", FIRST_SOLD, FULL_SLOT);
    desktop.click(FIRST_SOLD);
    until_she_has(4, 12);
}
