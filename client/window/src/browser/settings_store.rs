//! Keeps the settings in the browser's storage for this site.

use std::fmt;

use web_sys::Storage;

pub(crate) struct SettingsStore {
    storage: Storage,
    key: &'static str,
}

impl SettingsStore {
    /// `None` if the player has forbidden sites to store anything.
    pub(crate) fn find() -> Option<Self> {
        Some(Self { storage: web_sys::window()?.local_storage().ok()??, key: "settings.toml" })
    }

    /// Empty if nothing has been saved.
    pub(crate) fn read(&self) -> Result<String, String> {
        let text = self.storage.get_item(self.key).map_err(|_| "the browser refused")?;
        Ok(text.unwrap_or_default())
    }

    pub(crate) fn write(&self, text: &str) -> Result<(), String> {
        self.storage.set_item(self.key, text).map_err(|_| "it is full or forbidden".to_owned())
    }

    /// Returns where the copy is.
    pub(crate) fn keep_a_copy(&self) -> Option<Self> {
        let copy = Self { storage: self.storage.clone(), key: "settings.damaged.toml" };
        copy.write(&self.read().ok()?).is_ok().then_some(copy)
    }
}

impl fmt::Display for SettingsStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in the browser's storage", self.key)
    }
}
