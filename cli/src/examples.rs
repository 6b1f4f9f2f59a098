//! The examples at the foot of each command's help.

use std::fmt::Write;

use clap::Command;

/// Each example's description, and its arguments after `waystone`.
type Examples = &'static [(&'static str, &'static str)];

const BARE: Examples = &[
    ("Start a cluster here, and play in it", ""),
    ("The same, with friends on your network", "--lan"),
    ("Join a friend", "play --gateway '192.168.1.20#FINGERPRINT'"),
    ("See any command's flags and examples", "help bots"),
];

const OF_COMMANDS: &[(&str, Examples)] = &[
    (
        "local",
        &[
            ("Open it to your network, and print the address to give out", "local --lan"),
            (
                "Two worlds, each with two Ashlands",
                "local --worlds Ember,Frost --layers Ashlands=2",
            ),
            ("A second cluster beside the usual one", "local --data ./scratch --port 0"),
        ],
    ),
    (
        "gateway",
        &[(
            "Serve players elsewhere, with the stores named by variables",
            "gateway --bind 0.0.0.0 --tls-cert chain.pem --tls-key key.pem",
        )],
    ),
    (
        "zone",
        &[
            ("Add a layer to the cluster on this machine", "zone --world Ember --land Ashlands"),
            ("Wait to be given a land that is made on demand", "zone --world Ember --standby"),
            (
                "Serve players elsewhere",
                "zone --world Ember --land Meadows --bind 0.0.0.0 --port 7701 --advertise play.example.org",
            ),
        ],
    ),
    (
        "play",
        &[
            ("Join the cluster on this machine", "play"),
            ("Join one elsewhere", "play --gateway play.example.org"),
        ],
    ),
    (
        "preview",
        &[
            ("Draw the Ashlands' gate", "preview --land Ashlands --out ashlands.png"),
            ("Time the frames with 500 figures in view", "preview --land Meadows --benchmark 60"),
        ],
    ),
    (
        "console",
        &[
            ("Join the cluster on this machine, and then type `help`", "console"),
            ("Have a program play, elsewhere", "console --json --gateway play.example.org"),
        ],
    ),
    (
        "bots",
        &[
            ("Load one land", "bots --count 500 --duration 2m --land Meadows --report run.html"),
            (
                "Exit with 99 if crossing a gate is slow",
                "bots --count 200 --behaviour gates --threshold 'handoff.gap_ms.p99<100'",
            ),
        ],
    ),
    (
        "admin",
        &[
            ("Who serves which land", "admin zones"),
            ("Spread a land's players over its layers", "admin rebalance Ashlands"),
            ("Silence a player for a while", "admin mute Alice 30m"),
            ("Close for an upgrade", "admin maintenance on --in 10m --message Upgrading"),
        ],
    ),
    ("health", &[("Ask the server that has this port", "health live --metrics-port 9100")]),
    (
        "migrate",
        &[("Before starting a new release", "migrate --database-url postgres://db/waystone")],
    ),
    ("backup", &[("Of the cluster on this machine, running or not", "backup monday.db")]),
    ("restore", &[("Once that cluster has stopped", "restore monday.db")]),
    (
        "content",
        &[
            ("Write the files out", "content export my-content"),
            ("Check your edits", "content check my-content"),
            ("Play with them", "--content my-content"),
        ],
    ),
    (
        "completions",
        &[
            ("Bash", "completions bash > ~/.local/share/bash-completion/completions/waystone"),
            ("Zsh, given ~/.zfunc in its fpath", "completions zsh > ~/.zfunc/_waystone"),
            ("Fish", "completions fish > ~/.config/fish/completions/waystone.fish"),
        ],
    ),
];

pub(crate) fn add_to(parser: Command) -> Command {
    let with_examples = |command: Command, examples: Examples| {
        let heading = command.get_styles().get_header();
        let mut text = format!("{heading}Examples:{heading:#}");
        for (what, words) in examples {
            write!(text, "\n  # {what}\n  {}", format!("waystone {words}").trim_end()).ok();
        }
        command.after_help(text)
    };
    with_examples(parser, BARE).mut_subcommands(|command| {
        let found = OF_COMMANDS.iter().find(|(name, _)| *name == command.get_name());
        with_examples(command, found.map_or(&[], |(_, examples)| examples))
    })
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, error::ErrorKind};

    use super::*;
    use crate::arguments::Cli;

    #[test]
    fn every_command_has_examples_and_each_is_accepted() {
        let commands = Cli::command();
        let names = OF_COMMANDS.iter().map(|(name, _)| *name);
        assert!(commands.get_subcommands().map(Command::get_name).eq(names));

        for (_, line) in OF_COMMANDS.iter().flat_map(|(_, examples)| *examples).chain(BARE) {
            let words = line.split_whitespace().take_while(|word| *word != ">");
            let words = ["waystone"].into_iter().chain(words.map(|word| word.trim_matches('\'')));
            if let Err(error) = Cli::command().try_get_matches_from(words) {
                assert_eq!(error.kind(), ErrorKind::DisplayHelp, "{line}: {error}");
            }
        }
    }
}
