//! The figures of docs/performance.md. `tests/measure` runs it.

#![expect(clippy::unwrap_used, reason = "it fails as a test does")]

mod baseline;
mod copies;
mod cost;
mod deploys;
mod fidelity;
mod island;
mod load;
mod previous;
mod runs;
#[path = "../cluster/support/mod.rs"]
#[expect(dead_code, unused_imports, unused_macros, reason = "it is the cluster tests' too")]
mod support;
mod table;
mod usage;

use std::process::ExitCode;

use table::Table;

/// The binary's own, as the zone's machine runs in this process too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Run = fn(&mut Table);

const RUNS: [(&str, Run); 18] = [
    ("cost", cost::cost),
    ("previous", previous::previous),
    ("full", cost::full),
    ("mix", runs::mix),
    ("lossy", runs::lossy),
    ("fidelity", runs::fidelity),
    ("crowd", runs::crowd),
    ("gates", runs::gates),
    ("island", runs::island),
    ("overload", runs::overload),
    ("items", runs::items),
    ("market", runs::market),
    ("raid", runs::raid),
    ("dungeon", runs::dungeon),
    ("copies", runs::copies),
    ("deploy", deploys::deploy),
    ("fleet", cost::fleet),
    ("soak", runs::soak),
];

fn main() -> ExitCode {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let names = RUNS.map(|(name, _)| name);

    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no run called {unknown:?}; there are {}", names.join(", "));
        return ExitCode::from(2);
    }
    let mut table = Table::default();
    for (name, run) in RUNS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            eprintln!("measuring {name}");
            run(&mut table);
        }
    }
    print!("{table}");
    if table.has_missed { ExitCode::from(99) } else { ExitCode::SUCCESS }
}
