//! A first visit, checked at each step in both the server's state and the pixels.

use serde_json::Value;

use super::{Colour, apart, desktop::*, mean};
use crate::support::*;

const OLD_GOLD: Colour = [218, 188, 124];

const EMPTY_SLOT: Colour = [13, 12, 18];

const SHORT_HAIR: Spot = [591, 284];
const REGISTER: Spot = [320, 308];
const EXPERIENCE: Spot = [120, 68];
const GUIDE: Spot = [840, 380];
const CHEST: Spot = [342, 420];
const CHEST_SLOT: Spot = [692, 380];
const BAG_SLOT: Spot = [942, 350];
const BAG_PANEL: Spot = [1120, 322];
const OWN_BUBBLE: Spot = [640, 320];
const RESUME: Spot = [540, 292];
const LOG_OUT: Spot = [640, 423];

struct Visit {
    cluster: Cluster,
    desktop: Desktop,
}

#[test]
fn a_new_player_registers_talks_loots_chats_fights_crosses_and_logs_out() {
    let Some(desktop) = Desktop::start() else { return };
    let _machine = take_the_machine();
    let mut visit = Visit {
        cluster: Cluster::start_as(Stack::Embedded, desktop.game(&["--port", "0"])),
        desktop,
    };
    visit.register();
    visit.choose_looks();
    visit.talk_to_the_guide();
    visit.drag_potions_from_the_chest();
    let mut bob = visit.cluster.player("Bob");
    visit.chat(&mut bob);
    visit.fight(&mut bob);
    visit.cross_the_gate();
    visit.lose_the_focus_and_the_surface();
    visit.log_out();

    let mut console = visit.cluster.console();
    let alice = console.login("Alice");
    assert!(alice["land"] == "Ashlands" && alice["xp"].as_u64() >= Some(50), "{alice}");
    assert!(
        console.objects("bag").iter().any(|thing| thing["name"] == "Potion" && thing["count"] == 3)
    );
    assert_eq!(console.ok("looks")["looks"]["hair"], "crest");
    drop((console, bob));

    // The name is remembered, so the password is all that there is to type.
    visit.cluster.restart();
    visit.desktop.until_the_title_shows();
    visit.desktop.enter(PASSWORD);
    visit.alice_in("Ashlands");
}

impl Visit {
    fn alice(&self) -> Option<Value> {
        self.cluster.admin("players").into_iter().find(|player| player["name"] == "Alice")
    }

    #[track_caller]
    fn alice_in(&self, land: &str) -> Value {
        let is_there = |alice: &Value| alice["land"] == land && alice["state"] == "playing";
        eventually(&format!("Alice is in the {land}"), || self.alice().filter(is_there))
    }

    fn spot(&self) -> [Value; 2] {
        let alice = eventually("Alice is listed", || self.alice());
        [alice["x"].clone(), alice["z"].clone()]
    }

    fn until_she_stands_still(&self) -> [Value; 2] {
        eventually("she stands still", || {
            let before = self.spot();
            self.desktop.xdotool("sleep 0.5");
            (self.spot() == before).then_some(before)
        })
    }

    fn teleport(&self, x: &str, z: &str) {
        self.cluster.operate(&format!("teleport Alice Meadows {x} {z}"));
    }

    /// How much bluer than red the top of the screen is.
    fn blueness_of_the_sky(&self) -> i32 {
        let [red, _, blue] = mean(&self.desktop.screen(), 0..6);
        i32::from(blue) - i32::from(red)
    }

    /// Until it is all there, as a click in the same frame would be heard before it.
    fn until_the_password_shows(&self) {
        let [_, y] = PASSWORD_FIELD;
        self.desktop.until_it_shows("the password's turn", PASSWORD_FIELD, GOLD);
        let letters = || {
            let screen = self.desktop.screen();
            let column_is_lit =
                |x: &u32| (y + 8..y + 28).any(|y| apart(screen[(*x, y)].0, PARCHMENT) < 30);
            (76..394).filter(column_is_lit).count()
        };
        until("the text shows", || {
            let before = letters();
            self.desktop.xdotool("sleep 1");
            before > 0 && letters() == before
        });
    }

    fn register(&self) {
        let desktop = &self.desktop;
        desktop.until_the_title_shows();
        desktop.until_it_shows("the name's turn", NAME_FIELD, GOLD);
        desktop.type_in("Alice");
        desktop.xdotool("key Tab");
        desktop.type_in(PASSWORD);
        self.until_the_password_shows();
        desktop.click(REGISTER);
        desktop.until_it_shows("the second password's turn", PASSWORD_AGAIN, GOLD);
        desktop.enter(PASSWORD);
        self.alice_in("Meadows");
        desktop.until_it_shows("full health", FULL_HEALTH, BLOOD);
        until("the sky is blue", || self.blueness_of_the_sky() > 30);
    }

    /// The third row is her hair, and the left arrow goes round from its first choice to its last.
    fn choose_looks(&self) {
        self.desktop.until_it_shows("the choice of looks", CHOOSER_BUTTON, GOLD);
        self.desktop.click(SHORT_HAIR);
        self.desktop.until_it_shows("her short hair", SHORT_HAIR, CHOSEN);
        self.desktop.xdotool("key Left Left");
        self.desktop.accept_looks();
    }

