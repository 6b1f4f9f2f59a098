//! What the front page's script calls: the gateway for the form, and then the window.
#![cfg(target_arch = "wasm32")]

#[cfg(feature = "wanderers")]
pub mod wanderers;

use wasm_bindgen::prelude::*;
use waystone_browser::Gateway;
use waystone_window::browser::{Game, Page};

/// Loads the models and compiles the shaders. A page can do this only once.
#[wasm_bindgen]
pub fn start(page: Page) -> Result<Game, JsError> {
    Game::start(page)
}

/// Returns a login for `Game.enter`.
#[wasm_bindgen(js_name = logIn)]
pub async fn log_in(name: &str, password: &str) -> Result<String, JsError> {
    Ok(Gateway::of_this_page().log_in(name, password).await?.to_stored())
}

/// Returns a login for `Game.enter`.
#[wasm_bindgen]
pub async fn register(name: &str, password: &str, invitation: &str) -> Result<String, JsError> {
    Ok(Gateway::of_this_page().register_with(name, password, invitation).await?.to_stored())
}
