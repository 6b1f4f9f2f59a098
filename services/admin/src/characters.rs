//! Giving things to a character and moving it, whether or not it is in play.

use std::time::Duration;

use serde::Serialize;
use tokio::time::{Instant, sleep};
use waystone_game::{Body, Land, Vec2, sheet, transaction::Grant};
use waystone_proto::{
    ItemId, ObjectId, name_key, same_name,
    v1::{Denial, Place, ReloadBag, Teleport, order_request::Order},
};
use waystone_records::{Whereabouts, World};
use waystone_store::{Account, Bestowed, StoreError};

use crate::{AdminError, StoreAdmin};

/// Far longer than a trip takes. A trip that is still unfinished after this was abandoned.
const TRIP_PATIENCE: Duration = Duration::from_secs(3);
const LOOK_AGAIN: Duration = Duration::from_millis(25);

#[derive(Debug, Serialize)]
pub struct Gift {
    pub name: String,
    pub world: String,
    /// The id of the stack that the item is now in.
    pub id: i64,
    pub item: u32,
    pub item_name: String,
    pub count: u32,
}

#[derive(Debug, Serialize)]
pub struct Granted {
    pub name: String,
    pub world: String,
    /// All that they now have.
    pub gold: i64,
    /// They are now at least this.
    pub level: Option<u32>,
    /// All that they now know.
    pub skills: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Moved {
    pub name: String,
    pub world: String,
    pub land: String,
    pub x: f32,
    pub z: f32,
    pub online: bool,
}

impl StoreAdmin {
    pub async fn give(
        &self,
        name: &str,
        world: Option<&str>,
        item: u32,
        count: u32,
    ) -> Result<Gift, AdminError> {
        let Some(template) = self.content.items.get(ItemId(item)) else {
            return Err(AdminError::Refused(format!("the content has no item with the id {item}")));
        };
        if !(1..=template.stack).contains(&count) {
            let most = template.stack;
            return Err(AdminError::Refused(format!(
                "the count must be from 1 to {most}, which is one stack of {}",
                template.name
            )));
        }
        let (account, world) = self.character(name, world).await?;
        let character = self.database.whereabouts(account.id, &world).await?.character;
        let id = ObjectId::from_random(rand::random());
        let object = self.content.items.make(id, ItemId(item), count);
        let given =
            self.database.give(character, object, &self.content).await.map_err(perhaps_given)?;
        let given = given.map_err(|denial| match denial {
            Denial::BagFull => AdminError::Refused(format!("{}'s bag is full", account.name)),
            denial => denial.into(),
        })?;
        if given.holder.is_some() {
            self.show_gift(&account, &world).await;
        }
        Ok(Gift {
            name: account.name,
            world: world.name,
            id: given.stack.id.0,
            item,
            item_name: template.name.clone(),
            count,
        })
    }

    /// It adds gold, raises the level if that is lower, and teaches skills.
    pub async fn grant(
        &self,
        name: &str,
        world: Option<&str>,
        (gold, level, skills): (u32, Option<u32>, &[String]),
    ) -> Result<Granted, AdminError> {
        let (taught, most) = (|| self.content.skills.taught(), self.content.rules.max_level);
        if level.is_some_and(|level| !(1..=most).contains(&level)) {
            return Err(AdminError::Refused(format!("the level must be from 1 to {most}")));
        }
        let find = |name: &String| {
            taught().find(|skill| same_name(&skill.name, name)).map(|skill| skill.id).ok_or_else(
                || {
                    let names: Vec<_> = taught().map(|skill| skill.name.as_str()).collect();
                    AdminError::Refused(format!(
                        "players have no skill called {name:?}; they have {}",
                        names.join(", ")
                    ))
                },
            )
        };
        let skills = skills.iter().map(find).collect::<Result<_, _>>()?;
        let grant = Grant { gold, level: level.unwrap_or(0), skills };
        let (account, world) = self.character(name, world).await?;
        let character = self.database.whereabouts(account.id, &world).await?.character;
        let granted = self.database.grant(character, &grant, &self.content).await;
        let Bestowed { after, holder, .. } = granted.map_err(perhaps_given)??;
        if holder.is_some() {
            self.show_gift(&account, &world).await;
        }
        let known = taught().filter(|skill| sheet::knows(&after.sheet, skill.id));
        Ok(Granted {
            name: account.name,
            world: world.name,
            gold: after.sheet.get(sheet::GOLD),
            level,
            skills: known.map(|skill| skill.name.clone()).collect(),
        })
    }

    /// It has already been given, so a failure here must not look like a reason to give it again.
    async fn show_gift(&self, account: &Account, world: &World) {
        if let Err(error) = self.order(account, world, Order::ReloadBag(ReloadBag {})).await {
            tracing::warn!("it is given, and will show at their next move or trip: {error}");
        }
    }

