//! Dungeons, and the proof that each can be walked from end to end. The schema documents each field.

mod drawing;
mod walk;

use std::{sync::Arc, time::Duration};

use glam::{IVec2, Vec2};
use waystone_proto::{Milestone, Yaw, content as schema, limits::TICK, same_name};

use drawing::Drawing;
use walk::{Lock, Walk};

use super::{Colour, Creature, EffectId, Floor, GatePlan, TILE_M, Tile, check::At, lands::Known};
use crate::{heading, land::HALF_M};

/// Which are open is kept in a byte.
const MAX_DOORS: usize = 8;
const MAX_KINDS: usize = 32;
const MAX_IN_A_PACK: usize = 6;
const MAX_MONSTERS: usize = 200;
const MAX_PROPS: usize = 512;
/// How far from its mark each of a pack stands. That is on the tiles next to it.
const PACK_RADIUS_M: f32 = 1.4;
/// Arrivals spread this far, and no monster can reach them there.
pub(crate) const ENTRANCE_M: f32 = 5.0;
/// Keeps an entrance in a clearing away from its middle and its gates.
const ENTRANCE_SPACING_M: f32 = 10.0;

#[derive(Debug, Clone)]
pub struct DungeonPlan {
    /// How long a copy lasts once it is empty.
    pub lasts: Duration,
    pub height: f32,
    pub floor: Floor,
    /// A lever has the number of its door.
    pub doors: Arc<[Door]>,
    /// The nearest to the entrance first.
    pub packs: Arc<[Pack]>,
    pub props: Arc<[DungeonProp]>,
}

#[derive(Debug, Clone)]
pub struct Pack {
    pub at: Vec2,
    /// The way that players come from.
    pub facing: Vec2,
    /// Each with its home.
    pub members: Vec<(Arc<Creature>, Vec2)>,
    pub boss: Option<Milestone>,
    /// How many tiles are walked to get here, counting the way to any levers.
    pub steps: u32,
}

#[derive(Debug, Clone)]
pub struct Door {
    pub name: String,
    pub at: Vec2,
    /// Along its width.
    pub across: Vec2,
    pub width: f32,
    pub lever: Vec2,
    pub lever_facing: Vec2,
    pub milestone: Milestone,
    /// The boss that must be dead first.
    pub guardian: Option<String>,
    /// As for a pack, to where it can be opened.
    pub steps: u32,
}

#[derive(Debug, Clone)]
pub struct DungeonProp {
    pub model: String,
    pub at: Vec2,
    pub facing: Vec2,
    /// Rock is half a tile behind it.
    pub by_wall: bool,
    pub light: Option<Light>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Light {
    pub colour: Colour,
    pub reach: f32,
}

impl Creature {
    /// What its death is stored as, if it is a dungeon's boss.
    pub fn milestone(&self) -> Milestone {
        milestone("boss", &self.name)
    }
}

fn milestone(kind: &str, name: &str) -> Milestone {
    Milestone(EffectId::of(&format!("{kind}.{name}")).0)
}

/// Stands for "outside this dungeon's gate", which only that land's own zones can find. It is off the
/// island, so a zone that does not know it puts the traveller in the middle.
pub(crate) fn outside(dungeon: &str) -> Vec2 {
    Vec2::new(-2.0 * HALF_M, (milestone("dungeon", dungeon).0 >> 16) as f32)
}

/// The dungeon whose entrance is at this landmark.
pub(super) fn behind<'a>(landmark: &str, lands: &'a [schema::Land]) -> Option<&'a schema::Land> {
    let leads_there = |dungeon: &schema::Dungeon| same_name(&dungeon.entrance, landmark);
    lands.iter().find(|land| land.dungeon.as_ref().is_some_and(leads_there))
}

