mod admission;
mod grammar;
mod removal;

use std::fmt::Display;

use clap::Args;
use serde::Serialize;
use serde_json::json;
use waystone_admin::{ActionLog, GuildText, StoreAdmin, Term, table};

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
    /// Who `admin log` says did this [default: USER@HOST]
    #[arg(long, env = "WAYSTONE_BY", value_name = "NAME")]
    by: Option<String>,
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
    let database = cluster.database().map_err(|_| "no usable database is named".to_owned());
    let log = ActionLog::new(database, arguments.by);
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
            log.record(["drain", &zone, ""], cluster.admin()?.drain(&zone)).await?;
            output.show(
                &json!({ "id": zone, "state": "draining" }),
                format!("{zone} is draining, and will exit when it is empty."),
            )
        }
        Command::Rebalance { land, world } => {
            let admin = cluster.admin()?;
            let entry = ["rebalance", &land, world.as_deref().unwrap_or_default()];
            let done = log.record(entry, admin.rebalance(&land, world.as_deref())).await?;
            let layers =
                done.layers.iter().map(|layer| format!("\n{} has {}", layer.id, layer.players));
            output
                .show(&done, format!("Moved {} players.{}", done.moved, layers.collect::<String>()))
        }
        Command::StoreCommand(command) => {
            run_store_command(&cluster.store_admin().await?, command, &log, &output).await
        }
    }
}

async fn run_store_command(
    store_admin: &StoreAdmin,
    command: StoreCommand,
    log: &ActionLog,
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
            let details = who.qualify(format!("{count} of item {item_id}"));
            let gift = log
                .record(
                    ["give", &who.name, &details],
                    store_admin.give(&who.name, who.world.as_deref(), item_id, count),
                )
                .await?;
            output.show(
                &gift,
                format!("Gave {} {count} x {}, in {}.", gift.name, gift.item_name, gift.world),
            )
        }
        StoreCommand::Grant { who, gold, level, skill } => {
            let numbers = [
                gold.map(|gold| format!("{gold} gold")),
                level.map(|level| format!("level {level}")),
            ];
            let details = who.qualify(
                Vec::from_iter(numbers.into_iter().flatten().chain(skill.clone())).join(", "),
            );
            let what = (gold.unwrap_or(0), level, &skill[..]);
            let now = log
                .record(
                    ["grant", &who.name, &details],
                    store_admin.grant(&who.name, who.world.as_deref(), what),
                )
                .await?;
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
            let details = who.qualify(format!("to {x}, {z} in {land}"));
            let moved = log
                .record(
                    ["teleport", &who.name, &details],
                    store_admin.teleport(&who.name, who.world.as_deref(), &land, x, z),
                )
                .await?;
            let when = if moved.online { "is" } else { "will start" };
            output.show(&moved, format!("{} {when} at {x}, {z} in the {}.", moved.name, moved.land))
        }
        StoreCommand::Announce { text, world } => {
            let (world, text) = (world.as_deref(), text.join(" "));
            let worlds = log
                .record(
                    ["announce", world.unwrap_or_default(), &text],
                    store_admin.announce(world, &text),
                )
                .await?;
            output
                .show(&json!({ "worlds": worlds }), format!("Announced in {}.", worlds.join(", ")))
        }
        StoreCommand::Kick(Account { name }) => {
            let online = log.record(["kick", &name, ""], store_admin.kick(&name)).await?;
            output.moderated(&name, "logged out", online)
        }
        StoreCommand::Mute(sanction) => {
            let (name, term) = (&sanction.name, sanction.term());
            let online =
                log.record(["mute", name, &term.to_string()], store_admin.mute(name, term)).await?;
            output.sanctioned(&sanction, "muted", online)
        }
        StoreCommand::Unmute(Account { name }) => {
            let online =
                log.record(["unmute", &name, ""], store_admin.mute(&name, Term::LIFTED)).await?;
            output.moderated(&name, "not muted", online)
        }
        StoreCommand::Ban { sanction, reason } => {
            let (name, term) = (&sanction.name, sanction.term());
            let details =
                reason.as_ref().map_or(term.to_string(), |reason| format!("{term}: {reason}"));
            let online = log
                .record(["ban", name, &details], store_admin.ban(name, term, reason.as_deref()))
                .await?;
            output.sanctioned(&sanction, "banned", online)
        }
        StoreCommand::Unban(Account { name }) => {
            let online = log
                .record(["unban", &name, ""], store_admin.ban(&name, Term::LIFTED, None))
                .await?;
            output.moderated(&name, "not banned", online)
        }
        StoreCommand::ResetPassword(Account { name }) => {
            let password = log
                .record(["reset-password", &name, ""], store_admin.reset_password(&name))
                .await?;
            output.show(&json!({ "name": name, "password": password }), &password)
        }
        StoreCommand::Guilds { world } => {
            let guilds = store_admin.guilds(world.as_deref()).await?;
            output.show(&guilds, table(&guilds))
        }
        StoreCommand::RenameGuild { which, name, tag, message } => {
            let [name, tag, message] = [&name, &tag, &message].map(Option::as_deref);
            let (guild, text) = (which.guild.join(" "), GuildText { name, tag, message });
            let edits = [("name", name), ("tag", tag), ("message", message)];
            let edits =
                edits.into_iter().filter_map(|(field, text)| Some(format!("{field}: {}", text?)));
            let rename = store_admin.rename_guild(&guild, which.world.as_deref(), text);
            let guild = log
                .record(["rename-guild", &guild, &Vec::from_iter(edits).join(", ")], rename)
                .await?;
            output.show(&guild, table(std::slice::from_ref(&guild)))
        }
        StoreCommand::DisbandGuild(which) => {
            let (guild, world) = (which.guild.join(" "), which.world.as_deref());
            let entry = ["disband-guild", &guild, world.unwrap_or_default()];
            let guild = log.record(entry, store_admin.disband_guild(&guild, world)).await?;
            let (name, world, members) = (&guild.name, &guild.world, guild.members);
            output
                .show(&guild, format!("Disbanded {name} of {world}, which had {members} members."))
        }
        StoreCommand::RemoveTestAccounts => {
            let cleared = log
                .record(["remove-test-accounts", "", ""], store_admin.remove_test_accounts())
                .await?;
            output.show(&cleared, &cleared)
        }
        StoreCommand::Log { since } => {
            let lines = store_admin.log(since).await?;
            output.show(&lines, table(&lines))
        }
        StoreCommand::Registration { mode } => {
            admission::registration(store_admin, mode, log, output).await
        }
        StoreCommand::Invite => admission::invite(store_admin, log, output).await,
        StoreCommand::Maintenance { switch } => {
            admission::maintenance(store_admin, switch, log, output).await
        }
        StoreCommand::ExportAccount(Account { name }) => {
            print(serde_json::to_string_pretty(&store_admin.export_account(&name).await?)?)
        }
        StoreCommand::DeleteAccount { name, yes } => {
            removal::delete_account(store_admin, &name, yes, log, output).await
        }
        StoreCommand::RemoveWorld { world, yes } => {
            removal::remove_world(store_admin, &world.join(" "), yes, log, output).await
        }
    }
}
