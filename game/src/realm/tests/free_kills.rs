//! A seeded search for a place, a range and a weapon that kill a monster which can do nothing about it.

use super::*;
use crate::{Route, fixtures, land::noise::Dice};

const LONGEST_CHASE_S: f32 = 60.0;

#[derive(Debug, PartialEq)]
enum Outcome {
    Answered,
    WentHome,
    Died,
}

/// A real land with only one monster, and a hero who shoots at it from one spot.
fn duel(
    land: &Arc<Land>,
    spawn: &Spawn,
    from: Vec2,
    weapon: ItemId,
    experience: u64,
) -> (Arena, UnitId) {
    let mut realm = Realm::new(land.clone(), 1);
    realm.units.clear();
    realm.minds.clear();
    let monster = realm.spawn(spawn.clone());
    let mut arena = Arena::on(realm, from, experienced(experience)).holding(weapon.0);
    arena.realm.prefer_target(arena.hero, Some(monster));
    (arena, monster)
}

/// `None` if no shot ever reaches it.
fn outcome(arena: &mut Arena, monster: UnitId, first: Input, then: Input) -> Option<Outcome> {
    let mut was_provoked = false;
    for tick in 0..(LONGEST_CHASE_S * 20.0) as u32 {
        arena.run(0.05, if was_provoked { then } else { first });
        let unit = &arena.realm[monster];
        was_provoked |= !unit.aggro.is_calm() || unit.body.is_dead();
        if unit.body.is_dead() {
            return Some(Outcome::Died);
        } else if unit.aggro.is_returning() || was_provoked && unit.aggro.is_calm() {
            return Some(Outcome::WentHome);
        } else if arena
            .log
            .iter()
            .any(|(_, it)| matches!(it, Happening::Hit(hit, _) if hit.by == monster.0))
        {
            return Some(Outcome::Answered);
        } else if !was_provoked && tick > 60 {
            return None;
        }
    }
    let Unit { name, body, aggro, weapon, .. } = &arena.realm[monster];
    let (from, land) = (arena.at(arena.hero), &arena.realm.land);
    panic!(
        "the {name} never answered {:?} from {from} in {land:?}: {aggro:?} {body:?} {weapon:?}",
        arena.hero().weapon.item
    );
}

#[test]
fn wherever_a_monster_is_shot_from_it_answers_or_goes_home_and_it_dies_only_where_it_could_have_answered()
 {
    let (mut dice, mut counts) = (Dice::new(7), [0; 4]);
    // The shipped lands have few places that cannot be got to. This one is all islets.
    let fen = r#"land { name: "Fen" look: "Mire" marsh: 1 tree_cover: 1 }"#;
    let fen = Arc::new(Content::load(&[("lands.txtpb".into(), fen.into())]).unwrap());
    let fen = Arc::new(Land::build(fen, "Fen", 1).unwrap());
    let shipped = [("Meadows", 1101), ("Ashlands", 1101), ("Ashlands", 2207), ("Mire", 3)];
    let shipped = shipped.map(|(name, seed)| (fixtures::land(name, seed), 100_000));
    for (land, attempts) in shipped.into_iter().chain([(fen, 300_000)]) {
        let is_a_monsters =
            |id| land.content.bestiary.hazards.iter().all(|it| it.weapon.item != id);
        let weapons = land.content.items.all().filter(|(id, _)| is_a_monsters(*id));
        let weapons: Vec<_> = weapons.filter_map(|(_, item)| item.weapon).collect();
        let monsters = &land.content.bestiary.monsters;
        let mut pick = |count: usize| dice.between(0.0, count as f32) as usize % count;

        for attempt in 0..attempts {
            let (kind, weapon) = (&monsters[pick(monsters.len())], weapons[pick(weapons.len())]);
            let home = Vec2::new(pick(4400) as f32, pick(4400) as f32) / 10.0 - 220.0;
            let share = 0.5 + pick(50) as f32 / 100.0;
            let way = crate::heading(Yaw(pick(65_536) as u16)) * weapon.reach * share;
            let (spawn, from) = (&Spawn::alone(kind, home), home + way);
            let is_open = (1..20).all(|part| land.is_shallow(home + way * part as f32 / 20.0));
            // Open ground teaches little, so most of it is skipped.
            let can_stand = |at| land.is_walkable(at) && land.gate_at(at).is_none();
            if !can_stand(home) || !can_stand(from) || is_open && attempt % 4000 != 0 {
                continue;
            }
            // The strongest kill with one shot, before the monster has taken a step.
            let experience = [0, 4500, 490_000][pick(3)];
            let (mut arena, monster) = duel(&land, spawn, from, weapon.item, experience);
            let Some(ending) = outcome(&mut arena, monster, Input::ATTACK, Input::ATTACK) else {
                continue;
            };
            if ending == Outcome::Died {
                // The proof that it could have: the same monster, barely scratched from the same spot.
                let (mut arena, monster) = duel(&land, spawn, from, weapon.item, 490_000);
                arena.hurt(monster, arena.hero, 1);
                let spared = outcome(&mut arena, monster, STAND, STAND);
                assert_eq!(
                    spared,
                    Some(Outcome::Answered),
                    "{land:?}: {} at {home} from {from}",
                    spawn.creature.name
                );
            }
            counts[3] += u32::from(!is_open && ending == Outcome::Answered);
            counts[ending as usize] += 1;
        }
    }
    println!("answered, went home, died, and answered round water: {counts:?}");
    assert!(
        counts.iter().all(|count| *count >= 5),
        "the search met too little of something: {counts:?}"
    );
}

