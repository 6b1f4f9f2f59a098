//! Registering, logging in and out, and what an account keeps for itself.

use std::time::Duration;

use waystone_directory::stored;
use waystone_net::Origin;
use waystone_proto::{CloseReason, Refused, digest, name_key, v1::Refusal};
use waystone_records::{AccountId, Login};
use waystone_store::{Ban, Database, NameTaken};

use crate::{
    admission::{bad_code, may_register, refuse_during},
    names::Name,
    passwords::Passwords,
    throttle::Throttle,
};

pub(crate) const SESSION_LIFE: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// A longer ban is described as having no end.
const YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);
const MAX_IGNORED: usize = 200;

pub(crate) struct Accounts {
    database: Database,
    passwords: Passwords,
    throttle: Throttle,
}

pub(crate) struct LoggedIn {
    pub(crate) session: Vec<u8>,
    pub(crate) name: String,
    pub(crate) ignored: Vec<String>,
}

impl Accounts {
    pub(crate) fn new(database: Database) -> Self {
        Self { database, passwords: Passwords::new(), throttle: Throttle::new() }
    }

    pub(crate) async fn register(
        &self,
        from: Option<Origin>,
        name: &str,
        password: &str,
        invitation: &str,
    ) -> Result<LoggedIn, Refused> {
        let name = Name::parse(name)?;
        self.throttle.admit(from, &name.key)?;
        let code = may_register(&stored(self.database.admission().await)?, invitation)?;
        let hash = self.passwords.hash(password).await?;
        if !stored(self.database.add_missing_skeletons().await)? {
            return Err(Refused::new(
                Refusal::Busy,
                "the server is indexing names; try again soon",
            ));
        }
        let made = match &code {
            None => stored(self.database.create_account(&name.shown, &name.key, &hash).await)?,
            Some(code) => {
                let made =
                    self.database.create_invited_account(&name.shown, &name.key, &hash, code);
                stored(made.await)?.ok_or_else(bad_code)?
            }
        };
        let taken = match made {
            Ok(account) => return self.open_session(account, name.shown).await,
            Err(NameTaken { by }) if name_key(&by) == name.key => "is taken".to_owned(),
            Err(NameTaken { by }) => format!("looks too much like {by}, which is taken"),
        };
        Err(Refused::new(Refusal::NameTaken, format!("the name {} {taken}", name.shown)))
    }

    /// An unknown name is refused without the work of a hash. That gives nothing away: names are
    /// public, and registering tells which are taken.
    pub(crate) async fn log_in(
        &self,
        from: Option<Origin>,
        name: &str,
        password: &str,
    ) -> Result<LoggedIn, Refused> {
        let wrong = || Refused::new(Refusal::WrongLogin, "wrong name or password");
        let name = Name::parse(name).map_err(|_| wrong())?;
        self.throttle.admit(from, &name.key)?;
        refuse_during(stored(self.database.admission().await)?.maintenance.as_ref())?;
        let account = stored(self.database.account(&name.key).await)?.ok_or_else(wrong)?;
        if !self.passwords.matches(password, account.password_hash.clone()).await? {
            return Err(wrong());
        }
        if let Some(ban) = &account.ban {
            return Err(banned(ban));
        }
        let ignored = stored(self.database.ignored_by(account.id).await)?;
        let logged_in = LoggedIn { ignored, ..self.open_session(account.id, account.name).await? };
        // A reset while the password was being checked would have missed this session.
        let now = stored(self.database.account(&name.key).await)?;
        if now.is_none_or(|now| now.password_hash != account.password_hash) {
            self.log_out(&logged_in.session).await?;
            return Err(wrong());
        }
        Ok(logged_in)
    }

    pub(crate) async fn change_password(
        &self,
        from: Option<Origin>,
        session: &[u8],
        old: &str,
        new: &str,
    ) -> Result<(), Refused> {
        let wrong = || Refused::new(Refusal::WrongLogin, "the old password is wrong");
        let key = name_key(&self.login(session).await?.name);
        self.throttle.admit(from, &key)?;
        let account = stored(self.database.account(&key).await)?.ok_or_else(wrong)?;
        if !self.passwords.matches(old, account.password_hash).await? {
            return Err(wrong());
        }
        let hash = self.passwords.hash(new).await?;
        // An operator's reset meanwhile has ended this session, and stands.
        self.login(session).await?;
        stored(self.database.end_sessions(account.id, Some(&digest(session)), Some(&hash)).await)
    }

    /// Gives the list as it then is.
    pub(crate) async fn ignore(
        &self,
        session: &[u8],
        name: &str,
        ignored: bool,
    ) -> Result<Vec<String>, Refused> {
        let refuse = |why: String| Err(Refused::new(Refusal::BadName, why));
        let (account, name) = (self.login(session).await?.account, Name::parse(name)?);
        let Some(other) = stored(self.database.account(&name.key).await)? else {
            return refuse(format!("nobody is called {}", name.shown));
        };
        if other.id == account {
            return refuse("you cannot ignore yourself".to_owned());
        } else if ignored && stored(self.database.ignored_by(account).await)?.len() >= MAX_IGNORED {
            return refuse(format!("you can ignore at most {MAX_IGNORED} players"));
        }
        stored(self.database.set_ignored(account, other.id, ignored).await)?;
        stored(self.database.ignored_by(account).await)
    }

    pub(crate) async fn login(&self, session: &[u8]) -> Result<Login, Refused> {
        let found = stored(self.database.session_and_maintenance(&digest(session)).await)?;
        let (login, maintenance) = found.ok_or_else(|| {
            Refused::new(Refusal::SessionEnded, CloseReason::SessionEnded.to_string())
        })?;
        refuse_during(maintenance.as_ref()).map(|()| login)
    }

    pub(crate) async fn log_out(&self, session: &[u8]) -> Result<(), Refused> {
        stored(self.database.close_session(&digest(session)).await)
    }

    async fn open_session(&self, account: AccountId, name: String) -> Result<LoggedIn, Refused> {
        let session: [u8; 32] = rand::random();
        stored(self.database.open_session(account, &digest(&session), SESSION_LIFE).await)?;
        Ok(LoggedIn { session: session.to_vec(), name, ignored: Vec::new() })
    }
}

/// Gives skeletons and ranks to what an earlier release made, so that no request has to.
pub(crate) async fn index_older_rows(database: Database) {
    loop {
        let (names, ranks) =
            (database.add_missing_skeletons().await, database.rank_older_characters().await);
        match stored(names.and_then(|is_done| Ok(ranks? && is_done))) {
            Ok(true) => return,
            Ok(false) => {}
            Err(_) => tokio::time::sleep(Duration::from_secs(1)).await,
        }
    }
}

fn banned(Ban { lasts, reason }: &Ban) -> Refused {
    let mut message = "this account is banned".to_owned();
    if *lasts <= YEAR {
        let minutes = Duration::from_secs(lasts.as_secs().div_ceil(60).max(1) * 60);
        message += &format!(" for another {}", humantime::format_duration(minutes));
    }
    if !reason.is_empty() {
        message += &format!(": {reason}");
    }
    Refused::new(Refusal::Banned, message)
}
