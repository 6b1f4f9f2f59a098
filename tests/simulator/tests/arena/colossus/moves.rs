//! The same raid, with its zone replaced under it again and again.

use std::collections::BTreeSet;

use waystone_proto::UnitId;

use super::*;

#[test]
fn the_same_raid_with_and_without_moves_has_the_same_blows_and_the_same_end() {
    let mut live = Raid::new(&LANDS[0], WHOLE, 0);
    live.arena.holds_inputs = false;
    assert!(live.fight().is_won);
    let [(stayed, no_moves), (moved, moves)] =
        [LONGEST_WAIT, Duration::from_millis(3170)].map(|every| {
            let mut arena = Raid::new(&LANDS[0], WHOLE, 0).arena;
            let (told, moves) = arena.replay(&live.arena, every);
            let blows = told.into_iter().flatten().map(|it| (it.hits, it.heals, it.skills));
            let blows: Vec<_> = blows.filter(|it| *it != Default::default()).collect();
            let pay = |it: &Belongings| {
                (it.sheet.get(sheet::GOLD), sheet::boss_kills(&it.sheet), it.bag.totals())
            };
            ((blows, arena.belongings().into_iter().map(pay).collect::<Vec<_>>()), moves)
        });
    assert!(
        no_moves == 0 && moves > 60 && stayed.1.iter().all(|(_, kills, _)| *kills == 1),
        "{moves}"
    );
    assert_eq!(stayed.0.iter().zip(&moved.0).find(|(stayed, moved)| stayed != moved), None);
    assert!(stayed == moved);
}

#[test]
fn raiders_with_150_ms_of_round_trip_keep_their_figures_targets_and_warnings_through_a_move() {
    let mut raid = Raid::new(&LANDS[1], WHOLE, 1);
    assert_eq!(raid.next_milestone().0, Milestone::Engaged);
    let mut before = [const { None }; 5];
    let (mut moves, mut warnings_kept, mut ending) = (0, 0, None);
    for step in 1.. {
        // Five clients take a step each in a tick.
        if step % 770 == 0 {
            raid.arena.replace_zone();
        }
        raid.arena.step(|nth, client, now| {
            let scene = client.session.scene().unwrap();
            let figures: BTreeSet<UnitId> = scene
                .others()
                .filter(|it| it.is_player() || it.phase.is_some())
                .map(|it| it.state().id)
                .collect();
            let warnings: Vec<_> =
                scene.areas(now).filter(|it| it.left > TICK * 6).map(|it| it.id).collect();
            let shown: Vec<_> = scene.areas(now).map(|it| it.id).collect();
            assert!(
                figures.len() == 5 && shown.len() == BTreeSet::from_iter(&shown).len(),
                "{figures:?} {shown:?}"
            );
            if let Some((zone, target, earlier)) = before[nth].take()
                && zone != scene.zone
            {
                let earlier: Vec<u32> = earlier;
                assert!(target == scene.target && earlier.iter().all(|id| shown.contains(id)));
                (moves, warnings_kept) = (moves + 1, warnings_kept + earlier.len());
            }
            let zone = scene.zone.clone();
            let (raider, idle) = &mut raid.raiders[nth];
            *idle += TICK;
            if *idle >= THINK_EVERY {
                let seen = raider.think(&mut client.session, now).map(|(_, milestone)| milestone);
                (ending, *idle) = (seen.filter(|it| *it != Milestone::Engaged), Duration::ZERO);
            }
            before[nth] = Some((zone, client.session.scene().unwrap().target, warnings));
        });
        if ending.is_some() || raid.arena.elapsed() > LONGEST_WAIT {
            break;
        }
    }
    assert!(
        ending == Some(Milestone::Killed) && moves > 100 && warnings_kept > 10,
        "{ending:?} {moves} {warnings_kept}"
    );
}
