//! What the player could do next, and where. It is worked out afresh for each frame.

use std::sync::Arc;

use glam::Vec2;
use waystone_game::{
    QuestState,
    content::{Goal, Npc, Quest},
};
use waystone_proto::QuestId;
use waystone_session::Scene;
use web_time::Instant;

#[derive(Default)]
pub(crate) struct Agenda {
    /// The quest that the player last chose, took on or advanced.
    pub(crate) followed: Option<QuestId>,
    /// The quests under way, or with none, those on offer. The one to follow comes first.
    pub(crate) leads: Vec<Lead>,
    /// This land's NPCs who have business with the player, each with the most urgent of it.
    pub(crate) givers: Vec<(Vec2, Arc<Npc>, QuestState)>,
}

pub(crate) struct Lead {
    pub(crate) quest: Arc<Quest>,
    pub(crate) state: QuestState,
    /// Where to go in this land, unless anywhere will do.
    pub(crate) stop: Option<Vec2>,
    /// The other land that it is in, when the stop is only a gate.
    pub(crate) beyond: Option<String>,
}

/// The lowest is the most urgent.
pub(crate) fn urgency(state: QuestState) -> u8 {
    match state {
        QuestState::Done => 0,
        QuestState::Offered => 1,
        QuestState::Active => 2,
        QuestState::Rewarded | QuestState::Locked => 3,
    }
}

impl Agenda {
    pub(crate) fn update(&mut self, scene: &Scene, now: Instant) {
        let mut quests: Vec<_> = scene.journal(now).quests().collect();
        let is_busy = quests.iter().any(|(_, state)| state.is_under_way());
        quests.retain(|(_, state)| match is_busy {
            true => state.is_under_way(),
            false => *state == QuestState::Offered,
        });
        let lead = |(quest, state)| Lead::new(quest, state, scene, now);
        self.leads = quests.into_iter().map(lead).collect();
        self.leads.sort_by_key(|it| (Some(it.quest.id) != self.followed, it.beyond.is_some()));

        let business = |(at, npc): &(Vec2, Arc<Npc>)| {
            let states = scene.business_with(npc, now).map(|(_, state)| state);
            Some((*at, npc.clone(), states.min_by_key(|state| urgency(*state))?))
        };
        self.givers = scene.land.npcs().iter().filter_map(business).collect();
    }

    pub(crate) fn mark_over(&self, name: &str) -> Option<QuestState> {
        self.givers.iter().find(|(_, npc, _)| npc.name == name).map(|(.., state)| *state)
    }
}

impl Lead {
    /// Whether its stop is an NPC in this land, who has a mark of their own.
    pub(crate) fn is_at_a_giver(&self) -> bool {
        self.state != QuestState::Active && self.beyond.is_none()
    }

    fn new(quest: &Arc<Quest>, state: QuestState, scene: &Scene, now: Instant) -> Self {
        let spot = scene.next_stop(quest, now);
        let next = scene.journal(now).next_objective(quest).filter(|_| state == QuestState::Active);
        let quarry = next.and_then(|objective| quarry(&objective.goal, scene));
        let beyond = spot.filter(|spot| spot.land != scene.land.name() && quarry.is_none());
        Self {
            quest: quest.clone(),
            state,
            stop: quarry.or_else(|| spot?.waypoint(&scene.land)),
            beyond: beyond.map(|spot| spot.land.to_owned()),
        }
    }
}

/// The nearest monster in sight that would do. Directions know only its home, where it may lie dead.
fn quarry(goal: &Goal, scene: &Scene) -> Option<Vec2> {
    let wanted = scene.others().filter(|other| {
        other.is_living_monster()
            && match goal {
                Goal::Kill(name) => other.name == *name,
                Goal::Cast => other.phase.is_none(),
                _ => false,
            }
    });
    let nearest = wanted.min_by(|a, b| scene.gap_to(a).total_cmp(&scene.gap_to(b)));
    nearest.map(|monster| scene.position_of(monster))
}
