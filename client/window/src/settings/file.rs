//! The settings file. A damaged line loses only its own setting.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use toml::{Table, Value};
use web_time::Instant;

use super::Settings;
use crate::assets::read_at_most;

const MAX_BYTES: u64 = 64 << 10;
const MAX_FAULTS_NAMED: usize = 8;
/// A slider that is being dragged is not written at every frame.
const SETTLE: Duration = Duration::from_millis(500);

pub(crate) struct SettingsFile {
    /// `None` for a user who has no home folder.
    path: Option<PathBuf>,
    saved: Settings,
    changed_at: Option<Instant>,
    /// What could not be read or written, for the player to see.
    pub(crate) complaints: Vec<String>,
}

impl SettingsFile {
    pub(crate) fn open(path: Option<PathBuf>) -> (Self, Settings) {
        let usual = || directories::ProjectDirs::from("", "", "waystone");
        let path = path.or_else(|| Some(usual()?.config_dir().join("settings.toml")));
        let mut file =
            Self { path, saved: Settings::default(), changed_at: None, complaints: Vec::new() };
        if let Some(path) = file.path.clone().filter(|path| path.exists()) {
            file.load(&path);
        }
        let settings = file.saved.clone();
        (file, settings)
    }

    fn load(&mut self, path: &Path) {
        let mut faults = Vec::new();
        match read_at_most(path, MAX_BYTES) {
            Ok(bytes) => self.saved = read(&encoding_rs::UTF_8.decode(&bytes).0, &mut faults),
            Err(cause) => faults.push(cause),
        }
        if !faults.is_empty() {
            // The next save would otherwise lose what we could not read.
            let copy = path.with_extension("damaged.toml");
            if fs::copy(path, &copy).is_ok() {
                faults.push(format!("a copy is kept in {}", copy.display()));
            }
            let faults = faults.join("; ");
            self.complain(format!("some of {} cannot be used: {faults}", path.display()));
        }
    }

    pub(crate) fn save_when_settled(&mut self, settings: &Settings) {
        if *settings != self.saved
            && self.changed_at.get_or_insert_with(Instant::now).elapsed() > SETTLE
        {
            self.save(settings);
        }
    }

    pub(crate) fn save(&mut self, settings: &Settings) {
        self.changed_at = None;
        if std::mem::replace(&mut self.saved, settings.clone()) != *settings
            && let Some(path) = self.path.clone()
            && let Err(cause) = write(&path, settings)
        {
            self.complain(format!("cannot save {}: {cause}", path.display()));
        }
    }

    fn complain(&mut self, complaint: String) {
        if !self.complaints.contains(&complaint) {
            tracing::warn!("{complaint}");
            self.complaints.push(complaint);
        }
    }
}

/// Writes a new file and renames it over the old one, so that a crash leaves one or the other.
fn write(path: &Path, settings: &Settings) -> io::Result<()> {
    // Follows symbolic links, as people keep such files in a repository.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    // A rename would replace even /dev/null.
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(toml::to_string(settings).map_err(io::Error::other)?.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(&path).map(drop).map_err(|error| error.error)
}

pub(super) fn read(text: &str, faults: &mut Vec<String>) -> Settings {
    let whole = text.parse().ok().filter(|table| interpret(table).is_ok());
    let table = whole.unwrap_or_else(|| good_lines(text, faults));
    let settings = interpret(&table).unwrap_or_default();
    if let Ok(known) = Table::try_from(&settings) {
        log_unknown_keys(&table, &known);
    }
    settings
}

fn interpret(table: &Table) -> Result<Settings, String> {
    table.clone().try_into::<Settings>().map_err(|error| error.message().to_owned())?.check()
}

/// Each line is tried in turn, and kept if the result is still good.
fn good_lines(text: &str, faults: &mut Vec<String>) -> Table {
    let (mut kept, mut heading) = (Table::new(), "");
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if line.starts_with('[') {
            heading = line;
        }
        let mut tried = kept.clone();
        let alone = if line == heading { line.to_owned() } else { format!("{heading}\n{line}") };
        let parsed = alone.parse().map_err(|error: toml::de::Error| error.message().to_owned());
        match parsed.map(|more| merge(&mut tried, more)).and_then(|()| interpret(&tried)) {
            Ok(_) => kept = tried,
            Err(cause) if faults.len() < MAX_FAULTS_NAMED && !line.is_empty() => {
                faults.push(format!("line {number}: {cause:.80}"));
            }
            Err(_) => {}
        }
    }
    kept
}

/// Unknown keys may belong to another version, so they are not errors. They are logged in case they
/// are misspelt.
fn log_unknown_keys(given: &Table, known: &Table) {
    for (key, value) in given {
        match (value, known.get(key)) {
            (Value::Table(given), Some(Value::Table(known))) => log_unknown_keys(given, known),
            (_, Some(_)) => {}
            (_, None) => tracing::warn!("ignoring the unknown setting {key:?}"),
        }
    }
}

fn merge(into: &mut Table, more: Table) {
    for (key, value) in more {
        match (into.get_mut(&key), value) {
            (Some(Value::Table(inner)), Value::Table(more)) => merge(inner, more),
            (_, value) => drop(into.insert(key, value)),
        }
    }
}
