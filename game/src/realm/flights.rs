//! Projectiles in the air, and what they hit.

use glam::{Vec3, Vec3Swizzles};
use waystone_proto::{UnitId, v1::Launch};

use super::{
    Happening, Realm, Unit,
    attack::{Attack, CHEST},
};
use crate::{Path, TICK_S, content::Projectile, heading};

/// A path is tested at least this often, however fast it is: less than the thinnest body is wide.
const PROBE_M: f32 = 0.2;
/// Of a player. A monster's is in proportion to its size.
const TARGET_RADIUS_M: f32 = 0.4;
const WIDEST_TARGET_M: f32 = 3.0 * TARGET_RADIUS_M;

pub struct Flight {
    pub id: u32,
    pub(super) path: Path,
    pub(super) age_ticks: u32,
    pub(super) attack: Attack,
    pub(super) projectile: Projectile,
    /// Those whom a returning projectile has already passed through.
    pub(super) struck: Vec<UnitId>,
}

impl Flight {
    pub fn position(&self) -> Vec3 {
        self.path.at(self.age_ticks as f32 * TICK_S)
    }

    pub fn launch(&self) -> Launch {
        let own = self.attack.skill.as_ref().filter(|skill| skill.blow.projectile.is_some());
        Launch {
            flight: self.id,
            item: if own.is_some() { 0 } else { self.attack.weapon.item.0 },
            skill: own.map_or(0, |skill| skill.id.0),
            age_ticks: self.age_ticks,
            ..self.path.to_launch()
        }
    }
}

impl Realm {
    /// At `mark`, or with none, straight ahead as far as the weapon reaches.
    pub(super) fn launch(&mut self, by: UnitId, attack: Attack, mark: Option<Vec3>) {
        let Some(projectile) = attack.blow.projectile else { return };
        let shooter = &self.units[&by];
        let from = shooter.up(CHEST, &self.land);
        let mark = mark.unwrap_or_else(|| {
            let ahead = from.xz() + heading(shooter.body.yaw) * attack.weapon.reach;
            Vec3::new(ahead.x, self.land.terrain.height(ahead).max(0.0) + 1.0, ahead.y)
        });
        let (id, path) = (self.ids.effect(), Path::aimed(from, mark, &projectile));
        self.flights.push(Flight {
            id,
            path,
            age_ticks: 0,
            attack,
            projectile,
            struck: Vec::new(),
        });
    }

    pub(super) fn fly(&mut self) {
        let mut flights = std::mem::take(&mut self.flights);
        flights.retain_mut(|flight| {
            if flight.attack.by.is_some_and(|by| self.is_halted(by)) {
                return true;
            }
            let ended_after = self.advance(flight);
            self.happenings
                .extend(ended_after.map(|seconds| Happening::FlightEnded(flight.id, seconds)));
            ended_after.is_none()
        });
        self.flights = flights;
    }

    /// One tick of a flight. If it ends, how long it flew.
    fn advance(&mut self, flight: &mut Flight) -> Option<f32> {
        let (Flight { path, projectile, .. }, attack) = (&*flight, flight.attack.clone());
        let (path, projectile) = (*path, *projectile);
        let began = flight.age_ticks as f32 * TICK_S;
        let span = TICK_S.min(path.life() - began);
        flight.age_ticks += 1;

        let probes = (path.top_speed() * span / PROBE_M).ceil().max(1.0);
        let mut last = path.at(began);
        for seconds in (1..=probes as u32).map(|probe| began + span * probe as f32 / probes) {
            let at = path.at(seconds);
            if !self.land.can_see(last.xz(), at.xz()) {
                self.land_blow(&attack, None, last, last.xz());
                return Some(seconds);
            }
            let came_from =
                at.xz() - (at - std::mem::replace(&mut last, at)).xz().normalize_or_zero();
            let touches = |foe: &&Unit| {
                let (feet, head) = (foe.up(0.0, &self.land).y, foe.up(1.0, &self.land).y);
                foe.body.position.distance(at.xz())
                    <= TARGET_RADIUS_M * foe.size + projectile.radius
                    && (feet - projectile.radius..=head + projectile.radius).contains(&at.y)
                    && !flight.struck.contains(&foe.id)
                    && attack.may_hit(foe)
            };
            let foe = self.nearest_foe(
                attack.foes,
                at.xz(),
                WIDEST_TARGET_M + projectile.radius,
                touches,
            );
            let foe = foe.map(|foe| foe.id);
            if foe.is_some() || at.y <= self.land.terrain.height(at.xz()).max(0.0) {
                self.land_blow(&attack, foe, at, came_from);
                match foe {
                    Some(foe) if projectile.returns => flight.struck.push(foe),
                    _ => return Some(seconds),
                }
            }
        }
        if began + TICK_S < path.life() {
            return None;
        }
        if attack.blow.blast > 0.0 {
            self.land_blow(&attack, None, last, last.xz());
        }
        Some(path.life())
    }
}