#[test]
fn a_monster_finds_its_way_round_a_forts_wall() {
    let land = fixtures::land("Mire", 1);
    let fort = land.plan.furnishings.fort.as_ref().unwrap().at;
    let skeleton = land.content.bestiary.named("Skeleton").unwrap();
    for wall in land.walls() {
        let middle = wall.from.midpoint(wall.to);
        let across = (wall.to - wall.from).perp().normalize() * 3.0;
        let [outside, inside] =
            if across.dot(middle - fort) > 0.0 { [across, -across] } else { [-across, across] };
        assert!(Route::to(&land, middle + outside, middle + inside).is_some());
        let (mut arena, monster) =
            duel(&land, &Spawn::alone(skeleton, middle + outside), middle + inside, ItemId(1), 0);
        arena.hurt(monster, arena.hero, 1);
        assert_eq!(outcome(&mut arena, monster, STAND, STAND), Some(Outcome::Answered), "{wall:?}");
    }
}

#[test]
fn slowing_a_monster_and_running_from_it_sends_it_home() {
    let mut arena = Arena::wielding("damage { physical: 1 } slow { to: 0.1 seconds: 9 } push: 2");
    let skeleton = arena.monster("Skeleton", 0.0, -6.0);
    assert_eq!(
        outcome(&mut arena, skeleton, Input::ATTACK, Input::ATTACK),
        Some(Outcome::WentHome)
    );
}

#[test]
fn in_the_barrow_no_corner_pillar_or_shut_door_gives_a_free_kill() {
    let (land, mut dice, mut answered) = (fixtures::land("Barrow", 1), Dice::new(7), 0);
    let bow = land.content.items.all().find(|(_, item)| item.name == "Bow").unwrap().0;
    for spawn in land.spawns().iter().cycle().take(600) {
        let from = spawn.home + dice.direction() * dice.between(2.0, 16.0);
        if !land.is_walkable(from) {
            continue;
        }
        let (mut arena, monster) = duel(&land, spawn, Vec2::ZERO, bow, 0);
        arena.put(arena.hero, from.x, from.y);
        let ending = outcome(&mut arena, monster, Input::ATTACK, Input::ATTACK);
        assert!(matches!(ending, None | Some(Outcome::Answered)), "{ending:?} from {from}");
        assert!(ending.is_some() || !land.can_see(from, spawn.home), "from {from}");
        answered += u32::from(ending.is_some());
    }
    assert!(answered > 100, "{answered}");
}
