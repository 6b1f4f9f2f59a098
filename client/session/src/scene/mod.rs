//! What a client knows of the zone that it is in.

mod abilities;
mod duel;
mod dungeon;
mod effects;
pub(crate) mod groups;
mod moves;
mod others;
mod others_by_id;
mod outbox;
mod prediction;
mod quests;
mod spells;
mod trade;

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use rustc_hash::FxHashMap;
use waystone_game::{
    Body, Land, Outfit, Vec2,
    content::{Creature, Weapon},
    objects::ObjectTree,
};
use waystone_proto::{
    Input, ItemId, Milestone, ObjectId, TreeId, UnitId, Yaw, ZoneId,
    limits::{MAX_ENERGY, SKIPPED_MODULUS, TICK},
    snapshot::{self, Afflictions, Motion, PackedUnit},
    v1::{
        Bag, Ground, Happenings, Inputs, OwnState, Rankings, Sheet, Sightings, SnapshotHead, Trees,
        UnitKind, Welcome,
    },
};
use web_time::Instant;

use abilities::Abilities;
pub use duel::Duel;
use effects::Effects;
pub use effects::{Flash, Shot};
pub use groups::{Groups, Invitation, InvitedTo, PartyMember, rank_name};
use moves::Continuity;
pub use others::Other;
use others::{DELAY_TICKS, ZoneClock};
use others_by_id::OthersById;
use prediction::{Acknowledged, Prediction};
use spells::Spells;
pub use spells::{Area, Casting};
pub use trade::{Offer, Trade};

use crate::printable;

/// No zone has this many units. It bounds the memory that a faulty zone can make us use.
const MAX_OTHERS: usize = 65_536;
const MAX_OBJECTS_SEEN: usize = 1 << 18;

/// Where to draw a figure at some instant.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pose {
    pub position: Vec2,
    pub yaw: Yaw,
    pub motion: Motion,
    /// How far through its swing, from 0 to 1.
    pub swing: f32,
}

/// The player's state as the zone last sent it. None of it is predicted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Condition {
    pub health: u32,
    pub max_health: u32,
    pub level: u32,
    pub experience: u64,
    pub weapon: ItemId,
    pub afflictions: Afflictions,
    /// The time until respawn, while dead.
    pub returns_in: Option<Duration>,
    /// Until a potion can be drunk again.
    pub potion_in: Duration,
    pub energy: u32,
    /// How much more it will absorb.
    pub shield: u32,
    pub in_fight: bool,
    skill_in: Duration,
}

/// The only player who may take a piece of loot, for now.
#[derive(Debug, Clone, PartialEq)]
pub struct Owner {
    pub name: String,
    pub is_you: bool,
}

impl Condition {
    fn new(own: &OwnState, outfit: &Outfit, land: &Land) -> Self {
        let level = land.content.rules.level(own.experience);
        Self {
            health: own.health,
            max_health: outfit.max_health(level, &land.content).max(own.health),
            level,
            experience: own.experience,
            weapon: ItemId(own.weapon),
            afflictions: Afflictions::from_bits_truncate(own.afflictions as u8),
            returns_in: (own.ticks_until_return > 0).then(|| TICK * own.ticks_until_return),
            potion_in: TICK * own.ticks_until_potion,
            energy: MAX_ENERGY.saturating_sub(own.energy_spent),
            shield: own.shield,
            in_fight: own.in_fight,
            skill_in: TICK * own.ticks_until_skill,
        }
    }
}

pub struct Scene {
    /// When a door opens, an equal land takes its place.
    pub land: Arc<Land>,
    pub zone: ZoneId,
    /// The same through every change of layer that the scene has outlasted.
    pub began_in: ZoneId,
    pub unit: UnitId,
    pub name: String,
    pub condition: Condition,
    /// The unit that swings and skills turn to when it is in reach.
    pub target: Option<UnitId>,
    /// The monster that the player swings at by themselves, whenever they stand in reach of it.
    pub engaged: Option<UnitId>,
    pub bag: ObjectTree,
    pub bank: ObjectTree,
    pub outfit: Outfit,
    /// The latest, which may be over.
    pub trade: Option<Trade>,
    pub duel: Option<Duel>,
    /// As they were when last asked for.
    pub rankings: Option<Rankings>,
    pub groups: Groups,
    pub(crate) progress: Sheet,
    /// What lies within sight, chests included, with all that is in it.
    pub ground: ObjectTree,
    pub stumps: BTreeSet<TreeId>,
    reached: Vec<Milestone>,
    owners: FxHashMap<ObjectId, Owner>,
    own: Prediction,
    /// As the zone last sent it.
    told: OwnState,
    zone_holds_inputs: bool,
    abilities: Abilities,
    spells: Spells,
    effects: Effects,
    others: OthersById,
    clock: Option<ZoneClock>,
    continuity: Continuity,
    snapshots: u32,
    /// From the newest snapshot.
    skipped: u32,
    /// When a snapshot last showed a new input applied.
    pub(crate) input_applied_at: Instant,
}

