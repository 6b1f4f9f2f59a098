use std::collections::BTreeMap;

use proptest::prelude::*;
use prost::Message;
use waystone_proto::{limits::MAX_GROUP, v1::Fight};

use super::*;

/// It lingers, flies and leaves a patch, so that there is something of each kind to carry.
const BOW: &str = r##"damage { physical: 400 } poison { per_second: 3 seconds: 4 } projectile { speed: 6 radius: 0.3 colour: "#ffffff" }"##;
const FIRE: &str = r#"aim: "foe" range: 20 cast: 1 cooldown: 5 radius: 3 patch: 4 damage { magical: 40 } taunt: 2"#;
const LORD: &str = r##"
    monster { name: "Lord" health: 9000 experience: 70 weapon: 3 notice: 9 territory: 9 colour: "#ffffff" size: 2
              gold { from: 1 to: 9999 } skill: "Hex"
              boss { health_per_player: 1000 phase { below: 0.8 skill: "Guards" skill: "Hex" } } }"##;
const VETERAN: u64 = 495_000;

impl Arena {
    /// One layer of a land that has the Lord, and nobody in it. It has been running for `ticks`.
    fn layer(monsters: &str, seed: u64, ticks: u32) -> (Self, UnitId) {
        let mut arena = Self::build(
            &Self::files(BOW, FIRE),
            &format!("{MONSTERS}{monsters}"),
            "",
            Vitals::default(),
        );
        arena.realm = Realm::new(arena.realm.land.clone(), seed);
        arena.belongings.bag.set(Object::plain(ObjectId(1), ItemId(TRIED), 1), Parent::HAND);
        arena.belongings.sheet.set(&sheet::skill(SkillId(1)), 1);
        let lord = arena.monster("Lord", 0.0, -8.0);
        arena.run(ticks as f32 / 20.0, STAND);
        (arena, lord)
    }

    fn enter(&mut self, character: i64, x: f32, z: f32) -> UnitId {
        let place = Some(Body::standing(Vec2::new(x, z), Yaw::NORTH).place());
        let saved = CharacterState { place, vitals: Some(experienced(VETERAN)), progress: None };
        let id =
            self.realm.add_player(CharacterId(character), "Hero".into(), &saved, &self.belongings);
        self.realm.with(id, |unit| unit.safe_ticks = 0);
        id
    }

    /// The hero, who is character 1, and a friend have been at the Lord for a while.
    fn at_the_lord(seconds: f32) -> (Self, UnitId) {
        let (mut arena, lord) = Self::layer(LORD, 1, 0);
        (arena.hero, _) = (arena.enter(1, 0.0, 0.0), arena.enter(2, 2.0, -3.0));
        (0..(seconds * 20.0) as u32).for_each(|_| arena.fight_on());
        (arena, lord)
    }

    fn fight_on(&mut self) {
        self.cast_at(None).ok();
        self.run(0.05, Input::ATTACK);
    }

    /// As the source zone does, with this many ticks for SQL.
    fn send_off(&mut self, ticks: u32) -> (Fight, Vec<(UnitId, CharacterState)>) {
        let players = self.realm.players.clone();
        let monsters = self.halt(&players, ticks);
        let saved = players.iter().map(|id| (*id, self.realm[*id].saved_state())).collect();
        let fight = self.realm.take_out(&players, &monsters, true).encode_to_vec();
        players.iter().for_each(|id| self.realm.remove_player(*id));
        (Fight::decode(&fight[..]).unwrap(), saved)
    }

    fn halt(&mut self, players: &[UnitId], ticks: u32) -> Vec<UnitId> {
        let monsters = self.realm.monsters_of(players);
        players.iter().chain(&monsters).for_each(|id| self.realm.halt(*id));
        self.idle(ticks);
        monsters
    }

