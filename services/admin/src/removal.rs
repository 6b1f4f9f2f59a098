//! Deleting an account, and removing a world.

use std::{collections::BTreeSet, time::Duration};

use serde::Serialize;
use tokio::time::{Instant, sleep};
use waystone_proto::same_name;
use waystone_store::{Topic, WorldRemoval};

use crate::{AdminError, StoreAdmin};

/// For a zone to let a kicked player go. One that has not by then finds the row gone, and drops the body.
const TIME_TO_LEAVE: Duration = Duration::from_secs(3);
const LOOK_AGAIN: Duration = Duration::from_millis(25);

#[derive(Debug, Serialize)]
pub struct Deleted {
    pub name: String,
    /// Those in which it had a character.
    pub worlds: Vec<String>,
    pub online: bool,
}

#[derive(Debug, Serialize)]
pub struct Removed {
    pub world: String,
    pub characters: u64,
}

impl StoreAdmin {
    /// The account's name as it is stored, and the worlds in which it has a character.
    pub async fn account_to_delete(&self, name: &str) -> Result<(String, Vec<String>), AdminError> {
        let account = self.account(name).await?;
        Ok((account.name, self.database.worlds_of(account.id).await?))
    }

    pub async fn delete_account(&self, name: &str) -> Result<Deleted, AdminError> {
        let account = self.account(name).await?;
        // No password matches an empty hash, so nobody logs in meanwhile.
        self.database.end_sessions(account.id, None, Some("")).await?;
        let online = self.evict(&account).await?;
        let (worlds, give_up_at) =
            (self.database.worlds_of(account.id).await?, Instant::now() + TIME_TO_LEAVE);
        for world in &worlds {
            while Instant::now() < give_up_at
                && self
                    .database
                    .character(account.id, world)
                    .await?
                    .is_some_and(|it| it.holder.is_some())
            {
                sleep(LOOK_AGAIN).await;
            }
            // Inboxes go by name, and the next to take this one must not read it.
            self.live.clear(&Topic::inbox(world, &account.name)).await?;
        }
        let affected = self.database.delete_account(account.id).await?;
        if let Err(error) = self.live.look_again(affected).await {
            tracing::warn!(
                "it is done, but others in play may not see it for half a minute: {error}"
            );
        }
        Ok(Deleted { name: account.name, worlds, online })
    }

    /// The world's name as it is stored, if it may be removed.
    pub async fn world_to_remove(&self, name: &str) -> Result<String, AdminError> {
        let world = self.database.world(name).await?;
        let world = world
            .ok_or_else(|| AdminError::Refused(format!("there is no world called {name:?}")))?
            .name;
        let listings = self.admin.directory.view(None).await?.listings;
        let listed = listings.iter().filter(|zone| same_name(&zone.world, &world));
        let mut zones: BTreeSet<_> = listed.map(|zone| zone.id.to_string()).collect();
        if zones.is_empty() {
            zones = self.servers_of(&world).await?;
        }
        if zones.is_empty() {
            return Ok(world);
        }
        Err(AdminError::Refused(format!(
            "{world} is still served, so stop its zones and standbys first: {}",
            Vec::from_iter(zones).join(", ")
        )))
    }

    pub async fn remove_world(&self, name: &str) -> Result<Removed, AdminError> {
        let (world, mut removal) = (self.world_to_remove(name).await?, WorldRemoval::default());
        while !self.database.remove_part_of_world(&world, &mut removal).await? {
            if let Some(zone) = self.servers_of(&world).await?.first() {
                return Err(AdminError::Unfinished(format!(
                    "{zone} has started, with {} characters removed; stop it, and run this again",
                    removal.characters
                )));
            }
        }
        Ok(Removed { world, characters: removal.characters })
    }

    /// By their rows in SQL, as a directory that has restarted is empty for a moment.
    async fn servers_of(&self, world: &str) -> Result<BTreeSet<String>, AdminError> {
        let servers = self.database.servers().await?.into_iter();
        let its = servers
            .filter(|it| it.name.rsplit_once('/').is_some_and(|(of, _)| same_name(of, world)));
        Ok(its.map(|server| format!("{} on {}", server.name, server.host)).collect())
    }
}
