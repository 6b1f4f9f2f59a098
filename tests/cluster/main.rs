//! Tests that cross crates: the real binary, real processes and real servers.
#![cfg(unix)]
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

#[macro_use]
mod support;

mod accounts;
mod admission;
mod audit;
mod backups;
mod backups_under_load;
mod bots;
mod certificates;
mod chaos;
mod content;
mod contracts;
mod crashes;
mod draining;
mod duels;
mod dungeons;
mod fidelity;
mod fighting;
mod front_page;
#[cfg(target_os = "linux")]
mod full_disk;
mod guilds;
mod lan;
mod layering;
mod layers;
mod leaks;
mod litter;
mod load_accounts;
mod load_faults;
mod load_runs;
mod looks;
mod market;
mod membership;
mod mixed_content;
mod monitoring;
mod moves;
mod networks;
mod nodes;
mod objects;
mod on_demand;
mod outages;
mod parties;
mod people;
mod plans;
mod poolers;
mod probes;
mod processes;
mod proof;
mod quests;
mod queues;
mod raids;
mod redis;
mod refusals;
mod releases;
mod removal;
mod restores;
mod secured;
mod skills;
mod store_health;
mod store_tls;
mod stories;
mod telemetry;
mod timers;
mod trip;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
mod wire;
mod worlds;
