//! The commands for quests, getting about and rankings.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use waystone_game::{
    QuestState, Spot,
    content::{Goal, Loot, Quest},
};
use waystone_proto::{same_name, v1::Standing};
use waystone_session::{Ask, QuestNews, Scene};

use crate::{
    Console,
    command::counted,
    map,
    output::{Answer, Report},
    things,
    views::{rounded, spot},
};

/// For the snapshot that shows a reward's experience.
const CATCH_UP_DEADLINE: Duration = Duration::from_secs(1);

#[derive(Debug, PartialEq)]
pub(crate) enum QuestCommand {
    List,
    Accept(String),
    /// The quest's name, and perhaps the number of a choice.
    Finish(Vec<String>),
    Abandon(String),
    Map,
    Travel(String),
    Rankings {
        by_bosses: bool,
    },
}

impl QuestCommand {
    pub(crate) fn parse(verb: &str, words: &[&str]) -> Option<Self> {
        Some(match (verb, words) {
            ("quests", []) => Self::List,
            ("accept", [_, ..]) => Self::Accept(words.join(" ")),
            ("finish", [_, ..]) => Self::Finish(words.iter().map(|&word| word.into()).collect()),
            ("abandon", [_, ..]) => Self::Abandon(words.join(" ")),
            ("map", []) => Self::Map,
            ("travel", [_, ..]) => Self::Travel(words.join(" ")),
            ("rankings", [] | ["level"]) => Self::Rankings { by_bosses: false },
            ("rankings", ["bosses"]) => Self::Rankings { by_bosses: true },
            _ => return None,
        })
    }
}

impl Console {
    pub(crate) async fn quest(&mut self, command: QuestCommand) -> Answer {
        match command {
            QuestCommand::List => self.view(list),
            QuestCommand::Accept(name) => {
                let quest = self.view(|scene| find(scene, &name))??;
                self.ask(Ask::Accept(quest.id)).await?;
                self.view(|scene| {
                    let about =
                        describe(scene, &quest, scene.journal(Instant::now()).state(&quest));
                    list(scene).with_text(format!("{}: \"{}\"\n{about}", quest.giver, quest.text))
                })
            }
            QuestCommand::Finish(words) => self.finish(&words).await,
            QuestCommand::Abandon(name) => {
                let quest = self.view(|scene| find(scene, &name))??;
                self.ask(Ask::Abandon(quest.id)).await?;
                self.view(|scene| list(scene).with_text(""))
            }
            QuestCommand::Map => self.view(map::map),
            QuestCommand::Travel(waystone) => self.travel_by(Ask::Travel(waystone)).await,
            QuestCommand::Rankings { by_bosses } => {
                self.ask(Ask::Rankings).await?;
                self.view(|scene| rankings(scene, by_bosses))
            }
        }
    }

    async fn finish(&mut self, words: &[String]) -> Answer {
        let (name, choice) = counted(&words.iter().map(String::as_str).collect::<Vec<_>>());
        let (quest, choice) = match self.view(|scene| find(scene, &words.join(" ")))? {
            Ok(quest) => (quest, 1),
            Err(_) => (self.view(|scene| find(scene, &name))??, choice.unwrap_or(1)),
        };
        let before = self.view(|scene| scene.condition.experience)?;
        self.ask(Ask::Finish { quest: quest.id, choice: choice.wrapping_sub(1) }).await?;
        let shows_it = |scene: &Scene| quest.experience == 0 || scene.condition.experience > before;
        self.catch_up(CATCH_UP_DEADLINE, shows_it).await?;
        self.view(|scene| list(scene).with_text(format!("{}: \"{}\"", quest.ender, quest.thanks)))
    }
}

fn find(scene: &Scene, name: &str) -> Result<Arc<Quest>, String> {
    let quest = scene.land.content.quests.iter().find(|quest| same_name(&quest.name, name));
    quest.cloned().ok_or_else(|| format!("there is no quest called {name:?}; `quests` lists them"))
}

fn list(scene: &Scene) -> Report {
    let quests: Vec<_> = scene.journal(Instant::now()).quests().collect();
    let (rewarded, open): (Vec<_>, Vec<_>) =
        quests.iter().partition(|(_, state)| *state == QuestState::Rewarded);
    let mut lines: Vec<_> =
        open.iter().map(|(quest, state)| describe(scene, quest, *state)).collect();
    lines.extend(lines.is_empty().then(|| "No quest is on offer or under way.".to_owned()));
    let names: Vec<_> = rewarded.iter().map(|(quest, _)| quest.name.as_str()).collect();
    lines.extend((!names.is_empty()).then(|| format!("Finished: {}.", names.join("; "))));
    let fields: Vec<_> = quests.iter().map(|(quest, state)| fields(scene, quest, *state)).collect();
    Report::new(lines.join("\n"), json!({ "quests": fields }))
}

/// Its giver until it has been accepted, and then its ender.
fn whom_to_see<'a>(
    scene: &'a Scene,
    quest: &'a Quest,
    state: QuestState,
) -> (&'a str, Option<Spot<'a>>) {
    let name = if state.is_under_way() { &quest.ender } else { &quest.giver };
    (name, scene.directions(Instant::now()).to_npc(|npc| npc.name == *name))
}

