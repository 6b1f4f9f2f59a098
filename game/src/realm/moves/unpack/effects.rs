//! Shots in the air and circles on the ground. Each is made again by its maker, and given its age.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use waystone_proto::{
    SkillId,
    limits::TICKS_PER_SECOND,
    v1::{AreaKind, Fight, Point, UnitKind, fight},
};

use super::{MAX_OF_EACH, Reader, spot};
use crate::{
    Area, Flight, Path, Realm, TICK_S, Unit, content::Skill, land::HALF_M,
    realm::areas::GRACE_TICKS, vector,
};

impl Realm {
    pub(super) fn restore_effects(&mut self, fight: &Fight, reader: &Reader) {
        for written in fight.flights.iter().take(MAX_OF_EACH) {
            if let Some(flight) = self.flight(written, reader) {
                let id = self.effect_id(flight.id);
                self.flights.push(Flight { id, ..flight });
            }
        }
        for written in fight.areas.iter().take(MAX_OF_EACH) {
            if let Some(area) = self.area(written, reader) {
                let id = self.effect_id(area.id);
                self.areas.push(Area { id, ..area });
            }
        }
    }

    fn flight(&self, written: &fight::Flight, reader: &Reader) -> Option<Flight> {
        let (launch, by) = (written.launch?, self.units.get(&reader.arrived(written.by)?)?);
        let attack = match written.skill {
            0 => self.attack_of(by),
            skill => self.spell(by.id, self.skill_of(by, skill)?).attack?,
        };
        let point = |at: Option<Point>| {
            at.map(vector).filter(|at| at.abs().cmple(Vec3::splat(HALF_M)).all())
        };
        let projectile = attack.blow.projectile?;
        let path = Path::aimed(point(launch.from)?, point(launch.to)?, &projectile);
        let struck =
            written.struck.iter().take(MAX_OF_EACH).filter_map(|id| reader.unit(*id)).collect();
        let flight = Flight {
            id: launch.flight,
            path,
            age_ticks: launch.age_ticks,
            attack,
            projectile,
            struck,
        };
        (launch.age_ticks as f32 * TICK_S <= path.life()).then_some(flight)
    }

    fn area(&self, written: &fight::Area, reader: &Reader) -> Option<Area> {
        let (area, by) = (written.area?, self.units.get(&reader.arrived(written.by)?)?);
        let skill = self.skill_of(by, area.skill)?;
        let patch_ticks = skill.patch_seconds * TICKS_PER_SECOND;
        let (ticks, grace) = match (area.kind(), by.kind) {
            (AreaKind::Warning, UnitKind::Monster) => (skill.cast_ticks, GRACE_TICKS),
            (AreaKind::HostilePatch, UnitKind::Monster)
            | (AreaKind::FriendlyPatch, UnitKind::Player) => (patch_ticks, 0),
            _ => return None,
        };
        let mut caught: Vec<_> =
            written.caught.iter().filter_map(|id| reader.player(*id)).collect();
        let mut seen = rustc_hash::FxHashSet::default();
        caught.retain(|id| seen.insert(*id));
        let at: Vec2 = spot(Some(fight::Spot { x: area.x, z: area.z }))?;
        let (id, kind, age_ticks, spell) =
            (area.id, area.kind(), area.age_ticks, self.spell(by.id, skill));
        (age_ticks < ticks + grace).then_some(Area {
            id,
            at,
            kind,
            spell,
            ticks,
            age_ticks,
            caught,
        })
    }

    fn skill_of(&self, unit: &Unit, id: u32) -> Option<&Arc<Skill>> {
        self.land.content.skills.get(SkillId(id)).filter(|skill| unit.has_skill(skill))
    }

    /// `wanted`, unless it is in use.
    fn effect_id(&mut self, wanted: u32) -> u32 {
        let is_taken = self.flights.iter().any(|it| it.id == wanted)
            || self.areas.iter().any(|it| it.id == wanted);
        if is_taken { self.ids.effect() } else { wanted }
    }
}
