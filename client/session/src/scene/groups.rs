//! The player's party, guild and friends, and the invitations that wait for an answer.

use std::fmt;

use waystone_game::Vec2;
use waystone_proto::{
    limits::{MAX_FRIENDS, MAX_GUILD, MAX_PARTY},
    v1::{self, Companion, Contact, Guild, InvitationKind, MemberRank},
};

use super::{Other, Scene};
use crate::printable;

/// More than a zone sends. It bounds what a faulty one can make us compare and draw.
const MAX_INVITATIONS: usize = 64;

/// They belong to the character and not to a zone, so each scene takes them over from the last.
/// A part is `None` until a zone has first sent it.
#[derive(Debug, Default)]
pub struct Groups {
    pub(crate) party: Option<Vec<Companion>>,
    pub(crate) guild: Option<Guild>,
    pub(crate) friends: Option<Vec<Contact>>,
    pub(crate) invitations: Option<Vec<Invitation>>,
}

/// It prints as one sentence.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Invitation {
    pub from: String,
    pub to: InvitedTo,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum InvitedTo {
    Party,
    /// With its name.
    Guild(String),
    Friendship,
}

/// A member of the party, as well as the client knows them. What can be seen is newer than what
/// their zone last said.
#[derive(Debug, Clone, PartialEq)]
pub struct PartyMember<'a> {
    pub name: &'a str,
    pub is_leader: bool,
    /// Their land and zone, while they are online.
    pub place: Option<(&'a str, &'a str)>,
    pub level: Option<u32>,
    /// And the most that they can have.
    pub health: Option<(u32, u32)>,
    /// Only if they are in the player's land.
    pub at: Option<Vec2>,
}

impl Groups {
    /// With the player, in the order that they joined. Empty if there is no party.
    pub fn party(&self) -> &[Companion] {
        self.party.as_deref().unwrap_or_default()
    }

    pub fn party_leader(&self) -> Option<&str> {
        self.party().iter().find(|member| member.leader).map(|member| member.name.as_str())
    }

    pub fn is_in_party(&self, name: &str) -> bool {
        self.party().iter().any(|member| member.name == name)
    }

    pub fn guild(&self) -> Option<&Guild> {
        self.guild.as_ref().filter(|guild| !guild.name.is_empty())
    }

    /// `None` for one who is not in the player's guild.
    pub fn rank_of(&self, name: &str) -> Option<MemberRank> {
        self.guild()?.members.iter().find(|member| member.name == name).map(Contact::rank)
    }

    pub fn friends(&self) -> &[Contact] {
        self.friends.as_deref().unwrap_or_default()
    }

    pub fn is_friend(&self, name: &str) -> bool {
        self.friends().iter().any(|friend| friend.name == name)
    }

    /// The oldest first.
    pub fn invitations(&self) -> &[Invitation] {
        self.invitations.as_deref().unwrap_or_default()
    }
}

impl Scene {
    pub fn player_named(&self, name: &str) -> Option<&Other> {
        self.others_in_earshot().find(|other| other.is_player() && other.name == name)
    }

    /// With the player, in the order that they joined.
    pub fn party(&self) -> impl Iterator<Item = PartyMember<'_>> {
        self.groups.party().iter().map(|member| {
            let Companion { name, leader, land, zone, condition } = member;
            let own = self.condition;
            let seen = match self.player_named(name) {
                _ if *name == self.name => {
                    Some((own.level, (own.health, own.max_health), self.body().position))
                }
                other => {
                    other.map(|it| (it.level, (it.health(), it.max_health), self.position_of(it)))
                }
            };
            let place = match seen {
                Some(_) => Some((self.land.name(), self.zone.as_str())),
                None => (!land.is_empty()).then_some((land.as_str(), zone.as_str())),
            };
            let told = condition.filter(|it| place.is_some() && it.max_health > 0).map(|it| {
                (it.level, (it.health, it.max_health), Vec2::new(it.x as f32, it.z as f32))
            });
            let (known, is_here) =
                (seen.or(told), place.is_some_and(|(land, _)| land == self.land.name()));
            PartyMember {
                name,
                is_leader: *leader,
                place,
                level: known.map(|(level, ..)| level),
                health: known.map(|(_, health, _)| health),
                at: known.filter(|_| is_here).map(|(.., at)| at),
            }
        })
    }
}

pub fn rank_name(rank: MemberRank) -> &'static str {
    match rank {
        MemberRank::Leader => "leader",
        MemberRank::Officer => "officer",
        MemberRank::Member | MemberRank::Unspecified => "member",
    }
}

pub(crate) fn read_party(sent: v1::Party) -> Vec<Companion> {
    let each = |member: Companion| Companion {
        name: printable(&member.name),
        land: printable(&member.land),
        zone: printable(&member.zone),
        ..member
    };
    sent.members.into_iter().take(MAX_PARTY).map(each).collect()
}

pub(crate) fn read_guild(sent: Guild) -> Guild {
    let [name, tag, message] = [&sent.name, &sent.tag, &sent.message].map(|text| printable(text));
    Guild { name, tag, message, members: read_contacts(sent.members, MAX_GUILD) }
}

pub(crate) fn read_friends(sent: v1::Friends) -> Vec<Contact> {
    read_contacts(sent.friends, MAX_FRIENDS)
}

fn read_contacts(sent: Vec<Contact>, most: usize) -> Vec<Contact> {
    let each = |it: Contact| Contact { name: printable(&it.name), land: printable(&it.land), ..it };
    sent.into_iter().take(most).map(each).collect()
}

/// A kind from a newer release is left out, as there is no way to answer it.
pub(crate) fn read_invitations(sent: v1::Invitations) -> Vec<Invitation> {
    let each = |invitation: &v1::Invitation| {
        let to = match invitation.kind() {
            InvitationKind::Party => InvitedTo::Party,
            InvitationKind::Guild => InvitedTo::Guild(printable(&invitation.guild)),
            InvitationKind::Friend => InvitedTo::Friendship,
            InvitationKind::Unspecified => return None,
        };
        Some(Invitation { from: printable(&invitation.from), to })
    };
    sent.invitations.iter().filter_map(each).take(MAX_INVITATIONS).collect()
}

impl fmt::Display for Invitation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let from = &self.from;
        match &self.to {
            InvitedTo::Party => write!(f, "{from} invites you to a party."),
            InvitedTo::Guild(name) => write!(f, "{from} invites you to the guild {name}."),
            InvitedTo::Friendship => write!(f, "{from} asks to be your friend."),
        }
    }
}
