//! The chat field's own syntax: slashes, short forms and `/reply`.

use waystone_session::{Ask, BadChatCommand, ChatCommand, Group, GroupAsk};

pub(super) const HELP: &str = "/p to your party and /g to your guild, until /s to those near. /shout to the whole world, /tell NAME, /reply, /who, /invite NAME, /party, /guild, /friends, /friend NAME, /trade NAME, /duel NAME, /join NAME, /ignore NAME, /unignore NAME. // says a /.";

#[derive(Debug, PartialEq)]
pub(super) enum Command {
    Chat(ChatCommand),
    /// Plain lines go to this group from now on, or to those near. So does this line, if there is one.
    Address(Option<Group>, Option<Ask>),
    Help,
}

/// A plain line goes to `audience`, and a reply to `last_teller`.
pub(super) fn parse(
    line: &str,
    audience: Option<Group>,
    last_teller: Option<&str>,
) -> Result<Command, String> {
    let ask = |ask| Ok(Command::Chat(ChatCommand::Ask(ask)));
    let line = line.trim();
    let Some(rest) = line.strip_prefix('/').filter(|rest| !rest.starts_with('/')) else {
        return ask(say(audience, line.strip_prefix('/').unwrap_or(line)));
    };
    let (word, arguments) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    let (lower_case, arguments) = (word.to_lowercase(), arguments.trim_start());
    let address =
        |to| Ok(Command::Address(to, (!arguments.is_empty()).then(|| say(to, arguments))));
    let with_a_name = |make: fn(String) -> Ask| match arguments {
        "" => Err(format!("{}, as in /{lower_case} Alice", BadChatCommand::NoName)),
        name => ask(make(name.to_owned())),
    };
    let verb = match lower_case.as_str() {
        "help" | "?" | "" => return Ok(Command::Help),
        "reply" | "r" => {
            let to = last_teller.ok_or("nobody has told you anything yet")?.to_owned();
            return ask(Ask::Tell { to, text: arguments.to_owned() });
        }
        "trade" => return with_a_name(Ask::Trade),
        "duel" => return with_a_name(Ask::Duel),
        "yield" => return ask(Ask::YieldDuel),
        "invite" => return with_a_name(|name| Ask::Group(Group::Party, GroupAsk::Invite(name))),
        "p" => return address(Some(Group::Party)),
        "g" => return address(Some(Group::Guild)),
        "s" | "say" => return address(None),
        "y" => "shout",
        "t" | "w" => "tell",
        verb => verb,
    };
    ChatCommand::parse(verb, arguments).map(Command::Chat).map_err(|bad| match bad {
        BadChatCommand::UnknownVerb => format!("there is no /{word}; try /help"),
        BadChatCommand::IncompleteTell => format!("{bad}, as in /tell Alice hello"),
        BadChatCommand::IncompleteJoin | BadChatCommand::NoName => {
            format!("{bad}, as in /{verb} Alice")
        }
        BadChatCommand::BadParty | BadChatCommand::BadGuild => {
            bad.to_string().replace(&format!("`{verb}`"), &format!("/{verb}"))
        }
    })
}

fn say(audience: Option<Group>, text: &str) -> Ask {
    match audience {
        Some(group) => Ask::Group(group, GroupAsk::Say(text.to_owned())),
        None => Ask::Say(text.to_owned()),
    }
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
            assert_eq!(parse(line, None, Some("Bob")), Ok(Command::Chat(ChatCommand::Ask(ask))));
        }
    }

    #[test]
    fn plain_lines_go_to_the_group_that_was_last_addressed() {
        let (party, hi) =
            (Some(Group::Party), || Ask::Group(Group::Party, GroupAsk::Say("hi".into())));
        assert_eq!(parse("/p  hi", None, None), Ok(Command::Address(party, Some(hi()))));
        assert_eq!(parse("hi", party, None), Ok(Command::Chat(ChatCommand::Ask(hi()))));
        assert_eq!(parse("/s", party, None), Ok(Command::Address(None, None)));
    }

    #[test]
    fn a_slip_in_a_private_line_is_never_said_aloud() {
        for line in ["/tel Bob a secret", "/tell Bob", "/r a secret", "/party a secret"] {
            assert!(parse(line, None, None).is_err(), "{line}");
        }
    }
}
