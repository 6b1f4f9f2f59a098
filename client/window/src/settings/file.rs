//! The settings file. A damaged line loses only its own setting.

use std::time::Duration;

use toml::{Table, Value};
use web_time::Instant;

use super::Settings;
use crate::platform::SettingsStore;

const MAX_FAULTS_NAMED: usize = 8;
/// A slider that is being dragged is not written at every frame.
const SETTLE: Duration = Duration::from_millis(500);

pub(crate) struct SettingsFile {
    store: Option<SettingsStore>,
    saved: Settings,
    changed_at: Option<Instant>,
    /// What could not be read or written, for the player to see.
    pub(crate) complaints: Vec<String>,
}

impl SettingsFile {
    pub(crate) fn open(store: Option<SettingsStore>) -> (Self, Settings) {
        let mut file =
            Self { store, saved: Settings::default(), changed_at: None, complaints: Vec::new() };
        file.load();
        let settings = file.saved.clone();
        (file, settings)
    }

    fn load(&mut self) {
        let Some(store) = &self.store else { return };
        let mut faults = Vec::new();
        match store.read() {
            Ok(text) => self.saved = read(&text, &mut faults),
            Err(cause) => faults.push(cause),
        }
        if !faults.is_empty() {
            // The next save would otherwise lose what we could not read.
            faults.extend(store.keep_a_copy().map(|copy| format!("a copy is kept in {copy}")));
            self.complain(format!("some of {store} cannot be used: {}", faults.join("; ")));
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
            && let Some(store) = &self.store
            && let Err(cause) = toml::to_string(settings)
                .map_err(|error| error.to_string())
                .and_then(|text| store.write(&text))
        {
            self.complain(format!("cannot save {store}: {cause}"));
        }
    }

    fn complain(&mut self, complaint: String) {
        if !self.complaints.contains(&complaint) {
            tracing::warn!("{complaint}");
            self.complaints.push(complaint);
        }
    }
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
