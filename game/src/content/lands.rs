use std::{ops::RangeInclusive, sync::Arc};

use glam::Vec2;
use waystone_proto::{content as schema, same_name};

use super::{
    Bestiary, Creature, DungeonPlan, Furnishings, Items, Look, Npc, check::At, dungeons,
    furnishings, landmarks,
};

const MAX_WORLDS: usize = 256;
const MAX_LANDS: usize = 256;
const MAX_GATES: usize = 16;
/// Keeps every arrival outside every other gate and its stones, and the middle outside them all.
const GATE_SPACING_M: f32 = 8.0;
const GATE_RANGE_M: f32 = 160.0;
const MAX_KINDS: usize = 16;
const MAX_LAIRS: usize = 4;
/// A camp gains a monster at each of these distances from the middle.
const CAMPS_GROW_AT_M: [f32; 3] = [0.0, 70.0, 125.0];

/// What a land is built from. The schema documents each field.
#[derive(Debug, Clone)]
pub struct LandPlan {
    pub name: String,
    pub seed: u64,
    pub look: Look,
    pub wading_depth: f32,
    pub peak_height: f32,
    pub tree_cover: f32,
    /// Only a built land has those that stand at its landmarks.
    pub gates: Vec<GatePlan>,
    pub population: Population,
    pub on_demand: bool,
    pub marsh: f32,
    pub furnishings: Furnishings,
    pub dungeon: Option<DungeonPlan>,
}

/// What a land may refer to.
pub(super) struct Known<'a> {
    pub(super) looks: &'a [Look],
    pub(super) items: &'a Items,
    pub(super) bestiary: &'a Bestiary,
    pub(super) npcs: &'a [Arc<Npc>],
    pub(super) lands: &'a [schema::Land],
}

impl Known<'_> {
    pub(super) fn npc(&self, at: &At<'_>, name: &str) -> Option<Arc<Npc>> {
        let npc = self.npcs.iter().find(|npc| same_name(&npc.name, name));
        if npc.is_none() {
            at.against("npcs").refuse(format!("npcs.txtpb has no npc called {name:?}"));
        }
        npc.cloned()
    }
}

impl LandPlan {
    /// Every kind that lives here, some of them more than once.
    pub fn monsters(&self) -> impl Iterator<Item = &Arc<Creature>> {
        let population @ Population { first_monster, lairs, .. } = &self.population;
        let camped = population.camp_distances().flat_map(|distance| population.camp_at(distance));
        let placed = camped.chain(lairs.iter().map(|(_, monster)| monster));
        let guards = self.furnishings.landmarks.iter().flat_map(|landmark| &landmark.guards);
        let packs = self.dungeon.iter().flat_map(|dungeon| dungeon.packs.iter());
        let in_packs = packs.flat_map(|pack| &pack.members).map(|(monster, _)| monster);
        first_monster.iter().chain(placed).chain(guards).chain(in_packs)
    }

    /// The lands that its gates lead to, its dungeons among them.
    pub fn neighbours(&self) -> impl Iterator<Item = &str> {
        let dungeons = self.furnishings.landmarks.iter().filter_map(|it| it.leads_to.as_deref());
        self.gates.iter().map(|gate| gate.to.as_str()).chain(dungeons)
    }

    /// From that of the monsters by its middle, who are met first, to the highest but a boss's.
    pub fn levels(&self) -> Option<RangeInclusive<u32>> {
        let mut levels = self.monsters().filter(|it| it.boss.is_none()).filter_map(|it| it.level);
        let first = levels.next()?;
        Some(first..=levels.fold(first, u32::max))
    }
}

/// The monsters and hazards of a land. Its terrain decides where they stand.
#[derive(Debug, Clone)]
pub struct Population {
    pub first_monster: Option<Arc<Creature>>,
    pub camps: u32,
    /// Each kind with the distance from the middle at which it starts to appear, nearest first.
    pub camp_monsters: Vec<(f32, Arc<Creature>)>,
    /// Each kind with its count, and the distance from the middle at which it starts to appear.
    pub hazards: Vec<(u32, f32, Arc<Creature>)>,
    pub sea_hazard: Option<Arc<Creature>>,
    /// Each monster with about how far from the middle it lives.
    pub lairs: Vec<(f32, Arc<Creature>)>,
}

