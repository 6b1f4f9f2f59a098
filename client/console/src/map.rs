//! What the player has found of the land, as a list.

use serde_json::{Value, json};
use waystone_game::{Vec2, content::GatePlan, explored};
use waystone_session::Scene;

use crate::{
    dungeon,
    output::Report,
    views::{bearing, rounded},
};

pub(crate) fn map(scene: &Scene) -> Report {
    let (land, progress, mut lines) = (&*scene.land, scene.progress(), Vec::new());
    let (mut landmarks, mut camps) = (Vec::new(), Vec::new());
    let (drawing, plan) = dungeon::plan(scene).unzip();
    lines.extend(drawing);
    let doors = dungeon::doors(scene, &mut lines, |_| true);
    let gates: Vec<_> = land
        .plan
        .gates
        .iter()
        .map(|it| gate(scene, it))
        .inspect(|(line, _)| lines.push(line.clone()))
        .map(|(_, fields)| fields)
        .collect();
    for landmark in explored::landmarks(progress, land) {
        let (name, stone) = (&landmark.plan.name, landmark.waystone);
        let note = if stone.is_some() { ", with a waystone" } else { "" };
        let at = stone.unwrap_or(landmark.at);
        lines.push(format!("{name}{note}: {}.", bearing(scene, at)));
        landmarks.push(placed(json!({ "name": name, "waystone": stone.is_some() }), at));
    }
    for camp in explored::camps(progress, land) {
        let (name, level) = (&camp.creature.name, camp.creature.level.unwrap_or(1));
        lines.push(format!("A camp of {name}, level {level}: {}.", bearing(scene, camp.home)));
        camps.push(placed(json!({ "name": name, "level": level }), camp.home));
    }
    let found: Vec<_> =
        scene.waystones().map(|(land, it)| format!("{} ({})", it.name, land.name)).collect();
    lines
        .extend((!found.is_empty()).then(|| format!("You can `travel` to: {}.", found.join(", "))));
    let waystones: Vec<_> =
        scene.waystones().map(|(land, it)| json!({ "name": it.name, "land": land.name })).collect();
    let fields = json!({
        "land": land.name(), "gates": gates, "landmarks": landmarks, "camps": camps,
        "waystones": waystones,
        "doors": doors, "plan": plan,
    });
    Report::new(lines.join("\n"), fields)
}

/// Its line and its fields, with the levels of the monsters behind it.
pub(crate) fn gate(scene: &Scene, gate: &GatePlan) -> (String, Value) {
    let levels = scene.land.content.land(&gate.to).ok().and_then(|land| land.levels());
    let (lowest, highest) = levels.map(|levels| levels.into_inner()).unzip();
    let note = lowest.zip(highest).map(|(from, to)| format!(" Levels {from} to {to}."));
    let line = format!(
        "The gate to the {}: {}.{}",
        gate.to,
        bearing(scene, gate.at),
        note.unwrap_or_default()
    );
    (line, placed(json!({ "to": gate.to, "min_level": lowest, "max_level": highest }), gate.at))
}

pub(crate) fn placed(mut fields: Value, at: Vec2) -> Value {
    (fields["x"], fields["z"]) = (rounded(at.x).into(), rounded(at.y).into());
    fields
}
