//! What can be pointed at, and which of it the use key would act on.

use glam::Vec2;
use waystone_proto::{ObjectId, UnitId, v1::UnitKind};
use waystone_session::Scene;
use web_time::Instant;

use crate::ui::tooltip;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Subject {
    Unit(UnitId),
    Thing(ObjectId),
    /// By its number in the land.
    Node(usize),
    /// By the number of its landmark.
    Waystone(usize),
    /// By the number of its door.
    Lever(usize),
}

/// Whether it is the player's loot, or anyone's.
pub(crate) fn may_take(scene: &Scene, thing: ObjectId) -> bool {
    scene.owner_of(thing).is_none_or(|owner| owner.is_you)
}

/// The nodes that are ripe, the waystones, and the levers in sight that are yet to be pulled.
pub(super) fn fixtures(scene: &Scene, now: Instant) -> impl Iterator<Item = (Subject, Vec2)> {
    let nodes = scene.ripe_nodes(now).map(|(number, node)| (Subject::Node(number), node.at));
    let landmarks = scene.land.landmarks().iter().enumerate();
    let stones =
        landmarks.filter_map(|(number, it)| Some((Subject::Waystone(number), it.waystone?)));
    let levers = scene.land.shut_doors().map(|(number, door)| (Subject::Lever(number), door.lever));
    nodes.chain(stones).chain(levers.filter(|(_, at)| scene.sees(*at)))
}

impl Subject {
    /// The player's own loot comes first, and others' last. Other things come before NPCs and
    /// waystones, as they are harder to click.
    pub(crate) fn nearest_in_reach(scene: &Scene, now: Instant) -> Option<Self> {
        let things = scene.ground.lying().map(|(thing, _)| Self::Thing(thing.id));
        let units = scene.others().map(|other| Self::Unit(other.state().id));
        let subjects = things.chain(units).chain(fixtures(scene, now).map(|(subject, _)| subject));
        let in_reach = subjects.filter_map(|subject| {
            let (spot, reach_m) = subject.place(scene)?;
            let away_m = spot.distance(scene.body().position);
            let rank = match subject {
                Self::Thing(id) if !may_take(scene, id) => 3,
                Self::Thing(id) => u8::from(scene.owner_of(id).is_none()),
                Self::Node(_) => 1,
                Self::Unit(_) | Self::Waystone(_) | Self::Lever(_) => 2,
            };
            (away_m <= reach_m).then_some(((rank, (away_m * 100.0) as u32), subject))
        });
        in_reach.min_by_key(|(rank, _)| *rank).map(|(_, subject)| subject)
    }

    /// Where something that can be used is, and how near one must be.
    pub(crate) fn place(self, scene: &Scene) -> Option<(Vec2, f32)> {
        let (land, rules) = (&scene.land, &scene.land.content.rules);
        Some(match self {
            Self::Thing(id) => (scene.ground.root_on_land(id)?.1, rules.take_reach),
            Self::Node(number) => (land.nodes().get(number)?.at, rules.take_reach),
            Self::Waystone(number) => (land.landmarks().get(number)?.waystone?, rules.talk_reach),
            Self::Lever(number) => (land.doors().get(number)?.lever, rules.talk_reach),
            Self::Unit(id) => {
                let npc = scene.other(id).filter(|other| other.kind == UnitKind::Npc)?;
                (scene.position_of(npc), rules.talk_reach)
            }
        })
    }

    /// What using it would do.
    pub(super) fn prompt(self, scene: &Scene) -> Option<String> {
        let content = &scene.land.content;
        Some(match self {
            Self::Unit(id) => format!("Talk to the {}", scene.other(id)?.name),
            Self::Node(number) => format!("Gather {}", scene.land.nodes().get(number)?.plan.name),
            Self::Lever(_) => "Pull the lever".to_owned(),
            Self::Waystone(_) => "Travel by the waystone".to_owned(),
            Self::Thing(id) => {
                let (thing, _) = scene.ground.get(id).filter(|_| may_take(scene, id))?;
                let is_fixed = content.items.get(thing.item).is_some_and(|item| item.fixed);
                format!(
                    "{} {}",
                    if is_fixed { "Open" } else { "Take" },
                    tooltip::title(thing, content)
                )
            }
        })
    }
}
