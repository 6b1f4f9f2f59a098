//! What a browser asks of the gateway besides gRPC-Web: the front page, and the game's files.

mod bundle;
mod cleartext;
mod overview;
mod page;

use std::sync::Arc;

use axum::{
    Router,
    extract::{Path, State},
    http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header},
    middleware::map_response,
    response::{Html, IntoResponse, Response},
    routing::get,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use tonic::{Status, service::Routes};
use waystone_proto::{digest, limits::METRONOME_PATH};

pub use bundle::{BadBundle, Bundle};
pub(crate) use cleartext::for_this_machine_only;
pub(crate) use overview::Overviews;

const METRONOME: &str = "setInterval(() => postMessage(0), 200);\n";

struct Site {
    bundle: Option<Bundle>,
    overviews: Arc<Overviews>,
    policy: String,
}

pub(crate) fn add_site(
    routes: Routes,
    bundle: Option<Bundle>,
    overviews: Arc<Overviews>,
) -> Routes {
    let policy = content_security_policy(bundle.as_ref());
    let script = [(header::CONTENT_TYPE, "text/javascript"), (header::CACHE_CONTROL, "no-cache")];
    let site = Router::new()
        .route("/", get(front_page))
        .route("/assets/{name}", get(asset))
        .route(METRONOME_PATH, get((script, METRONOME)))
        .layer(map_response(harden))
        .with_state(Arc::new(Site { bundle, overviews, policy }));
    routes.into_axum_router().merge(site).fallback(unknown).into()
}

async fn front_page(State(site): State<Arc<Site>>) -> Response {
    let page = page::render(&*site.overviews.recent().await, site.bundle.as_ref());
    let headers =
        [(header::CONTENT_SECURITY_POLICY, &*site.policy), (header::CACHE_CONTROL, "no-store")];
    (headers, Html(page.into_string())).into_response()
}

async fn asset(
    State(site): State<Arc<Site>>,
    Path(name): Path<String>,
    headers: HeaderMap,
) -> Response {
    let accepted = headers.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok());
    let found =
        site.bundle.as_ref().and_then(|bundle| bundle.serve(&name, accepted.unwrap_or_default()));
    found.unwrap_or_else(not_found)
}

async fn unknown(headers: HeaderMap) -> Response {
    let kind = headers.get(header::CONTENT_TYPE).map(HeaderValue::as_bytes).unwrap_or_default();
    if kind.starts_with(b"application/grpc") {
        Status::unimplemented("").into_http()
    } else {
        not_found()
    }
}

/// It must not be cached: during a rollout, the next gateway may have the file.
fn not_found() -> Response {
    (StatusCode::NOT_FOUND, [(header::CACHE_CONTROL, "no-store")], "Not found. The game is at /\n")
        .into_response()
}

async fn harden(mut response: Response) -> Response {
    for (name, value) in [
        ("x-content-type-options", "nosniff"),
        ("referrer-policy", "no-referrer"),
        ("cross-origin-opener-policy", "same-origin"),
        ("cross-origin-resource-policy", "same-origin"),
    ] {
        response
            .headers_mut()
            .insert(HeaderName::from_static(name), HeaderValue::from_static(value));
    }
    response
}

/// `connect-src` governs WebTransport too, and zones come and go while a page is open, so it cannot
/// name them. With `form-action 'none'`, a form that no script has taken over sends nothing.
fn content_security_policy(bundle: Option<&Bundle>) -> String {
    let hash = |text: &str| format!("'sha256-{}'", BASE64_STANDARD.encode(digest(text.as_bytes())));
    let for_the_game = bundle.map(|bundle| {
        format!(
            "script-src 'self' 'wasm-unsafe-eval' {}; worker-src 'self'; connect-src 'self' https:; font-src 'self'; ",
            hash(&bundle.loader)
        )
    });
    format!(
        "default-src 'none'; {}style-src 'self' {}; img-src 'self' data:; form-action 'none'; base-uri 'none'; frame-ancestors 'none'",
        for_the_game.unwrap_or_default(),
        hash(page::STYLE)
    )
}
