//! What a designer asks for beyond the clearing: landmarks and nodes. The terrain decides just where
//! they stand. The schema documents each field.

use std::sync::Arc;

use glam::Vec2;
use waystone_proto::{content as schema, same_name};

use super::{Creature, Loot, Npc, check::At, dungeons, lands::Known};

pub(crate) const MAX_LANDMARKS: usize = 32;
const MAX_AT_ONE: usize = 4;
const MAX_KINDS_OF_NODE: usize = 8;
const FURTHEST_M: f32 = 180.0;

#[derive(Debug, Clone)]
pub struct LandmarkPlan {
    pub name: String,
    pub wish: Vec2,
    /// The ground there is sure to be open, so it stands just where it was asked to.
    pub is_fixed: bool,
    pub model: Option<String>,
    pub has_waystone: bool,
    /// The dungeon whose gate stands here.
    pub leads_to: Option<String>,
    pub npcs: Vec<Arc<Npc>>,
    /// One for each that stands there.
    pub guards: Vec<Arc<Creature>>,
}

#[derive(Debug, Clone)]
pub struct NodePlan {
    pub name: String,
    pub model: String,
    pub gives: Loot,
    pub count: u32,
    pub from: f32,
    pub to: f32,
}

impl LandmarkPlan {
    pub fn is_safe(&self) -> bool {
        self.has_waystone || !self.npcs.is_empty() || self.leads_to.is_some()
    }
}

pub(super) fn check(
    land: &schema::Land,
    is_open: impl Fn(Vec2) -> bool,
    known: &Known<'_>,
    at: &At<'_>,
) -> Vec<Arc<LandmarkPlan>> {
    let check_one = |(at, raw): (At<'_>, &schema::Landmark)| {
        let wish = Vec2::new(raw.x, raw.z);
        if !(0.0..=FURTHEST_M).contains(&wish.length()) {
            at.refuse(format!("a landmark must be within {FURTHEST_M} m of the middle"));
        }
        let npcs = at.each("npc", &raw.npc, MAX_AT_ONE);
        let guards = at.each("guard", &raw.guard, MAX_AT_ONE);
        let plan = LandmarkPlan {
            name: at.name(&raw.name, [].iter()),
            wish,
            is_fixed: is_open(wish),
            model: (!raw.model.is_empty()).then(|| at.asset("model", &raw.model, "tower")),
            has_waystone: raw.waystone,
            leads_to: dungeons::behind(&raw.name, known.lands).map(|land| land.name.clone()),
            npcs: npcs.filter_map(|(at, name)| known.npc(&at, name)).collect(),
            guards: guards.flat_map(|(at, raw)| check_guard(raw, known, &at)).collect(),
        };
        if !raw.guard.is_empty() && plan.leads_to.is_some() {
            at.flaw("guard", "guards cannot stand by a dungeon's entrance");
        } else if !raw.guard.is_empty() && (plan.is_safe() || plan.is_fixed) {
            at.flaw(
                "guard",
                "guards cannot stand by a waystone or an NPC, or in a clearing or yard",
            );
        }
        Arc::new(plan)
    };
    at.each("landmark", &land.landmark, MAX_LANDMARKS).map(check_one).collect()
}

/// Quests and travellers name a place without its land.
pub(super) fn check_names(lands: &[schema::Land], at: &At<'_>) {
    let mut taken: Vec<_> = lands.iter().map(|land| &land.name).collect();
    for (index, land) in lands.iter().enumerate() {
        for (number, landmark) in land.landmark.iter().enumerate().take(MAX_LANDMARKS) {
            if taken.iter().any(|other| same_name(other, &landmark.name)) {
                let cause = format!("another landmark or a land is called {:?}", landmark.name);
                at.inside("land", index).inside("landmark", number).flaw("name", cause);
            }
            taken.push(&landmark.name);
        }
    }
}

fn check_guard(raw: &schema::Guard, known: &Known<'_>, at: &At<'_>) -> Vec<Arc<Creature>> {
    let found = known.bestiary.monsters.iter().find(|it| same_name(&it.name, &raw.monster));
    if found.is_none() {
        let cause = format!("monsters.txtpb has no monster called {:?}", raw.monster);
        at.against("monsters").flaw("monster", cause);
    }
    let count = at.within("count", raw.count.max(1), 1..=8).min(8);
    found.map(|monster| vec![monster.clone(); count as usize]).unwrap_or_default()
}

pub(super) fn check_nodes(
    land: &schema::Land,
    known: &Known<'_>,
    at: &At<'_>,
) -> Vec<Arc<NodePlan>> {
    let mut plans: Vec<Arc<NodePlan>> = Vec::new();
    for (at, raw) in at.each("nodes", &land.nodes, MAX_KINDS_OF_NODE) {
        let from = at.within("from", raw.from, 0.0..=FURTHEST_M - 10.0);
        plans.push(Arc::new(NodePlan {
            name: at.name(&raw.name, plans.iter().map(|plan| &plan.name)),
            model: at.asset("model", &raw.model, "ore"),
            gives: known.items.loot(&raw.gives.unwrap_or_default(), &at.inside("gives", 0)),
            count: at.within("count", raw.count, 1..=50),
            from,
            to: at.within("to", raw.to, from + 10.0..=FURTHEST_M),
        }));
    }
    plans
}
