//! Reading a fight that another zone wrote, perhaps of another release and with other content.
//!
//! Nothing in it is trusted. Each number is brought into its range, and whatever names something
//! that is not here is left out. It cannot change what SQL has said of a player.

mod effects;
mod monsters;
mod units;

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec2;
use waystone_proto::{
    UnitId,
    v1::{Fight, fight},
};

use super::VERSION;
use crate::{
    Land, Realm,
    land::HALF_M,
    realm::{FIRST_TICK, identity::is_a_players},
};

/// Of monsters, of flights, of areas, and of foes on one list. The rest are left out.
const MAX_OF_EACH: usize = 1024;

impl Realm {
    /// Goes on with a fight. `players` are its members who have come, and have been halted, by the
    /// ids that they had. Gives the units whose ids have had to change.
    ///
    /// A member who is not among them keeps their threat and credit, in case they come later.
    pub fn put_in(
        &mut self,
        fight: &Fight,
        players: BTreeMap<UnitId, UnitId>,
    ) -> BTreeMap<UnitId, UnitId> {
        players.values().for_each(|player| self.halt(*player));
        let mut reader = Reader { land: self.land.clone(), now: self.tick, ids: players.clone() };
        if fight.version == VERSION {
            self.survey();
            let placed = self.place_monsters(&fight.monsters, &mut reader);
            players.values().for_each(|player| self.resume(*player));
            placed.into_iter().for_each(|(id, monster)| self.restore_monster(id, monster, &reader));
            self.restore_players(&fight.players, &players, &reader);
            self.restore_effects(fight, &reader);
        }
        players.values().for_each(|player| self.resume(*player));
        self.someone_appeared = true;
        self.survey();
        reader.ids.into_iter().filter(|(old, new)| old != new).collect()
    }
}

/// Turns what was written into what it means here.
struct Reader {
    land: Arc<Land>,
    now: u32,
    /// Of each unit that has come: the id that it had, and the one that it has.
    ids: BTreeMap<UnitId, UnitId>,
}

impl Reader {
    fn arrived(&self, id: u32) -> Option<UnitId> {
        self.ids.get(&UnitId(id)).copied()
    }

    /// A player's id means the same here, whether or not they have come.
    fn unit(&self, id: u32) -> Option<UnitId> {
        self.arrived(id).or(Some(UnitId(id)).filter(|id| is_a_players(*id)))
    }

    fn player(&self, id: u32) -> Option<UnitId> {
        self.unit(id).filter(|id| is_a_players(*id))
    }

    fn moment(&self, moment: i32) -> u32 {
        self.now.saturating_add_signed(
            moment.clamp(-FIRST_TICK.cast_signed(), FIRST_TICK.cast_signed()),
        )
    }

    fn past(&self, moment: i32) -> u32 {
        self.moment(moment.min(0))
    }

    fn standing_room(&self, at: Option<fight::Spot>) -> Option<Vec2> {
        spot(at).filter(|at| self.land.is_walkable(*at))
    }
}

fn spot(at: Option<fight::Spot>) -> Option<Vec2> {
    at.map(|at| Vec2::new(at.x, at.z)).filter(|at| at.abs().cmple(Vec2::splat(HALF_M)).all())
}

/// No timer but the wait to return from death runs for longer than an hour.
fn ticks(ticks: u32) -> u32 {
    ticks.min(FIRST_TICK)
}
