//! Shows each hit, heal and skill: its effect while it lasts, and its sound and number as it begins.
//!
//! The player's own always show, and so do the monsters'. Of the rest, a crowd gets only the newest.

use egui::Color32;
use glam::{Vec2, Vec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};
use waystone_game::content::{Aim, Skill};
use waystone_proto::{
    SkillId, UnitId,
    v1::{Heal, Hit, SkillStage, SkillUse},
};
use waystone_session::{Flash, Scene};
use web_time::Instant;

use crate::{
    camera::on_ground,
    stage::{Actors, Flourish, Stage},
    ui::{
        floaters::{Floater, Floaters},
        theme::{FADED, FRIEND, GOLD, LEAF, PARCHMENT},
    },
};

const HIT_FLASH_S: f32 = 0.22;
/// A skill with no cast time lands this long after its animation begins.
const WIND_UP_S: f32 = 0.18;
const MAX_OTHERS_SKILLS: usize = 32;
const MAX_A_CROWDS_SKILLS: usize = 6;
const MAX_BURSTS: usize = 10;
const HURT: Color32 = Color32::from_rgb(255, 138, 120);

/// One frame's flashes, while they are being shown.
pub(super) struct Flashes<'a, 'stage> {
    pub(super) scene: &'a Scene,
    pub(super) stage: &'a mut Stage<'stage>,
    pub(super) actors: &'a mut Actors,
    pub(super) floaters: &'a mut Floaters,
    pub(super) is_crowded: bool,
    pub(super) now: Instant,
}

#[derive(Clone, Copy)]
struct Age {
    seconds: f32,
    /// No earlier frame has shown it.
    is_new: bool,
    seed: u32,
}

impl Flashes<'_, '_> {
    /// `shown` has the numbers of the last frame's flashes. Returns how red each unit is from a blow.
    pub(super) fn show(mut self, shown: &mut FxHashSet<u64>) -> FxHashMap<UnitId, f32> {
        let (scene, mut reddened) = (self.scene, FxHashMap::default());
        let most = if self.is_crowded { MAX_A_CROWDS_SKILLS } else { MAX_OTHERS_SKILLS };
        let (mut others_skills, mut bursts) = (0..most, 0..MAX_BURSTS);
        let all: Vec<_> = scene.flashes(self.now).collect();
        for &(number, seconds, flash) in all.iter().rev() {
            let age = Age { seconds, is_new: !shown.contains(&number), seed: number as u32 };
            let mut has_room = |by: u32| {
                scene.other(UnitId(by)).is_none_or(|it| !it.is_player())
                    || others_skills.next().is_some()
            };
            match *flash {
                Flash::Effect(id, at) => {
                    if let Some(effect) =
                        scene.land.content.effect(id).filter(|_| bursts.next().is_some())
                    {
                        self.stage.burst(effect, at, seconds);
                        if age.is_new {
                            self.stage.cue(
                                &effect.name,
                                at,
                                if self.is_crowded { 0.25 } else { 0.9 },
                            );
                        }
                    }
                }
                Flash::Hit(hit) => {
                    // A crowd's blows would keep a boss red.
                    let is_shown = !self.is_crowded || [hit.by, hit.unit].contains(&scene.unit.0);
                    if is_shown && seconds < HIT_FLASH_S && hit.damage > 0 {
                        reddened
                            .entry(UnitId(hit.unit))
                            .or_insert(0.35 * (1.0 - seconds / HIT_FLASH_S));
                    }
                    if is_shown && age.is_new {
                        self.count_damage(hit);
                    }
                    if let Some(skill) =
                        skill(scene, hit.skill).filter(|it| shows_on_a_hit(it) && has_room(hit.by))
                    {
                        self.flourish(skill, hit.by, hit.unit, age);
                    }
                }
                Flash::Heal(heal) if age.is_new => self.count_healing(heal),
                Flash::Heal(_) => {}
                Flash::Skill(used) => self.skill_used(used, age, has_room),
            }
        }
        *shown = all.iter().map(|(number, ..)| *number).collect();
        reddened
    }

