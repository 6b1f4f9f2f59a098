//! Registering, logging in and logging out.

use std::{net::IpAddr, time::Duration};

use waystone_proto::{Refused, digest, v1::Refusal};
use waystone_store::{AccountId, Database, Login};

use crate::{names::Name, passwords::Passwords, stored, throttle::Throttle};

const SESSION_LIFE: Duration = Duration::from_secs(7 * 24 * 60 * 60);

pub(crate) struct Accounts {
    database: Database,
    passwords: Passwords,
    throttle: Throttle,
}

pub(crate) struct LoggedIn {
    pub(crate) session: Vec<u8>,
    pub(crate) name: String,
}

impl Accounts {
    pub(crate) fn new(database: Database) -> Self {
        Self { database, passwords: Passwords::new(), throttle: Throttle::new() }
    }

    pub(crate) async fn register(
        &self,
        from: Option<IpAddr>,
        name: &str,
        password: &str,
    ) -> Result<LoggedIn, Refused> {
        let name = Name::parse(name)?;
        self.throttle.admit(from, &name.key)?;
        let hash = self.passwords.hash(password).await?;
        match stored(self.database.create_account(&name.shown, &name.key, &hash).await)? {
            Some(account) => self.open_session(account, name.shown).await,
            None => {
                Err(Refused::new(Refusal::NameTaken, format!("the name {} is taken", name.shown)))
            }
        }
    }

    /// An unknown name is refused without the work of a hash. That gives nothing away: names are
    /// public, and registering tells which are taken.
    pub(crate) async fn log_in(
        &self,
        from: Option<IpAddr>,
        name: &str,
        password: &str,
    ) -> Result<LoggedIn, Refused> {
        let wrong = || Refused::new(Refusal::WrongLogin, "wrong name or password");
        let name = Name::parse(name).map_err(|_| wrong())?;
        self.throttle.admit(from, &name.key)?;
        let account = stored(self.database.account(&name.key).await)?.ok_or_else(wrong)?;
        if !self.passwords.matches(password, account.password_hash).await? {
            return Err(wrong());
        }
        self.open_session(account.id, account.name).await
    }

    pub(crate) async fn login(&self, session: &[u8]) -> Result<Login, Refused> {
        stored(self.database.session(&digest(session)).await)?.ok_or_else(|| {
            Refused::new(Refusal::SessionEnded, "your session has ended; log in again")
        })
    }

    pub(crate) async fn log_out(&self, session: &[u8]) -> Result<(), Refused> {
        stored(self.database.close_session(&digest(session)).await)
    }

    async fn open_session(&self, account: AccountId, name: String) -> Result<LoggedIn, Refused> {
        let session: [u8; 32] = rand::random();
        stored(self.database.open_session(account, &digest(&session), SESSION_LIFE).await)?;
        Ok(LoggedIn { session: session.to_vec(), name })
    }
}
