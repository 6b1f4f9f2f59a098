//! A player, monster, hazard or NPC.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use waystone_proto::{
    GroupId, SkillId, UnitId, Yaw,
    snapshot::Motion,
    v1::{self, CharacterState, Cooldowns, DamageOverTime, Sheet, UnitKind},
};

use super::{abilities::Abilities, aggro::Aggro, duels::Duel, threat::ThreatTable};
use crate::{
    Body, Land, Outfit,
    content::{Creature, Npc, Quest, Resistance, Weapon},
    explored,
    land::{Spawn, noise::Dice},
    yaw_towards,
};

/// Of a player. A monster's is in proportion to its size.
const HEIGHT_M: f32 = 1.8;
/// Entries of the `progress` sheet.
pub(super) const DEAD_TICKS: &str = "dead_ticks";
pub(super) const DODGE_TICKS: &str = "dodge_ticks";

/// Poison or burning, and who gets the kill if it ends in one.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Lasting {
    pub(super) damage: DamageOverTime,
    pub(super) by: Option<UnitId>,
}

#[derive(Clone)]
pub struct Unit {
    pub id: UnitId,
    pub kind: UnitKind,
    pub name: String,
    pub body: Body,
    pub health: u32,
    pub max_health: u32,
    pub level: u32,
    pub experience: u64,
    pub weapon: Weapon,
    pub outfit: Outfit,
    /// A packed [`crate::Appearance`], or 0.
    pub(super) looks: u64,
    pub party: Option<GroupId>,
    /// Of its guild.
    pub(super) tag: String,
    /// Changes whenever [`Unit::sighting`] has to be sent again.
    pub revision: u32,
    /// Saved whole with the body, so it keeps entries that this release does not know.
    pub progress: Sheet,
    /// Changes whenever [`Unit::journal`] has to be sent again.
    pub journal_revision: u32,
    /// Those that are under way.
    pub(super) quests: Vec<Arc<Quest>>,
    /// Where it last looked for landmarks and camps.
    pub(super) looked_from: Option<Vec2>,

    /// How far its last step took it.
    pub(super) stride: Vec2,
    /// The longest of this tick, and where it would be at one step a tick.
    pub(super) longest_stride: f32,
    pub(super) paced: Vec2,
    pub(super) size: f32,
    pub(super) resistance: Resistance,
    /// Where it returns to after death.
    pub(super) home: Vec2,
    pub(super) creature: Option<Arc<Creature>>,
    pub(super) cooldowns: Cooldowns,
    pub(super) preferred: Option<UnitId>,
    /// Whom the swing under way was turned to.
    pub(super) target: Option<UnitId>,
    /// The sea's swing at this player.
    pub(super) wading_ms: Option<u32>,

    pub(super) poison: Lasting,
    pub(super) burn: Lasting,
    pub(super) fight_ticks: u32,
    pub(super) dead_ticks: u32,
    pub(super) safe_ticks: u32,
    pub(super) leaving: bool,
    pub(super) known: Vec<SkillId>,
    pub(super) abilities: Abilities,

    pub(super) aggro: Aggro,
    pub(super) threat: ThreatTable,
    /// The last tick at which it had someone within its reach.
    pub(super) last_chance: Option<u32>,
    /// The last at which it harmed anyone, or at which its fight began.
    pub(super) last_hit: u32,
    pub(super) camp: Option<u32>,
    /// Who summoned it.
    pub(super) master: Option<UnitId>,
    pub(super) phase: usize,
    pub(super) dice: Dice,
    /// A random number for its present fight, by which a reward for it is paid only once.
    pub(super) life: u64,
    /// It came with a fight from another layer, and is gone when that ends.
    pub(super) is_guest: bool,
    /// A tick at which health would return. It does every second.
    pub(super) pulse: u32,
    pub(super) arrived_at: u32,
    /// The tick since which no time has passed for it, while its group changes layer.
    pub(super) halted_at: Option<u32>,
    pub(super) duel: Option<Duel>,
    /// How its last one ended.
    pub(super) duel_outcome: Option<Box<v1::Duel>>,
}

