//! Long rehearsals on real servers, for docs/failures.md. `tests/hosts` and `tests/rollout` run them.

#![expect(clippy::unwrap_used, reason = "it fails as a test does")]

mod bots;
mod faults;
mod hosts;
mod migration;
mod rollout;
mod site;
#[path = "../cluster/support/mod.rs"]
#[expect(dead_code, unused_imports, unused_macros, reason = "it is the cluster tests' too")]
mod support;

use std::{
    process::{Command, ExitCode},
    time::SystemTime,
};

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["hosts", faults @ ..] => hosts::run(faults),
        ["rollout", old_binary] => rollout::run(old_binary),
        _ => {
            eprintln!("run tests/hosts or tests/rollout");
            ExitCode::from(2)
        }
    }
}

/// With the time, to be set beside the servers' logs.
fn announce(what: &str) {
    eprintln!("{} {what}", humantime::format_rfc3339_millis(SystemTime::now()));
}

/// `outer`, with the arguments and the environment of `inner`.
fn like(mut outer: Command, inner: &Command) -> Command {
    outer.args(inner.get_args());
    for (name, value) in inner.get_envs() {
        match value {
            Some(value) => outer.env(name, value),
            None => outer.env_remove(name),
        };
    }
    outer
}
