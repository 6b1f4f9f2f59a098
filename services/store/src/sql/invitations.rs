//! Invitations, and the friendships that come of them. Both players must be locked.

use sqlx::AssertSqlSafe;
use waystone_proto::{
    CharacterId,
    limits::MAX_FRIENDS,
    name_key,
    v1::{Befriend, Denial, InvitationKind},
};
use waystone_records::{FRIEND_REQUEST_LIFE, INVITATION_LIFE, MAX_INVITATIONS};

use super::{
    OpenTransaction,
    contacts::{OPEN_INVITATIONS, ZONE},
    groups::{Made, Unmade},
    millis, storable,
};

impl OpenTransaction {
    pub(super) async fn befriend(&mut self, actor: CharacterId, request: &Befriend) -> Made {
        const ARE_FRIENDS: &str = "SELECT who FROM friends WHERE who = $1 AND friend = $2";
        const BEGIN: &str = "INSERT INTO friends VALUES ($1, $2), ($2, $1)";
        const END: &str =
            "DELETE FROM friends WHERE who = $1 AND friend = $2 OR who = $2 AND friend = $1";
        let (other, kind) =
            (self.player_named(&request.name, actor).await?, InvitationKind::Friend);
        let (both, pair) = ([actor, other], [actor.0, other.0]);
        self.lock_players(both).await?;
        let was_asked = self.take_invitation(other, actor, kind).await?;
        if request.undo {
            let had_asked = self.take_invitation(actor, other, kind).await?;
            let were_friends = self.run(END, &pair).await? > 0;
            let did_something = was_asked || had_asked || were_friends;
            return if did_something { Ok(both.into()) } else { Err(Denial::NotAFriend.into()) };
        } else if self.number(ARE_FRIENDS, &pair).await?.is_some() {
            return Ok(Vec::new());
        }
        for who in pair {
            let friends =
                self.number("SELECT count(*) FROM friends WHERE who = $1", &[who]).await?;
            if friends >= Some(MAX_FRIENDS as i64) {
                return Err(Denial::TooManyFriends.into());
            }
        }
        if !was_asked {
            return self.invite(actor, other, kind).await;
        }
        self.refuse_if_ignoring(actor, other).await?;
        self.run(BEGIN, &pair).await?;
        Ok(both.into())
    }

    /// One that already stands is renewed.
    pub(super) async fn invite(
        &mut self,
        host: CharacterId,
        guest: CharacterId,
        kind: InvitationKind,
    ) -> Made {
        const WAITING: &str = "SELECT count(*) FROM invitations
            WHERE host = $1 AND guest <> $2 AND kind = $3 AND lapses_ms > (SELECT now_ms FROM clock)";
        const PUT: &str = "INSERT INTO invitations SELECT $1, $2, $3, now_ms, now_ms + $4 FROM clock
            WHERE TRUE ON CONFLICT (host, guest, kind) DO UPDATE SET lapses_ms = excluded.lapses_ms";
        self.refuse_if_ignoring(host, guest).await?;
        if self.number(WAITING, &[host.0, guest.0, kind as i64]).await?
            >= Some(MAX_INVITATIONS as i64)
        {
            return Err(Denial::TooManyInvitations.into());
        }
        let life =
            if kind == InvitationKind::Friend { FRIEND_REQUEST_LIFE } else { INVITATION_LIFE };
        self.run(PUT, &[host.0, guest.0, kind as i64, millis(life)]).await?;
        Ok(vec![guest])
    }

    /// Deletes it. False if it did not stand.
    pub(super) async fn take_invitation(
        &mut self,
        host: CharacterId,
        guest: CharacterId,
        kind: InvitationKind,
    ) -> sqlx::Result<bool> {
        const TAKE: &str = "DELETE FROM invitations WHERE host = $1 AND guest = $2 AND kind = $3
            RETURNING lapses_ms - (SELECT now_ms FROM clock)";
        Ok(self.number(TAKE, &[host.0, guest.0, kind as i64]).await? > Some(0))
    }

    /// The host of that name, or with no name, of the newest invitation.
    pub(super) async fn inviter(
        &mut self,
        guest: CharacterId,
        kind: InvitationKind,
        name: &str,
    ) -> Result<CharacterId, Unmade> {
        let find = format!(
            "SELECT host FROM {OPEN_INVITATIONS} AND guest = $1 AND kind = $2 AND $3 IN ('', name_key)
             ORDER BY made_ms DESC, host LIMIT 1"
        );
        let host: Option<i64> = in_transaction!(self, |sql| {
            let find = sqlx::query_scalar(AssertSqlSafe(find)).bind(guest.0).bind(kind as i64);
            find.bind(storable(&name_key(name))).fetch_optional(sql).await
        })?;
        Ok(CharacterId(host.ok_or(Denial::NoInvitation)?))
    }

    pub(super) async fn is_online(&mut self, who: CharacterId) -> sqlx::Result<bool> {
        let find =
            AssertSqlSafe(format!("SELECT {ZONE} IS NOT NULL FROM characters WHERE id = $1"));
        in_transaction!(self, |sql| sqlx::query_scalar(find).bind(who.0).fetch_one(sql).await)
    }

    async fn refuse_if_ignoring(
        &mut self,
        actor: CharacterId,
        other: CharacterId,
    ) -> Result<(), Unmade> {
        const IGNORES: &str = "SELECT account FROM ignores
            WHERE account = (SELECT account FROM characters WHERE id = $1)
              AND ignored = (SELECT account FROM characters WHERE id = $2)";
        match self.number(IGNORES, &[actor.0, other.0]).await? {
            Some(_) => Err(Denial::YouIgnoreThem.into()),
            None => Ok(()),
        }
    }
}
