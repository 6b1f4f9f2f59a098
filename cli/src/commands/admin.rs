use clap::{Args, Subcommand};
use waystone_admin::{Admin, Row, table};

use crate::{
    cluster::Inside,
    failure::{Failure, print},
};

#[derive(Args)]
#[command(mut_args = |argument: clap::Arg| argument.global(true))]
pub(crate) struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print JSON
    #[arg(long, env = "WAYSTONE_JSON", value_parser = clap::builder::BoolishValueParser::new())]
    json: bool,
    #[command(flatten)]
    inside: Inside,
}

#[derive(Subcommand)]
enum Command {
    /// List the zones that are up
    Zones,
    /// List who is playing, and where
    Players,
    /// Have a zone move its players to other layers of its land, and exit
    Drain {
        /// Its id, as `zones` lists it
        zone: String,
    },
}

pub(crate) async fn run(arguments: Arguments) -> Result<(), Failure> {
    let cluster = arguments.inside.cluster()?;
    let admin = Admin { directory: cluster.directory()?, secret: cluster.secret()? };
    match arguments.command {
        Command::Zones => show(&admin.zones().await?, arguments.json),
        Command::Players => show(&admin.players().await?, arguments.json),
        Command::Drain { zone } => {
            admin.drain(&zone).await?;
            let done = serde_json::json!({ "id": zone, "state": "draining" });
            print(if arguments.json {
                done.to_string()
            } else {
                format!("{zone} is draining, and will exit when it is empty.")
            })
        }
    }
}

fn show(rows: &[impl Row], json: bool) -> Result<(), Failure> {
    print(if json { serde_json::to_string_pretty(rows)? } else { table(rows) })
}
