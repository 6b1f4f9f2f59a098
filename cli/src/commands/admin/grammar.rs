//! The subcommands of `admin`, and their arguments.

use std::time::{Duration, SystemTime};

use clap::{Args, Subcommand, ValueEnum};
use waystone_admin::Term;

#[derive(Subcommand)]
pub(super) enum Command {
    /// List the zones that are up
    Zones,
    /// List who is playing, and where
    Players,
    /// Have a zone move its players to other layers of its land, and exit
    Drain {
        /// Its id, as `zones` lists it
        zone: String,
    },
    /// Even out a land's layers, by moving groups of players, each with its fight
    Rebalance {
        /// The land whose layers to even out
        land: String,
        /// Only in this world
        #[arg(long, env = "WAYSTONE_WORLD")]
        world: Option<String>,
    },
    #[command(flatten)]
    StoreCommand(StoreCommand),
}

/// These need the database and the live store too.
#[derive(Subcommand)]
pub(super) enum StoreCommand {
    /// List the gateways and zones, with the fingerprints of the secrets that each holds
    Servers,
    /// Check that no character or object is doubled and all gold adds up; exit with 1 if not
    Audit,
    /// Show a character's gold, things, skills and quests, and the state of its account
    Show(Character),
    /// List what a character has gained and lost, the newest first
    History {
        #[command(flatten)]
        who: Character,
        /// Only what happened to the object with this id
        #[arg(long, value_name = "ID")]
        object: Option<i64>,
        /// Only from then on: 30m or 7d ago, or 2026-12-31T18:00:00Z
        #[arg(long, value_name = "TIME", value_parser = past_moment)]
        since: Option<SystemTime>,
    },
    /// Put an item in a character's bag, in play or not
    Give {
        #[command(flatten)]
        who: Character,
        /// Its id in the items file
        item_id: u32,
        /// How many, up to one stack
        #[arg(default_value_t = 1)]
        count: u32,
    },
    /// Give a character gold, levels or skills, in play or not
    #[command(group = clap::ArgGroup::new("what").required(true).multiple(true))]
    Grant {
        #[command(flatten)]
        who: Character,
        /// Add this much gold
        #[arg(long, value_name = "N", group = "what")]
        gold: Option<u32>,
        /// Raise them to this level, if they are below it
        #[arg(long, value_name = "N", group = "what")]
        level: Option<u32>,
        /// Teach this skill; may be given many times
        #[arg(long, value_name = "NAME", group = "what")]
        skill: Vec<String>,
    },
    /// Move a character, in play or not
    #[command(allow_negative_numbers = true)]
    Teleport {
        #[command(flatten)]
        who: Character,
        /// The land to go to
        land: String,
        /// Metres east of its middle
        x: f32,
        /// Metres south of its middle
        z: f32,
    },
    /// Say something to everyone
    Announce {
        /// At most 200 bytes
        #[arg(required = true)]
        text: Vec<String>,
        /// Only in this world
        #[arg(long, env = "WAYSTONE_WORLD")]
        world: Option<String>,
    },
    /// Save a player and log them out
    Kick(Account),
    /// Stop a player from chatting
    Mute(Sanction),
    /// Lift a mute
    Unmute(Account),
    /// Kick a player, and refuse their logins
    Ban {
        #[command(flatten)]
        sanction: Sanction,
        /// What they are told when they try
        #[arg(long, env = "WAYSTONE_REASON", value_name = "TEXT")]
        reason: Option<String>,
    },
    /// Lift a ban
    Unban(Account),
    /// Kick a player, and print a new password for them
    ResetPassword(Account),
    /// List the guilds
    Guilds {
        /// Only in this world
        #[arg(long, env = "WAYSTONE_WORLD")]
        world: Option<String>,
    },
    /// Change a guild's name, tag or message
    #[command(group = clap::ArgGroup::new("what").required(true).multiple(true))]
    RenameGuild {
        #[command(flatten)]
        which: Guild,
        /// Its new name, of 3 to 24 characters
        #[arg(long, group = "what")]
        name: Option<String>,
        /// Its new tag, of 2 to 4 letters or digits
        #[arg(long, group = "what")]
        tag: Option<String>,
        /// Its new message; an empty one clears it
        #[arg(long, value_name = "TEXT", group = "what")]
        message: Option<String>,
    },
    /// End a guild, so that its members are in none
    DisbandGuild(Guild),
    /// Delete the accounts that `bots` made in bulk and what they left lying, but for any in play
    RemoveTestAccounts,
    /// List what operators have changed, the newest first
    Log {
        /// Only from then on: 30m or 7d ago, or 2026-12-31T18:00:00Z
        #[arg(long, value_name = "TIME", value_parser = past_moment)]
        since: Option<SystemTime>,
    },
    /// Set who may register, or show it
    Registration {
        /// Leave it out to see what it is now
        mode: Option<Mode>,
    },
    /// Print a code with which one player may register
    Invite,
    /// Close every world for maintenance or open them again, or show which it is
    Maintenance {
        #[command(subcommand)]
        switch: Option<Switch>,
    },
    /// Print all that is stored of an account and its characters, as JSON
    ExportAccount(Account),
    /// Delete an account for good, with its characters and all that they own
    DeleteAccount {
        /// The player's name
        name: String,
        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
    /// Delete a world that no zone serves for good, with its characters, guilds and things
    RemoveWorld {
        /// The world's name
        #[arg(required = true)]
        world: Vec<String>,
        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Mode {
    /// Anyone who can reach a gateway
    Open,
    /// Only with a code from `admin invite`
    Invite,
    /// Nobody
    Closed,
}

#[derive(Subcommand)]
pub(super) enum Switch {
    /// Warn the players, then save and disconnect them, and refuse logins
    On {
        /// How long from now, up to a day: 90s, 10m
        #[arg(long = "in", value_name = "TIME", default_value = "0s", value_parser = countdown)]
        wait: Duration,
        /// What players are told, in at most 200 bytes
        #[arg(long, value_name = "TEXT")]
        message: Option<String>,
    },
    /// Let players in again, or call the countdown off
    Off,
}

#[derive(Args)]
pub(super) struct Account {
    /// The player's name
    pub(super) name: String,
}

#[derive(Args)]
pub(super) struct Character {
    /// The player's name
    pub(super) name: String,
    /// Which of their characters, if they have several
    #[arg(long, env = "WAYSTONE_WORLD")]
    pub(super) world: Option<String>,
}

#[derive(Args)]
pub(super) struct Guild {
    /// The guild's name, as `guilds` lists it
    #[arg(required = true)]
    pub(super) guild: Vec<String>,
    /// Which world's, if several have one of that name
    #[arg(long, env = "WAYSTONE_WORLD")]
    pub(super) world: Option<String>,
}

#[derive(Args)]
pub(super) struct Sanction {
    /// The player's name
    pub(super) name: String,
    /// For how long: 60, 30m, 7d [default: until it is lifted]
    #[arg(value_parser = term)]
    pub(super) time: Option<Duration>,
    /// Allow it to end sooner than the one that they already have
    #[arg(long, env = "WAYSTONE_SHORTEN", value_parser = clap::builder::BoolishValueParser::new())]
    pub(super) shorten: bool,
}

impl Character {
    /// For the admin log: what was done, and in which world if one was named.
    pub(super) fn qualify(&self, details: String) -> String {
        self.world.iter().fold(details, |details, world| format!("{details} ({world})"))
    }
}

impl Sanction {
    pub(super) fn term(&self) -> Term {
        Term::new(self.time, self.shorten)
    }
}

fn term(text: &str) -> Result<Duration, &'static str> {
    waystone_proto::parse_time(text)
        .filter(|time| time.as_secs() >= 1)
        .ok_or("expected a time such as 60, 30m or 7d, of at least a second")
}

fn countdown(text: &str) -> Result<Duration, &'static str> {
    waystone_proto::parse_time(text)
        .filter(|time| time.as_secs() <= 24 * 60 * 60)
        .ok_or("expected a time such as 90s or 10m, of at most a day")
}

fn past_moment(text: &str) -> Result<SystemTime, &'static str> {
    let ago = waystone_proto::parse_time(text)
        .map(|ago| SystemTime::now().checked_sub(ago).unwrap_or(SystemTime::UNIX_EPOCH));
    ago.or_else(|| humantime::parse_rfc3339_weak(text).ok()).ok_or(
        "expected how long ago, such as 30m or 7d, or a time in UTC, such as 2026-12-31T18:00:00Z",
    )
}
