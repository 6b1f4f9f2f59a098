//! The browser client's files, as `client/web/build` makes them.
//!
//! They are read once, so replacing the folder cannot mix two releases in one page.

use std::{
    collections::BTreeMap,
    fmt::Display,
    fs, io,
    path::{Path, PathBuf},
};

use axum::{
    body::Bytes,
    http::{HeaderValue, header},
    response::{IntoResponse, Response},
};
use serde::Deserialize;

/// Each with its files' extension, the smallest first.
const ENCODINGS: [(&str, &str); 2] = [("br", "br"), ("gzip", "gz")];

pub struct Bundle {
    /// It is part of the page.
    pub(super) loader: String,
    assets: BTreeMap<String, Asset>,
}

struct Asset {
    plain: Bytes,
    encoded: Vec<(&'static str, Bytes)>,
}

#[derive(Deserialize)]
struct Manifest {
    loader: String,
    /// Each name holds its file's hash.
    assets: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot serve the browser client: {}: {cause}; client/web/build makes that folder", path.display())]
pub struct BadBundle {
    path: PathBuf,
    cause: String,
}

impl Bundle {
    pub const MANIFEST: &str = "manifest.json";

    pub fn load(folder: &Path) -> Result<Self, BadBundle> {
        let bad = |name: &str, cause: &dyn Display| BadBundle {
            path: folder.join(name),
            cause: cause.to_string(),
        };
        let read = |name: &str| {
            if !name.chars().all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c)) {
                return Err(io::Error::other("a name may hold only letters, digits and .-_"));
            }
            fs::read(folder.join(name)).map(Bytes::from)
        };
        let require = |name: &str| read(name).map_err(|error| bad(name, &error));
        let manifest: Manifest = serde_json::from_slice(&require(Self::MANIFEST)?)
            .map_err(|error| bad(Self::MANIFEST, &error))?;

        // A browser hashes a script after it has turned each line ending into a line feed.
        let loader = String::from_utf8_lossy(&require(&manifest.loader)?).replace("\r\n", "\n");
        if ["</script", "<!--"].iter().any(|markup| loader.to_lowercase().contains(markup)) {
            return Err(bad(&manifest.loader, &"it holds markup, and so cannot be put in a page"));
        }
        let asset = |name: String| {
            let encoded = ENCODINGS.into_iter().filter_map(|(encoding, extension)| {
                Some((encoding, read(&format!("{name}.{extension}")).ok()?))
            });
            let asset = Asset { plain: require(&name)?, encoded: encoded.collect() };
            Ok((name, asset))
        };
        Ok(Self {
            loader,
            assets: manifest.assets.into_iter().map(asset).collect::<Result<_, _>>()?,
        })
    }

    /// With spaces between.
    pub(super) fn names(&self) -> String {
        self.assets.keys().cloned().collect::<Vec<_>>().join(" ")
    }

    pub(super) fn serve(&self, name: &str, accept_encoding: &str) -> Option<Response> {
        let asset = self.assets.get(name)?;
        let encoded = asset.encoded.iter().find(|(encoding, _)| accepts(accept_encoding, encoding));
        let headers = [
            (header::CONTENT_TYPE, content_type(name)),
            (header::CACHE_CONTROL, "public, max-age=31536000, immutable"),
            (header::VARY, "accept-encoding"),
        ];
        let body = encoded.map_or(&asset.plain, |(_, bytes)| bytes).clone();
        let mut response = (headers, body).into_response();
        // For a progress bar, as a page sees only the decoded bytes.
        response.headers_mut().insert("x-decoded-length", asset.plain.len().into());
        if let Some((encoding, _)) = encoded {
            response
                .headers_mut()
                .insert(header::CONTENT_ENCODING, HeaderValue::from_static(encoding));
        }
        Some(response)
    }
}

fn accepts(accept_encoding: &str, encoding: &str) -> bool {
    accept_encoding.split(',').any(|choice| {
        let (name, weight) = choice.split_once(';').unwrap_or((choice, ""));
        let is_refused = weight.trim().strip_prefix("q=").is_some_and(|q| q.parse() == Ok(0.0));
        name.trim().eq_ignore_ascii_case(encoding) && !is_refused
    })
}

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("wasm") => "application/wasm",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("json") => "application/json",
        Some("wav") => "audio/wav",
        Some("ttf") => "font/ttf",
        Some("woff2") => "font/woff2",
        Some("png") => "image/png",
        Some("jpg") => "image/jpeg",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    }
}
