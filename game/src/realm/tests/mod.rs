//! Fights on the level clearing of a land that has no monsters but those that a test puts there.

mod bosses;
mod duels;
mod dungeons;
mod free_kills;
mod leash;
mod levels;
mod monsters;
mod moves;
mod parties;
mod prizes;
mod shipped;
mod skills;
mod threat;
mod timers;
mod weapons;

use waystone_proto::{
    ItemId, ObjectId, SkillId, Yaw,
    snapshot::{Afflictions, Motion},
    v1::{Denial, SkillStage, Vitals},
};

use super::*;
use crate::{
    Content,
    content::Damage,
    objects::{Object, Parent},
    sheet,
};

const RULES: &str = "
    walk_speed: 1.8 run_speed: 3.1 sight: 64 gate_radius: 1 arrival_distance: 3
    level_cost: 100 max_level: 100 base_health: 100 health_per_level: 20 damage_per_level: 5
    recovery_delay: 5 recovery_share: 0.07 death_time: 10 shortest_rest: 2 longest_rest: 6
    safety_after_ready: 1.5 longest_safety: 10
    bag_slots: 24 take_reach: 2 dropped_life: 86400 loot_life: 600 chest_refill: 900 blows_to_fell: 3
    tree_regrowth: 600 chat_burst: 5 chat_interval: 2 talk_reach: 4 story_interval: 30";

const ITEMS: &str = r##"
    starting_weapon: 1
    item { id: 1 name: "Sword" weapon { reach: 1.6 swing: 2 hit_at: 0.9 damage { physical: 15 } material: "metal" } }
    item { id: 2 name: "Potion" }
    item { id: 3 name: "Club" weapon { reach: 1.2 swing: 0.9 hit_at: 0.65 damage { physical: 5 } material: "bone" } }
    item { id: 20 name: "Helm" gear { slot: "head" } }
    item { id: 9 name: "Tried" weapon { reach: 12 swing: 1 hit_at: 0.05 material: "fire" TRIED } }"##;

const MONSTERS: &str = r##"
    monster { name: "Skeleton" health: 50 experience: 50 weapon: 3 notice: 3 territory: 4 colour: "#ffffff" size: 1 }
    monster { name: "Tough" health: 999 weapon: 3 territory: 1 colour: "#ffffff" size: 1
              resistance { physical: 0.5 magical: -0.5 poison: 1 } }
    monster { name: "Witch" health: 50 weapon: 9 notice: 12 territory: 12 colour: "#ffffff" size: 1 }
    monster { name: "Ogre" health: 1000 experience: 80 weapon: 3 notice: 1 territory: 1 colour: "#ffffff" size: 1 }
    monster { name: "Shaman" health: 1000 weapon: 3 notice: 1 territory: 1 colour: "#ffffff" size: 1 skill: "Hex" }
    monster { name: "King" health: 50000 weapon: 3 notice: 5 territory: 9 colour: "#ffffff" size: 2
              boss { health_per_player: 25000 phase { below: 0.5 skill: "Guards" } } }"##;

/// Skill 1 has the `TRIED` fields.
const SKILLS: &str = r#"
    skill { id: 1 name: "Tried" level: 1 TRIED }
    skill { id: 101 name: "Hex" cooldown: 9 cast: 2 aim: "foe" range: 9 radius: 2 damage { magical: 50 } }
    skill { id: 102 name: "Guards" cooldown: 60 aim: "self" summon { monster: "Skeleton" count: 2 } }"#;

/// It notices nobody, and [`Arena::dummy`] keeps it from strolling.
const DUMMY: &str =
    r##"monster { name: "Dummy" health: 999 weapon: 1 territory: 1 colour: "#ffffff" size: 1 }"##;

const TRIED: u32 = 9;
const STAND: Input = Input::moving(Gait::Stand, Yaw(0));
const RUN_SOUTH: Input = Input::moving(Gait::Run, Yaw(0));

