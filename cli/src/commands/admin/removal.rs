//! `admin delete-account` and `remove-world`, which ask first.

use std::io::{self, Write};

use waystone_admin::{ActionLog, StoreAdmin};

use super::Output;
use crate::failure::{Failure, usage};

pub(super) async fn delete_account(
    admin: &StoreAdmin,
    name: &str,
    yes: bool,
    log: &ActionLog,
    output: &Output,
) -> Result<(), Failure> {
    let (name, worlds) = admin.account_to_delete(name).await?;
    let characters = match &worlds[..] {
        [] => String::new(),
        worlds => format!(", with all that they have in {}", worlds.join(" and ")),
    };
    if !yes {
        confirm(&format!("Delete the account of {name} for good{characters}?"))?;
    }
    let deleted = log.record(["delete-account", &name, ""], admin.delete_account(&name)).await?;
    output.show(&deleted, format!("Deleted the account of {name}{characters}."))
}

pub(super) async fn remove_world(
    admin: &StoreAdmin,
    name: &str,
    yes: bool,
    log: &ActionLog,
    output: &Output,
) -> Result<(), Failure> {
    let world = admin.world_to_remove(name).await?;
    if !yes {
        confirm(&format!(
            "Remove {world} for good, with all of its characters, guilds and things?"
        ))?;
    }
    let removed = log.record(["remove-world", &world, ""], admin.remove_world(&world)).await?;
    output.show(&removed, format!("Removed {world}, which had {} characters.", removed.characters))
}

fn confirm(question: &str) -> Result<(), Failure> {
    write!(io::stderr(), "{question} [y/N] ")?;
    let mut answer = String::new();
    if io::stdin().read_line(&mut answer)? == 0 {
        return Err(usage("there was no answer, so nothing was changed; in a script, add --yes"));
    }
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(Failure::Failed("nothing was changed".to_owned())),
    }
}
