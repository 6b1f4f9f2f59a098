//! A virtual display, worked with real key and mouse events.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use image::RgbImage;
use rustix::process::Signal;
use tempfile::TempDir;

use super::{Colour, apart};
use crate::support::*;

pub(super) type Spot = [u32; 2];

pub(super) const PANEL: Colour = [28, 28, 36];
pub(super) const GOLD: Colour = [242, 205, 126];
pub(super) const PARCHMENT: Colour = [240, 232, 214];
pub(super) const FULL_SLOT: Colour = [62, 60, 76];
pub(super) const BLOOD: Colour = [186, 64, 58];
pub(super) const FULL_HEALTH: Spot = [292, 50];
/// On their top edges, which are gold while they have the keyboard.
pub(super) const NAME_FIELD: Spot = [240, 200];
pub(super) const PASSWORD_FIELD: Spot = [240, 245];
pub(super) const PASSWORD_AGAIN: Spot = [240, 290];
/// In its bottom margin.
pub(super) const DIALOG: Spot = [640, 624];
pub(super) const DIALOG_BUTTON: Spot = [750, 598];
pub(super) const CHOOSER_BUTTON: Spot = [815, 553];
pub(super) const CHOSEN: Colour = [110, 82, 36];
const FIRST_WORLD: Spot = [240, 386];

pub(super) struct Desktop {
    _server: Process,
    display: String,
    folder: TempDir,
}

impl Desktop {
    /// `None` if the tools are missing.
    pub(super) fn start() -> Option<Self> {
        ["Xvfb", "xdotool", "import"].into_iter().all(installed).then_some(())?;
        let mut command = Command::new("Xvfb");
        command.args("-displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset".split(' '));
        let mut server = Process::start(command.stdout(Stdio::piped()));
        server.parting_signal = Signal::TERM;
        let number =
            BufReader::new(server.child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Some(Self {
            _server: server,
            display: format!(":{number}"),
            folder: TempDir::new().unwrap(),
        })
    }

    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// With settings of its own, and no sound unless the test starts a server for it.
    pub(super) fn game(&self, arguments: &[&str]) -> Command {
        let mut game = waystone(arguments);
        game.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1");
        game.env("PULSE_SERVER", format!("unix:{}", self.file("pulse").display()));
        // Or the sky would be the colour of whatever hour it is.
        game.env("WAYSTONE_HOUR", "12");
        // Mesa complains if there is none.
        game.env("XDG_RUNTIME_DIR", self.folder.path());
        game.arg("--settings").arg(self.file("settings.toml"));
        game
    }

    fn tool(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.display);
        command
    }

    pub(super) fn xdotool(&self, arguments: &str) -> String {
        run(self.tool("xdotool").args(arguments.split(' '))).succeeded()
    }

    pub(super) fn type_in(&self, text: &str) {
        run(self.tool("xdotool").args(["type", text])).succeeded();
    }

    pub(super) fn enter(&self, line: &str) {
        self.type_in(line);
        self.xdotool("key Return");
    }

    pub(super) fn click(&self, [x, y]: Spot) {
        self.xdotool(&format!("mousemove {x} {y} click 1"));
    }

    pub(super) fn right_click(&self, [x, y]: Spot) {
        self.xdotool(&format!("mousemove {x} {y} click 3"));
    }

    /// Presses the use key until a dialog opens, as an NPC has first to come into sight.
    pub(super) fn talk(&self) {
        until("a dialog opens", || {
            self.xdotool("key e");
            (0..10).any(|_| self.shows(DIALOG, PANEL))
        });
    }

    /// As they are offered.
    pub(super) fn accept_looks(&self) {
        self.until_it_shows("the choice of looks", CHOOSER_BUTTON, GOLD);
        self.xdotool("key Return");
        self.until_it_hides("the choice of looks", CHOOSER_BUTTON, GOLD);
    }

    pub(super) fn screen(&self) -> RgbImage {
        let path = self.file("screen.png");
        run(self.tool("import").args(["-window", "root", "-quality", "10"]).arg(&path)).succeeded();
        image::open(path).unwrap().into_rgb8()
    }

    pub(super) fn shows(&self, [x, y]: Spot, colour: Colour) -> bool {
        apart(self.screen()[(x, y)].0, colour) <= 12
    }

    #[track_caller]
    pub(super) fn until_it_shows(&self, what: &str, spot: Spot, colour: Colour) {
        until(&format!("{what} shows"), || self.shows(spot, colour));
    }

    #[track_caller]
    pub(super) fn until_it_hides(&self, what: &str, spot: Spot, colour: Colour) {
        until(&format!("{what} is gone"), || !self.shows(spot, colour));
    }

    pub(super) fn focus_the_window(&self) {
        self.xdotool("search --sync --onlyvisible --name Waystone windowfocus --sync");
    }

    /// Until it lists a world, and has the keyboard.
    pub(super) fn until_the_title_shows(&self) {
        self.focus_the_window();
        self.until_it_shows("a world", FIRST_WORLD, CHOSEN);
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join("last-screen.png");
        if std::thread::panicking() && fs::copy(self.file("screen.png"), &kept).is_ok() {
            eprintln!("---- the last screen that was looked at is in {}", kept.display());
        }
    }
}