    pub async fn teleport(
        &self,
        name: &str,
        world: Option<&str>,
        land: &str,
        x: f32,
        z: f32,
    ) -> Result<Moved, AdminError> {
        let refused = |cause: &dyn ToString| AdminError::Refused(cause.to_string());
        let plan = self.content.land(land).map_err(|unknown| refused(&unknown))?;
        let (account, world) = self.character(name, world).await?;
        let seed = self.database.open_map(&world, plan).await?.seed;
        let built =
            Land::build(self.content.clone(), land, seed).map_err(|unknown| refused(&unknown))?;
        let (land, spot) = (plan.name.clone(), Vec2::new(x, z));
        if !built.is_walkable(spot) {
            return Err(refused(&format!(
                "nobody can stand at {x}, {z} in the {land}: it is in the sea, a tree or a stone"
            )));
        }

        let online = loop {
            let order = Order::Teleport(Teleport { land: land.clone(), x, z });
            let Some(found) = self.order(&account, &world, order).await? else { break true };

            let to = Body { position: spot, ..Body::start() }.place();
            if self.fence(&found, Some((&land, to))).await? {
                break false;
            }
        };
        self.after_any_trip(&account, &world).await?;
        Ok(Moved { name: account.name, world: world.name, land, x, z, online })
    }

    /// Sends an order to the zone that holds a character. If no live zone holds it, returns the
    /// character's row instead.
    pub(crate) async fn order(
        &self,
        account: &Account,
        world: &World,
        order: Order,
    ) -> Result<Option<Whereabouts>, AdminError> {
        let give_up_at = Instant::now() + TRIP_PATIENCE;
        loop {
            let found = self.after_any_trip(account, world).await?;
            let holder = match &found.holder {
                Some(id) => self.admin.zone(id).await?,
                None => None,
            };
            let Some(holder) = holder else { return Ok(Some(found)) };
            match holder.order(found.character, order.clone()).await? {
                Err(Denial::OnTheMove) if Instant::now() < give_up_at => sleep(LOOK_AGAIN).await,
                result => return Ok(result.map(|()| None)?),
            }
        }
    }

    pub(crate) async fn fence(
        &self,
        found: &Whereabouts,
        to: Option<(&str, Place)>,
    ) -> Result<bool, AdminError> {
        let checkpoint = self.live.checkpoint(found.character).await.unwrap_or_default();
        Ok(self.database.fence(found, to, checkpoint.as_ref()).await?)
    }

    async fn after_any_trip(
        &self,
        account: &Account,
        world: &World,
    ) -> Result<Whereabouts, AdminError> {
        let give_up_at = Instant::now() + TRIP_PATIENCE;
        loop {
            let found = self.database.whereabouts(account.id, world).await?;
            if found.origin_land.is_none() || Instant::now() >= give_up_at {
                return Ok(found);
            }
            sleep(LOOK_AGAIN).await;
        }
    }

    pub(crate) async fn account(&self, name: &str) -> Result<Account, AdminError> {
        let account = self.database.account(&name_key(name)).await?;
        account.ok_or_else(|| AdminError::Refused(format!("no account is called {name:?}")))
    }

    /// If no world is named, uses the only world that the account has played in or, if there is
    /// none, the only world that is up.
    pub(crate) async fn character(
        &self,
        name: &str,
        world: Option<&str>,
    ) -> Result<(Account, World), AdminError> {
        let account = self.account(name).await?;
        let mut worlds = match world {
            Some(world) => vec![world.to_owned()],
            None => self.database.worlds_of(account.id).await?,
        };
        if worlds.is_empty() {
            worlds = self.worlds_up().await?;
        }
        let [world] = &worlds[..] else {
            return Err(AdminError::Refused(format!(
                "say which world with --world: {}",
                worlds.join(" or ")
            )));
        };
        let found = self.database.world(world).await?;
        Ok((
            account,
            found.ok_or_else(|| {
                AdminError::Refused(format!("there is no world called {world:?}"))
            })?,
        ))
    }

    pub(crate) async fn worlds_up(&self) -> Result<Vec<String>, AdminError> {
        let mut worlds: Vec<_> = self
            .admin
            .directory
            .view(None)
            .await?
            .listings
            .into_iter()
            .map(|zone| zone.world)
            .collect();
        worlds.sort();
        worlds.dedup_by(|a, b| same_name(a, b));
        Ok(worlds)
    }
}

fn perhaps_given(error: StoreError) -> AdminError {
    AdminError::Unfinished(format!(
        "it may or may not have been given, so look before you give it again: {error}"
    ))
}