/// With its gate. `None` if the land is no dungeon, or too flawed to make one of.
pub(super) fn check(
    land: &schema::Land,
    known: &Known<'_>,
    at: &At<'_>,
) -> Option<(DungeonPlan, GatePlan)> {
    let raw = land.dungeon.as_ref()?;
    refuse_island_fields(land, at);
    let at = &at.inside("dungeon", 0);
    if std::ptr::eq(land, &known.lands[0]) {
        at.refuse("the first land cannot be a dungeon, as new characters start there");
    }
    let to = check_entrance(land, raw, known.lands, at);
    let or = |given: f32, default| if given == 0.0 { default } else { given };
    let lasts = TICK * at.ticks("lasts", or(raw.lasts, 900.0), 1.0..=86_400.0).min(1 << 24);
    let height = at.within("height", or(raw.height, 6.0), 3.0..=12.0);

    let drawing = Drawing::read(raw, at)?;
    let floor = drawing.floor(raw);
    let mut packs = check_packs(raw, &drawing, &floor, known, at);
    let mut doors = check_doors(raw, &drawing, &floor, &packs, at)?;
    let walk = Walk::through(&floor, &doors.iter().map(|(_, lock)| *lock).collect::<Vec<_>>());
    walk.check(&floor, &doors, &drawing, at);
    for pack in &mut packs {
        let place = Floor::place_of(pack.at);
        (pack.steps, pack.facing) = (walk.steps_to(place), walk.way_back(place));
    }
    packs.sort_by_key(|pack| pack.steps);
    for (door, lock) in &mut doors {
        door.steps = walk.steps_to(lock.lever).max(walk.steps_to(lock.guardian));
    }
    let props = check_props(raw, &drawing, &floor, &walk, at).into();
    let gate = check_way_out(land, to?, &drawing, &floor)?;
    let (doors, packs) = (doors.into_iter().map(|(door, _)| door).collect(), packs.into());
    Some((DungeonPlan { lasts, height, floor, doors, packs, props }, gate))
}

fn refuse_island_fields(land: &schema::Land, at: &At<'_>) {
    let fields = [
        ("on_demand", land.on_demand, "its zones make copies as parties come"),
        ("gate", !land.gate.is_empty(), "its entrance and '<' are its gates"),
        ("chest", !land.chest.is_empty(), "each new copy would be full; give a monster loot"),
        ("nodes", !land.nodes.is_empty(), "nothing grows there"),
        ("prop", !land.prop.is_empty(), "its props go inside dungeon { }"),
    ];
    let of_islands = [
        ("seed", land.seed != 0),
        ("wading_depth", land.wading_depth != 0.0),
        ("peak_height", land.peak_height != 0.0),
        ("tree_cover", land.tree_cover != 0.0),
        ("marsh", land.marsh != 0.0),
        ("first_monster", !land.first_monster.is_empty()),
        ("camps", land.camps != 0),
        ("camp_monster", !land.camp_monster.is_empty()),
        ("scatter", !land.scatter.is_empty()),
        ("sea_hazard", !land.sea_hazard.is_empty()),
        ("fort", land.fort.is_some()),
        ("npc", !land.npc.is_empty()),
        ("lair", !land.lair.is_empty()),
        ("landmark", !land.landmark.is_empty()),
    ];
    let of_islands = of_islands.map(|(field, is_given)| (field, is_given, "that is for an island"));
    for (field, _, why) in fields.into_iter().chain(of_islands).filter(|(_, is_given, _)| *is_given)
    {
        at.flaw(field, format!("a dungeon cannot have {field}: {why}"));
    }
}

/// Gives the name of the land outside.
fn check_entrance(
    land: &schema::Land,
    raw: &schema::Dungeon,
    lands: &[schema::Land],
    at: &At<'_>,
) -> Option<String> {
    let islands = lands.iter().filter(|land| land.dungeon.is_none());
    let mut landmarks = islands.flat_map(|land| land.landmark.iter().map(move |it| (land, it)));
    let Some((outer, landmark)) = landmarks.find(|(_, it)| same_name(&it.name, &raw.entrance))
    else {
        at.flaw(
            "entrance",
            format!("entrance must name a landmark; there is none called {:?}", raw.entrance),
        );
        return None;
    };
    if let Some(other) = behind(&landmark.name, lands).filter(|it| !std::ptr::eq(*it, land)) {
        at.flaw(
            "entrance",
            format!("{:?} is already the entrance of {}", landmark.name, other.name),
        );
    }
    let mut taken = outer.gate.iter().map(|gate| Vec2::new(gate.x, gate.z)).chain([Vec2::ZERO]);
    if taken.any(|spot| spot.distance(Vec2::new(landmark.x, landmark.z)) < ENTRANCE_SPACING_M) {
        let cause =
            format!("an entrance must be {ENTRANCE_SPACING_M} m from its land's middle and gates");
        at.flaw("entrance", cause);
    }
    Some(outer.name.clone())
}

