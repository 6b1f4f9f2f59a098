//! What can be typed.

use std::time::Duration;

use waystone_game::{Vec2, content::Slot};
use waystone_proto::{limits::BAR_SLOTS, parse_time};
use waystone_session::ChatCommand;

use crate::{economy::EconomyCommand, quests::QuestCommand, trading::TradeCommand};

const LONGEST_WAIT_S: f32 = 3600.0;

/// How each command is used, and what it does.
pub(crate) const HELP: &[(&str, &str)] = &[
    ("register NAME PASSWORD [CODE]", "make an account; some servers want an invitation's code"),
    ("worlds", "list the worlds that are up"),
    ("login NAME PASSWORD WORLD", "enter a world; if only one is up, WORLD may be left out"),
    ("home", "while your land is down or full, go to the first land instead"),
    ("logout", "save and leave"),
    ("status", "where and how you are"),
    ("look", "who and what is near"),
    ("looks [NAME]", "what you look like and could choose, or what a player in sight does"),
    ("looks choose [FEATURE CHOICE]...", "settle your looks, once; the rest stay as offered"),
    ("goto X Z", "run there; north is -z"),
    ("gate LAND", "run through the gate to that land"),
    ("attack SECONDS", "hold attack: each swing turns to the nearest monster in reach"),
    ("target ID", "prefer that monster, or for heals that player; a name will do for an ID"),
    ("skills", "every skill, with its cost, and those on your bar"),
    ("learn SKILL", "buy it from a trainer beside you"),
    (
        "cast SKILL [TARGET]",
        "use it on that name or id, or your target, or the nearest that would do",
    ),
    ("bar SLOT SKILL", "put it in one of your bar's slots, from 1 to 6"),
    ("dodge [X Z]", "leap 4 m backwards, or towards that spot"),
    ("duel NAME", "with a player within 10 m; it begins when you have both said so"),
    ("decline", "turn down a challenge to a duel, or take back your own"),
    ("yield", "give up a duel"),
    ("chop", "run to the nearest tree and fell it for wood"),
    ("pull [DOOR]", "in a dungeon, run to the nearest lever, or that door's, and pull it"),
    ("bag", "what you carry"),
    ("take ID [COUNT]", "pick it up, or take it out of a container; a name will do for an ID"),
    ("drop ID [COUNT]", "lay it on the ground"),
    ("put ID CONTAINER_ID [COUNT]", "put it in a pouch or a chest"),
    ("equip ID", "hold that weapon, or wear that gear"),
    ("unequip [SLOT]", "put away your weapon, or your off hand, head, body, legs or trinket"),
    ("use ID", "drink a potion, or read a scroll"),
    ("sort [bank]", "join stacks, and put like things together"),
    ("quests", "those on offer, under way and finished, and where each leads"),
    ("accept QUEST", "take it from its giver beside you"),
    ("finish QUEST [CHOICE]", "hand it in; of a choice of rewards you get the first, or that one"),
    ("abandon QUEST", "give it up; you can take it again"),
    ("map", "the places, camps and waystones that you have found"),
    ("travel WAYSTONE", "from the waystone beside you to one that you have found"),
    ("gather [NAME]", "run to the nearest wood, ore or herb, and gather it"),
    ("recipes", "what can be crafted, and from what"),
    ("craft RECIPE [COUNT]", "make it from what you carry"),
    ("shop", "what the trader beside you sells, and will sell back"),
    ("buy ITEM [COUNT]", "by its name or its item number"),
    ("sell ID [COUNT]", "to the trader beside you"),
    ("buyback [ID]", "undo one of your last six sales"),
    ("bank", "what is in your bank"),
    ("deposit ID [COUNT]", "put it in your bank, beside a banker"),
    ("withdraw ID [COUNT]", "take it out again"),
    ("trade [NAME]", "with a player within 5 m; it opens when you have both said so"),
    ("offer ID [COUNT]", "lay it out in the trade; a count of 0 takes it back"),
    ("offer gold N", "lay out that much gold"),
    ("agree", "to the trade as it stands; any change withdraws this"),
    ("cancel", "break the trade off"),
    ("rankings [bosses]", "the world's first 20, by level or by bosses killed"),
    ("say TEXT", "to those near you"),
    ("shout TEXT", "to the whole world"),
    ("tell NAME TEXT", "to one player"),
    ("who", "who is online"),
    ("join NAME", "move to the layer of this land that a friend is in"),
    ("party", "its members, and where and how they are"),
    (
        "party invite|kick|promote NAME",
        "as its leader; an invitation starts a party if you have none",
    ),
    ("party accept|decline [NAME]", "that player's invitation, or the newest"),
    ("party leave|disband", "leave it, or as its leader end it"),
    ("party say TEXT", "to its members, wherever they are"),
    ("guild", "its members, their ranks, and who is online"),
    ("guild create NAME", "start one, and lead it"),
    (
        "guild invite|kick|promote|demote NAME",
        "officers invite and kick, and the leader sets ranks",
    ),
    ("guild accept|decline [NAME]", "that player's invitation, or the newest"),
    ("guild leave|disband", "leave it, or as its leader end it"),
    ("guild tag TAG", "the 2 to 4 letters that show beside its members' names"),
    ("guild message [TEXT]", "what its members read when they log in"),
    ("guild say TEXT", "to its members, wherever they are"),
    ("friends", "who they are, and where"),
    ("friend NAME", "you are friends once both have said it"),
    ("unfriend NAME", "end a friendship, or decline a request"),
    (
        "ignore [NAME]",
        "stop a player's lines, invitations and requests, or list those that you ignore",
    ),
    ("unignore NAME", "let them through again"),
    ("talk NPC [WORDS]", "speak to an NPC beside you; a storyteller makes a story of your words"),
    ("password OLD_PASSWORD NEW_PASSWORD", "change your password"),
    ("wait SECONDS", "let time pass"),
    ("help", "this list"),
    ("quit", "log out and end"),
];

