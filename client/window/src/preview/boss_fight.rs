//! A moment of a boss fight, posed from the content: by what its skills and items do, not their names.

use std::{sync::Arc, time::Duration};

use glam::{Vec2, Vec3};
use waystone_game::{
    Content, Land,
    content::{Aim, Creature, Item, Skill, Slot, Weapon},
    land::Spawn,
};
use waystone_proto::{
    ItemId, ObjectId,
    snapshot::{Afflictions, Motion},
    v1::{AreaKind, Stats},
};
use waystone_session::{Area, Shot};

use super::{
    Viewpoint,
    extras::{Extra, Extras, bearing},
};
use crate::{camera::on_ground, random::Random, stage::Gear};

const NAMES: [&str; 5] = ["Rowan", "Bob", "Zoë", "Alice", "Mira"];

/// The boss that is nearest to a spot.
pub fn lair(land: &Land, near: Vec2) -> Option<&Spawn> {
    let bosses = land.spawns().iter().filter(|spawn| spawn.creature.boss.is_some());
    bosses.min_by(|a, b| a.home.distance(near).total_cmp(&b.home.distance(near)))
}

impl Extras {
    /// The player and four friends, with `crowd` more all round the boss.
    pub(super) fn boss_fight(land: &Land, lair: &Spawn, from: Viewpoint, crowd: u32) -> Self {
        let (content, boss) = (&*land.content, &lair.creature);
        let ahead = (lair.home - from.spot).normalize_or(Vec2::Y);
        let place = |back: f32, right: f32| lair.home - ahead * back + ahead.perp() * right;
        let taught = |is_it: fn(&Skill) -> bool| content.skills.taught().find(|it| is_it(it));
        let (bolt, heal) = (taught(|it| it.blow.projectile.is_some()), taught(|it| it.heal > 0));
        let fighter = |number: usize, home: Vec2| {
            let (weapon, gear) = equipment(content, number % NAMES.len());
            let player =
                Extra::player(NAMES[number % NAMES.len()], weapon, home, bearing(home, lair.home));
            Extra { gear, motion: Motion::Attack, swing: Some(0.3), ..player }
        };
        let casting = |skill: Option<&Arc<Skill>>, extra| Extra {
            motion: Motion::Cast,
            casting: skill.map(|skill| (skill.id, 0.9)),
            ..extra
        };

        let (tank, healer, archer) = (place(2.6, -1.4), place(4.0, -6.0), place(4.6, 5.2));
        let rain = skill_of(boss, |it| it.targets > 0 && it.patch_seconds == 0);
        let mut figures = vec![
            casting(bolt, fighter(0, from.spot)),
            Extra { afflictions: Afflictions::SHIELDED, ..fighter(1, tank) },
            fighter(2, place(0.6, 2.4)),
            casting(heal, fighter(3, healer)),
            Extra { motion: Motion::Run, yaw: bearing(archer, from.spot), ..fighter(4, archer) },
            Extra {
                motion: Motion::Attack,
                swing: Some(0.3),
                ..Extra::creature(boss, lair.home, bearing(lair.home, place(3.0, 1.0)))
            },
        ];
        let summon = skill_of(boss, |it| it.summon.is_some()).and_then(|it| it.summon.as_ref());
        if let Some(helper) = summon.and_then(|it| content.bestiary.named(&it.monster)) {
            figures.extend([place(2.2, -3.8), place(0.8, -6.0), place(3.4, 1.6)].map(|home| {
                Extra {
                    motion: Motion::Run,
                    ..Extra::creature(helper, home, bearing(home, healer))
                }
            }));
        }
        figures.extend((0..crowd).map(|number| {
            let mut random = Random::new(number);
            let home = lair.home + Vec2::from_angle(random.angle()) * random.between(2.5, 14.0);
            Extra { swing: None, ..fighter(number as usize, home) }
        }));

        // A pillar shelters from it, which is worth showing.
        let gaze =
            skill_of(boss, |it| it.radius > 15.0 && it.harms()).filter(|_| land.is_dungeon());
        let areas = [
            (rain, AreaKind::Warning, place(3.4, 4.6)),
            (rain, AreaKind::Warning, place(-2.5, -6.5)),
            (skill_of(boss, |it| it.patch_seconds > 0), AreaKind::HostilePatch, place(-3.5, 7.0)),
            (
                taught(|it| it.patch_seconds > 0 && it.aim == Aim::Friend),
                AreaKind::FriendlyPatch,
                healer,
            ),
            (gaze, AreaKind::Warning, lair.home),
        ];
        let areas = (0..).zip(areas).filter_map(|(id, (skill, kind, at))| {
            let (skill, left) = (skill?.clone(), Duration::from_millis(190 + 90 * u64::from(id)));
            let progress = if kind == AreaKind::Warning { 0.7 } else { 0.1 };
            Some(Area { id, radius: skill.radius, skill, kind, at, progress, left, over_for: None })
        });
        let [hand, heart] = [(from.spot, 1.5), (lair.home, boss.size)]
            .map(|(spot, height_m)| on_ground(land, spot) + Vec3::Y * height_m);
        let shots = bolt.map(|bolt| Shot {
            item: ItemId::default(),
            skill: Some(bolt.id),
            position: hand.lerp(heart, 0.4),
            direction: (heart - hand).normalize_or(Vec3::Z),
        });
        Self {
            figures,
            chests: Vec::new(),
            areas: areas.collect(),
            shots: shots.into_iter().collect(),
        }
    }
}

fn skill_of(boss: &Creature, is_it: fn(&Skill) -> bool) -> Option<&Arc<Skill>> {
    boss.phases.iter().flat_map(|phase| &phase.skills).find(|skill| is_it(skill))
}

/// For a caster, a tank, a swordsman, a healer and an archer.
pub(super) fn equipment(content: &Content, role: usize) -> (ItemId, Gear) {
    let is_melee = |weapon: &Weapon| weapon.blow.projectile.is_none();
    let weapon_worth = |item: &Item, _| {
        item.weapon.map_or(0, |weapon| match role {
            1 | 2 => u32::from(is_melee(&weapon)) * (1 + item.rarity as u32),
            4 => weapon.reach as u32,
            _ => u32::from(!is_melee(&weapon)) * weapon.blow.damage.magical,
        })
    };
    let gear_worth = |_: &Item, stats: Stats| match role {
        1 => stats.armour.saturating_sub(3 * stats.power),
        2 => stats.armour + stats.power,
        4 => 100u32.saturating_sub(stats.armour + 9 * stats.power),
        _ => (9 * stats.power).saturating_sub(4 * stats.armour),
    };
    let best = |slot: Slot, worth: &dyn Fn(&Item, Stats) -> u32| {
        let items = &content.items;
        let fit =
            items.all().filter(|(id, item)| items.slot(*id) == Some(slot) && item.look.is_some());
        let best =
            fit.max_by_key(|(id, item)| (worth(item, items.make(ObjectId(1), *id, 1).stats), *id));
        best.map(|(id, _)| id)
    };
    let [weapon, worn @ ..] = Slot::all();
    let gear =
        worn.map(|slot| best(slot, &gear_worth).filter(|_| slot != Slot::OffHand || role % 2 == 1));
    (best(weapon, &weapon_worth).unwrap_or_default(), gear)
}
