//! What the window asks of the page around it. client/web/page/page.js is the other side.

use std::cell::OnceCell;

use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "import('./page.js').Page")]
    pub type Page;

    #[wasm_bindgen(method, getter)]
    pub(super) fn canvas(this: &Page) -> HtmlCanvasElement;
    #[wasm_bindgen(method, js_name = isTouchScreen)]
    pub(super) fn is_touch_screen(this: &Page) -> bool;
    #[wasm_bindgen(method, js_name = nextTask)]
    pub(super) async fn next_task(this: &Page);

    /// The player is in a land, and it has been drawn.
    #[wasm_bindgen(method)]
    pub(super) fn arrive(this: &Page, name: &str, land: &str);
    /// Why the player is out of play, for a screen reader. Empty if they are not.
    #[wasm_bindgen(method)]
    pub(super) fn warn(this: &Page, trouble: &str);
    /// Brings the form back. `cause` is empty after a logout.
    #[wasm_bindgen(method)]
    pub(super) fn leave(this: &Page, cause: &str);
    /// The game cannot go on without a reload.
    #[wasm_bindgen(method)]
    pub(super) fn fail(this: &Page, cause: &str);
    /// Adds to the browser's own timeline of the page.
    #[wasm_bindgen(method)]
    pub(super) fn measure(this: &Page, name: &str, millis: f64);

    #[wasm_bindgen(method, js_name = isFullScreen)]
    pub(super) fn is_full_screen(this: &Page) -> bool;
    #[wasm_bindgen(method, js_name = setFullScreen)]
    pub(super) fn set_full_screen(this: &Page, is_wanted: bool);

    #[wasm_bindgen(method, getter)]
    pub(super) fn keyboard(this: &Page) -> Keyboard;
    #[wasm_bindgen(method, getter)]
    pub(super) fn speakers(this: &Page) -> Mixer;
    #[wasm_bindgen(method)]
    pub(super) fn glyph(this: &Page, cluster: &str, pixels: f32) -> Option<Glyph>;
}

#[wasm_bindgen]
extern "C" {
    pub(super) type Keyboard;

    /// A text field has the focus, and is here, in CSS pixels.
    #[wasm_bindgen(method, js_name = enterField)]
    pub(super) fn enter_field(
        this: &Keyboard,
        x: f32,
        y: f32,
        width: f32,
        height: f32,
        is_secret: bool,
    );
    #[wasm_bindgen(method, js_name = leaveField)]
    pub(super) fn leave_field(this: &Keyboard);
    #[wasm_bindgen(method)]
    pub(super) fn copy(this: &Keyboard, text: &str);
}

#[wasm_bindgen]
extern "C" {
    pub(super) type Mixer;

    #[wasm_bindgen(method)]
    pub(super) fn play(
        this: &Mixer,
        name: &str,
        strength: f32,
        side: f32,
        pitch: f32,
        is_placed: bool,
    );
    #[wasm_bindgen(method)]
    pub(super) fn surround(this: &Mixer, name: &str, strength: f32, echoes: bool);
}

#[wasm_bindgen]
extern "C" {
    pub(super) type Glyph;

    /// RGBA, not premultiplied.
    #[wasm_bindgen(method, getter)]
    pub(super) fn pixels(this: &Glyph) -> Vec<u8>;
    #[wasm_bindgen(method, getter)]
    pub(super) fn width(this: &Glyph) -> usize;
    #[wasm_bindgen(method, getter)]
    pub(super) fn left(this: &Glyph) -> f32;
    #[wasm_bindgen(method, getter)]
    pub(super) fn top(this: &Glyph) -> f32;
    #[wasm_bindgen(method, getter)]
    pub(super) fn advance(this: &Glyph) -> f32;
}

thread_local! {
    // egui wants its callbacks to be `Send`, so they cannot hold the page themselves.
    static PAGE: OnceCell<Page> = const { OnceCell::new() };
}

pub(super) fn keep(page: Page) {
    PAGE.with(|kept| kept.set(page).ok());
}

pub(super) fn page() -> Page {
    PAGE.with(|kept| kept.get().cloned())
        .expect("`Game::start` keeps the page before anything else")
}
