//! Listing guilds, and changing what their members have written.

use serde::Serialize;
use waystone_store::{GuildEdit, GuildSummary};

use crate::{AdminError, StoreAdmin};

#[derive(Debug, Serialize)]
pub struct GuildRow {
    pub world: String,
    pub name: String,
    pub tag: String,
    pub leader: Option<String>,
    pub members: u32,
    pub message: String,
}

/// What is `None` stays as it is.
#[derive(Debug, Clone, Copy)]
pub struct GuildText<'a> {
    pub name: Option<&'a str>,
    pub tag: Option<&'a str>,
    pub message: Option<&'a str>,
}

impl From<GuildSummary> for GuildRow {
    fn from(GuildSummary { world, name, tag, message, leader, members }: GuildSummary) -> Self {
        Self { world, name, tag, leader, members, message }
    }
}

impl StoreAdmin {
    /// Of one world, or of all.
    pub async fn guilds(&self, world: Option<&str>) -> Result<Vec<GuildRow>, AdminError> {
        Ok(self.summaries(world).await?.into_iter().map(GuildRow::from).collect())
    }

    /// All of it or none. Returns the guild as it now is.
    pub async fn rename_guild(
        &self,
        guild: &str,
        world: Option<&str>,
        GuildText { name, tag, message }: GuildText<'_>,
    ) -> Result<GuildRow, AdminError> {
        let edits =
            [name.map(GuildEdit::Name), tag.map(GuildEdit::Tag), message.map(GuildEdit::Message)];
        let before =
            self.moderate(guild, world, &Vec::from_iter(edits.into_iter().flatten())).await?;
        Ok(self.guild(name.unwrap_or(guild), Some(&before.world)).await?.into())
    }

    /// Returns the guild as it was.
    pub async fn disband_guild(
        &self,
        guild: &str,
        world: Option<&str>,
    ) -> Result<GuildRow, AdminError> {
        Ok(self.moderate(guild, world, &[GuildEdit::Disband]).await?.into())
    }

    async fn moderate(
        &self,
        name: &str,
        world: Option<&str>,
        edits: &[GuildEdit<'_>],
    ) -> Result<GuildSummary, AdminError> {
        let guild = self.guild(name, world).await?;
        let affected = self.database.moderate_guild(&guild.world, &guild.name, edits).await??;
        if let Err(error) = self.live.look_again(affected).await {
            tracing::warn!(
                "it is done, but members in play may not see it for half a minute: {error}"
            );
        }
        Ok(guild)
    }

    async fn guild(&self, name: &str, world: Option<&str>) -> Result<GuildSummary, AdminError> {
        let mut named = self.summaries(world).await?;
        named.retain(|guild| guild.is_named(name));
        if named.len() > 1 {
            let worlds: Vec<_> = named.into_iter().map(|guild| guild.world).collect();
            return Err(AdminError::Refused(format!(
                "say which world with --world: {}",
                worlds.join(" or ")
            )));
        }
        named.pop().ok_or_else(|| {
            AdminError::Refused(format!(
                "there is no guild called {name:?}; `waystone admin guilds` lists them"
            ))
        })
    }

    async fn summaries(&self, world: Option<&str>) -> Result<Vec<GuildSummary>, AdminError> {
        if let Some(world) = world
            && self.database.world(world).await?.is_none()
        {
            return Err(AdminError::Refused(format!("there is no world called {world:?}")));
        }
        Ok(self.database.guilds(world).await?)
    }
}
