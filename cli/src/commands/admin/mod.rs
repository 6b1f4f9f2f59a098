mod grammar;

use std::fmt::Display;

use clap::Args;
use serde::Serialize;
use serde_json::json;
use waystone_admin::{GuildText, StoreAdmin, Term, table};

use crate::{
    cluster::ClusterFlags,
    failure::{Failure, print},
};
use grammar::{Account, Command, Sanction, StoreCommand};

#[derive(Args)]
#[command(mut_args = |argument: clap::Arg| argument.global(true))]
pub(crate) struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print JSON
    #[arg(long, env = "WAYSTONE_JSON", value_parser = clap::builder::BoolishValueParser::new())]
    json: bool,
    #[command(flatten)]
    cluster_flags: ClusterFlags,
}

struct Output {
    json: bool,
}

impl Output {
    fn show(&self, fields: &impl Serialize, text: impl Display) -> Result<(), Failure> {
        if self.json { print(serde_json::to_string_pretty(fields)?) } else { print(text) }
    }

    fn moderated(&self, name: &str, state: &str, online: bool) -> Result<(), Failure> {
        self.show(&moderation(name, state, online), format!("{name} is {state}."))
    }

    fn sanctioned(&self, sanction: &Sanction, state: &str, online: bool) -> Result<(), Failure> {
        let (name, term) = (&sanction.name, sanction.term());
        self.show(&moderation(name, state, online), format!("{name} is {state} {term}."))
    }
}

fn moderation(name: &str, state: &str, online: bool) -> impl Serialize {
    json!({ "name": name, "state": state, "online": online })
}

pub(crate) async fn run(arguments: Arguments) -> Result<(), Failure> {
    let (cluster, output) = (arguments.cluster_flags.cluster()?, Output { json: arguments.json });
    match arguments.command {
        Command::Zones => {
            let zones = cluster.admin()?.zones().await?;
            output.show(&zones, table(&zones))
        }
        Command::Players => {
            let players = cluster.admin()?.players().await?;
            output.show(&players, table(&players))
        }
        Command::Drain { zone } => {
            cluster.admin()?.drain(&zone).await?;
            output.show(
                &json!({ "id": zone, "state": "draining" }),
                format!("{zone} is draining, and will exit when it is empty."),
            )
        }
        Command::Rebalance { land, world } => {
            let done = cluster.admin()?.rebalance(&land, world.as_deref()).await?;
            let layers =
                done.layers.iter().map(|layer| format!("\n{} has {}", layer.id, layer.players));
            output
                .show(&done, format!("Moved {} players.{}", done.moved, layers.collect::<String>()))
        }
        Command::StoreCommand(command) => {
            run_store_command(&cluster.store_admin().await?, command, &output).await
        }
    }
}

async fn run_store_command(
    store_admin: &StoreAdmin,
    command: StoreCommand,
    output: &Output,
) -> Result<(), Failure> {
    match command {
        StoreCommand::Servers => {
            let (servers, own) =
                (store_admin.servers().await?, store_admin.admin.secret.fingerprints());
            output.show(&servers, format!("{}\nThis command holds {own}.", table(&servers)))
        }
        StoreCommand::Audit => {
            let audit = store_admin.audit().await?;
            output.show(&audit, &audit)?;
            if audit.clean {
                Ok(())
            } else if audit.faults.is_empty() {
                Err(Failure::Failed("the audit is incomplete: a zone did not answer".to_owned()))
            } else {
                Err(Failure::Failed("the audit found faults".to_owned()))
            }
        }
        StoreCommand::Show(who) => {
            let profile = store_admin.show(&who.name, who.world.as_deref()).await?;
            output.show(&profile, &profile)
        }
        StoreCommand::History { who, object, since } => {
            let history =
                store_admin.history(&who.name, who.world.as_deref(), object, since).await?;
            output.show(&history, &history)
        }
        StoreCommand::Give { who, item_id, count } => {
            let gift = store_admin.give(&who.name, who.world.as_deref(), item_id, count).await?;
            output.show(
                &gift,
                format!("Gave {} {count} x {}, in {}.", gift.name, gift.item_name, gift.world),
            )
        }
        StoreCommand::Grant { who, gold, level, skill } => {
            let what = (gold.unwrap_or(0), level, &skill[..]);
            let now = store_admin.grant(&who.name, who.world.as_deref(), what).await?;
            let level =
                level.map(|level| format!(", is at least level {level},")).unwrap_or_default();
            let skills =
                if now.skills.is_empty() { "no skill".into() } else { now.skills.join(", ") };
            let (name, gold, world) = (&now.name, now.gold, &now.world);
            output.show(
                &now,
                format!("In {world}, {name} has {gold} gold{level} and knows {skills}."),
            )
        }
        StoreCommand::Teleport { who, land, x, z } => {
            let moved = store_admin.teleport(&who.name, who.world.as_deref(), &land, x, z).await?;
            let when = if moved.online { "is" } else { "will start" };
            output.show(&moved, format!("{} {when} at {x}, {z} in the {}.", moved.name, moved.land))
        }
        StoreCommand::Announce { text, world } => {
            let worlds = store_admin.announce(world.as_deref(), &text.join(" ")).await?;
            output
                .show(&json!({ "worlds": worlds }), format!("Announced in {}.", worlds.join(", ")))
        }
        StoreCommand::Kick(Account { name }) => {
            output.moderated(&name, "logged out", store_admin.kick(&name).await?)
        }
        StoreCommand::Mute(sanction) => {
            let online = store_admin.mute(&sanction.name, sanction.term()).await?;
            output.sanctioned(&sanction, "muted", online)
        }
        StoreCommand::Unmute(Account { name }) => {
            output.moderated(&name, "not muted", store_admin.mute(&name, Term::LIFTED).await?)
        }
        StoreCommand::Ban { sanction, reason } => {
            let online =
                store_admin.ban(&sanction.name, sanction.term(), reason.as_deref()).await?;
            output.sanctioned(&sanction, "banned", online)
        }
        StoreCommand::Unban(Account { name }) => {
            output.moderated(&name, "not banned", store_admin.ban(&name, Term::LIFTED, None).await?)
        }
        StoreCommand::ResetPassword(Account { name }) => {
            let password = store_admin.reset_password(&name).await?;
            output.show(&json!({ "name": name, "password": password }), &password)
        }
        StoreCommand::Guilds { world } => {
            let guilds = store_admin.guilds(world.as_deref()).await?;
            output.show(&guilds, table(&guilds))
        }
        StoreCommand::RenameGuild { which, name, tag, message } => {
            let [name, tag, message] = [&name, &tag, &message].map(Option::as_deref);
            let (guild, text) = (which.guild.join(" "), GuildText { name, tag, message });
            let guild = store_admin.rename_guild(&guild, which.world.as_deref(), text).await?;
            output.show(&guild, table(std::slice::from_ref(&guild)))
        }
        StoreCommand::DisbandGuild(which) => {
            let guild =
                store_admin.disband_guild(&which.guild.join(" "), which.world.as_deref()).await?;
            let (name, world, members) = (&guild.name, &guild.world, guild.members);
            output
                .show(&guild, format!("Disbanded {name} of {world}, which had {members} members."))
        }
        StoreCommand::RemoveTestAccounts => {
            let cleared = store_admin.remove_test_accounts().await?;
            output.show(&cleared, &cleared)
        }
    }
}
