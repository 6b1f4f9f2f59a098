//! Everything that a character gains, loses or moves is a [`Transaction`], which happens whole or not at all.
//!
//! Its rule is one pure function, [`Transaction::apply`]. A zone runs it on what it remembers, to
//! refuse quickly. The database runs it again on the rows that it has locked, and that answer counts.

mod economy;
mod gains;
mod ledger;
mod quests;
#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use waystone_proto::{
    CharacterId, CopyId, ItemId, Milestone, ObjectId, QuestId, TreeId,
    v1::{Denial, Sheet},
};

pub use economy::Offer;
pub use gains::Grant;

use crate::{
    Content,
    content::{Potion, Rules},
    objects::{ItemOperation, ObjectTree},
};

#[derive(Debug, Clone, PartialEq)]
pub struct Transaction {
    reason: &'static str,
    /// Never empty.
    characters: BTreeSet<CharacterId>,
    steps: Vec<(CharacterId, Step)>,
    milestone: Option<(CopyId, Milestone)>,
}

/// Something that one character does, or has done to it.
#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    /// The characters share the ground, so one can take what another has just put down.
    Item(ItemOperation),
    /// Adds to an entry of the sheet. It is refused if that would go below 0 or overflow.
    Adjust { key: String, by: i64, denial: Denial },
    /// Sets an entry of the sheet. It is refused unless the entry is lower, so it happens once.
    Raise { key: String, to: i64, denial: Denial },
    /// Sets an entry of the sheet. It is refused unless the entry is still as it was seen.
    Swap { key: String, from: i64, to: i64, denial: Denial },
    /// Is stored with the transaction, and shows once it has committed.
    Body(BodyEffect),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum BodyEffect {
    Drink(Potion),
    Experience(u32),
    Crafted(ItemId, u32),
    ResetCounts(QuestId),
}

/// What a character owns. Only a transaction changes it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Belongings {
    /// With the bank.
    pub bag: ObjectTree,
    pub sheet: Sheet,
}

/// All that one transaction may change.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Holdings {
    pub characters: BTreeMap<CharacterId, Belongings>,
    /// The things on the ground that it touches, each with all of its contents.
    pub ground: ObjectTree,
}

impl Transaction {
    /// `reason` is the ledger's word for it. With no steps, it only reads the character's belongings.
    pub fn new(reason: &'static str, character: CharacterId) -> Self {
        Self { reason, characters: [character].into(), steps: Vec::new(), milestone: None }
    }

    /// A transaction of one operation.
    pub fn of(reason: &'static str, character: CharacterId, operation: ItemOperation) -> Self {
        Self::new(reason, character).then(character, Step::Item(operation))
    }

    #[must_use]
    pub fn then(mut self, character: CharacterId, step: Step) -> Self {
        self.characters.insert(character);
        self.steps.push((character, step));
        self
    }

    #[must_use]
    pub fn then_all(self, character: CharacterId, steps: impl IntoIterator<Item = Step>) -> Self {
        steps.into_iter().fold(self, |transaction, step| transaction.then(character, step))
    }

    /// The milestone is stored with it, and it is refused to anyone who has had that one already.
    #[must_use]
    pub fn once(self, copy: CopyId, milestone: Milestone) -> Self {
        Self { milestone: Some((copy, milestone)), ..self }
    }

    pub fn milestone(&self) -> Option<(CopyId, Milestone)> {
        self.milestone
    }

    pub fn reason(&self) -> &'static str {
        self.reason
    }

    /// In order of id, which is the order that they are locked in.
    pub fn characters(&self) -> impl Iterator<Item = CharacterId> + Clone {
        self.characters.iter().copied()
    }

    /// Every object that it names or may make.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.operations().flat_map(ItemOperation::subjects)
    }

    pub fn felled_trees(&self) -> impl Iterator<Item = TreeId> {
        self.operations().filter_map(|operation| match operation {
            ItemOperation::Fell { tree, .. } => Some(*tree),
            _ => None,
        })
    }

    pub fn body_effects(&self, character: CharacterId) -> impl Iterator<Item = BodyEffect> {
        self.steps.iter().filter_map(move |step| match step {
            (whose, Step::Body(effect)) if *whose == character => Some(*effect),
            _ => None,
        })
    }

    /// To that entry of all its characters' sheets together.
    pub fn added_to(&self, entry: &str) -> i64 {
        self.steps.iter().fold(0, |sum, (_, step)| match step {
            Step::Adjust { key, by, .. } if key == entry => sum.saturating_add(*by),
            _ => sum,
        })
    }

    pub fn finishes_a_quest(&self) -> bool {
        self.reason == quests::FINISH
    }

    /// How long the things that it leaves on the ground last.
    pub fn ground_life(&self, rules: &Rules) -> Duration {
        if self.is_loot() { rules.loot_life } else { rules.dropped_life }
    }

    pub fn is_loot(&self) -> bool {
        self.operations()
            .any(|operation| matches!(operation, ItemOperation::Loot(_) | ItemOperation::Award(..)))
    }

    pub fn apply(&self, before: &Holdings, content: &Content) -> Result<Holdings, Denial> {
        if !self.characters().all(|character| before.characters.contains_key(&character)) {
            return Err(Denial::OnTheMove);
        }
        let Holdings { mut characters, mut ground } = before.clone();
        for (character, step) in &self.steps {
            let Belongings { bag, sheet } = characters.entry(*character).or_default();
            match step {
                Step::Item(operation) => {
                    let is_anothers = |id| ground.owner(id).is_some_and(|it| it != *character);
                    let mut named = operation.subjects().into_iter();
                    if named.any(|id| bag.get(id).is_none() && is_anothers(id)) {
                        return Err(Denial::NotYours);
                    }
                    // A zone's copy of the ground may be stale, so the bag wins if both have an object.
                    let lying = ground.iter().filter(|(object, _)| bag.get(object.id).is_none());
                    let after =
                        ObjectTree::from_iter(bag.iter().chain(lying)).after(operation, content)?;
                    *bag = after.carried().into_iter().chain(after.banked()).collect();
                    ground = after.on_land().collect();
                }
                Step::Adjust { key, by, denial } => {
                    let sum = sheet.get(key).checked_add(*by).filter(|sum| *sum >= 0);
                    set(sheet, key, sum.ok_or(*denial)?)?;
                }
                Step::Raise { key, to, denial } if sheet.get(key) >= *to => return Err(*denial),
                Step::Swap { key, from, denial, .. } if sheet.get(key) != *from => {
                    return Err(*denial);
                }
                Step::Raise { key, to, .. } | Step::Swap { key, to, .. } => set(sheet, key, *to)?,
                Step::Body(_) => {}
            }
        }
        Ok(Holdings { characters, ground })
    }

    fn operations(&self) -> impl Iterator<Item = &ItemOperation> {
        self.steps.iter().filter_map(|(_, step)| match step {
            Step::Item(operation) => Some(operation),
            _ => None,
        })
    }
}

fn set(sheet: &mut Sheet, key: &str, value: i64) -> Result<(), Denial> {
    let entries = sheet.entries.len();
    sheet.set(key, value);
    let has_outgrown = sheet.entries.len() > entries.max(Sheet::MAX_ENTRIES);
    if has_outgrown { Err(Denial::TooMany) } else { Ok(()) }
}
