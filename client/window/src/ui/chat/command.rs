//! The chat field's own syntax: slashes, short forms and `/reply`.

use waystone_session::{Ask, BadChatCommand, ChatCommand, Group, GroupAsk};

pub(super) const HELP: &str = "/shout to the whole world, /tell NAME, /reply, /who, /trade NAME, /join NAME, /ignore NAME, /unignore NAME. // says a /.";

#[derive(Debug, PartialEq)]
pub(super) enum Command {
    Chat(ChatCommand),
    Help,
}

/// `last_teller` is who a reply goes to.
pub(super) fn parse(line: &str, last_teller: Option<&str>) -> Result<Command, String> {
    let ask = |ask| Ok(Command::Chat(ChatCommand::Ask(ask)));
    let line = line.trim();
    let Some(rest) = line.strip_prefix('/').filter(|rest| !rest.starts_with('/')) else {
        return ask(Ask::Say(line.strip_prefix('/').unwrap_or(line).to_owned()));
    };
    let (word, arguments) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    let lower_case = word.to_lowercase();
    let verb = match lower_case.as_str() {
        "help" | "?" | "" => return Ok(Command::Help),
        "reply" | "r" => {
            let to = last_teller.ok_or("nobody has told you anything yet")?.to_owned();
            return ask(Ask::Tell { to, text: arguments.trim_start().to_owned() });
        }
        "trade" => {
            return match arguments.trim() {
                "" => Err("say with whom, as in /trade Alice".to_owned()),
                name => ask(Ask::Trade(name.to_owned())),
            };
        }
        "p" => {
            return ask(Ask::Group(Group::Party, GroupAsk::Say(arguments.trim_start().to_owned())));
        }
        "g" => {
            return ask(Ask::Group(Group::Guild, GroupAsk::Say(arguments.trim_start().to_owned())));
        }
        "invite" => {
            return match arguments.trim() {
                "" => Err("say whom, as in /invite Alice".to_owned()),
                name => ask(Ask::Group(Group::Party, GroupAsk::Invite(name.to_owned()))),
            };
        }
        "s" => "say",
        "y" => "shout",
        "t" | "w" => "tell",
        verb => verb,
    };
    ChatCommand::parse(verb, arguments).map(Command::Chat).map_err(|bad| match bad {
        BadChatCommand::UnknownVerb => format!("there is no /{word}; try /help"),
        BadChatCommand::IncompleteTell => format!("{bad}, as in /tell Alice hello"),
        BadChatCommand::IncompleteJoin => format!("{bad}, as in /join Alice"),
        BadChatCommand::NoName => format!("{bad}, as in /{verb} Alice"),
        BadChatCommand::BadParty | BadChatCommand::BadGuild => {
            bad.to_string().replace(&format!("`{verb}`"), &format!("/{verb}"))
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_said_unless_it_begins_with_a_command() {
        let tell = |to: &str| Ask::Tell { to: to.into(), text: "hi there".into() };
        for (line, ask) in [
            (" <b>hello</b> /who ", Ask::Say("<b>hello</b> /who".into())),
            ("//who", Ask::Say("/who".into())),
            ("/SHOUT  héllo", Ask::Shout("héllo".into())),
            ("/tell  Алиса  hi there", tell("Алиса")),
            ("/r hi there", tell("Bob")),
            ("/trade  Bob", Ask::Trade("Bob".into())),
        ] {
            assert_eq!(parse(line, Some("Bob")), Ok(Command::Chat(ChatCommand::Ask(ask))));
        }
    }

    #[test]
    fn a_slip_in_a_private_line_is_never_said_aloud() {
        for line in ["/tel Bob a secret", "/tell Bob", "/r a secret"] {
            assert!(parse(line, None).is_err(), "{line}");
        }
    }
}