    fn skill_used(&mut self, used: SkillUse, age: Age, mut has_room: impl FnMut(u32) -> bool) {
        let Some(skill) = skill(self.scene, used.skill) else { return };
        if used.stage() != SkillStage::Done {
            if age.is_new && used.by != 0 {
                self.float(used.unit, "Interrupted".to_owned(), PARCHMENT, 24.0, 0.0);
            }
            return;
        }
        if age.is_new {
            self.actors.perform(UnitId(used.unit), skill, self.stage.models);
        }
        let Some((spot, size)) = self.place(used.unit).filter(|_| has_room(used.unit)) else {
            return;
        };
        let caster = self.scene.other(UnitId(used.unit));
        if age.is_new {
            let loudness = if caster.is_some_and(|it| it.is_player()) { 0.4 } else { 0.8 * size };
            self.stage.cue(&skill.look.sound, on_ground(self.stage.land, spot), loudness);
        }
        // A monster's harm shows where its warnings lay, and a patch shows for as long as it lasts.
        let was_announced = caster.is_some_and(|it| !it.is_player()) && skill.harms();
        if !was_announced && !shows_on_a_hit(skill) && skill.patch_seconds == 0 {
            let seconds = age.seconds - if skill.cast_ticks == 0 { WIND_UP_S } else { 0.0 };
            self.flourish(skill, used.unit, used.target, Age { seconds, ..age });
        }
    }

    fn flourish(&mut self, skill: &Skill, by: u32, on: u32, age: Age) {
        if let Some((at, size)) = self.place(on) {
            let from = self.place(by).map_or(at, |(spot, _)| spot);
            self.stage.flourish(Flourish {
                skill,
                from,
                at,
                size,
                age_s: age.seconds,
                seed: age.seed,
            });
        }
    }

    fn count_damage(&mut self, Hit { unit, by, damage, absorbed, skill, .. }: Hit) {
        let own = self.scene.unit.0;
        let side = self.side_away_from(by, unit);
        let (colour, size) = match (unit == own, by == own) {
            (true, _) => (HURT, 28.0),
            (_, true) if skill != 0 => (GOLD, 38.0),
            (_, true) => (Color32::WHITE, 29.0),
            _ => (FADED, 18.0),
        };
        if damage > 0 {
            let sign = if unit == own { "-" } else { "" };
            self.float(unit, format!("{sign}{damage}"), colour, size, side);
        } else if absorbed > 0 && [unit, by].contains(&own) {
            self.float(unit, "Absorbed".to_owned(), FRIEND, 19.0, side);
        }
    }

    /// So that the numbers of two who face each other do not meet between them.
    fn side_away_from(&self, striker: u32, struck: u32) -> f32 {
        let across =
            |unit| self.place(unit).map(|(spot, _)| spot.dot(self.stage.camera.right().xz()));
        let usual = if struck == self.scene.unit.0 { -0.3 } else { 0.3 };
        across(struck).zip(across(striker)).map_or(usual, |(to, from)| to - from + usual).signum()
    }

    fn count_healing(&mut self, Heal { unit, by, amount, revived, .. }: Heal) {
        if [unit, by].contains(&self.scene.unit.0) {
            let words = if revived { "Revived".to_owned() } else { format!("+{amount}") };
            self.float(unit, words, LEAF, 28.0, 1.0);
        }
    }

    fn float(&mut self, unit: u32, words: String, colour: Color32, size: f32, side: f32) {
        const WITHIN_M: f32 = 30.0;
        let is_near =
            |(spot, _): &(Vec2, f32)| spot.distance(self.stage.camera.focus.xz()) < WITHIN_M;
        if let Some((spot, tall)) = self.place(unit).filter(is_near) {
            let at = on_ground(self.stage.land, spot) + Vec3::Y * (0.6 + 0.5 * tall);
            self.floaters.add(Floater { words, colour, size, at, side });
        }
    }

    /// Where a unit is shown, and its size.
    fn place(&self, unit: u32) -> Option<(Vec2, f32)> {
        if unit == self.scene.unit.0 {
            return Some((self.scene.own_pose(self.now).position, 1.0));
        }
        let other = self.scene.other(UnitId(unit))?;
        let size = self.scene.creature(other).map_or(1.0, |creature| creature.size);
        Some((self.scene.pose_of(other, self.now).position, size))
    }
}

fn skill(scene: &Scene, id: u32) -> Option<&Skill> {
    scene.land.content.skills.get(SkillId(id)).map(|skill| &**skill)
}

/// A skill at one foe may take time to get there, as a shot or a charge does.
fn shows_on_a_hit(skill: &Skill) -> bool {
    skill.aim == Aim::Foe && skill.radius == 0.0 && skill.harms()
}
