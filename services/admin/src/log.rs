//! The log of who changed what.

use std::time::{SystemTime, UNIX_EPOCH};

use serde::Serialize;
use waystone_game::chat::is_unprintable;
use waystone_store::{AdminAction, Database};

use crate::{AdminError, StoreAdmin, show::moment};

const MAX_LINES_SHOWN: u32 = 10_000;
const MAX_FIELD_CHARS: usize = 500;

#[derive(Debug, Serialize)]
pub struct LogLine {
    pub at: String,
    pub by: String,
    pub action: String,
    pub target: String,
    pub details: String,
}

/// Writes one operator's actions down.
pub struct ActionLog {
    /// Or why there is none. A zone can be drained without one.
    database: Result<Database, String>,
    by: String,
}

impl ActionLog {
    /// With no name, the operator is this user on this host.
    pub fn new(database: Result<Database, String>, by: Option<String>) -> Self {
        let by = by.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| {
            let user =
                ["SUDO_USER", "USER", "USERNAME"].into_iter().find_map(|it| std::env::var(it).ok());
            format!(
                "{}@{}",
                user.as_deref().unwrap_or("unknown"),
                gethostname::gethostname().display()
            )
        });
        Self { database, by }
    }

    /// Does the work and logs it, unless it was refused. One that failed may have been done in part,
    /// so it is logged with its cause.
    pub async fn record<T>(
        &self,
        [action, target, details]: [&str; 3],
        work: impl Future<Output = Result<T, AdminError>>,
    ) -> Result<T, AdminError> {
        let outcome = work.await;
        match &outcome {
            // It is done, so this must not look like a reason to do it again.
            Ok(_) => {
                if let Err(cause) = self.write([action, target, details]).await {
                    tracing::warn!("it is done, but is not in the admin log: {cause}");
                }
            }
            Err(AdminError::Refused(_) | AdminError::Denied(_) | AdminError::NoSuchZone(_)) => {}
            Err(error) => {
                let details = format!("{details} (failed, perhaps part of the way: {error})");
                self.write([action, target, details.trim_start()]).await.ok();
            }
        }
        outcome
    }

    async fn write(&self, fields: [&str; 3]) -> Result<(), String> {
        // A line break or an escape in a field could pass for another line of the log.
        let shown = |text: &str| -> String {
            text.chars()
                .take(MAX_FIELD_CHARS)
                .map(|c| if is_unprintable(c) { ' ' } else { c })
                .collect()
        };
        let [action, target, details] = fields.map(shown);
        let done = AdminAction { operator: shown(&self.by), action, target, details };
        self.database.as_ref()?.log_action(&done).await.map_err(|error| error.to_string())
    }
}

impl StoreAdmin {
    /// The newest first.
    pub async fn log(&self, since: Option<SystemTime>) -> Result<Vec<LogLine>, AdminError> {
        let since =
            since.and_then(|since| since.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        let lines = self.database.admin_log(since.as_millis() as i64, MAX_LINES_SHOWN).await?;
        if lines.len() == MAX_LINES_SHOWN as usize {
            tracing::warn!(
                "these are the newest {MAX_LINES_SHOWN}; the table admin_log has the rest"
            );
        }
        let line = |(at_ms, AdminAction { operator: by, action, target, details })| {
            let at = humantime::format_rfc3339_millis(moment(at_ms)).to_string();
            LogLine { at, by, action, target, details }
        };
        Ok(lines.into_iter().map(line).collect())
    }
}
