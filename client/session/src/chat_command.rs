//! The chat commands that the console and the window share.

use crate::{Ask, Group, GroupAsk};

#[derive(Debug, PartialEq)]
pub enum ChatCommand {
    Ask(Ask),
    SetIgnored { name: String, ignored: bool },
    ListIgnored,
    List(Listing),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Listing {
    Group(Group),
    Friends,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadChatCommand {
    #[error("there is no such command")]
    UnknownVerb,
    #[error("say to whom and what")]
    IncompleteTell,
    #[error("say whose layer to join")]
    IncompleteJoin,
    #[error("name a player")]
    NoName,
    #[error(
        "after `party` comes invite, kick or promote and a name; accept, decline, leave or disband; or say and a line"
    )]
    BadParty,
    #[error(
        "after `guild` comes create, invite, kick, promote or demote and a name; accept, decline, leave or disband; or say, tag or message and the text"
    )]
    BadGuild,
}

impl ChatCommand {
    /// `verb` is in lower case, and `arguments` is the rest of the line.
    pub fn parse(verb: &str, arguments: &str) -> Result<Self, BadChatCommand> {
        Ok(match (verb, arguments.trim()) {
            ("say", text) => Self::Ask(Ask::Say(text.to_owned())),
            ("shout", text) => Self::Ask(Ask::Shout(text.to_owned())),
            ("tell", arguments) => {
                let (to, text) = arguments
                    .split_once(char::is_whitespace)
                    .ok_or(BadChatCommand::IncompleteTell)?;
                Self::Ask(Ask::Tell { to: to.to_owned(), text: text.trim_start().to_owned() })
            }
            ("who", _) => Self::Ask(Ask::Who),
            ("join", "") => return Err(BadChatCommand::IncompleteJoin),
            ("join", name) => Self::Ask(Ask::Join(name.to_owned())),
            ("ignore" | "unignore", "") => Self::ListIgnored,
            ("ignore" | "unignore", name) => {
                Self::SetIgnored { name: name.to_owned(), ignored: verb == "ignore" }
            }
            ("party", "") => Self::List(Listing::Group(Group::Party)),
            ("guild", "") => Self::List(Listing::Group(Group::Guild)),
            ("party", rest) => {
                Self::Ask(group_ask(Group::Party, rest).ok_or(BadChatCommand::BadParty)?)
            }
            ("guild", rest) => {
                Self::Ask(group_ask(Group::Guild, rest).ok_or(BadChatCommand::BadGuild)?)
            }
            ("friends", _) => Self::List(Listing::Friends),
            ("friend" | "unfriend", "") => return Err(BadChatCommand::NoName),
            ("friend", name) => Self::Ask(Ask::Befriend(unquoted(name))),
            ("unfriend", name) => Self::Ask(Ask::Unfriend(unquoted(name))),
            _ => return Err(BadChatCommand::UnknownVerb),
        })
    }
}

fn group_ask(group: Group, words: &str) -> Option<Ask> {
    let (verb, rest) = words.split_once(char::is_whitespace).unwrap_or((words, ""));
    let (text, is_guild) = (rest.trim_start(), group == Group::Guild);
    let name = unquoted(text);
    let ask = match verb.to_lowercase().as_str() {
        "accept" => GroupAsk::Accept(name),
        "decline" => GroupAsk::Decline(name),
        "leave" if text.is_empty() => GroupAsk::Leave,
        "disband" if text.is_empty() => GroupAsk::Disband,
        "message" if is_guild => GroupAsk::SetMessage(text.to_owned()),
        "say" if !text.is_empty() => GroupAsk::Say(text.to_owned()),
        _ if name.is_empty() => return None,
        "invite" => GroupAsk::Invite(name),
        "kick" => GroupAsk::Kick(name),
        "promote" => GroupAsk::Promote(name),
        "demote" if is_guild => GroupAsk::Demote(name),
        "create" if is_guild => GroupAsk::Create(name),
        "tag" if is_guild => GroupAsk::SetTag(name),
        _ => return None,
    };
    Some(Ask::Group(group, ask))
}

fn unquoted(name: &str) -> String {
    name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(name).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_verb_takes_its_arguments_or_names_what_is_missing() {
        let ask = |ask| Ok(ChatCommand::Ask(ask));
        let party = |it| ask(Ask::Group(Group::Party, it));
        let guild = |it| ask(Ask::Group(Group::Guild, it));
        let set = |ignored| Ok(ChatCommand::SetIgnored { name: "Bob".into(), ignored });
        for (verb, arguments, meant) in [
            ("say", " a  b ", ask(Ask::Say("a  b".into()))),
            ("shout", "hi", ask(Ask::Shout("hi".into()))),
            ("tell", " Bob \t a b", ask(Ask::Tell { to: "Bob".into(), text: "a b".into() })),
            ("tell", "Bob ", Err(BadChatCommand::IncompleteTell)),
            ("who", "", ask(Ask::Who)),
            ("join", "Bob", ask(Ask::Join("Bob".into()))),
            ("join", " ", Err(BadChatCommand::IncompleteJoin)),
            ("ignore", "Bob", set(true)),
            ("unignore", "Bob", set(false)),
            ("ignore", "", Ok(ChatCommand::ListIgnored)),
            ("party", "INVITE  Bob", party(GroupAsk::Invite("Bob".into()))),
            ("party", "accept", party(GroupAsk::Accept(String::new()))),
            ("party", "say \"hi\"", party(GroupAsk::Say("\"hi\"".into()))),
            ("party", "kick", Err(BadChatCommand::BadParty)),
            ("party", "leave him alone", Err(BadChatCommand::BadParty)),
            ("party", "create Wolves", Err(BadChatCommand::BadParty)),
            ("guild", "create \"Iron Wolves\"", guild(GroupAsk::Create("Iron Wolves".into()))),
            ("guild", "message", guild(GroupAsk::SetMessage(String::new()))),
            ("unfriend", "", Err(BadChatCommand::NoName)),
            ("tel", "Bob a secret", Err(BadChatCommand::UnknownVerb)),
        ] {
            assert_eq!(ChatCommand::parse(verb, arguments), meant, "{verb} {arguments}");
        }
    }
}