impl Population {
    pub(crate) const NEAREST_CAMP_M: f32 = 32.0;
    pub(crate) const FURTHEST_M: f32 = 185.0;

    /// Stepping outward spreads the camps evenly from easy to hard.
    pub(crate) fn camp_distances(&self) -> impl Iterator<Item = f32> {
        let span = Self::FURTHEST_M - Self::NEAREST_CAMP_M;
        (0..self.camps)
            .map(move |camp| Self::NEAREST_CAMP_M + span * camp as f32 / self.camps as f32)
    }

    /// The members of a camp this far from the middle, of the last two kinds that have begun.
    pub(crate) fn camp_at(&self, distance: f32) -> impl Iterator<Item = &Arc<Creature>> {
        let begun = self.camp_monsters.iter().filter(|(from, _)| *from <= distance).count().max(1);
        let size = CAMPS_GROW_AT_M.iter().filter(|at| **at <= distance).count();
        let kinds = (0..size).filter_map(move |member| {
            self.camp_monsters.get((begun - 1).saturating_sub(member % 2))
        });
        kinds.map(|(_, monster)| monster)
    }
}

#[derive(Debug, Clone)]
pub struct GatePlan {
    pub at: Vec2,
    /// The land that it leads to, as that land spells its name.
    pub to: String,
    /// The middle of the gate on the other side. A doorway puts travellers just there.
    pub exit: Vec2,
    /// A dungeon's gates are doorways, which face this way and have no stones.
    pub doorway: Option<Vec2>,
}

pub(super) fn check_worlds(raw: schema::Worlds, at: &At<'_>) -> Vec<schema::World> {
    for (i, (at, world)) in at.each("world", &raw.world, MAX_WORLDS).enumerate() {
        at.name(&world.name, raw.world[..i].iter().map(|world| &world.name));
    }
    raw.world
}

pub(super) fn check(known: &Known<'_>, at: &At<'_>) -> Vec<LandPlan> {
    if known.lands.is_empty() {
        at.refuse("there must be at least one land");
    }
    landmarks::check_names(known.lands, at);
    let mut lands: Vec<LandPlan> = Vec::new();
    for (at, land) in at.each("land", known.lands, MAX_LANDS) {
        let look = known.looks.iter().find(|look| same_name(&look.name, &land.look));
        if look.is_none() {
            at.against("looks")
                .flaw("look", format!("looks.txtpb has no look called {:?}", land.look));
        }
        let (dungeon, way_out) = dungeons::check(land, known, &at).unzip();
        // All else that a dungeon has is refused already.
        let bare = schema::Land { name: land.name.clone(), ..Default::default() };
        let land = if land.dungeon.is_some() { &bare } else { land };
        let gates = way_out.map_or_else(|| check_gates(land, known.lands, &at), |gate| vec![gate]);
        lands.push(LandPlan {
            name: at.name(&land.name, lands.iter().map(|land| &land.name)),
            seed: land.seed,
            look: look.cloned().unwrap_or_default(),
            wading_depth: at.within("wading_depth", land.wading_depth, 0.0..=1.5),
            peak_height: at.within("peak_height", land.peak_height, 0.0..=80.0),
            tree_cover: at.within("tree_cover", land.tree_cover, 0.0..=1.0),
            population: check_population(land, known.bestiary, &at),
            on_demand: land.on_demand,
            marsh: at.within("marsh", land.marsh, 0.0..=1.0),
            furnishings: furnishings::check(land, &gates, known, &at),
            gates,
            dungeon,
        });
    }
    lands
}

