//! One layer of a land, with everyone in it.

mod abilities;
mod aggro;
mod allowances;
mod areas;
mod attack;
mod casting;
mod chase;
mod credit;
mod duels;
mod dungeon;
mod flights;
mod identity;
mod life;
mod monsters;
mod moves;
mod objectives;
mod prizes;
mod skills;
mod spacing;
mod tactics;
#[cfg(test)]
mod tests;
mod threat;
mod unit;
mod views;

use std::{collections::BTreeSet, ops::Index, sync::Arc};

use glam::{Vec2, Vec3};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use waystone_proto::{
    CharacterId, Gait, GroupId, Input, Milestone, TreeId, UnitId, Yaw,
    limits::MAX_PARTY,
    v1::{CharacterState, Heal, Hit, SkillUse, UnitKind},
};

pub use areas::Area;
pub use flights::Flight;
use monsters::Mind;
pub use moves::Group;
pub use prizes::{Prize, Reward};
pub use unit::Unit;

use crate::{
    Body, Grid, Land, Outfit,
    content::EffectId,
    land::{Spawn, noise::Dice},
    transaction::Belongings,
};

/// An hour. A realm's count of ticks starts here, so that a fight which arrives has a past.
const FIRST_TICK: u32 = 3600 * waystone_proto::limits::TICKS_PER_SECOND;

/// Something that those near should hear of.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Happening {
    Effect(EffectId, Vec3),
    Hit(Hit, Vec2),
    Heal(Heal, Vec2),
    Skill(SkillUse, Vec2),
    AreaCalledOff(u32),
    /// A flight's id, and the seconds that it flew.
    FlightEnded(u32, f32),
}

/// A tick is [`Realm::begin_tick`], then [`Realm::step`] for each player's inputs, then
/// [`Realm::finish_tick`].
pub struct Realm {
    land: Arc<Land>,
    /// Side by side in the order that they came, which is the order that a tick takes them in.
    units: IndexMap<UnitId, Unit, FxBuildHasher>,
    players: Vec<UnitId>,
    minds: Vec<Mind>,
    camps: FxHashMap<u32, Vec<UnitId>>,
    /// The monsters that are in a fight.
    engaged: BTreeSet<UnitId>,
    flights: Vec<Flight>,
    areas: Vec<Area>,
    happenings: Vec<Happening>,
    /// From between ticks, to be told with the next.
    upcoming: Vec<Happening>,
    prizes: Vec<(UnitId, Prize)>,
    reached: BTreeSet<Milestone>,
    stumps: BTreeSet<TreeId>,
    /// The blows that standing trees have taken.
    cuts: FxHashMap<TreeId, u32>,

    /// Where everyone was as the tick began, so that no rule looks at them all.
    near_players: Grid<UnitId>,
    near_monsters: Grid<UnitId>,
    /// Someone has appeared somewhere, and the monsters there should not sleep on.
    someone_appeared: bool,

    tick: u32,
    ids: identity::Ids,
    /// Only for what is new in this realm. Each monster has dice of its own, which travel with it.
    dice: Dice,
}

impl Realm {
    pub fn new(land: Arc<Land>, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let mut realm = Self {
            land: land.clone(),
            units: IndexMap::default(),
            players: Vec::new(),
            minds: Vec::new(),
            camps: FxHashMap::default(),
            engaged: BTreeSet::new(),
            flights: Vec::new(),
            areas: Vec::new(),
            happenings: Vec::new(),
            upcoming: Vec::new(),
            prizes: Vec::new(),
            reached: BTreeSet::new(),
            stumps: BTreeSet::new(),
            cuts: FxHashMap::default(),
            near_players: Grid::default(),
            near_monsters: Grid::default(),
            someone_appeared: false,
            tick: FIRST_TICK,
            ids: identity::Ids::new(&mut dice),
            dice,
        };
        realm.units.reserve_exact(land.spawns().len() + land.npcs().len() + MAX_PARTY);
        for spawn in land.spawns() {
            realm.spawn(spawn.clone());
        }
        realm.face_the_entrance();
        for (at, npc) in land.npcs() {
            let id = realm.ids.resident();
            realm.units.insert(id, Unit::npc(id, npc, *at));
        }
        realm
    }

    pub fn land(&self) -> &Arc<Land> {
        &self.land
    }

    /// They are safe for a while, or until [`Realm::ready`] shortens that.
    pub fn add_player(
        &mut self,
        character: CharacterId,
        name: String,
        saved: &CharacterState,
        belongings: &Belongings,
    ) -> UnitId {
        let id = self.player_id(character);
        let outfit = Outfit::of(&belongings.bag, &self.land.content);
        let unit = Unit::player(id, name, saved, outfit, &self.land);
        self.units.insert(id, Unit { revision: self.ids.revision, arrived_at: self.tick, ..unit });
        self.equip(id, belongings);
        if self.is_an_entrance(saved.place.map(Body::at)) {
            self.make_room_for(id);
        }
        self.players.push(id);
        self.someone_appeared = true;
        id
    }

    pub fn remove_player(&mut self, id: UnitId) {
        self.lose_duel(id);
        self.on_lists_with(id, |threat| threat.forget(id));
        if let Some(unit) = self.units.swap_remove(&id) {
            self.ids.retire(&unit);
        }
        if let Some(place) = self.players.iter().position(|player| *player == id) {
            self.players.swap_remove(place);
        }
        if self.players.is_empty() && self.land.is_dungeon() {
            self.end_all_fights();
        }
    }

