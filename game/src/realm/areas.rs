//! Circles on the ground: warnings of a monster's skill, and lasting patches.
//!
//! A player's own screen is a round trip ahead of what the zone knows of them. So a warning is judged
//! a little after its time is up, and strikes only those who were in it for all of that while. Clients
//! say nothing of their timing, and so cannot lie about it.

use glam::Vec2;
use waystone_proto::{
    SkillId, UnitId,
    limits::TICKS_PER_SECOND,
    v1::{self, AreaKind, UnitKind},
};

use super::{Happening, Realm, Unit, abilities::Cast, skills::Spell};
use crate::{Land, TICK_S};

/// 150 ms of round trip, the wait for the zone's next tick, and one lost packet.
pub(super) const GRACE_TICKS: u32 = 5;
/// Each costs every player who sees it. Beyond this, a patch acts once and does not last.
const MAX_PATCHES: usize = 256;

pub struct Area {
    pub id: u32,
    pub at: Vec2,
    pub(super) kind: AreaKind,
    pub(super) spell: Spell,
    pub(super) ticks: u32,
    pub(super) age_ticks: u32,
    /// Once a warning's time is up, those who have been in it ever since.
    pub(super) caught: Vec<UnitId>,
}

impl Area {
    pub fn radius(&self) -> f32 {
        self.spell.skill.radius
    }

    pub fn is_hostile(&self) -> bool {
        self.kind != AreaKind::FriendlyPatch
    }

    pub fn message(&self) -> v1::Area {
        let Self { id, at, kind, ticks, age_ticks, .. } = *self;
        let (skill, radius) = (self.spell.skill.id.0, self.radius());
        v1::Area { id, skill, kind: kind.into(), x: at.x, z: at.y, radius, ticks, age_ticks }
    }

    fn holds(&self, player: &Unit, land: &Land) -> bool {
        let is_in = |position: Vec2| {
            position.distance(self.at) <= self.radius() && land.can_see(self.at, position)
        };
        player.can_be_harmed() && (is_in(player.body.position) || is_in(player.paced))
    }
}

impl Realm {
    pub fn areas(&self) -> &[Area] {
        &self.areas
    }

    pub(super) fn warn_of(&mut self, id: UnitId, cast: &Cast) {
        let spell = self.spell(id, &cast.skill);
        for mark in self.marks(id, cast) {
            let at = self.units[&mark].body.position;
            self.add_area(AreaKind::Warning, spell.clone(), at, cast.skill.cast_ticks);
        }
    }

    pub(super) fn lay_patch(&mut self, spell: Spell, at: Vec2) {
        let ticks = spell.skill.patch_seconds * TICKS_PER_SECOND;
        let kind = match spell.friends {
            _ if ticks == 0 => return,
            UnitKind::Player if self.areas.len() >= MAX_PATCHES => return,
            UnitKind::Player => AreaKind::FriendlyPatch,
            _ => AreaKind::HostilePatch,
        };
        self.add_area(kind, spell, at, ticks);
    }

    pub(super) fn call_off_warnings(&mut self, caster: UnitId, skill: SkillId) {
        self.call_off(|area| {
            (area.kind, area.spell.caster, area.spell.skill.id)
                == (AreaKind::Warning, caster, skill)
        });
    }

    pub(super) fn clear_patches_of(&mut self, caster: UnitId) {
        self.call_off(|area| area.is_hostile() && area.spell.caster == caster);
    }

    /// After the players' steps, and before the monsters'.
    pub(super) fn run_areas(&mut self) {
        // What one area does may end a fight, and so call off others.
        for id in self.areas.iter().map(|area| area.id).collect::<Vec<_>>() {
            let Some(place) = self.areas.iter().position(|area| area.id == id) else { continue };
            if self.is_halted(self.areas[place].spell.caster) {
                continue;
            }
            let area = &mut self.areas[place];
            area.age_ticks += 1;
            if area.kind == AreaKind::Warning {
                self.judge(place);
            } else if area.age_ticks.is_multiple_of(TICKS_PER_SECOND) {
                let (spell, at) = (area.spell.clone(), area.at);
                if area.age_ticks >= area.ticks {
                    self.areas.remove(place);
                }
                self.pulse(&spell, at);
            }
        }
    }

    /// Follows a player's body no faster than it can go in one tick.
    ///
    /// A client may hold its inputs back and then have several steps taken at once. That must not get
    /// it out of a warning that it has left too late.
    pub(super) fn keep_pace(&mut self, id: UnitId) {
        let is_judged = self.areas.iter().any(|area| area.kind == AreaKind::Warning);
        let unit = &mut self.units[&id];
        let longest = std::mem::take(&mut unit.longest_stride);
        let stride = longest.max(self.land.content.rules.run_speed * TICK_S) * 1.001;
        unit.paced =
            unit.paced.move_towards(unit.body.position, if is_judged { stride } else { f32::MAX });
    }

    fn judge(&mut self, place: usize) {
        let area = &self.areas[place];
        let Some(overdue) = area.age_ticks.checked_sub(area.ticks) else { return };
        let suspects = if overdue == 0 { &self.players } else { &area.caught };
        let is_caught =
            |id: &UnitId| self.units.get(id).is_some_and(|unit| area.holds(unit, &self.land));
        self.areas[place].caught = suspects.iter().copied().filter(is_caught).collect();
        if overdue == GRACE_TICKS {
            let Area { at, spell, caught, .. } = self.areas.remove(place);
            caught.into_iter().for_each(|player| self.strike_with(&spell, player, at));
            self.lay_patch(spell, at);
        }
    }

    fn add_area(&mut self, kind: AreaKind, spell: Spell, at: Vec2, ticks: u32) {
        let id = self.ids.effect();
        self.areas.push(Area { id, at, kind, spell, ticks, age_ticks: 0, caught: Vec::new() });
    }

    fn call_off(&mut self, is_off: impl Fn(&Area) -> bool) {
        let off = self.areas.extract_if(.., |area| is_off(area));
        self.happenings.extend(off.map(|area| Happening::AreaCalledOff(area.id)));
    }
}
