//! Stand-in figures for pictures that are drawn without a zone.

use glam::Vec2;
use waystone_game::{
    Appearance, Land,
    content::{ChestPlan, Creature},
    heading,
    objects::Object,
};
use waystone_proto::{
    ItemId, ObjectId, SkillId, UnitId, Yaw,
    snapshot::{Afflictions, Motion},
    v1::UnitKind,
};
use waystone_session::{Area, Pose, Shot};

use super::{Viewpoint, boss_fight::equipment};
use crate::{
    random::Random,
    stage::{Actor, Actors, CROWD, Gear, Stage},
};

const CROWD_SPACING_M: f32 = 1.7;
/// Those who walk or run do so round a circle this wide.
const CIRCUIT_M: f32 = 0.6;

pub(crate) struct Extras {
    /// The player comes first.
    pub(super) figures: Vec<Extra>,
    pub(super) chests: Vec<ChestPlan>,
    pub(super) areas: Vec<Area>,
    pub(super) shots: Vec<Shot>,
}

pub(super) struct Extra {
    pub(super) kind: UnitKind,
    pub(super) name: String,
    pub(super) weapon: ItemId,
    pub(super) gear: Gear,
    pub(super) home: Vec2,
    pub(super) yaw: f32,
    pub(super) motion: Motion,
    /// If it is held at one moment of its swing.
    pub(super) swing: Option<f32>,
    pub(super) casting: Option<(SkillId, f32)>,
    pub(super) afflictions: Afflictions,
}

impl Extra {
    pub(super) fn player(name: &str, weapon: ItemId, home: Vec2, yaw: f32) -> Self {
        Self {
            kind: UnitKind::Player,
            name: name.to_owned(),
            weapon,
            gear: Gear::default(),
            home,
            yaw,
            motion: Motion::Idle,
            swing: None,
            casting: None,
            afflictions: Afflictions::default(),
        }
    }

    pub(super) fn creature(creature: &Creature, home: Vec2, yaw: f32) -> Self {
        Self {
            kind: creature.kind,
            ..Self::player(&creature.name, creature.weapon.item, home, yaw)
        }
    }
}

impl Extras {
    pub(crate) fn new(land: &Land, from: Viewpoint, crowd: u32) -> Self {
        let (content, creature) = (&land.content, Extra::creature);
        let facing_the_middle = |from| bearing(from, Vec2::ZERO);
        let sword = content.items.weapon_or_starting(ItemId::default()).item;
        let mut all = vec![Extra::player("Wanderer", sword, from.spot, from.yaw)];
        let watched = if land.is_dungeon() { from.spot } else { Vec2::ZERO };
        let spawns = land.spawns().iter();
        let in_sight = spawns.filter(|spawn| {
            spawn.home.distance(from.spot) < content.rules.sight
                && land.can_see(from.spot, spawn.home)
        });
        all.extend(
            in_sight
                .map(|spawn| creature(&spawn.creature, spawn.home, bearing(spawn.home, watched))),
        );
        all.extend(land.npcs().iter().map(|(home, npc)| Extra {
            kind: UnitKind::Npc,
            ..Extra::player(&npc.name, ItemId::default(), *home, facing_the_middle(*home))
        }));

        // In a wedge that widens as the view does, with every kind of figure in turn.
        let ahead = heading(Yaw::from_radians(from.yaw));
        let places = (3..).flat_map(|row: i32| (-row / 2..=row / 2).map(move |side| (row, side)));
        let (monsters, (_, gear)) = (&content.bestiary.monsters, equipment(content, 1));
        for (number, (row, side)) in places.take(crowd as usize).enumerate() {
            let home = from.spot
                + (ahead * (row - 1) as f32 + ahead.perp() * side as f32) * CROWD_SPACING_M;
            let yaw = from.yaw + Random::at(home).between(2.4, 3.9);
            let extra = match monsters.get(number % (monsters.len() + 2)) {
                Some(monster) => creature(monster, home, yaw),
                None => Extra {
                    gear,
                    ..Extra::player(
                        &format!("Player {}", number % (monsters.len() + 2)),
                        sword,
                        home,
                        yaw,
                    )
                },
            };
            let motion = [Motion::Idle, Motion::Attack, Motion::Walk, Motion::Attack, Motion::Run]
                [number % 5];
            all.push(Extra { motion, ..extra });
        }
        Self { figures: all, chests: land.chests(), areas: Vec::new(), shots: Vec::new() }
    }

    pub(crate) fn show(&self, stage: &mut Stage<'_>, actors: &mut Actors) {
        for chest in &self.chests {
            stage.thing(Object::plain(ObjectId(0), chest.item, 1), chest.at, true);
        }
        stage.waystones(|_| true);
        stage.nodes(&Vec::from_iter(0..stage.land.nodes().len()));
        self.shots.iter().for_each(|shot| stage.shot(shot));
        let players = self.figures.iter().filter(|extra| extra.kind == UnitKind::Player);
        let is_crowded = players.count() > CROWD;
        stage.areas(self.areas.iter().cloned(), self.figures[0].home, is_crowded);
        let (seconds, rules) = (stage.time.seconds, &stage.land.content.rules);
        for (number, extra) in (0..).zip(&self.figures) {
            let speed = match extra.motion {
                Motion::Walk => rules.walk_speed,
                Motion::Run => rules.run_speed,
                _ => 0.0,
            };
            let yaw = Yaw::from_radians(extra.yaw + seconds * speed / CIRCUIT_M);
            let position = extra.home + heading(yaw).perp() * CIRCUIT_M * f32::from(speed > 0.0);
            let swing = extra.swing.unwrap_or((seconds / 2.0 + Random::new(number).roll()).fract());
            let actor = Actor {
                id: UnitId(number),
                kind: extra.kind,
                name: &extra.name,
                weapon: extra.weapon,
                pose: Pose { position, yaw, motion: extra.motion, swing },
                gear: extra.gear,
                looks: (extra.kind == UnitKind::Player).then(|| Appearance::for_name(&extra.name)),
                casting: extra.casting,
                afflictions: extra.afflictions,
                flash: 0.0,
                is_in_a_crowd: is_crowded && number > 0 && extra.kind == UnitKind::Player,
            };
            actors.show(stage, &actor);
        }
    }
}

pub(super) fn bearing(from: Vec2, to: Vec2) -> f32 {
    (to.x - from.x).atan2(to.y - from.y)
}
