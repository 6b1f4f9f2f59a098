//! Models and sounds: the embedded ones, and any files that override them.

mod clip;
mod document;
mod guess;
mod import;
mod material;
mod models;
mod repertoire;
mod rig;
mod sources;
mod surface;
#[cfg(test)]
mod tests;

use std::{
    borrow::Cow,
    collections::BTreeMap,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use include_dir::{Dir, include_dir};

pub(crate) use clip::Clip;
pub(crate) use material::{Material, Texture};
pub(crate) use models::{ClipId, Model, ModelId, Models, Part};
pub(crate) use rig::{Joint, Rig};

/// By kind. A browser fetches the sounds by themselves, so that play need not wait for them.
static EMBEDDED: &[(&str, Dir<'_>)] = &[
    ("models", include_dir!("$CARGO_MANIFEST_DIR/assets/models")),
    #[cfg(not(target_arch = "wasm32"))]
    ("sounds", include_dir!("$CARGO_MANIFEST_DIR/assets/sounds")),
];

const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_FILES_OF_A_KIND: usize = 1024;
const OTHER_FORMATS: [&str; 8] = ["fbx", "obj", "dae", "blend", "usdz", "ogg", "mp3", "flac"];

pub(crate) enum Asset {
    Embedded(&'static [u8]),
    File(PathBuf),
}

impl Asset {
    /// All assets of a kind, by name. A file in `folder/kind` overrides the embedded asset of its
    /// name.
    pub(crate) fn all(
        folder: Option<&Path>,
        kind: &str,
        extensions: &[&str],
    ) -> BTreeMap<String, Self> {
        let name = |path: &Path, extensions: &[&str]| {
            let extension = path.extension()?.to_str()?.to_lowercase();
            let stem = path.file_stem()?.to_str().filter(|stem| !stem.starts_with('.'))?;
            extensions.contains(&extension.as_str()).then(|| file_name(stem))
        };
        let embedded =
            EMBEDDED.iter().filter(|(its, _)| *its == kind).flat_map(|(_, it)| it.files());
        let embedded = embedded.filter_map(|file| {
            Some((name(file.path(), extensions)?, Self::Embedded(file.contents())))
        });
        let listing = folder.and_then(|folder| fs::read_dir(folder.join(kind)).ok());
        let paths: Vec<_> = listing.into_iter().flatten().flatten().map(|it| it.path()).collect();
        let own =
            paths.iter().filter_map(|it| Some((name(it, extensions)?, Self::File(it.clone()))));
        let own: BTreeMap<_, _> = own.take(MAX_FILES_OF_A_KIND).collect();
        for path in &paths {
            if name(path, &OTHER_FORMATS).is_some_and(|name| !own.contains_key(&name)) {
                tracing::warn!("cannot use {}: convert it to .{}", path.display(), extensions[0]);
            }
        }
        embedded.chain(own).collect()
    }

    pub(crate) fn read(&self) -> Result<Cow<'static, [u8]>, String> {
        match self {
            Self::Embedded(bytes) => Ok(Cow::Borrowed(bytes)),
            Self::File(path) => read_at_most(path, MAX_FILE_BYTES).map(Cow::Owned),
        }
    }

    /// For a log line.
    pub(crate) fn describe(&self, name: &str) -> String {
        match self {
            Self::Embedded(_) => format!("the built-in {name}"),
            Self::File(path) => path.display().to_string(),
        }
    }
}

/// "Skeleton Archer" is in the file `skeleton_archer`.
pub(crate) fn file_name(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '-'], "_")
}

pub(crate) fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    match read.map_err(|error| error.to_string())? as u64 {
        length if length > limit => Err(format!("it is over {} KiB", limit >> 10)),
        _ => Ok(bytes),
    }
}
