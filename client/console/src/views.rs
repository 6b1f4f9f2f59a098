//! The game, put into words and JSON fields.

use serde_json::{Value, json};
use waystone_game::{Vec2, yaw_towards};
use waystone_proto::{Yaw, v1::WorldSummary};
use waystone_session::{Notice, Other, Scene, printable};

use crate::{command::HELP, output::Report};

pub(crate) fn help() -> Report {
    let lines: Vec<_> = HELP.iter().map(|(usage, what)| format!("{usage}: {what}")).collect();
    Report::new(lines.join("\n"), json!({ "commands": HELP.map(|(usage, _)| usage) }))
}

pub(crate) fn worlds(worlds: &[WorldSummary]) -> Report {
    let each =
        |world: &WorldSummary| format!("{} ({} playing)", printable(&world.name), world.players);
    let text = match worlds {
        [] => "No world is up.".to_owned(),
        _ => format!("Worlds: {}.", worlds.iter().map(each).collect::<Vec<_>>().join(", ")),
    };
    let fields: Vec<_> =
        worlds.iter().map(|w| json!({ "name": w.name, "players": w.players })).collect();
    Report::new(text, json!({ "worlds": fields }))
}

pub(crate) fn status(scene: &Scene) -> Report {
    let (body, land) = (scene.body(), scene.land.name());
    Report::new(
        format!("You are in the {land} at {}, facing {}.", spot(body.position), compass(body.yaw)),
        json!({
            "land": land,
            "zone": scene.zone.as_str(),
            "x": rounded(body.position.x),
            "z": rounded(body.position.y),
            "yaw": rounded(body.yaw.radians()),
        }),
    )
}

pub(crate) fn look(scene: &Scene) -> Report {
    let here = scene.body().position;
    let bearing = |at: Vec2| {
        format!("{:.0} m {}, at {}", here.distance(at), compass(yaw_towards(at - here)), spot(at))
    };
    let at = |other: &Other| Vec2::new(other.state().x, other.state().z);
    let mut others: Vec<_> = scene.others().collect();
    others.sort_by(|a, b| here.distance(at(a)).total_cmp(&here.distance(at(b))));

    let (mut lines, mut units, mut gates) = (Vec::new(), Vec::<Value>::new(), Vec::<Value>::new());
    for gate in &scene.land.plan.gates {
        lines.push(format!("The gate to the {}: {}.", gate.to, bearing(gate.at)));
        gates.push(json!({ "to": gate.to, "x": rounded(gate.at.x), "z": rounded(gate.at.y) }));
    }
    for other in &others {
        let kind = other.kind.as_str_name().trim_start_matches("UNIT_KIND_").to_lowercase();
        lines.push(format!("{}, a {kind}: {}.", other.name, bearing(at(other))));
        units.push(json!({
            "id": other.state().id.0,
            "kind": kind,
            "name": other.name,
            "x": rounded(other.state().x),
            "z": rounded(other.state().z),
        }));
    }
    lines.extend(others.is_empty().then(|| "Nobody is near.".to_owned()));
    Report::new(lines.join("\n"), json!({ "units": units, "objects": [], "gates": gates }))
}

/// The event's name and the rest of it. `None` for what only a command in progress cares about.
pub(crate) fn event(notice: &Notice) -> Option<(&'static str, Report)> {
    let (name, text, fields) = match notice {
        Notice::Reached | Notice::Stuck => return None,
        Notice::Arrived { land, zone } => (
            "arrived",
            format!("You arrive in the {land}."),
            json!({ "land": land, "zone": zone.as_str() }),
        ),
        Notice::GateShut { land, message } => (
            "gate_shut",
            format!("The gate to the {land} does not open."),
            json!({ "land": land, "reason": message }),
        ),
        Notice::Reconnecting(trouble) => {
            let (reason, seconds) = (&trouble.reason, trouble.retry_in.as_secs_f32());
            let fields = json!({ "reason": reason, "retry_in": rounded(seconds), "may_go_home": trouble.may_go_home });
            ("reconnecting", format!("Reconnecting in {seconds:.1} s: {reason}."), fields)
        }
        Notice::Closed(ending) => {
            ("closed", format!("Closed: {ending}."), json!({ "reason": ending.to_string() }))
        }
    };
    Some((name, Report::new(text, fields)))
}

fn compass(yaw: Yaw) -> &'static str {
    const POINTS: [&str; 8] =
        ["south", "south-east", "east", "north-east", "north", "north-west", "west", "south-west"];
    POINTS[usize::from(yaw.0.wrapping_add(4096) / 8192)]
}

fn spot(at: Vec2) -> String {
    let tenths = |metres: f32| (metres * 10.0).round() / 10.0 + 0.0;
    format!("{:.1}, {:.1}", tenths(at.x), tenths(at.y))
}

/// To three places, and never -0.
fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1000.0).round() / 1000.0 + 0.0
}
