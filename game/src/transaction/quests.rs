//! The transactions of quests. Each is made from the sheet as it was seen, and is refused if that
//! has changed, so nothing is given twice.

use waystone_proto::{CharacterId, ObjectId, v1::Denial};

use super::{BodyEffect, Step, Transaction, economy::granting};
use crate::{Journal, QuestState, content::Quest, objects::ItemOperation, sheet};

/// The ledger's reason for handing a quest in.
pub(super) const FINISH: &str = "quest";

impl Transaction {
    pub fn accept(
        character: CharacterId,
        quest: &Quest,
        journal: Journal,
        mut new_id: impl FnMut() -> ObjectId,
    ) -> Result<Self, Denial> {
        if journal.state(quest) != QuestState::Offered {
            return Err(Denial::NotOffered);
        }
        let swap = |key, from, to| Step::Swap { key, from, to, denial: Denial::NotOffered };
        let (day, had_gifts) = (sheet::finished_on(quest.id), sheet::had_gifts_of(quest.id));
        let last_day = journal.sheet.get(&day);
        let mut steps = vec![
            swap(sheet::on_quest(quest.id), 0, 1),
            swap(day, last_day, last_day),
            Step::Body(BodyEffect::ResetCounts(quest.id)),
        ];
        if !quest.gifts.is_empty() && journal.sheet.get(&had_gifts) == 0 {
            steps.push(swap(had_gifts, 0, 1));
            for gift in &quest.gifts {
                steps.extend(granting(gift.item, gift.count, &journal.content.items, &mut new_id)?);
            }
        }
        Ok(Self::new("accept", character).then_all(character, steps))
    }

    /// What is handed in goes first, so that it makes room for the rewards.
    pub fn finish(
        character: CharacterId,
        (quest, choice): (&Quest, usize),
        journal: Journal,
        mut new_id: impl FnMut() -> ObjectId,
    ) -> Result<Self, Denial> {
        match journal.state(quest) {
            QuestState::Done if choice < quest.choices.len().max(1) => {}
            QuestState::Done => return Err(Denial::BadChoice),
            QuestState::Active => return Err(Denial::QuestUnfinished),
            _ => return Err(Denial::NotOnQuest),
        }
        let key = sheet::finished_on(quest.id);
        let from = journal.sheet.get(&key);
        let mut steps = Vec::from(leaving(quest));
        steps.push(Step::Swap { key, from, to: journal.day.max(from), denial: Denial::NotOnQuest });
        steps.extend(
            quest.wanted().map(|(item, count)| Step::Item(ItemOperation::Consume(item, count))),
        );
        for reward in quest.rewards.iter().chain(quest.choices.get(choice)) {
            steps.extend(granting(reward.item, reward.count, &journal.content.items, &mut new_id)?);
        }
        steps.push(Step::Body(BodyEffect::Experience(quest.experience)));
        Ok(Self::new(FINISH, character)
            .then_all(character, steps)
            .earning(character, quest.gold.into()))
    }

    /// Whatever it gave stays the character's.
    pub fn abandon(character: CharacterId, quest: &Quest) -> Self {
        Self::new("abandon", character).then_all(character, leaving(quest))
    }
}

fn leaving(quest: &Quest) -> [Step; 2] {
    [
        Step::Swap { key: sheet::on_quest(quest.id), from: 1, to: 0, denial: Denial::NotOnQuest },
        Step::Body(BodyEffect::ResetCounts(quest.id)),
    ]
}