fn check_way_out(
    land: &schema::Land,
    to: String,
    drawing: &Drawing<'_>,
    floor: &Floor,
) -> Option<GatePlan> {
    let (at, facing) = (Floor::middle_of(drawing.way_out), floor.away_from_wall(drawing.way_out));
    if facing.is_none() {
        drawing.refuse(drawing.way_out, "the way out needs rock behind it and floor in front");
    } else if at.length() < ENTRANCE_M + TILE_M / 2.0 {
        drawing.refuse(drawing.way_out, "the way out must be at least three tiles from '@'");
    }
    Some(GatePlan { at, to, exit: outside(&land.name), doorway: Some(facing?) })
}

fn check_packs(
    raw: &schema::Dungeon,
    drawing: &Drawing<'_>,
    floor: &Floor,
    known: &Known<'_>,
    at: &At<'_>,
) -> Vec<Pack> {
    let mut packs: Vec<Pack> = Vec::new();
    for (at, raw) in at.each("pack", &raw.pack, MAX_KINDS) {
        let find = |(at, name): (At<'_>, &String)| {
            let found = known.bestiary.monsters.iter().find(|it| same_name(&it.name, name));
            if found.is_none() {
                at.against("monsters")
                    .refuse(format!("monsters.txtpb has no monster called {name:?}"));
            }
            found
        };
        let kinds: Vec<_> =
            at.each("monster", &raw.monster, MAX_IN_A_PACK).filter_map(find).collect();
        let bosses: Vec<_> = kinds.iter().filter(|kind| kind.boss.is_some()).collect();
        if raw.monster.is_empty() {
            at.refuse("a pack needs at least one monster");
        } else if bosses.len() > 1 {
            at.refuse("a pack may have only one boss");
        }
        let boss = bosses.first().map(|boss| boss.milestone());
        for place in drawing.places_of(&raw.mark) {
            let (at, members) = (Floor::middle_of(place), stand_round(place, &kinds));
            let threatens = |spot: Vec2| {
                members.iter().any(|(kind, home)| home.distance(spot) < kind.territory + ENTRANCE_M)
            };
            let count = packs.iter().map(|pack| pack.members.len()).sum::<usize>() + kinds.len();
            if count > MAX_MONSTERS {
                drawing
                    .refuse(place, format!("a dungeon may have at most {MAX_MONSTERS} monsters"));
                return packs;
            } else if !members.iter().all(|(_, home)| has_room(floor, *home)) {
                drawing.refuse(
                    place,
                    "part of this pack would stand in a wall; give it floor all round",
                );
            } else if threatens(Vec2::ZERO) || threatens(Floor::middle_of(drawing.way_out)) {
                let cause =
                    format!("this pack's territory must end {ENTRANCE_M} m short of '@' and '<'");
                drawing.refuse(place, cause);
            } else if boss.is_some() && packs.iter().any(|pack| pack.boss == boss) {
                drawing.refuse(
                    place,
                    format!("the boss {:?} is in the dungeon twice", bosses[0].name),
                );
            }
            packs.push(Pack { at, facing: Vec2::Y, members, boss, steps: 0 });
        }
    }
    packs
}

fn stand_round(place: IVec2, kinds: &[&Arc<Creature>]) -> Vec<(Arc<Creature>, Vec2)> {
    let radius = if kinds.len() > 1 { PACK_RADIUS_M } else { 0.0 };
    let home = |nth: usize| {
        Floor::middle_of(place) + heading(Yaw((nth * 65_536 / kinds.len()) as u16)) * radius
    };
    kinds.iter().enumerate().map(|(nth, kind)| (Arc::clone(kind), home(nth))).collect()
}

