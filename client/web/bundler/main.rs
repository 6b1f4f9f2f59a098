//! `waystone-bundler WASM DIR`, run in the repository's root by client/web/build.
//!
//! It writes the game, its scripts and its sounds to `DIR`, each named by its hash and with compressed
//! copies beside it, and a manifest for the gateway.

use std::{
    error::Error,
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use flate2::{Compression, write::GzEncoder};
use sha2::{Digest, Sha256};
use wasm_bindgen_cli_support::Bindgen;

type Outcome<T> = Result<T, Box<dyn Error>>;

const MANIFEST: &str = "manifest.json";
const SCRIPTS: &str = "client/web/page";
const SOUNDS: &str = "client/window/assets/sounds";
/// The gateway puts it inside the page, so it keeps its name.
const LOADER: &str = "loader.js";
/// The two levels above this save a tenth more, and take ten times as long.
const BROTLI_QUALITY: u32 = 9;
const BROTLI_WINDOW_BITS: u32 = 24;

fn main() -> Outcome<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [wasm, folder] = &arguments[..] else {
        return Err("usage: waystone-bundler WASM DIR".into());
    };
    let bound = wasm.with_file_name("bound");
    Bindgen::new()
        .input_path(wasm)
        .out_name("game")
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(&bound)?;
    // For tsc, which checks the scripts against what the game exports.
    fs::copy(bound.join("game.d.ts"), Path::new(SCRIPTS).join("game.d.ts"))?;

    fs::create_dir_all(folder)
        .map_err(|cause| format!("cannot make {}: {cause}", folder.display()))?;
    let last = fs::read_to_string(folder.join(MANIFEST)).unwrap_or_default();
    let mut sources = vec![bound.join("game_bg.wasm"), bound.join("game.js")];
    sources.extend(files(SCRIPTS, "js")?.into_iter().filter(|path| !path.ends_with(LOADER)));
    sources.extend(files(SOUNDS, "wav")?);
    let assets = sources.iter().map(|path| add(path, folder)).collect::<Outcome<Vec<_>>>()?;
    replace(&folder.join(LOADER), &fs::read(Path::new(SCRIPTS).join(LOADER))?)?;
    // The names are plain ASCII, for which Rust's quoting is JSON's.
    let manifest = format!("{{\"loader\": {LOADER:?}, \"assets\": {assets:?}}}\n");
    // Until now, a gateway that starts has found the last bundle whole.
    replace(&folder.join(MANIFEST), manifest.as_bytes())?;
    remove_outdated(folder, &last, &manifest)
}

/// A reader finds the old file or the new, and never a part of one.
fn replace(path: &Path, bytes: &[u8]) -> Outcome<()> {
    let draft = path.with_added_extension("part");
    fs::write(&draft, bytes)?;
    Ok(fs::rename(draft, path)?)
}

/// Removes what only the `last` manifest names, and nothing else that may be there.
fn remove_outdated(folder: &Path, last: &str, manifest: &str) -> Outcome<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let quoted = format!("{:?}", name.trim_end_matches(".br").trim_end_matches(".gz"));
        if last.contains(&quoted) && !manifest.contains(&quoted) {
            fs::remove_file(&path)?;
        }
    }
    Ok(())
}

fn files(folder: &str, extension: &str) -> Outcome<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<Outcome<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|its| its == extension));
    paths.sort();
    Ok(paths)
}

/// Returns the name that it has in the bundle.
fn add(source: &Path, folder: &Path) -> Outcome<String> {
    let bytes = fs::read(source)?;
    let hash = hex::encode(&Sha256::digest(&bytes)[..8]);
    let plain = source.file_name().unwrap_or_default().to_string_lossy().replace("_bg", "");
    let name = plain.replacen('.', &format!(".{hash}."), 1);
    replace(&folder.join(&name), &bytes)?;

    let mut brotli =
        brotli::CompressorWriter::new(Vec::new(), 1 << 16, BROTLI_QUALITY, BROTLI_WINDOW_BITS);
    brotli.write_all(&bytes)?;
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(&bytes)?;
    for (suffix, packed) in [("br", brotli.into_inner()), ("gz", gzip.finish()?)] {
        // Most sounds hardly shrink.
        if packed.len() < bytes.len() / 10 * 9 {
            replace(&folder.join(format!("{name}.{suffix}")), &packed)?;
        }
    }
    Ok(name)
}