pub(crate) struct Applied {
    pub(crate) skipped: u32,
    pub(crate) own: OwnState,
    /// The time since the previous snapshot, less the ticks that were skipped.
    pub(crate) gap: Option<Duration>,
    /// The age of the oldest input that this snapshot is the first to acknowledge.
    pub(crate) input_ack: Option<Duration>,
    pub(crate) correction_m: f32,
}

impl Scene {
    pub(crate) fn new(land: Arc<Land>, zone: ZoneId, welcome: Welcome, now: Instant) -> Self {
        let own = welcome.own.unwrap_or_default();
        let Bag { objects, banked } = welcome.bag.unwrap_or_default();
        let bag = ObjectTree::from_list(&objects);
        let outfit = Outfit::of(&bag, &land.content);
        let (sheet, bar) = (welcome.sheet.unwrap_or_default(), welcome.bar.unwrap_or_default());
        let mut scene = Self {
            reached: Vec::new(),
            condition: Condition::new(&own, &outfit, &land),
            abilities: Abilities::new(sheet, bar, now),
            spells: Spells::default(),
            owners: FxHashMap::default(),
            own: Prediction::new(&own, &land, now),
            told: own,
            zone_holds_inputs: welcome.holds_inputs,
            land,
            began_in: zone.clone(),
            continuity: Continuity::default(),
            zone,
            unit: UnitId(welcome.unit),
            name: printable(&welcome.name),
            target: None,
            engaged: None,
            bag,
            bank: ObjectTree::from_bank(&banked),
            outfit,
            trade: None,
            duel: None,
            rankings: None,
            groups: Groups::default(),
            progress: welcome.journal.unwrap_or_default(),
            ground: ObjectTree::default(),
            stumps: welcome.stumps.into_iter().map(TreeId).collect(),
            effects: Effects::default(),
            others: OthersById::default(),
            clock: None,
            snapshots: 0,
            skipped: 0,
            input_applied_at: now,
        };
        scene.see_milestones(&welcome.milestones);
        scene
    }

    /// The player's own body, with every input so far applied.
    pub fn body(&self) -> &Body {
        &self.own.body
    }

    /// The player's own pose, smoothed between ticks and over corrections.
    pub fn own_pose(&self, now: Instant) -> Pose {
        self.own.pose(now)
    }

    /// Whether the zone has had time to send the nearby units. Just after an arrival it has not.
    pub fn is_populated(&self) -> bool {
        self.snapshots > 2
    }

    /// Those in sight.
    pub fn others(&self) -> impl Iterator<Item = &Other> {
        self.others_in_earshot().filter(|other| !other.is_hidden)
    }

    /// Those in sight that are not players.
    pub fn creatures(&self) -> impl Iterator<Item = &Other> {
        self.others.creatures().filter(|other| !other.is_hidden)
    }

    /// The zone's tick in the newest snapshot.
    pub fn tick(&self) -> u32 {
        self.zones_tick(self.newest_tick())
    }

    fn newest_tick(&self) -> u32 {
        self.clock.as_ref().map_or(0, ZoneClock::newest_tick)
    }

    /// The unit's position as of the newest snapshot, or of a later tick that needed none.
    pub fn position_of(&self, other: &Other) -> Vec2 {
        other.position_at(self.clock.as_ref().map_or(0, ZoneClock::known_tick))
    }

