//! Announcing, kicking, muting, banning and resetting a password. All but the first concern an
//! account, and so all of its characters.

use std::{fmt, time::Duration};

use prost::Message;
use rand::{RngExt, distr::Alphanumeric};
use waystone_game::chat::check_line;
use waystone_proto::{
    same_name,
    v1::{Channel, Kick, Line, Mute, order_request::Order},
};
use waystone_records::World;
use waystone_store::{Account, Sanction, Topic};

use crate::{AdminError, StoreAdmin};

const PASSWORD_CHARS: usize = 16;
/// What is stored for a sanction with no end.
const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);

/// How long a mute or a ban is to last.
#[derive(Debug, Clone, Copy)]
pub struct Term {
    lasts: Duration,
    may_shorten: bool,
}

impl Term {
    pub const LIFTED: Self = Self { lasts: Duration::ZERO, may_shorten: true };

    /// With no time, it lasts until it is lifted.
    pub fn new(time: Option<Duration>, may_shorten: bool) -> Self {
        Self { lasts: time.map_or(CENTURY, |time| time.min(CENTURY)), may_shorten }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.lasts > CENTURY / 2 {
            return f.write_str("for good");
        }
        let seconds = Duration::from_secs(self.lasts.as_secs_f64().ceil() as u64);
        write!(f, "for {}", humantime::format_duration(seconds))
    }
}

impl StoreAdmin {
    /// Announces to one world, or to all that are up. Returns their names.
    pub async fn announce(
        &self,
        world: Option<&str>,
        text: &str,
    ) -> Result<Vec<String>, AdminError> {
        let text = check_line(text)?.to_owned();
        let line = Line {
            channel: Channel::Announcement.into(),
            from: "[operator]".to_owned(),
            text,
            ..Line::default()
        };
        let mut worlds = self.worlds_up().await?;
        worlds.retain(|up| world.is_none_or(|world| same_name(world, up)));
        if worlds.is_empty() {
            return Err(AdminError::Refused("no such world is up".to_owned()));
        }
        for world in &worlds {
            self.live.post(&Topic::chat(world), &line.encode_to_vec()).await?;
        }
        Ok(worlds)
    }

    /// Also ends the account's sessions, so the player needs their password to return. Returns
    /// whether they were in play.
    pub async fn kick(&self, name: &str) -> Result<bool, AdminError> {
        self.evict(&self.account(name).await?).await
    }

    pub async fn mute(&self, name: &str, term: Term) -> Result<bool, AdminError> {
        let account = self.impose(name, Sanction::Mute, term).await?;
        let order = Order::Mute(Mute { for_ms: term.lasts.as_millis() as u64 });
        let mut in_play = false;
        for world in self.worlds_of(&account).await? {
            match self.order(&account, &world, order.clone()).await {
                Ok(absent) => in_play |= absent.is_none(),
                Err(error) => tracing::warn!(
                    "in {}, it holds from their next trip or login: {error}",
                    world.name
                ),
            }
        }
        Ok(in_play)
    }

    pub async fn ban(
        &self,
        name: &str,
        term: Term,
        reason: Option<&str>,
    ) -> Result<bool, AdminError> {
        let reason = reason.map(check_line).transpose()?;
        let account = self.impose(name, Sanction::Ban { reason }, term).await?;
        Ok(!term.lasts.is_zero() && self.evict(&account).await?)
    }

    async fn impose(
        &self,
        name: &str,
        sanction: Sanction<'_>,
        term: Term,
    ) -> Result<Account, AdminError> {
        let account = self.account(name).await?;
        let imposed = self.database.impose(account.id, sanction, term.lasts, term.may_shorten);
        let Err(left) = imposed.await? else { return Ok(account) };
        let state = if sanction == Sanction::Mute { "muted" } else { "banned" };
        Err(AdminError::Refused(format!(
            "{} is already {state} {}, so nothing was changed; to cut that short, add --shorten",
            account.name,
            Term::new(Some(left), false)
        )))
    }

    /// Returns the new password. Anyone logged in with the old one is disconnected.
    pub async fn reset_password(&self, name: &str) -> Result<String, AdminError> {
        let account = self.account(name).await?;
        let password: String =
            rand::rng().sample_iter(Alphanumeric).take(PASSWORD_CHARS).map(char::from).collect();
        let hash = waystone_gateway::hash_password(&password)
            .await
            .map_err(|refused| AdminError::Refused(refused.message))?;
        self.database.end_sessions(account.id, None, Some(&hash)).await?;
        // The password has already changed, so it must be shown even if this fails.
        if let Err(error) = self.evict(&account).await {
            tracing::warn!("they may still be in play: {error}");
        }
        Ok(password)
    }

    pub(crate) async fn evict(&self, account: &Account) -> Result<bool, AdminError> {
        self.database.end_sessions(account.id, None, None).await?;
        let mut in_play = false;
        for world in self.worlds_of(account).await? {
            in_play |= self.evict_from(account, &world).await?;
        }
        Ok(in_play)
    }

    /// A character that has a ticket, or whose zone cannot be reached, is fenced in the database.
    async fn evict_from(&self, account: &Account, world: &World) -> Result<bool, AdminError> {
        loop {
            let found = match self.order(account, world, Order::Kick(Kick {})).await {
                Ok(None) => return Ok(true),
                Ok(Some(found)) => found,
                Err(_) => self.database.whereabouts(account.id, world).await?,
            };
            if self.fence(&found, None).await? {
                return Ok(found.holder.is_some());
            }
        }
    }

    async fn worlds_of(&self, account: &Account) -> Result<Vec<World>, AdminError> {
        let mut worlds = Vec::new();
        for name in self.database.worlds_of(account.id).await? {
            worlds.extend(self.database.world(&name).await?);
        }
        Ok(worlds)
    }
}
