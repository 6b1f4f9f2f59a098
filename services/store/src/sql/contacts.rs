//! Reading characters' parties, guilds, friends, invitations and ignores.

use sqlx::AssertSqlSafe;
use waystone_game::groups::Group;
use waystone_proto::{
    CharacterId, GroupId, ZoneId,
    v1::{GroupKind, Invitation, MemberRank},
};
use waystone_records::{Affected, Contacts, Membership, PARTY_WAITS, Person};

use super::{DEADLINE, Database, OpenTransaction, Pool, list, millis};
use crate::{StoreError, within};

/// Of the row called `characters`: the zone that holds it, or that it is on its way to.
pub(super) const ZONE: &str = "coalesce(characters.holder, CASE WHEN
    characters.ticket_expires_ms > (SELECT now_ms FROM clock) THEN characters.ticket_zone END)";

/// Of the row called `characters`. Most have none, and then cost nothing more.
pub(super) const HAS_TIES: &str = "(EXISTS (SELECT 1 FROM members WHERE who = characters.id)
    OR EXISTS (SELECT 1 FROM friends WHERE who = characters.id)
    OR EXISTS (SELECT 1 FROM invitations WHERE guest = characters.id)
    OR EXISTS (SELECT 1 FROM ignores WHERE ignores.account = characters.account)
    OR EXISTS (SELECT 1 FROM places WHERE owner = characters.id))";

/// The invitations that stand, with their hosts' accounts. One from a player whom the guest ignores
/// is stored like any other, so that its host cannot tell, and is never seen.
pub(super) const OPEN_INVITATIONS: &str = "invitations
    JOIN characters AS hosts ON hosts.id = host JOIN accounts ON accounts.id = hosts.account
    JOIN characters AS guests ON guests.id = guest
    WHERE lapses_ms > (SELECT now_ms FROM clock) AND NOT EXISTS (
        SELECT 1 FROM ignores WHERE ignores.account = guests.account AND ignored = hosts.account)";

/// For one player. The newest are shown.
const MAX_SHOWN_INVITATIONS: usize = 20;
const MARK_SEEN_EVERY_MS: i64 = 60_000;

/// Runs a query whose text has a list of ids in it.
macro_rules! rows {
    ($transaction:expr, $($text:tt)+) => {{
        let text = AssertSqlSafe(format!($($text)+));
        in_transaction!(&mut *$transaction, |sql| {
            sqlx::query_as(text).persistent(false).fetch_all(sql).await
        })?
    }};
}
pub(super) use rows;

type PersonRow = (i64, String, String, Option<String>);

fn person((character, name, land, zone): PersonRow) -> Person {
    Person {
        character: CharacterId(character),
        name,
        land,
        zone: zone.as_deref().map(ZoneId::from),
    }
}

pub(super) fn ids(characters: &[CharacterId]) -> String {
    list(characters.iter().map(|character| character.0))
}

pub(super) fn rank(number: i64) -> MemberRank {
    MemberRank::try_from(number as i32).unwrap_or(MemberRank::Member)
}

impl Database {
    /// For characters who are in play. Their parties go on waiting for them.
    pub async fn contacts(&self, characters: &[CharacterId]) -> Result<Contacts, StoreError> {
        let find =
            format!("SELECT id FROM characters WHERE id IN ({}) AND {HAS_TIES}", ids(characters));
        let tied: Vec<i64> = on_pool!(self, |pool| {
            sqlx::query_scalar(AssertSqlSafe(&*find)).persistent(false).fetch_all(pool).await
        })?;
        if tied.is_empty() {
            return Ok(Contacts::default());
        }
        let tied: Vec<_> = tied.into_iter().map(CharacterId).collect();
        let contacts =
            within(DEADLINE, async { self.begin_reading().await?.contacts(&tied).await }).await?;
        self.mark_seen(&tied).await.map(|()| contacts)
    }

    /// It looks first, as on SQLite even a write that changes nothing takes the one lock.
    async fn mark_seen(&self, characters: &[CharacterId]) -> Result<(), StoreError> {
        let due = format!(
            "who IN ({}) AND kind = {} AND seen_ms < (SELECT now_ms FROM clock) - {MARK_SEEN_EVERY_MS}",
            ids(characters),
            GroupKind::Party as i64
        );
        let find = format!("SELECT who FROM members WHERE {due} LIMIT 1");
        let mark = format!("UPDATE members SET seen_ms = (SELECT now_ms FROM clock) WHERE {due}");
        on_pool!(self, |pool| {
            let run = |text: &str| sqlx::query(AssertSqlSafe(text)).persistent(false);
            match run(&find).fetch_optional(pool).await? {
                Some(_) => run(&mark).execute(pool).await.map(drop),
                None => Ok(()),
            }
        })
    }

    /// For an operator, so it does not count as being seen.
    pub async fn contacts_of(&self, character: CharacterId) -> Result<Contacts, StoreError> {
        within(DEADLINE, async { self.begin_reading().await?.contacts(&[character]).await }).await
    }