fn has_room(floor: &Floor, spot: Vec2) -> bool {
    let corners = [Vec2::ONE, -Vec2::ONE, Vec2::ONE.perp(), -Vec2::ONE.perp()];
    corners.iter().all(|corner| floor.tile(spot + corner * 0.5) == Tile::Floor)
}

/// `None` if one is so flawed that the others' numbers would be wrong.
fn check_doors(
    raw: &schema::Dungeon,
    drawing: &Drawing<'_>,
    floor: &Floor,
    packs: &[Pack],
    at: &At<'_>,
) -> Option<Vec<(Door, Lock)>> {
    let check = |(number, (at, door)): (usize, (At<'_>, &schema::Door))| {
        let name = at.name(&door.name, raw.door[..number].iter().map(|door| &door.name));
        let (tiles, levers): (Vec<_>, Vec<_>) =
            (drawing.places_of(&door.mark).collect(), drawing.places_of(&door.lever).collect());
        let (first, last, lever) = (*tiles.first()?, *tiles.last()?, *levers.first()?);
        let is_a_span = |along: &IVec2| {
            tiles.iter().zip(0..).all(|(tile, nth)| *tile == first + along * nth)
                && [first - along, last + along].map(|end| floor.at(end)) == [Tile::Rock; 2]
        };
        let across = [IVec2::X, IVec2::Y].into_iter().find(is_a_span);
        if across.is_none() {
            drawing.refuse(first, format!("the door {name:?} must run straight from rock to rock"));
        }
        let facing = floor.away_from_wall(lever);
        if let Some(second) = levers.get(1) {
            drawing.refuse(*second, format!("the door {name:?} may have only one lever"));
        } else if facing.is_none() {
            drawing.refuse(lever, "a lever needs rock behind it and floor in front");
        }
        let mut bosses =
            packs.iter().flat_map(|pack| pack.members.iter().map(move |it| (pack, &it.0)));
        let guardian =
            bosses.find(|(_, it)| it.boss.is_some() && same_name(&it.name, &door.guardian));
        if guardian.is_none() && !door.guardian.is_empty() {
            let cause = format!("no pack in this dungeon has a boss called {:?}", door.guardian);
            at.against("monsters").flaw("guardian", cause);
        }
        let lock =
            Lock { lever, guardian: guardian.map_or(lever, |(pack, _)| Floor::place_of(pack.at)) };
        let door = Door {
            at: Floor::middle_of(first).midpoint(Floor::middle_of(last)),
            across: across?.as_vec2(),
            width: tiles.len() as f32 * TILE_M,
            lever: Floor::middle_of(lever),
            lever_facing: facing?,
            milestone: milestone("door", &name),
            guardian: guardian.map(|(_, boss)| boss.name.clone()),
            steps: 0,
            name,
        };
        Some((door, lock))
    };
    let doors: Vec<_> = at.each("door", &raw.door, MAX_DOORS).enumerate().map(check).collect();
    doors.into_iter().collect()
}

fn check_props(
    raw: &schema::Dungeon,
    drawing: &Drawing<'_>,
    floor: &Floor,
    walk: &Walk,
    at: &At<'_>,
) -> Vec<DungeonProp> {
    let mut props = Vec::new();
    for (at, raw) in at.each("prop", &raw.prop, MAX_KINDS) {
        let model = at.asset("model", &raw.model, "pillar");
        let light = (!raw.light.is_empty() || raw.reach != 0.0).then(|| Light {
            colour: at.colour("light", &raw.light),
            reach: at.within("reach", raw.reach, 1.0..=30.0),
        });
        for place in drawing.places_of(&raw.mark) {
            if props.len() == MAX_PROPS {
                drawing.refuse(place, format!("a dungeon may have at most {MAX_PROPS} props"));
                return props;
            }
            let from_wall = floor.away_from_wall(place);
            props.push(DungeonProp {
                model: model.clone(),
                at: Floor::middle_of(place),
                facing: from_wall.unwrap_or_else(|| walk.side_back(place)),
                by_wall: from_wall.is_some(),
                light,
            });
        }
    }
    props
}