fn describe(scene: &Scene, quest: &Quest, state: QuestState) -> String {
    let (now, name) = (Instant::now(), &quest.name);
    let whereabouts = |place: Option<Spot>| match place {
        Some(Spot { land, at }) if land == scene.land.name() => format!(", at {}", spot(at)),
        Some(Spot { land, .. }) => format!(", in the {land}"),
        None => String::new(),
    };
    let (npc, place) = whom_to_see(scene, quest, state);
    let mut lines = vec![match state {
        QuestState::Offered if quest.is_tutorial => {
            format!("{name} (offered): `accept {name}` to begin.")
        }
        QuestState::Offered => {
            format!("{name} (offered): `accept` it from the {npc}{}.", whereabouts(place))
        }
        QuestState::Done => {
            format!("{name} (done): `finish` it with the {npc}{}.", whereabouts(place))
        }
        _ => format!("{name} ({}):", state.name()),
    }];
    let journal = scene.journal(now);
    for objective in quest.objectives.iter().filter(|_| state == QuestState::Active) {
        let (text, have, need) = (&objective.text, journal.have(objective), objective.count);
        let place = scene.way_to(&objective.goal, now).filter(|_| have < need);
        lines.push(format!("  {text}: {have} of {need}{}.", whereabouts(place)));
        if quest.is_tutorial && have < need {
            lines.push(format!("  {}", lesson(&objective.goal)));
            break;
        }
    }
    let name = |loot: &Loot| things::named(scene, loot.item, loot.count);
    let mut rewards =
        vec![format!("{} experience", quest.experience), format!("{} gold", quest.gold)];
    rewards.extend(quest.rewards.iter().map(name));
    let choices: Vec<_> =
        quest.choices.iter().zip(1..).map(|(it, n)| format!("({n}) {}", name(it))).collect();
    rewards.extend((!choices.is_empty()).then(|| choices.join(" or ")));
    lines.push(format!("  Reward: {}.", rewards.join(", ")));
    lines.join("\n")
}

fn lesson(goal: &Goal) -> &'static str {
    match goal {
        Goal::Visit(_) => "`goto X Z` runs to a spot, and `gate LAND` through a gate.",
        Goal::Kill(_) => "`goto` it, and then `attack 10`.",
        Goal::Gather(_) => "`look` shows what lies near, and `take NAME` picks it up.",
        Goal::Talk(_) => "`goto` them, and then `talk NAME`.",
        Goal::Craft(_) => "`recipes` says what it needs, and `craft NAME` makes it.",
        Goal::Learn => "`goto` the trainer. `skills` lists them, and `learn NAME` buys one.",
        Goal::Cast => "Beside a monster, `cast NAME`.",
    }
}

fn fields(scene: &Scene, quest: &Quest, state: QuestState) -> Value {
    let (now, journal) = (Instant::now(), scene.journal(Instant::now()));
    let placed = |mut fields: Value, place: Option<Spot>| {
        let Spot { land, at } =
            place.unwrap_or(Spot { land: scene.land.name(), at: scene.body().position });
        (fields["land"], fields["x"], fields["z"]) =
            (land.into(), rounded(at.x).into(), rounded(at.y).into());
        fields
    };
    let objectives = quest.objectives.iter().map(|objective| {
        let have = match state {
            QuestState::Rewarded => objective.count,
            _ => journal.have(objective),
        };
        let fields = json!({ "text": objective.text, "have": have, "need": objective.count });
        placed(fields, scene.way_to(&objective.goal, now))
    });
    let stacks =
        |all: &[Loot]| -> Vec<_> { all.iter().map(|it| things::stack(scene, it)).collect() };
    let fields = json!({
        "name": quest.name, "state": state.name(), "giver": quest.giver, "ender": quest.ender,
        "text": quest.text, "level": quest.level, "daily": quest.is_daily,
        "objectives": objectives.collect::<Vec<_>>(), "xp": quest.experience, "gold": quest.gold,
        "rewards": stacks(&quest.rewards), "choices": stacks(&quest.choices),
    });
    placed(fields, whom_to_see(scene, quest, state).1)
}

pub(crate) fn event(news: &QuestNews) -> Report {
    let QuestNews { quest, state, progress, .. } = news;
    let objective = progress.map(|(index, have)| {
        let objective = &quest.objectives[index];
        json!({ "text": objective.text, "have": have, "need": objective.count })
    });
    let hint = (quest.is_tutorial && *state == QuestState::Offered)
        .then(|| format!(" Type `accept {}`.", quest.name));
    let fields = json!({ "name": quest.name, "state": state.name(), "objective": objective });
    Report::new(format!("{news}{}", hint.unwrap_or_default()), fields)
}

fn rankings(scene: &Scene, by_bosses: bool) -> Report {
    let all = scene.rankings.clone().unwrap_or_default();
    let (mut lines, mut players) = (Vec::new(), Vec::new());
    for (Standing { name, experience, bosses, guild }, rank) in
        if by_bosses { all.by_bosses } else { all.by_level }.into_iter().zip(1..)
    {
        let level = scene.land.content.rules.level(experience);
        let guild = Some(guild).filter(|guild| !guild.is_empty());
        let of_guild = guild.as_ref().map(|guild| format!(" of {guild}")).unwrap_or_default();
        lines.push(format!(
            "{rank}. {name}{of_guild}: level {level}, {experience} experience, {bosses} bosses killed."
        ));
        players.push(json!({
            "rank": rank, "name": name, "level": level, "xp": experience, "bosses": bosses,
            "guild": guild,
        }));
    }
    lines.extend(lines.is_empty().then(|| "Nobody is ranked yet.".to_owned()));
    Report::new(lines.join("\n"), json!({ "players": players }))
}
