//! The commands for skills and the dodge.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use serde_json::json;
use waystone_game::{
    Vec2,
    content::{Aim, Skill},
};
use waystone_proto::{
    Gait, Input, UnitId,
    limits::{BAR_SLOTS, TICK},
    same_name,
    v1::{Denial, Way},
};
use waystone_session::{Ask, Combat, Duel, Notice, Other, Scene};

use crate::{
    Console,
    output::{Answer, Report, text},
    views::{self, rounded},
};

/// Longer than the longest cast, with its time in the queue.
const CAST_DEADLINE: Duration = Duration::from_secs(15);
/// For the snapshots that show what came of it. The longest charge takes most of this.
const CATCH_UP_DEADLINE: Duration = Duration::from_secs(5);

impl Console {
    pub(crate) async fn learn(&mut self, name: &str) -> Answer {
        let skill = self.view(|scene| find(scene, name))??;
        self.ask(Ask::Learn(skill.id)).await?;
        self.view(views::status)
    }

    pub(crate) async fn set_bar(&mut self, slot: usize, name: &str) -> Answer {
        let skill = self.view(|scene| find(scene, name))??;
        self.ask(Ask::SetBar { slot, skill: skill.id }).await?;
        self.view(skills)
    }

    /// `words` are a skill's name, and then perhaps a target's name or id.
    pub(crate) async fn cast(&mut self, words: &[String]) -> Answer {
        let (skill, target) = self.view(|scene| skill_and_target(scene, words))??;
        // Out of a fight the bar may be changed, so a skill that is not on it takes the last slot.
        let refusal = self.view(|scene| scene.may_cast(&skill, Instant::now()).err())?;
        if refusal == Some(Denial::NotOnBar) && !self.view(|scene| scene.condition.in_fight)? {
            self.ask(Ask::SetBar { slot: BAR_SLOTS - 1, skill: skill.id }).await?;
        }
        // A script cannot time its presses, so it waits out the pause between any two skills.
        self.catch_up(CAST_DEADLINE, |scene| scene.recovery(Instant::now()).is_zero()).await?;

        let asked = self.player()?.with(|session| {
            let was_engaged = session.scene().and_then(|scene| scene.engaged);
            let asked = session.cast(skill.id, target, Instant::now());
            // Here `attack` swings, and a skill does not.
            session.engage(was_engaged);
            asked
        });
        let outcome = self.until(CAST_DEADLINE, |notice| match notice {
            Notice::Answered(id, Err(error)) if *id == asked => Some(Err(text(error))),
            Notice::Combat(Combat::Used(used)) if *used == skill => Some(Ok(())),
            Notice::Combat(Combat::BrokenOff(_)) => Some(Err("it was broken off".to_owned())),
            Notice::Arrived { way, .. } if *way != Way::Layer => {
                Some(Err("you left before it was done".to_owned()))
            }
            Notice::Died => Some(Err("you died".to_owned())),
            _ => None,
        });
        outcome.await.unwrap_or_else(|| Err("the zone did not answer".to_owned()))?;
        self.settle().await
    }

    pub(crate) async fn duel(&mut self, ask: Ask) -> Answer {
        self.ask(ask).await?;
        // An event has already put it into words.
        Ok(self.view(views::status)?.with_text(""))
    }

    /// Backwards, or towards a spot.
    pub(crate) async fn dodge(&mut self, towards: Option<Vec2>) -> Answer {
        let here = self.view(|scene| scene.body().position)?;
        let step =
            towards.map(|to| Input::moving(Gait::Walk, waystone_game::yaw_towards(to - here)));
        self.player()?
            .with(|session| session.dodge().map(|()| session.hold(step.unwrap_or_default())))
            .map_err(text)?;
        self.catch_up(CATCH_UP_DEADLINE, |scene| !scene.dodge_in().is_zero()).await?;
        self.player()?.with(|session| session.hold(Input::default()));
        self.settle().await
    }

    /// Answers once any dash is over, and the zone has applied every input up to then.
    async fn settle(&mut self) -> Answer {
        self.until(TICK, |_| None).await.transpose()?;
        self.catch_up(CATCH_UP_DEADLINE, |scene| scene.body().exertion.dash_ticks == 0).await?;
        let last = self.view(Scene::newest_input)?;
        self.catch_up(CATCH_UP_DEADLINE, |scene| scene.is_acknowledged(last + 1)).await?;
        self.view(views::status)
    }
}

