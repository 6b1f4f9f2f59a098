//! The window in a browser: a canvas on a page, with one thread and no files.

mod app;
mod fence;
mod fonts;
mod page;
mod settings_store;
mod speakers;
mod title;

use std::cell::Cell;

use egui::ImeEvent;
use wasm_bindgen::prelude::*;
use web_time::{Duration, Instant};
use winit::{
    event_loop::{EventLoop, EventLoopProxy},
    platform::web::EventLoopExtWebSys,
};

use app::{App, Command};
pub(crate) use fonts::add_system_fonts;
pub use page::Page;
use page::page;
pub(crate) use settings_store::SettingsStore;
pub(crate) use speakers::Speakers;
pub(crate) use title::Title;
pub(crate) use wasm_bindgen_futures::spawn_local as spawn;
pub(crate) use waystone_browser as shell;

use crate::{client::Client, play::Entry};

/// The longest that a computation keeps frames and packets waiting, if it offers to make way.
const TIME_SLICE: Duration = Duration::from_millis(12);

thread_local! {
    static SLICE_BEGAN: Cell<Instant> = Cell::new(Instant::now());
}

/// What the page's script holds, to tell the window what winit does not hear.
#[wasm_bindgen]
pub struct Game(EventLoopProxy<Command>);

impl Game {
    pub fn start(page: Page) -> Result<Self, JsError> {
        let by_touch = page.is_touch_screen();
        page::keep(page);
        std::panic::set_hook(Box::new(|panic| self::page().fail(&format!("The game {panic}."))));
        let mut client = Client::new(SettingsStore::find(), None, |_| Title::default(), None);
        client.by_touch = by_touch;
        let event_loop = EventLoop::with_user_event().build()?;
        let game = Self(event_loop.create_proxy());
        event_loop.spawn_app(App::new(client));
        Ok(game)
    }

    fn send(&self, command: Command) {
        // The loop ends only after a failure, which the page has been told of.
        self.0.send_event(command).ok();
    }
}

#[wasm_bindgen]
impl Game {
    /// Returns false if `login` is not one that this version can read.
    pub fn enter(&self, login: &str, world: String) -> bool {
        let Some(login) = shell::Login::from_stored(login) else { return false };
        self.send(Command::Enter(Entry { gateway: shell::Gateway::of_this_page(), login, world }));
        true
    }

    /// Call now and then while the tab is hidden, as it then gets no animation frames.
    #[wasm_bindgen(js_name = runUnseen)]
    pub fn run_unseen(&self) {
        self.send(Command::RunUnseen);
    }

    #[wasm_bindgen(js_name = releaseKeys)]
    pub fn release_keys(&self) {
        self.send(Command::ReleaseKeys);
    }

    #[wasm_bindgen(js_name = typeText)]
    pub fn type_text(&self, text: String) {
        self.send(Command::Edit(egui::Event::Text(text)));
    }

    /// What an input method has so far.
    pub fn compose(&self, text: String) {
        self.send(Command::Edit(egui::Event::Ime(ImeEvent::Preedit {
            text,
            active_range_chars: None,
        })));
    }

    pub fn commit(&self, text: String) {
        self.send(Command::Edit(egui::Event::Ime(ImeEvent::Commit(text))));
    }

    pub fn paste(&self, text: String) {
        self.send(Command::Edit(egui::Event::Paste(text)));
    }

    pub fn copy(&self, cuts: bool) {
        self.send(Command::Edit(if cuts { egui::Event::Cut } else { egui::Event::Copy }));
    }
}

/// Stands where a desktop needs `Send`.
pub(crate) trait Spawnable {}

impl<T> Spawnable for T {}

pub(crate) fn spawn_computation(work: impl Future<Output = ()> + 'static) {
    spawn(async {
        wait_for_a_turn().await;
        work.await;
    });
}

pub(crate) async fn make_way() {
    if SLICE_BEGAN.get().elapsed() > TIME_SLICE {
        wait_for_a_turn().await;
    }
}

async fn wait_for_a_turn() {
    page().next_task().await;
    SLICE_BEGAN.set(Instant::now());
}

pub(crate) fn measure(name: &str, time: Duration) {
    page().measure(name, time.as_secs_f64() * 1000.0);
}