const DODGE: Input = Input { dodge: true, ..STAND };

struct Arena {
    realm: Realm,
    hero: UnitId,
    belongings: Belongings,
    ticks: u32,
    /// Each with its tick.
    log: Vec<(u32, Happening)>,
    pinned: Vec<UnitId>,
}

impl Arena {
    /// With content of its own, in which item 9 has the `tried` fields.
    fn with(tried: &str, hero: Vitals) -> Self {
        Self::build(&Self::files(tried, r#"aim: "self" heal: 1"#), MONSTERS, "", hero)
    }

    /// The hero knows skill 1, which has the `tried` fields.
    fn skilled(tried: &str) -> Self {
        let mut arena = Self::build(&Self::files("", tried), MONSTERS, "", Vitals::default());
        arena.learn(1);
        arena
    }

    fn files(weapon: &str, skill: &str) -> [(&'static str, String); 3] {
        let filler =
            |id| format!(r#"skill {{ id: {id} name: "S{id}" level: 1 aim: "self" heal: 1 }}"#);
        [
            ("rules.txtpb", RULES.into()),
            ("items.txtpb", ITEMS.replace("TRIED", weapon)),
            (
                "skills.txtpb",
                SKILLS.replace("TRIED", skill) + &(2..=7).map(filler).collect::<String>(),
            ),
        ]
    }

    fn new() -> Self {
        Self::with("", Vitals::default())
    }

    fn wielding(tried: &str) -> Self {
        Self::with(tried, Vitals::default()).holding(TRIED)
    }

    fn holding(mut self, item: u32) -> Self {
        self.belongings.bag.set(Object::plain(ObjectId(1), ItemId(item), 1), Parent::HAND);
        self.realm.equip(self.hero, &self.belongings);
        self
    }

    fn learn(&mut self, skill: u32) {
        self.belongings.sheet.set(&sheet::skill(SkillId(skill)), 1);
        self.realm.equip(self.hero, &self.belongings);
    }

    fn cast_at(&mut self, target: Option<UnitId>) -> Result<(), Denial> {
        self.realm.cast(self.hero, SkillId(1), target)
    }

    fn hurt(&mut self, id: UnitId, by: UnitId, physical: u32) {
        let source = life::Source { by: Some(by), skill: None };
        self.realm.harm(id, Damage { physical, ..Damage::default() }, source);
    }

    fn stages(&self) -> Vec<SkillStage> {
        let stage = |(_, happening): &(u32, Happening)| match happening {
            Happening::Skill(news, _) => Some(news.stage()),
            _ => None,
        };
        self.log.iter().filter_map(stage).collect()
    }

    fn newcomer(&mut self, x: f32, z: f32) -> UnitId {
        self.player(Vec2::new(x, z), Vitals::default())
    }

    fn build(files: &[(&str, String)], monsters: &str, land: &str, hero: Vitals) -> Self {
        let more = [
            ("monsters.txtpb", format!("{monsters} {DUMMY}")),
            (
                "lands.txtpb",
                format!(r#"land {{ name: "Arena" look: "Meadows" wading_depth: 0.4 {land} }}"#),
            ),
        ];
        let files: Vec<_> = files
            .iter()
            .chain(&more)
            .map(|(name, text)| (name.to_string(), text.clone().into()))
            .collect();
        let content = Arc::new(Content::load(&files).unwrap());
        let realm = Realm::new(Arc::new(Land::build(content, "Arena", 1).unwrap()), 1);
        Self::on(realm, Vec2::ZERO, hero)
    }

    fn on(realm: Realm, at: Vec2, hero: Vitals) -> Self {
        let (belongings, log, pinned) = Default::default();
        let mut arena = Self { realm, hero: UnitId(0), belongings, ticks: 0, log, pinned };
        arena.hero = arena.player(at, hero);
        arena
    }

    /// Facing north, and past the safety of their arrival.
    fn player(&mut self, at: Vec2, vitals: Vitals) -> UnitId {
        let saved = CharacterState {
            place: Some(Body::standing(at, Yaw::NORTH).place()),
            vitals: Some(vitals),
            progress: None,
        };
        let id =
            self.realm.add_player(CharacterId(0), "Hero".into(), &saved, &Belongings::default());
        self.realm.with(id, |unit| unit.safe_ticks = 0);
        id
    }

    fn monster(&mut self, name: &str, x: f32, z: f32) -> UnitId {
        let creature = self.realm.land.content.bestiary.named(name).unwrap().clone();
        let id = self.realm.spawn(Spawn::alone(&creature, Vec2::new(x, z)));
        // So that it can be aimed at before the first tick.
        let monsters = self.realm.units.values().filter(|unit| unit.kind == UnitKind::Monster);
        self.realm.near_monsters.refill(monsters.map(|unit| (unit.body.position, unit.id)));
        id
    }

    fn dummy(&mut self, x: f32, z: f32) -> UnitId {
        let id = self.monster("Dummy", x, z);
        self.pinned.push(id);
        id
    }

    fn run(&mut self, seconds: f32, input: Input) {
        for _ in 0..(seconds * 20.0).round() as u32 {
            self.ticks += 1;
            for id in &self.pinned {
                self.realm.with(*id, |unit| unit.body.restraints.swing_ms = Some(100));
            }
            self.realm.begin_tick();
            for player in self.realm.players.clone() {
                self.realm.step(player, if player == self.hero { input } else { STAND });
            }
            self.realm.finish_tick();
            self.log
                .extend(self.realm.happenings().iter().map(|happening| (self.ticks, *happening)));
        }
    }

    /// One swing, and then time for what comes of it.
    fn strike_and_wait(&mut self, seconds: f32) {
        self.run(0.05, Input::ATTACK);
        self.run(seconds - 0.05, STAND);
    }

    /// When, in seconds, and for how much.
    fn hits_on(&self, id: UnitId) -> Vec<(f32, u32)> {
        let hit = |(tick, happening): &(u32, Happening)| match happening {
            Happening::Hit(hit, _) if hit.unit == id.0 => Some((*tick as f32 / 20.0, hit.damage)),
            _ => None,
        };
        self.log.iter().filter_map(hit).collect()
    }

    fn damage_to(&self, id: UnitId) -> Vec<u32> {
        self.hits_on(id).into_iter().map(|(_, damage)| damage).collect()
    }

    fn played(&self, effect: &str) -> usize {
        let wanted = EffectId::of(effect);
        let is_it = |happening| matches!(happening, Happening::Effect(id, _) if id == wanted);
        self.log.iter().filter(|(_, happening)| is_it(*happening)).count()
    }

    /// Gives the seconds that it took, which must be under a minute.
    #[track_caller]
    fn run_until(&mut self, input: Input, is_done: impl Fn(&Self) -> bool) -> f32 {
        let began = self.ticks;
        while !is_done(self) {
            assert!(self.ticks - began < 1200, "it never happened");
            self.run(0.05, input);
        }
        (self.ticks - began) as f32 / 20.0
    }

    fn hero(&self) -> &Unit {
        &self.realm[self.hero]
    }

    fn at(&self, id: UnitId) -> Vec2 {
        self.realm[id].body.position
    }

    fn put(&mut self, id: UnitId, x: f32, z: f32) {
        self.realm.with(id, |unit| unit.body.position = Vec2::new(x, z));
    }

    /// As a logout and a login, or a gate, would.
    fn save_and_load(&mut self) {
        let saved = self.hero().saved_state();
        self.realm.remove_player(self.hero);
        self.hero = self.realm.add_player(CharacterId(0), "Hero".into(), &saved, &self.belongings);
    }
}

fn experienced(experience: u64) -> Vitals {
    Vitals { experience, ..Vitals::default() }
}
