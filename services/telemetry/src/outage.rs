use std::{
    fmt::Display,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

const REMINDER: Duration = Duration::from_secs(10);

/// Logs a dependency's failures without flooding: the first, a reminder now and then, and the end.
pub struct Outage {
    what: &'static str,
    last_said: Mutex<Option<Instant>>,
}

impl Outage {
    /// `what` completes "cannot …" and "can … again".
    pub const fn new(what: &'static str) -> Self {
        Self { what, last_said: Mutex::new(None) }
    }

    pub fn observe<T>(&self, result: Result<T, impl Display>) -> Option<T> {
        let mut last_said = self.last_said.lock().unwrap_or_else(PoisonError::into_inner);
        match &result {
            Ok(_) if last_said.take().is_some() => tracing::info!("can {} again", self.what),
            Err(error) if last_said.is_none_or(|said| said.elapsed() > REMINDER) => {
                tracing::warn!("cannot {}, and will keep trying: {error}", self.what);
                *last_said = Some(Instant::now());
            }
            _ => {}
        }
        result.ok()
    }
}
