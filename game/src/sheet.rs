//! The entries of the sheet that only transactions change. They are stored, so no name may change.

use waystone_proto::{QuestId, SkillId, name_key, v1::Sheet};

use crate::land::Node;

pub const GOLD: &str = "gold";
/// All that the character has ever gained from the game, and paid to it.
pub const GOLD_MADE: &str = "gold.made";
pub const GOLD_SPENT: &str = "gold.spent";
/// An operator's gift. A zone raises the character's experience to this level's.
pub const LEAST_LEVEL: &str = "least_level";
/// A packed [`crate::Appearance`], once one has been chosen.
pub const LOOKS: &str = "looks";

/// Each entry that starts so is the Unix time at which a node can be gathered at again.
pub(crate) const NODE: &str = "node.";

pub const DAY_S: u64 = 86_400;

pub fn skill(id: SkillId) -> String {
    format!("skill.{}", id.0)
}

pub fn knows(sheet: &Sheet, id: SkillId) -> bool {
    sheet.get(&skill(id)) > 0
}

/// The last day on which the boss's daily reward was had.
pub fn rewarded_on(boss: &str) -> String {
    format!("boss.{}.day", name_key(boss))
}

pub fn kills_of(boss: &str) -> String {
    format!("boss.{}.kills", name_key(boss))
}

pub fn boss_kills(sheet: &Sheet) -> i64 {
    let kills = sheet.under("boss.").filter(|(key, _)| key.ends_with(".kills"));
    kills.fold(0, |sum, (_, kills)| sum.saturating_add(kills))
}

/// 1 from when a quest is accepted until it is handed in or abandoned.
pub fn on_quest(quest: QuestId) -> String {
    format!("quest.{}.active", quest.0)
}

/// The last day on which it was handed in.
pub fn finished_on(quest: QuestId) -> String {
    format!("quest.{}.day", quest.0)
}

pub(crate) fn had_gifts_of(quest: QuestId) -> String {
    format!("quest.{}.gifts", quest.0)
}

/// In seconds. 0 if it can be gathered at now.
pub fn regrows_in(sheet: &Sheet, node: &Node, unix_seconds: u64) -> u64 {
    sheet.get(&node.key).max(0).cast_unsigned().saturating_sub(unix_seconds)
}

/// Days begin at midnight UTC. The first is 1, as an entry that was never set is 0.
pub fn day(unix_seconds: u64) -> i64 {
    (unix_seconds / DAY_S + 1).cast_signed()
}