    /// From the middle, and again until it shows, as what is clicked has first to come into sight.
    #[track_caller]
    fn click_until(&self, target: Spot, what: &str, spot: Spot, colour: Colour) {
        until(&format!("{what} shows"), || {
            if self.spot() != [0.0, 0.0] {
                self.teleport("0", "0");
            }
            self.until_she_stands_still();
            self.desktop.click(target);
            self.until_she_stands_still();
            (0..10).any(|_| self.desktop.shows(spot, colour))
        });
    }

    fn talk_to_the_guide(&self) {
        let leave = || {
            self.desktop.xdotool("key Escape");
            self.desktop.until_it_hides("the dialog", DIALOG, PANEL);
        };
        self.desktop.until_it_shows("the tutorial's offer", DIALOG_BUTTON, GOLD);
        leave();
        self.click_until(GUIDE, "the guide's first page", DIALOG, PANEL);
        leave();
    }

    fn drag_potions_from_the_chest(&self) {
        let desktop = &self.desktop;
        self.click_until(CHEST, "the chest's contents", CHEST_SLOT, FULL_SLOT);
        assert!(desktop.shows(BAG_SLOT, EMPTY_SLOT));
        let ([from_x, from_y], [to_x, to_y]) = (CHEST_SLOT, BAG_SLOT);
        desktop.xdotool(&format!("mousemove {from_x} {from_y} mousedown 1 sleep 1"));
        desktop.xdotool(&format!("mousemove {} {}", to_x + 16, to_y + 14));
        desktop.until_it_shows("what is dragged", BAG_SLOT, FULL_SLOT);
        desktop.xdotool("mouseup 1");
        desktop.until_it_shows("the emptied slot", CHEST_SLOT, EMPTY_SLOT);

        desktop.xdotool("key b");
        until("the bag closes", || !desktop.shows(BAG_PANEL, PANEL));
        desktop.xdotool("key b");
        desktop.until_it_shows("the potions in the bag", BAG_SLOT, FULL_SLOT);
        desktop.xdotool("key b");
    }

    fn chat(&self, bob: &mut Console) {
        let before = self.until_she_stands_still();
        self.desktop.xdotool("key Return keydown w sleep 0.3 keyup w");
        self.desktop.enter("asd <b>and a space");
        let line = bob.event("chat");
        assert!(
            line["from"] == "Alice"
                && line["text"].as_str().unwrap().ends_with("wasd <b>and a space"),
            "{line}"
        );
        self.desktop.until_it_shows("her words", OWN_BUBBLE, PARCHMENT);
        assert_eq!(self.spot(), before);
    }

    fn fight(&self, bob: &mut Console) {
        let units = |bob: &mut Console| bob.ok("look")["units"].as_array().unwrap().clone();
        let skeleton = units(bob).into_iter().find(|unit| unit["name"] == "Skeleton").unwrap();
        assert!(apart(self.desktop.screen()[EXPERIENCE.into()].0, OLD_GOLD) > 100);
        self.teleport(&skeleton["x"].to_string(), &skeleton["z"].to_string());
        until("she is hurt", || !self.desktop.shows(FULL_HEALTH, BLOOD));
        self.desktop.xdotool("keydown space");
        until("it dies", || {
            units(bob).iter().any(|unit| unit["id"] == skeleton["id"] && unit["health"] == 0)
        });
        self.desktop.xdotool("keyup space");
        self.desktop.until_it_shows("her experience", EXPERIENCE, OLD_GOLD);
    }

    fn cross_the_gate(&self) {
        self.teleport("0", "-4");
        until("she is back by the gate", || self.spot()[0] == 0.0);
        self.desktop.xdotool("keydown w");
        self.alice_in("Ashlands");
        let arrived = self.spot();
        until("the held key carries her on", || self.spot() != arrived);
        self.desktop.xdotool("keyup w");
        until("the sky is red", || self.blueness_of_the_sky() < -60);
    }

    fn lose_the_focus_and_the_surface(&self) {
        let (desktop, before) = (&self.desktop, self.until_she_stands_still());
        let window = desktop.xdotool("getwindowfocus");
        let window = window.trim();
        desktop.xdotool("keydown d");
        until("she walks", || self.spot() != before);
        desktop.xdotool(&format!("windowunmap --sync {window} keyup d"));
        let stopped = self.until_she_stands_still();

        desktop.xdotool(&format!("windowsize {window} 700 500 windowmap --sync {window}"));
        desktop
            .xdotool(&format!("windowsize --sync {window} 1280 720 windowfocus --sync {window}"));
        until("the land is drawn again", || self.blueness_of_the_sky() < -60);
        assert_eq!(self.spot(), stopped);
    }

    fn log_out(&self) {
        self.desktop.xdotool("key Escape");
        self.desktop.until_it_shows("the menu", RESUME, GOLD);
        self.desktop.click(LOG_OUT);
        until("she has left", || self.alice().is_none());
        self.desktop.until_the_title_shows();
    }
}

#[test]
fn with_no_graphics_driver_it_says_so_and_points_to_the_console() {
    let Some(desktop) = Desktop::start() else { return };
    let ran = run(desktop.game(&["play", "--log", "error"]).env("WGPU_BACKEND", "dx12"));
    ran.failed(1, "no graphics driver here can draw the game; `waystone console` plays");
}
