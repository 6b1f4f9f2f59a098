//! A character's party, guild, friends, invitations and ignores.

use std::{collections::BTreeMap, time::Duration};

use waystone_proto::{
    CharacterId, GroupId, ZoneId,
    v1::{Befriend, ChangeGroup, Invitation, MemberRank},
};

use crate::PartyPlace;

pub const INVITATION_LIFE: Duration = Duration::from_secs(120);
pub const FRIEND_REQUEST_LIFE: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// Of each kind, from one player.
pub const MAX_INVITATIONS: usize = 10;
/// A member who has been out of play for longer is dropped from their party.
pub const PARTY_WAITS: Duration = Duration::from_secs(600);

/// What SQL holds about some characters.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Contacts {
    /// One who has none is left out.
    pub ties: BTreeMap<CharacterId, Ties>,
    pub groups: BTreeMap<GroupId, GroupRecord>,
}

impl Contacts {
    /// The part that concerns one character.
    pub fn of(&self, character: CharacterId) -> Self {
        let ties = self.ties.get(&character);
        let groups = ties.into_iter().flat_map(|ties| [ties.party, ties.guild]).flatten();
        Self {
            ties: ties.map(|ties| (character, ties.clone())).into_iter().collect(),
            groups: groups.filter_map(|id| Some((id, self.groups.get(&id)?.clone()))).collect(),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Ties {
    pub party: Option<GroupId>,
    pub guild: Option<GroupId>,
    pub friends: Vec<Person>,
    /// The oldest first.
    pub invitations: Vec<Invitation>,
    pub ignored: Vec<String>,
    /// In the land that the character is in.
    pub place: Option<PartyPlace>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct GroupRecord {
    /// These three are a guild's.
    pub name: String,
    pub tag: String,
    pub message: String,
    /// In the order that they joined.
    pub members: Vec<Membership>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Membership {
    pub person: Person,
    pub rank: MemberRank,
    /// Of a party: no zone has reported them for [`PARTY_WAITS`].
    pub is_unseen: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Person {
    pub character: CharacterId,
    pub name: String,
    pub land: String,
    /// The one that holds them, or that they have a ticket for. `None` if they are offline.
    pub zone: Option<ZoneId>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ContactChange {
    Group(ChangeGroup),
    Befriend(Befriend),
}

/// Those whom a change concerns, by the zone that must be told.
pub type Affected = BTreeMap<ZoneId, Vec<CharacterId>>;

impl Contacts {
    /// A zone that has crashed is still named as the holder of its players, who are offline.
    pub fn forget_zones(&mut self, is_gone: impl Fn(&ZoneId) -> bool) {
        let members = self.groups.values_mut().flat_map(|group| &mut group.members);
        let friends = self.ties.values_mut().flat_map(|ties| &mut ties.friends);
        for person in members.map(|member| &mut member.person).chain(friends) {
            person.zone.take_if(|zone| is_gone(zone));
        }
    }

    /// Members whose parties have waited for them long enough.
    pub fn absentees(&self) -> Vec<CharacterId> {
        let members = self.groups.values().flat_map(|group| &group.members);
        let absent = members.filter(|member| member.is_unseen && member.person.zone.is_none());
        absent.map(|member| member.person.character).collect()
    }
}

impl GroupRecord {
    pub fn people(&self) -> impl Iterator<Item = &Person> {
        self.members.iter().map(|member| &member.person)
    }
}
