//! What a player can ask of a party or a guild.

use waystone_game::chat::check_line;
use waystone_proto::{
    name_key,
    v1::{ChangeGroup, Channel, Denial, GroupAction, GroupKind, Say, request::Kind},
};

use super::{Ask, asks::MAX_NAME_BYTES};
use crate::{Invitation, InvitedTo, Scene, printable};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Party,
    Guild,
}

/// Each has a player's name, unless it says otherwise.
#[derive(Debug, Clone, PartialEq)]
pub enum GroupAsk {
    Invite(String),
    /// With no name, these two answer the newest invitation.
    Accept(String),
    Decline(String),
    Leave,
    Kick(String),
    /// By one rank. A leader who makes another leader steps down.
    Promote(String),
    Demote(String),
    Disband,
    /// A line.
    Say(String),
    /// A guild of this name.
    Create(String),
    SetTag(String),
    /// Empty for none.
    SetMessage(String),
}

impl Group {
    pub fn name(self) -> &'static str {
        match self {
            Self::Party => "party",
            Self::Guild => "guild",
        }
    }
}

impl GroupAsk {
    pub(super) fn into_kind(self, group: Group) -> Result<Kind, Denial> {
        let (kind, channel) = match group {
            Group::Party => (GroupKind::Party, Channel::Party),
            Group::Guild => (GroupKind::Guild, Channel::Guild),
        };
        let none = String::new;
        let (action, name, text) = match self {
            Self::Say(text) => {
                let text = check_line(&text)?.to_owned();
                return Ok(Kind::Say(Say { channel: channel.into(), to: none(), text }));
            }
            Self::Invite(name) => (GroupAction::Invite, name, none()),
            Self::Accept(name) => (GroupAction::Accept, name, none()),
            Self::Decline(name) => (GroupAction::Decline, name, none()),
            Self::Leave => (GroupAction::Leave, none(), none()),
            Self::Kick(name) => (GroupAction::Kick, name, none()),
            Self::Promote(name) => (GroupAction::Promote, name, none()),
            Self::Demote(name) => (GroupAction::Demote, name, none()),
            Self::Disband => (GroupAction::Disband, none(), none()),
            Self::Create(name) if name.len() > MAX_NAME_BYTES => return Err(Denial::BadGuildName),
            Self::Create(name) => (GroupAction::Create, name, none()),
            Self::SetTag(tag) if tag.len() > MAX_NAME_BYTES => return Err(Denial::BadTag),
            Self::SetTag(tag) => (GroupAction::SetTag, none(), tag),
            Self::SetMessage(text) => match check_line(&text) {
                Ok(text) => (GroupAction::SetMessage, none(), text.to_owned()),
                Err(Denial::EmptyLine) => (GroupAction::SetMessage, none(), none()),
                Err(denial) => return Err(denial),
            },
        };
        if name.len() > MAX_NAME_BYTES {
            return Err(Denial::NoSuchPlayer);
        }
        Ok(Kind::ChangeGroup(ChangeGroup { kind: kind.into(), action: action.into(), name, text }))
    }
}

impl Invitation {
    pub fn answer(&self, accepts: bool) -> Ask {
        let from = self.from.clone();
        let reply = if accepts { GroupAsk::Accept } else { GroupAsk::Decline };
        match self.to {
            InvitedTo::Party => Ask::Group(Group::Party, reply(from)),
            InvitedTo::Guild(_) => Ask::Group(Group::Guild, reply(from)),
            InvitedTo::Friendship if accepts => Ask::Befriend(from),
            InvitedTo::Friendship => Ask::Unfriend(from),
        }
    }
}

impl Ask {
    /// What to tell the player once this has been done, where no [`super::GroupNews`] will.
    pub fn confirmation(&self, scene: &Scene) -> Option<String> {
        let is_friend =
            |name| scene.groups.friends().iter().any(|it| name_key(&it.name) == name_key(name));
        Some(match self {
            Self::Group(group, GroupAsk::Invite(name)) => {
                format!("You invite {} to the {}.", printable(name), group.name())
            }
            Self::Group(_, GroupAsk::Decline(_)) => "You decline the invitation.".to_owned(),
            Self::Group(_, GroupAsk::SetMessage(text)) if text.trim().is_empty() => {
                "The guild now has no message.".to_owned()
            }
            Self::Befriend(name) if !is_friend(name) => {
                format!("You ask {} to be your friend.", printable(name))
            }
            Self::Unfriend(name) => format!("You and {} are not friends.", printable(name)),
            _ => return None,
        })
    }
}
