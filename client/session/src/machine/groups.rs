//! News of the party, the guild and friends. A zone sends states, and the news is what changed, so
//! a state that the next zone sends again is no news.

use std::fmt;

use waystone_proto::v1::{self, Guild, MemberRank};

use super::{Group, Notice, Session};
use crate::{Invitation, rank_name, scene::groups};

/// It prints as one sentence. A name of `None` is the player.
#[derive(Debug, Clone, PartialEq)]
pub enum GroupNews {
    Invited(Invitation),
    /// With the names of the others.
    InParty(Vec<String>),
    /// The player has joined this guild, or it has a new name or tag.
    InGuild {
        name: String,
        tag: String,
    },
    Joined(Group, String),
    /// By choice or not.
    Left(Group, Option<String>),
    Ranked(Group, Option<String>, MemberRank),
    GuildMessage(String),
    Befriended(String),
}

impl fmt::Display for GroupNews {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invited(invitation) => invitation.fmt(f),
            Self::InParty(others) => write!(f, "You are in a party with {}.", others.join(", ")),
            Self::InGuild { name, tag } => write!(f, "Your guild is {name} <{tag}>."),
            Self::Joined(group, name) => write!(f, "{name} joins the {}.", group.name()),
            Self::Left(group, Some(name)) => write!(f, "{name} leaves the {}.", group.name()),
            Self::Left(group, None) => write!(f, "You are no longer in a {}.", group.name()),
            Self::Ranked(group, name, rank) => {
                let (name, verb) = name.as_ref().map_or(("You", "are"), |name| (name, "is"));
                let article = match rank {
                    MemberRank::Leader => "the",
                    MemberRank::Officer => "an",
                    MemberRank::Member | MemberRank::Unspecified => "a",
                };
                let (rank, group) = (rank_name(*rank), group.name());
                write!(f, "{name} {verb} now {article} {rank} of the {group}.")
            }
            Self::GuildMessage(text) => write!(f, "The guild's message: {text}"),
            Self::Befriended(name) => write!(f, "{name} is now your friend."),
        }
    }
}

type Ranks<'a> = Vec<(&'a str, MemberRank)>;

impl Session {
    pub(super) fn on_party(&mut self, sent: v1::Party) {
        fn ranks(party: &[v1::Companion]) -> Ranks<'_> {
            let rank = |leads| if leads { MemberRank::Leader } else { MemberRank::Member };
            party.iter().map(|member| (member.name.as_str(), rank(member.leader))).collect()
        }
        let Some(scene) = &mut self.scene else { return };
        let Some(before) = scene.groups.party.replace(groups::read_party(sent)) else { return };
        let (before, now) = (ranks(&before), ranks(scene.groups.party()));
        let news = if before.is_empty() && !now.is_empty() {
            let others = now.iter().filter(|(name, _)| *name != scene.name);
            vec![GroupNews::InParty(others.map(|(name, _)| (*name).to_owned()).collect())]
        } else {
            changes(Group::Party, &before, &now, &scene.name)
        };
        self.announce(news);
    }

    /// At a login, only its message is news.
    pub(super) fn on_guild(&mut self, sent: Guild) {
        fn ranks(guild: &Guild) -> Ranks<'_> {
            guild.members.iter().map(|member| (member.name.as_str(), member.rank())).collect()
        }
        let Some(scene) = &mut self.scene else { return };
        let (now, before) = (groups::read_guild(sent), scene.groups.guild.take());
        let mut news = match &before {
            None => Vec::new(),
            Some(before)
                if now.name.is_empty() || (&before.name, &before.tag) == (&now.name, &now.tag) =>
            {
                changes(Group::Guild, &ranks(before), &ranks(&now), &scene.name)
            }
            Some(_) => vec![GroupNews::InGuild { name: now.name.clone(), tag: now.tag.clone() }],
        };
        if !now.message.is_empty() && before.is_none_or(|before| before.message != now.message) {
            news.push(GroupNews::GuildMessage(now.message.clone()));
        }
        scene.groups.guild = Some(now);
        self.announce(news);
    }

    pub(super) fn on_friends(&mut self, sent: v1::Friends) {
        let Some(scene) = &mut self.scene else { return };
        let Some(before) = scene.groups.friends.replace(groups::read_friends(sent)) else { return };
        let names = scene.groups.friends().iter().map(|friend| &friend.name);
        let new = names.filter(|name| before.iter().all(|old| old.name != **name));
        let news = new.cloned().map(GroupNews::Befriended).collect();
        self.announce(news);
    }

    /// At a login, all that are waiting are news.
    pub(super) fn on_invitations(&mut self, sent: v1::Invitations) {
        let Some(scene) = &mut self.scene else { return };
        let before = scene.groups.invitations.replace(groups::read_invitations(sent));
        let before = before.unwrap_or_default();
        let new = scene.groups.invitations().iter().filter(|it| !before.contains(it));
        let news = new.cloned().map(GroupNews::Invited).collect();
        self.announce(news);
    }

    fn announce(&mut self, news: Vec<GroupNews>) {
        news.into_iter().for_each(|news| self.notify(Notice::Group(news)));
    }
}

fn changes(group: Group, before: &Ranks<'_>, now: &Ranks<'_>, own_name: &str) -> Vec<GroupNews> {
    if now.is_empty() {
        return Vec::from_iter((!before.is_empty()).then_some(GroupNews::Left(group, None)));
    }
    let rank_in = |all: &Ranks<'_>, name: &str| all.iter().find(|it| it.0 == name).map(|it| it.1);
    let other = |name: &str| (name != own_name).then(|| name.to_owned());
    let gone = before.iter().filter(|(name, _)| rank_in(now, name).is_none());
    let changed = now.iter().filter_map(|&(name, rank)| match rank_in(before, name) {
        None => Some(GroupNews::Joined(group, name.to_owned())),
        // That a party has a new leader says that the old one has stepped down.
        Some(old) if old == rank || group == Group::Party && rank != MemberRank::Leader => None,
        Some(_) => Some(GroupNews::Ranked(group, other(name), rank)),
    });
    gone.map(|(name, _)| GroupNews::Left(group, other(name))).chain(changed).collect()
}
