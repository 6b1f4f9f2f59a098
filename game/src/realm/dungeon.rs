//! What is special to a copy of a dungeon: its milestones, its levers, and being left empty.

use waystone_proto::{Milestone, UnitId, v1::Denial};

use super::{Realm, Unit};
use crate::{content::Pack, yaw_towards};

impl Realm {
    /// The bosses that are dead, from the tick at which they die, and the doors that are open.
    pub fn milestones(&self) -> impl Iterator<Item = Milestone> {
        self.reached.iter().copied()
    }

    /// Opens a door, or ends a boss with no reward. Only bosses are stored, so the packs on the way to
    /// one go with it, and a copy that is made again does not have them back.
    pub fn reach(&mut self, milestone: Milestone) {
        if !self.reached.insert(milestone) {
            return;
        }
        self.land = self.land.after(|door| self.reached.contains(&door));
        let packs = self.packs();
        let Some(last) = packs.iter().position(|pack| pack.boss == Some(milestone)) else { return };
        let fallen = (0..=last).filter(|pack| *pack == last || packs[*pack].boss.is_none());
        let members = fallen.filter_map(|pack| self.camps.get(&(pack as u32))).flatten();
        let is_alive = |id: &&UnitId| self.units.get(*id).is_some_and(|it| !it.body.is_dead());
        for id in members.filter(is_alive).copied().collect::<Vec<_>>() {
            self.kill(id);
        }
    }

    /// What pulling the lever would reach. It changes nothing.
    pub fn lever(&self, id: UnitId, lever: u32) -> Result<Milestone, Denial> {
        let (body, number) = (self.units[&id].body, lever as usize);
        let door = self.land.doors().get(number).ok_or(Denial::NoSuchLever)?;
        let guardian =
            door.guardian.as_ref().and_then(|name| self.land.content.bestiary.named(name));
        if body.is_dead() {
            Err(Denial::Dead)
        } else if !self.land.reaches_lever(door, body.position) {
            Err(Denial::OutOfReach)
        } else if self.land.is_open(number) {
            Err(Denial::AlreadyPulled)
        } else if guardian.is_some_and(|boss| !self.reached.contains(&boss.milestone())) {
            Err(Denial::LeverGuarded)
        } else {
            Ok(door.milestone)
        }
    }

    pub(super) fn milestone_of(&self, monster: &Unit) -> Option<Milestone> {
        self.packs().get(monster.camp? as usize)?.boss.filter(|_| monster.is_boss())
    }

    pub(super) fn face_the_entrance(&mut self) {
        let Some(dungeon) = &self.land.plan.dungeon else { return };
        for unit in self.units.values_mut() {
            if let Some(pack) = unit.camp.and_then(|camp| dungeon.packs.get(camp as usize)) {
                unit.body.yaw = yaw_towards(pack.facing);
            }
        }
    }

    /// An empty copy has no ticks in which its monsters could go home, so they are put there.
    pub(super) fn end_all_fights(&mut self) {
        let is_astir = |unit: &&Unit| !unit.aggro.is_calm() && unit.master.is_none();
        for id in self.units.values().filter(is_astir).map(|unit| unit.id).collect::<Vec<_>>() {
            self.give_up(id);
            self.with(id, Unit::settle_at_home);
        }
        self.flights.clear();
        self.areas.clear();
    }

    fn packs(&self) -> &[Pack] {
        self.land.plan.dungeon.as_ref().map_or(&[], |dungeon| &dungeon.packs)
    }
}
