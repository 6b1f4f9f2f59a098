//! An invitation, a party frame, a player's menu and the social screen.

use std::fs;

use serde_json::json;

use super::{Colour, desktop::*, register_alice};
use crate::{parties::each, support::*};

const BUTTON: Colour = [44, 41, 54];
const WELL: Colour = [13, 12, 18];
const ACCEPT: Spot = [652, 140];
const FIRST_FRAME: Spot = [120, 140];
/// In the menu that opens there.
const DUEL: Spot = [300, 254];
/// In its margin.
const SOCIAL: Spot = [480, 400];
const GUILD_TAB: Spot = [220, 189];
const GUILD_FIELD: Spot = [320, 471];
/// Its top edge, which is gold while it has the keyboard.
const GUILD_FIELDS_EDGE: Spot = [200, 454];

#[test]
fn a_player_joins_a_party_targets_and_challenges_a_member_and_founds_a_guild() {
    let Some(desktop) = Desktop::start() else { return };
    let _machine = take_the_machine();
    fs::write(desktop.file("settings.toml"), "[remembered]\nname = 'Alice'\n").unwrap();
    let cluster = Cluster::start_as(Stack::Embedded, desktop.game(&["--port", "0"]));
    let mut bob = cluster.player("Bob");
    register_alice(&cluster);
    desktop.until_the_title_shows();
    desktop.enter(PASSWORD);
    desktop.until_it_shows("full health", FULL_HEALTH, BLOOD);

    bob.ok("party invite Alice");
    desktop.until_it_shows("the invitation", ACCEPT, GOLD);
    desktop.xdotool("key y");
    bob.event("party");
    desktop.until_it_hides("the invitation", ACCEPT, GOLD);
    until("she targets Bob", || {
        desktop.click(FIRST_FRAME);
        bob.ok("wait 0.5");
        each(&bob.ok("look")["units"], "target").as_array().unwrap().contains(&json!("Bob"))
    });
    desktop.right_click(FIRST_FRAME);
    desktop.until_it_shows("his menu", DUEL, BUTTON);
    desktop.click(DUEL);
    assert_eq!(bob.event("duel")["with"], "Alice");
    bob.ok("decline");

    desktop.xdotool("key o");
    desktop.until_it_shows("the social screen", SOCIAL, PANEL);
    desktop.click(GUILD_TAB);
    desktop.until_it_shows("the field for a name", GUILD_FIELD, WELL);
    desktop.click(GUILD_FIELD);
    desktop.until_it_shows("its turn", GUILD_FIELDS_EDGE, GOLD);
    desktop.enter("Iron Wolves");
    until("the guild is founded", || {
        each(&cluster.operate("guilds"), "name") == json!(["Iron Wolves"])
    });
}