pub(crate) fn skills(scene: &Scene) -> Report {
    let (mut lines, mut fields, bar) = (Vec::new(), Vec::new(), scene.bar());
    for skill in scene.land.content.skills.taught() {
        let Skill { name, description, level, price, energy, .. } = &**skill;
        let slot = bar.iter().position(|it| *it == Some(skill)).map(|slot| slot + 1);
        let [cooldown, cast] =
            [skill.cooldown_ticks, skill.cast_ticks].map(|it| (TICK * it).as_secs_f32());
        let ready_in = scene.ready_in(skill, Instant::now()).as_secs_f32();
        let state = match slot {
            Some(slot) if ready_in > 0.0 => format!("slot {slot}, ready in {ready_in:.1} s"),
            Some(slot) => format!("slot {slot}"),
            None if scene.knows(skill) => "learnt".to_owned(),
            None => format!("level {}, {price} gold", level.unwrap_or(1)),
        };
        let times = [("cast", cast), ("cooldown", cooldown)].into_iter().filter(|it| it.1 > 0.0);
        let times: String = times.map(|(what, seconds)| format!(", {seconds} s {what}")).collect();
        lines.push(format!("{name} ({state}): {energy} energy{times}. {description}"));
        fields.push(json!({
            "name": name,
            "known": scene.knows(skill),
            "level": level,
            "price": price,
            "energy": energy,
            "cooldown": rounded(cooldown),
            "ready_in": rounded(ready_in),
            "cast": rounded(cast),
            "slot": slot,
            "aim": match skill.aim { Aim::Foe => "foe", Aim::Friend => "friend", Aim::Caster => "self" },
            "description": description,
        }));
    }
    lines.extend(lines.is_empty().then(|| "This world has no skills.".to_owned()));
    Report::new(lines.join("\n"), json!({ "skills": fields }))
}

/// By its id, or the nearest of that name. The living come before the dead.
pub(crate) fn find_unit(scene: &Scene, typed: &str) -> Result<UnitId, String> {
    let rank = |other: &&Other| (other.health() == 0, scene.gap_to(other).max(0.0).to_bits());
    let named = scene.others().filter(|other| same_name(&other.name, typed)).min_by_key(rank);
    let numbered = || scene.other(UnitId(typed.parse().ok()?)).filter(|it| !it.is_hidden);
    let found = named.or_else(numbered).map(|other| other.state().id);
    found.ok_or_else(|| format!("nobody in sight has the name or id {typed:?}"))
}

fn find(scene: &Scene, name: &str) -> Result<Arc<Skill>, String> {
    let skill = scene.land.content.skills.taught().find(|skill| same_name(&skill.name, name));
    skill.cloned().ok_or_else(|| format!("there is no skill called {name:?}; `skills` lists them"))
}

/// Both may have spaces, so the longest name of a skill is taken.
fn skill_and_target(
    scene: &Scene,
    words: &[String],
) -> Result<(Arc<Skill>, Option<UnitId>), String> {
    let length = (1..=words.len()).rfind(|length| find(scene, &words[..*length].join(" ")).is_ok());
    let (name, target) = words.split_at(length.unwrap_or(words.len()));
    let target = match target.join(" ") {
        typed if typed.is_empty() => None,
        typed if same_name(&typed, "me") || same_name(&typed, &scene.name) => Some(scene.unit),
        typed => Some(find_unit(scene, &typed)?),
    };
    Ok((find(scene, &name.join(" "))?, target))
}

/// The event's name and its body.
pub(crate) fn event(news: &Combat) -> (&'static str, Report) {
    let (name, fields) = match news {
        Combat::Used(skill) => ("cast", json!({ "skill": skill.name })),
        Combat::BrokenOff(skill) => ("broken_off", json!({ "skill": skill.name })),
        Combat::Interrupted { monster, skill } => {
            ("interrupt", json!({ "name": monster, "skill": skill.name }))
        }
        Combat::Healed { by, whom, amount, revived } => {
            ("heal", json!({ "by": by, "name": whom, "amount": amount, "revived": revived }))
        }
        Combat::Warning { skill, at, radius, left, is_on_you } => {
            let mut fields = views::circle(skill, *at, *radius, *left);
            fields["inside"] = (*is_on_you).into();
            ("warning", fields)
        }
        Combat::Phase { boss, phase, line } => {
            ("phase", json!({ "name": boss, "phase": phase, "text": line }))
        }
        Combat::GaveUp(monster) => ("gave_up", json!({ "name": monster })),
        Combat::TooFar(monster) => ("too_far", json!({ "name": monster })),
        Combat::DoorOpened(door) => ("door", json!({ "name": door })),
        Combat::Experience(gain) => ("xp", json!({ "amount": gain })),
        Combat::Gold(change) => ("gold", json!({ "amount": change })),
        Combat::Loot { object, name } | Combat::Received { object, name } => (
            if matches!(news, Combat::Loot { .. }) { "loot" } else { "received" },
            json!({ "id": object.id.0, "item": object.item.0, "name": name, "count": object.count }),
        ),
        Combat::Learnt(skill) => ("learnt", json!({ "skill": skill.name })),
    };
    (name, Report::new(news.to_string(), fields))
}

pub(crate) fn duel_event(duel: &Duel) -> Report {
    let Duel { with, they_asked, ring, radius, .. } = duel;
    let text = match *they_asked && !duel.is_over() {
        true => format!("{duel} Type `duel {with}`, or `decline`."),
        false => duel.to_string(),
    };
    let [x, z, radius] = [ring.x, ring.y, *radius].map(rounded);
    let ring = duel.is_under_way().then(|| json!({ "x": x, "z": z, "radius": radius }));
    Report::new(
        text,
        json!({ "state": duel.state_name(), "with": with, "they_asked": they_asked, "ring": ring }),
    )
}
