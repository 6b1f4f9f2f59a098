//! Changing parties and guilds.
//!
//! A change locks the accounts of the one or two players in it, in order of id, and then one
//! group. So two changes at once take turns, and cannot deadlock. It leaves the characters' rows
//! alone, which their zones are writing.

use std::collections::BTreeSet;

use waystone_game::groups::{Change, Group};
use waystone_proto::{
    CharacterId, GroupId, name_key,
    v1::{ChangeGroup, Denial, GroupAction, GroupKind, InvitationKind, MemberRank},
};
use waystone_records::{Affected, ContactChange, PlaceOwner};

use super::{DEADLINE, Database, OpenTransaction, contacts::rank, new_id, storable};
use crate::{StoreError, within};

/// Why a change was not made. Either way its transaction is dropped.
pub(super) enum Unmade {
    Denied(Denial),
    Sql(sqlx::Error),
}

impl From<Denial> for Unmade {
    fn from(denial: Denial) -> Self {
        Self::Denied(denial)
    }
}

impl From<sqlx::Error> for Unmade {
    fn from(error: sqlx::Error) -> Self {
        Self::Sql(error)
    }
}

/// With the characters whom it concerns.
pub(super) type Made = Result<Vec<CharacterId>, Unmade>;

impl Database {
    pub async fn change_contacts(
        &self,
        actor: CharacterId,
        change: &ContactChange,
    ) -> Result<Result<Affected, Denial>, StoreError> {
        within(DEADLINE, async {
            let _turn = self.transaction_turns.acquire().await;
            let mut open = self.begin().await?;
            let made = match change {
                ContactChange::Group(request) => open.change_group(actor, request).await,
                ContactChange::Befriend(request) => open.befriend(actor, request).await,
            };
            self.finish_change(open, made).await
        })
        .await
    }

    /// Where they are is read after the commit. Whoever moves on later reads the change as they arrive.
    pub(super) async fn finish_change(
        &self,
        open: OpenTransaction,
        made: Made,
    ) -> sqlx::Result<Result<Affected, Denial>> {
        match made {
            Ok(characters) => {
                open.commit().await?;
                self.affected(&characters).await.map(Ok)
            }
            Err(Unmade::Denied(denial)) => Ok(Err(denial)),
            Err(Unmade::Sql(error)) => Err(error),
        }
    }
}

impl OpenTransaction {
    async fn change_group(&mut self, actor: CharacterId, request: &ChangeGroup) -> Made {
        let (kind, name) = (request.kind(), request.name.as_str());
        let invitation = match kind {
            GroupKind::Party => InvitationKind::Party,
            GroupKind::Guild => InvitationKind::Guild,
            GroupKind::Unspecified => return Err(Denial::UnknownRequest.into()),
        };
        let other = match request.action() {
            GroupAction::Accept | GroupAction::Decline => {
                self.inviter(actor, invitation, name).await?
            }
            GroupAction::Invite
            | GroupAction::Kick
            | GroupAction::Promote
            | GroupAction::Demote => self.player_named(name, actor).await?,
            _ => actor,
        };
        self.lock_players([actor, other]).await?;
        let change = match request.action() {
            GroupAction::Invite => {
                return self.invite_to_group(actor, other, kind, invitation).await;
            }
            GroupAction::Accept => return self.accept(actor, other, kind, invitation).await,
            GroupAction::Decline => {
                self.take_invitation(other, actor, invitation).await?;
                return Ok(vec![actor]);
            }
            GroupAction::Create | GroupAction::SetTag | GroupAction::SetMessage
                if kind == GroupKind::Guild =>
            {
                return self.write_guild(actor, request).await;
            }
            GroupAction::Leave => Change::Leave,
            GroupAction::Kick => Change::Kick(other),
            GroupAction::Promote => Change::Promote(other),
            GroupAction::Demote => Change::Demote(other),
            GroupAction::Disband => Change::Disband,
            _ => return Err(Denial::UnknownRequest.into()),
        };
        let (id, before) = self.lock_group_of(actor, kind).await?.ok_or(Group::lacked(kind))?;
        self.change_members(id, kind, &before, actor, change).await
    }

    /// The group must be locked.
    pub(super) async fn change_members(
        &mut self,
        id: GroupId,
        kind: GroupKind,
        before: &Group,
        actor: CharacterId,
        change: Change,
    ) -> Made {
        let after = before.after(actor, change)?;
        if after.members().is_empty() {
            let heir = PlaceOwner(before.heir(actor, change).0);
            self.hand_over_copies(PlaceOwner(id.0), heir).await?;
        }
        self.store_members(id, kind, before.members(), &after).await
    }

    async fn invite_to_group(
        &mut self,
        host: CharacterId,
        guest: CharacterId,
        kind: GroupKind,
        invitation: InvitationKind,
    ) -> Made {
        match self.lock_group_of(host, kind).await? {
            Some((_, group)) => group.may_invite(host)?,
            None if kind == GroupKind::Guild => return Err(Denial::NoGuild.into()),
            None => {}
        }
        let is_party = kind == GroupKind::Party;
        if self.group_of(guest, kind).await?.is_some() {
            return Err(
                if is_party { Denial::TheyHaveAParty } else { Denial::TheyHaveAGuild }.into()
            );
        } else if !self.is_online(guest).await? {
            return Err(Denial::NotOnline.into());
        }
        self.invite(host, guest, invitation).await
    }

