//! The commands that show and choose a character's looks.

use serde_json::{Value, json};
use waystone_game::{Appearance, appearance::Feature};
use waystone_proto::same_name;
use waystone_session::{Ask, Scene};

use crate::{
    Console,
    output::{Answer, Report},
};

/// Each with the number of its choice.
pub(crate) type Changes = Vec<(Feature, usize)>;

/// Pairs of a feature and a choice, as in `hair long hair colour black`.
pub(crate) fn parse(words: &[&str]) -> Result<Changes, String> {
    let typed = words.join(" ").to_lowercase().replace(['_', '-', ','], " ");
    let typed = typed.replace("color", "colour").replace("hair colour", "hair_colour");
    let words: Vec<_> = typed.split_whitespace().collect();
    words.chunks(2).map(|pair| change(pair[0], pair.get(1).unwrap_or(&""))).collect()
}

fn change(feature: &str, choice: &str) -> Result<(Feature, usize), String> {
    let known = Feature::ALL.into_iter().find(|it| key(*it) == feature).ok_or_else(|| {
        format!("you can choose {}, not {feature:?}", Feature::ALL.map(Feature::name).join(", "))
    })?;
    let names = names(known);
    let index = names.iter().position(|name| *name == choice).ok_or_else(|| {
        format!("the choices of {} are {}, not {choice:?}", known.name(), names.join(", "))
    })?;
    Ok((known, index))
}

impl Console {
    pub(crate) async fn choose_looks(&mut self, changes: Changes) -> Answer {
        let change = |looks: Appearance, (feature, index)| looks.with(feature, index);
        let looks = changes.into_iter().fold(self.view(Scene::looks)?, change);
        self.ask(Ask::ChooseLooks(looks)).await?;
        self.view(own)
    }
}

pub(crate) fn own(scene: &Scene) -> Report {
    let mut lines = vec![format!("Your looks: {}.", scene.looks())];
    if scene.may_choose_looks() {
        let advice = "You can choose once. `looks choose` keeps these, and \
                      `looks choose hair long cloak green` keeps all but two.";
        lines.push(advice.to_owned());
        lines.extend(Feature::ALL.map(|it| format!("{}: {}", it.name(), names(it).join(", "))));
    }
    let choices: Value = Feature::ALL.into_iter().map(|it| (key(it), names(it))).collect();
    let (looks, may_choose) = (fields(scene.looks()), scene.may_choose_looks());
    Report::new(
        lines.join("\n"),
        json!({ "looks": looks, "may_choose": may_choose, "choices": choices }),
    )
}

pub(crate) fn of(scene: &Scene, name: &str) -> Answer {
    let others = scene.others().filter_map(|other| Some((&other.name, other.looks()?)));
    let mut players = others.chain([(&scene.name, scene.looks())]);
    let found = players.find(|(known, _)| same_name(known, name));
    let (name, looks) = found.ok_or_else(|| format!("no player in sight is called {name:?}"))?;
    Ok(Report::new(format!("{name}: {looks}."), json!({ "name": name, "looks": fields(looks) })))
}

fn fields(looks: Appearance) -> Value {
    Feature::ALL.into_iter().map(|it| (key(it), looks.choice(it).name)).collect()
}

fn key(feature: Feature) -> String {
    feature.name().replace(' ', "_")
}

fn names(feature: Feature) -> Vec<&'static str> {
    feature.choices().iter().map(|choice| choice.name).collect()
}
