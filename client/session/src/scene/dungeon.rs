//! A dungeon as the player's copy has it: which doors are open, which bosses are dead, and whom walls hide.

use waystone_game::{Vec2, content::Door, land::Spawn};
use waystone_proto::Milestone;

use super::{Other, Scene};

/// More than a dungeon can have. It bounds what a faulty zone can make us keep.
const MAX_MILESTONES: usize = 256;

impl Scene {
    pub fn has_reached(&self, milestone: Milestone) -> bool {
        self.reached.contains(&milestone)
    }

    /// Where the bosses live, but for those that this copy has killed.
    pub fn lairs(&self) -> impl Iterator<Item = &Spawn> {
        let bosses = self.land.spawns().iter().filter(|spawn| spawn.creature.boss.is_some());
        bosses.filter(|spawn| !self.has_reached(spawn.creature.milestone()))
    }

    /// Whether no wall hides this spot from the player.
    pub fn sees(&self, spot: Vec2) -> bool {
        self.land.can_see(self.body().position, spot)
    }

    /// Those behind walls too, who can be heard and not seen.
    pub fn others_in_earshot(&self) -> impl Iterator<Item = &Other> {
        self.others.players().chain(self.others.creatures())
    }

    /// Gives the doors that have just opened.
    pub(crate) fn see_milestones(&mut self, reached: &[u32]) -> Vec<Door> {
        self.reached = reached.iter().take(MAX_MILESTONES).copied().map(Milestone).collect();
        let shut = self.land.shut_doors().map(|(_, door)| door);
        let opened = shut.filter(|door| self.has_reached(door.milestone)).cloned().collect();
        self.land = self.land.after(|milestone| self.has_reached(milestone));
        opened
    }

    /// Once for each snapshot, and not each time that someone asks.
    pub(super) fn hide_behind_walls(&mut self) {
        let (here, tick) = (self.body().position, self.newest_tick());
        if self.land.is_dungeon() {
            for other in self.others.all_mut() {
                other.is_hidden = !self.land.can_see(here, other.position_at(tick));
            }
        }
    }
}
