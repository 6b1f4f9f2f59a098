//! Lands are built once in a process, however many bots or trips need them.

use std::sync::{Arc, Mutex, PoisonError};

use tokio::task::spawn_blocking;
use waystone_game::{Content, Land};
use waystone_proto::v1::Greeting;
use waystone_session::shell::{Blueprint, Lands};

/// The lock is held while building, so that many bots build a land only once.
static BUILT: tokio::sync::Mutex<Lands> = tokio::sync::Mutex::const_new(Lands::new());
static NEWEST_CONTENT: Mutex<Option<Arc<Content>>> = Mutex::new(None);

/// The content that the next zone most likely has.
pub(super) fn newest_content() -> Arc<Content> {
    let newest = NEWEST_CONTENT.lock().unwrap_or_else(PoisonError::into_inner).clone();
    newest.unwrap_or_else(Content::built_in)
}

/// `offered` is the content whose digest was sent in the `Hello`.
pub(super) async fn build(offered: Arc<Content>, greeting: Greeting) -> Result<Arc<Land>, String> {
    let blueprint = Blueprint::of(offered, greeting)?;
    *NEWEST_CONTENT.lock().unwrap_or_else(PoisonError::into_inner) =
        Some(blueprint.content.clone());
    let mut built = BUILT.lock().await;
    if let Some(land) = built.find(&blueprint) {
        return Ok(land);
    }
    let copy = blueprint.clone();
    let land = spawn_blocking(|| copy.build()).await.map_err(|error| error.to_string())??;
    built.keep(&blueprint, land.clone());
    Ok(land)
}