    /// A party begins when its first guest accepts, and takes over its leader's copies.
    async fn accept(
        &mut self,
        guest: CharacterId,
        host: CharacterId,
        kind: GroupKind,
        invitation: InvitationKind,
    ) -> Made {
        if self.group_of(guest, kind).await?.is_some() {
            return Err(Group::already(kind).into());
        } else if !self.take_invitation(host, guest, invitation).await? {
            return Err(Denial::NoInvitation.into());
        }
        let (id, stored, group) = match self.lock_group_of(host, kind).await? {
            Some((id, group)) => (id, group.members().to_vec(), group),
            None if kind == GroupKind::Guild => return Err(Denial::NoInvitation.into()),
            None => {
                let id = new_id();
                const FOUND: &str = "INSERT INTO player_groups (id, kind, world)
                    SELECT $1, $2, world FROM characters WHERE id = $3";
                self.run(FOUND, &[id, kind as i64, host.0]).await?;
                self.hand_over_copies(PlaceOwner(host.0), PlaceOwner(id)).await?;
                (GroupId(id), Vec::new(), Group::founded_by(kind, host))
            }
        };
        let after = group.after(host, Change::Admit(guest)).map_err(|denial| match denial {
            Denial::RankTooLow => Denial::NoInvitation,
            other => other,
        })?;
        const SPENT: &str = "DELETE FROM invitations WHERE guest = $1 AND kind = $2";
        self.run(SPENT, &[guest.0, invitation as i64]).await?;
        self.store_members(id, kind, &stored, &after).await
    }

    /// Writes the difference. A group with no members is deleted.
    pub(super) async fn store_members(
        &mut self,
        id: GroupId,
        kind: GroupKind,
        before: &[(CharacterId, MemberRank)],
        after: &Group,
    ) -> Made {
        const PUT: &str = "INSERT INTO members VALUES ($1, $2, $3, $4,
                (SELECT coalesce(max(seniority), 0) + 1 FROM members WHERE group_id = $3),
                (SELECT now_ms FROM clock))
            ON CONFLICT (who, kind) DO UPDATE SET member_rank = excluded.member_rank";
        // An invitation to a guild names only its host, so it ends when they leave.
        const WITHDRAW: &str = "DELETE FROM invitations WHERE host = $1 AND kind = $2";
        for (who, rank) in after.members().iter().filter(|member| !before.contains(member)) {
            self.run(PUT, &[who.0, kind as i64, id.0, *rank as i64]).await?;
        }
        let gone: Vec<_> =
            before.iter().map(|it| it.0).filter(|it| after.rank(*it).is_none()).collect();
        for who in &gone {
            self.run("DELETE FROM members WHERE who = $1 AND kind = $2", &[who.0, kind as i64])
                .await?;
            if kind == GroupKind::Guild {
                self.run(WITHDRAW, &[who.0, InvitationKind::Guild as i64]).await?;
            }
        }
        if after.members().is_empty() {
            self.run("DELETE FROM player_groups WHERE id = $1", &[id.0]).await?;
        }
        Ok(after.members().iter().map(|it| it.0).chain(gone).collect())
    }

    pub(super) async fn group_of(
        &mut self,
        who: CharacterId,
        kind: GroupKind,
    ) -> sqlx::Result<Option<GroupId>> {
        const FIND: &str = "SELECT group_id FROM members WHERE who = $1 AND kind = $2";
        Ok(self.number(FIND, &[who.0, kind as i64]).await?.map(GroupId))
    }

    pub(super) async fn lock_group_of(
        &mut self,
        who: CharacterId,
        kind: GroupKind,
    ) -> sqlx::Result<Option<(GroupId, Group)>> {
        let Some(id) = self.group_of(who, kind).await? else { return Ok(None) };
        // It may have ended while this waited for the lock.
        Ok(Some((id, self.lock_group(id, kind).await?))
            .filter(|(_, group)| group.rank(who).is_some()))
    }

    pub(super) async fn lock_group(&mut self, id: GroupId, kind: GroupKind) -> sqlx::Result<Group> {
        self.run("UPDATE player_groups SET kind = kind WHERE id = $1", &[id.0]).await?;
        let members: Vec<(i64, i64)> = in_transaction!(self, |sql| {
            sqlx::query_as(
                "SELECT who, member_rank FROM members WHERE group_id = $1 ORDER BY seniority",
            )
            .bind(id.0)
            .fetch_all(sql)
            .await
        })?;
        Ok(Group::new(
            kind,
            members.into_iter().map(|(who, it)| (CharacterId(who), rank(it))).collect(),
        ))
    }

    pub(super) async fn lock_players(&mut self, players: [CharacterId; 2]) -> sqlx::Result<()> {
        let mut accounts = BTreeSet::new();
        for player in players {
            accounts.extend(
                self.number("SELECT account FROM characters WHERE id = $1", &[player.0]).await?,
            );
        }
        for account in accounts {
            self.run("UPDATE accounts SET created_ms = created_ms WHERE id = $1", &[account])
                .await?;
        }
        Ok(())
    }

    /// Someone else, in the asker's world.
    pub(super) async fn player_named(
        &mut self,
        name: &str,
        asker: CharacterId,
    ) -> Result<CharacterId, Unmade> {
        let found: Option<i64> = in_transaction!(self, |sql| {
            sqlx::query_scalar(
                "SELECT characters.id FROM accounts JOIN characters ON account = accounts.id
                 WHERE name_key = $1 AND world = (SELECT world FROM characters WHERE id = $2)",
            )
            .bind(storable(&name_key(name)))
            .bind(asker.0)
            .fetch_optional(sql)
            .await
        })?;
        match found.map(CharacterId) {
            None => Err(Denial::NoSuchPlayer.into()),
            Some(found) if found == asker => Err(Denial::Yourself.into()),
            Some(found) => Ok(found),
        }
    }
}
