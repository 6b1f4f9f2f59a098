//! A guild's name, tag and message, as its members and operators change them.

use std::ops::RangeInclusive;

use unicode_security::{GeneralSecurityProfile, skeleton};
use waystone_game::{chat::check_line, groups::Group};
use waystone_proto::{
    CharacterId, GroupId, name_key,
    v1::{ChangeGroup, Denial, GroupAction, GroupKind, MemberRank},
};
use waystone_records::Affected;

use super::{
    DEADLINE, Database, OpenTransaction,
    groups::{Made, Unmade},
    new_id, storable, worlds,
};
use crate::{StoreError, within};

const NAME_CHARS: RangeInclusive<usize> = 3..=24;
const TAG_CHARS: RangeInclusive<usize> = 2..=4;

#[derive(Debug, Clone, PartialEq)]
pub struct GuildSummary {
    pub world: String,
    pub name: String,
    pub tag: String,
    pub message: String,
    pub leader: Option<String>,
    pub members: u32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum GuildEdit<'a> {
    Name(&'a str),
    Tag(&'a str),
    Message(&'a str),
    Disband,
}

impl GuildSummary {
    pub fn is_named(&self, typed: &str) -> bool {
        key(&self.name) == key(typed)
    }
}

impl Database {
    /// Of one world or of all, by name.
    pub async fn guilds(&self, world: Option<&str>) -> Result<Vec<GuildSummary>, StoreError> {
        let rows: Vec<(String, String, String, String, Option<String>, i64)> =
            on_pool!(self, |pool| {
                sqlx::query_as(
                    "SELECT worlds.name, guilds.name, tag, message,
                     (SELECT accounts.name FROM members JOIN characters ON characters.id = who
                      JOIN accounts ON accounts.id = account
                      WHERE group_id = guilds.id ORDER BY member_rank DESC, seniority LIMIT 1),
                     (SELECT count(*) FROM members WHERE group_id = guilds.id)
                 FROM player_groups AS guilds JOIN worlds ON worlds.name_key = world
                 WHERE kind = $1 AND world = coalesce($2, world) ORDER BY world, guilds.name_key",
                )
                .bind(GroupKind::Guild as i64)
                .bind(world.map(worlds::key))
                .fetch_all(pool)
                .await
            })?;
        let summary = |(world, name, tag, message, leader, members): (_, _, _, _, _, i64)| {
            GuildSummary { world, name, tag, message, leader, members: members as u32 }
        };
        Ok(rows.into_iter().map(summary).collect())
    }

    /// An operator's edits, all or none. It is refused with `NoGuild` if there is none of that name.
    pub async fn moderate_guild(
        &self,
        world: &str,
        name: &str,
        edits: &[GuildEdit<'_>],
    ) -> Result<Result<Affected, Denial>, StoreError> {
        within(DEADLINE, async {
            let mut open = self.begin().await?;
            let made = open.moderate_guild(world, name, edits).await;
            self.finish_change(open, made).await
        })
        .await
    }
}

impl OpenTransaction {
    async fn moderate_guild(&mut self, world: &str, name: &str, edits: &[GuildEdit<'_>]) -> Made {
        let id: Option<i64> = in_transaction!(&mut *self, |sql| {
            sqlx::query_scalar("SELECT id FROM player_groups WHERE world = $1 AND name_key = $2")
                .bind(worlds::key(world))
                .bind(storable(&key(name)))
                .fetch_optional(sql)
                .await
        })?;
        let id = GroupId(id.ok_or(Denial::NoGuild)?);
        let guild = self.lock_group(id, GroupKind::Guild).await?;
        self.edit_guild(id, &guild, edits).await
    }

    /// The actor must be locked.
    pub(super) async fn write_guild(&mut self, actor: CharacterId, request: &ChangeGroup) -> Made {
        let (kind, text) = (GroupKind::Guild, request.text.as_str());
        let (least, edit) = match request.action() {
            GroupAction::Create => return self.found_guild(actor, &request.name, text).await,
            GroupAction::SetTag => (MemberRank::Leader, GuildEdit::Tag(text)),
            _ => (MemberRank::Officer, GuildEdit::Message(text)),
        };
        let (id, guild) = self.lock_group_of(actor, kind).await?.ok_or(Denial::NoGuild)?;
        guild.require(actor, least)?;
        self.edit_guild(id, &guild, &[edit]).await
    }

    async fn found_guild(&mut self, leader: CharacterId, name: &str, tag: &str) -> Made {
        const FOUND: &str = "INSERT INTO player_groups (id, kind, world)
            SELECT $1, $2, world FROM characters WHERE id = $3";
        let (id, kind) = (GroupId(new_id()), GroupKind::Guild);
        if self.group_of(leader, kind).await?.is_some() {
            return Err(Denial::InAGuild.into());
        }
        self.run(FOUND, &[id.0, kind as i64, leader.0]).await?;
        let tag = if tag.trim().is_empty() { tag_for(name) } else { tag.to_owned() };
        let guild = Group::founded_by(kind, leader);
        self.edit_guild(id, &guild, &[GuildEdit::Name(name), GuildEdit::Tag(&tag)]).await?;
        self.store_members(id, kind, &[], &guild).await
    }

    async fn edit_guild(&mut self, id: GroupId, guild: &Group, edits: &[GuildEdit<'_>]) -> Made {
        for &edit in edits {
            let (statement, text) = match edit {
                GuildEdit::Name(name) => {
                    self.name_guild(id, &checked_name(name)?).await?;
                    continue;
                }
                GuildEdit::Tag(tag) => {
                    ("UPDATE player_groups SET tag = $2 WHERE id = $1", checked_tag(tag)?)
                }
                GuildEdit::Message(message) => (
                    "UPDATE player_groups SET message = $2 WHERE id = $1",
                    if message.trim().is_empty() { "" } else { check_line(message)? },
                ),
                GuildEdit::Disband => {
                    let nobody = Group::new(GroupKind::Guild, Vec::new());
                    return self
                        .store_members(id, GroupKind::Guild, guild.members(), &nobody)
                        .await;
                }
            };
            in_transaction!(&mut *self, |sql| {
                sqlx::query(statement).bind(id.0).bind(text).execute(sql).await.map(drop)
            })?;
        }
        Ok(guild.members().iter().map(|(member, _)| *member).collect())
    }

    async fn name_guild(&mut self, id: GroupId, name: &str) -> Result<(), Unmade> {
        let looks_like = |text: &str| skeleton(text).collect::<String>();
        let named = in_transaction!(self, |sql| {
            sqlx::query(
                "UPDATE player_groups SET name = $2, name_key = $3, skeleton = $4 WHERE id = $1",
            )
            .bind(id.0)
            .bind(name)
            .bind(key(name))
            .bind(looks_like(&key(&looks_like(name))))
            .execute(sql)
            .await
            .map(drop)
        });
        match named {
            Err(sqlx::Error::Database(error)) if error.is_unique_violation() => {
                Err(Denial::GuildNameTaken.into())
            }
            named => Ok(named?),
        }
    }
}

fn key(name: &str) -> String {
    name_key(name).split_whitespace().collect()
}

/// With single spaces. Unicode's profile for identifiers keeps out letters that draw nothing.
fn checked_name(typed: &str) -> Result<String, Denial> {
    let name = typed.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_sound = NAME_CHARS.contains(&name.chars().count())
        && name.chars().filter(|c| c.is_alphanumeric()).count() >= *TAG_CHARS.start()
        && name.chars().all(|c| c == ' ' || c.identifier_allowed());
    is_sound.then_some(name).ok_or(Denial::BadGuildName)
}

fn checked_tag(typed: &str) -> Result<&str, Denial> {
    let tag = typed.trim();
    let is_sound = TAG_CHARS.contains(&tag.chars().count())
        && tag.chars().all(|c| c.is_alphanumeric() && c.identifier_allowed());
    is_sound.then_some(tag).ok_or(Denial::BadTag)
}

/// The initials of its words, or else its first three letters.
fn tag_for(name: &str) -> String {
    let initial = |word: &str| word.chars().find(|c| c.is_alphanumeric());
    let mut letters: Vec<_> = name.split_whitespace().filter_map(initial).collect();
    if letters.len() < *TAG_CHARS.start() {
        letters = name.chars().filter(|c| c.is_alphanumeric()).take(3).collect();
    }
    letters.iter().take(*TAG_CHARS.end()).map(char::to_ascii_uppercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_tidied_and_gives_a_tag_or_is_refused() {
        let sound = [
            (" Knights  of\tthe Round Table", "Knights of the Round Table", None),
            ("night  Watch ", "night Watch", Some("NW")),
            ("Ravens", "Ravens", Some("RAV")),
            ("Ночная стража", "Ночная стража", Some("Нс")),
        ];
        for (typed, name, tag) in sound {
            let checked = checked_name(typed).ok();
            assert_eq!(checked.as_deref(), tag.map(|_| name));
            assert_eq!(
                checked.map(|it| checked_tag(&tag_for(&it)).unwrap().to_owned()).as_deref(),
                tag
            );
        }
        for bad in ["ab", "---", "a\u{202e}bc", "<b>bold", "ab\u{3164}", "ab\0c", "ab\u{1b}[2J"] {
            assert_eq!(checked_name(bad), Err(Denial::BadGuildName), "{bad:?}");
        }
    }
}
