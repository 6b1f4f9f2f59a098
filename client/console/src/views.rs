//! The game, put into words and JSON fields.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use waystone_game::{
    QuestState, Vec2,
    content::{Loot, Skill},
    yaw_towards,
};
use waystone_proto::{
    UnitId, Yaw,
    limits::MAX_ENERGY,
    v1::{AreaKind, ListWorldsResponse, Registration, UnitKind, WorldSummary},
};
use waystone_session::{Condition, Notice, Other, Scene, printable};

use crate::{
    command::HELP, dungeon, fighting, groups, map, output::Report, quests, talking, things,
};

pub(crate) fn help() -> Report {
    let lines: Vec<_> = HELP.iter().map(|(usage, what)| format!("{usage}: {what}")).collect();
    Report::new(
        lines.join("\n"),
        json!({ "commands": Vec::from_iter(HELP.iter().map(|(usage, _)| usage)) }),
    )
}

pub(crate) fn lobby(lobby: &ListWorldsResponse) -> Report {
    let (registration, rule) = match lobby.registration() {
        Registration::Open | Registration::Unspecified => ("open", ""),
        Registration::Invite => ("invite", " Registering needs an invitation's code."),
        Registration::Closed => ("closed", " Registration is closed."),
    };
    let maintenance = Some(&lobby.maintenance).filter(|news| !news.is_empty());
    let news = maintenance.map(|news| format!("\nNote: {news}")).unwrap_or_default();
    let listed: Vec<_> =
        lobby.worlds.iter().map(|w| json!({ "name": w.name, "players": w.players })).collect();
    Report::new(
        format!("{}{rule}{news}", worlds(&lobby.worlds)),
        json!({ "worlds": listed, "registration": registration, "maintenance": maintenance }),
    )
}

pub(crate) fn worlds(worlds: &[WorldSummary]) -> String {
    let each =
        |world: &WorldSummary| format!("{} ({} playing)", printable(&world.name), world.players);
    match worlds {
        [] => "No world is up.".to_owned(),
        _ => format!("Worlds: {}.", worlds.iter().map(each).collect::<Vec<_>>().join(", ")),
    }
}

pub(crate) fn status(scene: &Scene) -> Report {
    let (body, land) = (scene.body(), scene.land.name());
    let Condition {
        health,
        max_health,
        level,
        experience,
        weapon,
        afflictions,
        returns_in,
        energy,
        in_fight,
        ..
    } = scene.condition;
    let (gold, armour) = (scene.gold(), scene.outfit.stats.armour);
    let held = scene.land.content.items.get(weapon).map_or("nothing", |item| &item.name);
    let effects: Vec<_> = afflictions.names().collect();
    let mut text = format!(
        "You are in the {land} at {}, facing {}. Health {health} of {max_health}, \
         energy {energy}, armour {armour}, level {level}, {experience} experience, {gold} gold, \
         holding: {held}.",
        spot(body.position),
        compass(body.yaw),
    );
    let time = scene.time_of_day(Instant::now());
    text += &format!(" It is {}, {time}.", time.period());
    text.extend(in_fight.then_some(" You are in a fight."));
    text.extend(effects.iter().map(|effect| format!(" You are {effect}.")));
    text.extend(
        returns_in.map(|time| {
            format!(" You are dead, and return in {:.0} s.", time.as_secs_f32().ceil())
        }),
    );
    let fields = json!({
        "land": land,
        "zone": scene.zone.as_str(),
        "x": rounded(body.position.x),
        "z": rounded(body.position.y),
        "yaw": rounded(body.yaw.radians()),
        "health": health,
        "max_health": max_health,
        "level": level,
        "xp": experience,
        "weapon": weapon.0,
        "effects": effects,
        "energy": energy,
        "max_energy": MAX_ENERGY,
        "gold": gold,
        "armour": armour,
        "in_fight": in_fight,
        "dodge_in": rounded(scene.dodge_in().as_secs_f32()),
        "hour": rounded(time.hours()),
        "time_of_day": time.period(),
    });
    Report::new(text, fields)
}

