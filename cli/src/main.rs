//! The one binary: it reads the command line and wires the crates together.

mod arguments;
mod cluster;
mod commands;
mod content;
mod credentials;
mod examples;
mod failure;
mod files;
mod lan;
mod ports;
mod secrets;
mod stop;
mod values;
mod web;

use std::process::ExitCode;

use waystone_telemetry::Telemetry;

use arguments::Cli;
use failure::{Failure, usage};

/// mimalloc keeps objects of one size together, and a zone's time goes mostly on cache misses.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match run(Cli::read()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

fn run(cli: Cli) -> Result<(), Failure> {
    secrets::refuse_misplaced()?;
    let runtime = tokio::runtime::Runtime::new()?;
    let _inside = runtime.enter();
    let telemetry = Telemetry::start(&cli.logs(), cli.service()).map_err(usage)?;
    commands::run(cli, &runtime, &telemetry)
}
