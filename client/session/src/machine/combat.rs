//! What happens to the player in a fight, put as they would be told of it.

use std::{fmt, sync::Arc, time::Duration};

use waystone_game::{
    Vec2,
    content::Skill,
    objects::{Object, ObjectTree},
};
use waystone_proto::{
    ObjectId, SkillId, UnitId,
    limits::TICK,
    v1::{AreaKind, Ground, Happenings, Hit, Sightings, SkillStage, SkillUse},
};

use super::Notice;
use crate::{Scene, printable};

/// Warnings further than this from the player are seen, but not announced.
const WARNED_WITHIN_M: f32 = 15.0;

/// It prints as one sentence of a log.
#[derive(Debug, Clone, PartialEq)]
pub enum Combat {
    Used(Arc<Skill>),
    /// By moving, by a stun, or because its target had gone.
    BrokenOff(Arc<Skill>),
    Interrupted {
        monster: String,
        skill: Arc<Skill>,
    },
    /// `None` is the player.
    Healed {
        by: Option<String>,
        whom: Option<String>,
        amount: u32,
        revived: bool,
    },
    Warning {
        skill: Arc<Skill>,
        at: Vec2,
        radius: f32,
        left: Duration,
        is_on_you: bool,
    },
    Phase {
        boss: String,
        phase: u32,
        line: String,
    },
    /// A monster that was going for the player has given up.
    GaveUp(String),
    /// A swing cannot reach the player's target.
    TooFar(String),
    DoorOpened(String),
    Experience(u64),
    Gold(i64),
    /// It has fallen on the ground, and is the player's.
    Loot {
        object: Object,
        name: String,
    },
    /// It has come into the bag unasked.
    Received {
        object: Object,
        name: String,
    },
    Learnt(Arc<Skill>),
}

impl fmt::Display for Combat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let times = |object: &Object| match object.count {
            1 => String::new(),
            count => format!(" x{count}"),
        };
        match self {
            Self::Used(skill) => write!(f, "You use {}.", skill.name),
            Self::BrokenOff(skill) => write!(f, "Your {} is broken off.", skill.name),
            Self::Interrupted { monster, skill } => {
                write!(f, "You interrupt the {monster}'s {}.", skill.name)
            }
            Self::Healed { by, whom, amount, revived } => {
                let verb = if *revived { "revive" } else { "heal" };
                match (by, whom) {
                    (Some(by), _) => write!(f, "{by} {verb}s you")?,
                    (None, whom) => {
                        write!(f, "You {verb} {}", whom.as_deref().unwrap_or("yourself"))?
                    }
                }
                if *revived { f.write_str(".") } else { write!(f, " for {amount}.") }
            }
            Self::Warning { skill, at, radius, left, is_on_you } => write!(
                f,
                "{} strikes in {:.1} s, within {radius} m of {:.1}, {:.1}.{}",
                skill.name,
                left.as_secs_f32(),
                at.x,
                at.y,
                if *is_on_you { " You are in it!" } else { "" }
            ),
            Self::Phase { boss, phase, line } if line.is_empty() => {
                write!(f, "The {boss} enters phase {phase}.")
            }
            Self::Phase { line, .. } => f.write_str(line),
            Self::GaveUp(monster) => write!(f, "The {monster} gives up and goes home."),
            Self::TooFar(monster) => write!(f, "The {monster} is too far away."),
            Self::DoorOpened(door) => write!(f, "The {door} opens."),
            Self::Experience(gain) => write!(f, "You gain {gain} experience."),
            Self::Gold(change @ 0..) => write!(f, "You get {change} gold."),
            Self::Gold(change) => write!(f, "You pay {} gold.", change.unsigned_abs()),
            Self::Loot { object, name } => write!(f, "Loot for you: {name}{}.", times(object)),
            Self::Received { object, name } => write!(f, "You receive: {name}{}.", times(object)),
            Self::Learnt(skill) => write!(f, "You learn {}.", skill.name),
        }
    }
}

impl Notice {
    /// The sentence that a log of fighting has for it, if it has one.
    pub fn as_log_line(&self) -> Option<String> {
        let Self::Hit { dealt, other, is_duel, damage, absorbed, health_left: left, skill } = self
        else {
            return if let Self::Combat(news) = self { Some(news.to_string()) } else { None };
        };
        let with = skill.as_ref().map(|skill| format!(" with {}", skill.name)).unwrap_or_default();
        let shield = if *absorbed > 0 { format!(" ({absorbed} absorbed)") } else { String::new() };
        Some(match (dealt, left) {
            (true, _) if *is_duel => {
                format!("You hit {other}{with} for {damage}{shield}; they have {left} left.")
            }
            (false, _) if *is_duel => {
                format!("{other} hits you{with} for {damage}{shield}; you have {left} left.")
            }
            (true, 0) => format!("You kill the {other}{with}."),
            (true, _) => {
                format!("You hit the {other}{with} for {damage}{shield}; it has {left} left.")
            }
            (false, _) if other.is_empty() => {
                format!("You take {damage}{shield}; you have {left} left.")
            }
            (false, 0) => format!("The {other} kills you{with}."),
            (false, _) => {
                format!("The {other} hits you{with} for {damage}{shield}; you have {left} left.")
            }
        })
    }
}