#[derive(Debug, PartialEq)]
pub(crate) enum Command {
    Register {
        name: String,
        password: String,
        /// Empty if there is none.
        code: String,
    },
    Worlds,
    Login {
        name: String,
        password: String,
        world: Option<String>,
    },
    Home,
    Logout,
    Status,
    Look,
    Looks(Option<String>),
    ChooseLooks(crate::looks::Changes),
    Goto(Vec2),
    Gate(String),
    Attack(Duration),
    Target(String),
    Skills,
    Learn(String),
    Cast(Vec<String>),
    /// From slot 0.
    Bar(usize, String),
    Dodge(Option<Vec2>),
    Duel(String),
    Yield,
    Chop,
    /// Empty for the nearest.
    Pull(String),
    Bag,
    /// Objects are named by id or by name.
    Take(String, Option<u32>),
    Drop(String, Option<u32>),
    Put(String, String, Option<u32>),
    Equip(String),
    Unequip(Slot),
    Use(String),
    Quest(QuestCommand),
    Economy(EconomyCommand),
    Trade(TradeCommand),
    Chat(ChatCommand),
    /// The NPC's name may have spaces, so only the scene can say where the words begin.
    Talk(String),
    Password {
        old: String,
        new: String,
    },
    Wait(Duration),
    Help,
    Quit,
}

