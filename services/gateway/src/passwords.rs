//! Argon2id, off the async threads and a few at a time.

use std::{sync::Arc, thread::available_parallelism, time::Duration};

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use tokio::{sync::Semaphore, task::spawn_blocking, time::timeout};
use unicode_normalization::UnicodeNormalization;
use waystone_proto::{Refused, v1::Refusal};

const CHARS: std::ops::RangeInclusive<usize> = 6..=256;
const MAX_WAITING: usize = 1024;
const LONGEST_WAIT: Duration = Duration::from_secs(15);

pub(crate) struct Passwords {
    line: Semaphore,
    workers: Arc<Semaphore>,
}

impl Passwords {
    pub(crate) fn new() -> Self {
        // Half of the cores, as `local` shares its machine with zones that must keep time.
        let workers = available_parallelism().map_or(1, |cores| (cores.get() / 2).clamp(1, 8));
        Self { line: Semaphore::new(MAX_WAITING), workers: Arc::new(Semaphore::new(workers)) }
    }

    pub(crate) async fn hash(&self, password: &str) -> Result<String, Refused> {
        if !CHARS.contains(&password.chars().count()) {
            let rule =
                format!("a password is {} to {} characters long", CHARS.start(), CHARS.end());
            return Err(Refused::new(Refusal::BadPassword, rule));
        }
        let password = normalised(password);
        let hash =
            self.in_turn(move || Argon2::default().hash_password(password.as_bytes())).await?;
        hash.map(|hash| hash.to_string()).map_err(|_| busy())
    }

    pub(crate) async fn matches(&self, password: &str, hash: String) -> Result<bool, Refused> {
        let password = normalised(password);
        self.in_turn(move || {
            PasswordHash::new(&hash).is_ok_and(|hash| {
                Argon2::default().verify_password(password.as_bytes(), &hash).is_ok()
            })
        })
        .await
    }

    async fn in_turn<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Refused> {
        let _place = self.line.try_acquire().map_err(|_| busy())?;
        let turn = timeout(LONGEST_WAIT, self.workers.clone().acquire_owned()).await;
        let turn = turn.map_err(|_| busy())?;
        // The turn goes with the work, which runs on even if the caller hangs up.
        spawn_blocking(move || (work(), drop(turn)).0).await.map_err(|_| busy())
    }
}

/// Keyboards differ in how they compose accents.
fn normalised(password: &str) -> String {
    password.nfkc().collect()
}

fn busy() -> Refused {
    Refused::new(Refusal::Busy, "the server is busy with other logins; try again in a moment")
}
