//! The real window on a virtual display, with real key and mouse events.

use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use rustix::process::Signal;
use serde_json::Value;

use crate::support::*;

const SKY: [u32; 2] = [640, 8];
const FIRST_WORLD: [u32; 2] = [510, 326];
const REGISTER_BUTTON: [u32; 2] = [716, 452];

struct Desktop {
    _server: Process,
    display: String,
}

impl Desktop {
    fn start() -> Self {
        let mut command = Command::new("Xvfb");
        command.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1280x720x24",
            "-nolisten",
            "tcp",
            "-noreset",
        ]);
        let mut server = Process::start(command.stdout(Stdio::piped()));
        server.parting_signal = Signal::TERM;
        let number =
            BufReader::new(server.child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { _server: server, display: format!(":{number}") }
    }

    fn tool(&self, program: &str, arguments: &str) -> String {
        run(Command::new(program).args(arguments.split(' ')).env("DISPLAY", &self.display))
            .succeeded()
    }

    fn xdotool(&self, arguments: &str) {
        self.tool("xdotool", arguments);
    }

    fn pixel(&self, [x, y]: [u32; 2]) -> [u8; 3] {
        let listing = self.tool(
            "import",
            &format!("-window root -crop 1x1+{x}+{y} -depth 8 -type TrueColor txt:-"),
        );
        let [_, red, green, blue] =
            u32::from_str_radix(&listing.rsplit('#').next().unwrap()[..6], 16)
                .unwrap()
                .to_be_bytes();
        [red, green, blue]
    }

    #[track_caller]
    fn until_the_sky_is(&self, colour: [u8; 3]) {
        until("the sky shows", || {
            self.pixel(SKY).iter().zip(colour).all(|(seen, wanted)| seen.abs_diff(wanted) <= 2)
        });
    }

    /// Until the login form is drawn, and has the keyboard.
    fn until_the_form_shows(&self) {
        self.xdotool("search --sync --onlyvisible --name Waystone windowfocus --sync");
        let is_chosen = |[red, _, blue]: [u8; 3]| red < 20 && blue > 100;
        until("a world is listed", || is_chosen(self.pixel(FIRST_WORLD)));
    }

    /// Slowly, as a field takes the keyboard only at the next frame.
    fn fill_in_the_form(&self, name: &str) {
        self.xdotool(&format!("type {name}"));
        self.xdotool("sleep 0.5 key Tab sleep 0.5");
        self.xdotool(&format!("type {PASSWORD}"));
    }
}

#[test]
fn a_new_player_registers_walks_through_the_stones_and_back_and_resumes_after_a_restart() {
    if !["Xvfb", "xdotool", "import"].into_iter().all(installed) {
        return;
    }
    let _machine = take_the_machine();
    let desktop = Desktop::start();
    let mut game = waystone(&["--port", "0"]);
    game.env("DISPLAY", &desktop.display).env("WINIT_X11_SCALE_FACTOR", "1");
    let mut cluster = Cluster::start_as(Stack::Embedded, game);
    let alice = |cluster: &Cluster, land: &str| -> Value {
        let is_there = |player: &Value| player["land"] == land && player["state"] == "playing";
        eventually(&format!("Alice is in the {land}"), || {
            cluster.admin("players").into_iter().find(is_there)
        })
    };

    desktop.until_the_form_shows();
    desktop.fill_in_the_form("Alice");
    desktop.xdotool(&format!(
        "mousemove {} {} sleep 0.3 click 1",
        REGISTER_BUTTON[0], REGISTER_BUTTON[1]
    ));
    alice(&cluster, "Meadows");

    desktop.xdotool("keydown w");
    let arrived = alice(&cluster, "Ashlands");
    until("the held key carries her on", || alice(&cluster, "Ashlands")["z"] != arrived["z"]);
    desktop.xdotool("keyup w");
    desktop.until_the_sky_is([0xa8, 0x45, 0x2f]);

    desktop.xdotool("keydown Shift_L keydown s");
    alice(&cluster, "Meadows");
    desktop.xdotool("keyup s keyup Shift_L");
    desktop.until_the_sky_is([0x8f, 0xc3, 0xee]);
    let spot = eventually("she stands still", || {
        let before = alice(&cluster, "Meadows");
        desktop.xdotool("sleep 1");
        (alice(&cluster, "Meadows") == before).then_some(before)
    });

    cluster.restart();
    desktop.until_the_form_shows();
    desktop.fill_in_the_form("Alice");
    desktop.xdotool("key Return");
    let resumed = alice(&cluster, "Meadows");
    assert_eq!([&resumed["x"], &resumed["z"]], [&spot["x"], &spot["z"]]);
}