impl Command {
    /// `None` for a blank line or a `#` comment.
    pub(crate) fn parse(line: &str) -> Result<Option<Self>, String> {
        // Decoding removes one byte order mark, and a pipe can add a second to a script's own.
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() || line.starts_with('#') {
            return Ok(None);
        }
        let (verb, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let verb = verb.to_lowercase();
        let chat = |arguments: &str| {
            ChatCommand::parse(&verb, arguments).map(Self::Chat).map_err(|_| usage(&verb))
        };
        Ok(Some(match (verb.as_str(), &words(rest)[..]) {
            ("register", &[name, password, ref code @ ..]) if code.len() < 2 => {
                Self::Register { name: name.into(), password: password.into(), code: code.concat() }
            }
            ("worlds", []) => Self::Worlds,
            ("login", &[name, password, ref world @ ..]) => {
                let world = (!world.is_empty()).then(|| world.join(" "));
                Self::Login { name: name.into(), password: password.into(), world }
            }
            ("home", []) => Self::Home,
            ("logout", []) => Self::Logout,
            ("status", []) => Self::Status,
            ("look", []) => Self::Look,
            ("looks", ["choose", changes @ ..]) => Self::ChooseLooks(crate::looks::parse(changes)?),
            ("looks", name @ ([] | [_])) => Self::Looks(name.first().map(|&name| name.into())),
            ("goto", [x, z]) => Self::Goto(spot(x, z)?),
            ("gate", land @ [_, ..]) => Self::Gate(land.join(" ")),
            ("attack", [time]) => Self::Attack(seconds(time)?),
            ("target", unit @ [_, ..]) => Self::Target(unit.join(" ")),
            ("skills", []) | ("bar", []) => Self::Skills,
            ("learn", skill @ [_, ..]) => Self::Learn(skill.join(" ")),
            ("cast", words @ [_, ..]) => {
                Self::Cast(words.iter().map(|&word| word.into()).collect())
            }
            ("bar", &[slot, ref skill @ ..]) if !skill.is_empty() => {
                Self::Bar(bar_slot(slot)?, skill.join(" "))
            }
            ("dodge", []) => Self::Dodge(None),
            ("dodge", [x, z]) => Self::Dodge(Some(spot(x, z)?)),
            ("duel", &[name]) => Self::Duel(name.into()),
            ("decline" | "yield", []) => Self::Yield,
            ("chop", []) => Self::Chop,
            ("pull", door) => Self::Pull(door.join(" ")),
            ("bag", []) => Self::Bag,
            ("take", words @ [_, ..]) => {
                let (object, count) = counted(words);
                Self::Take(object, count)
            }
            ("drop", words @ [_, ..]) => {
                let (object, count) = counted(words);
                Self::Drop(object, count)
            }
            ("put", &[object, container, ref rest @ ..]) if rest.len() < 2 => {
                Self::Put(object.into(), container.into(), count(rest)?)
            }
            ("equip", object @ [_, ..]) => Self::Equip(object.join(" ")),
            ("unequip", []) => Self::Unequip(Slot::Weapon),
            ("unequip", slot) => Self::Unequip(gear_slot(&slot.join(" "))?),
            ("use", object @ [_, ..]) => Self::Use(object.join(" ")),
            ("say" | "shout", [_, ..]) | ("tell", [_, _, ..]) | ("who" | "ignore", []) => {
                chat(rest)?
            }
            ("join" | "ignore" | "unignore" | "friend" | "unfriend", [name]) => chat(name)?,
            ("friends", []) => chat("")?,
            ("party" | "guild", _) => {
                Self::Chat(ChatCommand::parse(&verb, rest).map_err(|bad| bad.to_string())?)
            }
            ("talk", [_, ..]) => Self::Talk(rest.trim_start().into()),
            ("password", &[old, new]) => Self::Password { old: old.into(), new: new.into() },
            ("wait", [time]) => Self::Wait(seconds(time)?),
            ("help", _) => Self::Help,
            ("quit" | "exit", []) => Self::Quit,
            (verb, words) => None
                .or_else(|| QuestCommand::parse(verb, words).map(Self::Quest))
                .or_else(|| EconomyCommand::parse(verb, words).map(Self::Economy))
                .or_else(|| TradeCommand::parse(verb, words).map(Self::Trade))
                .ok_or_else(|| usage(verb))?,
        }))
    }
}

/// Split at spaces, except inside double quotes.
fn words(mut text: &str) -> Vec<&str> {
    let next = || {
        text = text.trim_start();
        let quoted = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let quoted = quoted.filter(|(_, rest)| rest.chars().next().is_none_or(char::is_whitespace));
        let (word, rest) = quoted.or(text.split_once(char::is_whitespace)).unwrap_or((text, ""));
        (!std::mem::replace(&mut text, rest).is_empty()).then_some(word)
    };
    std::iter::from_fn(next).collect()
}

fn spot(x: &str, z: &str) -> Result<Vec2, String> {
    Ok(Vec2::new(number(x.trim_end_matches(','))?, number(z)?))
}

fn bar_slot(word: &str) -> Result<usize, String> {
    let slot = word.parse().ok().filter(|slot| (1..=BAR_SLOTS).contains(slot));
    slot.map(|slot: usize| slot - 1)
        .ok_or_else(|| format!("the slots are 1 to {BAR_SLOTS}, not {word:?}"))
}

/// "off hand", "off_hand" and "Offhand" are all the same.
fn gear_slot(typed: &str) -> Result<Slot, String> {
    let letters = |name: &str| name.to_lowercase().replace([' ', '_', '-'], "");
    Slot::all().into_iter().find(|slot| letters(slot.name()) == letters(typed)).ok_or_else(|| {
        format!("the slots are {}, not {typed:?}", Slot::all().map(Slot::name).join(", "))
    })
}

fn number(word: &str) -> Result<f32, String> {
    word.parse()
        .ok()
        .filter(|n: &f32| n.is_finite())
        .ok_or_else(|| format!("{word:?} is not a number"))
}

/// A count that overflows becomes `u32::MAX`, so that the zone refuses it with its own message.
fn count(word: &[&str]) -> Result<Option<u32>, String> {
    let read = |word: &&str| match word.parse::<u32>() {
        Err(_) if !word.is_empty() && word.chars().all(|c| c.is_ascii_digit()) => Ok(u32::MAX),
        count => count.map_err(|_| {
            format!("{word:?} is not a count; put a name that has spaces in double quotes")
        }),
    };
    word.first().map(read).transpose()
}

/// A name, which may have spaces, and then perhaps a count.
pub(crate) fn counted(words: &[&str]) -> (String, Option<u32>) {
    let (name, last) = words.split_at(words.len().saturating_sub(1).max(1).min(words.len()));
    match count(last) {
        Ok(count) => (name.join(" "), count),
        Err(_) => (words.join(" "), None),
    }
}

fn seconds(word: &str) -> Result<Duration, String> {
    parse_time(word)
        .filter(|time| time.as_secs_f32() <= LONGEST_WAIT_S)
        .ok_or_else(|| format!("the time must be from 0 to {LONGEST_WAIT_S} seconds"))
}

fn usage(verb: &str) -> String {
    match HELP.iter().find(|(usage, _)| usage.split(' ').next() == Some(verb)) {
        Some((usage, _)) if usage.contains("PASSWORD") => {
            format!("usage: {usage} (put a password that has spaces in double quotes)")
        }
        Some((usage, _)) if verb == "looks" => {
            format!("usage: {usage}, or looks choose [FEATURE CHOICE]...")
        }
        Some((usage, _)) => format!("usage: {usage}"),
        None => format!("there is no command {verb:?}; try `help`"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_read_as_people_type_them() {
        let login = |password: &str| Command::Login {
            name: "Al".into(),
            password: password.into(),
            world: Some("New Ember".into()),
        };
        for (line, command) in [
            ("\u{feff}STATUS\r\n", Some(Command::Status)),
            ("  # a note", None),
            ("goto  -1.5,\t2", Some(Command::Goto(Vec2::new(-1.5, 2.0)))),
            (
                "Unignore \"Al\"",
                Some(Command::Chat(ChatCommand::SetIgnored { name: "Al".into(), ignored: false })),
            ),
            ("wait 2s", Some(Command::Wait(Duration::from_secs(2)))),
            ("login Al \"two words\" New Ember", Some(login("two words"))),
            ("login Al \"odd\"one New Ember", Some(login("\"odd\"one"))),
        ] {
            assert_eq!(Command::parse(line), Ok(command));
        }
    }

    proptest::proptest! {
        #[test]
        fn any_line_is_a_command_or_is_refused(verb in 0..HELP.len(), rest in "[ \t\"0-9a-zé.-]{0,16}") {
            let verb = HELP[verb].0.split(' ').next().unwrap();
            match Command::parse(&format!("{verb} {rest}")) {
                Ok(command) => proptest::prop_assert!(command.is_some()),
                Err(error) => proptest::prop_assert!(!error.contains("no command")),
            }
        }
    }

    #[test]
    fn a_mistake_is_named() {
        for (line, error) in [
            ("goto NaN 0", "\"NaN\" is not a number"),
            ("goto 1", "usage: goto X Z"),
            ("tell Bob", "usage: tell NAME TEXT"),
            ("unignore", "usage: unignore NAME"),
            ("wait -1", "the time must be from 0 to 3600 seconds"),
            ("dance\u{1b}", "there is no command \"dance\\u{1b}\"; try `help`"),
        ] {
            assert_eq!(Command::parse(line).unwrap_err(), error);
        }
    }
}
