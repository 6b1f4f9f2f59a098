//! Registering, and what the window remembers from one start to the next.

use std::fs;

use super::desktop::*;
use crate::support::*;

const SERVER_FIELD: Spot = [240, 455];
const OTHER_SERVER: Spot = [240, 495];

fn until_alice_plays_in(cluster: &Cluster) {
    until("Alice plays", || cluster.admin("players").iter().any(|it| it["name"] == "Alice"));
}

#[test]
fn a_newcomer_who_presses_enter_is_registered_once_the_password_is_typed_twice_alike() {
    let Some(desktop) = Desktop::start() else { return };
    let _machine = take_the_machine();
    let cluster = Cluster::start_as(Stack::Embedded, desktop.game(&["--port", "0"]));
    desktop.until_the_title_shows();
    desktop.until_it_shows("the name's turn", NAME_FIELD, GOLD);
    desktop.enter("Alice\ta-slip-of-the-finger");
    for (field, what) in [
        (PASSWORD_AGAIN, "the offer to register"),
        (PASSWORD_FIELD, "the first password's turn, as they differed"),
        (PASSWORD_AGAIN, "the second password's turn"),
    ] {
        desktop.until_it_shows(what, field, GOLD);
        desktop.enter(PASSWORD);
    }
    until_alice_plays_in(&cluster);
    cluster.console().login("Alice");
}

#[test]
fn a_friends_server_the_zoom_and_the_windows_size_outlast_a_restart() {
    let Some(desktop) = Desktop::start() else { return };
    let _machine = take_the_machine();
    let settings = desktop.file("settings.toml");
    fs::write(&settings, "[remembered]\nname = 'Alice'\n").unwrap();
    let remembers = |words: &str| fs::read_to_string(&settings).unwrap().contains(words);
    let friends = Cluster::start(Stack::Embedded, &[]);
    let mut own = Cluster::start_as(Stack::Embedded, desktop.game(&["--port", "0"]));
    [&friends, &own].iter().for_each(|cluster| super::register_alice(cluster));
    let log_in_to = |cluster: &Cluster| {
        desktop.until_the_title_shows();
        desktop.until_it_shows("the password's turn", PASSWORD_FIELD, GOLD);
        desktop.enter(PASSWORD);
        until_alice_plays_in(cluster);
        desktop.until_it_shows("full health", FULL_HEALTH, BLOOD);
    };

    desktop.until_the_title_shows();
    desktop.click(SERVER_FIELD);
    desktop.until_it_hides("the password's turn", PASSWORD_FIELD, GOLD);
    desktop.xdotool("key ctrl+a");
    desktop.enter(&friends.variables()["WAYSTONE_GATEWAY"]);
    log_in_to(&friends);
    desktop.xdotool("mousemove 640 200 click --repeat 20 --delay 10 5");
    until("the zoom is saved", || remembers("camera_distance = 26"));
    desktop.xdotool("getwindowfocus windowsize --sync 1100 720");
    until("the size is saved", || remembers("[1100, 720]"));

    own.restart();
    log_in_to(&friends);
    assert!(desktop.xdotool("getwindowfocus getwindowgeometry").contains("1100x720"));

    own.restart();
    desktop.until_the_title_shows();
    desktop.click(OTHER_SERVER);
    // The world list is empty while the other server is asked.
    desktop.xdotool("sleep 1");
    log_in_to(&own);
    until("the return home is saved", || remembers("was_away = false"));
    assert!(remembers(&friends.variables()["WAYSTONE_GATEWAY"]) && remembers("distance = 26"));
}

#[test]
fn an_interface_scale_of_250_percent_is_two_and_a_half_times_the_size() {
    const LOG_IN: Spot = [210, 590];
    let Some(desktop) = Desktop::start() else { return };
    let _machine = take_the_machine();
    let settings = "[video]\ninterface_scale = 2.5\n[remembered]\nname = 'Alice'\n";
    fs::write(desktop.file("settings.toml"), settings).unwrap();
    let cluster = Cluster::start_as(Stack::Embedded, desktop.game(&["--port", "0"]));
    super::register_alice(&cluster);
    desktop.focus_the_window();
    desktop.until_it_shows("a button to log in", LOG_IN, GOLD);
    desktop.enter(PASSWORD);
    desktop.until_it_shows("full health", FULL_HEALTH.map(|at| at * 5 / 2), BLOOD);
}