    fn idle(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.realm.begin_tick();
            self.realm.finish_tick();
        }
    }

    fn receive(
        &mut self,
        (fight, saved): (Fight, Vec<(UnitId, CharacterState)>),
    ) -> BTreeMap<UnitId, UnitId> {
        let mut players = BTreeMap::new();
        for (character, (old, saved)) in (1..).zip(saved) {
            let id = self.realm.add_player(
                CharacterId(character),
                "Hero".into(),
                &saved,
                &self.belongings,
            );
            self.realm.halt(id);
            players.insert(old, id);
            self.hero = if character == 1 { id } else { self.hero };
        }
        self.idle(3);
        self.realm.put_in(&fight, players)
    }

    /// All that anyone saw, and what the kill paid. `meanwhile` acts before each tick.
    fn story(mut meanwhile: impl FnMut(&mut Self)) -> (Vec<(u32, Happening)>, Vec<u32>) {
        let (mut arena, lord) = Self::at_the_lord(0.0);
        while !arena.realm[lord].body.is_dead() {
            assert!(arena.ticks < 1200);
            meanwhile(&mut arena);
            arena.fight_on();
        }
        let gold =
            |(_, prize)| if let Prize::Kill(reward) = prize { Some(reward.gold) } else { None };
        // Each realm has its own numbers for the flights and areas that begin in it.
        arena.log.retain(|(_, it)| {
            !matches!(it, Happening::FlightEnded(..) | Happening::AreaCalledOff(_))
        });
        (arena.log, arena.realm.take_prizes().into_iter().filter_map(gold).collect())
    }

    fn named(&self, name: &str) -> Vec<&Unit> {
        self.realm.units().filter(|unit| unit.name == name).collect()
    }
}

#[test]
fn a_fight_that_changes_layer_every_few_ticks_has_the_same_blows_and_the_same_end() {
    let (plain, mut carried) = (Arena::story(|_| ()), [0; 4]);
    let moved = Arena::story(|arena| {
        if arena.ticks % 7 == 0 {
            let mut next = Arena::layer(LORD, arena.ticks.into(), arena.ticks % 23).0;
            let sent = arena.send_off(arena.ticks % 3);
            let Fight { monsters, flights, areas, .. } = &sent.0;
            let casts = monsters.iter().filter(|it| it.unit.unwrap().casting.is_some()).count();
            carried = std::array::from_fn(|kind| {
                carried[kind] + [monsters.len() - 1, flights.len(), areas.len(), casts][kind]
            });
            assert_eq!(next.receive(sent), BTreeMap::new(), "no id changes");
            arena.realm = next.realm;
        }
    });
    assert!(carried.iter().all(|count| *count > 0) && !plain.1.is_empty(), "{carried:?}");
    assert_eq!(plain.0.iter().zip(&moved.0).find(|(plain, moved)| plain != moved), None);
    assert_eq!(plain, moved);
}

#[test]
fn a_fight_that_is_halted_and_resumed_goes_on_as_if_it_never_was() {
    let halted = Arena::story(|arena| {
        let players = arena.realm.players.clone();
        let monsters = arena.halt(&players, arena.ticks % 4 * 13);
        players.iter().chain(&monsters).for_each(|id| arena.realm.resume(*id));
    });
    assert_eq!(Arena::story(|_| ()), halted);
}

#[test]
fn the_source_is_left_with_a_monster_that_has_never_fought_and_has_another_life() {
    let (mut arena, lord) = Arena::at_the_lord(6.0);
    let life = arena.realm[lord].life;
    assert!(!arena.named("Skeleton").is_empty());
    arena.send_off(1);
    let unit = &arena.realm[lord];
    assert_eq!((unit.health, unit.phase, unit.body.position), (9000, 0, unit.home));
    assert!(
        arena.named("Skeleton").is_empty()
            && arena.realm.areas.is_empty()
            && arena.realm.flights.is_empty()
    );
    arena.enter(3, 0.0, -5.0);
    arena.run(1.0, STAND);
    assert!(arena.realm[lord].aggro.is_engaged() && arena.realm[lord].life != life);
}

#[test]
fn a_monster_whose_twin_is_busy_or_watched_comes_as_a_guest_that_pays_and_does_not_return() {
    for (south, seconds, damage) in [(-5.0, 1.0, 1), (30.0, 11.0, 0)] {
        let ((mut source, lord), (mut layer, _)) =
            (Arena::at_the_lord(6.0), Arena::layer(LORD, 2, 0));
        let local = layer.enter(9, 0.0, south);
        if damage > 0 {
            layer.hurt(lord, local, damage);
        }
        layer.run(seconds, STAND);
        let (health, life) = (source.realm[lord].health, source.realm[lord].life);
        let guest = layer.receive(source.send_off(1))[&lord];
        assert_eq!((layer.realm[guest].health, layer.realm[lord].health), (health, 9000 - damage));
        assert_eq!(layer.named("Skeleton")[0].master, Some(guest));
        layer.hurt(guest, layer.hero, 99_999);
        assert!(matches!(&layer.realm.take_prizes()[0], (_, Prize::Kill(it)) if it.life == life));
        layer.realm.players.clone().into_iter().for_each(|id| layer.realm.remove_player(id));
        layer.run(30.0, STAND);
        assert_eq!(layer.named("Lord").len(), 1);
    }
}