    /// Those of these characters who are in play.
    pub(super) async fn affected(&self, characters: &[CharacterId]) -> sqlx::Result<Affected> {
        let find = format!("SELECT id, {ZONE} FROM characters WHERE id IN ({})", ids(characters));
        let find = AssertSqlSafe(find);
        let found: Vec<(i64, Option<String>)> = match &self.pool {
            Pool::Postgres(pool) => sqlx::query_as(find).persistent(false).fetch_all(pool).await?,
            Pool::Sqlite(pool) => sqlx::query_as(find).persistent(false).fetch_all(pool).await?,
        };
        let mut affected = Affected::new();
        for (character, zone) in found.iter().filter_map(|(id, zone)| Some((*id, zone.as_deref()?)))
        {
            affected.entry(zone.into()).or_default().push(CharacterId(character));
        }
        Ok(affected)
    }

    /// The names of everyone in the character's group of this kind.
    pub async fn fellows(
        &self,
        character: CharacterId,
        kind: GroupKind,
    ) -> Result<Vec<String>, StoreError> {
        on_pool!(self, |pool| {
            sqlx::query_scalar(
                "SELECT name FROM members AS own JOIN members USING (group_id)
                 JOIN characters ON characters.id = members.who JOIN accounts ON accounts.id = account
                 WHERE own.who = $1 AND own.kind = $2",
            )
            .bind(character.0)
            .bind(kind as i64)
            .fetch_all(pool)
            .await
        })
    }
}

impl OpenTransaction {
    pub(super) async fn contacts(&mut self, characters: &[CharacterId]) -> sqlx::Result<Contacts> {
        let (mut contacts, ids) = (Contacts::default(), ids(characters));
        self.read_groups(characters, &mut contacts).await?;
        let ties = &mut contacts.ties;

        let friends: Vec<(i64, i64, String, String, Option<String>)> = rows!(
            self,
            "SELECT who, friend, name, land, {ZONE} FROM friends
             JOIN characters ON characters.id = friend JOIN accounts ON accounts.id = account
             WHERE who IN ({ids}) ORDER BY name_key"
        );
        for (who, friend, name, land, zone) in friends {
            ties.entry(CharacterId(who))
                .or_default()
                .friends
                .push(person((friend, name, land, zone)));
        }

        let invitations: Vec<(i64, i64, String, Option<String>)> = rows!(
            self,
            "SELECT guest, invitations.kind, accounts.name,
                 (SELECT player_groups.name FROM members JOIN player_groups ON player_groups.id = group_id
                  WHERE who = host AND members.kind = invitations.kind)
             FROM {OPEN_INVITATIONS} AND guest IN ({ids}) ORDER BY made_ms DESC, host"
        );
        for (guest, kind, from, guild) in invitations {
            let shown = &mut ties.entry(CharacterId(guest)).or_default().invitations;
            if shown.len() < MAX_SHOWN_INVITATIONS {
                shown.insert(
                    0,
                    Invitation { kind: kind as i32, from, guild: guild.unwrap_or_default() },
                );
            }
        }

        let ignored: Vec<(i64, String)> = rows!(
            self,
            "SELECT characters.id, name FROM characters
             JOIN ignores ON ignores.account = characters.account JOIN accounts ON accounts.id = ignored
             WHERE characters.id IN ({ids}) ORDER BY name_key"
        );
        for (who, name) in ignored {
            ties.entry(CharacterId(who)).or_default().ignored.push(name);
        }

        for (who, place) in self.places_of(characters).await? {
            ties.entry(who).or_default().place = Some(place);
        }
        Ok(contacts)
    }

    /// One statement, so that no group is seen half changed.
    async fn read_groups(
        &mut self,
        characters: &[CharacterId],
        into: &mut Contacts,
    ) -> sqlx::Result<()> {
        type Row =
            (i64, i64, String, String, String, i64, bool, i64, String, String, Option<String>);
        let found: Vec<Row> = rows!(
            self,
            "SELECT group_id, members.kind, player_groups.name, tag, message, member_rank,
                 seen_ms < (SELECT now_ms FROM clock) - {}, who, accounts.name, land, {ZONE}
             FROM members JOIN player_groups ON player_groups.id = group_id
             JOIN characters ON characters.id = who JOIN accounts ON accounts.id = account
             WHERE group_id IN (SELECT group_id FROM members WHERE who IN ({})) ORDER BY seniority",
            millis(PARTY_WAITS),
            ids(characters)
        );
        for (id, kind, name, tag, message, number, is_unseen, who, player, land, zone) in found {
            let (id, is_party) = (GroupId(id), kind == GroupKind::Party as i64);
            let (group, person) =
                (into.groups.entry(id).or_default(), person((who, player, land, zone)));
            if characters.contains(&person.character) {
                let ties = into.ties.entry(person.character).or_default();
                *(if is_party { &mut ties.party } else { &mut ties.guild }) = Some(id);
            }
            (group.name, group.tag, group.message) = (name, tag, message);
            group.members.push(Membership {
                person,
                rank: rank(number),
                is_unseen: is_unseen && is_party,
            });
        }
        // A leader's account may have been deleted.
        for members in into.groups.values_mut().map(|group| &mut group.members) {
            let stored = members.iter().map(|it| (it.person.character, it.rank)).collect();
            let group = Group::new(GroupKind::Unspecified, stored);
            members
                .iter_mut()
                .zip(group.members())
                .for_each(|(member, (_, rank))| member.rank = *rank);
        }
        Ok(())
    }
}
