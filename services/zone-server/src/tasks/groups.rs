//! Tasks for parties, guilds and friends.

use futures_util::future::join_all;
use waystone_proto::{
    CharacterId, CopyId,
    v1::{ChangeGroup, Denial, GroupAction, GroupKind},
};
use waystone_records::ContactChange;
use waystone_zone::{Event, Requester, Unknown};

use super::{Backends, LIVE, SQL, Tasks};

impl Tasks {
    pub(crate) fn read_contacts(&mut self, characters: Vec<CharacterId>) {
        self.spawn(async move |backends| {
            let mut contacts = SQL.observe(backends.database.contacts(&characters).await);
            if let Some(contacts) = &mut contacts {
                contacts.forget_zones(|zone| backends.is_gone(zone));
                let (kind, action) = (GroupKind::Party.into(), GroupAction::Leave.into());
                let leave =
                    ContactChange::Group(ChangeGroup { kind, action, ..ChangeGroup::default() });
                // Another zone may be dropping the same ones.
                join_all(
                    contacts.absentees().into_iter().map(|it| backends.change_contacts(it, &leave)),
                )
                .await;
            }
            Event::ContactsRead(contacts.ok_or(Unknown))
        });
    }

    pub(crate) fn change_contacts(
        &mut self,
        requester: Requester,
        actor: CharacterId,
        change: ContactChange,
    ) {
        self.spawn(async move |backends| {
            Event::ContactsChanged(requester, backends.change_contacts(actor, &change).await)
        });
    }

    pub(crate) fn renew_copies(&mut self, copies: Vec<CopyId>) {
        self.spawn_unanswered(async move |backends| {
            let life = backends.land.plan.dungeon.as_ref().map(|it| it.lasts).unwrap_or_default();
            SQL.observe(backends.database.renew_copies(&copies, life).await);
        });
    }

    pub(crate) fn sweep(&mut self) {
        self.spawn_unanswered(async move |backends| {
            SQL.observe(backends.database.sweep().await);
        });
    }
}

impl Backends {
    async fn change_contacts(
        &self,
        actor: CharacterId,
        change: &ContactChange,
    ) -> Result<(), Denial> {
        let changed = SQL.observe(self.database.change_contacts(actor, change).await);
        let affected = changed.ok_or(Denial::GroupsDown)??;
        LIVE.observe(self.live.look_again(affected).await);
        Ok(())
    }
}