#[test]
fn a_twin_that_has_only_been_woken_by_a_neighbour_who_came_first_still_gives_way() {
    let ((mut source, lord), (mut layer, _)) = (Arena::at_the_lord(6.0), Arena::layer(LORD, 2, 0));
    layer.enter(9, 0.0, -5.0);
    layer.run(0.5, STAND);
    assert!(layer.realm[lord].aggro.is_engaged());
    let health = source.realm[lord].health;
    layer.receive(source.send_off(1));
    assert_eq!((layer.named("Lord").len(), layer.realm[lord].health), (1, health));
}

#[test]
fn a_guest_that_gives_up_goes_home_and_is_gone() {
    let ((mut source, _), (mut layer, _)) = (Arena::at_the_lord(2.0), Arena::layer(LORD, 2, 0));
    let watcher = layer.enter(9, 0.0, 30.0);
    layer.run(11.0, STAND);
    layer.receive(source.send_off(1));
    assert_eq!(layer.named("Lord").len(), 2);
    let members = layer.realm.players.clone().into_iter().filter(|id| *id != watcher);
    members.for_each(|id| layer.realm.remove_player(id));
    layer.run(15.0, STAND);
    assert_eq!(layer.named("Lord").len(), 1);
}

#[test]
fn the_dead_stay_dead_for_the_time_that_they_had_left_unless_someone_is_watching_the_twin() {
    for is_watched in [false, true] {
        let ((mut source, lord), (mut layer, _)) =
            (Arena::at_the_lord(1.0), Arena::layer(LORD, 2, 0));
        source.hurt(lord, source.hero, 99_999);
        source.run(4.0, STAND);
        source.realm.players.clone().into_iter().for_each(|id| source.put(id, 0.0, 70.0));
        if is_watched {
            layer.enter(9, 0.0, 30.0);
            layer.run(11.0, STAND);
        }
        layer.receive(source.send_off(0));
        let unit = &layer.realm[lord];
        assert_eq!(
            (unit.body.is_dead(), unit.dead_ticks),
            if is_watched { (false, 0) } else { (true, 120) }
        );
    }
}

#[test]
fn a_member_who_comes_after_the_fight_has_gone_on_keeps_their_credit() {
    let ((mut source, lord), (mut layer, _)) = (Arena::at_the_lord(1.0), Arena::layer(LORD, 2, 0));
    let slow = source.realm.players[1];
    source.hurt(lord, slow, 5000);
    let (fight, mut saved) = source.send_off(0);
    saved.pop();
    layer.receive((fight, saved));
    layer.run(2.0, STAND);
    assert_eq!(layer.enter(2, 2.0, -3.0), slow);
    layer.hurt(lord, layer.hero, 99_999);
    assert!(layer.realm.take_prizes().iter().any(|(player, _)| *player == slow));
}

#[test]
fn with_other_content_a_monster_keeps_its_share_of_health_and_loses_what_it_no_longer_has() {
    let (mut source, lord) = Arena::at_the_lord(0.0);
    source.run_until(Input::ATTACK, |it| it.realm[lord].is_casting() && it.realm[lord].phase == 1);
    let share = source.realm[lord].health as f32 / source.realm[lord].max_health as f32;
    let changed = r##"monster { name: "Lord" health: 500 weapon: 3 notice: 9 territory: 9 colour: "#ffffff" size: 2 }"##;
    let (mut layer, _) = Arena::layer(changed, 2, 0);
    layer.receive(source.send_off(0));
    let unit = &layer.realm[lord];
    assert!((unit.health as f32 / 500.0 - share).abs() < 0.01 && unit.threat.has(layer.hero));
    assert!(!unit.is_casting() && unit.phase == 0 && layer.realm.areas.is_empty());
}

#[test]
fn of_a_later_version_only_the_players_are_taken() {
    let ((mut source, lord), (mut layer, _)) = (Arena::at_the_lord(3.0), Arena::layer(LORD, 2, 0));
    let (fight, saved) = source.send_off(0);
    layer.receive((Fight { version: 2, ..fight }, saved));
    assert!(layer.realm[lord].health == 9000 && !layer.realm.is_halted(layer.hero));
}

