//! Transactions, and their ledger.

use waystone_game::{
    Content,
    objects::ObjectTree,
    sheet,
    transaction::{Holdings, Transaction},
};
use waystone_proto::{CharacterId, ObjectId, ZoneId, v1::Denial};
use waystone_records::{LedgerLine, MapPart, Participant, Transact, Transacted};

use super::{Commit, Database, ground_of};
use crate::Guard;

impl Database {
    pub fn transact(
        &mut self,
        write: &Transact,
        zone: &ZoneId,
        land: &str,
        content: &Content,
    ) -> Transacted {
        let Transact { transaction, participants, roots, copy } = write;
        let land = &ground_of(land, *copy);
        let is_held =
            |it: &&Participant| !self.is_fenced(it.character, it.stamp, Guard::TransactionEpoch);
        let held = || participants.iter().filter(is_held);
        let characters =
            held().map(|it| (it.character, self.row(it.character).belongings.clone())).collect();
        let mut map = self.map(land);
        let guard = if transaction.reason() == "loot" {
            Guard::RewardStamp
        } else {
            Guard::TransactionStamp
        };
        if held().any(|it| self.is_overtaken(it.character, it.stamp, guard)) {
            let ground = lying(&map, &write.touches());
            return Transacted { result: Ok(()), holdings: Holdings { characters, ground } };
        }

        let unlocked = self.earlier_maps.get(land).filter(|_| !self.has(Guard::TransactionRereads));
        let before = Holdings { characters, ground: lying(unlocked.unwrap_or(&map), roots) };
        let is_felled = transaction.felled_trees().any(|tree| map.stumps.contains(&tree));
        let milestone =
            |who| transaction.milestone().map(|(copy, milestone)| (copy, milestone, who));
        let milestones: Vec<_> = transaction.characters().filter_map(milestone).collect();
        let is_had = milestones.iter().any(|it| self.milestones.contains(it));
        let after = match transaction.apply(&before, content) {
            Ok(after) if !is_felled && !is_had => after,
            refused => {
                return Transacted { result: refused.and(Err(Denial::Gone)), holdings: before };
            }
        };

        before.ground.lying().for_each(|(root, _)| map.things.remove(root.id));
        map.things.extend(after.ground.iter());
        map.stumps.extend(transaction.felled_trees());
        if self.has(Guard::MilestoneStored) {
            self.milestones.extend(milestones);
        }
        self.reserve_loot(&mut map, &content.rules);
        if map != self.map(land) {
            self.earlier_maps.insert(land.to_owned(), self.map(land));
            self.maps.insert(land.to_owned(), map);
        }
        self.record(transaction, &before, &after, zone);
        for &Participant { character, stamp, ref state } in participants {
            self.commits.push(Commit::Transacted(character, stamp, transaction.reason()));
            self.store(character, stamp, state);
        }
        Transacted { result: Ok(()), holdings: after }
    }

    pub(super) fn pay(
        &mut self,
        payer: CharacterId,
        fare: &Transaction,
        zone: &ZoneId,
        content: &Content,
    ) -> Result<(), Denial> {
        let characters = [(payer, self.row(payer).belongings.clone())].into();
        let before = Holdings { characters, ..Holdings::default() };
        self.record(fare, &before, &fare.apply(&before, content)?, zone);
        Ok(())
    }

    /// Stores each character's belongings and ledger line.
    fn record(
        &mut self,
        transaction: &Transaction,
        before: &Holdings,
        after: &Holdings,
        zone: &ZoneId,
    ) {
        for (character, belongings) in &after.characters {
            let mut belongings = belongings.clone();
            if !self.has(Guard::SpendingCounted) {
                belongings.sheet.set(sheet::GOLD_SPENT, 0);
            }
            self.row_mut(*character).belongings = belongings;
        }
        let (at_ms, reason) = (self.now.as_millis() as i64, transaction.reason());
        for (character, entry) in transaction.ledger_entries(before, after) {
            let row = self.row_mut(character);
            let (reason, zone) = (reason.to_owned(), Some(zone.clone()));
            row.ledger.push(LedgerLine { at_ms, reason, zone, entry });
        }
    }
}

/// Those of `ids` that lie on the land itself, with their contents.
fn lying(map: &MapPart, ids: &[ObjectId]) -> ObjectTree {
    let roots = map.things.lying().filter(|(root, _)| ids.contains(&root.id));
    roots.flat_map(|(root, _)| map.things.family(root.id)).collect()
}
