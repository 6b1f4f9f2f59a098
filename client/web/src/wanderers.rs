//! Players with no window, for measuring what a browser costs a zone.

use std::f32::consts::TAU;

use glam::Vec2;
use js_sys::Math::random;
use wasm_bindgen::prelude::*;
use waystone_browser::{Gateway, Options, Player};
use waystone_session::Notice;

/// As far as a `wander` bot goes.
const RADIUS_M: f32 = 170.0;

/// Returns once the new player is in, who then runs from place to place until the page closes.
#[wasm_bindgen]
pub async fn wander(name: &str, password: &str, world: &str) -> Result<(), JsError> {
    let gateway = Gateway::of_this_page();
    let login = gateway.register(name, password).await?;
    let mut player = Player::enter(gateway, login, world, Options::default());
    player.with(|session| session.disregard_others());
    while !player.with(|session| session.is_playing()) {
        if let Notice::Closed(ending) = player.notice().await {
            return Err(JsError::new(&ending.to_string()));
        }
    }
    wasm_bindgen_futures::spawn_local(async move {
        let mut notice = Notice::Reached;
        while !matches!(notice, Notice::Closed(_)) {
            if matches!(notice, Notice::Reached | Notice::Stuck | Notice::Returned) {
                player.with(|session| (0..20).any(|_| session.run_to(somewhere()).is_ok()));
            }
            notice = player.notice().await;
        }
    });
    Ok(())
}

fn somewhere() -> Vec2 {
    Vec2::from_angle(random() as f32 * TAU) * RADIUS_M * (random() as f32).sqrt()
}
