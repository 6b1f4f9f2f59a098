//! Trying many seeds.

use std::{
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    thread,
};

use crate::run::{Counts, Settings, simulate};

/// On every core, until the lowest seed that fails is known.
pub fn search(seeds: std::ops::Range<u64>, settings: Settings) -> Result<Counts, (u64, String)> {
    let (next, end) = (AtomicU64::new(seeds.start), AtomicU64::new(seeds.end));
    let outcomes = Mutex::new(Vec::new());
    let work = || {
        while let seed = next.fetch_add(1, Ordering::Relaxed)
            && seed < end.load(Ordering::Relaxed)
        {
            let outcome = simulate(seed, settings);
            if outcome.is_err() {
                end.fetch_min(seed, Ordering::Relaxed);
            }
            outcomes.lock().unwrap_or_else(PoisonError::into_inner).push((seed, outcome));
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    let mut outcomes = outcomes.into_inner().unwrap_or_else(PoisonError::into_inner);
    outcomes.sort_by_key(|(seed, _)| *seed);
    outcomes.into_iter().try_fold(Counts::default(), |sum, (seed, outcome)| {
        Ok(sum.plus(outcome.map_err(|violation| (seed, violation))?))
    })
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use crate::Guard;

    #[test]
    fn a_quick_batch_breaks_no_invariant() {
        let counts = search(0..200, Settings::default()).unwrap();
        let kinds = [
            "trips",
            "item moves",
            "potions drunk",
            "recalls",
            "kills paid",
            "shared boss kills",
            "daily rewards",
            "rewards on a second day",
            "bosses killed again that day in another layer",
            "loot taken by its owner",
            "skills learnt",
            "skills used",
            "dodges",
            "faults",
            "rejoins",
            "fenced bodies",
            "late commits",
            "waits in the queue",
            "standbys woken",
            "unsettled checkpoints",
            "purchases",
            "sales",
            "sales undone",
            "things crafted",
            "quests rewarded",
            "sides of trades",
            "changes to parties",
            "arrivals beside a companion",
            "copies entered",
            "copies entered with their boss dead",
            "dungeon bosses paid for",
            "lines through inboxes",
            "fights carried",
            "calm groups moved",
            "monsters that changed zone",
            "faults in the middle of a move",
        ];
        assert!(counts.of("fights lost") > 5 && counts.of("lands given up") > 5, "{counts}");
        for kind in kinds {
            assert!(counts.of(kind) > 25, "too few {kind} to mean much: {counts}");
        }
    }

    #[test]
    fn a_seed_replays_exactly() {
        let [first, again, other] = [7, 7, 8].map(|seed| simulate(seed, Settings::default()));
        assert!(first == again && first != other);
    }

    #[test]
    fn taking_out_any_guard_is_caught() {
        for guard in Guard::value_variants() {
            let check = match guard {
                Guard::RewardStamp => "was paid for a kill that is not owed",
                Guard::RewardWaits => "was never paid for",
                Guard::DayOnRow => "had a second daily reward in one day",
                Guard::TimeOfDay => "had no daily reward",
                Guard::SkillOnRow => "paid twice for",
                Guard::SpendingCounted => "gold",
                Guard::LootReserved => "took loot that was reserved",
                Guard::PlaceSwap => "was split from its party",
                Guard::MilestoneStored => "was paid twice in one copy",
                _ => "",
            };
            // In some seeds another check is the first to notice.
            let (mut from, settings) = (0, Settings { without: Some(*guard), narrates: false });
            let seed = loop {
                match search(from..2000, settings) {
                    Ok(_) => panic!("nothing breaks as it should without {guard:?}"),
                    Err((seed, violation)) if violation.contains(check) => break seed,
                    Err((seed, _)) => from = seed + 1,
                }
            };
            println!("{guard:?} is caught at seed {seed}");
            assert!(
                simulate(seed, Settings::default()).is_ok(),
                "seed {seed} fails even with {guard:?}"
            );
        }
    }
}
