//! Where the one who leads a party goes next: to each pack and lever in turn, by the floor plan.

use waystone_game::{Vec2, content::Pack};
use waystone_proto::ZoneId;
use waystone_session::{Other, Scene};

/// From this near, with nothing in the way, it can tell that a pack is dead.
const SURE_WITHIN_M: f32 = 20.0;
const AT_ITS_POST_M: f32 = 3.0;

pub(super) enum Goal {
    /// With how far off it notices a player.
    Pack(Vec2, f32),
    Lever(usize, Vec2),
}

#[derive(Default)]
pub(super) struct Progress {
    /// How many packs it has found dead, in this zone. Another makes them afresh.
    cleared: Option<(ZoneId, usize)>,
}

impl Progress {
    /// `None` once all is done.
    pub(super) fn next_goal(&mut self, scene: &Scene) -> Option<Goal> {
        let packs = &scene.land.plan.dungeon.as_ref()?.packs;
        self.cleared.take_if(|(zone, _)| *zone != scene.zone);
        let (_, cleared) = self.cleared.get_or_insert_with(|| (scene.zone.clone(), 0));
        let is_beaten = |pack: &Pack| pack.boss.is_some_and(|boss| scene.has_reached(boss));
        let first_boss = packs.iter().position(|pack| pack.boss.is_some() && !is_beaten(pack));
        let before = &packs[..first_boss.unwrap_or(packs.len())];
        *cleared = before.iter().rposition(is_beaten).map_or(0, |boss| boss + 1).max(*cleared);
        if packs.get(*cleared).is_some_and(|pack| pack.boss.is_none() && is_gone(scene, pack)) {
            *cleared += 1;
        }
        *cleared = before.len().min(*cleared);
        let pack = packs.get(*cleared)?;
        let doors = scene.land.shut_doors().filter(|(_, door)| door.steps < pack.steps);
        Some(match doors.min_by_key(|(_, door)| door.steps) {
            Some((number, door)) => Goal::Lever(number, door.lever),
            None => {
                let notices =
                    pack.members.iter().map(|(it, home)| it.notice + home.distance(pack.at));
                Goal::Pack(pack.at, notices.fold(0.0, f32::max))
            }
        })
    }

    pub(super) fn forget(&mut self) {
        self.cleared = None;
    }
}

fn is_gone(scene: &Scene, pack: &Pack) -> bool {
    let may_be_of_it = |it: &Other| {
        it.is_living_monster()
            && (it.is_returning || scene.position_of(it).distance(pack.at) < AT_ITS_POST_M)
    };
    scene.body().position.distance(pack.at) < SURE_WITHIN_M
        && scene.sees(pack.at)
        && !scene.others_in_earshot().any(may_be_of_it)
}
