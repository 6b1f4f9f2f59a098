//! The places that a map marks.

use egui::{Color32, Painter, Pos2, Stroke};
use glam::Vec2;
use waystone_game::{Content, QuestState, content::GatePlan, explored};
use waystone_session::Scene;

use crate::{
    colour::for_interface,
    scenery::gate_light,
    ui::{
        icons,
        quests::{Agenda, mark},
        skill_book::has_something_to_learn,
        theme::{FRIEND, GOLD, INK, PARCHMENT, PARTY, WARNING},
        widgets::lozenge,
    },
};

pub(super) struct Pin {
    pub(super) at: Vec2,
    pub(super) kind: Kind,
    pub(super) name: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Camp,
    Landmark,
    Lair,
    Lever,
    Trainer,
    Waystone,
    Gate(Color32),
    Giver(QuestState),
    Stop { is_followed: bool },
    Companion { is_dead: bool },
}

/// As in "Levels 4 to 9".
pub(crate) fn levels_behind(gate: &GatePlan, content: &Content) -> Option<String> {
    Some(match content.land(&gate.to).ok()?.levels()?.into_inner() {
        (lowest, highest) if lowest == highest => format!("Level {lowest}"),
        (lowest, highest) => format!("Levels {lowest} to {highest}"),
    })
}

pub(super) fn all(scene: &Scene, agenda: &Agenda) -> Vec<Pin> {
    let (land, progress, mut pins) = (&*scene.land, scene.progress(), Vec::new());
    let mut pin = |at, kind, name: &str| pins.push(Pin { at, kind, name: name.to_owned() });
    for camp in explored::camps(progress, land) {
        let (name, level) = (&camp.creature.name, camp.creature.level.unwrap_or(1));
        pin(camp.home, Kind::Camp, &format!("Camp: {name}, level {level}"));
    }
    for landmark in explored::landmarks(progress, land) {
        let name = &landmark.plan.name;
        match landmark.waystone.filter(|_| explored::waystone(progress, name).is_some()) {
            Some(stone) => pin(stone, Kind::Waystone, name),
            None => pin(landmark.at, Kind::Landmark, name),
        }
    }
    for (_, door) in land.shut_doors() {
        pin(door.lever, Kind::Lever, &format!("Lever of the {}", door.name));
    }
    for lair in scene.lairs() {
        pin(lair.home, Kind::Lair, &lair.creature.name);
    }
    for (at, npc) in land.npcs().iter().filter(|it| it.1.teaches && has_something_to_learn(scene)) {
        pin(*at, Kind::Trainer, &npc.name);
    }
    for gate in &land.plan.gates {
        let levels = levels_behind(gate, &land.content).map(|it| format!(" · {it}"));
        let name = format!("To the {}{}", gate.to, levels.unwrap_or_default());
        pin(gate.at, Kind::Gate(for_interface(gate_light(land, gate))), &name);
    }
    for (at, npc, state) in agenda.givers.iter().filter(|it| it.2 != QuestState::Active) {
        pin(*at, Kind::Giver(*state), &npc.name);
    }
    for (nth, lead) in agenda.leads.iter().enumerate().rev() {
        if let Some(stop) = lead.stop.filter(|_| !lead.is_at_a_giver()) {
            pin(stop, Kind::Stop { is_followed: nth == 0 }, &lead.quest.name);
        }
    }
    for member in scene.party().filter(|member| member.name != scene.name) {
        if let Some(at) = member.at {
            pin(
                at,
                Kind::Companion { is_dead: matches!(member.health, Some((0, _))) },
                member.name,
            );
        }
    }
    pins
}

/// Marks the next stop of the quest that is followed.
pub(crate) fn flag(painter: &Painter, at: Pos2, radius: f32) {
    painter.circle(at, radius, GOLD, Stroke::new(1.5, INK));
    icons::emblem(painter, "flag", at, radius * 0.6, INK);
}

impl Kind {
    pub(super) fn paint(self, painter: &Painter, at: Pos2) {
        let (emblem, colour, radius) = match self {
            Self::Camp => ("swords", WARNING, 6.0),
            Self::Landmark => ("house", PARCHMENT, 8.0),
            Self::Lair => ("skull", PARCHMENT, 8.5),
            Self::Lever => ("hammer", FRIEND, 7.5),
            Self::Trainer => ("book", GOLD, 8.0),
            Self::Waystone => ("stone", FRIEND, 8.5),
            Self::Stop { is_followed: false } => ("flag", PARCHMENT, 8.0),
            Self::Stop { is_followed: true } => return flag(painter, at, 9.5),
            Self::Companion { is_dead: true } => ("skull", PARTY, 7.0),
            Self::Companion { is_dead: false } => {
                painter.circle_filled(at, 6.0, INK);
                painter.circle(at, 3.8, PARTY, Stroke::new(1.0, Color32::WHITE));
                return;
            }
            Self::Giver(state) => return mark(painter, at, 7.5, state),
            Self::Gate(light) => {
                lozenge(painter, at, 7.5, INK, Stroke::NONE);
                return lozenge(painter, at, 5.0, light, Stroke::new(1.0, PARCHMENT));
            }
        };
        painter.circle(at, radius, INK, Stroke::new(1.0, colour));
        icons::emblem(painter, emblem, at, radius * 0.62, colour);
    }
}