impl Unit {
    /// A new character starts in the middle, as does one whose spot the content has since changed.
    pub(super) fn player(
        id: UnitId,
        name: String,
        saved: &CharacterState,
        outfit: Outfit,
        land: &Land,
    ) -> Self {
        let (rules, vitals) = (&land.content.rules, saved.vitals.unwrap_or_default());
        let mut progress = saved.progress.clone().unwrap_or_default();
        let follow = |body: Body| Body {
            position: explored::follow_waystones(&mut progress, land, body.position),
            ..body
        };
        let body = saved.place.map(Body::at).map(|body| land.outside_doorway(body).unwrap_or(body));
        let body = body
            .map(follow)
            .filter(|body| land.is_walkable(body.position) && !land.is_shut_off(body.position));
        // A zone of 0.1.0 raises the dead and leaves their entry behind, but it saves a place.
        let dead_ticks = match (saved.place, &saved.progress) {
            (None, Some(sheet)) => sheet.get(DEAD_TICKS).clamp(0, rules.death_ticks.into()) as u32,
            _ => 0,
        };
        let mut body = Body {
            restraints: vitals.restraints.unwrap_or_default(),
            motion: if dead_ticks > 0 { Motion::Dead } else { Motion::Idle },
            ..body.unwrap_or_else(Body::start)
        };
        let dodge_ticks = saved.progress.as_ref().map_or(0, |sheet| sheet.get(DODGE_TICKS));
        body.exertion.dodge_ticks = dodge_ticks.clamp(0, rules.dodge_cooldown_ticks.into()) as u32;
        let level = rules.level(vitals.experience);
        let max_health = outfit.max_health(level, &land.content);
        let health = vitals.health.map_or(max_health, |health| health.clamp(1, max_health));
        let lasting = |damage: Option<DamageOverTime>| Lasting {
            damage: damage.unwrap_or_default(),
            by: None,
        };
        Self {
            health: if body.is_dead() { 0 } else { health },
            level,
            experience: vitals.experience,
            dead_ticks,
            cooldowns: vitals.cooldowns.unwrap_or_default(),
            poison: lasting(vitals.poison),
            burn: lasting(vitals.burn),
            fight_ticks: vitals.fight_ticks,
            progress,
            abilities: saved.progress.as_ref().map(Abilities::load).unwrap_or_default(),
            outfit,
            safe_ticks: if body.is_dead() { 0 } else { rules.longest_safety_ticks },
            ..Self::new(id, UnitKind::Player, name, body, max_health, *outfit.weapon(&land.content))
        }
    }

    pub(super) fn creature(id: UnitId, Spawn { creature, home, camp }: &Spawn, yaw: Yaw) -> Self {
        Self {
            level: creature.level.unwrap_or(1),
            camp: *camp,
            size: creature.size,
            resistance: creature.resistance,
            home: *home,
            creature: Some(creature.clone()),
            ..Self::new(
                id,
                creature.kind,
                creature.name.clone(),
                Body::standing(*home, yaw),
                creature.health,
                creature.weapon,
            )
        }
    }

    /// Facing the middle, where newcomers stand.
    pub(super) fn npc(id: UnitId, npc: &Npc, at: Vec2) -> Self {
        let body = Body::standing(at, yaw_towards(-at));
        Self::new(id, UnitKind::Npc, npc.name.clone(), body, 100, Weapon::default())
    }

    fn new(
        id: UnitId,
        kind: UnitKind,
        name: String,
        body: Body,
        max_health: u32,
        weapon: Weapon,
    ) -> Self {
        Self {
            id,
            kind,
            name,
            body,
            health: max_health,
            max_health,
            level: 1,
            experience: 0,
            weapon,
            revision: 0,
            progress: Sheet::default(),
            journal_revision: 0,
            quests: Vec::new(),
            looked_from: None,
            outfit: Outfit::default(),
            looks: 0,
            party: None,
            tag: String::new(),
            stride: Vec2::ZERO,
            longest_stride: 0.0,
            paced: body.position,
            size: 1.0,
            resistance: Resistance::default(),
            home: Vec2::ZERO,
            creature: None,
            cooldowns: Cooldowns::default(),
            preferred: None,
            target: None,
            wading_ms: None,
            poison: Lasting::default(),
            burn: Lasting::default(),
            fight_ticks: 0,
            dead_ticks: 0,
            safe_ticks: 0,
            leaving: false,
            known: Vec::new(),
            abilities: Abilities::default(),
            aggro: Aggro::Calm,
            threat: ThreatTable::default(),
            last_chance: None,
            last_hit: 0,
            camp: None,
            master: None,
            phase: 0,
            dice: Dice::default(),
            life: 0,
            is_guest: false,
            pulse: 0,
            arrived_at: 0,
            halted_at: None,
            duel: None,
            duel_outcome: None,
        }
    }

    pub fn is_in_a_fight(&self) -> bool {
        self.fight_ticks > 0
    }

    pub(super) fn can_be_harmed(&self) -> bool {
        matches!(self.kind, UnitKind::Player | UnitKind::Monster)
            && !self.body.is_dead()
            && self.safe_ticks == 0
            && !self.leaving
            && !self.aggro.is_returning()
    }

    pub(super) fn foes(&self) -> UnitKind {
        if self.kind == UnitKind::Player && self.duel.is_none() {
            UnitKind::Monster
        } else {
            UnitKind::Player
        }
    }

    pub(super) fn girth(&self) -> f32 {
        self.creature.as_ref().map_or(0.0, |creature| creature.girth())
    }

    /// What a reach is measured over.
    pub(super) fn gap_to(&self, other: &Self) -> f32 {
        self.body.position.distance(other.body.position) - self.girth() - other.girth()
    }

    /// A point some `share` of the way up from its feet.
    pub(super) fn up(&self, share: f32, land: &Land) -> Vec3 {
        let at = self.body.position;
        Vec3::new(at.x, land.terrain.height(at) + HEIGHT_M * self.size * share, at.y)
    }
}