/// The nearest first.
pub(crate) fn look(scene: &Scene) -> Report {
    let here = scene.body().position;
    let bearing = |at| bearing(scene, at);
    let mut others: Vec<_> = scene.others().collect();
    let away = |other| here.distance(scene.position_of(other));
    others.sort_by(|a, b| away(*a).total_cmp(&away(*b)));

    let (mut lines, mut units, mut hazards, mut gates) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let (mut warnings, mut patches) = (Vec::new(), Vec::new());
    for area in scene.areas(Instant::now()).filter(|area| area.over_for.is_none()) {
        let mut fields = circle(&area.skill, area.at, area.radius, area.left);
        let (name, seconds) = (&area.skill.name, area.left.as_secs_f32());
        let what = if area.kind == AreaKind::Warning {
            warnings.push(fields);
            format!("Warning: {name} strikes in {seconds:.1} s")
        } else {
            fields["hostile"] = area.is_hostile().into();
            patches.push(fields);
            format!(
                "{name}{} lasts {seconds:.0} s",
                if area.is_hostile() { ", which harms," } else { "" }
            )
        };
        lines.push(format!("{what}, {} m round a spot {}.", area.radius, bearing(area.at)));
    }
    let mut lairs = Vec::new();
    for lair in scene.lairs() {
        let (name, at) = (&lair.creature.name, lair.home);
        let reward_in = scene.daily_reward_in(name, Instant::now()).as_secs();
        lines.push(format!("The lair of the {name}: {}.", bearing(at)));
        lairs.push(
            json!({ "name": name, "x": rounded(at.x), "z": rounded(at.y), "reward_in": reward_in }),
        );
    }
    for gate in &scene.land.plan.gates {
        let (line, fields) = map::gate(scene, gate);
        lines.push(line);
        gates.push(fields);
    }
    let in_sight = |at: Vec2| at.distance(here) <= scene.land.content.rules.sight && scene.sees(at);
    let doors = dungeon::doors(scene, &mut lines, in_sight);
    for other in &others {
        let at = scene.position_of(other);
        lines.push(format!("{}: {}.", describe(scene, other), bearing(at)));
        if other.kind == UnitKind::Hazard { &mut hazards } else { &mut units }
            .push(fields_of(scene, other, at));
    }
    lines.extend(others.is_empty().then(|| "Nobody is near.".to_owned()));
    let mut objects = Vec::new();
    for (thing, at) in things::lying(scene) {
        lines.push(format!("{}: {}.", things::describe(scene, &scene.ground, thing), bearing(at)));
        objects.extend(things::fields_at(scene, thing.id, at));
    }
    let mut nodes = Vec::new();
    for (_, node) in scene
        .ripe_nodes(Instant::now())
        .filter(|(_, it)| it.at.distance(here) <= scene.land.content.rules.sight)
    {
        let Loot { item, count, .. } = node.plan.gives;
        lines.push(format!("{}, to `gather`: {}.", node.plan.name, bearing(node.at)));
        nodes.push(map::placed(
            json!({ "name": node.plan.name, "item": item.0, "count": count }),
            node.at,
        ));
    }
    Report::new(
        lines.join("\n"),
        json!({
            "units": units, "objects": objects, "hazards": hazards, "gates": gates,
            "warnings": warnings, "patches": patches, "lairs": lairs, "nodes": nodes, "doors": doors,
        }),
    )
}

pub(crate) fn circle(skill: &Skill, at: Vec2, radius: f32, left: Duration) -> Value {
    let [x, z, radius, seconds] = [at.x, at.y, radius, left.as_secs_f32()].map(rounded);
    json!({ "skill": skill.name, "x": x, "z": z, "radius": radius, "seconds": seconds })
}

fn name_of(scene: &Scene, unit: Option<UnitId>) -> Option<&String> {
    if unit == Some(scene.unit) { Some(&scene.name) } else { Some(&scene.other(unit?)?.name) }
}

fn describe(scene: &Scene, other: &Other) -> String {
    let (name, state) = (&other.name, other.state());
    let health = match other.health() {
        0 => "dead".to_owned(),
        health => format!("health {health} of {}", other.max_health),
    };
    match other.kind {
        UnitKind::Player => {
            let tag =
                if other.tag.is_empty() { String::new() } else { format!(" <{}>", other.tag) };
            let party = if scene.groups.is_in_party(name) { ", in your party" } else { "" };
            format!("{name}{tag}, a player of level {}, {health}{party}", other.level)
        }
        UnitKind::Monster => {
            let notes = [
                other.phase.map(|phase| format!(", a boss in phase {phase}")),
                name_of(scene, other.target).map(|prey| format!(", going for {prey}")),
                scene
                    .casting(state.id, Instant::now())
                    .map(|it| format!(", casting {}", it.skill.name)),
                other.is_returning.then(|| ", going home".to_owned()),
            ];
            let notes: String = notes.into_iter().flatten().collect();
            format!("{name} {}, level {}, {health}{notes}", state.id.0, other.level)
        }
        UnitKind::Hazard => format!("{name}, a hazard"),
        UnitKind::Npc => {
            let notes: String = roles(scene, name).iter().map(|role| format!(", {role}")).collect();
            format!("{name}, whom you can `talk` to{notes}")
        }
        UnitKind::Unspecified => name.clone(),
    }
}

