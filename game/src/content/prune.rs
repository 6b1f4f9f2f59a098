//! Mixing a designer's files with built-in ones.
//!
//! Each release adds to the built-in files, and a designer's own file, made from an earlier one,
//! lacks what they add. So a built-in file does without whatever it can do without.

use std::collections::BTreeSet;

use waystone_proto::{content as schema, same_name};

use super::check::Flaw;

pub(super) fn prune(content: &mut schema::Content, is_built_in: impl Fn(&str) -> bool) {
    let items = &content.items.get_or_insert_default().item;
    let npcs = &content.npcs.get_or_insert_default().npc;
    let monsters = &mut content.monsters.get_or_insert_default().monster;
    let skills = &mut content.skills.get_or_insert_default().skill;
    let lands = &mut content.lands.get_or_insert_default().land;
    let has_item = |id| items.iter().any(|item| item.id == id);

    if is_built_in("monsters") {
        let is_needed = |name: &str| {
            let camps = lands.iter().flat_map(|land| &land.camp_monster).map(|it| &it.monster);
            camps.chain(lands.iter().map(|land| &land.first_monster)).any(|it| same_name(it, name))
        };
        monsters.retain(|monster| has_item(monster.weapon) || is_needed(&monster.name));
    }
    let names: Vec<_> = monsters.iter().map(|monster| monster.name.clone()).collect();
    let has_monster = |name: &str| names.iter().any(|it| same_name(it, name));
    if is_built_in("skills") {
        skills.retain(|skill| skill.summon.as_ref().is_none_or(|it| has_monster(&it.monster)));
    }
    if is_built_in("monsters") {
        let has_skill = |name: &String| skills.iter().any(|skill| same_name(&skill.name, name));
        for monster in monsters {
            monster.loot.retain(|loot| has_item(loot.item));
            monster.skill.retain(has_skill);
            if let Some(boss) = &mut monster.boss {
                boss.daily_loot.retain(|loot| has_item(loot.item));
                boss.phase.iter_mut().for_each(|phase| phase.skill.retain(has_skill));
            }
        }
    }
    if is_built_in("lands") {
        for land in lands {
            land.lair.retain(|lair| has_monster(&lair.monster));
            // An empty file is a mistake, and must still be reported as one.
            land.npc.retain(|placed| {
                npcs.is_empty() || npcs.iter().any(|npc| same_name(&npc.name, &placed.name))
            });
        }
    }
}

/// Drops each built-in quest, recipe, ware, node, dungeon and resident of a landmark that has a flaw.
/// False if there was none. Others may have relied on them, so the content must then be checked again.
pub(super) fn drop_flawed(
    content: &mut schema::Content,
    flaws: &[Flaw],
    is_built_in: impl Fn(&str) -> bool,
) -> bool {
    let lands = &mut content.lands.get_or_insert_default().land;
    let depth = |flaw: &Flaw| match (flaw.file, &flaw.path[..]) {
        ("lands", [(_, land), ..]) if lands[*land].dungeon.is_some() => Some(1),
        ("quests" | "recipes", [_, ..]) => Some(1),
        ("npcs", [_, ("ware", _), ..]) | ("lands", [_, ("nodes", _), ..]) => Some(2),
        ("lands", [_, ("landmark", _), ("npc" | "guard", _), ..]) => Some(3),
        _ => None,
    };
    let flawed = flaws.iter().filter(|flaw| is_built_in(flaw.file));
    let paths: BTreeSet<_> = flawed.filter_map(|flaw| Some(&flaw.path[..depth(flaw)?])).collect();
    let quests = &mut content.quests.get_or_insert_default().quest;
    let recipes = &mut content.recipes.get_or_insert_default().recipe;
    let npcs = &mut content.npcs.get_or_insert_default().npc;
    // The last first, so that the places of the others hold.
    for path in paths.iter().rev() {
        match **path {
            [("quest", quest)] => drop(quests.remove(quest)),
            [("land", dungeon)] => drop(lands.remove(dungeon)),
            [(_, recipe)] => drop(recipes.remove(recipe)),
            [(_, npc), ("ware", ware)] => drop(npcs[npc].ware.remove(ware)),
            [(_, land), (_, nodes)] => drop(lands[land].nodes.remove(nodes)),
            [(_, land), (_, at), ("npc", npc)] => drop(lands[land].landmark[at].npc.remove(npc)),
            [(_, land), (_, at), (_, guard)] => drop(lands[land].landmark[at].guard.remove(guard)),
            _ => unreachable!("no path is deeper than three"),
        }
    }
    let is_orphan = |quest: &schema::Quest, all: &[schema::Quest]| {
        quest.after.iter().any(|name| all.iter().all(|other| other.name != *name))
    };
    while !paths.is_empty()
        && is_built_in("quests")
        && let Some(orphan) = quests.iter().position(|quest| is_orphan(quest, quests))
    {
        quests.remove(orphan);
    }
    !paths.is_empty()
}