#[test]
fn a_duel_goes_on_and_with_one_side_missing_leaves_nothing_behind() {
    for both_come in [true, false] {
        let ((mut source, _), (mut layer, _)) =
            (Arena::layer(LORD, 1, 0), Arena::layer(LORD, 2, 0));
        let pair = [source.enter(1, 0.0, 9.0), source.enter(2, 0.0, 12.0)];
        source.realm.begin_duel(pair).unwrap();
        source.hero = pair[1];
        source.run(5.0, Input::ATTACK);
        let (full, hurt) = (source.realm[pair[0]].max_health, source.realm[pair[0]].health);
        let (fight, mut saved) = source.send_off(1);
        saved.truncate(1 + usize::from(both_come));
        layer.receive((fight, saved));
        let unit = &layer.realm[pair[0]];
        let expected = if both_come { (Some(pair[1]), hurt, true) } else { (None, full, false) };
        assert_eq!((unit.opponent(), unit.health, unit.poison.damage.ticks > 0), expected);
        assert!(hurt < full && unit.saved_state().vitals.unwrap().health.is_none());
    }
}

#[test]
fn a_party_a_fight_a_duel_and_a_bond_each_make_a_group_and_neighbours_make_a_crowd() {
    let (mut arena, lord) = Arena::layer(LORD, 1, 0);
    let spots = [
        (0.0, 90.0),
        (0.0, 50.0),
        (9.0, 12.0),
        (8.0, 12.0),
        (3.0, 9.0),
        (0.0, 9.0),
        (0.0, 0.0),
        (60.0, 0.0),
    ];
    let ids: Vec<_> =
        (1..).zip(spots).map(|(character, _)| arena.enter(character, 0.0, 9.0)).collect();
    ids.iter().zip(spots).for_each(|(id, (x, z))| arena.put(*id, x, z));
    ids[..2].iter().for_each(|id| arena.realm.set_groups(*id, Some(GroupId(1)), ""));
    arena.realm.begin_duel([ids[2], ids[3]]).unwrap();
    ids[5..7].iter().for_each(|id| arena.hurt(lord, *id, 1));
    arena.run(0.05, STAND);
    let group = |players: &[UnitId], is_fighting| Group { players: players.to_vec(), is_fighting };
    assert_eq!(
        arena.realm.crowds(arena.realm.groups(&[[ids[4], ids[5]]])),
        [
            vec![group(&ids[4..7], true), group(&ids[2..4], true)],
            vec![group(&ids[..2], false)],
            vec![group(&ids[7..], false)]
        ]
    );
}

#[test]
fn a_monster_goes_with_most_of_its_foes_when_they_are_too_many_for_one_group() {
    let (mut arena, lord) = Arena::layer(LORD, 1, 0);
    for character in 0..MAX_GROUP + 10 {
        let id = arena.enter(character as i64, 0.0, 0.0);
        arena.hurt(lord, id, 1);
    }
    let groups = arena.realm.groups(&[]).into_iter();
    let parts: Vec<_> =
        groups.map(|it| (it.players.len(), arena.realm.monsters_of(&it.players))).collect();
    assert_eq!(parts, [(MAX_GROUP, vec![lord]), (10, vec![])]);
}

proptest! {
    #[test]
    fn no_damage_to_a_fight_stops_a_realm_or_changes_what_a_player_has(
        damage in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&[0u8, 1, 2, 0x7f, 0x80, 0xff][..])), 1..40),
    ) {
        static SENT: std::sync::LazyLock<(Fight, Vec<(UnitId, CharacterState)>)> =
            std::sync::LazyLock::new(|| Arena::at_the_lord(6.5).0.send_off(0));
        let mut bytes = SENT.0.encode_to_vec();
        for (place, byte) in damage {
            let mut damaged = bytes.clone();
            *place.get_mut(&mut damaged[2..]) = byte;
            bytes = if Fight::decode(&damaged[..]).is_ok() { damaged } else { bytes };
        }
        let (mut layer, _) = Arena::layer(LORD, 2, 0);
        layer.receive((Fight::decode(&bytes[..]).unwrap(), SENT.1.clone()));
        let (saved, now) = (SENT.1[0].1.vitals.unwrap(), layer.hero().saved_state().vitals.unwrap());
        prop_assert_eq!((saved.health, saved.experience), (now.health, now.experience));
        (0..60).for_each(|_| layer.fight_on());
        prop_assert!(layer.realm.units().all(|unit| unit.body.position.is_finite()));
    }
}