    /// The player's client shows the land.
    pub fn ready(&mut self, id: UnitId) {
        let moment = self.land.content.rules.safety_after_ready_ticks;
        self.with(id, |unit| unit.safe_ticks = unit.safe_ticks.min(moment));
    }

    /// While they are on their way out, nothing harms or heals a player.
    pub fn set_leaving(&mut self, id: UnitId, leaving: bool) {
        self.with(id, |unit| unit.leaving = leaving);
        if leaving {
            self.lose_duel(id);
        }
    }

    pub fn prefer_target(&mut self, id: UnitId, target: Option<UnitId>) {
        self.with(id, |unit| {
            unit.revision += u32::from(std::mem::replace(&mut unit.preferred, target) != target)
        });
    }

    /// For what the zone keeps with the body.
    pub fn note_progress(&mut self, id: UnitId, key: &str, value: i64) {
        self.with(id, |unit| unit.progress.set(key, value));
    }

    pub fn set_groups(&mut self, id: UnitId, party: Option<GroupId>, guild_tag: &str) {
        self.with(id, |unit| {
            unit.revision += u32::from(unit.tag != guild_tag);
            (unit.party, unit.tag) = (party, guild_tag.to_owned());
        });
    }

    /// Shows an effect from the catalogue where a unit is now.
    pub fn play(&mut self, effect: &str, id: UnitId) {
        let at = self.units.get(&id).map(|unit| unit.up(attack::CHEST, &self.land));
        self.upcoming.extend(at.map(|at| Happening::Effect(EffectId::of(effect), at)));
    }

    pub fn begin_tick(&mut self) {
        self.tick = self.tick.wrapping_add(1);
        self.happenings.clear();
        self.happenings.append(&mut self.upcoming);
        self.survey();
        // Before anyone can shoot, so that a flight is seen to start before it is seen to stop.
        self.fly();
    }

    /// One tick of one unit's input. Players, monsters and hazards all act through here.
    pub fn step(&mut self, id: UnitId, input: Input) {
        let Some(unit) = self.units.get_mut(&id) else { return };
        // Someone who walks can see the land, whatever their client says.
        if input.gait != Gait::Stand {
            unit.safe_ticks = unit.safe_ticks.min(self.land.content.rules.safety_after_ready_ticks);
        }
        // Nobody strikes while nothing can strike back.
        let input = Input { attack: input.attack && !unit.leaving, ..input };
        // A swing is longer than a tick, so there is at most its blow and one other beat.
        let (mut beats, from) = ([None; 2], unit.body.position);
        unit.body.step(input, &self.land, &unit.weapon, |beat| {
            beats[usize::from(beats[0].is_some())] = Some(beat)
        });
        unit.stride = unit.body.position - from;
        unit.longest_stride = unit.longest_stride.max(unit.stride.length());
        let uses_a_skill = unit.abilities.is_in_use();
        for beat in beats.into_iter().flatten() {
            self.on_beat(id, beat);
        }
        if uses_a_skill {
            self.follow_casts(id);
        }
    }

    /// Takes back steps that a player turns out not to have asked for.
    pub fn step_back(&mut self, id: UnitId, (position, yaw): (Vec2, Yaw)) {
        if let Some(unit) = self.units.get_mut(&id).filter(|unit| !unit.body.is_dead()) {
            (unit.body.position, unit.body.yaw) = (position, yaw);
        }
    }

    pub fn finish_tick(&mut self) {
        for index in 0..self.players.len() {
            if !self.is_halted(self.players[index]) {
                self.keep_pace(self.players[index]);
            }
        }
        self.run_areas();
        self.run_minds();
        for index in 0..self.players.len() {
            let id = self.players[index];
            if !self.is_halted(id) {
                self.referee(id);
                self.wade(id);
                self.live(id);
                self.explore(id);
            }
        }
    }

    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        self.units.values()
    }

    pub fn unit(&self, id: UnitId) -> Option<&Unit> {
        self.units.get(&id)
    }

    pub fn flights(&self) -> &[Flight] {
        &self.flights
    }

    /// Since the tick began.
    pub fn happenings(&self) -> &[Happening] {
        &self.happenings
    }

    fn survey(&mut self) {
        let entry = |id: &UnitId| (self.units[id].body.position, *id);
        self.near_players.refill(self.players.iter().map(entry));
        self.wake_and_lull();
        let awake =
            self.minds.iter().filter(|mind| mind.is_awake).map(|mind| &self.units[&mind.unit]);
        let monsters = awake.filter(|unit| unit.kind == UnitKind::Monster);
        self.near_monsters.refill(monsters.map(|unit| (unit.body.position, unit.id)));
    }

    fn spawn(&mut self, spawn: Spawn) -> UnitId {
        let (id, dice) = (self.ids.resident(), Dice::new(self.dice.bits()));
        self.spawn_as(id, spawn, dice)
    }

    fn spawn_as(&mut self, id: UnitId, spawn: Spawn, mut dice: Dice) -> UnitId {
        let facing = crate::yaw_towards(dice.direction());
        self.units.insert(id, Unit { dice, ..Unit::creature(id, &spawn, facing) });
        if let Some(camp) = spawn.camp {
            self.camps.entry(camp).or_default().push(id);
        }
        self.minds.push(Mind::new(id, spawn));
        self.someone_appeared = true;
        id
    }

    fn with(&mut self, id: UnitId, change: impl FnOnce(&mut Unit)) {
        self.units.get_mut(&id).map(change);
    }
}

impl Index<UnitId> for Realm {
    type Output = Unit;

    /// For ids that the caller itself keeps in the realm, never for one from a client.
    fn index(&self, id: UnitId) -> &Unit {
        &self.units[&id]
    }
}
