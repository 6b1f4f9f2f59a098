//! Following a boss's fights from what one client sees of it.

use waystone_proto::{UnitId, ZoneId};
use waystone_session::{Other, Scene};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Milestone {
    /// The boss has been pulled, or has come into sight in a fight.
    Engaged,
    Killed,
    /// It has given up, and heals.
    Reset,
}

#[derive(Default)]
pub(crate) struct BossWatch {
    fight: Option<(ZoneId, UnitId)>,
}

impl BossWatch {
    pub(crate) fn is_fighting(&self) -> bool {
        self.fight.is_some()
    }

    pub(crate) fn look(&mut self, scene: &Scene, boss: Option<&Other>) -> Option<Milestone> {
        let seen = boss.map(|boss| (scene.began_in.clone(), boss.state().id));
        // The zone that had the fight is gone, and the fight did not come along.
        if self.fight.as_ref().is_some_and(|(zone, _)| *zone != scene.began_in) {
            return boss.and_then(|_| self.fight.take()).and(Some(Milestone::Reset));
        }
        // How a fight ended out of sight is not known.
        self.fight.take_if(|fight| Some(&*fight) != seen.as_ref());
        let boss = boss?;
        let is_whole = boss.target.is_none() && boss.health() == boss.max_health;
        let ending = match boss.is_living_monster() {
            true => (boss.is_returning || is_whole).then_some(Milestone::Reset),
            false => Some(Milestone::Killed),
        };
        if ending.is_some() {
            self.fight.take().and(ending)
        } else if self.fight.is_none() && boss.target.is_some() {
            self.fight = seen;
            Some(Milestone::Engaged)
        } else {
            None
        }
    }
}