    /// The unit's pose slightly in the past, so that its next change of course is known before it
    /// is shown.
    pub fn pose_of(&self, other: &Other, now: Instant) -> Pose {
        let weapon = || match self.creature(other) {
            Some(creature) => &creature.weapon,
            None => self.land.content.items.weapon_or_starting(other.weapon),
        };
        let tick = self.clock.as_ref().map_or(0.0, |clock| clock.trusted_tick(now));
        other.pose(tick, || weapon().swing_ms)
    }

    pub fn other(&self, id: UnitId) -> Option<&Other> {
        self.others.get(id)
    }

    /// What kind of monster or hazard it is.
    pub fn creature(&self, other: &Other) -> Option<&Arc<Creature>> {
        let is_one = matches!(other.kind, UnitKind::Monster | UnitKind::Hazard);
        is_one.then(|| self.land.content.bestiary.named(&other.name))?
    }

    /// The distance that a reach is measured over, which ends at a large monster's edge.
    pub fn gap_to(&self, other: &Other) -> f32 {
        let girth = self.creature(other).map_or(0.0, |creature| creature.girth());
        self.position_of(other).distance(self.body().position) - girth
    }

    pub fn weapon(&self) -> &Weapon {
        self.land.content.items.weapon_or_starting(self.condition.weapon)
    }

    /// Of a thing that lies on the ground.
    pub fn owner_of(&self, object: ObjectId) -> Option<&Owner> {
        self.owners.get(&object)
    }

    /// The projectiles in the air, at the same moment as the others are shown.
    pub fn shots(&self, now: Instant) -> impl Iterator<Item = Shot> {
        self.effects.shots(self.shown_tick(now))
    }

    /// Recent hits and effects, each with a number of its own and its age in seconds.
    pub fn flashes(&self, now: Instant) -> impl Iterator<Item = (u64, f32, &Flash)> {
        self.effects.flashes(self.shown_tick(now))
    }

    fn shown_tick(&self, now: Instant) -> f64 {
        self.clock.as_ref().map_or(0.0, |clock| clock.shown_tick(now))
    }

    fn present_tick(&self, now: Instant) -> f64 {
        self.shown_tick(now) + DELAY_TICKS
    }

    pub(crate) fn see_bag(&mut self, bag: &Bag) {
        (self.bag, self.bank) =
            (ObjectTree::from_list(&bag.objects), ObjectTree::from_bank(&bag.banked));
        self.outfit = Outfit::of(&self.bag, &self.land.content);
    }

    pub(crate) fn on_happenings(&mut self, happenings: &Happenings) {
        self.follow_spells(happenings);
        self.effects.on_happenings(happenings);
    }

    pub(crate) fn see_ground(&mut self, ground: &Ground) {
        self.ground.see(ground);
        if self.ground.len() > MAX_OBJECTS_SEEN {
            self.ground = ObjectTree::default();
        }
        for sent in &ground.objects {
            let owner = || Owner { name: printable(&sent.owner), is_you: sent.yours };
            match sent.owner.is_empty() {
                true => self.owners.remove(&ObjectId(sent.id)),
                false => self.owners.insert(ObjectId(sent.id), owner()),
            };
        }
        self.owners.retain(|id, _| self.ground.get(*id).is_some());
    }

    pub(crate) fn see_trees(&mut self, trees: &Trees) {
        self.stumps
            .extend(trees.felled.iter().filter_map(|id| Some(self.land.tree(TreeId(*id))?.id)));
        for id in &trees.regrown {
            self.stumps.remove(&TreeId(*id));
        }
    }

    /// Between two layers: as many as the next will take at once.
    pub(crate) fn takes_input_in_transit(&self) -> bool {
        self.own.takes_input_in_transit()
    }

    pub(crate) fn takes_input(&self) -> bool {
        self.own.takes_input()
    }

    pub(crate) fn predict(&mut self, input: Input, now: Instant) {
        self.own.step(input, &self.land, now);
    }

    pub(crate) fn unacknowledged(&self) -> Inputs {
        self.own.unacknowledged()
    }

    /// What is to be sent in this tick, if anything. A session that `is_busy` sends in each.
    pub(crate) fn take_inputs(&mut self, is_busy: bool, now: Instant) -> Option<Inputs> {
        let may_hold = self.zone_holds_inputs && !is_busy && self.is_calm();
        let inputs = self.own.take_due(may_hold, &self.land, now);
        let (snapshot, holds) = (self.tick(), self.own.holds());
        let Some(clock) = &mut self.clock else { return inputs };
        clock.allow_silence(holds);
        inputs.map(|inputs| Inputs { snapshot, understood: clock.understood, ..inputs })
    }

