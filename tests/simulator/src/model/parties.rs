//! Parties and their invitations. The model has no guilds, friends or ignores.

use std::time::Duration;

use waystone_game::groups::{Change, Group};
use waystone_proto::{
    CharacterId, GroupId, ZoneId, name_key,
    v1::{ChangeGroup, Denial, GroupAction, GroupKind, Invitation, InvitationKind},
};
use waystone_records::{
    Affected, Contacts, GroupRecord, INVITATION_LIFE, Membership, Person, PlaceOwner, Ties,
};

use super::Database;

pub(super) struct Invited {
    host: CharacterId,
    guest: CharacterId,
    lapses: Duration,
}

impl Database {
    pub fn change_party(
        &mut self,
        actor: CharacterId,
        request: &ChangeGroup,
    ) -> Result<Affected, Denial> {
        let now = self.now;
        self.invitations.retain(|invitation| invitation.lapses > now);
        let other = || self.named(&request.name, actor);
        let concerned = match request.action() {
            GroupAction::Invite => self.invite(actor, other()?)?,
            GroupAction::Accept => self.accept(actor, &request.name)?,
            GroupAction::Leave => self.change(actor, Change::Leave)?,
            GroupAction::Kick => self.change(actor, Change::Kick(other()?))?,
            GroupAction::Promote => self.change(actor, Change::Promote(other()?))?,
            GroupAction::Disband => self.change(actor, Change::Disband)?,
            _ => return Err(Denial::UnknownRequest),
        };
        let mut affected = Affected::new();
        for (character, zone) in
            concerned.into_iter().filter_map(|it| Some((it, self.zone_of(it)?)))
        {
            affected.entry(zone).or_default().push(character);
        }
        Ok(affected)
    }

    pub fn contacts(&self, characters: &[CharacterId]) -> Contacts {
        let mut contacts = Contacts::default();
        for &character in characters {
            let invitations =
                self.invitations.iter().filter(|it| it.guest == character && it.lapses > self.now);
            let invitations = invitations.map(|it| Invitation {
                kind: InvitationKind::Party.into(),
                from: self.row(it.host).name.clone(),
                guild: String::new(),
            });
            let party = self.party_of(character);
            contacts.groups.extend(party.map(|(id, party)| (id, self.record_of(party))));
            let ties = Ties {
                party: party.map(|(id, _)| id),
                invitations: invitations.collect(),
                place: self.place(self.owner(character), &self.row(character).land),
                ..Ties::default()
            };
            contacts.ties.extend((ties != Ties::default()).then_some((character, ties)));
        }
        contacts
    }

    pub fn party_of(&self, character: CharacterId) -> Option<(GroupId, &Group)> {
        let mut parties = self.parties.iter().map(|(id, party)| (*id, party));
        parties.find(|(_, party)| party.rank(character).is_some())
    }

    /// The one that holds the character, or that it has a ticket for.
    pub(super) fn zone_of(&self, character: CharacterId) -> Option<ZoneId> {
        let row = self.row(character);
        let ticket = row.ticket.as_ref().filter(|ticket| ticket.expires > self.now);
        row.holder.as_ref().map(|(zone, _)| zone).or(ticket.map(|ticket| &ticket.zone)).cloned()
    }

    fn record_of(&self, party: &Group) -> GroupRecord {
        let members = party.members().iter().map(|&(character, rank)| {
            let (row, zone) = (self.row(character), self.zone_of(character));
            let person = Person { character, name: row.name.clone(), land: row.land.clone(), zone };
            Membership { person, rank, is_unseen: false }
        });
        GroupRecord { members: members.collect(), ..GroupRecord::default() }
    }

    fn named(&self, name: &str, asker: CharacterId) -> Result<CharacterId, Denial> {
        match self.rows.iter().find(|(_, row)| name_key(&row.name) == name_key(name)) {
            None => Err(Denial::NoSuchPlayer),
            Some((found, _)) if *found == asker => Err(Denial::Yourself),
            Some((found, _)) => Ok(*found),
        }
    }

    fn invite(
        &mut self,
        host: CharacterId,
        guest: CharacterId,
    ) -> Result<Vec<CharacterId>, Denial> {
        self.party_of(host).map_or(Ok(()), |(_, party)| party.may_invite(host))?;
        if self.party_of(guest).is_some() {
            return Err(Denial::TheyHaveAParty);
        }
        self.zone_of(guest).ok_or(Denial::NotOnline)?;
        let lapses = self.now + INVITATION_LIFE;
        match self.invitations.iter_mut().find(|it| (it.host, it.guest) == (host, guest)) {
            Some(earlier) => earlier.lapses = lapses,
            None => self.invitations.push(Invited { host, guest, lapses }),
        }
        Ok(vec![guest])
    }

    fn accept(&mut self, guest: CharacterId, name: &str) -> Result<Vec<CharacterId>, Denial> {
        let is_meant = |host| name.is_empty() || self.named(name, guest) == Ok(host);
        let invitation = self.invitations.iter().rfind(|it| it.guest == guest && is_meant(it.host));
        let host = invitation.ok_or(Denial::NoInvitation)?.host;
        if self.party_of(guest).is_some() {
            return Err(Denial::InAParty);
        } else if self.party_of(host).is_none() {
            let id = self.new_id();
            self.parties.insert(GroupId(id), Group::founded_by(GroupKind::Party, host));
            self.hand_over_copies(PlaceOwner(host.0), PlaceOwner(id));
        }
        let concerned = self.change(host, Change::Admit(guest)).map_err(|denial| match denial {
            Denial::RankTooLow => Denial::NoInvitation,
            other => other,
        })?;
        self.invitations.retain(|invitation| invitation.guest != guest);
        Ok(concerned)
    }

    fn change(&mut self, by: CharacterId, change: Change) -> Result<Vec<CharacterId>, Denial> {
        let (id, before) = self.party_of(by).ok_or(Denial::NoParty)?;
        let (after, heir) = (before.after(by, change)?, before.heir(by, change));
        let larger = if after.members().len() > before.members().len() { &after } else { before };
        let concerned = larger.members().iter().map(|(member, _)| *member).collect();
        if after.members().is_empty() {
            self.parties.remove(&id);
            self.hand_over_copies(PlaceOwner(id.0), PlaceOwner(heir.0));
        } else {
            self.parties.insert(id, after);
        }
        Ok(concerned)
    }
}
