//! Fighting alone.

use std::time::Instant;

use waystone_game::yaw_towards;
use waystone_proto::{Gait, Input, UnitId};
use waystone_session::{Ask, Other, Scene, Session};

use super::Quester;
use crate::{Role, footwork::Footing, priorities::Fight};

const DRINK_BELOW: f32 = 0.4;

/// Of those that are going for the player, the nearest to death.
pub(super) fn attacker(scene: &Scene) -> Option<UnitId> {
    let is_attacking =
        |it: &&Other| it.is_living_monster() && !it.is_returning && it.target == Some(scene.unit);
    Some(
        scene
            .creatures()
            .filter(is_attacking)
            .min_by_key(|it| (it.health(), it.state().id))?
            .state()
            .id,
    )
}

/// In poisoned water, or in the reach of a hazard.
pub(super) fn is_in_harms_way(scene: &Scene) -> bool {
    let (land, here) = (&scene.land, scene.body().position);
    land.terrain.height(here) < 0.0 && land.plan.population.sea_hazard.is_some()
        || land.spawns().iter().any(|it| it.is_a_hazard() && it.home.distance(here) < it.threat())
}

impl Quester {
    pub(super) fn fight(
        &mut self,
        session: &mut Session,
        monster: UnitId,
        now: Instant,
    ) -> Option<()> {
        let scene = session.scene()?;
        let (prey, here) = (scene.other(monster)?, scene.body().position);
        let (at, range) =
            (scene.position_of(prey), scene.weapon().reach + scene.creature(prey)?.girth());
        let footing = Footing::new(scene, &mut self.reflexes, now);
        let refuge = footing.is_in_danger().then(|| footing.better_spot(at, range, at)).flatten();
        let is_moving = refuge.is_some() || here.distance(at) > range;
        let fight = Fight { scene, boss: prey, adds: Vec::new(), now };
        let skill = fight
            .next_skill(Role::Hurt, is_moving, &mut self.reflexes)
            .map(|(it, target)| (it.id, target));
        let (potion, is_casting) = (
            potion(scene).filter(|_| self.asked.is_none()),
            scene.casting(scene.unit, now).is_some(),
        );

        if let Some(refuge) = refuge {
            self.legs.stop(session);
            session.hold(Input::moving(Gait::Run, yaw_towards(refuge - here)));
        } else if is_moving && !is_casting {
            self.legs.approach(session, at, range, now);
        } else {
            self.legs.stop(session);
        }
        potion.into_iter().for_each(|drink| self.ask(session, drink, None));
        if let Some((skill, target)) = skill {
            session.cast(skill, Some(target), now);
        }
        session.engage(Some(monster));
        Some(())
    }
}

/// The strongest, if it is time for one.
fn potion(scene: &Scene) -> Option<Ask> {
    let own = scene.condition;
    let heals = |item| Some(scene.land.content.items.get(item)?.potion?.heal);
    let (_, best) =
        scene.bag.iter().filter_map(|(object, _)| Some((heals(object.item)?, object.id))).max()?;
    (own.potion_in.is_zero() && (own.health as f32) < own.max_health as f32 * DRINK_BELOW)
        .then_some(Ask::Use(best))
}
