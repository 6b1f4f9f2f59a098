//! Keeps the settings in a file.

use std::{
    fmt, fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::assets::read_at_most;

const MAX_BYTES: u64 = 64 << 10;

pub(crate) struct SettingsStore(PathBuf);

impl SettingsStore {
    /// `None` for a user who has no home folder, and has named no file.
    pub(crate) fn find(named: Option<PathBuf>) -> Option<Self> {
        let usual = || directories::ProjectDirs::from("", "", "waystone");
        named.or_else(|| Some(usual()?.config_dir().join("settings.toml"))).map(Self)
    }

    /// Empty if nothing has been saved.
    pub(crate) fn read(&self) -> Result<String, String> {
        let bytes = if self.0.exists() { read_at_most(&self.0, MAX_BYTES)? } else { Vec::new() };
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }

    pub(crate) fn write(&self, text: &str) -> Result<(), String> {
        replace(&self.0, text).map_err(|error| error.to_string())
    }

    /// Returns where the copy is.
    pub(crate) fn keep_a_copy(&self) -> Option<Self> {
        let copy = self.0.with_extension("damaged.toml");
        fs::copy(&self.0, &copy).is_ok().then_some(Self(copy))
    }
}

impl fmt::Display for SettingsStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.display().fmt(f)
    }
}

/// Writes a new file and renames it over the old one, so that a crash leaves one or the other.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    // Follows symbolic links, as people keep such files in a repository.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    // A rename would replace even /dev/null.
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(&path).map(drop).map_err(|error| error.error)
}
