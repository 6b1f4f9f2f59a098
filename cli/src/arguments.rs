//! The command line. Each command's own flags are beside its code.

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use waystone_telemetry::{LogFormat, Logs};

use crate::{
    commands::{
        admin, backup, bots, completions, console, content, gateway, health, local, migrate, play,
        preview, zone,
    },
    examples, secrets,
};

/// An online role-playing game, and the cluster that runs it.
///
/// With no command, it starts a cluster on this machine and opens the game in it.
#[derive(Parser)]
#[command(name = "waystone", version, args_conflicts_with_subcommands = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) local: local::Arguments,
    #[command(flatten)]
    pub(crate) window: play::Window,
    #[command(flatten)]
    pub(crate) logging: Logging,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run a gateway and a zone for each land, as processes on this machine
    Local(local::Arguments),
    /// Run one gateway
    Gateway(gateway::Arguments),
    /// Run one zone: one land of one world
    Zone(zone::Arguments),
    /// Open the game window
    Play(play::Arguments),
    /// Draw a land to a picture, with no server or window
    Preview(preview::Arguments),
    /// Play the game as text
    Console(console::Arguments),
    /// Load a cluster with bots, and report what they saw
    Bots(bots::Arguments),
    /// Look into a running cluster, and act on its zones and players
    Admin(admin::Arguments),
    /// Ask the server in this container whether it is live or ready; exit with 1 if not
    Health(health::Arguments),
    /// Bring the database up to date
    Migrate(migrate::Arguments),
    /// Copy the worlds of a data folder to a new file, even while people play
    Backup(backup::Arguments),
    /// Put a backup in place of the worlds of a data folder
    Restore(backup::Arguments),
    /// Export or check the game's content files
    #[command(subcommand)]
    Content(content::Command),
    /// Print a script that has a shell complete these commands
    Completions(completions::Arguments),
}

#[derive(Args)]
#[command(next_help_heading = "Logging")]
pub(crate) struct Logging {
    /// What to log: a level, or directives as in `warn,waystone_zone=debug`
    #[arg(
        long,
        global = true,
        env = "WAYSTONE_LOG",
        value_name = "FILTER",
        default_value = "error,waystone=info"
    )]
    pub(crate) log: String,
    /// text or json
    #[arg(
        long,
        global = true,
        env = "WAYSTONE_LOG_FORMAT",
        value_name = "FORMAT",
        default_value = "text"
    )]
    pub(crate) log_format: LogFormat,
}

impl Cli {
    /// With a command, the variables of the bare `waystone` are not read: a zone's
    /// `WAYSTONE_PORT` may be a range, which would be refused there.
    pub(crate) fn read() -> Self {
        let mut parser = examples::add_to(Self::command());
        if std::env::args_os().nth(1).is_some_and(|word| parser.find_subcommand(word).is_some()) {
            parser =
                parser.mut_args(|flag| if flag.is_global_set() { flag } else { flag.env(None) });
        }
        let read = parser.try_get_matches().and_then(|matches| Self::from_arg_matches(&matches));
        read.unwrap_or_else(|error| secrets::exit_with(&error))
    }

    pub(crate) fn logs(&self) -> Logs {
        let process = match &self.command {
            Some(Command::Gateway(_)) => "gateway".to_owned(),
            Some(Command::Zone(zone)) => zone.label(),
            Some(Command::Bots(_)) => "bots".to_owned(),
            _ => "waystone".to_owned(),
        };
        Logs { filter: self.logging.log.clone(), format: self.logging.log_format, process }
    }

    /// The name under which a server exports telemetry.
    pub(crate) fn service(&self) -> Option<&'static str> {
        match self.command {
            Some(Command::Gateway(_)) => Some("waystone-gateway"),
            Some(Command::Zone(_)) => Some("waystone-zone"),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_setting_has_help_and_a_variable_named_after_its_flag() {
        // These say what one command is to do, and a variable left set must not say it for the next.
        let operands =
            ["gold", "level", "skill", "object", "since", "name", "tag", "message", "in", "yes"];
        let mut commands = vec![Cli::command()];
        commands[0].clone().debug_assert();
        while let Some(command) = commands.pop() {
            for argument in command.get_arguments() {
                assert!(argument.get_help().is_some(), "{} has no help", argument.get_id());
                if let Some(flag) = argument.get_long().filter(|flag| !operands.contains(flag)) {
                    let expected = format!("WAYSTONE_{}", flag.to_uppercase().replace('-', "_"));
                    assert_eq!(argument.get_env(), Some(expected.as_ref()), "--{flag}");
                }
            }
            commands.extend(command.get_subcommands().cloned());
        }
    }
}