fn check_gates(land: &schema::Land, lands: &[schema::Land], at: &At<'_>) -> Vec<GatePlan> {
    let mut gates: Vec<GatePlan> = Vec::new();
    for (at, gate) in at.each("gate", &land.gate, MAX_GATES) {
        let middle = Vec2::new(gate.x, gate.z);
        if !(GATE_SPACING_M..=GATE_RANGE_M).contains(&middle.length()) {
            at.refuse(format!(
                "a gate must be {GATE_SPACING_M} to {GATE_RANGE_M} m from the middle"
            ));
        } else if gates.iter().any(|other| other.at.distance(middle) < GATE_SPACING_M) {
            at.refuse(format!("gates must be at least {GATE_SPACING_M} m apart"));
        }
        match far_side(land, gate, lands) {
            Ok((to, _)) if gates.iter().any(|other| other.to == to) => {
                at.flaw("to", format!("{} already has a gate to {to}", land.name));
            }
            Ok((to, exit)) => gates.push(GatePlan { at: middle, to, exit, doorway: None }),
            Err(cause) => at.flaw("to", cause),
        }
    }
    gates
}

fn far_side(
    land: &schema::Land,
    gate: &schema::Gate,
    lands: &[schema::Land],
) -> Result<(String, Vec2), String> {
    if same_name(&gate.to, &land.name) {
        return Err("a gate cannot lead to its own land".to_owned());
    }
    let other = lands.iter().find(|other| same_name(&other.name, &gate.to));
    let other = other.ok_or_else(|| format!("there is no land called {:?}", gate.to))?;
    if other.dungeon.is_some() {
        return Err(format!("{} is a dungeon, whose gate stands at its entrance", other.name));
    }
    let back = other.gate.iter().find(|back| same_name(&back.to, &land.name));
    let back = back.ok_or_else(|| format!("{} has no gate back to {}", other.name, land.name))?;
    Ok((other.name.clone(), Vec2::new(back.x, back.z)))
}

fn check_population(land: &schema::Land, bestiary: &Bestiary, at: &At<'_>) -> Population {
    let find = |at: &At<'_>, field, name: &str, kind, among: &[Arc<Creature>]| {
        let found = among.iter().find(|creature| same_name(&creature.name, name)).cloned();
        if found.is_none() {
            at.against("monsters")
                .flaw(field, format!("monsters.txtpb has no {kind} called {name:?}"));
        }
        found
    };
    let monster =
        |at: &At<'_>, field, name: &str| find(at, field, name, "monster", &bestiary.monsters);
    let hazard =
        |at: &At<'_>, field, name: &str| find(at, field, name, "hazard", &bestiary.hazards);
    let from = |at: &At<'_>, metres| at.within("from", metres, 0.0..=180.0);

    if land.camps > 0 && land.camp_monster.is_empty() {
        at.flaw("camps", "camps need at least one camp_monster");
    } else if land.camps == 0 && !land.camp_monster.is_empty() {
        at.flaw("camp_monster", "a camp_monster needs camps to live in; add `camps: 40`");
    }
    if !land.sea_hazard.is_empty() && land.wading_depth == 0.0 {
        at.flaw("sea_hazard", "a sea_hazard strikes those who wade, and wading_depth is 0");
    }
    let camp_monsters = at.each("camp_monster", &land.camp_monster, MAX_KINDS);
    let mut camp_monsters: Vec<_> = camp_monsters
        .filter_map(|(at, kind)| {
            Some((from(&at, kind.from), monster(&at, "monster", &kind.monster)?))
        })
        .collect();
    camp_monsters.sort_by(|a, b| a.0.total_cmp(&b.0));
    let hazards = at.each("scatter", &land.scatter, MAX_KINDS).filter_map(|(at, kind)| {
        Some((
            at.within("count", kind.count, 1..=100),
            from(&at, kind.from),
            hazard(&at, "hazard", &kind.hazard)?,
        ))
    });
    let lairs = at.each("lair", &land.lair, MAX_LAIRS).filter_map(|(at, lair)| {
        let distance = at.within("distance", lair.distance, 60.0..=170.0);
        Some((distance, monster(&at, "monster", &lair.monster)?))
    });
    let given = |name: &String| Some(name.clone()).filter(|name| !name.is_empty());
    Population {
        first_monster: given(&land.first_monster)
            .and_then(|name| monster(at, "first_monster", &name)),
        camps: at.within("camps", land.camps, 0..=200),
        camp_monsters,
        hazards: hazards.collect(),
        lairs: lairs.collect(),
        sea_hazard: given(&land.sea_hazard).and_then(|name| hazard(at, "sea_hazard", &name)),
    }
}