/// What an NPC can do for the player.
fn roles(scene: &Scene, name: &str) -> Vec<&'static str> {
    let Some(npc) = scene.land.content.npc(name) else { return Vec::new() };
    let has = |wanted| scene.business_with(npc, Instant::now()).any(|(_, state)| state == wanted);
    let roles = [
        (npc.teaches, "trainer"),
        (npc.trades(), "trader"),
        (npc.banks, "banker"),
        (has(QuestState::Offered), "has a quest"),
        (has(QuestState::Done), "has a reward"),
    ];
    roles.into_iter().filter_map(|(is_so, role)| is_so.then_some(role)).collect()
}

fn fields_of(scene: &Scene, other: &Other, at: Vec2) -> Value {
    let state = other.state();
    json!({
        "id": state.id.0,
        "kind": other.kind.as_str_name().trim_start_matches("UNIT_KIND_").to_lowercase(),
        "name": other.name,
        "x": rounded(at.x),
        "z": rounded(at.y),
        "health": other.health(),
        "max_health": other.max_health,
        "effects": state.afflictions.names().collect::<Vec<_>>(),
        "level": other.level,
        "tag": Some(&other.tag).filter(|tag| !tag.is_empty()),
        "boss": other.phase.is_some(),
        "phase": other.phase,
        "target": name_of(scene, other.target),
        "roles": if other.kind == UnitKind::Npc { roles(scene, &other.name) } else { Vec::new() },
        "casting": scene.casting(state.id, Instant::now()).map(|cast| cast.skill.name.clone()),
    })
}

/// The event's name and its body. `None` for notices that only a running command needs.
pub(crate) fn event(notice: &Notice) -> Option<(&'static str, Report)> {
    let (name, text, fields) = match notice {
        Notice::Reached | Notice::Stuck | Notice::Answered(..) | Notice::Trade(_) => return None,
        Notice::Quest(news) => return Some(("quest", quests::event(news))),
        Notice::FoundWaystone(name) => {
            ("waystone", format!("You find a waystone: {name}."), json!({ "name": name }))
        }
        Notice::Duel(duel) => return Some(("duel", fighting::duel_event(duel))),
        Notice::Chat(line) => return Some(("chat", talking::heard(line))),
        Notice::Combat(news) => return Some(fighting::event(news)),
        Notice::Group(news) => return Some(groups::event(news)),
        Notice::Hit { dealt, other, damage, absorbed, health_left, skill, .. } => {
            let skill = skill.as_ref().map(|skill| &skill.name);
            let mut fields = json!({ "damage": damage, "absorbed": absorbed, "health": health_left, "skill": skill });
            fields[if *dealt { "name" } else { "by" }] = other.as_str().into();
            (if *dealt { "hit" } else { "hurt" }, notice.as_log_line()?, fields)
        }
        Notice::LevelUp(level) => {
            ("level_up", format!("You reach level {level}."), json!({ "level": level }))
        }
        Notice::Died => ("died", "You die.".to_owned(), json!({})),
        Notice::Returned => ("returned", "You return to life.".to_owned(), json!({})),
        Notice::Arrived { land, zone, .. } => (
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
            let fields = json!({
                "reason": reason,
                "retry_in": rounded(seconds),
                "may_go_home": trouble.may_go_home,
                "queue_position": trouble.position,
            });
            ("reconnecting", format!("Reconnecting in {seconds:.1} s: {reason}."), fields)
        }
        Notice::Closed(ending) => {
            ("closed", format!("Closed: {ending}."), json!({ "reason": ending.to_string() }))
        }
    };
    Some((name, Report::new(text, fields)))
}

pub(crate) fn bearing(scene: &Scene, at: Vec2) -> String {
    let here = scene.body().position;
    format!("{:.0} m {}, at {}", here.distance(at), compass(yaw_towards(at - here)), spot(at))
}

fn compass(yaw: Yaw) -> &'static str {
    const POINTS: [&str; 8] =
        ["south", "south-east", "east", "north-east", "north", "north-west", "west", "south-west"];
    POINTS[usize::from(yaw.0.wrapping_add(4096) / 8192)]
}

pub(crate) fn spot(at: Vec2) -> String {
    let tenths = |metres: f32| (metres * 10.0).round() / 10.0 + 0.0;
    format!("{:.1}, {:.1}", tenths(at.x), tenths(at.y))
}

/// Rounds to three decimal places, and never gives -0.
pub(crate) fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1000.0).round() / 1000.0 + 0.0
}