    /// Nothing is going on in which a tick's delay could matter or show.
    fn is_calm(&self) -> bool {
        let OwnState { place, motion, weapon, health, experience, .. } = self.told;
        let calm = OwnState { place, motion, weapon, health, experience, ..OwnState::default() };
        self.told == calm
            && self.own.body.is_at_ease()
            && self.own.takes_input()
            && self.is_populated()
            && !self.spells.has_areas_at(self.newest_tick())
            && !self.duel.as_ref().is_some_and(Duel::is_under_way)
    }

    pub fn newest_input(&self) -> u32 {
        self.own.newest
    }

    pub fn is_acknowledged(&self, input: u32) -> bool {
        self.own.acknowledged() >= input
    }

    /// `None` if a newer snapshot has overtaken this one.
    pub(crate) fn apply(
        &mut self,
        head: &SnapshotHead,
        entries: &[PackedUnit],
        now: Instant,
    ) -> Option<Applied> {
        let (tick, is_first) = (self.own_tick(head.tick), self.snapshots == 0);
        let skipped = head.skipped.wrapping_sub(self.skipped) % SKIPPED_MODULUS;
        let passed = tick.wrapping_sub(self.newest_tick());
        let (clock, gap) = match &mut self.clock {
            Some(clock) => {
                clock.advance(tick, now).map(|gap| (clock, Some(gap).filter(|_| !is_first)))?
            }
            none => (none.insert(ZoneClock::new(tick, now)), None),
        };
        self.skipped = head.skipped;
        self.snapshots += 1;
        clock.understood |= 1;
        // With thousands of bots none of these units is in the CPU cache. Prefetching overlaps the
        // misses.
        entries
            .iter()
            .filter_map(|entry| self.others.get(snapshot::id_of(entry)))
            .for_each(|other| other.prefetch());
        for entry in entries {
            match self.others.get_mut(snapshot::id_of(entry)) {
                Some(other) => other.record(tick, entry),
                // This entry arrived before the stream message that introduces its unit, so the
                // zone must send it again.
                None => clock.understood &= !1,
            }
        }
        // The zone learns at once what it must send again.
        if clock.understood & 1 == 0 || passed > skipped + 1 {
            self.own.hurry();
        }
        self.forget_unconfirmed(tick);
        self.hide_behind_walls();

        let Acknowledged { sent_at, is_new, is_in_step } = self.own.acknowledge(head);
        if is_new {
            self.input_applied_at = now;
        }
        let mut correction_m = 0.0;
        if let Some(own) = &head.own {
            (self.told, self.condition) = (*own, Condition::new(own, &self.outfit, &self.land));
            if is_in_step {
                correction_m = self.own.reconcile(own, &self.land, now);
            }
        }
        let predicted =
            || OwnState { place: Some(self.own.acknowledged_body().place()), ..self.told };
        Some(Applied {
            skipped,
            own: head.own.unwrap_or_else(predicted),
            gap: gap.map(|gap| gap.saturating_sub(TICK * skipped)),
            correction_m,
            input_ack: sent_at.map(|sent_at| now - sent_at),
        })
    }

    pub(crate) fn sight(&mut self, sightings: &Sightings) {
        for &id in &sightings.vanished {
            // A newer course shows that it came back while this message was held up. The zone has
            // our acknowledgement of that course, and will not send it again.
            if self.other(UnitId(id)).is_some_and(|other| other.course_tick() <= sightings.tick) {
                self.lose_sight_of(UnitId(id));
            }
        }
        for (sighting, entry) in sightings.appeared() {
            let (id, mut other) =
                (snapshot::id_of(entry), Box::new(Other::new(&sighting, sightings.tick, entry)));
            self.others.get(id).inspect(|before| other.inherit_history(before));
            self.confirm(id);
            if self.others.len() < MAX_OTHERS {
                self.others.insert(id, other);
            }
        }
        for (id, &target) in &sightings.targets {
            if let Some(other) = self.others.get_mut(UnitId(*id)) {
                other.target = (target != 0).then_some(UnitId(target));
            }
        }
        self.hide_behind_walls();
    }
}
