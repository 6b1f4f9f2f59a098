//! All that is stored of one character.

use std::{
    fmt,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use serde::Serialize;
use waystone_game::{
    Content, Journal, QuestState,
    objects::{Object, ObjectTree, Parent},
    sheet,
    transaction::Belongings,
};
use waystone_store::{Account, CharacterRecord};

use crate::{AdminError, StoreAdmin, Term, centimetres};

#[derive(Debug, Serialize)]
pub struct Profile {
    pub name: String,
    pub world: String,
    pub land: String,
    pub x: f64,
    pub z: f64,
    pub online: bool,
    pub zone: Option<String>,
    pub level: u32,
    pub xp: u64,
    pub gold: i64,
    pub objects: Vec<Thing>,
    pub skills: Vec<String>,
    pub quests: Vec<QuestLine>,
    /// The names of its members.
    pub party: Vec<String>,
    pub guild: Option<String>,
    pub account: AccountState,
}

#[derive(Debug, Serialize)]
pub struct Thing {
    pub id: i64,
    pub item: u32,
    pub name: String,
    pub count: u32,
    /// `bag`, `bank` or `equipped`.
    pub place: &'static str,
    pub container: Option<i64>,
}

#[derive(Debug, Serialize)]
pub struct QuestLine {
    pub name: String,
    pub state: &'static str,
}

#[derive(Debug, Serialize)]
pub struct AccountState {
    pub created: String,
    pub test: bool,
    pub banned: bool,
    pub muted: bool,
    /// What is left of each, in words.
    pub sanctions: Vec<String>,
}

impl StoreAdmin {
    pub async fn show(&self, name: &str, world: Option<&str>) -> Result<Profile, AdminError> {
        let (account, world, record) = self.record(name, world).await?;
        let (content, Belongings { bag, sheet }) = (&*self.content, &record.belongings);
        let holder = match &record.holder {
            Some(id) => self.admin.zone(id).await?.map(|_| id.to_string()),
            None => None,
        };
        let least = sheet.get(sheet::LEAST_LEVEL).clamp(1, content.rules.max_level.into()) as u32;
        let saved_xp = record.state.vitals.unwrap_or_default().experience;
        let xp = saved_xp.max(content.rules.experience_for(least));
        let (level, progress) =
            (content.rules.level(xp), record.state.progress.clone().unwrap_or_default());
        let day = sheet::day(UNIX_EPOCH.elapsed().unwrap_or_default().as_secs());
        let journal = Journal { content, bag, sheet, progress: &progress, level, day };
        let begun = journal.quests().filter(|(_, state)| *state != QuestState::Offered);
        let known = content.skills.taught().filter(|skill| sheet::knows(sheet, skill.id));
        let place = record.state.place.unwrap_or_default();
        let contacts = self.database.contacts_of(record.id).await?;
        let ties = contacts.ties.get(&record.id).map_or([None; 2], |it| [it.party, it.guild]);
        let [party, guild] = ties.map(|id| contacts.groups.get(&id?));
        Ok(Profile {
            account: self.account_state(&account).await?,
            name: account.name,
            world,
            x: centimetres(place.x),
            z: centimetres(place.z),
            online: holder.is_some(),
            zone: holder,
            level,
            xp,
            gold: sheet.get(sheet::GOLD),
            objects: things(bag, content),
            skills: known.map(|skill| skill.name.clone()).collect(),
            quests: begun
                .map(|(quest, state)| QuestLine { name: quest.name.clone(), state: state.name() })
                .collect(),
            party: party.into_iter().flat_map(|it| it.people()).map(|it| it.name.clone()).collect(),
            guild: guild.map(|guild| guild.name.clone()),
            land: record.land,
        })
    }

    /// With its world's name. Unlike giving, looking makes no character.
    pub(crate) async fn record(
        &self,
        name: &str,
        world: Option<&str>,
    ) -> Result<(Account, String, CharacterRecord), AdminError> {
        let (account, world) = self.character(name, world).await?;
        match self.database.character(account.id, &world.name).await? {
            Some(record) => Ok((account, world.name, record)),
            None => Err(AdminError::Refused(format!(
                "{} has never played in {}",
                account.name, world.name
            ))),
        }
    }

    pub(crate) async fn account_state(
        &self,
        account: &Account,
    ) -> Result<AccountState, AdminError> {
        let record = self.database.account_record(account.id).await?;
        let term = |time| Term::new(Some(time), false);
        let ban = account.ban.as_ref().map(|ban| match ban.reason.as_str() {
            "" => format!("banned {}", term(ban.lasts)),
            reason => format!("banned {}: {reason}", term(ban.lasts)),
        });
        let mute =
            (!record.muted_for.is_zero()).then(|| format!("muted {}", term(record.muted_for)));
        Ok(AccountState {
            created: humantime::format_rfc3339_seconds(moment(record.created_ms)).to_string(),
            test: record.is_test,
            banned: ban.is_some(),
            muted: mute.is_some(),
            sanctions: ban.into_iter().chain(mute).collect(),
        })
    }
}

pub(crate) fn moment(unix_ms: i64) -> SystemTime {
    UNIX_EPOCH + Duration::from_millis(unix_ms.max(0).cast_unsigned())
}

fn things(bag: &ObjectTree, content: &Content) -> Vec<Thing> {
    let thing = |(Object { id, item, count, .. }, parent): (_, Parent)| Thing {
        id: id.0,
        item: item.0,
        name: content.items.name(item).to_owned(),
        count,
        place: match parent.worn_in() {
            Some(_) => "equipped",
            None if bag.is_banked(id) => "bank",
            None => "bag",
        },
        container: parent.container().map(|id| id.0),
    };
    bag.carried().into_iter().chain(bag.banked()).map(thing).collect()
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, world, land, x, z, level, xp, gold, account, .. } = self;
        let presence = self.zone.as_ref().map_or("offline".to_owned(), |zone| format!("in {zone}"));
        let listed = |names: Vec<String>| {
            if names.is_empty() { "none".to_owned() } else { names.join(", ") }
        };
        writeln!(
            f,
            "{name} of {world} is {presence}, and was last saved at {x}, {z} in the {land}."
        )?;
        writeln!(f, "Level {level}, with {xp} experience and {gold} gold.")?;
        let kind = if account.test { "Test account" } else { "Account" };
        writeln!(
            f,
            "{kind} made {}. Sanctions: {}.",
            account.created,
            listed(account.sanctions.clone())
        )?;
        let guild = self.guild.as_deref().unwrap_or("none");
        writeln!(f, "Party: {}. Guild: {guild}.", listed(self.party.clone()))?;
        writeln!(f, "Skills: {}.", listed(self.skills.clone()))?;
        let quests = self.quests.iter().map(|quest| format!("{} ({})", quest.name, quest.state));
        writeln!(f, "Quests: {}.\n", listed(quests.collect()))?;
        f.write_str(&crate::table(&self.objects))
    }
}