impl Scene {
    pub(super) fn notices_of(&self, happenings: &Happenings) -> impl Iterator<Item = Notice> {
        let heals = happenings.heals.iter().filter(|it| [it.unit, it.by].contains(&self.unit.0));
        let other = |id| (id != self.unit.0).then(|| self.name_of(id));
        let heals = heals.map(move |heal| Combat::Healed {
            by: other(heal.by),
            whom: other(heal.unit),
            amount: heal.amount,
            revived: heal.revived,
        });
        let here = self.body().position;
        let new_areas = happenings.areas.iter().filter(|area| !self.knows_area(area.id));
        let warnings = new_areas.filter_map(move |area| {
            let (skill, at, radius) =
                (self.skill(area.skill)?, Vec2::new(area.x, area.z), area.radius);
            let (gap, left) =
                (at.distance(here) - radius, TICK * area.ticks.saturating_sub(area.age_ticks));
            let is_on_you = gap <= 0.0 && self.sees(at);
            (area.kind() == AreaKind::Warning && gap <= WARNED_WITHIN_M && !left.is_zero())
                .then_some(Combat::Warning { skill, at, radius, left, is_on_you })
        });
        let skills = happenings.skills.iter().filter_map(|news| self.own_skill(news));
        let hits = happenings.hits.iter().filter_map(|hit| self.own_hit(hit));
        skills.chain(heals).chain(warnings).map(Notice::Combat).chain(hits)
    }

    /// Before the scene takes these in.
    pub(super) fn news_in_sightings(&self, sightings: &Sightings) -> Vec<Combat> {
        let news = sightings.appeared().filter_map(|(now, state)| {
            let before = self.other(waystone_proto::snapshot::id_of(state))?;
            let (creature, name) = (self.creature(before)?, before.name.clone());
            if now.returning && !before.is_returning {
                let was_ours =
                    before.target == Some(self.unit) || self.target == Some(before.state().id);
                return was_ours.then_some(Combat::GaveUp(name));
            }
            let phase = creature.phases.get(now.phase.checked_sub(1)? as usize)?;
            (now.phase > before.phase?).then(|| Combat::Phase {
                boss: name,
                phase: now.phase,
                line: printable(&phase.line),
            })
        });
        news.collect()
    }

    /// The player's loot that has just fallen, and not just come into sight.
    pub(super) fn new_loot(&self, ground: &Ground) -> Vec<ObjectId> {
        let is_near = |x, z| Vec2::new(x, z).distance(self.body().position) < 45.0;
        let own = ground.objects.iter().filter(|sent| sent.yours && is_near(sent.x, sent.z));
        let new = own.map(|sent| ObjectId(sent.id)).filter(|id| self.ground.get(*id).is_none());
        new.filter(|_| self.is_populated()).collect()
    }

    pub(super) fn loot(&self, id: ObjectId) -> Option<Combat> {
        let (object, _) = self.ground.get(id)?;
        Some(Combat::Loot { object, name: self.land.content.items.name(object.item).to_owned() })
    }

    pub(super) fn received_since(&self, before: &ObjectTree) -> Vec<Combat> {
        let gain = |(now, _): (Object, _)| {
            let had = before.get(now.id).map_or(0, |(had, _)| had.count);
            let object = Object { count: now.count.checked_sub(had).filter(|it| *it > 0)?, ..now };
            let name = self.land.content.items.name(object.item).to_owned();
            Some(Combat::Received { object, name })
        };
        self.bag.iter().filter_map(gain).collect()
    }

    fn own_hit(&self, hit: &Hit) -> Option<Notice> {
        let dealt = hit.by == self.unit.0;
        let other = if dealt { hit.unit } else { hit.by };
        // A taunt, for one, does no damage.
        let is_news = hit.skill == 0 || hit.damage > 0 || hit.absorbed > 0;
        (is_news && (dealt || hit.unit == self.unit.0)).then(|| Notice::Hit {
            dealt,
            other: self.name_of(other),
            is_duel: self.other(UnitId(other)).is_some_and(|it| it.is_player()),
            damage: hit.damage,
            absorbed: hit.absorbed,
            health_left: hit.health,
            skill: self.skill(hit.skill),
        })
    }

    fn own_skill(&self, news: &SkillUse) -> Option<Combat> {
        let is_own = news.unit == self.unit.0;
        let skill = || self.skill(news.skill);
        match news.stage() {
            SkillStage::Done if is_own => Some(Combat::Used(skill()?)),
            SkillStage::Broken if is_own => Some(Combat::BrokenOff(skill()?)),
            SkillStage::Broken if news.by == self.unit.0 && self.opponent().is_none() => {
                Some(Combat::Interrupted { monster: self.name_of(news.unit), skill: skill()? })
            }
            _ => None,
        }
    }

    fn skill(&self, id: u32) -> Option<Arc<Skill>> {
        self.land.content.skills.get(SkillId(id)).cloned()
    }

    fn name_of(&self, id: u32) -> String {
        self.other(UnitId(id)).map(|other| other.name.clone()).unwrap_or_default()
    }
}
